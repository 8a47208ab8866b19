//! The game that the engine is playing, with the way back.

use crate::api::{Luck, State};
use crate::game::{Error, Game, Play};

/// A state is kept after every so many moves, and the others are reached by playing on from one.
const CHECKPOINT_EVERY: usize = 16;

pub struct Session {
    pub state: State,
    checkpoints: Vec<State>,
}

fn keep(checkpoints: &mut Vec<State>, state: &State) {
    checkpoints.extend(state.steps_taken().is_multiple_of(CHECKPOINT_EVERY).then(|| state.clone()));
}

impl Session {
    pub fn start(game: &Game, seed: u64, luck: Luck) -> Result<Self, Error> {
        let state = State::begin(game, Some(seed), Some(luck).filter(|luck| *luck != Luck::FAIR))?;
        Ok(Self { checkpoints: vec![state.clone()], state })
    }

    pub fn restore(game: &Game, saved: &str) -> Result<Self, Error> {
        let mut checkpoints = Vec::new();
        let state = game.restore_watched(saved, |state| keep(&mut checkpoints, state))?;
        if !state.is_sampled() {
            return Err(Error::Invalid("the engine has no chance nodes, so it cannot restore a state that has".into()));
        }
        Ok(Self { state, checkpoints })
    }

    pub fn play(&mut self, index: usize, luck: Luck) -> Result<(), Error> {
        let chance = &self.state.cx().chance;
        if luck == Luck::Loaded(chance.loaded_dice.clone(), chance.loaded_draw) {
            self.state.play(index)?;
        } else {
            let mut next = self.state.clone();
            next.change_luck(luck);
            next.play(index)?;
            self.state = next;
        }
        keep(&mut self.checkpoints, &self.state);
        Ok(())
    }

    /// The position, with the move that led to it.
    pub fn to_play(&self) -> Result<Play<'_>, Error> {
        let game = self.state.game();
        let checkpoint = &self.checkpoints[self.state.steps_taken().saturating_sub(1) / CHECKPOINT_EVERY];
        let Some((before, index)) = self.state.last_step(checkpoint)? else { return self.state.to_play(game) };
        let mut play = before.to_play(game)?;
        play.apply_with(index, before.cx().chance.clone())?;
        Ok(play)
    }

    pub fn undo(&mut self) -> Result<(), Error> {
        let Some(steps) = self.state.steps_taken().checked_sub(1) else {
            return Err(Error::Invalid("there is no move to undo".into()));
        };
        self.checkpoints.truncate(steps / CHECKPOINT_EVERY + 1);
        self.state = self.state.before_last_step(&self.checkpoints[steps / CHECKPOINT_EVERY])?;
        Ok(())
    }
}
