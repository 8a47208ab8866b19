//! Evidence, incomplete descriptions, their reconstruction, and the site.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::documentation::files_under;
use crate::program::{Run, Saved, command, nugara, nugara_with_input};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn run(&self, args: &[&str]) -> Run {
        command(args).current_dir(self.0.path()).output().unwrap().into()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn ours(name: &str) -> String {
    fs::read_to_string(Path::new("games").join(name)).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn dalas_options_go_beyond_davies_and_its_defaults_do_not() {
    insta::assert_snapshot!(nugara(&["evidence", "dala"]).ok());
    let readings = nugara(&["evidence", "tap_urdy", "kalah", "--json"]).json()["readings"].take();
    assert_eq!((&readings[0]["findings"], &readings[1]["findings"][0]["basis"]), (&json!([]), &json!("silence")));
    assert_eq!(readings[2]["findings"][0]["basis"], "stated");
    assert!(nugara(&["evidence", "hex"]).failure(2).contains("has no claims"));
}

#[test]
fn info_and_list_use_the_evidence_or_else_the_metadata() {
    let history = nugara(&["info", "dala", "--json"]).json()["history"].take();
    assert_eq!((&history["evidence"][0]["to"], &history["period"]), (&json!("1925-12-31"), &json!("Modern")));
    let info = r#"(info {(origin "This game was played in Spain, around 1283.") (aliases {"Raya"})"#;
    let folder =
        Folder::with(&[("t.lud", &ours("tic_tac_toe.lud").replace("(info {", info)), ("k.lud", &ours("kalah.lud"))]);
    for filter in
        [["--period", "medieval"], ["--region", "spain"], ["--category", "space/line"], ["--words", "RAYA spain"]]
    {
        assert_eq!(folder.run(&[&["list", "."], &filter[..]].concat()).ok(), "./t.lud\n", "{filter:?}");
    }
    assert!(nugara(&["list", "--words", "droppings", "--region", "central asia"]).ok().starts_with("tap_urdy "));
}

#[test]
fn a_mistake_in_the_evidence_is_located_however_the_file_was_saved() {
    let evidence = ours("dala.evidence.toml");
    let check = |text: &str| {
        let folder = Folder::with(&[
            ("d.lud", &ours("dala.lud")),
            ("d.scenarios", &ours("dala.scenarios")),
            ("d.evidence.toml", text),
        ]);
        lines(&folder.run(&["check", "d.lud", "--json", "--playouts", "0"]).out)
    };
    assert_eq!(check(&format!("\u{feff}{}", evidence.replace('\n', "\r\n"))), [(); 0].map(|()| json!(0)));
    for (old, new, message) in [
        ("version = 1", "version = 2", "is newer than this program"),
        ("place =", "plase =", "unknown field `plase`"),
        ("[11, 28]", "[111, 28]", "not on the map"),
        ("to = 1925-12-31", "to = 1924", "before `from`"),
        ("from = 1925-01-01", "from = \"soon\"", "expected a date"),
        ("confidence = 100", "confidence = 101", "from 0 to 100"),
        ("[\"DLP.Evidence.757\"]", "[\"DLP.Evidence.75\"]", "no record with the id"),
        ("A blocked player loses", "A bloked player loses", "there is no scenario"),
    ] {
        let (found, line) =
            (check(&evidence.replacen(old, new, 1)), evidence[..evidence.find(old).unwrap()].matches('\n').count() + 1);
        assert!(found[0]["message"].as_str().unwrap().contains(message), "{found:?}");
        assert_eq!((&found[0]["file"], &found[0]["line"]), (&json!("d.evidence.toml"), &json!(line)), "{new}");
    }
}

const PARTIAL: &str = r#"(game "Row"
    (players 2)
    (equipment {(board (square [3..4]) [?]) (piece "Stone" Each)})
    (rules
        (play (move Add (to (sites Empty))))
        (end (if <Goal> (result Mover [Win | Loss])))
    )
)
"#;

#[test]
fn a_description_with_gaps_is_incomplete_and_its_whole_readings_play() {
    let partial = PARTIAL.replace("<Goal>", "[#]");
    assert_eq!(nugara_with_input(&["fmt", "-"], &partial).ok().matches(['[', ']']).count(), 8);
    assert!(nugara_with_input(&["check", "-"], &partial).ok().ends_with("<stdin>: incomplete, with 4 gaps\n"));
    assert!(nugara_with_input(&["show", "-"], &partial).failure(1).contains("error[E0210]"));
    let option = r#"(option "Goal" <Goal> args:{<goal>} {(item "Lost" <[#]> "Unknown.")* (item "Three" <(is Line 3)> "A guess.")})"#;
    let game = Saved::new(PARTIAL.replace("[3..4]) [?]", "3)").replace("[Win | Loss]", "Win") + option);
    assert!(nugara(&["check", game.path()]).ok().contains("incomplete, with 1 gap"));
    assert!(nugara(&["show", game.path(), "-o", "Goal/Three", "-m", "a1 b1 a2 b2 a3"]).ok().contains("Player 1 wins"));
    assert!(nugara_with_input(&["check", "-"], "(game \"G\" (sites [1 2]))").out.contains("a list goes in `{ }`"));
}

fn reconstruct(folder: &Folder, file: &str, flags: &[&str]) -> Run {
    folder.run(&[&["reconstruct", file, "--seconds", "10000", "--tries", "120", "--json"], flags].concat())
}

#[test]
fn a_lost_ending_is_found_in_another_game_and_passes_the_evidence() {
    let dala = ours("dala.lud");
    let (before, rest) = dala.split_once("(end {").unwrap();
    let partial = format!("{before}(end [#]){}", rest.split_once("})").unwrap().1);
    let folder = Folder::with(&[
        ("dala.lud", &partial),
        ("dala.scenarios", &ours("dala.scenarios")),
        ("dala.evidence.toml", &ours("dala.evidence.toml")),
        ("library/draughts.lud", &ours("english_draughts.lud")),
        ("library/dara.lud", &ours("dara.lud")),
        ("library/broken.lud", "(game"),
        ("completions/dala-1.lud", "mine"),
    ]);
    let found = lines(&reconstruct(&folder, "dala.lud", &["--library", "library"]).out);
    assert_eq!((found.len(), &found[0]["sources"]), (1, &json!(["English Draughts"])));
    assert_eq!(folder.read("completions/dala-1.lud"), "mine");
    assert!(folder.read("completions/dala-2.lud").contains("// Conjecture: taken from English Draughts."));
    assert!(
        folder
            .run(&["evidence", "dala.lud", "completions/dala-2.lud"])
            .ok()
            .contains("dala-2.lud, default: meets every claim")
    );
}

#[test]
fn choices_and_ranges_give_variants_that_play_differently_on_any_threads() {
    let folder = Folder::with(&[(
        "row.lud",
        &PARTIAL.replace("<Goal>", "[(is Line 3) | (or (is Line 3) (is Line 9))]").replace(" [?]", ""),
    )]);
    for (out, threads) in [("a", "1"), ("b", "3")] {
        assert_eq!(lines(&reconstruct(&folder, "row.lud", &["--out", out, "--threads", threads]).out).len(), 4);
    }
    let sides = |out: &str| {
        Vec::from_iter(
            (1..=4).map(|number| folder.run(&["perft", &format!("{out}/row-{number}.lud"), "--depth", "1"]).ok()),
        )
    };
    assert_eq!(sides("a"), sides("b"));
    assert!(folder.read("a/row-1.lud").contains("// Line 3 left open 3..4, and this has "));
}

#[test]
fn parts_are_adapted_to_the_pieces_and_the_board() {
    let race = r#"(game "Race" (players {(player N) (player S)})
        (equipment {(board (square 6)) (piece "Goat" Each (move [#]))})
        (rules (start [#]) (play [#]) (end (if (no Moves Next) (result Mover Win)))))"#;
    let sowing =
        r#"(game "Sowing" (players 2) (equipment {(mancalaBoard 2 4 store:None) (piece "Bean" Shared)}) (rules [#]))"#;
    let (pawns, seeds) = (ours("breakthrough.lud"), ours("tap_urdy.lud"));
    let folder = Folder::with(&[("race.lud", race), ("sowing.lud", sowing), ("a/a.lud", &pawns), ("b/b.lud", &seeds)]);
    reconstruct(&folder, "race.lud", &["--library", "a"]);
    let text = folder.read("completions/race-1.lud");
    assert!(text.contains("(place \"Goat1\"") && !text.contains("Pawn") && !text.contains("(regions"), "{text}");
    reconstruct(&folder, "sowing.lud", &["--library", "b"]);
    let text = folder.read("completions/sowing-1.lud");
    assert!(text.contains("(track \"Clockwise\"") && text.contains("// Added for the sake of a conjecture"), "{text}");
    folder.run(&["check", "completions"]).ok();
}

#[test]
fn a_search_that_finds_nothing_says_what_became_of_its_tries() {
    let folder = Folder::with(&[
        ("row.lud", &PARTIAL.replace("<Goal>", "(< (count Moves) 2)")),
        ("whole.lud", &ours("hex.lud")),
    ]);
    assert!(reconstruct(&folder, "row.lud", &[]).failure(1).contains("gave too little play"));
    assert!(reconstruct(&folder, "whole.lud", &[]).failure(2).contains("has no gap to fill"));
}

/// The values of an attribute.
fn values<'a>(page: &'a str, attribute: &str) -> Vec<&'a str> {
    page.split(&format!(" {attribute}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn a_site_has_each_field_no_broken_link_and_nothing_from_the_network() {
    let hostile = r#"(info {(description "<script>alert(1)</script><a href=\"https://a.example/\">A</a> <img src=x>")"#;
    let folder = Folder::with(&[
        ("in/a/t.lud", &ours("tap_urdy.lud")),
        ("in/a/t.evidence.toml", &ours("tap_urdy.evidence.toml")),
        ("in/b/t.lud", &ours("tap_urdy.lud")),
        ("in/x.lud", &ours("tic_tac_toe.lud").replace("Tic-Tac-Toe", "../</script><b>").replace("(info {", hostile)),
        ("in/row.lud", &PARTIAL.replace("<Goal>", "[#]")),
        ("in/broken.lud", "(game"),
    ]);
    let run = folder.run(&["site", "in", "--out", "out", "--balance", "5"]);
    assert!(run.status == 0 && run.out.starts_with("Wrote 4 games") && run.err.contains("broken.lud"), "{}", run.err);
    let page = folder.read("out/games/tap-urdy.html");
    for field in [
        "Modern",
        "Southern Asia",
        "Two rows",
        "droppings",
        "Turkmenistan (approximate)",
        "CEDIC",
        "FairKalah",
        "DLP.Games.1064",
        "Player 2 wins",
    ] {
        assert!(page.contains(field), "{field}");
    }
    let page = folder.read("out/games/script-b.html");
    assert!(!page.contains("<b>") && !page.contains("<script>") && page.contains(r#"<a href="https://a.example/""#));
    assert!(
        folder.read("out/games/row.html").contains("is incomplete")
            && folder.read("out/concepts/relay.html").contains("tap-urdy-2.html")
    );

    let reference = folder.read("out/reference.html");
    let anchors = BTreeSet::from_iter(values(&reference, "id"));
    for file in files_under(folder.0.path().join("out")).iter().filter(|file| file.extension().unwrap() == "html") {
        let page = fs::read_to_string(file).unwrap();
        let links =
            values(&page, "href").into_iter().filter(|link| !["https://a.example/", "data:,", "#games"].contains(link));
        for link in links.chain(values(&page, "src")) {
            let (path, anchor) = link.split_once('#').map_or((link, None), |(path, anchor)| (path, Some(anchor)));
            assert!(
                file.with_file_name(path).is_file() && anchor.is_none_or(|anchor| anchors.contains(anchor)),
                "{link}"
            );
        }
    }
    assert_eq!(folder.run(&["site", "in", "--out", "out"]).status, 0);
    assert!(folder.run(&["site", "in", "--out", "in"]).failure(2).contains("has files that are not a site's"));
}
