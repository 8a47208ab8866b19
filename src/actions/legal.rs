//! The different legal moves of a position, in the order of the engine's list.

use rustc_hash::{FxHashMap, FxHashSet};

use super::capacity::Bucket;
use super::identity;
use crate::engine::{Cx, Move, Played, Runs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Legal {
    pub bucket: Bucket,
    /// How many earlier moves are in the same bucket.
    pub rank: u32,
    /// Its first place in the engine's list.
    listed: u32,
}

/// Those in runs come first, and then those in the engine's list.
#[derive(Clone, Debug, Default)]
pub struct LegalMoves {
    pub(super) runs: Runs,
    pub(super) all: Vec<Legal>,
    count: usize,
}

/// A Bloom filter of one hash, which says when two moves may share a bucket.
struct Bloom {
    seen: [u64; 64],
    repeats: u64,
}

impl Bloom {
    const EMPTY: Self = Self { seen: [0; 64], repeats: 0 };

    #[inline(always)]
    fn insert(&mut self, bucket: Bucket) {
        let (word, bit) = (&mut self.seen[bucket.fingerprint() % 64], 1 << (bucket.fingerprint() / 64));
        self.repeats |= *word & bit;
        *word |= bit;
    }
}

impl LegalMoves {
    /// In a game of chance this rolls the dice.
    #[inline]
    pub fn find(&mut self, cx: &mut Cx<'_>) -> Played<()> {
        cx.survey_legal_moves(&mut self.runs)?;
        self.all.clear();
        if !cx.list.all().is_empty() {
            self.add_listed(cx);
        }
        self.count = self.runs.last().map_or(0, |last| last.first as usize + last.len()) + self.all.len();
        Ok(())
    }

    /// Makes each move of the runs.
    pub fn list(&mut self, cx: &mut Cx<'_>) -> Played<()> {
        cx.legal_moves()?;
        self.take_list(cx);
        Ok(())
    }

    /// Takes the moves that the engine's list holds.
    pub fn take_list(&mut self, cx: &Cx<'_>) {
        self.runs.clear();
        self.all.clear();
        self.add_listed(cx);
        self.count = self.all.len();
    }

    fn add_listed(&mut self, cx: &Cx<'_>) {
        let mut bloom = Bloom::EMPTY;
        self.all.extend((0..).zip(cx.list.all()).map(|(listed, &head)| {
            let bucket = Bucket::of(&cx.rules.layout, head);
            bloom.insert(bucket);
            Legal { bucket, rank: 0, listed }
        }));
        if bloom.repeats != 0 {
            self.merge_and_rank(cx);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn are_listed(&self) -> bool {
        self.runs.is_empty()
    }

    /// Whether a move of the list is among them, and not a repeat of an earlier one.
    pub fn has(&self, listed: usize) -> bool {
        self.place_of(listed).is_ok()
    }

    fn place_of(&self, listed: usize) -> Result<usize, usize> {
        self.all.binary_search_by_key(&listed, |legal| legal.listed as usize)
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
        self.all.clone_from(&source.all);
        self.count = source.count;
    }

    fn merge_and_rank(&mut self, cx: &Cx<'_>) {
        // For each bucket, how many moves the list has and how many have been kept.
        let (mut tallies, mut seen) = (FxHashMap::<Bucket, (u32, u32)>::default(), FxHashSet::default());
        self.all.iter().for_each(|legal| tallies.entry(legal.bucket).or_default().0 += 1);
        self.all.retain_mut(|legal| {
            let (listed, kept) = tallies.entry(legal.bucket).or_default();
            let is_new = *listed == 1 || seen.insert(identity(cx, cx.list.get(legal.listed as usize)));
            legal.rank = *kept;
            *kept += u32::from(is_new);
            is_new
        });
    }

    /// Plays the move with this place among them. `cx` is as they were found in.
    pub fn play(&self, cx: &mut Cx<'_>, index: usize) -> Played<()> {
        match self.runs.iter().rfind(|run| run.first as usize <= index).filter(|_| index < self.in_runs()) {
            Some(run) => cx.play_from_run(run, index - run.first as usize),
            None => cx.play_listed(self.head(cx, index)),
        }
    }

    #[inline(always)]
    fn in_runs(&self) -> usize {
        self.count - self.all.len()
    }

    /// `cx` must have the move in its list.
    pub fn head(&self, cx: &Cx<'_>, index: usize) -> Move {
        cx.list.get(self.all[index - self.in_runs()].listed as usize)
    }

    /// The place among them of a move of the list, or of the one that it repeats.
    pub fn index_of(&self, cx: &Cx<'_>, listed: usize) -> usize {
        self.place_of(listed).unwrap_or_else(|_| {
            let wanted = identity(cx, cx.list.get(listed));
            (0..self.all.len()).position(|index| identity(cx, self.head(cx, index)) == wanted).unwrap_or(0)
        })
    }
}
