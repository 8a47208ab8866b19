//! What each pass does to the IR, as `expand --ir` shows it.

use crate::program::{Saved, nugara};

/// The lines that a pass takes out of the rules of a small game, and those that it puts in.
fn changes(pass: &str, equipment: &str, play: &str, end: &str) -> String {
    let file = Saved::new(format!(
        "(game \"Test\" (players 2) (equipment {{(board (square 3)) (piece \"Disc\" Each) {equipment}}})\n\
         (rules (play {play})\n(end (if {end} (result Mover Win)))))"
    ));
    let printed = nugara(&["expand", "--ir", file.path()]).ok();
    let stages: Vec<Vec<&str>> = printed
        .split("\n\n")
        .map(|stage| stage.lines().map(|line| line.split(" // ").next().unwrap().trim_end()).collect())
        .collect();
    let place = stages.iter().position(|stage| stage[0] == format!("== {pass} ==")).expect("the pass changes nothing");
    let only_in = |sign: char, one: &[&str], other: &[&str]| -> String {
        one[1..].iter().filter(|line| !other.contains(line)).map(|line| format!("{sign} {line}\n")).collect()
    };
    only_in('-', &stages[place - 1], &stages[place]) + &only_in('+', &stages[place], &stages[place - 1])
}

const ADD: &str = "(move Add (to (sites Empty)))";
const FULL: &str = "(is Full)";

#[test]
fn fast_paths_count_pieces_on_a_plane() {
    insta::assert_snapshot!(changes("fast-paths", "", ADD, "(= (count Pieces Mover) (score Next))"));
}

#[test]
fn share_makes_one_node_of_equal_expressions() {
    let size = "(count Sites in:(sites Group at:(last To) Orthogonal if:(= (mover) (who at:(to)))))";
    insta::assert_snapshot!(changes("share", "", ADD, &format!("(and (< 2 {size}) (is Odd {size}))")));
}

#[test]
fn simplify_drops_a_negation_and_stops_a_count_early() {
    insta::assert_snapshot!(changes("simplify", "", ADD, "(not (> (count Sites in:(sites Empty)) 0))"));
}

#[test]
fn unroll_takes_a_loop_over_dice_apart() {
    let play = "(do (roll) next:(forEach Die if:(!= (pips) 0) (move Add (to (pips)))))";
    insta::assert_snapshot!(changes("unroll", "(dice num:2)", play, FULL));
}

#[test]
fn setwise_asks_of_the_whole_board_at_once() {
    insta::assert_snapshot!(changes("setwise", "", ADD, "(all Sites (sites Top) if:(is Friend (who at:(site))))"));
}

#[test]
fn setwise_shifts_a_test_of_a_neighbour() {
    insta::assert_snapshot!(changes("setwise", "", ADD, "(all Sites (sites Top) if:(is Empty (ahead (site) S)))"));
}

#[test]
fn effects_perform_a_consequence_without_listing_it() {
    let play = "(move Add (to (sites Empty)) (then (if (is Odd (last To)) (moveAgain) (remove 0))))";
    insta::assert_snapshot!(changes("effects", "", play, FULL));
}

#[test]
fn defer_guesses_that_the_next_player_has_a_move() {
    insta::assert_snapshot!(changes("defer", "", ADD, "(or (no Moves Next) (= (score Mover) 3))"));
}

#[test]
fn plan_makes_steps_into_shifts() {
    insta::assert_snapshot!(changes("plan", "", "(forEach Piece (move Step N (to if:(is Empty (to)))))", FULL));
}

#[test]
fn plan_leaves_a_costly_filter_until_a_move_is_drawn() {
    let play = "(move Add (to (forEach (sites Empty) if:(< 2 (count Sites in:(sites LineOfSight Empty at:(site)))))))";
    insta::assert_snapshot!(changes("plan", "", play, FULL));
}

#[test]
fn plan_works_out_the_ends_once_for_all_the_pieces() {
    insta::assert_snapshot!(changes("plan", "", "(forEach Piece (move (from) (to (sites Empty))))", FULL));
}

#[test]
fn plan_asks_the_rest_of_a_hurdles_test_once_a_hop_is_drawn() {
    let hurdle = "(and (is Enemy (who at:(between))) (< (state at:(between)) (state at:(from))))";
    let play = format!("(forEach Piece (move Hop (between if:{hurdle}) (to if:(is Empty (to)))))");
    insta::assert_snapshot!(changes("plan", "", &play, FULL));
}

#[test]
fn plan_takes_a_die_inside_a_loop_over_pieces() {
    let play = "(forEach Die (forEach Piece (move (from) (to (+ (from) (pips))))))";
    insta::assert_snapshot!(changes("plan", "(dice num:1)", play, FULL));
}

#[test]
fn plan_takes_each_value_of_a_list_in_turn() {
    let play = "(forEach Value (values Remembered) (move Add (to (sites Empty) if:(< (to) (value)))))";
    insta::assert_snapshot!(changes("plan", "", play, FULL));
}

#[test]
fn plan_screens_a_search_for_threats() {
    let play = "(forEach Piece (move Step (to if:(is Enemy (who at:(to))))))";
    insta::assert_snapshot!(changes("plan", "", play, "(is Threatened at:4)"));
}

#[test]
fn tabulate_puts_a_table_before_what_reads_one_site() {
    insta::assert_snapshot!(changes("tabulate", "", ADD, "(= (row of:(last To)) (column of:(last To)))"));
}

#[test]
fn tabulate_puts_a_table_before_what_reads_two_sites() {
    let play = "(move (from (sites Top)) (to (sites Empty) if:(= (row of:(from)) (+ 1 (row of:(to))))))";
    insta::assert_snapshot!(changes("tabulate", "", play, FULL));
}

#[test]
fn memoise_hoists_a_group_out_of_a_loop() {
    let end = "(all Sites (sites Top) if:(< (site) (count Sites in:(sites Group at:(last To)))))";
    insta::assert_snapshot!(changes("memoise", "", ADD, end));
}

#[test]
fn each_node_shows_where_it_was_written_and_what_it_reads() {
    let printed = nugara(&["expand", "--ir", "--unoptimised", "tic_tac_toe"]).ok();
    insta::assert_snapshot!(printed);
}
