//! Finds the word that an author probably meant.

/// No name in the language is longer, and comparing is quadratic.
const LONGEST_WORD: usize = 100;
/// Keeps a file with a great many names and mistakes from taking quadratic time.
const MOST_CANDIDATES: usize = 2000;

/// The candidate nearest to `word`, if any is near enough to be a slip. The earliest wins a tie.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let near = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter_map(|candidate| Some((distance(word, candidate)?, candidate)));
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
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
    letters.sort_unstable();
    letters
}

#[cfg(test)]
mod tests {
    use super::closest;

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
}
