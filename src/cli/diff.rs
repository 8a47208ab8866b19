//! `nugara diff`

use std::path::PathBuf;

use clap::Args;

use super::args::{LoadArgs, load};
use super::progress::{Progress, halt_on_interrupt};
use super::study::print_json;
use super::{Failure, Outcome, output};
use crate::game::Loader;
use crate::study::diff::{Aspect, Contrast, Search};

/// Find the shortest play after which two descriptions disagree
#[derive(Args)]
pub struct Diff {
    /// A .lud file, or the name of an embedded game
    a: PathBuf,
    /// Another, on the same board
    b: PathBuf,
    /// Choose an item of an option for A alone; may be repeated
    #[arg(long, value_name = "CATEGORY/ITEM")]
    option_a: Vec<String>,
    /// Choose an item of an option for B alone; may be repeated
    #[arg(long, value_name = "CATEGORY/ITEM")]
    option_b: Vec<String>,
    /// Let these differ
    #[arg(long, value_name = "WHAT,…", value_delimiter = ',')]
    ignore: Vec<Aspect>,
    /// How many positions to search
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    positions: u64,
    /// Decides the random games and the dice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the finding as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: LoadArgs,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let loader = self.loading.loader()?;
        let a = load(&self.option_a.iter().fold(loader.clone(), Loader::option), &self.a)?;
        let b = load(&self.option_b.iter().fold(loader, Loader::option), &self.b)?;
        if [&a, &b].iter().any(|game| !game.loaded.subgames.is_empty()) {
            return Err(Failure::WrongCall("a match has no one board to compare, so name one of its games".into()));
        }
        let contrast = Contrast::new([&a, &b], &self.ignore).map_err(Failure::WrongCall)?;
        let halt = halt_on_interrupt()?;
        let mut progress = Progress::new(self.positions, "positions".into());
        let report =
            Search::new(&contrast, self.positions, self.seed, &halt, &mut |done| progress.reach(done)).run()?;
        drop(progress);
        if self.json { print_json(&report) } else { output::line(report.text()) }?;
        match report.disagreement {
            Some(found) => Err(found.fault.map_or(Failure::Reported, Failure::from)),
            None if halt.is_requested() => Err(Failure::Interrupted),
            None => Ok(()),
        }
    }
}
