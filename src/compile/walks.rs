//! Offers steps, hops and slides for many pieces at once: as shifts of a set, or along rays against masks.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::offers::{Goal, Plan, Scope};
use super::{Builder, Sieve};
use crate::board::Site;
use crate::engine::{Cx, Make, Shape, Traits};
use crate::equipment::Piece;
use crate::ir::{Bool, Dependence, Directions, Gait, Moves, MovesOp, Reads, RegionOp, Spread, Stance, Walk};
use crate::state::{Register, SiteSet, Space};

/// The sites from which a walk passes a site `over` higher and ends on one `by` higher.
struct Shift {
    over: i32,
    by: i32,
    origins: SiteSet,
}

/// A walk's geometry, measured on first use.
struct Course {
    space: Space,
    piece: Option<Piece>,
    directions: Directions,
    board: SiteSet,
    shifts: OnceLock<Vec<Shift>>,
    rays: OnceLock<Vec<OnceLock<Vec<Box<[Site]>>>>>,
}

/// The rays from a site, without the site itself.
fn rays<'r>(cx: &mut Cx<'r>, directions: &Directions, stance: Stance) -> impl Iterator<Item = &'r [Site]> + use<'r> {
    let layer = stance.layer(cx);
    let radials =
        directions.resolve(cx, stance).into_iter().flat_map(move |direction| layer.radials(stance.site, direction));
    radials.map(|radial| &radial.sites[1..])
}

impl Course {
    fn stance(&self, site: Site) -> Stance {
        Stance { piece: self.piece, ..Stance::at(self.space, site) }
    }

    #[inline(always)]
    fn shifts(&self, cx: &mut Cx<'_>, length: usize) -> &[Shift] {
        self.shifts.get_or_init(|| {
            let mut origins: BTreeMap<(i32, i32), SiteSet> = BTreeMap::new();
            for site in &self.board {
                for ray in rays(cx, &self.directions, self.stance(site)).filter(|ray| ray.len() >= length) {
                    origins.entry((ray[0].0 - site.0, ray[length - 1].0 - site.0)).or_default().insert(site);
                }
            }
            origins.into_iter().map(|((over, by), origins)| Shift { over, by, origins }).collect()
        })
    }

    #[inline(always)]
    fn rays(&self, cx: &mut Cx<'_>, site: Site) -> &[Box<[Site]>] {
        let table = self.rays.get_or_init(|| self.board.iter().map(|_| OnceLock::new()).collect());
        let Some(entry) = table.get(site.index()) else { return &[] };
        entry.get_or_init(|| rays(cx, &self.directions, self.stance(site)).map(Box::from).collect())
    }
}

impl Builder {
    /// A test of one site that is cheap for the whole board, and reads no other site of the move.
    fn mask(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        let others = (Reads::FROM | Reads::TO | Reads::BETWEEN | Reads::EFFECTS) - Reads::of(register);
        (!test.reads().intersects(others)).then(|| self.sieve(test, register))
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
        walk.from.is(Register::From)
            && self.has_fixed_course(walk, true)
            && self.mask(test, Register::To).is_some_and(|sieve| sieve.is_setwise)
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
        let course = Course {
            space: walk.space,
            piece: scope.piece,
            directions: walk.directions.clone(),
            board: walk.space.board_sites().collect(),
            shifts: OnceLock::new(),
            rays: OnceLock::new(),
        };
        let plan = match &walk.gait {
            Gait::Step(land) if in_piece => self.shift_plan(course, None, land, make, scope)?,
            Gait::Hop { over, land } if in_piece => self.shift_plan(course, Some(over), land, make, scope)?,
            Gait::Slide { min, max, go, stop } => {
                self.slide_plan(course, *min..=*max, go, stop.as_ref(), make, scope)?
            }
            _ => return None,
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

    fn shift_plan(
        &mut self,
        course: Course,
        over: Option<&Bool>,
        land: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> Option<Plan> {
        let over = match over {
            Some(over) => Some(self.mask(over, Register::Between)?),
            None => None,
        };
        let (land, maker) = (self.mask(land, Register::To)?, self.maker(Some(make.clone()), true, scope));
        let stops_early = scope.goal == Goal::Any;
        // A test that is not cheap is only asked of the sites that some piece gets to.
        let whole =
            |sieve: &Sieve, cx: &mut Cx<'_>, board: &SiteSet| sieve.is_setwise.then(|| sieve.apply(cx, board.clone()));
        let narrowed = |sieve: &Sieve, whole: &Option<SiteSet>, cx: &mut Cx<'_>, mut sites: SiteSet| match whole {
            Some(passing) => {
                sites.intersect(passing);
                sites
            }
            None => sieve.apply(cx, sites),
        };
        Some(Arc::new(move |cx, origins| {
            let landings = whole(&land, cx, &course.board);
            let hurdles = over.as_ref().and_then(|over| whole(over, cx, &course.board));
            for shift in course.shifts(cx, if over.is_some() { 2 } else { 1 }) {
                if !origins.intersects(&shift.origins) {
                    continue;
                }
                let mut sites = origins.clone();
                sites.intersect(&shift.origins);
                sites.shift(shift.over, &course.board);
                if let Some(over) = &over {
                    sites = narrowed(over, &hurdles, cx, sites);
                    if sites.is_empty() {
                        continue;
                    }
                    sites.shift(shift.by - shift.over, &course.board);
                }
                let sites = narrowed(&land, &landings, cx, sites);
                cx.offer(maker, Shape::Shift { by: shift.by, over: shift.by - shift.over }, sites);
                if stops_early && cx.has_found_move() {
                    return;
                }
            }
        }))
    }

    fn slide_plan(
        &mut self,
        course: Course,
        lengths: std::ops::RangeInclusive<usize>,
        (register, go): &(Register, Bool),
        stop: Option<&Bool>,
        make: &Make,
        scope: &Scope,
    ) -> Option<Plan> {
        let go = self.mask(go, *register).filter(|sieve| sieve.is_setwise)?;
        let stop = match stop {
            Some(stop) => Some(self.mask(stop, Register::To).filter(|sieve| sieve.is_setwise)?),
            None => None,
        };
        let (maker, stops_early) = (self.maker(Some(make.clone()), true, scope), scope.goal == Goal::Any);
        let (skipped, max) = (lengths.start().saturating_sub(1), *lengths.end());
        Some(Arc::new(move |cx, origins| {
            let open = go.apply(cx, course.board.clone());
            let stops = stop.as_ref().map_or(SiteSet::EMPTY, |stop| stop.apply(cx, course.board.clone()));
            for origin in origins {
                let mut ends = SiteSet::EMPTY;
                for ray in course.rays(cx, origin) {
                    for (index, &site) in ray.iter().take(max).enumerate() {
                        let is_stop = index >= skipped && stops.contains(site);
                        if !is_stop && !open.contains(site) {
                            break;
                        }
                        if index >= skipped {
                            ends.insert(site);
                        }
                        if is_stop {
                            break;
                        }
                    }
                }
                cx.offer(maker, Shape::From(origin), ends);
                if stops_early && cx.has_found_move() {
                    return;
                }
            }
        }))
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
        MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner) => {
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
