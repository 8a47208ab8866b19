//! How moves are written and read.

use nugara::Game;

use crate::program::description;

const DISCS: &str = r#"(board (square 3)) (piece "Disc" Each)"#;

fn game(equipment: &str, start: &str, play: &str) -> Game {
    Game::from_text(&description(equipment, start, play)).unwrap()
}

fn texts(game: &Game) -> String {
    let mut texts: Vec<String> = game.start(0).unwrap().moves().map(String::from).collect();
    texts.sort();
    texts.join(" ")
}

fn objection(game: &Game, typed: &str) -> String {
    game.start(0).unwrap().apply(typed).unwrap_err().to_string()
}

fn stepping() -> Game {
    let start = r#"(place "Disc1" (sites {0 1 3})) (place "Disc2" 8)"#;
    game(DISCS, start, "(forEach Piece (move Step Orthogonal (to if:(is Empty (to)))))")
}

#[test]
fn a_step_may_be_typed_in_several_ways() {
    let game = stepping();
    assert_eq!(texts(&game), "a2-a3 a2-b2 b1-b2 b1-c1");
    for typed in ["b1-c1", "B1-C1", "b1c1", " b1 c1 ", "b1xc1"] {
        let mut play = game.start(0).unwrap();
        play.apply(typed).unwrap();
        play.apply("c3-c2").unwrap();
        assert!(play.moves().any(|text| text == "c1-b1"), "{typed}");
    }
}

#[test]
fn an_illegal_move_gets_its_reason() {
    let game = stepping();
    for (typed, reason) in [
        ("b2-b3", "b2 is empty"),
        ("c3-c2", "the piece on c3 is Player 2's"),
        ("a1-b2", "the piece on a1 cannot move now"),
        ("b1-a1", "your own piece is on a1, but you can play"),
        ("b1-b3", "b1 cannot reach b3, but you can play"),
        ("b1-d1", "the board has no site d1"),
        ("c1", "did you mean b1-c1?"),
        ("a1", "a move here names two sites"),
        ("pass", "you have a move"),
    ] {
        let objection = objection(&game, typed);
        assert!(objection.starts_with(&format!("`{typed}` is not a legal move: {reason}")), "{objection}");
    }
}

#[test]
fn a_drop_names_its_piece_only_where_it_must() {
    let equipment = r#"(board (square 3)) (hand Each size:2) (piece "Rook" Each) (piece "Pawn" Each)"#;
    let start = r#"(place "Rook1" (handSite P1 0)) (place "Pawn1" (handSite P1 1))"#;
    let drops = "(or (move (from (handSite Mover 0)) (to (sites {0 1}))) (move (from (handSite Mover 1)) (to 1)))";
    let game = game(equipment, start, drops);
    assert_eq!(texts(&game), "a1 pawn@b1 rook@b1");
    assert_eq!(objection(&game, "b1"), "`b1` could be rook@b1 or pawn@b1");
    game.start(0).unwrap().apply("Rook@A1").unwrap();
    assert!(objection(&game, "pawn@a1").contains("not a legal move"));
}

#[test]
fn promotions_removals_and_votes_say_what_they_do() {
    let equipment = r#"(board (square 3)) (piece "Pawn" Each) (piece "Queen" Each) (piece "Rook" Each)"#;
    let play = r#"(or {(move Promote 0 (piece {"Queen" "Rook"}) Mover) (move Remove 4) (move Vote "End now")})"#;
    let game = game(equipment, r#"(place "Pawn1" (sites {0 4}))"#, play);
    assert_eq!(texts(&game), "a1=queen a1=rook vote=end_now xb2");
    for short in ["queen", "b2", "vote"] {
        game.start(0).unwrap().apply(short).unwrap();
    }
}

#[test]
fn levels_and_counts_tell_moves_apart() {
    let levels = "(or (move (from 0 level:0) (to 1)) (move (from 0 level:1) (to 1)))";
    assert_eq!(texts(&game(DISCS, r#"(place Stack "Disc1" 0 count:2)"#, levels)), "a1-b1:level1 a1-b1:level2");
    let counts = "(or (move (from 0) (to 1) count:2) (move (from 0) (to 1) count:3))";
    assert_eq!(texts(&game(DISCS, r#"(place "Disc1" 0 count:3)"#, counts)), "a1-b1:count2 a1-b1:count3");
}

#[test]
fn dice_tell_moves_apart_unless_they_are_equal() {
    let moves = |faces: &str| {
        let equipment = format!("{DISCS} (dice d:1 facesByDie:{{{faces}}} num:2)");
        texts(&game(&equipment, "", "(do (roll) next:(forEach Die (move Add (to 0))))"))
    };
    assert_eq!(moves("{3} {5}"), "a1:die3 a1:die5");
    assert_eq!(moves("{3} {3}"), "a1");
}

#[test]
fn sowings_from_one_pit_say_which_way_they_go() {
    let tracks = r#"{(track "Left" "0,N,E,S,W1" loop:True) (track "Right" "0,E,N,W" loop:True)}"#;
    let equipment = format!(r#"(mancalaBoard 2 3 store:None {tracks}) (piece "Seed" Shared)"#);
    let play = r#"(or (move Select (from 1) (then (sow "Left"))) (move Select (from 1) (then (sow "Right"))))"#;
    assert_eq!(texts(&game(&equipment, "(set Count 2 at:1)", play)), "b1:a1 b1:c1");
}

#[test]
fn a_move_that_is_listed_twice_is_one_choice() {
    assert_eq!(texts(&game(DISCS, "", "(or (move Add (to 0)) (move Add (to 0)))")), "a1");
    let differing = game(DISCS, "", "(or (move Add (to 0)) (move Add (to 0) (then (moveAgain))))");
    assert_eq!(texts(&differing), "a1:1 a1:2");
    assert_eq!(objection(&differing, "a1"), "`a1` could be a1:1 or a1:2");
}
