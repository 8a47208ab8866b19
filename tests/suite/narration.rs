//! What `play` says of each move, and the words at its prompt.

use serde_json::{Value, json};

use crate::program::{Saved, filling, nugara, nugara_with_input};

fn played(game: &str, rest: &[&str], input: &str) -> String {
    nugara_with_input(&[&["play", game, "--agents", "human,human"], rest].concat(), input).ok()
}

/// Each addition tells the other player alone where it was made.
fn whispering() -> String {
    filling("(then (and (set Hidden at:(last To) to:Next) (note player:Mover (last To) to:Next)))")
}

#[test]
fn a_relay_is_one_turn_with_its_laps_on_request() {
    insta::assert_snapshot!(played("tap_urdy", &[], "c2\nlaps\nhistory\nresign\n"));
}

#[test]
fn a_player_who_moves_again_is_told_why_and_what_to_do() {
    let printed = played("dala", &["--position", "empty; a6=O f6=O f1=O d4=X b3=X c3=X"], "d4-d3\n");
    assert!(
        printed.contains("moves again because \"Tana\" holds (line 15), and must take a piece: xa6 xf1 xf6."),
        "{printed}"
    );
}

#[test]
fn a_capture_is_told() {
    assert!(played("chess", &["--moves", "e2-e4 d7-d5"], "e4-d5\n").contains("plays e4-d5: captures Pawn2 from d5."));
}

#[test]
fn a_note_reaches_only_the_player_that_it_is_for() {
    let game = Saved::new(whispering());
    let printed = nugara_with_input(&["play", game.path(), "--agents", "human,random", "--seed", "1"], "b2\n").ok();
    assert!(printed.contains("Note for Player 1: Player 2 ") && !printed.contains("Player 1 3"), "{printed}");
    let play = |viewer: i32| json!({"op": "play", "move": 0, "viewer": viewer});
    let requests = [json!({"op": "load", "file": game.path()}), json!({"op": "start"}), play(2), play(2)];
    let answers = nugara_with_input(&["engine"], requests.map(|request| format!("{request}\n")).concat()).ok();
    let notes: Vec<Value> =
        answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["notes"].take()).collect();
    assert_eq!(notes[2..], [json!([{"to": 2, "text": "Player 1 0"}]), Value::Null]);
}

#[test]
fn a_slip_at_the_prompt_does_not_end_the_game() {
    let printed = played("tic_tac_toe", &[], "eval (sites Emty)\ntrace\nsave\nwhy a1\nb2\n");
    for expected in ["did you mean `Empty`", "no move has been played", "name a file", "`a1` is legal", "Player 2> "] {
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn save_keeps_the_whole_game_and_scenario_makes_a_test() {
    let folder = tempfile::tempdir().unwrap();
    let [record, scenarios] = ["ur.record", "ur.scenarios"].map(|name| folder.path().join(name).display().to_string());
    let input = format!("scenario {scenarios}\nsave {record}\nscenario {scenarios}\nscenario {record}\n");
    let start = nugara_with_input(&["play", "royal_game_of_ur", "--agents", "random,human", "--seed", "3"], input).ok();
    assert!(start.contains("is not a file of scenarios"), "{start}");
    assert!(nugara(&["replay", &record, "--verify"]).ok().contains("Player 2 to move"));
    assert_eq!(nugara(&["test", &scenarios]).ok(), "2 scenarios passed, 0 failed.\n");
}

#[test]
fn a_scenario_in_the_middle_of_a_turn_plays_that_turn() {
    let printed = played("dala", &["--position", "empty; a6=O f6=O f1=O d4=X b3=X c3=X"], "d4-d3\nscenario\n");
    assert!(printed.contains("    play d4-d3\n    expect moves xf1 xa6 xf6\n"), "{printed}");
}
