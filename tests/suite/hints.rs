//! What `check` advises for each kind of slip. A fix is offered only where nothing else could have been meant.

use std::fmt::Write;

use serde_json::Value;

use crate::program::nugara_with_input;

const GAME: &str = r#"(game "T"
    (players 2)
    (equipment {
        (board (square 4))
        (piece "Disc" Each (move Pass))
    })
    (rules
        (start (place "Disc1" 0))
        (play (move Add (to (sites Empty))))
        (end (if (is Line 3) (result Mover Win)))
    )
)
"#;
const PLAY: &str = "(move Add (to (sites Empty)))";

fn findings(text: &str) -> Vec<Value> {
    let run = nugara_with_input(&["check", "-", "--json", "--playouts", "0", "--seconds", "600"], text);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn fixed(text: &str, fix: &Value) -> String {
    let offset = |line: &str, column: &str| {
        let [line, column] = [line, column].map(|key| fix[key].as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    [&text[..offset("line", "column")], fix["text"].as_str().unwrap(), &text[offset("end_line", "end_column")..]]
        .concat()
}

/// Each slip with its messages, and the line as a fix leaves it. The fix of a lone fault must leave no error.
fn advice(game: &str, old: &str, slips: &[&str]) -> String {
    assert!(game.contains(old), "{old}");
    let mut out = String::new();
    for slip in slips {
        let text = game.replacen(old, slip, 1);
        let found = findings(&text);
        assert!(!found.is_empty(), "{slip} passes");
        writeln!(out, "{slip}").unwrap();
        for finding in &found {
            let field = |key: &str| finding[key].as_str().unwrap_or_default();
            writeln!(out, "    {}: {}", field("severity"), field("message")).unwrap();
            for line in field("help").lines().filter(|line| !line.starts_with("it is written `(")) {
                writeln!(out, "        {line}").unwrap();
            }
            if finding["fix"].is_object() {
                let mended = fixed(&text, &finding["fix"]);
                let line = mended.lines().nth(finding["fix"]["line"].as_u64().unwrap() as usize - 1).unwrap();
                writeln!(out, "        fixed: {}", line.trim()).unwrap();
                assert!(found.len() > 1 || findings(&mended).iter().all(|it| it["severity"] != "error"), "{mended}");
            }
        }
        out.push('\n');
    }
    out
}

macro_rules! advice {
    ($($name:ident: $game:expr, $old:expr, $slips:expr;)*) => {$(
        #[test]
        fn $name() {
            let shown = advice(&$game, $old, &$slips);
            insta::with_settings!({omit_expression => true}, { insta::assert_snapshot!(shown) });
        }
    )*};
}

const JUMP: &str = r#"(define "Jump" (move Hop #1 #2 (between if:True #3) (to if:True (apply (remove (to) #4))) #5))"#;
const OPTION: &str = r#"(option "Size" <Size> args:{<n>} {(item "Four" <4> "")* (item "Five" <5> "")})"#;

advice! {
    abbreviated_directions: GAME.replace("(move Pass)", "(move Step N (to if:True))"), "Step N", [
        "Step (directions {F FR FL})", "Step (directions {F B})", "Step (directions {L R})", "Step Orth", "Step Fwd",
        "Step O", "Step Up", "Step Left", "Step NorthEast", "Step (directions {FX FR})", "Step dir:Forward",
    ];
    roles_and_results: GAME, "(result Mover Win)", [
        "(result Draw)", "(result Mover)", "(result Player1 Win)", "(result Opponent Lose)", "(result Winner Win)",
    ];
    doubtful_conditions: GAME, "(is Line 3)", [
        "(is Lin 3)", "(= (count Mover) 3)", "(= (mix 1 2) 3)", "(is Empty \"Centre\")", "(is In 1 Mover)",
        "(is Empty (is Full))", "(1 + 2 * 3)", "(is In 1 (sites {1 - 5}))", "(is In 1 (sites Around 1 dist:2))",
    ];
    board_sizes: GAME, "(square 4)", [
        "(square 6 3)", "(square 6 3 diagonals:Solid)", "(square 6x3)", "(hex 3 4 5)", "(rect 6 3)",
        "(rectangle width:6 height:3)", "(scale 1,5 (square 4))",
    ];
    placing_pieces: GAME, "\"Disc1\" 0", [
        "\"Disc\" 0", "\"Dsic\" 0", "\"Dsic1\" 0", "\"Disc3\" 0", "\"Disc1\" 0 3", "\"Disc1\" number:3",
    ];
    names_that_end_in_digits: GAME.replace("\"Disc", "\"Scout7"), PLAY, [
        "(move Remove (sites Occupied by:Enemy components:{\"Scout7\"}))",
        "(forEach Piece \"Scout71\")",
        "(move Add (piece (id \"Scout7\")) (to 1))",
    ];
    shifted_arguments: format!("{JUMP}\n{}", GAME.replace("(move Pass)", "(\"Jump\")")), "(\"Jump\")", [
        "(\"Jump\" Orthogonal (then (moveAgain)))", "(\"Jump\" at:EndOfTurn)", "(\"Jump\" ~ ~ Orthogonal)",
        "(\"Jump\" ~ 3)", "(\"Jump\" ~ Orthagonal)",
    ];
    lost_brackets: GAME, PLAY, [
        "(move Add (to (sites Empty) (then (moveAgain)))",
        "(move Add (to (sites Empty))) (then (moveAgain)))",
        "(if (is Full (move Pass) (move Add (to (sites Empty))))",
        "(if (is Full) (move Pass)\n        (if (is Full) (move Pass)\n        (move Add (to 1)))",
        "(move Pass\n        (then (set Var \"B\" 1\n        (then (set Var \"C\" 1))))",
        "(or (move Pass) (move Add (to (sites Empty)) (then (moveAgain)))",
    ];
    faults_in_metadata: format!("{GAME}{OPTION}\n(metadata (info))"), "(info)", [
        "(graphics {( Scale \"Disc\" 0.5)})", "(info {(aliases {“Other”})})", "(grafics {})",
        "(info {(descripton \"A game.\")})", "(info {(rules \"Say \"go\" first.\")})",
        "(info {(useFor \"Size/Fuor\" (id \"1\"))})", "(info {(id \"1\"), (id \"2\")})", "(info {})) (metadata (info {})",
    ];
    idle_parts_of_options: format!("{GAME}{OPTION}"), "<n>} {(item \"Four\" <4> \"\")*", [
        "<n> <extra>} {(item \"Four\" <4> \"\")*",
        "<n>} {(item \"Three\" <3> \"\")* (item \"Four\" <4> \"\")*",
        "<n>} {(item \"Five\" <4> \"\")*",
        "<n>} {(item \"Four\" <4> \"\")}) (option \"Line\" <Size> args:{<n>} {",
    ];
}

#[test]
fn a_standard_define_names_the_parameter_that_each_argument_fills() {
    let text = GAME.replace("(move Pass)", r#"("HopCapture" Orthogonal (then (moveAgain)))"#);
    let [error] = &findings(&text)[..] else { panic!("{text}") };
    let labels: Vec<_> = error["labels"].as_array().unwrap().iter().map(|label| &label["text"]).collect();
    assert_eq!(labels, ["fills #1", "fills #2"]);
    assert!(error["help"].as_str().unwrap().contains("#2 the directions"), "{error}");
    assert_eq!(fixed(&text, &error["fix"]), text.replace("Orthogonal", "~ Orthogonal"));
}

#[test]
fn no_fix_chooses_between_two_games() {
    for call in [r#"("SlideCapture" (then (moveAgain)))"#, r#"("StepToEnmty")"#, r#"("SlideToEmpty")"#] {
        let found = findings(&GAME.replace("(move Pass)", call));
        assert!(found[0]["severity"] == "error" && found[0]["fix"].is_null(), "{}", found[0]);
    }
}
