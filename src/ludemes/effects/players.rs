//! Effects on what the players hold, and on who moves.

use super::{announcement, push_all};
use crate::engine::SeatField;
use crate::ir::{ActionOp, MovesOp};
use crate::ludemes::prelude::*;

choice! {
    enum Scorers { Numbers(Vec<Int>), Roles(Vec<Role>) }
    enum Successors { One(PlayerClause), Several(Ints) }
}

/// One move for each player that `who` stands for.
fn score(
    b: &mut Builder,
    who: IntOrRole,
    points: Int,
    op: fn(Int, Int) -> ActionOp,
    action: impl Fn(Player, i32) -> Action + Send + Sync + 'static,
) -> Moves {
    b.uses(Traits::SCORES);
    match who {
        IntOrRole::Role(role @ (Role::Each | Role::Shared | Role::Neutral)) => {
            b.quirk(
                &format!("this changes no score, because `{role:?}` is no player"),
                "`All` stands for every player",
            );
            b.no_moves()
        }
        IntOrRole::Role(role) if role.is_plural() => b.apart_with(&points.clone(), |b| {
            let players = b.seated(role);
            b.moves(Yield::AtMost(b.players()), None, move |cx| {
                let points = points.eval(cx);
                players(cx).iter().for_each(|player| cx.list.push_effect(action(player, points)));
            })
        }),
        _ => {
            let player = b.player(who);
            b.add(MovesOp::Action(op(player, points)))
        }
    }
}

ludemes! {
    /// Sets the score of a player, or of each that a role stands for.
    ///
    /// Example: `(set Score Mover (count Pieces Mover))`
    #[form("set Score")]
    fn set_score(b, who: Who, points: Int, then: Option<Then>) -> Moves {
        let moves = score(b, who.into(), points, ActionOp::SetScore, |player, points| Action::SetSeat(player, SeatField::Score, points));
        Ok(b.followed_by(moves, then))
    }

    /// Adds to the score of a player, or of each that a role stands for.
    ///
    /// Example: `(addScore Mover 1)`
    #[form("addScore")]
    fn add_score(b, who: Who, points: Int, then: Option<Then>) -> Moves {
        let moves = score(b, who.into(), points, ActionOp::AddScore, Action::AddScore);
        Ok(b.followed_by(moves, then))
    }

    /// Adds to several scores: each player gets the number at the same place in the second list.
    ///
    /// Example: `(addScore {Mover Next} {2 -1})`
    #[form("addScore")]
    fn add_scores(b, who: Scorers, points: Vec<Int>, then: Option<Then>) -> Moves {
        let who: Vec<IntOrRole> = match who {
            Scorers::Numbers(numbers) => numbers.into_iter().map(IntOrRole::Int).collect(),
            Scorers::Roles(roles) => roles.into_iter().map(IntOrRole::Role).collect(),
        };
        if who.len() != points.len() {
            b.quirk("these lists differ in length, and the rest of the longer is ignored", "give one number for each player");
        }
        let parts = who.into_iter().zip(points).map(|(who, points)| score(b, who, points, ActionOp::AddScore, Action::AddScore)).collect();
        let moves = b.concatenate(parts);
        Ok(b.followed_by(moves, then))
    }

    /// Sets the number that `(value Player ...)` reads.
    ///
    /// Example: `(set Value Mover 1)`
    #[form("set Value")]
    fn set_value(b, who: Who, value: Int, then: Option<Then>) -> Moves {
        let (player, holders) = (b.player(who), b.equipment().all_players().with(Player::NOBODY));
        Ok(b.effect(then, move |cx| {
            let (player, value) = (player.player(cx), value.eval(cx));
            holders.contains(player).then_some(Action::SetSeat(player, SeatField::Value, value))
        }))
    }

    /// Puts players in a team.
    ///
    /// Example: `(set Team 1 {Mover Next})`
    #[form("set Team")]
    fn set_team(b, team: Int, members: Vec<Role>, then: Option<Then>) -> Moves {
        b.uses(Traits::TEAMS);
        let (members, everyone): (Vec<Int>, _) = (members.into_iter().map(|role| b.player(role)).collect(), b.equipment().all_players());
        Ok(b.moves(Yield::AtMost(1), then, move |cx| {
            let team = team.eval(cx);
            let members: PlayerSet = members.iter().map(|member| member.player(cx)).filter(|&member| everyone.contains(member)).collect();
            push_all(cx, Move::new(MoveKind::Other), members.iter().map(|member| Action::SetSeat(member, SeatField::Team, team)));
        }))
    }

    /// Says who moves next. A list gives one move for each of its players.
    ///
    /// Example: `(set NextPlayer (player 2))`
    #[form("set NextPlayer", "move Set NextPlayer")]
    fn set_next_player(b,
        who: Successors,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let (decision, everyone) = (b.is_decision(), b.equipment().all_players());
        let players = match who {
            Successors::One(PlayerClause(player)) if !decision => {
                return Ok(b.effect(None, move |cx| Some(player.player(cx)).filter(|&next| everyone.contains(next)).map(Action::SetNext)));
            }
            Successors::One(PlayerClause(player)) => b.listed(vec![player]),
            Successors::Several(players) => players,
        };
        Ok(b.moves(Yield::Announced(MoveKind::NextPlayer, Values::Fixed(everyone.iter().map(|next| next.0).collect())), None, move |cx| {
            for next in players.eval(cx).into_iter().map(Player).filter(|&next| everyone.contains(next)) {
                cx.list.push(announcement(MoveKind::NextPlayer, next.0, decision), Action::SetNext(next));
            }
        }))
    }

    /// Two players change colours, and the same colour moves again. Pieces and results stay with the colour.
    ///
    /// Example: `(move Swap Players P1 P2)`
    #[form("swap Players", "move Swap Players")]
    fn swap_players(b, one: IntOrRole, other: IntOrRole, then: Option<Then>) -> Moves {
        let (one, other) = (b.player(one), b.player(other));
        Ok(b.moves(Yield::Announced(MoveKind::Swap, Values::Fixed(vec![0])), then, move |cx| {
            let (one, other) = (one.player(cx), other.player(cx));
            cx.list_swap_of(one, other);
        }))
    }

    /// Raises a player's flag, which `(is Triggered ...)` reads.
    ///
    /// Example: `(trigger "Trapped" Next)`
    #[form("trigger")]
    fn trigger(b,
        /// Each player has one flag, whatever the name.
        #[ignored] _name: String,
        who: IntOrRole,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let player = b.player(who);
        Ok(b.effect(None, move |cx| Some(Action::Trigger(player.player(cx)))))
    }

    /// One move for each number of a range, which becomes the player's `(amount ...)`.
    ///
    /// Example: `(move Bet Mover (range 0 5))`
    #[form("bet", "move Bet")]
    fn bet(b, who: Who, stakes: Range, then: Option<Then>) -> Moves {
        let (bettor, origin) = (b.player(who), b.origin());
        let player = bettor.clone();
        let bets = b.moves(Yield::Announced(MoveKind::Bet, Values::Between(stakes.clone())), then, move |cx| {
            let player = player.player(cx);
            for stake in stakes.min.eval(cx)..=stakes.max.eval(cx) {
                if !cx.spend(1, &origin) {
                    break;
                }
                cx.list.push(announcement(MoveKind::Bet, stake, true), Action::SetSeat(player, SeatField::Amount, stake));
            }
        });
        Ok(crate::ludemes::modes::made_by(b, bettor, bets))
    }
}
