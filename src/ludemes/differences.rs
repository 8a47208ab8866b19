//! Warnings of faults in Ludii that take two forms to show, wherever in the description they are.

use super::prelude::*;
use crate::bind::Written;

const TRANSFERS: &[&str] = &["fromTo", "move"];
const CONSEQUENCES: &[&str] = &["then", "apply"];

/// Looks at a description whose rules have been lowered, so that its traits are known.
pub fn warn(b: &mut Builder, game: Written<'_>) {
    let calls: Vec<Written<'_>> = game.calls().collect();
    if b.has(Traits::STACKING) {
        stale_levels(b, &calls);
    } else {
        relisted_piles(b, &calls);
        overfull_piles(b, &calls);
        owners_by_number(b, &calls);
    }
    sites_taken_for_hands(b, &calls);
    unused_types_of_site(b, &calls);
    inexact_repetitions(b, &calls);
    late_consequences(b, &calls);
    lingering_levels(b, game, &calls);
    orders_of_visits(b, &calls);
    if b.has(Traits::PUZZLE) {
        for &call in calls.iter().filter(|call| call.is(&["is Empty", "sites Empty", "is Full"])) {
            b.report(differs(call, "in a puzzle, Ludii takes every site to be empty").help("ask `(is Occupied ...)`"));
        }
    }
}

fn differs(call: Written<'_>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(Code::Differs, message).at(call.origin, "here")
}

fn is_anyones(b: &mut Builder, call: Written<'_>) -> bool {
    !call.has("name") && (!call.has("owner") || call.lowered(b, "owner") == Some(Role::All))
}

/// Whether a rule goes by the entries of neutral pieces, without looking at the board.
fn trusts_neutral_entries(b: &mut Builder, call: Written<'_>) -> bool {
    match call.spelling() {
        "forEach Piece" => matches!(call.lowered(b, "who"), Some(Role::All | Role::Each | Role::Neutral)),
        "sites Occupied" => matches!(call.lowered(b, "by"), Some(Role::All | Role::NonMover | Role::Neutral)),
        _ => false,
    }
}

/// The same for anyone's pieces. A plain `sites Occupied` checks who owns the top of the stack.
fn trusts_entries(b: &mut Builder, call: Written<'_>) -> bool {
    let digs = call.is(&["sites Occupied"]) && (call.flag("top") == Some(false) || call.has("components"));
    digs || call.is(&["forEach Piece"]) || trusts_neutral_entries(b, call)
}

/// Some ways of taking a piece off a stack leave its entry in Ludii's lists.
fn stale_levels(b: &mut Builder, calls: &[Written<'_>]) {
    let reader = calls.iter().find(|&&call| trusts_entries(b, call));
    let has_neutral = b.equipment().piece_types().any(|(_, piece)| piece.owner == Player::NOBODY);
    let neutral_reader = calls.iter().find(|&&call| has_neutral && trusts_neutral_entries(b, call));
    for &call in calls.iter().filter(|call| call.gives("moves")) {
        let is_removal = call.is(&["remove", "move Remove"]);
        let carries_stack = call.flag("stack") == Some(true) && !call.is(&["add", "move Add"]);
        let inserts = call.is(TRANSFERS) && call.part("to").is_some_and(|to| to.has("level"));
        let (what, reader) = if call.is(&["promote", "move Promote"]) {
            ("a lone piece that this promotes", reader)
        } else if is_removal && call.lowered(b, "when") == Some(When::EndOfTurn) {
            ("a piece that this removes", reader)
        } else if is_removal && call.integer("level").is_some_and(|level| level > 0) {
            ("a piece that this takes from a stack too low to have the level", reader)
        } else if carries_stack && inserts {
            ("a stack that this moves", reader)
        } else if carries_stack || inserts || call.is(TRANSFERS) && call.has("count") {
            ("a neutral piece that this moves", neutral_reader)
        } else {
            continue;
        };
        if let Some(reader) = reader {
            let warning = differs(call, format!("Ludii may go on finding {what} where it was"));
            let help = "Nugara reads the board; for the same in Ludii, go through the sites with `forEach`";
            b.report(warning.at(reader.origin, "Ludii finds it here").help(help));
        }
    }
}

/// The `count:` moves that may join a pile on the board. A hand, or a site that a map names, is taken to be a store.
fn joins_piles(call: Written<'_>) -> bool {
    let place = || call.part("to")?.part("place");
    call.is(TRANSFERS) && call.has("count") && !place().is_some_and(|to| to.is(&["handSite", "sites Hand", "mapEntry"]))
}

fn relisted_piles(b: &mut Builder, calls: &[Written<'_>]) {
    let Some(join) = calls.iter().find(|&&call| joins_piles(call)).filter(|_| b.relists_piles()) else { return };
    let has_kinds = b.equipment().piece_types().count() > 1;
    for &call in calls {
        let warning = match call.spelling() {
            "sites Occupied" | "no Pieces" if call.is(&["sites Occupied"]) || is_anyones(b, call) => {
                let message = "a site where piles were joined counts as occupied for good, as in Ludii";
                Diagnostic::warning(Code::Quirk, message).at(call.origin, "here")
            }
            "forEach Piece" => differs(call, "Ludii goes on visiting a site where piles were joined, once it is empty"),
            "count Pieces" if has_kinds && is_anyones(b, call) => {
                differs(call, "Ludii counts a pile again for each other player who has joined piles on its site")
            }
            _ => continue,
        };
        let help = "test the sites with `(is Occupied ...)` or `(count at:...)` instead";
        b.report(warning.at(join.origin, "this joins piles").help(help));
    }
}

/// Ludii bounds a pile by the pieces set up, or the sites of the board, so only new pieces can take it past that.
fn overfull_piles(b: &mut Builder, calls: &[Written<'_>]) {
    let heaps = |call: &&Written<'_>| {
        let fills_gaps = call.part("to").is_some_and(|to| to.contains(&["sites Empty", "is Empty"]));
        call.does(&["add", "move Add"]) && (call.has("count") || !fills_gaps) || call.does(&["set Count"])
    };
    let is_bounded = b.has(Traits::COUNTS) && !calls.iter().any(|call| call.has("maxCount:"));
    let Some(source) = calls.iter().find(heaps).filter(|_| is_bounded) else { return };
    if let Some(&call) = calls.iter().find(|call| call.is(TRANSFERS) && call.has("count")) {
        let warning = differs(call, "Ludii loses these pieces if the pile grows past the limit that it infers");
        b.report(warning.at(source.origin, "this makes new pieces").help("give the piece a large `maxCount:`"));
    }
}

/// In the simplest games Ludii stores one number for both the kind of a piece and its owner.
fn owners_by_number(b: &mut Builder, calls: &[Written<'_>]) {
    let equipment = b.equipment().clone();
    let owners: Vec<Player> = equipment.piece_types().map(|(_, piece)| piece.owner).collect();
    let owns_two =
        (0..=equipment.players as i32).any(|player| owners.iter().filter(|owner| owner.0 == player).count() > 1);
    let has_states = calls.iter().any(|call| call.is(&["state", "set State", "flip"]) || call.has("state:"));
    let is_simplest = equipment.default_type() == SiteType::Cell
        && !b.has(Traits::COUNTS | Traits::OTHER_SITES | Traits::LARGE_PIECES)
        && owners.len() <= equipment.players
        && !(owns_two || has_states);
    let misread = equipment.piece_types().find(|(piece, kind)| piece.number() != kind.owner.0);
    let Some((piece, kind)) = misread.filter(|_| is_simplest) else { return };
    for &call in calls {
        let reads_owners = call.is(&["who", "sizes Group", "size Territory"])
            || call.is(&["count Pieces", "no Pieces"]) && !is_anyones(b, call);
        if reads_owners {
            let message = format!("Ludii takes `{}` for a piece of player {}", kind.name, piece.number());
            b.report(differs(call, message).help("declare a piece for each player, in order, before any other"));
        }
    }
}

fn sites_taken_for_hands(b: &mut Builder, calls: &[Written<'_>]) {
    let (own_type, hands) = (b.equipment().default_type(), b.equipment().off_board());
    for &call in calls.iter().filter(|call| call.is(&["is Empty", "is Occupied"]) && !hands.is_empty()) {
        let Some(on) = call.lowered::<SiteType>(b, "on").filter(|&on| on != own_type && on != SiteType::Cell) else {
            continue;
        };
        let is_clear = call.integer("site").is_some_and(|site| !hands.contains(&(site as usize)));
        if b.layer(Some(on)).len() > hands.start && !is_clear {
            let message =
                format!("for {} {}, Ludii looks off the board instead", on.name().to_lowercase(), hands.start);
            let help = format!("a hand or a die has that number too; ask `(is In <site> (sites Empty {}))`", on.name());
            b.report(differs(call, message).help(help));
        }
    }
}

/// Ludii keeps a state for a type of site only if some rule uses it, and `sites Empty` does not count as one.
fn unused_types_of_site(b: &mut Builder, calls: &[Written<'_>]) {
    let own_type = b.equipment().default_type();
    let (empties, others): (Vec<Written<'_>>, Vec<_>) = calls.iter().partition(|call| call.is(&["sites Empty"]));
    for call in empties {
        let Some(on) = call.lowered::<SiteType>(b, "on").filter(|&on| on != own_type) else { continue };
        if !others.iter().flat_map(|other| other.args()).any(|arg| arg.keyword() == Some(on.name())) {
            let message = format!("no other rule uses `{}`, so Ludii reads this as `(sites Empty)`", on.name());
            let help = format!("name the type where pieces are put too, as in `(to {0} (sites Empty {0}))`", on.name());
            b.report(differs(call, message).help(help));
        }
    }
}

fn inexact_repetitions(b: &mut Builder, calls: &[Written<'_>]) {
    let Some(&call) = calls.iter().find(|call| call.is(&["no Repeat"])) else { return };
    if b.has(Traits::STACKING) && b.has(Traits::ATTRIBUTES) {
        let message = "Ludii tries each move on the real stacks, which can leave one piece's state for another";
        b.report(differs(call, message).help("for the same game in Ludii, give the pieces of stacks no state"));
    }
    if b.has(Traits::SITUATIONS_IN_GAME | Traits::SITUATIONS_IN_TURN) && b.has(Traits::SCORES) {
        let message = "in a game with scores, Ludii does not always find the same situations repeated";
        b.report(differs(call, message).help("`Positional` leaves the scores out"));
    }
}

fn late_consequences(b: &mut Builder, calls: &[Written<'_>]) {
    if b.rules.stores.deferred_captures.is_none() {
        return;
    }
    for &call in calls.iter().filter(|call| !call.is(&["max Moves"])) {
        let Some(then) = call.part("then") else { continue };
        if let Some(max) = call.calls_outside(&["then", "can Move"]).find(|inner| inner.is(&["max Moves"])) {
            let warning = differs(then, "Ludii runs this after the removals `at:EndOfTurn`, and Nugara before them");
            b.report(warning.at(max.origin, "because of this").help("put the `then` on the moves inside the `max`"));
        }
    }
}

fn lingering_levels(b: &mut Builder, game: Written<'_>, calls: &[Written<'_>]) {
    let binders = ["forEach Level", "forEach Piece", "count Pieces", "count Stack", "size Stack", "equipment"];
    let Some(reader) = game.calls_outside(&binders).find(|call| call.is(&["level"])) else { return };
    for &search in calls.iter().filter(|call| call.is(&["can Move"])) {
        if search.calls().any(|call| call.is(&["forEach Level"]) && call.gives("moves")) {
            let warning = differs(search, "after this, Ludii leaves `(level)` at the last level, and Nugara may not");
            b.report(warning.at(reader.origin, "read outside any loop").help("work out the level that is meant"));
        }
    }
}

/// Where each visit of a loop overwrites the work of the one before, the last decides.
fn orders_of_visits(b: &mut Builder, calls: &[Written<'_>]) {
    let overwrites = |call: &Written<'_>| {
        let sets = call.is(&["set Var", "set Score", "set Pot", "set Counter", "set NextPlayer"])
            || call.is(&["set Value"]) && !call.has("at:");
        sets && call.contains(&["from", "sites", "value"])
    };
    let is_by_history = |call: &Written<'_>| {
        let over_sizes = call.part("values").is_some_and(|values| values.is(&["sizes Group"]));
        call.is(&["forEach Piece", "forEach Group"]) || call.is(&["forEach Value"]) && over_sizes
    };
    let effects = calls.iter().filter(|call| call.is(CONSEQUENCES)).flat_map(|call| call.parts());
    let closed = ["then", "apply", "can Move", "sites To", "sites From"];
    for tour in effects.flat_map(|effect| effect.calls_outside(&closed)).filter(is_by_history) {
        if let Some(effect) = tour.calls_outside(&closed).find(overwrites) {
            let warning = differs(tour, "Ludii goes through these in the order that they arrived, and Nugara by site");
            b.report(
                warning
                    .at(effect.origin, "the last one decides this")
                    .help("use `forEach Site`, which goes by site in both"),
            );
        }
    }
}
