//! `nugara solve`

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::start::PositionArgs;
use super::{Failure, Outcome, output};
use crate::game::Play;
use crate::solver::{self, Verdict};
use crate::view::text::{self, Style};

/// Solve a deduction puzzle, and say whether the solution is the only one
#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    position: PositionArgs,
    /// Give up after this long
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seconds: u64,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self) -> Outcome {
        self.position.with(|play| self.solve(play))
    }

    fn solve(&self, play: &Play<'_>) -> Outcome {
        let no_puzzle = || Failure::WrongCall("the game is not a deduction puzzle".into());
        let verdict = solver::solve(play, Duration::from_secs(self.seconds))?.ok_or_else(no_puzzle)?;
        if self.json {
            return output::json(&match verdict {
                Verdict::Solved { moves, is_unique, .. } => {
                    json!({"solvable": true, "moves": moves, "unique": is_unique})
                }
                Verdict::NoSolution => json!({"solvable": false, "moves": null, "unique": false}),
                Verdict::Unknown => json!({"solvable": null, "moves": null, "unique": null}),
            });
        }
        output::line(match verdict {
            Verdict::Solved { moves, is_unique, end } => {
                let mut cx = play.cx().blank();
                cx.restore(&end);
                let others = match is_unique {
                    Some(true) => "It is the only solution.",
                    Some(false) => "There are other solutions.",
                    None => "There was no time to tell whether it is the only solution.",
                };
                let board = text::position(play.game(), &cx, Style::PLAIN);
                format!("{board}\n{}\n{others}", text::paragraphs(&format!("Moves: {}", moves.join(" "))))
            }
            Verdict::NoSolution => "There is no solution.".into(),
            Verdict::Unknown => "No solution was found, and none was ruled out. `--seconds` allows more time.".into(),
        })
    }
}
