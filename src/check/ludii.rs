//! What Nugara plays and Ludii does not, or not in the same way.

use crate::bind::{Bound, Value};
use crate::board::SiteType;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;

pub fn check(bound: &Bound, rules: &Rules, found: &mut Vec<Diagnostic>) {
    match &bound.value {
        Value::Call(call) => {
            let is_apply = |arg: &&Bound| matches!(&arg.value, Value::Call(inner) if inner.spelling == "apply");
            if call.spelling == "then"
                && let Some(apply) = call.args.iter().find(is_apply)
            {
                let warning = Diagnostic::warning(Code::LudiiFails, "Ludii does not compile an `apply` here");
                found.push(warning.at(apply.origin, "not in a `to` or a `between`").help("write the effect alone"));
            }
            if call.spelling.to_lowercase().ends_with("swap pieces")
                && rules.equipment.default_type() == SiteType::Vertex
            {
                let warning = Diagnostic::warning(Code::Differs, "on vertices, Ludii loses one of the swapped pieces");
                found.push(warning.at(bound.origin, "Nugara swaps them").help("move each piece with `fromTo`"));
            }
            call.args.iter().for_each(|arg| check(arg, rules, found));
        }
        Value::List(items) => items.iter().for_each(|item| check(item, rules, found)),
        Value::Alternative(_, inner) => check(inner, rules, found),
        _ => {}
    }
}
