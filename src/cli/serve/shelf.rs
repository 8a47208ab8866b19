//! The games that a server offers. It reads no others.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::args::{LoadArgs, fresh_seed};
use crate::cli::dossier::{evidence_file, evidence_path};
use crate::cli::input::{Input, files_in};
use crate::cli::{Failure, Outcome, subgames};
use crate::game::{Loader, embedded};
use crate::protocol::{Answered, File, Host, Refusal};

#[derive(Clone)]
enum Games {
    Embedded(Vec<&'static str>),
    /// With the name that the page knows it by.
    File(PathBuf, String),
    /// With every link in its path followed.
    Folder(PathBuf),
}

#[derive(Clone)]
pub struct Shelf {
    games: Games,
    loading: LoadArgs,
}

impl Shelf {
    pub fn new(path: Option<&Path>, loading: LoadArgs) -> Outcome<Self> {
        loading.loader()?;
        let games = match path {
            None => Games::Embedded(embedded::built_in_names()),
            Some(path) if path == Path::new("-") => {
                return Err(Failure::WrongCall("standard input cannot be watched for changes, so name a file".into()));
            }
            Some(folder) if folder.is_dir() => Games::Folder(fs::canonicalize(folder)?),
            Some(file) if file.exists() => {
                Input::regular_file(file)?;
                Games::File(file.into(), file.file_name().unwrap_or_default().to_string_lossy().into())
            }
            Some(name) => {
                Input::game(name)?;
                Games::Embedded(embedded::find(&name.to_string_lossy()).into_iter().map(|game| game.name).collect())
            }
        };
        Ok(Self { games, loading })
    }

    /// The file of evidence beside a game, unless a link leads out of the folder.
    pub fn evidence(&self, name: &str) -> Option<Vec<u8>> {
        let game = match &self.games {
            Games::Embedded(_) => name.into(),
            Games::File(path, _) => path.clone(),
            Games::Folder(folder) => {
                let game = within(folder, Path::new(name))?;
                fs::canonicalize(evidence_path(&game)).ok()?.starts_with(folder).then_some(game)?
            }
        };
        Some(evidence_file(&game).ok()??.bytes)
    }
}

/// A description in the folder, unless a link or a `..` leads out of it.
fn within(folder: &Path, name: &Path) -> Option<PathBuf> {
    let is_description = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lud"));
    fs::canonicalize(folder.join(name)).ok().filter(|path| is_description && path.starts_with(folder))
}

impl Host for Shelf {
    fn seed(&self) -> u64 {
        fresh_seed()
    }

    fn loader(&self) -> Answered<Loader> {
        let (named, games) = (self.loading.subgames.clone(), self.games.clone());
        Ok(self.loading.loader()?.subgames(move |_, name| {
            let Games::Folder(folder) = &games else { return subgames::among(subgames::under(named.clone()), name) };
            let own = subgames::under([folder.clone()]).filter(|file| within(folder, file).is_some());
            subgames::among(own.chain(subgames::under(named.clone())), name)
        }))
    }

    fn games(&self) -> Answered<Vec<String>> {
        Ok(match &self.games {
            Games::Embedded(names) => names.iter().map(|&name| name.into()).collect(),
            Games::File(_, name) => vec![name.clone()],
            Games::Folder(folder) => {
                let files = files_in(folder, "lud")?.into_iter().filter(|file| within(folder, file).is_some());
                files.filter_map(|file| Some(file.strip_prefix(folder).ok()?.to_str()?.into())).collect()
            }
        })
    }

    fn read(&self, name: &str) -> Answered<File> {
        let path = match &self.games {
            Games::Embedded(names) if names.contains(&name) => return File::built_in(name),
            Games::Embedded(_) => None,
            Games::File(path, known) => (known == name).then(|| path.clone()),
            Games::Folder(folder) => within(folder, Path::new(name)),
        };
        let input = Input::regular_file(&path.ok_or_else(|| Refusal::no_such_game(name))?)?;
        Ok(File { name: name.into(), bytes: input.bytes })
    }

    fn withholds_records(&self) -> bool {
        true
    }
}
