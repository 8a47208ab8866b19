//! The turn loop: the set-up, the legal moves, and all that follows a move.

use super::playout::Made;
use super::{Action, Cx, Eval, MakerId, Mark, Move, MoveKind, Phase, Plan, Traits};
use crate::equipment::Player;
use crate::state::{PhaseId, Register, SiteSet, State};

/// A game is drawn after this many turns for each player, or this many moves.
pub const TURN_LIMIT: i32 = 1250;
pub const MOVE_LIMIT: i32 = 10_000;

impl<'r> Cx<'r> {
    /// Sets up a new game.
    pub fn start(&mut self) {
        let rules = self.rules;
        self.state = State::new(&rules.layout, rules.has(Traits::STACKING), rules.has(Traits::REPETITION));
        self.history.truncate((0, 0));
        self.list.truncate(Mark::default());
        for player in self.equipment().all_players().iter() {
            let first = rules.phases.iter().position(|phase| phase.owner.is_none_or(|owner| owner == player));
            self.state.update_seat(player, |seat| seat.phase = PhaseId(first.unwrap_or(0) as u16));
        }
        // Until something is placed, Ludii takes the time before the game for a round of passes.
        self.set(Register::RunBeganWithPass, 1);
        self.set(Register::PassedRuns, self.equipment().players as i32);
        if let Some(start) = &rules.start {
            start(self);
        }
        self.total_dice();
        self.remember_position(rules.traits & (Traits::POSITIONS_IN_GAME | Traits::POSITIONS_IN_TURN));
    }

    /// Performs an action of the set-up, which the rules then see as the last move.
    pub fn set_up(&mut self, action: Action) {
        self.perform(action);
        self.total_dice();
        let ends = action.ends().map(|ends| ends.map(|(slot, _)| self.rules.layout.site(slot).0));
        let [from, to] = ends.unwrap_or([-1; 2]);
        for (register, value) in [
            (Register::LastFrom, from),
            (Register::FinalFrom, from),
            (Register::LastTo, to),
            (Register::FinalTo, to),
            (Register::LastLevelFrom, 0),
            (Register::LastLevelTo, 0),
            (Register::RunMover, 0),
            (Register::RunBeganWithPass, 0),
        ] {
            self.set(register, value);
        }
    }

    #[inline(always)]
    pub fn phase_of(&self, player: Player) -> &'r Phase {
        match self.rules.phases.as_slice() {
            [only] => only,
            phases => &phases[usize::from(self.state.seat(player).phase.0)],
        }
    }

    #[inline(always)]
    pub(super) fn offer_legal_moves(&mut self, offer: &Plan) {
        offer(self, &SiteSet::EMPTY);
        if self.is_time_to_swap() {
            self.offer_swap();
        }
    }

    #[cold]
    fn offer_swap(&mut self) {
        if self.last_other_mover() != Player(-1) {
            let mark = self.list.mark();
            self.list_swap_of(self.mover(), self.last_other_mover());
            self.offer_listed(MakerId::PLAIN, mark);
        }
    }

    /// Holds the move at the end of the list to the meta rules.
    #[inline(always)]
    pub(super) fn admit(&mut self, listed: Mark) -> bool {
        let (meta, index) = (&self.rules.meta, self.list.since(listed).start);
        if meta.vetoes.iter().any(|veto| veto(self, self.list.get(index))) {
            return false;
        }
        meta.afterwards.iter().for_each(|&then| self.list.attach(listed, then));
        !self.has_restrictions() || self.is_allowed(self.list.get(index))
    }

    /// Adds the legal moves to the list: a forced pass if there is no other, and none once the game is over.
    pub fn list_legal_moves(&mut self) {
        if self.state.is_over() {
            return;
        }
        let (mark, round) = (self.list.mark(), self.open_offers());
        self.offer_legal_moves(&self.phase_of(self.mover()).offer);
        self.list_offers(&round, mark, Self::admit);
        self.close_offers(round);
        if !self.list.grew(mark) {
            self.list_forced_pass();
        }
        self.clear_stalemate();
    }

    #[inline(always)]
    pub(super) fn clear_stalemate(&mut self) {
        if self.get(Register::Stalemated) != 0 {
            self.state.flag_player(Register::Stalemated, self.mover(), false);
        }
    }

    /// Adds the moves of the mover's `play` to the list, with no regard for the meta rules.
    pub fn list_play_moves(&mut self) {
        let (mark, round) = (self.list.mark(), self.open_offers());
        (self.phase_of(self.mover()).offer)(self, &SiteSet::EMPTY);
        self.list_offers(&round, mark, |_, _| true);
        self.close_offers(round);
    }

    pub fn list_forced_pass(&mut self) {
        self.list.finish(self.list.draft(), Move::new(MoveKind::Pass).decided(true));
    }

    #[inline(always)]
    pub(super) fn is_time_to_swap(&self) -> bool {
        self.rules.meta.swap && self.get(Register::Moves) == self.equipment().players as i32 - 1
    }

    /// Lists the move by which two players change colours. The same colour then moves again.
    pub fn list_swap_of(&mut self, a: Player, b: Player) {
        let draft = self.list.draft();
        self.list.write(Action::Swap(a, b));
        self.list.write(Action::SetNext(self.mover()));
        self.list.finish(draft, Move::new(MoveKind::Swap).decided(true));
    }

    /// Who last moved, other than the mover: nobody for the set-up, and -1 if there was none.
    pub fn last_other_mover(&self) -> Player {
        let latest = self.get(Register::RunMover);
        Player(if latest == self.mover().0 { self.get(Register::EarlierMover) } else { latest })
    }

    /// Whether a meta rule can forbid a move for what it leads to.
    #[inline(always)]
    pub fn has_restrictions(&self) -> bool {
        self.rules.meta.no_repeat.is_some() || self.rules.meta.no_suicide
    }

    /// Whether a move breaks neither `(no Repeat)` nor `(no Suicide)`.
    pub fn is_allowed(&mut self, head: Move) -> bool {
        let meta = &self.rules.meta;
        !(meta.no_repeat.is_some_and(|kind| self.would_repeat(head, kind)) || meta.no_suicide && self.would_lose(head))
    }

    fn would_lose(&mut self, head: Move) -> bool {
        let mover = self.mover();
        self.descend(&self.rules.origin)
            && self.probe(|cx| {
                cx.play(head);
                cx.state.players(Register::Lost).contains(mover)
            })
    }

    /// Works out whether the mover has nothing to play, and stores the answer.
    #[inline]
    pub fn update_stalemate(&mut self) {
        if !self.active().is_empty() {
            let can_move = self.is_time_to_swap() || (self.phase_of(self.mover()).can_play)(self);
            self.state.flag_player(Register::Stalemated, self.mover(), !can_move);
        }
    }

    /// Applies a move as a player's, up to but not including the end rules.
    pub fn make_move(&mut self, head: Move) {
        self.prepare_move(head.is_pass());
        self.apply_recorded(head);
    }

    #[inline(always)]
    pub(super) fn prepare_move(&mut self, is_pass: bool) {
        self.set(Register::Decided, -1);
        if is_pass && !self.state.players(Register::Stalemated).contains(self.mover()) {
            self.update_stalemate();
        }
        if let Some(pending) = self.rules.stores.pending {
            self.state.list_mut(pending).clear();
        }
    }

    /// Plays a move in full: its consequences, the end rules, and the change of phase and of turn.
    #[inline]
    pub fn play(&mut self, head: Move) {
        self.make_move(head);
        self.end_move(head);
    }

    pub fn end_move(&mut self, head: Move) {
        self.end_move_inline(head.into());
    }

    #[inline(always)]
    pub(super) fn end_move_inline(&mut self, head: Made) {
        let mover = self.mover();
        let has_phases = self.rules.phases.len() > 1;
        self.judge(&self.phase_of(mover).end);
        self.judge(&self.rules.end);
        if self.get(Register::Moves) + 1 >= TURN_LIMIT && self.has_reached_limit() && !self.state.is_over() {
            self.draw();
        }
        if self.state.is_over() {
            self.set(Register::Prev, mover.0);
        } else if has_phases && self.get(Register::PhasesSettled) == 0 {
            self.change_phases();
        }
        self.state.registers[Register::Counter] = self.get(Register::Counter).wrapping_add(1);
        if self.rules.has(Traits::REPETITION) {
            self.remember_position(self.rules.traits);
        }
        if !self.state.is_over() {
            self.pass_turn(head);
        }
    }

    #[inline(always)]
    pub fn has_reached_limit(&self) -> bool {
        self.get(Register::Turns) >= TURN_LIMIT * self.equipment().players as i32
            || self.get(Register::Moves) >= MOVE_LIMIT
    }

    #[inline(always)]
    fn judge(&mut self, end: &Option<Eval<()>>) {
        let Some(end) = end.as_ref().filter(|_| !self.state.is_over()) else { return };
        end(self);
        self.set(Register::FreshLosses, 0);
        if self.all_passed() && !self.state.is_over() && !self.rules.has(Traits::PASSES_GO_ON) {
            self.draw();
        }
    }

    fn change_phases(&mut self) {
        let everyone = self.equipment().shared();
        let mut settled = None;
        let is_final = self.equipment().all_players().iter().all(|player| self.phase_of(player).next.is_empty());
        self.set(Register::PhasesSettled, is_final.into());
        for player in self.equipment().all_players().iter() {
            // Rules for everyone that have just failed for one player fail for the next too.
            let phase = self.state.seat(player).phase;
            if settled.replace(phase) == Some(phase) && self.phase_of(player).changes_together {
                continue;
            }
            for rule in &self.phase_of(player).next {
                let who = (rule.who)(self);
                if (who == everyone || who == player) && (rule.when)(self) {
                    let current = self.state.seat(if who == everyone { self.mover() } else { who }).phase;
                    let following = PhaseId((current.0 + 1) % self.rules.phases.len() as u16);
                    self.state.update_seat(player, |seat| seat.phase = rule.target.unwrap_or(following));
                    settled = None;
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn pass_turn(&mut self, head: Made) {
        use Register::{Mover, MovesThisTurn, Next, PassesInARow, Prev, Turns};
        let (mover, next) = (self.get(Mover), self.get(Next));
        if let Some(visited) = self.rules.stores.visited {
            let visited = self.state.list_mut(visited);
            if mover != next {
                visited.clear();
            }
            for site in [head.from.0, head.to.0] {
                if mover == next && site >= 0 && !visited.contains(&site) {
                    visited.push(site);
                }
            }
        }
        let following = self.following(Player(next));
        let registers = &mut self.state.registers;
        (registers[Prev], registers[Mover], registers[Next]) = (mover, next, following.0);
        let goes_on = mover == next && head.kind != MoveKind::Swap;
        registers[MovesThisTurn] = if goes_on { registers[MovesThisTurn] + 1 } else { 0 };
        registers[Turns] += i32::from(!goes_on);
        registers[PassesInARow] = if head.kind == MoveKind::Pass { registers[PassesInARow] + 1 } else { 0 };
    }
}
