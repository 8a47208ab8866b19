//! The heads and keywords that a word might be a slip for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::cost;
use crate::bind::{Index, Type};
use crate::diagnostic::suggest::{abbreviates, closest};

/// The most different words for which slips are looked up.
const MOST_LOOKUPS: usize = 500;

/// Words that authors bring from elsewhere, with the keywords that may be meant. A keyword that merely looks like
/// one of these is the wrong guess: `Upward` leaves the plane of the board.
const SYNONYMS: [(&str, &[&str]); 16] = [
    ("F", &["Forward"]),
    ("B", &["Backward"]),
    ("L", &["Leftward"]),
    ("R", &["Rightward"]),
    ("Up", &["N", "Forward", "Top"]),
    ("Down", &["S", "Backward", "Bottom"]),
    ("Left", &["W", "Leftward", "L"]),
    ("Right", &["E", "Rightward", "R"]),
    ("Opponent", &["Next", "Enemy"]),
    ("Both", &["Each", "All"]),
    ("Current", &["Mover"]),
    ("Me", &["Mover"]),
    ("Self", &["Mover"]),
    ("Lose", &["Loss"]),
    ("Yes", &["True"]),
    ("No", &["False"]),
];
/// The parts of a long name that keywords write as one letter, as `NE` and `P1` do.
const INITIALS: [&str; 10] =
    ["north", "south", "east", "west", "forward", "backward", "back", "left", "right", "player"];

/// Whether `meant` is the language's word for `typed`.
pub fn is_synonym(typed: &str, meant: &str) -> bool {
    let shortened = || INITIALS.iter().fold(typed.to_lowercase(), |word, part| word.replace(part, &part[..1]));
    SYNONYMS.iter().any(|(word, keywords)| *word == typed && keywords.contains(&meant))
        || meant.len() <= 3 && typed.len() > meant.len() && shortened().eq_ignore_ascii_case(meant)
}

/// What it costs to read `typed` as a slip for `meant`, if they are near enough.
pub fn slip(typed: &str, meant: &str) -> Option<u32> {
    closest(typed, [meant])?;
    let edits = strsim::osa_distance(&typed.to_lowercase(), &meant.to_lowercase()) as u32;
    // Among single edits, swapped letters are the likeliest, then a lost one, and the first letter is rarely wrong.
    let letters = |word: &str| word.bytes().map(u32::from).sum::<u32>();
    let unlikeliness = u32::from(letters(typed) != letters(meant))
        + u32::from(typed.len() >= meant.len())
        + 2 * u32::from(typed.chars().next() != meant.chars().next());
    Some((20 + 12 * edits).min(66) + unlikeliness)
}

/// A set of names, with the slips already looked up.
#[derive(Default)]
pub struct Vocabulary<'a> {
    names: Vec<&'static str>,
    known: FxHashSet<&'static str>,
    near: FxHashMap<&'a str, Rc<[(&'static str, u32)]>>,
}

impl<'a> Vocabulary<'a> {
    pub fn heads(index: &Index) -> Self {
        let mut heads = Self::default();
        heads.extend(index.signatures().iter().map(|signature| signature.head));
        heads
    }

    pub fn keywords(index: &Index) -> Self {
        let mut keywords = Self::default();
        for signature in index.signatures() {
            keywords.extend(signature.keywords());
            signature.form.slots.iter().for_each(|slot| keywords.add_words(slot.ty, 0));
        }
        keywords
    }

    fn add_words(&mut self, ty: Type, depth: usize) {
        /// No form takes lists deeper than this, but a kind may convert from a list of itself.
        const DEEPEST_LIST: usize = 3;
        self.extend(ty.words());
        if depth < DEEPEST_LIST {
            ty.items().for_each(|item| self.add_words(item, depth + 1));
        }
    }

    fn extend(&mut self, names: impl Iterator<Item = &'static str>) {
        self.names.extend(names.filter(|name| self.known.insert(name)));
    }

    pub fn contains(&self, word: &str) -> bool {
        self.known.contains(word)
    }

    /// The other names that `typed` might be a slip for, with the cost of each.
    pub fn near(&mut self, typed: &'a str) -> Rc<[(&'static str, u32)]> {
        if self.near.len() >= MOST_LOOKUPS && !self.near.contains_key(typed) {
            return Rc::new([]);
        }
        let is_real = self.contains(typed);
        let penalty = if is_real { cost::REAL_WORD } else { 0 };
        let cost = |name: &str| match name {
            _ if name.starts_with(char::is_uppercase) && is_synonym(typed, name) => Some(cost::SYNONYM),
            _ if !is_real && abbreviates(typed, name) => Some(cost::ABBREVIATION),
            _ => Some(slip(typed, name)? + penalty),
        };
        let look_up = || {
            let others = self.names.iter().filter(|name| **name != typed);
            others.filter_map(|name| Some((*name, cost(name)?))).collect()
        };
        self.near.entry(typed).or_insert_with(look_up).clone()
    }
}
