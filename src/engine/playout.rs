//! Plays legal moves picked at random, making no other move than those that it tries.

use super::chores::Chores;
use super::label::Offer;
use super::maker::{Deed, Maker, Shortcut};
use super::offers::Tally;
use super::{Action, Cx, Eval, Move, MoveKind, Phase, Traits};
use crate::board::Site;
use crate::equipment::{Piece, Player};
use crate::state::{Level, Marks, Register, Slot};

/// How many moves are interpreted before it pays to ask the back end for code.
const WARM_UP: usize = 2_000;

/// What the end of a move needs to know about it.
#[derive(Clone, Copy)]
pub(super) struct Made {
    pub kind: MoveKind,
    pub from: Site,
    pub to: Site,
}

impl From<Move> for Made {
    #[inline(always)]
    fn from(Move { kind, from, to, .. }: Move) -> Self {
        Self { kind, from, to }
    }
}

impl Cx<'_> {
    /// Plays up to `moves` moves, each with its own allowance of work. No rule may be running.
    pub(super) fn play_randomly(&mut self, moves: usize) {
        let rules = self.rules;
        if let Some(Some(playout)) = rules.playout.get() {
            playout(self, moves);
            return self.offers.withdraw(Tally::default());
        }
        let before = self.get(Register::Moves);
        self.interpret_moves(moves);
        self.interpreted += self.get(Register::Moves).abs_diff(before) as usize;
        if self.interpreted >= WARM_UP {
            rules.playout.get_or_init(|| (rules.back_end)(rules));
        }
    }

    /// The same, without the back end.
    pub fn interpret_moves(&mut self, moves: usize) {
        #[cfg(target_arch = "x86_64")]
        if crate::state::has_instructions() {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_instructions(cx: &mut Cx<'_>, moves: usize) {
                cx.play_moves(moves);
            }
            // SAFETY: the processor has these instructions.
            return unsafe { with_instructions(self, moves) };
        }
        self.play_moves(moves);
    }

    #[inline(always)]
    fn play_moves(&mut self, moves: usize) {
        let mut phase = self.phase_of(self.mover());
        for _ in 0..moves {
            if self.state.is_over() || self.has_fault() {
                break;
            }
            self.renew_work();
            self.forget_offers();
            if self.has_chore(Chores::PHASES) {
                phase = self.phase_of(self.mover());
            }
            self.offer_legal_moves(&phase.offer_to_pick);
            loop {
                if self.offers.count() == 0 {
                    let made = self.pass_instead();
                    break self.end_made(made);
                }
                let (batch, drawn) = self.offers.nth(self.chance.pick(self.offers.count()) as u32);
                if self.play_offer(phase, drawn) {
                    break;
                }
                self.strike_offer(batch, drawn.site());
            }
            self.state.registers.reset_iterators();
        }
        self.offers.withdraw(Tally::default());
    }

    /// Plays the move behind an offer in full, unless it proves to be none.
    #[inline(always)]
    fn play_offer(&mut self, phase: &Phase, drawn: Offer) -> bool {
        let Some(offer) = self.follow_route(drawn) else { return false };
        let maker = self.rules.maker(offer.maker());
        match &maker.shortcut {
            Some(shortcut)
                if maker.guard.is_none() && offer.acting() == Player::NOBODY && !self.has_chore(Chores::WATCHED) =>
            {
                let Some(choice) = self.choose(maker, shortcut, offer) else { return false };
                let made = self.make_directly(shortcut, offer, choice).into();
                self.end_move_in(phase, made);
            }
            _ => {
                let Some(made) = self.try_offer(maker, offer) else { return false };
                self.end_made(made);
            }
        }
        true
    }

    /// Tries the offer that a playout would if it drew `rank`, and says whether it is a move. None past the last.
    #[cfg(test)]
    pub fn play_offer_of_rank(&mut self, rank: usize) -> Option<bool> {
        let phase = self.phase_of(self.mover());
        self.forget_offers();
        self.offer_legal_moves(&phase.offer_to_pick);
        let drawn = (rank < self.offers.count()).then(|| self.offers.nth(rank as u32).1);
        let is_move = drawn.map(|drawn| self.play_offer(phase, drawn));
        self.forget_offers();
        self.state.registers.reset_iterators();
        is_move
    }

    /// The offer that one leads to, which is mostly itself.
    #[inline(always)]
    pub(super) fn follow_route(&mut self, offer: Offer) -> Option<Offer> {
        let route = self.rules.maker(offer.maker()).route();
        let Some(route) = route.filter(|_| offer.acting() == Player::NOBODY) else {
            return Some(offer.traced(&self.state.pieces));
        };
        self.state.registers.reset_iterators();
        self.set_site(Register::From, offer.from());
        route(self).map(|(maker, end)| Offer::new(maker, [offer.from(), end, Site::OFF]))
    }

    #[inline(always)]
    pub(super) fn forget_offers(&mut self) {
        self.list.clear();
        self.offers.withdraw(Tally::default());
        self.offers.last_resort = None;
    }

    #[inline(never)]
    pub(super) fn strike_offer(&mut self, batch: usize, site: Site) {
        self.offers.strike(batch, site);
        if !self.spend(1 + self.offers.since(Tally::default()).len() / 256, &self.rules.origin) {
            self.offers.withdraw(Tally::default());
        }
    }

    /// Asks what a direct move needs asked beforehand: none if it is no move, or else which consequences it has.
    #[inline(always)]
    pub(super) fn choose(&mut self, maker: &Maker, shortcut: &Shortcut, offer: Offer) -> Option<bool> {
        if !shortcut.asks {
            return Some(false);
        }
        self.state.registers.reset_iterators();
        self.set_site(Register::From, offer.from());
        let choice = shortcut.either.as_ref().is_some_and(|either| either(self));
        maker.permits(self, offer.site()).then_some(choice)
    }

    #[inline(always)]
    pub(super) fn make_directly(&mut self, shortcut: &Shortcut, offer: Offer, choice: bool) -> Move {
        let to = offer.site();
        let from = if shortcut.has_two_sites { offer.from() } else { to };
        match &shortcut.direct.effect {
            Some(effect) => self.begin_with_effect(effect, from, to, offer.over()),
            None => self.begin_directly(),
        }
        let level = self.carry_out(shortcut.direct.deed, from, to);
        let head = Move::between(shortcut.kind, shortcut.direct.space, from, to).with_levels(level, level);
        self.record(head, false);
        if self.has_chore(Chores::TOUCHES) && self.rules.has(Traits::FINAL_SITES) {
            self.touch([(from, Level(0)), (to, Level(0))]);
        }
        self.finish_actions(head, |cx| {
            if let Some(then) = &shortcut.thens[usize::from(choice)] {
                then(cx);
            }
        });
        head
    }

    /// Returns the level that the move is made at.
    #[inline(always)]
    pub fn carry_out(&mut self, deed: Deed, from: Site, to: Site) -> Level {
        let (slot, mut level) = (Slot(to.0 as u32), Level(0));
        match deed {
            Deed::Move if self.has_chore(Chores::ROSTERS) => {
                let from = Slot(from.0 as u32);
                self.enact_with_rosters(Action::Move { from, to: slot }, from, slot);
            }
            Deed::Move => self.move_top(Slot(from.0 as u32), slot, Marks::NONE),
            Deed::Add(register, offset) => {
                let piece = Piece((self.get(register) + offset) as u16);
                if self.has_chore(Chores::EXTRAS) && self.state.pieces.is_stacking() {
                    level = Level(self.state.pieces.top(slot).count);
                    if !self.has_chore(Chores::ROSTERS) && self.stack_plainly(slot, piece) {
                        return level;
                    }
                }
                if self.has_chore(Chores::ROSTERS) {
                    self.enact_with_rosters(Action::add(slot, piece), slot, slot);
                } else {
                    self.add(slot, piece, 1, Marks::NONE);
                }
            }
            Deed::Remove => self.perform(Action::remove(slot)),
            Deed::Select { .. } => {}
        }
        if self.has_chore(Chores::DICE) {
            self.note_change(slot.max(Slot(from.0 as u32)));
        }
        level
    }

    #[inline(always)]
    pub fn begin_directly(&mut self) {
        self.state.registers.reset_iterators();
        self.clear_stalemate();
        self.prepare_move(false);
        self.begin_actions();
    }

    #[inline(never)]
    pub fn begin_with_effect(&mut self, effect: &Eval<()>, from: Site, to: Site, over: Site) {
        let mark = self.list.mark();
        self.state.registers.reset_iterators();
        self.set_site(Register::From, from);
        self.set_site(Register::To, to);
        self.set_site(Register::Between, over);
        effect(self);
        self.begin_directly();
        self.perform_since(mark);
    }

    /// Makes the move behind an offer, up to the end rules, unless it proves not to be legal.
    #[inline(never)]
    pub(super) fn try_offer(&mut self, maker: &Maker, offer: Offer) -> Option<Made> {
        let (listed, guard) = (self.list.mark(), maker.guard.as_ref());
        let is_tried = (guard.is_some() || self.has_restrictions()) && self.can_keep_trial();
        let is_free = guard.is_none() && !self.has_chore(Chores::WATCHED);
        if let Some(shortcut) =
            maker.shortcut.as_ref().filter(|_| (is_tried || is_free) && offer.acting() == Player::NOBODY)
        {
            let choice = self.choose(maker, shortcut, offer)?;
            let make = |cx: &mut Self| cx.make_directly_apart(shortcut, offer, choice);
            return if is_free { Some(make(self)) } else { self.try_on(guard, make) };
        }
        if self.make_offer(&[-1; Register::ITERATORS], offer, guard.is_some().into()) {
            if is_free {
                return Some(self.make_listed(self.list.since(listed).start));
            }
            let head = self.list.get(self.list.since(listed).start);
            if is_tried && !head.is_pass() {
                if self.try_on(guard, |cx| cx.apply_recorded(head)).is_some() {
                    return Some(head.into());
                }
            } else if guard.is_none_or(|guard| self.holds_after(head, guard)) && self.admit(listed) {
                return Some(self.make_listed(self.list.since(listed).start));
            }
        }
        self.list.truncate(listed);
        None
    }

    #[inline(never)]
    fn make_directly_apart(&mut self, shortcut: &Shortcut, offer: Offer, choice: bool) -> Made {
        self.make_directly(shortcut, offer, choice).into()
    }

    fn make_listed(&mut self, index: usize) -> Made {
        let head = self.list.get(index);
        self.clear_stalemate();
        self.make_move(head);
        head.into()
    }

    /// Whether applying a move to test it gives just the state that playing it would.
    pub(super) fn can_keep_trial(&self) -> bool {
        !self.has_chore(Chores::REPLAYS)
            && self.rules.stores.pending.is_none_or(|pending| self.state.list(pending).is_empty())
            && self.get(Register::Decided) == -1
            && !self.state.players(Register::Stalemated).contains(self.mover())
    }

    /// Applies a move, and undoes it unless it is legal.
    #[inline(always)]
    fn try_on<T>(&mut self, guard: Option<&Eval<bool>>, apply: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (made, is_legal) = self.attempt(|cx| (apply(cx), cx.may_stand(guard)));
        is_legal.then_some(made)
    }

    /// Whether the move that has just been applied is legal.
    #[inline(always)]
    pub(super) fn may_stand(&mut self, guard: Option<&Eval<bool>>) -> bool {
        let iterators = self.state.registers.iterators();
        let ask = |guard| self.keeping([Register::Next, Register::Stalemated], |cx| cx.ask_afterwards(guard));
        let holds = guard.is_none_or(ask);
        self.state.registers.set_iterators(iterators);
        holds && !self.rules.meta.no_repeat.is_some_and(|kind| self.repeats(kind))
    }

    #[cold]
    pub(super) fn pass_instead(&mut self) -> Made {
        self.state.registers.reset_iterators();
        let last_resort = self.offers.last_resort;
        last_resort
            .and_then(|maker| self.try_offer(self.rules.maker(maker), Offer::new(maker, [Site::OFF; 3])))
            .unwrap_or_else(|| {
                self.list_forced_pass();
                self.make_listed(self.list.all().len() - 1)
            })
    }
}
