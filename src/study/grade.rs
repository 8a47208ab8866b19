//! A few figures for one of many descriptions, within a limit on time.

use std::time::Duration;

use serde::Serialize;

use super::analyze::Skill;
use super::series::{Ending, Finished, Series, usual_opening_moves};
use crate::agents::{AgentKind, Entrant};
use crate::diagnostic::{Diagnostic, Message};
use crate::engine::{Cx, Played, Traits};
use crate::game::{Error, Game, Loader};
use crate::search::{Halt, Seating};
use crate::state::{Chance, State, digest};

/// Of random games, only so many are followed move by move, since a playout is several times quicker.
const FOLLOWED_GAMES: u64 = 3;
/// The clock is read after so many moves of a playout.
const STRIDE: usize = 200;

pub struct Grading {
    /// The last fills the remaining seats.
    pub agents: Vec<Entrant>,
    pub games: u64,
    pub skill: [Entrant; 2],
    pub skill_games: u64,
    pub opening_moves: Option<u32>,
    pub seed: u64,
    pub time: Duration,
}

/// How far a description gets.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    None,
    Parses,
    Compiles,
    /// Moves were made, and the rules met no fault.
    Plays,
    /// The rules ended some game before the move limit.
    Ends,
}

/// Each share is from 0 to 1, and none if no game measured it.
#[derive(Default, Serialize)]
pub struct Grade {
    pub stage: Stage,
    pub name: Option<String>,
    pub players: Option<usize>,
    pub diagnostics: Vec<Message>,
    /// The time ran out, so the figures are of fewer games than were asked for.
    pub timed_out: bool,
    pub games: u64,
    /// By seat.
    pub wins: Vec<u64>,
    /// One less the gap between the seats that win most and least.
    pub balance: Option<f64>,
    /// The games that have a winner.
    pub decisiveness: Option<f64>,
    /// The games that ended before the move limit.
    pub completion: Option<f64>,
    /// The moves that were not the only legal one.
    pub agency: Option<f64>,
    /// The sites that the moves of a game begin or end on.
    pub board_use: Option<f64>,
    pub mean_moves: Option<f64>,
    /// The stronger agent's mean payoff.
    pub skill: Option<f64>,
    pub skill_games: u64,
}

#[derive(Default)]
struct Sums {
    games: u64,
    wins: Vec<u64>,
    decided: u64,
    completed: u64,
    moves: u64,
    followed: u64,
    agency: f64,
    board_use: f64,
}

impl Sums {
    fn add(&mut self, winners: impl Iterator<Item = bool>, is_complete: bool, moves: u32) {
        let winners = self.wins.iter_mut().zip(winners).filter(|(_, won)| *won).map(|(wins, _)| *wins += 1).count();
        (self.games, self.moves) = (self.games + 1, self.moves + u64::from(moves));
        (self.decided, self.completed) =
            (self.decided + u64::from(winners > 0), self.completed + u64::from(is_complete));
    }

    fn add_followed(&mut self, game: &Finished) {
        self.add(game.seats.iter().map(|seat| seat.won), game.ending != Ending::MoveLimit, game.moves);
        self.followed += 1;
        self.agency += f64::from(game.free_moves) / f64::from(game.moves.max(1));
        self.board_use += game.board_used.into_iter().fold(0.0, f64::max);
    }

    fn add_playouts(&mut self, cx: &mut Cx<'_>, games: u64, halt: &Halt) -> Played<()> {
        cx.restart()?;
        let (start, players) = (cx.position(), cx.equipment().players);
        while self.games < games {
            if cx.whole.has(Traits::RANDOM_START) {
                cx.restart()?
            } else {
                cx.restore(&start)
            }
            let mut seating = Seating::new(cx);
            while !cx.state.is_over() {
                if halt.is_requested() {
                    return Ok(());
                }
                cx.play_random_moves(STRIDE)?;
            }
            seating.follow(cx);
            let (payoffs, is_complete) = (seating.payoffs(cx), !cx.was_stopped_by_limit());
            self.add(
                (0..players).map(|seat| is_complete && payoffs.is_win(seat, players)),
                is_complete,
                cx.moves_played() as u32,
            );
        }
        Ok(())
    }
}

impl Grading {
    pub fn grade(&self, loader: &Loader, file_name: &str, contents: &[u8], halt: &Halt) -> Grade {
        let (halt, reading) = (halt.or_after(self.time), loader.read(file_name, contents));
        match reading.compile(&loader.selection) {
            Ok(game) => self.grade_game(&game, &halt),
            Err(report) => {
                let stage =
                    if reading.diagnostics.iter().any(Diagnostic::is_error) { Stage::None } else { Stage::Parses };
                Grade { stage, diagnostics: report.messages(), ..Grade::default() }
            }
        }
    }

    /// With random games, and none of skill.
    pub fn random(games: u64, seed: u64, time: Duration) -> Self {
        let random = || Entrant::from(AgentKind::Random);
        Self {
            agents: vec![random()],
            games,
            skill: [random(), random()],
            skill_games: 0,
            opening_moves: None,
            seed,
            time,
        }
    }

    pub fn grade_game(&self, game: &Game, halt: &Halt) -> Grade {
        let (mut sums, mut skill) = (Sums { wins: vec![0; game.players()], ..Sums::default() }, None);
        let played = self.play(game, &mut sums, &mut skill, &halt.or_after(self.time));
        let (mut diagnostics, skill_games) =
            (game.loaded.warnings.messages(), skill.as_ref().map_or(0, |skill| skill.games));
        if let Err(Error::Rules(fault)) = &played {
            diagnostics.splice(..0, fault.messages());
        }
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        let gap = sums.wins.iter().max().zip(sums.wins.iter().min()).map_or(0, |(most, least)| most - least);
        Grade {
            stage: match () {
                () if played.is_err() => Stage::Compiles,
                () if sums.completed > 0 => Stage::Ends,
                () if sums.games > 0 => Stage::Plays,
                () => Stage::Compiles,
            },
            name: Some(game.name().into()),
            players: Some(game.players()),
            diagnostics,
            timed_out: played.is_ok() && (sums.games < self.games || skill_games < self.skill_games),
            games: sums.games,
            balance: mean((sums.games - gap) as f64, sums.games),
            decisiveness: mean(sums.decided as f64, sums.games),
            completion: mean(sums.completed as f64, sums.games),
            agency: mean(sums.agency, sums.followed),
            board_use: mean(sums.board_use, sums.followed),
            mean_moves: mean(sums.moves as f64, sums.games),
            wins: sums.wins,
            skill: skill.filter(|skill| skill.games > skill.stopped_by_move_limit).map(|skill| skill.score.value),
            skill_games,
        }
    }

    /// Stops at a fault, or at the halt.
    fn play(&self, game: &Game, sums: &mut Sums, skill: &mut Option<Skill>, halt: &Halt) -> Result<(), Error> {
        let series = Series::seated(&self.agents, game.players(), self.games, self.seed, self.opening_moves);
        let mut cx = Cx::new(game.rules(), State::blank(), Chance::seeded(0));
        let is_random = series.agents.iter().all(Entrant::is_random);
        for number in 0..if is_random { self.games.min(FOLLOWED_GAMES) } else { self.games } {
            let Some(finished) = series.play_number(game, &mut cx, number, halt)? else { return Ok(()) };
            sums.add_followed(&finished);
        }
        cx.chance = Chance::seeded(digest(self.seed));
        sums.add_playouts(&mut cx, self.games, halt).map_err(|fault| game.fault(fault))?;

        let opening_moves = self.opening_moves.unwrap_or_else(|| usual_opening_moves(&self.skill));
        let games = self.skill_games.next_multiple_of(game.players() as u64);
        let (trial, tally) = Skill::plan(&series, &self.skill, games, opening_moves);
        let tally = skill.insert(tally);
        for number in 0..games {
            let Some(finished) = trial.play_number(game, &mut cx, number, halt)? else { break };
            tally.add(&finished);
        }
        Ok(())
    }
}
