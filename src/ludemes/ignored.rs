//! The parts of a `from`, `to` or `between` clause that the move around it takes no notice of.

use crate::compile::Builder;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Parts: u16 {
        const SITES = 1 << 0;
        const LEVEL = 1 << 1;
        const ROTATIONS = 1 << 2;
        const BEFORE = 1 << 3;
        const RANGE = 1 << 4;
        const AFTER = 1 << 5;
        const IF = 1 << 6;
        const TRAIL = 1 << 7;
        const APPLY = 1 << 8;
    }
}

const NAMES: [&str; 9] =
    ["sites", "`level:`", "rotations", "`before:`", "range", "`after:`", "`if:`", "`trail:`", "`apply`"];

/// The parts that a move reads of its `from`, its `between` and its `to`.
fn heeded(spelling: &str) -> [Parts; 3] {
    use Parts as P;
    let (nothing, tested) = (P::empty(), P::IF | P::APPLY);
    match spelling {
        "step" | "move Step" => [P::LEVEL | P::IF, nothing, tested],
        "slide" | "move Slide" => [P::LEVEL | P::IF, P::RANGE | P::TRAIL | tested, tested],
        "hop" | "move Hop" => [P::IF, P::BEFORE | P::RANGE | P::AFTER | tested, tested],
        "leap" | "move Leap" => [P::IF, nothing, tested],
        "shoot" | "move Shoot" => [nothing, nothing, P::IF],
        "add" | "move Add" => [nothing, nothing, P::SITES | P::LEVEL | tested],
        "claim" | "move Claim" => [nothing, nothing, P::SITES | P::IF],
        "select" | "move Select" => [P::LEVEL | P::IF, nothing, P::SITES | P::LEVEL | P::IF],
        "set Rotation" | "move Set Rotation" => [nothing, nothing, P::SITES],
        "custodial" => [nothing, P::RANGE | tested, P::IF],
        "intervene" | "directional" => [nothing, P::RANGE, tested],
        "surround" | "enclose" => [nothing, tested, P::IF],
        "push" | "attract" => [nothing; 3],
        "forEach Direction" => [nothing, P::RANGE | P::IF, tested],
        _ => [P::all(); 3],
    }
}

/// Warns of each part of the clause being built that is written and has no effect.
pub fn warn_of_ignored<const N: usize>(b: &mut Builder, parts: [(Parts, bool); N]) {
    let (clause, around) = (b.form(), b.enclosing_form());
    let [from, between, to] = heeded(around);
    let heeded = match clause {
        "from" => from,
        "between" => between,
        _ => to,
    };
    for (part, _) in parts.into_iter().filter(|&(part, is_written)| is_written && !heeded.contains(part)) {
        let name = NAMES[part.bits().trailing_zeros() as usize];
        let help = match part {
            _ if part.contains(Parts::IF) => "remove it, or put the move inside an `(if ...)`",
            _ if part.contains(Parts::APPLY) => "remove it, or put the effect in a `then`",
            _ if part.contains(Parts::SITES) => "test the site in the condition, as in `if:(is In (to) <region>)`",
            _ => "remove it",
        };
        b.quirk(&format!("`{around}` ignores the {name} of its `{clause}`"), help);
    }
}
