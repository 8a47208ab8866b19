//! `nugara play`

pub(super) mod prompt;
pub(super) mod saving;
mod terminal;
mod words;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::args::{LoadArgs, cores, fresh_seed};
use super::input::Input;
use super::saved::{Search, reported};
use super::start::StartArgs;
use super::{Failure, Outcome, output, program};
use crate::agents::AgentKind;
use crate::diagnostic::printable;
use crate::engine::Traits;
use crate::game::Game;
use crate::study::record::Record;
use crate::study::script::{Checked, Saved, Text};
use crate::study::trial::{self, Route, Trial};
use crate::table::{Seat, Table};
use prompt::Prompt;
use saving::{Setting, names_trial};
use terminal::{Files, Terminal};

/// Play a game, with a person or an agent in each seat
#[derive(Args)]
pub struct Play {
    /// A .lud file, `-` for standard input, or the name of an embedded game
    #[arg(value_name = "GAME", required_unless_present = "resume")]
    game: Option<PathBuf>,
    #[command(flatten)]
    loading: LoadArgs,
    /// Who sits in each seat, in order: `human`, `random`, `auto[:BUDGET]`, `mcts[:BUDGET]`, `alphabeta[:BUDGET]` or `program:COMMAND` [default: a person first, then agents]
    #[arg(short, long, value_name = "AGENT,…", value_delimiter = ',', value_parser = seat)]
    agents: Vec<Seat>,
    /// How well the seats that --agents leaves out are played
    #[arg(long, value_enum, default_value_t = Level::Hard)]
    level: Level,
    /// Decides the dice and the agents' choices [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Write the game to a new file after every move: as a trial for Ludii if it ends in .trl, or else as a record
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game, and keep saving it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "options", "ruleset", "moves", "origin"])]
    resume: Option<PathBuf>,
    /// Resume though the description has changed or the record was edited, as long as each move is legal
    #[arg(long, requires = "resume")]
    force: bool,
    #[command(flatten)]
    start: StartArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    /// 20 playouts a move
    Easy,
    /// 500 playouts a move
    Medium,
    /// A second a move
    Hard,
    /// Five seconds a move, on every core
    Expert,
}

impl Level {
    fn opponent(self) -> Outcome<AgentKind> {
        let name = match self {
            Self::Easy => "auto:20".into(),
            Self::Medium => "auto:500".into(),
            Self::Hard => return Ok(AgentKind::OPPONENT),
            Self::Expert => format!("auto:5s+{}threads", cores()),
        };
        name.parse().map_err(Failure::WrongCall)
    }
}

fn seat(name: &str) -> Result<Seat, String> {
    program::named(name).map_or_else(|| name.parse(), |program| program.map(Seat::Taken))
}

/// How a game at the table came about.
struct Beginning<'a> {
    source: &'a Path,
    seed: u64,
    /// Whether its position is reached from the start by moves alone.
    is_at_start: bool,
}

impl<'a> Beginning<'a> {
    fn at_start(source: &'a Path, seed: u64) -> Self {
        Self { source, seed, is_at_start: true }
    }
}

impl Play {
    pub fn run(mut self) -> Outcome {
        let Some(path) = self.resume.clone() else {
            let source = self.game.clone().unwrap_or_default();
            let start = self.start.load(&source, &self.loading, |loader| loader)?;
            let seed = self.seed.unwrap_or_else(fresh_seed);
            if !self.save.as_deref().is_some_and(names_trial) {
                let setting = Beginning {
                    source: &source,
                    seed: start.seed(seed).unwrap_or(seed),
                    is_at_start: start.seed(seed).is_some(),
                };
                return self.sit(start.play(seed)?, setting, |_| Ok(()));
            }
            if self.start.is_given() {
                return Err(Failure::WrongCall("a trial must be played from the start of the game".into()));
            }
            return self.sit(trial::start(&start.game, seed)?, Beginning::at_start(&source, seed), |_| Ok(()));
        };
        let script = &Input::script(&path)?;
        let search = Search {
            path: &path,
            script,
            game: self.game.as_deref(),
            defines: &self.loading.defines,
            subgames: &self.loading.subgames,
        };
        if Trial::is_one(script) {
            let trial = reported(script, Trial::parse(script))?;
            let (game, source) = search.for_trial(&trial, None)?;
            let route = reported(script, Route::find(&trial, &game))?;
            let play = reported(script, route.begin(&game))?;
            return self.sit(play, Beginning::at_start(&source, trial.generator), |terminal| {
                reported(script, terminal.catch_up(&route))
            });
        }
        let record = reported(script, Record::parse(script, self.force))?;
        let (game, source) = (search.for_record(&record, self.force)?, search.game_path(&record));
        self.loading.defines = search.define_folders(&record);
        if let Some(written) = record.agents.filter(|_| self.agents.is_empty()) {
            let seat = |name: Text<'_>| name.text.parse().map_err(|reason: String| name.malformed(reason));
            self.agents = reported(script, written.split(|c| c == ',').map(seat).collect::<Checked<_>>())?;
        }
        let play = reported(script, record.begin(&game))?;
        self.sit(play, Beginning::at_start(&source, record.seed), |terminal| {
            reported(script, terminal.catch_up(&record))
        })
    }

    /// Plays on from the position given, or from where `catch_up` leaves the table.
    fn sit<'g>(
        &'g self,
        play: crate::game::Play<'g>,
        Beginning { source, seed, is_at_start }: Beginning<'g>,
        catch_up: impl FnOnce(&mut Terminal<'g>) -> Outcome,
    ) -> Outcome {
        let (game, resumed) = (play.whole(), self.resume.as_deref());
        let seats = self.seats(game)?;
        let agents = seats.iter().map(Seat::to_string).collect::<Vec<_>>().join(",");
        let setting = is_at_start.then(|| Setting { game: source, defines: &self.loading.defines, seed, agents });
        let mut terminal = Terminal::new(Table::new(play, &seats, seed), Files { source, setting, resumed });
        self.save.as_deref().or(resumed).map_or(Ok(()), |path| terminal.save_to(path))?;
        catch_up(&mut terminal)?;
        // A resumed record is left as it is until there is something to add.
        if self.save.is_some() {
            terminal.save()?;
        }
        output::line(heading(game, &seats, seed))?;
        terminal.run(&mut Prompt::open(source == Path::new("-")))
    }

    fn seats(&self, game: &Game) -> Outcome<Vec<Seat>> {
        let mut seats = if self.agents.is_empty() { vec![Seat::Human] } else { self.agents.clone() };
        if seats.len() > game.players() {
            let message = format!("--agents fills {} seats, but the game has {}", seats.len(), game.players());
            return Err(Failure::WrongCall(message));
        }
        seats.resize(game.players(), Seat::Taken(self.level.opponent()?.into()));
        Ok(seats)
    }
}

fn heading(game: &Game, seats: &[Seat], seed: u64) -> String {
    let names: Vec<String> = seats.iter().map(Seat::to_string).collect();
    let mut heading = printable(&format!("{}: {}", game.name(), names.join(" against ")));
    if game.rules().has(Traits::CHANCE | Traits::RANDOM_START) || !seats.iter().all(Seat::is_human) {
        heading += &format!(", seed {seed}");
    }
    let caveat = |seat: &Seat| if let Seat::Taken(entrant) = seat { entrant.agent()?.caveat(game) } else { None };
    if let Some(caveat) = seats.iter().find_map(caveat) {
        heading += &format!("\nNote: {caveat}.");
    }
    if seats.iter().any(Seat::is_human) {
        heading += "\nType a move, or `help`.";
    }
    heading
}
