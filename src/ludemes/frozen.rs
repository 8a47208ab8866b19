//! Expressions that Ludii takes for constants, though they read the position.
//!
//! A few forms pass for constant when their arguments are. That shows only when an operator around one works out its
//! own value before play, and keeps it.

use std::any::Any;

use super::prelude::*;
use crate::bind::Written;
use crate::state::State;

/// These keep their value if all their arguments pass for constant.
#[rustfmt::skip]
const KEEPERS: &[&str] = &[
    "and", "or", "xor", "not", "=", "!=", "<", "<=", ">", ">=", "is Even", "is Odd", "is Hidden",
    "+", "-", "*", "/", "%", "^", "abs", "count Sites",
    "union", "intersection", "difference", "expand", "sites", "sites Around",
];

/// These keep nothing, but pass for constant if all their arguments do.
const CARRIERS: &[&str] =
    &["if", "toInt", "toBool", "min", "max", "is In", "all Sites", "forEach", "array", "size Array"];

/// Whether a call reads the position and does not own up to it.
fn is_deceptive(b: &mut Builder, call: Written<'_>) -> bool {
    let mut is_fixed = |who| call.lowered(b, who).is_none_or(|role: Role| role.fixed_player().is_some());
    match call.spelling() {
        "sites Around" => call.has("holder"),
        "is Friend" | "is Enemy" => is_fixed("who"),
        "is Hidden" => is_fixed("viewer"),
        "all Different" => call.has("test"),
        _ => false,
    }
}

fn keeps(call: Written<'_>) -> bool {
    let compares_regions = call.is(&["=", "!="]) && call.parts().any(|part| part.gives("sites"));
    call.is(KEEPERS) && !call.has("holder") && !compares_regions
}

/// Marks the frozen calls inside one. If it passes for constant, gives those that an operator around it would freeze.
fn survey(b: &mut Builder, call: Written<'_>) -> Option<Vec<Origin>> {
    let parts: Vec<_> = call.parts().map(|part| survey(b, part)).collect();
    let mut deceptive = parts.into_iter().collect::<Option<Vec<_>>>()?.concat();
    if call.gives("moves") {
        return None;
    } else if is_deceptive(b, call) {
        deceptive.push(call.origin);
    } else if deceptive.is_empty() {
        return b.constant_calls.contains(&call.origin).then_some(deceptive);
    } else if !keeps(call) && !call.is(CARRIERS) {
        return None;
    }
    if keeps(call) {
        b.frozen_calls.extend(&deceptive);
    }
    Some(deceptive)
}

/// Looks through rules that have been lowered once. Says whether they must be lowered again.
pub fn find(b: &mut Builder, game: Written<'_>) -> bool {
    let known = b.frozen_calls.len();
    survey(b, game);
    b.frozen_calls.len() > known
}

/// Notes whether the innermost call is a constant, and makes it one if Ludii does.
pub fn settle(b: &mut Builder, lowered: &mut dyn Any) -> Lowered<()> {
    if b.inherit(Reads::NOTHING).is_empty() {
        b.constant_calls.insert(b.origin());
    } else if b.frozen_calls.contains(&b.origin()) {
        if let Some(sites) = lowered.downcast_mut::<Region>() {
            *sites = region(b, sites.clone(), "test the sites with `if:`, as in `if:(is Empty (to))`")?;
        } else if let Some(test) = lowered.downcast_mut::<Bool>() {
            let help = "give it an argument that is not a constant, such as `Mover` or `(last To)`";
            b.quirk("this condition is worked out once, before play, and never changes", help);
            let holds = on_empty_board(b, |cx| test.eval(cx))?;
            *test = b.truth(holds);
        }
    }
    Ok(())
}

/// The region as it is before the set-up.
pub fn region(b: &mut Builder, region: Region, help: &str) -> Lowered<Region> {
    if region.as_constant().is_some() {
        return Ok(region);
    }
    if !region.reads().is_empty() {
        b.quirk("this region is worked out once, on the empty board, and never changes", help);
    }
    let sites = on_empty_board(b, |cx| region.eval(cx))?;
    Ok(b.sites(sites))
}

fn on_empty_board<T>(b: &mut Builder, run: impl FnOnce(&mut Cx<'_>) -> T) -> Lowered<T> {
    let state = State::new(&b.rules.layout, b.rules.has(Traits::STACKING), false);
    b.before_play(state, b.origin(), run)
}
