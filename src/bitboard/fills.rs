//! Kogge-Stone fills: rays whose site numbers rise or fall evenly, followed from many sites at once by doubling shifts.

use std::collections::BTreeMap;

use super::Word;
use super::ray_masks::word_of;
use crate::board::Site;

/// All the rays of a board that go one way.
#[derive(Clone, Copy)]
pub struct Fill {
    /// What each step adds to the number of a site.
    pub by: i32,
    pub arrivals: u128,
}

/// The low and the high words of a set for each of four fills.
type Four = [[u64; 4]; 2];

/// Up to eight fills.
pub struct Fills {
    pub each: Vec<Fill>,
    /// Their steps and their arrivals again, for vectors.
    fours: Vec<([i64; 4], Four)>,
    /// Enough to cover the longest ray after its first step.
    pub doublings: u32,
}

/// Where the runs of `through` that follow some sites end: on each site of a run, and on the one after it.
#[derive(Clone, Copy)]
pub struct Runs {
    pub origins: u128,
    pub through: u128,
    /// Whether a run of no sites counts.
    pub may_be_empty: bool,
}

impl Fill {
    /// The sites of the run of `through` after each of some sites, and the site after that run. With no doublings the
    /// runs are empty, so it is one step.
    #[inline(always)]
    pub fn run<W: Word>(self, doublings: u32, mut sites: W, through: W) -> W {
        let arrivals = W::from_u128(self.arrivals);
        let (mut through, mut by) = (through & arrivals, self.by);
        for _ in 0..doublings {
            sites = sites | through & sites.shifted(by);
            (through, by) = (through & through.shifted(by), 2 * by);
        }
        sites.shifted(self.by) & arrivals
    }

    fn follow(self, doublings: u32, Runs { origins, through, may_be_empty }: Runs) -> u128 {
        self.run(doublings, if may_be_empty { origins } else { self.run(0, origins, through) & through }, through)
    }
}

/// For each step, the sites that are some steps above site 0, and those that are some steps below site 127.
static COMBS: [[u128; 2]; 128] = {
    let (mut combs, mut step) = ([[0; 2]; 128], 1);
    while step < 128 {
        let mut site = step;
        while site < 128 {
            combs[step][0] |= 1 << site;
            site += step;
        }
        combs[step][1] = u128::reverse_bits(combs[step][0]);
        step += 1;
    }
    combs
};

/// The nearest of some sites that lies behind the end of a run whose steps add `by`. There must be one.
#[inline(always)]
pub fn first_behind(sites: u128, end: Site, by: i32) -> Site {
    let (up, down) = (COMBS[(-by).clamp(0, 127) as usize][0], COMBS[by.clamp(0, 127) as usize][1]);
    let end = end.0 as u32 % 128;
    let (above, below) = ((sites >> end & up).trailing_zeros(), (sites << (127 - end) & down).leading_zeros());
    Site((end + above % 128 - below % 128) as i32)
}

impl Fills {
    /// From the rays of each origin, without the origin itself. None unless fills follow them exactly.
    pub fn new(rays: &[(Site, Vec<Vec<Site>>)]) -> Option<Self> {
        let (mut arrivals, mut longest) = (BTreeMap::<i32, u128>::new(), 1);
        for (origin, ray) in rays.iter().flat_map(|(origin, rays)| rays.iter().map(move |ray| (origin, ray))) {
            let by = ray.first()?.0 - origin.0;
            ray.windows(2).all(|pair| pair[1].0 - pair[0].0 == by).then_some(())?;
            *arrivals.entry(by).or_default() |= word_of::<u128>(ray);
            longest = ray.len().max(longest);
        }
        let each = arrivals.into_iter().map(|(by, arrivals)| Fill { by, arrivals });
        let fills = Self::of(each.collect(), longest.next_power_of_two().ilog2());
        let are_followed = |(origin, rays): &(Site, Vec<Vec<Site>>)| {
            let runs = Runs { origins: u128::only(*origin), through: u128::MAX, may_be_empty: true };
            let reached = fills.each.iter().map(|fill| fill.follow(fills.doublings, runs));
            let found: Vec<u128> = reached.filter(|&sites| sites != 0).collect();
            found.len() == rays.len() && rays.iter().all(|ray| found.contains(&word_of(ray)))
        };
        (fills.len() <= 8 && rays.iter().all(are_followed)).then_some(fills)
    }

    fn of(each: Vec<Fill>, doublings: u32) -> Self {
        let four = |fills: &[Fill]| {
            let lanes: [Fill; 4] = std::array::from_fn(|lane| *fills.get(lane).unwrap_or(&Fill { by: 0, arrivals: 0 }));
            (lanes.map(|fill| fill.by.into()), [0, 64].map(|low| lanes.map(|fill| (fill.arrivals >> low) as u64)))
        };
        Self { fours: each.chunks(4).map(four).collect(), each, doublings }
    }

    pub fn reversed(self) -> Self {
        let back = |fill: &Fill| Fill { by: -fill.by, arrivals: fill.arrivals.shifted(-fill.by) };
        Self::of(self.each.iter().map(back).collect(), self.doublings)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.each.len()
    }

    /// Gives the step of each fill by its number, and where its runs end.
    #[inline(always)]
    pub fn follow(&self, runs: Runs) -> impl Fn(usize) -> (i32, u128) {
        let mut ends: [Four; 2] = Default::default();
        self.follow_into(runs, &mut ends);
        move |index| {
            let [low, high] = &ends[index / 4];
            (self.each[index].by, u128::from(low[index % 4]) | u128::from(high[index % 4]) << 64)
        }
    }

    #[inline(always)]
    fn follow_into(&self, runs: Runs, ends: &mut [Four; 2]) {
        #[cfg(target_arch = "x86_64")]
        if crate::state::has_avx2_bmi2() {
            for ((by, arrivals), ends) in self.fours.iter().zip(ends) {
                // SAFETY: the processor has AVX2.
                *ends = unsafe { follow_four(by, arrivals, self.doublings, runs) };
            }
            return;
        }
        for (index, fill) in self.each.iter().enumerate() {
            let sites = fill.follow(self.doublings, runs);
            (ends[index / 4][0][index % 4], ends[index / 4][1][index % 4]) = (sites as u64, (sites >> 64) as u64);
        }
    }
}

/// [`Fill::follow`], with a fill in each lane.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn follow_four(by: &[i64; 4], arrivals: &Four, doublings: u32, Runs { origins, through, may_be_empty }: Runs) -> Four {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    type Sets = [__m256i; 2];
    let all = |sites: u128| [_mm256_set1_epi64x(sites as i64), _mm256_set1_epi64x((sites >> 64) as i64)];
    let both = |[a, b]: Sets, [c, d]: Sets| [_mm256_and_si256(a, c), _mm256_and_si256(b, d)];
    let either = |[a, b]: Sets, [c, d]: Sets| [_mm256_or_si256(a, c), _mm256_or_si256(b, d)];
    // A shift by a negative number, or by 64 or more, gives nothing. So of these eight only the right ones count.
    let shifted = |[low, high]: Sets, up: __m256i| {
        let (word, down) = (_mm256_set1_epi64x(64), _mm256_sub_epi64(_mm256_setzero_si256(), up));
        let moved = |sites, up, down| _mm256_or_si256(_mm256_sllv_epi64(sites, up), _mm256_srlv_epi64(sites, down));
        let fallen = moved(high, _mm256_add_epi64(up, word), _mm256_sub_epi64(down, word));
        let risen = moved(low, _mm256_sub_epi64(up, word), _mm256_add_epi64(down, word));
        either([moved(low, up, down), moved(high, up, down)], [fallen, risen])
    };
    // SAFETY: both sides are the same number of plain integers.
    let (step, arrivals) = unsafe { (transmute::<[i64; 4], __m256i>(*by), transmute::<Four, Sets>(*arrivals)) };
    let (mut through, mut by) = (both(all(through), arrivals), step);
    let mut sites = if may_be_empty { all(origins) } else { both(shifted(all(origins), by), through) };
    for _ in 0..doublings {
        sites = either(sites, both(through, shifted(sites, by)));
        (through, by) = (both(through, shifted(through, by)), _mm256_add_epi64(by, by));
    }
    // SAFETY: as above.
    unsafe { transmute::<Sets, Four>(both(shifted(sites, step), arrivals)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Chance;

    /// The eight rays of each site of a square board.
    fn rays(width: i32, longest: usize) -> Vec<(Site, Vec<Vec<Site>>)> {
        let ray = |site: i32, [right, up]: [i32; 2]| {
            let places = (1..).map(|steps| [site % width + right * steps, site / width + up * steps]);
            let on_board = places.take_while(|place| place.iter().all(|axis| (0..width).contains(axis)));
            on_board.take(longest).map(|[column, row]| Site(row * width + column)).collect::<Vec<_>>()
        };
        let ways = (0..9).filter(|&way| way != 4).map(|way| [way % 3 - 1, way / 3 - 1]);
        let from = |site| ways.clone().map(|way| ray(site, way)).filter(|ray| !ray.is_empty()).collect();
        (0..width * width).map(|site| (Site(site), from(site))).collect()
    }

    #[test]
    fn fills_end_where_walking_along_each_ray_does() {
        crate::state::detect_avx2_bmi2();
        let mut chance = Chance::seeded(2);
        for (width, may_be_empty) in [3, 8, 9, 11].into_iter().flat_map(|width| [(width, true), (width, false)]) {
            let rays = rays(width, 99);
            for fills in [Fills::new(&rays).unwrap(), Fills::new(&rays).unwrap().reversed()] {
                let mut some = |odds| (0..width * width).filter(|_| chance.pick(8) < odds).map(|site| 1 << site).sum();
                let runs = Runs { origins: some(1), through: some(7), may_be_empty };
                for (index, fill) in fills.each.iter().enumerate() {
                    let mut walked = 0;
                    for (origin, rays) in rays.iter().filter(|(origin, _)| runs.origins >> origin.0 & 1 != 0) {
                        let Some(ray) = rays.iter().find(|ray| ray[0].0 - origin.0 == fill.by) else { continue };
                        let run = ray.iter().take_while(|site| runs.through >> site.0 & 1 != 0).count();
                        walked |= word_of::<u128>(&ray[usize::from(!may_be_empty)..ray.len().min(run + 1)]);
                    }
                    assert_eq!(fill.follow(fills.doublings, runs), walked);
                    assert_eq!(fills.follow(runs)(index), (fill.by, walked));
                }
            }
        }
    }

    #[test]
    fn the_first_site_behind_an_end_is_the_one_that_walking_back_finds() {
        let mut chance = Chance::seeded(3);
        for (end, by) in (0..128).flat_map(|end| [-64, -11, -1, 1, 7, 100].map(|by| (end, by))) {
            let sites: u128 = (0..128).filter(|_| chance.pick(3) == 0).map(|site| 1 << site).sum();
            let mut behind = (1..).map(|steps| end - steps * by).take_while(|site| (0..128).contains(site));
            if let Some(first) = behind.find(|site| sites >> site & 1 != 0) {
                assert_eq!(first_behind(sites, Site(end), by), Site(first));
            }
        }
    }

    #[test]
    fn rays_that_end_short_of_the_edge_have_no_fills() {
        assert!(Fills::new(&rays(8, 3)).is_none());
    }
}
