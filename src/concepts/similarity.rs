//! How alike two games are. A concept that few games have says more than one that most have.

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by;

/// How much each concept counts within one collection of games.
pub struct Weights(FxHashMap<&'static str, f64>);

impl Weights {
    /// A concept that `n` of `games` have weighs `ln(1 + games / n)`.
    pub fn among<'a>(games: impl IntoIterator<Item = &'a [&'static str]>) -> Self {
        let (mut holders, mut count) = (FxHashMap::<_, f64>::default(), 0.0);
        for concepts in games {
            count += 1.0;
            concepts.iter().for_each(|concept| *holders.entry(*concept).or_default() += 1.0);
        }
        Self(holders.into_iter().map(|(concept, holders)| (concept, libm::log1p(count / holders))).collect())
    }

    fn of(&self, concept: &str) -> f64 {
        self.0.get(concept).copied().unwrap_or(0.0)
    }

    /// The weight of the concepts that both games have, as a share of that of the concepts that either has; and those
    /// concepts, rarest first.
    pub fn compare(&self, one: &[&'static str], other: &[&'static str]) -> (f64, Vec<&'static str>) {
        let total = |concepts: &[&str]| concepts.iter().map(|concept| self.of(concept)).sum::<f64>();
        let mut shared: Vec<&str> = one.iter().copied().filter(|concept| other.contains(concept)).collect();
        let both = total(&shared);
        sort_by(&mut shared, |a, b| self.of(b).total_cmp(&self.of(a)));
        (if shared.is_empty() { 0.0 } else { both / (total(one) + total(other) - both) }, shared)
    }
}
