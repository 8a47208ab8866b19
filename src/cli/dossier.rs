//! The evidence and the scenarios that are kept beside a game.

use std::io;
use std::path::{Path, PathBuf};

use super::input::{Input, is_bare_name};
use super::test::suites;
use super::{Failure, Outcome, output};
use crate::evidence::{Evidence, Tests};
use crate::game::embedded;
use crate::study::scenario::Scenarios;
use crate::study::script::Script;

const EXTENSION: &str = "evidence.toml";

pub struct Dossier {
    /// Empty if there is no file.
    pub evidence: Evidence,
    scripts: Vec<Script>,
}

pub fn evidence_path(game: &Path) -> PathBuf {
    game.with_extension(EXTENSION)
}

/// `game` is a path, or the name of an embedded game.
pub fn evidence_file(game: &Path) -> Outcome<Option<Input>> {
    if let Some(name) = game.to_str().filter(|name| is_bare_name(name) && !game.is_file()) {
        let name = embedded::find(name).map(|game| format!("{}.{EXTENSION}", game.name));
        return Ok(name.and_then(|name| Some(Input { bytes: embedded::file(&name)?.into(), name })));
    }
    Some(evidence_path(game)).filter(|path| path.exists()).map(|path| Input::regular_file(&path)).transpose()
}

fn scripts(game: &Path) -> Vec<Script> {
    suites(game).unwrap_or_default().into_iter().map(|(script, _)| script).collect()
}

impl Dossier {
    /// The evidence alone, with no look at the scenarios that it names.
    pub fn evidence_beside(game: &Path) -> Outcome<Evidence> {
        evidence_file(game)?.map_or(Ok(Evidence::default()), |file| Ok(Evidence::read(&file.name, &file.bytes, None)?))
    }

    /// With the scenarios only if there is evidence.
    pub fn beside(game: &Path) -> Outcome<Self> {
        let Some(file) = evidence_file(game)? else {
            return Ok(Self { evidence: Evidence::default(), scripts: Vec::new() });
        };
        let scripts = scripts(game);
        // `test` tells of a fault in the scenarios.
        let parsed: Option<Vec<_>> = scripts.iter().map(|script| Scenarios::parse(script).ok()).collect();
        let titles =
            parsed.map(|all| Vec::from_iter(all.iter().flat_map(|file| &file.all).map(|scenario| scenario.title.text)));
        Ok(Self { evidence: Evidence::read(&file.name, &file.bytes, titles.as_deref())?, scripts })
    }

    pub fn with_scenarios(game: &Path) -> Outcome<Self> {
        Ok(Self { scripts: scripts(game), ..Self::beside(game)? })
    }

    pub fn tests(&self) -> Outcome<Tests<'_>> {
        let mut scenarios = Vec::new();
        for script in &self.scripts {
            let parsed = Scenarios::parse(script).map_err(|trouble| {
                output::complain(&(trouble.render(script, output::colour(&io::stderr())) + "\n"));
                Failure::Reported
            });
            scenarios.extend(parsed?.all);
        }
        Ok(Tests { evidence: &self.evidence, scenarios })
    }
}
