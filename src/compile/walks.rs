//! Decides which moves along the board can be offered for many pieces at once.

use super::course::{Course, Lengths, Path, slide_ends};
use super::legs::{Leg, Route, Source};
use super::offers::{Goal, Scope, tested};
use super::{Builder, Sieve, Word};
use crate::engine::{Label, Make, MakerId, Plan, Traits};
use crate::ir::{
    Bool, BoolOp, Dependence, DirectionList, Directions, Gait, Int, IntOp, Moves, Reads, Region, RegionOp, Spread, Walk,
};
use crate::state::{Field, Register, SiteSet};

impl Builder {
    /// A test of one site that is cheap for the whole board, and reads no other site of the move.
    fn mask(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        let others = (Reads::FROM | Reads::TO | Reads::BETWEEN | Reads::EFFECTS) - Reads::of(register);
        let mut sieve = (!test.reads().intersects(others)).then(|| self.sieve(test, register))?;
        if sieve.sides.is_none() && !self.equipment().has_hands() {
            sieve.bits = self.bitwise(test, register);
        }
        sieve.is_setwise.then_some(sieve)
    }

    /// `of_piece` says whether they are taken from the site of the piece being visited.
    pub(super) fn has_fixed_directions(&mut self, directions: &Directions, of_piece: bool) -> bool {
        match directions.dependence {
            Dependence::Site => true,
            Dependence::Facing => of_piece && !self.has(Traits::ROTATION),
            Dependence::Anything => false,
        }
    }

    fn has_fixed_course(&mut self, walk: &Walk, in_piece: bool) -> bool {
        self.has_fixed_directions(&walk.directions, in_piece && walk.from.is(Register::From))
    }

    /// Whether offering these moves for every piece costs little more than for one, and cannot fail.
    pub(super) fn is_cheap(&mut self, moves: &Moves) -> bool {
        let Some((Spread::Walk(walk), _)) = moves.spread() else { return false };
        let Gait::Step(test) = &walk.gait else { return false };
        walk.from.is(Register::From) && self.has_fixed_course(walk, true) && self.mask(test, Register::To).is_some()
    }

    pub(super) fn are_same_walk(&self, a: &Moves, b: &Moves) -> bool {
        let (Some((Spread::Walk(a), _)), Some((Spread::Walk(b), _))) = (a.spread(), b.spread()) else { return false };
        let same_directions = a.directions.fixed.is_some() && a.directions.fixed == b.directions.fixed;
        a.is_plain && b.is_plain && same_directions && (a.space, &a.from, &a.gait) == (b.space, &b.from, &b.gait)
    }

    /// The parts of a test of the end that are cheap for the whole board. The rest wait until a move is picked.
    fn landings(&mut self, test: &Bool, make: &Make, scope: &Scope) -> Option<(Sieve, MakerId)> {
        if let Some(sieve) = self.mask(test, Register::To) {
            return Some((sieve, self.maker(Some(make.clone()), true, scope)));
        }
        if test.reads().contains(Reads::EFFECTS) {
            return None;
        }
        let parts = if let BoolOp::All(parts) = test.op() { parts.clone() } else { vec![test.clone()] };
        let (cheap, costly) = parts.into_iter().partition(|part| self.mask(part, Register::To).is_some());
        let (cheap, costly) = (self.all(cheap), self.all(costly));
        Some((self.sieve(&cheap, Register::To), self.maker(Some(tested(&costly, Register::To, make)), true, scope)))
    }

    pub(super) fn walk_leg(&mut self, moves: &Moves, walk: &Walk, make: &Make, scope: &Scope) -> Option<Leg> {
        let (in_piece, directions) = (scope.piece.is_some(), walk.directions.clone());
        if !in_piece && !self.has_fixed_course(walk, false) {
            return self.roaming_hop(walk, make, scope).map(Leg::calling);
        }
        if !self.has_fixed_course(walk, in_piece) || in_piece && !walk.from.is(Register::From) {
            return None;
        }
        let domain: SiteSet = walk.space.board_sites().collect();
        let (path, lands, maker) = match &walk.gait {
            Gait::Step(test) if in_piece => {
                let (lands, maker) = self.landings(test, make, scope)?;
                (Path::Steps(directions), Some(lands), maker)
            }
            Gait::Hop { over, land } if domain.len() <= u128::SITES => {
                let over = self.mask(over, Register::Between).filter(|_| !land.reads().contains(Reads::BETWEEN))?;
                let (lands, maker) = self.landings(land, make, scope)?;
                (Path::Hops(directions, over), Some(lands), maker)
            }
            &Gait::Slide { min, max, go: (register, ref go), ref stop } => {
                let path =
                    Path::Slides(directions, Lengths { skipped: min.saturating_sub(1), max }, self.mask(go, register)?);
                let stops = if let Some(stop) = stop { Some(self.mask(stop, Register::To)?) } else { None };
                (path, stops, self.maker(Some(make.clone()), true, scope))
            }
            Gait::Step(_) | Gait::Hop { .. } => return None,
        };
        let (bound, start) = (domain.len(), (!in_piece).then(|| walk.from.clone()));
        let course = Course { space: walk.space, piece: scope.piece, domain, path, lands, maker };
        if bound <= u128::SITES {
            let (source, route) = (start.map_or(Source::Given, Source::At), Route::Walk(Box::new(course)));
            return Some(Leg { source, route, guards: Vec::new(), reach: None, bound });
        }
        let plan = wide_walker(course, scope.goal);
        Some(scope.leg(match start {
            None => self.ranked_plan(moves, scope, plan),
            Some(start) => Plan::new(move |cx, _| {
                let origin = SiteSet::only(start.site(cx));
                plan(cx, &origin);
            }),
        }))
    }

    /// Hops from one site, in directions that have to be worked out each time.
    fn roaming_hop(&mut self, walk: &Walk, make: &Make, scope: &Scope) -> Option<Plan> {
        let Gait::Hop { over, land } = &walk.gait else { return None };
        let (space, start, directions) =
            (Some(walk.space).filter(|space| space.is_default())?, walk.from.clone(), walk.directions.clone());
        let sides = self.sides(over, Register::Between).zip(self.sides(land, Register::To));
        let (hurdles, lands) = (self.bitwise(over, Register::Between)?, self.bitwise(land, Register::To)?);
        let maker = self.maker(Some(make.clone()), true, scope);
        Some(Plan::tuned(
            #[inline(always)]
            move |cx, _| {
                let (origin, mut spare) = (start.site(cx), DirectionList::new());
                if !space.is_on_board(origin) {
                    return;
                }
                let masked = sides.as_ref().and_then(|(over, land)| over.passing(cx).zip(land.passing(cx)));
                let (hurdles, lands) = masked.unwrap_or_else(|| (hurdles(cx), lands(cx)));
                let layer = cx.equipment().topology.layer(space.site_type);
                for &direction in directions.lend(cx, space, origin, &mut spare) {
                    for radial in layer.radials(origin, direction) {
                        if let [_, over, end, ..] = radial.sites[..] {
                            let is_open = (hurdles >> over.0 & lands >> end.0) as u64 & 1;
                            cx.offers.add_word(Label::hop([origin, over, end], maker), is_open);
                        }
                    }
                }
            },
        ))
    }

    /// For moves from a piece's own site to sites that depend only on where it stands.
    pub(super) fn leap_leg(
        &mut self,
        [from, to]: [&Region; 2],
        test: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> Option<Leg> {
        let (space, bound) = (self.space(None), self.site_bound());
        let is_fixed = (Reads::FROM | Reads::MOVER).contains(to.reads());
        if !is_fixed || scope.piece.is_none() || bound > u128::SITES || self.has(Traits::OTHER_SITES) {
            return None;
        }
        let mut parts = if let BoolOp::All(parts) = test.op() { parts.clone() } else { vec![test.clone()] };
        let witness = parts.iter().enumerate().find_map(|(index, part)| Some((index, self.witness(part)?)));

        witness.iter().for_each(|&(index, _)| _ = parts.remove(index));
        let (guards, test) = (self.conditions_on_origin(from)?, self.all(parts));
        let (lands, maker) = self.landings(&test, make, scope)?;
        let (domain, path) = (SiteSet::below(bound), Path::Leaps(to.clone(), witness.map(|(_, witness)| witness)));
        let course = Course { space, piece: scope.piece, domain, path, lands: Some(lands), maker };
        Some(Leg { source: Source::Given, route: Route::Walk(Box::new(course)), guards, reach: None, bound })
    }

    /// For a test of whose piece is on a site that the two ends of a move decide: that site, and the test.
    fn witness(&mut self, test: &Bool) -> Option<(Int, Sieve)> {
        let (BoolOp::Enemy(player) | BoolOp::Friend(player)) = test.op() else { return None };
        let &IntOp::Field(space, Field::Who, ref site) = player.op() else { return None };
        let IntOp::Table(table) = site.op() else { return None };
        matches!(table.keys().0, [(Register::From, _), (Register::To, _), _]).then_some(())?;
        let passes = self.apart_from_call(|b| {
            let site = b.read(Register::Between);
            let player = b.field(space, Field::Who, site);
            if let BoolOp::Enemy(_) = test.op() { b.is_enemy(player) } else { b.is_friend(player) }
        });
        Some((site.clone(), self.mask(&passes, Register::Between)?))
    }

    /// Where a region is the site of the piece being visited, if it is that or nothing by fixed conditions.
    fn conditions_on_origin(&mut self, region: &Region) -> Option<Vec<Bool>> {
        let (origin, space) = (self.read(Register::From), self.space(None));
        match region.op() {
            RegionOp::Only(site) if *site == origin => Some(Vec::new()),
            RegionOp::Intersection(parts) => {
                let [sites, fixed] = parts.as_slice() else { return None };
                let mut guards = fixed.as_constant().and_then(|_| self.conditions_on_origin(sites))?;
                guards.push(self.is_in(origin, fixed.clone()));
                Some(guards)
            }
            RegionOp::Filter(sites, Register::From, test) if *test == self.is_occupied(space, origin) => {
                self.conditions_on_origin(sites)
            }
            _ => None,
        }
    }
}

/// Steps and slides on a board of any size.
fn wide_walker(course: Course, goal: Goal) -> Plan {
    Plan::new(move |cx, origins| {
        let mut passing =
            |sieve: Option<&Sieve>| sieve.map_or(SiteSet::EMPTY, |sieve| sieve.apply(cx, course.domain.clone()));
        let (directions, lengths, open) = match &course.path {
            Path::Slides(directions, lengths, open) => (directions, *lengths, passing(Some(open))),
            Path::Steps(directions) => (directions, Lengths { skipped: 0, max: 1 }, SiteSet::EMPTY),
            Path::Leaps(..) | Path::Hops(..) => return,
        };
        let stops = passing(course.lands.as_ref());
        for origin in origins {
            let (tally, rays) = (cx.offers.tally(), course.rays(cx, directions, origin));
            let (label, mut ends) = (Label::ends(course.maker, origin), SiteSet::EMPTY);
            for ray in rays {
                for end in slide_ends(ray, lengths, |site| open.contains(site), |site| stops.contains(site)) {
                    // A site that two rays reach is the end of two slides, but of one step.
                    if ends.contains(end) && matches!(course.path, Path::Slides(..)) {
                        cx.offers.add(label, &SiteSet::only(end));
                    }
                    ends.insert(end);
                }
            }
            cx.offers.add(label, &ends);
            if goal == Goal::Any && cx.has_found_move(tally) {
                return;
            }
        }
    })
}
