//! Agents against each other, two at a time, over many games.

mod elo;
mod standings;

use serde::{Deserialize, Serialize};

pub use standings::{Standings, Tally};

use super::analyze::EndingNames;
use super::record::description_digest;
use super::series::{Ending, Series};
use crate::agents::Entrant;
use crate::game::{Error, Game, Play};
use crate::search::Halt;
use crate::state::digest;

/// Random choices for each player. Every pair meets the same openings, from each seat.
const OPENING_MOVES: u32 = 2;

/// One game of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bout {
    /// The name of the game.
    pub variant: String,
    /// Stands for the rules, the two agents, the seed and the openings. With the number, it identifies the bout.
    pub pairing: String,
    /// From 1.
    pub game: u64,
    /// The two agents.
    pub agents: [String; 2],
    /// Who began in each seat.
    pub seats: Vec<String>,
    /// The first agent's: 1 for a win, and a half for a draw or a game that the move limit stopped.
    pub score: f64,
    /// The end rule that decided it.
    pub ending: String,
    /// Forced moves count.
    pub moves: u32,
    /// The agent that forfeited, and why.
    pub forfeit: Option<[String; 2]>,
    /// The tournament's.
    pub seed: u64,
    /// What the game's dice came from, as in its record.
    pub chance_seed: u64,
    /// The file of its record, from the tournament's folder.
    pub record: Option<String>,
}

/// Two agents at one game. With more than two players they take every other seat.
pub struct Pairing<'g> {
    pub game: &'g Game,
    pub id: String,
    series: Series,
}

impl<'g> Pairing<'g> {
    pub fn new(game: &'g Game, agents: [&Entrant; 2], seed: u64, opening_moves: Option<u32>) -> Result<Self, Error> {
        if game.players() < 2 {
            return Err(Error::Invalid(format!("{} has only one seat", game.name())));
        }
        let opening_moves = opening_moves.unwrap_or(OPENING_MOVES);
        let rules = (description_digest(game.sources()), &game.loaded.options, game.rules().limit.moves);
        let id = format!("{:016x}", digest((rules, agents.map(ToString::to_string), seed, opening_moves)));
        let agents = agents.into_iter().cycle().take(game.players()).cloned().collect();
        Ok(Self { game, id, series: Series { agents, rotate: true, games: 0, seed, opening_moves, start: None } })
    }

    /// The bout with a number, from 0, and its moves. None if it was halted.
    pub fn play(&self, number: u64, halt: &Halt) -> Result<Option<(Bout, Play<'g>)>, Error> {
        let (play, Some(finished)) = self.series.play_whole(self.game, number, halt)? else { return Ok(None) };
        let name = |agent: usize| self.series.agents[agent].to_string();
        let mean = |side: usize| {
            let payoffs =
                finished.seats.iter().filter(|seat| seat.agent % 2 == side).map(|seat| f64::from(seat.payoff));
            payoffs.clone().sum::<f64>() / payoffs.count() as f64
        };
        let forfeiter = finished.forfeit.as_ref().map(|(seat, _)| finished.seats[*seat].agent);
        let bout = Bout {
            variant: self.game.name().into(),
            pairing: self.id.clone(),
            game: number + 1,
            agents: [0, 1].map(name),
            seats: finished.seats.iter().map(|seat| name(seat.agent)).collect(),
            score: match (forfeiter, finished.ending) {
                (Some(agent), _) => (agent % 2) as f64,
                (_, Ending::MoveLimit) => 0.5,
                // Few decimals come back from a file unchanged.
                _ => (1e4 * (1.0 + mean(0) - mean(1)) / 2.0).round() / 1e4,
            },
            ending: EndingNames::new(self.game).get(finished.ending).into(),
            moves: finished.moves,
            forfeit: forfeiter.zip(finished.forfeit.clone()).map(|(agent, (_, reason))| [name(agent), reason]),
            seed: self.series.seed,
            chance_seed: self.series.seed_of(number, 0),
            record: None,
        };
        Ok(Some((bout, play)))
    }
}
