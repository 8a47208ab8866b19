//! How the games that an evaluation learns from are played.

use super::Evaluation;
use crate::engine::Played;
use crate::search::sandbox::{Bookmark, Sandbox};
use crate::search::shelf::{Level, Shelf};
use crate::state::Register;

const MOVES_TRIED: usize = 8;
const RANDOM_ONE_IN: usize = 10;
/// Added to each value at random, so that games differ.
const NOISE: f32 = 0.03;

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    Random,
    /// The best of a few moves, by the evaluation as it stands. It takes what is left hanging, as random play does not.
    Greedy,
}

pub(super) struct SelfPlay {
    policy: Policy,
    bookmark: Bookmark,
    shelf: Shelf,
}

impl SelfPlay {
    pub fn new(policy: Policy, sandbox: &Sandbox<'_>) -> Self {
        Self { policy, bookmark: sandbox.bookmark(), shelf: Shelf::default() }
    }

    /// Fewer moves if the game ends, or if time runs out.
    pub fn play(&mut self, sandbox: &mut Sandbox<'_>, evaluation: &Evaluation, moves: usize) -> Played<()> {
        if self.policy == Policy::Random {
            return sandbox.play_randomly(moves);
        }
        for _ in 0..moves {
            if sandbox.is_over() || sandbox.meter.is_late() {
                break;
            }
            let legal = sandbox.survey()?;
            if legal == 1 || sandbox.cx.chance.pick(RANDOM_ONE_IN) == 0 {
                let picked = sandbox.cx.chance.pick(legal);
                sandbox.play_surveyed(picked)?;
            } else {
                self.play_best(sandbox, evaluation)?;
            }
        }
        Ok(())
    }

    fn play_best(&mut self, sandbox: &mut Sandbox<'_>, evaluation: &Evaluation) -> Played<()> {
        self.shelf.clear_to(Level::default());
        sandbox.move_bookmark(&mut self.bookmark);
        let (choices, seat, mut best) = (self.shelf.keep(sandbox), sandbox.seating.mover(&sandbox.cx), (0, f32::MIN));
        for tried in 0..choices.len().min(MOVES_TRIED) {
            let listed = if choices.len() <= MOVES_TRIED { tried } else { sandbox.cx.chance.pick(choices.len()) };
            self.shelf.play(sandbox, choices, listed)?;
            if sandbox.cx.get(Register::MovesThisTurn) > 0 {
                sandbox.skip_forced_moves()?;
            }
            let value = sandbox.payoffs(evaluation).0[seat] + NOISE * sandbox.cx.chance.fraction() as f32;
            best = if value > best.1 { (listed, value) } else { best };
            sandbox.return_to(&self.bookmark);
        }
        self.shelf.play(sandbox, choices, best.0)
    }
}
