//! A fixed range of ids for the moves of a game.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort;

use super::LegalMoves;
use super::bound;
use super::capacity::Bucket;
use crate::bitboard::unpack;
use crate::board::Site;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Played, Run, Start};
use crate::ludemes::game::Compiled;
use crate::source::Origin;
use crate::state::{Layout, SiteSet};

/// The mask of a space that fits in so many words may be written a word at a time.
const SMALL_SPACE_WORDS: usize = 8;

/// Each class of moves has as many ids as the rules can ever need for it at once.
pub struct ActionSpace {
    ids: FxHashMap<Bucket, Range<u32>>,
    /// The class of each id.
    buckets: Vec<Bucket>,
    /// The sites whose number is also the id of a move on that one site, as is usual where pieces are only added.
    own_ids: SiteSet,
    origin: Origin,
}

impl ActionSpace {
    /// `written` is the game without the optimiser, and `layout` is that of the game that is played.
    pub fn derive(written: &Compiled, layout: &Layout) -> Played<Self> {
        let mut capacities: Vec<(Bucket, usize)> = bound::of_game(written, layout)?.0.into_iter().collect();
        sort(&mut capacities);
        let mut buckets = Vec::new();
        let allot = |(bucket, moves): (Bucket, usize)| {
            buckets.extend(std::iter::repeat_n(bucket, moves));
            (bucket, (buckets.len() - moves) as u32..buckets.len() as u32)
        };
        let ids: FxHashMap<_, _> = capacities.into_iter().map(allot).collect();
        let is_own_id =
            |&site: &Site| ids.get(&Bucket::of_sites([site; 2])).is_some_and(|ids| ids.start == site.0 as u32);
        let own_ids = layout.own_space().sites().filter(is_own_id).collect();
        Ok(Self { ids, buckets, own_ids, origin: written.rules.origin })
    }

    pub fn len(&self) -> usize {
        self.buckets.len()
    }

    /// Which word of a set of ids a run is, if the id of each of its moves is that move's site.
    #[inline(always)]
    fn word_of(&self, run: &Run) -> Option<usize> {
        let (word, is_aligned) = (run.base().index() / 64, run.base().0 % 64 == 0);
        (run.start == Start::Beside(0) && is_aligned && run.ends & !self.own_ids.word(word) == 0).then_some(word)
    }

    /// Shows `visit` the id of each move. A move takes the first free id of the narrowest class that has one; since the
    /// classes nest, that finds ids for all whenever there is a way to.
    #[inline(always)]
    pub fn number(&self, moves: &LegalMoves, mut visit: impl FnMut(usize)) -> Played<()> {
        let mut spilt = FxHashMap::<Bucket, u32>::default();
        let mut id_of = |bucket: Bucket, rank: u32| {
            let own = self.ids.get(&bucket).filter(|ids| bucket != Bucket::ANY && (rank as usize) < ids.len());
            own.map_or_else(|| self.spill(bucket, &mut spilt), |ids| Ok((ids.start + rank) as usize))
        };
        for run in &moves.runs {
            match self.word_of(run) {
                Some(_) => run.moves().for_each(|[_, end]| visit(end.index())),
                None => run.moves().try_for_each(|sites| id_of(Bucket::of_sites(sites), 0).map(&mut visit))?,
            }
        }
        moves.all.iter().try_for_each(|legal| id_of(legal.bucket, legal.rank).map(&mut visit))
    }

    /// The next id of a wider class. `spilt` counts those that have been taken.
    fn spill(&self, bucket: Bucket, spilt: &mut FxHashMap<Bucket, u32>) -> Played<usize> {
        let mut wider = std::iter::successors(bucket.wider().or(Some(Bucket::ANY)), |next| next.wider());
        let id = wider.find_map(|bucket| {
            let (mut ids, taken) = (self.ids.get(&bucket)?.clone(), spilt.entry(bucket).or_default());
            *taken += 1;
            ids.nth(*taken as usize - 1)
        });
        id.map(|id| id as usize).ok_or_else(|| self.overflow())
    }

    pub fn mark(&self, moves: &LegalMoves, mask: &mut [bool]) -> Played<()> {
        let mut words = [0; SMALL_SPACE_WORDS];
        let mut add = |run: &Run| self.word_of(run).and_then(|word| words.get_mut(word)).map(|word| *word |= run.ends);
        if mask.len() <= 64 * SMALL_SPACE_WORDS
            && moves.all.is_empty()
            && moves.runs.iter().all(|run| add(run).is_some())
        {
            unpack(&words, mask);
            return Ok(());
        }
        mask.fill(false);
        self.number(moves, |id| mask[id] = true)
    }

    /// Where the move with an id ends.
    #[inline]
    pub fn end_of(&self, id: usize) -> Option<Site> {
        Some(self.buckets.get(id)?.sites()[1])
    }

    /// The place among the moves of the one with an id.
    pub fn find(&self, moves: &LegalMoves, id: usize) -> Played<Option<usize>> {
        let Some(&bucket) = self.buckets.get(id) else { return Ok(None) };
        let is_first_of_class = id == 0 || self.buckets[id - 1] != bucket;
        if let Some(place) = moves.runs.iter().find_map(|run| run.find(bucket.sites())).filter(|_| is_first_of_class) {
            return Ok(Some(place));
        }
        let (mut place, mut found) = (0, None);
        self.number(moves, |legal| {
            found = found.or((legal == id).then_some(place));
            place += 1;
        })?;
        Ok(found)
    }

    #[cold]
    fn overflow(&self) -> Box<Diagnostic> {
        let error = Diagnostic::error(Code::Fault, "a legal move has no id in the action space").at(self.origin, "");
        Box::new(error.help("look for moves on sites that do not exist, or choose moves by index"))
    }
}
