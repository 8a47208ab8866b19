//! `nugara analyze`

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;

use super::args::GameArgs;
use super::play::saving::{Saving, Setting, names_trial};
use super::start::StartArgs;
use super::study::{Study, StudyArgs, Subject, command_line, note, nothing_finished};
use super::{Failure, Outcome, grade, output};
use crate::agents::AgentKind;
use crate::study::analyze::{Analysis, Skill};
use crate::study::report::{html, text};
use crate::study::script::each_step;
use crate::study::series::Series;

/// The playouts of the weaker agent on a ladder's first rung.
const LOWEST_RUNG: u32 = 25;
const LADDER_GAMES: u64 = 40;
const GRADING_TIME: Duration = Duration::from_secs(2);

/// Measure a game's balance, length, endings and reward for skill
///
/// Given a folder, several games or JSON lines, it grades each description in one line of JSON.
#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    game: GameArgs,
    /// More descriptions to grade: files, folders, or .jsonl files with an object on each line
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// The most time to spend on each description that is graded [default: 2]
    #[arg(long, value_name = "S", value_parser = grade::seconds)]
    seconds: Option<Duration>,
    #[command(flatten)]
    study: StudyArgs,
    /// Also play mcts against itself with half the budget, so many times over, from 50 playouts against 25
    #[arg(long, value_name = "RUNGS", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=16))]
    ladder: u32,
    /// The game to save: its number in the CSV, `shortest`, `median`, `longest`, or `ending:TEXT` for the first with an ending that has this text
    #[arg(long, value_name = "WHICH", requires = "save")]
    pick: Option<Pick>,
    /// Write the game that --pick names to a new record
    #[arg(long, value_name = "FILE", requires = "pick", conflicts_with_all = ["moves", "origin"])]
    save: Option<PathBuf>,
    #[command(flatten)]
    start: StartArgs,
}

#[derive(Clone)]
enum Pick {
    Number(u64),
    Shortest,
    Median,
    Longest,
    Ending(String),
}

impl FromStr for Pick {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        Ok(match (text.as_str(), text.strip_prefix("ending:"), text.parse()) {
            ("shortest", ..) => Self::Shortest,
            ("median", ..) => Self::Median,
            ("longest", ..) => Self::Longest,
            (_, Some(words), _) => Self::Ending(words.trim().into()),
            (.., Ok(number @ 1..)) => Self::Number(number),
            _ => return Err("expected a game's number from 1, `shortest`, `median`, `longest` or `ending:TEXT`"),
        })
    }
}

impl Pick {
    /// From 1.
    fn number(&self, analysis: &Analysis) -> Result<u64, String> {
        let length = || analysis.length.as_ref().ok_or("no game ended before the move limit");
        match self {
            Self::Number(number) if *number > analysis.games => {
                Err(format!("the study has only {} games", analysis.games))
            }
            Self::Number(number) => Ok(*number),
            Self::Shortest => Ok(length()?.shortest_game),
            Self::Median => Ok(length()?.median_game),
            Self::Longest => Ok(length()?.longest_game),
            Self::Ending(words) => {
                let line =
                    words.trim_start_matches("line").trim().parse::<u32>().ok().map(|line| format!("line {line}:"));
                let fits = |text: &str| {
                    line.as_ref().map_or_else(|| text.to_lowercase().contains(words), |line| text.starts_with(line))
                };
                let fitting = analysis.endings.iter().filter(|ending| fits(&ending.rule) || fits(&ending.description));
                fitting
                    .filter_map(|ending| ending.first_game)
                    .min()
                    .ok_or_else(|| format!("no game had an ending with `{words}` in it"))
            }
        }
    }
}

impl Analyze {
    fn grade(self) -> Outcome {
        if self.start.is_given() || self.pick.is_some() || self.ladder > 0 {
            return Err(Failure::WrongCall("a starting position, --pick and --ladder need a single game".into()));
        }
        let (grading, loader) =
            (self.study.grading(self.seconds.unwrap_or(GRADING_TIME))?, self.game.loading.loader()?);
        let paths: Vec<PathBuf> = std::iter::once(self.game.path).chain(self.more).collect();
        grade::run(&paths, &self.study.limited(loader), &grading, &self.study.threads.pool()?)
    }

    pub fn run(self) -> Outcome {
        if !self.more.is_empty() || self.seconds.is_some() || grade::holds_many(&self.game.path) {
            return self.grade();
        }
        let loaded = self.start.load(&self.game.path, &self.game.loading, |loader| self.study.limited(loader));
        let start = self.study.telling(None, loaded)?;
        let position =
            self.start.is_given().then(|| start.play(self.study.seed).map(|play| play.cx().position())).transpose()?;
        if position.as_ref().is_some_and(|position| position.state.is_over()) {
            return Err(Failure::WrongCall("the game is over in that position".into()));
        }
        let subject = Subject { game: &start.game, variant: None, choices: &[], start: position.as_ref(), stage: "" };
        let mut study = Study::begin(self.study, &[subject.game], &[])?;
        let series = study.series(subject);
        if self.save.is_some() && series.agents.iter().any(|entrant| entrant.agent().is_none_or(AgentKind::is_timed)) {
            let reason = "a game cannot be played again by a program, or by an agent whose budget is a time";
            return Err(Failure::WrongCall(reason.into()));
        }
        let mut analysis = study.analyze(subject, |_| ())?.ok_or_else(nothing_finished)?;
        // The trial of skill takes longest, so the rest is printed first. A closed pipe must not lose the files.
        let prints_text = study.prints_text;
        let print = |text: String| if prints_text && !text.is_empty() { output::line(text) } else { Ok(()) };
        let printed = print(text::analysis(&analysis));
        let saved = self.pick.zip(self.save).map_or(Ok(()), |(pick, path)| {
            save(&self.game, subject, &series, pick.number(&analysis).map_err(Failure::WrongCall)?, &path)
        });
        analysis.skill_games_planned = study.skill_games(&analysis);
        analysis.skill = study.try_skill(subject, analysis.skill_games_planned, |_| ())?;
        let games = analysis.skill_games_planned.max(LADDER_GAMES).next_multiple_of(subject.game.players() as u64);
        analysis.ladder = ladder(&study, subject, self.ladder, games)?;
        let printed = printed.and_then(|()| print(text::skill(&analysis)));
        let is_halted = study.halt.is_requested();
        let page = || {
            let number = analysis.length.as_ref().map_or(1, |length| length.median_game);
            let play = (!is_halted).then(|| series.replay(subject.game, number - 1).ok()).flatten();
            html::analysis(
                subject.game,
                &analysis,
                &html::Context { command: &command_line(), sample: play.as_ref().map(|play| (number, play)) },
            )
        };
        study.finish(&analysis, page).and(printed).and(saved)
    }
}

fn ladder(study: &Study, subject: Subject<'_>, rungs: u32, games: u64) -> Outcome<Vec<Skill>> {
    let searcher = |rung: u32| {
        format!("mcts:{}", LOWEST_RUNG << rung).parse::<AgentKind>().map(Into::into).map_err(Failure::WrongCall)
    };
    let climb = |rung| study.duel(subject, &[searcher(rung + 1)?, searcher(rung)?], games, |_| ());
    (0..rungs).filter_map(|rung| climb(rung).transpose()).collect()
}

fn save(source: &GameArgs, subject: Subject<'_>, series: &Series, number: u64, path: &Path) -> Outcome {
    if names_trial(path) {
        return Err(Failure::WrongCall(
            "a study's game is saved as a record\n  help: `nugara replay` can make a trial of that".into(),
        ));
    }
    let (play, agents) = (series.replay(subject.game, number - 1)?, series.agents.iter().map(ToString::to_string));
    let (seed, agents) = (series.seed_of(number - 1, 0), agents.collect::<Vec<_>>().join(","));
    let mut saving = Saving::new(
        path,
        None,
        Setting { game: &source.path, defines: &source.loading.defines, seed, agents },
        &play.after(0),
    )?;
    each_step(&play, |step, play| saving.push(step, play))?;
    saving.write(&play)?;
    note(&format!("game {number} is saved; `nugara replay {}` steps through it", path.display()));
    Ok(())
}
