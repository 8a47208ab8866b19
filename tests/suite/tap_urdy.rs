//! Each rule of Tap Urdy. The first player owns the bottom row, and so sows from the top one.

use std::cmp::Ordering;

use insta::assert_snapshot;

use crate::table::{Chooser, DRAW, FIRST_WINS, Position, SECOND_WINS, Table, description, seeds, starting_with};

const LEFTOVERS_COUNT: &str = "Leftovers/Row owner";

fn draw(position: &Position) -> Vec<String> {
    let hole = |site| match position.count(site) {
        0 => "  .".to_owned(),
        count => format!("{count:3}"),
    };
    let row = |row: usize| format!("{}{}", row + 1, (0..6).map(|file| hole(row * 6 + file)).collect::<String>());
    let [first, second] = position.scores;
    vec![row(1), row(0), "   a  b  c  d  e  f".into(), format!("score {first}, {second}")]
}

fn start(options: &[&str]) -> Table {
    Table::new(&description("tap_urdy"), options)
}

/// A position with the first player to move. The top row is given first.
fn position(rows: [[u32; 6]; 2], [first, second]: [u32; 2], options: &[&str]) -> Table {
    let scores = format!("(set Score P1 {first}) (set Score P2 {second})");
    Table::new(&starting_with("tap_urdy", seeds(0, rows).chain([scores])), options)
}

/// Plays a whole turn of the first player, checks how much it captures, and tells the story.
fn turn(rows: [[u32; 6]; 2], laps: &[&str], captured: u32) -> String {
    let mut table = position(rows, [0, 0], &[]);
    let story = table.story(draw, laps);
    let Position { mover, scores, ranks, .. } = table.position;
    assert_eq!((mover, scores, ranks), (2, [captured, 0], None), "\n{story}");
    story
}

#[test]
fn each_player_sows_from_the_opponents_row() {
    let mut table = start(&[]);
    assert_eq!(table.position.moves(), ["a2", "b2", "c2", "d2", "e2", "f2"]);
    assert_snapshot!(table.story(draw, &["e2 d1 b2 f1"]));
    assert!(table.position.moves().iter().all(|hole| hole.ends_with('1')));
}

#[test]
fn sowing_goes_clockwise() {
    assert_snapshot!(turn([[0, 0, 0, 0, 9, 0], [0; 6]], &["e2"], 0));
}

#[test]
fn a_long_sowing_includes_its_own_hole() {
    assert_snapshot!(turn([[0, 0, 12, 0, 0, 0], [1; 6]], &["c2"], 0));
}

#[test]
fn a_last_counter_in_an_empty_hole_ends_the_turn() {
    assert_snapshot!(turn([[1, 0, 0, 5, 0, 0], [2, 0, 0, 0, 0, 0]], &["a2"], 0));
}

#[test]
fn a_last_counter_in_an_occupied_hole_is_sown_on() {
    let rows = [[2, 0, 1, 1, 0, 0], [2, 0, 0, 0, 0, 0]];
    let mut table = position(rows, [0, 0], &[]);
    assert_eq!((table.play("a2").mover, table.position.moves()), (1, vec!["c2"]));
    assert_snapshot!(turn(rows, &["a2", "c2"], 0));
}

#[test]
fn the_hole_beyond_an_empty_one_is_captured() {
    assert_snapshot!(turn([[1, 1, 0, 5, 0, 3], [2, 0, 0, 0, 0, 0]], &["a2"], 5));
}

#[test]
fn a_capture_may_be_round_the_corner_in_ones_own_row() {
    assert_snapshot!(turn([[0, 0, 0, 0, 1, 1], [2, 0, 0, 0, 6, 0]], &["e2"], 6));
}

#[test]
fn two_empty_holes_end_the_turn_with_nothing() {
    assert_snapshot!(turn([[1, 1, 0, 0, 5, 0], [2, 0, 0, 0, 0, 0]], &["a2"], 0));
}

#[test]
fn a_row_that_is_empty_during_a_relay_does_not_end_the_game() {
    assert_snapshot!(turn([[0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 1, 6]], &["f2", "f1"], 0));
}

#[test]
fn a_capture_that_empties_a_row_ends_the_game() {
    let mut table = position([[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 6, 0]], [19, 21], &[]);
    assert_snapshot!(table.story(draw, &["e2"]));
    assert_eq!(table.position.ranks, Some(FIRST_WINS));
}

const LAST_COUNTER_OF_THE_TOP_ROW: [[u32; 6]; 2] = [[0, 0, 0, 0, 0, 1], [3, 0, 2, 0, 0, 0]];

#[test]
fn a_sowing_that_empties_a_row_ends_the_game() {
    let mut table = position(LAST_COUNTER_OF_THE_TOP_ROW, [20, 22], &[]);
    assert_snapshot!(table.story(draw, &["f2"]));
    assert_eq!(table.position.ranks, Some(SECOND_WINS));
}

#[test]
fn equal_captures_are_a_draw() {
    let mut table = position(LAST_COUNTER_OF_THE_TOP_ROW, [21, 21], &[]);
    assert_snapshot!(table.story(draw, &["f2"]));
    assert_eq!(table.position.ranks, Some(DRAW));
}

#[test]
fn by_option_leftovers_count_for_the_owner_of_their_row() {
    let mut table = position(LAST_COUNTER_OF_THE_TOP_ROW, [20, 22], &[LEFTOVERS_COUNT]);
    assert_snapshot!(table.story(draw, &["f2"]));
    assert_eq!((table.position.scores, table.position.ranks), ([26, 22], Some(FIRST_WINS)));
}

#[test]
fn an_endless_relay_is_drawn_at_the_move_limit() {
    let mut table = start(&[]);
    let opening = ["e2 d1 b2 f1", "e1", "f2 a1 e1 c1", "f1", "a2 c1", "e1", "f2 d1", "a1"];
    let story = table.story(draw, &opening);
    let mut moves = opening.join(" ").split(' ').count();
    while table.position.ranks.is_none() {
        let [lap] = table.position.moves()[..] else { panic!("the relay ended at move {moves}") };
        let lap = lap.to_owned();
        assert_eq!(table.position.mover, 2);
        table.play(&lap);
        moves += 1;
    }
    assert_eq!((moves, table.position.ranks), (10_000, Some(DRAW)));
    assert_snapshot!(format!("{story}\n\nAfter move {moves}:\n{}\ndraw", draw(&table.position).join("\n")));
}

#[test]
fn a_whole_game() {
    let mut table = start(&[]);
    assert_snapshot!(
        table.story(draw, &["e2", "d1", "b2", "f1", "b1", "e2", "c2", "d1", "b2", "f1", "a2", "f1", "e2"])
    );
    assert_eq!((table.position.scores, table.position.ranks), ([21, 14], Some(FIRST_WINS)));
}

/// The holes in clockwise order, with their site numbers. The first six are the top row.
const CIRCLE: [(&str, usize); 12] = [
    ("a2", 6),
    ("b2", 7),
    ("c2", 8),
    ("d2", 9),
    ("e2", 10),
    ("f2", 11),
    ("f1", 5),
    ("e1", 4),
    ("d1", 3),
    ("c1", 2),
    ("b1", 1),
    ("a1", 0),
];

/// The written rules again, sharing nothing with the description. Holes go by their place in [`CIRCLE`].
struct Model {
    holes: [u32; 12],
    captured: [u32; 2],
    /// 0 or 1.
    mover: usize,
    relay: Option<usize>,
}

impl Model {
    /// The counters in each player's own row.
    fn rows(&self) -> [u32; 2] {
        [self.holes[6..].iter().sum(), self.holes[..6].iter().sum()]
    }

    fn moves(&self) -> Vec<usize> {
        match self.relay {
            Some(hole) => vec![hole],
            None if self.rows().contains(&0) => Vec::new(),
            None => (0..12).filter(|&hole| hole / 6 == self.mover && self.holes[hole] > 0).collect(),
        }
    }

    fn sow(&mut self, mut hole: usize) {
        for _ in 0..std::mem::take(&mut self.holes[hole]) {
            hole = (hole + 1) % 12;
            self.holes[hole] += 1;
        }
        self.relay = None;
        match (self.holes[hole], self.holes[(hole + 1) % 12]) {
            (1, _) => {}
            (_, 0) => self.captured[self.mover] += std::mem::take(&mut self.holes[(hole + 2) % 12]),
            _ => self.relay = Some(hole),
        }
        if self.relay.is_none() {
            self.mover = 1 - self.mover;
        }
    }
}

#[test]
fn random_games_follow_a_model_of_the_written_rules() {
    let mut chooser = Chooser::new(1);
    for options in [&[][..], &[LEFTOVERS_COUNT]] {
        let mut table = start(options);
        for game in 0..100 {
            table.restart(0);
            let mut model = Model { holes: [4; 12], captured: [0; 2], mover: 0, relay: None };
            loop {
                let (position, moves) = (&table.position, model.moves());
                let context = format!("game {game} with {options:?}\n{}", draw(position).join("\n"));
                let mut texts: Vec<&str> = moves.iter().map(|&hole| CIRCLE[hole].0).collect();
                texts.sort_unstable();
                assert_eq!(position.moves(), texts, "{context}");
                assert_eq!(CIRCLE.map(|(_, site)| position.count(site)), model.holes, "{context}");
                if moves.is_empty() {
                    let leftovers = if options.is_empty() { [0; 2] } else { model.rows() };
                    let scores = [0, 1].map(|player| model.captured[player] + leftovers[player]);
                    let ranks = match scores[0].cmp(&scores[1]) {
                        Ordering::Greater => FIRST_WINS,
                        Ordering::Equal => DRAW,
                        Ordering::Less => SECOND_WINS,
                    };
                    assert_eq!((position.scores, position.ranks), (scores, Some(ranks)), "{context}");
                    break;
                }
                assert_eq!((position.mover, position.scores), (model.mover + 1, model.captured), "{context}");
                let hole = chooser.pick(&moves);
                model.sow(hole);
                table.play(CIRCLE[hole].0);
            }
        }
    }
}
