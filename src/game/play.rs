//! One game in progress, with its history.

use std::cell::OnceCell;
use std::fmt;

use super::notation::{self, Choice};
use super::{Error, Game};
use crate::engine::{Cx, Played, Position, Traits};
use crate::equipment::Player;
use crate::state::{Chance, State};

/// A position is kept after every so many moves, and the others are reached by playing on from one.
const CHECKPOINT_EVERY: usize = 16;

/// A game in progress. A call that fails changes nothing.
///
/// In a game of chance the dice are rolled as a position is reached, and its moves are those of that roll.
pub struct Play<'g> {
    game: &'g Game,
    /// Its list always holds the legal moves.
    cx: Cx<'g>,
    choices: OnceCell<Vec<Choice>>,
    /// Each move by its place in the list, and chance as it stood before it.
    steps: Vec<(usize, Chance)>,
    /// Positions as they were before their moves were listed.
    checkpoints: Vec<(Position, Chance)>,
    /// Chance as it stood before the moves at hand were listed.
    rolled_from: Chance,
}

impl<'g> Play<'g> {
    pub(crate) fn begin(game: &'g Game, chance: Chance) -> Result<Self, Error> {
        Self::at(game, Cx::begin(game.rules(), chance).map_err(|fault| game.fault(fault))?)
    }

    /// A game that starts in a position. Its first moves are listed with `chance`.
    pub(crate) fn from_position(game: &'g Game, position: &Position, chance: Chance) -> Result<Self, Error> {
        let mut cx = Cx::new(game.rules(), State::blank(), chance);
        cx.restore(position);
        Self::at(game, cx)
    }

    fn at(game: &'g Game, cx: Cx<'g>) -> Result<Self, Error> {
        let (choices, steps, checkpoints) = Default::default();
        let mut play = Self { game, rolled_from: cx.chance.clone(), cx, choices, steps, checkpoints };
        play.arrive().map_err(|fault| game.fault(fault))?;
        Ok(play)
    }

    /// Whose move it is, from 1.
    pub fn mover(&self) -> usize {
        self.cx.mover().index()
    }

    /// The legal moves, such as `d4` or `c3-c4`. A player with no move has `pass`, and a finished game has none.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &str> {
        self.choices().iter().map(|choice| choice.text.as_str())
    }

    /// Plays a move by its text, in any letter case.
    pub fn apply(&mut self, text: &str) -> Result<(), Error> {
        self.apply_nth(self.find(text).map_err(Error::IllegalMove)?)
    }

    /// Plays a move by its place in [`Play::moves`], from 0.
    pub fn apply_nth(&mut self, index: usize) -> Result<(), Error> {
        self.apply_with(index, self.cx.chance.clone())
    }

    /// Takes back the last move. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let undone = self.steps.pop().is_some();
        self.rewind();
        undone
    }

    /// Each player's score; zeros in a game that keeps none.
    pub fn scores(&self) -> Vec<i32> {
        let kept = self.cx.rules.has(Traits::SCORES);
        self.players().map(|player| if kept { self.cx.state.seat(player).score } else { 0 }).collect()
    }

    /// Each player's place, once the game is over: 1 is first, and ties share the mean.
    /// A lone player has 1 for a win and 0 for a loss.
    pub fn ranks(&self) -> Option<Vec<f64>> {
        let state = &self.cx.state;
        state.is_over().then(|| self.players().map(|player| state.seat(player).rank.as_f64()).collect())
    }

    /// In a match, the game at hand.
    pub(crate) fn game(&self) -> &'g Game {
        self.game.at(&self.cx)
    }

    /// The game or the match that was begun.
    pub(crate) fn whole(&self) -> &'g Game {
        self.game
    }

    /// The position, with the legal moves in its list.
    pub(crate) fn cx(&self) -> &Cx<'g> {
        &self.cx
    }

    pub(crate) fn choices(&self) -> &[Choice] {
        self.choices.get_or_init(|| notation::choices(&self.cx, self.game().site_names()))
    }

    /// The choice that stands for a move of the engine's list.
    pub(crate) fn choice_of(&self, listed: usize) -> usize {
        notation::choice_of(&self.cx, self.choices(), listed)
    }

    pub(crate) fn moves_played(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn rolled_from(&self) -> &Chance {
        &self.rolled_from
    }

    /// Each move so far by its place in the engine's list, with the chance that it drew on.
    pub(crate) fn steps(&self) -> &[(usize, Chance)] {
        &self.steps
    }

    /// The game before its last move, the choice that was made there, and the chance that it drew on.
    pub(crate) fn last_move(&self) -> Option<(Self, usize, &Chance)> {
        let ((listed, chance), earlier) = self.steps.split_last()?;
        let before = self.after(earlier.len());
        let index = before.choice_of(*listed);
        Some((before, index, chance))
    }

    /// Goes through the game again, and shows `visit` each position with the choice that was made in it.
    pub(crate) fn retell(&self, mut visit: impl FnMut(&Self, usize)) {
        let mut play = self.after(0);
        for (listed, chance) in &self.steps {
            visit(&play, play.choice_of(*listed));
            if play.apply_listed(*listed, chance.clone()).is_err() {
                return;
            }
        }
    }

    /// A copy of the game as it stood after its first moves.
    pub(crate) fn after(&self, moves: usize) -> Self {
        let mut copy = Self {
            cx: self.cx.blank(),
            choices: OnceCell::new(),
            steps: self.steps[..moves].to_vec(),
            checkpoints: self.checkpoints[..=moves / CHECKPOINT_EVERY].to_vec(),
            rolled_from: Chance::seeded(0),
            game: self.game,
        };
        copy.rewind();
        copy
    }

    /// Plays a choice, with all that follows drawn from `chance`.
    pub(crate) fn apply_with(&mut self, index: usize, chance: Chance) -> Result<(), Error> {
        let Some(choice) = self.choices().get(index) else {
            return Err(Error::IllegalMove(match self.choices().len() {
                0 => "the game is over".into(),
                count => format!("there is no such move: they are numbered from 0 to {}", count - 1),
            }));
        };
        self.apply_listed(choice.listed, chance)
    }

    /// The same, for a move by its place in the engine's list.
    pub(crate) fn apply_listed(&mut self, listed: usize, chance: Chance) -> Result<(), Error> {
        self.steps.push((listed, chance));
        let played = self.step(self.steps.len() - 1).and_then(|()| self.arrive());
        played.map_err(|fault| {
            self.undo();
            self.game.fault(fault)
        })
    }

    /// Changes the position or its chance from outside the rules. Earlier moves can no longer be taken back.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut Cx<'g>)) -> Result<(), Error> {
        let mut cx = Cx::new(self.game.rules(), State::blank(), self.cx.chance.clone());
        cx.restore(&self.cx.position());
        cx.guarded(change).map_err(|fault| self.game.fault(fault))?;
        *self = Self::at(self.game, cx)?;
        Ok(())
    }

    fn players(&self) -> impl Iterator<Item = Player> {
        self.cx.equipment().all_players().iter()
    }

    fn step(&mut self, number: usize) -> Played<()> {
        let (listed, chance) = &self.steps[number];
        self.cx.chance.clone_from(chance);
        self.cx.play_listed(self.cx.list.get(*listed))
    }

    fn arrive(&mut self) -> Played<()> {
        if self.steps.len().is_multiple_of(CHECKPOINT_EVERY) {
            self.checkpoints.push((self.cx.position(), self.cx.chance.clone()));
        }
        self.list()
    }

    fn list(&mut self) -> Played<()> {
        self.choices.take();
        self.rolled_from.clone_from(&self.cx.chance);
        self.cx.legal_moves().map(drop)
    }

    /// Returns to the position after the last step.
    fn rewind(&mut self) {
        let latest = self.steps.len() / CHECKPOINT_EVERY;
        self.checkpoints.truncate(latest + 1);
        let (position, chance) = &self.checkpoints[latest];
        self.cx.restore(position);
        self.cx.chance.clone_from(chance);
        // These steps have all been taken before, from the same position and with the same chance.
        let replayed = (latest * CHECKPOINT_EVERY..self.steps.len()).try_for_each(|number| {
            self.cx.legal_moves()?;
            self.step(number)
        });
        let listed = replayed.and_then(|()| self.list());
        debug_assert!(listed.is_ok(), "a replay went differently: {listed:?}");
    }
}

impl fmt::Debug for Play<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play").field("game", self.game).field("moves", &self.steps.len()).finish_non_exhaustive()
    }
}
