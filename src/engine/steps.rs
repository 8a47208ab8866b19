//! The loop of a playout in separate steps, for a back end that takes some of them itself.

use super::label::Candidate;
use super::playout::Made;
use super::{Cx, Generate, MoveKind, TemplateId};
use crate::board::Site;
use crate::state::{Register, SiteSet};

/// The start of a move, its end and the site that it passes. Steps write them in place, since a copy stalls.
pub type Ends = [Site; 3];

/// How far a step has taken a move.
pub enum Drawn {
    /// There is no move.
    Nothing,
    /// A move to be made.
    Direct(TemplateId),
    /// It is made, up to the end rules.
    Made,
    /// It is played in full.
    Played,
}

impl Cx<'_> {
    #[inline(always)]
    fn propose_afresh(&mut self, plan: &Generate) {
        self.forget_candidates();
        plan(self, &SiteSet::EMPTY);
    }

    #[inline(always)]
    pub fn propose_or_reject(&mut self, plan: Option<&Generate>) {
        match plan {
            Some(plan) => self.propose_afresh(plan),
            None => self.reject_drawn(),
        }
    }

    /// Withdraws the candidate that was drawn last.
    fn reject_drawn(&mut self) {
        let (batch, site) = self.candidates.drawn;
        self.reject_candidate(batch, site);
    }

    /// The move behind the candidate of some rank, if it is one or may be.
    #[inline(always)]
    pub fn take_candidate(&mut self, rank: usize, ends: &mut Ends) -> Drawn {
        let (batch, drawn) = self.candidates.nth(rank as u32);
        if let Some(candidate) = self.follow_route(drawn) {
            let template = self.rules.template(candidate.template());
            if template.fast_path.is_some() && candidate.is_plain() {
                self.candidates.drawn = (batch, drawn.site());
                *ends = [candidate.from(), candidate.site(), candidate.over()];
                return Drawn::Direct(candidate.template());
            }
            if let Some(made) = self.try_candidate(template, candidate) {
                return self.hand_back(made, ends);
            }
        }
        self.candidates.drawn = (batch, drawn.site());
        Drawn::Nothing
    }

    #[inline(always)]
    pub fn draw_candidate(&mut self, ends: &mut Ends) -> Drawn {
        while self.candidates.count() != 0 {
            let rank = self.chance.pick(self.candidates.count());
            match self.take_candidate(rank, ends) {
                Drawn::Nothing => self.reject_drawn(),
                drawn => return drawn,
            }
        }
        if self.candidates.last_resort.is_none() { Drawn::Nothing } else { self.make_last_resort(ends) }
    }

    /// A swap changes the turn in a way of its own, so it is ended here.
    #[inline(always)]
    fn hand_back(&mut self, made: Made, ends: &mut Ends) -> Drawn {
        self.forget_candidates();
        if made.kind != MoveKind::Swap {
            *ends = [made.from, made.to, Site::OFF];
            return Drawn::Made;
        }
        self.end_tried(made);
        self.state.registers.reset_iterators();
        Drawn::Played
    }

    /// Makes a proposed move, unless it proves not to be legal.
    pub fn make_if_legal(&mut self, id: TemplateId, ends: &mut Ends) -> Drawn {
        let Some(made) = self.try_candidate(self.rules.template(id), Candidate::new(id, *ends)) else {
            self.state.registers.reset_iterators();
            return Drawn::Nothing;
        };
        self.hand_back(made, ends)
    }

    /// Makes a move of a plan, or failing that the last resort.
    pub fn make_one_of(&mut self, plan: &Generate, last_resort: TemplateId, ends: &mut Ends) -> Drawn {
        self.propose_afresh(plan);
        self.candidates.last_resort = Some(last_resort);
        loop {
            match self.draw_candidate(ends) {
                Drawn::Direct(template) => match self.make_if_legal(template, ends) {
                    Drawn::Nothing => self.reject_drawn(),
                    made => return made,
                },
                made => return made,
            }
        }
    }

    pub fn make_forced_pass(&mut self, ends: &mut Ends) -> Drawn {
        self.forget_candidates();
        self.make_last_resort(ends)
    }

    fn make_last_resort(&mut self, ends: &mut Ends) -> Drawn {
        self.make_without_move().map_or(Drawn::Played, |made| self.hand_back(made, ends))
    }

    /// Saves the state before a direct move that may prove not to be legal; false if it must be tried another way.
    #[inline(always)]
    pub fn open_trial(&mut self) -> bool {
        let can_keep = self.can_keep_trial();
        if can_keep {
            self.save_state();
        }
        can_keep
    }

    /// Undoes that move unless it is legal, and says whether it is.
    #[inline(always)]
    pub fn close_trial(&mut self, id: TemplateId) -> bool {
        let is_legal = self.may_stand(self.rules.template(id).guard.as_ref());
        self.release_state(!is_legal);
        is_legal
    }

    /// All that follows the end rules, after any move but a swap.
    pub fn conclude_decision(&mut self, from: Site, to: Site) {
        let kind = if self.get(Register::LastWasPass) == 0 { MoveKind::Move } else { MoveKind::Pass };
        self.conclude(Made { kind, from, to });
        self.state.registers.reset_iterators();
    }
}
