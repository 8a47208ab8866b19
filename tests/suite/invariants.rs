//! What must hold of every game in games/, with each item of each of its options.

use nugara::Game;

use crate::program::nugara;
use crate::table::{Chooser, DRAW, FIRST_WINS, SECOND_WINS, Table, description, project_path};

const GAMES_EACH: u64 = 2;
const MOVE_LIMIT: usize = 10_000;

fn names() -> Vec<String> {
    let paths = std::fs::read_dir(project_path("games")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = paths.filter_map(|name| Some(name.to_str()?.strip_suffix(".lud")?.into())).collect();
    names.sort_unstable();
    assert!(names.iter().any(|name| name == "dala"), "{names:?}");
    names
}

/// Each game with each one option item, or with none if it has no options.
fn variants() -> Vec<(String, Option<String>)> {
    let first_string = |text: &str| text.split('"').nth(1).unwrap().to_owned();
    let mut variants = Vec::new();
    for name in names() {
        let text = description(&name);
        if !text.contains("(option ") {
            variants.push((name.clone(), None));
        }
        for category in text.split("(option ").skip(1) {
            let choice = |item| format!("{}/{}", first_string(category), first_string(item));
            variants.extend(category.split("(item ").skip(1).map(|item| (name.clone(), Some(choice(item)))));
        }
    }
    variants
}

#[test]
fn every_game_has_metadata() {
    for name in names() {
        let game = Game::from_text(&description(&name)).unwrap();
        let metadata = game.metadata();
        assert!(metadata.description.is_some() && metadata.rules.is_some() && metadata.source.is_some(), "{name}");
    }
}

#[test]
fn no_game_draws_a_warning() {
    for (name, option) in variants() {
        let mut args = vec!["check", "--json", &name];
        args.extend(option.iter().flat_map(|choice| ["--option", choice]));
        assert_eq!(nugara(&args).ok(), "", "{name} with {option:?}");
    }
}

/// Plays one seeded game, with the unoptimised rules on a second table.
fn play_out(table: &mut Table, plain: &mut Table, seed: u64, context: &str) {
    table.restart(seed);
    plain.restart(seed);
    let mut chooser = Chooser::new(seed);
    for ply in 0..=MOVE_LIMIT {
        let before = table.position.clone();
        let (moves, context) = (before.moves(), format!("{context}, seed {seed}, after {ply} moves"));
        assert_eq!(before.sorted(), plain.position.sorted(), "the optimiser changed {context}");
        assert_eq!(moves.is_empty(), before.ranks.is_some(), "{context}");
        if let Some(ranks) = before.ranks {
            assert!(ply > 0 && [FIRST_WINS, SECOND_WINS, DRAW].contains(&ranks), "{ranks:?} in {context}");
            return;
        }
        assert!(matches!(before.mover, 1 | 2), "{context}");
        assert!(moves.windows(2).all(|pair| pair[0] != pair[1]), "two moves share a text in {context}");

        let chosen = chooser.pick(&moves);
        let after = table.play(chosen).clone();
        if ply % 7 == 0 || after.ranks.is_some() {
            table.undo();
            assert_eq!(table.position, before, "undoing {chosen} in {context}");
            assert_eq!(*table.play(chosen), after, "replaying {chosen} in {context}");
        }
        plain.play(chosen);
    }
    panic!("{context} outlasted the move limit with seed {seed}");
}

#[test]
fn random_games_end_undo_and_do_not_depend_on_the_optimiser() {
    for (name, option) in variants() {
        let (text, options) = (description(&name), Vec::from_iter(option.as_deref()));
        let (mut table, mut plain) =
            (Table::new(&text, &options), Table::with_flags(&text, &options, &["--unoptimised"]));
        for seed in 0..GAMES_EACH {
            play_out(&mut table, &mut plain, seed, &format!("{name} with {options:?}"));
        }
    }
}
