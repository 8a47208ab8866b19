//! What the standard defines do, family by family.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::program::{Saved, nugara};
use crate::scene::{ROW, SQUARE, Scene, rules};
use crate::table::Engine;

/// Sites 0 to 4 are the bottom row.
const FIVE_BY_FIVE: &str = r#"(board (square 5)) (piece "Disc" Each)"#;
const SCORE_ONE: &str = "(then (addScore Mover 1))";
const SCORE_TEN: &str = "(then (addScore Mover 10))";

/// The start rules that put each player's discs on these sites.
fn discs(first: &str, second: &str) -> String {
    format!(r#"(place "Disc1" (sites {{{first}}})) (place "Disc2" (sites {{{second}}}))"#)
}

fn each_disc(equipment: &str, start: &str, moves: &str) -> Scene {
    Scene::new(equipment, start, &format!(r#"(forEach Piece "Disc" {moves})"#))
}

/// The position in which a description starts.
fn opening(description: &str) -> Value {
    serde_json::from_str(&Engine::load(description, &[], &[]).ask(&json!({"op": "start"}))).unwrap()
}

/// A field of each first move, in the order in which they are listed.
fn first_moves(description: &str, field: &str) -> Vec<String> {
    let position = opening(description);
    position["moves"].as_array().unwrap().iter().filter_map(|legal| legal[field].as_str()).map(String::from).collect()
}

#[test]
fn a_short_hop_takes_the_kind_of_piece_that_it_names() {
    let start = discs("2 3", "4");
    let mut enemy = each_disc(ROW, &start, &format!(r#"("HopCapture" ~ ~ {SCORE_ONE})"#));
    assert_eq!(enemy.moves(), "3-5");
    assert_eq!((enemy.play("3-5").board(), enemy.score()), ("2:Disc1 5:Disc1".into(), 1));
    let mut friend = each_disc(ROW, &start, r#"("HopFriendCapture" Orthogonal)"#);
    assert_eq!(friend.moves(), "3-1");
    assert_eq!(friend.play("3-1").board(), "1:Disc1 4:Disc2");
    let (equipment, start) = (format!(r#"{ROW} (piece "Counter" Each)"#), discs("3", "4") + r#"(place "Counter2" 2)"#);
    assert_eq!(each_disc(&equipment, &start, r#"("HopOnlyCounters")"#).moves(), "3-1");
}

#[test]
fn a_long_hop_reaches_as_far_as_the_board_has_rows() {
    let wide = r#"(board (rectangle 2 9)) (piece "Disc" Each)"#;
    let moves = |hurdle, call| each_disc(wide, &discs("0", hurdle), call).moves();
    assert_eq!(moves("3", r#"("HopCaptureDistance")"#), "0-4 0-5 0-6");
    assert_eq!(moves("4", r#"("HopCaptureDistance")"#), "pass");
    assert_eq!(moves("1 2", r#"("HopCaptureDistance")"#), "pass");
    assert_eq!(moves("1 2", r#"("HopCaptureDistance" ~ ~ (range 1 2))"#), "0-3 0-4 0-5");
}

#[test]
fn a_piece_that_awaits_removal_is_hopped_only_by_the_hops_that_allow_it() {
    let moves_back = |call: &str| {
        let first = r#"(forEach Piece ("HopInternationalDraughtsStyle" ~ (then (moveAgain))))"#;
        let play = format!(r#"(if ("SameTurn") (forEach Piece {call}) {first})"#);
        Scene::new(FIVE_BY_FIVE, &discs("0", "6"), &play).play("0-12").moves()
    };
    assert_eq!(moves_back(r#"("HopCaptureDistance")"#), "12-0");
    assert_eq!(moves_back(r#"("HopDiagonalSequenceCapture")"#), "12-0");
    assert_eq!(moves_back(r#"("HopCaptureDistanceNotAlreadyHopped")"#), "pass");
    assert_eq!(moves_back(r#"("HopInternationalDraughtsStyle")"#), "pass");
    assert_eq!(moves_back(r#"("HopDiagonalSequenceCaptureAgain")"#), "pass");
}

fn sequence(directions: &str, arguments: &str, start: &str) -> Scene {
    let call = |ending| format!(r#"("Hop{directions}SequenceCapture{ending}" {arguments})"#);
    Scene::new(FIVE_BY_FIVE, start, &format!(r#"(if ("SameTurn") {} (forEach Piece {}))"#, call("Again"), call("")))
}

#[test]
fn a_sequence_of_hops_keeps_to_its_directions() {
    let start = discs("0", "1 6 8 13");
    assert_eq!(sequence("", "", &start).moves(), "0-12 0-2");
    assert_eq!(sequence("", "", &start).play("0-12").moves(), "12-14 12-4");
    assert_eq!(sequence("Diagonal", "", &start).play("0-12").moves(), "12-4");
    assert_eq!(sequence("Orthogonal", "", &start).play("0-2").mover(), 2);
}

#[test]
fn each_argument_of_a_sequence_works_without_the_others() {
    let start = discs("0", "6 8");
    for directions in ["", "Diagonal"] {
        let mut late = sequence(directions, "~ ~ at:EndOfTurn", &start);
        assert_eq!(late.play("0-12").board(), "12:Disc1 6:Disc2 8:Disc2");
        assert_eq!((late.play("12-4").board(), late.mover()), ("4:Disc1".into(), 2));
        assert_eq!(sequence(directions, "~ after:1", &start).moves(), "0-12 0-18");
        assert_eq!(sequence(directions, "before:1", &discs("0", "12")).moves(), "0-18");
    }
    let mut scoring = sequence("", "~ ~ ~ (addScore Mover 1)", &start);
    assert_eq!([scoring.play("0-12").score(), scoring.play("12-4").score()], [0, 1]);
}

const TWO_STACKS: &str = r#"(place Stack items:{"Disc2" "Disc1"} 1) (place Stack items:{"Disc1" "Disc2"} 2)"#;

#[test]
fn a_stack_moves_whole_and_carries_its_prisoner_underneath() {
    let mut stepping = each_disc(ROW, TWO_STACKS, r#"("StepStackToEmpty")"#);
    assert_eq!(stepping.moves(), "1-0");
    assert_eq!(stepping.play("1-0").board(), "0:Disc2,Disc1 2:Disc1,Disc2");
    let mut hopping = each_disc(ROW, TWO_STACKS, r#"("HopStackEnemyCaptureTop")"#);
    assert_eq!(hopping.play("1-3").board(), "2:Disc1 3:Disc2,Disc2,Disc1");
    assert_eq!(each_disc(ROW, TWO_STACKS, r#"("HopStackEnemyCaptureTopDistance")"#).moves(), "1-3 1-4");
}

#[test]
fn a_hit_stack_is_sent_away_from_the_top_down() {
    let mut scene = Scene::new(ROW, TWO_STACKS, r#"(move (from 1) (to 2 ("HittingStackCapture" 6)))"#);
    assert_eq!(scene.play("1-2").board(), "1:Disc2 2:Disc1 6:Disc2,Disc1");
}

#[test]
fn a_piece_goes_only_on_a_larger_one() {
    let equipment = r#"(board (rectangle 1 4)) (piece "Small" Each) (piece "Large" Each)"#;
    let start = r#"(place "Small1" 0) (place "Small2" 1) (place "Large2" 2)"#;
    let scene = Scene::new(equipment, start, r#"("MoveToEmptyOrOccupiedByLargerPiece" (sites {0 2}))"#);
    assert_eq!(scene.moves(), "0-2 0-3 2-3");
}

#[test]
fn a_double_step_needs_both_sites_empty() {
    assert_eq!(each_disc(FIVE_BY_FIVE, &discs("0 1 2", "6 12"), r#"("DoubleStepForwardToEmpty")"#).moves(), "0-10");
}

#[test]
fn chess_pieces_keep_the_two_consequences_apart() {
    for (define, moves, capture, quiet) in [
        ("ChessRook", "0-1 0-2 0-3 0-5", "0-3", "0-1"),
        ("ChessBishop", "0-12 0-6", "0-12", "0-6"),
        ("ChessKing", "0-1 0-5 0-6", "0-5", "0-1"),
    ] {
        let score = |first: &str, played| {
            let equipment = format!(r#"{FIVE_BY_FIVE} ("{define}" "Hero" {first} {SCORE_TEN})"#);
            let start = discs("24", "3 5 12") + r#"(place "Hero1" 0)"#;
            let mut scene = Scene::new(&equipment, &start, "(forEach Piece)");
            assert_eq!(scene.moves(), moves);
            scene.play(played).score()
        };
        assert_eq!([score(SCORE_ONE, capture), score(SCORE_ONE, quiet), score("~", quiet)], [11, 10, 10], "{define}");
    }
}

#[test]
fn a_leap_lands_on_anything_but_a_friend() {
    let leap = format!(r#"("LeapCapture" "KnightWalk" {SCORE_ONE})"#);
    let scene = || each_disc(SQUARE, &discs("0 7", "5"), &leap);
    assert_eq!(scene().moves(), "0-5 7-2");
    assert_eq!([scene().play("0-5").score(), scene().play("7-2").score()], [1, 0]);
}

#[test]
fn a_gold_general_steps_any_way_but_diagonally_back() {
    let gold = Scene::new(r#"(board (square 3)) ("ShogiGold" "Gold")"#, r#"(place "Gold1" 4)"#, "(forEach Piece)");
    assert_eq!(gold.moves(), "4-1 4-3 4-5 4-6 4-7 4-8");
}

#[test]
fn captures_follow_the_piece_just_placed() {
    let taken = |capture: &str, first, second: &str| {
        let mut scene = Scene::new(FIVE_BY_FIVE, &discs(first, second), &format!("(move Add (to 2) (then {capture}))"));
        let board = format!(" {}", scene.play("2").board());
        second.split(' ').filter(|site| !board.contains(&format!(" {site}:"))).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(taken(r#"("CustodialCapture" ~ (max 2))"#, "0 17", "1 3 7 12"), "1 7 12");
    assert_eq!(taken(r#"("CustodialCapture" Orthogonal (max 1))"#, "0 17", "1 3 7 12"), "1");
    assert_eq!(taken(r#"("CustodialCapturePieceType" "Disc" ~ (exact 2))"#, "0 17", "1 3 7 12"), "7 12");
    assert_eq!(taken(r#"("InterveneCapture")"#, "24", "0 1 3 7"), "1 3");
    assert_eq!(taken(r#"("SurroundCapture" Orthogonal)"#, "0 4 6", "1 3"), "1");
    assert_eq!(taken(r#"("SurroundCapture" Orthogonal ~ except:1)"#, "0 4 6", "1 3"), "1 3");
    assert_eq!(taken(r#"("EncloseCapture" Orthogonal)"#, "5 6", "0 1 3"), "0 1");
}

#[test]
fn checkmate_needs_check_and_no_escape() {
    let winner = |played| {
        let equipment = r#"(board (square 4)) ("ChessKing" "King") ("ChessQueen" "Queen")"#;
        let start = r#"(place "King1" 5) (place "Queen1" 2) (place "King2" 15)"#;
        Scene::ending(equipment, start, "(forEach Piece)", r#"("Checkmate" "King")"#).play(played).winner()
    };
    assert_eq!([winner("2-10"), winner("2-14"), winner("2-6")], [Some(1), None, None]);
}

#[test]
fn set_ups_fill_each_end_of_the_board() {
    let sites = |side: usize, set_up: &str| {
        let position = opening(&format!(
            r#"(game "Set-up" (players 2) ("DraughtsEquipment" (square {side}))
               (rules {set_up} (play (move Pass)) (end ("BlockWin"))))"#
        ));
        let owner = |site: usize| match position["sites"][site.to_string()][0]["piece"].as_str() {
            Some(piece) => piece.trim_start_matches("Counter"),
            None => ".",
        };
        (0..side * side).map(owner).collect::<String>()
    };
    assert_eq!(sites(3, r#"("BottomTopSetup" 1 "Counter1" "Counter2")"#), "111...222");
    assert_eq!(sites(3, r#"("BeforeAfterCentreSetup" "Counter1" "Counter2")"#), "1111.2222");
    assert_eq!(sites(4, r#"("BlackCellsSetup" 2)"#), "1.1..1.12.2..2.2");
    assert_eq!(sites(4, r#"("WhiteCellsSetup" 1)"#), ".1.1........2.2.");
}

#[test]
fn backgammon_tracks_enter_turn_and_end_where_they_should() {
    for (name, first, second) in [
        ("WithBar", "6 12 0 13 25", "19 25 13 0 12"),
        ("WithHands", "26 12 0 13 25", "27 25 13 0 12"),
        ("SameDirectionWithBar", "6 0 12 25 13", "19 0 12 25 13"),
        ("SameDirectionWithHands", "26 25 13 0 12", "27 25 13 0 12"),
        ("SameDirectionOppositeCornersWithBars2", "6 25 13 0 12", "19 0 12 25 13"),
    ] {
        let equipment = format!(r#"("BackgammonBoard" ("BackgammonTracks{name}" End)) (hand Each)"#);
        for (track, landmarks) in [("Track1", first), ("Track2", second)] {
            let (entry, expected) = landmarks.split_once(' ').unwrap();
            let site = format!(r#"(trackSite Move from:{entry} "{track}" steps:(value))"#);
            let play = format!("(forEach Value {{1 12 13 24}} (move Select (from {site})))");
            assert_eq!(first_moves(&rules(&equipment, "", &play, ""), "to").join(" "), expected, "{name}");
        }
    }
}

/// Descriptions write raw site numbers, so the order of the sites is part of each board.
#[test]
fn boards_keep_their_numbering() {
    let mut page = String::new();
    for board in [
        r#"("LascaBoard")"#,
        r#"("ThreeMensMorrisBoardWithLeftAndRightTriangles")"#,
        r#"("AlquerqueBoardWithBottomAndTopTriangles")"#,
        r#"("AlquerqueBoardWithEightTriangles")"#,
        r#"("TableBoard")"#,
        r#"("KintsBoard")"#,
        r#"("FortyStonesWithFourGapsBoard")"#,
        r#"("PachisiBoard")"#,
        r#"("CrossBoard" 3 7 use:Vertex diagonals:Alternating)"#,
        r#"("CrossBoard" 2 6)"#,
    ] {
        let labels = first_moves(&rules(board, "", "(move Select (from (sites Board)))", ""), "text");
        let lines: Vec<String> = labels.chunks(20).map(|line| line.join(" ")).collect();
        writeln!(page, "{board}\n    {}", lines.join("\n    ")).unwrap();
    }
    insta::assert_snapshot!(page);
}

#[test]
fn a_fault_in_a_helper_is_blamed_on_the_call_that_the_author_wrote() {
    let file = Saved::new(rules(r#"("CrossBoard" 3)"#, "", "(move Pass)", ""));
    let report = nugara(&["check", file.path()]);
    let shown = report.out + &report.err;
    assert!(
        shown.contains(r#"inside the standard define "CrossBoard", which is given no argument for `#2`"#),
        "{shown}"
    );
    assert!(!shown.contains("GridAt"), "{shown}");
}

#[test]
fn explain_shows_the_helpers_of_a_define_but_knows_none_by_name() {
    assert!(nugara(&["explain", "HopCapture"]).ok().contains(r#"(define "OverHurdle""#));
    assert!(!nugara(&["explain", "OverHurdl"]).failure(2).contains("OverHurdle"));
}
