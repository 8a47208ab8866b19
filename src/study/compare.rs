//! Sets analyses side by side, and tests each against the first.

use serde::Serialize;

use super::analyze::Analysis;
use super::stats::{Estimate, beyond_noise};

#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    pub name: String,
    #[serde(flatten)]
    pub analysis: Analysis,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub variants: Vec<Variant>,
    pub measures: Vec<Measure>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    pub name: String,
    #[serde(skip)]
    pub is_share: bool,
    /// One for each variant; none where it does not apply.
    pub values: Vec<Option<Reading>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reading {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Against the first variant, before allowing for the number of tests.
    pub p_value: Option<f64>,
    pub beyond_noise: bool,
}

impl Comparison {
    pub fn new(variants: Vec<Variant>) -> Self {
        let mut measures = Vec::new();
        let mut measure = |name: &str, is_share, read: &dyn Fn(&Analysis) -> Option<Estimate>| {
            let estimates: Vec<_> = variants.iter().map(|variant| read(&variant.analysis)).collect();
            let reading = |(index, estimate): (usize, &Option<Estimate>)| {
                let p_value = estimates[0].filter(|_| index > 0).and_then(|first| first.p_value((*estimate)?));
                Some(Reading { estimate: (*estimate)?, p_value, beyond_noise: false })
            };
            if estimates.iter().any(Option::is_some) {
                let values = estimates.iter().enumerate().map(reading).collect();
                measures.push(Measure { name: name.into(), is_share, values });
            }
        };
        for seat in 0..variants.iter().map(|variant| variant.analysis.wins.len()).max().unwrap_or(0) {
            measure(&format!("Player {} wins", seat + 1), true, &|of| Some(of.wins.get(seat)?.share));
        }
        measure("Draws", true, &|of| Some(of.draws.share));
        if variants.iter().any(|variant| variant.analysis.lost_by_all.games > 0) {
            measure("Lost by all", true, &|of| Some(of.lost_by_all.share));
        }
        measure("Stopped by the move limit", true, &|of| Some(of.stopped_by_move_limit.share));
        measure("Moves in a game", false, &|of| Some(of.length.as_ref()?.moves));
        measure("Turns in a game", false, &|of| Some(of.length.as_ref()?.turns));
        measure("Legal moves in a position", false, &|of| Some(of.branching.mean));
        measure("Board used in a game", true, &|of| Some(of.board.used));
        measure("Stronger agent's score", true, &|of| {
            of.skill.as_ref().filter(|skill| skill.games > skill.stopped_by_move_limit).map(|skill| skill.score)
        });

        let mut readings: Vec<_> = measures.iter_mut().flat_map(|measure| &mut measure.values).flatten().collect();
        let passed = beyond_noise(&readings.iter().map(|reading| reading.p_value).collect::<Vec<_>>());
        readings.iter_mut().zip(passed).for_each(|(reading, passed)| reading.beyond_noise = passed);
        Self { variants, measures }
    }
}
