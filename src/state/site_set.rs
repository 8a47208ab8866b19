//! Sets of sites as bits. The first 64 sites stay in a register; the rest borrow a recycled buffer.

use std::fmt;

use super::bits::{count_bits, select_bit};
use super::tail::{Tail, new_tail, recycle};
use crate::board::Site;

/// Rules can put any number in a region; none this large is a site, and a set of them would waste memory.
const SITE_BOUND: u32 = 1 << 20;

#[derive(Default)]
pub struct SiteSet {
    head: u64,
    tail: Option<Box<Tail>>,
}

impl Drop for SiteSet {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(tail) = self.tail.take() {
            recycle(tail);
        }
    }
}

impl Clone for SiteSet {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { head: self.head, tail: self.tail.as_ref().map(|tail| new_tail(&tail.0)) }
    }
}

impl SiteSet {
    pub const EMPTY: Self = Self { head: 0, tail: None };

    #[inline(always)]
    pub fn from_word(head: u64) -> Self {
        Self { head, tail: None }
    }

    #[inline(always)]
    pub fn from_words(words: &[u64]) -> Self {
        match words {
            [] => Self::EMPTY,
            [head] => Self::from_word(*head),
            [head, tail @ ..] => Self { head: *head, tail: Some(new_tail(tail)) },
        }
    }

    /// Empty for a negative site.
    #[inline]
    pub fn only(site: Site) -> Self {
        let mut set = Self::EMPTY;
        set.insert(site);
        set
    }

    /// Sites 0 to 63.
    #[inline(always)]
    pub fn head(&self) -> u64 {
        self.head
    }

    /// Sites from 64 up.
    #[inline(always)]
    pub fn tail(&self) -> &[u64] {
        self.tail.as_ref().map_or(&[], |tail| &tail.0)
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        if index == 0 { self.head } else { self.tail().get(index - 1).copied().unwrap_or(0) }
    }

    fn grown_tail(&mut self, words: usize) -> &mut [u64] {
        let tail = self.tail.get_or_insert_with(|| new_tail(&[]));
        if tail.0.len() < words {
            tail.0.resize(words, 0);
        }
        &mut tail.0
    }

    #[inline(always)]
    pub fn contains(&self, site: Site) -> bool {
        let site = site.0 as u32;
        self.word(site as usize / 64) >> (site % 64) & 1 != 0
    }

    /// Ignores a negative site.
    #[inline(always)]
    pub fn insert(&mut self, site: Site) {
        match site.0 as u32 {
            site @ 0..64 => self.head |= 1 << site,
            site @ 64..SITE_BOUND => self.grown_tail(site as usize / 64)[site as usize / 64 - 1] |= 1 << (site % 64),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, site: Site) {
        let site = site.0 as u32;
        if site < 64 {
            self.head &= !(1 << site);
        } else if let Some(word) = self.tail.as_mut().and_then(|tail| tail.0.get_mut(site as usize / 64 - 1)) {
            *word &= !(1 << (site % 64));
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.head == 0 && self.tail().iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        (count_bits(self.head) + self.tail().iter().map(|&word| count_bits(word)).sum::<u32>()) as usize
    }

    /// Up to the one that has the highest site.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        (0..self.bound().div_ceil(64)).map(|index| self.word(index))
    }

    /// One more than the highest site.
    pub fn bound(&self) -> usize {
        let last = self.tail().iter().rposition(|&word| word != 0).map_or(0, |index| index + 1);
        64 * (last + 1) - self.word(last).leading_zeros() as usize
    }

    /// In ascending order.
    #[inline(always)]
    pub fn iter(&self) -> Sites<'_> {
        Sites { word: self.head, base: 0, rest: self.tail() }
    }

    #[inline]
    pub fn first(&self) -> Option<Site> {
        self.iter().next()
    }

    /// The site with `rank` lower ones in the set.
    #[inline]
    pub fn nth(&self, rank: usize) -> Option<Site> {
        let mut rank = u32::try_from(rank).ok()?;
        let (mut word, mut base, mut rest) = (self.head, 0, self.tail().iter());
        while rank >= count_bits(word) {
            rank -= count_bits(word);
            (word, base) = (*rest.next()?, base + 64);
        }
        Some(Site(base + select_bit(word, rank) as i32))
    }

    #[inline(always)]
    pub fn unite(&mut self, other: &Self) {
        self.head |= other.head;
        if let Some(theirs) = &other.tail {
            self.grown_tail(theirs.0.len()).iter_mut().zip(&theirs.0).for_each(|(ours, theirs)| *ours |= theirs);
        }
    }

    #[inline(always)]
    pub fn intersect(&mut self, other: &Self) {
        self.keep_words(other.head, other.tail());
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        self.drop_words(other.head, other.tail());
    }

    #[inline(always)]
    pub fn keep_words(&mut self, head: u64, tail: &[u64]) {
        self.head &= head;
        if let Some(ours) = &mut self.tail {
            ours.0.truncate(tail.len());
            ours.0.iter_mut().zip(tail).for_each(|(ours, theirs)| *ours &= theirs);
        }
    }

    /// The same for words that are given by their index. They are asked for only where this set has sites.
    #[inline(always)]
    pub fn keep_each_word(&mut self, word: impl Fn(usize) -> u64) {
        let tail = self.tail.as_mut().map_or(&mut [][..], |tail| &mut tail.0);
        if self.head != 0 {
            self.head &= word(0);
        }
        for (index, ours) in (1..).zip(tail).filter(|(_, ours)| **ours != 0) {
            *ours &= word(index);
        }
    }

    #[inline(always)]
    pub(super) fn drop_words(&mut self, head: u64, tail: &[u64]) {
        self.head &= !head;
        if let Some(ours) = &mut self.tail {
            ours.0.iter_mut().zip(tail).for_each(|(ours, theirs)| *ours &= !theirs);
        }
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.head & other.head != 0 || self.tail().iter().zip(other.tail()).any(|(ours, theirs)| ours & theirs != 0)
    }

    #[inline(always)]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.head & !other.head == 0
            && self.tail().iter().enumerate().all(|(index, ours)| ours & !other.word(index + 1) == 0)
    }

    /// The sites from 0 up to `len`.
    #[inline]
    pub fn below(len: usize) -> Self {
        match len {
            0..64 => Self::from_word((1 << len) - 1),
            _ => {
                let (len, mut all) = (len.min(SITE_BOUND as usize), Self::from_word(u64::MAX));
                for (word, base) in all.grown_tail((len - 1) / 64).iter_mut().zip((64..).step_by(64)) {
                    *word = u64::MAX >> (64 - (len - base).min(64));
                }
                all
            }
        }
    }

    /// Tests the sites in ascending order.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Site) -> bool) {
        let tail = self.tail.as_mut().map_or(&mut [][..], |tail| &mut tail.0);
        let mut rest = tail.iter_mut();
        let (mut word, mut base) = (&mut self.head, 0);
        loop {
            let (mut left, mut kept) = (*word, 0);
            while left != 0 {
                let bit = left.trailing_zeros();
                left &= left - 1;
                kept |= u64::from(keep(Site(base + bit as i32))) << bit;
            }
            *word = kept;
            let Some(next) = rest.next() else { return };
            (word, base) = (next, base + 64);
        }
    }
}

#[derive(Clone)]
pub struct Sites<'a> {
    word: u64,
    base: i32,
    rest: &'a [u64],
}

impl Iterator for Sites<'_> {
    type Item = Site;

    #[inline(always)]
    fn next(&mut self) -> Option<Site> {
        while self.word == 0 {
            let (next, rest) = self.rest.split_first()?;
            (self.word, self.base, self.rest) = (*next, self.base + 64, rest);
        }
        let bit = self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(Site(self.base + bit as i32))
    }
}

impl<'a> IntoIterator for &'a SiteSet {
    type Item = Site;
    type IntoIter = Sites<'a>;

    #[inline(always)]
    fn into_iter(self) -> Sites<'a> {
        self.iter()
    }
}

impl Extend<Site> for SiteSet {
    #[inline]
    fn extend<I: IntoIterator<Item = Site>>(&mut self, sites: I) {
        let mut head = self.head;
        for site in sites {
            match 1u64.checked_shl(site.0 as u32) {
                Some(bit) => head |= bit,
                None => self.insert(site),
            }
        }
        self.head = head;
    }
}

impl FromIterator<Site> for SiteSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Site>>(sites: I) -> Self {
        let mut set = Self::EMPTY;
        set.extend(sites);
        set
    }
}

impl PartialEq for SiteSet {
    fn eq(&self, other: &Self) -> bool {
        (0..=self.tail().len().max(other.tail().len())).all(|index| self.word(index) == other.word(index))
    }
}

impl fmt::Debug for SiteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|site| site.0)).finish()
    }
}
