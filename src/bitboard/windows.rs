//! Every place where a line could lie, as masks that are tested four at a time.

use rustc_hash::FxHashMap;

use crate::board::{Direction, Layer, Line, Site};

#[derive(Clone, Copy)]
pub struct Length {
    pub sites: i32,
    pub exact: bool,
}

impl Length {
    /// Whether a run through the pivot has this length. A run of one is never too short to count as longer.
    #[inline(always)]
    pub fn fits(self, run: usize) -> bool {
        if self.exact || self.sites <= 1 { run as i32 == self.sites } else { run as i32 >= self.sites }
    }
}

/// The two halves of a line, without the pivot.
#[inline(always)]
pub fn halves(line: &Line) -> [&[Site]; 2] {
    [&line.forward[1..], line.opposites.first().map_or(&[], |ray| &ray[1..])]
}

const LANES: usize = 4;

/// Two masks for each of four windows.
type Quad = [[u64; LANES]; 2];

/// The windows through each site. All sites have as many, which makes the loop over them predictable.
pub struct Windows {
    /// Sites that have the same windows share them.
    starts: Vec<u32>,
    quads: Vec<Quad>,
    per_site: usize,
}

/// The sites of each line through a site, and the range of each window along it.
pub fn spans(
    layer: &Layer,
    direction: Direction,
    pivot: Site,
    span: usize,
) -> Vec<(Vec<Site>, std::ops::Range<usize>)> {
    let mut spans = Vec::new();
    for [ahead, behind] in layer.lines(pivot, direction).iter().map(halves) {
        let [ahead, behind] = [ahead, behind].map(|half| &half[..half.len().min(span)]);
        let whole: Vec<Site> = behind.iter().rev().chain([&pivot]).chain(ahead).copied().collect();
        let starts = (behind.len().saturating_sub(span - 1)..=behind.len()).filter(|start| start + span <= whole.len());
        spans.extend(starts.map(|start| (whole.clone(), start..start + span)));
    }
    spans
}

impl Windows {
    fn new(by_site: Vec<Vec<[u64; 2]>>, never: [u64; 2]) -> Self {
        let per_site = by_site.iter().map(Vec::len).max().unwrap_or(0).div_ceil(LANES);
        let (mut known, mut quads) = (FxHashMap::default(), Vec::new());
        let start = |windows: Vec<[u64; 2]>| {
            *known.entry(windows).or_insert_with_key(|windows| {
                let window = |quad: usize, lane: usize| *windows.get(LANES * quad + lane).unwrap_or(&never);
                quads.extend(
                    (0..per_site).map(|quad| [0, 1].map(|mask| std::array::from_fn(|lane| window(quad, lane)[mask]))),
                );
                (quads.len() - per_site) as u32
            })
        };
        Self { starts: by_site.into_iter().map(start).collect(), quads, per_site }
    }

    /// For a board of one word: each window's sites, and those with the two past its ends if they must not be members.
    /// None if some line meets itself, since then a site can count twice.
    pub fn whole(layer: &Layer, direction: Direction, length: Length) -> Option<Self> {
        let mask = |sites: &[Site]| sites.iter().fold(0u64, |mask, site| mask | 1 << site.0);
        let window = |(line, span): (Vec<Site>, std::ops::Range<usize>)| {
            let (sites, with_ends) =
                (mask(&line[span.clone()]), mask(&line[span.start.saturating_sub(1)..line.len().min(span.end + 1)]));
            (mask(&line).count_ones() as usize == line.len())
                .then_some([sites, if length.exact { with_ends } else { sites }])
        };
        let through = |pivot| spans(layer, direction, pivot, length.sites as usize).into_iter().map(window).collect();
        Some(Self::new(layer.sites().map(through).collect::<Option<_>>()?, [1, 0]))
    }

    /// For any board: each window's sites among the 64 after the pivot, and among the 64 before it.
    pub fn nearby(layer: &Layer, direction: Direction, length: Length) -> Self {
        let through = |pivot: Site| {
            let mask = |sites: &[Site], first: i32| {
                sites.iter().fold(0, |mask, site| mask | 1u64.checked_shl((site.0 - first) as u32).unwrap_or(0))
            };
            let spans = spans(layer, direction, pivot, length.sites as usize).into_iter();
            spans
                .map(|(line, span)| [mask(&line[span.clone()], pivot.0 + 1), mask(&line[span], pivot.0 - 64)])
                .collect()
        };
        Self::new(layer.sites().map(through).collect(), [u64::MAX; 2])
    }

    pub fn quads_per_site(&self) -> usize {
        self.per_site
    }

    /// Where the windows of each site start.
    pub fn addresses(&self) -> Vec<usize> {
        self.starts.iter().map(|&start| self.quads[start as usize..].as_ptr().expose_provenance()).collect()
    }

    #[inline(always)]
    fn any(&self, pivot: Site, misses: impl Fn(u64, u64) -> u64) -> bool {
        let Some(&start) = self.starts.get(pivot.index()) else { return false };
        let mut found = [0u64; LANES];
        for [first, second] in &self.quads[start as usize..start as usize + self.per_site] {
            found = std::array::from_fn(|lane| {
                found[lane] | u64::from(misses(first[lane], second[lane]) == 0).wrapping_neg()
            });
        }
        found.into_iter().fold(0, |any, lane| any | lane) != 0
    }

    /// Whether the members fill one of the [`Self::whole`] windows through a site.
    #[inline(always)]
    pub fn is_filled(&self, pivot: Site, members: u64) -> bool {
        self.any(pivot, |sites, with_ends| members & with_ends ^ sites)
    }

    /// Whether they fill one of the [`Self::nearby`] windows, as they must to make a line.
    #[inline(always)]
    pub fn may_be_filled(&self, pivot: Site, members: &[u64]) -> bool {
        let word = |index: usize| u128::from(*members.get(index).unwrap_or(&0));
        let (index, bit) = (pivot.index() / 64, pivot.index() % 64);
        let after = ((word(index.wrapping_add(1)) << 64 | word(index)) >> 1 >> bit) as u64;
        let before = ((word(index) << 64 | word(index.wrapping_sub(1))) >> bit) as u64;
        self.any(pivot, |later, earlier| later & !after | earlier & !before)
    }
}
