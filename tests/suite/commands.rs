//! The commands that load a game and print something, and what they all share.

use std::io::Read;

use serde_json::{Value, json};

use crate::program::{Saved, command, filling, nugara, nugara_with_input};

const SIZED: &str = r#"
(game "Sized" (players 2) (equipment {(board (square <Size>)) (piece "Disc" Each)})
    (rules (play ("Fill")) (end (if (no Moves Next) (result Mover Win)))))
(define "Fill" (move Add (to (sites Empty))))
(option "Board" <Size> args:{<n>} {(item "2x2" <2> "")* (item "3x3" <3> "") (item "4x4" <4> "")})
(rulesets {(ruleset "Ruleset/Large" {"Board/4x4"})})"#;

fn first_moves(args: &[&str], description: &str) -> Value {
    nugara_with_input(&[&["perft", "-", "--depth", "1", "--json"], args].concat(), description).json()["counts"][0]
        .take()
}

#[test]
fn perft_counts_tic_tac_toe_with_and_without_the_optimiser() {
    for extra in [&[][..], &["--unoptimised"]] {
        let counted = nugara(&[&["perft", "tic_tac_toe", "--depth", "6", "--json"], extra].concat()).json();
        assert_eq!(counted, json!({"counts": [9, 72, 504, 3024, 15120, 54720]}));
    }
}

#[test]
fn an_embedded_game_is_found_however_its_name_is_written() {
    for name in ["tap_urdy", "Tap Urdy", "TAP-URDY"] {
        assert_eq!(nugara(&["perft", name, "--depth", "1", "--json"]).json()["counts"][0], 6);
    }
    assert!(nugara(&["show", "dalla"]).failure(2).contains("did you mean `dala`?"));
}

#[test]
fn options_and_rulesets_choose_the_game() {
    assert_eq!(first_moves(&[], SIZED), 4);
    assert_eq!(first_moves(&["--option", "Board/3x3"], SIZED), 9);
    assert_eq!(first_moves(&["--ruleset", "Large"], SIZED), 16);
    assert_eq!(first_moves(&["--ruleset", "Large", "--option", "Board/3x3"], SIZED), 9);
}

#[test]
fn an_unknown_option_is_a_wrong_call_that_lists_the_choices() {
    let error = nugara_with_input(&["show", "-", "--option", "Board/5x5"], SIZED).failure(2);
    assert!(error.contains(r#""Board/2x2", "Board/3x3", "Board/4x4""#), "{error}");
}

#[test]
fn defines_come_from_a_folder_and_those_inside_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    std::fs::write(folder.path().join("inner/Low.def"), r#"(define "Low" (sites Bottom))"#).unwrap();
    let description = filling("").replace("(sites Empty)", r#"("Low")"#);
    assert_eq!(first_moves(&["--defines", folder.path().to_str().unwrap()], &description), 2);
    assert!(nugara_with_input(&["perft", "-"], &description).failure(1).contains("Low"));
}

#[test]
fn expand_substitutes_options_and_defines() {
    let expanded = nugara_with_input(&["expand", "-", "--option", "Board/3x3"], SIZED).ok();
    assert!(expanded.contains("(square 3)") && expanded.contains("(move Add (to (sites Empty)))"), "{expanded}");
    assert_eq!(first_moves(&[], &expanded), 9);
}

#[test]
fn bench_counts_whole_games() {
    let totals = nugara_with_input(&["bench", "-", "--seconds", "0", "--threads", "2", "--json"], filling("")).json();
    let playouts = totals["playouts"].as_u64().unwrap();
    assert!(playouts >= 2);
    assert_eq!(totals["moves"], 4 * playouts);
}

#[test]
fn check_locates_a_fault_in_json() {
    let file = Saved::new(filling("").replace("Empty", "Emty"));
    let run = nugara(&["check", "--json", file.path()]);
    let first: Value = serde_json::from_str(run.out.lines().next().unwrap()).unwrap();
    assert_eq!((run.status, &first["file"], &first["line"]), (1, &json!(file.path()), &json!(4)));
    assert_eq!(nugara(&["check", "--json", "tic_tac_toe"]).ok(), "");
}

#[test]
fn a_fault_in_play_is_located() {
    let faulty = filling("(then (addScore Mover (/ 1 (score Next))))");
    for command in ["perft", "bench"] {
        assert!(nugara_with_input(&[command, "-"], &faulty).failure(1).contains("<stdin>:4:"));
    }
}

#[test]
fn an_unreadable_path_is_a_wrong_call() {
    assert_eq!(nugara(&["perft", "no/such.lud"]).failure(2), "error: cannot read no/such.lud: there is no such file\n");
    assert!(nugara(&["perft", "src"]).failure(2).starts_with("error: cannot read src"));
}

#[test]
fn a_file_over_the_limit_is_refused_in_any_encoding() {
    let padded = format!("\u{feff}{}{}", filling(""), " ".repeat(5 << 20));
    let utf16: Vec<u8> = padded.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [padded.into_bytes(), utf16] {
        assert!(nugara_with_input(&["perft", "-"], bytes).failure(1).contains("larger than the limit"));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let mut child = command(&["show", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), filling("").as_bytes()).unwrap();
    let mut complaints = String::new();
    child.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
    assert_eq!((child.wait().unwrap().code(), complaints.as_str()), (Some(0), ""));
}

#[test]
fn every_listed_game_can_be_shown() {
    let listed = nugara(&["list"]).ok();
    let names: Vec<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"dala") && names.contains(&"tap_urdy"));
    for name in names {
        assert!(nugara(&["show", name]).ok().contains("Legal moves: "), "{name}");
    }
}

#[test]
fn show_names_the_move_that_is_illegal() {
    let error = nugara(&["show", "tic_tac_toe", "--moves", "b2, a1 B2"]).failure(2);
    assert_eq!(error, "error: move 3: `b2` is not a legal move: b2 is occupied\nLegal moves: a2 a3 b1 b3 c1 c2 c3\n");
}

#[test]
fn diff_takes_each_aspect_that_the_manual_names() {
    let printed = nugara(&["diff", "tic_tac_toe", "tic_tac_toe", "--ignore", "board,marks,hands,scores"]).ok();
    assert!(printed.contains("No disagreement found"), "{printed}");
}
