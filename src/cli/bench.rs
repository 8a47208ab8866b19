//! `nugara bench`

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::args::{GameArgs, ThreadArgs};
use super::{Outcome, output};
use crate::diagnostic::printable;
use crate::game::{Error, Game};
use crate::state::forgo_avx2_bmi2;

/// The clock is read after about this many moves.
const MOVES_BETWEEN_READINGS: u64 = 2_000;

/// Measure how fast random games are played
#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    game: GameArgs,
    /// How long to play for. The game in progress is finished
    #[arg(long, default_value = "1", value_parser = seconds)]
    seconds: Duration,
    /// Stop sooner, after this many games on each thread
    #[arg(long, value_name = "N")]
    playouts: Option<NonZeroU64>,
    /// Generate no machine code
    #[arg(long)]
    interpreted: bool,
    /// Use no special instructions either, as on processors other than x86-64
    #[arg(long)]
    portable: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Decides the moves and the dice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    playouts: u64,
    moves: u64,
    seconds: f64,
    threads: usize,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 0.5")
}

impl Bench {
    pub fn run(self) -> Outcome {
        if self.portable {
            forgo_avx2_bmi2();
        }
        let game = self.game.load()?;
        if self.interpreted {
            game.loaded.subgames.iter().chain([&game]).for_each(|game| game.rules().tiers.forgo_code());
        }
        let pool = self.threads.pool()?;
        let began = Instant::now();
        let shares = pool.broadcast(|thread| {
            let seed = self.seed.wrapping_add(thread.index() as u64);
            play_until(&game, seed, self.playouts.map_or(u64::MAX, u64::from), || began.elapsed() >= self.seconds)
        });
        let mut totals = Totals { seconds: began.elapsed().as_secs_f64(), threads: shares.len(), ..Totals::default() };
        for share in shares {
            let share = share?;
            totals.playouts += share.playouts;
            totals.moves += share.moves;
        }
        if self.json { output::json(&totals) } else { output::line(summary(game.name(), &totals)) }
    }
}

/// Plays so many random games, for the benchmarks, and counts their moves. None after a fault in the rules.
pub fn play_random_games(game: &Game, games: NonZeroU64) -> Option<u64> {
    Some(play_until(game, 0, games.get(), || false).ok()?.moves)
}

fn play_until(game: &Game, seed: u64, playouts: u64, time_is_up: impl Fn() -> bool) -> Result<Totals, Error> {
    let (mut totals, mut next_reading) = (Totals::default(), 0);
    for playout in game.playouts(seed)? {
        totals.playouts += 1;
        totals.moves += playout?.moves() as u64;
        let progress = totals.moves + totals.playouts;
        if totals.playouts == playouts || progress >= next_reading && time_is_up() {
            break;
        }
        if progress >= next_reading {
            next_reading = progress + MOVES_BETWEEN_READINGS;
        }
    }
    Ok(totals)
}

fn summary(name: &str, &Totals { playouts, moves, seconds, threads }: &Totals) -> String {
    let rate = |count: u64| output::grouped((count as f64 / seconds).round() as u64);
    format!(
        "{}: {} random games in {seconds:.2} s on {threads} thread{}\n{} games a second, {} moves a second, {:.1} moves a game",
        printable(name),
        output::grouped(playouts),
        if threads == 1 { "" } else { "s" },
        rate(playouts),
        rate(moves),
        moves as f64 / playouts as f64,
    )
}
