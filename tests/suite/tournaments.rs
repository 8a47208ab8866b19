//! `nugara tournament`, programs in a seat, and the grading of many descriptions.

use std::fs;

use serde_json::{Value, json};

use crate::program::{nugara, nugara_with_input};

const AGENTS: &str = "random,mcts:30,alphabeta:2";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text_of(name: &str) -> String {
    String::from_utf8(nugara::built_in(name).unwrap().into()).unwrap()
}

#[test]
fn the_table_has_ratings_a_crosstable_and_each_game() {
    let asked = ["tournament", "tic_tac_toe", "kalah", "-a", AGENTS, "-n", "9"];
    insta::assert_snapshot!(nugara(&asked).ok());
    let with = |flags: &[&str]| nugara(&[&asked, flags].concat()).ok();
    assert_eq!(with(&["--json", "--threads", "1"]), with(&["--json", "--threads", "3"]));
    assert_eq!(with(&["--csv"]).lines().count(), 1 + 2 * 3 * 10);
    assert!(with(&["--html"]).contains("<td>alphabeta:2</td>"));
}

#[test]
fn a_tournament_that_was_cut_off_anywhere_resumes_to_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let (out, rows) = (folder.path().display().to_string(), folder.path().join("rows.jsonl"));
    let asked =
        ["tournament", "tic_tac_toe", "royal_game_of_ur", "-a", "random,mcts:5", "-n", "4", "--json", "--out", &out];
    let (whole, kept) = (nugara(&asked).out, fs::read_to_string(&rows).unwrap());
    for length in [0, 5, kept.find('\n').unwrap(), kept.len() / 2, kept.len()] {
        fs::write(&rows, &kept[..length]).unwrap();
        assert_eq!(nugara(&asked).out, whole);
        assert_eq!(lines(&fs::read_to_string(&rows).unwrap()).len(), 8);
    }
    assert!(nugara(&["replay", &out]).ok().contains("8 games replayed"));
    fs::write(&rows, "my notes").unwrap();
    assert!(nugara(&asked).failure(2).contains("line 1 of rows.jsonl is not a row"));
    assert_eq!(fs::read_to_string(&rows).unwrap(), "my notes");
}

#[test]
fn both_agents_meet_each_opening_and_a_game_that_is_cut_short_still_replays() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().display().to_string();
    nugara(&[
        "tournament",
        "dala",
        "-a",
        "random,mcts:5",
        "-n",
        "2",
        "--max-moves",
        "6",
        "--threads",
        "1",
        "--out",
        &out,
    ])
    .ok();
    let rows = lines(&fs::read_to_string(folder.path().join("rows.jsonl")).unwrap());
    assert_eq!([&rows[0]["seats"], &rows[1]["seats"]], [&json!(["random", "mcts:5"]), &json!(["mcts:5", "random"])]);
    let after_opening = |row: &Value| {
        nugara(&["show", "dala", "--record", &format!("{out}/{}", row["record"].as_str().unwrap()), "--at", "4"]).ok()
    };
    assert_eq!(after_opening(&rows[0]), after_opening(&rows[1]));
    nugara(&["replay", &out]).ok();
}

#[cfg(unix)]
#[test]
fn a_program_that_crashes_stalls_or_cheats_forfeits_and_the_rest_goes_on() {
    let play = |script: &str, time: &str| {
        let agents = format!("program:{time}s:sh -c '{script}',random");
        let run = nugara(&["tournament", "tic_tac_toe", "-a", &agents, "-n", "2", "--opening-moves", "0", "--csv"]);
        assert_eq!((run.status, run.out.lines().count()), (0, 3));
        run.out
    };
    assert!(!play(r#"while read line; do echo {\"move\":0}; done"#, "600").contains("forfeit,\""));
    for (script, time, reason) in [
        ("exit 3", "600", "ended without an answer"),
        ("exec sleep 60", "0.01", "gave no answer in 0.01 s"),
        (r#"echo {\"move\":99}"#, "600", "is not a legal move"),
        ("exec yes", "600", "which is not of the form"),
    ] {
        let rows = play(script, time);
        assert!(
            rows.lines().skip(1).all(|row| row.contains(",0,\"a program forfeited\"") && row.contains(reason)),
            "{rows}"
        );
    }
    let told = nugara(&["play", "tic_tac_toe", "-a", "program:no-such-program,random"]).ok();
    assert!(told.contains("Player 1 forfeits: the program could not be started"), "{told}");
    let study =
        nugara(&["analyze", "tic_tac_toe", "-a", "program:true,random", "-n", "3", "--skill-games", "0", "--json"]).out;
    assert_eq!(lines(&study)[0]["wins"][1]["games"], 3);
}

#[cfg(unix)]
#[test]
fn a_program_is_sent_the_moves_so_far_and_no_file_or_request_can_start_one() {
    let folder = tempfile::tempdir().unwrap();
    let [heard, record] = ["heard", "g.record"].map(|name| folder.path().join(name).display().to_string());
    let agents = format!("human,program:sh -c 'head -n 1 > {heard}'");
    nugara_with_input(&["play", "tic_tac_toe", "-a", &agents, "--save", &record], "b2\n").ok();
    let request = &lines(&fs::read_to_string(&heard).unwrap())[0];
    assert_eq!(
        (&request["played"], &request["mover"], &request["sites"]["4"][0]["piece"]),
        (&json!(["b2"]), &json!(2), &json!("Cross1"))
    );
    fs::remove_file(&heard).unwrap();
    assert!(nugara(&["play", "--resume", &record]).failure(1).contains("only by `--agents`"));
    let requests =
        format!("{}\n{}\n", json!({"op": "load", "file": "dala"}), json!({"op": "sit", "agents": [&agents[6..]]}));
    assert_eq!(lines(&nugara_with_input(&["engine"], requests).ok())[1]["ok"], false);
    assert!(!fs::exists(&heard).unwrap());
}

#[test]
fn each_description_is_graded_by_the_stage_that_it_reaches() {
    let game = text_of("tic_tac_toe");
    let endless = r#"(game "E" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
        (rules (play (move Select (from 0))) (end (if (is Full) (result Mover Win)))))"#;
    let texts = [
        "(game",
        &game.replace("is Line", "is Lime"),
        &endless.replace("(is Full)", "(= 9 (/ 1 (score P1)))"),
        endless,
        &game,
    ];
    let mut input: String =
        texts.iter().zip(0..).map(|(text, id)| format!("{}\n", json!({"id": id, "text": text}))).collect();
    input += "not JSON\n\n{\"file\": \"kalah\"}\n";
    let grades =
        lines(&nugara_with_input(&["analyze", "-", "--seconds", "600", "-n", "20", "--skill-games", "2"], input).ok());
    let stages: Vec<_> = grades.iter().map(|grade| grade["stage"].as_str().unwrap()).collect();
    assert_eq!(stages, ["none", "parses", "compiles", "plays", "ends", "none", "ends"]);
    assert!(grades[..3].iter().all(|grade| grade["diagnostics"][0]["severity"] == "error"));
    assert!(grades[5]["error"].as_str().unwrap().starts_with("line 6 is malformed"));
    let figures =
        |grade: &Value| ["completion", "decisiveness", "agency", "board_use"].map(|name| grade[name].as_f64().unwrap());
    assert_eq!(figures(&grades[3]), [0.0, 0.0, 0.0, 0.25]);
    assert_eq!((&grades[4]["id"], &grades[4]["games"], &grades[4]["completion"]), (&json!(4), &json!(20), &json!(1.0)));
}

#[test]
fn a_folder_is_graded_and_a_description_that_takes_too_long_is_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.lud"), text_of("chess")).unwrap();
    fs::write(folder.path().join("b.lud"), b"(\xff\xfe\0").unwrap();
    let grades = lines(
        &nugara(&["analyze", &folder.path().display().to_string(), "-n", "1000000000", "--seconds", "0.05"]).ok(),
    );
    assert_eq!([&grades[0]["timed_out"], &grades[1]["stage"]], [&json!(true), &json!("none")]);
}
