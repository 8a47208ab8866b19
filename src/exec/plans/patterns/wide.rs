//! Patterns on a board of more than two words.

use std::sync::{Arc, OnceLock};

use super::{Shift, slide_ends};
use crate::engine::{Cx, Generate, Label};
use crate::ir::{Geometry, Goal, MovePattern, SiteTest};
use crate::state::SiteSet;

/// Testing the whole board pays only for so many pieces, and for one to every few shifts.
const FEWEST_SHIFTED: usize = 4;
const SHIFTS_PER_PIECE: usize = 3;

impl MovePattern {
    fn passing(&self, cx: &mut Cx<'_>, test: Option<&SiteTest>) -> SiteSet {
        test.map_or(SiteSet::EMPTY, |test| test.filter.apply(cx, self.domain.clone()))
    }

    /// None if a label could not tell which site a hop passes.
    #[cold]
    fn wide_shifts(&self, cx: &mut Cx<'_>) -> Option<Vec<Shift<SiteSet>>> {
        let (directions, hops) = match &self.geometry {
            Geometry::Steps(directions) => (directions, false),
            Geometry::Hops(directions, _) => (directions, true),
            _ => unreachable!("only steps and hops are shifted"),
        };
        let shifts = self.shifts(&self.along_rays(cx, directions, &self.domain, 1 + usize::from(hops)), hops);
        shifts.iter().all(|shift| shift.label.over() == shift.by - shift.over).then_some(shifts)
    }
}

/// Steps or hops, a word at a time. The shifts for each mover are made on first use.
pub fn shifted(pattern: Arc<MovePattern>, players: usize, few: Generate) -> Generate {
    let by_mover: Box<[OnceLock<_>]> = (0..=players).map(|_| OnceLock::new()).collect();
    let words = pattern.domain.words().count();
    Generate::new(move |cx, origins| {
        let pieces = origins.len();
        let known = by_mover.get(cx.mover().index()).filter(|_| pieces >= FEWEST_SHIFTED);
        let shifts = known.and_then(|known| known.get_or_init(|| pattern.wide_shifts(cx)).as_ref());
        let Some(shifts) = shifts.filter(|shifts| shifts.len() <= SHIFTS_PER_PIECE * pieces) else {
            return few(cx, origins);
        };
        let over = if let Geometry::Hops(_, over) = &pattern.geometry { Some(over) } else { None };
        let (lands, hurdles) = (pattern.passing(cx, pattern.lands.as_ref()), pattern.passing(cx, over));
        for shift in shifts {
            for word in 0..words {
                let mut ends = lands.word(word) & origins.shifted_word(word, shift.by);
                if over.is_some() {
                    ends &= hurdles.shifted_word(word, shift.by - shift.over);
                }
                if ends != 0 {
                    cx.candidates
                        .add_word(shift.label.of_word(word), ends & shift.origins.shifted_word(word, shift.by));
                }
            }
        }
    })
}

/// Slides, a piece at a time.
pub fn sliding(pattern: Arc<MovePattern>, goal: Goal) -> Generate {
    Generate::new(move |cx, origins| {
        let Geometry::Slides(directions, lengths, open) = &pattern.geometry else { unreachable!("these are slides") };
        let (open, stops) = (pattern.passing(cx, Some(open)), pattern.passing(cx, pattern.lands.as_ref()));
        for origin in origins {
            let (tally, rays) = (cx.candidates.tally(), pattern.rays(cx, directions, origin));
            let (label, mut ends) = (Label::ends(pattern.template, origin), SiteSet::EMPTY);
            for end in
                rays.flat_map(|ray| slide_ends(ray, *lengths, |site| open.contains(site), |site| stops.contains(site)))
            {
                // A site that two rays reach is the end of two moves.
                if ends.contains(end) {
                    cx.candidates.add(label, &SiteSet::only(end));
                }
                ends.insert(end);
            }
            cx.candidates.add(label, &ends);
            if goal == Goal::Any && cx.has_found_move(tally) {
                return;
            }
        }
    })
}
