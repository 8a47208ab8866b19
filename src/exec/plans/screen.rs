//! Rules out most threats without a search, by looking from the target for pieces that could come there.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::threats::ends;
use crate::bitboard::{Quad, Word};
use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::equipment::Piece;
use crate::ir::{Attacker, Screen, Span, Stance};
use crate::limits::PLAYERS;
use crate::state::Plane;

/// The sites from which one kind of piece could come to one target.
#[derive(Clone, Copy)]
struct Approaches<W> {
    leaping: W,
    /// Only if the way is clear.
    sliding: W,
}

/// A screen for one mover.
struct Tables<W> {
    kinds: Vec<Plane>,
    /// By target, and then by kind.
    approaches: Vec<Approaches<W>>,
    /// The sites that every slide from one site to another passes.
    between: FxHashMap<[Site; 2], W>,
    /// Where moves may end whatever the pieces are, and where they may if it is empty.
    always: W,
    drops: W,
}

impl<W: Word> Tables<W> {
    #[cold]
    fn new(screen: &Screen, cx: &mut Cx<'_>) -> Self {
        let attackers: Vec<_> = screen.pieces.iter().filter(|attacker| attacker.player == cx.mover()).collect();
        let mut tables = Self {
            kinds: attackers.iter().map(|attacker| Plane::piece(attacker.piece)).collect(),
            approaches: vec![Approaches { leaping: W::NONE, sliding: W::NONE }; screen.bound * attackers.len()],
            between: FxHashMap::default(),
            always: W::NONE,
            drops: if screen.has_drops { !W::NONE } else { W::NONE },
        };
        for (start, span) in &screen.fixed {
            let origin = start.site(cx);
            tables.always = tables.always | W::of(&ends(cx, span, Piece::NONE, origin));
        }
        for (kind, attacker) in attackers.into_iter().enumerate() {
            tables.enter(cx, kind, attacker);
        }
        tables
    }

    fn enter(&mut self, cx: &mut Cx<'_>, kind: usize, &Attacker { piece, ref among, ref spans, .. }: &Attacker) {
        let kinds = self.kinds.len();
        let Some(spans) = spans else {
            return self.approaches[kind..].iter_mut().step_by(kinds).for_each(|entry| entry.leaping = W::of(among));
        };
        for (origin, span) in among.iter().flat_map(|origin| spans.iter().map(move |span| (origin, span))) {
            let &Span::Rays { space, ref directions, length, is_blocked: true } = span else {
                for end in &ends(cx, span, piece, origin) {
                    if let Some(entry) = self.approaches.get_mut(end.index() * kinds + kind) {
                        entry.leaping = entry.leaping | W::only(origin);
                    }
                }
                continue;
            };
            for ray in directions.rays(cx, Stance { piece: Some(piece), ..Stance::at(space, origin) }) {
                let mut passed = W::NONE;
                for &end in ray.iter().take(length) {
                    let entry = &mut self.approaches[end.index() * kinds + kind];
                    entry.sliding = entry.sliding | W::only(origin);
                    self.between.entry([origin, end]).and_modify(|sites| *sites = *sites & passed).or_insert(passed);
                    passed = passed | W::only(end);
                }
            }
        }
    }

    #[inline(always)]
    fn may_reach(&self, cx: &Cx<'_>, target: Site) -> bool {
        let (occupied, kinds) = (W::plane(&cx.state, Plane::OCCUPIED), self.kinds.len());
        let first = target.index().saturating_mul(kinds);
        let Some(row) = self.approaches.get(first..).filter(|row| !row.is_empty()) else { return true };
        let (mut leapers, mut sliders) = (W::only(target) & (self.always | self.drops & !occupied), W::NONE);
        for (&kind, approaches) in self.kinds.iter().zip(row) {
            let pieces = W::plane(&cx.state, kind);
            (leapers, sliders) = (leapers | pieces & approaches.leaping, sliders | pieces & approaches.sliding);
        }
        while sliders != W::NONE {
            if self.between[&[sliders.pop(), target]] & occupied == W::NONE {
                return true;
            }
        }
        leapers != W::NONE
    }
}

/// Runs a search only if the screen leaves a doubt.
pub(super) fn screened(screen: Arc<Screen>, search: Eval<bool>) -> Eval<bool> {
    match screen.bound.div_ceil(64) {
        0 | 1 => by_words::<u64>(screen, search),
        2 => by_words::<u128>(screen, search),
        _ => by_words::<Quad>(screen, search),
    }
}

fn by_words<W: Word>(screen: Arc<Screen>, search: Eval<bool>) -> Eval<bool> {
    let by_mover: [OnceLock<Tables<W>>; PLAYERS + 1] = [const { OnceLock::new() }; PLAYERS + 1];
    Eval::new(move |cx| {
        let tables = by_mover.get(cx.mover().index()).map(|known| known.get_or_init(|| Tables::new(&screen, cx)));
        tables.is_none_or(|tables| tables.may_reach(cx, cx.candidates.target)) && search(cx)
    })
}
