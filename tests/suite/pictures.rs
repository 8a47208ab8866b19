//! `show --svg`, and the graphics metadata.

use std::collections::HashSet;

use crate::program::{Saved, description, filling, nugara, nugara_with_input};

const DISCS: &str = r#"(board (square 3)) (piece "Disc" Each)"#;

fn dressed(equipment: &str, start: &str, graphics: &str) -> String {
    description(equipment, start, "(move Pass)") + &format!("\n(metadata (graphics {{{graphics}}}))")
}

fn picture(equipment: &str, start: &str, graphics: &str) -> String {
    nugara_with_input(&["show", "-", "--svg"], dressed(equipment, start, graphics)).ok()
}

/// Each pile as it is drawn, without its title and its place.
fn piles(picture: &str) -> Vec<String> {
    let drawn = |pile: &str| pile.lines().skip(3).take_while(|line| *line != "</g>").collect();
    picture.split(r#"<g class="pile">"#).skip(1).map(drawn).collect()
}

#[test]
fn a_picture_has_the_pieces_that_its_viewer_may_see() {
    insta::assert_snapshot!(nugara(&["show", "tic_tac_toe", "--moves", "b2 a1", "--svg"]).ok());
    let game = Saved::new(filling("(then (set Hidden at:(last To) to:Next))"));
    let seen = |viewer| piles(&nugara(&["show", game.path(), "-m", "a1", "--viewer", viewer, "--svg"]).ok()).len();
    assert_eq!([seen("1"), seen("2")], [1, 0]);
}

#[test]
fn colours_and_symbols_come_from_the_metadata() {
    let equipment = format!(r#"{DISCS} (regions "Safe" {{4}})"#);
    let graphics = r##"(board Colour Phase0 (colour 1 2 3)) (player Colour P1 (colour "#0a0b0c"))
        (region Colour (sites Top) (colour 4 5 6)) (show Symbol text:"Hi" "Safe") (player Name P2 "Geese")
        (piece Colour "Disc" state:1 fillColour:(colour 7 8 9))"##;
    let shown = picture(&equipment, r#"(place "Disc1" 0) (place "Disc2" 1 state:1)"#, graphics);
    let piles = piles(&shown);
    assert!(piles[0].contains("#0a0b0c") && piles[1].contains("#070809"), "{shown}");
    assert_eq!(shown.matches("#040506").count(), 3);
    assert!(["#010203", ">Hi<", "Player 2, Geese"].iter().all(|part| shown.contains(part)), "{shown}");
    assert!(!shown.contains("Safe"), "a region with a symbol needs no letter");
}

#[test]
fn a_malformed_item_is_a_warning_and_loses_only_itself() {
    let graphics = r#"
        (board Style Chss)
        (player Colour P1 (colour 300 0 0))
        (region Colour "Nowhere" (colour Red))
        (piece Scale "Disc" sacle:2)
        (board Style backgammon) (board Background image:"wood.svg") (show Pits)
        (board Colour Phase0 (colour 1 2 3))"#;
    let checked = nugara_with_input(&["check", "-", "--playouts", "0"], dressed(DISCS, "", graphics));
    assert_eq!(checked.status, 0);
    insta::assert_snapshot!(checked.out + &checked.err);
    assert!(picture(DISCS, "", graphics).contains("#010203"));
}

#[test]
fn two_kinds_of_piece_differ_in_more_than_hue() {
    let names = ["Disc", "Marker", "Duke", "Dux", "Ferz", "Queen", "Man1", "Man2"];
    let pieces: String = names.iter().map(|name| format!(r#"(piece "{name}" Each)"#)).collect();
    let kinds = names.iter().flat_map(|name| [1, 2].map(|owner| format!("{name}{owner}")));
    let start: String = kinds.enumerate().map(|(site, kind)| format!(r#"(place "{kind}" {site})"#)).collect();
    let same_colours = "(player Colour P1 (colour Red)) (player Colour P2 (colour Red))";
    let shown = picture(&format!("(board (square 4)) {pieces}"), &start, same_colours);
    assert_eq!(piles(&shown).into_iter().collect::<HashSet<_>>().len(), 2 * names.len(), "{shown}");
    assert!(shown.contains("Du1: Duke") && shown.contains("Du2: Dux"), "{shown}");
}

#[test]
fn pieces_are_drawn_by_their_names_with_credit() {
    let equipment =
        r#"(board (square 2)) (piece "Tiger" P1) (piece "Osho" P2) (piece "Jiang" P1) (piece "King_noCross" P2)"#;
    let shown =
        picture(equipment, r#"(place "Tiger1" 0) (place "Osho2" 1) (place "Jiang1" 2) (place "King_noCross2" 3)"#, "");
    assert!(["#tiger-head", "王", "帥", "#chess-king", "CC BY 3.0"].iter().all(|part| shown.contains(part)), "{shown}");
}

#[test]
fn what_the_rules_use_is_drawn_without_metadata() {
    let arrows =
        |picture: &str| picture.lines().filter(|line| line.matches('L').count() == 2 && line.contains("Z\"")).count();
    assert_eq!(arrows(&picture(r#"(board (rectangle 1 5) (track "T" "0,E")) (piece "Disc" Each)"#, "", "")), 4);
    assert_eq!(picture(r#"(surakartaBoard (square 6)) (piece "Disc" Each)"#, "", "").matches(" 0 1 ").count(), 8);
    assert!(picture(&format!(r#"{DISCS} (regions "Camp" P2 {{0 1}})"#), "", "").contains("A: Camp of Player 2"));
    let hex = std::str::from_utf8(nugara::built_in("hex").unwrap()).unwrap().split("(metadata").next().unwrap();
    let goals = nugara_with_input(&["show", "-", "--svg"], hex).ok();
    assert_eq!([">1<", ">2<"].map(|owner| goals.matches(owner).count()), [2, 2]);
}

#[test]
fn metadata_is_text_and_cannot_grow_a_picture_without_end() {
    let hostile = r#"(show Symbol text:"<script>" {0 -1 2000000000} scale:99999) (player Name P1 "</svg><x>")
        (show Line {{0 99} {} {0 1}} curve:{1}) (piece Foreground text:"<b>") (piece Rotate degrees:-2147483648)"#;
    let shown = picture(DISCS, r#"(place "Disc1" 0)"#, hostile);
    assert!(shown.contains("&lt;script&gt;") && !shown.contains("<x>") && !shown.contains("<b>"), "{shown}");
    let crowded =
        picture(r#"(board (square 60)) (piece "Disc" Each)"#, "", &r#"(show Symbol "star" (sites Board))"#.repeat(300));
    assert!(crowded.len() < 10 << 20);
}
