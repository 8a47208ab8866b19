//! Reads what a person types: with line editing at a terminal, and line by line from a pipe.

use std::borrow::Cow;
use std::io::{self, BufRead, IsTerminal, Read};

use rustyline::completion::Completer;
use rustyline::config::Configurer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::MemHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Editor, Helper};

use crate::cli::{Outcome, output};

const LINE_BYTES: u64 = 1000;

pub enum Prompt {
    Terminal(Box<Editor<Words, MemHistory>>),
    Pipe,
}

/// What the tab key completes.
pub struct Words {
    known: Vec<String>,
    /// What is typed is shown as stars.
    is_secret: bool,
}

impl Completer for Words {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].to_lowercase();
        Ok((0, self.known.iter().filter(|word| word.starts_with(&typed)).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl Highlighter for Words {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if self.is_secret { "*".repeat(line.chars().count()).into() } else { line.into() }
    }

    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        self.is_secret
    }
}
impl rustyline::validate::Validator for Words {}
impl Helper for Words {}

impl Prompt {
    /// If the description came on standard input, the moves can still come from the terminal.
    pub fn open(stdin_is_spent: bool) -> Self {
        let at_terminal = io::stdout().is_terminal() && (stdin_is_spent || io::stdin().is_terminal());
        let behaviour = if stdin_is_spent { Behavior::PreferTerm } else { Behavior::Stdio };
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).behavior(behaviour);
        let editor = at_terminal.then(|| Editor::with_history(config.build(), MemHistory::new()).ok()).flatten();
        editor.map_or(Self::Pipe, |editor| Self::Terminal(Box::new(editor)))
    }

    /// None when the input ends, or is interrupted. A secret is not shown, and cannot be recalled.
    pub fn ask(&mut self, prompt: &str, known: Vec<String>, is_secret: bool) -> Outcome<Option<String>> {
        let Self::Terminal(editor) = self else { return read_and_echo(prompt, is_secret) };
        editor.set_helper(Some(Words { known, is_secret }));
        editor.set_auto_add_history(!is_secret);
        editor.set_color_mode(if is_secret { ColorMode::Forced } else { ColorMode::Enabled });
        match editor.readline(prompt) {
            // Even the number of stars could tell.
            Ok(line) if is_secret => {
                console::Term::stdout().clear_last_lines(1).map(|()| Some(line)).map_err(Into::into)
            }
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(io::Error::other(error).into()),
        }
    }
}

/// The prompt comes first, for a program that waits for it. The echo makes the output of a piped game read like one at a terminal.
fn read_and_echo(prompt: &str, is_secret: bool) -> Outcome<Option<String>> {
    output::text(prompt)?;
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return output::line("").map(|()| None);
    }
    if !bytes.ends_with(b"\n") && bytes.len() as u64 == LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    output::line(if is_secret { "***" } else { &line })?;
    Ok(Some(line))
}
