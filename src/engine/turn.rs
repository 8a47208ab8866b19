//! The turn loop: the set-up, the legal moves, and all that follows a move.

use super::flags::RuntimeFlags;
use super::playout::Made;
use super::{Action, Cx, EndRule, Generate, Mark, Move, MoveKind, Phase, TemplateId, Traits};
use crate::equipment::Player;
use crate::state::{List, PhaseId, Register, SiteSet};

/// The language draws a game after this many turns for each player, or this many moves.
pub const TURN_LIMIT: i32 = 1250;
pub const MOVE_LIMIT: i32 = 10_000;

/// What `Register::DecidingRule` holds once the limit has drawn a game.
const DECIDED_BY_LIMIT: i32 = -2;

/// A game is drawn when it has lasted this many turns, of all players together, or this many moves.
#[derive(Clone, Copy, Debug)]
pub struct LengthLimit {
    pub turns: i32,
    pub moves: i32,
}

impl LengthLimit {
    pub fn standard(players: usize) -> Self {
        Self { turns: TURN_LIMIT * players as i32, moves: MOVE_LIMIT }
    }

    pub fn is_standard(self) -> bool {
        self.turns != i32::MAX
    }

    /// However many turns they take.
    pub fn of_moves(moves: u32) -> Self {
        Self { turns: i32::MAX, moves: moves.try_into().unwrap_or(i32::MAX) }
    }
}

impl<'r> Cx<'r> {
    /// Goes back to an empty board, before the set-up.
    pub fn clear(&mut self) {
        let rules = self.rules;
        self.state.clone_from(self.empty.get_or_insert_with(|| Box::new(rules.empty_state())));
        self.history.truncate((0, 0));
        self.filter = Default::default();
        self.list.truncate(Mark::default());
    }

    pub(super) fn start_game(&mut self) {
        let rules = self.rules;
        self.clear();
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
        if rules.has(Traits::SIMULTANEOUS) {
            self.open_round();
        }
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
            phases => phases.get(usize::from(self.state.seat(player).phase.0)).unwrap_or_else(|| Phase::unwritten()),
        }
    }

    #[inline(always)]
    pub(super) fn propose_legal_moves(&mut self, propose: &Generate) {
        propose(self, &SiteSet::EMPTY);
        if let Some(partner) = self.swap_partner() {
            self.propose_swap(partner);
        }
    }

    /// Who the mover may change colours with now.
    #[inline(always)]
    pub(super) fn swap_partner(&self) -> Option<Player> {
        self.is_time_to_swap().then(|| self.last_other_mover()).filter(|&partner| partner != Player(-1))
    }

    #[cold]
    fn propose_swap(&mut self, partner: Player) {
        let mark = self.list.mark();
        self.list_swap_of(self.mover(), partner);
        self.propose_listed(TemplateId::PLAIN, mark);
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
    pub(super) fn list_legal_moves(&mut self) {
        if self.state.is_over() {
            return;
        }
        let mark = self.list.mark();
        self.list_candidates(|cx| cx.propose_legal_moves(&cx.phase_of(cx.mover()).propose), Self::admit);
        self.complete_list(mark);
    }

    /// [`Self::list_legal_moves`] for a rule that looks ahead. It also clears the mover's stalemate.
    pub fn look_at_legal_moves(&mut self) {
        if !self.state.is_over() {
            self.list_legal_moves();
            self.clear_stalemate();
        }
    }

    /// Adds a forced pass, unless a move was listed since `mark`.
    pub(super) fn complete_list(&mut self, mark: Mark) {
        if !self.list.grew(mark) {
            self.list_forced_pass();
        }
    }

    /// Called once a move is chosen, and not as moves are listed: `(no Moves Mover)` reads the flag, and a position must
    /// list the same moves each time.
    #[inline(always)]
    pub(super) fn clear_stalemate(&mut self) {
        if self.get(Register::Stalemated) != 0 {
            self.state.flag_player(Register::Stalemated, self.mover(), false);
        }
    }

    /// Adds the moves of the mover's `play` to the list, with no regard for the meta rules.
    pub fn list_play_moves(&mut self) {
        self.list_candidates(|cx| (cx.phase_of(cx.mover()).propose)(cx, &SiteSet::EMPTY), |_, _| true);
    }

    pub fn list_forced_pass(&mut self) {
        self.list.finish(self.list.draft(), Move::new(MoveKind::Pass).decided(true));
    }

    #[inline(always)]
    pub(super) fn is_time_to_swap(&self) -> bool {
        self.has_flag(RuntimeFlags::SWAP) && self.get(Register::Moves) == self.equipment().players as i32 - 1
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
        self.has_flag(RuntimeFlags::MOVE_FILTERS) && (self.rules.meta.no_repeat.is_some() || self.rules.meta.no_suicide)
    }

    /// Whether a move breaks neither `(no Repeat)` nor `(no Suicide)`.
    pub fn is_allowed(&mut self, head: Move) -> bool {
        let meta = &self.rules.meta;
        !(meta.no_repeat.is_some_and(|kind| self.would_repeat(head, kind)) || meta.no_suicide && self.would_lose(head))
    }

    fn would_lose(&mut self, head: Move) -> bool {
        let mover = self.mover();
        self.descend_for("no Suicide")
            && self.spend(1, &self.rules.origin)
            && self.probe(|cx| {
                cx.play(head);
                cx.state.players(Register::Lost).contains(mover)
            })
    }

    /// Works out whether the mover has nothing to play, and stores the answer.
    #[inline(always)]
    pub fn update_stalemate(&mut self) {
        if !self.active().is_empty() {
            let can_move = self.is_time_to_swap() || (self.phase_of(self.mover()).can_play)(self);
            self.state.flag_player(Register::Stalemated, self.mover(), !can_move);
        }
    }

    /// [`Self::make_move`], for a move that the mover has chosen and no rule is merely trying.
    pub fn make_chosen_move(&mut self, head: Move) {
        self.clear_stalemate();
        self.make_move(head);
    }

    /// Applies a move as a player's, up to but not including the end rules.
    pub fn make_move(&mut self, head: Move) {
        self.prepare_move(head.is_pass());
        self.apply_recorded(head);
    }

    #[inline(always)]
    pub(super) fn prepare_move(&mut self, is_pass: bool) {
        self.set(Register::Decided, -1);
        if is_pass && !self.state.players(Register::Stalemated).contains(self.mover()) && self.descend_for("move Pass")
        {
            self.update_stalemate();
        }
        if self.has_flag(RuntimeFlags::PENDING)
            && let Some(pending) = self.rules.stores.pending
        {
            self.state.clear_list(pending);
        }
    }

    /// Plays a move in full: its consequences, the end rules, and the change of phase and of turn.
    #[inline]
    pub fn play(&mut self, head: Move) {
        self.make_move(head);
        self.end_move(head);
    }

    pub fn end_move(&mut self, head: Move) {
        self.end_made(head.into());
    }

    #[inline(never)]
    pub(super) fn end_made(&mut self, made: Made) {
        self.end_move_in(self.phase_of(self.mover()), made);
    }

    /// All that follows a move that was made in a phase.
    #[inline(always)]
    pub(super) fn end_move_in(&mut self, phase: &Phase, made: Made) {
        self.judge(&phase.end);
        self.judge(&self.rules.end);
        self.conclude(made);
    }

    /// All that follows the end rules.
    #[inline(always)]
    pub(super) fn conclude(&mut self, made: Made) {
        if self.state.is_over() || self.has_reached_limit() {
            self.close_game();
        } else {
            if self.has_flag(RuntimeFlags::PHASES | RuntimeFlags::HISTORY | RuntimeFlags::VISITED) {
                self.keep_records(made);
            }
            self.pass_turn(made.kind);
        }
        self.set(Register::Counter, self.get(Register::Counter).wrapping_add(1));
    }

    /// Follows the last move of a game, and draws it if the rules have not ended it.
    #[cold]
    fn close_game(&mut self) {
        if !self.state.is_over() {
            self.stop_at_limit();
        }
        self.set(Register::Prev, self.mover().0);
        self.keep_history();
    }

    pub(super) fn stop_at_limit(&mut self) {
        self.draw();
        self.set(Register::DecidingRule, DECIDED_BY_LIMIT);
    }

    /// Phases come first, since their conditions must not find this move in the history or among the visited sites.
    #[inline(always)]
    fn keep_records(&mut self, made: Made) {
        if self.has_flag(RuntimeFlags::PHASES) && self.get(Register::PhasesSettled) == 0 {
            self.change_phases();
        }
        self.keep_history();
        if let Some(visited) = self.rules.stores.visited {
            self.note_visits(visited, made);
        }
    }

    #[inline(always)]
    fn keep_history(&mut self) {
        if self.has_flag(RuntimeFlags::HISTORY) {
            self.remember_position(self.rules.traits);
        }
    }

    #[inline(never)]
    fn note_visits(&mut self, visited: List, made: Made) {
        if !self.moves_again() {
            return self.state.clear_list(visited);
        }
        for site in [made.from, made.to].into_iter().filter(|site| site.0 >= 0) {
            self.append_once(visited, site.0);
        }
    }

    #[inline(always)]
    fn moves_again(&self) -> bool {
        self.get(Register::Next) == self.get(Register::Mover)
    }

    /// Makes the next player the mover.
    #[inline(always)]
    fn pass_turn(&mut self, kind: MoveKind) {
        use Register::{Mover, MovesThisTurn, Next, PassesInARow, Prev, Turns};
        // After a swap the same colour moves again, but in other hands.
        let continues = self.moves_again() && kind != MoveKind::Swap;
        let following = self.following(Player(self.get(Next)));
        let registers = &mut self.state.registers;
        (registers[Prev], registers[Mover], registers[Next]) = (registers[Mover], registers[Next], following.0);
        registers[Turns] += i32::from(!continues);
        registers[MovesThisTurn] = if continues { registers[MovesThisTurn] + 1 } else { 0 };
        registers[PassesInARow] = if kind == MoveKind::Pass { registers[PassesInARow] + 1 } else { 0 };
    }

    #[inline(always)]
    pub fn has_reached_limit(&self) -> bool {
        self.get(Register::Turns) >= self.rules.limit.turns || self.get(Register::Moves) >= self.rules.limit.moves
    }

    /// False of a game that its rules ended on the last move that the limit allows.
    pub fn was_stopped_by_limit(&self) -> bool {
        self.get(Register::DecidingRule) == DECIDED_BY_LIMIT
    }

    #[inline(always)]
    fn judge(&mut self, end: &Option<Box<[EndRule]>>) {
        let Some(rules) = end else { return };
        if self.state.is_over() {
            return;
        }
        for rule in rules {
            if (rule.test)(self) {
                (rule.conclude)(self);
            }
        }
        self.set(Register::FreshLosses, 0);
        self.draw_if_all_passed();
    }

    #[inline(always)]
    pub fn draw_if_all_passed(&mut self) {
        if self.all_passed() && !self.state.is_over() && !self.rules.has(Traits::PASSES_GO_ON) {
            self.draw();
        }
    }
}
