//! A catalogue of games as static pages. `site` writes them all, and `serve` makes each as it is asked for.

mod code;
mod game;
mod index;
mod map;
mod prose;
mod sample;
mod timeline;

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, html};

use crate::concepts::{self, Weights};
use crate::evidence::{Evidence, Year};
use crate::expand::TermKind;
use crate::game::{Game, Loader, Metadata, Report};
use crate::source;
use crate::view::svg;

/// Tells a page of ours from any other.
pub const GENERATOR: &str = r#"<meta name="generator" content="Nugara">"#;
const STYLE: &str = include_str!("../../web/site/site.css");
const SCRIPT: &str = include_str!("../../web/site/site.js");
const LONGEST_SLUG: usize = 60;

/// One description of the catalogue.
pub struct Entry {
    /// As the page of play knows it.
    file: String,
    text: String,
    title: String,
    /// Its page's name. It is given once all entries are known.
    slug: String,
    metadata: Metadata,
    evidence: Evidence,
    year: Option<Year>,
    /// None if it is incomplete.
    concepts: Option<Vec<&'static str>>,
}

/// Where a game can be played.
#[derive(Clone, Copy, PartialEq)]
pub enum Playing {
    Nowhere,
    /// In `play.html`, beside the index.
    Playground,
    /// On the server's own page, which is above the index.
    Server,
}

pub struct Site {
    /// By title.
    entries: Vec<Entry>,
    weights: Weights,
    loader: Loader,
    playing: Playing,
    /// How many random games each page's figures come from, if it has any.
    balance: Option<u64>,
}

/// Letters and digits of ASCII, which any file system and any address will take.
fn slug(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_ascii_lowercase().chars().take(LONGEST_SLUG).collect()
}

impl Entry {
    pub fn read(loader: &Loader, file: &str, contents: &[u8], evidence: Evidence) -> Result<Self, Report> {
        let reading = loader.read(file, contents);
        let (title, metadata, concepts) = match reading.compile(&loader.selection) {
            Ok(game) => (game.name().to_owned(), game.metadata().clone(), Some(concepts::of(&game))),
            Err(report) if report.is_incomplete() => {
                let outline = reading.outline(&loader.selection)?;
                let title =
                    outline.game.arguments().first().and_then(|name| {
                        if let TermKind::Text(name) = &name.kind { Some(name.to_string()) } else { None }
                    });
                (title.unwrap_or_default(), Metadata::read(outline.metadata.as_ref()), None)
            }
            Err(report) => return Err(report),
        };
        let (evidence, title) =
            (evidence.completed_by(&metadata), if title.trim().is_empty() { file.into() } else { title });
        let (year, text) = (evidence.first_year(&metadata), source::decode(contents));
        Ok(Self { file: file.into(), text, title, slug: String::new(), metadata, evidence, year, concepts })
    }

    fn concepts(&self) -> &[&'static str] {
        self.concepts.as_deref().unwrap_or_default()
    }

    /// `root` leads to the index's folder.
    fn link(&self, root: &str) -> Markup {
        html! { a href={ (root) "games/" (self.slug) ".html" } { (self.title) } }
    }
}

impl Site {
    pub fn new(mut entries: Vec<Entry>, loader: Loader, playing: Playing, balance: Option<u64>) -> Self {
        entries.sort_by_cached_key(|entry| (entry.title.to_lowercase(), entry.file.clone()));
        let mut taken = BTreeSet::new();
        for entry in &mut entries {
            // Windows keeps some names, such as `con`, for its devices.
            let name = Some(slug(&entry.title))
                .filter(|name| !["", "con", "prn", "aux", "nul"].contains(&&**name))
                .unwrap_or("game".into());
            let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            entry.slug = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
        let weights = Weights::among(entries.iter().map(Entry::concepts));
        Self { entries, weights, loader, playing, balance }
    }

    /// Every file, from the site's folder. The index is the last.
    pub fn paths(&self) -> Vec<String> {
        let games = self.entries.iter().flat_map(|entry| {
            let kinds = ["html"].into_iter().chain(entry.concepts.as_ref().map(|_| "svg"));
            kinds.map(|kind| format!("games/{}.{kind}", entry.slug))
        });
        let concepts = concepts::all().map(|concept| format!("concepts/{}.html", concept.name));
        let shared = ["site.css", "site.js", "world.svg", "reference.html", "concepts.html", "index.html"];
        games.chain(concepts).chain(shared.map(String::from)).collect()
    }

    pub fn file(&self, path: &str) -> Option<String> {
        let entry = |slug: &str| self.entries.iter().find(|entry| entry.slug == slug);
        let page = match (path, path.split_once('/').and_then(|(folder, name)| Some((folder, name.split_once('.')?)))) {
            ("site.css", _) => return Some(STYLE.into()),
            ("site.js", _) => return Some(SCRIPT.into()),
            ("world.svg", _) => return Some(map::world()),
            ("index.html", _) => self.index(),
            ("concepts.html", _) => self.concepts(),
            ("reference.html", _) => self.page("The language", "", code::reference()),
            (_, Some(("concepts", (name, "html")))) => {
                self.concept(concepts::all().find(|concept| concept.name == name)?)
            }
            (_, Some(("games", (slug, "html")))) => self.game(entry(slug)?, self.balance),
            (_, Some(("games", (slug, "balance.html")))) => self.game(entry(slug)?, Some(game::GAMES_ON_REQUEST)),
            (_, Some(("games", (slug, "svg")))) => return entry(slug).map(|entry| self.diagram(entry)),
            _ => return None,
        };
        Some(page.into_string())
    }

    fn load(&self, entry: &Entry) -> Option<Game> {
        self.loader.load(&entry.file, &entry.text).ok()
    }

    /// Blank if the rules fail at the start.
    fn diagram(&self, entry: &Entry) -> String {
        let start = |game: Game| Some(svg::position(&game, game.start(0).ok()?.cx(), None));
        self.load(entry).and_then(start).unwrap_or(r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#.into())
    }

    fn page(&self, title: &str, root: &str, body: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    (maud::PreEscaped(GENERATOR))
                    title { (title) }
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href={ (root) "site.css" };
                    script defer src={ (root) "site.js" } {}
                }
                body {
                    nav aria-label="Catalogue" {
                        a href={ (root) "index.html" } { "Games" }
                        a href={ (root) "concepts.html" } { "Concepts" }
                        a href={ (root) "reference.html" } { "The language" }
                    }
                    main { h1 { (title) } (body) }
                    footer {
                        "Made by Nugara. Map data from Natural Earth, which is in the public domain. "
                        "Chessmen and animals from game-icons.net, under CC BY 3.0."
                    }
                }
            }
        }
    }
}
