//! Sets a reading of a game against the claims.

use serde::Serialize;

use super::{Basis, Claim, Evidence};
use crate::game::Game;
use crate::study::scenario::Scenario;

/// A claim that a reading does not meet.
#[derive(Serialize)]
pub struct Finding<'a> {
    /// From 1.
    pub claim: usize,
    pub text: &'a str,
    pub basis: Basis,
    pub evidence: Vec<&'a str>,
    /// The first that fails, and how.
    pub scenario: &'a str,
    pub reason: String,
}

/// A game's claims, with its scenarios. Each is run under the reading at hand, whatever options it names.
pub struct Tests<'a> {
    pub evidence: &'a Evidence,
    pub scenarios: Vec<Scenario<'a>>,
}

impl<'a> Tests<'a> {
    fn of(&self, claim: &'a Claim) -> impl Iterator<Item = &Scenario<'a>> {
        self.scenarios
            .iter()
            .filter(|scenario| claim.scenarios.iter().any(|title| title.get_ref() == scenario.title.text))
    }

    pub fn findings(&self, game: &Game) -> Vec<Finding<'a>> {
        let finding = |(number, claim): (usize, &'a Claim)| {
            let (scenario, trouble) =
                self.of(claim).find_map(|scenario| Some((scenario, scenario.run(game).err()?)))?;
            Some(Finding {
                claim: number,
                text: &claim.text,
                basis: claim.basis,
                evidence: claim.evidence.iter().map(|id| id.get_ref().as_str()).collect(),
                scenario: scenario.title.text,
                reason: trouble.message().into(),
            })
        };
        (1..).zip(&self.evidence.claims).filter_map(finding).collect()
    }

    /// What a reconstruction must pass: those of the claims, or with no claims, all that name no option.
    pub fn required(&self) -> Vec<&Scenario<'a>> {
        let is_plain =
            |scenario: &&Scenario<'_>| scenario.variant.options.is_empty() && scenario.variant.ruleset.is_none();
        match &self.evidence.claims[..] {
            [] => self.scenarios.iter().filter(is_plain).collect(),
            claims => claims.iter().flat_map(|claim| self.of(claim)).collect(),
        }
    }
}
