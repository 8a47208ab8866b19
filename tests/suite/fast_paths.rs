//! Games that a fast path could play otherwise than the plain rules do, each with its right answer.

use crate::program::{Saved, description, nugara};
use crate::scene::Scene;

/// The count of first moves, which must be the same with the optimiser off.
fn first_moves(equipment: &str, start: &str, play: &str) -> u64 {
    let file = Saved::new(description(equipment, start, play));
    let count = |flags: &[&str]| nugara(&[&["perft", file.path(), "--depth", "1", "--json"], flags].concat()).json();
    assert_eq!(count(&[]), count(&["--unoptimised"]));
    count(&[])["counts"][0].as_u64().unwrap()
}

#[test]
fn a_direction_that_is_named_twice_gives_each_slide_and_hop_twice_but_each_step_once() {
    let start = r#"(place "Disc1" 0) (place "Disc2" 1)"#;
    for (board, slides) in [("(square 3)", 2), ("(square 11)", 10), ("(square 12)", 11)] {
        let equipment = format!(r#"(board {board}) (piece "Disc" Each)"#);
        let count = |moves: &str| first_moves(&equipment, start, &format!("(forEach Piece {moves})"));
        assert_eq!(count("(move Slide (directions {Forward Forwards}))"), 3 * slides);
        assert_eq!(count("(move Step (directions {Forward Forwards}) (to if:(is Empty (to))))"), 2);
        let hop = "(between if:(is Occupied (between))) (to if:(is Empty (to)))";
        assert_eq!(count(&format!("(move Hop (directions {{Rightward Rightwards}}) {hop})")), 2);
    }
}

/// The moves in 1,000 random games, which must be as many with no generated code, and in portable code.
fn moves_in_playouts(meta: &str, play: &str) -> u64 {
    let file = Saved::new(format!(
        r#"(game "Walker" (players 2)
            (equipment {{(board (square 4)) (piece "A" Each (move Step (to if:(is Empty (to)))))}})
            (rules {meta} (start (place "A1" 5)) (play {play}) (end (if (is Full) (result P1 Loss)))))"#
    ));
    let args = ["bench", file.path(), "--threads", "1", "--seconds", "900", "--playouts", "1000", "--json"];
    let moves = |flags: &[&str]| nugara(&[&args, flags].concat()).json()["moves"].clone();
    let generated = moves(&[]);
    assert_eq!(generated, moves(&["--interpreted"]));
    assert_eq!(generated, moves(&["--portable"]));
    generated.as_u64().unwrap()
}

#[test]
fn a_choice_whose_moves_are_all_forbidden_still_bars_the_later_ones() {
    let choices = "(priority {(forEach Piece) (move Add (to (sites Empty)))})";
    assert_eq!(moves_in_playouts("(meta (no Repeat))", choices), 157_576);
    // Only adding a piece would pass the test, but the first player can step. So both pass, and the game is drawn.
    let guarded = format!("(do {choices} ifAfterwards:(and (is Mover P1) (= (count Pieces P1) 2)))");
    assert_eq!(moves_in_playouts("", &guarded), 2 * 1000);
}

#[test]
fn a_player_who_is_stuck_loses_although_the_playout_guessed_that_they_could_move() {
    let file =
        Saved::new(description(r#"(board (rectangle 1 7)) (piece "Disc" Each)"#, "", "(move Add (to (sites Empty)))"));
    for flags in [&[][..], &["--interpreted"], &["--unoptimised"]] {
        let args = ["bench", file.path(), "--threads", "1", "--seconds", "900", "--playouts", "1000", "--json"];
        assert_eq!(nugara(&[&args, flags].concat()).json()["moves"], 7 * 1000, "{flags:?}");
    }
}

#[test]
fn the_pips_are_those_that_the_dice_show_whatever_else_has_happened_to_them() {
    let equipment = r#"(board (square 3)) (piece "Disc" Each) (dice num:1)"#;
    // The die is on site 9. Its first face, which an empty site shows too, is a 1.
    for (effect, pips) in [("(set Count at:9 -1)", 1), ("(remove 9)", 1), ("(set State at:9 2)", 3), ("(pass)", 5)] {
        let play = format!("(do (roll) next:(move Add (to 0) (then (do {effect} next:(set Score P1 (count Pips))))))");
        let mut scene = Scene::new(equipment, "", &play);
        assert_eq!(scene.rolling(&[4]).play("0").score(), pips, "{effect}");
    }
}
