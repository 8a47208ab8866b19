//! Offers steps, hops and slides for many pieces at once: as shifts of a set, or along rays against masks.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::offers::{Goal, Scope};
use super::words::Word;
use super::{Builder, Sieve};
use crate::board::Site;
use crate::engine::{Cx, Make, MakerId, Plan, Shape, Traits};
use crate::equipment::Piece;
use crate::ir::{Bool, Dependence, Directions, Gait, Moves, MovesOp, Reads, Spread, Stance, Walk};
use crate::state::{Plane, Register, SiteSet, Space};

/// The sites from which a walk passes a site `over` higher and ends on one `by` higher.
struct Shift<W> {
    over: i32,
    by: i32,
    origins: W,
}

/// Steps or hops of one length, by their differences of site numbers, and by their origins.
struct Strides<W> {
    shifts: Vec<Shift<W>>,
    ends: Vec<W>,
}

/// The rays from one site, by whether the site numbers along them rise or fall.
struct Star<W> {
    rising: [W; STAR_RAYS],
    falling: [W; STAR_RAYS],
    /// Too close to end on.
    near: W,
}

const STAR_RAYS: usize = 4;

/// A walk, with its tests as masks.
struct Course {
    space: Space,
    piece: Option<Piece>,
    directions: Directions,
    board: SiteSet,
    /// The hurdles of a hop, or the sites that a slide may cross.
    passes: Option<Sieve>,
    /// The ends of a step or a hop, or the sites that stop a slide.
    lands: Option<Sieve>,
    maker: MakerId,
    stops_early: bool,
}

/// The rays from a site, without the site itself.
fn rays<'r>(cx: &mut Cx<'r>, directions: &Directions, stance: Stance) -> impl Iterator<Item = &'r [Site]> + use<'r> {
    let layer = stance.layer(cx);
    let radials =
        directions.resolve(cx, stance).into_iter().flat_map(move |direction| layer.radials(stance.site, direction));
    radials.map(|radial| &radial.sites[1..])
}

fn word_of<W: Word>(sites: &[Site]) -> W {
    W::of(&sites.iter().copied().collect())
}

impl Course {
    fn rays<'r>(&self, cx: &mut Cx<'r>, site: Site) -> impl Iterator<Item = &'r [Site]> + use<'r> {
        rays(cx, &self.directions, Stance { piece: self.piece, ..Stance::at(self.space, site) })
    }

    #[inline(always)]
    fn passing(&self, cx: &mut Cx<'_>, sieve: &Option<Sieve>) -> SiteSet {
        sieve.as_ref().map_or(SiteSet::EMPTY, |sieve| sieve.apply(cx, self.board.clone()))
    }

    #[inline(always)]
    fn passing_word<W: Word>(&self, cx: &mut Cx<'_>, sieve: &Option<Sieve>) -> W {
        match sieve {
            None => W::NONE,
            Some(sieve) if sieve.is_emptiness && self.space.is_default() => {
                !W::of_words(cx.state.pieces.words(Plane::OCCUPIED, self.space))
            }
            Some(sieve) => W::of(&sieve.apply(cx, self.board.clone())),
        }
    }

    #[cold]
    fn strides<W: Word>(&self, cx: &mut Cx<'_>) -> Strides<W> {
        let (length, mut origins, mut ends) = (if self.passes.is_some() { 2 } else { 1 }, BTreeMap::new(), Vec::new());
        for site in &self.board {
            ends.push(W::NONE);
            for ray in self.rays(cx, site).filter(|ray| ray.len() >= length) {
                let known = origins.entry((ray[0].0 - site.0, ray[length - 1].0 - site.0)).or_insert(W::NONE);
                *known = *known | word_of(&[site]);
                ends[site.index()] = ends[site.index()] | word_of(&ray[length - 1..length]);
            }
        }
        Strides { shifts: origins.into_iter().map(|((over, by), origins)| Shift { over, by, origins }).collect(), ends }
    }

    fn stepper<W: Word>(self) -> Plan {
        let strides = OnceLock::<Strides<W>>::new();
        Arc::new(move |cx, origins| {
            let (strides, landings) =
                (strides.get_or_init(|| self.strides(cx)), self.passing_word::<W>(cx, &self.lands));
            if self.stops_early || origins.len() < strides.shifts.len() {
                for origin in origins {
                    let ends = strides.ends.get(origin.index()).map_or(W::NONE, |&ends| ends & landings);
                    ends.offer(cx, self.maker, Shape::from(origin));
                    if self.stops_early && cx.has_found_move() {
                        return;
                    }
                }
                return;
            }
            let origins = W::of(origins);
            for shift in &strides.shifts {
                let ends = (origins & shift.origins).shifted(shift.by) & landings;
                ends.offer(cx, self.maker, Shape::shift(shift.by, 0));
            }
        })
    }

    fn hopper<W: Word>(self) -> Plan {
        let strides = OnceLock::<Strides<W>>::new();
        Arc::new(move |cx, origins| {
            let (strides, origins) = (strides.get_or_init(|| self.strides(cx)), W::of(origins));
            let (hurdles, landings) =
                (self.passing_word::<W>(cx, &self.passes), self.passing_word::<W>(cx, &self.lands));
            for shift in &strides.shifts {
                let over = shift.by - shift.over;
                let ends = ((origins & shift.origins).shifted(shift.over) & hurdles).shifted(over) & landings;
                if ends != W::NONE {
                    ends.offer(cx, self.maker, Shape::shift(shift.by, over));
                }
            }
        })
    }

    /// With the most rays that rise or fall from one site. None if rays bend back, meet or are too many.
    #[cold]
    fn stars<W: Word>(&self, cx: &mut Cx<'_>, skipped: usize, max: usize) -> Option<(Vec<Star<W>>, usize)> {
        let (mut stars, mut most) = (Vec::new(), 0);
        for site in self.board.iter().take_while(|_| self.board.len() <= W::SITES) {
            let mut star = Star { rising: [W::NONE; STAR_RAYS], falling: [W::NONE; STAR_RAYS], near: W::NONE };
            let (mut counts, mut covered) = ([0, 0], W::NONE);
            for ray in self.rays(cx, site).map(|ray| &ray[..ray.len().min(max)]).filter(|ray| !ray.is_empty()) {
                let (rises, sites) = (ray[0] > site, word_of::<W>(ray));
                if !ray.is_sorted_by(|a, b| (a < b) == rises) || sites & covered != W::NONE {
                    return None;
                }
                *if rises { &mut star.rising } else { &mut star.falling }.get_mut(counts[usize::from(rises)])? = sites;
                counts[usize::from(rises)] += 1;
                (covered, star.near) = (covered | sites, star.near | word_of(&ray[..ray.len().min(skipped)]));
            }
            most = most.max(counts[0]).max(counts[1]);
            stars.push(star);
        }
        (!stars.is_empty()).then_some((stars, most))
    }

    fn slide_ends(
        &self,
        cx: &mut Cx<'_>,
        origin: Site,
        [open, stops]: [&SiteSet; 2],
        skipped: usize,
        max: usize,
    ) -> SiteSet {
        let mut ends = SiteSet::EMPTY;
        for ray in self.rays(cx, origin) {
            for (index, &site) in ray.iter().take(max).enumerate() {
                let is_stop = index >= skipped && stops.contains(site);
                if index >= skipped && (is_stop || open.contains(site)) {
                    ends.insert(site);
                }
                if is_stop || !open.contains(site) {
                    break;
                }
            }
        }
        ends
    }

    fn slider<W: Word>(self, min: usize, max: usize) -> Plan {
        let (skipped, stars) = (min.saturating_sub(1), OnceLock::new());
        Arc::new(move |cx, origins| {
            let Some((stars, rays)) = stars.get_or_init(|| self.stars::<W>(cx, skipped, max)) else {
                let (open, stops) = (self.passing(cx, &self.passes), self.passing(cx, &self.lands));
                for origin in origins {
                    let ends = self.slide_ends(cx, origin, [&open, &stops], skipped, max);
                    cx.offer(self.maker, Shape::from(origin), &ends);
                }
                return;
            };
            let (open, stops) = (self.passing_word::<W>(cx, &self.passes), self.passing_word::<W>(cx, &self.lands));
            for origin in origins {
                let Some(star) = stars.get(origin.index()) else { continue };
                let (blocked, mut reached) = (!open | stops & !star.near, W::NONE);
                for (&up, &down) in star.rising.iter().zip(&star.falling).take(*rays) {
                    reached = reached | up & (up & blocked).up_to_lowest() | down & (down & blocked).down_to_highest();
                }
                (reached & !star.near & (open | stops)).offer(cx, self.maker, Shape::from(origin));
                if self.stops_early && cx.has_found_move() {
                    return;
                }
            }
        })
    }

    /// Steps on a board of any size.
    fn wide_stepper(self) -> Plan {
        Arc::new(move |cx, origins| {
            let landings = self.passing(cx, &self.lands);
            for origin in origins {
                let ends = self.rays(cx, origin).map(|ray| ray[0]).filter(|&site| landings.contains(site)).collect();
                cx.offer(self.maker, Shape::from(origin), &ends);
                if self.stops_early && cx.has_found_move() {
                    return;
                }
            }
        })
    }
}

impl Builder {
    /// A test of one site that is cheap for the whole board, and reads no other site of the move.
    fn mask(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        let others = (Reads::FROM | Reads::TO | Reads::BETWEEN | Reads::EFFECTS) - Reads::of(register);
        (!test.reads().intersects(others)).then(|| self.sieve(test, register)).filter(|sieve| sieve.is_setwise)
    }

    fn has_fixed_course(&mut self, walk: &Walk, in_piece: bool) -> bool {
        match walk.directions.dependence {
            Dependence::Site => true,
            Dependence::Facing => in_piece && walk.from.is(Register::From) && !self.has(Traits::ROTATION),
            Dependence::Anything => false,
        }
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

    pub(super) fn walk_plan(&mut self, walk: &Walk, make: &Make, scope: &Scope) -> Option<Plan> {
        let in_piece = scope.piece.is_some();
        if !self.has_fixed_course(walk, in_piece) || in_piece && !walk.from.is(Register::From) {
            return None;
        }
        let (passes, lands) = match &walk.gait {
            Gait::Step(land) if in_piece => (None, Some(self.mask(land, Register::To))),
            Gait::Hop { over, land } => (Some(self.mask(over, Register::Between)), Some(self.mask(land, Register::To))),
            Gait::Slide { go: (register, go), stop, .. } => {
                (Some(self.mask(go, *register)), stop.as_ref().map(|stop| self.mask(stop, Register::To)))
            }
            Gait::Step(_) => return None,
        };
        if let (Some(None), _) | (_, Some(None)) = (&passes, &lands) {
            return self.tested_steps(walk, make, scope);
        }
        let course = Course {
            space: walk.space,
            piece: scope.piece,
            directions: walk.directions.clone(),
            board: walk.space.board_sites().collect(),
            passes: passes.flatten(),
            lands: lands.flatten(),
            maker: self.maker(Some(make.clone()), true, scope),
            stops_early: scope.goal == Goal::Any,
        };
        let plan = match (&walk.gait, course.board.len()) {
            (Gait::Step(_), ..=64) => course.stepper::<u64>(),
            (Gait::Step(_), ..=128) => course.stepper::<u128>(),
            (Gait::Step(_), _) => course.wide_stepper(),
            (Gait::Hop { .. }, ..=64) => course.hopper::<u64>(),
            (Gait::Hop { .. }, ..=128) => course.hopper::<u128>(),
            (Gait::Hop { .. }, _) => return None,
            (&Gait::Slide { min, max, .. }, ..=64) => course.slider::<u64>(min, max),
            (&Gait::Slide { min, max, .. }, _) => course.slider::<u128>(min, max),
        };
        let from = walk.from.clone();
        Some(if in_piece {
            plan
        } else {
            Arc::new(move |cx, _| {
                let origin = SiteSet::only(from.site(cx));
                plan(cx, &origin);
            })
        })
    }

    /// Offers every step on the board, and tests only the one that is picked.
    fn tested_steps(&mut self, walk: &Walk, make: &Make, scope: &Scope) -> Option<Plan> {
        let (Gait::Step(test), sites @ ..=128) = (&walk.gait, walk.space.board_sites().count()) else { return None };
        if test.reads().contains(Reads::EFFECTS) {
            return None;
        }
        // The parts of the test that are cheap for the whole board still apply at once.
        let parts = if let crate::ir::BoolOp::All(parts) = test.op() { parts.clone() } else { Vec::new() };
        let cheap: Vec<Bool> = parts.into_iter().filter(|part| self.mask(part, Register::To).is_some()).collect();
        let cheap = self.all(cheap);
        let course = Course {
            space: walk.space,
            piece: scope.piece,
            directions: walk.directions.clone(),
            board: walk.space.board_sites().collect(),
            passes: None,
            lands: Some(self.sieve(&cheap, Register::To)),
            maker: self.maker(Some(super::offers::tested(test, Register::To, make)), false, scope),
            stops_early: false,
        };
        Some(if sites <= 64 { course.stepper::<u64>() } else { course.stepper::<u128>() })
    }
}

/// Every site on which a move of this piece from `origin` could ever end, if the moves' shape tells.
pub(super) fn span(cx: &mut Cx<'_>, moves: &Moves, piece: Piece, origin: Site) -> Option<SiteSet> {
    let mut union = |parts: &mut dyn Iterator<Item = &Moves>| {
        let mut sites = SiteSet::EMPTY;
        for part in parts {
            sites.unite(&span(cx, part, piece, origin)?);
        }
        Some(sites)
    };
    match moves.op() {
        MovesOp::All(parts) | MovesOp::Priority(parts) => return union(&mut parts.iter()),
        MovesOp::If(_, yes, no) => return union(&mut [yes, no].into_iter()),
        MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => {
            return span(cx, inner, piece, origin);
        }
        _ => {}
    }
    match &moves.spread()?.0 {
        Spread::Walk(walk) if walk.from.is(Register::From) && walk.directions.dependence != Dependence::Anything => {
            let lengths = match walk.gait {
                _ if cx.rules.has(Traits::ROTATION) => return None,
                Gait::Step(_) => 1,
                Gait::Hop { .. } => 2,
                Gait::Slide { max, .. } => max,
            };
            let stance = Stance { piece: Some(piece), ..Stance::at(walk.space, origin) };
            Some(rays(cx, &walk.directions, stance).flat_map(|ray| ray.iter().take(lengths)).copied().collect())
        }
        Spread::Pairs { from, to, .. } if Reads::FROM.contains(from.reads() | to.reads()) => {
            cx.keeping([Register::From], |cx| {
                cx.set_site(Register::From, origin);
                (from.eval(cx) == SiteSet::only(origin)).then(|| to.eval(cx))
            })
        }
        _ => None,
    }
}
