//! `nugara site`

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use rayon::prelude::*;

use super::args::{LoadArgs, ThreadArgs};
use super::destination::Destination;
use super::dossier::Dossier;
use super::input::{Input, files_in};
use super::progress::Progress;
use super::study::{MOST_GAMES, note};
use super::{Failure, Outcome, output};
use crate::diagnostic::visible;
use crate::game::{Loader, embedded};
use crate::site::{self, Entry, GENERATOR, Playing};
use crate::study::script::counted;

/// Write a catalogue of games as a static site
#[derive(Args)]
pub struct Site {
    /// A folder of .lud files, searched with those inside it [default: the embedded games]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The folder to write. It must be new, empty or an earlier site
    #[arg(long, value_name = "DIR", default_value = "site")]
    out: PathBuf,
    /// Give each page the results of so many random games
    #[arg(long, value_name = "GAMES", num_args = 0..=1, default_missing_value = "1000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    balance: Option<u64>,
    /// Let each game be played, in a copy of this playground
    #[arg(long, value_name = "FILE")]
    playground: Option<PathBuf>,
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR")]
    defines: Vec<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
}

impl Site {
    pub fn run(self) -> Outcome {
        let (loader, pool) =
            (LoadArgs::with_folders(self.defines.clone(), self.folder.as_slice()).loader()?, self.threads.pool()?);
        let playground = self
            .playground
            .as_ref()
            .map(|path| fs::read(path).map_err(|error| Failure::unreadable(path, &error)))
            .transpose()?;
        let (entries, faults) = pool.install(|| self.entries(&loader))?;
        if entries.is_empty() {
            return Err(Failure::WrongCall("there is no description that loads".into()));
        }
        let (games, playing) =
            (entries.len(), if playground.is_some() { Playing::Playground } else { Playing::Nowhere });
        let site = site::Site::new(entries, loader, playing, self.balance);
        self.prepare()?;
        playground.map_or(Ok(()), |page| Destination::replace(&self.out.join("play.html"), &page))?;
        let paths = site.paths();
        let progress = Mutex::new((Progress::new(paths.len() as u64, "files".into()), 0));
        let write = |path: &String| {
            Destination::replace(&self.out.join(path), visible(&site.file(path).unwrap_or_default()).as_bytes())?;
            let (progress, written) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
            *written += 1;
            progress.reach(*written);
            Outcome::Ok(())
        };
        // The style sheet marks the folder as ours, should the work be cut short.
        write(&"site.css".into())?;
        pool.install(|| paths.par_iter().try_for_each(write))?;
        drop(progress);
        output::line(format!(
            "Wrote {} to {}",
            counted(games, "game", "games"),
            self.out.join("index.html").display()
        ))?;
        if faults > 0 { Err(Failure::Reported) } else { Ok(()) }
    }

    /// With the number of faulty files of evidence, whose games are shown without them.
    fn entries(&self, loader: &Loader) -> Outcome<(Vec<Entry>, usize)> {
        let paths = match &self.folder {
            Some(folder) => files_in(folder, "lud")?,
            None => embedded::built_in_names().into_iter().map(PathBuf::from).collect(),
        };
        let read = |path: &PathBuf| {
            let (evidence, fault) =
                Dossier::evidence_beside(path).map_or_else(|fault| (Default::default(), Some(fault)), |it| (it, None));
            let entry = Input::game(path).and_then(|input| {
                let file = self
                    .folder
                    .as_ref()
                    .and_then(|folder| path.strip_prefix(folder).ok())
                    .unwrap_or(Path::new(&input.name));
                Ok(Entry::read(loader, &file.display().to_string(), &input.bytes, evidence)?)
            });
            (entry.ok(), fault)
        };
        let (entries, faults): (Vec<_>, Vec<_>) = paths.par_iter().map(read).unzip();
        for (path, _) in paths.iter().zip(&entries).filter(|(_, entry)| entry.is_none()) {
            note(&format!("left out {}, which does not load; `nugara check` says why", path.display()));
        }
        Ok((entries.into_iter().flatten().collect(), faults.into_iter().flatten().map(Failure::report).count()))
    }

    fn prepare(&self) -> Outcome {
        let holds =
            |file: &str, mark: &str| fs::read_to_string(self.out.join(file)).is_ok_and(|text| text.contains(mark));
        let is_ours = holds("index.html", GENERATOR)
            || !self.out.join("index.html").exists() && holds("site.css", "Nugara's catalogue");
        if fs::read_dir(&self.out).is_ok_and(|mut entries| entries.next().is_some()) && !is_ours {
            let help = "name a new or an empty folder with `--out`";
            return Err(Failure::WrongCall(format!(
                "{} has files that are not a site's\n  help: {help}",
                self.out.display()
            )));
        }
        let made = ["games", "concepts"].into_iter().try_for_each(|folder| fs::create_dir_all(self.out.join(folder)));
        made.map_err(|error| Failure::WrongCall(format!("cannot write to {}: {error}", self.out.display())))
    }
}
