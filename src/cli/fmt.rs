//! `nugara fmt`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use tiny_sort::stable::sort_by_key;

use super::destination::Destination;
use super::input::{Input, files_in};
use super::{Failure, Outcome, output};
use crate::diagnostic::printable_name;
use crate::format::format;
use crate::game::Report;
use crate::source::{self, SourceFile, Sources};

/// Give descriptions one layout, keeping their comments and their meaning
#[derive(Args)]
pub struct Fmt {
    /// Files to rewrite, folders of .lud and .def files, or `-` to copy standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing: name the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    /// A file that fails does not stop those after it.
    pub fn run(self) -> Outcome {
        let mut failures = Vec::new();
        for path in &self.paths {
            let files = match path.is_dir() && !is_standard_input(path) {
                true => [files_in(path, "lud")?, files_in(path, "def")?].concat(),
                false => vec![path.clone()],
            };
            failures.extend(files.iter().filter_map(|file| self.file(file).err()));
        }
        // The last failure gives the exit status, and a wrong call outranks a fault.
        sort_by_key(&mut failures, |failure| !matches!(failure, Failure::Fault(_) | Failure::Reported));
        let last = failures.pop();
        for failure in failures {
            failure.report();
        }
        last.map_or(Ok(()), Err)
    }

    fn file(&self, path: &Path) -> Outcome {
        let input = if is_standard_input(path) { Input::game(path)? } else { Input::file(path)? };
        let formatted = formatted(&input)?;
        let changed = formatted != input.bytes;
        match self.check {
            true if changed => output::line(printable_name(&input.name)).and(Err(Failure::Reported)),
            false if is_standard_input(path) && io::stdout().is_terminal() => output::line(source::decode(&formatted)),
            // A pipe or a file gets the author's own bytes, controls and all.
            false if is_standard_input(path) => Ok(io::stdout().write_all(&formatted)?),
            false if !path.is_file() => {
                Err(Failure::WrongCall(format!("{} is not a file; use `-` for a pipe", input.name)))
            }
            false if changed => Destination::replace(path, &formatted),
            _ => Ok(()),
        }
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn formatted(input: &Input) -> Outcome<Vec<u8>> {
    let refuse = |why: &str| Failure::WrongCall(format!("cannot format {}: {why}", input.name));
    let too_large = |bytes: &[u8]| bytes.len() > crate::limits::FILE_BYTES;
    let limit = format!("larger than the limit of {} MiB", crate::limits::FILE_BYTES >> 20);
    if too_large(&input.bytes) {
        return Err(refuse(&format!("it is {limit}")));
    }
    let mut sources = Sources::default();
    let file = sources.add_file(SourceFile::new(input.name.as_str(), source::decode(&input.bytes)));
    let text = sources.file(file).text.clone();
    if encoded_like(&input.bytes, &text) != input.bytes {
        return Err(refuse("some of its bytes are not valid in its encoding, and would be lost"));
    }
    let formatted = format(file, &text).map_err(|errors| Report::new(errors, sources))?;
    let bytes = encoded_like(&input.bytes, &formatted);
    if too_large(&bytes) { Err(refuse(&format!("it would become {limit}"))) } else { Ok(bytes) }
}

/// `text` in the encoding of `original`, with its byte-order mark if it has one.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = || format!("\u{feff}{text}");
    match Encoding::for_bom(original) {
        Some((found, _)) if found == UTF_16LE => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some((found, _)) if found == UTF_16BE => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Some(_) => marked().into_bytes(),
        None if str::from_utf8(original).is_ok() => text.into(),
        None => WINDOWS_1252.encode(text).0.into_owned(),
    }
}
