//! Finds how far to trust what was learnt, by simultaneous perturbation (SPSA; Spall, 1992) in games of short searches.

use std::sync::Arc;

use super::Style;
use super::sparring::Sparring;
use crate::engine::{Played, Rules};
use crate::search::evaluation::{Perturbation, Trust};
use crate::search::sandbox::Sandbox;
use crate::search::{Budget, Evaluation};
use crate::state::Chance;

/// How far each of two rivals is from the trust so far.
const SPREAD: f32 = 0.4;
/// How far a pair of games moves the trust towards a rival that wins both.
const STEP: f32 = 0.12;
/// After so many pairs the searches are twice as long, and the steps are less by the square root of that.
const SETTLING_PAIRS: f32 = 30.0;
const FIRST_NODES: f32 = 60.0;

/// For two players. It can be left off and taken up again.
pub struct Tuning<'a, 'r> {
    prior: &'a Evaluation,
    learnt: Evaluation,
    start: Sandbox<'r>,
    chance: Chance,
    trust: Trust,
    pairs: u64,
}

impl<'a, 'r> Tuning<'a, 'r> {
    pub fn new(prior: &'a Evaluation, learnt: Evaluation, rules: &'r Rules) -> Played<Self> {
        let start = Sandbox::at_start(rules, 0)?;
        Ok(Self { prior, learnt, start, chance: Chance::seeded(0), trust: Trust::AT_FIRST, pairs: 0 })
    }

    /// As far as it has got.
    pub fn evaluation(&self) -> Arc<Evaluation> {
        self.blend(self.trust)
    }

    fn blend(&self, trust: Trust) -> Arc<Evaluation> {
        self.prior.trusting(&self.learnt, trust, &self.start).into()
    }

    /// A fault ends it too, and is left for play to find.
    pub fn play_until_halt(&mut self, sparring: &Sparring<'_>) {
        while self.play_pair(sparring).unwrap_or(false) {}
    }

    /// False after the halt. The prior judges a game that is too long.
    fn play_pair(&mut self, sparring: &Sparring<'_>) -> Played<bool> {
        let (perturbation, age) = (Perturbation::random(&mut self.chance), 1.0 + self.pairs as f32 / SETTLING_PAIRS);
        let rivals = [-SPREAD, SPREAD].map(|distance| self.blend(self.trust.moved(perturbation, distance)));
        let budget = Budget::Nodes((FIRST_NODES * age) as u64);
        let payoff = |seat: usize| {
            let mut searches = rivals.each_ref().map(|rival| Style::AlphaBeta.search(rival, budget, self.pairs));
            sparring.play(&mut searches, budget, seat, self.pairs).map(|end| Some(end?.payoffs(self.prior).0[seat]))
        };
        let Some((first, second)) = payoff(0)?.zip(payoff(1)?) else { return Ok(false) };
        self.trust = self.trust.moved(perturbation, STEP * (first + second - 1.0) / age.sqrt());
        self.pairs += 1;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Halt;
    use crate::search::evaluation::Mobility;

    /// Each disc scores the number of its site. With a negative sign, the lower score wins.
    fn harvest(sign: i32) -> crate::Game {
        crate::Game::from_text(&format!(
            r#"(game "T" (players 2) (equipment {{(board (square 5)) (piece "Disc" Neutral)}})
               (rules (start (place "Disc0" (sites Board)))
                 (play (move Remove (sites Occupied by:All) (then (addScore Mover (last To)))))
                 (end (if (no Moves Next) (byScore {{(score P1 (* {sign} (score P1))) (score P2 (* {sign} (score P2)))}})))))"#
        ))
        .unwrap()
    }

    #[test]
    fn a_lesson_is_kept_if_it_wins_games_and_dropped_if_it_loses_them() {
        let believes_in_points = |sign| {
            let game = harvest(sign);
            let (prior, sparring) = (
                Evaluation::plain(game.rules()),
                Sparring { rules: game.rules(), halt: Halt::default(), choices: 200 },
            );
            // The prior says that points are good, and the lesson that they are bad.
            let mut tuning = Tuning::new(&prior, prior.scaled(-0.7), game.rules()).unwrap();
            (0..20).for_each(|_| assert!(tuning.play_pair(&sparring).unwrap()));
            let mut sandbox = Sandbox::at_start(game.rules(), 0).unwrap();
            sandbox.survey().unwrap();
            sandbox.play_surveyed(20).unwrap();
            sandbox.mobility = Mobility::new(0);
            sandbox.payoffs(&tuning.evaluation()).0[0] > 0.5
        };
        assert_eq!([1, -1].map(believes_in_points), [true, false]);
    }
}
