//! Offers the moves of a piece by their places in its list, which is worked out only if one of them is drawn.
//!
//! A place past the end of the list is no move. Every real move has one place, so the choice stays uniform.

use super::Builder;
use super::course::rays;
use super::offers::{Goal, Scope, offering};
use crate::board::Site;
use crate::engine::{Cx, Label, Make, MakerId, Plan, Traits};
use crate::equipment::{Piece, Player};
use crate::ir::{Limit, Moves, Reads, Stance};
use crate::state::{Register, SiteSet};

/// Up to this many places, each has a maker. More are the bits of a word.
const FEW_RANKS: usize = 4;
/// On a larger board, counting the rays and striking an offer would each take long.
const MOST_SITES: usize = 1_000;
/// Fewer pieces than this are quicker listed.
const MANY_PIECES: usize = 3;

pub(super) enum Ranks {
    /// A maker for each place. An offer's site goes to a register.
    Few(Vec<MakerId>),
    /// The places, as bits. The number of an offer's word goes to the register.
    Many(MakerId, u64),
}

impl Ranks {
    /// Offers the moves of some levels of a stack, given as one word of bits.
    #[inline(always)]
    pub fn offer_levels(&self, cx: &mut Cx<'_>, site: Site, word: usize, levels: u64) {
        match self {
            Self::Few(makers) => {
                makers.iter().for_each(|&maker| cx.offers.add_word(Label::ranks(maker, site).of_word(word), levels));
            }
            &Self::Many(maker, ranks) => {
                for level in &SiteSet::from_word(levels) {
                    cx.offers.add_word(Label::ranks(maker, site).of_word(64 * word + level.index()), ranks);
                }
            }
        }
    }
}

impl Builder {
    fn most_on_rays(&mut self, limit: &Limit, piece: Option<Piece>) -> Option<usize> {
        let &Limit::PerRay { space, ref from, ref directions, moves } = limit else { return None };
        let sites = space.board_sites().count();
        if sites > MOST_SITES || !self.has_fixed_directions(directions, piece.is_some() && from.is(Register::From)) {
            return None;
        }
        self.suppose(Player::NOBODY, sites, |cx| {
            let from_site = |site| {
                let stance = Stance { piece, ..Stance::at(space, site) };
                // A step may lead where no ray does.
                let (layer, listed) = (stance.layer(cx), directions.resolve(cx, stance));
                let steps = listed.iter().map(|&direction| layer.steps(site, direction).len()).sum::<usize>();
                steps.max(rays(cx, directions, stance).map(|ray| ray.len().min(moves)).sum())
            };
            space.board_sites().map(from_site).max()
        })?
    }

    /// None if there could be too many moves, or if listing them again could give others.
    pub(super) fn ranks(
        &mut self,
        moves: &Moves,
        piece: Option<Piece>,
        registers: &'static [Register],
        scope: &Scope,
    ) -> Option<Ranks> {
        let most = moves.most(&mut |limit| self.most_on_rays(limit, piece))?;
        if most > 1 && moves.reads().contains(Reads::EFFECTS) && self.has(Traits::CHANCE) {
            return None;
        }
        let list = |moves: Moves| {
            move |cx: &mut Cx<'_>, value: i32| {
                let mark = cx.list.mark();
                registers.iter().for_each(|&register| _ = cx.set(register, value));
                moves.eval(cx);
                mark
            }
        };
        if most <= FEW_RANKS {
            let makers = (0..most).map(|rank| {
                let list = list(moves.clone());
                let make = Make::new(move |cx, site, _| {
                    let mark = list(cx, site.0);
                    if most > 1 {
                        cx.list.keep_only(mark, rank);
                    }
                });
                self.maker(Some(make), false, scope)
            });
            return Some(Ranks::Few(makers.collect()));
        }
        (most <= 64 && scope.goal == Goal::Pick && self.site_bound() <= MOST_SITES).then_some(())?;
        let list = list(moves.clone());
        let make = Make::new(move |cx, place, _| {
            let (mark, rank) = (list(cx, place.0 / 64), place.index() % 64);
            let listed = cx.list.since(mark).len();
            if rank >= listed {
                cx.offers.void = u64::MAX << listed;
            }
            cx.list.keep_only(mark, rank);
        });
        Some(Ranks::Many(self.maker(Some(make), false, scope), u64::MAX >> (64 - most)))
    }

    /// For one move at most, such as a pass, outside a loop over pieces.
    pub(super) fn lone_plan(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        let is_lone = scope.piece.is_none() && moves.has_at_most_one() && !moves.reads().contains(Reads::EFFECTS);
        (self.may_rewrite() && scope.goal == Goal::Pick && is_lone).then_some(())?;
        let Ranks::Few(makers) = self.ranks(moves, None, &[], scope)? else { return None };
        Some(offering(self.apart_from_call(|b| b.sites(SiteSet::below(1))), *makers.first()?, scope))
    }

    /// For the pieces of a scope. `plainly` offers the same moves for a few of them.
    pub(super) fn ranked_plan(&mut self, moves: &Moves, scope: &Scope, plainly: Plan) -> Plan {
        if scope.piece.is_none() || scope.goal != Goal::Pick && !moves.has_at_most_one() {
            return plainly;
        }
        match self.ranks(moves, scope.piece, &[], scope) {
            None => plainly,
            Some(Ranks::Few(makers)) => Plan::new(move |cx, origins| {
                makers.iter().for_each(|&maker| cx.offers.add(Label::origins(maker), origins))
            }),
            Some(Ranks::Many(maker, ranks)) => Plan::new(move |cx, origins| {
                if origins.len() < MANY_PIECES {
                    return plainly(cx, origins);
                }
                origins.iter().for_each(|origin| cx.offers.add_word(Label::ranks(maker, origin), ranks));
            }),
        }
    }
}
