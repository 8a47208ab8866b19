//! Plays the games in games/ through `nugara engine`, from their own start or from a position set up for a test.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::program::{Saved, command};

pub const FIRST_WINS: [f64; 2] = [1.0, 2.0];
pub const SECOND_WINS: [f64; 2] = [2.0, 1.0];
pub const DRAW: [f64; 2] = [1.5, 1.5];

const PAGE_WIDTH: usize = 100;

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The text of games/`name`.lud.
pub fn description(name: &str) -> String {
    std::fs::read_to_string(project_path(&format!("games/{name}.lud"))).unwrap()
}

/// A description from games/ with these rules in place of its own `(start …)`.
pub fn starting_with(name: &str, rules: impl IntoIterator<Item = String>) -> String {
    let mut text = description(name);
    let start = text.find("(start ").expect("the game has a set-up");
    let mut depth = 0;
    let length = text[start..].find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    let rules: String = rules.into_iter().collect();
    text.replace_range(start..=start + length.unwrap(), &format!("(start {{{rules}}})"));
    text
}

/// The start rules for two rows of six holes, the top row first, where the bottom left hole is site `first`.
pub fn seeds(first: usize, [top, bottom]: [[u32; 6]; 2]) -> impl Iterator<Item = String> {
    let holes = (first..).zip(bottom.into_iter().chain(top)).filter(|&(_, count)| count > 0);
    holes.map(|(site, count)| format!("(set Count {count} at:{site})"))
}

/// Makes the same choices on every run.
pub struct Chooser(Xoshiro256PlusPlus);

impl Chooser {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.next_u32() as usize % items.len()].clone()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Position {
    pub mover: usize,
    moves: Vec<Move>,
    sites: BTreeMap<usize, Vec<Pile>>,
    pub scores: [u32; 2],
    pub ranks: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Move {
    text: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Pile {
    piece: String,
    count: Option<u32>,
    state: Option<i32>,
}

impl Position {
    /// The legal moves, in alphabetical order.
    pub fn moves(&self) -> Vec<&str> {
        let mut moves: Vec<&str> = self.moves.iter().map(|legal| legal.text.as_str()).collect();
        moves.sort_unstable();
        moves
    }

    pub fn piece(&self, site: usize) -> Option<&str> {
        Some(&self.sites.get(&site)?.last()?.piece)
    }

    pub fn count(&self, site: usize) -> u32 {
        self.sites.get(&site).into_iter().flatten().map(|pile| pile.count.unwrap_or(1)).sum()
    }

    /// The same position, whatever the order in which its moves were listed.
    pub fn sorted(&self) -> Self {
        let mut position = self.clone();
        position.moves.sort_by(|a, b| a.text.cmp(&b.text));
        position
    }

    fn status(&self) -> String {
        match self.ranks {
            None => format!("P{} to move", self.mover),
            Some(FIRST_WINS) => "P1 wins".into(),
            Some(SECOND_WINS) => "P2 wins".into(),
            Some(DRAW) => "draw".into(),
            Some(ranks) => panic!("no game of two players ends with ranks {ranks:?}"),
        }
    }
}

pub struct Engine {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Engine {
    pub fn load(description: &str, options: &[&str], flags: &[&str]) -> Self {
        let mut process = command(&["engine"]).args(flags).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let (mut engine, file) = (Self { process, answers }, Saved::new(description));
        engine.ask(&json!({"op": "load", "file": file.path(), "options": options}));
        engine
    }

    pub fn ask(&mut self, request: &Value) -> String {
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        assert!(answer.contains(r#""ok":true"#), "{request} was answered with {answer}");
        answer
    }

    fn position(&mut self, request: &Value) -> Position {
        serde_json::from_str(&self.ask(request)).unwrap()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}

/// A game of two players in progress.
pub struct Table {
    engine: Engine,
    pub position: Position,
}

impl Table {
    pub fn new(description: &str, options: &[&str]) -> Self {
        Self::with_flags(description, options, &[])
    }

    pub fn with_flags(description: &str, options: &[&str], flags: &[&str]) -> Self {
        let mut engine = Engine::load(description, options, flags);
        let position = engine.position(&json!({"op": "start", "seed": 0}));
        Self { engine, position }
    }

    pub fn restart(&mut self, seed: u64) {
        self.position = self.engine.position(&json!({"op": "start", "seed": seed}));
    }

    pub fn undo(&mut self) {
        self.position = self.engine.position(&json!({"op": "undo"}));
    }

    /// Plays moves that are separated by spaces.
    pub fn play(&mut self, moves: &str) -> &Position {
        for text in moves.split_whitespace() {
            self.position = self.engine.position(&json!({"op": "play", "move": self.index_of(text)}));
        }
        &self.position
    }

    /// Starts again, with the dice showing these faces.
    pub fn restart_rolling(&mut self, dice: &[usize]) -> &Position {
        self.position = self.engine.position(&json!({"op": "start", "dice": dice}));
        &self.position
    }

    /// Plays each group of moves, and draws the board before them and after each group.
    pub fn story(&mut self, draw: fn(&Position) -> Vec<String>, groups: &[&str]) -> String {
        let frame =
            |caption: &str, position: &Position| [vec![caption.into()], draw(position), vec![position.status()]];
        let mut frames = vec![frame("before", &self.position).concat()];
        frames.extend(groups.iter().map(|moves| frame(moves, self.play(moves)).concat()));
        let moves = self.position.moves();
        let lines: Vec<String> = moves.chunks(12).map(|line| line.join(" ")).collect();
        let moves = if moves.is_empty() { "none".into() } else { lines.join("\n       ") };
        format!("{}moves: {moves}", side_by_side(&frames))
    }

    fn index_of(&self, text: &str) -> usize {
        let index = self.position.moves.iter().position(|legal| legal.text == text);
        index.unwrap_or_else(|| panic!("`{text}` is not among {:?}", self.position.moves()))
    }
}

fn side_by_side(frames: &[Vec<String>]) -> String {
    let width = frames.iter().flatten().map(String::len).max().unwrap() + 4;
    let mut page = String::new();
    for row in frames.chunks((PAGE_WIDTH / width).max(1)) {
        for line in 0..row[0].len() {
            let cells: Vec<String> = row.iter().map(|frame| format!("{:width$}", frame[line])).collect();
            page += cells.concat().trim_end();
            page.push('\n');
        }
        page.push('\n');
    }
    page
}
