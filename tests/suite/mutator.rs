//! Small edits that leave a description's brackets paired. The fuzz target uses them too.

use std::ops::Range;

const NUMBERS: [&str; 14] =
    ["0", "1", "-1", "2", "-2", "17", "64", "65", "255", "1000", "65536", "1000000000", "2147483647", "-2147483648"];
const DECIMALS: [&str; 4] = ["0.0", "-0.5", "1e-30", "3e38"];
const KEYWORDS: [&[&str]; 5] = [
    &["Cell", "Edge", "Vertex"],
    &["Mover", "Next", "Prev", "P1", "P2", "P16", "All", "Each", "Shared", "Neutral", "Enemy", "Player", "Team1"],
    &["N", "SE", "Orthogonal", "Diagonal", "Adjacent", "Forward", "Rotational", "CW", "U", "SameDirection"],
    &["Win", "Loss", "Draw", "Tie"],
    &["True", "False"],
];

/// A seeded generator (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound.max(1)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }
}

/// Every word, string and bracketed group before the metadata. A label is a word, with its colon.
pub fn terms(text: &str) -> Vec<Range<usize>> {
    let text = &text[..text.find("(metadata").unwrap_or(text.len())];
    let (mut terms, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ if first.is_ascii_alphanumeric() || first == '-' => {
                let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c)).unwrap_or(rest.len());
                end + usize::from(rest[end..].starts_with(':'))
            }
            _ => first.len_utf8(),
        };
        match first {
            '(' | '{' => open.push(at),
            ')' | '}' => terms.extend(open.pop().map(|start| start..at + 1)),
            _ if first == '"' || first == '-' || first.is_ascii_alphanumeric() => terms.push(at..at + length),
            _ => {}
        }
        at += length;
    }
    terms
}

/// The text after one edit: an extreme number, another keyword, or a term deleted, doubled or replaced.
pub fn mutate(text: &str, dice: &mut Dice) -> String {
    let terms = terms(text);
    let such = |test: &dyn Fn(&str) -> bool| -> Vec<Range<usize>> {
        terms.iter().filter(|term| test(&text[(*term).clone()])).cloned().collect()
    };
    let head = |term: &str| term.split([' ', '\n', ')']).next().map(str::to_owned);
    let mut edit = || -> Option<(Range<usize>, String)> {
        let any = dice.pick(&terms)?;
        Some(match dice.below(8) {
            0..=2 => {
                let number = dice.pick(&such(&|term| term.parse::<f32>().is_ok()))?;
                let choices = if text[number.clone()].contains('.') { &DECIMALS[..] } else { &NUMBERS[..] };
                (number, dice.pick(choices)?.into())
            }
            3 => {
                let word = dice.pick(&such(&|term| KEYWORDS.iter().any(|family| family.contains(&term))))?;
                let family = KEYWORDS.iter().find(|family| family.contains(&&text[word.clone()]))?;
                (word, dice.pick(family)?.into())
            }
            4 => (any, String::new()),
            5 => (any.clone(), format!("{0} {0}", &text[any])),
            6 => {
                let call = dice.pick(&such(&|term| term.starts_with('(')))?;
                let wanted = head(&text[call.clone()]);
                (call, text[dice.pick(&such(&|term| head(term) == wanted))?].into())
            }
            _ => (any, text[dice.pick(&terms)?].into()),
        })
    };
    let (place, new) = edit().unwrap_or_default();
    [&text[..place.start], &new, &text[place.end..]].concat()
}
