//! Plays legal moves picked at random, making no other move than those that it tries.

use super::maker::{Deed, Maker, Shortcut};
use super::offers::Offer;
use super::{Action, Cx, Eval, Move, MoveKind, Traits};
use crate::board::Site;
use crate::equipment::{Piece, Player};
use crate::state::{Level, Marks, Register, Slot};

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
        let is_watched = self.rules.meta.watches_moves();
        for _ in 0..moves {
            if self.state.is_over() || self.has_fault() {
                return;
            }
            self.renew_work();
            self.list.clear();
            self.offers.last_resort = None;
            self.offer_legal_moves(&self.phase_of(self.mover()).offer_to_pick);
            let made = loop {
                let Some((index, offer)) = self.draw_offer() else { break self.pass_instead() };
                let maker = &self.rules.makers[offer.maker.0 as usize];
                let made = match &maker.shortcut {
                    Some(shortcut) if !is_watched && maker.guard.is_none() && offer.acting == Player::NOBODY => {
                        self.choose(maker, shortcut, offer).map(|choice| self.make_directly(shortcut, offer, choice))
                    }
                    _ => self.try_offer(maker, offer),
                };
                match made {
                    Some(made) => break made,
                    None => self.strike_offer(index, offer.site),
                }
            };
            self.withdraw_all_offers();
            self.end_move_inline(made);
            self.state.registers.reset_iterators();
        }
    }

    /// Asks what a direct move needs asked beforehand: none if it is no move, or else which consequences it has.
    #[inline(always)]
    fn choose(&mut self, maker: &Maker, shortcut: &Shortcut, offer: Offer) -> Option<bool> {
        if !shortcut.asks {
            return Some(false);
        }
        self.state.registers.reset_iterators();
        self.set_site(Register::From, offer.from);
        let choice = shortcut.either.as_ref().is_some_and(|either| either(self));
        maker.permits(self, offer.site).then_some(choice)
    }

    #[inline(always)]
    fn make_directly(&mut self, shortcut: &Shortcut, offer: Offer, choice: bool) -> Made {
        let (to, slot) = (offer.site, Slot(offer.site.0 as u32));
        let (kind, from) = match shortcut.direct.deed {
            Deed::Add(..) => (MoveKind::Add, to),
            Deed::Move => (MoveKind::Move, offer.from),
            Deed::Remove => (MoveKind::Remove, to),
            Deed::Select { pair } => (MoveKind::Select, if pair { offer.from } else { to }),
        };
        if let Some(effect) = &shortcut.direct.effect {
            self.write_effect(effect, from, to, offer.over);
        }
        self.state.registers.reset_iterators();
        self.clear_stalemate();
        self.prepare_move(false);
        self.begin_actions();
        if shortcut.direct.effect.is_some() {
            self.perform_since(self.offers.written);
        }
        let mut level = Level(0);
        match shortcut.direct.deed {
            Deed::Add(register, offset) => {
                if self.state.pieces.is_stacking() {
                    level = Level(self.state.pieces.top(slot).count);
                }
                self.add(slot, Piece((self.get(register) + offset) as u16), 1, Marks::NONE);
            }
            Deed::Move => self.move_top(Slot(from.0 as u32), slot, Marks::NONE),
            Deed::Remove => self.perform(Action::remove(slot)),
            Deed::Select { .. } => {}
        }
        if self.rules.has(Traits::FINAL_SITES) {
            self.touch([(from, Level(0)), (to, Level(0))]);
        }
        let head = Move::between(kind, self.rules.layout.own_space(), from, to).with_levels(level, level);
        self.record(head, false);
        self.finish_actions(head, |cx| shortcut.thens[usize::from(choice)].iter().for_each(|&then| cx.run_then(then)));
        Made { kind, from, to }
    }

    fn write_effect(&mut self, effect: &Eval<()>, from: Site, to: Site, over: Site) {
        self.offers.written = self.list.mark();
        self.state.registers.reset_iterators();
        self.set_site(Register::From, from);
        self.set_site(Register::To, to);
        self.set_site(Register::Between, over);
        effect(self);
    }

    /// Makes the move behind an offer, up to the end rules, unless it proves not to be legal.
    #[inline(never)]
    fn try_offer(&mut self, maker: &Maker, offer: Offer) -> Option<Made> {
        let (listed, guard) = (self.list.mark(), maker.guard.as_ref());
        if self.make_offer(&Self::NO_ITERATORS, offer, guard.is_some().into()) {
            let index = self.list.since(listed).start;
            let head = self.list.get(index);
            if (guard.is_some() || self.has_restrictions()) && self.can_keep_trial(head) {
                if self.try_on(head, guard) {
                    return Some(head.into());
                }
            } else if guard.is_none_or(|guard| self.holds_after(head, guard)) && self.admit(listed) {
                return Some(self.make_listed(index));
            }
        }
        self.list.truncate(listed);
        None
    }

    fn make_listed(&mut self, index: usize) -> Made {
        let head = self.list.get(index);
        self.clear_stalemate();
        self.make_move(head);
        head.into()
    }

    /// Whether applying a move to test it gives just the state that playing it would.
    fn can_keep_trial(&self, head: Move) -> bool {
        let (meta, stores) = (&self.rules.meta, &self.rules.stores);
        !(head.is_pass() || self.rules.has(Traits::CHANCE) || meta.no_suicide || stores.visited.is_some())
            && meta.vetoes.is_empty()
            && meta.afterwards.is_empty()
            && stores.pending.is_none_or(|pending| self.state.list(pending).is_empty())
            && self.get(Register::Decided) == -1
            && !self.state.players(Register::Stalemated).contains(self.mover())
    }

    /// Applies a move, and undoes it unless it is legal.
    fn try_on(&mut self, head: Move, guard: Option<&Eval<bool>>) -> bool {
        let trial = self.attempt(|cx| {
            cx.apply_recorded(head);
            let iterators = cx.state.registers.iterators();
            let ask = |guard| cx.keeping([Register::Next, Register::Stalemated], |cx| cx.ask_afterwards(guard));
            let holds = guard.is_none_or(ask);
            cx.state.registers.set_iterators(iterators);
            ((), holds && !cx.rules.meta.no_repeat.is_some_and(|kind| cx.repeats(kind)))
        });
        trial.1
    }

    #[cold]
    fn pass_instead(&mut self) -> Made {
        self.state.registers.reset_iterators();
        let carrying = self.offers.last_resort.and_then(|maker| {
            let offer = Offer { maker, acting: Player::NOBODY, site: Site::OFF, from: Site::OFF, over: Site::OFF };
            self.try_offer(&self.rules.makers[maker.0 as usize], offer)
        });
        carrying.unwrap_or_else(|| {
            self.list_forced_pass();
            self.make_listed(self.list.all().len() - 1)
        })
    }
}
