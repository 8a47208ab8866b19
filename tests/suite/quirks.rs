//! The surprises of Ludii that Nugara reproduces. Each test names a game of Ludii's library that has the construct.

use serde_json::Value;

use crate::program::{Saved, nugara};
use crate::scene::{PITS, ROW, SQUARE, Scene, rules};

const TWO_DISCS: &str = r#"(place "Disc1" 0) (place "Disc2" 6)"#;
const POINTS_AND_HANDS: &str = r#"(board (square 2) use:Vertex) (hand Each) (piece "Disc" Each)"#;
const FULL_HAND: &str = r#"(place "Disc1" (handSite P1) count:3)"#;

/// The scene after the first player has added a disc on site 3, with this consequence.
fn after(equipment: &str, start: &str, then: &str) -> Scene {
    let mut scene = Scene::new(equipment, start, &format!("(move Add (to 3) (then {then}))"));
    scene.play("3");
    scene
}

/// The messages of `check`.
fn warnings(equipment: &str, play: &str) -> Vec<String> {
    let file = Saved::new(rules(equipment, TWO_DISCS, play, ""));
    let report = nugara(&["check", "--json", file.path()]).ok();
    let message = |line| serde_json::from_str::<Value>(line).unwrap()["message"].as_str().unwrap().to_owned();
    report.lines().map(message).collect()
}

#[test]
fn effects_under_and_all_see_the_old_position() {
    assert_eq!(after(ROW, "", "(and (addScore Mover 2) (addScore Mover (score Mover)))").score(), 2);
}

/// Dragonchess.
#[test]
fn a_player_has_no_moves_only_once_forced_to_pass() {
    let mut scene = Scene::ending(ROW, TWO_DISCS, "(move Remove 3)", "(if (no Moves Mover) (result Mover Loss))");
    assert_eq!((scene.moves().as_str(), scene.winner()), ("pass", None));
    assert_eq!(scene.play("pass").winner(), Some(2));
}

/// HexDame.
#[test]
fn a_piece_removed_at_the_end_of_the_turn_stays_until_then() {
    let play = "(move Remove 6 at:EndOfTurn (then (if (not (is Prev Mover)) (moveAgain))))";
    let mut scene = Scene::new(ROW, TWO_DISCS, play);
    assert_eq!(scene.play("6").board(), "0:Disc1 6:Disc2");
    assert_eq!(scene.play("6").board(), "0:Disc1");
}

#[test]
fn merely_reading_a_stack_makes_pieces_stack() {
    let board = |test| Scene::new(ROW, TWO_DISCS, &format!("(if {test} (move (from 0) (to 6)))")).play("0-6").board();
    assert_eq!(board("(is Occupied 0)"), "6:Disc1");
    assert_eq!(board("(= 1 (size Stack at:0))"), "6:Disc2,Disc1");
}

/// Knossos Game.
#[test]
fn who_and_count_see_a_hand_only_as_a_cell() {
    let score = |number| after(POINTS_AND_HANDS, FULL_HAND, &format!("(set Score P1 {number})")).score();
    assert_eq!([score("(who at:(handSite P1))"), score("(who Cell at:(handSite P1))")], [0, 1]);
    assert_eq!([score("(count at:(handSite P1))"), score("(count Cell at:(handSite P1))")], [0, 3]);
    assert_eq!(score("(count Sites in:(forEach (sites Hand P1) if:(< 0 (count at:(site)))))"), 0);
}

/// Gabata (Ansaba).
#[test]
fn a_hand_is_selected_only_as_a_cell() {
    let moves = |from| Scene::new(POINTS_AND_HANDS, FULL_HAND, &format!("(move Select (from {from}))")).moves();
    assert_eq!([moves("(handSite P1)"), moves("Cell (handSite P1)")], ["pass", "4"]);
}

/// Kiuthi.
#[test]
fn a_pile_that_a_counted_move_has_joined_never_counts_as_gone() {
    let winner = |to| {
        let play = format!("(move (from 0) (to {to}) count:2 (then (remove (sites Board))))");
        let mut scene =
            Scene::ending(PITS, "(set Count 2 to:(sites {0 1}))", &play, "(if (no Pieces All) (result Mover Win))");
        scene.play(&format!("0-{to}")).winner()
    };
    assert_eq!([winner(1), winner(2)], [None, Some(1)]);
}

/// Kassle.
#[test]
fn adding_no_piece_leaves_a_site_empty() {
    let play = "(move Add (to (intersection (sites Empty) (sites {0 1}))) (then (add (piece (what at:5)) (to 1))))";
    assert_eq!(Scene::new(ROW, "", play).play("0").moves(), "1");
}

/// Netted.
#[test]
fn an_add_to_a_region_with_an_effect_takes_outer_consequences_twice() {
    let add = "(move Add (to (sites Empty) (apply (set Var 1))) (then (addScore Mover 10)))";
    let play = format!("(or {add} (move Pass) (then (addScore Mover 1)))");
    assert_eq!(Scene::new(ROW, TWO_DISCS, &play).play("3").score(), 12);
    assert_eq!(Scene::new(ROW, TWO_DISCS, &play).play("pass").score(), 1);
}

/// The SmallHolder.
#[test]
fn each_effect_of_a_seq_becomes_the_last_move() {
    assert_eq!(after(ROW, TWO_DISCS, "(seq {(set State at:6 1) (set Score P1 (last To))})").score(), 6);
}

/// Nodal Chess.
#[test]
fn the_last_move_of_a_do_is_its_second_part() {
    let play = "(do (move Add (to 1)) next:(add (to 5)) (then (set Score P1 (last To))))";
    assert_eq!(Scene::new(ROW, "", play).play("1").score(), 5);
}

/// Puluc.
#[test]
fn a_piece_takes_on_the_state_left_at_its_height() {
    let start = r#"(place Stack "Disc1" 0 state:1) (place Stack "Disc2" 6)"#;
    let then = "(and (fromTo (from 0 level:0) (to 1)) (fromTo (from 6) (to 0)))";
    assert_eq!(after(ROW, start, then).board(), "0:Disc2s1 1:Disc1s1 3:Disc1");
}

/// Rithmomachia.
#[test]
fn the_level_stays_set_after_a_loop_over_levels() {
    let start = r#"(place Stack items:{"Disc1" "Disc1"} 0)"#;
    let test = "(and (is In 0 (sites To (forEach Level 0 FromBottom (remove 0)))) (= (level) 1))";
    assert_eq!(Scene::new(ROW, start, &format!("(move Add (to (sites {{4 5}}) if:{test}))")).moves(), "4 5");
}

/// Loop Chess.
#[test]
fn where_pieces_pile_up_a_drop_threatens_an_empty_site() {
    let play = r#"(if (is Mover P2) (move (from (handSite P2)) (to (sites Empty)))
        (move Add (to (sites {1 2}) if:(not (is Threatened (id "Disc1") at:(to))))))"#;
    let moves = |start| Scene::new(&format!("{ROW} (hand Each)"), start, play).moves();
    assert_eq!([moves(TWO_DISCS), moves(r#"(place "Disc2" (handSite P2))"#)], ["1 2", "pass"]);
}

/// Plakoto.
#[test]
fn max_distance_filters_nothing() {
    let equipment = r#"(board (rectangle 1 7) (track "Way" "0,E")) (piece "Disc" Each)"#;
    assert_eq!(
        Scene::new(equipment, TWO_DISCS, "(max Distance (move (from 0) (to (sites {1 4}))))").moves(),
        "0-1 0-4"
    );
}

#[test]
fn some_consequences_never_happen() {
    let equipment = r#"(board (rectangle 1 7) (track "Way" "0,E")) (piece "Disc" Each)"#;
    for wrapper in ["max Captures", "max Moves", "forEach Player", "firstMoveOnTrack"] {
        let play = format!("({wrapper} (move Add (to 3)) (then (addScore Mover 1)))");
        assert_eq!(Scene::new(equipment, TWO_DISCS, &play).play("3").score(), 0, "{wrapper}");
        assert!(warnings(equipment, &play).iter().any(|message| message.contains("ignores its `then`")), "{wrapper}");
    }
}

#[test]
fn a_game_without_teams_has_none_to_visit() {
    assert_eq!(after(ROW, "", "(forEach Team (addScore Mover 1))").score(), 0);
}

#[test]
fn a_rotation_with_a_bare_to_turns_the_piece_on_to() {
    let play = "(forEach Site (sites {6}) (forEach Piece (move Set Rotation (to))))";
    assert_eq!(Scene::new(ROW, TWO_DISCS, play).moves(), "6");
}

#[test]
fn parts_of_a_clause_that_the_move_ignores_are_reported() {
    for (moves, expected) in [
        ("(move Step (to (sites Top)))", "`move Step` ignores the sites of its `to`"),
        ("(move Hop (from level:0) (to))", "`move Hop` ignores the `level:` of its `from`"),
        ("(move Slide (between before:1))", "`move Slide` ignores the `before:` of its `between`"),
        ("(move Select (from) (to 1 (apply (remove 6))))", "`move Select` ignores the `apply` of its `to`"),
        ("(move Pass (then (push (from 0 if:False) E)))", "`push` ignores the `if:` of its `from`"),
    ] {
        let found = warnings(SQUARE, &format!("(forEach Piece {moves})"));
        assert!(found.iter().any(|message| *message == format!("{expected}, as in Ludii")), "{found:?}");
    }
    let heeded = warnings(SQUARE, "(forEach Piece (move Step (from if:True) (to (to) if:(is Empty (to)))))");
    assert!(!heeded.iter().any(|message| message.contains("ignores")), "{heeded:?}");
}
