//! `nugara check` and `nugara explain`, and a snapshot of each diagnostic code with a source that has the fault.

mod lints;

use std::fs;

use serde_json::{Value, json};

use crate::program::{Run, command, nugara, nugara_with_input};

const GAME: &str = r#"(game "T"
    (players 2)
    (equipment {
        (board (square 3))
        (piece "Disc" Each)
    })
    (rules
        (play (move Add (to (sites Empty))))
        (end (if (is Line 3) (result Mover Win)))
    )
)"#;
const PLAY: &str = "(play (move Add (to (sites Empty))))";
const END: &str = "(end (if (is Line 3) (result Mover Win)))";

fn edit(old: &str, new: &str) -> String {
    assert!(GAME.contains(old), "{old}");
    GAME.replacen(old, new, 1)
}

fn to(region: &str) -> String {
    edit("(sites Empty)", region)
}

fn then(effect: &str) -> String {
    edit("(sites Empty))", &format!("(sites Empty))\n            (then {effect})"))
}

fn start(rule: &str) -> String {
    edit("(play ", &format!("(start {rule})\n        (play "))
}

fn sizes(game: &str, large: &str) -> String {
    let items = format!("    (item \"Small\" <3> \"\")*\n    (item \"Large\" <{large}> \"\")");
    format!(
        "{}\n(option \"Size\" <Board> args:{{<size>}} {{\n{items}\n}})",
        game.replace("(square 3)", "(square <Board:size>)")
    )
}

fn check(text: &str, flags: &[&str]) -> Run {
    nugara_with_input(&[&["check", "-", "--seconds", "600"], flags].concat(), text)
}

fn findings(text: &str, flags: &[&str]) -> Vec<Value> {
    check(text, &[&["--json"], flags].concat()).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A description with one fault of this code.
fn example(code: &str) -> String {
    match code {
        "E0001" => edit("(board (square 3))", "(board (square 3)) (board (square 4))"),
        "E0002" => to("(sites {0..2000000000})"),
        "E0101" => edit("Empty))))", "Empty)))"),
        "E0102" => edit("Empty))))", "Empty)))))"),
        "E0103" => edit("\"Disc\"", "\"Disc"),
        "E0104" => edit("\"Disc\"", "“Disc”"),
        "E0105" => to("(sites {0, 1, 2})"),
        "E0106" => edit("(is Line 3)", "((count Moves) > 4)"),
        "E0107" => to("(sites (0 1 2))"),
        "E0108" => to("(sites Empty) level: if:True"),
        "E0109" => edit("(game", "(gaem"),
        "W0110" => format!("/ Three in a row.\n{GAME}"),
        "E0201" => edit("Each", "Each (\"StepToEmty\")"),
        "E0202" => format!("(define \"Free\" (expand (\"Free\")))\n{}", to("(\"Free\")")),
        "E0203" => to("(sites #1)"),
        "W0204" => format!("(define \"Free\" (sites Empty))\n{}", to("(\"Free\" Top)")),
        "W0205" => format!("(define \"Spare\" (sites Top))\n{GAME}"),
        "E0206" => sizes(GAME, "4").replace("<Board:size>", "<Bord:size>"),
        "E0207" => sizes(GAME, "4").replace("args:{<size>} ", ""),
        "E0208" => sizes(GAME, "4") + "\n(rulesets {(ruleset \"Ruleset/Big\" {\"Size/Lagre\"})})",
        "E0209" => to("(sites {1...5})"),
        "E0210" => edit("(is Line 3)", "[#]"),
        "E0301" => to("(intersektion (sites Empty) (sites Board))"),
        "E0302" => edit("Line 3", "Line 3 Orthagonal"),
        "E0303" => to("(forEach (sites Board) iff:(is Empty (site)))"),
        "E0304" => to("(forEach (sites Board) (is Empty (site)))"),
        "E0305" => edit("Mover Win", "Mover"),
        "E0306" => edit("Mover Win", "Mover Win Loss"),
        "E0307" => edit("Mover Win", "Win Mover"),
        "E0308" => edit("(is Line 3)", "(> (sites Top) 3)"),
        "E0309" => to("(sites Board) if:(is Empty to)"),
        "W0310" => edit("Win", "win"),
        "W0311" => edit("(is Line 3)", "(or {if:(is Line 3) (is Full)})"),
        "E0401" => edit("(square 3)", "(square -3)"),
        "E0402" => start("(place \"Disk1\" 0)"),
        "E0403" => start("(place \"Disc1\" 40)"),
        "E0404" => edit("Mover Win", "P3 Win"),
        "E0405" => then("(sow)"),
        "W0406" => edit(PLAY, "(play (max Captures (move Add (to (sites Empty))) (then (moveAgain))))"),
        "E0407" => edit(PLAY, &format!("phases:{{(phase \"Only\" {PLAY})}}")).replace(&format!("        {END}\n"), ""),
        "W0408" => then("(set Var \"Last\" (var \"Lats\"))"),
        "W0409" => then("(swap Pieces 0 1)").replace("(square 3)", "(square 3) use:Vertex"),
        "W0410" => then("(apply (remove 0))"),
        "E0501" => then("(addScore Mover (/ 1 (- 3 (count Moves))))"),
        "W0502" => edit(PLAY, "(play (forEach Piece))"),
        "W0503" => edit("Line 3", "Line 4"),
        "W0504" => {
            let first =
                format!("(phase \"First\" {PLAY}\n                (nextPhase (> (count Moves) 20) \"Second\"))");
            edit(
                PLAY,
                &format!(
                    "phases:{{\n            {first}\n            (phase \"Second\" (play (move Pass)))\n        }}"
                ),
            )
        }
        "W0505" => edit("(end ", "(end {\n            (if (is Line 4) (result Mover Loss))\n            ")
            .replace("Win)))", "Win))})"),
        "W0506" => edit("Mover Win", "P2 Win"),
        "W0507" => edit("(players 2)", "(players 1)")
            .replace("(square 3))", "(square 3) (values Cell (range 1 2))) (regions {Rows})")
            .replace(PLAY, "(play (satisfy (all Different)))")
            .replace("(is Line 3)", "(is Solved)"),
        _ => panic!("{code} needs an example"),
    }
}

/// A scenario or a record of `GAME` with one fault of this code, and the run that reads it.
fn faulty_file(code: &str) -> (String, Run) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let run = |args: &[&str]| {
        let typed = fs::File::open(folder.path().join("typed")).unwrap();
        let output = command(args).current_dir(folder.path()).stdin(typed).output().unwrap();
        let out = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Run { status: output.status.code().unwrap(), out, err: String::new() }
    };
    let scenario = |version: u32, expectation: &str| {
        let text = format!("nugara scenarios {version}\nscenario The centre\n    play b2\n    expect {expectation}");
        write("t.scenarios", &text);
        (text, run(&["test", "t.scenarios"]))
    };
    let record = |game: &str, first_mover: &str| {
        run(&["play", "t.lud", "--agents", "human,human", "--seed", "1", "--save", "t.record"]);
        let text = fs::read_to_string(folder.path().join("t.record")).unwrap().replacen("P1", first_mover, 1);
        write("t.record", &text);
        write("t.lud", game);
        (text, run(&["replay", "t.record", "--verify"]))
    };
    write("t.lud", GAME);
    write("typed", "b2\na1\n");
    match code {
        "E0601" => scenario(1, "winer 1"),
        "E0602" => scenario(99, "mover 2"),
        "E0603" => scenario(1, "mover 1"),
        "E0604" => record(GAME, "P2"),
        "E0605" => record(&edit("square 3", "square 4"), "P1"),
        _ => panic!("{code} needs an example"),
    }
}

#[test]
fn every_code_has_a_snapshot_and_an_explanation() {
    for line in nugara(&["explain"]).ok().lines() {
        let (code, title) = line.split_once("  ").unwrap();
        let (text, run) = if code.starts_with("E06") {
            faulty_file(code)
        } else {
            let text = example(code);
            let run = check(&text, &["--playouts", if code.starts_with("W05") { "50" } else { "1" }]);
            (text, run)
        };
        let headings: Vec<&str> =
            run.out.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning[")).collect();
        insta::with_settings!({omit_expression => true}, { insta::assert_snapshot!(code, format!("{text}\n\n{}", run.out)) });
        assert!(headings.len() == 1 && headings[0].contains(code), "{code}: {}", run.out);
        assert_eq!(run.status, i32::from(code.starts_with('E') && code != "E0210"), "{code}");
        assert!(nugara(&["explain", code]).ok().starts_with(&format!("{code}: {title}\n")));
    }
}

#[test]
fn what_is_not_there_is_an_error_that_names_it() {
    let regions =
        |text: String| text.replace("Each)", "Each) (regions \"Home\" (sites Top)) (map \"Goal\" {(pair 0 1)})");
    for (text, code, said) in [
        (regions(to("(sites \"Hoem\")")), "E0402", "\"Home\""),
        (regions(to("(mapEntry \"Gaol\" 0)")), "E0402", "\"Goal\""),
        (edit("Add", "Add (piece (id \"Disk\" Mover))"), "E0402", "Disc"),
        (to("(sites Occupied by:Mover component:\"Disk\")"), "E0402", "Disc"),
        (to("(coord \"D9\")"), "E0402", "D9"),
        (to("(sites {0 1 9})"), "E0403", "site 9"),
        (edit("(is Line 3)", "(is Occupied 12)"), "E0403", "site 12"),
        (edit("(is Line 3)", "(no Pieces P3)"), "E0404", "P3"),
        (to("(sites Row 3)"), "E0403", "row 3"),
        (to("(sites Around 9)"), "E0403", "site 9"),
        (edit("Each)", "Each) (regions \"Home\" {0 9})"), "E0403", "site 9"),
        (edit("(is Line 3)", "(is Mover 3)"), "E0404", "P3"),
        (edit("Mover Win", "Team1 Win"), "E0404", "Team1"),
        (start("{(place \"Disk1\" 0) (place \"Disk2\" 1)}"), "E0402", "Disc1"),
        (start("(place \"Disc\" \"Hnad\")").replace("Each)", "Each) (hand Each)"), "E0402", "Hand"),
        (to("(handSite Mover)"), "E0405", "hand"),
        (to("(sites Hand Mover)"), "E0405", "hand"),
        (to("(union (sites Hand P1) (sites {(handSite P2)}))"), "E0405", "hand"),
        (to("(sites Mover)"), "E0405", "region"),
        (to("(sites Track)"), "E0405", "track"),
        (edit("(is Line 3)", "(= (face 9) (pips))"), "E0405", "dice"),
        (then("(roll)"), "E0405", "dice"),
        (edit("(is Line 3)", "(= (count Pips) 3)"), "E0405", "dice"),
        (to("(trackSite Move steps:1)"), "E0405", "track"),
    ] {
        let found = findings(&text, &[]);
        assert!(found.len() == 1 && found[0]["code"] == code && found[0]["severity"] == "error", "{text}\n{found:?}");
        assert!(
            format!("{} {}", found[0]["message"].as_str().unwrap(), found[0]["help"].as_str().unwrap_or(""))
                .contains(said),
            "{found:?}"
        );
    }
}

#[test]
fn a_fault_under_another_option_names_it_and_stops_only_that_option() {
    let text = sizes(&start("(place \"Disc1\" 8)"), "2");
    let found = findings(&text, &[]);
    assert_eq!((found.len(), &found[0]["line"], &found[0]["options"]), (1, &json!(8), &json!(["Size/Large"])));
    assert!(check(&text, &[]).out.contains("with the option \"Size/Large\""));
    check(&text, &["--option", "Size/Small"]).ok();
    nugara_with_input(&["perft", "-", "--depth", "1"], &text).ok();
    assert_eq!(check(&text, &["--option", "Size/Huge"]).status, 2);
}

#[test]
fn a_fault_under_every_option_is_reported_once() {
    let found = findings(&sizes(&to("(sites Emty)"), "4"), &[]);
    assert_eq!((found.len(), &found[0]["options"]), (1, &Value::Null));
}

#[test]
fn a_site_that_some_option_has_is_no_fault() {
    assert_eq!(findings(&sizes(&edit("(is Line 3)", "(or (is Line 3) (is Occupied 12))"), "4"), &[]), [Value::Null; 0]);
}

#[test]
fn a_player_that_some_option_seats_is_no_fault() {
    let text = sizes(&edit("Each)", "Each) (regions P4 {0})"), "4").replace("(players 2)", "(players <Board:size>)");
    assert_eq!(findings(&text, &[]), [Value::Null; 0]);
    assert_eq!(findings(&text.replace("P4", "P5"), &[])[0]["code"], "E0404");
}

#[test]
fn the_moves_of_a_fault_reproduce_it() {
    let text = then("(addScore Mover (/ 1 (if (is Occupied 4) 0 1)))");
    let found = findings(&text, &["--seed", "7"]);
    assert_eq!(found, findings(&text, &["--seed", "7"]));
    let moves: Vec<&str> = found[0]["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    let game = nugara::Game::from_text(&text).unwrap();
    let mut play = game.start(found[0]["seed"].as_u64().unwrap()).unwrap();
    let (last, earlier) = moves.split_last().unwrap();
    earlier.iter().for_each(|text| play.apply(text).unwrap());
    assert!(*last == "b2" && play.apply(last).unwrap_err().to_string().contains("division by zero"));
    assert_eq!(findings(&text, &["--playouts", "0"]), [Value::Null; 0]);
}

#[test]
fn a_game_that_only_hits_the_move_limit_is_warned_of() {
    let alone =
        edit("(players 2)", "(players 1)").replace(PLAY, "(play (move Select (from 0)))").replace("Line 3", "Full");
    let found = findings(&alone, &[]);
    assert!(found.len() == 1 && found[0]["message"].as_str().unwrap().contains("move limit"), "{found:?}");
}

#[test]
fn an_argument_that_a_line_ignores_is_warned_of() {
    let ignored = |stacks: bool, arguments: &str| -> Vec<String> {
        let text = edit("Line 3", &format!("Line 3 {arguments}"));
        let text = if stacks { text.replace("Empty))", "Empty)) stack:True") } else { text };
        let found = findings(&text, &[]);
        let labels = found.iter().filter_map(|found| found["message"].as_str()?.strip_prefix("`is Line` ignores `"));
        labels.map(|label| label.split(':').next().unwrap().to_owned()).collect()
    };
    for (arguments, label) in [
        ("throughAny:(sites Top)", "throughAny"),
        ("contiguous:False", "contiguous"),
        ("throughHowMuch:2", "throughHowMuch"),
        ("isVisible:True", "isVisible"),
        ("useOpposites:False", "useOpposites"),
    ] {
        assert_eq!(ignored(true, arguments), [label]);
        assert_eq!(ignored(false, arguments), [""; 0]);
    }
    assert_eq!(ignored(true, "if:(< (to) 5) byLevel:True"), ["if"]);
    assert_eq!(ignored(true, "byLevel:True top:True"), ["top"]);
    assert_eq!(ignored(false, "byLevel:True"), ["byLevel"]);
    assert_eq!(ignored(true, "contiguous:True byLevel:True"), [""; 0]);
}

#[test]
fn coverage_counts_what_was_played_and_not_what_was_asked_about() {
    let text =
        then("(if (can Move (move Remove 9)) (moveAgain))").replace("Remove 9", "Remove (sites Empty) (then (pass))");
    let text = text.replace("(if (can", "(if (and (> (count Moves) 20) (can").replace(" (moveAgain)", ") (moveAgain)");
    let found = findings(&text, &["--coverage", "--playouts", "5"]);
    let rows = found.last().unwrap()["coverage"].as_array().unwrap();
    let rows: Vec<_> =
        rows.iter().map(|row| (&row["rule"].as_str().unwrap()[..7], row["playouts"].as_u64().unwrap())).collect();
    assert!(matches!(rows[..], [("(move A", 5), ("(moveAg", 0), ("(if (is", 1..)]), "{rows:?}");
    assert!(check(&text, &["--coverage", "--playouts", "5"]).ok().contains("2 of 3 rules took effect in 5 playouts"));
}

#[test]
fn a_folder_is_checked_in_order_with_a_summary() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in [("a.lud", example("E0302")), ("b.lud", example("W0310")), ("more/c.lud", GAME.into())] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let path = folder.path().to_str().unwrap();
    let run = nugara(&["check", path]);
    let verdicts: Vec<&str> = run.out.lines().filter_map(|line| line.strip_prefix(path)?.split(" (").next()).collect();
    assert_eq!(verdicts, ["/a.lud: 1 error", "/b.lud: ok, 1 warning", "/more/c.lud: ok"]);
    assert!(run.status == 1 && run.out.ends_with("checked 3 files: 2 passed, 1 failed; 1 error, 1 warning\n"));

    let warned = format!("{path}/b.lud");
    assert_eq!([nugara(&["check", &warned]).status, nugara(&["check", &warned, "--deny-warnings"]).status], [0, 1]);
    let missing = nugara(&["check", "missing.lud", &warned]);
    assert!(missing.status == 2 && missing.err.contains("missing.lud") && missing.out.contains("b.lud: ok"));
}

#[test]
fn explain_knows_ludemes_and_standard_defines() {
    let line = nugara(&["explain", "is", "Line"]).ok();
    assert!(line.starts_with("(is Line ") && line.contains("Example: ("), "{line}");
    assert_eq!(nugara(&["explain", "(is Line)"]).ok(), line);
    assert!(nugara(&["explain", "is"]).ok().contains("\nis Line "));
    assert!(nugara(&["explain", "StepToEmpty"]).ok().contains("(define \"StepToEmpty\""));
    assert!(nugara(&["explain", "intersektion"]).failure(2).contains("`intersection`"));
}
