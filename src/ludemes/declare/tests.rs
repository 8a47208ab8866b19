//! The macros and the binder, over the sample language.

use std::sync::LazyLock;

use super::sample::{self, Bool, Int, Ints, Moves, Outcome, Region};
use super::{Arg, Later};
use crate::bind::{self, Bound, Index, Value};
use crate::compile::Builder;
use crate::diagnostic::{Code, Colour, Diagnostic, render};
use crate::expand::{Description, Selection, Term, TermKind};
use crate::limits;
use crate::source::{SourceFile, Sources};

static INDEX: LazyLock<Index> = LazyLock::new(|| Index::new(sample::LUDEMES));

/// The expander wants a game, so a snippet is read as the argument of one.
const OPENING: &str = "(game\n";

fn read(snippet: &str) -> (Term, Sources) {
    let mut sources = Sources::default();
    let file = sources.add_file(SourceFile::new("test.lud", format!("{OPENING}{snippet}\n)")));
    let diagnostics = &mut Vec::new();
    let description = Description::parse(&mut sources, file, &[], diagnostics);
    let game = description.expand(&Selection::default(), &mut sources, diagnostics).expect("the snippet expands").game;
    let TermKind::Call { mut args, .. } = game.kind else { panic!("{diagnostics:?}") };
    (args.remove(0), sources)
}

fn check<T: Arg>(snippet: &str) -> (Option<Bound>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    (bind::bind(&INDEX, &read(snippet).0, T::TYPE, &mut diagnostics), diagnostics)
}

fn try_lower<T: Arg>(snippet: &str) -> Result<T, Vec<Diagnostic>> {
    let (bound, diagnostics) = check::<T>(snippet);
    let mut builder = Builder::default();
    let lowered = Later::<T>::new(bound.ok_or(diagnostics)?).lower(&mut builder);
    lowered.map_err(|error| [error].into_iter().chain(builder.diagnostics).collect())
}

fn lower<T: Arg>(snippet: &str) -> T {
    try_lower(snippet).unwrap_or_else(|errors| panic!("{snippet}: {errors:?}"))
}

fn blamed<'a>(snippet: &'a str, diagnostic: &Diagnostic) -> &'a str {
    let span = diagnostic.labels[0].origin.span;
    &snippet[span.start as usize - OPENING.len()..span.end as usize - OPENING.len()]
}

fn only<T: Arg>(snippet: &str) -> Diagnostic {
    let (_, mut diagnostics) = check::<T>(snippet);
    assert_eq!(diagnostics.len(), 1, "{snippet}: {diagnostics:#?}");
    diagnostics.remove(0)
}

/// The snippet has one fault, and its fix gives `mended`, which has none.
#[track_caller]
fn mends<T: Arg>(snippet: &str, code: Code, mended: &str) {
    let diagnostic = only::<T>(snippet);
    assert_eq!(diagnostic.code, code, "{diagnostic:#?}");
    let fix = diagnostic.fix.as_ref().unwrap_or_else(|| panic!("no fix in {diagnostic:#?}"));
    let mut text = format!("{OPENING}{snippet}");
    text.replace_range(fix.origin.span.range(), &fix.replacement);
    assert_eq!(&text[OPENING.len()..], mended);
    assert_eq!(check::<T>(mended).1, []);
}

#[track_caller]
fn blames<T: Arg>(snippet: &str, code: Code, culprit: &str) {
    let diagnostic = only::<T>(snippet);
    assert_eq!((diagnostic.code, blamed(snippet, &diagnostic)), (code, culprit), "{diagnostic:#?}");
}

#[test]
fn expected_type_picks_among_forms_of_one_head() {
    assert_eq!(lower::<Int>("(if True (to) 2)").0, "int true to 2");
    assert_eq!(lower::<Moves>("(if True (moveAgain))").0, "moves true again None");
    assert_eq!(lower::<Moves>("(move Add (to) count:(to))").0, "move Add None None Some(\"to\") None");
}

#[test]
fn arguments_take_the_earliest_slots_that_leave_room_for_the_rest() {
    assert_eq!(lower::<Int>("(span 1)").0, "None None 1");
    assert_eq!(lower::<Int>("(span 1 2)").0, "Some(1) None 2");
    assert_eq!(lower::<Int>("(span 1.5 End)").0, "None Some(1.5) -2");
    assert_eq!(lower::<Int>("(span Off 2 Infinity)").0, "Some(-1) Some(2.0) 1000000000");
}

#[test]
fn labels_pick_among_the_alternatives_of_a_choice() {
    assert_eq!(lower::<Int>("(count at:3 by:Next)").0, "count None Some(\"at 3\") Some(\"Next\")");
    assert_eq!(lower::<Int>("(count Pieces Edge \"x\" by:1)").0, "count Pieces Some(Edge) Some(\"x\") Some(\"1\")");
    assert_eq!(lower::<Int>("(count in:(sites {1 2}))").0, "count None Some(\"in 1,2\") None");
}

#[test]
fn one_item_or_a_list() {
    assert_eq!(lower::<Moves>("(remove 1)").0, "1");
    assert_eq!(lower::<Moves>("(remove {1 (last To)})").0, "last To,1");
}

#[test]
fn later_arguments_are_lowered_as_often_as_asked() {
    assert_eq!(lower::<Ints>("(repeat 2 (mover))").0, "mover,mover");
    assert_eq!(lower::<Ints>("(repeat 0 (/ 1 0))").0, "");
}

#[test]
fn every_failing_argument_is_reported_at_its_call() {
    let snippet = "(+ (+ {(/ 1 0) 5 (/ 2 0)}) (/ 3 0))";
    let errors = try_lower::<Int>(snippet).err().expect("it divides by zero");
    let places: Vec<&str> = errors.iter().map(|error| blamed(snippet, error)).collect();
    assert_eq!(places, ["(/ 1 0)", "(/ 2 0)", "(/ 3 0)"]);
}

#[test]
fn what_ludii_tolerates_binds() {
    assert_eq!(lower::<Bool>("(equals (add 1 2) 3)").0, "1+2=3");
    assert_eq!(lower::<Bool>("(and TRUE (is empty cell 1))").0, "true&is Empty Some(Cell) 1");
    mends::<Outcome>("(result Mover win)", Code::WrongCase, "(result Mover Win)");
    mends::<Bool>("(and true False)", Code::WrongCase, "(and True False)");
    assert_eq!(only::<Bool>("(and {if:True False})").code, Code::IgnoredLabel);
}

#[test]
fn slips_in_spelling_are_mended() {
    mends::<Region>(
        "(intersecton (sites Top) (sites Left))",
        Code::UnknownLudeme,
        "(intersection (sites Top) (sites Left))",
    );
    mends::<Region>("(site Top)", Code::UnknownLudeme, "(sites Top)");
    mends::<Int>("(move)", Code::UnknownLudeme, "(mover)");
    mends::<Int>("(sit)", Code::UnknownLudeme, "(site)");
    mends::<Region>("(sits Top)", Code::UnknownLudeme, "(sites Top)");
    mends::<Bool>("(isEmpty 1)", Code::UnknownLudeme, "(is Empty 1)");
    mends::<Bool>("(is Emtpy 1)", Code::UnknownKeyword, "(is Empty 1)");
    mends::<Outcome>("(result Mover WIN)", Code::UnknownKeyword, "(result Mover Win)");
    mends::<Region>("(forEach (sites Top) iff:True)", Code::UnknownLabel, "(forEach (sites Top) if:True)");
    mends::<Int>("(count ta:1)", Code::UnknownLabel, "(count at:1)");
}

#[test]
fn labels_are_added_and_removed() {
    mends::<Region>("(forEach (sites Top) True)", Code::MissingLabel, "(forEach (sites Top) if:True)");
    mends::<Region>(
        "(forEach (sites Top) if (is Empty 1))",
        Code::MissingLabel,
        "(forEach (sites Top) if: (is Empty 1))",
    );
    mends::<Bool>("(is Empty at:1)", Code::UnknownLabel, "(is Empty 1)");
}

#[test]
fn brackets_are_added_and_removed() {
    mends::<Bool>("(is Empty to)", Code::WrongBrackets, "(is Empty (to))");
    mends::<Bool>("(is In last To (sites Top))", Code::WrongBrackets, "(is In (last To) (sites Top))");
    mends::<Outcome>("(result (Mover) Win)", Code::WrongBrackets, "(result Mover Win)");
    mends::<Bool>("(and True False (is Empty 1))", Code::WrongBrackets, "(and {True False (is Empty 1)})");
    mends::<Region>("(sites 3)", Code::WrongBrackets, "(sites {3})");
    mends::<Bool>("(is Empty {3})", Code::WrongBrackets, "(is Empty 3)");
    mends::<Bool>("(and {is Empty 1 True})", Code::WrongBrackets, "(and {(is Empty 1) True})");
    blames::<Bool>("(and {(= 1) 2})", Code::WrongBrackets, "2");
    blames::<Bool>("(= (count at:1 2))", Code::WrongBrackets, "2");
    blames::<Bool>("(and (= 1) 2 True)", Code::WrongBrackets, "2");
}

#[test]
fn a_fix_never_drops_a_comment() {
    assert_eq!(only::<Bool>("(and True // one\n False True)").fix, None);
}

#[test]
fn wrong_types_are_converted() {
    mends::<Int>("(+ 1 Mover)", Code::WrongType, "(+ 1 (mover))");
    blames::<Int>("(+ 1 P1)", Code::WrongType, "P1");
    mends::<Int>("(+ 1 \"2\")", Code::WrongType, "(+ 1 2)");
    mends::<Outcome>("(result (mover) Win)", Code::WrongType, "(result Mover Win)");
    mends::<Bool>("(is In 1 (last To))", Code::WrongType, "(is In 1 (sites {(last To)}))");
    mends::<Moves>("(add (sites Empty))", Code::WrongType, "(add (to (sites Empty)))");
    mends::<Moves>("(add (to) (moveAgain))", Code::WrongType, "(add (to) (then (moveAgain)))");
}

#[test]
fn one_mistake_gives_one_error_on_the_smallest_term() {
    blames::<Bool>("(and True (= (sites Top) 3))", Code::WrongType, "(sites Top)");
    blames::<Region>("(sites {1 2 \"x\" 4})", Code::WrongType, "\"x\"");
    blames::<Int>("(+ 1 (if True (moveAgain) (moveAgain)))", Code::WrongType, "(if True (moveAgain) (moveAgain))");
    blames::<Outcome>("(result Mover)", Code::MissingArgument, "(result Mover)");
    blames::<Int>("(+ 1)", Code::MissingArgument, "(+ 1)");
    blames::<Outcome>("(result)", Code::MissingArgument, "(result)");
    blames::<Outcome>("(result Mover Win 1 2)", Code::SurplusArgument, "1");
    blames::<Outcome>("(result Win Mover)", Code::ArgumentOrder, "Mover");
    blames::<Moves>("(if ((= 1 2) and (= 3 4)) (moveAgain))", Code::InfixOperator, "and");
    blames::<Bool>("(is Purple 1 2 3)", Code::UnknownKeyword, "Purple");
    blames::<Bool>("(and True (banana 1))", Code::UnknownLudeme, "banana");
    assert_eq!(only::<Int>("(count by:1 at:2)").message, "`at:` must come before `by:` in `count`");
    assert_eq!(only::<Int>("(count by:1 by:2)").message, "`by:` is given twice");
}

#[test]
fn independent_mistakes_are_all_found() {
    let snippet = "(or (ad (to (sites Tpo) iff:(is Empty Mover))) (if (banana (lats To)) (remove)))";
    let errors = check::<Moves>(snippet).1;
    let places: Vec<&str> = errors.iter().map(|error| blamed(snippet, error)).collect();
    assert_eq!(places, ["ad", "Tpo", "iff", "Mover", "banana", "lats", "(remove)"]);
}

#[test]
fn what_the_expander_reported_is_not_reported_again() {
    for snippet in ["(+ 1 (\"Nowhere\"))", "(+ (\"Nowhere\"))", "(mover (\"Nowhere\"))", "(last (\"Nowhere\"))"] {
        let (bound, diagnostics) = check::<Int>(snippet);
        assert!(bound.is_none());
        assert_eq!(diagnostics, [], "{snippet}");
    }
    blames::<Int>("(+ (\"Nowhere\") (movr))", Code::UnknownLudeme, "movr");
}

#[test]
fn the_deepest_nesting_is_checked_and_explained() {
    let depth = limits::NESTING - 5;
    let nested = move |innermost| format!("{}{innermost}{}", "(+ 1 ".repeat(depth), ")".repeat(depth));
    let run = move || {
        assert!(matches!(check::<Int>(&nested("(mover)")).0, Some(Bound { value: Value::Call(_), .. })));
        blames::<Int>(&nested("(movr)"), Code::UnknownLudeme, "movr");
    };
    // The stack that the library's documentation asks for.
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn long_runs_of_arguments_are_explained() {
    assert_eq!(only::<Region>("(sites 0..999)").code, Code::WrongBrackets);
    let (bound, errors) = check::<Bool>(&format!("(and {{{}}})", "(is Emtpy 1) ".repeat(50_000)));
    assert!(bound.is_none());
    assert!(errors.len() >= 20 && errors.iter().all(|error| error.code == Code::UnknownKeyword));
}

#[test]
fn a_partial_call_tells_what_may_follow() {
    let next = |snippet: &str, ty| {
        let TermKind::Call { head, args } = read(snippet).0.kind else { panic!("{snippet} is not a call") };
        INDEX.next(&head.text, &args, ty).iter().map(|next| next.place.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(next("(is)", None), ["Empty", "Occupied", "In"]);
    assert_eq!(next("(is Empty)", None), ["[<site type>]", "<int>"]);
    assert_eq!(next("(if (is Emp))", Some(Moves::TYPE)), ["<moves>"]);
    assert_eq!(next("(count at:1)", None), ["[by:<role> | by:<int>]"]);
}

#[test]
fn a_declaration_documents_itself() {
    let mover = INDEX.with_head("mover")[0].form;
    assert_eq!(mover.summary(), "The player to move.");
    assert_eq!(mover.examples().collect::<Vec<_>>(), ["(mover)"]);
    let count = INDEX.with_head("count")[1];
    assert_eq!(
        count.synopsis(),
        "(count Pieces [<site type>] [at:<int> | in:<sites> | <string>] [by:<role> | by:<int>])"
    );
    assert_eq!(count.form.slots[0].documentation(), "The type of site.");
    assert_eq!(INDEX.with_head("remove")[0].form.slots[0].name(), "sites");
}

#[test]
fn messages_read_well() {
    let snippets = [
        "(remve 1)",
        "(add (to (sites Emty)))",
        "(add (to if:(is Purple 1)))",
        "(add (to) cuont:1)",
        "(add (to) 1)",
        "(move Add count:1)",
        "(moveAgain 1)",
        "(add count:1 (to))",
        "(remove (sites Top))",
        "(remove P1)",
        "(remove three)",
        "(or (moveAgain) (moveAgain) (moveAgain))",
        "(if (= (count at:1 2)) (moveAgain))",
        "(add (to (sites Top) (then (moveAgain))))",
        "(if (is 1) (moveAgain))",
        "(if (is In \"a\" \"b\" \"c\") (moveAgain))",
        "(if (and {true if:False}) (moveAgain))",
    ];
    let printed = snippets.map(|snippet| {
        let ((term, sources), mut diagnostics) = (read(snippet), Vec::new());
        bind::bind(&INDEX, &term, Moves::TYPE, &mut diagnostics);
        diagnostics.iter().map(|diagnostic| render(diagnostic, &sources, Colour::Off)).collect::<String>()
    });
    insta::assert_snapshot!(printed.join("\n"));
}
