//! Steps, leaps, hops and slides of many pieces at once: as shifts of a set, or along rays against masks.

mod data;
mod far_hops;
mod sweeps;
mod tables;
pub(super) mod wide;

use std::hint::select_unpredictable;

pub use self::data::{PatternSets, ShiftMoves, WordTest};
use self::far_hops::{Fan, Ground};
pub use self::sweeps::Sweep;
use crate::bitboard::{Mask, Occupancy, RayMasks, Word};
use crate::board::Site;
use crate::engine::{Cx, Label, Narrow, TemplateId};
use crate::ir::{Bitboard, Gaps, Lengths};
use crate::state::{Bmi2, SiteSet};

/// The sites from which a move passes a site `over` higher and ends on one `by` higher.
pub struct Shift<W> {
    pub origins: W,
    pub over: i32,
    pub by: i32,
    pub label: Label,
}

impl<W> Shift<W> {
    fn map<V>(self, convert: impl FnOnce(W) -> V) -> Shift<V> {
        Shift { origins: convert(self.origins), over: self.over, by: self.by, label: self.label }
    }
}

enum Test<W> {
    Mask(Mask<W>),
    Bits(Bitboard),
    /// Asked of all of these sites.
    Filter(Narrow, SiteSet),
}

impl<W: Word> Test<W> {
    #[inline(always)]
    fn passing(&self, cx: &mut Cx<'_>, occupancy: Occupancy<W>) -> W {
        match self {
            Self::Mask(mask) => mask.among(occupancy),
            Self::Bits(passing) => W::from_u128(passing.eval(cx)),
            Self::Filter(filter, sites) => W::of(&filter(cx, sites.clone())),
        }
    }
}

/// The hops from one site.
#[derive(Clone)]
struct HopsFrom<W> {
    /// All the sites that they pass.
    passed: W,
    /// The label of each, the site that it passes and its end.
    each: Vec<(Label, [W; 2])>,
}

enum Tables<W> {
    /// The same moves by their differences of site numbers, and by their origins.
    Steps(Vec<Shift<W>>, Vec<W>),
    /// The same for hops, with the test of their hurdles.
    Hops(Test<W>, Vec<Shift<W>>, Vec<HopsFrom<W>>),
    /// The hurdles, and the stops if it has any.
    FarHops(Test<W>, Option<Test<W>>, Vec<Fan<W>>, Gaps),
    /// With the most pairs of rays at any site.
    Masked(Test<W>, Vec<RayMasks<W>>, usize),
    /// For rays that bend back, meet or are too many for masks.
    Rays(Test<W>, Vec<Vec<Vec<Site>>>, Lengths),
}

/// A pattern for one mover.
pub(super) struct AttackTables<W> {
    lands: Test<W>,
    tables: Tables<W>,
    /// The same slides or far hops, if they may be proposed a direction at a time.
    sweep: Option<Sweep>,
    template: TemplateId,
    /// Any candidate settles the search.
    decides: bool,
    /// Only moves to the target count.
    aims: bool,
    /// The moves of fewer pieces than this are proposed piece by piece, and so in another order than by shifts or fills.
    fewest_shifted: usize,
}

/// The sites of a ray that a slide can end on.
fn slide_ends(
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
        let bmi2 = if W::SITES == u128::SITES { Bmi2::detected() } else { None };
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

    #[inline(always)]
    fn slide_along(ray: &[Site], lengths: Lengths, open: W, stops: W) -> W {
        let has = |sites: W| move |site| sites & W::only(site) != W::NONE;
        slide_ends(ray, lengths, has(open), has(stops)).fold(W::NONE, |all, end| all | W::only(end))
    }

    /// The start of such a candidate is found again by the pieces behind its end. So the moves must start on pieces,
    /// cross empty sites and hop over pieces.
    #[inline(always)]
    fn sweep_for<const SEARCHES: bool>(
        &self,
        [origins, crossed, hurdles]: [W; 3],
        board: Occupancy<W>,
    ) -> Option<&Sweep> {
        let are_traceable = crossed & board.occupied() | (origins | hurdles) & !board.occupied() == W::NONE;
        self.sweep.as_ref().filter(|_| !SEARCHES && origins.count() >= self.fewest_shifted && are_traceable)
    }

    #[inline(always)]
    pub fn propose<const SEARCHES: bool>(
        &self,
        cx: &mut Cx<'_>,
        origins: W,
        has_one_origin: bool,
        occupancy: Occupancy<W>,
    ) {
        let wanted = if SEARCHES && self.aims { W::only(cx.candidates.target) } else { !W::NONE };
        let stops = self.lands.passing(cx, occupancy);
        let lands = stops & wanted;
        match &self.tables {
            Tables::Steps(_, ends) if origins.count() < self.fewest_shifted => {
                self.by_origin::<SEARCHES>(cx, origins, |origin| ends[origin.index()] & lands);
            }
            Tables::Steps(shifts, _) => self.emit::<SEARCHES>(cx, shifts.len(), |index| {
                let shift = &shifts[index];
                (shift.label, (origins & shift.origins).shifted(shift.by) & lands)
            }),
            Tables::Hops(over, _, by_origin) if has_one_origin => {
                let (hurdles, hops) = (over.passing(cx, occupancy), &by_origin[{ origins }.pop().index()].each);
                self.emit::<SEARCHES>(cx, hops.len(), |index| {
                    let (label, [over, end]) = hops[index];
                    (label, select_unpredictable(over & hurdles != W::NONE, end & lands, W::NONE))
                });
            }
            Tables::Hops(over, _, by_origin) if origins.count() < self.fewest_shifted => {
                let (hurdles, mut left) = (over.passing(cx, occupancy), origins);
                while left != W::NONE {
                    let hops = &by_origin[left.pop().index()];
                    if hops.passed & hurdles == W::NONE {
                        continue;
                    }
                    for &(label, [over, end]) in &hops.each {
                        if (over & hurdles != W::NONE) & (end & lands != W::NONE) {
                            self.emit::<SEARCHES>(cx, 1, |_| (label, end));
                        }
                    }
                }
            }
            Tables::Hops(over, shifts, _) => {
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
            Tables::FarHops(over, onto, fans, gaps) => {
                let (hurdles, onto) =
                    (over.passing(cx, occupancy), onto.as_ref().map(|onto| onto.passing(cx, occupancy)));
                if let Some(sweep) = self.sweep_for::<SEARCHES>([origins, stops, hurdles], occupancy) {
                    return sweep.propose(cx, self.template, [origins, stops, hurdles]);
                }
                let (ground, mut left) = (Ground { hurdles, open: stops, stops: onto }, origins);
                while left != W::NONE {
                    let (origin, mut rank) = (left.pop(), 0);
                    fans[origin.index()].visit(ground, *gaps, |over, end| {
                        let is_wanted = wanted & W::only(end) != W::NONE;
                        if SEARCHES && self.decides {
                            cx.candidates.found |= is_wanted;
                        } else if gaps.further > 0 {
                            cx.candidates.add_word(Label::ranks(self.template, origin).counting_from(rank), 1);
                            rank += 1;
                        } else {
                            cx.candidates.add_word(Label::hop([origin, over, end], self.template), is_wanted.into());
                        }
                    });
                }
            }
            Tables::Masked(open, ray_masks, pairs) => {
                let open = open.passing(cx, occupancy);
                let sets = [open, stops, (open | stops) & wanted];
                if let Some(sweep) = self.sweep_for::<SEARCHES>([origins, open & !stops, W::NONE], occupancy) {
                    sweep.propose(cx, self.template, [origins, stops, open]);
                } else if *pairs <= 2 {
                    self.slide::<SEARCHES, 2>(cx, origins, ray_masks, sets);
                } else {
                    self.slide::<SEARCHES, 4>(cx, origins, ray_masks, sets);
                }
            }
            Tables::Rays(open, rays, lengths) => {
                let open = open.passing(cx, occupancy);
                for origin in &origins.set() {
                    let (label, mut ends) = (Label::ends(self.template, origin), W::NONE);
                    for ray in &rays[origin.index()] {
                        let reached = Self::slide_along(ray, *lengths, open, stops) & wanted;
                        // A site that two rays reach is the end of two moves.
                        if reached & ends != W::NONE {
                            self.emit::<SEARCHES>(cx, 1, |_| (label, reached & ends));
                        }
                        ends = ends | reached;
                    }
                    self.emit::<SEARCHES>(cx, 1, |_| (label, ends));
                }
            }
        }
    }
}
