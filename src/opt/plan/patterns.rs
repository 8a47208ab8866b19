//! Decides which moves along the board can be proposed for many pieces at once.

use std::sync::Arc;

use super::Scope;
use super::spreads::{Gait, Spread, Walk};
use crate::bitboard::{Quad, Word};
use crate::engine::{TemplateId, Traits};
use crate::equipment::Piece;
use crate::exec::is_ahead;
use crate::ir::{
    Bool, BoolOp, Dependence, Directions, Generation, GeneratorOp, Geometry, Goal, Int, IntOp, Leap, Lengths, Listing,
    Make, MovePattern, Moves, MovesOp, Plan, PlanOp, Reads, Region, RegionOp, RoamingHop, SiteTest, Source,
};
use crate::opt::Optimiser;
use crate::state::{Field, Register, SiteSet, Space};

fn generator(source: Source, pattern: MovePattern, guards: Vec<Bool>) -> GeneratorOp {
    let bound = pattern.domain.len();
    GeneratorOp { source, generation: Generation::Pattern(Arc::new(pattern)), guards, spans: None, bound }
}

impl Optimiser<'_> {
    fn site_test(&mut self, test: &Bool, register: Register) -> Option<SiteTest> {
        let others = (Reads::FROM | Reads::TO | Reads::BETWEEN | Reads::EFFECTS) - Reads::of(register);
        let filter = (!test.reads().intersects(others))
            .then(|| self.set_filter(test, register))
            .filter(|filter| filter.is_setwise())?;
        let wants_bits = filter.mask().is_none() && !self.b.equipment().has_hands();
        Some(SiteTest { filter, bits: wants_bits.then(|| self.bitboard(test, register)).flatten() })
    }

    /// `of_piece` says whether they are taken from the site of a piece being visited on the board's own type of site.
    pub(super) fn has_fixed_directions(&self, directions: &Directions, space: Space, of_piece: bool) -> bool {
        match directions.dependence {
            Dependence::Site => true,
            // On another type of site, the same number may hold another piece.
            Dependence::Facing => of_piece && space.is_default() && !self.has(Traits::ROTATION),
            Dependence::Anything => false,
        }
    }

    /// Whether proposing these moves for every piece costs little more than for one, and cannot fail.
    pub(super) fn is_cheap(&mut self, moves: &Moves, goal: Goal) -> bool {
        let spread = self.spread(moves);
        let Some((Spread::Walk(Walk { from, directions, gait, space, .. }), _)) = spread.as_deref() else {
            return false;
        };
        // On a wide board the moves of a few pieces are listed, and a list cannot put off a test of its piece.
        if space.board_sites().count() > Quad::SITES {
            return false;
        }
        let lands = match gait {
            Gait::Step(lands) => lands,
            // A list would have to test each hop.
            Gait::Hop { over, land } if goal == Goal::Pick => {
                if self.site_test(over, Register::Between).is_none() {
                    return false;
                }
                land
            }
            _ => return false,
        };
        from.is(Register::From)
            && self.has_fixed_directions(directions, *space, true)
            && self.site_test(lands, Register::To).is_some()
    }

    pub(super) fn are_same_walk(&mut self, a: &Moves, b: &Moves) -> bool {
        let (a, b) = (self.spread(a), self.spread(b));
        let (Some((Spread::Walk(a), _)), Some((Spread::Walk(b), _))) = (a.as_deref(), b.as_deref()) else {
            return false;
        };
        let same_directions = a.directions.fixed.is_some() && a.directions.fixed == b.directions.fixed;
        a.is_plain && b.is_plain && same_directions && (a.space, &a.from, &a.gait) == (b.space, &b.from, &b.gait)
    }

    /// The parts of a test of the end that are cheap for the whole board. The rest wait until a move is picked.
    fn landings(&mut self, test: &Bool, make: &Make, scope: &Scope) -> Option<(SiteTest, TemplateId)> {
        if let Some(lands) = self.site_test(test, Register::To) {
            return Some((lands, self.template(Some(make.clone()), true, scope)));
        }
        let (cheap, costly) = self.cheap_and_costly(test, Register::To)?;
        let make = Make { test: Some((Register::To, costly)), ..make.clone() };
        Some((cheap, self.template(Some(make), true, scope)))
    }

    /// The same for the test of the hurdle too. Both are asked in full of a hop that is picked.
    fn tested_hops(
        &mut self,
        moves: &Moves,
        [over, land]: [&Bool; 2],
        scope: &Scope,
    ) -> Option<(SiteTest, (SiteTest, TemplateId))> {
        (scope.goal != Goal::List && !over.reads().contains(Reads::TO)).then_some(())?;
        let (over, _) = self.cheap_and_costly(over, Register::Between)?;
        let (lands, _) = self.cheap_and_costly(land, Register::To)?;
        Some((over, (lands, self.template(Some(Listing::TestedHop(moves.clone()).into()), false, scope))))
    }

    fn cheap_and_costly(&mut self, test: &Bool, register: Register) -> Option<(SiteTest, Bool)> {
        test.is_pure().then_some(())?;
        let (cheap, costly) = test.conjuncts().into_iter().partition(|part| self.site_test(part, register).is_some());
        let (cheap, costly) = (self.b.all(cheap), self.b.all(costly));
        Some((self.site_test(&cheap, register)?, costly))
    }

    pub(super) fn pattern(&mut self, moves: &Moves, walk: &Walk, make: &Make, scope: &Scope) -> Option<GeneratorOp> {
        let (in_piece, directions) = (scope.piece.is_some(), walk.directions.clone());
        match (in_piece, self.has_fixed_directions(&directions, walk.space, scope.is_on_own_sites)) {
            (false, false) => return self.roaming_hop(walk, make, scope).map(GeneratorOp::calling),
            (true, is_fixed) if !is_fixed || !walk.from.is(Register::From) => return None,
            _ => {}
        }
        let domain: SiteSet = walk.space.board_sites().collect();
        let is_wide = domain.len() > Quad::SITES;
        let (geometry, lands, template) = match &walk.gait {
            Gait::Step(test) if in_piece || !is_wide => {
                let (lands, template) = self.landings(test, make, scope)?;
                (Geometry::Steps(directions), Some(lands), template)
            }
            Gait::Hop { over, land } if in_piece || !is_wide => {
                let (over, (lands, template)) = match self.site_test(over, Register::Between) {
                    Some(over) if !land.reads().contains(Reads::BETWEEN) => (over, self.landings(land, make, scope)?),
                    _ => self.tested_hops(moves, [over, land], scope)?,
                };
                (Geometry::Hops(directions, over), Some(lands), template)
            }
            &Gait::FarHop { ref over, ref open, ref stop, gaps } if !is_wide => {
                let (over, open) = (self.site_test(over, Register::Between)?, self.site_test(open, Register::To)?);
                let stops = if let Some(stop) = stop { Some(self.site_test(stop, Register::To)?) } else { None };
                let make = match scope.goal {
                    _ if gaps.further == 0 => make.clone(),
                    Goal::Pick | Goal::Any if moves.is_pure() => Listing::Ranked(moves.clone()).into(),
                    _ => return None,
                };
                let geometry = Geometry::FarHops { directions, gaps, over, stops };
                (geometry, Some(open), self.template(Some(make), true, scope))
            }
            &Gait::Slide { min, max, go: (register, ref go), ref stop } => {
                let (lengths, open) = (Lengths { skipped: min.saturating_sub(1), max }, self.site_test(go, register)?);
                let stops = if let Some(stop) = stop { Some(self.site_test(stop, Register::To)?) } else { None };
                (Geometry::Slides(directions, lengths, open), stops, self.template(Some(make.clone()), true, scope))
            }
            Gait::Step(_) | Gait::Hop { .. } | Gait::FarHop { .. } => return None,
        };
        let pattern = MovePattern { space: walk.space, piece: scope.piece, domain, geometry, lands, template };
        if !is_wide {
            return Some(generator(
                if in_piece { Source::Given } else { Source::At(walk.from.clone()) },
                pattern,
                Vec::new(),
            ));
        }
        Some(scope.calling(self.on_wide_board(moves, &walk.from, Arc::new(pattern), scope)))
    }

    fn on_wide_board(&mut self, moves: &Moves, start: &Int, pattern: Arc<MovePattern>, scope: &Scope) -> Plan {
        if !matches!(pattern.geometry, Geometry::Slides(..)) {
            let few = self.listed(moves, scope);
            return self.b.add(PlanOp::WideShifts { pattern, players: self.b.players(), few });
        }
        let plan = self.b.add(PlanOp::WideSlides(pattern, scope.goal));
        match scope.piece {
            Some(_) => self.indexed_pieces(moves, scope, plan),
            None => self.b.add(PlanOp::StartingAt(start.clone(), plan)),
        }
    }

    fn roaming_hop(&mut self, walk: &Walk, make: &Make, scope: &Scope) -> Option<Plan> {
        let (Gait::Hop { over, land }, true) = (&walk.gait, walk.space.is_default()) else { return None };
        let (hurdles, lands) = (self.bitboard(over, Register::Between)?, self.bitboard(land, Register::To)?);
        let (start, directions, template) =
            (walk.from.clone(), walk.directions.clone(), self.template(Some(make.clone()), true, scope));
        Some(self.b.add(PlanOp::RoamingHop(Arc::new(RoamingHop {
            space: walk.space,
            start,
            directions,
            hurdles,
            lands,
            template,
        }))))
    }

    /// For moves from a piece's own site to sites that depend only on where it stands.
    pub(super) fn leaps(
        &mut self,
        [from, to]: [&Region; 2],
        test: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> Option<GeneratorOp> {
        let (space, bound) = (self.b.space(None), self.b.site_bound());
        let is_fixed = (Reads::FROM | Reads::MOVER).contains(to.reads());
        let keeps_to_own_sites = !self.has(Traits::OTHER_SITES) || make.direct.is_some();
        if !is_fixed || !scope.is_on_own_sites || !keeps_to_own_sites || bound > Quad::SITES {
            return None;
        }
        let mut parts = test.conjuncts();
        let passed = parts.iter().enumerate().find_map(|(index, part)| Some((index, self.passed_site(part)?)));
        passed.iter().for_each(|&(index, _)| _ = parts.remove(index));
        let (guards, test) = (self.conditions_on_origin(from)?, self.b.all(parts));
        let (lands, template) = self.landings(&test, make, scope)?;
        let (domain, geometry) = (SiteSet::below(bound), Geometry::Leaps(to.clone(), passed.map(|(_, passed)| passed)));
        Some(generator(
            Source::Given,
            MovePattern { space, piece: scope.piece, domain, geometry, lands: Some(lands), template },
            guards,
        ))
    }

    /// A `forward:` leap of one kind of piece, as a plain leap to the sites that lie ahead of that kind.
    pub(super) fn forward_leap(&mut self, leap: &Leap, piece: Piece) -> Option<Moves> {
        let (space, only_forward) = (leap.carry.space, leap.forward.as_ref()?.as_constant()?);
        (leap.start.is(Register::From) && space.is_default()).then_some(())?;
        let mut ends = leap.ends.clone();
        if let Some(facing) = self.b.equipment().piece(piece).facing.filter(|_| only_forward) {
            let all = ends;
            ends = self.b.apart_with(&leap.ends, |b| {
                b.region(Reads::FROM, move |cx| {
                    let (layer, from, mut sites) = (cx.equipment().board(), cx.site(Register::From), all.eval(cx));
                    sites.retain(|to| is_ahead(layer, facing, from, to));
                    sites
                })
            });
        }
        Some(self.b.add(MovesOp::Leap(Arc::new(Leap { forward: None, ends, ..leap.clone() }))))
    }

    /// For a test of whose piece is on a site that the two ends of a move decide: that site, and the test.
    fn passed_site(&mut self, test: &Bool) -> Option<(Int, SiteTest)> {
        let (BoolOp::Enemy { player, .. } | BoolOp::Friend { player, .. }) = test.op() else { return None };
        let &IntOp::Field(space, Field::Who, ref site) = player.op() else { return None };
        let IntOp::ByEnds(_) = site.op() else { return None };
        let between = self.b.read(Register::Between);
        let owner = self.b.field(space, Field::Who, between);
        let passes =
            if let BoolOp::Enemy { .. } = test.op() { self.b.is_enemy(owner) } else { self.b.is_friend(owner) };
        Some((site.clone(), self.site_test(&passes, Register::Between)?))
    }

    /// Where a region is the site of the piece being visited, if it is that or nothing by fixed conditions.
    pub(super) fn conditions_on_origin(&mut self, region: &Region) -> Option<Vec<Bool>> {
        let (origin, space) = (self.b.read(Register::From), self.b.space(None));
        match region.op() {
            RegionOp::Only(site) if *site == origin => Some(Vec::new()),
            RegionOp::Masked { plain, .. } => self.conditions_on_origin(plain),
            RegionOp::Intersection(parts) => {
                let [sites, fixed] = parts.as_slice() else { return None };
                let mut guards = fixed.as_constant().and_then(|_| self.conditions_on_origin(sites))?;
                guards.push(self.is_in(origin, fixed.clone()));
                Some(guards)
            }
            RegionOp::Filter(sites, filter)
                if filter.op().register == Register::From && filter.op().test == self.b.is_occupied(space, origin) =>
            {
                self.conditions_on_origin(sites)
            }
            _ => None,
        }
    }
}
