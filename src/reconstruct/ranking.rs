//! Whether a completion is a game worth playing, and how good a conjecture it is.

use std::collections::BTreeSet;
use std::time::Duration;

use tiny_sort::stable::sort_by_key;

use super::Reconstruction;
use super::draft::Draft;
use crate::agents::AgentKind;
use crate::check::{self, Settings};
use crate::concepts::{self, Weights};
use crate::diagnostic::Code;
use crate::engine::{Cx, Played};
use crate::expand::Term;
use crate::game::{Game, Loader};
use crate::search::Halt;
use crate::state::{Chance, digest};
use crate::study::grade::{Grade, Grading, Stage};

/// A random game that is longer than this does not count as ending.
const MOVE_LIMIT: u32 = 1500;
const GAMES: u64 = 40;
const FEWEST_GAMES: u64 = 5;
/// For those games. Rules that are slower than this are seldom a traditional game's.
const PLAYING_TIME: Duration = Duration::from_millis(300);
const LEAST_COMPLETION: f64 = 0.7;
const LEAST_DECISIVENESS: f64 = 0.3;
const LEAST_AGENCY: f64 = 0.2;
const LEAST_BOARD_USE: f64 = 0.2;
const FEWEST_MOVES_EACH: f64 = 2.5;
const SKILL_GAMES: u64 = 10;
const MOVES_COMPARED: usize = 300;

/// Why a try came to nothing, in the order of the tests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rejection {
    NoPart,
    Repeated,
    Faulty,
    AgainstEvidence,
    Endless,
    Trivial,
}

impl Rejection {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::NoPart => "found no part that fits",
            Self::Repeated => "were repeats",
            Self::Faulty => "had an error",
            Self::AgainstEvidence => "failed a scenario",
            Self::Endless => "seldom ended",
            Self::Trivial => "gave too little play",
        }
    }
}

pub struct Completion {
    pub(super) draft: Draft,
    pub(super) choices: Vec<String>,
    pub(super) info: Vec<Term>,
    /// Equal for completions that play alike.
    pub behaviour: u64,
    /// To the nearest relatives, from 0 to 1.
    pub likeness: f64,
    pub grade: Grade,
    /// 1, or less for the warnings of `check`.
    soundness: f64,
}

impl Completion {
    /// From 0 to 1. Until skill has been measured, it counts as slight.
    pub fn score(&self) -> f64 {
        let share = |figure: Option<f64>| figure.unwrap_or(0.0);
        let Grade { balance, decisiveness, board_use, agency, skill, .. } = self.grade;
        let play = (2.0 * share(balance) + share(board_use) + share(agency)) / 4.0 * share(decisiveness);
        let skill = (2.0 * skill.unwrap_or(0.6) - 1.0).max(0.0);
        self.soundness * (0.5 * self.likeness + 0.3 * play + 0.2 * skill)
    }

    pub fn donors(&self) -> BTreeSet<usize> {
        self.draft.credits.iter().map(|credit| credit.donor).collect()
    }

    pub fn summary(&self) -> String {
        let Grade { wins, games, mean_moves, .. } = &self.grade;
        let wins: Vec<String> = wins.iter().map(ToString::to_string).collect();
        format!(
            "the seats won {} of {games} games, in {:.0} moves on average",
            wins.join(" and "),
            mean_moves.unwrap_or(0.0)
        )
    }
}

fn load(draft: &Draft) -> Option<Game> {
    Loader::new().move_limit(MOVE_LIMIT).load("completion.lud", draft.game.to_string()).ok()
}

/// The legal moves and the results of a few games. Moves are taken in the order of their sites, however they are listed.
fn behaviour(game: &Game) -> Played<u64> {
    let mut sum = 0;
    for seed in 0..4 {
        let (mut cx, mut picks) = (Cx::begin(game.rules(), Chance::seeded(seed))?, Chance::seeded(!seed));
        for _ in 0..MOVES_COMPARED {
            let mut moves = cx.legal_moves()?.to_vec();
            let sites = |head: &crate::engine::Move| {
                [head.from, head.to].map(|site| if cx.equipment().board().contains(site) { site.0 } else { -1 })
            };
            sort_by_key(&mut moves, sites);
            sum = digest((sum, Vec::from_iter(moves.iter().map(sites))));
            let Some(&head) = moves.get(picks.fair(moves.len())) else { break };
            cx.play_listed(head)?;
        }
        sum = cx.equipment().all_players().iter().fold(sum, |sum, player| digest((sum, cx.state.seat(player).rank)));
    }
    Ok(sum)
}

/// None if `check` finds an error. A game that Ludii would not play as we do is a poor one to pass on.
fn soundness(draft: &Draft) -> Option<f64> {
    let findings =
        check::check(&Loader::new(), "completion.lud", draft.game.to_string().as_bytes(), &Settings::new(0, 0))
            .findings;
    findings.iter().try_fold(1.0, |soundness, finding| match finding.diagnostic.code {
        _ if finding.diagnostic.is_error() => None,
        Code::LudiiFails | Code::Differs => Some(0.3 * soundness),
        _ => Some(0.9 * soundness),
    })
}

impl Reconstruction<'_> {
    /// The cheapest tests come first.
    pub(super) fn judge(
        &self,
        draft: Draft,
        choices: Vec<String>,
        info: Vec<Term>,
        halt: &Halt,
    ) -> Result<Completion, Rejection> {
        let game = load(&draft).ok_or(Rejection::Faulty)?;
        if self.scenarios.iter().any(|scenario| scenario.run(&game).is_err()) {
            return Err(Rejection::AgainstEvidence);
        }
        let graded = |games: u64, leniency: f64| {
            let grade = Grading::random(games, self.seed, PLAYING_TIME).grade_game(&game, halt);
            let reaches = |figure: Option<f64>, least: f64| figure.is_some_and(|figure| figure >= leniency * least);
            match () {
                () if grade.stage == Stage::Compiles && !grade.timed_out => Err(Rejection::Faulty),
                () if grade.games < games.min(FEWEST_GAMES) || !reaches(grade.completion, LEAST_COMPLETION) => {
                    Err(Rejection::Endless)
                }
                () if reaches(grade.decisiveness, LEAST_DECISIVENESS)
                    && reaches(grade.agency, LEAST_AGENCY)
                    && reaches(grade.board_use, LEAST_BOARD_USE)
                    && reaches(grade.mean_moves, FEWEST_MOVES_EACH * game.players() as f64) =>
                {
                    Ok(grade)
                }
                () => Err(Rejection::Trivial),
            }
        };
        graded(2, 0.5)?;
        let soundness = soundness(&draft).ok_or(Rejection::Faulty)?;
        let (grade, behaviour) = (graded(GAMES, 1.0)?, behaviour(&game).map_err(|_| Rejection::Faulty)?);
        Ok(Completion { likeness: self.likeness(&game, &draft), draft, choices, info, behaviour, grade, soundness })
    }

    /// Half is by the concepts that it shares with its nearest relatives, and half by how near its donors are.
    fn likeness(&self, game: &Game, draft: &Draft) -> f64 {
        let own = concepts::of(game);
        let weights = Weights::among(self.relatives.iter().map(Vec::as_slice).chain([&own[..]]));
        let alike: f64 = self.relatives.iter().map(|relative| weights.compare(&own, relative).0).sum();
        let parts = draft.credits.iter().filter(|credit| !credit.is_added);
        let near: f64 = parts.clone().map(|credit| self.donors[credit.donor].relatedness).sum();
        let nearest = self.donors[0].relatedness.max(f64::MIN_POSITIVE);
        (alike / self.relatives.len().max(1) as f64 + near / nearest / parts.count().max(1) as f64) / 2.0
    }

    pub(super) fn prune(&self, mut completion: Completion, halt: &Halt) -> Completion {
        for credit in (0..completion.draft.credits.len()).rev().take_while(|_| !halt.is_requested()) {
            let leaner = completion.draft.credits[credit].is_added.then(|| completion.draft.without(credit));
            let plays_alike = |leaner: &Draft| {
                load(leaner).is_some_and(|game| {
                    behaviour(&game).is_ok_and(|it| it == completion.behaviour)
                        && self.scenarios.iter().all(|it| it.run(&game).is_ok())
                })
            };
            let leaner = leaner.filter(plays_alike).and_then(|leaner| Some((soundness(&leaner)?, leaner)));
            if let Some((soundness, draft)) = leaner.filter(|(soundness, _)| *soundness >= completion.soundness) {
                (completion.soundness, completion.draft) = (soundness, draft);
            }
        }
        completion
    }

    pub(super) fn try_skill(&self, mut completion: Completion, time: Duration, halt: &Halt) -> Completion {
        let (Some(game), Ok(searcher)) = (load(&completion.draft), "mcts:30".parse::<AgentKind>()) else {
            return completion;
        };
        let skill = [searcher.into(), AgentKind::Random.into()];
        let grade =
            Grading { skill, skill_games: SKILL_GAMES, ..Grading::random(1, self.seed, time) }.grade_game(&game, halt);
        (completion.grade.skill, completion.grade.skill_games) =
            (grade.skill.filter(|_| grade.skill_games >= 2), grade.skill_games);
        completion
    }
}
