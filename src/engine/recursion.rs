//! Finds which rules lead back to one another, when they use up the call stack.

use tiny_sort::stable::sort;

use super::Rules;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Origin;

/// The most rules that the error points at.
const RULES_SHOWN: usize = 4;

/// The rules that are running in the last part of the call stack, outermost first, each with its depth in bytes.
#[derive(Default)]
pub(super) struct Recursion(Vec<(Origin, usize)>);

impl Recursion {
    /// Ordinary play never gets this deep, so it pays nothing for the record.
    pub const WATCHED_FROM: usize = limits::RULE_STACK_BYTES / 2;

    /// A rule that was entered at this depth or deeper has returned since.
    pub fn enter(&mut self, origin: Origin, depth: usize) {
        self.0.truncate(self.0.partition_point(|&(_, earlier)| earlier < depth));
        self.0.push((origin, depth));
    }

    pub fn fault(&self, rules: &Rules) -> Diagnostic {
        let is_running = |origin: Origin| self.0.iter().any(|&(running, _)| running == origin);
        let mut cycle: Vec<_> =
            rules.calls.iter().filter(|call| call.0 != rules.origin && is_running(call.0)).collect();
        sort(&mut cycle);
        cycle.dedup_by_key(|call| call.0.span);
        cycle.truncate(RULES_SHOWN);
        let names: Vec<String> = cycle.iter().map(|(_, spelling)| format!("`{spelling}`")).collect();
        let message = match names.as_slice() {
            [] => "the rules call each other too deeply".to_owned(),
            [only] => format!("{only} leads back to itself too deeply"),
            [others @ .., last] => format!("{} and {last} lead back to each other too deeply", others.join(", ")),
        };
        let mut error = Diagnostic::error(Code::Limit, message);
        for &&(origin, spelling) in &cycle {
            error = error.at(origin, role_in_cycle(spelling));
        }
        if cycle.is_empty() {
            error = error.at(rules.origin, "stopped here");
        }
        error.help("remove one of these rules, or put it under a condition that ends the look-ahead")
    }
}

fn role_in_cycle(spelling: &str) -> &'static str {
    match spelling {
        "no Suicide" => "plays each move, to see whether it loses",
        "move Pass" => "playing a pass asks whether any move is legal",
        _ => "runs rules that reach this again",
    }
}
