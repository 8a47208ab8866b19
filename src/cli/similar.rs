//! `nugara similar`

use clap::Args;
use serde_json::json;
use tiny_sort::stable::sort_by;

use super::args::GameArgs;
use super::catalogue::{CatalogueArgs, one_line};
use super::input::Input;
use super::{Outcome, output};
use crate::concepts::{self, Weights};
use crate::expand::Selection;

/// Rank games by the concepts that they share with one
#[derive(Args)]
pub struct Similar {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    others: CatalogueArgs,
    /// How many games to show; 0 shows them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print one line of JSON for each game
    #[arg(long)]
    json: bool,
}

impl Similar {
    pub fn run(self) -> Outcome {
        let (mut loader, input) = (self.game.loading.loader()?, Input::game(&self.game.path)?);
        let own = concepts::of(&loader.load(&input.name, &input.bytes)?);
        loader.selection = Selection::default();
        let mut others = self.others.entries(&loader)?;
        others.retain(|other| other.bytes != input.bytes);

        let weights = Weights::among(others.iter().map(|other| &other.concepts[..]).chain([&own[..]]));
        let mut ranked: Vec<_> = others.iter().map(|other| (weights.compare(&own, &other.concepts), other)).collect();
        sort_by(&mut ranked, |((a, _), _), ((b, _), _)| b.total_cmp(a));
        ranked.truncate(if self.top == 0 { usize::MAX } else { self.top });
        for ((score, shared), other) in &ranked {
            // Games with equal scores share a rank.
            let rank = ranked.partition_point(|((better, _), _)| better > score) + 1;
            if self.json {
                let (name, title) = (&other.name, &other.title);
                output::json(&json!({"rank": rank, "score": score, "name": name, "title": title, "shared": shared}))?;
            } else {
                let shared = if shared.is_empty() { "nothing".into() } else { shared.join(", ") };
                output::line(format!("{rank:4}  {score:.2}  {}\n{:12}shares {shared}", one_line(&other.name), ""))?;
            }
        }
        Ok(())
    }
}
