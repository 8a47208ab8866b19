//! Ways of picking among moves: by chance, and by place along a track.

use smallvec::SmallVec;

use crate::equipment::Track;
use crate::ludemes::prelude::*;

fn draws_on_chance(b: &mut Builder) {
    b.uses(Traits::CHANCE);
    b.inherit(Reads::CHANCE);
}

ludemes! {
    /// The moves of one member of a list, which is picked at random with the given weights.
    ///
    /// Example: `(random {0.25 0.75} {(move Pass) (move Add (to (sites Empty)))})`
    #[form("random")]
    fn weighted(b, mut weights: Vec<Float>, mut choices: Vec<Moves>) -> Moves {
        draws_on_chance(b);
        if weights.len() != choices.len() {
            b.quirk("these lists differ in length, and the rest of the longer is ignored", "give one weight for each choice");
        }
        weights.truncate(choices.len());
        choices.truncate(weights.len());
        Ok(b.moves(Yield::OneOf(choices.clone()), None, move |cx| {
            let weights: SmallVec<[f64; 8]> = weights.iter().map(|weight| weight.eval(cx).into()).collect();
            let (total, mut left) = (weights.iter().sum::<f64>(), cx.chance.fraction());
            let reached = weights.iter().position(|weight| {
                left -= weight / total;
                left <= 0.0
            });
            if let Some(choice) = reached.map(|index| &choices[index]).or(choices.last()) {
                choice.eval(cx);
            }
        }))
    }

    /// Some of the moves, picked at random. The same one may be picked more than once.
    ///
    /// Example: `(random (move Add (to (sites Empty))) num:2)`
    #[form("random")]
    fn sample(b, moves: Moves, #[label("num")] wanted: Int) -> Moves {
        draws_on_chance(b);
        Ok(b.moves(Yield::OneOf(vec![moves.clone()]), None, move |cx| {
            let mark = cx.list.mark();
            moves.eval(cx);
            let listed = cx.list.since(mark);
            for _ in 0..listed.len().min(wanted.eval(cx).max(0) as usize) {
                let head = cx.list.get(listed.start + cx.chance.choose(listed.len()));
                cx.list.relist(head);
            }
            cx.list.unlist(listed);
        }))
    }

    /// The moves for the earliest site of a track that has any. They are asked for with `(site)` set to each in turn.
    ///
    /// Example: `(firstMoveOnTrack "Track" (if (is Empty (site)) (move Add (to (site)))))`
    #[form("firstMoveOnTrack")]
    fn first_move_on_track(b,
        /// The board's first track if left out.
        name: Option<At<String>>,
        /// With this, the track is the owner's first whose name contains the text.
        owner: Option<Role>,
        moves: Moves,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let (equipment, origin, owner) = (b.equipment().clone(), b.origin(), owner.map(|owner| b.player(owner)));
        let fits = |track: &Track, owner: i32| match &name {
            None => true,
            Some(name) if owner == -1 => track.name == name.value,
            Some(name) => track.owner.0 == owner && track.name.contains(&name.value),
        };
        let by_owner: Vec<Option<usize>> = (-1..=equipment.shared().0).map(|owner| equipment.tracks.iter().position(|track| fits(track, owner))).collect();
        if by_owner.iter().all(Option::is_none) {
            let missing = Diagnostic::warning(Code::MissingEquipment, "the board has no track, so this gives no move").at(origin, "");
            b.report(name.map_or(missing, |name| doubtful_name("track", &name, equipment.tracks.iter().map(|track| track.name.as_str()))));
        }
        Ok(b.moves(Yield::Repeated(1, Reads::SITE, moves.clone()), None, move |cx| {
            let Some(&Some(track)) = by_owner.get(owner.eval_or(cx, -1).wrapping_add(1) as usize) else { return };
            let mark = cx.list.mark();
            cx.keeping([Register::Site], |cx| {
                for &site in cx.equipment().tracks[track].sites.iter().filter(|site| site.0 >= 0) {
                    cx.set_site(Register::Site, site);
                    moves.eval(cx);
                    if cx.list.grew(mark) || !cx.spend(1, &origin) {
                        break;
                    }
                }
            });
        }))
    }
}
