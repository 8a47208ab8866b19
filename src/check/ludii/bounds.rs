//! Numbers that Ludii has no room for. It infers from the description which fields a site has, and how large they are.

use super::crash;
use super::rejections::is_fixed;
use crate::bind::{Argument, Written};
use crate::diagnostic::Diagnostic;
use crate::engine::{Rules, Traits};

const STATE_MARGIN: i32 = 2;
const DEFAULT_VALUE: i32 = 1024;
const UNNAMED_VAR: std::ops::RangeInclusive<i32> = -5..=255;

pub struct Bounds {
    /// The greatest state. Unknown in a game with dice, tiles or cards, which raise it.
    state: Option<i32>,
    value: i32,
    last_site: i32,
    holds_piles: bool,
    has_states: bool,
    has_values: bool,
}

impl Bounds {
    pub fn of(game: Written<'_>, rules: &Rules) -> Self {
        let (mut state, mut value) = (Some(rules.equipment.players as i32 + 1), DEFAULT_VALUE);
        let mut has_states = game.contains(&["set State", "state", "sites State", "flips", "dice", "die", "tile"]);
        let mut has_values = game.contains(&["set Value", "value Piece"]);
        game.walk(&mut |call, _| {
            let greatest = |declared| call.integer(declared).unwrap_or(0);
            let placed = call.arg("state:").filter(|_| call.gives("start rule"));
            let is_unknown = call.is(&["dice", "die", "tile", "deck", "card", "domino", "dominoes", "flips"])
                || placed.is_some_and(|state| state.integer().is_none());
            state = state.filter(|_| !is_unknown).map(|state| state.max(greatest("maxState:")).max(greatest("state:")));
            value = value.max(greatest("maxValue:")).max(greatest("value:"));
            has_states |= call.arg("state:").is_some_and(|state| is_fixed(state) || !call.gives("start rule"));
            has_values |= call.arg("value:").is_some_and(is_fixed);
        });
        Self {
            state: state.map(|state| state.saturating_add(STATE_MARGIN)),
            value,
            last_site: rules.equipment.board().len() as i32 - 1,
            holds_piles: rules.traits.intersects(Traits::COUNTS | Traits::STACKING),
            has_states,
            has_values,
        }
    }

    pub fn check(&self, call: Written<'_>, around: &[Written<'_>]) -> Option<Diagnostic> {
        let number = call.plain("int");
        let (what, help) = match call.spelling() {
            "set State" if self.greatest(number?)? > self.state? => (
                format!("a state above {}", self.state?),
                format!("give a piece `maxState:{}`", self.greatest(number?)?),
            ),
            "set Value" if call.has("at:") && self.greatest(number?)? > self.value => (
                format!("a value above {}", self.value),
                format!("give a piece `maxValue:{}`", self.greatest(number?)?),
            ),
            "set Var" if call.plain("string").is_none() && !UNNAMED_VAR.contains(&number?.integer()?) => (
                format!("an unnamed variable outside {} to {}", UNNAMED_VAR.start(), UNNAMED_VAR.end()),
                "name it, as in `(set Var \"Total\" ...)`".into(),
            ),
            "set Count" | "fromTo" | "move" if !self.holds_piles && makes_pile(call) => (
                "a pile in a game that it does not take to have any".into(),
                "declare a hand, or place some piece with a `count:` above 1".into(),
            ),
            "add" | "move Add" if grows_for_ever(call, around) => {
                ("a pile that grows without end".into(), "limit it, as in `(to ... if:(< (count at:(to)) 9))`".into())
            }
            "place" => return self.placed_mark(call),
            _ => return None,
        };
        Some(crash(what, call.origin, help))
    }

    /// The most that a number is known to reach.
    fn greatest(&self, number: Argument<'_>) -> Option<i32> {
        number.integer().or(number.is_call(&["last To", "last From"]).then_some(self.last_site))
    }

    /// Ludii looks at the set-up's states and values before play, so it misses those that are worked out later.
    fn placed_mark(&self, call: Written<'_>) -> Option<Diagnostic> {
        let missing = [("state", self.has_states), ("value", self.has_values)].into_iter().filter(|(_, has)| !has);
        let mut marks = missing.filter_map(|(label, _)| Some((label, call.arg(&format!("{label}:"))?)));
        let (label, mark) =
            marks.find(|(_, mark)| mark.calls().any(|part| part.is(&["value", "site", "player", "mover"])))?;
        let help = format!("write a number for the `{label}:` of at least one piece");
        Some(crash(format!("a starting {label} that is not a fixed number"), mark.origin(), help))
    }
}

fn makes_pile(call: Written<'_>) -> bool {
    match call.spelling() {
        "set Count" => call.plain("int").and_then(Argument::integer).is_some_and(|count| count > 1),
        _ => call.integer("count:").is_some_and(|count| count > 1),
    }
}

/// Whether it adds several pieces to the same sites on every turn, under no condition.
fn grows_for_ever(call: Written<'_>, around: &[Written<'_>]) -> bool {
    let is_fixed_place = |place: Argument<'_>| {
        is_fixed(place)
            || place.call().is_some_and(|sites| {
                sites.is(&["sites Row", "sites Column", "sites Board"]) && sites.args().all(is_fixed)
            })
    };
    let is_unconditional = |outer: &Written<'_>| outer.is(&["game", "rules", "play", "then", "or", "and", "move Add"]);
    let shrinks_piles = |other: Written<'_>| other.does(&["remove", "move Remove", "sow"]) || other.is(&["set Count"]);
    makes_pile(call)
        && around.iter().all(is_unconditional)
        && !around.first().is_some_and(|game| game.calls().any(shrinks_piles))
        && call
            .plain_part("to clause")
            .is_some_and(|to| !to.has("if:") && to.plain("int").or(to.plain("sites")).is_some_and(is_fixed_place))
}
