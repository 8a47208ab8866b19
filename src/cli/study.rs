//! What `analyze` and `compare` share: their flags, and the playing of games.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::args::ThreadArgs;
use super::destination::{Destination, is_standard_output};
use super::program::entrant;
use super::progress::{Progress, halt_on_interrupt};
use super::{Failure, Outcome, output};
use crate::agents::Entrant;
use crate::diagnostic::{Message, printable};
use crate::engine::Position;
use crate::game::{Game, Loader};
use crate::search::Halt;
use crate::study::analyze::{Analysis, EndingNames, Skill, Tally};
use crate::study::effects::Choice;
use crate::study::grade::Grading;
use crate::study::report::{Row, csv};
use crate::study::series::{Finished, Series, usual_opening_moves};

/// Of the JSON that the studies print.
const FORMAT_VERSION: u32 = 1;
const USUAL_GAMES: u64 = 1000;
const GRADED_GAMES: u64 = 100;
const GRADED_SKILL_GAMES: u64 = 10;
pub const MOST_GAMES: u64 = 1_000_000_000;

#[derive(Args)]
pub struct StudyArgs {
    /// How many games to play [default: 1000, or 100 of each description that is graded]
    #[arg(short = 'n', long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// Who sits in each seat: `random`, `auto[:BUDGET]`, `mcts[:BUDGET]`, `alphabeta[:BUDGET]` or `program:COMMAND`. The last fills the remaining seats
    #[arg(short, long, value_name = "AGENT,…", value_delimiter = ',', default_value = "random", value_parser = entrant)]
    agents: Vec<Entrant>,
    /// Stop a game after this many moves [default: 10,000 moves, or 1,250 turns a player]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: Option<u32>,
    /// How many of each player's first choices are random [default: 2 if every agent searches, and otherwise 0]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// The agents of the trial of skill
    #[arg(long, value_name = "STRONGER,WEAKER", default_value = "mcts:100,random", value_parser = two_agents)]
    skill: [Entrant; 2],
    /// How many games the trial of skill has; 0 leaves it out [default: up to 100, and fewer if games are long]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=MOST_GAMES))]
    skill_games: Option<u64>,
    /// Decides the dice and the agents' choices
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: ThreadArgs,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each game to a file, or else print the rows
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Write a page with charts to a file, or else print the page
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
}

impl StudyArgs {
    /// Loads games under the limit that the study plays to.
    pub fn limited(&self, loader: Loader) -> Loader {
        self.max_moves.into_iter().fold(loader, Loader::move_limit)
    }

    /// Passes an outcome on. If it is a fault in the rules and JSON was asked for, that is printed in the study's place.
    pub fn telling<T>(&self, variant: Option<&str>, outcome: Outcome<T>) -> Outcome<T> {
        if let (true, Err(Failure::Fault(report))) = (self.json, &outcome) {
            let diagnostics: Vec<_> = report.errors().map(|error| Message::new(error, &report.sources)).collect();
            // A closed pipe must not hide the fault.
            print_json(&json!({"error": report.message(), "variant": variant, "diagnostics": diagnostics})).ok();
        }
        outcome
    }

    /// The same flags, for grading many descriptions.
    pub fn grading(&self, time: Duration) -> Outcome<Grading> {
        if self.csv.is_some() || self.html.is_some() {
            return Err(Failure::WrongCall("grades are JSON lines, so --csv and --html need a single game".into()));
        }
        Ok(Grading {
            agents: self.agents.clone(),
            games: self.games.unwrap_or(GRADED_GAMES),
            skill: self.skill.clone(),
            skill_games: self.skill_games.unwrap_or(GRADED_SKILL_GAMES),
            opening_moves: self.opening_moves,
            seed: self.seed,
            time,
        })
    }

    fn opening_moves(&self, agents: &[Entrant]) -> u32 {
        self.opening_moves.unwrap_or_else(|| usual_opening_moves(agents))
    }
}

fn two_agents(text: &str) -> Result<[Entrant; 2], String> {
    let (stronger, weaker) = text.split_once(',').ok_or("expected two agents, as in `mcts:1000,mcts:100`")?;
    Ok([entrant(stronger)?, entrant(weaker)?])
}

/// Prints a study as JSON, with the version of the format.
pub fn print_json(study: &impl Serialize) -> Outcome {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        study: T,
    }
    output::json(&Versioned { version: FORMAT_VERSION, study })
}

/// The command line, as a shell would take it, without the paths of the program and of the page.
pub fn command_line() -> String {
    let mut words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if let Some(flag) = words.iter().position(|word| word.split('=').next() == Some("--html")) {
        let has_path =
            words[flag] == "--html" && words.get(flag + 1).is_some_and(|next| next == "-" || !next.starts_with('-'));
        words.drain(flag..=flag + usize::from(has_path));
    }
    let quoted = |word: String| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,=".contains(c));
        if is_plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    };
    std::iter::once("nugara".into()).chain(words.into_iter().map(quoted)).collect()
}

/// Whether the flags leave standard output to the report in words.
pub fn prints_text(json: bool, csv: &Option<PathBuf>, html: &Option<PathBuf>) -> Outcome<bool> {
    let is_printed = |path: &Option<PathBuf>| path.as_deref().is_some_and(is_standard_output);
    let printed = [json, is_printed(csv), is_printed(html)].into_iter().filter(|&on| on).count();
    if printed > 1 || csv.is_some() && csv == html {
        return Err(Failure::WrongCall("two of --json, --csv and --html would write to one place".into()));
    }
    Ok(printed == 0)
}

pub fn note(text: &str) {
    writeln!(io::stderr(), "note: {}", printable(text)).ok();
}

/// A game that a study plays.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub game: &'a Game,
    /// None unless it is one of several.
    pub variant: Option<&'a str>,
    /// Its item of each option that is varied.
    pub choices: &'a [Choice],
    /// Where its games start, if not at the set-up.
    pub start: Option<&'a Position>,
    /// Added to the progress bar.
    pub stage: &'a str,
}

/// A study that is under way.
pub struct Study {
    args: StudyArgs,
    pub halt: Halt,
    pool: rayon::ThreadPool,
    /// The most that any of the games has.
    seats: usize,
    csv: Option<Destination>,
    html: Option<Destination>,
    /// Nothing else goes to standard output.
    pub prints_text: bool,
}

impl Study {
    pub fn begin(args: StudyArgs, games: &[&Game], varied: &[Choice]) -> Outcome<Self> {
        let seats = games.iter().map(|game| game.players()).max().unwrap_or(0);
        if args.agents.len() > seats {
            return Err(Failure::WrongCall(format!(
                "--agents fills {} seats, but the game has {seats}",
                args.agents.len()
            )));
        }
        let prints_text = prints_text(args.json, &args.csv, &args.html)?;
        let trial = if args.skill_games == Some(0) { &[][..] } else { &args.skill };
        let agents = || args.agents.iter().chain(trial).filter_map(Entrant::agent);
        if let Some(caveat) = games.iter().find_map(|game| agents().find_map(|agent| agent.caveat(game))) {
            note(&caveat);
        }
        if let Some(timed) = agents().find(|agent| agent.is_timed()) {
            note(&format!("{timed} searches by the clock, so the same seed may give other games"));
        }
        let halt = halt_on_interrupt()?;
        let open = |path: &Option<PathBuf>| path.as_deref().map(Destination::open).transpose();
        let (mut csv, html) = (open(&args.csv)?, open(&args.html)?);
        csv.iter_mut().try_for_each(|csv| csv.write(&csv::header(seats, varied)))?;
        Ok(Self { pool: args.threads.pool()?, halt, seats, csv, html, prints_text, args })
    }

    pub fn series(&self, Subject { game, start, .. }: Subject<'_>) -> Series {
        let StudyArgs { ref agents, games, seed, opening_moves, .. } = self.args;
        Series {
            start: start.cloned(),
            ..Series::seated(agents, game.players(), games.unwrap_or(USUAL_GAMES), seed, opening_moves)
        }
    }

    /// A failure of `deliver` ends the series.
    fn play(
        &self,
        Subject { game, variant, stage, .. }: Subject<'_>,
        series: &Series,
        unit: &str,
        mut deliver: impl FnMut(Finished) -> Outcome + Send,
    ) -> Outcome {
        let (mut progress, mut delivered) = (Progress::new(series.games, format!("{unit}{stage}")), Ok(()));
        let mut first_forfeit = None;
        let each = |finished: Finished| {
            progress.reach(finished.number + 1);
            first_forfeit = first_forfeit.take().or(finished.forfeit.clone().map(|forfeit| (finished.number, forfeit)));
            if let Err(failure) = deliver(finished) {
                delivered = Err(failure);
                self.halt.request();
            }
        };
        let played = self.pool.install(|| series.play(game, &self.halt, each));
        drop(progress);
        if let Some((number, (seat, reason))) = first_forfeit {
            note(&format!(
                "the first forfeit was in game {}, where the program in seat {} {reason}",
                number + 1,
                seat + 1
            ));
        }
        if let (Err(_), Some(variant)) = (&played, variant) {
            note(&format!("in playing {variant}"));
        }
        self.args.telling(variant, played.map_err(Failure::from))?;
        delivered
    }

    /// None if it was interrupted before any game was over. `watch` is shown each game.
    pub fn analyze(
        &mut self,
        subject: Subject<'_>,
        mut watch: impl FnMut(&Finished) + Send,
    ) -> Outcome<Option<Analysis>> {
        let (game, name) = (subject.game, subject.variant.unwrap_or(subject.game.name()));
        let (series, endings) = (self.series(subject), EndingNames::new(game));
        let (mut tally, mut rows, seats) = (Tally::new(game, &series), self.csv.take(), self.seats);
        self.play(subject, &series, "games", |finished| {
            rows.iter_mut().try_for_each(|rows| {
                rows.write(&csv::row(&Row::new(name, &finished, &endings), seats, subject.choices))
            })?;
            tally.add(&finished);
            watch(&finished);
            Ok(())
        })?;
        self.csv = rows;
        Ok(Some(tally.analysis()).filter(|analysis| analysis.games > 0))
    }

    /// Gives the CSV a row for a variant that has no game.
    pub fn leave_unplayed(&mut self, variant: &str, choices: &[Choice]) -> Outcome {
        self.csv.iter_mut().try_for_each(|rows| rows.write(&csv::unplayed(variant, self.seats, choices)))
    }

    /// The size of the trial of skill. The work of a search grows with the square of a game's length.
    pub fn skill_games(&self, analysis: &Analysis) -> u64 {
        const WORK: f64 = 1e6;
        const LONGEST: f64 = 1000.0;
        let length = analysis.length.as_ref().map_or(f64::INFINITY, |length| length.moves.value);
        self.args.skill_games.unwrap_or_else(|| {
            if length > LONGEST || 2 * analysis.stopped_by_move_limit.games > analysis.games {
                return 0;
            }
            let games = ((WORK / (length * length)).clamp(10.0, 100.0) as u64).min(analysis.games);
            games.next_multiple_of(analysis.wins.len() as u64)
        })
    }

    pub fn try_skill(
        &self,
        subject: Subject<'_>,
        games: u64,
        watch: impl FnMut(&Finished) + Send,
    ) -> Outcome<Option<Skill>> {
        self.duel(subject, &self.args.skill, games, watch)
    }

    /// The first agent takes each seat in turn, against the second.
    pub fn duel(
        &self,
        subject: Subject<'_>,
        agents: &[Entrant; 2],
        games: u64,
        mut watch: impl FnMut(&Finished) + Send,
    ) -> Outcome<Option<Skill>> {
        if games == 0 || self.halt.is_requested() {
            return Ok(None);
        }
        let (series, mut skill) = Skill::plan(&self.series(subject), agents, games, self.args.opening_moves(agents));
        self.play(subject, &series, "games of skill", |finished| {
            skill.add(&finished);
            watch(&finished);
            Ok(())
        })?;
        Ok(Some(skill).filter(|skill| skill.games > 0))
    }

    /// Puts the files in place, and prints the JSON if it was asked for.
    pub fn finish(self, figures: &impl Serialize, page: impl FnOnce() -> String) -> Outcome {
        self.csv.map_or(Ok(()), |csv| csv.finish(""))?;
        self.html.map_or(Ok(()), |html| html.finish(&page()))?;
        if self.args.json {
            print_json(figures)?;
        }
        if self.halt.is_requested() { Err(Failure::Interrupted) } else { Ok(()) }
    }
}

pub fn nothing_finished() -> Failure {
    note("interrupted before any game was over");
    Failure::Interrupted
}
