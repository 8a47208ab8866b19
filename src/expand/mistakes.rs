//! Each kind of mistake, with the source and the messages that its author sees.

use super::Selection;
use super::tests::{SAMPLE, load};
use crate::diagnostic::{Code, Colour, render};

const GAME: &str = r#"(game "T"
    (equipment {
        (board (square 3))
        (piece "Disc" Each)
    })
    (rules
        (play (move Add (to (sites Empty))))
        (end (if (is Full) (result Mover Win)))
    )
)"#;

fn shown(text: &str, selection: &Selection, expected: &[Code]) -> String {
    let outcome = load(text, selection);
    let messages: String =
        outcome.diagnostics.iter().map(|found| render(found, &outcome.sources, Colour::Off)).collect();
    assert_eq!(outcome.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(), expected, "{messages}");
    format!("{text}\n\n{messages}")
}

macro_rules! mistakes {
    ($($name:ident: [$($code:ident),+], $text:expr;)*) => {$(
        #[test]
        fn $name() {
            let shown = shown(&$text, &Selection::default(), &[$(Code::$code),+]);
            insta::with_settings!({omit_expression => true}, { insta::assert_snapshot!(shown) });
        }
    )*};
}

mistakes! {
    lost_closing_paren: [Unclosed], GAME.replace("Empty))))", "Empty)))");
    lost_closing_brace: [Unclosed], GAME.replace("})", ")");
    wrong_closer: [Unclosed], GAME.replace("(square 3))", "(square 3})");
    extra_closer: [Unopened], GAME.replace("Empty))))", "Empty)))))");
    lost_opening_paren: [Unopened], GAME.replace("(rules", "rules");
    lost_opening_brace: [Unopened], GAME.replace("equipment {", "equipment");
    two_lost_brackets: [Unclosed, Unclosed], r#"(define "A"
    (sites Top)

(game "T"
    (players 2
    ("A")
)"#;
    lost_closing_quote: [LostQuote], GAME.replace(r#""Disc""#, r#""Disc"#);
    lost_opening_quote: [LostQuote], GAME.replace(r#""Disc""#, r#"Disc""#);
    curly_quotes: [WrongQuotes], GAME.replace(r#""Disc""#, "“Disc”");
    commas: [StrayCharacter], GAME.replace("sites Empty", "sites {0, 1, 2}");
    infix_operator: [InfixOperator], GAME.replace("(is Full)", "((count Moves) == 9)");
    list_in_round_brackets: [MissingHead], GAME.replace("sites Empty", "sites (0 1 2)");
    label_without_value: [DanglingLabel], GAME.replace("(sites Empty)", "(sites Empty) if: level:0");
    misspelt_game: [NoGame], GAME.replace("(game", "(gmae");
    misspelt_define_keyword: [NoGame], r#"(defin "Free" (sites #1))
(game ("Free" Empty))"#;
    comment_with_one_slash: [Ignored], r#"(game "T")
/ to do"#;
    broken_metadata: [Unclosed], r#"(game "T")
(metadata
    (info {(id "1"})
)"#;
    unknown_define: [UnknownDefine], r#"(define "Free" (sites Empty))
(game ("Fere"))"#;
    unknown_standard_define: [UnknownDefine], r#"(define "Go" ("StepToEmty"))
(game ("Go") ("Go"))"#;
    mutual_defines: [RecursiveDefine], r#"(define "A" (expand ("B")))
(define "B" (expand ("A")))
(game ("A"))"#;
    define_without_quotes: [MalformedDefine], r#"(define Free (sites Empty))
(game ("Free"))"#;
    parameter_outside_define: [MalformedDefine], GAME.replace("square 3", "square #1");
    skip_outside_define_call: [MalformedDefine], GAME.replace("Add", "Add ~");
    surplus_argument: [UnusedArgument], r#"(game ("IsEndTrack" (to) Mover))"#;
    unused_and_repeated_defines: [UnusedDefine, UnusedDefine], r#"(define "A" 1)
(define "A" 2)
(define "Spare" 3)
(game ("A"))"#;
    unknown_option_tag: [UnknownOptionTag], r#"(game (square <Bord:size>))
(option "Size" <Board> args:{<size> <line>} {
    (item "Small" <3> <3> "")
})"#;
    unknown_option_argument: [UnknownOptionTag], r#"(game (square <Board:szie>))
(option "Size" <Board> args:{<size> <line>} {
    (item "Small" <3> <3> "")
})"#;
    option_without_args: [MalformedOption], r#"(game <Board>)
(option "Size" <Board> {(item "Small" <3> "")})"#;
    item_with_too_few_values: [MalformedOption], r#"(game <Board:line>)
(option "Size" <Board> args:{<size> <line>} {
    (item "Small" <3> "")
})"#;
    unclosed_value: [Unclosed], r#"(game <Board:line>)
(option "Size" <Board> args:{<size> <line>} {
    (item "Small" <3 <3> "")
})"#;
    fault_in_an_item_used_by_a_define: [MalformedRange], r#"(define "Row" (sites {<Board:line>}))
(game ("Row"))
(option "Size" <Board> args:{<size> <line>} {
    (item "Small" <3> <1...3> "")
})"#;
    backward_coordinates: [Quirk], r#"(game {"C1".."A1"})"#;
    huge_range: [Limit], "(game {0..2000000000})";
}

#[test]
fn ruleset_with_an_unknown_item() {
    let text = SAMPLE.replace(r#"{"Size/Small"}"#, r#"{"Size/Smol"}"#);
    let selection = Selection { options: Vec::new(), ruleset: Some("Quick".into()) };
    insta::assert_snapshot!(shown(&text, &selection, &[Code::UnknownChoice]));
}
