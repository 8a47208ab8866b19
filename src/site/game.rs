//! The page of one game.

use std::time::Duration;

use maud::{Markup, html};
use tiny_sort::stable::sort_by;

use super::{Entry, Playing, Site, code, map, prose, sample};
use crate::evidence::{Basis, Evidence};
use crate::game::Game;
use crate::search::Halt;
use crate::study::grade::{Grade, Grading};

pub const GAMES_ON_REQUEST: u64 = 1000;
const BALANCE_TIME: Duration = Duration::from_secs(5);
const SIMILAR_GAMES: usize = 10;
const ROOT: &str = "../";

fn section(title: &str, is_shown: bool, body: impl FnOnce() -> Markup) -> Markup {
    html! { @if is_shown { section { h2 { (title) } (body()) } } }
}

fn paragraphs<'a>(texts: impl IntoIterator<Item = &'a String>) -> Markup {
    html! { @for text in texts { p .prose { (prose::with_links(text)) } } }
}

/// Percent-encoding, of all but letters and digits.
fn in_address(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

fn facts(Entry { metadata, evidence, .. }: &Entry) -> Markup {
    let all = |key| metadata.all(key).map(String::from).collect::<Vec<_>>();
    let facts = [
        ("Also called", evidence.aliases.clone()),
        ("Period", Vec::from_iter(evidence.period.clone())),
        ("Date", all("date")),
        ("Region", evidence.regions.clone()),
        ("Origin", all("origin")),
        ("Category", evidence.category.clone()),
        ("Author", all("author")),
        ("Publisher", all("publisher")),
        ("Reference", evidence.references.clone()),
        ("Identifiers", evidence.identifiers.clone()),
        ("Described by", all("credit")),
    ];
    html! { dl { @for (name, texts) in facts { @if !texts.is_empty() { dt { (name) } dd { (prose::with_links(&texts.join(", "))) } } } } }
}

fn evidence(Evidence { records, claims, credit, .. }: &Evidence) -> Markup {
    html! {
        p { (crate::study::script::counted(records.len(), "piece", "pieces")) " of evidence." }
        @for record in records {
            h3 { (record.id.get_ref()) }
            dl { @for (name, text) in record.fields() { dt { (name) } dd .prose { (text) } } }
        }
        @if !claims.is_empty() {
            h3 { "What it is taken to show" }
            ol {
                @for claim in claims {
                    li {
                        (claim.text) " "
                        span .note {
                            @if claim.basis == Basis::Silence { "From the silence of " } @else { "From " }
                            (claim.evidence.iter().map(|id| id.get_ref().as_str()).collect::<Vec<_>>().join(", "))
                        }
                    }
                }
            }
        }
        @if let Some(credit) = credit { p .note { (credit) } }
    }
}

fn options(game: &Game) -> Markup {
    let description = &game.loaded.description;
    html! {
        dl {
            @for item in description.categories().iter().flat_map(|category| &category.items) {
                dt { (item.path) @if game.loaded.options.contains(&item.path) { " (default)" } }
                dd { (prose::with_links(&item.description)) }
            }
            @for ruleset in description.rulesets() { dt { (ruleset.name) } dd { (ruleset.options.join(", ")) } }
        }
    }
}

fn balance(grade: &Grade) -> Markup {
    let percent = |share: Option<f64>| share.map_or("unknown".into(), |share| format!("{:.0}%", 100.0 * share));
    html! {
        p { "From " (super::index::counted(grade.games as usize)) " between players who move at random." }
        @if grade.games > 0 {
            dl {
                @for (seat, wins) in (1..).zip(&grade.wins) { dt { "Player " (seat) " wins" } dd { (percent(Some(*wins as f64 / grade.games as f64))) } }
                dt { "Nobody wins" } dd { (percent(grade.decisiveness.map(|decided| 1.0 - decided))) }
                dt { "Ended by the rules" } dd { (percent(grade.completion)) }
                dt { "Moves in a game" } dd { (format!("{:.0}", grade.mean_moves.unwrap_or(0.0))) }
                dt { "Moves with a choice" } dd { (percent(grade.agency)) }
            }
        }
    }
}

impl Site {
    fn similar(&self, entry: &Entry) -> Markup {
        let others = self.entries.iter().filter(|other| other.slug != entry.slug);
        let mut ranked: Vec<_> =
            others.map(|other| (self.weights.compare(entry.concepts(), other.concepts()).0, other)).collect();
        sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0));
        html! {
            @if !entry.evidence.similar.is_empty() {
                h3 { "By its source" }
                ul .tags {
                    @for name in &entry.evidence.similar {
                        li { @if let Some(other) = self.entries.iter().find(|other| other.title == *name) { (other.link(ROOT)) } @else { (name) } }
                    }
                }
                h3 { "By their concepts" }
            }
            ul .tags { @for (_, other) in ranked.iter().take(SIMILAR_GAMES).filter(|(score, _)| *score > 0.0) { li { (other.link(ROOT)) } } }
        }
    }

    fn play(&self, entry: &Entry) -> Markup {
        html! {
            @match self.playing {
                Playing::Nowhere => {},
                // The script adds the description to the address.
                Playing::Playground => a #play .button href={ (ROOT) "play.html" } data-file={ (entry.slug) ".lud" } { "Play" },
                Playing::Server => a .button href={ (ROOT) "../#game=" (in_address(&entry.file)) } { "Play" },
            }
        }
    }

    pub(super) fn game(&self, entry: &Entry, games: Option<u64>) -> Markup {
        let (Entry { metadata, evidence: known, .. }, game, marks) =
            (entry, entry.concepts.as_ref().and_then(|_| self.load(entry)), map::marks(entry));
        let sample = game.as_ref().filter(|game| game.puzzle().is_none()).and_then(sample::stepper);
        let grade = game
            .as_ref()
            .zip(games)
            .map(|(game, games)| Grading::random(games, 0, BALANCE_TIME).grade_game(game, &Halt::default()));
        let sources = || known.sources.iter().chain(&metadata.source);
        let body = html! {
            @if entry.concepts.is_none() { p .notice { "This description is incomplete: some of its rules are lost." } }
            div .pair {
                div {
                    (section("Description", metadata.description.is_some() || known.notes.is_some(), || paragraphs(metadata.description.iter().chain(&known.notes))))
                    (section("Rules", metadata.rules.is_some(), || paragraphs(&metadata.rules)))
                    section { (facts(entry)) }
                }
                (section("The start", game.is_some(), || html! {
                    img .diagram src={ (entry.slug) ".svg" } alt={ "The first position of " (entry.title) };
                    p .row {
                        (self.play(entry))
                        @if self.playing == Playing::Server && grade.is_none() {
                            a .button href={ (entry.slug) ".balance.html#balance" } { "Measure its balance" }
                        }
                    }
                }))
            }
            @if let Some(grade) = &grade { section #balance { h2 { "Balance" } (balance(grade)) } }
            (section("Evidence", !known.records.is_empty() || !known.claims.is_empty(), || evidence(known)))
            div .pair {
                (section(if known.records.is_empty() { "Map" } else { "Evidence map" }, !marks.is_empty(), || map::around(&marks, ROOT)))
                @if let Some(sample) = sample { section { h2 { "A random game" } (sample) } }
            }
            (section("Sources", sources().next().is_some(), || paragraphs(sources())))
            (section("Concepts", entry.concepts.is_some(), || html! {
                ul .tags { @for concept in entry.concepts() { li { a href={ (ROOT) "concepts/" (concept) ".html" } { (concept) } } } }
            }))
            (section("Similar games", entry.concepts.is_some() && self.entries.len() > 1 || !known.similar.is_empty(), || self.similar(entry)))
            @if let Some(game) = game.as_ref().filter(|game| !game.loaded.options.is_empty()) { section { h2 { "Options" } (options(game)) } }
            section { h2 { "Ludeme description" } p .note { (entry.file) } (code::coloured(&entry.file, &entry.text, ROOT)) }
        };
        self.page(&entry.title, ROOT, body)
    }
}
