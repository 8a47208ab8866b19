//! Turns offers into moves: all of them for a list, or as few as a search needs.

use super::label::Offer;
use super::offers::Tally;
use super::{Cx, Eval, Generate, Mark, Move, Wrapper};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Iterators, Register, SiteSet};

/// What a search asks of a move.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    /// That the meta rules allow it.
    Allowed,
    EndingOn(Site),
}

impl Cx<'_> {
    /// Runs `body` with another player as the mover, and the real mover before and after them.
    #[inline(always)]
    pub fn standing_in<T>(&mut self, player: Player, body: impl FnOnce(&mut Self) -> T) -> T {
        let turn = [Register::Mover, Register::Next, Register::Prev];
        let (mut saved, mover) = ([0; 3], self.mover());
        let stands_in = player.0 > 0 && player != mover && player.index() <= self.equipment().players;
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
        let (maker, mark) = (self.rules.maker(offer.maker()), self.list.mark());
        if let Some(make) = &maker.make {
            self.state.registers.set_iterators(*iterators);
            let list = |cx: &mut Self| {
                cx.set_site(Register::From, offer.from());
                if maker.permits(cx, offer.site()) {
                    (make.list)(cx, offer.site(), offer.over());
                }
            };
            if offer.acting() == Player::NOBODY { list(self) } else { self.standing_in(offer.acting(), list) }
        } else {
            self.list.relist(self.list.get(offer.site().index()));
        }
        self.state.registers.set_iterators(*iterators);
        let wrappers = &maker.wrappers[..maker.wrappers.len() - outer];
        self.list.grew(mark) && wrappers.iter().all(|wrapper| self.wrap(wrapper, mark, offer))
    }

    #[inline(always)]
    fn wrap(&mut self, wrapper: &Wrapper, listed: Mark, offer: Offer) -> bool {
        let then = match wrapper {
            Wrapper::Require(_) => None,
            Wrapper::Then(then) => Some(*then),
            Wrapper::Either(test, yes, no) => {
                let outside = self.set(Register::From, offer.from().0);
                let holds = self.standing_in(offer.acting(), |cx| test(cx));
                self.set(Register::From, outside);
                *if holds { yes } else { no }
            }
            Wrapper::Afterwards(test) => return self.holds_after(self.list.get(self.list.since(listed).start), test),
        };
        then.into_iter().for_each(|then| self.list.attach(listed, then));
        true
    }

    /// Adds to the list each move that `offer` offers and `admit` accepts.
    pub fn list_offers(&mut self, offer: impl FnOnce(&mut Self), admit: impl Fn(&mut Self, Mark) -> bool) {
        let (mark, tally, iterators) = (self.list.mark(), self.offers.tally(), self.state.registers.iterators());
        offer(self);
        self.list_offered(mark, tally, iterators, admit);
    }

    /// The same for the offers made since some point, at which the registers were `iterators`.
    pub(super) fn list_offered(
        &mut self,
        mark: Mark,
        tally: Tally,
        iterators: Iterators,
        admit: impl Fn(&mut Self, Mark) -> bool,
    ) {
        let offered = self.list.since(mark);
        for batch in self.offers.since(tally) {
            let mut batch = self.offers.batch(batch);
            while let Some(offer) = batch.pop() {
                let listed = self.list.mark();
                if !(self.spend(1, &self.rules.origin) && self.make_offer(&iterators, offer, 0) && admit(self, listed))
                {
                    self.list.truncate(listed);
                }
            }
        }
        self.list.unlist(offered);
        self.offers.withdraw(tally);
        self.state.registers.set_iterators(iterators);
    }

    /// Adds to the list one move of a plan, picked uniformly, if it has any. No other offer may be standing.
    pub fn list_one_of(&mut self, plan: &Generate) {
        let (mark, iterators) = (self.list.mark(), self.state.registers.iterators());
        plan(self, &SiteSet::EMPTY);
        let (offered, listed) = (self.list.since(mark), self.list.mark());
        while self.offers.count() != 0 {
            let (batch, offer) = self.offers.nth(self.chance.pick(self.offers.count()) as u32);
            if self.make_offer(&iterators, offer.traced(&self.state.pieces), 0) {
                break;
            }
            self.list.truncate(listed);
            self.strike_offer(batch, offer.site());
        }
        self.list.unlist(offered);
        self.offers.withdraw(Tally::default());
        self.state.registers.set_iterators(iterators);
    }

    /// Whether a plan offers a move that is wanted.
    #[inline(always)]
    pub fn search(&mut self, plan: &Generate, wanted: Wanted) -> bool {
        let (mark, tally, iterators) = (self.list.mark(), self.offers.tally(), self.state.registers.iterators());
        let outer = std::mem::take(&mut self.offers.found);
        plan(self, &SiteSet::EMPTY);
        let found = self.offers.found || self.offers.grew(tally) && self.has_offer(tally, 0, wanted);
        self.offers.found = outer;
        self.offers.withdraw(tally);
        self.state.registers.set_iterators(iterators);
        self.list.truncate(mark);
        found
    }

    /// In a search for any legal move, whether there is no need to go on after the offers made since some point.
    #[inline(always)]
    pub fn has_found_move(&mut self, since: Tally) -> bool {
        self.offers.found = self.offers.found || self.has_sure_offer(since, 0) && !self.has_restrictions();
        self.offers.found
    }

    /// Whether an offer made since some point is sure to be a move, inside its `outer` outermost wrappers.
    #[inline(always)]
    pub fn has_sure_offer(&self, since: Tally, outer: usize) -> bool {
        self.offers.any_by(since, |maker| self.rules.maker(maker).is_sure(outer))
    }

    /// Whether an offer made since some point is a move that is wanted, inside its `outer` outermost wrappers.
    pub fn has_offer(&mut self, since: Tally, outer: usize, wanted: Wanted) -> bool {
        if let Wanted::EndingOn(target) = wanted {
            self.offers.narrow(since, target);
        }
        let iterators = self.state.registers.iterators();
        for batch in self.offers.since(since) {
            let mut batch = self.offers.batch(batch);
            while let Some(offer) = batch.pop() {
                let offer = offer.traced(&self.state.pieces);
                if self.spend(1, &self.rules.origin) && self.is_wanted(&iterators, offer, outer, wanted) {
                    return true;
                }
                batch.drop_void(&mut self.offers);
            }
        }
        false
    }

    #[inline(always)]
    fn is_wanted(&mut self, iterators: &Iterators, offer: Offer, outer: usize, wanted: Wanted) -> bool {
        let maker = self.rules.maker(offer.maker());
        let any_will_do = match wanted {
            Wanted::Any => true,
            Wanted::Allowed => !self.has_restrictions(),
            Wanted::EndingOn(_) => offer.is_end(),
        };
        if any_will_do && maker.is_sure_if_permitted(outer) && offer.acting() == Player::NOBODY {
            self.set_site(Register::From, offer.from());
            let is_permitted = maker.permits(self, offer.site());
            self.state.registers.set_iterators(*iterators);
            return is_permitted;
        }
        let listed = self.list.mark();
        let is_wanted = self.make_offer(iterators, offer, outer) && {
            let head = self.list.get(self.list.since(listed).start);
            match wanted {
                Wanted::Any => true,
                Wanted::Allowed => self.is_allowed(head),
                Wanted::EndingOn(target) => head.to == target,
            }
        };
        self.list.truncate(listed);
        is_wanted
    }
}
