//! Who sits in a seat.

use std::fmt;
use std::str::FromStr;

use crate::agents::{AgentKind, Entrant};

#[derive(Clone)]
pub enum Seat {
    Human,
    Taken(Entrant),
}

impl Seat {
    pub fn is_human(&self) -> bool {
        matches!(self, Self::Human)
    }
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim() {
            name if name.eq_ignore_ascii_case("human") => Ok(Self::Human),
            name => name
                .parse::<AgentKind>()
                .map(|kind| Self::Taken(kind.into()))
                .map_err(|error| format!("{error}; a person is `human`")),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Taken(entrant) => entrant.fmt(f),
        }
    }
}
