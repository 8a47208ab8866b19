//! The `(info …)` part of a description's metadata.

use crate::expand::{Term, TermKind};

/// What a description says about its game. Texts that are given more than once are joined by newlines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// What kind of game it is.
    pub description: Option<String>,
    /// The rules in words.
    pub rules: Option<String>,
    /// Where the rules were found.
    pub source: Option<String>,
    /// Where and when the game was played.
    pub origin: Option<String>,
    /// The game's numbers or keys in catalogues.
    pub identifiers: Vec<String>,
    /// Every entry as written, by its head.
    pub(crate) entries: Vec<(String, String)>,
}

impl Metadata {
    pub(super) fn read(metadata: Option<&Term>) -> Self {
        let info = calls(metadata.map_or(&[], std::slice::from_ref)).into_iter().flat_map(|(_, parts)| calls(parts));
        let items = info.filter(|&(head, _)| head == "info").flat_map(|(_, items)| calls(items));
        let entries: Vec<(String, String)> = items
            .flat_map(|(head, values)| leaves(values).into_iter().map(move |value| (head, value)))
            .filter_map(|(head, value)| match &value.kind {
                TermKind::Text(text) => Some((head.to_owned(), text.replace("\\n", "\n").trim().to_owned())),
                _ => None,
            })
            .filter(|(_, text)| !text.is_empty())
            .collect();
        let all = |key: &str| -> Vec<String> {
            entries.iter().filter(|(head, _)| head == key).map(|(_, text)| text.clone()).collect()
        };
        let joined = |key: &str| Some(all(key).join("\n")).filter(|text| !text.is_empty());
        Self {
            description: joined("description"),
            rules: joined("rules"),
            source: joined("source"),
            origin: joined("origin"),
            identifiers: all("id"),
            entries,
        }
    }
}

/// The terms with every `{ }` taken away.
fn leaves(terms: &[Term]) -> Vec<&Term> {
    let open = |term| match term {
        &Term { kind: TermKind::List(ref items), .. } => leaves(items),
        leaf => vec![leaf],
    };
    terms.iter().flat_map(open).collect()
}

fn calls(terms: &[Term]) -> Vec<(&str, &[Term])> {
    let calls = leaves(terms).into_iter().filter_map(|term| match &term.kind {
        TermKind::Call { head, args } => Some((&*head.text, args.as_slice())),
        _ => None,
    });
    calls.collect()
}
