//! The flood fill behind every ludeme about groups.
//!
//! [`Links::spread`] asks about one site at a time, in Ludii's order, on any board. Where the members are known as a
//! set and the board is small, [`Masks::fill`] finds the same group with a few word operations for each site.

use std::array;
use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::ludemes::prelude::*;
use crate::ludemes::regions::layer;

/// The most words in a board that has masks.
const WORDS: usize = 8;

pub type SiteList = SmallVec<[Site; 64]>;

/// A set of sites on a board that has masks. It lives on the stack.
#[derive(Clone, Copy, Default)]
pub struct Bits([u64; WORDS]);

impl Bits {
    #[inline(always)]
    pub fn of(sites: &SiteSet) -> Self {
        Self(array::from_fn(|index| sites.word(index)))
    }

    #[inline(always)]
    pub fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Self(array::from_fn(word))
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| crate::state::count_bits(*word) as usize).sum()
    }
}

pub struct Filled {
    pub group: Bits,
    /// Every neighbour of a site of the group, be it in the group or not.
    pub touched: Bits,
}

/// Evaluates `$body` with `WIDTH` as the width of some masks.
macro_rules! with_width {
    ($masks:expr, $body:block) => {
        with_width!($masks, $body, 1, 2, 3, 4, 6)
    };
    ($masks:expr, $body:block, $($width:literal),*) => {
        match $masks.width {
            $($width => {
                const WIDTH: usize = $width;
                $body
            })*
            _ => {
                const WIDTH: usize = WORDS;
                $body
            }
        }
    };
}

/// The words of a plane, and zeros past its end.
#[inline(always)]
pub fn words_of<'c>(cx: &'c Cx<'_>, plane: Plane, space: Space) -> impl Fn(usize) -> u64 + 'c {
    let words = cx.state.pieces.words(plane, space);
    move |index| words.get(index).copied().unwrap_or(0)
}

/// The same for the sites that have no piece of their own.
#[inline(always)]
pub fn open_words<'c>(cx: &'c Cx<'_>, space: Space) -> impl Fn(usize) -> u64 + 'c {
    let (occupied, holes) = (words_of(cx, Plane::OCCUPIED, space), words_of(cx, Plane::piece(Piece::NONE), space));
    move |index| !occupied(index) | holes(index)
}

/// The neighbours of each site as bits.
pub struct Masks {
    width: usize,
    words: Box<[u64]>,
    pub board: Bits,
}

impl Masks {
    pub const MOST_SITES: usize = 64 * WORDS;

    fn new(layer: &Layer, directions: &[Direction]) -> Option<Self> {
        let width = [1, 2, 3, 4, 6, WORDS].into_iter().find(|width| layer.len() <= width * 64)?;
        let mut words = vec![0; width * layer.len()].into_boxed_slice();
        for (site, mask) in layer.sites().zip(words.chunks_mut(width)) {
            for next in directions.iter().flat_map(|&direction| layer.steps(site, direction)) {
                mask[next.index() / 64] |= 1 << (next.index() % 64);
            }
        }
        Some(Self { width, words, board: Bits::of(&layer.sites().collect()) })
    }

    /// The sites that `start` reaches through `members`. It must be on the board, and need not be a member.
    #[inline]
    pub fn fill(&self, start: Site, members: &Bits) -> Filled {
        with_width!(self, {
            let (group, touched, _) =
                self.flood::<WIDTH, false>(start, &array::from_fn(|word| members.0[word]), &[0; WIDTH]);
            let widened = |words: [u64; WIDTH]| Bits(array::from_fn(|index| words.get(index).copied().unwrap_or(0)));
            Filled { group: widened(group), touched: widened(touched) }
        })
    }

    /// Whether each seed is an exit or has a way to one through members. `words` gives a word of each of those sets.
    #[inline(always)]
    pub fn all_escape(&self, seeds: impl Iterator<Item = Site>, words: impl Fn(usize) -> [u64; 2]) -> bool {
        with_width!(self, {
            let (mut members, mut exits) = ([0; WIDTH], [0; WIDTH]);
            for word in 0..WIDTH {
                let [inner, outer] = words(word);
                (members[word], exits[word]) = (inner & self.board.0[word], outer & self.board.0[word]);
            }
            for seed in seeds {
                let has_seed = |sites: &[u64; WIDTH]| sites[seed.index() / 64] >> (seed.index() % 64) & 1 != 0;
                if has_seed(&exits) {
                    continue;
                }
                // Heading for the nearer end of the board finds its edge sooner.
                let (_, touched, escapes) = match 2 * WIDTH * seed.index() > self.words.len() {
                    true => self.flood::<WIDTH, true>(seed, &members, &exits),
                    false => self.flood::<WIDTH, false>(seed, &members, &exits),
                };
                if !escapes {
                    return false;
                }
                // A seed that is no member may be a wall between the parts of its fill.
                let shares = u64::from(has_seed(&members)).wrapping_neg();
                (0..WIDTH).for_each(|word| exits[word] |= touched[word] & members[word] & shares);
            }
            true
        })
    }

    /// The group, all that it touches, and whether it stopped at a site of `halt`.
    /// The only branch is the one that ends the loop, so the sets stay in registers.
    #[inline(always)]
    fn flood<const WIDTH: usize, const RISES: bool>(
        &self,
        start: Site,
        members: &[u64; WIDTH],
        halt: &[u64; WIDTH],
    ) -> ([u64; WIDTH], [u64; WIDTH], bool) {
        let (mut group, mut touched, mut site) = ([0; WIDTH], [0; WIDTH], start.index());
        let halted = loop {
            let (mask, mut next, mut halts) = (&self.words[site * WIDTH..][..WIDTH], usize::MAX, 0);
            for index in 0..WIDTH {
                let word = if RISES { index } else { WIDTH - 1 - index };
                group[word] |= u64::from(site / 64 == word) << (site % 64);
                touched[word] |= mask[word];
                halts |= mask[word] & halt[word];
                let open = touched[word] & members[word] & !group[word];
                let bit = if RISES { 63 ^ open.leading_zeros() } else { open.trailing_zeros() };
                next = std::hint::select_unpredictable(open != 0, word * 64 + bit as usize, next);
            }
            if halts != 0 || next == usize::MAX {
                break halts != 0;
            }
            site = next;
        };
        (group, touched, halted)
    }

    /// Whether the group of `start` among `members` has sites of at least `needed` of the targets.
    pub fn joins(&self, start: Site, members: &[u64], targets: &[Bits], needed: usize) -> bool {
        with_width!(self, {
            let members: [u64; WIDTH] = array::from_fn(|word| members.get(word).unwrap_or(&0) & self.board.0[word]);
            let meets = |sites: &[u64; WIDTH], target: &Bits| {
                (0..WIDTH).fold(0, |any, word| any | sites[word] & target.0[word]) != 0
            };
            let joins = |sites: &[u64; WIDTH]| targets.iter().filter(|target| meets(sites, target)).count() >= needed;
            joins(&members) && joins(&self.flood::<WIDTH, false>(start, &members, &[0; WIDTH]).0)
        })
    }

    /// The neighbours of a site on the board that are among some sites.
    #[inline(always)]
    pub fn next_to(&self, site: Site, among: impl Fn(usize) -> u64) -> impl Iterator<Item = Site> {
        let words = self.words[site.index() * self.width..][..self.width].iter().enumerate();
        crate::ludemes::ints::census::sites_in(words.map(move |(index, word)| word & among(index)))
    }

    #[inline]
    fn around(&self, sites: &SiteSet) -> SiteSet {
        with_width!(self, {
            let (masks, mut all) = (self.words.as_chunks::<WIDTH>().0, [0; WIDTH]);
            for mask in sites.iter().filter_map(|site| masks.get(site.index())) {
                all = array::from_fn(|word| all[word] | mask[word]);
            }
            SiteSet::from_words(&all)
        })
    }

    #[inline]
    pub fn set(&self, bits: &Bits) -> SiteSet {
        SiteSet::from_words(&bits.0[..self.width])
    }
}

/// What becomes of a site that a fill comes to.
pub enum Verdict {
    Join,
    Skip,
    Halt,
}

impl From<bool> for Verdict {
    fn from(joins: bool) -> Self {
        if joins { Self::Join } else { Self::Skip }
    }
}

/// The sites that a fill has found.
#[derive(Default)]
pub struct Spread {
    pub sites: SiteSet,
    /// As they were found.
    pub order: SiteList,
    /// How many of them had all their neighbours looked at. Fewer than all if the fill halted.
    pub finished: usize,
}

impl Spread {
    pub fn join(&mut self, site: Site) {
        self.sites.insert(site);
        self.order.push(site);
    }

    pub fn halted(&self) -> bool {
        self.finished < self.order.len()
    }
}

/// Which sites of the board are next to which.
pub struct Links {
    pub space: Space,
    pub directions: Directions,
    pub board: SiteSet,
    pub origin: Origin,
    masks: OnceLock<Option<Masks>>,
}

impl Links {
    pub fn new(b: &Builder, space: Space, directions: Directions) -> Self {
        let masks = if b.optimise { OnceLock::new() } else { OnceLock::from(None) };
        Self { space, directions, board: space.board_sites().collect(), origin: b.origin(), masks }
    }

    /// On the sites that a form names, in its directions or else in the `Adjacent` ones.
    pub fn given(b: &mut Builder, on: Option<SiteType>, directions: Option<Directions>) -> Self {
        let space = b.space(on);
        Self::new(b, space, Directions::or_adjacent(directions))
    }

    /// There are none for a large board, or for directions that have to be worked out.
    #[inline]
    pub fn masks(&self, cx: &Cx<'_>) -> Option<&Masks> {
        self.masks.get_or_init(|| Masks::new(layer(cx, self.space), self.directions.fixed.as_ref()?)).as_ref()
    }

    /// The sites of a plane that are on the board.
    #[inline]
    pub fn plane(&self, cx: &Cx<'_>, plane: Plane) -> SiteSet {
        let mut sites = self.board.clone();
        cx.state.pieces.keep_plane(&mut sites, plane, self.space);
        sites
    }

    #[inline]
    pub fn neighbours(&self, cx: &mut Cx<'_>, site: Site) -> SmallVec<[Site; 8]> {
        match self.directions.fixed.as_deref() {
            Some(&[direction]) => SmallVec::from_slice(layer(cx, self.space).steps(site, direction)),
            _ => self.directions.neighbours(cx, self.space, site),
        }
    }

    /// Every neighbour of some sites, be it one of them or not.
    #[inline]
    pub fn around(&self, cx: &mut Cx<'_>, sites: &SiteSet) -> SiteSet {
        match self.masks(cx) {
            Some(masks) => masks.around(sites),
            None if cx.spend(sites.len(), &self.origin) => {
                sites.iter().flat_map(|site| self.neighbours(cx, site)).collect()
            }
            None => SiteSet::EMPTY,
        }
    }

    /// The sites that `start` reaches through `members`. It must be on the board, and need not be a member.
    #[inline]
    pub fn group(&self, cx: &mut Cx<'_>, start: Site, members: &SiteSet) -> SiteSet {
        match self.masks(cx) {
            Some(masks) if masks.width == 1 => {
                SiteSet::from_word(masks.flood::<1, false>(start, &[members.head()], &[0]).0[0])
            }
            Some(masks) => masks.set(&masks.fill(start, &Bits::of(members)).group),
            None => self.spread(cx, start, |_, _, site| members.contains(site).into()).sites,
        }
    }

    /// Grows a group breadth first. `judge` is given a site of the group, and a neighbour that is not yet in it.
    pub fn spread(
        &self,
        cx: &mut Cx<'_>,
        start: Site,
        mut judge: impl FnMut(&mut Cx<'_>, Site, Site) -> Verdict,
    ) -> Spread {
        let mut spread = Spread::default();
        spread.join(start);
        while let Some(&site) = spread.order.get(spread.finished) {
            let neighbours = self.neighbours(cx, site);
            if !cx.spend(1 + neighbours.len() / 4, &self.origin) {
                break;
            }
            for next in neighbours {
                match if spread.sites.contains(next) { Verdict::Skip } else { judge(cx, site, next) } {
                    Verdict::Join => spread.join(next),
                    Verdict::Skip => {}
                    Verdict::Halt => return spread,
                }
            }
            spread.finished += 1;
        }
        spread
    }

    /// The neighbours of a group that are not in it, in the order of the sites that they are next to.
    pub fn rim(&self, cx: &mut Cx<'_>, group: &Spread) -> Spread {
        let mut rim = Spread::default();
        for next in group.order.iter().flat_map(|&site| self.neighbours(cx, site)) {
            if !group.sites.contains(next) && !rim.sites.contains(next) {
                rim.join(next);
            }
        }
        rim
    }
}
