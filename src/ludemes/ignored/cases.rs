//! The arguments that a form reads in some cases and ignores in others.

use super::{Setting, warning};
use crate::bind::{Argument, Written};
use crate::diagnostic::Diagnostic;
use crate::engine::Traits;
use crate::equipment::ContainerKind;

struct Case {
    forms: &'static [&'static str],
    /// Each is a path of parameters or labels from the call, as [`Written::arg`] takes it.
    arguments: &'static [&'static str],
    /// Ends the sentence "The form ignores the argument".
    when: &'static str,
    holds: fn(&Setting<'_>, Written<'_>, Argument<'_>) -> bool,
    help: &'static str,
}

pub fn unread(setting: &Setting<'_>, call: Written<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for case in [MOVES, QUESTIONS, SET_UP].into_iter().flatten().filter(|case| call.is(case.forms)) {
        for argument in case.arguments.iter().filter_map(|path| call.arg(path)) {
            if (case.holds)(setting, call, argument) {
                warnings.push(warning(call, argument, case.when, case.help));
            }
        }
    }
    warnings
}

/// Whether a `step` is one that a distance is counted in.
pub fn is_measured(call: Written<'_>) -> bool {
    call.gives("step")
}

fn is_single_site(place: Option<Argument<'_>>) -> bool {
    place.is_none_or(|place| place.noun() == "int")
}

fn lists_several(argument: Argument<'_>) -> bool {
    argument.items().count() > 1
}

/// Whether the `between` of a `forEach Direction` is known to start at the neighbouring site.
fn starts_next_door(call: Written<'_>) -> bool {
    let Some(range) = call.part("between range") else { return true };
    range.is(&["max"]) || range.integer("min").or(range.integer("value")).is_some_and(|least| least <= 1)
}

const SLIDES: &[&str] = &["slide", "move Slide"];
const REMOVALS: &[&str] = &["remove", "move Remove"];
const TRANSFERS: &[&str] = &["fromTo", "move"];
const DISTANCES: &[&str] = &["count Steps", "sites Distance"];

const MOVES: &[Case] = &[
    Case {
        forms: &["step", "move Step", "leap", "move Leap", "add", "move Add", "fromTo", "move", "intervene"],
        arguments: &["to apply if:"],
        when: "when that has no effect to guard",
        holds: |_, call, test| !test.owner.has("effect") && !is_measured(call),
        help: "to forbid the move, put the condition in the `if:` of the `to`",
    },
    Case {
        forms: &["slide", "move Slide", "hop", "move Hop", "custodial", "surround", "enclose"],
        arguments: &["between apply if:"],
        when: "when that has no effect to guard",
        holds: |_, _, test| !test.owner.has("effect"),
        help: "put the condition in the `if:` of the `between`",
    },
    Case {
        forms: &["forEach Direction"],
        arguments: &["at_each apply if:"],
        when: "",
        holds: |_, call, _| call.arg("at_each").and_then(Argument::clause).is_some(),
        help: "put the moves inside an `(if ...)`",
    },
    Case {
        forms: &["forEach Direction"],
        arguments: &["between if:"],
        when: "unless the range starts at 2 or more",
        holds: |_, call, _| starts_next_door(call),
        help: "it tests only the sites short of the range; the `if:` of the `to` tests the others",
    },
    Case {
        forms: SLIDES,
        arguments: &["directions", "stack:", "from level:", "between trail:", "between apply"],
        when: "along a track",
        holds: |_, call, argument| call.has("track") && argument.flag() != Some(false),
        help: "remove it, or slide in directions instead",
    },
    Case {
        forms: SLIDES,
        arguments: &["to apply effect"],
        when: "when a stack or a level slides and the `to` has no `if:`",
        holds: |_, call, _| (call.flag("stack") == Some(true) || call.has("from level:")) && !call.has("to if:"),
        help: "put the effect in a `then`",
    },
    Case {
        forms: &["leap", "move Leap"],
        arguments: &["forward:"],
        when: "when no piece faces any way",
        holds: |setting, _, forward| {
            forward.flag() != Some(false) && setting.rules.equipment.pieces.iter().all(|piece| piece.facing.is_none())
        },
        help: "write `(players {(player N) (player S)})`",
    },
    Case {
        forms: TRANSFERS,
        arguments: &["stack:"],
        when: "when only the `from` has a `level:`",
        holds: |_, call, stack| stack.flag() == Some(true) && call.has("from level:") && !call.has("to level:"),
        help: "one piece moves; remove the `level:` to move the whole stack, or use `count:` to move its top",
    },
    Case {
        forms: TRANSFERS,
        arguments: &["from level:"],
        when: "beside `stack:True` and the `level:` of a `to`",
        holds: |_, call, _| call.flag("stack") == Some(true) && call.has("to level:"),
        help: "the whole stack moves; remove `stack:True` to move one piece",
    },
    Case {
        forms: &["add", "move Add", "claim", "move Claim"],
        arguments: &["piece pieces"],
        when: "after the first, on a single site",
        holds: |_, call, pieces| lists_several(pieces) && is_single_site(call.arg("to place")),
        help: "give the site as a region, as in `(to (sites {0}))`",
    },
    Case {
        forms: &["surround"],
        arguments: &["with: pieces"],
        when: "when they are a list",
        holds: |_, _, pieces| pieces.is_list(),
        help: "write one `surround` for each piece",
    },
    Case {
        forms: &["promote", "move Promote"],
        arguments: &["owner"],
        when: "beside a list of numbers",
        holds: |_, call, _| {
            call.arg("piece pieces").is_some_and(|pieces| pieces.is_list() && pieces.owner.texts().is_empty())
        },
        help: "list the pieces by name",
    },
    Case {
        forms: &["push", "ahead"],
        arguments: &["directions directions", "directions relatives", "direction directions", "direction relatives"],
        when: "after the first",
        holds: |_, _, directions| lists_several(directions),
        help: "write one call for each direction",
    },
    Case {
        forms: REMOVALS,
        arguments: &["count:"],
        when: "in a game without stacks",
        holds: |setting, _, count| {
            let is_whole_pile = count.call().is_some_and(|number| number.is(&["count"]));
            setting.rules.has(Traits::COUNTS) && !setting.rules.has(Traits::STACKING) && !is_whole_pile
        },
        help: "the whole pile is removed; use `set Count` to take some of it",
    },
    Case {
        forms: REMOVALS,
        arguments: &["at:"],
        when: "when that is `StartOfTurn`",
        holds: |_, _, when| when.keyword() == Some("StartOfTurn"),
        help: "the piece is removed at once; only `EndOfTurn` delays that",
    },
    Case {
        forms: REMOVALS,
        arguments: &["level:"],
        when: "beside `at:EndOfTurn`",
        holds: |setting, call, _| setting.rules.has(Traits::STACKING) && call.keyword("at:") == Some("EndOfTurn"),
        help: "the top piece is removed; leave out `at:` to remove another",
    },
    Case {
        forms: &["sow"],
        arguments: &["if:", "backtracking:", "forward:"],
        when: "without `apply:`",
        holds: |_, call, argument| {
            !call.has("apply:") && (argument.label == Some("if") || argument.flag() != Some(false))
        },
        help: "it governs only the `apply:`; to sow under a condition, put the `sow` inside an `(if ...)`",
    },
    Case {
        forms: &["sow"],
        arguments: &["sowEffect: then"],
        when: "under `sowEffect:`",
        holds: |_, _, _| true,
        help: "put it in the `then` of the `sow`",
    },
    Case {
        forms: &["sow", "firstMoveOnTrack"],
        arguments: &["owner"],
        when: "without the name of a track",
        holds: |setting, call, _| call.texts().is_empty() && setting.rules.equipment.tracks.len() > 1,
        help: "the board's first track is followed; add what the tracks' names share, such as `\"Track\"`",
    },
    Case {
        forms: &["forEach Die"],
        arguments: &["combined:"],
        when: "with more than three dice",
        holds: |setting, _, combined| {
            let mut sets = setting.rules.equipment.containers_of_kind(ContainerKind::Dice);
            combined.flag() != Some(false) && sets.all(|set| set.len > 3)
        },
        help: "write the moves for each sum out, with `(face ...)`",
    },
    Case {
        forms: &[
            "what",
            "who",
            "state",
            "set State",
            "remove",
            "move Remove",
            "step",
            "move Step",
            "rotation",
            "value Piece",
            "set Value",
        ],
        arguments: &["level:", "from level:"],
        when: "in a game without stacks",
        holds: |setting, call, level| {
            level.integer() > Some(0) && !setting.rules.has(Traits::STACKING) && !is_measured(call)
        },
        help: "remove it, or make pieces stack with `stack:True` or `place Stack`",
    },
];

const QUESTIONS: &[Case] = &[
    Case {
        forms: &["is Triggered"],
        arguments: &["_name"],
        when: "and holds after any `trigger` for the player",
        holds: |setting, call, _| setting.events.iter().any(|event| !call.texts().contains(event)),
        help: "to tell events apart, use `(set Var \"Name\" ...)` and `(var \"Name\")`",
    },
    Case {
        forms: &["step"],
        arguments: &["to apply"],
        when: "where it measures a distance",
        holds: |_, call, _| is_measured(call),
        help: "remove it; only the `if:` of the `to` can block a step",
    },
    Case {
        forms: DISTANCES,
        arguments: &["relation"],
        when: "beside a `step`",
        holds: |_, call, relation| {
            call.has("step")
                && relation.keyword() != call.arg("step directions").map_or(Some("Adjacent"), Argument::keyword)
        },
        help: "give the directions to the `step`",
    },
    Case {
        forms: DISTANCES,
        arguments: &["newRotation:"],
        when: "without a `step`",
        holds: |_, call, _| !call.has("step"),
        help: "add one, such as `(step Forward (to if:True))`",
    },
    Case {
        forms: &["count Adjacent", "count Orthogonal", "count Diagonal", "count Off", "count Neighbours"],
        arguments: &["in:"],
        when: "but for the first site",
        holds: |_, _, _| true,
        help: "give one site with `at:`, or count the `(sites Around ...)`",
    },
    Case {
        forms: &["count SitesPlatformBelow"],
        arguments: &["who:"],
        when: "beside the number of a piece",
        holds: |_, call, _| call.has("whats"),
        help: "remove it, and list only that player's pieces",
    },
    Case {
        forms: &["is PyramidCorners"],
        arguments: &["from:"],
        when: "beside `froms:`",
        holds: |_, call, _| call.has("froms:"),
        help: "add the site to the region",
    },
    Case {
        forms: &["count Sites"],
        arguments: &["_on"],
        when: "for a container",
        holds: |setting, call, on| !call.has("in:") && call.has("place") && !setting.is_redundant(on),
        help: "count a region, as in `in:(sites Board Vertex)`",
    },
    Case {
        forms: &["from"],
        arguments: &["at:"],
        when: "when that is `EndOfTurn`",
        holds: |_, _, when| when.keyword() == Some("EndOfTurn"),
        help: "write `(from)`, or `(last From)` for the move just made",
    },
    Case {
        forms: &["sites Side"],
        arguments: &["on"],
        when: "when that is `Edge`",
        holds: |_, _, on| on.keyword() == Some("Edge"),
        help: "it gives the numbers of vertices; find their edges with `sites Incident`",
    },
    Case {
        forms: &["expand"],
        arguments: &["direction"],
        when: "on edges",
        holds: |setting, call, direction| {
            setting.site_type(Some(call)) == "Edge" && direction.keyword() != Some("Adjacent")
        },
        help: "remove it, and narrow the result with `intersection`",
    },
    Case {
        forms: &["is Loop"],
        arguments: &["path:"],
        when: "in a game without tiles",
        holds: |setting, _, path| {
            path.flag() == Some(true) && setting.rules.equipment.pieces.iter().all(|piece| piece.tile.is_none())
        },
        help: "remove it, or declare a `tile` with paths",
    },
    Case {
        forms: &["players"],
        arguments: &["if:"],
        when: "for friends or a team, in a game without teams",
        holds: |setting, call, _| {
            !setting.rules.has(Traits::TEAMS) && (call.has("team") || call.keyword("company") == Some("Friend"))
        },
        help: "put the list inside an `(if ...)`",
    },
    Case {
        forms: &["players"],
        arguments: &["of:"],
        when: "for `All` and `NonMover`",
        holds: |_, call, of| {
            let is_mover = of.call().is_some_and(|player| player.is(&["mover"]));
            !is_mover && matches!(call.keyword("company"), Some("All" | "NonMover"))
        },
        help: "use `Enemy` for the opponents of a player",
    },
    Case {
        forms: &["if"],
        arguments: &["outcome"],
        when: "when that ranks everyone and there are finer conditions",
        holds: |_, call, outcome| call.has("cases") && outcome.call().is_some_and(|outcome| !outcome.is(&["result"])),
        help: "make it the last of the finer conditions, as in `(if True (byScore))`",
    },
    Case {
        forms: &["forEach"],
        arguments: &["among"],
        when: "and goes through every player",
        holds: |_, _, role| {
            !matches!(role.keyword(), Some("NonMover" | "Track" | "Player" | "Each" | "All" | "Shared"))
        },
        help: "write `Player`, and test `(player)` in the condition",
    },
];

const SET_UP: &[Case] = &[
    Case {
        forms: &["place"],
        arguments: &["site", "sites", "region"],
        when: "beside coordinates",
        holds: |_, call, _| call.has("coordinates") || call.has("coord:") && !call.has("container"),
        help: "write one `place` for each",
    },
    Case {
        forms: &["place"],
        arguments: &["sites"],
        when: "beside a region",
        holds: |_, call, _| call.has("region") && !call.has("coordinates"),
        help: "write one `place` for each",
    },
    Case {
        forms: &["place"],
        arguments: &["coord:"],
        when: "beside a container",
        holds: |_, call, _| call.has("container"),
        help: "remove the container to place the piece at the coordinate",
    },
    Case {
        forms: &["place"],
        arguments: &["site"],
        when: "and takes the first that is free in each hand",
        holds: |_, call, site| call.texts().get(1) == Some(&"Hand") && site.integer() != Some(0),
        help: "place each player's piece on `(handSite <player> <offset>)`",
    },
    Case {
        forms: &["place Stack"],
        arguments: &["counts"],
        when: "in a container",
        holds: |_, call, count| {
            call.has("container") && is_single_site(call.arg("location")) && count.integer() != Some(1)
        },
        help: "leave the container out, and give the site as `(handSite ...)`",
    },
    Case {
        forms: &["piece"],
        arguments: &["facing"],
        when: "when its owner faces another way",
        holds: |setting, call, facing| {
            let pieces = setting.rules.equipment.pieces.iter();
            let mut namesakes = pieces.filter(|piece| call.texts().iter().any(|name| piece.name.starts_with(name)));
            namesakes.all(|piece| piece.facing.map(|way| way.name()) != facing.keyword())
        },
        help: "give the directions to the pieces alone, and write `(players 2)`",
    },
    Case {
        forms: &["deck"],
        arguments: &["cardsBySuit:"],
        when: "beside a list of cards",
        holds: |_, call, length| call.arg("cards").is_some_and(|cards| !is_length_of(length, cards)),
        help: "remove it, or list every card of a suit",
    },
    Case {
        forms: &["dice"],
        arguments: &["d:"],
        when: "beside a list of faces",
        holds: |_, call, length| call.arg("faces:").is_some_and(|faces| !is_length_of(length, faces)),
        help: "remove it, or list that many faces",
    },
    Case {
        forms: &["concentric"],
        arguments: &["midpoints:", "joinMidpoints:", "joinCorners:"],
        when: "unless the rings are polygons",
        holds: |_, call, _| call.arg("shape").is_some_and(|rings| rings.is_list() || rings.keyword() == Some("Target")),
        help: "remove it, or give the rings a shape such as `Square`",
    },
    Case {
        forms: &["brick"],
        arguments: &["trim:"],
        when: "for a `Spiral`",
        holds: |_, call, trim| trim.flag() == Some(true) && call.keyword("shape") == Some("Spiral"),
        help: "remove it",
    },
    Case {
        forms: &["remove"],
        arguments: &["trimEdges:"],
        when: "beside a polygon",
        holds: |_, call, trim| call.has("polygon") && trim.flag() == Some(false),
        help: "to keep the edges, use `hole`, or list the cells with `cells:`",
    },
];

fn is_length_of(length: Argument<'_>, list: Argument<'_>) -> bool {
    length.integer() == Some(list.items().count() as i32)
}
