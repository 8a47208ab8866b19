use super::{DEEP, Depth, Descent, Sandbox, Table, Value, Window};
use crate::Game;
use crate::search::{Budget, Evaluation, Halt, Meter};

/// Too far apart for a capture to be in sight.
fn armies(first: &str, second: &str) -> Game {
    Game::from_text(&format!(
        r#"(game "T" (players 2)
            (equipment {{(board (square 8)) (piece "Disc" Each (move Step (to if:(not (is Friend (who at:(to)))) (apply (remove (to))))))}})
            (rules (start {{(place "Disc1" {{{first}}}) (place "Disc2" {{{second}}})}}) (play (forEach Piece))
                (end (if (no Pieces Next) (result Mover Win)))))"#
    ))
    .unwrap()
}

/// The value of the first position to its mover, and how many moves were made to find it.
fn search(game: &Game, depth: Depth, window: Window, is_repeated: bool) -> (Value, u64) {
    let (play, table) = (game.start(0).unwrap(), Table::new(1 << 10));
    let sandbox = Sandbox::new(play.cx(), 0, Meter::start(Budget::Nodes(1 << 20), &Halt::default()));
    // An evaluation takes its own game's set-up to be fair.
    let (evaluation, past) = (Evaluation::prior(armies("0 1", "62 63").rules(), || false), [sandbox.loose_key()]);
    let mut descent = Descent::new(sandbox, Some(&evaluation), &table, &past[..is_repeated.into()], 0);
    let value = descent.value_of_choice(1, depth, window).ok().unwrap();
    (value, descent.nodes)
}

fn at_a_glance(game: &Game) -> Value {
    search(game, 0, Window::OPEN, false).0
}

#[test]
fn repeating_a_position_halves_a_lead_and_leaves_a_deficit() {
    let (ahead, behind) = (armies("0 1 2", "63"), armies("0", "61 62 63"));
    let (lead, deficit) = (at_a_glance(&ahead), at_a_glance(&behind));
    assert!(lead > 0.55 && deficit < 0.45, "{lead} {deficit}");
    assert_eq!(search(&ahead, 2, Window::OPEN, true), (0.5 + (lead - 0.5) / 2.0, 0));
    assert_eq!(search(&behind, 2, Window::OPEN, true), (deficit, 0));
    assert!(search(&ahead, 2, Window::OPEN, false).0 > 0.5 + 0.75 * (lead - 0.5));
}

#[test]
fn a_lead_is_taken_on_trust_only_if_it_is_far_past_the_window_and_the_horizon_is_near() {
    let ahead = armies("0 1 2", "63");
    let (lead, up_to) = (at_a_glance(&ahead), |high| Window { low: 0.1, high });
    assert_eq!(search(&ahead, DEEP, up_to(0.3), false), (lead, 0));
    assert!(search(&ahead, DEEP + 1, up_to(0.3), false).1 > 0);
    assert!(search(&ahead, DEEP, up_to(lead - 0.01), false).1 > 0);
}
