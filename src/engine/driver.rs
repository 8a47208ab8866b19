//! The steps that a caller drives a game by. Each has its own allowance of work, and reports a fault in the rules.

use super::{Cx, Mark, Move, MoveList, OwnedMove, Rules};
use crate::diagnostic::Diagnostic;
use crate::state::{Chance, State};

pub type Played<T> = Result<T, Box<Diagnostic>>;

impl<'r> Cx<'r> {
    /// A game at its start.
    pub fn begin(rules: &'r Rules, chance: Chance) -> Played<Self> {
        let mut cx = Self::new(rules, State::blank(), chance);
        cx.restart()?;
        Ok(cx)
    }

    pub fn restart(&mut self) -> Played<()> {
        self.guarded(Self::start)
    }

    /// Replaces the list with the legal moves. In a game of chance this rolls the dice, and each move carries the roll.
    pub fn legal_moves(&mut self) -> Played<&[Move]> {
        self.list.truncate(Mark::default());
        self.state.registers.reset_iterators();
        self.guarded(Self::list_choices)?;
        self.state.registers.reset_iterators();
        Ok(self.list.all())
    }

    /// Plays a move of the list. The list is kept.
    pub fn play_listed(&mut self, head: Move) -> Played<()> {
        self.guarded(|cx| cx.play_choice(head))?;
        self.state.registers.reset_iterators();
        Ok(())
    }

    /// Plays a move that was legal in this position. The list is kept.
    pub fn play_owned(&mut self, owned: &OwnedMove) -> Played<()> {
        let mark = self.list.mark();
        let head = self.list.push_owned(owned);
        let played = self.play_listed(head);
        self.list.truncate(mark);
        played
    }

    /// Plays a move of another list, which was made in this position. This one is emptied.
    #[inline]
    pub fn play_from(&mut self, list: &MoveList, index: usize) -> Played<()> {
        self.list.clear();
        let head = self.list.push_copy(list, list.get(index));
        self.play_listed(head)
    }

    /// Plays a legal move picked uniformly, without listing the others where that can be avoided.
    pub fn play_random_move(&mut self) -> Played<()> {
        self.play_random_moves(1)
    }

    /// Fewer if the game ends.
    #[inline]
    pub fn play_random_moves(&mut self, moves: usize) -> Played<()> {
        self.guarded(|cx| if cx.is_driven() { cx.drive_randomly(moves) } else { cx.play_randomly(moves) })
    }

    /// Plays random moves to the end of the game.
    pub fn play_out(&mut self) -> Played<()> {
        self.play_random_moves(usize::MAX)
    }
}
