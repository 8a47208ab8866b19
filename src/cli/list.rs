//! `nugara list`

use clap::Args;

use super::catalogue::{CatalogueArgs, Entry, one_line};
use super::{Outcome, output};
use crate::concepts;
use crate::diagnostic::suggest::closest;
use crate::game::Loader;

/// List the embedded games, or those in a folder
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    games: CatalogueArgs,
    /// Only the games with this concept; may be repeated, or be several with commas
    #[arg(long = "concept", value_name = "NAME", value_delimiter = ',', value_parser = concept)]
    wanted: Vec<&'static str>,
    /// Only the games without this concept; may be repeated
    #[arg(long = "without", value_name = "NAME", value_delimiter = ',', value_parser = concept)]
    unwanted: Vec<&'static str>,
    /// Only the games of this period, such as `medieval`
    #[arg(long, value_name = "TEXT")]
    period: Option<String>,
    /// Only the games with this in one of their regions, such as `asia` or `sudan`
    #[arg(long, value_name = "TEXT")]
    region: Option<String>,
    /// Only the games of this category, such as `sow` or `sow/two rows`
    #[arg(long, value_name = "TEXT")]
    category: Option<String>,
    /// Only the games with all these words in their names, texts or evidence
    #[arg(long, value_name = "TEXT", visible_alias = "search")]
    words: Option<String>,
    /// List the concepts instead
    #[arg(long, conflicts_with_all = ["folder", "wanted", "unwanted"])]
    concepts: bool,
    /// Print one line of JSON for each
    #[arg(long)]
    json: bool,
}

fn concept(written: &str) -> Result<&'static str, String> {
    let (name, names) =
        (written.to_lowercase().replace([' ', '_'], "-"), || concepts::all().map(|concept| concept.name));
    names().find(|known| *known == name).ok_or_else(|| match closest(&name, names()) {
        Some(near) => format!("there is no such concept; did you mean `{near}`?"),
        None => "there is no such concept; `nugara list --concepts` names them".into(),
    })
}

impl List {
    pub fn run(self) -> Outcome {
        if self.concepts {
            return self.list_concepts();
        }
        let mut games = self.games.entries(&Loader::new())?;
        games.retain(|game| {
            let has = |concept| game.concepts.contains(concept);
            self.wanted.iter().all(has) && !self.unwanted.iter().any(has) && self.is_of_history(game)
        });
        let width = games.iter().map(|game| game.name.chars().count()).max().unwrap_or(0);
        games
            .iter()
            .try_for_each(|game| if self.json { output::json(game) } else { output::line(self.row(game, width)) })
    }

    fn is_of_history(&self, game: &Entry) -> bool {
        let plain = |text: &str| text.to_lowercase().replace('_', " ");
        let holds =
            |wanted: &str, texts: &[String]| texts.iter().any(|text| plain(text).contains(plain(wanted).trim()));
        let is_category = |wanted: &str| game.category.iter().any(|text| plain(text) == plain(wanted.trim()));
        self.period.iter().all(|period| holds(period, game.period.as_slice()))
            && self.region.iter().all(|region| holds(region, &game.regions))
            && self.category.iter().flat_map(|path| path.split(['/', ','])).all(is_category)
            && self
                .words
                .iter()
                .flat_map(|words| words.split_whitespace())
                .all(|word| game.words.contains(&word.to_lowercase()))
    }

    /// The games of a folder are given by path alone, so that the list can be piped on.
    fn row(&self, game: &Entry, width: usize) -> String {
        let summary = game.description.split_inclusive(". ").next().unwrap_or_default().trim_end();
        match self.games.folder {
            Some(_) => one_line(&game.name),
            None => format!("{:width$}  {summary}", game.name),
        }
    }

    fn list_concepts(&self) -> Outcome {
        for group in concepts::GROUPS {
            for concept in group.concepts {
                let (group, name, meaning) = (group.name, concept.name, concept.meaning);
                match self.json {
                    true => output::json(&serde_json::json!({"group": group, "name": name, "meaning": meaning}))?,
                    false => output::line(format!("{group:12} {name:21} {meaning}"))?,
                }
            }
        }
        Ok(())
    }
}
