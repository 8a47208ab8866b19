//! Boards as `nugara show` draws them.

use crate::program::{description, nugara, nugara_with_input};

fn show(equipment: &str, start: &str, args: &[&str]) -> String {
    nugara_with_input(&[&["show", "-"], args].concat(), description(equipment, start, "(move Pass)")).ok()
}

fn with_two_discs(board: &str) -> String {
    show(&format!(r#"(board {board}) (piece "Disc" Each)"#), r#"(place "Disc1" 0) (place "Disc2" 3)"#, &[])
}

#[test]
fn boards_of_each_shape() {
    let boards = [
        "(hex 3)",
        "(hex Diamond 3)",
        "(tri 3)",
        "(tri 3) use:Vertex",
        "(square 3 diagonals:Alternating) use:Vertex",
        "(square 3) use:Edge",
        "(concentric {1 6})",
        "(square 3 pyramidal:True) use:Vertex",
        "(concentric {1 5 5}) use:Vertex",
    ];
    insta::assert_snapshot!(boards.map(|board| format!("{board}\n{}", with_two_discs(board))).join("\n"));
}

#[test]
fn embedded_games() {
    let games = [
        &["chess", "--moves", "e2-e4"][..],
        &["dala", "--moves", "c3 d4", "--numbers"],
        &["kalah", "--moves", "d1"],
        &["nine_mens_morris", "--moves", "a1 d5"],
        &["royal_game_of_ur"],
    ];
    insta::assert_snapshot!(games.map(|args| nugara(&[&["show"], args].concat()).ok()).join("\n"));
}

#[test]
fn a_stack_shows_its_height_and_what_is_buried() {
    let start = r#"(place Stack items:{"Disc1" "Disc1" "Disc2"} 0)"#;
    let shown = show(r#"(board (square 2)) (piece "Disc" Each)"#, start, &[]);
    assert!(shown.contains("3O") && shown.contains("Stacks, from the bottom: a1 2X/O"), "{shown}");
}

#[test]
fn hidden_pieces_are_hidden_from_the_viewer_alone() {
    let equipment = r#"(board (rectangle 1 3)) (piece "Flag" Each) (piece "Spy" Each)"#;
    let start =
        r#"(place "Flag2" 0) (place "Spy2" 1 value:7) (set Hidden at:0 to:P1) (set Hidden {What Value} at:1 to:P1)"#;
    let blind = show(equipment, start, &[]);
    assert!(blind.contains("│ · │?2 │ · │"), "{blind}");
    assert!(!blind.contains("Spy") && !blind.contains("Flag") && !blind.contains('7'), "{blind}");
    for args in [&["--viewer", "2"][..], &["--reveal"]] {
        let shown = show(equipment, start, args);
        assert!(shown.contains("│ f │ s │ · │") && shown.contains("Value 7: b1"), "{shown}");
    }
}

#[test]
fn a_board_too_large_to_draw_is_listed() {
    assert!(with_two_discs("(rectangle 1 2000)").contains("On it: a1=X d1=O"));
}
