//! `nugara engine`: a request on each line of standard input, and its answer on a line of standard output.

mod position;
mod request;
mod service;
mod session;

use std::io::{self, BufRead, Read, StdinLock};

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::args::LoadArgs;
use super::{Failure, Outcome, output};
use crate::diagnostic::Message;
use request::Request;
use service::Service;

const REQUEST_BYTES: u64 = 1 << 20;

/// Let another program drive a game, with one line of JSON for each request and answer
#[derive(Args)]
pub struct Engine {
    #[command(flatten)]
    loading: LoadArgs,
}

impl Engine {
    pub fn run(self) -> Outcome {
        let mut service = Service::new(self.loading.loader()?);
        let mut pipe = Pipe { input: io::stdin().lock(), buffer: Vec::new(), warnings: Vec::new() };
        while let Some(request) = pipe.receive()? {
            match request.and_then(|request| service.answer(request)) {
                Ok(answer) => pipe.send(&answer)?,
                Err(failure) => pipe.send(&refusal(failure))?,
            }
        }
        Ok(())
    }
}

struct Pipe {
    input: StdinLock<'static>,
    buffer: Vec<u8>,
    /// About the request that is being answered.
    warnings: Vec<String>,
}

impl Pipe {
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

/// The first line of `error` names the cause, and other fields give the place.
fn refusal(failure: Failure) -> Value {
    let (error, mut answer) = match failure {
        Failure::Fault(report) => {
            let place = report.errors().next().map(|first| json!(Message::new(first, &report.sources)));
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
