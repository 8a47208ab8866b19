//! Turns candidates into moves: all of them for a list, or as few as a search needs.

use super::candidates::Tally;
use super::label::Candidate;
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

    /// Lists the move behind a candidate, as seen from inside its `outer` outermost wrappers; or says that it is none.
    pub(super) fn materialise(&mut self, iterators: &Iterators, candidate: Candidate, outer: usize) -> bool {
        let (template, mark) = (self.rules.template(candidate.template()), self.list.mark());
        if let Some(make) = &template.make {
            self.state.registers.set_iterators(*iterators);
            let list = |cx: &mut Self| {
                cx.set_site(Register::From, candidate.from());
                if template.permits(cx, candidate.site()) {
                    (make.list)(cx, candidate.site(), candidate.over());
                }
            };
            if candidate.is_plain() {
                list(self);
            } else {
                candidate.value().map(|value| self.set(Register::Value, value));
                self.standing_in(candidate.acting(), list);
            }
        } else {
            self.list.relist(self.list.get(candidate.site().index()));
        }
        self.state.registers.set_iterators(*iterators);
        let wrappers = &template.wrappers[..template.wrappers.len() - outer];
        self.list.grew(mark) && wrappers.iter().all(|wrapper| self.wrap(wrapper, mark, candidate))
    }

    #[inline(always)]
    fn wrap(&mut self, wrapper: &Wrapper, listed: Mark, candidate: Candidate) -> bool {
        let then = match wrapper {
            Wrapper::Require(_) => None,
            Wrapper::Then(then) => Some(*then),
            Wrapper::Either(test, yes, no) => {
                let outside = self.set(Register::From, candidate.from().0);
                let holds = self.standing_in(candidate.acting(), |cx| test(cx));
                self.set(Register::From, outside);
                *if holds { yes } else { no }
            }
            Wrapper::Afterwards(test) => return self.holds_after(self.list.get(self.list.since(listed).start), test),
        };
        then.into_iter().for_each(|then| self.follow_with(listed, then));
        true
    }

    /// Adds to the list each move that `propose` proposes and `admit` accepts.
    pub fn list_candidates(&mut self, propose: impl FnOnce(&mut Self), admit: impl Fn(&mut Self, Mark) -> bool) {
        let (mark, tally, iterators) = (self.list.mark(), self.candidates.tally(), self.state.registers.iterators());
        propose(self);
        self.list_proposed(mark, tally, iterators, admit);
    }

    /// The same for the candidates made since some point, at which the registers were `iterators`.
    pub(super) fn list_proposed(
        &mut self,
        mark: Mark,
        tally: Tally,
        iterators: Iterators,
        admit: impl Fn(&mut Self, Mark) -> bool,
    ) {
        let proposed = self.list.since(mark);
        for batch in self.candidates.since(tally) {
            let mut batch = self.candidates.batch(batch);
            while let Some(candidate) = batch.pop() {
                let listed = self.list.mark();
                if !(self.spend(1, &self.rules.origin)
                    && self.materialise(&iterators, candidate.traced(&self.state.pieces), 0)
                    && admit(self, listed))
                {
                    self.list.truncate(listed);
                }
                batch.drop_void(&mut self.candidates);
            }
        }
        self.list.unlist(proposed);
        self.candidates.withdraw(tally);
        self.state.registers.set_iterators(iterators);
    }

    /// Adds to the list one move of a plan, picked uniformly, if it has any. No other candidate may be standing.
    pub fn list_one_of(&mut self, plan: &Generate) {
        let (mark, iterators) = (self.list.mark(), self.state.registers.iterators());
        plan(self, &SiteSet::EMPTY);
        let (proposed, listed) = (self.list.since(mark), self.list.mark());
        while self.candidates.count() != 0 {
            let (batch, candidate) = self.candidates.nth(self.chance.pick(self.candidates.count()) as u32);
            if self.materialise(&iterators, candidate.traced(&self.state.pieces), 0) {
                break;
            }
            self.list.truncate(listed);
            self.reject_candidate(batch, candidate.site());
        }
        self.list.unlist(proposed);
        self.candidates.withdraw(Tally::default());
        self.state.registers.set_iterators(iterators);
    }

    /// Lists one move of a plan to stand for them all, if its candidates tell how many they are. Otherwise lists each.
    pub fn list_sample_of(&mut self, plan: &Generate) {
        let (mark, tally, iterators) = (self.list.mark(), self.candidates.tally(), self.state.registers.iterators());
        plan(self, &SiteSet::EMPTY);
        let (proposed, ranks) = (self.list.since(mark), self.candidates.ranks_since(tally));
        if ranks.is_empty() || self.candidates.any_by(tally, |template| !self.rules.template(template).is_sure(0)) {
            return self.list_proposed(mark, tally, iterators, |_, _| true);
        }
        let (_, candidate) = self.candidates.nth(ranks.start + self.chance.pick(ranks.len()) as u32);
        if self.materialise(&iterators, candidate.traced(&self.state.pieces), 0) {
            self.candidates.copies = ranks.len() - 1;
        }
        self.list.unlist(proposed);
        self.candidates.withdraw(tally);
    }

    /// Whether a plan proposes a move that is wanted.
    #[inline(always)]
    pub fn search(&mut self, plan: &Generate, wanted: Wanted) -> bool {
        let (mark, tally, iterators) = (self.list.mark(), self.candidates.tally(), self.state.registers.iterators());
        let outer = std::mem::take(&mut self.candidates.found);
        plan(self, &SiteSet::EMPTY);
        let found = self.candidates.found || self.candidates.grew(tally) && self.has_candidate(tally, 0, wanted);
        self.candidates.found = outer;
        self.candidates.withdraw(tally);
        self.state.registers.set_iterators(iterators);
        self.list.truncate(mark);
        found
    }

    /// In a search for any legal move, whether there is no need to go on after the candidates made since some point.
    #[inline(always)]
    pub fn has_found_move(&mut self, since: Tally) -> bool {
        self.candidates.found = self.candidates.found || self.has_sure_candidate(since, 0) && !self.has_restrictions();
        self.candidates.found
    }

    /// Whether a candidate made since some point is sure to be a move, inside its `outer` outermost wrappers.
    #[inline(always)]
    pub fn has_sure_candidate(&self, since: Tally, outer: usize) -> bool {
        self.candidates.any_by(since, |template| self.rules.template(template).is_sure(outer))
    }

    /// Whether a candidate made since some point is a move that is wanted, inside its `outer` outermost wrappers.
    pub fn has_candidate(&mut self, since: Tally, outer: usize, wanted: Wanted) -> bool {
        if let Wanted::EndingOn(target) = wanted {
            self.candidates.narrow(since, target);
        }
        let iterators = self.state.registers.iterators();
        for batch in self.candidates.since(since) {
            let mut batch = self.candidates.batch(batch);
            while let Some(candidate) = batch.pop() {
                let candidate = candidate.traced(&self.state.pieces);
                if self.spend(1, &self.rules.origin) && self.is_wanted(&iterators, candidate, outer, wanted) {
                    return true;
                }
                batch.drop_void(&mut self.candidates);
            }
        }
        false
    }

    #[inline(always)]
    fn is_wanted(&mut self, iterators: &Iterators, candidate: Candidate, outer: usize, wanted: Wanted) -> bool {
        let template = self.rules.template(candidate.template());
        let any_will_do = match wanted {
            Wanted::Any => true,
            Wanted::Allowed => !self.has_restrictions(),
            Wanted::EndingOn(_) => candidate.is_end(),
        };
        if any_will_do && template.is_sure_if_permitted(outer) && candidate.is_plain() {
            self.set_site(Register::From, candidate.from());
            let is_permitted = template.permits(self, candidate.site());
            self.state.registers.set_iterators(*iterators);
            return is_permitted;
        }
        let listed = self.list.mark();
        let is_wanted = self.materialise(iterators, candidate, outer) && {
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
