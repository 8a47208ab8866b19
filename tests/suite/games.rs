//! The example games: published counts, and the rules that those counts do not reach.

use std::collections::HashMap;

use nugara::{Game, Play};
use serde_json::json;

use crate::program::{Saved, nugara};
use crate::table::{DRAW, FIRST_WINS, SECOND_WINS, Table, description, seeds, starting_with};

fn start(name: &str) -> Table {
    Table::new(&description(name), &[])
}

/// The start rules for pieces on named sites, as in `[("Pawn1", "a2 b2")]`.
fn pieces(groups: &[(&str, &str)]) -> Vec<String> {
    let sites =
        groups.iter().flat_map(|&(piece, sites)| sites.split(' ').map(move |site| (piece, site.to_uppercase())));
    sites.map(|(piece, site)| format!(r#"(place "{piece}" coord:"{site}")"#)).collect()
}

/// Chess with White to move, from the pieces and the castling rights of a FEN record.
fn chess_from(fen: &str) -> String {
    let (ranks, rights) = fen.split_once(' ').unwrap();
    let homes = [('K', [4, 7]), ('Q', [4, 0]), ('k', [60, 63]), ('q', [60, 56])];
    let unmoved: Vec<usize> = homes.iter().filter(|home| rights.contains(home.0)).flat_map(|home| home.1).collect();
    let squares = ranks.split('/').rev().flat_map(str::chars).flat_map(|letter| match letter.to_digit(10) {
        Some(empty) => vec![None; empty as usize],
        None => vec![Some(letter)],
    });
    let placements = squares.enumerate().filter_map(|(site, letter)| {
        let kind = "pnbrqk".find(letter?.to_ascii_lowercase()).unwrap();
        let name = ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King"][kind];
        let owner = if letter?.is_uppercase() { 1 } else { 2 };
        Some(format!(r#"(place "{name}{owner}" {site} state:{})"#, u8::from(unmoved.contains(&site))))
    });
    starting_with("chess", placements)
}

#[test]
fn perft_gives_the_published_counts() {
    for line in include_str!("../data/perft.txt").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let counts: Vec<u64> = fields[1].split(' ').map(|count| count.parse().unwrap()).collect();
        let file = Saved::new(fields.get(2).map_or_else(|| description(fields[0]), |fen| chess_from(fen)));
        let perft = nugara(&["perft", file.path(), "--json", "--depth", &counts.len().to_string()]).json();
        assert_eq!(perft["counts"], json!(counts), "{line}");
    }
}

/// How many games from here are won by the first player, won by the second, and drawn.
/// A position is known by its marks, each a square and its owner.
fn outcomes(play: &mut Play<'_>, marks: &[String], known: &mut HashMap<Vec<String>, [u32; 3]>) -> [u32; 3] {
    if let Some(&totals) = known.get(marks) {
        return totals;
    }
    let mut totals = [FIRST_WINS, SECOND_WINS, DRAW].map(|ranks| u32::from(play.ranks() == Some(ranks.to_vec())));
    for square in play.moves().map(str::to_owned).collect::<Vec<_>>() {
        let mut marks = [marks, &[format!("{square} {}", play.mover())]].concat();
        marks.sort_unstable();
        play.apply(&square).unwrap();
        let more = outcomes(play, &marks, known);
        totals = std::array::from_fn(|outcome| totals[outcome] + more[outcome]);
        play.undo();
    }
    known.insert(marks.to_vec(), totals);
    totals
}

#[test]
fn tic_tac_toe_has_255168_games_and_5478_positions() {
    let game = Game::from_text(&description("tic_tac_toe")).unwrap();
    let mut known = HashMap::new();
    let totals = outcomes(&mut game.start(0).unwrap(), &[], &mut known);
    assert_eq!(totals, [131_184, 77_904, 46_080]);
    assert_eq!((totals.iter().sum(), known.len()), (255_168_u32, 5478));
}

#[test]
fn chess_fools_mate_wins() {
    assert_eq!(start("chess").play("f2-f3 e7-e5 g2-g4 d8-h4").ranks, Some(SECOND_WINS));
}

#[test]
fn chess_stalemate_draws() {
    assert_eq!(Table::new(&chess_from("7k/8/8/6Q1/8/8/8/K7 -"), &[]).play("g5-g6").ranks, Some(DRAW));
}

#[test]
fn chess_promotion_is_chosen_as_a_second_move() {
    let mut table = Table::new(&chess_from("7k/P5pp/8/8/8/8/8/K7 -"), &[]);
    assert_eq!(table.play("a7-a8").moves(), ["a8=bishop", "a8=knight", "a8=queen", "a8=rook"]);
    assert_eq!(table.play("a8=rook").ranks, Some(FIRST_WINS));
}

#[test]
fn chess_castling_moves_the_rook_and_is_lost_by_moving_it() {
    let mut table = Table::new(&chess_from("r3k2r/8/8/8/8/8/8/R3K2R KQkq"), &[]);
    let moves = table.play("h1-h2 a8-b8 h2-h1 b8-a8").moves();
    assert!(moves.contains(&"e1-c1") && !moves.contains(&"e1-g1"), "{moves:?}");
    let position = table.play("e1-c1");
    assert_eq!([0, 2, 3].map(|site| position.piece(site)), [None, Some("King1"), Some("Rook1")]);
}

#[test]
fn chess_is_drawn_after_fifty_quiet_moves_each() {
    let shuffle = ["g1-f3", "g8-f6", "f3-g1", "f6-g8"];
    for opening in ["", "e2-e4 e7-e5", "b1-c3 d7-d5 c3-d5 d8-d5"] {
        let mut table = start("chess");
        table.play(opening);
        for quiet in 0..100 {
            assert_eq!(table.position.ranks, None, "{quiet} moves after {opening:?}");
            table.play(shuffle[quiet % 4]);
        }
        assert_eq!(table.position.ranks, Some(DRAW), "after {opening:?}");
    }
}

fn draughts(groups: &[(&str, &str)]) -> Table {
    Table::new(&starting_with("english_draughts", pieces(groups)), &[])
}

#[test]
fn draughts_jumps_are_compulsory_and_crowning_ends_them() {
    let mut table = draughts(&[("Counter1", "b4 g1"), ("Counter2", "c5 e7 g7 a3")]);
    assert_eq!(table.position.moves(), ["b4-d6"]);
    assert_eq!(table.play("b4-d6").moves(), ["d6-f8"]);
    let position = table.play("d6-f8");
    assert_eq!((position.piece(61), position.mover), (Some("DoubleCounter1"), 2));
}

#[test]
fn draughts_kings_jump_backwards() {
    assert_eq!(draughts(&[("DoubleCounter1", "e5"), ("Counter2", "d4")]).play("e5-c3").ranks, Some(FIRST_WINS));
}

#[test]
fn draughts_is_drawn_after_forty_quiet_moves_each() {
    let mut table = draughts(&[("DoubleCounter1", "a1"), ("DoubleCounter2", "h8")]);
    for quiet in 0..80 {
        assert_eq!(table.position.ranks, None, "after {quiet} moves");
        table.play(["a1-b2", "h8-g7", "b2-a1", "g7-h8"][quiet % 4]);
    }
    assert_eq!(table.position.ranks, Some(DRAW));
}

#[test]
fn kalah_last_seed_in_own_store_moves_again() {
    let mut table = start("kalah");
    let position = table.play("d1");
    assert_eq!((position.count(13), position.mover), (1, 1));
}

#[test]
fn kalah_captures_the_opposite_hole_and_counts_what_is_left() {
    let mut table = Table::new(&starting_with("kalah", seeds(1, [[0, 5, 0, 0, 0, 4], [1, 0, 0, 0, 0, 0]])), &[]);
    let position = table.play("b1");
    assert_eq!((position.count(13), position.scores, position.ranks), (6, [6, 4], Some(FIRST_WINS)));
}

fn oware(rows: [[u32; 6]; 2]) -> Table {
    Table::new(&starting_with("oware", seeds(0, rows)), &[])
}

#[test]
fn oware_captures_a_run_of_twos_and_threes() {
    assert_eq!(oware([[1, 0, 2, 1, 3, 1], [1, 0, 0, 0, 0, 4]]).play("f1").scores, [5, 0]);
}

#[test]
fn oware_long_sowing_skips_its_own_hole() {
    let mut table = oware([[0; 6], [0, 0, 0, 0, 0, 12]]);
    let position = table.play("f1");
    assert_eq!((position.count(5), position.scores), (0, [2, 0]));
}

#[test]
fn oware_grand_slam_captures_nothing() {
    assert_eq!(oware([[0, 0, 0, 0, 2, 1], [1, 0, 0, 0, 0, 2]]).play("f1").scores, [0, 0]);
}

#[test]
fn oware_must_feed_an_empty_row() {
    assert_eq!(oware([[0; 6], [5, 5, 0, 0, 1, 1]]).position.moves(), ["b1", "f1"]);
}

/// A position in the second phase of a game: each player sets their first piece from hand, and the rest stand ready.
fn past_placing(name: &str, groups: &[(&str, &str); 2], options: &[&str]) -> Table {
    let split = groups.map(|(piece, sites)| (piece, sites.split_once(' ').unwrap()));
    let mut rules = pieces(&split.map(|(piece, (_, rest))| (piece, rest)));
    rules.push(r#"(place "Marker" "Hand" count:1)"#.into());
    let mut table = Table::new(&starting_with(name, rules), options);
    table.play(&split.map(|(_, (first, _))| first).join(" "));
    table
}

#[test]
fn dara_forbids_dropping_a_three() {
    let mut table = start("dara");
    let moves = table.play("a1 f5 b1 f4").moves();
    assert!(moves.len() == 25 && !moves.contains(&"c1"), "{moves:?}");
}

#[test]
fn dara_forbids_a_four_and_spares_a_three() {
    let mut table = past_placing("dara", &[("Marker1", "a1 b1 d1 c2 a3 b3"), ("Marker2", "f5 a5 b5 c5")], &[]);
    assert!(!table.position.moves().contains(&"c2-c1"));
    assert_eq!(table.play("c2-c3").moves(), ["xf5"]);
}

#[test]
fn morris_mill_takes_a_man_who_is_not_in_one() {
    let mut table = start("nine_mens_morris");
    assert_eq!(table.play("a1 a7 d1 d7 b2 g7").moves(), ["xa1", "xb2", "xd1"]);
    assert_eq!(table.play("xb2 b2 b6 g1").moves(), ["xb6"]);
}

#[test]
fn morris_three_men_fly_unless_the_option_is_off() {
    let men = [("Marker1", "a1 b2 c3"), ("Marker2", "g7 f6 e5 d7")];
    assert_eq!(past_placing("nine_mens_morris", &men, &[]).position.moves().len(), 3 * 17);
    assert_eq!(past_placing("nine_mens_morris", &men, &["Flying/Off"]).position.moves().len(), 6);
}

#[test]
fn connect_four_is_won_on_a_diagonal() {
    assert_eq!(start("connect_four").play("a1 b1 b2 c1 c2 d1 c3 d2 g1 d3 d4").ranks, Some(FIRST_WINS));
}

#[test]
fn hex_is_won_by_joining_ones_own_sides() {
    let mut table = Table::new(&description("hex"), &["Board Size/3x3"]);
    assert!(table.play("a2").moves().contains(&"swap"));
    assert_eq!(table.play("a1 b2 b1 c2").ranks, Some(FIRST_WINS));
}

#[test]
fn reversi_shortest_game_wipes_out_the_second_player() {
    let mut table = start("reversi");
    let position = table.play("e6 f4 e3 f6 g5 d6 e7 f5 c5");
    assert_eq!((position.scores, position.ranks), ([13, 0], Some(FIRST_WINS)));
}

#[test]
fn breakthrough_captures_only_diagonally_and_wins_on_the_far_row() {
    let game = starting_with("breakthrough", pieces(&[("Pawn1", "b7"), ("Pawn2", "a8 b8")]));
    let mut table = Table::new(&game, &[]);
    assert_eq!(table.position.moves(), ["b7-a8", "b7-c8"]);
    assert_eq!(table.play("b7-a8").ranks, Some(FIRST_WINS));
}

fn ur(first: &str, second: &str, throw: usize) -> Table {
    let mut table = Table::new(&starting_with("royal_game_of_ur", pieces(&[("Disc1", first), ("Disc2", second)])), &[]);
    table.restart_rolling(&[0, 1, 2, 3].map(|die| usize::from(die < throw)));
    table
}

#[test]
fn ur_rosettes_are_safe_and_earn_another_throw() {
    assert_eq!(ur("b2", "d2", 2).position.moves(), ["pass"]);
    assert_eq!(ur("b2", "e2", 2).play("b2-d2").mover, 1);
}

#[test]
fn ur_sends_an_enemy_back_to_hand() {
    let mut table = ur("b2", "e2", 3);
    let position = table.play("b2-e2");
    assert_eq!((position.piece(10), position.piece(21), position.mover), (Some("Disc1"), Some("Disc2"), 2));
}

#[test]
fn ur_bears_off_by_an_exact_throw() {
    assert_eq!(ur("h1", "a2", 3).position.moves(), ["pass"]);
    assert_eq!(ur("h1", "a2", 2).play("xh1").ranks, Some(FIRST_WINS));
}
