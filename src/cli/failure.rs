//! How a command fails, and the exit status that says so.

use std::io;
use std::process::ExitCode;

use super::output;
use crate::diagnostic::{Code, Colour, printable, printable_name};
use crate::game::{Error, Report};
use crate::protocol::Refusal;

const FAULT: u8 = 1;
const WRONG_CALL: u8 = 2;
const INTERRUPTED: u8 = 130;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A fault in a description, a record or a scenario.
    Fault(Report),
    /// A fault that the command has printed itself.
    Reported,
    /// Ctrl-C cut the work short, and the command has printed what it had.
    Interrupted,
    /// A wrong argument.
    WrongCall(String),
    Unreadable {
        path: String,
        cause: String,
    },
    /// From the terminal or a pipe.
    Io(io::Error),
}

impl Failure {
    pub fn unreadable(path: impl AsRef<std::path::Path>, cause: &io::Error) -> Self {
        let cause = match cause.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::IsADirectory) => kind.to_string(),
            _ => cause.to_string(),
        };
        Self::Unreadable { path: path.as_ref().display().to_string(), cause }
    }

    /// Prints the failure on standard error.
    pub fn report(self) -> ExitCode {
        let (text, status) = self.describe(output::colour(&io::stderr()));
        output::complain(&text);
        status.into()
    }

    /// Its message, and the exit status that goes with it.
    pub fn describe(self, colour: Colour) -> (String, u8) {
        let error = |message: String| format!("error: {}\n", printable(&message));
        match self {
            Self::Fault(report) => {
                let asked_amiss = report.errors().all(|e| e.code == Code::UnknownChoice && e.labels.is_empty());
                (report.render_errors(colour), if asked_amiss { WRONG_CALL } else { FAULT })
            }
            Self::Reported => (String::new(), FAULT),
            Self::Interrupted => (String::new(), INTERRUPTED),
            Self::WrongCall(message) => (error(message), WRONG_CALL),
            Self::Unreadable { path, cause } => {
                (error(format!("cannot read {}: {cause}", printable_name(&path))), WRONG_CALL)
            }
            Self::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe => (String::new(), 0),
            Self::Io(cause) => (error(cause.to_string()), WRONG_CALL),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Fault(report)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Rules(report) => Self::Fault(report),
            Error::IllegalMove(reason) | Error::Invalid(reason) => Self::WrongCall(reason),
        }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Fault(report) => report.into(),
            Failure::Unreadable { path, cause } => Self::Unreadable { path, cause },
            Failure::WrongCall(message) => Self::wrong(message),
            Failure::Io(error) => Self::wrong(error.to_string()),
            Failure::Reported | Failure::Interrupted => Self::wrong("the request failed"),
        }
    }
}
