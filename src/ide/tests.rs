use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::expand::tests::{mutated_sample, seeded};

const BEFORE: &str = r#"
// Whether a site is free.
(define "Free" (is Empty #1))
(define "Corners" (sites Corners))
(game "T" (players 2)
    (equipment {(board (square <Board:size>) (track "Ring" "0,E" loop:True)) (piece "Pawn" Each) (regions "Home" P1 (sites Top))})
    (rules (play "#;
const AFTER: &str = r#")
        (end (if (is Line 3) (result Mover Win)))))
(option "Board Size" <Board> args:{<size>} {(item "Small" <3> "") (item "Large" <9> "")})
(define "Late" (sites Left))
"#;

/// The cursor is at `|`.
fn open(marked: &str) -> (Document, usize) {
    (Document::new("", marked.replace('|', "").into(), Arc::default()), marked.find('|').unwrap())
}

fn in_play(marked: &str) -> String {
    format!("{BEFORE}{marked}{AFTER}")
}

#[track_caller]
fn offers(marked: &str, present: &[&str], absent: &[&str]) {
    let (document, offset) = open(marked);
    let texts: Vec<String> =
        complete(&document, offset, &Names::default()).1.iter().map(|each| each.text.concat()).collect();
    for text in present {
        assert!(texts.iter().any(|each| each == text), "no {text} in {texts:?}");
    }
    for text in absent {
        assert!(texts.iter().all(|each| each != text), "{text} is offered");
    }
}

fn hovered(marked: &str) -> String {
    let (document, offset) = open(marked);
    hover(&document, offset).map(|(_, text)| text).unwrap_or_default()
}

#[test]
fn ludemes_and_defines_are_offered_by_the_type_that_is_expected() {
    offers(&in_play("(|)"), &["move Add", "forEach Piece", "\"StepToEmpty\""], &["is Empty", "\"Free\"", "square"]);
    offers(&in_play("(move Add (to if:(|)))"), &["is Empty", "and", "\"Free\""], &["move Add", "\"Corners\""]);
    offers(&in_play("(or {(move Pass) (mo|)})"), &["move Step"], &["mover"]);
}

#[test]
fn keywords_and_labels_are_those_that_may_still_follow() {
    offers(&in_play("(move Add (to (sites |)))"), &["Empty", "Mover", "\"Home\""], &["Add", "\"Pawn\""]);
    offers(&in_play("(move Add (to (sites Empty) |))"), &["if:", "level:", "(apply)"], &["Cell", "count:"]);
    offers(&in_play("(move Add (to (sites Empty)) stack:|)"), &["True"], &["count:", "(then )"]);
}

#[test]
fn names_are_offered_by_what_they_name() {
    offers(&in_play(r#"(move Add (piece "|") (to 0))"#), &["Pawn", "Pawn1", "Pawn2"], &["Pawn3", "Home", "Ring"]);
    offers(&in_play(r#"(sow "R|")"#), &["Ring"], &["Pawn"]);
    offers(&in_play("(move Add (to <B|))"), &["<Board:size>"], &["Cell"]);
    offers(&(in_play("(move Pass)") + r#"(rulesets {(ruleset "R" {"|"})})"#), &["Board Size/Large"], &[]);
}

#[test]
fn types_reach_into_defines_their_arguments_and_option_values() {
    offers(&(in_play(r#"(move Add (to ("Mine")))"#) + r#"(define "Mine" (|))"#), &["sites Empty"], &["is Empty"]);
    offers(&in_play(r#"(move Add (to if:("Free" (|))))"#), &["last To"], &["sites Empty"]);
    offers(&in_play(r#"("HopCapture" ~ |)"#), &["Orthogonal"], &["Mover"]);
    offers(&in_play("(move Pass)").replace("<9>", "<(|)>"), &["+"], &["move Add"]);
}

#[test]
fn types_reach_through_helpers_which_are_not_offered() {
    offers(&in_play(r#"("HopCaptureDistance" ~ ~ ~ (|))"#), &["then"], &["sites Empty"]);
    offers(&in_play(r#"("HopDiagonalSequenceCapture" |)"#), &["before:"], &["Mover"]);
    offers(&in_play(r#"("|")"#), &["HopCapture"], &["FirstHop"]);
}

#[test]
fn half_typed_text_still_completes() {
    offers(&format!("{BEFORE}(move Add (to (sites Em|"), &["Empty"], &["Add"]);
    offers(&in_play("(move Add (to (|"), &["sites Empty", "\"Late\""], &["move Add"]);
    offers(&in_play("(move Add (to (\"La|\n"), &["Late\""], &["Free\""]);
    offers("|", &["(game )", "(define )"], &["(sites Empty)"]);
    offers("// (|", &[], &["game"]);
}

#[test]
fn hover_explains_the_overload_that_is_meant() {
    assert!(hovered(&in_play("(i|f True (move Pass))")).contains("(if <boolean> <moves>"));
    assert!(hovered(&in_play("(set Var (i|f True 1 2))")).contains("(if <boolean> <int> <int>)"));
    assert!(hovered(&in_play("(move A|dd (to 0))")).contains("(move Add "));
    assert!(hovered(&in_play("(sow skip|If:True)")).contains("`[skipIf:<boolean>]`"));
    assert!(hovered(&in_play(r#"("Fr|ee" 1)"#)).ends_with("(is Empty #1))\n```\n\nWhether a site is free."));
    assert!(hovered(&in_play("<Board:si|ze>")).contains("\"Board Size/Large\" <9>"));
}

#[test]
fn definitions_are_found() {
    let target = |marked: &str| {
        let (document, offset) = open(&in_play(marked));
        match definition(&document, offset) {
            Some(Definition::Written(home, bytes)) => home.text()[bytes.start - 7..bytes.end].to_owned(),
            Some(Definition::Standard(name)) => format!("standard {name}"),
            None => "nothing".to_owned(),
        }
    };
    assert_eq!(target(r#"("La|te")"#), r#"define "Late""#);
    assert_eq!(target("<Board:s|ize>"), " args:{<size>");
    assert_eq!(target(r#"(move Add (piece "Pa|wn2") (to 0))"#), r#"(piece "Pawn""#);
    assert_eq!(target(r#""Step|ToEmpty""#), "standard StepToEmpty");
    assert_eq!(target(r#"("No|where")"#), "nothing");
}

#[test]
fn defines_that_call_one_another_end_the_search() {
    let text = r#"(define "A" ("B" #1) ("B" #1) (|)) (define "B" ("A" #1) ("A" #1) "B")"#;
    offers(text, &["move Add", "is Empty"], &[]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_answer_is_about_whole_characters_of_the_text(text in mutated_sample(), cut in 0.3..1.5, at in 0.0..1.0) {
        let text: String = text.replace('a', "å").chars().take((text.len() as f64 * cut) as usize).collect();
        let offset = text.char_indices().map(|(start, _)| start).find(|&start| start as f64 >= text.len() as f64 * at);
        let (document, offset) = (Document::new("", text.as_str().into(), Arc::default()), offset.unwrap_or(text.len()));
        let replaced = complete(&document, offset, &Names::default()).0;
        prop_assert!(replaced.start <= offset && offset <= replaced.end);
        let ranges = [replaced].into_iter()
            .chain(hover(&document, offset).map(|(bytes, _)| bytes))
            .chain(symbols(&document).into_iter().map(|symbol| symbol.title))
            .chain(colours(&document).into_iter().map(|(bytes, _)| bytes));
        for range in ranges {
            prop_assert!(text.get(range).is_some());
        }
    }
}
