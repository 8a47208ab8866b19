//! `nugara evidence`

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::args::GameArgs;
use super::catalogue::one_line;
use super::dossier::{Dossier, evidence_path};
use super::info::wrapped;
use super::input::Input;
use super::{Failure, Outcome, output};
use crate::check::variants;
use crate::evidence::{Basis, Claim, Finding, Tests};
use crate::expand::Selection;
use crate::game::Loader;

/// Set each reading of a game against its evidence, and show what each contradicts
#[derive(Args)]
pub struct Evidence {
    #[command(flatten)]
    game: GameArgs,
    /// Other descriptions of the same game
    #[arg(value_name = "OTHER")]
    others: Vec<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Reading<'a> {
    name: String,
    /// Why it cannot be played.
    error: Option<String>,
    findings: Vec<Finding<'a>>,
}

impl Evidence {
    pub fn run(self) -> Outcome {
        let (mut loader, input) = (self.game.loading.loader()?, Input::game(&self.game.path)?);
        let dossier = Dossier::beside(&self.game.path)?;
        if dossier.evidence.claims.is_empty() {
            let help = format!("write them in {}", evidence_path(&self.game.path).display());
            return Err(Failure::WrongCall(format!("{} has no claims\n  help: {help}", input.name)));
        }
        let tests = dossier.tests()?;
        let mut all = readings(&loader, &input, &tests, "")?;
        loader.selection = Selection::default();
        for other in &self.others {
            let input = Input::game(other)?;
            all.extend(readings(&loader, &input, &tests, &format!("{}, ", input.name))?);
        }
        match self.json {
            true => output::json(&json!({"version": 1, "claims": tests.evidence.claims, "readings": all})),
            false => output::line(report(&tests.evidence.claims, &all)),
        }
    }
}

/// The defaults, each other item of an option, and each ruleset. An incomplete one is no fault.
fn readings<'a>(loader: &Loader, input: &Input, tests: &Tests<'a>, prefix: &str) -> Outcome<Vec<Reading<'a>>> {
    let description = loader.read(&input.name, &input.bytes);
    let reading = |Selection { options, ruleset }: &Selection| {
        let chosen = ruleset.iter().chain(options).cloned().collect::<Vec<_>>().join(", ");
        Reading {
            name: format!("{prefix}{}", if chosen.is_empty() { "default" } else { &chosen }),
            error: None,
            findings: Vec::new(),
        }
    };
    let judged = variants(&description, &loader.selection).into_iter().map(|variant| {
        match description.compile(&variant.selection) {
            Ok(game) => Ok(Reading { findings: tests.findings(&game), ..reading(&variant.selection) }),
            Err(report) if report.is_incomplete() => {
                Ok(Reading { error: Some("it is incomplete".into()), ..reading(&variant.selection) })
            }
            Err(report) => Err(report.into()),
        }
    });
    judged.collect()
}

fn verb(basis: Basis) -> &'static str {
    if basis == Basis::Stated { "contradicts" } else { "goes beyond" }
}

fn report(claims: &[Claim], readings: &[Reading<'_>]) -> String {
    let mut lines = vec!["Claims".to_owned()];
    for (number, claim) in (1..).zip(claims) {
        let untested = if claim.scenarios.is_empty() { " (No scenario tests this.)" } else { "" };
        lines.push(wrapped(&format!("{number:4}  "), &format!("{}{untested}", claim.text)));
    }
    for Reading { name, error, findings } in readings {
        let verdict = match (error, findings.len()) {
            (Some(error), _) => format!("not tested, since {error}"),
            (None, 0) => "meets every claim that is tested".into(),
            (None, unmet) => format!("fails {unmet} of the {} claims", claims.len()),
        };
        lines.push(format!("\n{}: {verdict}", one_line(name)));
        for Finding { claim, text, basis, evidence, scenario, reason } in findings {
            lines.push(wrapped(
                &format!("{claim:4}  "),
                &format!("It {} {}: {text}", verb(*basis), evidence.join(", ")),
            ));
            lines.push(wrapped("      ", &format!("In \"{scenario}\", {reason}.")));
        }
    }
    lines.join("\n")
}
