use proptest::prelude::*;

use super::format;
use crate::diagnostic::Code;
use crate::expand::tests::{SAMPLE, load, mutated_sample, seeded};
use crate::expand::{Selection, standard_defines, standard_helpers};
use crate::source::FileId;

fn formatted(text: &str) -> String {
    format(FileId(0), &text.into()).unwrap()
}

#[test]
fn layout_does_not_depend_on_the_authors_line_breaks() {
    let (comments, code) = SAMPLE.split_at(SAMPLE.find("(game").unwrap());
    let crammed = format!("{comments}{}", code.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_eq!(formatted(&crammed), formatted(SAMPLE));
    insta::assert_snapshot!(formatted(SAMPLE));
}

#[test]
fn comments_and_blank_lines_stay_where_they_are() {
    let text = "// one\n(a // two\n    (b)\n\n    // three\n    if: // four\n    (c)\n) // five\n";
    assert_eq!(formatted(text), text);
    assert_eq!(formatted(&text.replace("    ", "\t").replace("\n\n", " \n\n\n")), text);
}

#[test]
fn a_define_that_is_a_branch_or_a_rule_gets_a_line() {
    let text = "(rules\n    \"SetUp\"\n    (if \"Again\"\n        \"Take\"\n        (b) // else\n    )\n)\n";
    assert_eq!(formatted(text), text);
}

#[test]
fn long_lists_of_leaves_fill_their_lines() {
    let text = formatted(&format!("(sites {{{}}})", "100 ".repeat(30)));
    assert_eq!(text, format!("(sites {{\n   {}\n   {}\n}})\n", " 100".repeat(24), " 100".repeat(6)));
}

#[test]
fn touching_pieces_and_half_calls_are_kept() {
    let text = "{0..\"Top\" \"A1\"..\"B2\" (item \"i\" <(dual  > <)> \"\")* (b) *}\n";
    assert_eq!(formatted(text), text);
}

#[test]
fn crlf_stays_crlf() {
    assert_eq!(formatted(&SAMPLE.replace('\n', "\r\n")), formatted(SAMPLE).replace('\n', "\r\n"));
}

#[test]
fn a_file_with_syntax_errors_is_refused() {
    for (text, code) in [("(a (b)", Code::Unclosed), ("(a 1, 2)", Code::StrayCharacter), ("(a \"b)", Code::LostQuote)] {
        assert_eq!(format(FileId(0), &text.into()).unwrap_err()[0].code, code);
    }
}

#[test]
fn the_standard_defines_are_formatted() {
    for define in standard_defines().iter().chain(standard_helpers()) {
        assert_eq!(formatted(define.source).trim_end(), define.source.trim_end());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn formatting_is_stable_and_keeps_the_meaning(text in mutated_sample()) {
        if let Ok(once) = format(FileId(0), &text.as_str().into()) {
            prop_assert_eq!(&formatted(&once), &once);
            let game = |text: &str| load(text, &Selection::default()).expanded.map(|all| all.game.to_string());
            prop_assert_eq!(game(&once), game(&text));
        }
    }
}
