//! The moves that most games are made of, and the ways of combining them.

pub mod capture;
pub mod combine;
pub mod dice;
pub mod foresight;
pub mod hop;
pub mod loops;
pub mod maxima;
pub mod place;
pub mod queries;
pub mod slide;
pub mod sow;
pub mod step;
pub mod transfer;

use super::prelude::*;
use crate::ir::{Carry, Effect};

/// What an `apply` writes into a move, under its own condition.
fn side_effect(b: &mut Builder, apply: Option<ApplyClause>) -> Option<Effect> {
    let moves = apply.and_then(|apply| apply.guarded(b));
    b.side_effect(moves)
}

impl Carry {
    fn new(b: &mut Builder, on: Option<SiteType>, stack: Option<bool>) -> Self {
        if stack == Some(true) {
            b.uses(Traits::STACKING);
        }
        Self { space: b.space(on), decision: b.is_decision(), whole_stack: stack == Some(true) }
    }
}
