//! The neighbours of each site as a mask, and the searches that those make cheap.
//!
//! A set is given as a function from an index to that word of it. Its sites off the board are ignored.

use std::collections::BTreeMap;

use super::Word;
use super::bits::{Bits, MOST_WORDS, insert, sites_in, width_for, with_width};
use crate::board::{Direction, Layer, Site};
use crate::state::SiteSet;

pub struct Masks {
    pub(super) width: usize,
    words: Box<[u64]>,
    board: [u64; MOST_WORDS],
    /// Whether every link runs both ways, so that groups do not overlap.
    pub is_mutual: bool,
    /// On a small board whose links are of few lengths: what each adds to a site's number, and the sites that have one.
    shifts: Vec<(i32, u128)>,
}

/// Beyond this many, going site by site is as quick.
const MOST_SHIFTS: usize = 8;

/// What a flood found.
pub(super) struct Flood<const WIDTH: usize> {
    pub group: Bits<WIDTH>,
    /// Every neighbour of a site of the group, be it in the group or not.
    pub touched: Bits<WIDTH>,
}

impl Masks {
    /// None for a large board.
    pub fn new(layer: &Layer, directions: &[Direction]) -> Option<Self> {
        let width = width_for(layer.len())?;
        let (mut words, mut board) = (vec![0; width * layer.len()], [0; MOST_WORDS]);
        let (mut reversed, mut shifts) = (words.clone(), BTreeMap::<i32, u128>::new());
        for site in layer.sites() {
            insert(&mut board, site);
            for &next in directions.iter().flat_map(|&direction| layer.steps(site, direction)) {
                insert(&mut words[site.index() * width..], next);
                insert(&mut reversed[next.index() * width..], site);
                *shifts.entry(next.0 - site.0).or_default() |= u128::only(site);
            }
        }
        let shifts = if width <= 2 && shifts.len() <= MOST_SHIFTS { shifts.into_iter().collect() } else { Vec::new() };
        Some(Self { width, is_mutual: words == reversed, words: words.into(), board, shifts })
    }

    #[inline(always)]
    pub(super) fn on_board<const WIDTH: usize>(&self, sites: impl Fn(usize) -> u64) -> Bits<WIDTH> {
        Bits::by_word(|index| sites(index) & self.board[index])
    }

    /// The words of the neighbours of a site, which must be on the board.
    #[inline(always)]
    fn of(&self, site: Site) -> &[u64] {
        &self.words[site.index() * self.width..][..self.width]
    }

    /// The neighbours of a site on the board that are among some sites.
    #[inline(always)]
    pub fn next_to(&self, site: Site, among: impl Fn(usize) -> u64) -> impl Iterator<Item = Site> {
        sites_in(self.of(site).iter().enumerate().map(move |(index, word)| word & among(index)))
    }

    /// Whether there is any such neighbour.
    #[inline(always)]
    pub fn touches(&self, site: Site, among: impl Fn(usize) -> u64) -> bool {
        self.of(site).iter().enumerate().fold(0, |any, (index, word)| any | word & among(index)) != 0
    }

    /// Every neighbour of some sites, be it one of them or not.
    #[inline]
    pub fn around(&self, sites: &SiteSet) -> SiteSet {
        with_width!(self.width, { self.dilate::<WIDTH>(self.on_board(|index| sites.word(index))).set() })
    }

    #[inline(always)]
    fn dilate<const WIDTH: usize>(&self, sites: Bits<WIDTH>) -> Bits<WIDTH> {
        if WIDTH <= 2 && !self.shifts.is_empty() {
            let (low, high) = (sites.0[0], sites.0.get(1).copied().unwrap_or(0));
            let around = if WIDTH == 1 {
                self.shifted(low).into()
            } else {
                self.shifted(u128::from(low) | u128::from(high) << 64)
            };
            return Bits::by_word(|index| around.word(index));
        }
        let mut around = Bits::NONE;
        for (index, mut word) in sites.0.into_iter().enumerate() {
            while word != 0 {
                around = around | Bits::nth(&self.words, index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        around
    }

    #[inline(always)]
    fn shifted<W: Word>(&self, sites: W) -> W {
        self.shifts.iter().fold(W::NONE, |around, &(by, origins)| around | (sites & W::from_u128(origins)).shifted(by))
    }

    /// The sites that `start` reaches through `members`. It must be on the board, and need not be a member.
    #[inline(always)]
    pub fn group(&self, start: Site, members: impl Fn(usize) -> u64) -> SiteSet {
        with_width!(self.width, { self.flood::<WIDTH>(start.index(), self.on_board(members)).group.set() })
    }

    /// How many of the `counted` sites are next to that group.
    #[inline(always)]
    pub fn liberties(&self, start: Site, members: impl Fn(usize) -> u64, counted: impl Fn(usize) -> u64) -> u32 {
        with_width!(self.width, {
            (self.flood::<WIDTH>(start.index(), self.on_board(members)).touched & Bits::by_word(counted)).count()
        })
    }

    /// Whether that group has sites of at least `needed` of the targets.
    pub fn joins(&self, start: Site, members: impl Fn(usize) -> u64, targets: &[SiteSet], needed: usize) -> bool {
        with_width!(self.width, {
            let joins = |sites: Bits<WIDTH>| {
                targets.iter().filter(|target| (sites & Bits::by_word(|index| target.word(index))).any()).count()
                    >= needed
            };
            let members = self.on_board(members);
            joins(members) && joins(self.flood(start.index(), members).group)
        })
    }

    #[inline(always)]
    pub(super) fn flood<const WIDTH: usize>(&self, start: usize, members: Bits<WIDTH>) -> Flood<WIDTH> {
        self.go_on(Flood { group: Bits::only_bit(start), touched: Bits::nth(&self.words, start) }, members)
    }

    /// Each round must wait for the last, so it takes two sites: the lowest and the highest that are waiting.
    #[inline(always)]
    pub(super) fn go_on<const WIDTH: usize>(&self, so_far: Flood<WIDTH>, members: Bits<WIDTH>) -> Flood<WIDTH> {
        let Flood { mut group, mut touched } = so_far;
        loop {
            let waiting = touched & members & !group;
            if !waiting.any() {
                return Flood { group, touched };
            }
            let (low, high) = (waiting.end::<true>(), waiting.end::<false>());
            group = group | Bits::only_bit(low) | Bits::only_bit(high);
            touched = touched | Bits::nth(&self.words, low) | Bits::nth(&self.words, high);
        }
    }

    /// Whether each seed is an exit or has a way to one through members.
    #[inline(always)]
    pub fn all_escape(
        &self,
        seeds: impl Iterator<Item = Site>,
        members: impl Fn(usize) -> u64,
        exits: impl Fn(usize) -> u64,
    ) -> bool {
        with_width!(self.width, {
            let (members, mut exits) = (self.on_board::<WIDTH>(members), self.on_board(exits));
            for seed in seeds.map(Site::index) {
                let has_seed = |sites: &Bits<WIDTH>| sites.0[seed / 64] >> (seed % 64) & 1 != 0;
                if has_seed(&exits) {
                    continue;
                }
                // Heading for the nearer end of the board finds its edge sooner.
                let way_out = match 2 * WIDTH * seed > self.words.len() {
                    true => self.way_out::<WIDTH, false>(seed, members, exits),
                    false => self.way_out::<WIDTH, true>(seed, members, exits),
                };
                let Some(touched) = way_out else { return false };
                // A seed that is no member may be a wall between the parts of its fill.
                exits = exits | (touched & members).when(has_seed(&members));
            }
            true
        })
    }

    /// All that a greedy search had touched when it came to an exit, if it did.
    #[inline(always)]
    fn way_out<const WIDTH: usize, const DESCENDS: bool>(
        &self,
        mut site: usize,
        members: Bits<WIDTH>,
        exits: Bits<WIDTH>,
    ) -> Option<Bits<WIDTH>> {
        let (mut unvisited, mut touched) = (members, Bits::NONE);
        while site != usize::MAX {
            (unvisited, touched) = (unvisited & !Bits::only_bit(site), touched | Bits::nth(&self.words, site));
            if (touched & exits).any() {
                return Some(touched);
            }
            site = (touched & unvisited).end::<DESCENDS>();
        }
        None
    }

    /// The fewest steps onto members that lead from `start` to a goal, by breadth-first search.
    pub fn distance(&self, start: Site, members: &SiteSet, goals: &SiteSet) -> Option<i32> {
        with_width!(self.width, {
            let mut frontier = Bits::<WIDTH>::only_bit(start.index());
            let mut unseen = Bits::by_word(|index| members.word(index)) & !frontier;
            let (goals, mut steps) = (Bits::by_word(|index| goals.word(index)) & unseen, 0);
            while frontier.any() && !(frontier & goals).any() {
                frontier = self.dilate(frontier) & unseen;
                (unseen, steps) = (unseen & !frontier, steps + 1);
            }
            frontier.any().then_some(steps)
        })
    }

    /// How many members each of two sets reaches before the other does, by steps onto members: a Voronoi partition.
    #[inline]
    pub fn nearest(&self, starts: &[SiteSet; 2], members: impl Fn(usize) -> u64) -> [u32; 2] {
        with_width!(self.width, {
            let [mut first, mut second] = starts.each_ref().map(|start| self.on_board(|index| start.word(index)));
            let (mut unreached, mut shares) = (self.on_board::<WIDTH>(members), [Bits::NONE; 2]);
            while (first | second).any() {
                (first, second) = (self.dilate(first) & unreached, self.dilate(second) & unreached);
                shares = [shares[0] | first & !second, shares[1] | second & !first];
                unreached = unreached & !(first | second);
            }
            shares.map(Bits::count)
        })
    }

    /// The size of each of some sets, and how many sites of each are next to it. They are given by number and word.
    #[inline]
    pub fn contacts<const SETS: usize>(
        &self,
        sets: impl Fn(usize, usize) -> u64,
    ) -> ([u32; SETS], [[u32; SETS]; SETS]) {
        with_width!(self.width, {
            let sets: [Bits<WIDTH>; SETS] = std::array::from_fn(|set| self.on_board(|index| sets(set, index)));
            let arounds = sets.map(|set| self.dilate(set));
            (sets.map(Bits::count), arounds.map(|around| sets.map(|set| (around & set).count())))
        })
    }
}
