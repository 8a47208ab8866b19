//! The finer points of sowing, track slides, lines, loops, enclosures, distances, cycles, dominoes and ranks.

use serde_json::{Value, json};

use crate::scene::{PITS, ROW, SQUARE, Scene};
use crate::table::Engine;

const FIVE: &str = r#"(board (square 5)) (piece "Disc" Each)"#;
/// A loop follows site 2.
const LANE: &str = r#"(board (rectangle 1 7) (track "Lane" {0 1 2 2 3 4 5 6})) (piece "Disc" Each)"#;
const EDGES: &str = r#"(board (square 3) use:Edge) (piece "Disc" Each)"#;

fn discs(first: &str, second: &str) -> String {
    format!(r#"(place "Disc1" (sites {{{first}}})) (place "Disc2" (sites {{{second}}}))"#)
}

fn sown(arguments: &str, seeds: u32) -> Scene {
    let play = format!("(move Select (from 0) (then (sow {arguments})))");
    let mut scene = Scene::new(PITS, &format!("(set Count {seeds} at:0)"), &play);
    scene.play("0");
    scene
}

fn slides(track: &str, clauses: &str) -> String {
    Scene::new(LANE, &discs("0", "5"), &format!(r#"(forEach Piece (move Slide "{track}" {clauses}))"#)).moves()
}

/// The sites of a region, or `pass` if it has none.
fn sites(equipment: &str, start: &str, region: &str) -> String {
    Scene::new(equipment, start, &format!("(move Select (from {region}))")).moves()
}

fn pivots(first: &str, second: &str, arguments: &str) -> String {
    let play = format!("(forEach Site (sites Board) (if (is Line {arguments}) (move Select (from (site)))))");
    Scene::new(ROW, &discs(first, second), &play).moves()
}

fn enclosed(first: &str, second: &str, arguments: &str) -> String {
    let play = format!("(move Add (to 3) (then (enclose {arguments})))");
    Scene::new(ROW, &discs(first, second), &play).play("3").board()
}

fn on_cycle(length: u32) -> String {
    let test = format!("(is Path Edge from:(site) P1 length:(exact {length}) closed:True)");
    let play = format!("(forEach Site (sites Board Edge) (if {test} (move Select (from Edge (site)))))");
    Scene::new(EDGES, r#"(place "Disc1" Edge (sites Board Edge))"#, &play).moves()
}

/// Where a domino may go, lying left to right, once the 1-2 has its 1 on 40, 41, 50 and 51, and its 2 to the right.
fn places_for(domino: &str) -> String {
    let lay = |name: &str, to: &str| {
        format!(r#"(do (move Add (piece (id "{name}") state:0) (to {to})) ifAfterwards:(is PipsMatch))"#)
    };
    let play = format!("(if (= 0 (count Moves)) {} {})", lay("Domino12", "40"), lay(domino, "(sites Empty)"));
    Scene::new("(board (square 10)) (dominoes upTo:3)", "", &play).play("40").moves()
}

/// The ranks after one move.
fn ranks(players: usize, start: &str, end: &str) -> Vec<f64> {
    let description = format!(
        r#"(game "Ranks" (players {players}) (equipment {{{SQUARE}}})
           (rules (start {{{start} (set Score Each 0)}}) (play (move Pass)) (end {{{end}}})))"#
    );
    let mut engine = Engine::load(&description, &[], &[]);
    engine.ask(&json!({"op": "start", "seed": 0}));
    let position: Value = serde_json::from_str(&engine.ask(&json!({"op": "play", "move": 0}))).unwrap();
    position["ranks"].as_array().unwrap().iter().map(|rank| rank.as_f64().unwrap()).collect()
}

#[test]
fn the_first_hole_may_be_served_first() {
    assert_eq!(sown("origin:True", 3).board(), "0:Seed 1:Seed 2:Seed");
    assert_eq!(sown("numPerHole:2 origin:True", 5).board(), "0:Seed*2 1:Seed*2 2:Seed");
}

#[test]
fn a_sowing_serves_no_more_holes_than_it_has_seeds() {
    assert_eq!(sown("numPerHole:0 sowEffect:(addScore P1 1)", 3).score(), 3);
    assert_eq!(sown("numPerHole:-1", 3).board(), "0:Seed*3");
}

#[test]
fn value_counts_down_by_holes_and_not_by_seeds() {
    assert_eq!(sown("numPerHole:2 sowEffect:(addScore P1 (value))", 5).score(), 12);
    assert_eq!(sown("apply:(addScore P1 (value)) origin:True", 3).score(), 2);
    assert_eq!(sown("apply:(addScore P1 (value)) skipIf:(= (to) 2)", 3).score(), 1);
}

#[test]
fn a_skipped_hole_has_no_effect() {
    assert_eq!(sown("sowEffect:(addScore P1 (to)) skipIf:(= (to) 2)", 3).score(), 10);
}

#[test]
fn the_hole_after_an_excluded_first_hole_is_served_unasked() {
    assert_eq!(sown("includeSelf:False skipIf:(= (to) 1)", 5).board(), "1:Seed 2:Seed 3:Seed 4:Seed 5:Seed");
    assert_eq!(sown("apply:(addScore P1 (+ 10 (to))) includeSelf:False", 6).score(), 10);
}

#[test]
fn skipping_every_hole_still_ends() {
    assert_eq!(sown("skipIf:True", 1).board(), "3:Seed");
    assert_eq!(sown("numPerHole:1 skipIf:True", 1).board(), "3:Seed");
}

#[test]
fn captures_go_back_as_far_as_the_first_hole_and_forward_once_round() {
    assert_eq!(sown("apply:(addScore P1 1) backtracking:True", 3).score(), 3);
    assert_eq!(sown("apply:(addScore P1 1) forward:True", 3).score(), 6);
}

#[test]
fn a_chain_of_captures_needs_its_condition_at_both_ends_of_each_link() {
    assert_eq!(sown("apply:(addScore P1 (to)) backtracking:(!= (to) 5)", 3).score(), 5);
    assert_eq!(sown("apply:(addScore P1 (to)) backtracking:(!= (to) 1)", 3).score(), 7);
}

#[test]
fn a_slide_along_a_track_may_end_on_what_blocks_it() {
    assert_eq!(slides("Lane", ""), "0-1 0-2 0-3 0-4 0-5");
    assert_eq!(slides("Lane", "(between (range 2 3))"), "0-2 0-3");
    assert_eq!(slides("Lane", "(to (apply if:(is Even (to))))"), "0-2 0-4");
}

#[test]
fn a_stop_ends_a_slide_along_a_track_unless_it_is_too_near() {
    assert_eq!(slides("Lane", "(to if:(= (to) 2))"), "0-1 0-2");
    assert_eq!(slides("Lane", "(between (range 3 4)) (to if:(= (to) 2))"), "0-3 0-4");
}

#[test]
fn a_slide_along_all_tracks_must_pass_a_loop() {
    assert_eq!(slides("AllTracks", ""), "0-3 0-4 0-5");
}

#[test]
fn a_line_may_have_gaps_or_run_one_way() {
    assert_eq!(pivots("0 2 5", "6", "3 through:(site) P1 contiguous:False"), "0 2 5");
    assert_eq!(pivots("0 1 2", "6", "3 through:(site) P1 useOpposites:False"), "0");
    assert_eq!(pivots("0 1 2 3", "6", "3 through:(site) exact:True if:(!= (to) 3)"), "0 1 2");
}

#[test]
fn a_line_of_one_is_always_exact() {
    assert_eq!(pivots("0 1 4", "6", "1 through:(site) P1 if:True"), "4");
}

#[test]
fn only_the_first_members_of_a_line_count_for_its_variety() {
    assert_eq!(pivots("0 1 2", "3", "2 through:(site) whats:{1 2} throughHowMuch:2"), "2 3");
}

#[test]
fn a_loop_has_an_inside_and_a_ring() {
    assert_eq!(sites(FIVE, &discs("6 7 8 11 13 16 17 18", "12"), "(sites Loop inside:True 1 7)"), "12");
    assert_eq!(sites(FIVE, &discs("6 7 8 11 13 16 17 18", "12"), "(sites Loop 1 7)"), "11 13 17 7");
    assert_eq!(sites(FIVE, &discs("6 7 8 11 16 17 18", "12"), "(sites Loop inside:True 1 7)"), "pass");
}

#[test]
fn a_loop_may_have_to_surround_an_owner() {
    assert_eq!(sites(FIVE, &discs("6 7 8 11 13 16 17 18", "12"), "(sites Loop inside:True surround:P2 1 7)"), "12");
    assert_eq!(sites(FIVE, &discs("6 7 8 11 13 16 17 18", "0"), "(sites Loop inside:True surround:P2 1 7)"), "pass");
}

#[test]
fn an_enclosed_group_may_take_in_some_empty_sites() {
    assert_eq!(enclosed("0", "1 2 4", "(between if:(is Enemy (who at:(between))))"), "0:Disc1 3:Disc1 4:Disc2");
    assert_eq!(
        enclosed("0 6", "2 4", "(between if:(is Enemy (who at:(between)))) numException:1"),
        "0:Disc1 3:Disc1 6:Disc1"
    );
    assert_eq!(
        enclosed("0", "2 4", "(between if:(is Enemy (who at:(between)))) numException:1"),
        "0:Disc1 3:Disc1 4:Disc2"
    );
}

#[test]
fn steps_go_round_what_blocks_them() {
    assert_eq!(
        sites(
            SQUARE,
            &discs("0", "1 4"),
            "(sites Distance (step Orthogonal (to if:(is Empty (to)))) from:0 (exact 4))"
        ),
        "8"
    );
}

#[test]
fn a_site_may_be_at_two_distances_in_a_row() {
    assert_eq!(
        sites(SQUARE, &discs("0", "8"), "(sites Distance (step All (to if:(is Empty (to)))) from:0 (exact 3))"),
        "2 5 6 7"
    );
    assert_eq!(
        sites(SQUARE, &discs("0", "8"), "(sites Distance (step All (to if:(is Empty (to)))) from:0 (exact 4))"),
        "pass"
    );
}

#[test]
fn among_several_cycles_a_length_is_only_a_bound() {
    assert_eq!(on_cycle(3), "pass");
    assert_eq!(on_cycle(8), "0 1 10 11 2 3 4 5 6 7 8 9");
    assert_eq!(on_cycle(4), "0 1 10 11 2 3 4 5 6 7 8 9");
}

#[test]
fn a_domino_after_the_first_must_lie_squarely_against_the_same_pips() {
    assert_eq!(places_for("Domino23"), "22 44 62");
    assert_eq!(places_for("Domino33"), "pass");
}

#[test]
fn players_who_lose_together_share_their_places() {
    assert_eq!(ranks(3, "", "(if True (result P1 Loss)) (if True (result P2 Loss))"), [2.5, 2.5, 1.0]);
    assert_eq!(
        ranks(4, "", "(if True (result P1 Loss)) (if True (result P2 Loss)) (if True (result P4 Loss))"),
        [3.0, 3.0, 1.0, 3.0]
    );
}

#[test]
fn the_last_team_comes_after_every_member_of_the_winning_one() {
    assert_eq!(
        ranks(4, "(set Team 1 {P1 P3}) (set Team 2 {P2 P4})", "(if True (result TeamMover Win))"),
        [1.0, 3.0, 1.0, 3.0]
    );
}
