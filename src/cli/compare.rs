//! `nugara compare`

use std::path::PathBuf;

use clap::Args;
use tiny_sort::stable::sort_by_key;

use super::args::LoadArgs;
use super::input::Input;
use super::study::{Study, StudyArgs, Subject, command_line, note, nothing_finished};
use super::{Failure, Outcome, output};
use crate::game::Game;
use crate::study::compare::{Log, Pairing, Variant};
use crate::study::effects::{Choice, Effects};
use crate::study::report::{self, Order, html, text};

const MOST_VARIANTS: usize = 100;
/// Several files are compared as if they were the items of an option of this name.
const FILE: &str = "File";

/// Set variants side by side, and say which differences exceed noise
#[derive(Args)]
pub struct Compare {
    /// .lud files or embedded games. The others are compared with the first
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,
    /// Try every item of this option, the one in force first; repeat it to try every combination
    #[arg(long, value_name = "CATEGORY")]
    vary: Vec<String>,
    /// The order of the rows, with more than two variants: `given`, `balance`, `draws` or `length`
    #[arg(long, value_name = "ORDER", default_value = "given")]
    sort: Order,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

impl Compare {
    pub fn run(self) -> Outcome {
        let (names, choices, games): (Vec<String>, Vec<Vec<Choice>>, Vec<Game>) =
            self.study.telling(None, self.variants())?.into_iter().collect();
        if games.len() < 2 {
            return Err(Failure::WrongCall(format!(
                "give a second game, or an option to --vary; {}",
                options_of(&games[0])
            )));
        }
        let games: Vec<&Game> = games.iter().collect();
        let mut study = Study::begin(self.study, &games, csv_choices(&choices[0]))?;
        let stages: Vec<_> = (1..=games.len()).map(|number| format!(", variant {number} of {}", games.len())).collect();
        let subject = |index: usize| Subject {
            game: games[index],
            variant: Some(&names[index]),
            choices: csv_choices(&choices[index]),
            start: None,
            stage: &stages[index],
        };
        let (mut pairing, mut effects) = (Pairing::default(), Effects::default());
        for (index, name) in names.iter().enumerate() {
            let mut log = Log::default();
            let watch = |game: &_| {
                log.add(game);
                effects.add(&choices[index], game);
            };
            let Some(analysis) = study.analyze(subject(index), watch)? else { break };
            pairing.add(Variant { name: name.clone(), choices: choices[index].clone(), analysis }, log);
        }
        let effects = if choices[0].len() > 1 && !study.halt.is_requested() { effects.figures() } else { Vec::new() };
        let played = &games[..pairing.variants().len()];
        let skill_games = pairing.variants().iter().map(|variant| study.skill_games(&variant.analysis)).min();
        let skill_games = skill_games.ok_or_else(nothing_finished)?;
        for (index, game) in played.iter().enumerate() {
            let (evenly, mut log) = (skill_games.next_multiple_of(game.players() as u64), Log::default());
            let skill = study.try_skill(subject(index), evenly, |game| log.add(game))?;
            pairing.add_skill(index, evenly, skill, log);
        }
        let comparison = pairing.finish(names[played.len()..].to_vec(), effects);
        (played.len()..games.len())
            .try_for_each(|index| study.leave_unplayed(&names[index], subject(index).choices))?;
        let printed = if study.prints_text {
            output::line(text::comparison(&comparison, self.sort))
        } else {
            report::missing(&comparison).iter().for_each(|missing| note(missing));
            Ok(())
        };
        study.finish(&comparison, || html::comparison(&games, &comparison, self.sort, &command_line())).and(printed)
    }

    fn variants(&self) -> Outcome<Vec<(String, Vec<Choice>, Game)>> {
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
                let items = self.vary.iter().zip(&chosen).map(|(typed, path)| {
                    let (option, item) = path.split_at_checked(typed.len()).unwrap_or((typed, path));
                    Choice { option: option.into(), item: item.trim_start_matches('/').into() }
                });
                let choices =
                    file.iter().map(|name| Choice { option: FILE.into(), item: name.clone() }).chain(items).collect();
                variants.push((
                    file.into_iter().chain(chosen).collect::<Vec<_>>().join(", "),
                    choices,
                    reading.compile(&selection)?,
                ));
            }
        }
        Ok(variants)
    }
}

/// The file has no column of its own, since it is in the variant's name.
fn csv_choices(choices: &[Choice]) -> &[Choice] {
    &choices[usize::from(choices.first().is_some_and(|first| first.option == FILE))..]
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
    sort_by_key(&mut items, |path| !game.loaded.options.contains(path));
    Ok(items.into_iter().map(ToString::to_string).collect())
}
