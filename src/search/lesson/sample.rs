//! What a few random games are like.

use crate::engine::{Played, Rules};
use crate::search::mcts::FEWEST_PLACEMENTS;
use crate::search::sandbox::Sandbox;

const SAMPLED_GAMES: u32 = 12;
const SAMPLED_MOVES: u32 = 600;

#[derive(Default)]
pub struct Sample {
    games: u32,
    decided: u32,
    choices: u32,
    /// Those with enough moves onto empty sites for GRAVE.
    placings: u32,
    legal_moves: usize,
}

impl Sample {
    pub fn take(rules: &Rules, is_late: impl Fn() -> bool) -> Self {
        let mut sample = Self::default();
        // A fault is left for play to find.
        while sample.games < SAMPLED_GAMES && !is_late() && sample.add_game(rules, &is_late).is_ok() {}
        sample
    }

    fn add_game(&mut self, rules: &Rules, is_late: impl Fn() -> bool) -> Played<()> {
        let mut sandbox = Sandbox::at_start(rules, self.games.into())?;
        self.games += 1;
        for _ in (0..SAMPLED_MOVES).take_while(|_| !is_late()) {
            if sandbox.is_over() {
                self.decided += u32::from(!sandbox.seating.payoffs(&sandbox.cx).is_even(rules.equipment.players));
                break;
            }
            let (moves, mut placements) = (sandbox.survey()?, 0);
            sandbox.each_move(|sites| placements += usize::from(sandbox.is_placement(sites)));
            self.choices += u32::from(moves > 1);
            self.placings += u32::from(placements >= FEWEST_PLACEMENTS);
            self.legal_moves += moves - usize::from(moves == 1);
            let picked = sandbox.cx.chance.pick(moves);
            sandbox.play_surveyed(picked)?;
        }
        Ok(())
    }

    /// The mean number of moves to choose from.
    pub fn branching(&self) -> f64 {
        self.legal_moves as f64 / f64::from(self.choices.max(1))
    }

    /// Playouts teach little where random games are long or drawn.
    pub fn is_decisive(&self) -> bool {
        3 * self.decided > self.games
    }

    /// Whether the game is mostly one of filling a board, where a piece's worth depends on all the others.
    pub fn is_of_placement(&self) -> bool {
        3 * self.placings > 2 * self.choices
    }
}
