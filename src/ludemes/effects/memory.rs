//! Effects on the numbers that the game keeps for itself.

use std::sync::OnceLock;

use super::{announcement, push_all};
use crate::engine::CustomKind;
use crate::ir::{ActionOp, MovesOp};
use crate::ludemes::prelude::*;
use crate::state::{List, Variable};

keywords! { enum Everything: "word" { All } }

choice! { enum Suits { One(Int), Several(Ints) } }

const REMEMBERED: &str = "remembered";

/// The list with this name, or the one that has none.
pub fn remembered(b: &mut Builder, name: Option<String>) -> List {
    b.list(&name.map_or(REMEMBERED.into(), |name| format!("{REMEMBERED}:{name}")))
}

/// The two halves of the hash of the position that `(remember State)` saw.
fn stored_position(b: &mut Builder) -> Variable {
    b.rules.layout.variables("stored position", 2, 0)
}

fn halves(hash: u64) -> [i32; 2] {
    [hash as i32, (hash >> 32) as i32]
}

/// -1 is stored as 1, the value that `(set Pending)` has by default.
fn pend(pending: List, value: i32) -> Action {
    Action::RememberOnce(pending, if value == -1 { 1 } else { value })
}

ludemes! {
    /// Sets a variable, which `(var ...)` reads.
    ///
    /// Example: `(set Var "Last" (last To))`
    #[form("set Var")]
    fn set_var(b,
        name: Option<String>,
        /// -1 if left out.
        value: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        let value = value.unwrap_or_else(|| b.constant(-1));
        let Some(name) = name else {
            return Ok(b.primitive(MovesOp::Action(ActionOp::SetRegister(Register::Var, value)), then));
        };
        let variable = b.variable(&format!("var:{name}"), -1);
        Ok(b.primitive(MovesOp::Action(ActionOp::SetVariable(variable, value)), then))
    }

    /// Sets `(counter)`, which then goes up by one as the move ends.
    ///
    /// Example: `(set Counter)`
    #[form("set Counter")]
    fn set_counter(b,
        /// -1 if left out.
        value: Option<Int>,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let value = value.unwrap_or_else(|| b.constant(-1));
        Ok(b.add(MovesOp::Action(ActionOp::SetRegister(Register::Counter, value))))
    }

    /// Sets `(pot)`.
    ///
    /// Example: `(set Pot (+ (pot) 1))`
    #[form("set Pot")]
    fn set_pot(b,
        /// -1 if left out.
        value: Option<Int>,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let pot = b.variable("pot", 0);
        Ok(b.effect(None, move |cx| Some(Action::SetVariable(pot, value.eval_or(cx, -1)))))
    }

    /// Makes a suit trumps. A list gives one move for each of its suits.
    ///
    /// Example: `(move Set TrumpSuit {1 2})`
    #[form("set TrumpSuit", "move Set TrumpSuit")]
    fn set_trump_suit(b, suits: Suits, then: Option<Then>) -> Moves {
        b.uses(Traits::PASSES_GO_ON);
        let (trump, decision) = (b.variable("trump", -1), b.is_decision());
        let suits = match suits {
            Suits::One(suit) => b.listed(vec![suit]),
            Suits::Several(suits) => suits,
        };
        Ok(b.moves(Yield::Announced(MoveKind::Other, Values::Listed(suits.clone())), then, move |cx| {
            for suit in suits.eval(cx) {
                cx.list.push(announcement(MoveKind::Other, suit, decision), Action::SetVariable(trump, suit));
            }
        }))
    }

    /// Keeps a number, or the sites of a region, until the next move is made.
    ///
    /// Example: `(set Pending (last To))`
    #[form("set Pending")]
    fn set_pending(b,
        /// 1 if left out.
        values: Option<SiteOrSites>,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let pending = b.pending();
        Ok(match values.unwrap_or_else(|| SiteOrSites::Site(b.constant(1))) {
            SiteOrSites::Site(value) => b.effect(None, move |cx| Some(pend(pending, value.eval(cx)))),
            SiteOrSites::Sites(sites) => b.moves(Yield::AtMost(1), None, move |cx| {
                let sites = sites.eval(cx);
                if !sites.is_empty() {
                    push_all(cx, Move::new(MoveKind::Other), sites.iter().map(|site| pend(pending, site.0)));
                }
            }),
        })
    }

    /// Adds a number to the end of a remembered list.
    ///
    /// Example: `(remember Value "Played" (last To) unique:True)`
    #[form("remember Value")]
    fn remember_value(b,
        name: Option<String>,
        value: Int,
        /// Gives no move if the list has the number already.
        #[label("unique")] unique: Option<Bool>,
        then: Option<Then>,
    ) -> Moves {
        let list = remembered(b, name);
        b.program.remembered.push((list, SiteOrSites::Site(value.clone())));
        Ok(b.effect(then, move |cx| {
            let value = value.eval(cx);
            let known = unique.eval_or(cx, false) && cx.state.list(list).contains(&value);
            (!known).then_some(Action::Remember(list, value))
        }))
    }

    /// Drops the first occurrence of a number from a remembered list.
    ///
    /// Example: `(forget Value "Played" (last From))`
    #[form("forget Value")]
    fn forget_value(b, name: Option<String>, value: Int, then: Option<Then>) -> Moves {
        let list = remembered(b, name);
        Ok(b.effect(then, move |cx| Some(Action::Forget(list, value.eval(cx)))))
    }

    /// Empties a remembered list, or all of them if none is named. Gives no move if there is nothing to forget.
    ///
    /// Example: `(forget Value "Played" All)`
    #[form("forget Value")]
    fn forget_all(b, name: Option<String>, _all: Everything, then: Option<Then>) -> Moves {
        // Other rules may yet name more lists, so they are gathered on first use.
        let lists = name.map_or_else(OnceLock::new, |name| OnceLock::from(vec![remembered(b, Some(name))]));
        let origin = b.origin();
        Ok(b.moves(Yield::AtMost(1), then, move |cx| {
            let every_list = || cx.rules.layout.lists().filter(|(key, _)| key.starts_with(REMEMBERED)).map(|(_, list)| list).collect();
            let (lists, draft, mut forgotten) = (lists.get_or_init(every_list), cx.list.draft(), 0);
            for &list in lists {
                cx.state.list(list).iter().for_each(|&value| cx.list.write(Action::Forget(list, value)));
                forgotten += cx.state.list(list).len();
            }
            if forgotten > 0 && cx.spend(forgotten * (1 + forgotten / 256), &origin) {
                cx.list.finish(draft, Move::new(MoveKind::Other));
            }
        }))
    }

    /// Notes the position, for `(avoidStoredState ...)`.
    ///
    /// Example: `(remember State)`
    #[form("remember State")]
    fn remember_state(b, then: Option<Then>) -> Moves {
        let stored = stored_position(b);
        let store = b.custom_action(CustomKind::StorePosition, move |cx, _| {
            for (index, half) in halves(cx.position_hash()).into_iter().enumerate() {
                *cx.state.variable_mut(stored.nth(index)) = half;
            }
        });
        Ok(b.effect(then, move |_| Some(Action::Custom(store, [0; 3]))))
    }

    /// The moves that do not lead back to the position that `(remember State)` noted.
    ///
    /// Example: `(avoidStoredState (move Add (to (sites Empty))))`
    #[form("avoidStoredState")]
    fn avoid_stored_state(b,
        moves: Moves,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let (stored, origin) = (stored_position(b), b.origin());
        Ok(b.moves(Yield::OneOf(vec![moves.clone()]), None, move |cx| {
            let mark = cx.list.mark();
            moves.eval(cx);
            let avoided = [0, 1].map(|index| cx.state.variable(stored.nth(index)));
            cx.retain_moves(mark, |cx, head| {
                cx.descend(&origin)
                    && cx.probe(|cx| {
                        cx.apply_recorded(head);
                        halves(cx.position_hash()) != avoided
                    })
            });
        }))
    }
}
