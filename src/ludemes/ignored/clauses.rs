//! The parts of a `from`, `between`, `to` or `piece` clause that the form around it never reads.

use super::{Setting, warning};
use crate::bind::{Argument, Written};
use crate::diagnostic::Diagnostic;

/// The parameters of a clause that a form reads, or none if it reads them all.
fn heeded(form: &str, clause: &str) -> Option<&'static [&'static str]> {
    Some(match (clause, form) {
        ("from", "hop" | "move Hop" | "leap" | "move Leap") => &["on", "place", "test"],
        ("from", "shoot" | "move Shoot" | "forEach Direction" | "push" | "attract") => &["on", "place"],
        ("from", "custodial" | "intervene" | "surround" | "directional") => &["on", "place"],
        ("from", "enclose") => &["place"],

        ("between", "slide" | "move Slide") => &["range", "test", "trail", "apply"],
        ("between", "hop" | "move Hop") => &["before", "range", "after", "test", "apply"],
        ("between", "custodial") => &["range", "test", "apply"],
        ("between", "intervene") => &["range"],
        ("between", "surround" | "enclose") => &["test", "apply"],
        ("between", "forEach Direction") => &["range", "test"],

        ("to", "step" | "move Step" | "slide" | "move Slide" | "hop" | "move Hop") => &["test", "apply"],
        ("to", "leap" | "move Leap" | "intervene" | "directional" | "forEach Direction") => &["test", "apply"],
        ("to", "shoot" | "move Shoot" | "custodial" | "surround") => &["test"],
        ("to", "add" | "move Add") => &["on", "place", "level", "test", "apply"],
        ("to", "claim" | "move Claim") => &["on", "place", "test"],
        ("to", "select" | "move Select") => &["on", "place", "level", "test"],
        ("to", "set Rotation" | "move Set Rotation") => &["on", "place"],

        ("piece", "shoot" | "move Shoot" | "promote" | "move Promote" | "surround" | "sites Start") => &["pieces"],
        _ => return None,
    })
}

/// Whether a part says only what the form does anyway.
fn is_redundant(setting: &Setting<'_>, call: Written<'_>, part: Argument<'_>) -> bool {
    match part.slot.parameter {
        "on" if call.is(&["enclose"]) => part.keyword() == Some(setting.site_type(Some(call))),
        // A step that is only measured with takes its type from the form around it.
        "on" => super::cases::is_measured(call) || part.keyword() == Some(setting.site_type(call.part("from"))),
        "place" => part.call().is_some_and(|site| site.is(&["to"])),
        _ => false,
    }
}

fn help(call: Written<'_>, part: Argument<'_>) -> &'static str {
    match part.slot.parameter {
        "on" if call.is(&["enclose"]) => "put the type straight after `enclose`",
        "on" => "the move stays on the type of its `from`; to change type, use `(move (from ...) (to ...))`",
        "place" => "test the site in the condition, as in `if:(is In (to) <region>)`",
        "test" => "remove it, or put the move inside an `(if ...)`",
        "apply" => "remove it, or put the effect in a `then`",
        "state" if call.is(&["surround", "sites Start"]) => "remove it, and test `(state at:...)` in a condition",
        "state" => "add `(then (set State ...))`",
        _ => "remove it",
    }
}

pub fn unread(setting: &Setting<'_>, call: Written<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for clause in call.args().filter_map(Argument::clause) {
        let Some(heeded) = heeded(call.spelling(), clause.spelling()) else { continue };
        for part in clause.args() {
            if !heeded.contains(&part.slot.parameter) && !is_redundant(setting, call, part) {
                warnings.push(warning(call, part, "", help(call, part)));
            }
        }
    }
    warnings
}
