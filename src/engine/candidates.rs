//! Moves that are proposed as sets of sites, and made only when one is wanted.
//!
//! A candidate may turn out to be no move. Drawing without replacement until one holds is still a uniform choice.

use std::ops::Range;

use super::label::{Candidate, Label};
use super::{Mark, TemplateId};
use crate::bitboard::Word;
use crate::board::Site;
use crate::state::{SiteSet, count_bits, prefetch, select_bit};

/// Up to 64 candidates that differ only in their site. It may be empty.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub bits: u64,
    /// How many candidates the earlier batches hold.
    pub before: u32,
    pub label: Label,
}

impl Batch {
    #[inline(always)]
    pub fn template(&self) -> TemplateId {
        self.label.template()
    }

    /// Takes out the first candidate.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Candidate> {
        let first = (self.bits != 0).then(|| self.label.candidate(self.bits.trailing_zeros()));
        self.bits &= self.bits.wrapping_sub(1);
        first
    }

    /// Drops the candidates that have just been found to be no moves.
    #[inline(always)]
    pub fn drop_void(&mut self, candidates: &mut Candidates) {
        self.bits &= !std::mem::take(&mut candidates.void);
    }
}

/// How many candidates had been made at some point.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    batches: usize,
    candidates: u32,
}

pub struct Candidates {
    /// Those past `made` are spare.
    batches: Vec<Batch>,
    made: Tally,
    /// What to pick if no candidate holds.
    pub last_resort: Option<TemplateId>,
    /// The site that a search for threats wants a move to.
    pub target: Site,
    /// The search under way has met a move that it wants, and so needs no more candidates.
    pub found: bool,
    /// Set by a template that fails: the bits of the same batch that it knows to be no moves either.
    pub void: u64,
    /// How many more moves the one that was just sampled stands for.
    pub copies: usize,
    /// The batch and site of the candidate that a back end is trying.
    pub(super) drawn: (usize, Site),
}

impl Default for Candidates {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            made: Tally::default(),
            last_resort: None,
            target: Site::OFF,
            found: false,
            void: 0,
            copies: 0,
            drawn: (0, Site::OFF),
        }
    }
}

impl Candidates {
    #[inline(always)]
    pub fn tally(&self) -> Tally {
        self.made
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        self.batches.first_chunk::<2>().into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub fn grew(&self, since: Tally) -> bool {
        self.made.candidates > since.candidates
    }

    /// The ranks of the candidates made since some point.
    pub(super) fn ranks_since(&self, since: Tally) -> Range<u32> {
        since.candidates..self.made.candidates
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
        self.batches.resize(wanted.end, Batch { bits: 0, before: 0, label: Label::origins(TemplateId::PLAIN) });
        &mut self.batches[wanted]
    }

    /// Makes `count` runs of candidates, each of `WORDS` words. Meant for tuned closures, which count bits quickly.
    #[inline(always)]
    pub fn add_each<const WORDS: usize>(&mut self, count: usize, mut run: impl FnMut(usize) -> (Label, [u64; WORDS])) {
        let (wanted, mut before) = (self.made.batches..self.made.batches + count * WORDS, self.made.candidates);
        self.made.batches = wanted.end;
        let batches = if wanted.end <= self.batches.len() { &mut self.batches[wanted] } else { self.spare(wanted) };
        for (index, batches) in batches.as_chunks_mut::<WORDS>().0.iter_mut().enumerate().take(count) {
            let (label, words) = run(index);
            for word in 0..WORDS {
                batches[word] = Batch { bits: words[word], before, label: label.of_word(word) };
                before += words[word].count_ones();
            }
        }
        self.made.candidates = before;
    }

    /// The same for sets of any size of word.
    #[inline(always)]
    pub fn add_sets<W: Word>(&mut self, count: usize, mut set: impl FnMut(usize) -> (Label, W)) {
        #[inline(always)]
        fn split<const WORDS: usize>((label, sites): (Label, impl Word)) -> (Label, [u64; WORDS]) {
            (label, std::array::from_fn(|word| sites.word(word)))
        }
        match W::SITES {
            64 => self.add_each::<1>(
                count,
                #[inline(always)]
                |index| split(set(index)),
            ),
            128 => self.add_each::<2>(
                count,
                #[inline(always)]
                |index| split(set(index)),
            ),
            _ => {
                for index in 0..count {
                    self.add_sparse::<4>(split(set(index)));
                }
            }
        }
    }

    /// Most words of a large set are empty. Each is written, but the next overwrites it, which takes no branch.
    #[inline(always)]
    fn add_sparse<const WORDS: usize>(&mut self, (label, words): (Label, [u64; WORDS])) {
        let Tally { batches: first, candidates: mut before } = self.made;
        let (wanted, mut kept) = (first..first + WORDS, 0);
        let batches = if wanted.end <= self.batches.len() { &mut self.batches[wanted] } else { self.spare(wanted) };
        for (word, bits) in words.into_iter().enumerate() {
            batches[kept] = Batch { bits, before, label: label.of_word(word) };
            (kept, before) = (kept + usize::from(bits != 0), before + bits.count_ones());
        }
        self.made = Tally { batches: first + kept, candidates: before };
    }

    /// Proposes up to 64 sites.
    #[inline(always)]
    pub fn add_word(&mut self, label: Label, bits: u64) {
        let Tally { batches: index, candidates: before } = self.made;
        self.made = Tally { batches: index + 1, candidates: before + count_bits(bits) };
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

    /// Proposes moves by their indices in the list.
    #[inline]
    pub fn add_listed(&mut self, template: TemplateId, mut listed: Range<usize>) {
        while !listed.is_empty() {
            let label = Label::ranks(template, Site::OFF).counting_from(listed.start as i32);
            self.add_word(label, u64::MAX >> (64 - listed.len().min(64)));
            listed.start += 64;
        }
    }

    /// Changes the labels of the candidates made since some point.
    #[inline]
    pub fn relabel(&mut self, since: Tally, change: impl Fn(Label) -> Label) {
        let made = self.since(since);
        self.batches[made].iter_mut().for_each(|batch| batch.label = change(batch.label));
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.made.candidates as usize
    }

    /// The candidate with `rank` earlier ones, and the number of its batch.
    #[inline(always)]
    pub(super) fn nth(&self, rank: u32) -> (usize, Candidate) {
        let (mut index, mut left) = (0, self.made.batches);
        let batches = &self.batches[..left];
        while left > 1 {
            let (half, middle) = (left / 2, index + left / 2);
            index = std::hint::select_unpredictable(batches[middle].before <= rank, middle, index);
            left -= half;
        }
        let batch = &batches[index];
        (index, batch.label.candidate(select_bit(batch.bits, rank - batch.before)))
    }

    /// Withdraws a candidate that proved to be no move.
    pub(super) fn reject(&mut self, batch: usize, site: Site) {
        let Some((rejected, later)) = self.batches[batch..self.made.batches].split_first_mut() else { return };
        let gone = rejected.bits & (1 << (site.0 - rejected.label.base()) | std::mem::take(&mut self.void));
        let count = count_bits(gone);
        rejected.bits ^= gone;
        later.iter_mut().for_each(|batch| batch.before -= count);
        self.made.candidates -= count;
    }

    /// Whether a template that passes a test has a candidate among those made since some point.
    #[inline(always)]
    pub fn any_by(&self, since: Tally, test: impl Fn(TemplateId) -> bool) -> bool {
        self.grew(since)
            && self.batches[self.since(since)].iter().any(|batch| batch.bits != 0 && test(batch.label.template()))
    }

    /// Drops the candidates made since some point that cannot end on a site. None can be drawn afterwards.
    #[inline]
    pub fn narrow(&mut self, since: Tally, target: Site) {
        let made = self.since(since);
        for batch in self.batches[made].iter_mut().filter(|batch| batch.label.are_ends()) {
            batch.bits &= 1u64.checked_shl((target.0 - batch.label.base()) as u32).unwrap_or(0);
        }
    }
}

impl super::Cx<'_> {
    /// Proposes the moves listed since `mark`.
    #[inline]
    pub fn propose_listed(&mut self, template: TemplateId, mark: Mark) {
        self.candidates.add_listed(template, self.list.since(mark));
    }
}
