//! Works out the tables of a pattern from the board, for one mover.

use std::collections::BTreeMap;

use super::{AttackTables, Fan, HopsFrom, Shift, Sweep, Tables, Test};
use crate::bitboard::{Mask, Occupancy, RayMasks, Word};
use crate::board::Site;
use crate::engine::{Cx, Label};
use crate::ir::{Directions, Gaps, Geometry, Goal, Lengths, MovePattern, SiteTest, Stance};
use crate::state::{Register, SiteSet};

/// With more shifts than this, of one word and of two, moves that must keep to one order go piece by piece.
const ORDERED_SHIFTS: [usize; 2] = [80, 16];
/// Fills that have more bits than this in all do not pay for a few pieces, even in generated code.
const ORDERED_FILL_SITES: usize = 512;

impl<W: Word> Tables<W> {
    fn hops(hurdles: Test<W>, shifts: Vec<Shift<SiteSet>>) -> Self {
        let mut by_origin = vec![HopsFrom { passed: W::NONE, each: Vec::new() }; W::SITES];
        for shift in &shifts {
            for origin in &shift.origins {
                let (hops, sites) =
                    (&mut by_origin[origin.index()], [shift.over, shift.by].map(|by| W::only(Site(origin.0 + by))));
                hops.passed = hops.passed | sites[0];
                hops.each.push((shift.label, sites));
            }
        }
        Self::Hops(hurdles, narrowed(shifts), by_origin)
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
            (Some(mask), _, true) => Test::Mask(mask.narrowed()),
            (_, Some(bits), true) => Test::Bits(bits.clone()),
            _ => Test::Filter(filter.code().clone(), self.domain.clone()),
        }
    }

    /// From each move's origin, the site that it passes and its end.
    pub(super) fn shifts(&self, moves: &[[Site; 3]], hops: bool) -> Vec<Shift<SiteSet>> {
        let mut shifts = BTreeMap::<_, SiteSet>::new();
        for [origin, over, end] in moves {
            // A hop in a direction that is named twice is two moves, and so goes in a second copy of its shift.
            let key = |copy: usize| (over.0 - origin.0, end.0 - origin.0, copy);
            let is_taken = |key: &_| shifts.get(key).is_some_and(|taken| hops && taken.contains(*origin));
            let copy = (0..).map(key).take_while(is_taken).count();
            shifts.entry(key(copy)).or_default().insert(*origin);
        }
        let label = |over, by| Label::shift(self.template, by, if hops { by - over } else { 0 });
        shifts.into_iter().map(|((over, by, _), origins)| Shift { origins, over, by, label: label(over, by) }).collect()
    }

    fn steps<W: Word>(&self, moves: &[[Site; 3]]) -> Tables<W> {
        let mut ends = vec![W::NONE; W::SITES];
        moves.iter().for_each(|[origin, _, end]| ends[origin.index()] = ends[origin.index()] | W::only(*end));
        Tables::Steps(narrowed(self.shifts(moves, false)), ends)
    }

    pub(super) fn along_rays(
        &self,
        cx: &mut Cx<'_>,
        directions: &Directions,
        origins: &SiteSet,
        length: usize,
    ) -> Vec<[Site; 3]> {
        let mut moves = Vec::new();
        for origin in origins {
            let rays = self.rays(cx, directions, origin);
            moves.extend(rays.filter_map(|ray| Some([origin, *ray.first()?, *ray.get(length - 1)?])));
        }
        moves
    }

    fn fans<W: Word>(&self, cx: &mut Cx<'_>, directions: &Directions, origins: &SiteSet, gaps: Gaps) -> Vec<Fan<W>> {
        let fan = |origin| {
            let rays = origins.contains(origin).then(|| self.rays(cx, directions, origin));
            Fan::new(origin, rays.into_iter().flatten().map(<[Site]>::to_vec).collect(), gaps)
        };
        (0..origins.bound()).map(Site::at).map(fan).collect()
    }

    /// The rays of each origin, cut to a length.
    fn fan_of_each(
        &self,
        cx: &mut Cx<'_>,
        directions: &Directions,
        origins: &SiteSet,
        length: usize,
    ) -> Vec<(Site, Vec<Vec<Site>>)> {
        let fan = |origin| {
            let cut = self.rays(cx, directions, origin).map(|ray| ray[..ray.len().min(length)].to_vec());
            (origin, cut.filter(|ray| !ray.is_empty()).collect())
        };
        origins.iter().map(fan).collect()
    }

    /// None if fills cannot follow the rays, or if the moves are known to cross pieces and so cannot be traced back.
    fn sweep<W: Word>(&self, cx: &mut Cx<'_>, origins: &SiteSet, lands: &Test<W>, tables: &Tables<W>) -> Option<Sweep> {
        let known = |test: &Test<W>, board| if let Test::Mask(mask) = test { mask.among(board) } else { W::NONE };
        let crosses_pieces = |open: &Test<W>, stops: Option<&Test<W>>| {
            let crossed = |board| known(open, board) & !stops.map_or(W::NONE, |stops| known(stops, board));
            Occupancy::full().into_iter().any(|board| crossed(board) & W::of(&self.domain) != W::NONE)
        };
        match (&self.geometry, tables) {
            (Geometry::Slides(directions, Lengths { skipped: 0, max }, _), Tables::Masked(open, ..))
                if !crosses_pieces(open, Some(lands)) =>
            {
                Sweep::of_slides(&self.fan_of_each(cx, directions, origins, *max))
            }
            (Geometry::FarHops { directions, gaps, stops: None, .. }, _) if !crosses_pieces(lands, None) => {
                Sweep::of_hops(&self.fan_of_each(cx, directions, origins, usize::MAX), *gaps)
            }
            _ => None,
        }
    }

    pub(in crate::exec::plans) fn attack_tables<W: Word>(
        &self,
        cx: &mut Cx<'_>,
        origins: &SiteSet,
        goal: Goal,
        keeps_order: bool,
    ) -> AttackTables<W> {
        let (aims, mut lands) = (goal == Goal::Reach, self.lands.as_ref());
        let decides =
            cx.rules.template(self.template).is_sure(0) && (aims || goal == Goal::Any && !cx.has_restrictions());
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
                    Some((_, passes)) => Tables::hops(self.test(cx, Some(passes)), self.shifts(&moves, false)),
                    None => self.steps(&moves),
                }
            }),
            Geometry::Hops(directions, over) => {
                Tables::hops(self.test(cx, Some(over)), self.shifts(&self.along_rays(cx, directions, origins, 2), true))
            }
            Geometry::FarHops { directions, gaps, over, stops } => {
                let stops = stops.as_ref().map(|stops| self.test(cx, Some(stops)));
                Tables::FarHops(self.test(cx, Some(over)), stops, self.fans(cx, directions, origins, *gaps), *gaps)
            }
            Geometry::Slides(directions, lengths, open) => {
                let mut rays = vec![Vec::new(); origins.bound()];
                for (origin, fan) in self.fan_of_each(cx, directions, origins, lengths.max) {
                    rays[origin.index()] = fan;
                }
                match ray_masks(&rays, lengths.skipped) {
                    Some((ray_masks, pairs)) => Tables::Masked(self.test(cx, Some(open)), ray_masks, pairs),
                    None => Tables::Rays(self.test(cx, Some(open)), rays, *lengths),
                }
            }
        };
        let lands = self.test(cx, lands);
        let may_sweep = goal == Goal::Pick && self.space.is_default() && W::SITES <= u128::SITES;
        let sweep = may_sweep.then(|| self.sweep(cx, origins, &lands, &tables)).flatten();
        let fills = sweep.as_ref().map_or(0, |sweep| sweep.fills.len());
        let are_many = |shifts: &[Shift<W>]| shifts.len() > ORDERED_SHIFTS[W::SITES / u128::SITES];
        let fewest_shifted = match &tables {
            Tables::Steps(shifts, _) | Tables::Hops(_, shifts, _) if keeps_order && are_many(shifts) => usize::MAX,
            // A fill costs about as much as a piece.
            Tables::Masked(..) | Tables::FarHops(..) if !keeps_order || fills * W::SITES > ORDERED_FILL_SITES => {
                1 + fills.max(3)
            }
            _ if keeps_order => 0,
            // Each origin costs about half as much again as a shift.
            Tables::Steps(shifts, _) => (2 * shifts.len()).div_ceil(3),
            // It costs more if the piece has a hurdle beside it, and a list keeps to one order.
            Tables::Hops(_, shifts, _) if goal != Goal::List => shifts.len() / 6,
            _ => 0,
        };
        AttackTables { lands, tables, sweep, template: self.template, decides, aims, fewest_shifted }
    }
}

fn narrowed<W: Word>(shifts: Vec<Shift<SiteSet>>) -> Vec<Shift<W>> {
    shifts.into_iter().map(|shift| shift.map(|origins| W::of(&origins))).collect()
}

fn ray_masks<W: Word>(rays: &[Vec<Vec<Site>>], skipped: usize) -> Option<(Vec<RayMasks<W>>, usize)> {
    let masks = |(site, rays): (usize, &Vec<Vec<Site>>)| RayMasks::new(Site::at(site), rays, skipped);
    let (ray_masks, pairs): (Vec<_>, Vec<_>) = rays.iter().enumerate().map(masks).collect::<Option<_>>()?;
    Some((ray_masks, pairs.into_iter().max().unwrap_or(0)))
}
