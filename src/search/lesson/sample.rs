//! What a few random games are like.

use crate::engine::{Cx, Played, Rules};
use crate::search::mcts::FEWEST_PLACEMENTS;
use crate::search::sandbox::Sandbox;
use crate::state::Plane;

const SAMPLED_GAMES: u32 = 12;
const SAMPLED_MOVES: usize = 600;
/// Playouts teach little unless more than one random game in so many is decided.
const GAMES_PER_DECIDED_GAME: u32 = 3;

#[derive(Default)]
pub struct Sample {
    games: u32,
    decided: u32,
    choices: u32,
    /// The choices in which most moves were onto empty sites, and there were enough such moves for GRAVE.
    placings: u32,
    /// Those that added to the stacks of the board.
    drops: u32,
    /// The games that ended with other numbers of occupied sites than they began with.
    reshaped: u32,
    legal_moves: usize,
}

/// The pieces on the board, in a game with stacks.
fn count_stacked(cx: &Cx<'_>) -> usize {
    let (space, pieces) = (cx.rules.layout.own_space(), &cx.state.pieces);
    let sites = cx.equipment().board().sites().take_while(|_| pieces.is_stacking());
    sites.map(|site| pieces.stack(space.slot(site)).len()).sum()
}

fn is_decided(Sandbox { cx, seating, .. }: &Sandbox<'_>) -> bool {
    cx.state.is_over() && !seating.payoffs(cx).is_even(cx.equipment().players)
}

/// What [`Sample::is_decisive`] says, for a caller with no clock to stop it. A playout lists no moves, so in a slow game
/// it takes a small share of the time.
pub fn has_decisive_playouts(rules: &Rules) -> bool {
    let play = |seed: u32| -> Played<bool> {
        let mut sandbox = Sandbox::at_start(rules, seed.into())?;
        sandbox.play_randomly(SAMPLED_MOVES)?;
        Ok(is_decided(&sandbox))
    };
    // A fault is left for play to find.
    let mut decided = (0..SAMPLED_GAMES).map_while(|seed| play(seed).ok()).filter(|&is_decided| is_decided);
    decided.nth((SAMPLED_GAMES / GAMES_PER_DECIDED_GAME) as usize).is_some()
}

impl Sample {
    pub fn take(rules: &Rules, is_late: impl Fn() -> bool) -> Self {
        let mut sample = Self::default();
        // A fault is left for play to find.
        while sample.games < SAMPLED_GAMES && !is_late() && sample.add_game(rules, &is_late).is_ok() {}
        sample
    }

    fn add_game(&mut self, rules: &Rules, is_late: impl Fn() -> bool) -> Played<()> {
        let mut sandbox = Sandbox::at_start(rules, self.games.into())?;
        let occupied = |cx: &Cx<'_>| cx.state.pieces.plane(Plane::OCCUPIED, rules.layout.own_space()).len();
        let at_first = occupied(&sandbox.cx);
        self.games += 1;
        for _ in (0..SAMPLED_MOVES).take_while(|_| !is_late()) {
            if sandbox.is_over() {
                self.decided += u32::from(is_decided(&sandbox));
                break;
            }
            let (moves, mut placements) = (sandbox.survey()?, 0);
            sandbox.each_placement(|placement| placements += usize::from(placement.is_some()));
            self.choices += u32::from(moves > 1);
            self.placings += u32::from(placements >= FEWEST_PLACEMENTS && 3 * placements > 2 * moves);
            let (has_choice, pieces) = (moves > 1, count_stacked(&sandbox.cx));
            self.legal_moves += moves - usize::from(moves == 1);
            let picked = sandbox.cx.chance.pick(moves);
            sandbox.play_surveyed(picked)?;
            self.drops += u32::from(has_choice && count_stacked(&sandbox.cx) > pieces);
        }
        self.reshaped += u32::from(occupied(&sandbox.cx) != at_first);
        Ok(())
    }

    /// The mean number of moves to choose from.
    pub fn branching(&self) -> f64 {
        self.legal_moves as f64 / f64::from(self.choices.max(1))
    }

    pub fn is_decisive(&self) -> bool {
        GAMES_PER_DECIDED_GAME * self.decided > self.games
    }

    /// Whether random play neither adds nor takes pieces, and seldom decides the game.
    pub fn may_be_race(&self) -> bool {
        self.reshaped == 0 && !self.is_decisive()
    }

    /// Whether the game is mostly one of filling a board, where a piece's worth depends on all the others.
    pub fn is_of_placement(&self) -> bool {
        3 * self.placings > 2 * self.choices
    }

    /// Whether it is one of filling stacks, as Connect Four is.
    pub fn is_of_dropping(&self) -> bool {
        10 * self.drops > 9 * self.choices
    }
}

#[cfg(test)]
mod tests {
    use super::{Sample, has_decisive_playouts};

    #[test]
    fn playouts_and_listed_games_agree_on_whether_a_game_is_decisive() {
        for (moves, result, expected) in [(9, "Win", true), (9, "Draw", false), (900, "Win", false)] {
            let text = format!(
                r#"(game "T" (players 2) (equipment {{(board (square 3)) (piece "Disc" Each)}})
                   (rules (play (move Add (to (sites Board)))) (end (if (= {moves} (count Moves)) (result Mover {result})))))"#
            );
            let game = crate::Game::from_text(&text).unwrap();
            let found = [has_decisive_playouts(game.rules()), Sample::take(game.rules(), || false).is_decisive()];
            assert_eq!(found, [expected; 2], "{result} after {moves}");
        }
    }

    #[test]
    fn a_game_is_not_one_of_placement_if_most_of_its_moves_are_others() {
        let is_of_placement = |others: &str| {
            let text = format!(
                r#"(game "T" (players 2) (equipment {{(board (square 6)) (piece "Disc" Each (move Slide))}})
                   (rules (start {{(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))}})
                     (play (or (move Add (to (sites Empty))) {others}))
                     (end (if (= 8 (count Moves)) (result Mover Win)))))"#
            );
            Sample::take(crate::Game::from_text(&text).unwrap().rules(), || false).is_of_placement()
        };
        assert_eq!(["(move Pass)", "(forEach Piece)"].map(is_of_placement), [true, false]);
    }

    #[test]
    fn only_a_game_that_keeps_adding_to_stacks_is_one_of_dropping() {
        let is_of_dropping = |start: &str, play: &str| {
            let text = format!(
                r#"(game "T" (players 2) (equipment {{(board (square 3)) (piece "Disc" Each)}})
                   (rules {start} (play {play}) (end (if (= 8 (count Moves)) (result Mover Win)))))"#
            );
            Sample::take(crate::Game::from_text(&text).unwrap().rules(), || false).is_of_dropping()
        };
        assert!(is_of_dropping("", "(move Add (to (sites Board)) stack:True)"));
        assert!(!is_of_dropping("", "(move Add (to (sites Empty)))"));
        let stacks = r#"(start (place Stack items:{"Disc1" "Disc2"} 0))"#;
        assert!(!is_of_dropping(stacks, "(move (from (sites Occupied by:All)) (to (sites Empty)))"));
    }
}
