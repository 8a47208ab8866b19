//! Plays legal moves picked at random, making no other move than those that it tries.

use super::candidates::Tally;
use super::flags::RuntimeFlags;
use super::label::Candidate;
use super::template::{FastPath, MoveTemplate, PrimitiveAction};
use super::{Action, Cx, Eval, Move, MoveKind, Phase, Routine, Traits};
use crate::board::Site;
use crate::equipment::Piece;
use crate::state::{Level, PieceAttributes, Register, Slot, tuned};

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
        if let Some(playout) = rules.tiers.code(Routine::Playout) {
            playout(self, moves);
            return self.candidates.withdraw(Tally::default());
        }
        let before = self.get(Register::Moves);
        self.interpret_moves(moves);
        rules.note_interpreted(Routine::Playout, self.get(Register::Moves).abs_diff(before) as usize);
    }

    /// The same, without the back end.
    pub fn interpret_moves(&mut self, moves: usize) {
        self.guessing(moves, |cx| cx.go_on_interpreting(moves));
    }

    /// The same, as part of a longer playout.
    pub fn go_on_interpreting(&mut self, moves: usize) {
        tuned(
            #[inline(always)]
            || self.play_moves(moves),
        );
    }

    #[inline(always)]
    fn play_moves(&mut self, moves: usize) {
        let mut phase = self.phase_of(self.mover());
        for _ in 0..moves {
            if self.state.is_over() || self.has_fault() {
                break;
            }
            self.renew_work();
            self.forget_candidates();
            if self.has_flag(RuntimeFlags::PHASES) {
                phase = self.phase_of(self.mover());
            }
            self.propose_legal_moves(&phase.propose_to_pick);
            loop {
                if self.candidates.count() == 0 {
                    break self.play_without_move();
                }
                let (batch, drawn) = self.candidates.nth(self.chance.pick(self.candidates.count()) as u32);
                if self.play_candidate(phase, drawn) {
                    break;
                }
                self.reject_candidate(batch, drawn.site());
            }
            self.state.registers.reset_iterators();
        }
        self.candidates.withdraw(Tally::default());
    }

    /// Plays the move behind a candidate in full, unless it proves to be none.
    #[inline(always)]
    fn play_candidate(&mut self, phase: &Phase, drawn: Candidate) -> bool {
        let Some(candidate) = self.follow_route(drawn) else { return false };
        let template = self.rules.template(candidate.template());
        match &template.fast_path {
            Some(fast_path)
                if template.guard.is_none() && candidate.is_plain() && !self.has_flag(RuntimeFlags::MOVE_FILTERS) =>
            {
                let Some(choice) = self.choose(template, fast_path, candidate) else { return false };
                let made = self.make_directly(fast_path, candidate, choice).into();
                self.end_or_guess(phase, made);
            }
            _ => {
                let Some(made) = self.try_candidate(template, candidate) else { return false };
                self.end_tried(made);
            }
        }
        true
    }

    /// Tries the candidate that a playout would if it drew `rank`, and says whether it is a move. None past the last.
    #[cfg(test)]
    pub fn play_candidate_of_rank(&mut self, rank: usize) -> Option<bool> {
        let phase = self.phase_of(self.mover());
        self.forget_candidates();
        self.propose_legal_moves(&phase.propose_to_pick);
        let drawn = (rank < self.candidates.count()).then(|| self.candidates.nth(rank as u32).1);
        let is_move = drawn.map(|drawn| self.play_candidate(phase, drawn));
        self.candidates.void = 0;
        self.forget_candidates();
        self.state.registers.reset_iterators();
        is_move
    }

    /// The candidate that one leads to, which is mostly itself.
    #[inline(always)]
    pub(super) fn follow_route(&mut self, candidate: Candidate) -> Option<Candidate> {
        let route = self.rules.template(candidate.template()).route();
        let Some(route) = route.filter(|_| candidate.is_plain()) else {
            return Some(candidate.traced(&self.state.pieces));
        };
        self.state.registers.reset_iterators();
        self.set_site(Register::From, candidate.from());
        route(self).map(|(template, end)| Candidate::new(template, [candidate.from(), end, Site::OFF]))
    }

    #[inline(always)]
    pub(super) fn forget_candidates(&mut self) {
        self.list.clear();
        self.candidates.withdraw(Tally::default());
        self.candidates.last_resort = None;
    }

    #[inline(never)]
    pub(super) fn reject_candidate(&mut self, batch: usize, site: Site) {
        self.candidates.reject(batch, site);
        if !self.spend(1 + self.candidates.since(Tally::default()).len() / 256, &self.rules.origin) {
            self.candidates.withdraw(Tally::default());
        }
    }

    /// Asks what a direct move needs asked beforehand: none if it is no move, or else which consequences it has.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        template: &MoveTemplate,
        fast_path: &FastPath,
        candidate: Candidate,
    ) -> Option<bool> {
        if !fast_path.asks {
            return Some(false);
        }
        self.state.registers.reset_iterators();
        self.set_site(Register::From, candidate.from());
        let choice = fast_path.either.as_ref().is_some_and(|either| either(self));
        template.permits(self, candidate.site()).then_some(choice)
    }

    #[inline(always)]
    pub(super) fn make_directly(&mut self, fast_path: &FastPath, candidate: Candidate, choice: bool) -> Move {
        let to = candidate.site();
        let from = if fast_path.has_two_sites { candidate.from() } else { to };
        match &fast_path.direct.effect {
            Some(effect) => self.begin_with_effect(effect, from, to, candidate.over()),
            None => self.begin_directly(),
        }
        let level = self.carry_out(fast_path.direct.primitive, from, to);
        let FastPath { kind, site_type, .. } = *fast_path;
        let mut head = Move::new(kind).with_levels(level, level);
        (head.from, head.to, head.from_type, head.to_type) = (from, to, site_type, site_type);
        self.record(head, head.is_pass());
        if self.has_flag(RuntimeFlags::TOUCHES) && self.rules.has(Traits::FINAL_SITES) {
            self.touch([(from, Level(0)), (to, Level(0))]);
        }
        self.finish_actions(head, |cx| {
            if let Some(then) = &fast_path.thens[usize::from(choice)] {
                then(cx);
            }
        });
        head
    }

    /// Returns the level that the move is made at.
    #[inline(always)]
    pub fn carry_out(&mut self, primitive: PrimitiveAction, from: Site, to: Site) -> Level {
        let (slot, mut level) = (Slot(to.0 as u32), Level(0));
        match primitive {
            PrimitiveAction::Move if self.has_flag(RuntimeFlags::ROSTERS) => {
                let from = Slot(from.0 as u32);
                self.enact_with_rosters(Action::Move { from, to: slot }, from, slot);
            }
            PrimitiveAction::Move => self.move_top(Slot(from.0 as u32), slot, PieceAttributes::NONE),
            PrimitiveAction::Add(register, offset) => {
                // Of all the primitives, only this may end on a site that does not exist.
                let (piece, slot) =
                    (Piece((self.get(register) + offset) as u16), self.rules.layout.own_space().slot(to));
                if self.has_flag(RuntimeFlags::SITE_EXTRAS) && self.state.pieces.is_stacking() {
                    level = Level(self.state.pieces.top(slot).count);
                    if !self.has_flag(RuntimeFlags::ROSTERS) && self.stack_plainly(slot, piece) {
                        return level;
                    }
                }
                if self.has_flag(RuntimeFlags::ROSTERS) {
                    self.enact_with_rosters(Action::add(slot, piece), slot, slot);
                } else {
                    self.add(slot, piece, 1, PieceAttributes::NONE);
                }
            }
            PrimitiveAction::Remove => self.perform(Action::remove(slot)),
            PrimitiveAction::Select { .. } => {}
            PrimitiveAction::Pass => return level,
        }
        if self.has_flag(RuntimeFlags::DICE) {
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

    /// Makes the move behind a candidate, up to the end rules, unless it proves not to be legal.
    #[inline(never)]
    pub(super) fn try_candidate(&mut self, template: &MoveTemplate, candidate: Candidate) -> Option<Made> {
        let (listed, guard) = (self.list.mark(), template.guard.as_ref());
        let is_tried = (guard.is_some() || self.has_restrictions()) && self.can_keep_trial();
        let is_free = guard.is_none() && !self.has_flag(RuntimeFlags::MOVE_FILTERS);
        if let Some(fast_path) = template.fast_path.as_ref().filter(|_| (is_tried || is_free) && candidate.is_plain()) {
            let choice = self.choose(template, fast_path, candidate)?;
            let make = |cx: &mut Self| cx.make_directly_apart(fast_path, candidate, choice);
            return if is_free { Some(make(self)) } else { self.try_on(guard, make) };
        }
        if self.materialise(&[-1; Register::ITERATORS], candidate, guard.is_some().into()) {
            if is_free {
                return Some(self.make_listed(self.list.since(listed).start, template.follows_roll.then_some(false)));
            }
            let head = self.list.get(self.list.since(listed).start);
            if is_tried && !head.is_pass() {
                if self.try_on(guard, |cx| cx.apply_recorded(head)).is_some() {
                    return Some(head.into());
                }
            } else if guard.is_none_or(|guard| self.holds_after(head, guard)) && self.admit(listed) {
                return Some(self.make_listed(self.list.since(listed).start, template.follows_roll.then_some(false)));
            }
        }
        self.list.truncate(listed);
        None
    }

    #[inline(never)]
    fn make_directly_apart(&mut self, fast_path: &FastPath, candidate: Candidate, choice: bool) -> Made {
        self.make_directly(fast_path, candidate, choice).into()
    }

    fn make_listed(&mut self, index: usize, is_stalemated: Option<bool>) -> Made {
        self.make(self.list.get(index), is_stalemated)
    }

    /// Before a pass it is asked whether the mover is stalemated, unless that is known.
    #[inline(always)]
    fn make(&mut self, head: Move, is_stalemated: Option<bool>) -> Made {
        self.state.flag_player(Register::Stalemated, self.mover(), is_stalemated == Some(true));
        self.prepare_move(head.is_pass() && is_stalemated.is_none());
        self.apply_recorded_inline(head);
        head.into()
    }

    /// Whether applying a move to test it gives just the state that playing it would.
    pub(super) fn can_keep_trial(&self) -> bool {
        !self.has_flag(RuntimeFlags::REPLAYS)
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
        let holds = guard.is_none_or(|guard| {
            let iterators = self.state.registers.iterators();
            let holds = self.keeping([Register::Next, Register::Stalemated], |cx| cx.ask_afterwards(guard));
            self.state.registers.set_iterators(iterators);
            holds
        });
        holds && !self.rules.meta.no_repeat.is_some_and(|kind| self.repeats(kind))
    }

    #[inline(never)]
    pub(super) fn end_tried(&mut self, made: Made) {
        self.end_or_guess(self.phase_of(self.mover()), made);
    }

    #[cold]
    fn play_without_move(&mut self) {
        self.make_without_move().into_iter().for_each(|made| self.end_made(made));
    }

    /// Makes a pass once no candidate is left. If it was a wrong guess that the mover has a move, it plays one in full.
    pub(super) fn make_without_move(&mut self) -> Option<Made> {
        if self.take_back_guess() {
            self.go_on_interpreting(1);
            return None;
        }
        Some(self.pass_instead())
    }

    fn pass_instead(&mut self) -> Made {
        self.state.registers.reset_iterators();
        let last_resort = self.candidates.last_resort;
        last_resort
            .and_then(|template| {
                self.try_candidate(self.rules.template(template), Candidate::new(template, [Site::OFF; 3]))
            })
            .unwrap_or_else(|| {
                let would_agree = !self.has_flag(RuntimeFlags::MOVE_FILTERS | RuntimeFlags::DICE | RuntimeFlags::SWAP)
                    && !self.rules.has(Traits::CHANCE);
                self.make(Move::new(MoveKind::Pass).decided(true), would_agree.then_some(true))
            })
    }
}
