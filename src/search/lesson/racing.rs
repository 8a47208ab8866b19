//! Finds out whether a game is a race, by playing it as one.

use std::sync::Arc;

use super::Style;
use super::sparring::Sparring;
use crate::engine::Played;
use crate::search::evaluation::Race;
use crate::search::sandbox::Sandbox;
use crate::search::{Budget, Evaluation};

/// A straggler can block a goal for good, so one game is not enough to rule a race out.
const ATTEMPTS: u64 = 4;
const BUDGET: Budget = Budget::Nodes(150);

/// The evaluation for a race, if some game before the halt was won as one.
pub fn as_race(prior: &Evaluation, sparring: &Sparring<'_>) -> Played<Option<Evaluation>> {
    let Some(race) = Race::of(prior, &Sandbox::at_start(sparring.rules, 0)?) else { return Ok(None) };
    let racer = Arc::new(race.evaluation.clone());
    for opening in 0..ATTEMPTS {
        let mut searches = [0, 1].map(|seed| Style::AlphaBeta.search(&racer, BUDGET, seed));
        let Some(end) = sparring.play(&mut searches, BUDGET, 0, opening)? else { break };
        if race.is_borne_out_by(&end) {
            return Ok(Some(race.evaluation));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Halt;

    #[test]
    fn a_game_is_a_race_only_if_getting_across_wins_it() {
        let is_race = |end: &str| {
            let game = crate::Game::from_text(&format!(
                r#"(game "T" (players 2)
                     (equipment {{(board (square 6)) (piece "Disc" Each (move Step (to if:(is Empty (to)))))
                                  (regions P1 {{0 1 6}}) (regions P2 {{35 34 29}})}})
                     (rules (start {{(place "Disc1" (sites P1)) (place "Disc2" (sites P2))}}) (play (forEach Piece))
                       (end (if {end}))))"#
            ))
            .unwrap();
            let sparring = Sparring { rules: game.rules(), halt: Halt::default(), choices: 60 };
            as_race(&Evaluation::plain(game.rules()), &sparring).unwrap().is_some()
        };
        assert!(is_race("(= (sites Next) (sites Occupied by:Mover)) (result Mover Win)"));
        assert!(!is_race("(no Moves Next) (result Mover Win)"));
        assert!(!is_race("(is In (last To) (sites Centre)) (result Mover Win)"));
    }
}
