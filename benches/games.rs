//! Loading and random playouts of the games in `games/`.

use std::num::NonZeroU64;

use divan::Bencher;
use divan::counter::ItemsCount;
use nugara::Game;
use nugara::cli::play_random_games;

const GAMES_PER_SAMPLE: NonZeroU64 = NonZeroU64::new(200).unwrap();

fn main() {
    divan::main();
}

fn names() -> Vec<String> {
    let files = std::fs::read_dir("games").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    files.filter_map(|file| file.strip_suffix(".lud").map(String::from)).collect()
}

fn text(name: &str) -> String {
    std::fs::read_to_string(format!("games/{name}.lud")).unwrap()
}

#[divan::bench(args = names())]
fn load(bencher: Bencher, name: &str) {
    let text = text(name);
    bencher.bench(|| Game::from_text(&text).unwrap());
}

/// An item is a move.
#[divan::bench(args = names(), max_time = 1)]
fn playouts(bencher: Bencher, name: &str) {
    let game = Game::from_text(&text(name)).unwrap();
    let play = || play_random_games(&game, GAMES_PER_SAMPLE).unwrap();
    bencher.counter(ItemsCount::new(play())).bench_local(play);
}
