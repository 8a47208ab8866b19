//! What is known of a game's history. docs/evidence.md gives the format, which every later release must read.

mod claims;
mod dates;
mod read;

use serde::{Deserialize, Serialize};
use toml::Spanned;

pub use claims::{Finding, Tests};
pub use dates::{Date, Year, years_in};

use crate::game::Metadata;

/// Where the ancient period ends, and where the modern one begins.
const MEDIEVAL: std::ops::Range<Year> = 500..1500;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evidence {
    #[serde(skip_serializing)]
    version: u32,
    /// Goes on from the description in the metadata.
    pub notes: Option<String>,
    pub aliases: Vec<String>,
    pub period: Option<String>,
    pub regions: Vec<String>,
    /// The broadest first.
    pub category: Vec<String>,
    /// Where the rules are found, in short.
    pub references: Vec<String>,
    /// The works themselves.
    pub sources: Vec<String>,
    /// The games that a source calls similar.
    pub similar: Vec<String>,
    pub identifiers: Vec<String>,
    /// Who gathered all this.
    pub credit: Option<String>,
    #[serde(rename = "evidence")]
    pub records: Vec<Record>,
    #[serde(rename(deserialize = "claim"))]
    pub claims: Vec<Claim>,
}

/// One piece of evidence.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub id: Spanned<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub place: Option<String>,
    /// Latitude and longitude, in degrees.
    pub coordinates: Option<Spanned<[f64; 2]>>,
    /// Whether the coordinates are the source's own, and not an approximation.
    #[serde(default)]
    pub exact: bool,
    pub from: Option<Date>,
    pub to: Option<Spanned<Date>>,
    /// The date in words, where the source gives no figures.
    pub when: Option<String>,
    /// The rules that it attests.
    pub rules: Option<String>,
    pub content: Option<String>,
    /// From 0 to 100.
    pub confidence: Option<Spanned<u32>>,
    pub source: String,
}

/// A rule that some evidence supports, with the scenarios that express it.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub text: String,
    pub evidence: Vec<Spanned<String>>,
    #[serde(default)]
    pub basis: Basis,
    #[serde(default)]
    pub scenarios: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The evidence says so, and a reading that fails it contradicts the evidence.
    #[default]
    Stated,
    /// The evidence says nothing else, and a reading that fails it goes beyond the evidence.
    Silence,
}

impl Record {
    pub fn date(&self) -> Option<String> {
        let range = match (&self.from, self.to.as_ref().map(Spanned::get_ref)) {
            (Some(from), Some(to)) if from != to => Some(format!("{from} to {to}")),
            (None, Some(to)) => Some(format!("until {to}")),
            (from, _) => from.as_ref().map(Date::to_string),
        };
        match (range, &self.when) {
            (Some(range), Some(when)) => Some(format!("{when} ({range})")),
            (range, when) => range.or(when.clone()),
        }
    }

    pub fn years(&self) -> Vec<Year> {
        let dates = self.from.iter().chain(self.to.as_ref().map(Spanned::get_ref));
        dates.map(|date| date.year).chain(self.when.iter().flat_map(|when| years_in(when))).collect()
    }

    /// Those that it has besides its id, each with its name.
    pub fn fields(&self) -> Vec<(&'static str, String)> {
        let coordinates = self.coordinates.as_ref().map(|coordinates| {
            let [north, east] = *coordinates.get_ref();
            let (up, across) = (if north < 0.0 { 'S' } else { 'N' }, if east < 0.0 { 'W' } else { 'E' });
            format!("{}° {up}, {}° {across}{}", north.abs(), east.abs(), if self.exact { "" } else { " (approximate)" })
        });
        let fields = [
            ("Type", self.kind.clone()),
            ("Place", self.place.clone()),
            ("On the map", coordinates),
            ("Date", self.date()),
            ("Rules", self.rules.clone()),
            ("Content", self.content.clone()),
            ("Confidence", self.confidence.as_ref().map(|confidence| confidence.get_ref().to_string())),
            ("Source", Some(self.source.clone())),
        ];
        fields.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }
}

/// The place in an origin such as "This game was played in Sudan, around 1925." A short origin is all place.
fn place_in(origin: &str) -> Option<String> {
    const LONGEST: usize = 40;
    let rest = origin.split_once("played in ").map_or(origin, |(_, rest)| rest);
    let place = rest.split([',', '\n']).next()?.trim().trim_end_matches('.').trim_start_matches("the ");
    (!place.is_empty() && place.len() <= LONGEST && !place.contains(|c: char| c.is_ascii_digit())).then(|| place.into())
}

impl Evidence {
    /// Takes from the metadata what it lacks.
    pub fn completed_by(mut self, metadata: &Metadata) -> Self {
        let period = |year: Year| match year {
            _ if year < MEDIEVAL.start => "Ancient",
            _ if year < MEDIEVAL.end => "Medieval",
            _ => "Modern",
        };
        self.period = self.period.take().or_else(|| Some(period(self.first_year(metadata)?).into()));
        if self.category.is_empty() {
            let parts = metadata.all("classification").take(1).flat_map(|path| path.split('/')).map(str::trim);
            self.category =
                parts.filter(|part| !part.is_empty()).map(|part| capitalised(&part.replace('_', " "))).collect();
        }
        let extend = |list: &mut Vec<String>, more: Vec<String>| {
            more.into_iter().for_each(|text| list.extend((!list.contains(&text)).then_some(text)))
        };
        extend(&mut self.regions, metadata.all("origin").filter_map(place_in).collect());
        extend(&mut self.aliases, metadata.all("aliases").map(String::from).collect());
        extend(&mut self.identifiers, metadata.identifiers.clone());
        self
    }

    /// The earliest that its records give, or else that its metadata does.
    pub fn first_year(&self, metadata: &Metadata) -> Option<Year> {
        let written = || metadata.all("date").chain(metadata.all("origin")).flat_map(years_in).min();
        self.records.iter().flat_map(Record::years).min().or_else(written)
    }

    /// All that is said of a game, in lower case, to be searched.
    pub fn words(&self, title: &str, metadata: &Metadata) -> String {
        let told = [&metadata.description, &metadata.rules, &metadata.origin, &self.notes, &self.period];
        let listed = [&self.aliases, &self.regions, &self.category, &self.identifiers, &self.sources];
        let records = self.records.iter().flat_map(Record::fields).map(|(_, text)| text);
        let texts = told.into_iter().flatten().chain(listed.into_iter().flatten()).cloned().chain(records);
        texts.fold(title.to_owned(), |all, text| all + "\n" + &text).to_lowercase()
    }
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::place_in;

    #[test]
    fn a_place_is_found_in_an_origin() {
        assert_eq!(place_in("This game was played in New Mexico., around 1907.").unwrap(), "New Mexico");
        assert_eq!(place_in("Sudan").unwrap(), "Sudan");
        assert_eq!(place_in("Invented in 1942"), None);
    }
}
