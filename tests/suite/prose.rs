//! Text outside the forms of a file is ignored, whatever it holds.

use nugara::{Game, Loader};

use crate::program::{filling, nugara_with_input};

const OPTION: &str = r#"(option "Size" <Size> args:{<n>} {(item "Two" <2> "") (item "Three" <3> "")})"#;
const PROSE: [&str; 20] = [
    "Ideas ... a wider board (width = 6) might be fairer.",
    "Sad :( face",
    "Thanks :)",
    "1) wider\n  2)   longer",
    "(see above))",
    "a { b",
    "}",
    "A 6\" board",
    "It's “Bob's”, not   mine; [sic]",
    "Sizes 3..5, or 1..99999999 // perhaps\nor more",
    "<Size:n> and <b>bold</b>",
    "#1 fan, ~ or so",
    "(game over)",
    "(match point, set)",
    "(option B is better)",
    "(option \"Size\") was removed",
    "We (define things) later",
    "(by Bob, 2020)",
    "(\"Chess\", by me)",
    "(end (if (is Full) (result Mover Draw)))",
];

fn check(text: &str) -> String {
    nugara_with_input(&["check", "-", "--playouts", "0"], text).out
}

#[test]
fn prose_after_or_between_the_forms_gets_one_warning_and_hides_nothing() {
    for prose in PROSE {
        for text in [format!("{}\n{OPTION}\n{prose}\n", filling("")), format!("{}\n{prose}\n{OPTION}\n", filling(""))] {
            Loader::new().option("Size/Three").load("t.lud", &text).unwrap_or_else(|error| panic!("{error}"));
            let report = check(&text);
            assert!(report.contains("W0110") && report.contains("ok, 1 warning"), "{report}");
        }
    }
}

#[test]
fn the_formatter_keeps_prose_as_it_is() {
    for prose in PROSE {
        let formatted = nugara_with_input(&["fmt", "-"], format!("{}\n{prose}\n", filling(""))).ok();
        assert!(formatted.ends_with(&format!(")\n\n{prose}\n")), "{formatted}");
        assert_eq!(nugara_with_input(&["fmt", "-"], &formatted).ok(), formatted);
    }
}

#[test]
fn the_warning_names_ludii_where_it_refuses_the_file() {
    let game = filling("");
    for (text, refused) in [
        (format!("{game}\nSad :( face"), true),
        (format!("A game (mine)\n{game}"), true),
        (format!("My game\n{game}"), false),
        (format!("{game}\nA game (mine)"), false),
        (format!("{game}\n(metadata (info {{}}))\nSad :( face"), false),
    ] {
        let report = check(&text);
        assert!(report.contains("ok, 1 warning") && report.contains("Ludii refuses") == refused, "{report}");
    }
}

#[test]
fn a_broken_form_is_not_taken_for_prose() {
    let game = filling("");
    for (text, code) in [
        (format!("{game})"), "E0102"),
        (game.replacen("(players 2)", "(players 2))", 1), "E0102"),
        (format!("{game}\n{}", &OPTION[1..]), "E0102"),
        (format!("{game}\n{}", &OPTION[..OPTION.len() - 1]), "E0101"),
        (format!("{}\n(defin \"Two\" 2)", game.replacen("players 2", "players \"Two\"", 1)), "E0109"),
    ] {
        let error = Game::from_text(&text).unwrap_err().to_string();
        assert!(error.contains(code), "{error}");
    }
}

#[test]
fn a_define_that_an_option_or_a_note_holds_is_still_read() {
    let game = filling("").replacen("players 2", "players \"Two\"", 1);
    let option = r#"(option "Seats" <Seats> args:{<n>} {(item "Two" <(define "Two" 2)> "")})"#;
    for rest in [format!("{option} <Seats>"), r#"It needs (define "Two" 2), too."#.to_owned()] {
        assert_eq!(Game::from_text(&format!("{game}\n{rest}")).unwrap().players(), 2);
    }
}
