//! The kinds of file that Nugara reads, which a slip in an output flag must not destroy.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::study::script::Script;
use crate::study::trial::Trial;

/// As much of a file as is read to tell its kind.
const OPENING_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Description,
    Defines,
    Scenarios,
    Record,
    Trial,
    Evidence,
}

impl FileKind {
    /// The kind that a file's extension stands for.
    pub fn named(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "lud" => Some(Self::Description),
            "def" => Some(Self::Defines),
            "scenarios" => Some(Self::Scenarios),
            "record" => Some(Self::Record),
            "trl" => Some(Self::Trial),
            "toml" if path.with_extension("").extension()? == "evidence" => Some(Self::Evidence),
            _ => None,
        }
    }

    /// The kind that a regular file holds, since commands read one under any name.
    pub fn held_in(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut opening = Vec::new();
        File::open(path).ok()?.take(OPENING_BYTES).read_to_end(&mut opening).ok()?;
        let script = Script::new("", &opening);
        let first: Vec<&str> = script.lines().next()?.words().map(|word| word.text).collect();
        let has_form = |head| script.lines().filter_map(|line| line.after("(")).any(|form| form.head().0.text == head);
        match first[..] {
            ["nugara", "scenarios", ..] => Some(Self::Scenarios),
            ["nugara", "record", ..] => Some(Self::Record),
            _ if Trial::is_one(&script) => Some(Self::Trial),
            _ if has_form("game") || has_form("match") => Some(Self::Description),
            _ => has_form("define").then_some(Self::Defines),
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Description => "a description",
            Self::Defines => "a file of defines",
            Self::Scenarios => "a file of scenarios",
            Self::Record => "a record",
            Self::Trial => "a trial",
            Self::Evidence => "a file of evidence",
        })
    }
}
