//! Calls that Ludii will not compile: those that its grammar lacks, and those that it fails to build a game from.

use super::rejected;
use crate::bind::{Argument, Written};
use crate::diagnostic::Diagnostic;
use crate::engine::Rules;
use crate::source::Sources;

/// Where Nugara's signature is wider than Ludii's.
pub fn of_grammar(call: Written<'_>, sources: &Sources) -> Vec<Diagnostic> {
    let lists = call.args().flat_map(|arg| bare_lists(call, arg)).map(|list| {
        let help = "write `(array {...})`";
        let warning = rejected(format!("a bare list of numbers in `{}`", call.spelling()), list.origin(), help);
        match sources.text(list.origin().span) {
            text if text.starts_with('{') && text.ends_with('}') => {
                warning.fix(help, list.origin(), format!("(array {text})"))
            }
            _ => warning,
        }
    });
    lists.chain(not_an_effect(call)).chain(missing_form(call)).collect()
}

/// The lists that stand for an array. Ludii takes one only where a ludeme declares a list.
fn bare_lists<'a>(call: Written<'a>, arg: Argument<'a>) -> Vec<Argument<'a>> {
    let is_bare = |arg: &Argument<'_>| arg.is_list() && arg.converted_to == Some("ints");
    match call.spelling() {
        "sites" => Vec::new(),
        "min" | "max" if call.gives("int") && arg.is_list() => vec![arg],
        _ if is_bare(&arg) => vec![arg],
        _ => arg.items().filter(is_bare).collect(),
    }
}

/// Where Ludii wants an effect it takes no `move`, `apply` or `random`, though it does inside an `and` or an `if`.
fn not_an_effect(call: Written<'_>) -> Option<Diagnostic> {
    let effect = match call.spelling() {
        "then" | "apply" | "append" | "sites Hand" | "sites Winning" => call.plain_part("moves")?,
        "sow" => call.part("apply:")?,
        _ => return None,
    };
    let head = effect.spelling().split(' ').next().filter(|head| ["move", "apply", "random"].contains(head))?;
    let help = match head {
        "apply" if effect.has("if:") => "write `(if <condition> <effect>)`",
        "apply" => "write the effect alone, without the `apply`",
        "move" if call.is(&["then", "apply", "sow"]) => {
            "use the effect, such as `(remove ...)` for `(move Remove ...)`"
        }
        _ => "wrap it in `(and {...})`",
    };
    Some(rejected(format!("`{head}` directly inside `{}`", call.spelling()), effect.origin, help))
}

fn missing_form(call: Written<'_>) -> Option<Diagnostic> {
    let (what, help) = match (call.spelling(), call.noun()) {
        ("apply", _) if call.args().next().is_none() => ("an empty `apply`", "remove it"),
        ("claim", _) if call.has("count:") || call.has("stack:") => {
            ("`count:` or `stack:` in `claim`", "use `(add ...)`")
        }
        ("count Off", _) => ("`count Off`", "write `(count Sites in:(sites Around <site> OffDiagonal))`"),
        ("countSizeBiggestGroup", _) if call.has("min:") || call.has("if:") && call.has("isVisible:") => {
            ("`countSizeBiggestGroup` with these arguments", "write `(count SizeBiggestGroup ...)`")
        }
        ("set TrumpSuit" | "move Set TrumpSuit", _) if !call.plain("ints")?.is_call(&["difference"]) => {
            ("a choice of trumps that is not a `difference`", "write `(difference (array {...}) -1)`")
        }
        ("set Score", "start rule") if call.plain("role").is_none() => {
            ("a starting score with no role", "write `(set Score Each ...)`")
        }
        ("sites Crossing", _) if call.args().count() == 1 => {
            ("`sites Crossing` with no player", "add a role, such as `All`")
        }
        ("component", _) => ("`component`", "declare a `piece`, or a `tile` if it covers several cells"),
        ("graph", _) if !call.has("vertices:") => {
            ("a `graph` with no `vertices:`", "write the board without `graph` around it")
        }
        ("regular", _) if call.plain("basis").is_some() => {
            ("`regular` with a basis", "use the tiling's own ludeme, such as `square` or `hex`")
        }
        ("square", _) if call.args().any(|arg| arg.keyword() == Some("Rectangle")) => {
            ("`square Rectangle`", "use `(rectangle ...)`")
        }
        ("pair", _) => match call.args().map(Argument::noun).collect::<Vec<_>>()[..] {
            ["int", "role"] => ("a `pair` of a number and a role", "write the player's number"),
            ["string", "int"] => ("a `pair` of a string and a number", "write both as numbers, or both as strings"),
            ["int" | "string", "landmark"] => ("a landmark whose key is not a role", "write the site's number"),
            _ => return None,
        },
        _ => return None,
    };
    Some(rejected(what, call.origin, help))
}

/// The names of the regions that are declared by a family, such as `Sides`. One with no name has the empty name.
pub fn families(game: Written<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    game.walk(&mut |call, _| {
        let is_family = |arg: Argument<'_>| arg.noun() == "family of regions";
        if call.is(&["regions"]) && call.args().flat_map(Argument::leaves).any(is_family) {
            names.push(call.plain("string").and_then(Argument::text).unwrap_or_default());
        }
    });
    names
}

/// Whether a role means the same in every position.
fn is_fixed_role(role: &str) -> bool {
    role.ends_with(|c: char| c.is_ascii_digit()) || ["Neutral", "Shared", "All", "Each"].contains(&role)
}

/// Whether Ludii works out this number while it builds the game.
pub fn is_fixed(arg: Argument<'_>) -> bool {
    match (arg.call(), arg.role()) {
        (Some(call), _) => {
            call.is(&["+", "-", "*", "/", "id", "player"]) && call.args().next().is_some() && call.args().all(is_fixed)
        }
        (_, Some(role)) => is_fixed_role(role),
        _ => arg.items().all(is_fixed),
    }
}

/// Calls that fit Ludii's grammar, and fail while it builds the game.
pub fn while_building(call: Written<'_>, families: &[&str], rules: &Rules) -> Option<Diagnostic> {
    let player = || call.plain("role").or(call.plain("player"));
    let (what, help) = match (call.spelling(), call.noun()) {
        ("*" | "min" | "max", "float") if call.plain("list").is_some() => {
            ("this operator over a list of floats", "nest it over two numbers at a time")
        }
        ("sites" | "is Connected" | "is Blocked", _) if reads_family(call, families) => (
            "this beside a region that is declared by a family, such as `Sides`",
            "declare the region by its sites, as in `(regions P1 {(sites Side N) (sites Side S)})`",
        ),
        ("track", "track")
            if call.args().skip(1).filter_map(Argument::text).any(|route| route.contains(char::is_whitespace)) =>
        {
            ("a route with a space in it", "write only commas between the steps, as in `\"0,E,N\"`")
        }
        ("pair" | "map", _) if call.args().last()?.leaves().iter().any(|value| value.integer() == Some(-1)) => {
            ("a map to -1", "leave the entry out and test for it, or map it to another number")
        }
        ("pair", _) if call.args().filter_map(Argument::role).any(|role| ["Mover", "Next", "Prev"].contains(&role)) => {
            ("a map of a role that changes in play", "write a pair for each of `P1`, `P2` and so on")
        }
        ("forEach Direction", _) if call.plain_part("to clause")?.plain_part("apply clause").is_none() => {
            ("a `forEach Direction` whose `to` has no `apply`", "give the moves, as in `(to if:... (apply <moves>))`")
        }
        ("count Sites", _) if call.has("at:") => {
            ("`count Sites at:`", "write `(count at:...)` for the pieces on a site")
        }
        ("sites State", _) if call.plain("int").is_none() => {
            ("`sites State` with no state", "give one, as in `(sites State 0)`")
        }
        ("sites Side", _) if call.plain("compass direction").is_none() && player().is_none_or(is_fixed) => (
            "`sites Side` with neither a direction nor a role such as `Mover`",
            "name the side, as in `(sites Side N)`",
        ),
        ("sites Start", _) if call.plain_part("piece clause")?.plain("int").is_some_and(is_fixed) => {
            ("`sites Start` of a fixed number", "name the piece, as in `(sites Start (piece \"Disc1\"))`")
        }
        ("sites Layer", _) if call.plain("int")?.integer()? >= rules.equipment.board().levels().len().max(1) as i32 => {
            ("a layer that the board lacks", "number the layers from 0")
        }
        ("trackSite FirstSite", _)
            if call.arg("from:")?.is_call(&["last To", "last From"])
                && player().is_none_or(is_fixed)
                && call.arg("if:").is_none_or(|test| test.call().is_none()) =>
        {
            (
                "a `trackSite FirstSite` that depends on the last move alone",
                "add a role such as `Mover`, or an `if:` that reads `(to)`",
            )
        }
        _ => return None,
    };
    Some(rejected(what, call.origin, help))
}

/// A call with no name looks at every region, and a name matches any that contains it.
fn reads_family(call: Written<'_>, families: &[&str]) -> bool {
    match call.plain("string").and_then(Argument::text) {
        Some(name) => families.iter().any(|family| family.contains(name)),
        None => !families.is_empty() && call.plain("role").or(call.plain("player")).is_some(),
    }
}
