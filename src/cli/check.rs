//! `nugara check`

use std::io;
use std::path::PathBuf;

use clap::Args;

use super::args::LoadArgs;
use super::input::Input;
use super::{Failure, Outcome, output};
use crate::diagnostic::{printable, render, to_json};

/// Report the errors and warnings in descriptions
#[derive(Args)]
pub struct Check {
    /// .lud files, `-` for standard input, or names of embedded games
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    loading: LoadArgs,
    /// Print one line of JSON for each diagnostic, and nothing else
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        let loader = self.loading.loader()?;
        let mut failed = false;
        for path in &self.paths {
            let input = Input::game(path)?;
            let game = loader.read(&input.name, &input.bytes).compile(&loader.selection);
            let report = game.as_ref().map_or_else(|report| report, |game| &game.warnings);
            for diagnostic in &report.diagnostics {
                match self.json {
                    true => output::json(&to_json(diagnostic, &report.sources))?,
                    false => output::line(render(diagnostic, &report.sources, output::colour(&io::stdout())))?,
                }
            }
            if game.is_ok() && !self.json {
                output::line(format!("{}: ok", printable(&input.name)))?;
            }
            failed |= game.is_err();
        }
        if failed { Err(Failure::Reported) } else { Ok(()) }
    }
}
