//! Warnings of arguments that are accepted and have no effect, here or in Ludii.
//!
//! A parameter that is never read is marked `#[ignored]` where it is declared. The parts of a clause that a move does
//! not read are in [`clauses`], and the arguments that are read only sometimes are in [`cases`].

mod cases;
mod clauses;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use crate::bind::{Argument, Effect, Written};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;

/// What is known of the whole game.
struct Setting<'a> {
    rules: &'a Rules,
    /// The names that its triggers are raised under.
    events: FxHashSet<&'a str>,
}

impl Setting<'_> {
    /// The name of the type of site that a call works on.
    fn site_type(&self, call: Option<Written<'_>>) -> &'static str {
        call.and_then(|call| call.keyword("on")).unwrap_or(self.rules.equipment.default_type().name())
    }

    /// Whether an argument asks only for what happens anyway.
    fn is_redundant(&self, argument: Argument<'_>) -> bool {
        let is_bare = |clause: Written<'_>| clause.args().all(|part| part.noun() == "site type");
        argument.flag() == Some(false)
            || argument.noun() == "site type" && argument.keyword() == Some(self.site_type(None))
            || argument.clause().is_some_and(is_bare)
    }
}

/// Looks at a description whose rules have been lowered, so that its traits are known.
pub fn warn(b: &mut Builder, game: Written<'_>) {
    let events = game.calls().filter(|call| call.is(&["trigger"])).flat_map(Written::texts).collect();
    let setting = Setting { rules: &b.rules, events };
    for call in game.calls() {
        b.diagnostics.extend(declared(&setting, call));
        b.diagnostics.extend(clauses::unread(&setting, call));
        b.diagnostics.extend(cases::unread(&setting, call));
        b.diagnostics.extend(listed_shots(call));
    }
}

fn declared(setting: &Setting<'_>, call: Written<'_>) -> impl Iterator<Item = Diagnostic> {
    call.args().filter_map(move |argument| match argument.slot.effect {
        Effect::Misleading { help } if !setting.is_redundant(argument) => Some(warning(call, argument, "", help)),
        _ => None,
    })
}

fn listed_shots(call: Written<'_>) -> Option<Diagnostic> {
    let pieces =
        call.is(&["shoot", "move Shoot"]).then(|| call.arg("piece pieces"))?.filter(|pieces| pieces.is_list())?;
    let warning = Diagnostic::warning(Code::LudiiFails, "only the first of these is shot, and Ludii crashes on a list");
    Some(warning.at(pieces.origin(), "a list").help("write one move for each piece, under an `or`"))
}

/// The warning that `call` ignores an argument, its own or that of a call inside it. `when` may be empty.
fn warning(call: Written<'_>, argument: Argument<'_>, when: &str, help: &str) -> Diagnostic {
    let what = match argument.owner {
        owner if owner.origin == call.origin => format!("its {}", name(argument)),
        owner => format!("the {} of its `{}`", name(argument), owner.spelling()),
    };
    let statement = format!("`{}` ignores {what} {when}", call.spelling());
    Diagnostic::warning(Code::Quirk, format!("{}, as in Ludii", statement.trim_end()))
        .at(argument.origin(), "has no effect")
        .help(help)
}

/// What the author knows an argument as.
fn name(argument: Argument<'_>) -> String {
    match (argument.label, argument.clause()) {
        (Some(label), _) => format!("`{label}:`"),
        (None, Some(clause)) => format!("`{}`", clause.spelling()),
        _ if argument.noun() == "site type" => "site type".to_owned(),
        _ if argument.noun() == "role" => "role".to_owned(),
        _ if argument.slot.parameter == "place" => "sites".to_owned(),
        _ => argument.slot.name(),
    }
}
