//! Standard output and standard error. All text leaves through here, where its control characters are spelt out.
//!
//! Commands never use `println!`, which panics when the pipe is closed.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;

use super::Outcome;
use crate::diagnostic::{Colour, visible};

/// On for a terminal, unless NO_COLOR is set or the terminal is dumb.
pub fn colour(stream: &impl IsTerminal) -> Colour {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    // A Windows console shows colours only once it has been asked to.
    let is_able = || anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
    if stream.is_terminal() && !refused && is_able() { Colour::On } else { Colour::Off }
}

/// Prints any text, and ends it with one newline whether or not it had any.
pub fn line(text: impl AsRef<str>) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(format!("{}\n", visible(text.as_ref().trim_end_matches('\n'))).as_bytes())?;
    Ok(out.flush()?)
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) -> Outcome {
    line(serde_json::to_string(value).map_err(io::Error::from)?)
}

/// Prints a board, a diagnostic or a prompt at once, with its colours. A user's text in it must be `printable`.
pub fn text(text: &str) -> Outcome {
    Ok(write_coloured(io::stdout(), text)?)
}

/// The same for standard error, where a failure has nowhere to be reported.
pub fn complain(text: &str) {
    write_coloured(io::stderr(), text).ok();
}

fn write_coloured(mut stream: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    stream.write_all(visible_in_colour(text, colour(&stream)).as_bytes())?;
    stream.flush()
}

/// Spells out every control but the SGR sequences that set a colour, if colour is on.
fn visible_in_colour(text: &str, colour: Colour) -> Cow<'_, str> {
    if colour == Colour::Off {
        return visible(text);
    }
    let mut parts = text.split("\x1b[");
    let mut shown = visible(parts.next().unwrap_or_default()).into_owned();
    for part in parts {
        let sets_colour = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m');
        shown.extend([if sets_colour { "\x1b[".into() } else { visible("\x1b[") }, visible(part)]);
    }
    shown.into()
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colours_pass_and_only_where_they_are_on() {
        let text = "\x1b[1;33mX\x1b[0m\x1b[2J\x1b]0;title\x07";
        assert_eq!(visible_in_colour(text, Colour::On), "\x1b[1;33mX\x1b[0m␛[2J␛]0;title␇");
        assert_eq!(visible_in_colour(text, Colour::Off), "␛[1;33mX␛[0m␛[2J␛]0;title␇");
    }
}
