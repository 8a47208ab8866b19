//! The engine protocol: a request in JSON, and its answer. A pipe, the server and the playground each carry it.

mod editor;
mod library;
mod position;
mod request;
mod service;
mod session;
mod sitting;
mod thinkers;
mod view;

use serde::Serialize;
use serde_json::{Value, json};

pub use position::PositionAnswer;
pub use service::Service;

use crate::diagnostic::Message;
use crate::game::{Error, Loader, Report, embedded};

/// A description's name as messages give it, and its bytes.
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn built_in(name: &str) -> Answered<Self> {
        let game = embedded::find(name).ok_or_else(|| Refusal::no_such_game(name))?;
        Ok(Self { name: format!("{}.lud", game.name), bytes: game.contents.into() })
    }
}

/// What the engine cannot do for itself. Unless a host says otherwise, it offers the built-in games.
pub trait Host {
    /// One that differs from call to call.
    fn seed(&self) -> u64;

    fn loader(&self) -> Answered<Loader> {
        Ok(Loader::new())
    }

    /// The names of the games that it offers.
    fn games(&self) -> Answered<Vec<String>> {
        Ok(embedded::built_in_names().into_iter().map(String::from).collect())
    }

    fn read(&self, name: &str) -> Answered<File> {
        File::built_in(name)
    }

    /// Whether a record is withheld while it would give hidden pieces away. There is no point where the engine is the
    /// player's own.
    fn withholds_records(&self) -> bool {
        false
    }
}

pub type Answered<T = Value> = Result<T, Refusal>;

/// Why a request failed.
pub enum Refusal {
    Error(Error),
    Unreadable { path: String, cause: String },
}

impl Refusal {
    pub fn wrong(message: impl Into<String>) -> Self {
        Self::Error(Error::Invalid(message.into()))
    }

    pub fn no_such_game(name: &str) -> Self {
        Self::Unreadable { path: name.into(), cause: "there is no such game".into() }
    }

    /// The first line of `error` names the cause, and other fields give the place.
    pub fn answer(self) -> Value {
        let (error, mut answer) = match self {
            Self::Error(Error::Rules(report)) => {
                let mut place = json!(report.errors().next().map(|first| Message::new(first, &report.sources)));
                place["rendered"] = report.to_string().into();
                (report.message().to_owned(), place)
            }
            Self::Error(Error::IllegalMove(message) | Error::Invalid(message)) => (message, Value::Null),
            Self::Unreadable { path, cause } => (format!("cannot read the file: {cause}"), json!({ "file": path })),
        };
        (answer["ok"], answer["error"]) = (false.into(), error.into());
        answer
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Report> for Refusal {
    fn from(report: Report) -> Self {
        Self::Error(report.into())
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Position(Box<position::PositionAnswer>),
    Other(Value),
}

impl From<Value> for Answer {
    fn from(mut fields: Value) -> Self {
        fields["ok"] = true.into();
        Self::Other(fields)
    }
}

impl Service {
    /// The answer to one request, on one line.
    pub fn reply(&mut self, line: &[u8]) -> String {
        #[derive(Serialize)]
        struct Warned {
            #[serde(flatten)]
            answer: Answer,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            warnings: Vec<String>,
        }
        let answer = request::parse(line).and_then(|request| self.answer(request));
        let answer = answer.unwrap_or_else(|refusal| Answer::Other(refusal.answer()));
        serde_json::to_string(&Warned { answer, warnings: request::warnings(line) })
            .unwrap_or_else(|error| Refusal::wrong(error.to_string()).answer().to_string())
    }
}
