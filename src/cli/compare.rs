//! `nugara compare`

use std::path::PathBuf;

use clap::Args;

use super::args::LoadArgs;
use super::input::Input;
use super::study::{Study, StudyArgs, Subject, note, nothing_finished};
use super::{Failure, Outcome, output};
use crate::game::Game;
use crate::study::compare::{Log, Pairing, Variant};
use crate::study::report::{self, html, text};

const MOST_VARIANTS: usize = 100;

/// Set variants side by side, and say which differences exceed noise
#[derive(Args)]
pub struct Compare {
    /// .lud files or embedded games. The others are compared with the first
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,
    /// Try every item of this option, the one in force first; repeat it to try every combination
    #[arg(long, value_name = "CATEGORY")]
    vary: Vec<String>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

impl Compare {
    pub fn run(self) -> Outcome {
        let (names, games): (Vec<String>, Vec<Game>) = self.study.telling(None, self.variants())?.into_iter().unzip();
        if games.len() < 2 {
            return Err(Failure::WrongCall(format!(
                "give a second game, or an option to --vary; {}",
                options_of(&games[0])
            )));
        }
        let games: Vec<&Game> = games.iter().collect();
        let mut study = Study::begin(self.study, &games)?;
        let stages: Vec<_> = (1..=games.len()).map(|number| format!(", variant {number} of {}", games.len())).collect();
        let subject =
            |index: usize| Subject { game: games[index], variant: Some(&names[index]), stage: &stages[index] };
        let mut pairing = Pairing::default();
        for (index, name) in names.iter().enumerate() {
            let mut log = Log::default();
            let Some(analysis) = study.analyze(subject(index), |game| log.add(game))? else { break };
            pairing.add(Variant { name: name.clone(), analysis }, log);
        }
        let played = &games[..pairing.variants().len()];
        let skill_games = pairing.variants().iter().map(|variant| study.skill_games(&variant.analysis)).min();
        let skill_games = skill_games.ok_or_else(nothing_finished)?;
        for (index, game) in played.iter().enumerate() {
            let (evenly, mut log) = (skill_games.next_multiple_of(game.players() as u64), Log::default());
            let skill = study.try_skill(subject(index), evenly, |game| log.add(game))?;
            pairing.add_skill(index, evenly, skill, log);
        }
        let comparison = pairing.finish(names[played.len()..].to_vec());
        comparison.unplayed.iter().try_for_each(|name| study.leave_unplayed(name))?;
        let printed = if study.prints_text {
            output::line(text::comparison(&comparison))
        } else {
            report::missing(&comparison).iter().for_each(|missing| note(missing));
            Ok(())
        };
        study.finish(&comparison, || html::comparison(&games, &comparison)).and(printed)
    }

    fn variants(&self) -> Outcome<Vec<(String, Game)>> {
        let (loader, mut variants) = (self.study.limited(self.loading.loader()?), Vec::new());
        let too_many = || Failure::WrongCall(format!("that makes more than {MOST_VARIANTS} variants"));
        for path in &self.paths {
            let input = Input::game(path)?;
            let reading = loader.read(&input.name, &input.bytes);
            let base = reading.compile(&loader.selection)?;
            let mut combinations: Vec<Vec<String>> = vec![Vec::new()];
            for heading in &self.vary {
                let items = items_of(&base, heading)?;
                let with_each = |chosen: &Vec<String>| -> Vec<_> {
                    items.iter().map(|item| [&chosen[..], std::slice::from_ref(item)].concat()).collect()
                };
                combinations = combinations.iter().flat_map(with_each).take(MOST_VARIANTS + 1).collect();
            }
            if variants.len() + combinations.len() > MOST_VARIANTS {
                return Err(too_many());
            }
            for chosen in combinations {
                let mut selection = loader.selection.clone();
                let varied =
                    base.loaded.description.categories().iter().filter(|option| {
                        option.items.iter().any(|item| chosen.iter().any(|path| **path == *item.path))
                    });
                for item in varied.flat_map(|option| &option.items) {
                    selection.options.retain(|given| **given != *item.path);
                }
                selection.options.extend_from_slice(&chosen);
                let file = (self.paths.len() > 1 || chosen.is_empty()).then(|| input.name.clone());
                variants.push((
                    file.into_iter().chain(chosen).collect::<Vec<_>>().join(", "),
                    reading.compile(&selection)?,
                ));
            }
        }
        Ok(variants)
    }
}

fn options_of(game: &Game) -> String {
    let headings: Vec<String> =
        game.loaded.description.categories().iter().map(|option| format!("`{}`", option.heading)).collect();
    match headings.is_empty() {
        true => format!("{} has no options", game.name()),
        false => format!("{} has {}", game.name(), headings.join(", ")),
    }
}

/// The items of an option as "Heading/Item", with the one in force first.
fn items_of(game: &Game, heading: &str) -> Outcome<Vec<String>> {
    let categories = game.loaded.description.categories();
    let exact = categories.iter().find(|option| option.heading == heading);
    let Some(category) =
        exact.or_else(|| categories.iter().find(|option| option.heading.eq_ignore_ascii_case(heading)))
    else {
        return Err(Failure::WrongCall(format!("there is no option `{heading}`; {}", options_of(game))));
    };
    let mut items: Vec<_> = category.items.iter().map(|item| &item.path).collect();
    items.sort_by_key(|path| !game.loaded.options.contains(path));
    Ok(items.into_iter().map(ToString::to_string).collect())
}
