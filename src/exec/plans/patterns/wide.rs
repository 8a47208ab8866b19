//! Patterns on a board of more than four words.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Shift, slide_ends};
use crate::engine::{Cx, Generate, Label};
use crate::ir::{Geometry, Goal, MovePattern, SiteTest};
use crate::state::SiteSet;

/// Testing the whole board pays only for so many pieces, and if no more words are shifted for each.
const FEWEST_SHIFTED: usize = 4;
const WORDS_PER_PIECE: usize = 2;

impl MovePattern {
    fn passing(&self, cx: &mut Cx<'_>, test: Option<&SiteTest>) -> SiteSet {
        test.map_or(SiteSet::EMPTY, |test| test.filter.apply(cx, self.domain.clone()))
    }

    /// None if some move would go further than the next word. Each comes with the words of its ends.
    #[cold]
    fn wide_shifts(&self, cx: &mut Cx<'_>, words: usize) -> Option<Vec<(Shift<SiteSet>, Vec<u64>)>> {
        let (directions, hops) = match &self.geometry {
            Geometry::Steps(directions) => (directions, false),
            Geometry::Hops(directions, _) => (directions, true),
            _ => unreachable!("only steps and hops are shifted"),
        };
        let shifts = self.shifts(&self.along_rays(cx, directions, &self.domain, 1 + usize::from(hops)), hops);
        let is_near = |shift: &Shift<SiteSet>| shift.by.abs() < 64 && (shift.by - shift.over).abs() < 64;
        let with_ends = |shift: Shift<SiteSet>| {
            let ends = Padded::new(&shift.origins, words).shifted(shift.by).take(words).collect();
            (shift, ends)
        };
        shifts.iter().all(is_near).then(|| shifts.into_iter().map(with_ends).collect())
    }
}

/// The words of a set, with an empty one at each end.
struct Padded(SmallVec<[u64; 8]>);

impl Padded {
    #[inline(always)]
    fn new(sites: &SiteSet, words: usize) -> Self {
        let mut padded = SmallVec::from_elem(0, words + 2);
        (0..words).for_each(|word| padded[word + 1] = sites.word(word));
        Self(padded)
    }

    /// The words once less than 64 is added to each site, or taken from it.
    #[inline(always)]
    fn shifted(&self, by: i32) -> impl Iterator<Item = u64> {
        let pairs = self.0[usize::from(by <= 0)..].windows(2);
        pairs.map(move |pair| ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (-by & 63)) as u64)
    }
}

/// Steps or hops, a word at a time. The shifts for each mover are made on first use.
pub fn shifted(pattern: Arc<MovePattern>, players: usize, few: Generate) -> Generate {
    let by_mover: Box<[OnceLock<_>]> = (0..=players).map(|_| OnceLock::new()).collect();
    let words = pattern.domain.words().count();
    Generate::tuned(
        #[inline(always)]
        move |cx, origins| {
            let pieces = origins.len();
            let known = by_mover.get(cx.mover().index()).filter(|_| pieces >= FEWEST_SHIFTED);
            let shifts = known.and_then(|known| known.get_or_init(|| pattern.wide_shifts(cx, words)).as_ref());
            let Some(shifts) = shifts.filter(|shifts| shifts.len() * words <= WORDS_PER_PIECE * pieces) else {
                return few(cx, origins);
            };
            // A step passes the site that it ends on.
            let lands = Padded::new(&pattern.passing(cx, pattern.lands.as_ref()), words);
            let hurdles = match &pattern.geometry {
                Geometry::Hops(_, over) => &Padded::new(&pattern.passing(cx, Some(over)), words),
                _ => &lands,
            };
            let origins = Padded::new(origins, words);
            for (shift, ends) in shifts {
                let reached = origins.shifted(shift.by).zip(hurdles.shifted(shift.by - shift.over));
                for (word, (((origins, hurdles), lands), ends)) in reached.zip(&lands.0[1..]).zip(ends).enumerate() {
                    cx.candidates.add_word(shift.label.of_word(word), origins & hurdles & lands & ends);
                }
            }
        },
    )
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
