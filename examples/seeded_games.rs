//! Nugara without its default features, as a WebAssembly module. One seed must give the same game on every processor.
//!
//! `cargo build --example seeded_games --no-default-features --target wasm32-unknown-unknown`

use nugara::{Error, Game};

const SEED: u64 = 1;
const MOST_MOVES: usize = 300;

/// The 64-bit FNV-1a hash of the moves that were legal in each position of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fingerprint(u64);

macro_rules! games {
    ($($name:literal => $fingerprint:literal,)*) => {
        &[$((include_str!(concat!("../games/", $name, ".lud")), Fingerprint($fingerprint))),*]
    };
}

const GAMES: &[(&str, Fingerprint)] = games! {
    "breakthrough" => 0,
    "chess" => 0,
    "connect_four" => 0,
    "dala" => 0,
    "dara" => 0,
    "english_draughts" => 0,
    "hex" => 0,
    "kalah" => 0,
    "nine_mens_morris" => 0,
    "oware" => 0,
    "reversi" => 0,
    "royal_game_of_ur" => 0,
    "tap_urdy" => 0,
    "tic_tac_toe" => 0,
};

/// The hash so far picks each move, so a difference anywhere changes all that follows.
fn play(description: &str) -> Result<Fingerprint, Error> {
    let game = Game::from_text(description)?;
    let (mut play, mut hash) = (game.start(SEED)?, 0xcbf2_9ce4_8422_2325_u64);
    for _ in 0..MOST_MOVES {
        if play.ranks().is_some() {
            break;
        }
        for byte in play.moves().flat_map(str::bytes) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
        let legal = play.moves().len() as u64;
        play.apply_nth(((hash >> 32) % legal) as usize)?;
    }
    Ok(Fingerprint(hash))
}

/// How many of the games go otherwise than they should.
#[unsafe(no_mangle)]
pub extern "C" fn differing_games() -> usize {
    GAMES.iter().filter(|&&(description, expected)| play(description).ok() != Some(expected)).count()
}

#[test]
fn every_built_in_game_goes_as_it_does_on_other_processors() {
    let found: Vec<_> = GAMES.iter().map(|(description, _)| play(description).unwrap()).collect();
    assert_eq!(differing_games(), 0, "{found:#x?}");
    let files = std::fs::read_dir("games").unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(files.filter(|file| file.extension().is_some_and(|ending| ending == "lud")).count(), GAMES.len());
}
