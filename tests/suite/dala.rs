//! Each rule of Dala. In the diagrams X is the first player and O the second.

use insta::assert_snapshot;

use crate::table::{Chooser, FIRST_WINS, Position, SECOND_WINS, Table, description, starting_with};

const SIDE: usize = 6;
const HOLES: usize = SIDE * SIDE;

const CAPTURES_WHILE_SETTING: &str = "Setting/Captures";
const LOSS_AT_TWO_STICKS: &str = "Loss/Two sticks";

fn draw(position: &Position) -> Vec<String> {
    let stick = |site| match position.piece(site) {
        Some("Stick1") => " X",
        Some("Stick2") => " O",
        None => " .",
        Some(other) => panic!("{other} is not a piece of Dala"),
    };
    let row = |row: usize| format!("{}{}", row + 1, (0..SIDE).map(|file| stick(row * SIDE + file)).collect::<String>());
    let hands = format!("in hand {}, {}", position.count(HOLES), position.count(HOLES + 1));
    (0..SIDE).rev().map(row).chain(["  a b c d e f".into(), hands]).collect()
}

fn start(options: &[&str]) -> Table {
    Table::new(&description("dala"), options)
}

/// A position after the setting, with X to move. The rows are given from the top.
fn stepping(rows: &str, options: &[&str]) -> Table {
    let holes = rows.split_whitespace().rev().flat_map(str::chars).enumerate();
    let sticks = holes.filter_map(|(site, hole)| Some(format!(r#"(place "Stick{}" {site})"#, "XO".find(hole)? + 1)));
    Table::new(&starting_with("dala", sticks), options)
}

fn is_tana(position: &Position) -> bool {
    position.ranks.is_none() && position.moves().iter().all(|text| text.starts_with('x'))
}

/// Plays one step of X, checks whether it is a ta'na, and tells the story.
fn step(rows: &str, step: &str, tana: bool) -> String {
    let mut table = stepping(rows, &[]);
    let story = table.story(draw, &[step]);
    assert_eq!((is_tana(&table.position), table.position.mover), (tana, if tana { 1 } else { 2 }), "\n{story}");
    story
}

#[test]
fn the_centre_is_filled_first() {
    let mut table = start(&[]);
    assert_eq!(table.position.moves(), ["c3", "c4", "d3", "d4"]);
    assert_snapshot!(table.story(draw, &["c3", "d3", "d4"]));
    assert_eq!(table.position.moves(), ["c4"]);
}

#[test]
fn after_the_centre_any_empty_hole_will_do() {
    let mut table = start(&[]);
    assert_snapshot!(table.story(draw, &["c3 d3 d4 c4", "a6"]));
    assert_eq!(table.position.moves().len(), HOLES - 5);
}

#[test]
fn a_three_made_while_setting_takes_nothing() {
    let mut table = start(&[]);
    table.play("c3 c4 d3 d4");
    assert_snapshot!(table.story(draw, &["e3"]));
    assert_eq!(table.position.mover, 2);
}

#[test]
fn stepping_begins_when_all_sticks_are_set() {
    let mut table = start(&[]);
    table.play("c3 c4 d3 d4 a1 a6 b1 b6 c1 c6 d1 d6 e1 e6 f1 f6 a2 a5 b2 b5 e2 e5");
    assert_snapshot!(table.story(draw, &["f2", "f5"]));
    assert!(table.position.moves().iter().all(|text| text.contains('-')));
}

#[test]
fn a_stick_steps_orthogonally_to_an_empty_hole() {
    let mut table = stepping(".....O ...... ...... ..XO.. ...... ......", &[]);
    assert_eq!(table.position.moves(), ["c3-b3", "c3-c2", "c3-c4"]);
    assert_snapshot!(table.story(draw, &["c3-c4"]));
}

#[test]
fn making_a_row_of_three_is_a_tana() {
    assert_snapshot!(step("O....O ...... ...X.. .XX... ...... .....O", "d4-d3", true));
}

#[test]
fn making_a_column_of_three_is_a_tana() {
    assert_snapshot!(step("O....O ...... ...... X..... .X.... X....O", "b2-a2", true));
}

#[test]
fn a_diagonal_three_is_no_tana() {
    assert_snapshot!(step("O....O ...... ..X... ..X... .X.... .....O", "c4-d4", false));
}

#[test]
fn making_a_four_is_no_tana() {
    assert_snapshot!(step("O....O ...... ...X.. .XX.X. ...... .....O", "d4-d3", false));
}

#[test]
fn a_three_that_already_stood_is_no_tana() {
    assert_snapshot!(step("O....O ...... ....X. ...... XXX... .....O", "e4-e3", false));
}

#[test]
fn leaving_the_end_of_a_four_is_a_tana() {
    assert_snapshot!(step("O....O ...... ...... XXXX.. ...... .....O", "a3-a4", true));
}

#[test]
fn leaving_a_four_along_its_own_line_is_a_tana() {
    assert_snapshot!(step("O....O ...... ..X... ..X... ..X... ..X..O", "c4-c5", true));
}

#[test]
fn leaving_the_middle_of_a_four_is_no_tana() {
    assert_snapshot!(step("O....O ...... ...... .XXXX. ...... .....O", "c3-c4", false));
}

#[test]
fn leaving_three_of_a_five_is_no_tana() {
    assert_snapshot!(step("O....O ...... ...... XXXXX. ...... .....O", "d3-d4", false));
}

#[test]
fn leaving_four_of_a_five_is_no_tana() {
    assert_snapshot!(step("O....O ...... ...... XXXXX. ...... .....O", "e3-e4", false));
}

#[test]
fn a_tana_takes_any_one_enemy_stick() {
    let mut table = stepping("OOO... ...... ...X.. .XX... ...... .....O", &[]);
    assert_eq!(table.play("d4-d3").moves(), ["xa6", "xb6", "xc6", "xf1"]);
    table.undo();
    assert_snapshot!(table.story(draw, &["d4-d3", "xb6"]));
    assert_eq!(table.position.mover, 2);
}

#[test]
fn both_kinds_of_tana_at_once_take_one_stick() {
    let mut table = stepping("O....O ...... ....XX XXXX.. ...... .....O", &[]);
    assert_snapshot!(table.story(draw, &["d3-d4", "xa6"]));
    assert_eq!(table.position.mover, 2);
}

#[test]
fn a_bull_makes_a_tana_with_every_step() {
    let mut table = stepping("OOO..O ...... .XXX.. .XX... ...... O....O", &[]);
    assert_snapshot!(table.story(draw, &["d4-d3 xa6", "f1-f2", "d3-d4 xb6", "f2-f1", "d4-d3 xc6"]));
}

#[test]
fn a_blocked_player_loses() {
    let mut table = stepping("OOX... OX.... .X.... ...... ...... ......", &[]);
    assert_snapshot!(table.story(draw, &["b4-a4"]));
    assert_eq!(table.position.ranks, Some(FIRST_WINS));
}

#[test]
fn a_player_blocked_by_the_setting_loses() {
    let mut table = start(&[]);
    table.play("c3 d3 c4 d4 a1 d1 b1 d2 c1 c5 a2 b5 b2 a5 c2 f1 a3 f2 b3 f3 a4 f4 b4");
    assert_snapshot!(table.story(draw, &["f5"]));
    assert_eq!(table.position.ranks, Some(SECOND_WINS));
}

#[test]
fn a_player_with_no_sticks_loses() {
    let mut table = stepping("O..... ...... ...X.. .XX... ...... ......", &[]);
    assert_snapshot!(table.story(draw, &["d4-d3", "xa6"]));
    assert_eq!(table.position.ranks, Some(FIRST_WINS));
}

const THREE_STICKS_LEFT: &str = "O....O ...... ...X.. .XX... ...... .....O";

#[test]
fn a_player_with_two_sticks_plays_on() {
    let mut table = stepping(THREE_STICKS_LEFT, &[]);
    assert_snapshot!(table.story(draw, &["d4-d3", "xa6"]));
    assert_eq!(table.position.ranks, None);
}

#[test]
fn by_option_two_sticks_lose() {
    let mut table = stepping(THREE_STICKS_LEFT, &[LOSS_AT_TWO_STICKS]);
    assert_snapshot!(table.story(draw, &["d4-d3", "xa6"]));
    assert_eq!(table.position.ranks, Some(FIRST_WINS));
}

#[test]
fn by_option_a_three_made_while_setting_takes_a_stick() {
    let mut table = start(&[CAPTURES_WHILE_SETTING]);
    table.play("c3 c4 d3 d4");
    assert_snapshot!(table.story(draw, &["e3", "xd4"]));
    assert_eq!(table.position.moves().len(), HOLES - 4, "the centre need not be filled again");
}

#[test]
fn a_whole_game() {
    let setting = ["d3 d4 c3 c4", "b2 a4 a6 f3 e4", "e5 b3 a2 d1 c5", "a1 a5 d5 b1 c6", "e3 a3 b5 e1 f2"];
    let turns = "d3-d2 xb1, a4-b4 xa6, c3-d3 xa2, a5-a4, d3-c3 xa4, d4-d3 xa1, c3-c2 xc5, d3-d4 xd5, c2-c1 xd4, \
        e3-d3, c1-c2 xe5, d3-d4 xd2, d1-d2 xc4, d4-c4, c2-c3 xf3, c4-c5, c3-c2 xb5, c5-d5, c2-c3 xd5, b4-c4, \
        c3-c2 xc4, f2-f3, c2-c3 xf3";
    let mut table = start(&[]);
    assert_snapshot!(table.story(draw, &setting.into_iter().chain(turns.split(", ")).collect::<Vec<_>>()));
    assert_eq!(table.position.ranks, Some(FIRST_WINS));
}

/// The written rules again, sharing nothing with the description.
struct Model {
    captures_while_setting: bool,
    loss_at_two_sticks: bool,
    owners: [Option<usize>; HOLES],
    in_hand: [usize; 2],
    /// 0 or 1.
    mover: usize,
    taking: bool,
}

#[derive(Clone, Copy)]
enum Move {
    Set(usize),
    Step(usize, usize),
    Take(usize),
}

impl Move {
    fn text(self) -> String {
        let name = |hole: usize| format!("{}{}", char::from(b"abcdef"[hole % SIDE]), hole / SIDE + 1);
        match self {
            Self::Set(to) => name(to),
            Self::Step(from, to) => format!("{}-{}", name(from), name(to)),
            Self::Take(at) => format!("x{}", name(at)),
        }
    }
}

impl Model {
    fn new(options: &[&str]) -> Self {
        Self {
            captures_while_setting: options.contains(&CAPTURES_WHILE_SETTING),
            loss_at_two_sticks: options.contains(&LOSS_AT_TWO_STICKS),
            owners: [None; HOLES],
            in_hand: [12; 2],
            mover: 0,
            taking: false,
        }
    }

    fn holes_of(&self, owner: Option<usize>) -> impl Iterator<Item = usize> {
        (0..HOLES).filter(move |&hole| self.owners[hole] == owner)
    }

    /// None if the mover has lost.
    fn moves(&self) -> Vec<Move> {
        let own = || self.holes_of(Some(self.mover));
        if self.loss_at_two_sticks && own().count() + self.in_hand[self.mover] <= 2 {
            Vec::new()
        } else if self.taking {
            self.holes_of(Some(1 - self.mover)).map(Move::Take).collect()
        } else if self.in_hand[self.mover] > 0 {
            let is_central = |hole: usize| matches!((hole / SIDE, hole % SIDE), (2..=3, 2..=3));
            self.holes_of(None).filter(|&hole| self.in_hand[1] <= 10 || is_central(hole)).map(Move::Set).collect()
        } else {
            let distance = |a: usize, b: usize| (a / SIDE).abs_diff(b / SIDE) + (a % SIDE).abs_diff(b % SIDE);
            let steps = own().flat_map(|from| self.holes_of(None).map(move |to| (from, to)));
            steps.filter(|&(from, to)| distance(from, to) == 1).map(|(from, to)| Move::Step(from, to)).collect()
        }
    }

    /// Each row or column of exactly `length` adjacent sticks of the mover.
    fn lines(&self, length: usize) -> Vec<Vec<usize>> {
        let rows = (0..SIDE).map(|row| std::array::from_fn(|file| row * SIDE + file));
        let columns = (0..SIDE).map(|file| std::array::from_fn(|row| row * SIDE + file));
        let lines: Vec<[usize; SIDE]> = rows.chain(columns).collect();
        let runs = lines.iter().flat_map(|line| line.split(|&hole| self.owners[hole] != Some(self.mover)));
        runs.filter(|run| run.len() == length).map(<[usize]>::to_vec).collect()
    }

    fn play(&mut self, chosen: Move) {
        self.taking = match chosen {
            Move::Set(to) => {
                self.in_hand[self.mover] -= 1;
                self.owners[to] = Some(self.mover);
                self.captures_while_setting && self.lines(3).iter().any(|three| three.contains(&to))
            }
            Move::Step(from, to) => {
                let fours = self.lines(4);
                self.owners.swap(from, to);
                let was_four = |three: &[usize]| fours.iter().any(|four| three.iter().all(|hole| four.contains(hole)));
                self.lines(3).iter().any(|three| three.contains(&to) || was_four(three))
            }
            Move::Take(at) => {
                self.owners[at] = None;
                false
            }
        };
        if !self.taking {
            self.mover = 1 - self.mover;
        }
    }
}

#[test]
fn random_games_follow_a_model_of_the_written_rules() {
    let choices: [&[&str]; 4] =
        [&[], &[CAPTURES_WHILE_SETTING], &[LOSS_AT_TWO_STICKS], &[CAPTURES_WHILE_SETTING, LOSS_AT_TWO_STICKS]];
    let mut chooser = Chooser::new(1);
    for options in choices {
        let (mut table, mut finished) = (start(options), 0);
        for game in 0..12 {
            table.restart(0);
            let mut model = Model::new(options);
            for _ in 0..400 {
                let (position, moves) = (&table.position, model.moves());
                let context = format!("game {game} with {options:?}\n{}", draw(position).join("\n"));
                let mut texts: Vec<String> = moves.iter().map(|legal| legal.text()).collect();
                texts.sort_unstable();
                assert_eq!(position.moves(), texts, "{context}");
                let sticks = model.owners.map(|owner| owner.map(|owner| ["Stick1", "Stick2"][owner]));
                assert_eq!(std::array::from_fn(|hole| position.piece(hole)), sticks, "{context}");
                if moves.is_empty() {
                    assert_eq!(position.ranks, Some([SECOND_WINS, FIRST_WINS][model.mover]), "{context}");
                    finished += 1;
                    break;
                }
                assert_eq!(position.mover, model.mover + 1, "{context}");
                let chosen = chooser.pick(&moves);
                model.play(chosen);
                table.play(&chosen.text());
            }
        }
        assert!(finished >= 6, "only {finished} games with {options:?} reached an ending");
    }
}
