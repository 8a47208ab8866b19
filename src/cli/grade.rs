//! `nugara analyze`, given many descriptions.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::{Input, files_in, is_folder};
use super::study::print_json;
use super::{Failure, Outcome};
use crate::diagnostic::Colour;
use crate::game::Loader;
use crate::search::Halt;
use crate::study::grade::{Grade, Grading};
use crate::{limits, source};

/// A description at its limit, with every character escaped.
const LONGEST_LINE: u64 = 8 * limits::FILE_BYTES as u64;

/// A line of input.
#[derive(Default, Deserialize)]
struct Candidate {
    #[serde(default)]
    id: Value,
    text: Option<String>,
    file: Option<PathBuf>,
    #[serde(default)]
    options: Vec<String>,
    ruleset: Option<String>,
}

#[derive(Serialize)]
struct Answer {
    id: Value,
    file: Option<String>,
    /// Why there was no description to grade.
    error: Option<String>,
    #[serde(flatten)]
    grade: Grade,
}

/// A line that cannot be read is answered in its turn.
type Candidates = Box<dyn Iterator<Item = Result<Candidate, String>> + Send>;

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 1000000".into())
}

/// No description starts with a brace, so standard input tells which it holds.
fn is_json_lines(path: &Path) -> bool {
    let starts_with_brace = |bytes: &[u8]| source::decode(bytes).trim_start().starts_with('{');
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
        || path == Path::new("-") && io::stdin().lock().fill_buf().is_ok_and(starts_with_brace)
}

pub fn holds_many(path: &Path) -> bool {
    is_folder(path) || is_json_lines(path)
}

fn json_lines(mut reader: impl BufRead + Send + 'static) -> Candidates {
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        let is_whole = (length as u64) < LONGEST_LINE || reader.skip_until(b'\n').is_err();
        Some(is_whole.then(|| source::decode(&line)))
    });
    let lines = (1..).zip(lines).filter(|(_, line)| line.as_ref().is_none_or(|line| !line.trim().is_empty()));
    Box::new(lines.map(|(number, line): (u64, _)| {
        let line = line.ok_or_else(|| format!("line {number} is too long"))?;
        serde_json::from_str(&line).map_err(|error| format!("line {number} is malformed: {error}"))
    }))
}

fn candidates(path: &Path) -> Outcome<Candidates> {
    let of_file = |file| Ok(Candidate { file: Some(file), ..Candidate::default() });
    Ok(match () {
        () if is_folder(path) => Box::new(files_in(path, "lud")?.into_iter().map(of_file)),
        () if !is_json_lines(path) => Box::new(std::iter::once(of_file(path.into()))),
        () if path == Path::new("-") => json_lines(BufReader::new(io::stdin())),
        () => json_lines(BufReader::new(File::open(path).map_err(|error| Failure::unreadable(path, &error))?)),
    })
}

fn answer(candidate: Result<Candidate, String>, loader: &Loader, grading: &Grading) -> Answer {
    let refusal = |id, file, error| Answer { id, file, error: Some(error), grade: Grade::default() };
    let Candidate { id, text, file, options, ruleset } = match candidate {
        Ok(candidate) => candidate,
        Err(error) => return refusal(Value::Null, None, error),
    };
    let name = file.as_ref().map(|file| file.display().to_string());
    let input = match (text, &file) {
        (Some(text), _) => Ok(Input { name: name.clone().unwrap_or("game.lud".into()), bytes: text.into() }),
        (None, Some(file)) if file.exists() || file == Path::new("-") => Input::regular_file(file),
        (None, Some(file)) => Input::game(file),
        (None, None) => Err(Failure::WrongCall("the line has neither `text` nor `file`".into())),
    };
    let loader = ruleset.into_iter().fold(options.into_iter().fold(loader.clone(), Loader::option), Loader::ruleset);
    match input {
        Ok(input) => Answer {
            id,
            file: name,
            error: None,
            grade: grading.grade(&loader, &input.name, &input.bytes, &Halt::default()),
        },
        Err(failure) => {
            refusal(id, name, failure.describe(Colour::Off).0.trim_start_matches("error: ").trim_end().into())
        }
    }
}

/// Answers in the order of the input, each as soon as those before it are done.
pub fn run(paths: &[PathBuf], loader: &Loader, grading: &Grading, pool: &rayon::ThreadPool) -> Outcome {
    let sources = paths.iter().map(|path| candidates(path)).collect::<Outcome<Vec<_>>>()?;
    let queue = Mutex::new((BTreeMap::new(), 0));
    let grade = |(place, candidate)| {
        let answer = answer(candidate, loader, grading);
        let (waiting, due) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(place, answer);
        while let Some(answer) = waiting.remove(due) {
            print_json(&answer)?;
            *due += 1;
        }
        Ok(())
    };
    pool.install(|| sources.into_iter().flatten().enumerate().par_bridge().try_for_each(grade))
}
