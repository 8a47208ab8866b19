//! Moves that are offered as sets of sites, and made only when one is wanted.
//!
//! An offer may turn out to be no move. Drawing without replacement until one holds is still a uniform choice.

use std::ops::Range;

use super::{MakerId, Mark};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Pieces, Plane, SiteSet, count_bits, select_bit};

/// How sites stand for moves.
///
/// It is two whole words, since a processor stalls when it copies what it has just written field by field.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// The maker, and above it the site of the lowest bit.
    head: u64,
    /// The start of a move, to which its site may be added; and above it the flags.
    tail: u64,
}

impl Label {
    /// The site is added to the start.
    const FOLLOWS: u64 = 1 << 63;
    /// The sites are where the moves end.
    const ARE_ENDS: u64 = 1 << 62;
    /// The start lies further back the same way, on the first site that is occupied.
    const SLIDES: u64 = 1 << 61;
    /// Where a byte says how far the site that is passed is before the end.
    const OVER: u32 = 32;
    /// Where a byte says who stood in as the mover, if anyone.
    const ACTING: u32 = 40;

    #[inline(always)]
    fn new(maker: MakerId, from: Site, flags: u64) -> Self {
        Self { head: maker.0.into(), tail: u64::from(from.0 as u32) | flags }
    }

    #[inline(always)]
    fn counting_from(self, base: i32) -> Self {
        Self { head: self.head.wrapping_add(u64::from(base as u32) << 32), ..self }
    }

    #[inline(always)]
    fn passing(self, over: i32) -> Self {
        Self { tail: self.tail | u64::from(over as u8) << Self::OVER, ..self }
    }

    /// The ends of moves from one site.
    #[inline(always)]
    pub fn ends(maker: MakerId, origin: Site) -> Self {
        Self::new(maker, origin, Self::ARE_ENDS)
    }

    /// The ends of moves that all add `by` to a site's number, of which `over` comes after the site that they pass.
    pub fn shift(maker: MakerId, by: i32, over: i32) -> Self {
        Self::new(maker, Site(-by), Self::ARE_ENDS | Self::FOLLOWS).passing(over)
    }

    /// The ends of slides across empty sites, each step of which adds `by` to a site's number.
    #[inline(always)]
    pub fn slide(maker: MakerId, by: i32) -> Self {
        Self::new(maker, Site(-by), Self::ARE_ENDS | Self::FOLLOWS | Self::SLIDES)
    }

    /// One move, as the lowest bit.
    #[inline(always)]
    pub fn hop([origin, over, end]: [Site; 3], maker: MakerId) -> Self {
        Self::ends(maker, origin).counting_from(end.0).passing(end.0 - over.0)
    }

    /// The starts of moves.
    #[inline(always)]
    pub fn origins(maker: MakerId) -> Self {
        Self::new(maker, Site(0), Self::FOLLOWS)
    }

    /// The places in a list of the moves from one site.
    #[inline(always)]
    pub fn ranks(maker: MakerId, origin: Site) -> Self {
        Self::new(maker, origin, 0)
    }

    /// How far the site that a move passes is before its end; 0 for none.
    #[inline(always)]
    pub fn over(self) -> i32 {
        ((self.tail >> Self::OVER) as i8).into()
    }

    /// The same, for a later word of the sites.
    #[inline(always)]
    pub fn of_word(self, index: usize) -> Self {
        self.counting_from(64 * index as i32)
    }

    #[inline(always)]
    fn maker(self) -> MakerId {
        MakerId(self.head as u32)
    }

    #[inline(always)]
    fn base(self) -> i32 {
        (self.head >> 32) as i32
    }

    #[inline(always)]
    fn are_ends(self) -> bool {
        self.tail & Self::ARE_ENDS != 0
    }

    #[inline(always)]
    fn offer(self, bit: u32) -> Offer {
        Offer { head: self.counting_from(bit as i32).head, tail: self.tail }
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
    /// Takes out the first offer.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Offer> {
        let first = (self.bits != 0).then(|| self.label.offer(self.bits.trailing_zeros()));
        self.bits &= self.bits.wrapping_sub(1);
        first
    }

    /// Drops the offers that have just been found to be no moves.
    #[inline(always)]
    pub fn drop_void(&mut self, offers: &mut Offers) {
        self.bits &= !std::mem::take(&mut offers.void);
    }
}

/// The words of a label whose lowest bit is the offer's site.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    head: u64,
    tail: u64,
}

impl Offer {
    #[inline(always)]
    pub fn new(maker: MakerId, [from, to, over]: [Site; 3]) -> Self {
        Label::hop([from, if over == Site::OFF { to } else { over }, to], maker).offer(0)
    }

    #[inline(always)]
    fn label(self) -> Label {
        Label { head: self.head, tail: self.tail }
    }

    /// The same offer, with its start found if it is a slide's.
    #[inline(always)]
    pub fn traced(self, pieces: &Pieces) -> Self {
        if self.tail & Label::SLIDES == 0 {
            return self;
        }
        let (back, occupied) = (self.tail as i32, pieces.first_words::<2>(Plane::OCCUPIED));
        let mut from = self.from().0;
        while occupied.get(from as usize / 64).is_some_and(|word| word >> (from % 64) & 1 == 0) {
            from += back;
        }
        let flags = self.tail & (Label::ARE_ENDS | 0xff << Label::ACTING);
        Self { tail: Label::new(self.maker(), Site(from), flags).tail, ..self }
    }

    #[inline(always)]
    pub fn site(self) -> Site {
        Site(self.label().base())
    }

    #[inline(always)]
    pub fn maker(self) -> MakerId {
        self.label().maker()
    }

    #[inline(always)]
    pub fn acting(self) -> Player {
        Player(((self.tail >> Label::ACTING) as u8).into())
    }

    #[inline(always)]
    pub fn from(self) -> Site {
        Site(self.tail as i32 + if self.tail & Label::FOLLOWS == 0 { 0 } else { self.site().0 })
    }

    #[inline(always)]
    pub fn over(self) -> Site {
        let over = self.label().over();
        if over == 0 { Site::OFF } else { Site(self.site().0 - over) }
    }

    /// Whether the site is where the move ends.
    #[inline(always)]
    pub fn is_end(self) -> bool {
        self.label().are_ends()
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
    /// Set by a maker that fails: the bits of the same batch that it knows to be no moves either.
    pub void: u64,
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
            void: 0,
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
            None => self.append(bits, before, label),
        }
    }

    #[cold]
    fn append(&mut self, bits: u64, before: u32, label: Label) {
        self.batches.push(Batch { bits, before, label });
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
            let label = Label::ranks(maker, Site::OFF).counting_from(listed.start as i32);
            self.add_word(label, u64::MAX >> (64 - listed.len().min(64)));
            listed.start += 64;
        }
    }

    /// Says that a player stood in as the mover for the offers made since some point.
    pub fn attribute(&mut self, since: Tally, acting: Player) {
        let made = self.since(since);
        for Batch { label, .. } in &mut self.batches[made] {
            label.tail = label.tail & !(0xff << Label::ACTING) | u64::from(acting.0 as u8) << Label::ACTING;
        }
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
        let gone = struck.bits & (1 << (site.0 - struck.label.base()) | std::mem::take(&mut self.void));
        let count = count_bits(gone);
        struck.bits ^= gone;
        later.iter_mut().for_each(|batch| batch.before -= count);
        self.made.offers -= count;
    }

    /// Whether a maker that passes a test has an offer among those made since some point.
    #[inline(always)]
    pub fn any_by(&self, since: Tally, test: impl Fn(MakerId) -> bool) -> bool {
        self.grew(since)
            && self.batches[self.since(since)].iter().any(|batch| batch.bits != 0 && test(batch.label.maker()))
    }

    /// Drops the offers made since some point that cannot end on a site. None can be drawn afterwards.
    #[inline]
    pub fn narrow(&mut self, since: Tally, target: Site) {
        let made = self.since(since);
        for batch in self.batches[made].iter_mut().filter(|batch| batch.label.are_ends()) {
            batch.bits &= 1u64.checked_shl((target.0 - batch.label.base()) as u32).unwrap_or(0);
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
