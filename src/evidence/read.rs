//! Reads a file of evidence, and points at what is wrong in it.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::Evidence;
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::game::Report;
use crate::limits;
use crate::source::{self, FileId, SourceFile, Sources, Span};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

fn malformed(message: impl Into<String>, place: Range<usize>) -> Diagnostic {
    Diagnostic::error(Code::MalformedFile, message).at(Span::new(FileId::default(), place).into(), "")
}

fn unknown<'a>(what: &str, name: &Spanned<String>, known: impl Iterator<Item = &'a str> + Clone) -> Option<Diagnostic> {
    let error = malformed(format!("there is no {what} \"{}\"", name.get_ref()), name.span());
    let is_unknown = !known.clone().any(|known| known == name.get_ref());
    is_unknown.then(|| {
        closest(name.get_ref(), known)
            .into_iter()
            .fold(error, |error, near| error.help(format!("did you mean \"{near}\"?")))
    })
}

fn parse(text: &str) -> Result<Evidence, Box<Diagnostic>> {
    let located = |error: toml::de::Error| {
        let (cause, choices) = error
            .message()
            .split_once(", expected one of ")
            .map_or((error.message(), None), |(cause, choices)| (cause, Some(choices)));
        let error = malformed(cause.trim(), error.span().unwrap_or(0..0));
        Box::new(choices.into_iter().fold(error, |error, choices| error.help(format!("the choices are {choices}"))))
    };
    match toml::from_str::<Versioned>(text).map_err(located)?.version {
        None => Err(malformed("the file gives no version", 0..0)
            .help(format!("start it with `version = {VERSION}`"))
            .into()),
        Some(version) if *version.get_ref() > VERSION => {
            let error = malformed(
                format!("version {} of the evidence is newer than this program", version.get_ref()),
                version.span(),
            );
            Err(Diagnostic { code: Code::NewerFormat, ..error }.help("install a later Nugara").into())
        }
        Some(_) => toml::from_str(text).map_err(located),
    }
}

impl Evidence {
    /// Given the titles of the game's scenarios, it also sees that each claim names some of those.
    pub fn read(name: &str, bytes: &[u8], titles: Option<&[&str]>) -> Result<Self, Report> {
        let (mut sources, is_too_large) = (Sources::default(), bytes.len() > limits::FILE_BYTES);
        let text =
            if is_too_large { String::new() } else { source::decode(bytes).replace("\r\n", "\n").replace('\r', "\n") };
        sources.add_file(SourceFile::new(name, text.as_str()));
        let faults = match parse(&text) {
            _ if is_too_large => {
                vec![malformed(format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20), 0..0)]
            }
            Err(fault) => vec![*fault],
            Ok(evidence) => match evidence.faults(titles) {
                faults if faults.is_empty() => return Ok(evidence),
                faults => faults,
            },
        };
        Err(Report::new(faults, sources))
    }

    fn faults(&self, titles: Option<&[&str]>) -> Vec<Diagnostic> {
        let (mut faults, mut ids) = (Vec::new(), std::collections::BTreeSet::new());
        for record in &self.records {
            let is_repeated = !ids.insert(record.id.get_ref().as_str());
            faults.extend(is_repeated.then(|| malformed("another record has this id", record.id.span())));
            let is_off_the_map =
                |it: &&Spanned<[f64; 2]>| !(it.get_ref()[0].abs() <= 90.0 && it.get_ref()[1].abs() <= 180.0);
            faults.extend(record.coordinates.iter().filter(is_off_the_map).map(|coordinates| {
                malformed("this is not on the map", coordinates.span())
                    .help("give a latitude up to 90, and then a longitude up to 180")
            }));
            let too_sure = record.confidence.iter().filter(|confidence| *confidence.get_ref() > 100);
            faults.extend(too_sure.map(|confidence| malformed("a confidence is from 0 to 100", confidence.span())));
            let early = record.to.iter().filter(|to| record.from.is_some_and(|from| to.get_ref().is_before(from)));
            faults.extend(early.map(|to| malformed("this is before `from`", to.span())));
        }
        let ids = self
            .claims
            .iter()
            .flat_map(|claim| &claim.evidence)
            .filter_map(|id| unknown("record with the id", id, ids.iter().copied()));
        let scenarios = self.claims.iter().flat_map(|claim| &claim.scenarios);
        let scenarios = scenarios.filter_map(|title| unknown("scenario", title, titles?.iter().copied()));
        faults.into_iter().chain(ids).chain(scenarios).take(limits::DIAGNOSTICS).collect()
    }
}
