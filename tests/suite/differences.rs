//! Ludii's faults: what Nugara plays, and what `check` says. The expected values come from running Ludii.

use serde_json::Value;

use crate::program::{Saved, nugara};
use crate::scene::{PITS, ROW, SQUARE, Scene, rules};

const QUIRK: &str = "W0406";
const DIFFERS: &str = "W0409";
const ADD: &str = "(move Add (to (sites Empty)))";
const TWO_DISCS: &str = r#"(place "Disc1" 0) (place "Disc2" 6)"#;
const VERTICES: &str = r#"(board (square 3) use:Vertex) (piece "Disc" Each)"#;
const ROCKS: &str = r#"(board (rectangle 1 7)) (piece "Disc" Each) (piece "Rock" Neutral)"#;

/// The warnings about Ludii, as their codes and the text from where each points to the end of the line.
fn blamed(description: &str) -> Vec<(String, String)> {
    let file = Saved::new(description);
    let report = nugara(&["check", "--json", "--playouts", "0", file.path()]).ok();
    let found = report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let spell = |warning: Value| {
        assert!(warning["message"].as_str().unwrap().contains("Ludii"), "{warning}");
        let [line, column] = ["line", "column"].map(|field| warning[field].as_u64().unwrap() as usize - 1);
        (warning["code"].as_str().unwrap().to_owned(), description.lines().nth(line).unwrap()[column..].to_owned())
    };
    found.filter(|warning| warning["code"] == QUIRK || warning["code"] == DIFFERS).map(spell).collect()
}

#[track_caller]
fn assert_warns(description: &str, code: &str, form: &str) {
    let found = blamed(description);
    assert!(matches!(found.as_slice(), [(given, text)] if given == code && text.starts_with(form)), "{found:?}");
}

#[track_caller]
fn assert_quiet(description: &str) {
    assert_eq!(blamed(description), []);
}

/// Moves after which the first player's score is a number.
fn scoring(moves: &str, number: &str) -> String {
    format!("(or {{{moves}}} (then (set Score P1 {number})))")
}

fn sum(region: &str) -> String {
    format!("(+ (array {region}))")
}

#[test]
fn an_operator_on_seeming_constants_is_worked_out_before_play() {
    for (number, form, expected) in [
        ("(count Sites in:(sites Around 4 Empty))", "(sites Around", 8),
        ("(if (and (is Friend P1) True) 1 2)", "(is Friend", 1),
        ("(+ 1 (toInt (is Enemy 1)))", "(is Enemy", 1),
        ("(if (not (all Different (sites {0 8}) if:True)) 1 2)", "(all Different", 1),
    ] {
        let play = scoring(ADD, number);
        assert_eq!(Scene::new(SQUARE, "", &play).play("0 1").score(), expected, "{number}");
        assert_warns(&rules(SQUARE, "", &play, ""), QUIRK, form);
    }
    let play = scoring(ADD, "(if (is Hidden at:4 to:P1) 1 2)");
    assert_eq!(Scene::new(SQUARE, "(set Hidden at:4 to:P1)", &play).play("0").score(), 2);
}

#[test]
fn a_seeming_constant_stays_live_without_such_an_operator() {
    for (number, expected) in [
        ("(if (is Friend P1) 1 2)", 2),
        ("(if (and (is Friend P1) (is Occupied 0)) 1 2)", 2),
        ("(size Array (array (sites Around 4 Empty)))", 6),
        ("(count Sites in:(sites Around (last To) Empty))", 4),
    ] {
        let play = scoring(ADD, number);
        assert_eq!(Scene::new(SQUARE, "", &play).play("0 1").score(), expected, "{number}");
        assert_quiet(&rules(SQUARE, "", &play, ""));
    }
}

#[test]
fn where_by_name_finds_the_first_piece_of_the_roster() {
    let play = scoring("(move (from (sites Occupied by:P1)) (to (sites Empty)))", r#"(where "Disc" P1)"#);
    let mut scene = Scene::new(ROW, r#"(place "Disc1" {1 2 3})"#, &play);
    assert_eq!([scene.play("1-0").score(), scene.play("3-6").score(), scene.play("0-1").score()], [3, 0, 6]);

    let sow = "(move Select (from (sites Board) if:(> (count at:(from)) 0)) (then (sow)))";
    let mut scene = Scene::new(PITS, "(set Count 2 to:(sites Board))", &scoring(sow, r#"(where "Seed" Shared)"#));
    assert_eq!(scene.play("0").score(), 5);
}

#[test]
fn sizes_of_groups_come_in_the_order_of_the_roster() {
    let play = scoring(ADD, "(arrayValue (sizes Group P1) index:0)");
    assert_eq!(Scene::new(ROW, r#"(place "Disc1" {5 6})"#, &play).play("0").score(), 2);
}

#[test]
fn a_neutral_group_takes_in_empty_sites() {
    let play = scoring(ADD, "(+ (sizes Group Neutral))");
    assert_eq!(Scene::new(ROCKS, r#"(place "Rock0" 0)"#, &play).play("4").score(), 4);
    assert_warns(&rules(ROCKS, r#"(place "Rock0" 0)"#, &play, ""), QUIRK, "(sizes Group");
}

#[test]
fn seeds_from_set_count_occupy_sites_for_the_owner_of_their_kind() {
    let score = |number: &str| {
        Scene::new(PITS, "(set Count 2 to:(sites {1 2}))", &scoring("(move Select (from 1))", number)).play("1").score()
    };
    assert_eq!(score(&sum("(sites Occupied by:Shared)")), 3);
    assert_eq!([score(&sum("(sites Occupied by:Neutral)")), score("(count Pieces Neutral)")], [0, 0]);
}

#[test]
fn a_site_where_piles_were_joined_stays_occupied() {
    let (start, pour) = ("(set Count 2 to:(sites {0 1}))", "(move (from (sites Board)) (to (sites Board)) count:4)");
    let play = scoring(pour, &sum("(sites Occupied by:All)"));
    assert_eq!(Scene::new(PITS, start, &play).play("0-1 1-4").score(), 5);
    assert_warns(&rules(PITS, start, &play, ""), QUIRK, "(sites Occupied");
    let play = format!("(or {pour} (forEach Piece (move Pass) Shared))");
    assert_warns(&rules(PITS, start, &play, ""), DIFFERS, "(forEach Piece");
}

#[test]
fn a_copy_on_a_stack_takes_the_marks_with_it() {
    let mut scene = Scene::new(ROW, r#"(place Stack "Disc1" 0 state:2)"#, "(move (from 0) (to 1) copy:True)");
    assert_eq!(scene.play("0-1").board(), "0:Disc1 1:Disc1s2");
}

#[test]
fn removing_a_level_above_the_top_leaves_the_marks_behind() {
    let start = r#"(place Stack "Disc1" 0 state:2) (place Stack "Disc2" 1)"#;
    let mut scene = Scene::new(ROW, start, "(or (move Remove 0 level:1) (move (from 1) (to 0)))");
    assert_eq!(scene.play("0 1-0").board(), "0:Disc2s2");
}

#[test]
fn stale_entries_in_stacks_are_reported_only_where_a_rule_trusts_them() {
    let start = r#"(place Stack "Rock0" 0) (place Stack "Disc1" 1)"#;
    for (moves, reader) in [
        ("(move (from 0) (to 1) stack:True)", "(move Select (from (sites Occupied by:All)))"),
        (r#"(move Promote 1 (piece "Disc2"))"#, "(forEach Piece (move Pass))"),
        ("(move Remove 1 at:EndOfTurn)", "(forEach Piece (move Pass))"),
        ("(move Remove 1 level:1)", "(move Select (from (sites Occupied by:Mover top:False)))"),
    ] {
        assert_warns(&rules(ROCKS, start, &format!("(or {moves} {reader})"), ""), DIFFERS, moves);
        assert_quiet(&rules(ROCKS, start, &format!("(or {moves} (move Select (from (sites Occupied by:Mover))))"), ""));
    }
}

#[test]
fn swapping_pieces_is_reported_on_stacks_and_off_cells() {
    let (swap, points) = ("(move Swap Pieces 0 6)", r#"(board (square 3) use:Vertex) (piece "Disc" Each)"#);
    assert_warns(&rules(points, TWO_DISCS, swap, ""), DIFFERS, swap);
    assert_warns(&rules(&points.replace("Vertex", "Edge"), TWO_DISCS, swap, ""), DIFFERS, swap);
    assert_warns(&rules(ROW, r#"(place Stack "Disc1" 0)"#, swap, ""), DIFFERS, swap);
    assert_quiet(&rules(ROW, TWO_DISCS, swap, ""));
}

#[test]
fn adding_a_large_piece_drops_its_own_consequence() {
    let (tiles, play) = (r#"(board (square 5)) (tile "L" Each {F R F})"#, "(move Add (to 12) (then (addScore P1 1)))");
    assert_eq!(Scene::new(tiles, "", play).play("12").score(), 0);
    assert_warns(&rules(tiles, "", play, ""), QUIRK, "(move Add");
    assert_eq!(Scene::new(tiles, "", &scoring("(move Add (to 12))", "1")).play("12").score(), 1);
}

#[test]
fn on_a_board_only_the_root_of_a_domino_needs_a_free_cell() {
    let (table, deal) = ("(board (square 10)) (dominoes upTo:1) (hand Each)", "(deal Dominoes 1)");
    let play = "(move (from (sites Hand Mover)) (to (sites Empty)))";
    let sites = |scene: &Scene| scene.moves().split(' ').count();
    assert_eq!(sites(Scene::new(table, deal, play).play("100-55")), 92);
    assert_warns(&rules(table, deal, play, ""), QUIRK, play);
}

#[test]
fn other_pieces_get_a_value_only_beside_one_named_domino() {
    let equipment = |name| format!(r#"{SQUARE} (domino "{name}" Shared value:1 value2:2)"#);
    let value = |name| Scene::new(&equipment(name), "", &scoring(ADD, "(value Piece at:0)")).play("0").score();
    assert_eq!([value("Bone"), value("Domino12")], [0, 1]);
}

#[test]
fn no_line_is_found_through_an_edge_numbered_past_the_vertices() {
    let (edges, play) = (r#"(board (square 4) use:Edge) (piece "Disc" Each)"#, scoring(ADD, "(toInt (is Line 2))"));
    assert_eq!(Scene::new(edges, r#"(place "Disc1" 18)"#, &play).play("14").score(), 1);
    assert_eq!(Scene::new(edges, r#"(place "Disc1" 14)"#, &play).play("18").score(), 0);
    assert_warns(&rules(edges, "", &play, ""), QUIRK, "(is Line");
}

#[test]
fn legal_moves_are_counted_before_the_move() {
    let play = scoring(ADD, "(count LegalMoves)");
    let mut scene = Scene::new(ROW, "", &play);
    assert_eq!([scene.play("0").score(), scene.play("1").score()], [7, 6]);
    assert_warns(&rules(ROW, "", &play, ""), QUIRK, "(count LegalMoves");
}

#[test]
fn vertices_are_not_playable_after_the_first_move() {
    let (points, play) = (r#"(board (square 3) use:Vertex) (piece "Disc" Each)"#, "(move Add (to (sites Playable)))");
    assert_eq!(Scene::new(points, "", play).play("4").moves(), "pass");
    assert_warns(&rules(points, "", play, ""), QUIRK, "(sites Playable");
}

#[test]
fn a_loss_for_each_or_shared_does_nothing() {
    for role in ["Each", "Shared"] {
        let end = format!("(if (is Occupied 0) (result {role} Loss))");
        assert_eq!(Scene::ending(ROW, "", ADD, &end).play("0").moves(), "1 2 3 4 5 6");
        assert_warns(&rules(ROW, "", ADD, &end), QUIRK, "(result");
    }
}

#[test]
fn promoting_to_a_name_that_the_owner_lacks_removes_the_piece() {
    let (equipment, play) = (format!(r#"{ROW} (piece "King" P2)"#), r#"(move Promote 0 (piece "King") Mover)"#);
    assert_eq!(Scene::new(&equipment, TWO_DISCS, play).play("0").board(), "6:Disc2");
    assert_warns(&rules(&equipment, TWO_DISCS, play, ""), QUIRK, play);
}

#[test]
fn forms_that_mean_nothing_where_they_stand_are_played_past() {
    let hexagon = r#"(board (hex 2) use:Vertex) (piece "Disc" Each)"#;
    for (equipment, number, expected, form) in [
        (hexagon, "(+ (rotations Orthogonal))", -3, "(rotations"),
        (ROW, "(+ 5 (nextPhase Mover))", 5, "(nextPhase"),
        (r#"(board (square 3) (values Cell (range 1 3))) (piece "Disc" Each)"#, "1", 1, "(values"),
    ] {
        let play = scoring(ADD, number);
        assert_eq!(Scene::new(equipment, "", &play).play("0").score(), expected);
        assert_warns(&rules(equipment, "", &play, ""), QUIRK, form);
    }
    let phases = format!(r#"phases:{{(phase "Only" (mode Simultaneous) (play {ADD}))}}"#);
    assert_warns(&rules(ROW, "", ADD, "").replace(&format!("(play {ADD})"), &phases), QUIRK, "(mode");
}

#[test]
fn an_owner_that_ludii_reads_from_the_number_of_the_piece_is_reported() {
    let play = scoring("(move Add (piece 1) (to (sites Empty)))", "(who at:(last To))");
    assert_warns(&rules(r#"(board (square 3)) (piece "Ball" Shared)"#, "", &play, ""), DIFFERS, "(who");
    assert_quiet(&rules(r#"(board (square 3)) (piece "Ball" Shared) (hand Each)"#, "", &play, ""));
    assert_quiet(&rules(SQUARE, "", &play, ""));
}

#[test]
fn the_other_known_differences_are_reported_where_they_show() {
    let hands = format!("{SQUARE} (hand Each)");
    let longest = "(max Moves (move Remove 6 at:EndOfTurn))";
    let levels = "(if (can Move (forEach Level 0 (move Pass))) (move Remove 0 level:(level)))";
    for (equipment, play, form) in [
        (ROW, format!("(or {{{ADD}}} (then (forEach Piece (set Var (from)))))"), "(forEach Piece"),
        (&hands, "(or (move Add (to 0)) (move (from 0) (to (handSite Mover)) count:2))".to_owned(), "(move (from"),
        (&hands, "(move Add (to Edge (sites Board Edge) if:(is Empty Edge (to))))".to_owned(), "(is Empty"),
        (ROW, scoring(longest, "1"), "(then"),
        (ROW, levels.to_owned(), "(can Move"),
    ] {
        assert_warns(&rules(equipment, TWO_DISCS, &play, ""), DIFFERS, form);
    }
}

#[test]
fn starting_sites_are_found_on_vertices_too_where_ludii_finds_none() {
    let play = scoring(ADD, &sum("(sites Start (piece (next)))"));
    assert_eq!(Scene::new(VERTICES, TWO_DISCS, &play).play("1").score(), 6);
    assert_warns(&rules(VERTICES, TWO_DISCS, &play, ""), DIFFERS, "(sites Start");
    assert_quiet(&rules(SQUARE, TWO_DISCS, &play, ""));
}

#[test]
fn the_empty_sites_of_a_type_that_nothing_else_uses_are_reported() {
    let play = scoring(ADD, "(count Sites in:(sites Empty Vertex))");
    assert_eq!(Scene::new(SQUARE, "", &play).play("0").score(), 16);
    assert_warns(&rules(SQUARE, "", &play, ""), DIFFERS, "(sites Empty Vertex");
    assert_quiet(&rules(VERTICES, "", &play, ""));
    assert_quiet(&rules(SQUARE, "", "(move Add (to Vertex (sites Empty Vertex)))", ""));
}

#[test]
fn repetition_is_reported_where_ludii_judges_it_inexactly() {
    let forbidding = |kind: &str, play: &str| {
        rules(SQUARE, "", play, "").replace("(rules", &format!("(rules (meta (no Repeat {kind}))"))
    };
    let stacks = |state: &str| format!("(move Add (piece (mover) {state}) (to (sites Board)) stack:True)");
    assert_warns(&forbidding("Positional", &stacks("state:1")), DIFFERS, "(no Repeat");
    assert_quiet(&forbidding("Positional", &stacks("")));
    assert_warns(&forbidding("Situational", &scoring(ADD, "(last To)")), DIFFERS, "(no Repeat");
    assert_quiet(&forbidding("Positional", &scoring(ADD, "(last To)")));
}
