//! `nugara info`, `list --concept` and `similar`

use std::fs;

use serde_json::{Value, json};

use crate::program::{Saved, description, nugara};

#[track_caller]
fn has_concepts(game: &str, present: &[&str], absent: &[&str]) {
    let info = nugara(&["info", game, "--json"]).json();
    let has = |concept: &&str| info["concepts"].as_array().unwrap().contains(&json!(concept));
    assert!(present.iter().all(has) && !absent.iter().any(has), "{game}: {}", info["concepts"]);
}

#[test]
fn concepts_agree_with_the_rules_of_known_games() {
    has_concepts(
        "tap_urdy",
        &["two-rows", "clockwise", "relay", "sowing-capture", "score-end"],
        &["anticlockwise", "stores"],
    );
    has_concepts("kalah", &["two-rows", "anticlockwise", "stores", "extra-moves"], &["clockwise", "relay"]);
    has_concepts("oware", &["skipped-holes", "sowing-capture"], &["relay", "chance"]);
    has_concepts("dala", &["square-board", "hands", "placement", "step", "chosen-capture"], &["sowing"]);
    has_concepts("nine_mens_morris", &["phases", "on-points"], &["square-cells"]);
    has_concepts("chess", &["slide", "leap", "replacement-capture", "promotion", "checkmate-end"], &["unequal-forces"]);
    has_concepts("english_draughts", &["hop-capture", "forced-moves"], &["replacement-capture"]);
    has_concepts("hex", &["diamond-board", "hexagonal-cells", "connection-end"], &["hexagonal-board", "line-end"]);
    has_concepts("royal_game_of_ur", &["chance", "dice", "track-move"], &["hidden-information", "chosen-capture"]);
}

#[test]
fn the_shape_is_measured_however_the_board_is_written() {
    for (board, concept) in [
        ("(rotate 45 (rectangle 4 4))", "square-board"),
        ("(rectangle 3 5)", "rectangular-board"),
        ("(hex 4)", "hexagonal-board"),
        ("(hex Triangle 5)", "triangular-board"),
        ("(rectangle 1 9)", "linear-board"),
        ("(concentric {1 12})", "round-board"),
        ("(merge (shift 0 2 (rectangle 3 7)) (shift 2 0 (rectangle 7 3)))", "irregular-board"),
    ] {
        let file = Saved::new(description(&format!("(board {board}) (piece \"Disc\" Each)"), "", "(move Pass)"));
        has_concepts(file.path(), &[concept], &[]);
    }
}

#[test]
fn info_gives_the_metadata_and_marks_the_options_in_force() {
    let info = nugara(&["info", "tap_urdy", "-o", "Leftovers/Row owner", "--json"]).json();
    assert_eq!((&info["origin"], &info["identifiers"]), (&json!("Turkmenistan"), &json!(["DLP.Games.1064"])));
    let item = &info["options"][0]["items"][1];
    assert_eq!(
        (&item["choice"], &item["chosen"], &item["default"]),
        (&json!("Leftovers/Row owner"), &json!(true), &json!(false))
    );
    let text = nugara(&["info", "tap_urdy"]).ok();
    assert!(text.contains("\nOrigin\n  Turkmenistan\n") && text.contains("\n* Leftovers/Not counted"), "{text}");
}

#[test]
fn a_folder_is_filtered_by_its_rules_and_not_by_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::copy("games/tap_urdy.lud", path("chess.lud")).unwrap();
    fs::copy("games/hex.lud", path("sowing.lud")).unwrap();
    fs::write(path("broken.lud"), "(game").unwrap();
    let run = nugara(&["list", &path(""), "--concept", "sowing,relay"]);
    assert_eq!((run.status, run.out), (0, path("chess.lud") + "\n"));
    assert!(run.err.contains("left out 1 of 3 files"));
    assert_eq!(nugara(&["list", &path(""), "--without", "sowing"]).out, path("sowing.lud") + "\n");
    assert!(nugara(&["list", "--concept", "realy"]).failure(2).contains("did you mean `relay`?"));
}

#[test]
fn the_nearest_games_to_a_sowing_game_are_the_other_sowing_games() {
    let lines = nugara(&["similar", "tap_urdy", "games", "--top", "2", "--json"]).ok();
    let ranked: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut titles: Vec<&str> = ranked.iter().map(|game| game["title"].as_str().unwrap()).collect();
    titles.sort_unstable();
    assert_eq!(titles, ["Kalah", "Oware"]);
    assert!(ranked[0]["score"].as_f64() >= ranked[1]["score"].as_f64());
    assert!(ranked[0]["shared"].as_array().unwrap().contains(&json!("sowing")));
}
