//! Sowing seeds along a track.

use std::sync::Arc;

use crate::equipment::{Track, TrackId};
use crate::ir::{Capture, MovesOp, Onward, Sow};
use crate::ludemes::prelude::*;

choice! { impl Onward { #[label("backtracking")] Back(Bool), #[label("forward")] Forward(Bool) } }

/// The track for each owner from -1 up; the last entry serves any other number.
fn tracks_by_owner(b: &mut Builder, name: &Option<At<String>>, has_owner: bool) -> Lowered<Vec<Option<TrackId>>> {
    let equipment = b.equipment().clone();
    if equipment.tracks.is_empty() {
        return Err(Diagnostic::error(Code::MissingEquipment, "there is no track to sow along")
            .help("give the board one, such as `(track \"Track\" \"1,E,N,W\" loop:True)`"));
    }
    let Some(name) = name else { return Ok(vec![Some(TrackId(0))]) };
    let find = |owner: i32| {
        let fits = |track: &Track| {
            if owner == -1 {
                track.name == name.value
            } else {
                track.owner.0 == owner && track.name.contains(&name.value)
            }
        };
        equipment.tracks().find(|(_, track)| fits(track)).map(|(id, _)| id)
    };
    let tracks: Vec<_> = (-1..=equipment.shared().0 + 1).map(find).collect();
    if tracks[..if has_owner { tracks.len() } else { 1 }].iter().all(Option::is_none) {
        b.report(doubtful_name("track", name, equipment.tracks.iter().map(|track| track.name.as_str())));
    }
    Ok(tracks)
}

ludemes! {
    /// Takes the seeds from a hole and drops them one by one into the holes that follow it on a track.
    ///
    /// Example: `(sow if:(= 2 (count at:(to))) apply:(remove (to)))`
    #[form("sow")]
    fn sow(b,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        start: Option<Int>,
        /// All the seeds of the hole if left out.
        #[label("count")] count: Option<Int>,
        /// How many seeds each hole gets; 1 if left out.
        #[label("numPerHole")] per_hole: Option<Int>,
        /// The first track if left out. With an owner, any of their tracks whose name contains this.
        track: Option<At<String>>,
        /// The player whose track is followed.
        #[label("owner")] owner: Option<Int>,
        /// Whether `apply` happens, asked after the sowing with `(to)` on the last hole.
        #[label("if")] test: Option<Bool>,
        /// Happens at each hole, before its seed lands.
        #[label("sowEffect")] each_hole: Option<Moves>,
        /// Happens after the sowing, with `(from)` on the first hole and `(to)` on the last.
        #[label("apply")] apply: Option<Moves>,
        /// Whether a long sowing drops seeds in its own hole, as by default.
        #[label("includeSelf")] include_self: Option<bool>,
        /// Whether the first seed goes back in its own hole.
        #[label("origin")] sows_start: Option<Bool>,
        /// Holes that get no seed.
        #[label("skipIf")] skip: Option<Bool>,
        /// While this holds, `if` and `apply` go on to the hole before, or the hole after.
        onward: Option<Onward>,
        then: Option<Then>,
    ) -> Moves {
        b.uses(Traits::COUNTS);
        let capture = apply.map(|moves| {
            let test = test.unwrap_or_else(|| b.truth(true));
            Capture { test, may_have_consequences: moves.may_have_consequences(), moves, write: None, onward }
        });
        let (space, start) = (b.space(on), start.unwrap_or_else(|| b.read(Register::LastTo)));
        let count = count.unwrap_or_else(|| {
            let own_space = b.space(None);
            b.field(own_space, Field::Count, start.clone())
        });
        let (tracks, skips_start, origin) = (tracks_by_owner(b, &track, owner.is_some())?, include_self == Some(false), b.origin());
        let sow = Sow { space, start, count, owner, tracks, per_hole, each_hole, skip, skips_start, sows_start, in_runs: false, capture, origin };
        Ok(b.primitive(MovesOp::Sow(Arc::new(sow)), then))
    }
}
