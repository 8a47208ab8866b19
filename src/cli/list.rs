//! `nugara list`

use clap::Args;
use serde_json::json;

use super::{Outcome, output};
use crate::game::{Loader, embedded};

/// List the embedded games
#[derive(Args)]
pub struct List {
    /// Print one line of JSON for each game
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Outcome {
        let games = embedded::all();
        let width = games.iter().map(|game| game.name.len()).max().unwrap_or(0);
        for embedded::Embedded { name, contents } in games {
            let game = Loader::new().load(name, contents)?;
            let description = game.metadata().description.as_deref().unwrap_or_default();
            if self.json {
                let entry =
                    json!({"name": name, "title": game.name(), "players": game.players(), "description": description});
                output::json(&entry)?;
            } else {
                output::line(format!(
                    "{name:width$}  {}",
                    description.split_inclusive(". ").next().unwrap_or_default().trim_end()
                ))?;
            }
        }
        Ok(())
    }
}
