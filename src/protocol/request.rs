//! A request as the protocol spells it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Answered, Refusal};
use crate::api::Luck;
use crate::diagnostic::suggest::closest;

/// Requests, by what they need.
pub enum Request {
    Alone(Alone),
    OfGame(OfGame),
    InSession(InSession),
    AtTable(AtTable),
    /// With the number of moves after which it is asked, if that is not all of them.
    Question(Question, Option<usize>),
}

/// These need no game to be loaded.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Alone {
    Load(Source),
    Reload(Source),
    Games,
    Stamp { file: String },
    Picture { file: String },
    Read { file: Option<String>, bytes: Option<Vec<u8>> },
    Check { text: String },
    Complete { text: String, offset: usize },
    Hover { text: String, offset: usize },
    Colours { text: String },
    Format { text: String },
}

#[derive(Deserialize)]
pub struct Source {
    pub file: Option<String>,
    pub text: Option<String>,
    pub options: Option<Vec<String>>,
    pub ruleset: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum OfGame {
    Start {
        seed: Option<u64>,
        #[serde(flatten)]
        loading: Loading,
        viewer: Option<Viewer>,
    },
    Restore {
        state: String,
        viewer: Option<Viewer>,
    },
    Sit {
        agents: Option<Vec<String>>,
        seed: Option<u64>,
    },
    Open {
        record: String,
    },
    About,
    Study {
        games: Option<u64>,
        agents: Option<Vec<String>>,
        seed: Option<u64>,
    },
}

/// For a game that a program drives.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum InSession {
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
    Save,
    Observe {
        viewer: Option<Viewer>,
    },
    Think {
        agent: Option<String>,
        seed: Option<u64>,
    },
    Playouts {
        count: Option<u64>,
        seed: Option<u64>,
    },
}

/// For a game that people play.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum AtTable {
    View {
        at: Option<usize>,
        handover: Option<i32>,
    },
    Seat {
        agents: Vec<String>,
    },
    Choose {
        #[serde(rename = "move")]
        text: String,
    },
    Respond,
    Rewind {
        at: usize,
    },
    Hint,
    Record,
}

/// For the debugger, in either kind of game.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Question {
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
}

/// A player, numbered as the mover is.
#[derive(Clone, Copy, Deserialize)]
pub struct Viewer(pub i32);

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

type Parser = fn(&[u8]) -> Answered<Request>;

const ALONE: Parser = |line| from_json(line).map(Request::Alone);
const OF_GAME: Parser = |line| from_json(line).map(Request::OfGame);
const IN_SESSION: Parser = |line| from_json(line).map(Request::InSession);
const AT_TABLE: Parser = |line| from_json(line).map(Request::AtTable);
const QUESTION: Parser = |line| Ok(Request::Question(from_json(line)?, from_json::<Moment>(line)?.at));

#[derive(Deserialize)]
struct Moment {
    at: Option<usize>,
}

/// Each op, with its fields. Serde can refuse other fields, but cannot name them and carry on.
const OPS: &[(&str, Parser, &[&str])] = &[
    ("load", ALONE, &["file", "text", "options", "ruleset"]),
    ("start", OF_GAME, &["seed", "dice", "draw", "viewer"]),
    ("play", IN_SESSION, &["move", "dice", "draw", "viewer"]),
    ("undo", IN_SESSION, &["viewer"]),
    ("position", IN_SESSION, &["viewer"]),
    ("observe", IN_SESSION, &["viewer"]),
    ("save", IN_SESSION, &[]),
    ("restore", OF_GAME, &["state", "viewer"]),
    ("think", IN_SESSION, &["agent", "seed"]),
    ("playouts", IN_SESSION, &["count", "seed"]),
    ("why", QUESTION, &["move", "at"]),
    ("trace", QUESTION, &["move", "at"]),
    ("eval", QUESTION, &["expression", "at"]),
    ("state", QUESTION, &["at"]),
    ("sit", OF_GAME, &["agents", "seed"]),
    ("open", OF_GAME, &["record"]),
    ("reload", ALONE, &["file", "text", "options", "ruleset"]),
    ("view", AT_TABLE, &["at", "handover"]),
    ("seat", AT_TABLE, &["agents"]),
    ("choose", AT_TABLE, &["move"]),
    ("respond", AT_TABLE, &[]),
    ("rewind", AT_TABLE, &["at"]),
    ("hint", AT_TABLE, &[]),
    ("record", AT_TABLE, &[]),
    ("about", OF_GAME, &[]),
    ("study", OF_GAME, &["games", "agents", "seed"]),
    ("games", ALONE, &[]),
    ("stamp", ALONE, &["file"]),
    ("picture", ALONE, &["file"]),
    ("read", ALONE, &["file", "bytes"]),
    ("check", ALONE, &["text"]),
    ("complete", ALONE, &["text", "offset"]),
    ("hover", ALONE, &["text", "offset"]),
    ("colours", ALONE, &["text"]),
    ("format", ALONE, &["text"]),
];

fn malformed(cause: &str) -> Refusal {
    Refusal::wrong(format!("the request is malformed: {cause}"))
}

fn from_json<T: DeserializeOwned>(line: &[u8]) -> Answered<T> {
    serde_json::from_slice(line).map_err(|error| {
        let text = error.to_string();
        malformed(text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause))
    })
}

pub fn parse(line: &[u8]) -> Answered<Request> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with an \"op\"")]
    struct Tagged {
        op: String,
    }
    let Tagged { op } = from_json(line)?;
    let (_, parse, _) = OPS.iter().find(|(known, ..)| *known == op).ok_or_else(|| {
        let known: Vec<&str> = OPS.iter().map(|&(known, ..)| known).collect();
        malformed(&format!("unknown variant `{op}`, expected one of `{}`", known.join("`, `")))
    })?;
    parse(line)
}

/// A warning for each field that the request's op does not take, whether or not the rest of it is sound.
pub fn warnings(line: &[u8]) -> Vec<String> {
    let fields: Map<String, Value> = serde_json::from_slice(line).unwrap_or_default();
    let op = fields.get("op").and_then(Value::as_str).unwrap_or_default();
    let Some((_, _, known)) = OPS.iter().find(|(known, ..)| *known == op) else { return Vec::new() };
    let warning = |name: &str| {
        let hint = closest(name, known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
        format!("`{op}` has no field `{name}`, so it is ignored{}", hint.unwrap_or_default())
    };
    fields.keys().map(String::as_str).filter(|name| *name != "op" && !known.contains(name)).map(warning).collect()
}
