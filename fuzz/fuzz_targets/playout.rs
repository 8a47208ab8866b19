//! From any bytes to a short random game. A description may be refused, but nothing may panic or hang.
#![no_main]

#[path = "../../tests/suite/mutator.rs"]
mod mutator;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use mutator::{Dice, mutate};

const MOVES: usize = 12;
const STACK_BYTES: usize = 64 << 20;

fn load_and_play(bytes: &[u8]) -> Result<(), nugara::Error> {
    let game = nugara::Loader::new().load("fuzz.lud", bytes)?;
    let (mut play, mut dice) = (game.start(0)?, Dice(0));
    for _ in 0..MOVES {
        let count = play.moves().len();
        play.apply_nth(dice.below(count))?;
    }
    assert!(play.undo());
    Ok(())
}

fuzz_target!(|bytes: &[u8]| {
    std::thread::scope(|scope| {
        // Drawing the message is under test too.
        let run = || load_and_play(bytes).map_err(|error| error.to_string());
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).unwrap();
    });
});

// Most edits keep the brackets paired, so that they reach the rules.
fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut dice = Dice(seed.into());
    let text = std::str::from_utf8(&bytes[..size]).ok().filter(|_| dice.below(5) > 0);
    match text.map(|text| mutate(text, &mut dice)).filter(|edited| edited.len() <= max_size) {
        Some(edited) => {
            bytes[..edited.len()].copy_from_slice(edited.as_bytes());
            edited.len()
        }
        None => fuzzer_mutate(bytes, size, max_size),
    }
});
