//! `play --save`, `play --resume` and `replay`. The files in tests/formats are never edited.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use insta::assert_snapshot;
use tempfile::TempDir;

use crate::program::{Run, command, filling, nugara, nugara_with_input};
use crate::scenarios::among;
use crate::table::description;

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("tests/formats/{name}")).unwrap().replace('\r', "")
}

/// Verifies a file that lies beside tower.lud.
fn verify(text: &str, flags: &[&str]) -> Run {
    among(&[("saved", text), ("tower.lud", &fixture("tower.lud"))], &[&["replay", "saved", "--verify"], flags].concat())
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn version_1_is_still_read() {
    let printed = nugara(&["replay", "tests/formats/tower.record", "tests/formats/dala.record"]);
    assert!(printed.status == 0 && printed.out.ends_with("2 games replayed, 0 failed.\n"), "{}", printed.err);
}

#[test]
fn replay_draws_every_position_or_one() {
    let all = nugara(&["replay", "tests/formats/tower.record"]).ok();
    let one = nugara(&["replay", "tests/formats/tower.record", "--at", "2"]).ok();
    assert!(all.contains(&one) && all.matches("\nMove ").count() == 8, "{all}");
    assert_snapshot!(one);
    assert!(nugara(&["replay", "tests/formats/tower.record", "--at", "9"]).failure(2).contains("only 8 moves"));
}

#[test]
fn a_resumed_game_goes_on_as_if_it_had_never_stopped() {
    let folder = Folder::new();
    let start = |name: &str, typed: &str| {
        let flags = ["--ruleset", "Patient", "-a", "human,human", "--seed", "5", "--save", &folder.path(name)];
        nugara_with_input(&[&["play", "tests/formats/tower.lud"], &flags[..]].concat(), typed).ok();
    };
    start("whole", "a1\nb1\na2\nb2\na1\na1\n");
    start("parts", "a1\nb1\nb1\n");
    assert!(folder.read("parts").contains("\nend unfinished"));
    nugara_with_input(&["play", "--resume", &folder.path("parts")], "undo\na2\nb2\na1\na1\n").ok();
    assert_eq!(folder.read("parts"), folder.read("whole"));
    assert!(folder.read("whole").contains("\nend ranks "));
}

#[test]
fn a_killed_game_loses_nothing() {
    let folder = Folder::new();
    let mut child = command(&["play", "dala", "-a", "human,human", "--save", &folder.path("r")]).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"c3\nd4\nhelp\n").unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("leave the game")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(nugara(&["replay", &folder.path("r"), "--verify"]).ok().contains("2 moves of Dala"));
}

#[test]
fn no_file_is_overwritten_and_a_wrong_path_is_known_at_once() {
    let folder = Folder::new();
    fs::write(folder.path("r"), "mine").unwrap();
    assert!(nugara(&["play", "dala", "--save", &folder.path("r")]).failure(2).contains("already exists"));
    nugara(&["play", "--resume", &folder.path("r")]).failure(1);
    assert_eq!(folder.read("r"), "mine");
    assert!(nugara(&["play", "dala", "--save", &folder.path("no/r")]).failure(2).contains("no such folder"));
}

#[test]
fn a_changed_description_is_noticed_but_not_a_new_comment_or_new_graphics() {
    let (folder, text) = (Folder::new(), filling("") + "(metadata (info {}))");
    let (game, record) = (folder.path("g.lud"), folder.path("r"));
    fs::write(&game, &text).unwrap();
    nugara_with_input(&["play", &game, "-a", "human,human", "--save", &record], "a1\n").ok();
    fs::write(&game, format!("// Mine.\r\n{}", text.replace('(', "\n  ("))).unwrap();
    nugara(&["replay", &record]).ok();
    fs::write(&game, text.replace("(info {})", "(info {})\n(graphics (board Style Chess))")).unwrap();
    nugara(&["replay", &record]).ok();
    fs::write(&game, text.replace("Mover Win", "Mover Loss")).unwrap();
    for args in [&["replay", &record][..], &["play", "--resume", &record]] {
        assert!(nugara(args).failure(1).contains("g.lud has changed since the game was saved"));
    }
    let forced = nugara_with_input(&["play", "--resume", &record, "--force"], "a2\n");
    assert!(forced.status == 0 && forced.err.starts_with("warning: "));
    assert!(nugara(&["replay", &record, "--verify"]).ok().contains("2 moves"));
}

#[test]
fn a_record_that_is_cut_anywhere_gets_a_located_error() {
    let record = fixture("tower.record");
    for length in (0..record.len() - 1).rev().step_by(17) {
        assert!(verify(&record[..length], &[]).failure(1).contains("[saved:"), "{length}");
    }
    let cut = &record[..record.find("   4.").unwrap()];
    assert!(verify(cut, &["--force"]).ok().contains("3 moves"));
}

#[test]
fn an_edit_is_found_on_its_line() {
    let record = fixture("tower.record");
    let line_of = |text: &str| record.lines().position(|line| line.contains(text)).unwrap() + 1;
    let whole = |text: &str| format!("{}\n", record.lines().nth(line_of(text) - 1).unwrap());
    let second = whole("2. P2");
    for (old, new, blamed, message) in [
        ("record 1", "record 2", "record 1", "update Nugara"),
        ("seed 5", "seed 6", "start", "is not as it was saved"),
        ("Length/Long", "Length/Short", "start", "is not as it was saved"),
        ("Length/Long", "Length/Huge", "Length/Long", "Length/Huge"),
        ("P2 b1", "P2 b2", "P2 b1", "move 2 is not as it was saved"),
        ("P2 b1", "P2 c9", "P2 b1", "no site c9"),
        ("P2 b1", "P1 b1", "P2 b1", "move 2 is Player 2's"),
        ("b1         dice 1", "b1 dice 2", "P2 b1", "move 2 is not as it was saved"),
        (&*second, "", "P2 b1", "expected move 2"),
        (&whole("8. P2"), "", "8. P2", "the moves lead to `unfinished`"),
        ("end ranks", "end ranks 3", "end ranks", "the result is not"),
    ] {
        let error = verify(&record.replace(old, new), &[]).failure(1);
        assert!(error.contains(message) && error.contains(&format!("[saved:{}:", line_of(blamed))), "{new}\n{error}");
    }
    verify(&record.replace('\n', " // Good.\r\n").replace("human,human", "random"), &[]).ok();
    verify(&record.replace("P2 b1", "P2 b2"), &["--force"]).ok();
}

#[test]
fn the_written_dice_win_over_the_seed() {
    let scores = |seed: &str| {
        let record = fixture("tower.record").replace("seed 5", seed);
        let files = [("r", &*record), ("tower.lud", &fixture("tower.lud"))];
        let drawn = among(&files, &["replay", "r", "--force", "--at", "8"]).ok();
        drawn.lines().filter(|line| line.contains("score")).collect::<String>()
    };
    assert!(scores("seed 5").contains("score") && scores("seed 5") == scores("seed 6"));
}

#[test]
fn a_trial_gives_its_options_its_set_up_and_its_dice() {
    let dala = nugara(&["replay", "tests/formats/dala.trl", "--game", "dala"]).ok();
    assert!(dala.contains("Move 6 of 6: Player 1 plays xd4."), "{dala}");
    assert_snapshot!(nugara(&["replay", "tests/formats/tower.trl", "--at", "2"]).ok());
    assert!(verify(&fixture("tower.trl"), &[]).ok().ends_with("4 moves of Tower replayed. Player 2 wins.\n"));
}

#[test]
fn a_trials_game_is_found_by_its_path() {
    let (trial, game) = (fixture("dala.trl"), description("dala"));
    let replay = |path, flags: &[&str]| {
        among(&[("trials/a/t.trl", &trial), (path, &game)], &[&["replay", "trials"], flags].concat())
    };
    replay("games/dala.lud", &[]).ok();
    replay("mine/a/t.lud", &["--games", "mine"]).ok();
    replay("mine/deep/dala.lud", &["--games", "mine"]).ok();
    assert!(replay("mine/other.lud", &["--games", "mine"]).failure(2).contains("--game"));
}

#[test]
fn a_trial_that_the_rules_do_not_allow_is_refused_at_its_place() {
    let trial = fixture("tower.trl");
    for (old, new, line, message) in [
        ("mover=2,from=0,to=0", "mover=2,from=9,to=9", 4, "move 2 of the trial is not legal"),
        ("mover=2,from", "mover=1,from", 4, "it is Player 2's move"),
        ("mover=2,from", "mover=x,from", 4, "expected a move"),
        ("state=5", "state=0", 9, "rank the players 1 2"),
        ("winner=2", "winner=1", 7, "not ranked first"),
        ("Move=[Move:mover=2,actions=[Pass:decision=true]]\n", "", 6, "the game goes on"),
        ("\nrankings=0.0,2.0,1.0", "", 8, "cut short"),
    ] {
        let error = verify(&trial.replace(old, new), &[]).failure(1);
        assert!(error.contains(message) && error.contains(&format!("[saved:{line}:")), "{new}\n{error}");
    }
    let miscounted = verify(&fixture("dala.trl").replace("SIZE = 3", "SIZE = 5"), &["--game", "dala"]);
    assert!(miscounted.status == 0 && miscounted.err.contains("5 legal moves before move 2, and these rules list 3"));
}

#[test]
fn a_trials_actions_tell_apart_moves_on_one_site() {
    let add = |piece: &str| format!("(move Add (piece \"{piece}\") (to (sites Empty)))");
    let game = crate::program::description(
        r#"(board (square 2)) (piece "Disc" Each)"#,
        "",
        &format!("(or {} {})", add("Disc1"), add("Disc2")),
    );
    for what in [1, 2] {
        let trial = format!(
            "game=g\nMove=[Move:mover=1,from=0,to=0,actions=[Add:to=0,what={what},decision=true]]\nrankings=0,0,0"
        );
        let drawn = among(&[("t.trl", &trial), ("g.lud", &game)], &["replay", "t.trl"]).ok();
        assert!(drawn.contains(&format!("plays a1:p{what}.")), "{drawn}");
    }
}
