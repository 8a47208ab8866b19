//! `nugara why`, `eval`, `trace` and `state`

use std::io;

use clap::Args;
use serde::Serialize;

use super::start::PositionArgs;
use super::{Outcome, output};
use crate::debug::{self, Debugger, Memory};
use crate::diagnostic::Colour;

fn print<T: Serialize>(answer: &T, as_json: bool, render: impl FnOnce(&T, Colour) -> String) -> Outcome {
    if as_json { output::json(answer) } else { output::text(&render(answer, output::colour(&io::stdout()))) }
}

/// Say which rule offers or forbids a move, or why the game has ended or not
#[derive(Args)]
pub struct Why {
    #[command(flatten)]
    position: PositionArgs,
    /// A move, legal or not [default: ask about the end of the game]
    #[arg(value_name = "MOVE")]
    text: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl Why {
    pub fn run(self) -> Outcome {
        self.position.with(|play| {
            print(&Debugger::new(play.game())?.answer(play, self.text.as_deref())?, self.json, |why, colour| {
                why.render(colour)
            })
        })
    }
}

/// Work out a number, a condition, a region or moves in a position
#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    position: PositionArgs,
    /// Such as "(sites Side W)". It may use the description's defines
    #[arg(allow_negative_numbers = true)]
    expression: String,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(self) -> Outcome {
        self.position.with(|play| {
            print(&debug::evaluate(play, &self.expression)?, self.json, |answer, colour| answer.render(play, colour))
        })
    }
}

/// List what a move does, each effect with its place in the description
#[derive(Args)]
pub struct Trace {
    #[command(flatten)]
    position: PositionArgs,
    /// A legal move [default: the last one that was played]
    #[arg(value_name = "MOVE")]
    text: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl Trace {
    pub fn run(self) -> Outcome {
        self.position.with(|play| {
            print(
                &Debugger::new(play.game())?.trace_typed(play, self.text.as_deref())?,
                self.json,
                debug::Trace::render,
            )
        })
    }
}

/// Print a position's variables, remembered lists, phases and pending values
#[derive(Args)]
pub struct State {
    #[command(flatten)]
    position: PositionArgs,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl State {
    pub fn run(self) -> Outcome {
        self.position.with(|play| print(&Memory::of(play), self.json, |memory, _| memory.render() + "\n"))
    }
}
