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
    /// The texts of every entry with a head.
    #[cfg(feature = "cli")]
    pub(crate) fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries.iter().filter(move |(head, _)| head == key).map(|(_, text)| text.as_str())
    }

    pub(crate) fn read(metadata: Option<&Term>) -> Self {
        let items = metadata.into_iter().flat_map(|metadata| metadata.section("info"));
        let entries: Vec<(String, String)> = items
            .flat_map(|item| item.arguments().into_iter().filter_map(|value| Some((item.head()?, value))))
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
