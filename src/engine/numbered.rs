//! Plays a legal move by its number in the list, without making the list where the candidates tell its length.

use super::candidates::Tally;
use super::label::Candidate;
use super::{Cx, Mark, Move, Played, Run, Runs, RuntimeFlags, Traits};
use crate::equipment::Player;
use crate::state::{Iterators, Register};

/// Each run is compared with all the others.
const MOST_RUNS: usize = 32;

impl Cx<'_> {
    /// `choose` is told how many legal moves there are, and gives the number of one. Returns that move, and how many
    /// there were. The game must not be over.
    pub fn play_numbered(&mut self, choose: impl FnOnce(usize) -> usize) -> Played<(Move, usize)> {
        if self.is_driven() {
            let legal = self.legal_moves()?.len();
            let head = self.list.get(choose(legal));
            return self.play_listed(head).map(|()| (head, legal));
        }
        let played = self.guarded(|cx| {
            let iterators = cx.propose_to_list();
            let proposed = cx.candidates.count();
            if proposed != 0 && cx.are_all_candidates_moves() {
                let candidate = cx.candidates.nth(choose(proposed) as u32).1.traced(&cx.state.pieces);
                cx.candidates.withdraw(Tally::default());
                return (cx.play_sure_candidate(candidate), proposed);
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

    /// Lists the legal moves, unless they make [`Run`]s of which no two hold one move. The list is then left empty.
    #[inline(always)]
    pub fn survey_legal_moves(&mut self, runs: &mut Runs) -> Played<()> {
        runs.clear();
        if self.rules.has(Traits::CHANCE) || self.state.is_over() || self.is_driven() {
            return self.legal_moves().map(drop);
        }
        self.guarded(|cx| {
            let iterators = cx.propose_to_list();
            if cx.gather_runs(runs).is_some() && !runs.is_empty() {
                cx.forget_candidates();
                cx.clear_stalemate();
            } else {
                runs.clear();
                cx.list_proposed(Mark::default(), Tally::default(), iterators, Self::admit);
                cx.complete_list(Mark::default());
            }
        })?;
        self.state.registers.reset_iterators();
        Ok(())
    }

    #[inline(always)]
    fn gather_runs(&self, runs: &mut Runs) -> Option<()> {
        (!self.has_flag(RuntimeFlags::MOVE_FILTERS)).then_some(())?;
        let batches = self.candidates.since(Tally::default()).map(|batch| self.candidates.batch(batch));
        for batch in batches.filter(|batch| batch.bits != 0) {
            let template = self.rules.template(batch.template());
            let run = Run::new(batch, template.fast_path.as_ref().filter(|_| template.is_sure(0))?.has_two_sites)?;
            (runs.len() < MOST_RUNS && !runs.iter().any(|earlier| earlier.meets(&run))).then_some(())?;
            runs.push(run);
        }
        Some(())
    }

    /// Plays the move of a run that has so many before it.
    #[inline(always)]
    pub fn play_from_run(&mut self, run: &Run, rank: usize) -> Played<()> {
        self.guarded(|cx| cx.play_sure_candidate(run.candidate(rank)))?;
        self.state.registers.reset_iterators();
        Ok(())
    }

    /// Gives the registers that the candidates were proposed with.
    #[inline(always)]
    fn propose_to_list(&mut self) -> Iterators {
        self.forget_candidates();
        self.state.registers.reset_iterators();
        let iterators = self.state.registers.iterators();
        self.propose_legal_moves(&self.phase_of(self.mover()).propose);
        iterators
    }

    fn are_all_candidates_moves(&self) -> bool {
        !self.has_flag(RuntimeFlags::MOVE_FILTERS)
            && !self.candidates.any_by(Tally::default(), |template| !self.rules.template(template).is_sure(0))
    }

    fn play_sure_candidate(&mut self, candidate: Candidate) -> Move {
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
