//! Control characters in a user's text are shown as text, whatever the command and the format.

use serde_json::{Value, json};

use crate::program::{Saved, nugara, nugara_with_input};
use crate::scenarios::among;

const CONTROLS: &str = "\x1b[31m\x07\x7f\u{9b}\u{202e}\u{2066}";
const SHOWN: &str = r"␛[31m␇\u007f\u009b\u202e\u2066";

/// Every name has the controls in it.
fn description() -> String {
    r#"(game "G§" (players 2) (equipment {(board (square <Size>)) (piece "A§" Each) (piece "B§" Each)})
        (rules (start (place "B§1" 0)) (play (or (move Add (piece (id "A§" Mover)) (to (sites Empty))) (move Propose "P§")))
            (end (if (or (is Full) (is Proposed "P§")) (result Mover Win)))))
    (option "O§" <Size> args:{<n>} {(item "I§" <2> "D§")* (item "J§" <3> "D§")})
    (metadata (info {(description "D§") (rules "R§")}))"#
        .replace('§', CONTROLS)
}

fn has_controls(text: &str) -> bool {
    text.contains(|c: char| !c.is_ascii_graphic() && CONTROLS.contains(c))
}

#[test]
#[cfg(unix)]
fn no_command_prints_a_control() {
    let named = |extension: &str| format!("{CONTROLS}.{extension}");
    let (game, broken, scenarios) = (named("lud"), format!("broken/{}", named("lud")), named("scenarios"));
    let (text, misspelt) = (description(), description().replace("Empty", "Emty"));
    let failing = format!("nugara scenarios 1\nscenario {CONTROLS}\nplay {CONTROLS}\n");
    let files = [(&*game, &*text), (&*broken, &*misspelt), (&*scenarios, &*failing)];
    let category = format!("O{CONTROLS}");
    let study = ["--games", "2", "--skill-games", "0"];
    let calls: [&[&str]; 21] = [
        &["expand", &game, "--metadata"],
        &["show", &game],
        &["show", &game, "--svg"],
        &["show", &game, "--moves", CONTROLS],
        &["show", &game, "--option", CONTROLS],
        &["show", &game, "--seed", CONTROLS],
        &["show", &broken],
        &["show", CONTROLS],
        &[CONTROLS],
        &["info", &game],
        &["list", "."],
        &["check", ".", "--coverage", "--playouts", "2"],
        &["fmt", "--check", "."],
        &["test"],
        &["replay", &scenarios],
        &["play", &game, "--agents", "random,random"],
        &["bench", &game, "--seconds", "0", "--threads", "1"],
        &[&["analyze", &game][..], &study].concat(),
        &[&["analyze", &game, "--html"][..], &study].concat(),
        &[&["compare", &game, "--vary", &category][..], &study].concat(),
        &[&["compare", &game, "--vary", &category, "--csv"][..], &study].concat(),
    ];
    for call in calls {
        let run = among(&files, call);
        let printed = run.out + &run.err;
        assert!(!has_controls(&printed) && printed.contains(r"␇\u007f\u009b\u202e"), "{call:?}: {printed:?}");
    }
}

#[test]
fn json_escapes_them_and_keeps_their_value() {
    let file = Saved::new(description());
    let load = json!({"op": "load", "file": file.path()}).to_string();
    for (run, field) in
        [(nugara(&["info", file.path(), "--json"]), "title"), (nugara_with_input(&["engine"], load), "name")]
    {
        let printed = run.ok();
        assert!(!has_controls(&printed), "{printed:?}");
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()[field], format!("G{CONTROLS}"));
    }
    let unknown = description().replace("(sites Empty)", &format!("(\"{CONTROLS}\")"));
    let printed = nugara_with_input(&["check", "-", "--json"], unknown).out;
    let first: Value = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
    assert!(!has_controls(&printed) && first["message"].as_str().unwrap().contains(CONTROLS), "{printed:?}");
}

#[test]
fn expand_spells_them_out_and_fmt_keeps_them() {
    assert!(nugara_with_input(&["expand", "-"], description()).ok().contains(&format!("\"G{SHOWN}\"")));

    let (file, piped) = (Saved::new(description()), nugara_with_input(&["fmt", "-"], description()).ok());
    nugara(&["fmt", file.path()]).ok();
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), piped);
    assert_eq!(piped.matches(CONTROLS).count(), description().matches(CONTROLS).count());
}

#[test]
fn a_label_stays_under_its_word_when_controls_come_before_it() {
    let printed = nugara_with_input(&["check", "-"], format!("(game \"{CONTROLS}\" (\"Missing\"))")).out;
    let column = |line: &str, mark: &str| line.split_once(mark).map(|(before, _)| before.chars().count());
    let mut lines = printed.lines().skip_while(|line| !line.contains(SHOWN));
    let (word, underline) = (column(lines.next().unwrap(), "\"Missing"), column(lines.next().unwrap(), "─"));
    assert_eq!(word, underline, "{printed}");
}
