//! Matches: a list of games, with rules for what follows each.

use std::mem::{replace, take};

use super::game::{Game, Players};
use super::prelude::*;
use super::rules::End;

pub struct Match {
    pub name: String,
    pub players: usize,
    pub subgames: Vec<Subgame>,
    end: Later<End>,
}

pub struct Subgame {
    pub name: At<String>,
    pub option: Option<At<String>>,
    next: Option<Later<Int>>,
    prize: Option<Later<Int>>,
}

pub struct Subgames(Vec<Subgame>);

kinds! { Subgame: "subgame", Subgames: "games" }

/// What a match adds to one of its games. It reads that game's last position, so it is lowered with that game's rules.
pub struct Sequel<'m> {
    pub whole: &'m Match,
    pub subgame: usize,
}

impl Sequel<'_> {
    /// Makes the rule that scores the game, tries the match's end rules, and gives the number of the next game.
    pub(super) fn lower(&self, b: &mut Builder) -> Lowered<()> {
        let (Subgame { name, next, prize, .. }, count) =
            (&self.whole.subgames[self.subgame], self.whole.subgames.len() as i32);
        if b.players() != self.whole.players {
            let message = format!("this game is for {}, and the match for {}", b.players(), self.whole.players);
            return Err(Diagnostic::error(Code::NoSuchPlayer, message).at(name.origin, "the players must be the same"));
        }
        b.stand_at(name.origin);
        let (origin, following) = (next.as_ref().map_or(name.origin, Later::origin), (self.subgame as i32 + 1) % count);
        let [next, prize] = [next, prize].map(|number| number.as_ref().map(|number| number.lower(b)).transpose());
        let (next, prize, missing) =
            (next?, prize?, format!("the games of the match are numbered from 0 to {}", count - 1));
        if next.as_ref().and_then(Int::as_constant).is_some_and(|next| !(0..count).contains(&next)) {
            return Err(Diagnostic::error(Code::InvalidValue, missing).at(origin, "no such game"));
        }
        let own_rules = take(&mut b.rules.end_rules);
        b.judges_match = true;
        let end = self.whole.end.lower(b);
        b.judges_match = false;
        b.match_rules = replace(&mut b.rules.end_rules, own_rules);
        let End(rules) = end?;
        let sequel = b.int(Reads::all(), move |cx| {
            cx.score_subgame(|cx| prize.as_ref().map(|prize| prize.eval(cx)));
            cx.judge_match(|cx| {
                for rule in &rules {
                    if !cx.state.is_over() && rule.test.eval(cx) {
                        rule.conclude.eval(cx);
                    }
                }
            });
            let next = next.eval_or(cx, following);
            if !(0..count).contains(&next) && !cx.state.is_over() {
                cx.fault(&origin, missing.clone());
            }
            next
        });
        b.program.sequel = Some(sequel);
        Ok(())
    }
}

ludemes! {
    /// Games that are played one after another. A win in one is a point, and in a match for two a draw is a point for each.
    ///
    /// Example: `(match "Best of three" (games (subgame "Dala")) (end (forEach Player if:(= (matchScore Player) 2) (result Player Win))))`
    #[form("match")]
    fn whole_match(_b,
        name: String,
        /// Two if left out.
        players: Option<Players>,
        games: Subgames,
        /// Tried after each game. All who then have a `Win` come first, and a `Loss` does nothing.
        end: Later<End>,
    ) -> Game {
        Ok(Game::Match(Match { name, players: players.map_or(2, |players| players.seats()), subgames: games.0, end }))
    }

    /// The games of a match, which begins with the first.
    ///
    /// Example: `(games {(subgame "Dala") (subgame "Dara")})`
    #[form("games")]
    fn games(_b, games: At<OneOrMany<Subgame>>) -> Subgames {
        let count = At { value: games.0.len() as i32, origin: games.origin };
        super::equipment::within("the number of games in a match", count, 1..=crate::limits::SUBGAMES)?;
        Ok(Subgames(games.value.0))
    }

    /// One game of a match.
    ///
    /// Example: `(subgame "Hex" "Board Size/9x9" next:0 result:2)`
    #[form("subgame")]
    fn subgame(_b,
        /// That of its file, without `.lud`.
        name: At<String>,
        /// One of its options.
        option: Option<At<String>>,
        /// The game after it, counted from 0. The following one, or else the first, if left out.
        #[label("next")] next: Option<Later<Int>>,
        /// The points for each winner, worked out in its last position. 1 if left out.
        #[label("result")] prize: Option<Later<Int>>,
    ) -> Subgame {
        Ok(Subgame { name, option, next, prize })
    }

    /// How many games of the match have been scored; 0 outside a match.
    ///
    /// Example: `(count Trials)`
    #[form("count Trials")]
    fn trials(b, #[ignored] _on: Option<SiteType>) -> Int {
        Ok(b.int(Reads::STATE | Reads::EFFECTS, |cx| cx.standing().map_or(0, |standing| standing.games)))
    }

    /// A player's points in the match; -1 outside a match.
    ///
    /// Example: `(matchScore Mover)`
    #[form("matchScore")]
    fn match_score(b, who: Role) -> Int {
        let who = b.player(who);
        Ok(b.int(Reads::STATE | Reads::EFFECTS, move |cx| {
            let player = who.player(cx);
            cx.standing().map_or(-1, |standing| standing.score(player))
        }))
    }
}
