//! How much of what was learnt is used, feature by feature. Poor play teaches some things that good play refutes.

use super::{Evaluation, FEATURES};
use crate::search::sandbox::Sandbox;
use crate::state::Chance;

const MOST: f32 = 1.2;

/// For each kind of feature: 0 keeps the prior, and 1 takes what was learnt.
#[derive(Clone, Copy)]
pub struct Trust([f32; FEATURES]);

/// Up or down, for each kind of feature.
#[derive(Clone, Copy)]
pub struct Perturbation([f32; FEATURES]);

impl Perturbation {
    pub fn random(chance: &mut Chance) -> Self {
        Self(std::array::from_fn(|_| 2.0 * chance.fair(2) as f32 - 1.0))
    }
}

impl Trust {
    /// It is less for sites and lines, whose many weights are learnt with the most noise.
    pub const AT_FIRST: Self =
        Self([0.0, 0.5, 0.6, 0.6, 0.6, 0.3, 0.3, 0.3, 0.6, 0.3, 0.6, 0.6, 0.6, 0.6, 0.6, 0.6, 0.6]);

    pub fn moved(self, Perturbation(signs): Perturbation, distance: f32) -> Self {
        Self(std::array::from_fn(|feature| (self.0[feature] + distance * signs[feature]).clamp(0.0, MOST)))
    }
}

impl Evaluation {
    /// Goes so far from this prior towards what was learnt.
    pub(in crate::search) fn trusting(&self, learnt: &Self, trust: Trust, start: &Sandbox<'_>) -> Self {
        let mut blend = Self { shape: learnt.shape.clone(), pips: learnt.pips.clone(), ..self.clone() };
        for (range, trust) in self.ranges.iter().zip(trust.0) {
            for (weight, learnt) in blend.weights[range.clone()].iter_mut().zip(&learnt.weights[range.clone()]) {
                *weight += trust * (learnt - *weight);
            }
        }
        blend.even_out(start);
        blend
    }

    #[cfg(test)]
    pub(in crate::search) fn scaled(&self, factor: f32) -> Self {
        Self { weights: self.weights.iter().map(|weight| factor * weight).collect(), ..self.clone() }
    }
}
