//! `nugara tournament`

mod ledger;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use self::ledger::Ledger;
use super::args::{LoadArgs, ThreadArgs, load};
use super::destination::Destination;
use super::input::{files_in, is_folder};
use super::program::entrant;
use super::progress::{Progress, halt_on_interrupt};
use super::study::{command_line, note, nothing_finished, print_json, prints_text};
use super::{Failure, Outcome, output};
use crate::agents::Entrant;
use crate::game::{Game, Loader};
use crate::search::Halt;
use crate::study::report::standings;
use crate::study::tournament::{Bout, Pairing, Standings};

const MOST_AGENTS: usize = 64;
/// All rows are kept in memory.
const MOST_BOUTS: u64 = 2_000_000;

/// Play agents against each other over many games, and rate them
#[derive(Args)]
pub struct Tournament {
    /// .lud files, folders of them, or the names of embedded games
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    loading: LoadArgs,
    /// Two or more of `random`, `auto[:BUDGET]`, `mcts[:BUDGET]`, `alphabeta[:BUDGET]` and `program:COMMAND`
    #[arg(short, long, value_name = "AGENT,…", value_delimiter = ',', required = true, value_parser = entrant)]
    agents: Vec<Entrant>,
    /// How many games each pair plays of each description, rounded up so that both take every seat
    #[arg(short = 'n', long, default_value_t = 20, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_BOUTS))]
    games: u64,
    /// Keep a row and a record of each game in this folder as it ends. Run again, it plays only what is missing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw a game after this many moves [default: 10,000 moves, or 1,250 turns a player]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: Option<u32>,
    /// How many of each player's first choices are random [default: 2]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// Decides the openings, the dice and the agents' choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each game to a file, or else print the rows
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Write the table as a page to a file, or else print the page
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
}

/// A pairing, with the file of its game.
type Fixture<'g> = (&'g Path, Pairing<'g>);
/// A fixture's place in the list, and a game's number from 0.
type Slot = (usize, u64);

/// What the threads share.
struct Results {
    bouts: BTreeMap<Slot, Bout>,
    /// The first fault in each description.
    faults: BTreeMap<PathBuf, Failure>,
    progress: Progress,
}

impl Tournament {
    pub fn run(self) -> Outcome {
        let prints_text = prints_text(self.json, &self.csv, &self.html)?;
        let games = self.load(&self.max_moves.into_iter().fold(self.loading.loader()?, Loader::move_limit))?;
        let fixtures = self.fixtures(&games)?;
        let count = |(_, pairing): &Fixture<'_>| self.games.next_multiple_of(pairing.game.players() as u64);
        if fixtures.iter().map(count).sum::<u64>() > MOST_BOUTS {
            return Err(Failure::WrongCall(format!(
                "a tournament may have up to {} games",
                output::grouped(MOST_BOUTS)
            )));
        }
        let slots = fixtures
            .iter()
            .enumerate()
            .flat_map(|(place, fixture)| (0..count(fixture)).map(move |number| (place, number)));
        let mut slots: Vec<Slot> = slots.collect();
        // Round by round, so that an interrupted tournament is a smaller one.
        sort_by_key(&mut slots, |&(place, number)| (number / fixtures[place].1.game.players() as u64, place));

        let (halt, open) =
            (halt_on_interrupt()?, |path: &Option<PathBuf>| path.as_deref().map(Destination::open).transpose());
        let (csv, html) = (open(&self.csv)?, open(&self.html)?);
        let Results { bouts, faults, progress } = self.play(&fixtures, &slots, &halt)?;
        drop(progress);
        let has_faults = !faults.is_empty();
        faults.into_values().for_each(|fault| _ = fault.report());
        if bouts.is_empty() {
            return Err(if has_faults { Failure::Reported } else { nothing_finished() });
        }

        let bouts: Vec<Bout> = bouts.into_values().collect();
        let (table, mut notices) = (Standings::new(&bouts), Vec::new());
        notices.extend(
            (bouts.len() < slots.len())
                .then(|| format!("only {} of the {} games were played", bouts.len(), slots.len())),
        );
        let forfeits = bouts.iter().rev().flat_map(|bout| &bout.forfeit).map(|[agent, reason]| (agent, reason));
        notices.extend(
            BTreeMap::from_iter(forfeits)
                .iter()
                .map(|(agent, reason)| format!("in its first forfeit, {agent} {reason}")),
        );
        notices.iter().for_each(|notice| note(notice));
        csv.map_or(Ok(()), |csv| csv.finish(&standings::rows(&bouts)))?;
        html.map_or(Ok(()), |html| html.finish(&standings::page(&table, &command_line(), notices)))?;
        match () {
            () if self.json => print_json(&table)?,
            () if prints_text => output::line(table.to_string())?,
            () => {}
        }
        match () {
            () if halt.is_requested() => Err(Failure::Interrupted),
            () if has_faults => Err(Failure::Reported),
            () => Ok(()),
        }
    }

    /// A file of a folder is left out if it does not load, or has only one seat.
    fn load(&self, loader: &Loader) -> Outcome<Vec<(PathBuf, Game)>> {
        let mut games: Vec<(PathBuf, Game)> = Vec::new();
        for path in &self.paths {
            if !is_folder(path) {
                games.push((path.clone(), load(loader, path)?));
                continue;
            }
            let (files, before) = (files_in(path, "lud")?, games.len());
            let playable =
                |file: &PathBuf| Some((file.clone(), load(loader, file).ok().filter(|game| game.players() > 1)?));
            games.extend(files.iter().filter_map(playable));
            if let missing @ 1.. = files.len() - (games.len() - before) {
                note(&format!(
                    "left out {missing} of the files in {}, which do not load or have one seat",
                    path.display()
                ));
            }
        }
        if games.is_empty() { Err(Failure::WrongCall("there is no game to play".into())) } else { Ok(games) }
    }

    fn fixtures<'g>(&self, games: &'g [(PathBuf, Game)]) -> Outcome<Vec<Fixture<'g>>> {
        let names = FxHashSet::from_iter(self.agents.iter().map(Entrant::to_string));
        if names.len() < self.agents.len() || !(2..=MOST_AGENTS).contains(&names.len()) {
            return Err(Failure::WrongCall(format!("--agents takes from 2 to {MOST_AGENTS} agents, all different")));
        }
        if let Some(timed) = self.agents.iter().filter_map(Entrant::agent).find(|agent| agent.is_timed()) {
            note(&format!("{timed} searches by the clock, so the same seed may give other games"));
        }
        let (mut fixtures, mut seen) = (Vec::new(), FxHashSet::default());
        for (path, game) in games {
            for (place, first) in self.agents.iter().enumerate() {
                for second in &self.agents[place + 1..] {
                    let pairing = Pairing::new(game, [first, second], self.seed, self.opening_moves)?;
                    fixtures.extend(seen.insert(pairing.id.clone()).then_some((path.as_path(), pairing)));
                }
            }
        }
        Ok(fixtures)
    }

    fn play(&self, fixtures: &[Fixture<'_>], slots: &[Slot], halt: &Halt) -> Outcome<Results> {
        let (ledger, mut kept) = self.out.as_deref().map(Ledger::open).transpose()?.unzip();
        let earlier = |&(place, number): &Slot| {
            Some(((place, number), kept.as_mut()?.remove(&(fixtures[place].1.id.clone(), number + 1))?))
        };
        let bouts: BTreeMap<Slot, Bout> = slots.iter().filter_map(earlier).collect();
        if !bouts.is_empty() {
            note(&format!("going on after {} games that were played before", bouts.len()));
        }
        if let Some(others) = kept.filter(|others| !others.is_empty()) {
            note(&format!(
                "{} rows are of other games, agents or settings; they are kept, and not counted",
                others.len()
            ));
        }
        let missing: Vec<Slot> = slots.iter().copied().filter(|slot| !bouts.contains_key(slot)).collect();
        let progress = Progress::new(slots.len() as u64, "games".into());
        let results = Mutex::new(Results { bouts, faults: BTreeMap::new(), progress });
        let play_one = |(place, number): Slot| -> Outcome {
            let (path, pairing) = &fixtures[place];
            let played = if halt.is_requested() { Ok(None) } else { pairing.play(number, halt) };
            let bout = match (played, &ledger) {
                (Ok(Some((bout, play))), Some(ledger)) => Ok(ledger.add(bout, &play, path, &self.loading.defines)?),
                (Ok(Some((bout, _))), None) => Ok(bout),
                (Ok(None), _) => return Ok(()),
                (Err(fault), _) => Err(fault),
            };
            let results = &mut *results.lock().unwrap_or_else(PoisonError::into_inner);
            match bout {
                Ok(bout) => _ = results.bouts.insert((place, number), bout),
                Err(fault) => _ = results.faults.entry(path.to_path_buf()).or_insert(fault.into()),
            }
            results.progress.reach(results.bouts.len() as u64);
            Ok(())
        };
        self.threads.pool()?.install(|| missing.into_iter().par_bridge().try_for_each(play_one))?;
        Ok(results.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
