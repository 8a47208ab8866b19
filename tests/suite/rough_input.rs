//! Files as editors save them, and descriptions past the limits.

use crate::program::{filling, nugara_with_input};

const CLEAN: &str = r#"// Three in a row.
(game "Nûgara // (one"
    (players 2)
    (equipment {(board (square 3)) (piece "Disc" Each)})
    (rules
        (play (move Add (to (sites Empty) if:(!= (to) 4))))
        (end (if (is Line 3) (result Mover Win)))))
(metadata (info {(rules "Two lines,
    with a ) in them.")}))
"#;

#[test]
fn a_resaved_file_is_the_same_game() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect();
    let resaved: [Vec<u8>; 10] = [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        CLEAN.chars().map(|letter| letter as u8).collect(),
        CLEAN.replace("    ", "\t").into(),
        CLEAN.replace("    ", "\u{a0}").into(),
        (CLEAN.replace("if:", "if:\n") + "// the end").into(),
    ];
    for bytes in resaved {
        let counts = nugara_with_input(&["perft", "-", "--depth", "2", "--json"], &bytes).json();
        assert_eq!(counts["counts"], serde_json::json!([8, 56]));
        // The lone bracket in the game's name is all that is wrong, and only for Ludii.
        assert_eq!(nugara_with_input(&["check", "-", "--json", "--playouts", "1"], bytes).json()["code"], "W0410");
    }
}

#[test]
fn numbers_are_read_as_ludii_reads_them() {
    for factor in ["1f", "1.5F", "2d", "1e1", "+1", ".5", "2."] {
        let scaled = filling("").replace("(square 2)", &format!("(scale {factor} (square +2))"));
        assert_eq!(nugara_with_input(&["perft", "-", "--depth", "1", "--json"], scaled).json()["counts"][0], 4);
    }
    for size in ["2f", "1e1"] {
        let run = nugara_with_input(&["perft", "-"], filling("").replace("(square 2)", &format!("(square {size})")));
        assert!(run.failure(1).starts_with("error[E0308]"));
    }
}

#[test]
fn a_description_past_a_limit_is_refused_briefly() {
    let with = |old: &str, new: &str| filling("").replace(old, new);
    let deep = format!("{}(sites Empty){}", "(expand ".repeat(5000), ")".repeat(5000));
    for (text, cause) in [
        (String::new(), "no `(game"),
        ("(".repeat(50_000), "limit"),
        (with("(sites Empty)", &deep), "limit"),
        (with("(sites Empty)", "(sites {0..2000000000})"), "E0002"),
        (with("(square 2)", "(square 99999999999999999999)"), "too large"),
        (with("(square 2)", "(square 100000)"), "E0002"),
        (with("(square 2)", "(square -3)"), "E0401"),
        (with("(players 2)", "(players 100000)"), "players"),
        ("// padding\n".repeat(100_000) + &filling(""), "larger than the limit"),
    ] {
        let message = nugara_with_input(&["perft", "-"], text).failure(1);
        assert!(message.contains(cause) && message.len() < 5000, "{cause}: {message}");
    }
}
