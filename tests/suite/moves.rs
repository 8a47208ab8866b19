//! Each family of moves, on a position small enough to check by eye.

use crate::scene::{PITS, ROW, SQUARE, Scene};

const CAPTURE: &str = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
const JUMP: &str = "(between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to)))";

fn discs(first: &str, second: &str) -> String {
    format!(r#"(place "Disc1" (sites {{{first}}})) (place "Disc2" (sites {{{second}}}))"#)
}

fn each(moves: &str) -> String {
    format!("(forEach Piece {moves})")
}

fn sowing(sow: &str, seeds: u32) -> String {
    let (start, play) = (format!("(set Count {seeds} at:0)"), format!("(move Select (from 0) (then {sow}))"));
    Scene::new(PITS, &start, &play).play("0").board()
}

#[test]
fn add_remove_and_select() {
    let play =
        "(or {(move Add (to (sites Top))) (move Remove (sites Occupied by:Next)) (move Select (from 0) (to 2))})";
    let mut scene = Scene::new(SQUARE, &discs("0", "4"), play);
    assert_eq!(scene.moves(), "0-2 4 6 7 8");
    assert_eq!(scene.play("0-2 7 4").board(), "0:Disc1 7:Disc2");
}

#[test]
fn a_step_goes_the_way_that_its_player_faces() {
    let mut scene = Scene::new(SQUARE, &discs("1", "8"), &each("(move Step Forwards (to if:(is Empty (to))))"));
    assert_eq!(scene.moves(), "1-3 1-4 1-5");
    assert_eq!(scene.play("1-4").moves(), "8-5");
}

#[test]
fn a_slide_stops_on_its_capture_and_keeps_to_its_range() {
    let mut scene = Scene::new(ROW, &discs("1", "4"), &each(&format!("(move Slide {CAPTURE})")));
    assert_eq!(scene.moves(), "1-0 1-2 1-3 1-4");
    assert_eq!(scene.play("1-4").board(), "4:Disc1");
    assert_eq!(Scene::new(ROW, &discs("0", "6"), &each("(move Slide (between (range 2 3)))")).moves(), "0-2 0-3");
}

#[test]
fn a_slide_leaves_its_trail() {
    let mut scene = Scene::new(ROW, &discs("0", "6"), &each("(move Slide (between trail:2))"));
    assert_eq!(scene.play("0-2").board(), "0:Disc2 1:Disc2 2:Disc1 6:Disc2");
}

#[test]
fn a_hop_captures_its_hurdle_and_may_fly() {
    let mut scene = Scene::new(ROW, &discs("2", "0 3"), &each(&format!("(move Hop {JUMP})")));
    assert_eq!(scene.moves(), "2-4");
    assert_eq!(scene.play("2-4").board(), "0:Disc2 4:Disc1");
    let flying = "(move Hop (between before:2 after:1 if:(is Occupied (between))) (to if:(is Empty (to))))";
    assert_eq!(Scene::new(ROW, &discs("0", "3"), &each(flying)).moves(), "0-4 0-5");
}

#[test]
fn a_leap_ignores_what_is_in_between() {
    let play = each("(move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))");
    assert_eq!(Scene::new(SQUARE, &discs("0", "1 3 4"), &play).moves(), "0-5 0-7");
}

#[test]
fn a_shot_needs_a_clear_line() {
    assert_eq!(Scene::new(ROW, &discs("1", "4"), "(move Shoot (piece (mover)) (from 1))").moves(), "0 2 3");
}

#[test]
fn a_transfer_takes_some_of_a_pile_or_a_copy() {
    let pile = r#"(place "Disc1" 0 count:3)"#;
    assert_eq!(Scene::new(ROW, pile, "(move (from 0) (to 5) count:2)").play("0-5").board(), "0:Disc1 5:Disc1*2");
    let mut copying = Scene::new(ROW, &discs("0", "6"), "(move (from 0) (to 5) copy:True)");
    assert_eq!(copying.play("0-5").board(), "0:Disc1 5:Disc1 6:Disc2");
}

#[test]
fn a_stack_moves_whole_or_by_level() {
    let stack = r#"(place Stack items:{"Disc1" "Disc2"} 0)"#;
    assert_eq!(Scene::new(ROW, stack, "(move (from 0) (to 1) stack:True)").play("0-1").board(), "1:Disc1,Disc2");
    assert_eq!(Scene::new(ROW, stack, "(move (from 0 level:0) (to 1))").play("0-1").board(), "0:Disc2 1:Disc1");
}

#[test]
fn sowing_follows_the_track_and_may_skip_holes() {
    assert_eq!(sowing("(sow)", 3), "1:Seed 2:Seed 5:Seed");
    assert_eq!(sowing("(sow numPerHole:2)", 3), "1:Seed*2 2:Seed");
    assert_eq!(sowing("(sow skipIf:(= (to) 2))", 2), "1:Seed 5:Seed");
    assert_eq!(sowing("(sow includeSelf:False)", 6), "1:Seed*2 2:Seed 3:Seed 4:Seed 5:Seed");
}

#[test]
fn a_lone_seed_that_comes_home_is_owned_like_any_other_sown_seed() {
    let sow = "(sow if:(= (who at:0) (who at:1)) apply:(remove 1))";
    assert_eq!(sowing(sow, 6), "0:Seed 2:Seed 3:Seed 4:Seed 5:Seed");
}

#[test]
fn sowing_captures_backwards_while_its_condition_holds() {
    assert_eq!(sowing("(sow if:(!= (to) 1) apply:(remove (to)) backtracking:True)", 4), "1:Seed");
}

#[test]
fn custodial_capture_takes_only_a_closed_run() {
    let capture = "(custodial (between if:(is Enemy (who at:(between))) (apply (remove (between))))
        (to if:(is Friend (who at:(to)))))";
    let mut scene = Scene::new(ROW, &discs("0", "1 2 4"), &format!("(move Add (to 3) (then {capture}))"));
    assert_eq!(scene.play("3").board(), "0:Disc1 3:Disc1 4:Disc2");
}

#[test]
fn priority_and_max_keep_the_best_moves() {
    let (hop, step) = (each(&format!("(move Hop {JUMP})")), each("(move Step (to if:(is Empty (to))))"));
    let play = format!("(priority {hop} {step})");
    assert_eq!(Scene::new(ROW, &discs("1", "2"), &play).moves(), "1-3");
    assert_eq!(Scene::new(ROW, &discs("1", "3"), &play).moves(), "1-0 1-2");
    assert_eq!(Scene::new(ROW, &discs("1", "2"), &format!("(max Captures (or {hop} {step}))")).moves(), "1-3");
    let again = format!("(then (if (can Move (hop (from (last To)) {JUMP})) (moveAgain)))");
    let longest = format!("(max Moves {})", each(&format!("(move Hop {JUMP} {again})")));
    let mut scene = Scene::new(ROW, &discs("2", "1 3 5"), &longest);
    assert_eq!(scene.moves(), "2-4");
    assert_eq!(scene.play("2-4").mover(), 1);
}

#[test]
fn a_king_may_not_step_into_a_threat() {
    let equipment = format!(
        r#"(board (square 3)) (piece "King" P1 (move Step (to if:(is Empty (to)))))
        (piece "Rook" P2 (move Slide Orthogonal {CAPTURE}))"#
    );
    let play = r#"(do (forEach Piece) ifAfterwards:(not (is Threatened (id "King" Mover))))"#;
    assert_eq!(Scene::new(&equipment, r#"(place "King1" 0) (place "Rook2" 7)"#, play).moves(), "0-3");
}

#[test]
fn seq_and_while_see_their_earlier_effects() {
    let score = |effect| Scene::new(ROW, "", &format!("(move Add (to 0) (then {effect}))")).play("0").score();
    assert_eq!(score("(seq {(addScore Mover 2) (addScore Mover (score Mover))})"), 4);
    assert_eq!(score("(while (< (score Mover) 7) (addScore Mover 3))"), 9);
}

#[test]
fn loops_set_their_registers() {
    let moves = |play| Scene::new(SQUARE, &discs("4", "8"), play).moves();
    assert_eq!(moves("(forEach Site (sites Top) (move Add (to (- (site) 6))))"), "0 1 2");
    assert_eq!(moves("(forEach Value min:2 max:3 (move Add (to (value))))"), "2 3");
    assert_eq!(moves("(forEach Player (move Add (to (player))))"), "1 2");
    assert_eq!(
        moves(
            "(forEach Direction (from 4) Diagonal (to if:(is Empty (to)) (apply (and (move Add (to (to))) (move Pass)))))"
        ),
        "0 2 6 pass"
    );
}

#[test]
fn each_die_gives_its_own_moves() {
    let play = "(do (roll) next:(forEach Die combined:True (move Add (to (pips)))))";
    assert_eq!(Scene::new(&format!("{ROW} (dice d:3 from:1 num:2)"), "", play).rolling(&[0, 2]).moves(), "1 3 4");
}

#[test]
fn the_start_of_the_turn_is_remembered() {
    let step = "(move Step (to if:(and (is Empty (to)) (!= (to) (from at:StartOfTurn)))) (then (moveAgain)))";
    let mut scene = Scene::new(ROW, &discs("2", "6"), &each(step));
    assert_eq!(scene.play("2-3").moves(), "3-4");
    assert_eq!(scene.play("3-4 4-3").moves(), "3-4");
}

#[test]
fn the_sites_of_the_last_move_take_in_its_consequences() {
    let winner = |test: &str| {
        let play = "(move (from 0) (to 1) (then (fromTo (from 6) (to 4))))";
        Scene::ending(ROW, &discs("0", "6"), play, &format!("(if {test} (result Mover Win))")).play("0-1").winner()
    };
    assert_eq!(winner("(= (sites LastTo) (sites {1 4}))"), Some(1));
    assert_eq!(winner("(= (sites LastFrom) (sites {0 6}))"), Some(1));
    assert_eq!(winner("(is In 0 (sites LastTo))"), None);
}

#[test]
fn a_players_side_is_the_one_that_they_face() {
    let mut scene = Scene::new(SQUARE, "", "(move Add (to (sites Side Mover)))");
    assert_eq!(scene.moves(), "6 7 8");
    assert_eq!(scene.play("7").moves(), "0 1 2");
}

#[test]
fn an_end_rule_goes_through_every_track() {
    let equipment = r#"(board (square 3) {(track "Low" {0 1}) (track "High" {7 8})}) (piece "Disc" Each)"#;
    let end = "(forEach Track if:(= 2 (count Pieces Mover in:(sites Track))) (result Mover Win))";
    let mut scene = Scene::ending(equipment, "", "(move Add (to (sites Empty)))", end);
    assert_eq!(scene.play("7 0").winner(), None);
    assert_eq!(scene.play("8").winner(), Some(1));
}

#[test]
fn a_difference_of_lists_drops_one_occurrence_for_each() {
    let play = "(forEach Value (difference (array {1 1 2 3}) (array {1 2})) (move Add (to (value))))";
    assert_eq!(Scene::new(ROW, "", play).moves(), "1 3");
}

#[test]
fn pieces_on_another_type_of_site_move_too() {
    let equipment = r#"(board (square 3) use:Vertex)
        (piece "Disc" Each (move Step (from Cell) Diagonal (to Cell if:(is Empty Cell (to)))))"#;
    assert_eq!(Scene::new(equipment, r#"(place "Disc1" Cell 0)"#, "(forEach Piece)").moves(), "c0-c3");
}

#[test]
fn edges_that_only_touch_do_not_cross() {
    let equipment = r#"(board (graph vertices:{{0 1} {4 1} {1 0} {1 2} {3 1} {3 3}} edges:{{0 1} {2 3} {4 5}}) use:Edge)
        (piece "Disc" Each)"#;
    assert_eq!(Scene::new(equipment, &discs("0 1", "2"), "(move Remove (sites Crossing at:0 All))").moves(), "1");
}

#[test]
fn the_first_domino_goes_on_the_centre() {
    let play = "(move (from (handSite Mover)) (to (sites LineOfPlay)))";
    let mut scene = Scene::new("(boardless Square 13) (hand Each size:2) (dominoes upTo:2)", "(deal Dominoes 1)", play);
    assert_eq!(scene.moves(), "169-84");
    assert_ne!(scene.play("169-84").moves(), "pass");
}
