//! Forms and types in words, for messages, hover and the manual.

use std::fmt;

use tiny_sort::stable::sort_by_key;

use super::{Alternative, Form, Place, Signature, Slot, Type};

impl Form {
    /// The doc comment as Markdown.
    pub fn documentation(&self) -> String {
        unindented(self.doc)
    }

    /// The first paragraph of the documentation, on one line.
    pub fn summary(&self) -> String {
        self.doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The code in backticks in each paragraph that starts with `Example`.
    pub fn examples(&self) -> impl Iterator<Item = &'static str> + use<> {
        let paragraphs = self.doc.split("\n Example").skip(1).filter_map(|rest| rest.split("\n\n").next());
        paragraphs.flat_map(|paragraph| paragraph.split('`').skip(1).step_by(2))
    }
}

impl Signature {
    pub fn synopsis(&self) -> String {
        let slots: String = self.form.slots.iter().map(|slot| format!(" {slot}")).collect();
        format!("({}{slots})", self.spelling)
    }
}

impl Slot {
    /// The parameter's name as a reader would say it.
    pub fn name(&self) -> String {
        self.parameter.trim_start_matches("mut ").trim_start_matches("r#").trim_matches('_').replace('_', " ")
    }

    /// The doc comment as Markdown.
    pub fn documentation(&self) -> String {
        unindented(self.doc)
    }
}

fn unindented(doc: &str) -> String {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

fn bars(alternatives: &[Alternative]) -> String {
    alternatives.iter().map(Alternative::to_string).collect::<Vec<_>>().join(" | ")
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.alternatives()[..] {
            alternatives if self.is_optional() => write!(f, "[{}]", bars(alternatives)),
            [only] => write!(f, "{only}"),
            alternatives => write!(f, "({})", bars(alternatives)),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Keyword(keyword) => f.write_str(keyword),
            Place::Slot(slot) => slot.fmt(f),
        }
    }
}

impl fmt::Display for Alternative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label {
            Some(label) => write!(f, "{label}:{}", self.ty),
            None => self.ty.fmt(f),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Text => f.write_str("<string>"),
            Type::Integer => f.write_str("<integer>"),
            Type::Float => f.write_str("<number>"),
            Type::Boolean => f.write_str("<True or False>"),
            Type::Keywords(keywords) if keywords.words.len() == 1 => f.write_str(keywords.words[0]),
            Type::Keywords(keywords) => write!(f, "<{}>", keywords.noun),
            Type::Kind(kind) => write!(f, "<{}>", kind().noun),
            Type::List(item) => write!(f, "{{{}}}", bars(&item.alternatives(None))),
            Type::Choice(_) => write!(f, "({})", bars(&self.alternatives(None))),
            Type::Optional(inner) => write!(f, "[{}]", bars(&inner.alternatives(None))),
        }
    }
}

impl Type {
    /// The type as a part of a sentence, as in "a region".
    pub fn phrase(self) -> String {
        match self {
            Type::Text => "a string".into(),
            Type::Integer => "a whole number".into(),
            Type::Float => "a number".into(),
            Type::Boolean => "`True` or `False`".into(),
            Type::Keywords(keywords) if keywords.words.len() == 1 => format!("`{}`", keywords.words[0]),
            Type::Keywords(keywords) => with_article(keywords.noun),
            Type::Kind(kind) => with_article(kind().noun),
            Type::List(_) => format!("a list `{self}`"),
            Type::Choice(_) | Type::Optional(_) => one_of(self.alternatives(None).iter().map(|each| each.ty.phrase())),
        }
    }
}

/// Spells out the short nouns that synopses use.
pub(super) fn with_article(noun: &str) -> String {
    match noun {
        "int" => "an integer".into(),
        "ints" => "an array of integers".into(),
        "dim" => "a dimension".into(),
        "sites" => "a region".into(),
        "then" | "play" | "start" | "end" | "meta" => with_article(&format!("{noun} clause")),
        "moves" | "rules" | "players" | "equipment" | "games" | "rotations" => noun.into(),
        _ => {
            let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            match noun.strip_suffix(" clause") {
                Some(head) => format!("{article} `{head}` clause"),
                None => format!("{article} {noun}"),
            }
        }
    }
}

/// The keywords that descriptions use most, by type and then by use.
const COMMONEST: [&str; 57] = [
    "Mover",
    "Next",
    "P1",
    "P2",
    "All",
    "Each",
    "Prev",
    "Shared",
    "Neutral",
    "Player",
    "Enemy",
    "Friend",
    "Win",
    "Loss",
    "Draw",
    "Orthogonal",
    "Diagonal",
    "Adjacent",
    "Forward",
    "Forwards",
    "Backward",
    "N",
    "E",
    "S",
    "W",
    "NE",
    "SE",
    "SW",
    "NW",
    "Empty",
    "Occupied",
    "In",
    "Line",
    "Board",
    "Around",
    "Top",
    "Bottom",
    "Left",
    "Right",
    "Add",
    "Step",
    "Slide",
    "Hop",
    "Select",
    "Remove",
    "Pass",
    "To",
    "From",
    "Piece",
    "Pieces",
    "Moves",
    "Sites",
    "Site",
    "Var",
    "Score",
    "Value",
    "Count",
];

/// A long list is cut short, so what an author is likeliest to want must lead it. Numbered keywords go last.
pub(super) fn commonest_first(words: impl IntoIterator<Item = &'static str>) -> Vec<&'static str> {
    let mut words: Vec<&str> = words.into_iter().collect();
    sort_by_key(&mut words, |word| {
        let position = COMMONEST.iter().position(|common| common == word);
        (position.unwrap_or(COMMONEST.len()), word.ends_with(|c: char| c.is_ascii_digit()))
    });
    words
}

/// "a, b or c", without repeats, and cut short if it is long.
pub(super) fn one_of(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut items = distinct(items);
    if items.len() > MOST + 1 {
        let others = items.drain(MOST..).count();
        items.push(format!("one of {others} others"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
