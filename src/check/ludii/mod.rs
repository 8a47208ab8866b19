//! What Nugara plays and Ludii does not, or not in the same way. Each rule here was found by running Ludii 1.3.13.

mod bounds;
mod crashes;
mod layout;
mod names;
mod rejections;

use crate::bind::Written;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;
use crate::expand::Term;
use crate::source::{Origin, Sources};

pub use layout::check_text;

/// Warnings about a game that has compiled.
pub fn check(term: &Term, game: Written<'_>, rules: &Rules, sources: &Sources) -> Vec<Diagnostic> {
    let mut found = layout::check(term, sources);
    found.extend(names::check(term, sources));
    let (bounds, families) = (bounds::Bounds::of(game, rules), rejections::families(game));
    game.walk(&mut |call, around| {
        // Ludii has its own text for each standard define.
        if !is_authored(call.origin, sources) {
            return;
        }
        found.extend(rejections::of_grammar(call, sources));
        found.extend(rejections::while_building(call, &families, rules));
        found.extend(crashes::of_role(call).or_else(|| crashes::of_call(call, around, rules)));
        found.extend(bounds.check(call, around));
    });
    found
}

fn is_authored(origin: Origin, sources: &Sources) -> bool {
    sources.get(origin.span.file).is_some_and(|file| !file.standard)
}

/// Ludii refuses the whole description, whether or not play would reach this.
fn rejected(what: impl AsRef<str>, origin: Origin, help: impl Into<String>) -> Diagnostic {
    let message = format!("Ludii does not compile {}", what.as_ref());
    Diagnostic::warning(Code::LudiiFails, message).at(origin, "only Nugara accepts this").help(help)
}

/// Ludii compiles the description, and fails if play reaches this.
pub fn crash(what: impl AsRef<str>, origin: Origin, help: impl Into<String>) -> Diagnostic {
    let message = format!("Ludii crashes on {}", what.as_ref());
    Diagnostic::warning(Code::LudiiFails, message).at(origin, "only Nugara plays this").help(help)
}
