//! Runs the built program as a user would.

use std::io::Write;
use std::process::{Command, Output, Stdio};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    /// The standard output of a run that succeeded without complaint.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""), "{}", self.out);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The standard error of a run that failed with this status.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self.err
    }
}

/// The program, with all three streams piped.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nugara"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn nugara(args: &[&str]) -> Run {
    nugara_with_input(args, "")
}

pub fn nugara_with_input(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = command(args).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may stop reading early, which breaks the pipe.
    let writer = std::thread::spawn(move || stdin.write_all(&input).ok());
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap();
    output.into()
}

/// A two-player description that ends when a player has no move.
pub fn description(equipment: &str, start: &str, play: &str) -> String {
    let start = if start.is_empty() { String::new() } else { format!("(start {{{start}}})") };
    format!(
        "(game \"Test\" (players 2)\n(equipment {{{equipment}}})\n(rules {start}\n(play {play})\n\
         (end (if (no Moves Next) (result Mover Win)))))"
    )
}

/// Discs are added to a small board until it is full, with a consequence after each.
pub fn filling(then: &str) -> String {
    description(r#"(board (square 2)) (piece "Disc" Each)"#, "", &format!("(move Add (to (sites Empty)) {then})"))
}

/// A description in a file, which lasts as long as the value does.
pub struct Saved(tempfile::NamedTempFile);

impl Saved {
    pub fn new(contents: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::Builder::new().suffix(".lud").tempfile().unwrap();
        file.write_all(contents.as_ref()).unwrap();
        Self(file)
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}
