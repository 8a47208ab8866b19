//! Applying a move: its actions, then its consequences.

use super::flags::RuntimeFlags;
use super::move_list::ThenChain;
use super::{Action, Cx, Mark, Move, MoveKind, ThenId, Traits};
use crate::board::Site;
use crate::state::{Level, List, Register, Slot};

impl Cx<'_> {
    #[inline(always)]
    pub fn run_then(&mut self, then: ThenId) {
        self.rules.thens[then.0 as usize](self);
    }

    /// Gives the moves since `mark` a consequence that is written around them.
    #[inline(always)]
    pub fn follow_with(&mut self, mark: Mark, then: ThenId) {
        self.list.attach(mark, then);
        if self.rules.has(Traits::ECHOES) {
            self.list.attach_echo(mark, then);
        }
    }

    #[inline]
    fn run_thens(&mut self, chain: ThenChain) {
        if let Some((then, earlier)) = self.list.link(chain) {
            if !earlier.is_empty() {
                self.run_thens(earlier);
            }
            self.run_then(then);
        }
    }

    /// Applies a move as a side effect: it does not become the last move.
    #[inline]
    pub fn apply(&mut self, head: Move) {
        self.perform_actions(head.tape());
        self.run_thens(head.thens);
    }

    /// Performs the actions written since `mark`, and drops them from the tape.
    #[inline(always)]
    pub fn perform_since(&mut self, mark: Mark) {
        if self.list.has_written(mark) {
            self.perform_written(mark);
        }
    }

    fn perform_written(&mut self, mark: Mark) {
        self.perform_actions(self.list.seal(mark.draft(), Move::new(MoveKind::Other)).tape());
        self.list.truncate(mark);
    }

    /// Applies each move listed since `mark`, and drops them from the list.
    #[inline]
    pub fn apply_since(&mut self, mark: Mark) {
        for index in self.list.since(mark) {
            self.apply(self.list.get(index));
        }
        self.list.truncate(mark);
    }

    /// Applies a move and makes it the last move. The turn does not pass, and no end rule runs.
    pub fn apply_recorded(&mut self, head: Move) {
        self.apply_recorded_inline(head);
    }

    /// For a move that has just been listed. Reading it field by field spares a copy, which would stall.
    #[inline(always)]
    pub(super) fn apply_recorded_inline(&mut self, head: Move) {
        self.begin_actions();
        self.perform_actions(head.tape());
        self.record(head, head.is_pass());
        self.finish_actions(head, |cx| cx.run_thens(head.thens));
    }

    #[inline(always)]
    pub(super) fn begin_actions(&mut self) {
        self.set(Register::NextChosen, 0);
        if self.has_flag(RuntimeFlags::TOUCHES) {
            self.set_site(Register::TouchedFrom, Site::OFF);
            self.set_site(Register::TouchedTo, Site::OFF);
            if self.has_flag(RuntimeFlags::TRAILS)
                && let Some(lists) = self.rules.stores.touched
            {
                lists.into_iter().for_each(|list| self.state.clear_list(list));
            }
        }
    }

    /// What follows the actions of a move that has been recorded.
    #[inline(always)]
    pub(super) fn finish_actions(&mut self, head: Move, consequences: impl FnOnce(&mut Self)) {
        self.record_details(head);
        consequences(self);
        self.record_details(head);
        if self.has_flag(RuntimeFlags::DEFERRED_CAPTURES) && self.get(Register::NextChosen) == 0 {
            self.remove_deferred();
        }
    }

    /// Runs `body`, and returns `head` with the actions that were performed as its own, and no consequences.
    pub fn freeze(&mut self, head: Move, body: impl FnOnce(&mut Self)) -> Move {
        let (first, outer) = (self.log.len(), std::mem::replace(&mut self.logging, true));
        body(self);
        self.logging = outer;
        let frozen = self.list.frozen(head, &self.log[first..]);
        if !outer {
            self.log.truncate(first);
        }
        frozen
    }

    /// A move with all that it would do, were it played now, as its actions.
    pub fn with_consequences(&mut self, head: Move) -> Move {
        if self.list.is_plain(head) && self.rules.stores.deferred_captures.is_none()
            || !self.descend(&self.rules.origin)
        {
            return head;
        }
        self.probe(|cx| cx.freeze(head, |cx| cx.make_move(head)))
    }

    #[inline(always)]
    pub(super) fn record(&mut self, head: Move, is_pass: bool) {
        use Register::*;
        let registers = &mut self.state.registers;
        (registers[LastFrom], registers[LastTo]) = (head.from.0, head.to.0);
        (registers[LastLevelFrom], registers[LastLevelTo]) = (head.from_level.0, head.to_level.0);
        (registers[LastFromType], registers[LastToType]) = (head.from_type as i32, head.to_type as i32);
        registers[LastWasPass] = is_pass.into();
        registers[Moves] += 1;
        if registers[RunMover] == registers[Mover] {
            registers[RunLength] += 1;
            return;
        }
        // Ludii takes an earlier turn for a pass if it starts with one and has at most one move more.
        if registers[RunBeganWithPass] | registers[PassedRuns] != 0 {
            let passed = registers[RunBeganWithPass] != 0 && registers[RunLength] <= 2;
            registers[PassedRuns] = if passed { registers[PassedRuns] + 1 } else { 0 };
        }
        (registers[EarlierMover], registers[RunMover]) = (registers[RunMover], registers[Mover]);
        (registers[RunLength], registers[RunBeganWithPass]) = (1, is_pass.into());
        registers[RunFrom] = head.from.0;
    }

    #[inline(always)]
    fn record_details(&mut self, head: Move) {
        use Register::*;
        if !self.has_flag(RuntimeFlags::TOUCHES) {
            return;
        }
        let pairs = [
            (FinalFrom, TouchedFrom),
            (FinalTo, TouchedTo),
            (FinalLevelFrom, TouchedLevelFrom),
            (FinalLevelTo, TouchedLevelTo),
        ];
        for (last, touched) in pairs {
            self.set(last, self.get(touched));
        }
        if self.has_flag(RuntimeFlags::TRAILS) {
            self.record_passed_over(head);
        }
    }

    #[cold]
    fn record_passed_over(&mut self, head: Move) {
        if let Some(between) = self.rules.stores.between {
            let between = self.state.list_mut(between);
            between.clear();
            between.extend(self.list.passed_over(head).map(|site| site.0));
        }
    }

    pub fn remove_deferred(&mut self) {
        let is_due = |&deferred_captures: &List| self.state.list_bits(deferred_captures) != Some(0);
        let Some(deferred_captures) = self.rules.stores.deferred_captures.filter(is_due) else { return };
        let level = if self.state.pieces.is_stacking() { Level(0) } else { Level::TOP };
        // These removals count as the start of the move, so they are not where it ended.
        while let Some(site) = self.state.list_mut(deferred_captures).pop() {
            self.perform(Action::Remove { at: Slot(site as u32), level });
        }
    }

    /// Whether each player's last turn was a pass.
    #[inline]
    pub fn all_passed(&self) -> bool {
        let players = self.equipment().players as i32;
        self.get(Register::LastWasPass) != 0
            && (players == 1
                || self.get(Register::RunMover) == self.get(Register::Mover)
                    && self.get(Register::RunLength) == 1
                    && self.get(Register::PassedRuns) >= players - 1)
    }
}

impl super::MoveList {
    /// The sites that a move passes over. Empty unless the game has [`Traits::BETWEEN`].
    pub fn passed_over(&self, head: Move) -> impl Iterator<Item = Site> {
        self.actions(head).iter().filter_map(|action| match action {
            Action::Between(site) => Some(*site),
            _ => None,
        })
    }
}
