//! All that has been done to a state, from which it can be made again.

use crate::state::Chance;

/// A change to where chance comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Luck {
    Seed(u64),
    /// The face that each die lands on, and what any other choice is taken from. With neither, chance is fair again.
    Loaded(Vec<usize>, Option<u64>),
}

impl Luck {
    pub const FAIR: Self = Self::Loaded(Vec::new(), None);

    pub fn apply_to(&self, chance: &mut Chance) {
        match self {
            Self::Seed(seed) => *chance = Chance::seeded(*seed),
            Self::Loaded(dice, draw) => (chance.loaded_dice, chance.loaded_draw) = (dice.clone(), *draw),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Transcript {
    /// None where chance is chosen at chance nodes.
    pub seed: Option<u64>,
    /// How chance is loaded for the set-up.
    pub loading: Option<Luck>,
    /// Each move or outcome of chance, by its index.
    pub steps: Vec<u32>,
    /// Each with the number of steps before it.
    pub changes: Vec<(usize, Luck)>,
}

impl Transcript {
    /// The changes of luck that come after so many steps.
    pub fn changes_at(&self, steps: usize) -> impl Iterator<Item = &Luck> {
        let first = self.changes.partition_point(|&(before, _)| before < steps);
        self.changes[first..].iter().take_while(move |&&(before, _)| before == steps).map(|(_, luck)| luck)
    }

    pub fn copy_from(&mut self, source: &Self) {
        (self.seed, self.loading) = (source.seed, source.loading.clone());
        self.steps.clone_from(&source.steps);
        self.changes.clone_from(&source.changes);
    }
}
