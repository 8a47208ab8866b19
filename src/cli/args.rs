//! Arguments that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;

use super::input::{Input, files_in};
use super::{Failure, Outcome, subgames};
use crate::game::{Game, Loader};
use crate::study::series::thread_pool;

/// One game, and how to load it.
#[derive(Args)]
pub struct GameArgs {
    /// A .lud file, `-` for standard input, or the name of an embedded game
    #[arg(value_name = "GAME")]
    pub path: PathBuf,
    #[command(flatten)]
    pub loading: LoadArgs,
}

impl GameArgs {
    pub fn load(&self) -> Outcome<Game> {
        load(&self.loading.loader()?, &self.path)
    }
}

pub fn load(loader: &Loader, path: &Path) -> Outcome<Game> {
    let input = Input::game(path)?;
    Ok(loader.load(&input.name, &input.bytes)?)
}

#[derive(Args, Clone)]
pub struct LoadArgs {
    /// Choose an item of one of the game's options; may be repeated
    #[arg(short, long = "option", value_name = "CATEGORY/ITEM", display_order = 100)]
    pub options: Vec<String>,
    /// Choose one of the game's rulesets
    #[arg(long, value_name = "NAME", display_order = 100)]
    pub ruleset: Option<String>,
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR", display_order = 100)]
    pub defines: Vec<PathBuf>,
    /// Look for the games of a match in this folder too; may be repeated
    #[arg(long, value_name = "DIR", display_order = 100)]
    pub subgames: Vec<PathBuf>,
    /// Run the rules as written, without the optimiser
    #[arg(long, hide = true)]
    pub unoptimised: bool,
}

impl LoadArgs {
    /// For a command that takes its options from a file.
    pub fn with_folders(defines: Vec<PathBuf>, subgames: &[PathBuf]) -> Self {
        Self { options: Vec::new(), ruleset: None, defines, subgames: subgames.into(), unoptimised: false }
    }

    pub fn loader(&self) -> Outcome<Loader> {
        let folders = self.subgames.clone();
        folders.iter().try_for_each(|folder| {
            std::fs::read_dir(folder).map(drop).map_err(|error| Failure::unreadable(folder, &error))
        })?;
        let loader = Loader::new().subgames(move |whole, name| subgames::find(whole, name, &folders));
        let mut loader = self.options.iter().fold(loader, Loader::option);
        loader.selection.ruleset.clone_from(&self.ruleset);
        loader.unoptimised = self.unoptimised || std::env::var_os("NUGARA_UNOPTIMISED").is_some_and(|on| on == "1");
        for folder in &self.defines {
            for path in files_in(folder, "def")? {
                let file = Input::file(&path)?;
                loader = loader.defines(&file.name, &file.bytes);
            }
        }
        Ok(loader)
    }
}

#[derive(Args)]
pub struct ThreadArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn pool(&self) -> Outcome<rayon::ThreadPool> {
        thread_pool(self.count()).map_err(Failure::WrongCall)
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(crate::limits::THREADS)
}

/// A seed that differs from run to run, and is short enough to type.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
