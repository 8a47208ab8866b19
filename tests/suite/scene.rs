//! A few rules on a small board, played by site numbers.

use serde_json::{Value, json};

use crate::table::Engine;

/// Sites 0 to 2 are the bottom row.
pub const SQUARE: &str = r#"(board (square 3)) (piece "Disc" Each)"#;
/// Sites 0 to 6, from left to right.
pub const ROW: &str = r#"(board (rectangle 1 7)) (piece "Disc" Each)"#;
/// Holes 0 to 5, which are sown in a ring: 0, 1, 2, 5, 4, 3.
pub const PITS: &str = r#"(mancalaBoard 2 3 store:None (track "Ring" "0,E,N,W" loop:True)) (piece "Seed" Shared)"#;

/// The first player faces north. The game goes on unless `end` stops it.
pub fn rules(equipment: &str, start: &str, play: &str, end: &str) -> String {
    format!(
        "(game \"Scene\" (players {{(player N) (player S)}}) (equipment {{{equipment}}})
         (rules (start {{{start} (set Score Each 0)}}) (play {play})
         (end {{{end} (if (> (count Moves) 30) (result Mover Win))}})))"
    )
}

pub struct Scene {
    engine: Engine,
    position: Value,
}

impl Scene {
    pub fn new(equipment: &str, start: &str, play: &str) -> Self {
        Self::ending(equipment, start, play, "")
    }

    pub fn ending(equipment: &str, start: &str, play: &str, end: &str) -> Self {
        let description = rules(equipment, start, play, end);
        let mut scene = Self { engine: Engine::load(&description, &[], &[]), position: Value::Null };
        scene.rolling(&[]);
        scene
    }

    /// Starts again, with the dice on these faces.
    pub fn rolling(&mut self, dice: &[usize]) -> &mut Self {
        self.ask(&json!({"op": "start", "seed": 0, "dice": dice}))
    }

    fn ask(&mut self, request: &Value) -> &mut Self {
        self.position = serde_json::from_str(&self.engine.ask(request)).unwrap();
        self
    }

    fn listed(&self) -> Vec<String> {
        let name = |legal: &Value| match (legal["from"].as_str(), legal["to"].as_str()) {
            (Some(from), Some(to)) if from != to => format!("{from}-{to}"),
            (_, to) => to.or(legal["kind"].as_str()).unwrap().to_owned(),
        };
        self.position["moves"].as_array().unwrap().iter().map(name).collect()
    }

    /// The legal moves, each once, such as `0-1 4 pass`.
    pub fn moves(&self) -> String {
        let mut moves = self.listed();
        moves.sort();
        moves.dedup();
        moves.join(" ")
    }

    #[track_caller]
    pub fn play(&mut self, moves: &str) -> &mut Self {
        for name in moves.split_whitespace() {
            let index = self.listed().iter().position(|legal| legal == name);
            assert!(index.is_some(), "`{name}` is not among `{}`", self.moves());
            self.ask(&json!({"op": "play", "move": index}));
        }
        self
    }

    /// The occupied sites, such as `0:Seed*4 1:Disc1,Disc2s1`, where `s` is a state and stacks go from the bottom up.
    pub fn board(&self) -> String {
        let spell = |pile: &Value| {
            let suffix = |field: &str, sign: &str, default: i64| {
                pile[field].as_i64().filter(|&n| n != default).map_or(String::new(), |n| format!("{sign}{n}"))
            };
            format!("{}{}{}", pile["piece"].as_str().unwrap(), suffix("state", "s", 0), suffix("count", "*", 1))
        };
        let stack = |piles: &Value| piles.as_array().unwrap().iter().map(spell).collect::<Vec<_>>().join(",");
        let sites = self.position["sites"].as_object().unwrap();
        let mut sites: Vec<String> = sites.iter().map(|(site, piles)| format!("{site}:{}", stack(piles))).collect();
        sites.sort();
        sites.join(" ")
    }

    /// That of the first player.
    pub fn score(&self) -> i64 {
        self.position["scores"][0].as_i64().unwrap()
    }

    pub fn mover(&self) -> i64 {
        self.position["mover"].as_i64().unwrap()
    }

    pub fn winner(&self) -> Option<usize> {
        self.position["ranks"].as_array()?.iter().position(|rank| rank.as_f64() == Some(1.0)).map(|index| index + 1)
    }
}
