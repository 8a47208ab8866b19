//! How a game ends.

use super::prelude::*;
use super::rules::End;
use crate::ir::{BoolOp, EndRule};
use crate::state::Rank;

keywords! { enum Verdict: "result" { Abandon, Crash, Draw, Loss, Tie, Win } }
keywords! { enum Tracks: "`Track`" { Track } }
choice! { enum Among { Role(Role), Tracks(Tracks) } }

/// What an end rule declares.
pub struct Outcome {
    /// A result for a player who is out already is skipped.
    concerns: Option<Int>,
    declare: Eval<()>,
}

/// An `if` that ends the game.
pub struct EndIf(EndRule);

pub struct FinalScore(Int, Int);

pub struct Payoff(Int, Float);

kinds! {
    Outcome: "result",
    EndIf: "end condition",
    EndRule: "end rule" [EndIf => |_b, rule| Ok(rule.0)],
    FinalScore: "score",
    Payoff: "payoff",
}

impl Outcome {
    /// Declares it, noting which rule did.
    fn announcer(self, b: &mut Builder, skips_retired: bool) -> impl Fn(&mut Cx<'_>) + Send + Sync + use<> {
        let (rule, origin, everyone) = (b.rules.end_rules.len() as i32, b.origin(), b.equipment().shared());
        b.rules.end_rules.push(origin);
        move |cx| {
            let who = self.concerns.as_ref().filter(|_| skips_retired).map(|who| who.player(cx));
            if who.is_none_or(|who| who == everyone || cx.active().contains(who)) {
                if !cx.state.is_over() || self.concerns.is_none() {
                    cx.set(Register::DecidingRule, rule);
                }
                (self.declare)(cx);
            }
        }
    }
}

fn checked_player(b: &mut Builder, role: &At<Role>) -> Lowered<Int> {
    if role.fixed_player().is_some_and(|player| player.index() > b.players()) {
        let message = format!("there is no player {:?} in a game of {}", role.value, b.players());
        return Err(Diagnostic::error(Code::NoSuchPlayer, message).at(role.origin, "no such player"));
    }
    Ok(b.player(role.value))
}

ludemes! {
    /// The rules that end a game. After each move all of them are tried, in order.
    ///
    /// Example: `(end (if (is Line 3) (result Mover Win)))`
    #[form("end")]
    fn end(_b, rules: OneOrMany<EndRule>) -> End {
        Ok(End(rules.0))
    }

    /// Gives a result when a condition holds.
    ///
    /// Example: `(if (is Full) (result Mover Draw))`
    #[form("if")]
    fn end_if(b,
        test: Bool,
        /// Finer conditions. The first that holds gives its result in place of this one's.
        cases: Option<OneOrMany<EndIf>>,
        outcome: Option<Outcome>,
    ) -> EndIf {
        // Ludii works out a ranking by scores or payoffs only where there are no finer conditions.
        let outcome = outcome.filter(|outcome| cases.is_none() || outcome.concerns.is_some());
        let (cases, announce) = (cases.map_or(Vec::new(), |cases| cases.0), outcome.map(|outcome| outcome.announcer(b, true)));
        let conclude = b.procedure_beside(&test, move |cx| match cases.iter().find(|case| case.0.test.eval(cx)) {
            Some(case) => case.0.conclude.eval(cx),
            None => announce.iter().for_each(|announce| announce(cx)),
        });
        Ok(EndIf(EndRule { test, conclude }))
    }

    /// Tries a condition for each player still in the game, as `Player`, or for each track, as `(track)`.
    ///
    /// Example: `(forEach Player if:(no Pieces Player) (result Player Loss))`
    #[form("forEach")]
    fn end_for_each(b,
        /// `NonMover` leaves out the mover; any other role means everyone.
        among: Option<Among>,
        #[label("if")] test: Bool,
        outcome: Outcome,
    ) -> EndRule {
        let (announce, players, tracks) = (outcome.announcer(b, false), b.players() as i32, b.equipment().tracks.len() as i32);
        let (register, values) = if let Some(Among::Tracks(_)) = among { (Register::Track, 0..tracks) } else { (Register::Player, 1..players + 1) };
        if register == Register::Track {
            b.uses(Traits::TRACK_LOOP);
        }
        let skips_mover = matches!(among, Some(Among::Role(Role::NonMover)));
        let (asked, each) = (test.clone(), values.clone());
        let conclude = b.procedure(move |cx| {
            cx.keeping([register], |cx| {
                for value in values.clone() {
                    let candidates = if skips_mover { cx.active().without(cx.mover()) } else { cx.active() };
                    let is_open = if register == Register::Track { !candidates.is_empty() } else { candidates.contains(Player(value)) };
                    cx.set(register, value);
                    if is_open && test.eval(cx) {
                        announce(cx);
                    }
                }
            });
        });
        // The loop does nothing unless the test holds for someone, and passes can see into that question.
        let always = b.truth(true);
        let test = b.with_fast_path(always, |b| {
            (asked.is_pure() && asked.writes().is_empty()).then_some(())?;
            let for_each = each.map(|value| {
                let value = b.constant(value);
                b.add(BoolOp::With(register, value, asked.clone()))
            });
            let for_each = for_each.collect();
            Some(b.add(BoolOp::Any(for_each)))
        });
        Ok(EndRule { test, conclude })
    }

    /// A result for a player or a team. After a win or a loss the others play on, until one is left.
    ///
    /// Example: `(result Mover Win)`
    #[form("result")]
    fn result(b, role: At<Role>, verdict: Verdict) -> Outcome {
        let (who, players) = (checked_player(b, &role)?, b.players() as i32);
        let (concerns, is_everyone) = (Some(who.clone()), matches!(role.value, Role::All | Role::Each | Role::Shared));
        if is_everyone && matches!(verdict, Verdict::Win | Verdict::Loss) {
            b.uses(Traits::SHARED_RESULTS);
        }
        if b.has(Traits::NO_PLAYERS) && !is_everyone {
            b.quirk("with no players, this result never happens", "write `(result All Draw)`");
        }
        let declare: Eval<()> = match verdict {
            Verdict::Win if b.judges_match => {
                let winners = b.seated(if is_everyone { Role::All } else { role.value });
                Eval::new(move |cx| {
                    let winners = winners(cx);
                    cx.win_match(winners);
                })
            }
            Verdict::Loss if b.judges_match => {
                b.quirk("a loss does not end a match", "give the others a `Win`");
                Eval::new(|_| {})
            }
            Verdict::Tie | Verdict::Abandon | Verdict::Crash => Eval::new(|cx| cx.finish()),
            Verdict::Win if role.is_team() => Eval::new(move |cx| {
                let team = who.eval(cx);
                cx.team_win(team);
            }),
            _ if role.is_team() => {
                b.quirk("a loss or a draw for a team does nothing", "give the other team a `Win`, or use `(result All Draw)`");
                Eval::new(|_| {})
            }
            Verdict::Loss if is_everyone && role.value != Role::All => {
                b.quirk(&format!("a loss for `{:?}` does nothing", role.value), "write `(result All Loss)`");
                Eval::new(|_| {})
            }
            Verdict::Draw => Eval::new(|cx| cx.draw()),
            Verdict::Win if is_everyone => Eval::new(|cx| cx.finish_with(Rank::place(1))),
            Verdict::Loss if is_everyone => Eval::new(move |cx| cx.finish_with(Rank::place(players))),
            Verdict::Win | Verdict::Loss => Eval::new(move |cx| {
                let player = who.player(cx);
                if verdict == Verdict::Win { cx.win(player) } else { cx.lose(player) }
            }),
        };
        Ok(Outcome { concerns, declare })
    }

    /// Ends the game and ranks everyone by score, whatever results came before.
    ///
    /// Example: `(byScore {(score P1 (count Pieces P1)) (score P2 (count Pieces P2))})`
    #[form("byScore")]
    fn by_score(b,
        /// Scores to set first.
        scores: Option<Vec<FinalScore>>,
        /// The lowest score wins.
        #[label("misere")] misere: Option<Bool>,
    ) -> Outcome {
        b.uses(Traits::SCORES);
        Ok(Outcome { concerns: None, declare: Eval::new(move |cx| {
            let lowest_wins = misere.eval_or(cx, false);
            for FinalScore(player, score) in scores.iter().flatten() {
                let (player, score) = (player.player(cx), score.eval(cx));
                cx.state.update_seat(player, |seat| seat.score = score);
            }
            cx.rank_all(|cx, a, b| {
                let order = cx.state.seat(a).score.cmp(&cx.state.seat(b).score);
                if lowest_wins { order.reverse() } else { order }
            });
        })})
    }

    /// A player's final score.
    ///
    /// Example: `(score P1 (count Pieces P1))`
    #[form("score")]
    fn final_score(b, role: Role, score: Int) -> FinalScore {
        Ok(FinalScore(b.player(role), score))
    }

    /// Ends the game and ranks everyone by payoff. A lone player wins with one above zero.
    ///
    /// Example: `(payoffs {(payoff P1 1.0) (payoff P2 0.5)})`
    #[form("payoffs")]
    fn payoffs(b, payoffs: Vec<Payoff>) -> Outcome {
        let players = b.players();
        Ok(Outcome { concerns: None, declare: Eval::new(move |cx| {
            let mut paid = [0.0f32; crate::limits::PLAYERS + 2];
            for Payoff(player, amount) in &payoffs {
                let (player, amount) = (player.player(cx), amount.eval(cx));
                paid.get_mut(player.index()).into_iter().for_each(|paid| *paid = amount + 0.0);
            }
            if players == 1 && paid[1] <= 0.0 {
                return cx.finish_with(Rank::UNDECIDED);
            }
            cx.rank_all(|_, a, b| paid[a.index()].total_cmp(&paid[b.index()]));
        })})
    }

    /// What a player gets at the end.
    ///
    /// Example: `(payoff P1 1.0)`
    #[form("payoff")]
    fn payoff(b, role: Role, amount: Float) -> Payoff {
        Ok(Payoff(b.player(role), amount))
    }
}
