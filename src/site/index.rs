//! The pages that list games: the index, and one for each concept.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{Entry, Site, map, prose, timeline};
use crate::concepts::{Concept, GROUPS};

const LONGEST_SUMMARY: usize = 160;

type Facet = (&'static str, &'static str, fn(&Entry) -> Vec<String>);

/// What the index filters by: a key, its label, and a game's values.
const FACETS: [Facet; 5] = [
    ("period", "Period", |entry| Vec::from_iter(entry.evidence.period.clone())),
    ("years", "Years", |entry| Vec::from_iter(entry.year.map(timeline::span_of).map(timeline::span_name))),
    ("region", "Region", |entry| {
        entry.evidence.regions.iter().cloned().chain(map::marks(entry).into_iter().map(|mark| mark.place)).collect()
    }),
    ("category", "Category", |entry| entry.evidence.category.clone()),
    ("concept", "Concept", |entry| entry.concepts().iter().map(|&concept| concept.into()).collect()),
];

pub fn counted(games: usize) -> String {
    crate::study::script::counted(games, "game", "games")
}

fn card(entry: &Entry, root: &str) -> Markup {
    let description = prose::words(entry.metadata.description.as_deref().unwrap_or_default());
    let sentence = description.split_inclusive(". ").next().unwrap_or_default().trim();
    let summary: String =
        sentence.chars().take(LONGEST_SUMMARY).chain(sentence.chars().nth(LONGEST_SUMMARY).map(|_| '…')).collect();
    html! {
        @if entry.concepts.is_some() {
            img src={ (root) "games/" (entry.slug) ".svg" } alt="" loading="lazy" width="80" height="80";
        } @else {
            span .lost { "Incomplete" }
        }
        div { (entry.link(root)) p { (summary) } }
    }
}

impl Site {
    pub(super) fn index(&self) -> Markup {
        let facts = |entry: &Entry| {
            let facets = FACETS.map(|(key, _, values)| (key.to_owned(), values(entry).into()));
            serde_json::Value::from_iter(facets as [(String, serde_json::Value); 5]).to_string()
        };
        let choices = |(key, _, values): &Facet| -> Vec<String> {
            let all = BTreeSet::from_iter(self.entries.iter().flat_map(values));
            let spans = BTreeSet::from_iter(self.entries.iter().filter_map(|entry| entry.year).map(timeline::span_of));
            if *key == "years" {
                spans.into_iter().map(timeline::span_name).collect()
            } else {
                all.into_iter().collect()
            }
        };
        let body = html! {
            div .pair .wide-first {
                section { h2 { "Where" } (map::of_all(&self.entries)) }
                section { h2 { "When" } (timeline::of_all(&self.entries)) }
            }
            section #games {
                form role="search" hidden {
                    label { "Search" input name="words" type="search" placeholder="A name, a place or a word"; }
                    @for facet @ (key, label, _) in &FACETS {
                        label { (label) select name=(key) { option value="" { "Any" } @for value in choices(facet) { option value=(value) { (value) } } } }
                    }
                }
                p role="status" { (counted(self.entries.len())) }
                ul .cards {
                    @for entry in &self.entries {
                        li data-facts=(facts(entry)) data-words=(prose::words(&entry.evidence.words(&entry.title, &entry.metadata))) { (card(entry, "")) }
                    }
                }
            }
        };
        self.page("Games", "", body)
    }

    fn with<'a>(&'a self, concept: &'a Concept) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| entry.concepts().contains(&concept.name))
    }

    pub(super) fn concepts(&self) -> Markup {
        let body = html! {
            p { "A concept is told from a game's rules, and never from its name." }
            @for group in GROUPS {
                section {
                    h2 .capital { (group.name) }
                    dl {
                        @for concept in group.concepts {
                            dt { a href={ "concepts/" (concept.name) ".html" } { (concept.name) } }
                            dd { (concept.meaning) " " span .note { (counted(self.with(concept).count())) } }
                        }
                    }
                }
            }
        };
        self.page("Concepts", "", body)
    }

    pub(super) fn concept(&self, concept: &Concept) -> Markup {
        let body = html! {
            p { (concept.meaning) }
            section {
                p { (counted(self.with(concept).count())) }
                ul .cards { @for entry in self.with(concept) { li { (card(entry, "../")) } } }
            }
        };
        self.page(concept.name, "../", body)
    }
}
