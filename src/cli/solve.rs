//! `nugara solve`

use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::progress::halt_on_interrupt;
use super::start::PositionArgs;
use super::{Failure, Outcome, output};
use crate::agents::prove;
use crate::game::Play;
use crate::solver::{self, Verdict};
use crate::view::text::{self, Style};

/// Solve a deduction puzzle, or prove who wins a small game with best play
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

    fn prove(&self, play: &Play<'_>, time: Duration) -> Outcome {
        let halt = halt_on_interrupt()?;
        let (opinion, mover) = (prove(play, time, &halt)?, play.mover());
        let (depth, positions) = (opinion.depth.unwrap_or(0), output::grouped(opinion.iterations));
        if self.json {
            let mut answer = json!(opinion);
            (answer["mover"], answer["result"]) = (mover.into(), opinion.result().into());
            answer["move"] = opinion.line.first().cloned().into();
            output::json(&answer)?;
        } else {
            let verdict = match opinion.result() {
                Some("draw") => "With best play the game is a draw.".into(),
                Some("win") => format!("With best play Player {mover}, who is to move, wins."),
                Some(_) => format!("With best play Player {mover}, who is to move, loses."),
                None => {
                    format!("Not solved: no win can be forced within {depth} choices. `--seconds` allows more time.")
                }
            };
            let best =
                opinion.line.first().map(|best| format!("\nA best move: {best}\nOne line: {}", opinion.line.join(" ")));
            output::line(text::paragraphs(&format!(
                "{verdict}{}\nSearched {positions} positions.",
                best.unwrap_or_default()
            )))?;
        }
        if halt.is_requested() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    fn solve(&self, play: &Play<'_>) -> Outcome {
        let time = Duration::from_secs(self.seconds);
        let Some(verdict) = solver::solve(play, time)? else { return self.prove(play, time) };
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
