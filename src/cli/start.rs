//! The position that a command starts from.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{GameArgs, LoadArgs};
use super::input::Input;
use super::saved::reported;
use super::test::suites;
use super::{Failure, Outcome, output};
use crate::debug::Debugger;
use crate::game::{Error, Game, Loader, Play};
use crate::study::record::Record;
use crate::study::scenario::{Scenario, Scenarios};
use crate::study::script::{Checked, Saved, Script};
use crate::view::text;

#[derive(Args)]
pub struct StartArgs {
    /// Play these moves first, separated by spaces or commas. Forced moves may be left out
    #[arg(short, long, value_name = "MOVES")]
    moves: Vec<String>,
    /// Set a position up by the lines of a scenario, separated by `;`, as in "empty; a1=X c3=O; mover 2"
    #[arg(long, value_name = "LINES", group = "origin")]
    position: Option<String>,
    /// Take the steps of the scenario that has this in its title
    #[arg(long, value_name = "TITLE", group = "origin")]
    scenario: Option<String>,
    /// The file that has the scenario [default: those beside the game]
    #[arg(long, value_name = "FILE", requires = "scenario")]
    scenarios: Option<PathBuf>,
    /// Play the moves of a record
    #[arg(long, value_name = "FILE", group = "origin")]
    record: Option<PathBuf>,
    /// Stop after so many of the record's moves [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    at: Option<usize>,
}

enum Origin {
    Start,
    Position(Script),
    /// By its place in the file.
    Scenario(Script, usize),
    Record(Script, Option<usize>),
}

/// A game, loaded with the options that its starting position needs, and the way to that position.
pub struct Start {
    pub game: Game,
    origin: Origin,
    moves: Vec<String>,
}

impl StartArgs {
    pub fn is_given(&self) -> bool {
        !self.moves.is_empty() || self.position.is_some() || self.scenario.is_some() || self.record.is_some()
    }

    /// `adjust` may change how the game is loaded.
    pub fn load(&self, path: &Path, loading: &LoadArgs, adjust: impl FnOnce(Loader) -> Loader) -> Outcome<Start> {
        let origin = match (&self.position, &self.scenario, &self.record) {
            (Some(lines), ..) => Origin::Position(Script::new("--position", lines.replace(';', "\n").as_bytes())),
            (_, Some(title), _) => find_scenario(self.scenarios.as_deref().unwrap_or(path), title)?,
            (.., Some(record)) => Origin::Record(Input::script(record)?, self.at),
            _ => Origin::Start,
        };
        let (mut loader, input) = (adjust(loading.loader()?), Input::game(path)?);
        let chosen = match &origin {
            Origin::Start => Default::default(),
            Origin::Position(script) | Origin::Scenario(script, _) => {
                reported(script, origin.scenario(script))?.variant.selection()
            }
            Origin::Record(script, _) => reported(script, Record::parse(script, true))?.variant.selection(),
        };
        // An option on the command line replaces the file's own item of it.
        let heading = |item: &String| item.rsplit_once('/').map(|(heading, _)| heading.to_lowercase());
        let given: Vec<_> = loader.selection.options.iter().map(heading).collect();
        loader.selection.options.extend(chosen.options.into_iter().filter(|item| !given.contains(&heading(item))));
        loader.selection.ruleset = loader.selection.ruleset.or(chosen.ruleset);
        Ok(Start { game: loader.load(&input.name, &input.bytes)?, origin, moves: self.moves.clone() })
    }
}

fn find_scenario(path: &Path, title: &str) -> Outcome<Origin> {
    let (wanted, mut scripts, mut found) = (title.trim().to_lowercase(), suites(path)?, Vec::new());
    for (file, (script, _)) in scripts.iter().enumerate() {
        let titles =
            reported(script, Scenarios::parse(script))?.all.into_iter().map(|scenario| scenario.title.text.to_owned());
        found.extend(
            titles
                .enumerate()
                .filter(|(_, title)| title.to_lowercase().contains(&wanted))
                .map(|(place, title)| (file, place, title)),
        );
    }
    match (found.iter().find(|(.., title)| title.to_lowercase() == wanted), &found[..]) {
        (Some(&(file, place, _)), _) | (None, &[(file, place, _)]) => {
            Ok(Origin::Scenario(scripts.swap_remove(file).0, place))
        }
        (None, []) => Err(Failure::WrongCall(format!("no scenario has `{title}` in its title"))),
        (None, several) => {
            let titles: String = several.iter().take(10).map(|(.., title)| format!("\n  {title}")).collect();
            Err(Failure::WrongCall(format!("{} scenarios have `{title}` in their titles:{titles}", several.len())))
        }
    }
}

impl Origin {
    fn scenario<'s>(&self, script: &'s Script) -> Checked<Scenario<'s>> {
        match *self {
            Self::Scenario(_, place) => Ok(Scenarios::parse(script)?.all.swap_remove(place)),
            _ => Scenario::of_position(script),
        }
    }
}

impl Start {
    /// The seed from which the position is reached by moves alone, if it is.
    pub fn seed(&self, given: u64) -> Option<u64> {
        match &self.origin {
            Origin::Start => Some(given),
            Origin::Record(script, _) => Record::parse(script, true).ok().map(|record| record.seed),
            Origin::Position(_) | Origin::Scenario(..) => None,
        }
    }

    /// A record, or a scenario that gives one, has a seed of its own.
    pub fn play(&self, seed: u64) -> Outcome<Play<'_>> {
        let mut play = match &self.origin {
            Origin::Start => self.game.start(seed)?,
            Origin::Position(script) | Origin::Scenario(script, _) => {
                let mut scenario = reported(script, self.origin.scenario(script))?;
                if matches!(self.origin, Origin::Position(_)) && scenario.seed == 0 {
                    scenario.seed = seed;
                }
                reported(script, scenario.reach(&self.game))?
            }
            // The description may well have been edited since, so only the legality of the moves is checked.
            Origin::Record(script, at) => {
                let record = reported(script, Record::parse(script, true))?;
                let (mut play, moves) = (reported(script, record.begin(&self.game))?, at.unwrap_or(record.moves()));
                if moves > record.moves() {
                    return Err(Failure::WrongCall(format!(
                        "--at is {moves}, but the record has only {} moves",
                        record.moves()
                    )));
                }
                reported(script, (0..moves).try_for_each(|index| record.step(index, &mut play).map(drop)))?;
                play
            }
        };
        let typed = self.moves.iter().flat_map(|list| list.split(|c: char| c == ',' || c.is_whitespace()));
        for (number, typed) in (1..).zip(typed.filter(|typed| !typed.is_empty())) {
            match play.follow(typed) {
                Err(Error::IllegalMove(reason)) => {
                    let legal = (play.moves().len() > 0).then(|| format!("\n{}", text::moves(&play, text::FEW_MOVES)));
                    return Err(Failure::WrongCall(format!("move {number}: {reason}{}", legal.unwrap_or_default())));
                }
                played => played.inspect_err(|_| show_way_to_fault(&play, play.find(typed).unwrap_or(0)))?,
            }
        }
        Ok(play)
    }
}

/// Prints on standard error what a choice did before the rules failed.
pub fn show_way_to_fault(play: &Play<'_>, index: usize) {
    if let Ok(trace) = Debugger::new(play.game()).and_then(|debugger| debugger.trace(play, index, &play.cx().chance)) {
        output::complain(&(trace.render(output::colour(&std::io::stderr())) + "\n"));
    }
}

/// A game, and a position of it.
#[derive(Args)]
pub struct PositionArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Decides every roll and shuffle
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    start: StartArgs,
}

impl PositionArgs {
    pub fn with<T>(&self, ask: impl FnOnce(&Play<'_>) -> Outcome<T>) -> Outcome<T> {
        let start = self.start.load(&self.game.path, &self.game.loading, |loader| loader)?;
        ask(&start.play(self.seed)?)
    }
}
