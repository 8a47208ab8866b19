//! `nugara play`

mod prompt;
mod table;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use clap::Args;

use super::args::{GameArgs, fresh_seed};
use super::{Failure, Outcome, output};
use crate::agents::AgentKind;
use crate::diagnostic::printable;
use crate::engine::Traits;
use crate::game::Game;
use prompt::Prompt;
use table::Table;

/// Play a game, with a person or an agent in each seat
#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// Who sits in each seat, in order: `human`, `random`, `mcts[:BUDGET]` or `alphabeta[:BUDGET]` [default: a person first, then agents]
    #[arg(short, long, value_name = "AGENT,…", value_delimiter = ',')]
    agents: Vec<Seat>,
    /// Decides the dice and the agents' choices [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Seat {
    Human,
    Agent(AgentKind),
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim() {
            name if name.eq_ignore_ascii_case("human") => Ok(Self::Human),
            name => name.parse().map(Self::Agent).map_err(|error| format!("{error}; a person is `human`")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Agent(kind) => kind.fmt(f),
        }
    }
}

impl Play {
    pub fn run(self) -> Outcome {
        let game = self.game.load()?;
        let seats = self.seats(&game)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let table = Table::new(game.start(seed)?, &seats, seed);
        output::line(heading(&game, &seats, seed))?;
        table.run(&mut Prompt::open(self.game.path == Path::new("-")))
    }

    fn seats(&self, game: &Game) -> Outcome<Vec<Seat>> {
        let mut seats = if self.agents.is_empty() { vec![Seat::Human] } else { self.agents.clone() };
        if seats.len() > game.players() {
            let message = format!("--agents fills {} seats, but the game has {}", seats.len(), game.players());
            return Err(Failure::WrongCall(message));
        }
        if seats.len() < game.players() {
            seats.resize(game.players(), Seat::Agent(AgentKind::opponent(game.rules())));
        }
        Ok(seats)
    }
}

fn heading(game: &Game, seats: &[Seat], seed: u64) -> String {
    let names: Vec<String> = seats.iter().map(Seat::to_string).collect();
    let mut heading = format!("{}: {}", printable(game.name()), names.join(" against "));
    if game.rules().has(Traits::CHANCE | Traits::RANDOM_START) || seats.iter().any(|&seat| seat != Seat::Human) {
        heading += &format!(", seed {seed}");
    }
    let caveat = |seat: &Seat| if let Seat::Agent(kind) = seat { kind.caveat(game.rules()) } else { None };
    if let Some(caveat) = seats.iter().find_map(caveat) {
        heading += &format!("\nNote: {caveat}.");
    }
    if seats.contains(&Seat::Human) {
        heading += "\nType a move, or `help`.";
    }
    heading
}
