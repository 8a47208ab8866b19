//! A request as the protocol spells it.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cli::{Failure, Outcome};
use crate::diagnostic::suggest::closest;
use crate::state::Chance;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", expecting = "an object with an \"op\"")]
pub enum Request {
    Load {
        file: PathBuf,
        options: Option<Vec<String>>,
        ruleset: Option<String>,
    },
    Start {
        seed: Option<u64>,
        #[serde(flatten)]
        luck: Luck,
    },
    Play {
        #[serde(rename = "move")]
        index: usize,
        #[serde(flatten)]
        luck: Luck,
    },
    Undo,
}

/// The fields of each [`Request`]. Serde can refuse the others, but cannot name them and carry on.
fn fields_of(op: &str) -> Option<&'static [&'static str]> {
    match op {
        "load" => Some(&["file", "options", "ruleset"]),
        "start" => Some(&["seed", "dice", "draw"]),
        "play" => Some(&["move", "dice", "draw"]),
        "undo" => Some(&[]),
        _ => None,
    }
}

#[derive(Deserialize)]
pub struct Luck {
    dice: Option<Vec<usize>>,
    draw: Option<u64>,
}

impl Luck {
    pub fn load(self, mut chance: Chance) -> Chance {
        (chance.loaded_dice, chance.loaded_draw) = (self.dice.unwrap_or_default(), self.draw);
        chance
    }
}

pub fn parse(line: &[u8]) -> Outcome<Request> {
    serde_json::from_slice(line).map_err(|error| {
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        Failure::WrongCall(format!("the request is malformed: {cause}"))
    })
}

/// A warning for each field that the request's op does not take, whether or not the rest of it is sound.
pub fn warnings(line: &[u8]) -> Vec<String> {
    let fields: Map<String, Value> = serde_json::from_slice(line).unwrap_or_default();
    let op = fields.get("op").and_then(Value::as_str).unwrap_or_default();
    let Some(known) = fields_of(op) else { return Vec::new() };
    let warning = |name: &str| {
        let hint = closest(name, known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
        format!("`{op}` has no field `{name}`, so it is ignored{}", hint.unwrap_or_default())
    };
    fields.keys().map(String::as_str).filter(|name| *name != "op" && !known.contains(name)).map(warning).collect()
}
