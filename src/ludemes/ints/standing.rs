//! The numbers that a position keeps apart from its pieces: scores, variables and counters.

use crate::engine::SeatField;
use crate::engine::{MOVE_LIMIT, TURN_LIMIT};
use crate::ir::IntOp;
use crate::ludemes::prelude::*;
use crate::state::Variable;

/// How many moves there were to choose from when the last one was made; -1 before the first, and while they are listed.
fn choices(b: &mut Builder) -> Variable {
    b.variable("choices", -1)
}

/// Makes each of a phase's moves note how many there are.
pub fn counting_choices(b: &mut Builder, moves: Moves) -> Moves {
    let choices = choices(b);
    b.apart_with(&moves.clone(), |b| {
        b.moves(Yield::OneOf(vec![moves.clone()]), None, move |cx| {
            let (mark, earlier) = (cx.list.mark(), std::mem::replace(cx.state.variable_mut(choices), -1));
            moves.eval(cx);
            *cx.state.variable_mut(choices) = earlier;
            let note = Action::SetVariable(choices, cx.list.since(mark).len() as i32);
            cx.list.since(mark).for_each(|index| cx.list.surround(index, &[], &[note]));
        })
    })
}

ludemes! {
    /// A player's score.
    ///
    /// Example: `(score Mover)`
    #[form("score")]
    fn score(b, who: Who) -> Int {
        b.uses(Traits::SCORES);
        let player = b.player(who);
        Ok(b.add(IntOp::Seat(SeatField::Score, player)))
    }

    /// What a player has left to bet with; -1 for one who is not in the game.
    ///
    /// Example: `(amount Mover)`
    #[form("amount")]
    fn amount(b, who: Who) -> Int {
        let (player, everyone) = (b.player(who), b.equipment().all_players());
        Ok(b.int(Reads::STATE, move |cx| {
            let player = player.player(cx);
            if everyone.contains(player) { cx.state.seat(player).amount } else { -1 }
        }))
    }

    /// The number that `set Value` gave a player; -1 until then.
    ///
    /// Example: `(value Player Mover)`
    #[form("value Player")]
    fn player_value(b, who: IntOrRole) -> Int {
        let player = b.player(who);
        Ok(b.add(IntOp::Seat(SeatField::Value, player)))
    }

    /// The number that `set Var` stored, under a name or under none; -1 until then.
    ///
    /// Example: `(var "Captures")`
    #[form("var")]
    fn variable(b, name: Option<String>) -> Int {
        let Some(name) = name else { return Ok(b.read(Register::Var)) };
        let variable = b.variable(&format!("var:{name}"), -1);
        Ok(b.add(IntOp::Variable(variable)))
    }

    /// What has been bet.
    ///
    /// Example: `(pot)`
    #[form("pot")]
    fn pot(b) -> Int {
        let pot = b.variable("pot", 0);
        Ok(b.add(IntOp::Variable(pot)))
    }

    /// The suit that is trumps; -1 until one is chosen.
    ///
    /// Example: `(card TrumpSuit)`
    #[form("card TrumpSuit")]
    fn trump_suit(b) -> Int {
        let trump = b.variable("trump", -1);
        Ok(b.add(IntOp::Variable(trump)))
    }

    /// A number that starts at -1, rises by one after each move, and can be reset with `set Counter`.
    ///
    /// Example: `(counter)`
    #[form("counter")]
    fn counter(b) -> Int {
        Ok(b.read(Register::Counter))
    }

    /// The value that the last move left pending; 0 unless there is exactly one.
    ///
    /// Example: `(value Pending)`
    #[form("value Pending")]
    fn pending_value(b) -> Int {
        let pending = b.pending();
        Ok(b.int(Reads::STATE, move |cx| if let [value] = cx.state.list(pending) { *value } else { 0 }))
    }

    /// How many moves, or how many turns for each player, a game may last before it is drawn.
    ///
    /// Example: `(value MoveLimit)`
    #[form("value MoveLimit" => MOVE_LIMIT, "value TurnLimit" => TURN_LIMIT)]
    fn limit(b[limit: i32]) -> Int {
        Ok(b.constant(limit))
    }

    /// How many moves have been made, passes included. In a `then` or an end rule, that includes the current one.
    ///
    /// Example: `(count Moves)`
    #[form("count Moves")]
    fn moves(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        Ok(b.read(Register::Moves))
    }

    /// How many moves of this turn came before the current one.
    ///
    /// Example: `(count MovesThisTurn)`
    #[form("count MovesThisTurn")]
    fn moves_this_turn(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        Ok(b.read(Register::MovesThisTurn))
    }

    /// The number of the current turn, from 1. A turn is a run of moves by one player.
    ///
    /// Example: `(count Turns)`
    #[form("count Turns")]
    fn turns(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        Ok(b.read(Register::Turns))
    }

    /// How many players the game has.
    ///
    /// Example: `(count Players)`
    #[form("count Players")]
    fn players(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        let players = if b.has(Traits::NO_PLAYERS) { 0 } else { b.players() };
        Ok(b.constant(players as i32))
    }

    /// How many players have neither won nor lost.
    ///
    /// Example: `(count Active)`
    #[form("count Active")]
    fn active(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        Ok(b.int(Reads::STATE, |cx| cx.active().len() as i32))
    }

    /// How many phases the rules have.
    ///
    /// Example: `(count Phases)`
    #[form("count Phases")]
    fn phases(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        // The phases are not all known yet, so this must not be folded.
        Ok(b.int(Reads::STATE, |cx| cx.rules.phases.len() as i32))
    }

    /// Always 0. It changes no phase, which it does only as the last part of a `phase`.
    ///
    /// Example: `(nextPhase Mover)`
    #[form("nextPhase")]
    fn next_phase(b,
        #[ignored] _who: Option<Later<Who>>,
        #[ignored] _when: Option<Later<Bool>>,
        #[ignored] _target: Option<String>,
    ) -> Int {
        b.quirk("as a number, `nextPhase` is always 0 and changes no phase", "put it at the end of a `(phase ...)`");
        Ok(b.constant(0))
    }

    /// How many moves the mover had to choose from for the move just made. A forced pass counts as one.
    ///
    /// Example: `(count LegalMoves)`
    #[form("count LegalMoves")]
    fn legal_moves(b,
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        b.uses(Traits::COUNTED_CHOICES);
        b.quirk("this counts the moves that were legal before the last one", "use `can Move` to ask about those that are legal now");
        let (choices, origin) = (choices(b), b.origin());
        Ok(b.int(Reads::all(), move |cx| {
            if cx.get(Register::LastWasPass) != 0 && cx.state.players(Register::Stalemated).contains(cx.mover()) {
                return 1;
            }
            if let counted @ 0.. = cx.state.variable(choices) {
                return counted;
            }
            let (mark, iterators) = (cx.list.mark(), cx.state.registers.iterators());
            if cx.descend(&origin) {
                cx.look_at_legal_moves();
            }
            let count = cx.list.since(mark).len();
            cx.list.truncate(mark);
            cx.state.registers.set_iterators(iterators);
            count as i32
        }))
    }
}
