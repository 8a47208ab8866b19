//! `nugara test`. The files in tests/formats are never edited, because every release must read them.

use std::fs;

use insta::assert_snapshot;

use crate::program::{Run, command, nugara};

/// Runs the program in a folder that holds these files.
pub fn among(files: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    command(args).current_dir(folder.path()).output().unwrap().into()
}

/// What is printed for a file that fails.
#[track_caller]
fn failing(text: &str) -> String {
    let run = among(&[("a.scenarios", text)], &["test"]);
    assert_eq!((run.status, run.err.as_str()), (1, ""), "{}", run.out);
    run.out
}

/// Each of the scenarios, whose lines are parted by `;`, must fail at its last line with its message.
fn all_fail(game: &str, cases: &[(&str, &str)]) {
    let scenarios: String =
        cases.iter().map(|(lines, _)| format!("scenario s\n{}\n", lines.replace(';', "\n"))).collect();
    let printed = failing(&format!("nugara scenarios 1\ngame {game}\n{scenarios}"));
    let (mut failures, mut line) = (printed.split("FAILED").skip(1), 2);
    for (lines, message) in cases {
        line += 1 + lines.split(';').count();
        let failure = failures.next().unwrap_or_default();
        assert!(failure.contains(message) && failure.contains(&format!("a.scenarios:{line}:")), "{lines}\n{failure}");
    }
}

#[test]
fn the_shipped_scenarios_pass() {
    assert_eq!(nugara(&["test", "games"]).ok(), "38 scenarios passed, 0 failed.\n");
    assert_eq!(nugara(&["test", "dala", "--only", "BY OPTION"]).ok(), "2 scenarios passed, 0 failed.\n");
}

#[test]
fn version_1_is_still_read() {
    assert_eq!(nugara(&["test", "tests/formats"]).ok(), "4 scenarios passed, 0 failed.\n");
}

#[test]
fn the_manuals_example_passes() {
    let page = fs::read_to_string("docs/scenarios.md").unwrap();
    let example = page.split("```").find_map(|block| block.strip_prefix("scenarios")).unwrap();
    assert_eq!(among(&[("a.scenarios", example)], &["test"]).ok(), "2 scenarios passed, 0 failed.\n");
}

#[test]
fn a_failure_has_its_place_and_the_board() {
    let rows = "| 4 4 4 4 . 5\n| 4 4 4 5 5 4";
    assert_snapshot!(failing(&format!(
        "nugara scenarios 1\ngame tap_urdy\nscenario Sowing\nplay e2\nexpect board\n{rows}"
    )));
}

#[test]
fn every_expectation_can_fail() {
    let won = |last: &str| format!("play a1 a2 b1 b2 c1;{last}");
    all_fail(
        "tic_tac_toe",
        &[
            ("play a1 a1", "a1 is occupied"),
            ("play a1;expect legal b1 a1", "a1 is occupied"),
            ("expect illegal B2", "b2 is legal"),
            ("play a1 a2 a3 b2 b1 b3;expect moves c1 c2", "c3 is legal too"),
            ("play a1;expect moves a1", "a1 is occupied"),
            ("expect count 8", "9 moves are legal"),
            ("expect mover 2", "Player 1 is to move"),
            ("play a1;expect a1=O b1=X", "a1 holds `X`, and 1 other site differs"),
            ("play a1;expect a1=.", "a1 holds `X`"),
            ("play a1;expect a1=2X", "a1 holds `X`"),
            ("play a1;expect a1=X:state1", "a1 holds `X`"),
            ("expect played 1", "moves played is 0"),
            ("expect winner 1", "not over"),
            ("expect draw", "not over"),
            (&won("expect winner 2"), "Player 1 wins"),
            (&won("expect winner 1 2"), "Player 1 wins"),
            (&won("expect draw"), "Player 1 wins"),
            (&won("expect ranks 2 1"), "the ranks are 1 2"),
            (&won("expect unfinished"), "Player 1 wins"),
            (&won("expect mover 1"), "the game is over"),
            ("play a1 b2 a2 a3 c1 b1 b3 c2 c3;expect winner 1 2", "the game is drawn"),
        ],
    );
    all_fail(
        &crate::table::project_path("tests/formats/tower.lud").display().to_string(),
        &[
            ("expect scores 0 1", "the scores are 0 0"),
            ("expect phase Resting", "`Building`"),
            ("expect var Last 2", "`Last` is -1"),
            ("set a1=X+O;expect a1=O+X", "holds `X+O`"),
            ("play a1;dice 7", "no face with 7 pips"),
            ("play a1;dice 1 2", "has 1 die, not 2"),
        ],
    );
}

#[test]
fn what_the_game_lacks_is_an_error_and_never_a_pass() {
    all_fail(
        "tic_tac_toe",
        &[
            ("expect illegal d4", "could never be a move"),
            ("expect illegal a1-z9", "could never be a move"),
            ("expect d4=.", "no site `d4`"),
            ("expect a1=Dsic1", "unknown piece"),
            ("expect a1=99999999999X", "a count from 1"),
            ("play a1;set b1=X+O", "cannot hold"),
            ("play a1;set b1=3", "cannot hold"),
            ("play a1;set mover 3", "no player 3"),
            ("expect scores 0 0", "keeps no scores"),
            ("expect ranks 1", "a rank for each of 2 players"),
            ("expect phase Late", "unknown phase"),
            ("expect var N 0", "unknown variable"),
            ("expect board", "3 rows, not 0"),
            ("expect board;| . . .;| . . .;| . .", "3 sites, not 2"),
        ],
    );
}

#[test]
fn a_malformed_file_is_refused_at_its_place() {
    for (text, message, place) in [
        ("", "the first line must be `nugara scenarios 1`", "1:1"),
        ("nugara scenarios 2\nwho knows", "error[E0602]: the file is in version 2", "1:18"),
        ("nugara scenarios 1", "expected `scenario`", "1:19"),
        ("nugara scenarios 1\nplay a1", "expected `scenario`", "2:1"),
        ("nugara scenarios 1\nscenario s\nset empty", "tests nothing", "2:10"),
        ("nugara scenarios 1\nscenario s\nexpect winer 1", "did you mean `winner`?", "3:8"),
        ("nugara scenarios 1\nscenario s\nexpect mover é", "expected a player's number", "3:14"),
        ("nugara scenarios 1\nscenario s\nplay a1\n| X", "a row must follow", "4:1"),
        ("nugara scenarios 1\nscenario s\nplay a1\nseed 1", "must come first", "4:1"),
        ("nugara scenarios 1\ngame dala\nscenario s\noption Loss/One\nplay c3", "Two sticks", "4:8"),
    ] {
        let printed = failing(text);
        assert!(printed.contains(message) && printed.contains(&format!("a.scenarios:{place}")), "{printed}");
    }
}

#[test]
fn scenarios_are_found_beside_their_game() {
    let (game, passing) = (crate::table::description("tic_tac_toe"), "nugara scenarios 1\r\nscenario s\r\nplay a1");
    let files =
        [("in/t.lud", &*game), ("in/t.scenarios", passing), ("in/t.more.scenarios", passing), ("u.lud", "(game")];
    for args in [&["test"][..], &["test", "in"], &["test", "in/t.lud"]] {
        assert_eq!(among(&files, args).ok(), "2 scenarios passed, 0 failed.\n");
    }
    assert!(among(&files, &["test", "u.lud"]).failure(2).contains("write them in u.scenarios"));
    assert!(among(&files, &["test", "--only", "none"]).failure(2).contains("no scenario has `none`"));
    assert!(among(&files, &["test", "--game", "dala"]).out.ends_with("0 scenarios passed, 2 failed.\n"));
    let broken = among(&files, &["test", "--game", "u.lud"]);
    assert!(broken.status == 1 && broken.out.contains("u.lud:1:") && broken.out.contains("2 files could not run"));
}
