//! Series of games between agents, as `nugara analyze` plays them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use crate::agents::{AgentKind, Entrant};
use crate::game::{Error, Game};
use crate::search::Halt;
use crate::study::analyze::{Analysis, EndingNames, Tally};
use crate::study::record::{Heading, Recorder};
use crate::study::report::{Row, text};
use crate::study::script::each_step;
use crate::study::series::{Series, thread_pool};
use crate::study::tournament::{Bout, Pairing};

/// Who plays the games of a study. The seed and a game's number decide that game, on any machine and any threads.
#[derive(Clone, Debug)]
pub struct Study {
    agents: Vec<Entrant>,
    seed: u64,
    opening_moves: Option<u32>,
    threads: usize,
    halt: Halt,
}

/// The figures of a study. It displays as `nugara analyze` prints them, and serialises as `analyze --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Summary(Analysis);

impl Study {
    /// An [agent](super::Agent::new) for each seat. The last fills the remaining seats.
    pub fn new(agents: &[&str], seed: u64) -> Result<Self, Error> {
        let agents = agents
            .iter()
            .map(|name| name.parse::<AgentKind>().map(Entrant::from).map_err(Error::Invalid))
            .collect::<Result<_, _>>()?;
        Ok(Self { agents, seed, opening_moves: None, threads: 1, halt: Halt::default() })
    }

    /// How many of each seat's first choices are random. If this is not called: 2 if every agent searches, else 0.
    #[must_use]
    pub fn opening_moves(self, moves: u32) -> Self {
        Self { opening_moves: Some(moves), ..self }
    }

    /// How many threads to start; 1 if this is not called.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Once this flag is set, from any thread, the study ends with the games that are over.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.halt.flag)
    }

    /// Plays the games with these numbers, from 0, and hands `each` their rows in order.
    pub fn run(&self, game: &Game, numbers: Range<u64>, mut each: impl FnMut(Row) + Send) -> Result<Summary, Error> {
        if !(1..=game.players()).contains(&self.agents.len()) {
            return Err(Error::Invalid(format!("there are {} agents for {} seats", self.agents.len(), game.players())));
        }
        if numbers.is_empty() {
            return Err(Error::Invalid("a study needs at least one game".into()));
        }
        let series =
            Series::seated(&self.agents, game.players(), numbers.end - numbers.start, self.seed, self.opening_moves);
        let (mut tally, endings) = (Tally::new(game, &series), EndingNames::new(game));
        let deliver = |finished| {
            tally.add(&finished);
            each(Row::new(game.name(), &finished, &endings));
        };
        let play = || series.play_from(numbers.start, game, &self.halt, deliver);
        // Where no thread can be started, rayon works on the caller's.
        let played = if cfg!(target_family = "wasm") {
            play()
        } else {
            thread_pool(self.threads).map_err(Error::Invalid)?.install(play)
        };
        played?;
        Ok(Summary(tally.analysis()))
    }
}

impl Study {
    /// Plays one game of a tournament between the study's two agents, whose seats rotate with the number, from 0.
    /// Gives its row and its record, which names the game as `file`. None if the study was stopped.
    pub fn bout(&self, game: &Game, file: &str, number: u64) -> Result<Option<(Bout, String)>, Error> {
        let [first, second] = &self.agents[..] else {
            return Err(Error::Invalid("a bout is between two agents".into()));
        };
        let pairing = Pairing::new(game, [first, second], self.seed, self.opening_moves)?;
        let Some((bout, play)) = pairing.play(number, &self.halt)? else { return Ok(None) };
        let heading =
            Heading { game: file.into(), defines: Vec::new(), seed: bout.chance_seed, agents: bout.seats.join(",") };
        let mut recorder = Recorder::new(&heading, &play.after(0));
        each_step(&play, |step, play| recorder.push(step, play))?;
        Ok(Some((bout, recorder.text(&play))))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(text::analysis(&self.0).trim_end())
    }
}
