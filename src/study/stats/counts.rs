//! Quantiles and histograms.

use std::collections::BTreeMap;

use serde::Serialize;

/// How often each whole number came up.
#[derive(Clone, Debug, Default)]
pub struct Counts(BTreeMap<u32, u64>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub from: u32,
    pub to: u32,
    pub games: u64,
}

impl Counts {
    pub fn add(&mut self, value: u32) {
        *self.0.entry(value).or_default() += 1;
    }

    /// The least value that this share of all are at or below.
    pub fn quantile(&self, share: f64) -> u32 {
        let (wanted, mut seen) = (share * self.0.values().sum::<u64>() as f64, 0);
        let reached = self.0.iter().find(|(_, count)| {
            seen += **count;
            seen as f64 >= wanted
        });
        reached.map_or(0, |(&value, _)| value)
    }

    /// About a dozen bars of a round width. A thin tail is gathered into the last.
    pub fn histogram(&self) -> Vec<Bar> {
        const MOST_BARS: u32 = 12;
        let (least, usual, most) = (self.quantile(0.0), self.quantile(0.99), self.quantile(1.0));
        let mut widths = (0..9).flat_map(|power| [1, 2, 5].map(|step| step * 10u32.pow(power)));
        let width = widths.find(|width| usual / width - least / width < MOST_BARS).unwrap_or(u32::MAX);
        let bar = |from: u32, to: u32| Bar { from, to, games: self.0.range(from..=to).map(|(_, count)| count).sum() };
        let mut bars: Vec<Bar> =
            (least / width..=usual / width).map(|n| bar(n * width, n * width + width - 1)).collect();
        let beyond = (usual / width + 1) * width;
        bars.extend((most >= beyond).then(|| bar(beyond, most)));
        if self.0.is_empty() { Vec::new() } else { bars }
    }
}
