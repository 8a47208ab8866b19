//! Plays a legal move by its number in the list, without making the list where the candidates tell its length.

use super::candidates::Tally;
use super::{Cx, Mark, Move, Played, RuntimeFlags};
use crate::equipment::Player;
use crate::state::Register;

impl Cx<'_> {
    /// `choose` is told how many legal moves there are, and gives the number of one. Returns that move, and how many
    /// there were. The game must not be over.
    pub fn play_numbered(&mut self, choose: impl FnOnce(usize) -> usize) -> Played<(Move, usize)> {
        let played = self.guarded(|cx| {
            cx.forget_candidates();
            cx.state.registers.reset_iterators();
            let iterators = cx.state.registers.iterators();
            cx.propose_legal_moves(&cx.phase_of(cx.mover()).propose);
            let proposed = cx.candidates.count();
            if proposed != 0 && cx.are_all_candidates_moves() {
                return (cx.play_sure_candidate(choose(proposed)), proposed);
            }
            cx.list_proposed(Mark::default(), Tally::default(), iterators, Self::admit);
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

    fn are_all_candidates_moves(&self) -> bool {
        !self.has_flag(RuntimeFlags::MOVE_FILTERS)
            && !self.candidates.any_by(Tally::default(), |template| !self.rules.template(template).is_sure(0))
    }

    fn play_sure_candidate(&mut self, number: usize) -> Move {
        let (_, candidate) = self.candidates.nth(number as u32);
        self.candidates.withdraw(Tally::default());
        let (template, listed) = (self.rules.template(candidate.template()), self.list.mark());
        if let Some(fast_path) = template.fast_path.as_ref().filter(|_| candidate.acting() == Player::NOBODY)
            && let Some(choice) = self.choose(template, fast_path, candidate)
        {
            let head = self.make_directly(fast_path, candidate, choice);
            self.end_move(head);
            return head;
        }
        if !self.materialise(&[-1; Register::ITERATORS], candidate, 0) {
            // Only a fault stops a sure candidate.
            self.list_forced_pass();
        }
        let head = self.list.get(self.list.since(listed).start);
        self.clear_stalemate();
        self.play(head);
        head
    }
}
