//! `nugara test`

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use tiny_sort::stable::sort;

use super::args::LoadArgs;
use super::input::{Input, files_in};
use super::{Failure, Outcome, output};
use crate::diagnostic::printable_name;
use crate::game::{Game, Loader, embedded};
use crate::study::scenario::Scenarios;
use crate::study::script::{Script, Trouble, counted};

const EXTENSION: &str = "scenarios";

/// Run the scenarios that test a game's rules
#[derive(Args)]
pub struct Test {
    /// A .scenarios file, a game that has some beside it, or a folder to search [default: this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the scenarios whose titles contain this, in any letter case
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Test this game, and not the one that the scenarios were written for
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR")]
    defines: Vec<PathBuf>,
    /// Look for the games of a match in this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    subgames: Vec<PathBuf>,
    /// Name each scenario that passes, too
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    /// Files that could not be run at all.
    broken: usize,
}

/// A scenario file, and its path unless it is embedded.
type Suite = (Script, Option<PathBuf>);

impl Test {
    pub fn run(self) -> Outcome {
        let loader = LoadArgs::with_folders(self.defines.clone(), &self.subgames).loader()?;
        let chosen = self.game.as_deref().map(Input::game).transpose()?;
        let here = [PathBuf::from(".")];
        let paths = if self.paths.is_empty() { &here[..] } else { &self.paths };
        let mut tally = Tally::default();
        for suites in paths.iter().map(|path| suites(path)).collect::<Outcome<Vec<_>>>()? {
            suites.iter().try_for_each(|suite| self.run_suite(suite, &loader, chosen.as_ref(), &mut tally))?;
        }
        let Tally { passed, failed, broken } = tally;
        if passed + failed + broken == 0 {
            return Err(Failure::WrongCall(format!(
                "no scenario has `{}` in its title",
                self.only.unwrap_or_default()
            )));
        }
        let unrun =
            if broken > 0 { format!(", {} could not run", counted(broken, "file", "files")) } else { String::new() };
        output::line(format!("{} passed, {failed} failed{unrun}.", counted(passed, "scenario", "scenarios")))?;
        if failed + broken == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    fn run_suite(&self, (script, path): &Suite, loader: &Loader, chosen: Option<&Input>, tally: &mut Tally) -> Outcome {
        let colour = output::colour(&io::stdout());
        let show = |trouble: Trouble| output::text(&(trouble.render(script, colour) + "\n"));
        let scenarios = match Scenarios::parse(script) {
            Ok(scenarios) => scenarios,
            Err(trouble) => {
                tally.broken += 1;
                return show(trouble);
            }
        };
        let read = |input: &Input| loader.read(&input.name, &input.bytes);
        let reading = match (chosen, scenarios.game, path) {
            (Some(input), ..) => read(input),
            (None, Some(name), Some(path)) => read(&Input::beside(path, name.text)?),
            (None, None, Some(path)) => read(&Input::regular_file(&game_beside(path))?),
            (None, _, None) => read(&Input::game(&Path::new(script.name()).with_extension(""))?),
        };
        let wanted = self.only.as_deref().unwrap_or_default().to_lowercase();
        let mut loaded: Option<(_, Game)> = None;
        for scenario in scenarios.all.iter().filter(|scenario| scenario.title.text.to_lowercase().contains(&wanted)) {
            let selection = scenario.variant.selection();
            let choices = (selection.options, selection.ruleset);
            let game = match loaded.take().filter(|(earlier, _)| *earlier == choices) {
                Some((_, game)) => Ok(game),
                None => match scenario.variant.compile(&reading) {
                    Ok(Ok(game)) => Ok(game),
                    Err(trouble) => Err(trouble),
                    Ok(Err(report)) => {
                        tally.broken += 1;
                        return output::text(&(report.render_errors(colour) + "\n"));
                    }
                },
            };
            let outcome = game.and_then(|game| scenario.run(&loaded.insert((choices, game)).1));
            if self.verbose || outcome.is_err() {
                let verdict = if outcome.is_ok() { "passed" } else { "FAILED" };
                output::line(printable_name(&format!("{verdict}  {}: {}", script.name(), scenario.title.text)))?;
            }
            *(if outcome.is_ok() { &mut tally.passed } else { &mut tally.failed }) += 1;
            outcome.or_else(show)?;
        }
        Ok(())
    }
}

/// `dala.lud`, for `dala.scenarios` and for `dala.endings.scenarios`.
fn game_beside(scenarios: &Path) -> PathBuf {
    let same = scenarios.with_extension("lud");
    let shorter = scenarios.with_extension("").with_extension("lud");
    if !same.is_file() && shorter.is_file() { shorter } else { same }
}

pub(super) fn suites(path: &Path) -> Outcome<Vec<Suite>> {
    let has = |path: &Path, wanted: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
    let none =
        |expected: String| Failure::WrongCall(format!("{} has no scenarios\n  help: {expected}", path.display()));
    let paths = if path.is_dir() {
        let found = files_in(path, EXTENSION)?;
        if found.is_empty() {
            return Err(none(format!("they are kept in files whose names end with .{EXTENSION}")));
        }
        found
    } else if has(path, "lud") {
        Input::file(path)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let entries = folder.read_dir().map_err(|error| Failure::unreadable(folder, &error))?;
        let beside = entries.flatten().map(|entry| path.with_file_name(entry.file_name()));
        let belongs = |other: &PathBuf| has(other, EXTENSION) && other.is_file() && game_beside(other) == path;
        let mut found: Vec<_> = beside.filter(belongs).collect();
        if found.is_empty() {
            return Err(none(format!("write them in {}", path.with_extension(EXTENSION).display())));
        }
        sort(&mut found);
        found
    } else if let Some(game) = path.to_str().filter(|_| !path.exists()).and_then(embedded::find) {
        let name = format!("{}.{EXTENSION}", game.name);
        let contents = embedded::file(&name).ok_or_else(|| none("it is embedded without any".into()))?;
        return Ok(vec![(Script::new(&name, contents), None)]);
    } else {
        vec![path.to_owned()]
    };
    let tidy = |path: PathBuf| path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
    paths.into_iter().map(tidy).map(|path| Ok((Input::script(&path)?, Some(path)))).collect()
}
