//! Plays a legal move by its number in the list, without making the list where the offers tell its length.

use super::offers::Tally;
use super::{Chores, Cx, Mark, Move, Played};
use crate::equipment::Player;
use crate::state::Register;

impl Cx<'_> {
    /// `choose` is told how many legal moves there are, and gives the number of one. Returns that move, and how many
    /// there were. The game must not be over.
    pub fn play_numbered(&mut self, choose: impl FnOnce(usize) -> usize) -> Played<(Move, usize)> {
        let played = self.guarded(|cx| {
            cx.forget_offers();
            cx.state.registers.reset_iterators();
            let iterators = cx.state.registers.iterators();
            cx.offer_legal_moves(&cx.phase_of(cx.mover()).offer);
            let offered = cx.offers.count();
            if offered != 0 && cx.are_all_offers_moves() {
                return (cx.play_sure_offer(choose(offered)), offered);
            }
            cx.list_offered(Mark::default(), Tally::default(), iterators, Self::admit);
            cx.complete_list(Mark::default());
            cx.state.registers.reset_iterators();
            cx.renew_work();
            let listed = cx.list.all().len();
            let head = cx.list.get(choose(listed));
            cx.play(head);
            (head, listed)
        })?;
        self.state.registers.reset_iterators();
        Ok(played)
    }

    fn are_all_offers_moves(&self) -> bool {
        !self.has_chore(Chores::WATCHED)
            && !self.offers.any_by(Tally::default(), |maker| !self.rules.maker(maker).is_sure(0))
    }

    fn play_sure_offer(&mut self, number: usize) -> Move {
        let (_, offer) = self.offers.nth(number as u32);
        self.offers.withdraw(Tally::default());
        let (maker, listed) = (self.rules.maker(offer.maker()), self.list.mark());
        if let Some(shortcut) = maker.shortcut.as_ref().filter(|_| offer.acting() == Player::NOBODY)
            && let Some(choice) = self.choose(maker, shortcut, offer)
        {
            let head = self.make_directly(shortcut, offer, choice);
            self.end_move(head);
            return head;
        }
        if !self.make_offer(&[-1; Register::ITERATORS], offer, 0) {
            // Only a fault stops a sure offer.
            self.list_forced_pass();
        }
        let head = self.list.get(self.list.since(listed).start);
        self.clear_stalemate();
        self.play(head);
        head
    }
}
