//! Questions about the course of play: passes, dice, votes and repetition.

use crate::engine::Repetition;
use crate::equipment::ContainerKind;
use crate::ludemes::ints::warn_of_missing;
use crate::ludemes::prelude::*;

/// How many dice the game has. It is warned of if it has none.
fn dice(b: &mut Builder) -> usize {
    if b.equipment().dice.is_empty() {
        warn_of_missing(b, "dice");
    }
    b.equipment().dice.len()
}

fn register_is(b: &mut Builder, register: Register, value: i32) -> Bool {
    let (register, value) = (b.read(register), b.constant(value));
    b.compare(Comparison::Equal, register, value)
}

ludemes! {
    /// Whether the last move left a value pending. The next move clears it before its own `then`.
    ///
    /// Example: `(is Pending)`
    #[form("is Pending")]
    fn is_pending(b) -> Bool {
        let pending = b.pending();
        Ok(b.add(crate::ir::BoolOp::Holds(pending)))
    }

    /// Whether an earlier move of this turn began or ended on a site.
    ///
    /// Example: `(is Visited (last To))`
    #[form("is Visited")]
    fn is_visited(b, site: Int) -> Bool {
        let visited = b.visited();
        let sites = b.apart(|b| b.listed_sites(visited));
        Ok(b.is_in(site, sites))
    }

    /// Whether the latest move, whoever made it, was a pass.
    ///
    /// Example: `(was Pass)`
    #[form("was Pass")]
    fn was_pass(b) -> Bool {
        Ok(register_is(b, Register::LastWasPass, 1))
    }

    /// Whether each player's last turn was a pass. A game that asks is not drawn when they all pass.
    ///
    /// Example: `(all Passed)`
    #[form("all Passed")]
    fn all_passed(b) -> Bool {
        b.uses(Traits::PASSES_GO_ON);
        let players = b.players() as i32;
        Ok(b.bool(Reads::STATE | Reads::MOVER, move |cx| cx.all_passed() && cx.get(Register::Moves) >= players))
    }

    /// Whether the last move began, or ended, on this type of site.
    ///
    /// Example: `(is LastTo Cell)`
    #[form("is LastFrom" => Register::LastFromType, "is LastTo" => Register::LastToType)]
    fn last_type(b[register: Register], on: SiteType) -> Bool {
        Ok(register_is(b, register, on as i32))
    }

    /// Whether every die has been used, or shows 0.
    ///
    /// Example: `(all DiceUsed)`
    #[form("all DiceUsed")]
    fn dice_used(b) -> Bool {
        let (dice, values) = (dice(b), b.dice_values());
        Ok(b.bool(Reads::STATE, move |cx| (0..dice).all(|die| cx.state.variable(values.nth(die)) == 0)))
    }

    /// Whether all the dice landed on the same face at the last roll.
    ///
    /// Example: `(all DiceEqual)`
    #[form("all DiceEqual")]
    fn dice_equal(b) -> Bool {
        dice(b);
        Ok(register_is(b, Register::DiceEqual, 1))
    }

    /// Whether a die of the first set has this value. One that has been used has 0.
    ///
    /// Example: `(is AnyDie 6)`
    #[form("is AnyDie")]
    fn any_die(b, value: Int) -> Bool {
        let first = b.equipment().containers.iter().find(|set| set.kind == ContainerKind::Dice);
        let (dice, values) = (first.map_or(0, |set| set.len).min(dice(b)), b.dice_values());
        Ok(b.bool(Reads::STATE, move |cx| {
            let wanted = value.eval(cx);
            (0..dice).any(|die| cx.state.variable(values.nth(die)) == wanted)
        }))
    }

    /// Whether this has been proposed, and not yet voted on.
    ///
    /// Example: `(is Proposed "End")`
    #[form("is Proposed")]
    fn is_proposed(b, text: String) -> Bool {
        let (message, propositions) = (b.message(&text), b.list("propositions"));
        Ok(b.bool(Reads::STATE, move |cx| cx.state.list(propositions).contains(&message)))
    }

    /// Whether the vote that the last move completed chose this.
    ///
    /// Example: `(is Decided "End")`
    #[form("is Decided")]
    fn is_decided(b, text: String) -> Bool {
        let message = b.message(&text);
        Ok(register_is(b, Register::Decided, message))
    }

    /// Whether the position has been seen before.
    ///
    /// Example: `(is Repeat PositionalInTurn)`
    #[form("is Repeat")]
    fn is_repeat(b,
        /// `Positional` if left out.
        kind: Option<Repetition>,
    ) -> Bool {
        let kind = kind.unwrap_or(Repetition::Positional);
        b.uses(kind.traits());
        Ok(b.bool(Reads::STATE | Reads::MOVER | Reads::NEXT | Reads::PREV, move |cx| cx.repeats(kind)))
    }

    /// Whether the same run of positions has come three times in a row. With N players, a run is N × N moves.
    ///
    /// Example: `(is Cycle)`
    #[form("is Cycle")]
    fn is_cycle(b) -> Bool {
        b.uses(Traits::CYCLES);
        let period = b.players().pow(2);
        Ok(b.bool(Reads::STATE, move |cx| {
            let seen = cx.seen_in_game();
            let recent = seen.len().checked_sub(3 * period).map(|start| &seen[start..]);
            recent.is_some_and(|recent| recent.iter().zip(&recent[period..]).all(|(old, new)| old == new))
        }))
    }
}
