//! The loop of a playout in separate steps, for a back end that takes some of them itself.

use super::label::Candidate;
use super::playout::Made;
use super::{Cx, Generate, MoveKind, TemplateId};
use crate::board::Site;
use crate::state::SiteSet;

pub enum Drawn {
    /// No candidate is left.
    Nothing,
    /// A move that has no fast path, and so has been played in full.
    Played,
    /// A move to be made: from, to and over.
    Direct(TemplateId, [Site; 3]),
}

impl Cx<'_> {
    #[inline(always)]
    pub fn propose_afresh(&mut self, plan: &Generate) {
        self.forget_candidates();
        plan(self, &SiteSet::EMPTY);
    }

    /// Withdraws the candidate that was drawn last.
    pub fn reject_drawn(&mut self) {
        let (batch, site) = self.candidates.drawn;
        self.reject_candidate(batch, site);
    }

    #[inline(always)]
    pub fn draw_candidate(&mut self) -> Drawn {
        while self.candidates.count() != 0 {
            let (batch, drawn) = self.candidates.nth(self.chance.pick(self.candidates.count()) as u32);
            let Some(candidate) = self.follow_route(drawn) else {
                self.reject_candidate(batch, drawn.site());
                continue;
            };
            let template = self.rules.template(candidate.template());
            if template.fast_path.is_some() && candidate.is_plain() {
                self.candidates.drawn = (batch, drawn.site());
                return Drawn::Direct(candidate.template(), [candidate.from(), candidate.site(), candidate.over()]);
            }
            if let Some(made) = self.try_candidate(template, candidate) {
                self.end_drawn(made);
                return Drawn::Played;
            }
            self.reject_candidate(batch, drawn.site());
        }
        if self.candidates.last_resort.is_none() {
            return Drawn::Nothing;
        }
        self.play_without_move();
        self.tidy_up();
        Drawn::Played
    }

    fn end_drawn(&mut self, made: Made) {
        self.end_tried(made);
        self.tidy_up();
    }

    fn tidy_up(&mut self) {
        self.forget_candidates();
        self.state.registers.reset_iterators();
    }

    /// Plays a proposed move in full, unless it proves not to be legal.
    pub fn play_if_legal(&mut self, id: TemplateId, sites: [Site; 3]) -> bool {
        let made = self.try_candidate(self.rules.template(id), Candidate::new(id, sites));
        self.state.registers.reset_iterators();
        made.map(|made| self.end_drawn(made)).is_some()
    }

    /// Plays a move of a plan in full, or failing that the last resort.
    pub fn play_one_of(&mut self, plan: &Generate, last_resort: TemplateId) {
        self.propose_afresh(plan);
        self.candidates.last_resort = Some(last_resort);
        while let Drawn::Direct(template, sites) = self.draw_candidate()
            && !self.play_if_legal(template, sites)
        {
            self.reject_drawn();
        }
    }

    pub fn play_forced_pass(&mut self) {
        self.forget_candidates();
        self.play_without_move();
        self.tidy_up();
    }

    /// Saves the state before a direct move that may prove not to be legal; false if it must be tried another way.
    #[inline(always)]
    pub fn open_trial(&mut self) -> bool {
        let can_keep = self.can_keep_trial();
        if can_keep {
            self.save_state();
            self.state.save_numbers();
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

    /// All that follows the end rules, after a direct move.
    pub fn conclude_decision(&mut self, from: Site, to: Site) {
        self.conclude(Made { kind: MoveKind::Move, from, to });
        self.state.registers.reset_iterators();
    }
}
