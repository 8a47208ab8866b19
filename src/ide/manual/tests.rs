//! Every example in the reference compiles, inside a small game that is built round it.

use std::sync::Arc;

use crate::bind::{Bound, Form, Value};
use crate::diagnostic::Code;
use crate::expand::{TermKind, standard_defines};
use crate::game::{Game, Loader, Report};
use crate::ide::Document;
use crate::ide::wanted::Inquiry;
use crate::ludemes::table::index;

const BOARD: &str = r#"(board (square 8) (track "Track" "0,E,N1,W" loop:True))"#;
const PLAYERS: &str = "(players 2)";
const PIECE: &str = r#"(piece "Spare" Each)"#;
const START: &str = "(start (set Score Each 0))";
const PLAY: &str = "(move Add (to (sites Empty)))";
const END: &str = "(end (if (is Full) (result Mover Win)))";

/// For each type, the part of the small game to replace, and what with. `@` stands for the example.
const HOSTS: &[(&str, &str, &str)] = &[
    ("moves", PLAY, "@"),
    ("boolean", END, "(end (if @ (result Mover Win)))"),
    ("int", PLAY, "(set Var @)"),
    ("sites", PLAY, "(move Add (to @))"),
    ("item", PIECE, "@"),
    ("item", BOARD, "@"),
    ("end rule", END, "(end @)"),
    ("end condition", END, "(end @)"),
    ("end", END, "@"),
    ("start rule", START, "(start @)"),
    ("start", START, "@"),
    ("then", PLAY, "(move Pass @)"),
    ("graph", BOARD, "(board @)"),
    ("track", BOARD, "(board (square 8) @)"),
    ("range of values", BOARD, "(board (square 8) @)"),
    ("phase", "phases:{", "phases:{@"),
    ("float", END, "(end (if (is Full) (payoffs {(payoff P1 @) (payoff P2 0)})))"),
    ("ints", PLAY, "(set Var (size Array @))"),
    ("range", PLAY, "(move Slide (between @))"),
    ("direction", PLAY, "(move Slide @)"),
    ("from clause", PLAY, "(move Select @)"),
    ("between clause", PLAY, "(move Slide @)"),
    ("to clause", PLAY, "(move Slide @)"),
    ("apply clause", PLAY, "(move Slide (to @))"),
    ("rotations", PLAY, "(move Add (to (sites Empty) @))"),
    ("piece clause", PLAY, "(move Add @ (to (sites Empty)))"),
    ("player", PLAY, "(set Score @ 1)"),
    ("step", PLAY, "(set Var (count Steps @ 0 1))"),
    ("walk", PLAY, "(move Leap @ (to))"),
    ("result", END, "(end (if (is Full) @))"),
    ("score", END, "(end (if (is Full) (byScore {@})))"),
    ("payoff", END, "(end (if (is Full) (payoffs {@})))"),
    ("polygon", BOARD, "(board (square @))"),
    ("dimension", BOARD, "(board (square @))"),
    ("fixed float", BOARD, "(board (shift @ 0 (square 3)))"),
    ("pair", PIECE, r#"(map "Other" {@})"#),
    ("flips", PIECE, r#"(piece "Spare" Each @)"#),
    ("path", PIECE, r#"(tile "Spare" numSides:4 {@})"#),
    ("card", PIECE, "(deck cardsBySuit:1 {@})"),
    ("count of a piece", START, "(start (place Random {@} 0))"),
    ("meta", START, "@"),
    ("meta rule", START, "(meta @)"),
    ("play", "(play (move Pass))", "@"),
    ("next phase", "(nextPhase)", "@"),
    ("players", PLAYERS, "@"),
    ("player with a direction", PLAYERS, "(players {@ @})"),
    ("mode", PLAYERS, "(players 2) @"),
    ("hint", PIECE, "(hints {@})"),
];

/// What some examples need besides, which would change the others.
const EXTRAS: [&str; 4] = ["", "(deck)", "(dominoes)", r#"(tile "Tile" numSides:4 {(path from:0 to:2 colour:1)})"#];

/// The defines that some standard ones call, and that a game must supply.
const LEFT_TO_THE_GAME: &str = r#"(define "Columns" 8) (define "PiecesOwnedBy" (count in:(sites #1)))"#;

fn equipment(extra: &str) -> String {
    format!(
        r#"(equipment {{
            {BOARD} {PIECE} {extra} (hand Each) (dice num:2)
            (piece "Disc" Each (move Step (to if:(is Empty (to))))) (piece "King" Each)
            (piece "Counter" Each) (piece "DoubleCounter" Each)
            (regions P1 (sites Bottom)) (regions P2 (sites Top)) (map {{(pair P1 0) (pair P2 1)}})
        }})"#
    )
}

fn rules() -> String {
    let phases = format!(r#"(phase "Opening" (play {PLAY})) (phase "Movement" (play (move Pass)) (nextPhase))"#);
    format!("(rules {START} phases:{{{phases}}} {END})")
}

/// The games in which to try an example of one type.
fn hosts(noun: &str, example: &str, extras: &[&str]) -> impl Iterator<Item = String> {
    let game = |equipment: &str, rules: &str| format!(r#"(game "Example" {PLAYERS} {equipment} {rules})"#);
    let in_match = |games: &str| format!(r#"(match "Example" {games} (end (if (= (count Trials) 3) (byScore))))"#);
    let puzzle = |start: &str, play: &str| {
        let equipment = "(equipment {(board (square 4) (values Cell (range 0 4))) (regions {Rows})})";
        format!(
            r#"(game "Example" (players 1) {equipment} (rules {start} (play {play}) (end (if (is Solved) (result P1 Win)))))"#
        )
    };
    let whole = match noun {
        "games" => Some(in_match(example)),
        "subgame" => Some(in_match(&format!("(games {example})"))),
        "moves" => Some(puzzle("", example)),
        "boolean" => Some(puzzle("", &format!("(satisfy {{(all Different) {example}}})"))),
        "start rule" => Some(puzzle(&format!("(start {example})"), "(satisfy (all Different))")),
        "game" => Some(example.to_owned()),
        "equipment" => Some(game(example, &rules())),
        "rules" => Some(game(&equipment(""), example)),
        _ => None,
    };
    let parts = extras.iter().flat_map(move |extra| {
        let hosts = HOSTS.iter().filter(move |(own, ..)| noun == *own);
        hosts.map(move |(_, old, new)| game(&equipment(extra), &rules()).replacen(old, &new.replace('@', example), 1))
    });
    parts.chain(whole)
}

fn compile(text: &str) -> Result<Game, Report> {
    let loader = Loader::new();
    loader.read("example.lud", text.as_bytes()).compile(&loader.selection)
}

fn uses(bound: &Bound, form: &Form) -> bool {
    match &bound.value {
        Value::Call(call) => std::ptr::eq(call.form, form) || call.args.iter().any(|arg| uses(arg, form)),
        Value::List(items) => items.iter().any(|item| uses(item, form)),
        Value::Alternative(_, inner) => uses(inner, form),
        _ => false,
    }
}

fn fault(form: &'static Form, example: &str) -> Option<String> {
    let noun = (form.returns)().noun;
    let mut faults = Vec::new();
    for text in hosts(noun, example, &EXTRAS) {
        faults.push(match compile(&text) {
            Ok(game) if !uses(&game.loaded.compiled.written, form) => "it is read as another form".to_owned(),
            Ok(game) if game.loaded.warnings.diagnostics.iter().all(|warning| warning.code == Code::Quirk) => {
                return None;
            }
            Ok(game) => game.loaded.warnings.message().to_owned(),
            Err(report) => report.message().to_owned(),
        });
    }
    Some(faults.into_iter().next().unwrap_or_else(|| format!("HOSTS has no place for <{noun}>")))
}

#[test]
fn every_ludeme_has_a_summary_and_examples_that_compile() {
    let mut faults = Vec::new();
    for signature in index().signatures().iter().filter(|signature| signature.spelling == signature.form.spellings[0]) {
        let (form, name) = (signature.form, format!("{} <{}>", signature.spelling, signature.returns.noun));
        if form.summary().is_empty() || form.examples().next().is_none() {
            faults.push(format!("{name}: no summary or no example"));
        }
        faults.extend(
            form.examples().filter_map(|example| Some(format!("{name}: {example}: {}", fault(form, example)?))),
        );
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The types that the call of a define may have, going by the head of its body.
fn nouns(call: &str) -> Vec<&'static str> {
    let document = Document::new("", call.into(), Arc::default());
    match Inquiry::new(&document).outline(&document, &document.tree.nodes[0], 8) {
        TermKind::Call { head, .. } => {
            let returned = |noun: &&str| index().with_head(&head.text).iter().any(|form| form.returns.noun == *noun);
            HOSTS.iter().map(|(noun, ..)| *noun).chain(["equipment", "rules"]).filter(returned).collect()
        }
        _ => HOSTS.iter().rev().map(|(noun, ..)| *noun).collect(),
    }
}

#[test]
fn the_example_of_every_standard_define_calls_it_and_compiles() {
    let is_sound = |text: String| {
        let game = compile(&(text + LEFT_TO_THE_GAME));
        game.is_ok_and(|game| game.loaded.warnings.diagnostics.iter().all(|warning| warning.code != Code::UnknownName))
    };
    let faulty = standard_defines().iter().filter(|define| {
        let mut games = nouns(define.example).into_iter().flat_map(|noun| hosts(noun, define.example, &[""]));
        !define.example.contains(&format!("\"{}\"", define.name)) || !games.any(is_sound)
    });
    assert_eq!(faulty.map(|define| define.example).collect::<Vec<_>>(), [""; 0]);
}
