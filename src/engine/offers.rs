//! Moves that are offered as sets of sites, and made only when one is wanted.
//!
//! An offer may turn out to be no move. Drawing without replacement until one holds is still a uniform choice.

use std::ops::Range;

use super::{MakerId, Mark};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{SiteSet, count_bits, select_bit};

/// How sites stand for moves.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Label {
    maker: MakerId,
    /// The site of the lowest bit.
    base: i32,
    /// The start of a move is this, plus its site if `follows` is all ones.
    from: i32,
    follows: i8,
    over: i8,
    /// Whether the sites are where the moves end.
    are_ends: bool,
    /// Who stood in as the mover, if anyone.
    acting: u8,
}

impl Label {
    /// The ends of moves from one site.
    #[inline(always)]
    pub fn ends(maker: MakerId, origin: Site) -> Self {
        Self { maker, base: 0, from: origin.0, follows: 0, over: 0, are_ends: true, acting: 0 }
    }

    /// The ends of moves that all add `by` to a site's number, of which `over` comes after the site that they pass.
    pub fn shift(maker: MakerId, by: i32, over: i32) -> Self {
        Self { follows: -1, over: over as i8, ..Self::ends(maker, Site(-by)) }
    }

    /// One move, as the lowest bit.
    #[inline(always)]
    pub fn hop([origin, over, end]: [Site; 3], maker: MakerId) -> Self {
        Self { base: end.0, over: (end.0 - over.0) as i8, ..Self::ends(maker, origin) }
    }

    /// The starts of moves.
    #[inline(always)]
    pub fn origins(maker: MakerId) -> Self {
        Self { follows: -1, are_ends: false, ..Self::ends(maker, Site(0)) }
    }

    /// How far the site that a move passes is before its end; 0 for none.
    pub fn over(self) -> i32 {
        self.over.into()
    }

    /// The same, for a later word of the sites.
    #[inline(always)]
    pub fn of_word(self, index: usize) -> Self {
        Self { base: self.base + 64 * index as i32, ..self }
    }

    #[inline(always)]
    fn offer(self, bit: u32) -> Offer {
        Offer { label: self, site: Site(self.base + bit as i32) }
    }
}

/// Up to 64 offers that differ only in their site. It may be empty.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    bits: u64,
    /// How many offers the earlier batches hold.
    before: u32,
    label: Label,
}

impl Batch {
    pub fn offers(self) -> impl Iterator<Item = Offer> {
        let left = std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        left.take_while(|&bits| bits != 0).map(move |bits| self.label.offer(bits.trailing_zeros()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    label: Label,
    pub site: Site,
}

impl Offer {
    pub fn new(maker: MakerId, [from, to, over]: [Site; 3]) -> Self {
        let over = if over == Site::OFF { 0 } else { (to.0 - over.0) as i8 };
        Self { label: Label { over, ..Label::ends(maker, from) }, site: to }
    }

    #[inline(always)]
    pub fn maker(self) -> MakerId {
        self.label.maker
    }

    #[inline(always)]
    pub fn acting(self) -> Player {
        Player(self.label.acting.into())
    }

    #[inline(always)]
    pub fn from(self) -> Site {
        Site(self.label.from + (self.site.0 & i32::from(self.label.follows)))
    }

    #[inline(always)]
    pub fn over(self) -> Site {
        if self.label.over == 0 { Site::OFF } else { Site(self.site.0 - i32::from(self.label.over)) }
    }

    /// Whether the site is where the move ends.
    #[inline(always)]
    pub fn is_end(self) -> bool {
        self.label.are_ends
    }
}

/// How many offers had been made at some point.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    batches: usize,
    offers: u32,
}

pub struct Offers {
    /// Those past `made` are spare.
    batches: Vec<Batch>,
    made: Tally,
    /// What to pick if no offer holds.
    pub last_resort: Option<MakerId>,
    /// The site that a search for threats wants a move to.
    pub target: Site,
    /// The search under way has met a move that it wants, and so needs no more offers.
    pub found: bool,
    /// The batch and site of the offer that a back end is trying.
    pub(super) drawn: (usize, Site),
}

impl Default for Offers {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            made: Tally::default(),
            last_resort: None,
            target: Site::OFF,
            found: false,
            drawn: (0, Site::OFF),
        }
    }
}

impl Offers {
    #[inline(always)]
    pub fn tally(&self) -> Tally {
        self.made
    }

    #[inline(always)]
    pub fn grew(&self, since: Tally) -> bool {
        self.made.offers > since.offers
    }

    #[inline(always)]
    pub fn withdraw(&mut self, since: Tally) {
        self.made = since;
    }

    /// The numbers of the batches made since some point.
    #[inline(always)]
    pub(super) fn since(&self, tally: Tally) -> Range<usize> {
        tally.batches..self.made.batches
    }

    #[inline(always)]
    pub(super) fn batch(&self, index: usize) -> Batch {
        self.batches[index]
    }

    #[cold]
    fn spare(&mut self, wanted: Range<usize>) -> &mut [Batch] {
        self.batches.resize(wanted.end, Batch { bits: 0, before: 0, label: Label::origins(MakerId::PLAIN) });
        &mut self.batches[wanted]
    }

    /// Makes `count` runs of offers, each of `WORDS` words. Meant for tuned closures, which count bits quickly.
    #[inline(always)]
    pub fn add_each<const WORDS: usize>(&mut self, count: usize, mut run: impl FnMut(usize) -> (Label, [u64; WORDS])) {
        let (wanted, mut before) = (self.made.batches..self.made.batches + count * WORDS, self.made.offers);
        self.made.batches = wanted.end;
        let batches = if wanted.end <= self.batches.len() { &mut self.batches[wanted] } else { self.spare(wanted) };
        for (index, batches) in batches.as_chunks_mut::<WORDS>().0.iter_mut().enumerate().take(count) {
            let (label, words) = run(index);
            for word in 0..WORDS {
                batches[word] = Batch { bits: words[word], before, label: label.of_word(word) };
                before += words[word].count_ones();
            }
        }
        self.made.offers = before;
    }

    /// Offers up to 64 sites.
    #[inline(always)]
    pub fn add_word(&mut self, label: Label, bits: u64) {
        let Tally { batches: index, offers: before } = self.made;
        self.made = Tally { batches: index + 1, offers: before + count_bits(bits) };
        match self.batches.get_mut(index) {
            Some(spare) => *spare = Batch { bits, before, label },
            None => self.append(Batch { bits, before, label }),
        }
    }

    #[cold]
    fn append(&mut self, batch: Batch) {
        self.batches.push(batch);
    }

    #[inline(always)]
    pub fn add(&mut self, label: Label, sites: &SiteSet) {
        self.add_word(label, sites.head());
        if !sites.tail().is_empty() {
            self.add_tail(label, sites.tail());
        }
    }

    fn add_tail(&mut self, label: Label, words: &[u64]) {
        for (index, &bits) in words.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            self.add_word(label.of_word(index + 1), bits);
        }
    }

    /// Offers moves by their indices in the list.
    #[inline]
    pub fn add_listed(&mut self, maker: MakerId, mut listed: Range<usize>) {
        while !listed.is_empty() {
            let label = Label { base: listed.start as i32, are_ends: false, ..Label::ends(maker, Site::OFF) };
            self.add_word(label, u64::MAX >> (64 - listed.len().min(64)));
            listed.start += 64;
        }
    }

    /// Says that a player stood in as the mover for the offers made since some point.
    pub fn attribute(&mut self, since: Tally, acting: Player) {
        let made = self.since(since);
        self.batches[made].iter_mut().for_each(|batch| batch.label.acting = acting.0 as u8);
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.made.offers as usize
    }

    /// The offer with `rank` earlier ones, and the number of its batch.
    #[inline(always)]
    pub(super) fn nth<const TUNED: bool>(&self, rank: u32) -> (usize, Offer) {
        let (mut index, mut left) = (0, self.made.batches);
        let batches = &self.batches[..left];
        while left > 1 {
            let (half, middle) = (left / 2, index + left / 2);
            index = std::hint::select_unpredictable(batches[middle].before <= rank, middle, index);
            left -= half;
        }
        let batch = &batches[index];
        (index, batch.label.offer(select_bit::<TUNED>(batch.bits, rank - batch.before)))
    }

    /// Withdraws an offer that proved to be no move.
    pub(super) fn strike(&mut self, batch: usize, site: Site) {
        let Some((struck, later)) = self.batches[batch..self.made.batches].split_first_mut() else { return };
        struck.bits &= !(1 << (site.0 - struck.label.base));
        later.iter_mut().for_each(|batch| batch.before -= 1);
        self.made.offers -= 1;
    }

    /// Whether a maker that passes a test has an offer among those made since some point.
    #[inline(always)]
    pub fn any_by(&self, since: Tally, test: impl Fn(MakerId) -> bool) -> bool {
        self.grew(since)
            && self.batches[self.since(since)].iter().any(|batch| batch.bits != 0 && test(batch.label.maker))
    }

    /// Drops the offers made since some point that cannot end on a site. None can be drawn afterwards.
    #[inline]
    pub fn narrow(&mut self, since: Tally, target: Site) {
        let made = self.since(since);
        for batch in self.batches[made].iter_mut().filter(|batch| batch.label.are_ends) {
            batch.bits &= 1u64.checked_shl((target.0 - batch.label.base) as u32).unwrap_or(0);
        }
    }
}

impl super::Cx<'_> {
    /// Offers the moves listed since `mark`.
    #[inline]
    pub fn offer_listed(&mut self, maker: MakerId, mark: Mark) {
        self.offers.add_listed(maker, self.list.since(mark));
    }
}
