//! Numbers that are written out, and cannot mean what they say.

use crate::bind::{Argument, Written};
use crate::diagnostic::{Code, Diagnostic};

/// Labels of amounts. Ludii and Nugara do nothing a negative number of times.
const AMOUNTS: [&str; 12] = [
    "steps",
    "count",
    "counts",
    "distance",
    "num",
    "numPerHole",
    "numException",
    "except",
    "before",
    "after",
    "index",
    "throughHowMuch",
];

pub fn check(game: Written<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    game.walk(&mut |call, _| {
        found.extend(call.args().flat_map(Argument::leaves).filter_map(|arg| negative_amount(call, arg)));
        found.extend(senseless(call).or_else(|| empty_loop(call)));
    });
    found
}

/// The value of a literal, or of one that is negated.
fn number(arg: Argument<'_>) -> Option<i32> {
    match arg.call().filter(|call| call.is(&["-"])).map(|call| call.args().collect::<Vec<_>>()).as_deref() {
        Some([only]) => only.integer()?.checked_neg(),
        _ => arg.integer(),
    }
}

fn quirk(message: String, arg: Argument<'_>, label: &str, help: &str) -> Diagnostic {
    Diagnostic::warning(Code::Quirk, message).at(arg.origin(), label).help(help)
}

fn negative_amount(call: Written<'_>, arg: Argument<'_>) -> Option<Diagnostic> {
    let (label, value) = (arg.label?, number(arg).filter(|&value| value < 0)?);
    let (message, help) = match (call.spelling(), label) {
        ("trackSite Move", "steps") => (
            format!("`steps:{value}` counts as 0, as it does in Ludii"),
            "to go backwards, declare a track that runs the other way",
        ),
        (_, "steps" | "distance") => (
            format!("`{label}:{value}` does not go backwards"),
            "write a positive number, and the opposite direction if it needs one",
        ),
        (_, "index") => (format!("`index:{value}` does not count from the end"), "the first item has the index 0"),
        // -1 is `Undefined`, which stands for the top of a stack.
        (_, "level") if value < -1 => {
            (format!("there is no level {value}"), "levels count up from 0; the top one is `(topLevel at:...)`")
        }
        _ if AMOUNTS.contains(&label) => (format!("`{label}:` cannot be negative"), "write 0 or more, or leave it out"),
        _ => return None,
    };
    Some(quirk(message, arg, "negative", help))
}

fn senseless(call: Written<'_>) -> Option<Diagnostic> {
    let (first, last) = (call.plain("int")?, call.args().filter(|arg| arg.noun() == "int").last()?);
    let (message, blamed, help) = match call.spelling() {
        "range" if number(first)? > number(last)? => ("this range is empty", first, "write the smaller number first"),
        "max" | "exact" if call.gives("range") && number(first)? < 0 => {
            ("this range holds no length", first, "write 0 or more")
        }
        "is Line" if number(first)? <= 0 => {
            ("a line needs a length of at least 1", first, "write how many pieces make a line")
        }
        "sites Row" | "sites Column" | "sites Layer" if number(first)? < 0 => (
            "a negative number does not count from the far side",
            first,
            "count up from 0, or use `(sites Top)` or `(sites Right)`",
        ),
        "set Count" | "set State" if number(first)? < 0 => {
            ("a site cannot hold a negative number", first, "write 0 to clear it")
        }
        "/" | "%" if call.gives("int") && number(last)? == 0 => {
            ("this divides by zero", last, "divide by another number")
        }
        _ => return None,
    };
    Some(quirk(message.to_owned(), blamed, "here", help))
}

fn empty_loop(call: Written<'_>) -> Option<Diagnostic> {
    let (min, max) = (call.arg("min:")?, call.arg("max:")?);
    let message = "this loop never runs, since it does not count down";
    (number(min)? > number(max)?).then(|| quirk(message.to_owned(), min, "above `max:`", "swap the two numbers"))
}
