//! Rules out most threats without a search, by looking from the target for pieces that could come there.

use std::sync::{Arc, OnceLock};

use super::threats::ends;
use crate::bitboard::{Quad, Word};
use crate::board::Site;
use crate::engine::{Cx, MayReach};
use crate::equipment::Piece;
use crate::ir::{Attacker, Screen, Span, Stance};
use crate::limits::PLAYERS;
use crate::state::{Plane, Register};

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
    /// By target, the sites from which anything could slide there; and for each of those, the sites that it must pass.
    lines: Vec<(W, Vec<W>)>,
    /// Where moves may end whatever the pieces are, and where they may if it is empty.
    always: W,
    drops: W,
}

/// How many of some sites are lower than one.
#[inline(always)]
fn rank<W: Word>(sites: W, site: Site) -> usize {
    (sites & W::only(site).up_to_lowest() & !W::only(site)).count()
}

impl<W: Word> Tables<W> {
    #[cold]
    fn new(screen: &Screen, cx: &mut Cx<'_>) -> Self {
        let attackers: Vec<_> = screen.pieces.iter().filter(|attacker| attacker.player == cx.mover()).collect();
        let mut tables = Self {
            kinds: attackers.iter().map(|attacker| Plane::piece(attacker.piece)).collect(),
            approaches: vec![Approaches { leaping: W::NONE, sliding: W::NONE }; screen.bound * attackers.len()],
            lines: vec![(W::NONE, Vec::new()); screen.bound],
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
                    let (origins, between) = &mut self.lines[end.index()];
                    match *origins & W::only(origin) == W::NONE {
                        true => between.insert(rank(*origins, origin), passed),
                        false => between[rank(*origins, origin)] = between[rank(*origins, origin)] & passed,
                    }
                    *origins = *origins | W::only(origin);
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
            let (origins, between) = &self.lines[target.index()];
            if between[rank(*origins, sliders.pop())] & occupied == W::NONE {
                return true;
            }
        }
        leapers != W::NONE
    }
}

/// Whether a player's moves might end on a site.
pub(in crate::exec) fn compile(screen: &Arc<Screen>) -> MayReach {
    match screen.bound.div_ceil(64) {
        0 | 1 => by_words::<u64>(screen.clone()),
        2 => by_words::<u128>(screen.clone()),
        _ => by_words::<Quad>(screen.clone()),
    }
}

fn by_words<W: Word>(screen: Arc<Screen>) -> MayReach {
    let by_mover: [OnceLock<Tables<W>>; PLAYERS + 1] = [const { OnceLock::new() }; PLAYERS + 1];
    MayReach::tuned(
        #[inline(always)]
        move |cx, player, target| {
            let make =
                || cx.keeping([Register::Mover], |cx| (cx.set(Register::Mover, player.0), Tables::new(&screen, cx)).1);
            let Some(tables) = by_mover.get(player.index()) else { return true };
            tables.get_or_init(make).may_reach(cx, target)
        },
    )
}
