//! A short match that may overturn the search that the rules suggest. It is a sequential test.

use super::sparring::Sparring;
use crate::engine::Played;
use crate::search::{Budget, Search};

/// Rules out luck in a handful of games.
const LEAST_LEAD: f32 = 2.0;
/// A lead of so many standard errors, either way, ends the match early.
const DECISIVE_Z_SCORE: f32 = 3.0;

pub struct Challenge<'r> {
    pub usual: Sparring<'r>,
    /// Serves while the challenger leads. Its halt is later, since it takes more games to overturn a choice than to keep it.
    pub extended: Sparring<'r>,
    pub budget: Budget,
}

/// How far the challenger is ahead. A win is half a point.
#[derive(Default)]
struct Lead {
    points: f32,
    games: usize,
}

impl Lead {
    fn standard_error(&self) -> f32 {
        0.5 * (self.games as f32).sqrt()
    }

    fn is_settled(&self) -> bool {
        self.points.abs() > DECISIVE_Z_SCORE * self.standard_error()
    }

    fn is_a_win(&self) -> bool {
        self.points > self.standard_error().max(LEAST_LEAD)
    }
}

impl Challenge<'_> {
    /// The second search is the challenger, and takes each seat in turn.
    pub fn is_won_by_challenger(&self, mut searches: [Box<dyn Search>; 2]) -> Played<bool> {
        let (players, mut lead) = (self.usual.rules.equipment.players, Lead::default());
        while !lead.is_settled() {
            let sparring = if lead.points > 0.0 { &self.extended } else { &self.usual };
            let (seat, opening) = (lead.games % players, (lead.games / players) as u64);
            let Some(end) = sparring.play(&mut searches, self.budget, seat, opening)? else { break };
            lead.points += if end.is_over() { end.seating.payoffs(&end.cx).0[seat] - 0.5 } else { 0.0 };
            lead.games += 1;
        }
        Ok(lead.is_a_win())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Cx;
    use crate::search::{Halt, Meter, Thought};

    /// Takes the highest site or the lowest, and requests a halt when its second game begins.
    struct Picker {
        is_greedy: bool,
        halt: Halt,
        moves_played: i32,
    }

    impl Search for Picker {
        fn think(&mut self, cx: &Cx<'_>, _: Meter) -> Played<Thought> {
            if std::mem::replace(&mut self.moves_played, cx.moves_played()) > cx.moves_played() {
                self.halt.request();
            }
            let (moves, sign) = (cx.list.all(), if self.is_greedy { 1 } else { -1 });
            Ok(Thought::of((0..moves.len()).max_by_key(|&index| sign * moves[index].to.0).unwrap(), moves.len()))
        }
    }

    /// Each disc scores the number of its site. The usual time ends in the second game.
    fn is_won(is_greedy: [bool; 2], is_extended: bool) -> bool {
        let game = crate::Game::from_text(
            r#"(game "T" (players 2) (equipment {(board (square 6)) (piece "Disc" Neutral)})
               (rules (start (place "Disc0" (sites Board)))
                 (play (move Remove (sites Occupied by:All) (then (addScore Mover (last To)))))
                 (end (if (no Moves Next) (byScore)))))"#,
        )
        .unwrap();
        let halt = Halt::default();
        let until = |halt| Sparring { rules: game.rules(), halt, choices: 200 };
        let extended = until(if is_extended { Halt::default() } else { halt.clone() });
        let searches =
            is_greedy.map(|is_greedy| Box::new(Picker { is_greedy, halt: halt.clone(), moves_played: 0 }) as _);
        Challenge { usual: until(halt), extended, budget: Budget::Nodes(1) }.is_won_by_challenger(searches).unwrap()
    }

    #[test]
    fn a_challenger_that_leads_is_given_the_games_to_prove_it() {
        assert!(is_won([false, true], true));
        assert!(!is_won([false, true], false));
    }

    #[test]
    fn a_challenger_that_loses_overturns_nothing() {
        assert!(!is_won([true, false], true));
    }
}
