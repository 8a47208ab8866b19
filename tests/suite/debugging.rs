//! `why`, `eval`, `trace` and `state`, and the positions that commands start from.

use std::fs;

use serde_json::{Value, json};

use crate::program::{Saved, command, description, filling, nugara, nugara_with_input};

/// On this board the corners at the left and right are whole sides.
const ONE_MOVE_WIN: &str = r#"(game "Forks" (players 2) (equipment {(board (hex 5)) (piece "Stone" Each)})
    (rules (play (move Add (to (sites Empty))))
        (end {
            (if (is Loop) (result Mover Win))
            (if (is Connected 3 Sides) (result Mover Win))})))"#;

/// The author means the two pawns to change places.
const PIECE_VANISHES: &str = r#"(game "Exchange" (players 2)
    (equipment {(board (rectangle 1 4)) (piece "Pawn" Each
        (move (from) (to (+ (from) 2) (apply (fromTo (from (to)) (to (from)))))))})
    (rules (start {(place "Pawn1" 0) (place "Pawn2" 2)}) (play (forEach Piece))
        (end (if (no Moves Mover) (result Mover Loss)))))"#;

/// What a command prints for a description, which it is given on standard input.
fn asked(text: &str, command: &str, rest: &[&str]) -> String {
    nugara_with_input(&[&[command, "-"], rest].concat(), text).ok()
}

fn first_reason(arguments: &[&str]) -> String {
    let answer = nugara(&[&["why", "--json"], arguments].concat()).json();
    assert_eq!(answer["legal"], false, "{answer}");
    answer["reasons"][0]["text"].as_str().unwrap().into()
}

fn first_reason_in(text: &str, arguments: &[&str]) -> String {
    first_reason(&[&[Saved::new(text).path()], arguments].concat())
}

fn value(game: &str, expression: &str, rest: &[&str]) -> Value {
    nugara(&[&["eval", "--json", game, expression], rest].concat()).json()["value"].take()
}

#[test]
fn why_points_at_the_rule_that_ended_the_game() {
    insta::assert_snapshot!(asked(ONE_MOVE_WIN, "why", &["--moves", "a5"]));
}

#[test]
fn why_gives_each_end_rule_of_a_game_that_goes_on() {
    insta::assert_snapshot!(asked(ONE_MOVE_WIN, "why", &["--moves", "e5"]));
}

#[test]
fn trace_points_at_the_effect_that_moved_nothing() {
    insta::assert_snapshot!(asked(PIECE_VANISHES, "trace", &["a1-c1"]));
}

#[test]
fn trace_follows_a_sowing_and_its_capture() {
    insta::assert_snapshot!(nugara(&["trace", "tap_urdy", "--moves", "c2 f1 a1 e2"]).ok());
}

#[test]
fn why_follows_a_region_through_defines() {
    insta::assert_snapshot!(nugara(&["why", "dala", "a1"]).ok());
}

#[test]
fn why_names_the_rule_that_offers_a_move() {
    insta::assert_snapshot!(nugara(&["why", "dala", "c3"]).ok());
}

#[test]
fn why_names_what_stops_a_piece() {
    let pinned = ["chess", "f2-f3", "--position", "empty; e1=K f2=P h4=b e8=k"];
    let must_capture = ["english_draughts", "a3-b4", "--moves", "e3-d4 f6-e5"];
    for (arguments, expected) in [
        (&["chess", "e1-e2"][..], "e2 holds a friend"),
        (&["chess", "a1-a4"], "on the way, at a2"),
        (&["chess", "b1-b3"], "does not reach b3 from b1"),
        (&["chess", "e7-e5"], "finds no piece to move on e7, which holds Pawn2"),
        (&pinned, "once the move is made, `(not (\"IsInCheck\" \"King\" Mover))` is false"),
        (&must_capture, "have priority"),
        (&["dala", "c3-c2", "--moves", "c3 d3 c4 d4"], "hand1 holds Stick1"),
        (&["connect_four", "a2"], "is false"),
        (&["tic_tac_toe", "a1", "--moves", "a1"], "a1 is not in `(sites Empty)`"),
    ] {
        let reason = first_reason(arguments);
        assert!(reason.contains(expected), "{arguments:?}: {reason}");
    }
}

#[test]
fn why_names_a_phase_a_loop_and_a_meta_rule() {
    let equipment = r#"(board (square 2)) (piece "Disc" Each)"#;
    let phased = format!(
        r#"(game "G" (players 2) (equipment {{{equipment}}}) (rules phases:{{
            (phase "Low" (play (move Add (to (sites Bottom)))) (nextPhase (is Full) "High"))
            (phase "High" (play (move Add (to (sites Top)))))}} (end (if (is Full) (result Mover Win)))))"#
    );
    assert_eq!(first_reason_in(&phased, &["a2"]), r#"it is a move of the phase "High", and Player 1 is in "Low""#);
    let looped = description(equipment, "", "(forEach Site (sites Bottom) (move Add (to (site))))");
    assert_eq!(first_reason_in(&looped, &["a2"]), "a2 is not in `(sites Bottom)`");
    let steps = description(
        equipment,
        r#"(place "Disc1" 0) (place "Disc2" 3)"#,
        "(or (move Pass) (forEach Piece (move Step (to if:(is Empty (to))))))",
    );
    let no_repeat = steps.replace("(rules", "(rules (meta (no Repeat))");
    assert_eq!(first_reason_in(&no_repeat, &["a2-b1", "--moves", "a1-b1 pass b1-a2 pass"]), "`(no Repeat)` forbids it");
}

#[test]
fn a_rule_that_play_passed_over_cannot_fail_the_question() {
    let endless = "(do (add (to 0) (then (while True (moveAgain)))) next:(move Add (to 1)))";
    let text = description(
        r#"(board (square 2)) (piece "Disc" Each)"#,
        "",
        &format!("(if (is Full) {endless} (move Add (to 0)))"),
    );
    assert!(!first_reason_in(&text, &["b1"]).is_empty());
}

#[test]
fn eval_gives_each_kind_of_value() {
    assert_eq!(value("dala", "(count Pieces Mover)", &[]), 12);
    assert_eq!(value("dala", r#""SameTurn""#, &[]), false);
    assert_eq!(value("dala", r#""OpenHoles""#, &["--moves", "c3"]), json!(["d3", "c4", "d4"]));
    assert_eq!(value("dala", "(move Add (to (sites {0 1})))", &[]), json!(["a1", "b1"]));
    assert_eq!(value("royal_game_of_ur", "(count Pips)", &["--position", "dice 1 0 1 1"]), 3);
}

#[test]
fn eval_may_use_what_the_rules_do_not() {
    assert_eq!(value("tic_tac_toe", r#"(var "Unset")"#, &["--moves", "b2"]), -1);
    assert_eq!(
        value("tic_tac_toe", "(+ (count Sites in:(sites Empty Edge)) (count Pieces P1))", &["--moves", "b2"]),
        25
    );
    assert_eq!(value("breakthrough", "(is Threatened at:8)", &[]), false);
    assert!(nugara(&["eval", "tic_tac_toe", "(is Visited 0)"]).failure(1).contains("keeps no record"));
}

#[test]
fn eval_marks_a_region_and_places_a_slip() {
    insta::assert_snapshot!(nugara(&["eval", "tic_tac_toe", "(sites Side W)", "--moves", "a1 b2"]).ok());
    assert!(nugara(&["eval", "dala", "(sites Emty)"]).failure(1).contains("<expression>:1:8"));
    for malformed in ["", "(sites", "1 2", ")", "(game)"] {
        assert!(nugara(&["eval", "dala", malformed]).failure(1).starts_with("error"), "{malformed}");
    }
}

#[test]
fn state_has_variables_lists_and_pending_values() {
    let text = filling(r#"(then (and {(set Var "Last" (last To)) (remember Value "Seen" 7) (set Pending 3)}))"#);
    let state: Value = serde_json::from_str(&asked(&text, "state", &["--moves", "a1 b1", "--json"])).unwrap();
    assert_eq!(state["variables"], json!({"var \"Last\"": 1}));
    assert_eq!((&state["lists"]["remembered \"Seen\""], &state["lists"]["pending"]), (&json!([7, 7]), &json!([3])));
    assert_eq!(state["registers"]["last To"], "b1");
}

#[test]
fn a_fault_in_play_shows_what_led_to_it() {
    let text = filling("(then (and (addScore Mover 2) (add (to 3) (then (while True (moveAgain))))))");
    let complaint = nugara_with_input(&["show", "-", "--moves", "a1"], text).failure(1);
    assert!(complaint.contains("scores 2") && complaint.contains("the rules fail here"), "{complaint}");
}

#[test]
fn the_engine_answers_the_same_questions() {
    let requests = [
        json!({"op": "load", "file": "tic_tac_toe"}),
        json!({"op": "start"}),
        json!({"op": "play", "move": 0}),
        json!({"op": "why", "move": "a1"}),
        json!({"op": "why"}),
        json!({"op": "trace"}),
        json!({"op": "state"}),
        json!({"op": "eval", "expression": "(sites Occupied by:P1)"}),
    ];
    let answers = nugara_with_input(&["engine"], requests.map(|request| format!("{request}\n")).concat()).ok();
    let commands: [&[&str]; 5] =
        [&["why", "a1"], &["why"], &["trace"], &["state"], &["eval", "(sites Occupied by:P1)"]];
    assert_eq!(answers.lines().count(), 8);
    for (answer, words) in answers.lines().skip(3).zip(commands) {
        let mut expected =
            nugara(&[&[words[0], "tic_tac_toe", "--moves", "a1", "--json"], &words[1..]].concat()).json();
        let printed = nugara(&[&[words[0], "tic_tac_toe", "--moves", "a1"], &words[1..]].concat()).ok();
        let answer: Value = serde_json::from_str(answer).unwrap();
        assert!(printed.contains(answer["rendered"].as_str().unwrap().trim()), "{answer}");
        (expected["ok"], expected["rendered"]) = (true.into(), answer["rendered"].clone());
        assert_eq!(answer, expected);
    }
}

#[test]
fn a_position_comes_from_a_scenario_or_a_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (game, record) = (path("g.lud"), path("g.record"));
    fs::write(&game, filling("")).unwrap();
    fs::write(
        path("g.scenarios"),
        "nugara scenarios 1\nscenario One corner\nset a1=O\nexpect count 9\nplay b2\nscenario Two\nplay a1",
    )
    .unwrap();
    nugara_with_input(&["play", &game, "--agents", "human,human", "--moves", "b1", "--save", &record], "a2\nb2\n").ok();
    let empty = |rest: &[&str]| value(&game, "(sites Empty)", rest);
    assert_eq!(empty(&["--scenario", "corner"]), json!(["b1", "a2"]));
    assert_eq!(empty(&["--record", &record]), json!(["a1"]));
    assert_eq!(empty(&["--record", &record, "--at", "1", "--moves", "a1"]), json!(["a2", "b2"]));
    assert!(nugara(&["show", &game, "--scenario", "o"]).failure(2).contains("2 scenarios have"));
    assert!(nugara(&["show", &game, "--record", &record, "--at", "4"]).failure(2).contains("only 3 moves"));
    assert!(nugara(&["show", &game, "--position", "a9=X"]).failure(1).contains("no site `a9`"));
    let study =
        nugara(&["analyze", &game, "--position", "a1=X", "--games", "10", "--skill-games", "0", "--json"]).json();
    assert_eq!((&study["wins"][0]["games"], &study["length"]["longest"]), (&json!(10), &json!(3)));
}

#[test]
fn a_failing_scenario_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let scenarios = "nugara scenarios 1\ngame tic_tac_toe\nscenario A\nplay a1 a1\nscenario B\nexpect illegal a1\nscenario C\nplay a1\nexpect winner 1";
    fs::write(folder.path().join("t.scenarios"), scenarios).unwrap();
    let printed = String::from_utf8(command(&["test"]).current_dir(folder.path()).output().unwrap().stdout).unwrap();
    for reason in ["a1 is not in `(sites Empty)`", "offers it", "`(is Line 3)` is false"] {
        assert!(printed.contains(reason), "{printed}");
    }
}

#[test]
fn every_recipe_is_clean_and_passes_its_scenarios() {
    let (page, folder) = (include_str!("../../docs/recipes.md").replace('\r', ""), tempfile::tempdir().unwrap());
    let game = folder.path().join("recipe.lud");
    assert_eq!(page.matches("\n## ").count(), 5);
    for recipe in page.split("\n## ").skip(1) {
        let block =
            |language: &str| recipe.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
        fs::write(&game, block("lud")).unwrap();
        fs::write(game.with_extension("scenarios"), format!("nugara scenarios 1\n{}", block("scenarios"))).unwrap();
        assert_eq!(nugara(&["check", "--json", game.to_str().unwrap()]).ok(), "");
        nugara(&["test", game.to_str().unwrap()]).ok();
    }
}

#[test]
fn explain_finds_a_keyword_a_recipe_and_other_words() {
    for (topic, expected) in [("Sides", "is Connected"), ("relay sowing", "(game \"Relay\""), ("hemmed", "surround")] {
        assert!(nugara(&["explain", topic]).ok().contains(expected), "{topic}");
    }
}
