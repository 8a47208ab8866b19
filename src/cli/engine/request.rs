//! A request as the protocol spells it.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::api::Luck;
use crate::cli::{Failure, Outcome};
use crate::diagnostic::suggest::closest;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", expecting = "an object with an \"op\"")]
pub enum Request {
    Load {
        file: Option<PathBuf>,
        text: Option<String>,
        options: Option<Vec<String>>,
        ruleset: Option<String>,
    },
    Start {
        seed: Option<u64>,
        #[serde(flatten)]
        loading: Loading,
        viewer: Option<Viewer>,
    },
    Play {
        #[serde(rename = "move")]
        index: usize,
        #[serde(flatten)]
        loading: Loading,
        viewer: Option<Viewer>,
    },
    Undo {
        viewer: Option<Viewer>,
    },
    Position {
        viewer: Option<Viewer>,
    },
    Restore {
        state: String,
        viewer: Option<Viewer>,
    },
    Save,
    Observe {
        viewer: Option<Viewer>,
    },
    Think {
        agent: Option<String>,
        seed: Option<u64>,
    },
    Why {
        #[serde(rename = "move")]
        text: Option<String>,
    },
    Trace {
        #[serde(rename = "move")]
        text: Option<String>,
    },
    Eval {
        expression: String,
    },
    State,
    Playouts {
        count: Option<u64>,
        seed: Option<u64>,
    },
}

/// A player, numbered as the mover is.
#[derive(Clone, Copy, Deserialize)]
pub struct Viewer(pub i32);

impl Request {
    pub fn viewer(&self) -> Option<Viewer> {
        match *self {
            Self::Start { viewer, .. }
            | Self::Play { viewer, .. }
            | Self::Undo { viewer }
            | Self::Position { viewer }
            | Self::Restore { viewer, .. }
            | Self::Observe { viewer } => viewer,
            _ => None,
        }
    }
}

/// The fields of each [`Request`]. Serde can refuse the others, but cannot name them and carry on.
fn fields_of(op: &str) -> Option<&'static [&'static str]> {
    match op {
        "load" => Some(&["file", "text", "options", "ruleset"]),
        "start" => Some(&["seed", "dice", "draw", "viewer"]),
        "play" => Some(&["move", "dice", "draw", "viewer"]),
        "undo" | "position" | "observe" => Some(&["viewer"]),
        "restore" => Some(&["state", "viewer"]),
        "save" | "state" => Some(&[]),
        "why" | "trace" => Some(&["move"]),
        "eval" => Some(&["expression"]),
        "think" => Some(&["agent", "seed"]),
        "playouts" => Some(&["count", "seed"]),
        _ => None,
    }
}

#[derive(Deserialize)]
pub struct Loading {
    dice: Option<Vec<usize>>,
    draw: Option<u64>,
}

impl From<Loading> for Luck {
    fn from(Loading { dice, draw }: Loading) -> Self {
        Self::Loaded(dice.unwrap_or_default(), draw)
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
