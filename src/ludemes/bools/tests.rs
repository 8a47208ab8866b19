//! Tests of numbers, lists and conditions, each asked of the position after the set-up.

use crate::board::SiteType;
use crate::compile::Lowered;
use crate::engine::Cx;
use crate::expand::{Description, Selection};
use crate::ludemes::game::compile;
use crate::ludemes::regions::tests::Scene;
use crate::ludemes::{arrays, bools, floats, ints};
use crate::source::{SourceFile, Sources};
use crate::state::Chance;

const EQUIPMENT: &str = r#"
    (board (square 3) {(track "Ring" {0 1 2 5 8 7 6 3} loop:True) (track "Home" {6 7 8 End} P2)})
    (piece "Disc" Each) (piece "King" Each) (hand Each size:2) (map {(pair P1 0) (pair P2 8)})"#;
const FLAT: &str = r#"(place "Disc1" {0 1}) (place "King2" 8) (place "Disc2" 11 count:3)"#;
const STACKED: &str = r#"(place Stack items:{"Disc1" "King2" "Disc2"} 4)"#;

/// Whether the first player wins by passing, if that takes the condition. The optimiser must not change the answer.
pub fn ask(equipment: &str, start: &str, condition: &str) -> Lowered<bool> {
    let text = format!(
        r#"(game "T" (players 2) (equipment {{{equipment}}})
            (rules (start {{{start}}}) (play (and {{}})) (end (if {condition} (result Mover Win)))))"#
    );
    let [optimised, plain] = [true, false].map(|optimise| {
        let (mut sources, mut found) = (Sources::default(), Vec::new());
        let file =
            sources.add_file(SourceFile { name: "test.lud".into(), text: text.as_str().into(), standard: false });
        let description = Description::parse(&mut sources, file, &[], &mut found);
        let expanded = description.expand(&Selection::default(), &mut sources, &mut found);
        let game = expanded
            .and_then(|expanded| compile(&expanded.game, optimise, &mut found))
            .ok_or_else(|| found.remove(0))?;
        let mut cx = Cx::begin(&game.rules, Chance::seeded(1)).map_err(|fault| *fault)?;
        cx.play_random_move().map_err(|fault| *fault)?;
        Ok(cx.state.is_over())
    });
    assert_eq!(optimised, plain, "{condition}");
    optimised
}

#[track_caller]
fn check_numbers(start: &str, cases: &[(&str, i32)]) {
    for (number, expected) in cases {
        assert_eq!(ask(EQUIPMENT, start, &format!("(= {number} {expected})")), Ok(true), "{number}");
    }
}

#[track_caller]
fn check_conditions(start: &str, cases: &[(&str, bool)]) {
    for (condition, expected) in cases {
        assert_eq!(ask(EQUIPMENT, start, condition), Ok(*expected), "{condition}");
    }
}

#[test]
fn every_example_can_be_played() {
    use {bools::*, ints::*};
    #[rustfmt::skip]
    let files = [
        arithmetic::LUDEMES, board::LUDEMES, census::LUDEMES, contents::LUDEMES, counts::LUDEMES, lookups::LUDEMES,
        registers::LUDEMES, standing::LUDEMES, tracks::LUDEMES, floats::LUDEMES, arrays::LUDEMES, geometry::LUDEMES,
        logic::LUDEMES, players::LUDEMES, progress::LUDEMES, sites::LUDEMES, tiles::LUDEMES,
    ];
    for form in files.into_iter().flatten() {
        let Some((_, example)) = form.doc.split_once("Example: `") else { continue };
        let example = example.trim_end().trim_end_matches('`');
        let condition = match (form.returns)().noun {
            "boolean" => example.to_owned(),
            "int" | "float" => format!("(toBool {example})"),
            _ => format!("(toBool (size Array {example}))"),
        };
        assert_eq!(ask(EQUIPMENT, FLAT, &condition).err(), None, "{example}");
    }
}

#[test]
fn arithmetic_wraps_and_rounds_towards_zero() {
    check_numbers(
        FLAT,
        &[
            ("(+ 2147483647 (mover))", i32::MIN),
            ("(- (mover))", -1),
            ("(/ -7 (next))", -3),
            ("(% -7 (next))", -1),
            ("(^ (next) 40)", i32::MAX),
            ("(* (values Remembered))", 0),
            ("(max (values Remembered))", -1),
            ("(toInt (* 2.5 (sqrt 9)))", 7),
        ],
    );
}

#[test]
fn dividing_by_zero_is_a_located_fault() {
    for number in ["(/ 1 (score P1))", "(% 1 0)", "(toInt (/ 1.5 0))"] {
        let fault = ask(EQUIPMENT, FLAT, &format!("(= {number} 0)")).unwrap_err();
        assert_eq!((fault.message.as_str(), fault.labels.len()), ("division by zero", 1));
    }
}

#[test]
fn pieces_in_hand_count_unless_a_site_type_is_named() {
    check_numbers(
        FLAT,
        &[
            ("(count Pieces)", 6),
            ("(count Pieces Next)", 4),
            ("(count Pieces Cell Next)", 1),
            ("(count Pieces \"Disc\")", 5),
            ("(count Pieces of:2 if:(> (site) 8))", 3),
            ("(count Pieces in:(sites Around 4 if:(is Occupied (to))))", 3),
            ("(count in:(sites {0 11}))", 4),
            ("(where \"King\" Next)", 8),
            ("(where \"Disc\" Next)", -1),
        ],
    );
    check_conditions(FLAT, &[("(no Pieces Next)", false), ("(no Pieces Next in:(sites Bottom))", true)]);
}

#[test]
fn what_reads_the_bottom_of_a_stack_and_who_the_top() {
    check_numbers(
        STACKED,
        &[
            ("(what at:4)", 1),
            ("(what at:4 level:-1)", 2),
            ("(who at:4)", 2),
            ("(topLevel at:4)", 2),
            ("(where Level \"King\" P2 at:4)", 1),
            ("(where \"Disc\" P1)", 4),
            ("(count Stack FromTop at:4 stop:(= (who at:(to) level:(level)) P1))", 2),
            ("(count Pieces P2)", 2),
        ],
    );
    check_conditions(STACKED, &[("(is Target {1 4 2} 4)", true), ("(no Pieces P1)", false)]);
}

#[test]
fn a_mixed_stack_is_counted_once_for_each_owner() {
    check_numbers(STACKED, &[("(count Pieces All)", 6)]);
}

#[test]
fn tracks_loop_or_end() {
    check_numbers(
        FLAT,
        &[
            ("(trackSite Move from:6 steps:3)", 1),
            ("(trackSite Move from:6 P2 steps:3)", -2),
            ("(trackSite Move from:6 \"Home\" steps:4)", -1),
            ("(trackSite Move from:6 steps:-1)", 6),
            ("(trackSite FirstSite from:8 if:(is Empty (to)))", 7),
            ("(trackSite EndSite)", 3),
            ("(count StepsOnTrack 6 2)", 4),
        ],
    );
}

#[test]
fn lookups_fall_back_when_they_find_nothing() {
    check_numbers(
        FLAT,
        &[
            ("(mapEntry Mover)", 0),
            ("(mapEntry 5)", 5),
            ("(handSite Next 1)", 12),
            ("(handSite Neutral)", -1),
            ("(ahead 1 steps:2 N)", 7),
            ("(ahead 1 steps:3 N)", 1),
            ("(ahead 0)", 3),
            ("(coord row:(mover) column:2)", 5),
            ("(row of:9)", -1),
            ("(regionSite (sites Top) index:-1)", -1),
            ("(count Orthogonal at:1)", 3),
        ],
    );
}

#[test]
fn lists_keep_their_order_and_repeats() {
    check_numbers(
        FLAT,
        &[
            ("(arrayValue (intersection {1 2} {2 2 1}) index:1)", 2),
            ("(size Array (union {1 1} {1 2 2}))", 3),
            ("(size Array (difference {1 1 2} 1))", 2),
            ("(size Array (difference {1 1 2} {1}))", 2),
            ("(+ (players All))", 6),
            ("(+ (results from:(sites {0 8}) to:(from) (who at:(to))))", 3),
            ("(+ (rotations Orthogonal))", 12),
        ],
    );
}

#[test]
fn conditions_over_regions() {
    check_conditions(
        FLAT,
        &[
            ("(all Sites (sites {0 1}) if:(is Friend (who at:(site))))", true),
            ("(all Sites (sites Bottom) if:(is Occupied (site)))", false),
            ("(all Different (sites {0 8}) if:True)", true),
            ("(all Different (sites {0 1}) if:True)", false),
            ("(is In {0 2} (sites Bottom))", true),
            ("(is In 3 {1 2})", false),
            ("(is Empty 40)", false),
            ("(is Related Diagonal 0 4)", true),
            ("(is Full)", false),
        ],
    );
}

#[test]
fn a_tile_matches_only_when_turned_to_continue_the_path() {
    let tiles =
        r#"(board (square 3)) (tile "Bar" numSides:4 {(path from:0 to:2 colour:1) (path from:1 to:3 colour:2)})"#;
    for (rotation, fits) in [(0, true), (2, false), (4, true)] {
        let start = format!(r#"(place "Bar" 0) (place "Bar" 1 rotation:{rotation})"#);
        assert_eq!(ask(tiles, &start, "(is SidesMatch 1)"), Ok(fits), "rotation {rotation}");
    }
}

#[test]
fn the_bag_holds_the_dominoes_that_were_not_dealt() {
    let dominoes = "(board (square 8)) (dominoes upTo:2) (hand Each size:2)";
    assert_eq!(ask(dominoes, "(deal Dominoes 2)", "(= (count Pieces \"Bag\") 2)"), Ok(true));
}

#[test]
fn a_target_may_be_in_a_hand() {
    let equipment = r#"(board (square 3)) (piece "Ball" Each) (hand Each size:3)"#;
    for (arguments, expected) in [
        (r#""Hand1" {1 2} {9 10}"#, true),
        ("1 {1} 9", true),
        ("1 {2} 9", false),
        ("1 {1} {9 10}", false),
        ("1 {0} 12", true),
        (r#""Hand1" {1 2 0}"#, true),
        ("(mover) {1} 9", true),
        ("7 {0} 9", false),
    ] {
        let start = r#"(place "Ball1" {9 12}) (place "Ball2" 10)"#;
        assert_eq!(ask(equipment, start, &format!("(is Target {arguments})")), Ok(expected), "{arguments}");
    }
}

#[test]
fn each_family_of_directions_numbers_its_own_rotations() {
    let square = Scene::square("... ... ...");
    for (directions, rotation) in [("{CW Out D DN}", 0), ("{CCW In DNE}", 1), ("{U DNW}", 4), ("{UNW Upward}", 8)] {
        assert_eq!(square.ints(&format!("(rotations {directions})")), [rotation], "{directions}");
    }
    assert_eq!(Scene::new("(hex 3)", SiteType::Cell, "").ints("(rotations {UNW CW CCW In Out})"), [-1, 0]);
    assert_eq!(Scene::new("(square 3 pyramidal:True)", SiteType::Vertex, "").ints("(rotations All)"), [0, 1, 2, 3, 4]);
}
