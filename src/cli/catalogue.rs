//! A collection of descriptions, each compiled to find its concepts.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::args::ThreadArgs;
use super::dossier::Dossier;
use super::input::{Input, files_in};
use super::{Failure, Outcome, output};
use crate::concepts;
use crate::diagnostic::printable;
use crate::game::{Loader, embedded};

#[derive(Args)]
pub struct CatalogueArgs {
    /// A folder of .lud files, searched with those inside it [default: the embedded games]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
}

/// A game under its default options.
#[derive(Serialize)]
pub struct Entry {
    /// What other commands take for it: its path, or its name if it is embedded.
    pub name: String,
    pub title: String,
    pub players: usize,
    pub description: String,
    pub concepts: Vec<&'static str>,
    pub period: Option<String>,
    pub regions: Vec<String>,
    pub category: Vec<String>,
    /// All that is said of it, in lower case.
    #[serde(skip)]
    pub words: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl CatalogueArgs {
    /// In order of name. Files that do not load are left out, and counted on standard error.
    pub fn entries(&self, loader: &Loader) -> Outcome<Vec<Entry>> {
        let Some(folder) = &self.folder else {
            let games = embedded::all().into_iter();
            return games
                .map(|game| entry(loader, Input { name: game.name.into(), bytes: game.contents.into() }))
                .collect();
        };
        let (files, pool) = (files_in(folder, "lud")?, self.threads.pool()?);
        let read = |path: &PathBuf| entry(loader, Input::file(path).ok()?).ok();
        let entries: Vec<Entry> = pool.install(|| files.par_iter().filter_map(read).collect());
        note_missing(folder, files.len(), entries.len())?;
        Ok(entries)
    }
}

fn note_missing(folder: &Path, files: usize, loaded: usize) -> Outcome {
    if files == 0 {
        return Err(Failure::WrongCall(format!("there is no .lud file in {}", folder.display())));
    }
    if loaded < files {
        let missing = files - loaded;
        output::complain(&format!(
            "note: left out {missing} of {files} files, which do not load; `nugara check` says why\n"
        ));
    }
    Ok(())
}

fn entry(loader: &Loader, Input { name, bytes }: Input) -> Outcome<Entry> {
    let game = loader.load(&name, &bytes)?;
    let description = game.metadata().description.clone().unwrap_or_default();
    // `check` tells of a fault in the evidence.
    let evidence = Dossier::evidence_beside(Path::new(&name)).unwrap_or_default().completed_by(game.metadata());
    Ok(Entry {
        words: evidence.words(game.name(), game.metadata()),
        period: evidence.period,
        regions: evidence.regions,
        category: evidence.category,
        name,
        title: game.name().into(),
        players: game.players(),
        description,
        concepts: concepts::of(&game),
        bytes,
    })
}

/// Text of an author's, made safe for one line of a terminal.
pub fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\t'], " "))
}
