//! The tables of a comparison with too many variants to give each a column.

use std::str::FromStr;

use tiny_sort::stable::sort_by;

use super::{Cell, FEWEST_TO_TEST, caveats, letter, with_margin};
use crate::study::analyze::Analysis;
use crate::study::compare::{Comparison, Measure};
use crate::study::effects::{Effect, MEASURES};
use crate::study::script::counted;

/// Up to this many variants stand side by side.
pub const SIDE_BY_SIDE: usize = 2;

/// How the rows of variants are sorted.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Given,
    /// The smallest gap between the seats' wins first.
    Balance,
    /// These two go from the least up.
    Draws,
    Length,
}

impl FromStr for Order {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known =
            [("given", Self::Given), ("balance", Self::Balance), ("draws", Self::Draws), ("length", Self::Length)];
        let found = known.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, order)| order).ok_or("the orders are `given`, `balance`, `draws` and `length`")
    }
}

impl Order {
    fn key(self, analysis: &Analysis) -> f64 {
        let wins = || analysis.wins.iter().map(|wins| wins.share.value);
        match self {
            Self::Given => 0.0,
            Self::Balance => wins().fold(0.0, f64::max) - wins().fold(1.0, f64::min),
            Self::Draws => analysis.draws.share.value,
            Self::Length => analysis.length.as_ref().map_or(f64::INFINITY, |length| length.moves.value),
        }
    }
}

/// A table whose first columns are words, and whose others are figures.
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<(Vec<String>, Vec<Cell>)>,
}

fn scale(is_share: bool) -> (f64, &'static str) {
    if is_share { (100.0, "%") } else { (1.0, "") }
}

/// A row for each variant. With `by_letter` alone, the rows are as narrow as can be.
pub fn variants(comparison: &Comparison, order: Order, by_letter: bool) -> Table {
    let all = &comparison.variants;
    let measures: Vec<&Measure> = comparison.measures.iter().filter(|measure| measure.short_name.is_some()).collect();
    let mut headings = vec![String::new()];
    headings.extend(all[0].choices.iter().filter(|_| !by_letter).map(|choice| choice.option.clone()));
    headings.extend(measures.iter().filter_map(|measure| measure.short_name.clone()));
    let mut places: Vec<usize> = (0..all.len()).collect();
    sort_by(&mut places, |&a, &b| order.key(&all[a].analysis).total_cmp(&order.key(&all[b].analysis)));
    let row = |place: usize| {
        let items = all[place].choices.iter().filter(|_| !by_letter).map(|choice| choice.item.clone());
        let cell = |measure: &&Measure| {
            let ((scale, unit), reading) = (scale(measure.is_share), measure.values[place]);
            let text = reading.map_or("-".into(), |reading| format!("{:.1}{unit}", scale * reading.estimate.value));
            Cell { text, beyond_noise: reading.is_some_and(|reading| reading.beyond_noise) }
        };
        (std::iter::once(letter(place)).chain(items).collect(), measures.iter().map(cell).collect())
    };
    Table { headings, rows: places.into_iter().map(row).collect() }
}

/// Says how exact the figures in that table are, and what makes some worth less.
pub fn key(comparison: &Comparison) -> String {
    let analyses = || comparison.variants.iter().map(|variant| &variant.analysis);
    let margins = analyses().flat_map(|analysis| &analysis.wins).filter_map(|wins| wins.share.margin());
    let fewest = analyses().map(|analysis| analysis.variety.distinct_games).min().unwrap_or(0);
    let (margin, fewest) =
        (100.0 * margins.fold(0.0, f64::max), counted(fewest as usize, "distinct game", "distinct games"));
    let mut sentences =
        vec![format!("Shares of wins are within ± {margin:.1} at 95%. Each variant has at least {fewest}.")];
    let is_tested = |measure: &Measure| measure.values.iter().flatten().any(|reading| reading.p_value.is_some());
    sentences.push(match comparison.measures.iter().any(is_tested) {
        true => "* marks a difference from A that exceeds noise.".into(),
        false => format!("They need {FEWEST_TO_TEST} games each before a difference can be told from noise."),
    });
    for (place, analysis) in analyses().enumerate() {
        let caveats = caveats(analysis.games, &analysis.variety);
        sentences.extend(caveats.iter().map(|caveat| format!("{}: {caveat}", letter(place))));
    }
    sentences.join("\n")
}

pub fn effects(comparison: &Comparison) -> Table {
    let row = |effect: &Effect| {
        let cells = effect.changes.iter().map(|change| {
            let ((scale, unit), estimate) = (scale(change.measure != "Moves"), change.difference.estimate);
            let sign = if estimate.value > 0.0 { "+" } else { "" };
            Cell { text: format!("{sign}{}", with_margin(estimate, scale, unit)), beyond_noise: change.beyond_noise }
        });
        (vec![effect.option.clone(), effect.item.clone(), effect.in_place_of.clone()], cells.collect())
    };
    let headings = ["Option", "Item", "In place of"].into_iter().chain(MEASURES).map(String::from).collect();
    Table { headings, rows: comparison.effects.iter().map(row).collect() }
}

/// Which option matters most to the balance, and which not at all. None without effects.
pub fn verdict(comparison: &Comparison) -> Option<String> {
    let largest = comparison.effects.first()?;
    let mut text = match largest.changes[0].beyond_noise {
        true => format!("{} matters most to who wins.", largest.option),
        false => "No option's effect on Player 1's wins exceeds noise.".into(),
    };
    let matters = |option: &str| {
        comparison
            .effects
            .iter()
            .any(|effect| effect.option == option && effect.changes.iter().any(|change| change.beyond_noise))
    };
    let idle: Vec<&str> =
        comparison.variants[0].choices.iter().map(|choice| &*choice.option).filter(|option| !matters(option)).collect();
    if !idle.is_empty() {
        text += &format!(" Nothing beyond noise comes of {}.", idle.join(", "));
    }
    Some(text)
}

pub const EFFECTS: &str = "Each option's own effect, averaged over the others";
