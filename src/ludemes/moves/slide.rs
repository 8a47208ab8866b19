//! Slides and shots in a straight line, and slides along a track.

use std::sync::Arc;

use super::side_effect;
use crate::equipment::TrackId;
use crate::ir::{Carry, MovesOp, Shoot, Slide, SlideRule};
use crate::ludemes::prelude::*;

/// How far a slide goes if no range is given.
const UNLIMITED: i32 = 1000;
/// The name that stands for all of a board's tracks, on which captures must first pass a loop.
const ALL_TRACKS: &str = "AllTracks";

fn is_on_empty_board_site(b: &mut Builder, space: Space, register: Register) -> Bool {
    let (site, empty) = (b.read(register), b.holding(space, Occupant::None, space.board_sites().collect()));
    b.is_in(site, empty)
}

fn track_slide(
    b: &mut Builder,
    name: &At<String>,
    slide: SlideRule,
    start: Int,
    test: Option<Bool>,
    range: Range,
    then: Option<Then>,
) -> Moves {
    let (equipment, needs_loop) = (b.equipment().clone(), name.value == ALL_TRACKS);
    let tracks: Vec<TrackId> =
        equipment.tracks().filter(|(_, track)| needs_loop || track.name == name.value).map(|(id, _)| id).collect();
    if tracks.is_empty() {
        b.report(doubtful_name("track", name, equipment.tracks.iter().map(|track| track.name.as_str())));
    }
    // A site may be reached by a capture or by a plain move. Other ways to it are the same move.
    b.moves(Yield::From(slide.carry.space, start.clone(), 2 * equipment.board().len()), then, move |cx| {
        let from = start.site(cx);
        cx.keeping([Register::From, Register::To, Register::Between], |cx| {
            cx.set_site(Register::From, from);
            if from == Site::OFF || !test.eval_or(cx, true) {
                return;
            }
            let lengths = (range.min.eval(cx), range.max.eval(cx));
            for track in tracks.iter().map(|id| &equipment.tracks[id.index()]) {
                track.stops_at(from).for_each(|stop| slide.along_track(cx, track, stop, lengths, needs_loop));
            }
        });
    })
}

ludemes! {
    /// Moves a piece any distance in a straight line, or along a track.
    ///
    /// Example: `(move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))`
    #[form("slide", "move Slide")]
    fn slide(b,
        from: Option<FromClause>,
        /// A track to follow in place of the directions, or `"AllTracks"`.
        track: Option<At<String>>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// The sites that it may cross or rest on: the empty ones if left out.
        between: Option<BetweenClause>,
        /// The sites that it may end on but not cross.
        to: Option<ToClause>,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let (from, between, to) = (from.unwrap_or_default(), between.unwrap_or_default(), to.unwrap_or_default());
        let (start, directions) = (from.site(b, Register::From)?, Directions::or_adjacent(directions));
        let (carry, own_space, end) = (Carry::new(b, from.on, stack), b.space(None), to.apply.unwrap_or_default());
        let rule = SlideRule {
            carry,
            go: between.test.unwrap_or_else(|| is_on_empty_board_site(b, own_space, Register::Between)),
            stop: to.test,
            accept: end.test,
            trail: between.trail,
            at_end: b.side_effect(end.effect),
            on_the_way: side_effect(b, between.apply),
        };
        let range = between.range.unwrap_or_else(|| Range { min: b.constant(-1), max: b.constant(UNLIMITED) });
        if let Some(name) = track {
            return Ok(track_slide(b, &name, rule, start, from.test, range, then));
        }
        let slide = Slide { start, start_test: from.test, level: from.level, directions, range, rule };
        Ok(b.primitive(MovesOp::Slide(Arc::new(slide)), then))
    }

    /// Puts a new piece on any site in a clear straight line from another, `(last To)` if left out.
    ///
    /// Example: `(move Shoot (piece (mover)))`
    #[form("shoot", "move Shoot")]
    fn shoot(b,
        piece: PieceClause,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        #[ignored("put the condition in the `to`, which tests the sites on the way too")]
        _between: Option<BetweenClause>,
        /// The sites that it may cross or land on: the empty ones if left out.
        to: Option<ToClause>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let (start, space, decision) = (from.site(b, Register::LastTo)?, b.space(from.on), b.is_decision());
        let direction = direction.unwrap_or(Direction::Adjacent);
        let go = match to {
            Some(to) => to.test.unwrap_or_else(|| b.truth(true)),
            None => is_on_empty_board_site(b, space, Register::To),
        };
        let piece = piece.numbers(b).into_iter().next().unwrap_or_else(|| b.constant(-1));
        Ok(b.primitive(MovesOp::Shoot(Arc::new(Shoot { space, decision, piece, start, direction, go })), then))
    }
}
