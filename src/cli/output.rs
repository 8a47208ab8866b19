//! Standard output. Commands never use `println!`, which panics when the pipe is closed.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;

use super::Outcome;
use crate::diagnostic::Colour;

/// On for a terminal, unless NO_COLOR is set or the terminal is dumb.
pub fn colour(stream: &impl IsTerminal) -> Colour {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    if stream.is_terminal() && !refused { Colour::On } else { Colour::Off }
}

pub fn text(text: &str) -> Outcome {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Prints text that ends with one newline, whether or not it had any.
pub fn line(text: impl AsRef<str>) -> Outcome {
    Ok(writeln!(io::stdout(), "{}", text.as_ref().trim_end_matches('\n'))?)
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) -> Outcome {
    line(serde_json::to_string(value).map_err(io::Error::from)?)
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
