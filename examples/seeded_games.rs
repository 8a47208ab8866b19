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
    "breakthrough" => 0x3f34_7d21_bc34_3f9d,
    "chess" => 0x3319_d8f9_93ec_3f76,
    "connect_four" => 0xafc4_f4d2_bfd8_048b,
    "dala" => 0x7a5d_449e_99f6_d7f5,
    "dara" => 0xef99_abe2_5621_33ee,
    "english_draughts" => 0x6e7c_0fb1_f25d_ccc9,
    "hex" => 0xb642_8420_f566_2538,
    "kalah" => 0xddbd_905f_7478_a5c4,
    "nine_mens_morris" => 0x1d5e_4b73_94aa_762a,
    "oware" => 0xe140_55fd_fb04_bbc7,
    "reversi" => 0x6c3e_de4c_f84e_6ea5,
    "royal_game_of_ur" => 0x211e_c0ed_ee92_0b07,
    "tap_urdy" => 0xcbbb_9bcf_9ef7_abba,
    "tic_tac_toe" => 0xc8a2_d2ec_d858_5743,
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
