//! Who sits in a seat.

use std::fmt;
use std::str::FromStr;

use crate::agents::AgentKind;

#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Human,
    Agent(AgentKind),
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim() {
            name if name.eq_ignore_ascii_case("human") => Ok(Self::Human),
            name => name.parse().map(Self::Agent).map_err(|error| format!("{error}; a person is `human`")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Agent(kind) => kind.fmt(f),
        }
    }
}
