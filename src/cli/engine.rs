//! `nugara engine`: a request on each line of standard input, and its answer on a line of standard output.

use std::io::{self, BufRead, Read};
use std::path::Path;

use clap::Args;

use super::args::{LoadArgs, fresh_seed};
use super::input::Input;
use super::{Outcome, output};
use crate::game::Loader;
use crate::protocol::{Answered, File, Host, Refusal, Service};

const REQUEST_BYTES: u64 = 1 << 20;

/// Let another program drive a game, with one line of JSON for each request and answer
#[derive(Args)]
pub struct Engine {
    #[command(flatten)]
    loading: LoadArgs,
}

/// Reads whatever the command line could name.
struct Anywhere(Loader);

impl Host for Anywhere {
    fn seed(&self) -> u64 {
        fresh_seed()
    }

    fn loader(&self) -> Answered<Loader> {
        Ok(self.0.clone())
    }

    fn read(&self, name: &str) -> Answered<File> {
        if name == "-" {
            return Err(Refusal::wrong("standard input carries the requests, so it cannot be loaded"));
        }
        Ok(Input::game(Path::new(name))?.into())
    }
}

impl Engine {
    pub fn run(self) -> Outcome {
        let (mut service, mut input) = (Service::new(Anywhere(self.loading.loader()?)), io::stdin().lock());
        let mut line = Vec::new();
        while input.by_ref().take(REQUEST_BYTES).read_until(b'\n', &mut line)? > 0 {
            if line.len() as u64 == REQUEST_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                output::json(&Refusal::wrong("the request is longer than 1 MiB").answer())?;
            } else if !line.trim_ascii().is_empty() {
                output::line(service.reply(&line))?;
            }
            line.clear();
        }
        Ok(())
    }
}
