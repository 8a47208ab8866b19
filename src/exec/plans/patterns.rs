//! Steps, leaps, hops and slides of many pieces at once: as shifts of a set, or along rays against masks.

use std::collections::BTreeMap;

use super::Start;
use crate::bitboard::{Fills, Mask, Occupancy, RayMasks, Runs, Word};
use crate::board::Site;
use crate::engine::{Cx, Eval, Label, TemplateId};
use crate::ir::{Directions, Geometry, Goal, Lengths, MovePattern, SiteTest, Stance};
use crate::state::{Bmi2, Register, SiteSet};

/// The sites from which a move passes a site `over` higher and ends on one `by` higher.
pub struct Shift<W> {
    pub origins: W,
    pub over: i32,
    pub by: i32,
    pub label: Label,
}

enum Test<W> {
    Mask(Mask<W>),
    Bits(Eval<u128>),
}

impl<W: Word> Test<W> {
    #[inline(always)]
    fn passing(&self, cx: &mut Cx<'_>, occupancy: Occupancy<W>) -> W {
        match self {
            Self::Mask(mask) => mask.among(occupancy),
            Self::Bits(passing) => W::narrowed(passing(cx)),
        }
    }
}

enum Tables<W> {
    /// The same moves by their differences of site numbers, and by their origins.
    Steps(Vec<Shift<W>>, Vec<W>),
    Hops(Test<W>, Vec<Shift<W>>),
    /// With the most pairs of rays at any site, and the same rays as fills if they may be proposed so.
    Masked(Test<W>, Vec<RayMasks<W>>, usize, Option<Fills>),
    /// For rays that bend back, meet or are too many for masks.
    Rays(Test<W>, Vec<Vec<Vec<Site>>>, Lengths),
}

/// A pattern for one mover.
pub(super) struct AttackTables<W> {
    lands: Test<W>,
    tables: Tables<W>,
    template: TemplateId,
    /// Any candidate settles the search.
    decides: bool,
    /// Only moves to the target count.
    aims: bool,
    /// Steps are proposed by their shifts, however few the pieces.
    keeps_order: bool,
}

/// Steps or hops whose tests are masks.
pub struct ShiftMoves {
    pub start: Start,
    /// How many words the sites take: one or two.
    pub words: usize,
    pub hurdles: Option<Mask<u128>>,
    pub lands: Mask<u128>,
    pub shifts: Vec<Shift<u128>>,
    pub template: TemplateId,
    pub decides: bool,
    pub keeps_order: bool,
}

/// With more shifts than this, of one word and of two, a few pieces are always better proposed one by one.
const ORDERED_SHIFTS: [usize; 2] = [80, 16];

impl<W: Word> AttackTables<W> {
    pub fn as_shifts(self, start: Start) -> Option<ShiftMoves> {
        let Self { lands: Test::Mask(lands), tables, template, decides, keeps_order, .. } = self else { return None };
        let (hurdles, shifts) = match tables {
            Tables::Steps(shifts, _) => (None, shifts),
            Tables::Hops(Test::Mask(hurdles), shifts) => (Some(hurdles), shifts),
            _ => return None,
        };
        let (hurdles, lands) = (hurdles.map(|mask| mask.map(W::into)), lands.map(W::into));
        let widened = |Shift { origins, over, by, label }: Shift<W>| Shift { origins: origins.into(), over, by, label };
        let shifts = shifts.into_iter().map(widened).collect();
        Some(ShiftMoves { start, words: W::SITES / 64, hurdles, lands, shifts, template, decides, keeps_order })
    }
}

impl MovePattern {
    pub(super) fn rays<'r>(
        &self,
        cx: &mut Cx<'r>,
        directions: &Directions,
        site: Site,
    ) -> impl Iterator<Item = &'r [Site]> + use<'r> {
        directions.rays(cx, Stance { piece: self.piece, ..Stance::at(self.space, site) })
    }

    fn test<W: Word>(&self, cx: &Cx<'_>, test: Option<&SiteTest>) -> Test<W> {
        let Some(SiteTest { filter, bits }) = test else { return Test::Mask(Mask::fixed(W::NONE)) };
        match (filter.mask().and_then(|mask| mask.of_mover(&cx.state)), bits, self.space.is_default()) {
            (Some(mask), _, true) => Test::Mask(mask.map(W::narrowed)),
            (_, Some(bits), true) => Test::Bits(bits.code().clone()),
            _ => {
                let (filter, domain) = (filter.code().clone(), self.domain.clone());
                Test::Bits(Eval::new(move |cx| u128::of(&filter(cx, domain.clone()))))
            }
        }
    }

    /// From each move's origin, the site that it passes and its end.
    fn shifts<W: Word>(&self, moves: &[[Site; 3]], hops: bool) -> Vec<Shift<W>> {
        let mut shifts = BTreeMap::<_, W>::new();
        for [origin, over, end] in moves {
            // A hop in a direction that is named twice is two moves, and so goes in a second copy of its shift.
            let key = |copy: usize| (over.0 - origin.0, end.0 - origin.0, copy);
            let is_taken = |key: &_| shifts.get(key).is_some_and(|&taken| hops && taken & W::only(*origin) != W::NONE);
            let copy = (0..).map(key).take_while(is_taken).count();
            let origins = shifts.entry(key(copy)).or_insert(W::NONE);
            *origins = *origins | W::only(*origin);
        }
        let label = |over, by| Label::shift(self.template, by, if hops { by - over } else { 0 });
        shifts.into_iter().map(|((over, by, _), origins)| Shift { origins, over, by, label: label(over, by) }).collect()
    }

    fn steps<W: Word>(&self, moves: &[[Site; 3]]) -> Tables<W> {
        let mut ends = vec![W::NONE; W::SITES];
        moves.iter().for_each(|[origin, _, end]| ends[origin.index()] = ends[origin.index()] | W::only(*end));
        Tables::Steps(self.shifts(moves, false), ends)
    }

    fn along_rays(&self, cx: &mut Cx<'_>, directions: &Directions, origins: &SiteSet, length: usize) -> Vec<[Site; 3]> {
        let mut moves = Vec::new();
        for origin in origins {
            let rays = self.rays(cx, directions, origin);
            moves.extend(rays.filter_map(|ray| Some([origin, *ray.first()?, *ray.get(length - 1)?])));
        }
        moves
    }

    pub(super) fn attack_tables<W: Word>(
        &self,
        cx: &mut Cx<'_>,
        origins: &SiteSet,
        goal: Goal,
        keeps_order: bool,
    ) -> AttackTables<W> {
        let (aims, mut lands) = (goal == Goal::Reach, self.lands.as_ref());
        let decides = cx.rules.template(self.template).is_sure(0) && (aims || goal == Goal::Any && !cx.has_restrictions());
        let tables = match &self.geometry {
            Geometry::Steps(directions) => self.steps(&self.along_rays(cx, directions, origins, 1)),
            // If any slide will do, its first step does.
            Geometry::Slides(directions, Lengths { skipped: 0, max: 1.. }, open)
                if decides && !aims && lands.is_none() =>
            {
                lands = Some(open);
                self.steps(&self.along_rays(cx, directions, origins, 1))
            }
            Geometry::Leaps(region, witness) => cx.keeping([Register::From, Register::To], |cx| {
                let mut moves = Vec::new();
                for origin in origins {
                    cx.set_site(Register::From, origin);
                    for end in &region.eval(cx) {
                        cx.set_site(Register::To, end);
                        moves.push([origin, witness.as_ref().map_or(end, |(site, _)| site.site(cx)), end]);
                    }
                }
                moves.retain(|sites| sites.iter().all(|&site| self.domain.contains(site)));
                match witness {
                    Some((_, passes)) => Tables::Hops(self.test(cx, Some(passes)), self.shifts(&moves, false)),
                    None => self.steps(&moves),
                }
            }),
            Geometry::Hops(directions, over) => {
                Tables::Hops(self.test(cx, Some(over)), self.shifts(&self.along_rays(cx, directions, origins, 2), true))
            }
            Geometry::Slides(directions, lengths, open) => {
                let mut rays = vec![Vec::new(); origins.bound()];
                for origin in origins {
                    let cut = self.rays(cx, directions, origin).map(|ray| ray[..ray.len().min(lengths.max)].to_vec());
                    rays[origin.index()] = cut.filter(|ray| !ray.is_empty()).collect();
                }
                match ray_masks(&rays, lengths.skipped) {
                    Some((ray_masks, pairs)) => {
                        let may_fill = goal == Goal::Pick && lengths.skipped == 0 && self.space.is_default();
                        let rays: Vec<_> = origins.iter().map(|site| (site, rays[site.index()].clone())).collect();
                        let fills = may_fill.then(|| Fills::new(&rays)).flatten();
                        Tables::Masked(self.test(cx, Some(open)), ray_masks, pairs, fills)
                    }
                    None => Tables::Rays(self.test(cx, Some(open)), rays, *lengths),
                }
            }
        };
        let keeps_order = keeps_order
            && !matches!(&tables, Tables::Steps(shifts, _) if shifts.len() > ORDERED_SHIFTS[W::SITES / u128::SITES]);
        AttackTables { lands: self.test(cx, lands), tables, template: self.template, decides, aims, keeps_order }
    }
}

fn ray_masks<W: Word>(rays: &[Vec<Vec<Site>>], skipped: usize) -> Option<(Vec<RayMasks<W>>, usize)> {
    let masks = |(site, rays): (usize, &Vec<Vec<Site>>)| RayMasks::new(Site::at(site), rays, skipped);
    let (ray_masks, pairs): (Vec<_>, Vec<_>) = rays.iter().enumerate().map(masks).collect::<Option<_>>()?;
    Some((ray_masks, pairs.into_iter().max().unwrap_or(0)))
}

/// The sites of a ray that a slide can end on.
pub(super) fn slide_ends(
    ray: &[Site],
    Lengths { skipped, max }: Lengths,
    is_open: impl Fn(Site) -> bool,
    is_stop: impl Fn(Site) -> bool,
) -> impl Iterator<Item = Site> {
    let mut goes_on = true;
    let reached = ray.iter().take(max).enumerate().map_while(move |(index, &site)| {
        let stops = index >= skipped && is_stop(site);
        let is_reached = goes_on && (stops || is_open(site));
        goes_on = !stops;
        is_reached.then_some(site)
    });
    reached.skip(skipped)
}

impl<W: Word> AttackTables<W> {
    #[inline(always)]
    fn emit<const SEARCHES: bool>(&self, cx: &mut Cx<'_>, count: usize, mut set: impl FnMut(usize) -> (Label, W)) {
        if !(SEARCHES && self.decides) {
            return cx.candidates.add_sets(count, set);
        }
        for index in 0..count {
            if set(index).1 != W::NONE {
                return cx.candidates.found = true;
            }
        }
    }

    #[inline(always)]
    fn by_origin<const SEARCHES: bool>(&self, cx: &mut Cx<'_>, mut origins: W, ends: impl Fn(Site) -> W) {
        self.emit::<SEARCHES>(
            cx,
            origins.count(),
            #[inline(always)]
            |_| {
                let origin = origins.pop();
                (Label::ends(self.template, origin), ends(origin))
            },
        );
    }

    #[inline(always)]
    fn slide<const SEARCHES: bool, const PAIRS: usize>(
        &self,
        cx: &mut Cx<'_>,
        origins: W,
        ray_masks: &[RayMasks<W>],
        [open, stops, ends]: [W; 3],
    ) {
        let bmi2 = if W::SITES > u64::SITES { Bmi2::detected() } else { None };
        self.by_origin::<SEARCHES>(
            cx,
            origins,
            #[inline(always)]
            |origin| {
                let masks = &ray_masks[origin.index()];
                masks.reach::<PAIRS>(!open | stops & !masks.near, bmi2) & !masks.near & ends
            },
        );
    }

    #[inline(never)]
    fn slide_along(ray: &[Site], lengths: Lengths, open: W, stops: W) -> W {
        let has = |sites: W| move |site| sites & W::only(site) != W::NONE;
        slide_ends(ray, lengths, has(open), has(stops)).fold(W::NONE, |all, end| all | W::only(end))
    }

    #[inline(always)]
    pub fn propose<const SEARCHES: bool>(&self, cx: &mut Cx<'_>, origins: W, occupancy: Occupancy<W>) {
        let wanted = if SEARCHES && self.aims { W::only(cx.candidates.target) } else { !W::NONE };
        let stops = self.lands.passing(cx, occupancy);
        let lands = stops & wanted;
        match &self.tables {
            // Each origin costs about half as much again as a shift.
            Tables::Steps(shifts, ends) if !self.keeps_order && 3 * origins.count() < 2 * shifts.len() => {
                self.by_origin::<SEARCHES>(cx, origins, |origin| ends[origin.index()] & lands);
            }
            Tables::Steps(shifts, _) => self.emit::<SEARCHES>(cx, shifts.len(), |index| {
                let shift = &shifts[index];
                (shift.label, (origins & shift.origins).shifted(shift.by) & lands)
            }),
            Tables::Hops(over, shifts) => {
                let hurdles = over.passing(cx, occupancy);
                for shift in shifts {
                    let passed = (origins & shift.origins).shifted(shift.over) & hurdles;
                    let ends = passed.shifted(shift.by - shift.over) & lands;
                    if ends != W::NONE {
                        self.emit::<SEARCHES>(cx, 1, |_| (shift.label, ends));
                        if SEARCHES && self.decides {
                            return;
                        }
                    }
                }
            }
            Tables::Masked(open, ray_masks, pairs, fills) => {
                let open = open.passing(cx, occupancy);
                let (sets, through) = ([open, stops, (open | stops) & wanted], open & !stops);
                // A fill costs about as much as a piece. The start of such a candidate is found again as the first piece behind its end.
                let are_traceable = || (through & occupancy.occupied() | origins & !occupancy.occupied()) == W::NONE;
                if let Some(fills) =
                    fills.as_ref().filter(|fills| !SEARCHES && origins.count() > fills.len().max(3) && are_traceable())
                {
                    let reached =
                        fills.follow(Runs { origins: origins.into(), through: through.into(), may_be_empty: true });
                    cx.candidates.add_sets(
                        fills.len(),
                        #[inline(always)]
                        |index| {
                            let (by, sites) = reached(index);
                            (Label::slide(self.template, by), W::narrowed(sites) & (open | stops))
                        },
                    );
                } else if *pairs <= 2 {
                    self.slide::<SEARCHES, 2>(cx, origins, ray_masks, sets);
                } else {
                    self.slide::<SEARCHES, 4>(cx, origins, ray_masks, sets);
                }
            }
            Tables::Rays(open, rays, lengths) => {
                let open = open.passing(cx, occupancy);
                // Each ray is proposed apart, since a site that two of them reach is the end of two moves.
                for origin in &origins.set() {
                    let (rays, label) = (&rays[origin.index()], Label::ends(self.template, origin));
                    let ends = |ray: usize| (label, Self::slide_along(&rays[ray], *lengths, open, stops) & wanted);
                    self.emit::<SEARCHES>(cx, rays.len(), ends);
                }
            }
        }
    }
}
