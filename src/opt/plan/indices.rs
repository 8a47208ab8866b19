//! Plans to propose moves by their indices in a list; see [`MoveIndex`].

use super::Scope;
use super::bounds::{PerRay, has_at_most_one, most};
use crate::engine::{TemplateId, Traits};
use crate::equipment::{Piece, Player};
use crate::ir::{Goal, Listing, MoveIndex, Moves, MovesOp, Plan, PlanOp, Stance, Wrapper};
use crate::opt::Optimiser;
use crate::state::{Register, SiteSet};

/// Up to this many indices, each has a template. More are the bits of a word.
const FEW_INDICES: usize = 4;
/// On a larger board, counting the rays and rejecting a candidate would each take long.
const MOST_SITES: usize = 1_000;

/// Whether it is a slide whose bound has an index for each site, and in which no move leaves a mark on a longer one.
fn ends_on_each_site_of_its_rays(moves: &Moves) -> bool {
    let MovesOp::Slide(slide) = moves.op() else { return false };
    let is_plain = slide.start_test.is_none() && slide.level.is_none() && slide.rule.on_the_way.is_none();
    is_plain && slide.range.min != slide.range.max && moves.is_pure() && slide.start.is(Register::From)
}

impl Optimiser<'_> {
    fn most_on_rays(
        &mut self,
        PerRay { space, from, directions, moves }: PerRay<'_>,
        piece: Option<Piece>,
    ) -> Option<usize> {
        let sites = space.board_sites().count();
        if sites > MOST_SITES
            || !self.has_fixed_directions(directions, space, piece.is_some() && from.is(Register::From))
        {
            return None;
        }
        self.b.suppose(Player::NOBODY, sites, |cx| {
            let from_site = |site| {
                let stance = Stance { piece, ..Stance::at(space, site) };
                // A step may lead where no ray does.
                let (layer, listed) = (stance.layer(cx), directions.resolve(cx, stance));
                let steps = listed.iter().map(|&direction| layer.steps(site, direction).len()).sum::<usize>();
                steps.max(directions.rays(cx, stance).map(|ray| ray.len().min(moves)).sum())
            };
            space.board_sites().map(from_site).max()
        })?
    }

    /// None if there could be too many moves, or if listing them again could give others.
    pub(super) fn move_index(
        &mut self,
        moves: &Moves,
        piece: Option<Piece>,
        registers: &'static [Register],
        scope: &Scope,
    ) -> Option<MoveIndex> {
        if self.wants_only_first(moves, scope) {
            let first = Listing::Nth(moves.clone(), registers, 0);
            return Some(MoveIndex::Few(vec![self.template(Some(first.into()), false, scope)]));
        }
        let most = most(moves, &mut |bound| self.most_on_rays(bound, piece))?;
        if most > 1 && !moves.is_pure() && self.has(Traits::CHANCE) {
            return None;
        }
        if most <= FEW_INDICES {
            return self.part_by_part(moves, piece, registers, scope).map(MoveIndex::Few);
        }
        let is_indexed = most <= 64 && scope.goal == Goal::Pick && self.b.site_bound() <= MOST_SITES;
        let listing = match piece.is_some() && registers.is_empty() && ends_on_each_site_of_its_rays(moves) {
            true => Listing::OnRays(moves.clone()),
            false => Listing::Indexed(moves.clone(), registers),
        };
        is_indexed.then(|| MoveIndex::Many(self.template(Some(listing.into()), false, scope), u64::MAX >> (64 - most)))
    }

    /// Whether any move ends the search, and nothing shows if it lists no more.
    pub(super) fn wants_only_first(&self, moves: &Moves, scope: &Scope) -> bool {
        scope.goal == Goal::Any && !self.is_filtered(scope) && !self.may_draw_chance(moves)
    }

    /// A template for each index, which lists only the part of the moves that it falls in.
    fn part_by_part(
        &mut self,
        moves: &Moves,
        piece: Option<Piece>,
        registers: &'static [Register],
        scope: &Scope,
    ) -> Option<Vec<TemplateId>> {
        match moves.op() {
            MovesOp::All(parts) if moves.writes().is_empty() => {
                let each = parts.iter().map(|part| self.part_by_part(part, piece, registers, scope));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
            MovesOp::Then(inner, then) => {
                self.part_by_part(inner, piece, registers, &scope.within(Wrapper::Then(then.id)))
            }
            _ => {
                let indices = 0..most(moves, &mut |bound| self.most_on_rays(bound, piece))?;
                let listings = indices.map(|index| Listing::Nth(moves.clone(), registers, index));
                Some(listings.map(|listing| self.template(Some(listing.into()), false, scope)).collect())
            }
        }
    }

    /// For one move at most, such as a pass, outside a loop over pieces.
    pub(super) fn lone(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        (scope.goal == Goal::Pick && scope.piece.is_none() && has_at_most_one(moves) && moves.is_pure())
            .then_some(())?;
        let (template, one) =
            (self.template(Some(Listing::Whole(moves.clone()).into()), false, scope), self.b.sites(SiteSet::below(1)));
        Some(self.b.add(PlanOp::Sites(one, template)))
    }

    /// For the pieces of a scope. `few` proposes the same moves for a few of them.
    pub(super) fn indexed_pieces(&mut self, moves: &Moves, scope: &Scope, few: Plan) -> Plan {
        if scope.piece.is_none() || scope.goal != Goal::Pick && !has_at_most_one(moves) {
            return few;
        }
        match self.move_index(moves, scope.piece.filter(|_| scope.is_on_own_sites), &[], scope) {
            None => few,
            Some(MoveIndex::Few(templates)) => self.b.add(PlanOp::Origins(templates)),
            Some(MoveIndex::Many(template, indices)) => {
                // On a wide board it pays for even one piece.
                let few = scope.is_compact().then_some(few);
                self.b.add(PlanOp::IndexedPieces { template, indices, few })
            }
        }
    }
}
