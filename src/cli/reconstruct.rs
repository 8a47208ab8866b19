//! `nugara reconstruct`

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use tiny_sort::stable::sort_by;

use super::args::{GameArgs, ThreadArgs};
use super::catalogue::one_line;
use super::destination::Destination;
use super::dossier::Dossier;
use super::input::{Input, files_in};
use super::progress::{Progress, halt_on_interrupt};
use super::study::note;
use super::{Failure, Outcome, grade, output};
use crate::game::{Loader, embedded};
use crate::reconstruct::{Completion, Donor, Partial, Reconstruction, Rejection};
use crate::search::Halt;

/// Of the time allowed. The library may take the first share, and the search goes on to the second.
const READING: f64 = 0.4;
const SEARCHING: f64 = 0.65;
const FINISHING: f64 = 0.92;
/// So many tries in a row that give nothing new mean that there is nothing left to try.
const MOST_REPEATS: u64 = 2000;
const MOST_KEPT: usize = 300;

/// Fill the gaps of an incomplete description with parts of other games
#[derive(Args)]
pub struct Reconstruct {
    #[command(flatten)]
    game: GameArgs,
    /// The games to take parts from [default: the embedded games]
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,
    /// The folder for the completions. No file in it is replaced
    #[arg(long, value_name = "DIR", default_value = "completions")]
    out: PathBuf,
    /// How many of the best to write
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=100))]
    count: u8,
    /// The most time to spend
    #[arg(long, value_name = "S", default_value = "10", value_parser = grade::seconds)]
    seconds: Duration,
    /// Stop after this many tries, so that the result does not depend on the machine
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// Decides what is tried
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Print one line of JSON for each completion
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Found {
    /// The best of those that play alike.
    kept: BTreeMap<u64, Completion>,
    rejected: BTreeMap<Rejection, u64>,
    tries: u64,
    repeats_in_a_row: u64,
}

impl Found {
    fn add(&mut self, attempt: Result<Completion, Rejection>) {
        let is_old = matches!(attempt, Err(Rejection::Repeated | Rejection::NoPart));
        (self.tries, self.repeats_in_a_row) = (self.tries + 1, if is_old { self.repeats_in_a_row + 1 } else { 0 });
        match attempt {
            Err(rejection) => *self.rejected.entry(rejection).or_default() += 1,
            Ok(new) if self.kept.get(&new.behaviour).is_some_and(|old| old.score() >= new.score()) => {}
            Ok(new) => _ = self.kept.insert(new.behaviour, new),
        }
        let worst = self.kept.values().min_by(|a, b| a.score().total_cmp(&b.score())).map(|worst| worst.behaviour);
        worst.filter(|_| self.kept.len() > MOST_KEPT).map(|worst| self.kept.remove(&worst));
    }

    fn account(&self) -> String {
        let causes =
            self.rejected.iter().map(|(cause, count)| format!("{} {}", output::grouped(*count), cause.phrase()));
        let passed = format!("{} passed", output::grouped(self.tries - self.rejected.values().sum::<u64>()));
        format!("Of {} tries, {}.", output::grouped(self.tries), causes.chain([passed]).collect::<Vec<_>>().join(", "))
    }
}

fn best_first(completions: &mut [Completion]) {
    sort_by(completions, |a, b| b.score().total_cmp(&a.score()).then(a.behaviour.cmp(&b.behaviour)));
}

impl Reconstruct {
    pub fn run(self) -> Outcome {
        let (began, interrupt, pool) = (Instant::now(), halt_on_interrupt()?, self.threads.pool()?);
        let [reading, searching, finishing] =
            [READING, SEARCHING, FINISHING].map(|share| interrupt.or_after(self.seconds.mul_f64(share)));
        let (mut loader, input) = (self.game.loading.loader()?, Input::game(&self.game.path)?);
        let (partial, dossier) =
            (Partial::new(&loader, &input.name, &input.bytes)?, Dossier::with_scenarios(&self.game.path)?);
        fs::create_dir_all(&self.out)
            .map_err(|error| Failure::WrongCall(format!("cannot write to {}: {error}", self.out.display())))?;
        loader.selection = Default::default();
        let (donors, tests) = (pool.install(|| self.donors(&loader, &reading))?, dossier.tests()?);
        let reconstruction = Reconstruction::new(&partial, donors, &loader, &tests, self.seed)?;

        let found = pool.install(|| self.search(&reconstruction, began, &searching));
        let (account, mut best) = (found.account(), Vec::from_iter(found.kept.into_values()));
        best_first(&mut best);
        // Several readings of the same donors would crowd out the others.
        let mut seen = BTreeSet::new();
        let (mut finalists, others): (Vec<_>, Vec<_>) = best.into_iter().partition(|it| seen.insert(it.donors()));
        finalists.extend(others);
        finalists.truncate(2 * usize::from(self.count));
        // Half of each one's time is for the games of skill.
        let each = self.seconds.mul_f64((FINISHING - SEARCHING) / 2.0) * pool.current_num_threads() as u32
            / finalists.len().max(1) as u32;
        let finish = |completion| reconstruction.finish(completion, each, &finishing);
        let mut best: Vec<Completion> = pool.install(|| finalists.into_par_iter().map(finish).collect());
        best_first(&mut best);
        best.truncate(self.count.into());

        // A closed pipe must not lose the files.
        let stem =
            Path::new(&input.name).file_stem().filter(|_| self.game.path != Path::new("-")).unwrap_or("game".as_ref());
        let written = best.iter().map(|completion| self.write(&stem.to_string_lossy(), &reconstruction, completion));
        let paths = written.collect::<Outcome<Vec<_>>>()?;
        best.iter().zip(&paths).try_for_each(|(completion, path)| self.tell(&reconstruction, completion, path))?;
        if self.json {
            note(&account)
        } else {
            output::line(crate::view::text::paragraphs(&account))?
        }
        match () {
            () if interrupt.is_requested() => Err(Failure::Interrupted),
            () if best.is_empty() => {
                output::complain(
                    "error: no completion was found\n  help: name a larger `--library`, or allow more `--seconds`\n",
                );
                Err(Failure::Reported)
            }
            () => Ok(()),
        }
    }

    fn donors(&self, loader: &Loader, halt: &Halt) -> Outcome<Vec<Donor>> {
        let Some(folder) = &self.library else {
            let read =
                |game: embedded::Embedded| Donor::read(loader, format!("{}.lud", game.name), game.contents.into());
            return Ok(embedded::all().into_iter().filter_map(read).collect());
        };
        let files = files_in(folder, "lud")?;
        let read = |path: &PathBuf| {
            (!halt.is_requested())
                .then(|| Input::file(path).ok().and_then(|input| Donor::read(loader, input.name, input.bytes)))
        };
        let read: Vec<Option<Donor>> = files.par_iter().filter_map(read).collect();
        if read.len() < files.len() {
            note(&format!("there was time to read only {} of the {} games in the library", read.len(), files.len()));
        }
        Ok(read.into_iter().flatten().collect())
    }

    fn search(&self, reconstruction: &Reconstruction<'_>, began: Instant, halt: &Halt) -> Found {
        let progress = Progress::new(self.seconds.as_secs().max(1), "seconds".into());
        let (shared, next) = (Mutex::new((Found::default(), progress)), AtomicU64::new(0));
        rayon::broadcast(|_| {
            loop {
                let number = next.fetch_add(1, Relaxed);
                if halt.is_requested() || self.tries.is_some_and(|tries| number >= tries) {
                    return;
                }
                let attempt = reconstruction.attempt(number, halt);
                let (found, progress) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                found.add(attempt);
                progress.reach(began.elapsed().as_secs());
                progress.say(format!("seconds; {} kept of {} tries;", found.kept.len(), found.tries));
                if found.repeats_in_a_row > MOST_REPEATS {
                    return;
                }
            }
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner).0
    }

    /// Under the first number that is free.
    fn write(&self, stem: &str, reconstruction: &Reconstruction<'_>, completion: &Completion) -> Outcome<PathBuf> {
        let path = |number: usize| self.out.join(format!("{stem}-{number}.lud"));
        let number = (1..).find(|&number| path(number).symlink_metadata().is_err()).unwrap_or(1);
        Destination::replace(&path(number), reconstruction.write(completion, number).as_bytes())?;
        Ok(path(number))
    }

    fn tell(&self, reconstruction: &Reconstruction<'_>, completion: &Completion, path: &Path) -> Outcome {
        let sources: Vec<&str> = reconstruction.sources(completion).iter().map(|donor| donor.name.as_str()).collect();
        let (score, likeness, grade, file) =
            (completion.score(), completion.likeness, &completion.grade, path.display().to_string());
        if self.json {
            return output::json(
                &json!({"version": 1, "file": file, "score": score, "likeness": likeness, "sources": sources, "grade": grade}),
            );
        }
        let figure = |figure: Option<f64>| figure.map_or("unknown".into(), |figure| format!("{figure:.2}"));
        let (balance, skill) = (figure(grade.balance), figure(grade.skill));
        let parts = if sources.is_empty() {
            String::new()
        } else {
            format!("\n    with parts of {}", one_line(&sources.join(", ")))
        };
        output::line(format!(
            "{}\n    score {score:.2}: likeness {likeness:.2}, balance {balance}, skill {skill}{parts}",
            one_line(&file)
        ))
    }
}
