//! Holds the optimiser, the fast paths of playouts, portable code and generated code to the plain evaluator.

mod compare;
mod descriptions;
mod generated;
#[path = "../../../tests/suite/mutator.rs"]
mod mutator;
mod samples;

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;

use self::compare::Builds;
use self::mutator::{Dice, mutate};
use super::embedded;
use crate::state::detect_avx2_bmi2;

struct Case {
    name: String,
    text: Vec<u8>,
}

impl Case {
    /// One that is known by its whole text.
    fn written(text: String) -> Self {
        Self { name: text.clone(), text: text.into() }
    }
}

/// The least percentages of the cases that must be playable, and for which code must be generated.
struct Coverage {
    playable: usize,
    generated: usize,
}

fn assert_alike(cases: &[Case], plies: &[usize], moves: usize, least: Coverage) {
    let compare = |text: &[u8]| {
        let builds = Builds::new(text)?;
        let verdict = builds.compare_moves(plies).and_then(|()| builds.compare_states(moves / 10));
        Some(verdict.and_then(|()| builds.compare_playouts(moves)))
    };
    let judge = |Case { name, text }: &Case| {
        let verdict = catch_unwind(|| compare(text)).unwrap_or_else(|_| Some(Err("it panics".into())))?;
        Some(verdict.map_err(|difference| format!("{difference}: {name}")))
    };
    let verdicts: Vec<Result<bool, String>> = cases.par_iter().filter_map(judge).collect();
    let differences: Vec<&str> = verdicts.iter().filter_map(|verdict| Some(verdict.as_ref().err()?.as_str())).collect();
    assert!(
        differences.is_empty(),
        "{} of {} cases differ:\n{}",
        differences.len(),
        verdicts.len(),
        differences.join("\n\n")
    );

    let (cases, playable) = (cases.len(), verdicts.len());
    let generated = verdicts.iter().filter(|verdict| **verdict == Ok(true)).count();
    assert!(playable > 0 && 100 * playable >= least.playable * cases, "{playable} of {cases} are playable");
    let least_generated = if cfg!(feature = "jit") && detect_avx2_bmi2() { least.generated } else { 0 };
    assert!(100 * generated >= least_generated * cases, "code was generated for {generated} of {cases}");
}

/// Set `NUGARA_CASES` for a longer run, and `NUGARA_SEED` for another.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name, usual| env::var(name).map_or(usual, |value| value.parse().unwrap());
    let first = setting("NUGARA_SEED", 0);
    first..first + setting("NUGARA_CASES", usual)
}

/// Those of our games that are played in turns, and the others.
fn our_games() -> (Vec<embedded::Embedded>, Vec<embedded::Embedded>) {
    embedded::all().into_iter().partition(|game| Path::new(&format!("games/{}.lud", game.name)).exists())
}

fn case_of(game: embedded::Embedded) -> Case {
    Case { name: game.name.into(), text: game.contents.into() }
}

#[test]
fn our_games_of_other_genres_play_alike_in_every_way() {
    let cases: Vec<_> = our_games().1.into_iter().map(case_of).collect();
    assert_alike(&cases, &[0, 1, 4, 11], 100, Coverage { playable: 100, generated: 0 });
}

#[test]
fn our_games_play_alike_in_every_way() {
    let cases: Vec<_> = our_games().0.into_iter().map(case_of).collect();
    assert_alike(&cases, &Vec::from_iter((0..120).step_by(3)), 3_000, Coverage { playable: 100, generated: 100 });
}

/// Set `NUGARA_LIBRARY` to a folder of descriptions other than ours.
#[test]
fn a_library_plays_alike_in_every_way() {
    let case = |file: &PathBuf| Case { name: file.display().to_string(), text: fs::read(file).unwrap() };
    let cases: Vec<_> = super::library::files().iter().map(case).collect();
    assert_alike(&cases, &[1, 8, 31, 90], 600, Coverage { playable: 90, generated: 50 });
}

#[test]
fn edits_of_our_games_play_alike_in_every_way() {
    let games = our_games().0;
    let case = |seed| {
        let mut dice = Dice(seed);
        let game = &games[dice.below(games.len())];
        let text = mutate(std::str::from_utf8(game.contents).unwrap(), &mut dice);
        Case { name: format!("seed {seed} of {}", game.name), text: text.into() }
    };
    assert_alike(&Vec::from_iter(seeds(150).map(case)), &[0, 9], 200, Coverage { playable: 20, generated: 15 });
}

#[test]
fn random_combinations_of_ludemes_play_alike_in_every_way() {
    let case = |seed| Case::written(format!("// seed {seed}\n{}", descriptions::draw(seed)));
    let cases = Vec::from_iter(seeds(300).map(case));
    assert_alike(&cases, &[0, 1, 4, 11, 30], 150, Coverage { playable: 90, generated: 40 });
}

#[test]
fn rare_shapes_play_alike_in_every_way() {
    let cases: Vec<_> = samples::shapes().into_iter().map(Case::written).collect();
    assert_alike(&cases, &Vec::from_iter(0..60), 1_000, Coverage { playable: 100, generated: 50 });
}

#[test]
fn games_that_end_when_a_player_is_stuck_play_alike_in_every_way() {
    let cases: Vec<_> = samples::dead_ends().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 5], 600, Coverage { playable: 100, generated: 50 });
}

#[test]
fn questions_of_space_have_the_same_answers_in_every_way() {
    let cases: Vec<_> = samples::spaces().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[10, 40, 120], 300, Coverage { playable: 100, generated: 0 });
}

#[test]
fn far_hops_and_costly_regions_play_alike_in_every_way() {
    let cases: Vec<_> = samples::far_hops().into_iter().chain(samples::costly_regions()).map(Case::written).collect();
    assert_alike(&cases, &[0, 1, 3, 6, 10, 15], 200, Coverage { playable: 100, generated: 0 });
}

#[test]
fn pieces_face_alike_in_every_way() {
    let cases: Vec<_> = samples::facings().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 1, 2, 5], 40, Coverage { playable: 100, generated: 0 });
}

#[test]
fn crowds_of_pieces_play_alike_in_every_way() {
    let cases: Vec<_> = samples::crowds().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 3, 8], 40, Coverage { playable: 100, generated: 0 });
}

#[test]
fn threats_are_found_alike_in_every_way() {
    let cases: Vec<_> = samples::threats().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 2, 5, 9], 200, Coverage { playable: 100, generated: 0 });
}

#[test]
fn the_same_sites_are_threatened_in_every_way() {
    let cases: Vec<_> = samples::threatened_sites().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 2, 5], 20, Coverage { playable: 100, generated: 0 });
}

#[test]
fn seeds_are_sown_alike_in_every_way() {
    let cases: Vec<_> = samples::sowing().into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 3, 9, 20], 300, Coverage { playable: 100, generated: 0 });
}

#[test]
fn loops_play_alike_in_every_way() {
    let cases: Vec<_> = samples::loops().into_iter().map(Case::written).collect();
    assert_alike(&cases, &Vec::from_iter(0..20), 600, Coverage { playable: 100, generated: 30 });
}

#[test]
fn a_search_that_stops_early_leaves_chance_as_it_would_be() {
    for text in samples::loops() {
        assert_eq!(Builds::new(text.as_bytes()).unwrap().compare_chance(40), Ok(()), "{text}");
    }
}

#[test]
fn fast_paths_of_playouts_play_alike_in_every_way() {
    let cases: Vec<_> = samples::fast_paths().into_iter().map(Case::written).collect();
    assert_alike(&cases, &Vec::from_iter((0..40).step_by(4)), 1_000, Coverage { playable: 100, generated: 50 });
}

fn assert_generated_alike(texts: Vec<String>) {
    let cases: Vec<_> = texts.into_iter().map(Case::written).collect();
    assert_alike(&cases, &[0, 3, 12], 500, Coverage { playable: 100, generated: 100 });
}

#[test]
fn irregular_boards_play_alike_in_every_way() {
    assert_generated_alike(generated::irregular_boards());
}

#[test]
fn passes_and_listed_moves_end_alike_in_every_way() {
    assert_generated_alike(generated::passes());
}

#[test]
fn a_move_on_trial_is_taken_back_alike_in_every_way() {
    assert_generated_alike(generated::trials());
}

#[test]
fn values_of_sites_compare_alike_in_every_way() {
    assert_generated_alike(generated::comparisons());
}

#[test]
fn four_rows_are_sown_alike_in_every_way() {
    assert_generated_alike(generated::four_rows());
}

#[test]
fn slides_and_far_hops_are_swept_alike_in_every_way() {
    assert_generated_alike(generated::sweeps());
}

#[test]
fn lists_are_read_alike_in_every_way() {
    assert_generated_alike(generated::lists());
}

#[test]
fn consequences_follow_alike_in_every_way() {
    assert_generated_alike(generated::consequences());
}

#[test]
fn kinds_of_piece_are_found_alike_in_every_way() {
    assert_generated_alike(generated::kinds());
}

#[test]
fn seeds_are_captured_alike_in_every_way() {
    assert_generated_alike(generated::harvests());
}

#[test]
fn playouts_pick_every_legal_move_equally_often() {
    let assert_even = |name: &str, text: &[u8], ply| {
        assert_eq!(Builds::new(text).unwrap().compare_frequencies(ply), Ok(()), "{name}");
    };
    samples::fast_paths().par_iter().for_each(|text| assert_even(text, text.as_bytes(), 6));
    generated::sweeps()[..20].par_iter().for_each(|text| assert_even(text, text.as_bytes(), 6));
    our_games().0.into_iter().for_each(|game| assert_even(game.name, game.contents, 4));
}
