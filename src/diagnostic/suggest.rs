//! Finds the word that an author probably meant.
//!
//! A wrong guess that compiles is worse than none. So equally likely words are all listed, and only a word that is
//! beyond doubt comes with a fix.

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort;

use super::Diagnostic;
use crate::source::Origin;

/// No name in the language is longer, and comparing is quadratic.
const LONGEST_WORD: usize = 100;
/// Keeps a file with a great many names and mistakes from taking quadratic time.
const MOST_CANDIDATES: usize = 2000;
const MOST_LISTED: usize = 6;
/// In a shorter word, neither the first letter nor a swap of two letters tells one guess from another.
const TELLING_LENGTH: usize = 4;

/// The candidate nearest to `word`, if any is near enough to be a slip. The earliest wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter_map(|candidate| Some((distance(word, candidate)?, candidate)));
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Every candidate that is as likely as any to be what `word` stands for: the word in another case, else what it
/// abbreviates, else what it is a slip for.
pub fn likeliest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    likeliest_of(word, candidates.into_iter().take(MOST_CANDIDATES).collect())
}

fn likeliest_of<'a>(word: &str, mut candidates: Vec<&'a str>) -> Vec<&'a str> {
    let mut seen = FxHashSet::default();
    candidates.retain(|candidate| seen.insert(*candidate));
    // `Orth` stands for `Orthogonal`, and not for a word that goes on from there.
    let is_shortest = |long: &str| {
        let mut starts = (word.len()..long.len()).filter_map(|end| long.get(..end));
        !starts.any(|short| seen.contains(short) && (is_start(word, short) || abbreviates(word, short)))
    };
    let is_telling = word.chars().count() >= TELLING_LENGTH;
    let unlikeliness = |candidate: &str| match distance(word, candidate) {
        Some((0, ..)) => Some((0, false, false)),
        _ if abbreviates(word, candidate) && is_shortest(candidate) => Some((1, false, false)),
        Some((edits, other_letters, _, other_start)) => {
            Some((1 + edits, is_telling && other_letters, is_telling && other_start))
        }
        None => None,
    };
    let near: Vec<_> = candidates.iter().filter_map(|&candidate| Some((unlikeliness(candidate)?, candidate))).collect();
    let least = near.iter().map(|&(rank, _)| rank).min();
    near.into_iter().filter(|&(rank, _)| Some(rank) == least).map(|(_, candidate)| candidate).collect()
}

/// Whether `short` is the start of `long` or some of its consonants, and lacks more than a slip would.
pub fn abbreviates(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    let is_skeleton = short.len() >= 3
        && short.chars().all(|letter| letter.is_ascii_alphabetic() && !"aeiouAEIOU".contains(letter))
        && short.chars().next() == long.chars().next()
        && short.chars().all(|letter| rest.any(|other| other == letter));
    long.len() >= short.len() + 2 && long.len() <= LONGEST_WORD && (is_start(short, long) || is_skeleton)
}

/// `FL` does not start with the word `F`, since each capital is a word.
fn is_start(short: &str, long: &str) -> bool {
    let Some((start, rest)) = long.split_at_checked(short.len()) else { return false };
    !short.is_empty() && start.eq_ignore_ascii_case(short) && rest.contains(char::is_lowercase)
}

/// Whether nothing but `meant` could have been meant, given that no other name is as near.
fn is_certain(word: &str, meant: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let (typed, length) = (word.to_lowercase(), word.chars().count());
    let edits = strsim::osa_distance(&typed, &meant.to_lowercase());
    let is_reordered = sorted_letters(&typed) == sorted_letters(&meant.to_lowercase());
    let is_completed = is_start(word, meant) && !meant[word.len()..].contains(char::is_uppercase);
    // Another number is another player or site, and a part of a name that is changed whole is another name.
    let is_slip = length >= 3 && edits <= if length < 6 { 1 } else { 2 };
    (digits(word).is_empty() || digits(word) == digits(meant))
        && (is_reordered || is_slip || is_completed && length > 1)
}

/// A name as a message shows it, and as it is written in a description.
pub type Quoting = fn(&str) -> (String, String);

pub fn word(name: &str) -> (String, String) {
    (format!("`{name}`"), name.to_owned())
}

pub fn string(name: &str) -> (String, String) {
    (format!("\"{name}\""), format!("\"{name}\""))
}

impl Diagnostic {
    /// Offers each name in `near` for the one `typed` at `origin`. With none, the help stays as it is.
    pub fn did_you_mean(self, typed: &str, near: &[&str], origin: Origin, quoting: Quoting) -> Self {
        match near {
            [meant] if is_certain(typed, meant) => self.correct_to(meant, origin, quoting),
            _ => self.perhaps(near, quoting),
        }
    }

    /// Offers one name, with its fix.
    pub fn correct_to(self, meant: &str, origin: Origin, quoting: Quoting) -> Self {
        let (shown, written) = quoting(meant);
        self.fix(format!("did you mean {shown}?"), origin, written)
    }

    /// Offers names, and leaves the choice to the author.
    pub fn perhaps(self, near: &[&str], quoting: Quoting) -> Self {
        let mut shown: Vec<String> = near.iter().take(MOST_LISTED).map(|name| quoting(name).0).collect();
        shown.extend((near.len() > MOST_LISTED).then(|| "another like them".to_owned()));
        match shown.split_last() {
            None => self,
            Some((only, [])) => self.help(format!("did you mean {only}?")),
            Some((last, rest)) => self.help(format!("did you mean {} or {last}?", rest.join(", "))),
        }
    }
}

/// How far apart two words are, if they are near: the edits ignoring case, then what breaks a tie.
fn distance(word: &str, candidate: &str) -> Option<(usize, bool, usize, bool)> {
    if word.len().max(candidate.len()) > LONGEST_WORD
        || word.len().abs_diff(candidate.len()) > word.len().min(candidate.len()) + 2
    {
        return None;
    }
    let (typed, meant) = (word.to_lowercase(), candidate.to_lowercase());
    let (typed_length, meant_length) = (typed.chars().count(), meant.chars().count());
    let (shorter, longer) = (typed_length.min(meant_length), typed_length.max(meant_length));
    let edits = strsim::osa_distance(&typed, &meant);
    let slip = edits <= (longer / 3).max(1) && edits < longer;
    let other_ending =
        shorter >= 4 && longer <= 2 * shorter && (typed.starts_with(&meant) || meant.starts_with(&typed));
    (slip || other_ending).then(|| {
        let other_letters = sorted_letters(&typed) != sorted_letters(&meant);
        (edits, other_letters, strsim::osa_distance(word, candidate), typed.chars().next() != meant.chars().next())
    })
}

fn sorted_letters(word: &str) -> Vec<char> {
    let mut letters: Vec<char> = word.chars().collect();
    sort(&mut letters);
    letters
}

#[cfg(test)]
mod tests {
    use super::{closest, is_certain, likeliest};

    #[test]
    fn slips_are_near_and_other_words_are_not() {
        let words = ["form", "from", "to", "if", "intersection", "Orthogonal", "Movement"];
        assert_eq!(closest("ot", words), Some("to"));
        assert_eq!(closest("ORTHOGONAL", words), Some("Orthogonal"));
        assert_eq!(closest("intersect", words), Some("intersection"));
        assert_eq!(closest("fomr", words), Some("form"));
        assert_eq!(closest("x", words), None);
        assert_eq!(closest("banana", words), None);
    }

    #[test]
    fn an_abbreviation_beats_a_slip_and_equal_guesses_are_all_kept() {
        let words = ["FL", "FR", "Forward", "Forwards", "Orthogonal", "OffDiagonal", "min", "max", "Ort"];
        assert_eq!(likeliest("F", words), ["Forward"]);
        assert_eq!(likeliest("Fwd", words), ["Forward"]);
        assert_eq!(likeliest("Orth", words), ["Orthogonal"]);
        assert_eq!(likeliest("FX", words), ["FL", "FR"]);
        assert_eq!(likeliest("mix", words), ["min", "max"]);
        assert_eq!(likeliest("banana", words), [""; 0]);
    }

    #[test]
    fn another_number_or_another_part_of_a_name_is_never_certain() {
        assert!(is_certain("Pwan1", "Pawn1") && is_certain("Orth", "Orthogonal") && is_certain("ot", "to"));
        for (typed, near) in [("Pawn2", "Pawn1"), ("SlideToEmpty", "StepToEmpty"), ("Hop", "HopCapture"), ("NX", "NE")]
        {
            assert!(!is_certain(typed, near), "{typed}");
        }
    }
}
