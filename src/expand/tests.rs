use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::diagnostic::{Code, Colour, Diagnostic, Message, render};
use crate::limits;
use crate::source::{SourceFile, Sources};

pub(crate) const SAMPLE: &str = r#"// A game with a little of everything.
(define "Free" (forEach #1 if:(is Empty (site)))) // trailing
(game "Sample"
    (players 2)
    (equipment {
        (board (square <Board:size>))
        (piece "Disc<Board>" Each ("StepToEmpty" ~ (then (moveAgain))))
    })
    (rules
        (start (place "Disc1" {"A1".."A2"}))
        (play (move Add (to ("Free" (sites {0..3})))))
        (end (if (> (count Moves) <Board:moves>) (result Mover Win)))
    )
)
(option "Size" <Board> args:{<size> <moves>} {
    (item "Small" <3> <(+ 4 5)> "Three a side.")
    (item "Large" <5> <25> "Five a side.")*
})
(rulesets {(ruleset "Ruleset/Quick" {"Size/Small"})*})
(metadata (info {(useFor "Ruleset/Quick" (id "1")) (useFor {"Size/Large"} (id "2"))}))
"#;

pub(crate) struct Outcome {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub expanded: Option<Expanded>,
}

pub(crate) fn load(text: &str, selection: &Selection) -> Outcome {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let file = sources.add_file(SourceFile::new("test.lud", text));
    let description = Description::parse(&mut sources, file, &[], &mut diagnostics);
    let expanded = description.expand(selection, &mut sources, &mut diagnostics);
    Outcome { sources, diagnostics, expanded }
}

/// What `body` expands to inside a game, beside the forms in `rest`.
fn expansion(body: &str, rest: &str) -> String {
    let outcome = load(&format!("(game {body}) {rest}"), &Selection::default());
    assert!(!outcome.diagnostics.iter().any(Diagnostic::is_error), "{:?}", outcome.diagnostics);
    let game = outcome.expanded.unwrap().game.to_string();
    game["(game ".len()..game.len() - 1].to_owned()
}

fn codes(text: &str) -> Vec<Code> {
    load(text, &Selection::default()).diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

fn choosing(options: &[&str], ruleset: Option<&str>) -> Selection {
    Selection { options: options.iter().map(|&option| option.into()).collect(), ruleset: ruleset.map(String::from) }
}

#[test]
fn sample_expands_and_prints() {
    let outcome = load(SAMPLE, &Selection::default());
    assert_eq!(outcome.diagnostics, []);
    insta::assert_snapshot!(outcome.expanded.unwrap().game.pretty());
}

#[test]
fn rulesets_and_options_choose_items_and_metadata() {
    let summary = |options, ruleset| {
        let expanded = load(SAMPLE, &choosing(options, ruleset)).expanded.unwrap();
        format!("{} {}", expanded.options[0], expanded.metadata.unwrap())
    };
    assert_eq!(summary(&[], None), r#"Size/Large (metadata (info {(id "2")}))"#);
    assert_eq!(summary(&[], Some("Quick")), r#"Size/Small (metadata (info {(id "1")}))"#);
    assert_eq!(summary(&["Size/Small"], None), r#"Size/Small (metadata (info {(id "1")}))"#);
    assert!(summary(&["Size/Large"], Some("Ruleset/Quick")).starts_with("Size/Large"));
}

#[test]
fn an_unknown_choice_lists_the_others() {
    let help = |options, ruleset| load(SAMPLE, &choosing(options, ruleset)).diagnostics.remove(0).help.unwrap();
    assert_eq!(help(&["Size/Smal"], None), r#"did you mean "Size/Small"? the choices are "Size/Small", "Size/Large""#);
    assert_eq!(help(&[], Some("Slow")), r#"the choices are "Quick""#);
    assert_eq!(help(&["Size/Small", "Size/Large"], None), "choose one of them");
}

#[test]
fn the_first_item_with_most_stars_is_the_default() {
    let option = r#"(option "O" <O> args:{<a>} {(item "a" <1> "")* (item "b" <2> "")** (item "c" <3> "")**})"#;
    assert_eq!(expansion("<O>", option), "2");
}

#[test]
fn a_value_may_be_half_a_call_or_refer_to_a_later_option() {
    let options = r#"(option "O" <O> args:{<a> <b>} {(item "i" <(dual > <<P> )> "")})
        (option "P" <P> args:{<a>} {(item "i" <(> 2 1)> "")})"#;
    assert_eq!(expansion("<O:a> (square 3) <O:b>", options), "(dual (square 3) (> 2 1))");
}

#[test]
fn arguments_splice_and_paste() {
    let define = r##"(define "D" (f #1 #2 P#3 "Disc#3" "#644B32"))"##;
    assert_eq!(expansion(r#"1 ("D" if:(x) ~ 2)"#, define), r##"1 (f if:(x) P2 "Disc2" "#644B32")"##);
    assert_eq!(expansion(r#"1 ("Call" "D" 7)"#, r#"(define "Call" (#1 #2)) (define "D" (f #1))"#), "1 (f 7)");
}

#[test]
fn an_argument_is_expanded_first_only_if_its_define_comes_first() {
    let (pair, swap) = (r#"(define "Pair" 1 2)"#, r#"(define "Swap" (f #2 #1))"#);
    assert_eq!(expansion(r#"("Swap" "Pair")"#, &format!("{pair} {swap}")), "(f 2 1)");
    assert_eq!(expansion(r#"("Swap" "Pair")"#, &format!("{swap} {pair}")), "(f 1 2)");
}

#[test]
fn a_files_define_shadows_a_standard_one_except_inside_another() {
    assert_eq!(expansion(r#"("SameTurn") ("NewTurn")"#, r#"(define "SameTurn" True)"#), "True (not (is Prev Mover))");
}

/// Senet's Jequier rules need this.
#[test]
fn the_parameters_of_a_define_in_a_define_belong_to_the_outer_one() {
    assert_eq!(expansion(r#"("Outer" 1) ("Inner" 2)"#, r#"(define "Outer" (define "Inner" (f #1)))"#), "(f 1)");
}

#[test]
fn the_name_of_the_game_is_not_a_call() {
    assert_eq!(expansion(r#""Hex" "Hex""#, r#"(define "Hex" 1)"#), r#""Hex" 1"#);
}

#[test]
fn ranges_come_last() {
    assert_eq!(
        expansion(r#"{3..1 0.."Top" "A1".."B2"}"#, r#"(define "Top" 2)"#),
        r#"{3 2 1 0 1 2 "A1" "A2" "B1" "B2"}"#
    );
}

#[test]
fn doubled_and_empty_brackets_are_dropped() {
    assert_eq!(expansion("if:((a)) ((b) (c)) () -.5 +2 Off", ""), "if:(a) (b) (c) -0.5 2 Off");
}

#[test]
fn resaving_a_file_changes_nothing() {
    let text = "// (\n(game \"a // (b\n\\\"c\\\"\"\n    if:(x)) // end";
    let game = |text: &str| load(text, &Selection::default()).expanded.unwrap().game.to_string();
    for (old, new) in [("\n", "\r\n"), ("\n", "\r"), ("    ", "\t"), ("    ", "\u{a0}"), ("if:", "if:\n")] {
        assert_eq!(game(&text.replace(old, new)), "(game \"a // (b\n\\\"c\\\"\" if:(x))");
    }
}

#[test]
fn faults_in_metadata_do_not_block_the_game() {
    for metadata in [r#"(ai ("Unknown") <Tag> 1..9999 [)"#, "(info {", r#"(id "1)"#, "(info)))"] {
        let text = format!("(game (\"Later\"))\n(metadata {metadata})\n(define \"Later\" 1)");
        let outcome = load(&text, &Selection::default());
        assert!(!outcome.diagnostics.iter().any(Diagnostic::is_error), "{metadata}");
        assert_eq!(outcome.expanded.unwrap().game.to_string(), "(game 1)");
    }
}

#[test]
fn a_fault_in_an_item_counts_only_when_it_is_chosen() {
    let text = r#"(game <O>) (option "O" <O> args:{<a>} {(item "good" <1> "") (item "bad" <(f (g)> "")})"#;
    assert_eq!(codes(text), []);
    assert_eq!(load(text, &choosing(&["O/bad"], None)).diagnostics[0].code, Code::Unclosed);
}

#[test]
fn user_defines_replace_standard_ones() {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let game = sources.add_file(SourceFile::new("game.lud", r#"(game ("NewTurn"))"#));
    let library = sources.add_file(SourceFile::new("mine.def", r#"(define "SameTurn" False)"#));
    let description = Description::parse(&mut sources, game, &[library], &mut diagnostics);
    let expanded = description.expand(&Selection::default(), &mut sources, &mut diagnostics).unwrap();
    assert_eq!(expanded.game.to_string(), "(game (not False))");
}

#[test]
fn only_standard_defines_can_call_a_helper() {
    assert_eq!(expansion(r#"(regions "HomeRows")"#, ""), r#"(regions "HomeRows")"#);
    assert_eq!(codes(r#"(game ("HomeRows" Top 1))"#), [Code::UnknownDefine]);
    let given = expansion(r#"("BottomTopSetup" 1 "HomeRows" "Disc2")"#, "");
    assert!(given.starts_with(r#"(start {(place "HomeRows" (expand "#), "{given}");
}

#[test]
fn a_define_named_like_a_helper_does_not_replace_it() {
    let (call, own) = (r#"("BottomTopSetup" 1 "A" "B")"#, r#"(define "HomeRows" 7)"#);
    assert_eq!(expansion(&format!(r#"{call} "HomeRows""#), own), expansion(call, "") + " 7");
    assert_eq!(expansion(r#"("HomeRows")"#, &format!(r#"(define "HomeRows" {call})"#)), expansion(call, ""));
    assert_eq!(codes(&format!("(game {call}) {own}")), [Code::UnusedDefine]);

    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let game = sources.add_file(SourceFile::new("game.lud", format!(r#"(game {call} "HomeRows")"#)));
    let library = sources.add_file(SourceFile::new("mine.def", own));
    let description = Description::parse(&mut sources, game, &[library], &mut diagnostics);
    let expanded = description.expand(&Selection::default(), &mut sources, &mut diagnostics).unwrap();
    assert_eq!(expanded.game.to_string(), format!("(game {} 7)", expansion(call, "")));
}

#[test]
fn every_standard_define_is_documented_and_its_example_expands() {
    assert_eq!(standard_defines().len(), 164);
    for define in standard_defines() {
        assert!(define.example.contains(define.name));
        let doc = define.doc();
        let explained = |(_, number)| doc.contains(&format!("#{number}")) || doc.contains("same arguments");
        assert!(defines::parameters(define.source).all(explained), "{}", define.name);
        let supplied = r#"(define "Columns" 6) (define "PiecesOwnedBy" (score #1))"#;
        assert_eq!(codes(&format!("(game {}) {supplied}", define.example)), [], "{}", define.name);
    }
}

#[test]
fn nesting_is_refused_just_past_the_limit() {
    let nested = |depth: usize| format!("(game {}{})", "(a ".repeat(depth - 1), ")".repeat(depth - 1));
    assert_eq!(codes(&nested(limits::NESTING)), []);
    assert_eq!(codes(&nested(limits::NESTING + 1)), [Code::Limit]);
    assert_eq!(codes(&"(".repeat(500_000)), [Code::Limit]);
}

#[test]
fn runaway_expansion_is_refused() {
    let doubling = |body: &str| -> String {
        (0..60).map(|n| format!(r#"(define "D{n}" {})"#, body.replace('N', &format!("\"D{}\"", n + 1)))).collect()
    };
    for defines in [doubling("N N"), doubling("(N #1#1)"), r#"(define "D0" ("W" "W")) (define "W" (#1 #1))"#.into()] {
        assert!(codes(&format!(r#"(game ("D0" x)) {defines}"#)).contains(&Code::Limit));
    }
    assert_eq!(codes(&" ".repeat(limits::FILE_BYTES + 1)), [Code::Limit]);
}

#[test]
fn rendering_is_short_and_safe_for_a_terminal() {
    let outcome = load(&format!("(game {0} (\"\x1b[31m\") {0})", "1 ".repeat(5000)), &Selection::default());
    let shown = render(&outcome.diagnostics[0], &outcome.sources, Colour::Off);
    assert!(shown.len() < 1500 && shown.contains("␛[31m") && !shown.contains('\x1b'), "{shown}");
    assert!(render(&outcome.diagnostics[0], &outcome.sources, Colour::On).contains('\x1b'));
}

#[test]
fn a_fault_in_a_standard_define_is_blamed_on_the_call() {
    let outcome = load("(game\n  (\"IsEndTrack\"))", &Selection::default());
    let TermKind::Call { args, .. } = outcome.expanded.unwrap().game.kind else { unreachable!() };
    let error = Diagnostic::error(Code::InvalidValue, "too few operands").at(args[0].origin, "here");
    let json = serde_json::to_value(Message::new(&error, &outcome.sources)).unwrap();
    assert_eq!([&json["file"], &json["line"], &json["column"]].map(ToString::to_string), ["\"test.lud\"", "2", "3"]);
    let label = "here, inside the standard define \"IsEndTrack\", which is given no argument for `#1`";
    assert_eq!(json["labels"][0]["text"], label);
}

/// The sample after a few slips of the keyboard.
pub(crate) fn mutated_sample() -> impl Strategy<Value = String> {
    const SLIPS: [&str; 22] = [
        "", "", "(", ")", "{", "}", "<", ">", "\"", ":", ",", "#1", "~", "..", "*", "//", "\n", "\r", " ", "“", "\\",
        "\"Free\"",
    ];
    prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(&SLIPS[..])), 1..4).prop_map(
        |edits| {
            let mut text: Vec<char> = SAMPLE.chars().collect();
            for (place, removed, inserted) in edits {
                let at = place.index(text.len());
                text.splice(at..(at + removed).min(text.len()), inserted.chars());
            }
            text.into_iter().collect()
        },
    )
}

pub(crate) fn seeded() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_slip_gives_a_game_or_an_error_that_renders(text in mutated_sample()) {
        let outcome = load(&text, &Selection::default());
        prop_assert!(outcome.expanded.is_some() || outcome.diagnostics.iter().any(Diagnostic::is_error));
        for diagnostic in &outcome.diagnostics {
            prop_assert!(render(diagnostic, &outcome.sources, Colour::Off).contains("test.lud:"));
            prop_assert!(Message::new(diagnostic, &outcome.sources).place.line >= 1);
        }
    }
}
