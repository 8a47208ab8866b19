//! Plans a `forEach Piece`: a kind of piece at a time, or in stacks a level at a time.

use super::legs::{Leg, Source, joined};
use super::offers::{Goal, Scope, branching};
use super::ranks::Ranks;
use super::threats::{SOURCE_TABLE_SITES, Sources};
use super::{Builder, Makers, TestKernel, Word};
use crate::engine::Plan;
use crate::equipment::{Piece, Player};
use crate::ir::{Levels, Moves, PieceLoop, Reads};
use crate::state::{Contents, Plane, Register};

impl Builder {
    pub(super) fn loop_legs(&mut self, moves: &Moves, each: &PieceLoop, scope: &Scope) -> Option<Vec<Leg>> {
        let first = self.rules.makers.len() as u32;
        let usual = match each.levels {
            Levels::Pile => self.piece_legs(each, scope),
            // The planes show the tops of stacks.
            Levels::Top if !self.reads_level(each) => self.piece_legs(each, scope),
            Levels::Top | Levels::All => vec![Leg::calling(self.stack_plan(each, scope)?)],
        };
        if !each.strays {
            return Some(usual);
        }
        let makers = Makers(first..self.rules.makers.len() as u32);
        let usual = joined(usual, scope.goal, self.players()).described(makers);
        let test = self.apart_from_call(|b| b.bool(Reads::STATE, |cx| cx.state.pieces.has_strays));
        Some(vec![scope.leg(branching(&test.described(TestKernel::HasStrays), self.listed_plan(moves, scope), usual))])
    }

    fn piece_legs(&mut self, each: &PieceLoop, scope: &Scope) -> Vec<Leg> {
        let (bound, goal, players) = (each.among.bound(), scope.goal, self.players());
        let is_compact = each.player.is(Register::Mover) && each.space.is_default() && bound <= u128::SITES;
        let (mut legs, mut by_player) = (Vec::new(), Vec::new());
        for (player, pieces) in each.pieces.iter().enumerate() {
            let mut plans = Vec::new();
            for &piece in pieces {
                let Some(moves) = each.moves.clone().or_else(|| self.piece_moves[piece.index()].clone()) else {
                    continue;
                };
                let inner = scope.of_piece(piece, bound);
                let (mut own, reach) = (self.legs(&moves, &inner), (goal == Goal::Reach).then_some(moves));
                if !is_compact {
                    let reach = reach.filter(|_| self.site_bound() <= SOURCE_TABLE_SITES);
                    plans.push((piece, joined(own, goal, players), reach.map(Sources::new)));
                    continue;
                }
                if reach.is_some() && own.len() > 1 {
                    own = vec![inner.leg(joined(own, goal, players))];
                }
                let source = Source::Pieces(Player(player as i32), piece, each.among.clone());
                let placed =
                    |leg: Leg| Leg { source: source.clone(), reach: reach.clone(), bound: leg.bound.max(bound), ..leg };
                legs.extend(own.into_iter().map(placed));
            }
            by_player.push(plans);
        }
        if is_compact {
            return legs;
        }
        let (space, player, among) = (each.space, each.player.clone(), each.among.clone());
        vec![Leg::calling(Plan::new(move |cx, _| {
            let (player, tally) = (player.player(cx), cx.offers.tally());
            let Some(plans) = by_player.get(player.index()).filter(|_| !cx.state.is_over()) else { return };
            cx.standing_in(player, |cx| {
                for (piece, plan, sources) in plans {
                    if cx.state.pieces.words(Plane::piece(*piece), space).iter().all(|&word| word == 0) {
                        continue;
                    }
                    let (mut origins, tally) = (cx.state.pieces.plane(Plane::piece(*piece), space), cx.offers.tally());
                    origins.intersect(&among);
                    if let Some(sources) = sources.as_ref().and_then(|sources| sources.of_target(cx, *piece, &among)) {
                        origins.intersect(sources);
                    }
                    if !origins.is_empty() {
                        plan(cx, &origins);
                        if goal == Goal::Any && cx.has_found_move(tally) {
                            return;
                        }
                    }
                }
            });
            if player != cx.mover() {
                cx.offers.attribute(tally, player);
            }
        }))]
    }

    fn reads_level(&self, each: &PieceLoop) -> bool {
        let own = each.pieces.iter().flatten().filter_map(|piece| self.piece_moves[piece.index()].as_ref());
        own.chain(&each.moves).any(|moves| moves.reads().register(Register::Level))
    }

    /// An offer is from a stack's site "to" a level of it.
    fn stack_plan(&mut self, each: &PieceLoop, scope: &Scope) -> Option<Plan> {
        (matches!(scope.goal, Goal::Pick | Goal::Any) && each.player.is(Register::Mover)).then_some(())?;
        let mut by_player: Vec<Vec<(Piece, Ranks)>> = Vec::new();
        for pieces in &each.pieces {
            let mut kinds = Vec::new();
            for &piece in pieces {
                if let Some(moves) = each.moves.clone().or_else(|| self.piece_moves[piece.index()].clone()) {
                    kinds.push((piece, self.ranks(&moves, None, &[Register::Level], scope)?));
                }
            }
            by_player.push(kinds);
        }
        let (space, among, is_top_only) = (each.space, each.among.clone(), each.levels == Levels::Top);
        Some(Plan::tuned(
            #[inline(always)]
            move |cx, _| {
                let Some(kinds) = by_player.get(cx.mover().index()).filter(|_| !cx.state.is_over()) else { return };
                for (piece, ranks) in kinds {
                    let mut sites = among.clone();
                    let plane = if is_top_only { Plane::piece(*piece) } else { Plane::OCCUPIED };
                    cx.state.pieces.keep_plane(&mut sites, plane, space);
                    for site in &sites {
                        let (slot, height) = (space.slot(site), cx.top(space, site).count as usize);
                        for word in if is_top_only { (height - 1) / 64 } else { 0 }..height.div_ceil(64) {
                            let is_visited = |bits, level: &Contents| 2 * bits + u64::from(level.what == *piece);
                            let levels = match is_top_only {
                                true => 1 << ((height - 1) % 64),
                                false => cx.state.pieces.stack(slot)[64 * word..].iter().take(64).rfold(0, is_visited),
                            };
                            ranks.offer_levels(cx, site, word, levels);
                        }
                    }
                }
            },
        ))
    }
}
