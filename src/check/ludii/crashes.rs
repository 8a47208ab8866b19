//! Calls that Ludii compiles, and crashes or hangs on when play reaches them.

use super::crash;
use crate::bind::{Argument, Written};
use crate::board::{Site, SiteType};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;
use crate::equipment::Equipment;

/// Ludii reads these roles as player -1.
const GROUPS: [&str; 4] = ["Enemy", "Friend", "Ally", "NonMover"];
/// And these as the player after the last.
const EVERYONE: [&str; 3] = ["All", "Each", "Shared"];

/// A role for several players, where Ludii looks up one.
pub fn of_role(call: Written<'_>) -> Option<Diagnostic> {
    let role = match call.spelling() {
        "take Control" => call.arg("of:"),
        "is Hidden" | "sites Hidden" => call.arg("to:"),
        "sites Occupied" => call.arg("by:"),
        _ => call.plain("role"),
    }?;
    let word = role.role()?;
    let (is_group, is_everyone) = (GROUPS.contains(&word), EVERYONE.contains(&word));
    let fails = match call.spelling() {
        "bet" | "move Bet" | "trigger" | "score" | "payoff" | "set Amount" | "sites Winning" | "is Blocked" => {
            is_group || is_everyone
        }
        "forEach Piece" | "take Control" | "sizes Group" | "sites" | "value Player" | "trackSite Move"
        | "count StepsOnTrack" | "is Connected" => is_group,
        "set Score" => call.gives("start rule") && (is_group || word == "Shared"),
        "is Hidden" => is_group || is_everyone || word == "Neutral",
        "sites Hidden" => ["Each", "Shared", "Neutral"].contains(&word),
        "sites Occupied" => (is_group || word == "All") && names_hand(call),
        "result" => ["Each", "Shared"].contains(&word) && call.args().any(|arg| arg.keyword() == Some("Win")),
        _ => false,
    };
    let help = match call.spelling() {
        "result" => "write `All`",
        _ => "name one player, such as `Next`, or go through the players with a `forEach`",
    };
    fails.then(|| crash(format!("the role `{word}` in `{}`", call.spelling()), role.origin(), help))
}

fn names_hand(call: Written<'_>) -> bool {
    call.arg("container:").and_then(Argument::text).is_some_and(|name| name.starts_with("Hand"))
}

pub fn of_call(call: Written<'_>, around: &[Written<'_>], rules: &Rules) -> Option<Diagnostic> {
    let (equipment, to) = (&rules.equipment, call.plain_part("to clause"));
    let (what, help) = match call.spelling() {
        "hop" | "move Hop" | "leap" | "move Leap" | "shoot" | "move Shoot" if !to?.has("if:") => {
            ("this move when its `to` has no `if:`", "add one, such as `if:(is Empty (to))` or `if:True`")
        }
        "apply" if call.plain_part("moves").is_none() && needs_effect(around) => {
            ("an `apply` with no effect in this move", "put the condition in the clause's own `if:`")
        }
        "claim" | "move Claim" if to?.plain("int").or(to?.plain("sites")).is_none() => {
            ("a claim whose `to` names no site", "name it, as in `(to (to))`")
        }
        "take Control" if call.arg("of:")?.role().is_none() => {
            ("a number after `of:`", "write a role, such as `of:Next`")
        }
        "enclose" if takes_in_empty_sites(call) && only_removes(call) => {
            ("an `enclose` that lets empty sites pass, and only removes", "ask for a piece in the `between`")
        }
        "addScore" | "set Score" if is_on_landing(around) && !keeps_scores(*around.first()?) => (
            "a game whose only scores are in the `to` of a hop",
            "add `(set Score Each 0)` to the start, or score in the hop's `then`",
        ),
        "sow" if equipment.default_type() != SiteType::Cell && every_track_leaves_the_board(equipment) => (
            "a sowing into a hand, unless the board is played on its cells",
            "make the store a site of the board, as `mancalaBoard` does",
        ),
        "enclose" if call.integer("numException:")? > 0 && only_removes(call) => (
            "an empty site among those that `numException:` encloses",
            "give the effect something to do there, as in `(apply (and (addScore Mover 0) (remove (between))))`",
        ),
        "deck" | "dice" if call.plain("role")?.role().is_some_and(|role| is_bad_owner(call, role)) => {
            ("equipment with this owner", "leave the role out, so that all share it")
        }
        "playCard" | "move PlayCard" if around.first()?.contains(&["deck"]) => {
            ("a game that uses `PlayCard`", "move the card, as in `(move (from ...) (to ...))`")
        }
        "gravity" if equipment.default_type() == SiteType::Cell => {
            ("`gravity` on a board of cells", "add `use:Vertex` to the board, or remove the rule")
        }
        "directions" if call.args().next().is_none() => {
            ("`directions` with no direction", "name one, such as `Adjacent`")
        }
        "sites Occupied"
            if call.arg("by:")?.role().is_none()
                && (call.arg("container:").and_then(Argument::text) == Some("Hand") || names_pieces(call)) =>
        {
            (
                "a name beside `by:(player ...)`",
                "write a role, such as `by:Mover`, or give the piece or container by number",
            )
        }
        "sites LastTo" | "sites LastFrom" if around.iter().any(|outer| outer.is(&["then"])) => {
            ("the sites of the last move inside a `then`", "write `(last To)` or `(last From)`")
        }
        "ahead" if follows_last_move(call) && follows_placement(around) => (
            "the direction of a move that only adds a piece",
            "name the direction, or keep this to the moves that have one",
        ),
        "is TreeCentre" if equipment.board().len() > equipment.topology.layer(SiteType::Vertex).len() => (
            "`is TreeCentre` on a board with more sites than vertices",
            "use a board with fewer edges, or test `is Tree`",
        ),
        "forEach" if call.gives("end rule") && !call.plain_part("result")?.is(&["result"]) => (
            "a ranking by scores or payoffs in an end rule's `forEach`",
            "put it under an `if`, with a test of all the players",
        ),
        "if" if call.gives("end condition") && call.args().count() == 1 => {
            ("an end rule with no result", "add one, such as `(result Mover Win)`")
        }
        "place Stack" => return stack_without_site(call),
        "sites Distance" if call.plain_part("step").is_none() => return endless_range(call),
        "bet" | "move Bet" => return endless_range(call),
        _ => return None,
    };
    Some(crash(what, call.origin, help))
}

fn is_bad_owner(item: Written<'_>, role: &str) -> bool {
    if item.is(&["deck"]) { role != "Shared" } else { ["Mover", "All"].contains(&role) }
}

fn only_removes(capture: Written<'_>) -> bool {
    let effect = capture
        .plain_part("between clause")
        .and_then(|between| between.plain_part("apply clause")?.plain_part("moves"));
    effect.is_none_or(|effect| effect.is(&["remove"]))
}

fn takes_in_empty_sites(capture: Written<'_>) -> bool {
    let is_empty = |test: Written<'_>| test.is(&["is Empty"]) && test.parts().any(|site| site.is(&["between"]));
    let test = capture.plain_part("between clause").and_then(|between| between.part("if:"));
    test.is_some_and(|test| is_empty(test) || test.is(&["or"]) && test.parts().any(is_empty))
}

/// Whether a call inside these is in the `to` of a hop.
fn is_on_landing(around: &[Written<'_>]) -> bool {
    around.windows(2).any(|pair| pair[0].is(&["hop", "move Hop"]) && pair[1].is(&["to"]))
}

/// Ludii makes room for scores only if it finds one, and it does not look in the `to` of a hop.
fn keeps_scores(game: Written<'_>) -> bool {
    let mut is_found = false;
    game.walk(&mut |call, around| {
        is_found |= call.is(&["addScore", "set Score", "score", "byScore"]) && !is_on_landing(around);
    });
    is_found
}

fn every_track_leaves_the_board(equipment: &Equipment) -> bool {
    let is_held = |site: &Site| site.0 >= 0 && equipment.off_board().contains(&site.index());
    !equipment.tracks.is_empty() && equipment.tracks.iter().all(|track| track.sites.iter().any(is_held))
}

fn names_pieces(call: Written<'_>) -> bool {
    call.has("components:") || call.arg("component:").and_then(Argument::text).is_some()
}

/// Whether the `apply` that these calls are around must hold an effect. In other moves it may be just a condition.
fn needs_effect(around: &[Written<'_>]) -> bool {
    let [.., owner, clause] = around else { return false };
    match clause.spelling() {
        "to" => owner.is(&["add", "move Add", "step", "move Step", "leap", "move Leap"]) && owner.gives("moves"),
        _ => owner.is(&["hop", "move Hop"]),
    }
}

fn follows_last_move(call: Written<'_>) -> bool {
    let is_relative = |arg: Argument<'_>| matches!(arg.keyword(), Some("SameDirection" | "OppositeDirection"));
    call.plain("direction").is_some_and(|direction| {
        is_relative(direction)
            || direction.call().is_some_and(|list| list.args().flat_map(Argument::leaves).any(is_relative))
    })
}

/// Whether a call inside these is always worked out in the `then` of some `move Add`.
fn follows_placement(around: &[Written<'_>]) -> bool {
    let Some(then) = around.iter().rposition(|outer| outer.is(&["then"])) else { return false };
    let is_effect = |outer: &Written<'_>| outer.spelling().starts_with("set ") || outer.is(&["addScore", "remove"]);
    let is_plain = |outer: &Written<'_>| !outer.is(&["if"]) && (is_effect(outer) || outer.gives("int"));
    around[then + 1..].iter().all(is_plain) && around[..then].last().is_some_and(|owner| owner.contains(&["move Add"]))
}

fn stack_without_site(call: Written<'_>) -> Option<Diagnostic> {
    let (region, list) = (call.plain("sites").is_some(), call.plain("list").is_some());
    let (what, help) = match call.arg("items:") {
        Some(_) if region || list => {
            ("`items:` on several sites", "write `(forEach Site <region> (place Stack items:{...} (site)))`")
        }
        None if list => ("a stack on a list of sites", "write `(sites {...})`"),
        None if call.has("coord:") => ("`coord:` in a stack of one piece", "write `(coord \"A1\")`"),
        None if call.has("counts:") && call.plain("int").is_some() => ("`counts:` for one site", "write `count:`"),
        _ => return None,
    };
    Some(crash(what, call.origin, help))
}

/// The time that Ludii takes grows with the end of the range.
fn endless_range(call: Written<'_>) -> Option<Diagnostic> {
    const ENDLESS: i32 = 1_000_000_000;
    let range = call.plain_part("range")?;
    (range.is(&["min"]) || range.args().last()?.integer()? >= ENDLESS).then(|| {
        Diagnostic::warning(
            Code::LudiiFails,
            format!("Ludii may hang on a range with no upper end in `{}`", call.spelling()),
        )
        .at(range.origin, "very slow in Ludii")
        .help("give both ends, as in `(range 1 20)`")
    })
}
