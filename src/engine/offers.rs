//! Moves that are offered as sets of sites, and made only when one is wanted.
//!
//! An offer may turn out to be no move. Drawing without replacement until one holds is still a uniform choice.

use std::sync::Arc;

use super::{Cx, Eval, MakerId, Mark, Move, Wrapper};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Iterators, Register, SiteSet, count_bits, select_bit};

/// Makes offers. Within a loop over pieces, it does so for a whole set of them, given by their sites.
pub type Plan = Arc<dyn Fn(&mut Cx<'_>, &SiteSet) + Send + Sync>;

/// How sites stand for moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// The start of a move is this, plus its site if `follows`.
    from: i32,
    follows: bool,
    /// Whether the sites are where the moves end.
    are_ends: bool,
    /// How far the site that a move passes is before its end; 0 for none.
    over: i8,
}

impl Shape {
    /// The starts of moves.
    pub const ORIGINS: Self = Self { from: 0, follows: true, are_ends: false, over: 0 };
    /// Indices into the list.
    const LISTED: Self = Self { from: -1, follows: false, are_ends: false, over: 0 };

    /// The ends of moves from one site.
    #[inline(always)]
    pub fn from(origin: Site) -> Self {
        Self { from: origin.0, follows: false, are_ends: true, over: 0 }
    }

    /// The ends of moves that all add `by` to a site's number, of which `over` comes after the site that they pass.
    #[inline(always)]
    pub fn shift(by: i32, over: i32) -> Self {
        Self { from: -by, follows: true, are_ends: true, over: over as i8 }
    }
}

/// Up to 64 offers that differ only in their site.
#[derive(Clone, Copy)]
struct Batch {
    bits: u64,
    /// The site of the lowest bit.
    base: i32,
    len: u32,
    maker: MakerId,
    /// Who stood in as the mover, if anyone.
    acting: Player,
    shape: Shape,
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub maker: MakerId,
    pub acting: Player,
    pub site: Site,
    pub from: Site,
    pub over: Site,
}

impl Batch {
    #[inline(always)]
    fn offer(&self, bit: u32) -> Offer {
        let (site, shape) = (self.base + bit as i32, self.shape);
        let over = if shape.over == 0 { Site::OFF } else { Site(site - i32::from(shape.over)) };
        let from = Site(shape.from + if shape.follows { site } else { 0 });
        Offer { maker: self.maker, acting: self.acting, site: Site(site), from, over }
    }

    fn offers(self) -> impl Iterator<Item = Offer> {
        let left = std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        left.take_while(|&bits| bits != 0).map(move |bits| self.offer(bits.trailing_zeros()))
    }
}

pub struct Offers {
    /// The first `made` are on offer; the rest are spare.
    batches: Vec<Batch>,
    made: usize,
    /// The sum of their lengths.
    total: u32,
    /// Where the offers of the current round begin.
    first: usize,
    /// What to pick if no offer holds.
    pub last_resort: Option<MakerId>,
    /// Who is standing in as the mover, if anyone.
    pub acting: Player,
    /// The site that a search for threats wants a move to.
    pub target: Site,
    /// Where on the tape the side effect of a direct move begins.
    pub(super) written: Mark,
}

impl Offers {
    #[cold]
    fn grow(&mut self) -> &mut Batch {
        let spare =
            Batch { bits: 0, base: 0, len: 0, maker: MakerId::PLAIN, acting: Player::NOBODY, shape: Shape::LISTED };
        self.batches.resize(self.made + 1, spare);
        &mut self.batches[self.made]
    }
}

impl Default for Offers {
    fn default() -> Self {
        let (acting, target, written) = (Player::NOBODY, Site::OFF, Mark::default());
        Self { batches: Vec::new(), made: 0, total: 0, first: 0, last_resort: None, acting, target, written }
    }
}

/// The offers made since some point, and what to go back to afterwards.
pub struct Round {
    first: usize,
    total: u32,
    iterators: Iterators,
    acting: Player,
    outer_first: usize,
}

impl Cx<'_> {
    pub(super) const NO_ITERATORS: Iterators = [-1; Register::ITERATORS];

    #[inline(always)]
    pub fn open_offers(&mut self) -> Round {
        let first = self.offers.made;
        Round {
            first,
            total: self.offers.total,
            iterators: self.state.registers.iterators(),
            acting: std::mem::take(&mut self.offers.acting),
            outer_first: std::mem::replace(&mut self.offers.first, first),
        }
    }

    #[inline(always)]
    pub fn close_offers(&mut self, round: Round) {
        self.state.registers.set_iterators(round.iterators);
        let offers = &mut self.offers;
        (offers.made, offers.total, offers.acting, offers.first) =
            (round.first, round.total, round.acting, round.outer_first);
    }

    /// Offers up to 64 sites, counted from `base`.
    #[inline(always)]
    pub fn offer_word(&mut self, maker: MakerId, shape: Shape, base: Site, bits: u64) {
        let (offers, len) = (&mut self.offers, count_bits(bits));
        let (batch, made) = (Batch { bits, base: base.0, len, maker, acting: offers.acting, shape }, offers.made);
        // An empty batch is written and not counted: a branch on that would be hard to predict.
        *if made < offers.batches.len() { &mut offers.batches[made] } else { offers.grow() } = batch;
        offers.made = made + usize::from(bits != 0);
        offers.total += len;
    }

    #[inline(always)]
    pub fn offer(&mut self, maker: MakerId, shape: Shape, sites: &SiteSet) {
        self.offer_word(maker, shape, Site(0), sites.head());
        if !sites.tail().is_empty() {
            self.offer_tail(maker, shape, sites.tail());
        }
    }

    fn offer_tail(&mut self, maker: MakerId, shape: Shape, words: &[u64]) {
        for (index, &bits) in words.iter().enumerate() {
            self.offer_word(maker, shape, Site(64 * (index as i32 + 1)), bits);
        }
    }

    #[inline(always)]
    pub(super) fn withdraw_all_offers(&mut self) {
        (self.offers.made, self.offers.total) = (0, 0);
    }

    /// Offers the moves listed since `mark`.
    #[inline]
    pub fn offer_listed(&mut self, maker: MakerId, mark: Mark) {
        let mut listed = self.list.since(mark);
        while !listed.is_empty() {
            self.offer_word(maker, Shape::LISTED, Site(listed.start as i32), u64::MAX >> (64 - listed.len().min(64)));
            listed.start += 64;
        }
    }

    #[inline(always)]
    pub fn offers_made(&self) -> usize {
        self.offers.made
    }

    /// Runs `body` with another player as the mover, and the real mover before and after them.
    #[inline(always)]
    pub fn standing_in<T>(&mut self, player: Player, body: impl FnOnce(&mut Self) -> T) -> T {
        let turn = [Register::Mover, Register::Next, Register::Prev];
        let (mut saved, mover) = ([0; 3], self.mover());
        let stands_in = player != mover && player.0 > 0 && player.index() <= self.equipment().players;
        if stands_in {
            saved = [self.set(turn[0], player.0), self.set(turn[1], mover.0), self.set(turn[2], mover.0)];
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
                cx.ask_afterwards(test)
            })
    }

    #[inline(always)]
    pub(super) fn ask_afterwards(&mut self, test: &Eval<bool>) -> bool {
        if self.get(Register::Next) == self.get(Register::Mover) {
            self.set(Register::Next, self.get(Register::Prev));
        }
        test(self)
    }

    /// Lists the move behind an offer, as seen from inside its `outer` outermost wrappers; or says that it is none.
    pub(super) fn make_offer(&mut self, iterators: &Iterators, offer: Offer, outer: usize) -> bool {
        let (maker, mark) = (&self.rules.makers[offer.maker.0 as usize], self.list.mark());
        if let Some(make) = &maker.make {
            self.state.registers.set_iterators(*iterators);
            self.standing_in(offer.acting, |cx| {
                cx.set_site(Register::From, offer.from);
                if maker.permits(cx, offer.site) {
                    (make.list)(cx, offer.site, offer.over);
                }
            });
        } else {
            self.list.relist(self.list.get(offer.site.index()));
        }
        self.state.registers.set_iterators(*iterators);
        if !self.list.grew(mark) {
            return false;
        }
        for wrapper in &maker.wrappers[..maker.wrappers.len() - outer] {
            if !self.wrap(wrapper, mark, offer.acting, offer.from) {
                return false;
            }
        }
        true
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
    pub fn list_offers(&mut self, round: &Round, mark: Mark, admit: impl Fn(&mut Self, Mark) -> bool) {
        let offered = self.list.since(mark);
        self.state.registers.set_iterators(round.iterators);
        for batch in round.first..self.offers.made {
            for offer in self.offers.batches[batch].offers() {
                let listed = self.list.mark();
                if !(self.spend(1, &self.rules.origin)
                    && self.make_offer(&round.iterators, offer, 0)
                    && admit(self, listed))
                {
                    self.list.truncate(listed);
                }
            }
        }
        self.list.unlist(offered);
    }

    /// One of all the offers, each as likely as any other, with the number of its batch.
    #[inline(always)]
    pub(super) fn draw_offer(&mut self) -> Option<(usize, Offer)> {
        if self.offers.total == 0 {
            return None;
        }
        let (drawn, mut index, mut passed, mut total) = (self.chance.fair(self.offers.total as usize) as u32, 0, 0, 0);
        for batch in self.offers.batches.iter().take(self.offers.made - 1) {
            total += batch.len;
            index += usize::from(total <= drawn);
            passed = std::hint::select_unpredictable(total <= drawn, total, passed);
        }
        let batch = &self.offers.batches[index];
        Some((index, batch.offer(select_bit(batch.bits, drawn - passed))))
    }

    /// Withdraws an offer that proved to be no move.
    pub(super) fn strike_offer(&mut self, batch: usize, site: Site) {
        let batch = &mut self.offers.batches[batch];
        batch.bits &= !(1 << (site.0 - batch.base));
        batch.len -= 1;
        self.offers.total = if self.spend(1, &self.rules.origin) { self.offers.total - 1 } else { 0 };
    }

    /// Whether some offer from number `first` on is sure to be a move, inside its `outer` outermost wrappers.
    #[inline(always)]
    pub fn has_sure_offer(&self, first: usize, outer: usize) -> bool {
        self.offers.batches[first..self.offers.made]
            .iter()
            .any(|batch| self.rules.makers[batch.maker.0 as usize].is_sure(outer))
    }

    /// Whether the round has an offer that is sure to be a legal move.
    #[inline(always)]
    pub fn has_found_move(&self) -> bool {
        self.has_sure_offer(self.offers.first, 0) && !self.has_restrictions()
    }

    /// Whether some offer from number `first` on is a move that `wanted` accepts. They are all dropped if none is.
    pub fn has_offer(&mut self, first: usize, outer: usize, wanted: impl Fn(&mut Self, Move) -> bool) -> bool {
        let iterators = self.state.registers.iterators();
        for batch in first..self.offers.made {
            for offer in self.offers.batches[batch].offers() {
                let listed = self.list.mark();
                let found = self.spend(1, &self.rules.origin)
                    && self.make_offer(&iterators, offer, outer)
                    && wanted(self, self.list.get(self.list.since(listed).start));
                self.list.truncate(listed);
                if found {
                    return true;
                }
            }
        }
        self.offers.total -= self.offers.batches[first..self.offers.made].iter().map(|batch| batch.len).sum::<u32>();
        self.offers.made = first;
        false
    }

    /// Drops the offers from number `first` on that cannot end on `target`, and says whether one is sure to.
    #[inline]
    pub fn narrow_offers(&mut self, first: usize, target: Site) -> bool {
        let mut is_sure = false;
        for batch in &mut self.offers.batches[first..self.offers.made] {
            if batch.shape.are_ends {
                batch.bits &= 1u64.checked_shl((target.0 - batch.base) as u32).unwrap_or(0);
                let hits = batch.bits != 0;
                is_sure |= hits && self.rules.makers[batch.maker.0 as usize].is_sure(0);
            }
        }
        is_sure
    }
}
