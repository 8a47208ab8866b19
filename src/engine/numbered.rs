//! Plays a legal move by its number in the list, without making the list where the candidates tell its length.

use super::candidates::Tally;
use super::label::Candidate;
use super::{Cx, Generated, Mark, Move, Played, Routine, Run, Runs, RuntimeFlags, TemplateId, Traits};
use crate::state::{Fraction, Iterators, Level, Register};

/// Each run is compared with all the others.
const MOST_RUNS: usize = 32;

/// A draw among the legal moves that is left to generated code.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Lot {
    /// How far down the list the move is.
    pub fraction: Fraction,
    /// How many legal moves there were.
    pub legal: u32,
    /// That of the move. It stays plain if none was played.
    pub template: TemplateId,
}

impl Lot {
    pub(super) const fn at(fraction: Fraction) -> Self {
        Self { fraction, legal: 0, template: TemplateId::PLAIN }
    }
}

impl Cx<'_> {
    /// Plays the move that is so far down the list of legal moves. Returns it, and how many there were. The game must
    /// not be over.
    #[inline(always)]
    pub fn play_numbered(&mut self, fraction: Fraction) -> Played<(Move, usize)> {
        if let Some(code) = self.rules.tiers.code(Routine::Lot).filter(|_| !self.is_driven()) {
            self.draw_lot(code, fraction)?;
            if let Some(played) = self.drawn_by_lot() {
                return Ok(played);
            }
        }
        self.interpret_numbered(fraction)
    }

    /// Leaves the same to the code of [`Routine::Lot`], which may decline.
    #[inline(always)]
    pub fn draw_lot(&mut self, code: &Generated, fraction: Fraction) -> Played<()> {
        self.forget_candidates();
        self.lot = Lot::at(fraction);
        self.guarded(|cx| code(cx, 1))?;
        self.state.registers.reset_iterators();
        Ok(())
    }

    /// The move that it played, and how many were legal.
    #[inline(always)]
    pub fn drawn_by_lot(&self) -> Option<(Move, usize)> {
        let fast_path = self.rules.template(self.lot.template).fast_path.as_ref()?;
        let (from, to) = (self.site(Register::LastFrom), self.site(Register::LastTo));
        let level = Level(self.get(Register::LastLevelFrom));
        let head = Move::between(fast_path.kind, fast_path.direct.space, from, to).with_levels(level, level);
        Some((head, self.lot.legal as usize))
    }

    #[inline(never)]
    fn interpret_numbered(&mut self, fraction: Fraction) -> Played<(Move, usize)> {
        if self.is_driven() {
            let legal = self.legal_moves()?.len();
            let head = self.list.get(fraction.of(legal));
            return self.play_listed(head).map(|()| (head, legal));
        }
        self.rules.note_interpreted(Routine::Lot, 1);
        let played = self.guarded(|cx| cx.count_and_play(fraction))?;
        self.state.registers.reset_iterators();
        Ok(played)
    }

    #[inline(always)]
    fn count_and_play(&mut self, fraction: Fraction) -> (Move, usize) {
        let iterators = self.propose_to_list();
        let proposed = self.candidates.count();
        if proposed != 0 && self.are_all_candidates_moves() {
            let candidate = self.candidates.nth(fraction.of(proposed) as u32).1.traced(&self.state.pieces);
            self.candidates.withdraw(Tally::default());
            return (self.play_sure_candidate(candidate), proposed);
        }
        self.list_proposed(Mark::default(), Tally::default(), iterators, Self::admit);
        self.complete_list(Mark::default());
        self.state.registers.reset_iterators();
        self.renew_work();
        let listed = self.list.all().len();
        let head = self.list.get(fraction.of(listed));
        self.play_choice(head);
        (head, listed)
    }

    /// Lists the legal moves, unless they make [`Run`]s of which no two hold one move. The list then holds only
    /// the swap that follows them, if there is one.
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
                cx.swap_partner().into_iter().for_each(|partner| cx.list_swap_of(cx.mover(), partner));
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
        let mut batches = self.candidates.since(Tally::default());
        batches.end -= usize::from(self.swap_partner().is_some());
        let batches = batches.map(|batch| self.candidates.batch(batch));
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
        if let Some(fast_path) = template.fast_path.as_ref().filter(|_| candidate.is_plain())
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
        self.play_choice(head);
        head
    }
}
