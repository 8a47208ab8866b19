//! Holds the optimiser, and the shortcuts of playouts, to the plain evaluator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use self::mutator::{Dice, mutate};
use super::{Game, Loader, embedded};
use crate::engine::{Cx, Position};
use crate::state::{Chance, Register, digest};

#[path = "../../tests/suite/mutator.rs"]
mod mutator;

/// All that the rules can tell apart after a move.
fn outcome(cx: &Cx<'_>) -> u64 {
    let registers =
        [Register::LastFrom, Register::LastTo, Register::Counter, Register::Over].map(|register| cx.get(register));
    let seats: Vec<_> = cx.equipment().all_players().iter().map(|player| *cx.state.seat(player)).collect();
    digest((cx.situation_hash(), registers, seats, cx.state.stored_key()))
}

/// How many of the listed moves lead to each outcome.
fn outcomes(cx: &mut Cx<'_>, position: &Position) -> Option<BTreeMap<u64, usize>> {
    cx.restore(position);
    let heads = cx.legal_moves().ok()?.to_vec();
    let (moves, listed): (Vec<_>, _) = (heads.into_iter().map(|head| cx.list.to_owned(head)).collect(), cx.position());
    let mut outcomes = BTreeMap::new();
    for owned in &moves {
        cx.restore(&listed);
        cx.play_owned(owned).ok()?;
        *outcomes.entry(outcome(cx)).or_default() += 1;
    }
    Some(outcomes)
}

fn pick(cx: &mut Cx<'_>, position: &Position) -> u64 {
    cx.restore(position);
    cx.play_random_move().unwrap();
    outcome(cx)
}

/// Whether playouts reach no other outcome, and each of these unless they are very many.
fn picks_just(cx: &mut Cx<'_>, position: &Position, outcomes: &BTreeMap<u64, usize>) -> bool {
    const MOST_MOVES: usize = 200;
    let (moves, mut unseen) = (outcomes.values().sum::<usize>(), BTreeSet::from_iter(outcomes.keys()));
    for draw in 0..25 * moves.min(MOST_MOVES) {
        let outcome = pick(cx, position);
        if !unseen.remove(&outcome) && !outcomes.contains_key(&outcome) {
            return false;
        }
        if draw >= 6 && (unseen.is_empty() || moves > MOST_MOVES) {
            break;
        }
    }
    unseen.is_empty() || moves > MOST_MOVES
}

fn load_chance(cx: &mut Cx<'_>, draw: usize) {
    (cx.chance.loaded_dice, cx.chance.loaded_draw) = (vec![draw, draw / 2, draw / 3], Some(draw as u64));
}

fn load(name: &str, text: &[u8], optimise: bool) -> Game {
    let mut loader = Loader::new();
    loader.unoptimised = !optimise;
    loader.load(name, text).unwrap()
}

/// Compares the two evaluators at some of the positions of a random game.
fn compare(name: &str, text: &[u8], plies: &[usize]) -> Result<(), String> {
    let (fast, plain) = (load(name, text, true), load(name, text, false));
    let [mut fast, mut plain] = [&fast, &plain].map(|game| Cx::begin(game.rules(), Chance::seeded(7)).unwrap());
    for ply in 0..=plies[plies.len() - 1] {
        if fast.state.is_over() {
            break;
        }
        [&mut fast, &mut plain].into_iter().for_each(|cx| load_chance(cx, ply * 7 + 1));
        let position = fast.position();
        if plies.contains(&ply) {
            let listed = outcomes(&mut plain, &position).ok_or(format!("{name}: a fault at move {ply}"))?;
            if !outcomes(&mut fast, &position).is_some_and(|found| found.keys().eq(listed.keys())) {
                return Err(format!("{name}: other moves at move {ply}"));
            }
            if !picks_just(&mut fast, &position, &listed) {
                return Err(format!("{name}: a playout strays at move {ply}"));
            }
            fast.restore(&position);
        }
        fast.play_random_move().map_err(|fault| format!("{name}: {} at move {ply}", fault.message))?;
    }
    Ok(())
}

/// Plays the same seeds with and without the back end, in runs of several lengths.
fn compare_playouts(name: &str, text: &[u8], moves: usize) -> Result<(), String> {
    let game = load(name, text, true);
    let Some(playout) = (game.rules().back_end)(game.rules()) else { return Ok(()) };
    let [mut native, mut interpreted] = [(); 2].map(|()| Cx::begin(game.rules(), Chance::seeded(5)).unwrap());
    for run in [1, 2, 7].into_iter().cycle().take(moves * 3 / 10) {
        let faults = [native.guarded(|cx| playout(cx, run)), interpreted.guarded(|cx| cx.interpret_moves(run))];
        if faults.iter().all(Result::is_err) {
            break;
        }
        if faults.iter().any(Result::is_err) || native.position() != interpreted.position() {
            return Err(format!("{name}: the generated code strays by move {}", interpreted.get(Register::Moves)));
        }
        if native.state.is_over() {
            [&mut native, &mut interpreted].into_iter().for_each(|cx| cx.restart().unwrap());
        }
    }
    Ok(())
}

#[test]
fn generated_code_plays_our_games_as_the_interpreter_does() {
    for game in embedded::all() {
        assert_eq!(compare_playouts(game.name, game.contents, 3_000), Ok(()));
    }
}

/// Set `NUGARA_CASES` for a longer run.
#[test]
fn generated_code_plays_edited_games_as_the_interpreter_does() {
    let games: Vec<_> = embedded::all().into_iter().collect();
    let differs = |seed: u64| {
        let mut dice = Dice(seed);
        let game = &games[dice.below(games.len())];
        let text = mutate(std::str::from_utf8(game.contents).unwrap(), &mut dice);
        Loader::new().load(game.name, text.as_bytes()).ok()?.start(5).ok()?;
        Some(compare_playouts(&format!("seed {seed} of {}", game.name), text.as_bytes(), 200).err())
    };
    let cases = std::env::var("NUGARA_CASES").map_or(150, |cases| cases.parse().unwrap());
    let verdicts: Vec<Option<String>> = (0..cases).into_par_iter().filter_map(differs).collect();
    assert!(verdicts.len() as u64 > cases / 5);
    assert_eq!(verdicts.into_iter().flatten().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn our_games_play_alike_with_the_optimiser_on_and_off() {
    let plies: Vec<usize> = (0..120).step_by(3).collect();
    for game in embedded::all() {
        assert_eq!(compare(game.name, game.contents, &plies), Ok(()));
    }
}

#[test]
fn shapes_that_our_games_lack_play_alike_with_the_optimiser_on_and_off() {
    let drop = "(move Add (to (sites Board)) stack:True)";
    let step = "(forEach Piece (move Step Orthogonal (to if:(< (size Stack at:(to)) 3))))";
    let remember = "(move Add (to (sites Empty)) (then (remember Value (+ 1 (last To)))))";
    let cases = [
        ("(rectangle 1 7)", drop, "(is Line 4 byLevel:True)"),
        ("(rectangle 1 2)", drop, "(is Line 6 byLevel:True)"),
        ("(square 4)", &format!("(or {drop} {step})"), "(is Line 5 byLevel:True)"),
        ("(square 3)", &format!("(or {drop} {step})"), "(or (is Line 3 byLevel:True) (> (count Pieces Mover) 6))"),
        (
            "(square 5)",
            "(move Add (piece (if (is Empty 7) (next) -1)) (to (sites Empty)))",
            "(= (where \"Disc\" P1) 3)",
        ),
        ("(square 6)", remember, "(and (is In (last To) (values Remembered)) (is In 9 (sites (values Remembered))))"),
    ];
    for (board, moves, wins) in cases {
        let text = format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (play {moves}) (end (if {wins} (result Mover Win)))))"#
        );
        assert_eq!(compare(&text, text.as_bytes(), &Vec::from_iter(0..60)), Ok(()));
        assert_eq!(compare_playouts(&text, text.as_bytes(), 1_000), Ok(()));
    }
}

/// Descriptions that reach the shortcuts by which a playout picks a move without listing the others.
fn shortcuts() -> Vec<String> {
    let rows = r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))"#;
    let stacked = r#"(place Stack "Disc1" 0 count:3) (place Stack "Disc2" 1 count:3) (place Stack "Disc1" 4)"#;
    let crossed = r#"(place "Disc1" {27 36} state:1) (place "Disc1" {28 35} state:2)"#;
    let race = r#"(rectangle 2 8) (track "Track" "0,E,N,W" loop:True)) (dice d:4 num:2"#;
    let takes = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
    let ahead = "(trackSite Move steps:(count Pips))";
    let by_die = |from: &str| format!("(move (from {from}) (to (trackSite Move from:{from} steps:(pips))))");
    let rolled = |test: &str, moves: &str| format!("(do (if {test} (roll)) next:{moves})");
    let dice = |moves: &str| {
        let again = "(then (if (not (all DiceUsed)) (moveAgain)))";
        rolled("(not (is Prev Mover))", &format!("(forEach Die replayDouble:True if:(!= (pips) 0) {moves} {again})"))
    };
    let flanks = "(append (custodial (from (site)) (between if:(is Enemy (state at:(between)))
        (apply (and (add (piece 1 state:(mover)) (to (site))) (set State at:(between) (mover)))))
        (to if:(is Friend (state at:(to))))))";
    let hops = "(move Hop (between if:(is Occupied (between))) (to if:(and (is Empty (to)) (!= (from) (+ (to) 2)))))";
    let flies = "(move Hop (between before:9 after:9 if:(is Enemy (who at:(between)))) (to if:(is Empty (to))))";
    let step = "(move Step (to if:(is Empty (to))) (then (and (addScore Mover (score Next)) (set Var (score Mover)))))";
    let cases = [
        ("(square 9)", rows, "(forEach Piece (move Slide Orthogonal (to (apply if:(!= (to) 40)))))".into()),
        ("(square 10)", rows, format!("(priority (forEach Piece (move Slide {takes})) (move Pass))")),
        ("(square 13)", rows, format!("(forEach Piece (move Slide Orthogonal {takes}))")),
        ("(square 5)", rows, format!("(or (move Pass) (forEach Piece (or {{{hops} {flies} {step}}})))")),
        ("(hex 4)", rows, format!("(priority (forEach Piece {flies}) (forEach Piece (or {hops} {step})))")),
        ("(square 5)", rows, "(forEach Site (sites Occupied by:Mover) (move Slide (from (site))))".into()),
        (
            "(square 5)",
            rows,
            format!("(do (set Var (count Sites in:(sites To (forEach Piece {step})))) next:(forEach Piece {step}))"),
        ),
        ("(square 8)", crossed, format!("(forEach Site (sites Empty) {flanks})")),
        ("(square 4)", stacked, "(forEach Piece (move Step (from (from) level:(level)) (to if:True)))".into()),
        (
            race,
            rows,
            rolled(
                "True",
                &format!(
                    "(forEach Piece (if (is Even {ahead}) (move (from) (to {ahead} if:(!= (to) 6) (apply (addScore Mover 1)))) (if (= {ahead} 9) (move Remove (from)))))"
                ),
            ),
        ),
        (race, stacked, dice(&format!("(forEach Site (sites Occupied by:Mover) {})", by_die("(site)")))),
        (race, stacked, dice(&format!("(forEach Piece {})", by_die("(from)")))),
        (
            race,
            stacked,
            rolled("(is Even (count Moves))", &format!("(forEach Piece (forEach Die {}))", by_die("(from)"))),
        ),
    ];
    let text = |(board, start, moves): (&str, &str, String)| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (start {{{start}}}) (play {moves}) (end (if (no Pieces Next) (result Mover Win)))))"#
        )
    };
    cases.map(text).into()
}

#[test]
fn shortcuts_of_playouts_play_as_the_plain_rules_do() {
    shortcuts().par_iter().for_each(|text| {
        assert_eq!(compare(text, text.as_bytes(), &Vec::from_iter((0..40).step_by(4))), Ok(()));
        assert_eq!(compare_playouts(text, text.as_bytes(), 1_000), Ok(()));
        assert_picks_evenly(text, text.as_bytes(), 6);
    });
}

#[test]
fn playouts_pick_every_legal_move_equally_often() {
    for game in embedded::all() {
        let sites = load(game.name, game.contents, true).rules().equipment.board().len();
        assert_picks_evenly(game.name, game.contents, if sites > 9 { 26 } else { 2 });
    }
}

fn assert_picks_evenly(name: &str, text: &[u8], after_moves: usize) {
    const DRAWS_PER_MOVE: usize = 120;
    let loaded = load(name, text, true);
    let mut cx = Cx::begin(loaded.rules(), Chance::seeded(3)).unwrap();
    (0..after_moves).for_each(|_| cx.play_random_move().unwrap());
    load_chance(&mut cx, 1);
    let position = cx.position();
    let listed = outcomes(&mut cx, &position).unwrap();
    let mut drawn = BTreeMap::<u64, usize>::new();
    for _ in 0..DRAWS_PER_MOVE * listed.values().sum::<usize>() {
        *drawn.entry(pick(&mut cx, &position)).or_default() += 1;
    }
    assert!(drawn.keys().eq(listed.keys()), "{name}");
    for (&moves, &times) in listed.values().zip(drawn.values()) {
        let expected = (moves * DRAWS_PER_MOVE) as f64;
        assert!((times as f64 - expected).abs() < 4.5 * expected.sqrt(), "{name}: {times} for {expected}");
    }
}

/// Set `NUGARA_LIBRARY` to a folder of Ludii's games to compare every one that is known to conform.
#[test]
fn conforming_games_play_alike_with_the_optimiser_on_and_off() {
    let Some(library) = std::env::var_os("NUGARA_LIBRARY") else { return };
    let differs = |name: &str| {
        let text = std::fs::read(Path::new(&library).join(format!("{name}.lud"))).unwrap();
        compare(name, &text, &[1, 8, 31, 90]).and_then(|()| compare_playouts(name, &text, 600)).err()
    };
    let list = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conforming.txt")).unwrap();
    assert_eq!(list.par_lines().filter_map(differs).inspect(|fault| eprintln!("{fault}")).count(), 0);
}
