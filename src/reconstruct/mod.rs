//! Fills the gaps of an incomplete description with parts of other games: generate and test.

mod donors;
mod draft;
mod partial;
mod parts;
mod ranking;
mod terms;
mod tracks;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashSet;

pub use donors::Donor;
pub use partial::Partial;
pub use ranking::{Completion, Rejection};

use self::donors::Traits;
use self::draft::Draft;
use crate::concepts;
use crate::evidence::{Evidence, Tests};
use crate::expand::{Term, TermKind};
use crate::game::{Error, Loader};
use crate::search::Halt;
use crate::state::{Chance, digest};
use crate::study::scenario::Scenario;

/// A completion is likened to this many of the nearest relatives.
const RELATIVES: usize = 12;
/// The entries of the metadata that stay true of a completion.
const KEPT_INFO: [&str; 7] = ["description", "rules", "source", "origin", "aliases", "date", "classification"];

pub struct Reconstruction<'a> {
    partial: &'a Partial,
    /// The nearest relative first.
    donors: Vec<Donor>,
    /// The concepts of each of the nearest.
    relatives: Vec<Vec<&'static str>>,
    scenarios: Vec<&'a Scenario<'a>>,
    seed: u64,
    /// The digest of each description that has been tried.
    tried: Mutex<FxHashSet<u64>>,
}

/// On one line, and without the brackets that Ludii would take for a gap.
fn in_comment(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control() || "[]".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").chars().take(200).collect()
}

impl<'a> Reconstruction<'a> {
    pub fn new(
        partial: &'a Partial,
        mut donors: Vec<Donor>,
        loader: &Loader,
        tests: &'a Tests<'a>,
        seed: u64,
    ) -> Result<Self, Error> {
        let evidence: &Evidence = tests.evidence;
        // One alternative may be faulty where another is not.
        let mut outlines = (0..8).map(|tried| partial.outline(&mut Chance::seeded(tried)));
        let (outline, _) = outlines.find(Result::is_ok).unwrap_or_else(|| partial.outline(&mut Chance::seeded(0)))?;
        if donors.is_empty() {
            return Err(Error::Invalid("there is no whole game to take parts from".into()));
        }
        donors::rank(&mut donors, &Traits::of(&outline, evidence));
        let loaded = donors.iter().take(RELATIVES).filter_map(|donor| loader.load(&donor.file, &donor.contents).ok());
        let relatives = loaded.map(|game| concepts::of(&game)).collect();
        Ok(Self { partial, donors, relatives, scenarios: tests.required(), seed, tried: Mutex::default() })
    }

    /// The seed and the number decide what is tried.
    pub fn attempt(&self, number: u64, halt: &Halt) -> Result<Completion, Rejection> {
        let mut chance = Chance::seeded(digest((self.seed, number)));
        let (outline, choices) = self.partial.outline(&mut chance).map_err(|_| Rejection::Faulty)?;
        let draft = Draft::new(outline.game, &self.donors, &mut chance).ok_or(Rejection::NoPart)?;
        if !self.tried.lock().unwrap_or_else(PoisonError::into_inner).insert(digest(draft.game.to_string())) {
            return Err(Rejection::Repeated);
        }
        let info = outline.metadata.iter().flat_map(|metadata| metadata.section("info"));
        let info = info.filter(|entry| entry.head().is_some_and(|head| KEPT_INFO.contains(&head))).cloned().collect();
        self.judge(draft, choices, info, halt)
    }

    /// Drops the equipment that was added in vain, and measures the reward for skill.
    pub fn finish(&self, completion: Completion, time: Duration, halt: &Halt) -> Completion {
        self.try_skill(self.prune(completion, halt), time, halt)
    }

    /// The whole file.
    pub fn write(&self, completion: &Completion, number: usize) -> String {
        let (mut draft, mut sources) = (completion.draft.clone(), self.sources(completion));
        let title = terms::children(&draft.game).first().and_then(terms::string).unwrap_or_default().to_owned();
        let name = terms::made(TermKind::Text(format!("{title} (conjecture {number})").into()));
        terms::children_mut(&mut draft.game)
            .into_iter()
            .flat_map(|args| args.first_mut())
            .for_each(|first| *first = name.clone());
        let mut lines = vec![
            format!("A conjecture at the lost rules of {title}, made by a search. It is not evidence of how the game was played."),
            "The description's own parts are kept, with their defines spelt out. Each other part says where it is from.".into(),
        ];
        lines.extend(completion.choices.iter().cloned());
        lines.extend(sources.iter().map(|donor| {
            format!("Parts of {}: {}", donor.name, donor.file.rsplit(['/', '\\']).next().unwrap_or_default())
        }));
        lines.push(format!("In random play: {}.", completion.summary()));
        let heading: String = lines.iter().map(|line| format!("// {}\n", in_comment(line))).collect();

        let names: Vec<&str> = sources.drain(..).map(|donor| donor.name.as_str()).collect();
        let parts = if names.is_empty() { String::new() } else { format!(", with parts of {}", names.join(", ")) };
        let warning = terms::made(TermKind::Text(
            format!("A conjecture{parts}. The texts below are of the incomplete game.").into(),
        ));
        let info: Vec<String> = completion.info.iter().map(Term::to_string).collect();
        let text = format!(
            "{heading}\n{}\n\n(metadata (info {{(description {warning}) {}}}))\n",
            draft.annotated(&self.donors),
            info.join(" ")
        );
        crate::format::format(Default::default(), &text.as_str().into()).unwrap_or(text)
    }

    /// The games that a completion has parts of.
    pub fn sources(&self, completion: &Completion) -> Vec<&Donor> {
        completion.donors().into_iter().map(|donor| &self.donors[donor]).collect()
    }
}
