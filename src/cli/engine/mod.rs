//! `nugara engine`: a request on each line of standard input, and its answer on a line of standard output.

mod position;
mod request;

use std::io::{self, BufRead, Read, StdinLock};
use std::path::Path;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::args::{LoadArgs, fresh_seed, load};
use super::{Failure, Outcome, output};
use crate::diagnostic::to_json;
use crate::game::{Game, Loader, Play};
use crate::state::Chance;
use position::PositionAnswer;
use request::Request;

const REQUEST_BYTES: u64 = 1 << 20;

/// Let another program drive a game, with one line of JSON for each request and answer
#[derive(Args)]
pub struct Engine {
    #[command(flatten)]
    loading: LoadArgs,
}

impl Engine {
    pub fn run(self) -> Outcome {
        let mut server = Server {
            loader: self.loading.loader()?,
            input: io::stdin().lock(),
            buffer: Vec::new(),
            warnings: Vec::new(),
        };
        let mut game = None;
        while let Some(loaded) = server.serve(game.as_ref())? {
            server.send(&json!({"ok": true, "name": loaded.name(), "players": loaded.players()}))?;
            game = Some(loaded);
        }
        Ok(())
    }
}

struct Server {
    loader: Loader,
    input: StdinLock<'static>,
    buffer: Vec<u8>,
    /// About the request that is being answered.
    warnings: Vec<String>,
}

impl Server {
    /// Answers requests about one game, until another is loaded or the input ends.
    fn serve(&mut self, game: Option<&Game>) -> Outcome<Option<Game>> {
        let mut play = None;
        while let Some(request) = self.receive()? {
            let answer = match request {
                Ok(Request::Load { file, options, ruleset }) => match self.load(&file, options, ruleset) {
                    Ok(loaded) => return Ok(Some(loaded)),
                    Err(failure) => Err(failure),
                },
                Ok(request) => advance(game, &mut play, request),
                Err(failure) => Err(failure),
            };
            match answer {
                Ok(play) => self.send(&PositionAnswer::new(play))?,
                Err(failure) => self.send(&refusal(failure))?,
            }
        }
        Ok(None)
    }

    fn load(&self, file: &Path, options: Option<Vec<String>>, ruleset: Option<String>) -> Outcome<Game> {
        if file == Path::new("-") {
            return Err(Failure::WrongCall("standard input carries the requests, so it cannot be loaded".into()));
        }
        let mut loader = self.loader.clone();
        loader.selection.options = options.unwrap_or(loader.selection.options);
        loader.selection.ruleset = ruleset.or(loader.selection.ruleset);
        load(&loader, file)
    }

    /// The next line that is not blank.
    fn receive(&mut self) -> io::Result<Option<Outcome<Request>>> {
        loop {
            self.buffer.clear();
            let length = self.input.by_ref().take(REQUEST_BYTES).read_until(b'\n', &mut self.buffer)?;
            if length == 0 {
                return Ok(None);
            }
            if length as u64 == REQUEST_BYTES && !self.buffer.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                return Ok(Some(Err(Failure::WrongCall("the request is longer than 1 MiB".into()))));
            }
            if !self.buffer.trim_ascii().is_empty() {
                self.warnings = request::warnings(&self.buffer);
                return Ok(Some(request::parse(&self.buffer)));
            }
        }
    }

    fn send(&mut self, answer: &impl Serialize) -> Outcome {
        #[derive(Serialize)]
        struct Warned<T> {
            #[serde(flatten)]
            answer: T,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            warnings: Vec<String>,
        }
        output::json(&Warned { answer, warnings: std::mem::take(&mut self.warnings) })
    }
}

fn advance<'p, 'g>(game: Option<&'g Game>, play: &'p mut Option<Play<'g>>, request: Request) -> Outcome<&'p Play<'g>> {
    let too_early = |message: &str| Failure::WrongCall(message.into());
    let game = game.ok_or_else(|| too_early("no game is loaded"))?;
    if let Request::Start { seed, luck } = request {
        return Ok(play.insert(Play::begin(game, luck.load(Chance::seeded(seed.unwrap_or_else(fresh_seed))))?));
    }
    let play = play.as_mut().ok_or_else(|| too_early("no game is started"))?;
    match request {
        Request::Play { index, luck } => play.apply_with(index, luck.load(play.cx().chance.clone()))?,
        _ if play.undo() => {}
        _ => return Err(too_early("there is no move to undo")),
    }
    Ok(play)
}

/// The first line of `error` names the cause, and other fields give the place.
fn refusal(failure: Failure) -> Value {
    let (error, mut answer) = match failure {
        Failure::Fault(report) => {
            let place = report.errors().next().map(|first| json!(to_json(first, &report.sources)));
            (report.message().to_owned(), place.unwrap_or_default())
        }
        Failure::Unreadable { path, cause } => (format!("cannot read the file: {cause}"), json!({ "file": path })),
        Failure::WrongCall(message) => (message, Value::Null),
        Failure::Io(error) => (error.to_string(), Value::Null),
        Failure::Reported | Failure::Interrupted => ("the request failed".into(), Value::Null),
    };
    (answer["ok"], answer["error"]) = (false.into(), error.into());
    answer
}
