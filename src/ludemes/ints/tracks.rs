//! Sites and distances along tracks.

use super::{PerPlayer, warn_of_missing};
use crate::equipment::{Stop, Track, TrackId};
use crate::ludemes::prelude::*;

choice! { enum WhoseTrack { Who(Who), Named(At<String>) } }

fn find(b: &Builder, test: impl Fn(&Track) -> bool) -> Option<TrackId> {
    b.equipment().tracks().find(|(_, track)| test(track)).map(|(id, _)| id)
}

fn check_name(b: &mut Builder, name: Option<&At<String>>) {
    let equipment = b.equipment().clone();
    if equipment.tracks.is_empty() {
        warn_of_missing(b, "a track");
    } else if let Some(name) = name.filter(|name| find(b, |track| track.name.contains(name.as_str())).is_none()) {
        b.report(doubtful_name("track", name, equipment.tracks.iter().map(|track| track.name.as_str())));
    }
}

/// The track that a piece travels on, which depends on its player.
struct Course {
    player: Int,
    tracks: PerPlayer<Option<TrackId>>,
    space: Space,
    /// Some track crosses itself, so the state says how far a piece has come.
    by_progress: bool,
}

impl Course {
    /// A name picks the player's own track; failing that, anyone's if `borrows`.
    fn new(b: &mut Builder, whose: Option<WhoseTrack>, borrows: bool) -> Self {
        let (who, name) = match whose {
            Some(WhoseTrack::Who(who)) => (who, None),
            Some(WhoseTrack::Named(name)) => (Who::Role(Role::Mover), Some(name)),
            None => (Who::Role(Role::Mover), None),
        };
        check_name(b, name.as_ref());
        let named = |track: &Track| name.as_ref().is_some_and(|name| track.name.contains(name.as_str()));
        let tracks = PerPlayer::new(b, |player| {
            find(b, |track| named(track) && track.owner == player)
                .or_else(|| find(b, |track| borrows && named(track)))
                .or_else(|| find(b, |track| track.owner == player))
                .or_else(|| find(b, |track| track.owner == Player::NOBODY))
        });
        let by_progress = find(b, |track| track.crosses_itself).is_some();
        b.inherit(if by_progress { Reads::STATE } else { Reads::NOTHING });
        Self { player: b.player(who), tracks, space: b.space(None), by_progress }
    }

    /// The track, and the stop of the piece on a site: one past the end if it is not on the track.
    #[inline(always)]
    fn locate<'r>(&self, cx: &mut Cx<'r>, site: &Int) -> Option<(&'r Track, Stop)> {
        let player = self.player.player(cx);
        let id = self.tracks.get(player)?;
        let (track, site) = (&cx.equipment().tracks[id.index()], site.site(cx));
        let stop = if self.by_progress && !track.looped {
            self.progress(cx, id, player, site)
        } else {
            track.first_stop(site)
        };
        Some((track, stop.unwrap_or(Stop(track.sites.len() as u32))))
    }

    fn progress(&self, cx: &Cx<'_>, id: TrackId, player: Player, site: Site) -> Option<Stop> {
        let stack = cx.state.pieces.stack(self.space.slot(site));
        match stack.iter().find(|piece| piece.who() == player).or(stack.last()) {
            Some(piece) if piece.what != Piece::NONE && cx.tracks_progress() => cx.occupied_stop(id, piece.what, site),
            _ => cx.equipment().tracks[id.index()].first_stop(site).filter(|_| site.0 >= 0),
        }
    }
}

/// The track whose ends are asked for, by player. The first stands in for one that is not found.
fn surveyed(
    b: &mut Builder,
    who: Option<Who>,
    name: Option<At<String>>,
) -> impl Fn(&mut Cx<'_>) -> Option<TrackId> + use<> {
    check_name(b, name.as_ref());
    let player = b.player(who.unwrap_or(Who::Role(Role::Neutral)));
    let tracks = PerPlayer::new(b, |player| {
        let fits = |track: &Track| match &name {
            Some(name) => track.name.contains(name.as_str()) && (player == Player::NOBODY || track.owner == player),
            None => track.owner == player || track.owner == Player::NOBODY,
        };
        find(b, fits).or(find(b, |_| true))
    });
    move |cx| tracks.get(player.player(cx))
}

fn sites_of<'r>(cx: &Cx<'r>, track: Option<TrackId>) -> &'r [Site] {
    track.map_or(&[], |id| &cx.equipment().tracks[id.index()].sites)
}

ludemes! {
    /// The site some steps further along a track. It is `End` (-2) for a track's own `End`, and -1 beyond the last
    /// site, unless the track is a loop.
    ///
    /// Example: `(trackSite Move from:(last To) steps:2)`
    #[form("trackSite Move")]
    fn along(b,
        /// `(from)` if left out.
        #[label("from")] from: Option<Int>,
        /// A player, or part of a track's name. The mover's track if left out, or else one that nobody owns.
        track: Option<WhoseTrack>,
        /// A negative number counts as 0.
        #[label("steps")] steps: Int,
    ) -> Int {
        let (course, from) = (Course::new(b, track, true), from.unwrap_or_else(|| b.read(Register::From)));
        Ok(b.int(Reads::NOTHING, move |cx| match course.locate(cx, &from) {
            Some((track, stop)) => track.site_ahead(stop, steps.eval(cx).max(0) as usize).0,
            None => -1,
        }))
    }

    /// How many steps along a track lead from one site to another; -1 if none do. Unless a track of the game crosses
    /// itself, the count goes on from the last site to the first.
    ///
    /// Example: `(count StepsOnTrack (last From) (last To))`
    #[form("count StepsOnTrack")]
    fn steps_between(b,
        /// A player, or part of the name of one of the mover's tracks.
        track: Option<WhoseTrack>,
        from: Int,
        to: Int,
    ) -> Int {
        let course = Course::new(b, track, false);
        Ok(b.int(Reads::NOTHING, move |cx| {
            let Some((track, stop)) = course.locate(cx, &from) else { return -1 };
            let (to, (behind, ahead)) = (to.site(cx), track.sites.split_at(stop.index()));
            let behind = if course.by_progress && !track.looped { &[] } else { behind };
            ahead.iter().chain(behind).position(|&site| site == to).map_or(-1, |steps| steps as i32)
        }))
    }

    /// The last site of a track.
    ///
    /// Example: `(trackSite EndSite Mover)`
    #[form("trackSite EndSite")]
    fn end_site(b,
        owner: Option<Who>,
        /// Part of the track's name.
        name: Option<At<String>>,
    ) -> Int {
        let track = surveyed(b, owner, name);
        Ok(b.int(Reads::NOTHING, move |cx| {
            let track = track(cx);
            sites_of(cx, track).last().unwrap_or(&Site::OFF).0
        }))
    }

    /// The first site of a track that passes a test, going round to its start if need be; -1 if none does.
    ///
    /// Example: `(trackSite FirstSite from:(last To) if:(is Empty (to)))`
    #[form("trackSite FirstSite")]
    fn first_site(b,
        owner: Option<Who>,
        /// Part of the track's name.
        name: Option<At<String>>,
        /// The site to try first; the start of the track if left out.
        #[label("from")] from: Option<Int>,
        /// Asked with `(to)` set to each site.
        #[label("if")] test: Option<Bool>,
    ) -> Int {
        let (track, origin) = (surveyed(b, owner, name), b.origin());
        let test = test.unwrap_or_else(|| b.truth(true));
        Ok(b.int(Reads::NOTHING, move |cx| {
            let (track, from) = (track(cx), Site(from.eval_or(cx, -1)));
            let sites = sites_of(cx, track);
            let Some(start) = sites.iter().position(|&site| from == Site::OFF || site == from) else { return -1 };
            let mut circuit = sites[start..].iter().chain(&sites[..start]).copied();
            let found = cx.keeping([Register::To], |cx| {
                circuit.find(|&site| !cx.spend(1, &origin) || test.at(cx, Register::To, site))
            });
            found.unwrap_or(Site::OFF).0
        }))
    }
}
