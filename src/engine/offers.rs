//! Moves that are offered as sets of sites, and made only when one is wanted.
//!
//! An offer may turn out to be no move. Drawing without replacement until one holds is still a uniform choice.

use std::sync::Arc;

use super::{Cx, Eval, Mark, Move, ThenId};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Iterators, Register, SiteSet};

/// Lists the move, if there is one, from the site in `(from)` to the first site, over the second.
pub type Make = Arc<dyn Fn(&mut Cx<'_>, Site, Site) + Send + Sync>;

/// What the rules around a kind of move do to it.
#[derive(Clone)]
pub enum Wrapper {
    Then(ThenId),
    /// Asked with `(from)` set.
    Require(Eval<bool>),
    /// One of two consequences, by a condition asked with `(from)` set.
    Either(Eval<bool>, Option<ThenId>, Option<ThenId>),
    /// Asked once the move is made.
    Afterwards(Eval<bool>),
}

/// An entry in [`super::Rules::makers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MakerId(pub u32);

impl MakerId {
    /// For listed moves with no rules around them.
    pub const PLAIN: Self = Self(0);
}

pub struct Maker {
    /// None for moves that are listed already.
    make: Option<Make>,
    /// Innermost first.
    wrappers: Vec<Wrapper>,
    /// The most wrappers that an offer is sure to get through, plus one; 0 if it may be no move at all.
    sure_depth: usize,
}

impl Default for Maker {
    fn default() -> Self {
        Self::new(None, true, Vec::new())
    }
}

impl Maker {
    pub fn new(make: Option<Make>, always_makes: bool, wrappers: Vec<Wrapper>) -> Self {
        let harmless = wrappers.iter().take_while(|wrapper| matches!(wrapper, Wrapper::Then(_) | Wrapper::Either(..)));
        Self { make, sure_depth: if always_makes { harmless.count() + 1 } else { 0 }, wrappers }
    }

    #[inline(always)]
    fn is_sure(&self, outer: usize) -> bool {
        self.sure_depth + outer > self.wrappers.len()
    }
}

/// How the sites of a batch stand for moves.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// The ends of moves from one site.
    From(Site),
    /// The ends of moves that all cover the same difference of site numbers, and pass the site at `over` before them.
    Shift { by: i32, over: i32 },
    /// The starts of moves.
    Origins,
    /// Indices into the list, counted from this one.
    Listed(u32),
}

pub struct Batch {
    maker: MakerId,
    shape: Shape,
    /// Who stood in as the mover, if anyone.
    acting: Player,
    len: u32,
    sites: SiteSet,
}

pub struct Offers {
    batches: Vec<Batch>,
    /// Who is standing in as the mover, if anyone.
    pub acting: Player,
    /// The site that a search for threats wants a move to.
    pub target: Site,
    /// Where the offers of the current round begin.
    first: usize,
}

impl Default for Offers {
    fn default() -> Self {
        Self { batches: Vec::new(), acting: Player::NOBODY, target: Site::OFF, first: 0 }
    }
}

/// The offers made since some point, and what to go back to afterwards.
pub struct Round {
    first: usize,
    iterators: Iterators,
    acting: Player,
    outer_first: usize,
}

impl<'r> Cx<'r> {
    #[inline(always)]
    pub fn open_offers(&mut self) -> Round {
        let first = self.offers.batches.len();
        Round {
            first,
            iterators: self.state.registers.iterators(),
            acting: std::mem::take(&mut self.offers.acting),
            outer_first: std::mem::replace(&mut self.offers.first, first),
        }
    }

    #[inline(always)]
    pub fn close_offers(&mut self, round: Round) {
        self.offers.batches.truncate(round.first);
        self.state.registers.set_iterators(round.iterators);
        (self.offers.acting, self.offers.first) = (round.acting, round.outer_first);
    }

    #[inline(always)]
    pub fn offer(&mut self, maker: MakerId, shape: Shape, sites: SiteSet) {
        let len = sites.len() as u32;
        if len != 0 {
            self.offers.batches.push(Batch { maker, shape, acting: self.offers.acting, len, sites });
        }
    }

    /// Offers the moves listed since `mark`.
    #[inline]
    pub fn offer_listed(&mut self, maker: MakerId, mark: Mark) {
        // A set holds only so many numbers.
        let listed = self.list.since(mark);
        for first in listed.clone().step_by(1 << 12) {
            self.offer(maker, Shape::Listed(first as u32), SiteSet::below((listed.end - first).min(1 << 12)));
        }
    }

    #[inline(always)]
    pub fn offers_made(&self) -> usize {
        self.offers.batches.len()
    }

    /// Runs `body` with another player as the mover, and the real mover before and after them.
    #[inline(always)]
    pub fn standing_in<T>(&mut self, player: Player, body: impl FnOnce(&mut Self) -> T) -> T {
        let turn = [Register::Mover, Register::Next, Register::Prev];
        let (saved, mover) = (turn.map(|register| self.get(register)), self.mover());
        let stands_in = player != mover && player.index().wrapping_sub(1) < self.equipment().players;
        if stands_in {
            turn.into_iter().zip([player, mover, mover]).for_each(|(register, who)| _ = self.set(register, who.0));
        }
        let result = body(self);
        if stands_in {
            turn.into_iter().zip(saved).for_each(|(register, value)| _ = self.set(register, value));
        }
        result
    }

    /// Whether a move leaves a condition true. The turn does not pass for it.
    pub fn holds_after(&mut self, head: Move, test: &Eval<bool>) -> bool {
        self.descend(&self.rules.origin)
            && self.probe(|cx| {
                cx.apply_recorded(head);
                if cx.get(Register::Next) == cx.get(Register::Mover) {
                    cx.set(Register::Next, cx.get(Register::Prev));
                }
                test(cx)
            })
    }

    /// Lists the move behind an offer, as seen from inside its `outer` outermost wrappers; or says that it is none.
    #[inline(always)]
    fn make_offer(&mut self, iterators: &Iterators, batch: usize, site: Site, outer: usize) -> bool {
        let Batch { maker, shape, acting, .. } = self.offers.batches[batch];
        let (maker, mark) = (&self.rules.makers[maker.0 as usize], self.list.mark());
        let (from, over) = match shape {
            Shape::From(from) => (from, Site::OFF),
            Shape::Shift { by, over } => (Site(site.0 - by), Site(site.0 - over)),
            Shape::Origins => (site, Site::OFF),
            Shape::Listed(first) => {
                self.list.relist(self.list.get(first as usize + site.index()));
                (Site::OFF, Site::OFF)
            }
        };
        let wrappers = &maker.wrappers[..maker.wrappers.len() - outer];
        let made = self.standing_in(acting, |cx| {
            cx.set_site(Register::From, from);
            if !wrappers.iter().all(|wrapper| if let Wrapper::Require(test) = wrapper { test(cx) } else { true }) {
                return false;
            }
            maker.make.iter().for_each(|make| make(cx, site, over));
            cx.list.grew(mark)
        });
        self.state.registers.set_iterators(*iterators);
        made && wrappers.iter().all(|wrapper| self.wrap(wrapper, mark, acting, from))
    }

    #[inline(always)]
    fn wrap(&mut self, wrapper: &Wrapper, listed: Mark, acting: Player, from: Site) -> bool {
        let then = match wrapper {
            Wrapper::Require(_) => None,
            Wrapper::Then(then) => Some(*then),
            Wrapper::Either(test, yes, no) => {
                let outside = self.set(Register::From, from.0);
                let holds = self.standing_in(acting, |cx| test(cx));
                self.set(Register::From, outside);
                *if holds { yes } else { no }
            }
            Wrapper::Afterwards(test) => return self.holds_after(self.list.get(self.list.since(listed).start), test),
        };
        then.into_iter().for_each(|then| self.list.attach(listed, then));
        true
    }

    /// Lists every offer that `admit` accepts, in place of the moves listed since `mark`.
    pub(super) fn list_offers(&mut self, round: &Round, mark: Mark, admit: impl Fn(&mut Self, Mark) -> bool) {
        let offered = self.list.since(mark);
        self.state.registers.set_iterators(round.iterators);
        for batch in round.first..self.offers.batches.len() {
            let sites = std::mem::take(&mut self.offers.batches[batch].sites);
            for site in &sites {
                let listed = self.list.mark();
                if !(self.spend(1, &self.rules.origin)
                    && self.make_offer(&round.iterators, batch, site, 0)
                    && admit(self, listed))
                {
                    self.list.truncate(listed);
                }
            }
        }
        self.list.unlist(offered);
    }

    /// One of the offers that `admit` accepts, each as likely as any other.
    #[inline(always)]
    pub(super) fn pick_offer(&mut self, round: &Round, admit: impl Fn(&mut Self, Mark) -> bool) -> Option<Move> {
        let mut left: usize = self.offers.batches[round.first..].iter().map(|batch| batch.len as usize).sum();
        while left > 0 {
            let (mut rank, mut index) = (self.chance.fair(left) as u32, round.first);
            while let Some(rest) = rank.checked_sub(self.offers.batches[index].len) {
                (rank, index) = (rest, index + 1);
            }
            let (site, listed) = (self.offers.batches[index].sites.nth(rank as usize)?, self.list.mark());
            if self.make_offer(&round.iterators, index, site, 0) && admit(self, listed) {
                return Some(self.list.get(self.list.since(listed).start));
            }
            self.list.truncate(listed);
            let batch = &mut self.offers.batches[index];
            batch.sites.remove(site);
            batch.len -= 1;
            left = if self.spend(1, &self.rules.origin) { left - 1 } else { 0 };
        }
        None
    }

    /// Whether some offer from number `first` on is sure to be a move, inside its `outer` outermost wrappers.
    #[inline(always)]
    pub fn has_sure_offer(&self, first: usize, outer: usize) -> bool {
        self.offers.batches[first..].iter().any(|batch| self.rules.makers[batch.maker.0 as usize].is_sure(outer))
    }

    /// Whether the round has an offer that is sure to be a legal move.
    #[inline(always)]
    pub fn has_found_move(&self) -> bool {
        self.has_sure_offer(self.offers.first, 0) && !self.has_restrictions()
    }

    /// Whether some offer from number `first` on is a move that `wanted` accepts. They are all dropped if none is.
    pub fn has_offer(&mut self, first: usize, outer: usize, wanted: impl Fn(&mut Self, Move) -> bool) -> bool {
        let iterators = self.state.registers.iterators();
        for batch in first..self.offers.batches.len() {
            for site in &self.offers.batches[batch].sites.clone() {
                let listed = self.list.mark();
                let found = self.spend(1, &self.rules.origin)
                    && self.make_offer(&iterators, batch, site, outer)
                    && wanted(self, self.list.get(self.list.since(listed).start));
                self.list.truncate(listed);
                if found {
                    return true;
                }
            }
        }
        self.offers.batches.truncate(first);
        false
    }

    /// Drops the offers from number `first` on that cannot end on `target`, and says whether one is sure to.
    #[inline]
    pub fn narrow_offers(&mut self, first: usize, target: Site) -> bool {
        let mut is_sure = false;
        for batch in &mut self.offers.batches[first..] {
            if let Shape::From(_) | Shape::Shift { .. } = batch.shape {
                let hits = batch.sites.contains(target);
                batch.sites = if hits { SiteSet::only(target) } else { SiteSet::EMPTY };
                is_sure |= hits && self.rules.makers[batch.maker.0 as usize].is_sure(0);
            }
        }
        is_sure
    }
}
