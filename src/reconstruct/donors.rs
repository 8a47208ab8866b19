//! The games that parts are taken from, in order of how closely they are related to the incomplete one.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by;

use super::terms::{self, all, change_all, children, stem_and_owner};
use crate::evidence::Evidence;
use crate::expand::{Expanded, Term, TermKind};
use crate::game::{Loader, Metadata};
use crate::source::Origin;

/// The parts of a larger game would be too long to read.
const MOST_TERMS: usize = 5000;

#[derive(Clone)]
pub struct Donor {
    pub name: String,
    pub file: String,
    pub(super) contents: Vec<u8>,
    /// Its terms have no origin, which tells them from those of the incomplete game.
    pub(super) game: Term,
    traits: Traits,
    /// From 0 to 1.
    pub(super) relatedness: f64,
}

/// What games are related by.
#[derive(Clone)]
pub struct Traits {
    category: Vec<String>,
    players: Option<i32>,
    /// Those of its texts and places, and the ludemes of its rules.
    words: BTreeSet<String>,
}

impl Traits {
    pub fn of(Expanded { game, metadata, .. }: &Expanded, evidence: &Evidence) -> Self {
        let metadata = Metadata::read(metadata.as_ref());
        let evidence = evidence.clone().completed_by(&metadata);
        let prose = evidence.words("", &metadata);
        let prose = prose.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).map(String::from);
        let ludemes = all(game).filter_map(|term| term.head().or(terms::word(term))).map(|word| format!("({word}"));
        let players = game.section("players").first().and_then(|count| match count.kind {
            TermKind::Int(count) => Some(count),
            TermKind::Call { .. } => Some(game.section("players").len() as i32),
            _ => None,
        });
        let category =
            evidence.category.iter().map(|part| part.to_lowercase()).take_while(|part| part != "reconstruction");
        Self { category: category.collect(), players, words: prose.chain(ludemes).collect() }
    }
}

impl Donor {
    /// None if it is incomplete, faulty, large or a match.
    pub fn read(loader: &Loader, file: String, contents: Vec<u8>) -> Option<Self> {
        let expanded = loader.read(&file, &contents).expand(&Default::default()).ok()?;
        (expanded.game.head() == Some("game") && all(&expanded.game).count() <= MOST_TERMS).then_some(())?;
        let (traits, mut game) = (Traits::of(&expanded, &Evidence::default()), expanded.game);
        change_all(&mut game, &mut |term| term.origin = Origin::default());
        let name = terms::string(children(&game).first()?)?.to_owned();
        Some(Self { name, file, contents, game, traits, relatedness: 0.0 })
    }

    /// With Players 1 and 2 in each other's places.
    pub(super) fn mirrored(&self) -> Term {
        let (mut game, pieces) = (self.game.clone(), terms::pieces(&self.game));
        let other =
            |number: &str| [("1", "2"), ("2", "1")].into_iter().find(|pair| pair.0 == number).map(|pair| pair.1);
        change_all(&mut game, &mut |term| {
            let (TermKind::Word(text) | TermKind::Text(text)) = &mut term.kind else { return };
            let (stem, owner) = stem_and_owner(text);
            if let Some(other) = other(owner).filter(|_| stem == "P" || pieces.iter().any(|(name, _)| *name == stem)) {
                *text = format!("{stem}{other}").into();
            }
        });
        game
    }
}

/// By the start of their categories, and by the cosine of their words, each weighted by its rarity.
pub fn rank(donors: &mut [Donor], own: &Traits) {
    let mut holders: FxHashMap<String, f64> = FxHashMap::default();
    donors
        .iter()
        .flat_map(|donor| &donor.traits.words)
        .for_each(|word| *holders.entry(word.clone()).or_default() += 1.0);
    let games = donors.len() as f64;
    let weight = |word: &String| holders.get(word).map_or(0.0, |holders| libm::log1p(games / holders).powi(2));
    let own_weight: f64 = own.words.iter().map(weight).sum();
    for Donor { traits, relatedness, .. } in donors.iter_mut() {
        let shared: f64 = own.words.intersection(&traits.words).map(weight).sum();
        let cosine = shared / (own_weight * traits.words.iter().map(weight).sum::<f64>()).sqrt().max(1.0);
        let steps = own.category.iter().zip(&traits.category).take_while(|(a, b)| a == b).count();
        let seats_alike = own.players.is_none() || own.players == traits.players;
        *relatedness = (steps as f64 / own.category.len().max(1) as f64 + cosine) / if seats_alike { 2.0 } else { 3.0 };
    }
    sort_by(donors, |a, b| b.relatedness.total_cmp(&a.relatedness));
}
