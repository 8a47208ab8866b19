//! Valid descriptions with random edits are refused or played, and never panic.

use std::{env, fs, thread};

use nugara::Game;

use crate::mutator::{Dice, mutate, terms};

const STACK_BYTES: usize = 64 << 20;

/// Our own games, or those in the folder that NUGARA_GAMES names.
fn descriptions() -> Vec<(String, String)> {
    let mut folders =
        vec![env::var("NUGARA_GAMES").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/games").into()).into()];
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir::<std::path::PathBuf>(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "lud") {
                found
                    .push((path.display().to_string(), String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()));
            }
        }
    }
    found.sort();
    found
}

/// NUGARA_CASES asks for a longer run.
fn cases(usual: u64) -> u64 {
    env::var("NUGARA_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// Whether the description loaded.
fn load_and_play(text: &str, dice: &mut Dice) -> bool {
    let game = match Game::from_text(text) {
        Ok(game) => game,
        Err(error) => {
            assert!(error.to_string().starts_with("error["), "{error}");
            return false;
        }
    };
    let Ok(mut play) = game.start(0) else { return true };
    for _ in 0..12 {
        let count = play.moves().len();
        assert_eq!(count == 0, play.ranks().is_some(), "a game has moves until it is over");
        if play.apply_nth(dice.below(count)).is_err() {
            break;
        }
    }
    true
}

#[test]
fn edited_games_are_refused_or_played() {
    let (descriptions, cases) = (descriptions(), cases(200));
    let (mut loaded, mut panicked) = (0, Vec::new());
    for seed in 0..cases {
        let mut dice = Dice(seed);
        let (name, text) = &descriptions[dice.below(descriptions.len())];
        let text = (0..=dice.below(2)).fold(text.clone(), |text, _| mutate(&text, &mut dice));
        let case = thread::Builder::new().name(format!("seed {seed} of {name}")).stack_size(STACK_BYTES);
        match case.spawn(move || load_and_play(&text, &mut dice)).unwrap().join() {
            Ok(loads) => loaded += u64::from(loads),
            Err(_) => panicked.push(seed),
        }
    }
    assert_eq!(panicked, [0; 0], "these seeds panic");
    assert!((cases / 5..cases).contains(&loaded), "{loaded} of {cases} edited games load");
}

/// The word with a letter dropped, added, replaced or moved.
fn misspell(word: &str, dice: &mut Dice) -> String {
    let mut letters = word.as_bytes().to_vec();
    let (at, letter) = (dice.below(letters.len()), b'a' + dice.below(26) as u8);
    match dice.below(4) {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letter),
        2 => letters[at] = letter,
        _ => letters.swap(at.max(1) - 1, at.max(1)),
    }
    String::from_utf8(letters).unwrap()
}

/// Whether the first message points at the line and gives the word; nothing if the game loads all the same.
fn is_corrected(text: &str, line: usize, word: &str) -> Option<bool> {
    let message = Game::from_text(text).err()?.to_string();
    let first = message.split("\nerror[").next().unwrap();
    let advice = first.split_once("help:").map_or("", |(_, help)| help.lines().next().unwrap());
    let corrected = first.contains(&format!("game.lud:{line}:"))
        && [word, &format!("{word}:")].iter().any(|word| advice.contains(&format!("`{word}`")));
    if !corrected {
        println!("meant `{word}` on line {line}:\n{first}");
    }
    Some(corrected)
}

#[test]
fn misspelt_words_are_corrected_on_their_line() {
    let measure = || {
        let (descriptions, mut verdicts) = (descriptions(), Vec::new());
        for seed in 0..cases(200) {
            let mut dice = Dice(seed);
            let (_, text) = &descriptions[dice.below(descriptions.len())];
            let mut words = terms(text);
            words.iter_mut().for_each(|word| word.end -= usize::from(text[word.clone()].ends_with(':')));
            // The names of an option's tag and arguments are the author's own.
            words.retain(|word| {
                let is_own = text[..word.start].ends_with('<') || text[word.end..].starts_with('>');
                word.len() > 1 && !is_own && text[word.clone()].bytes().all(|letter| letter.is_ascii_alphabetic())
            });
            let Some(place) = dice.pick(&words) else { continue };
            let (before, word) = (&text[..place.start], &text[place.clone()]);
            let edited = [before, &misspell(word, &mut dice), &text[place.end..]].concat();
            verdicts.extend(is_corrected(&edited, before.matches('\n').count() + 1, word));
        }
        verdicts
    };
    let verdicts = thread::Builder::new().stack_size(STACK_BYTES).spawn(measure).unwrap().join().unwrap();
    let corrected = verdicts.iter().filter(|&&corrected| corrected).count();
    println!("{corrected} of {} misspellings are corrected", verdicts.len());
    assert!(verdicts.len() >= 100 && corrected * 100 >= verdicts.len() * 95);
}
