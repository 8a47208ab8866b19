use super::endings::Endings;
use super::pips::Pips;
use super::shape::{Contacts, Shape};
use super::{EVERY_PLACE, Evaluation, Feature, Place, Restlessness};
use crate::board::{Relation, Site};
use crate::equipment::Piece;
use crate::search::sandbox::Sandbox;

fn built_in(name: &str) -> crate::Game {
    crate::Loader::new().load("game", crate::built_in(name).unwrap()).unwrap()
}

fn game(equipment: &str, rules: &str) -> crate::Game {
    crate::Game::from_text(&format!(r#"(game "T" (players 2) (equipment {{{equipment}}}) (rules {rules}))"#)).unwrap()
}

/// Pieces step, and take by stepping.
fn skirmish(start: &str, result: &str) -> crate::Game {
    game(
        r#"(board (square 6)) (piece "Disc" Each (move Step (to if:(not (is Friend (who at:(to)))) (apply (remove (to))))))"#,
        &format!("(start {{{start}}}) (play (forEach Piece)) (end (if (no Pieces Next) (result Mover {result})))"),
    )
}

fn after<'g>(game: &'g crate::Game, moves: &str) -> Sandbox<'g> {
    let (mut play, mut sandbox) = (game.start(0).unwrap(), Sandbox::at_start(game.rules(), 0).unwrap());
    moves.split_whitespace().for_each(|text| play.apply(text).unwrap());
    sandbox.cx.copy_from(play.cx());
    sandbox
}

fn prior(game: &crate::Game) -> Evaluation {
    Evaluation::prior(game.rules(), || false)
}

fn endings(game: &crate::Game) -> Endings {
    let mut endings = Endings::new(&after(game, "").cx);
    for seed in 0..40 {
        let mut sandbox = Sandbox::at_start(game.rules(), seed).unwrap();
        sandbox.cx.play_out().unwrap();
        endings.add(&sandbox, &sandbox.seating.payoffs(&sandbox.cx));
    }
    endings
}

#[test]
fn seeds_count_for_the_keeper_of_their_store() {
    let game = built_in("kalah");
    let (prior, slots) = (prior(&game), game.rules().layout.slots);
    let worth = |side: usize, site: usize| prior.weights[prior.place(Feature::Seed, side * slots + site)];
    assert_eq!([worth(0, 13), worth(0, 0), worth(1, 13), worth(1, 0)], [0.1, 0.0, 0.0, 0.1]);
    assert!(worth(0, 6) > 0.0 && worth(1, 6) == 0.0);
}

#[test]
fn pips_count_every_piece_along_its_own_track_and_blots_only_those_alone() {
    let with_tracks = |looped: &str| {
        game(
            &format!(
                r#"(board (rectangle 1 4) {{(track "Track1" {{0 1 2 3}} {looped} P1) (track "Track2" {{3 2 1 0}} P2)}})
                   (piece "Disc" Each) (hand Each) (dice num:1)"#
            ),
            r#"(start {(place Stack "Disc1" 0 count:2) (place Stack "Disc2" 1) (place Stack "Disc2" (handSite P2))})
               (play (move Pass (then (roll)))) (end (if (is Full) (result Mover Win)))"#,
        )
    };
    assert!(Pips::of(with_tracks("loop:True").rules()).is_none());
    let game = with_tracks("");
    let amounts = |feature, number| {
        let mut only = Evaluation { pips: Pips::of(game.rules()).map(Into::into), ..Evaluation::blank(game.rules()) };
        let place = only.place(feature, number);
        only.weights[place] = 100.0;
        let strengths = only.strengths(&after(&game, ""));
        [0, 1].map(|side| strengths[side].round())
    };
    // Of five steps, Player 1's pair have four left each. Player 2's blot has two, and the piece in hand all.
    assert_eq!([amounts(Feature::Pips, 0), amounts(Feature::Pips, 1)], [[160.0, 140.0], [128.0, 116.0]]);
    assert_eq!([amounts(Feature::Blot, 0), amounts(Feature::Blot, 1)], [[0.0, 30.0], [0.0, 60.0]]);
}

#[test]
fn windows_count_until_they_are_blocked() {
    let game = built_in("tic_tac_toe");
    let counts = prior(&game).lines.unwrap().count(&after(&game, "b2 a1 b1").cx);
    // Player 1 has column b nearly full, and one piece in row 2 and on the diagonal from a3. Player 2 has column a.
    assert_eq!([&counts[1..4], &counts[9..12]], [[2, 1, 0], [1, 0, 0]]);
}

#[test]
fn a_line_that_the_set_up_makes_is_no_window() {
    let rules = r#"(start (place "Disc1" (sites Bottom))) (play (move Add (to (sites Empty))))
                   (end (if (is Line 3 Orthogonal) (result Mover Win)))"#;
    let game = game(r#"(board (square 3)) (piece "Disc" Each)"#, rules);
    assert_eq!(prior(&game).lines.unwrap().count(&after(&game, "").cx)[1..4], [3, 0, 0]);
}

#[test]
fn unequal_armies_start_level() {
    let game = skirmish(r#"(place "Disc1" (sites Bottom)) (place "Disc2" 35)"#, "Win");
    assert!((prior(&game).estimate(&after(&game, "")).0[0] - 0.5).abs() < 1e-6);
}

#[test]
fn endings_tell_a_war_from_a_rout_and_from_giving_away() {
    let even = r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))"#;
    let rout = r#"(place "Disc1" (expand (sites Bottom) steps:3)) (place "Disc2" 35)"#;
    let kinds = [(even, "Win"), (even, "Loss"), (rout, "Win")].map(|(start, result)| endings(&skirmish(start, result)));
    assert_eq!(kinds.each_ref().map(Endings::are_of_war), [true, false, true]);
    assert_eq!(kinds.each_ref().map(Endings::are_one_sided), [false, false, true]);
}

#[test]
fn captures_that_decide_nothing_make_no_war() {
    let game = game(
        r#"(board (square 4)) (piece "Disc" Each)"#,
        r#"(start {(place "Disc1" (sites Phase 0)) (place "Disc2" (sites Phase 1))})
           (play (move Remove (sites Occupied by:All)))
           (end (if (= 8 (count Moves)) (if (is Even (last To)) (result P1 Win)) (result P2 Win)))"#,
    );
    assert!(!endings(&game).are_of_war());
}

#[test]
fn what_a_war_teaches_keeps_the_order_of_pieces() {
    let game = built_in("chess");
    let (prior, rules) = (prior(&game), game.rules());
    let named = |name| rules.equipment.piece_types().find(|(_, piece)| piece.stem == name).unwrap().0;
    let worth = |of: &Evaluation, kind: Piece| of.weights[of.material(kind, Place::OnBoard)];
    let mut learnt = Evaluation::plain(rules);
    let tempered = learnt.clone().tempered(&prior, rules).unwrap();
    assert!(worth(&tempered, named("Queen")) > 3.0 * worth(&tempered, named("Pawn")));

    for place in EVERY_PLACE.map(|place| prior.material(named("Pawn"), place)) {
        learnt.weights[place] = -0.1;
    }
    assert!(learnt.tempered(&prior, rules).is_none());
}

/// The evaluation that is used after so many choices in one position, if it is not the usual one.
fn urged_after(choices: usize, usual: &Evaluation, position: &Sandbox<'_>) -> Option<Evaluation> {
    let mut restlessness = Restlessness::default();
    (0..choices).for_each(|_| restlessness.note(usual, position));
    restlessness.urged(usual, position)
}

#[test]
fn an_idle_side_comes_to_want_to_close_in() {
    let game = skirmish(r#"(place "Disc1" coord:"C3") (place "Disc2" coord:"F6")"#, "Win");
    let (prior, start) = (prior(&game), after(&game, ""));
    assert!(urged_after(4, &prior, &start).is_none());
    let values = |of: &Evaluation| ["c3-d4", "c3-b2"].map(|step| of.estimate(&after(&game, step)).0[0]);
    let ([near, far], [calm_near, calm_far]) = (values(&urged_after(6, &prior, &start).unwrap()), values(&prior));
    assert!(near > far && calm_near == calm_far);
}

#[test]
fn the_wish_to_close_in_leaves_a_level_game_level() {
    let game = skirmish(r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))"#, "Win");
    let (prior, start) = (prior(&game), after(&game, ""));
    let urged = urged_after(20, &prior, &start).unwrap();
    assert!((urged.estimate(&start).0[0] - 0.5).abs() < 1e-5);
}

#[test]
fn a_move_is_worth_less_where_the_commonest_piece_is_weak() {
    let worth_of_moves = |game| {
        let prior = prior(&game);
        prior.weights[prior.place(Feature::Mobility, 0)]
    };
    let even = skirmish(r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))"#, "Win");
    assert_eq!(worth_of_moves(even), 0.08);
    let in_chess = worth_of_moves(built_in("chess"));
    assert!((0.02..0.04).contains(&in_chess), "{in_chess}");
}

#[test]
fn a_piece_is_told_apart_by_how_high_it_stands() {
    let game = game(
        r#"(board (square 3)) (piece "Disc" Each) (piece "Square" Neutral)"#,
        r#"(start (place Stack "Square0" 0 count:2)) (play (move Add (to (sites Board)) stack:True))
           (end (if (= 9 (count Moves)) (result Mover Win)))"#,
    );
    let mut climber = Evaluation::blank(game.rules());
    let two_up = climber.place(Feature::Height, climber.namesakes[1] * super::HEIGHTS + 2);
    climber.weights[two_up] = 1.0;
    assert_eq!(["a1", "b1"].map(|site| climber.strengths(&after(&game, site))[0]), [1.0, 0.0]);
}

/// A king steps, and may leave a wall where it stood.
fn trails(directions: &str, then: &str) -> crate::Game {
    game(
        &format!(
            r#"(board (square 5)) (piece "Square" Each)
               (piece "King" Each (move Step {directions} (to if:(is Empty (to))) {then}))"#
        ),
        r#"(start {(place "King1" coord:"A1") (place "King2" coord:"E5")}) (play (forEach Piece))
           (end (if (no Moves Next) (result Mover Win)))"#,
    )
}

const WALL: &str = r#"(then (add (piece (id "Square" Mover)) (to (last From))))"#;

#[test]
fn territory_is_what_the_pieces_that_move_reach_first() {
    let territory = |game: &crate::Game, moves| Some(prior(game).territory?.count(&after(game, moves).cx));
    // The long diagonal is as near to one as to the other.
    assert_eq!(territory(&trails("Orthogonal", WALL), ""), Some([9, 9]));
    assert_eq!(territory(&trails("Orthogonal", WALL), "a1-b1"), Some([12, 10]));
    // Player 2 is first to d4, d5, e4, c5 and e3. Both come to b5, e2, c4 and d3 at once.
    assert_eq!(territory(&trails("All", WALL), "a1-b2"), Some([13, 5]));
    assert_eq!(territory(&trails("All", ""), ""), None);
}

#[test]
fn shapes_are_learnt_unless_pieces_are_only_taken() {
    let war = skirmish(r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Row 1))"#, "Win");
    let touches = [war, trails("All", WALL), trails("Orthogonal", "")].map(|game| prior(&game).touch);
    assert_eq!(touches, [None, Some(Relation::All), Some(Relation::Orthogonal)]);
}

#[test]
fn sites_that_mirror_each_other_share_a_ring() {
    let game = trails("All", "");
    let shape = Shape::of(game.rules(), Relation::All).unwrap();
    let ring = |site| shape.ring(Site(site)).unwrap();
    assert_eq!([0, 4, 20, 24].map(ring), [ring(0); 4]);
    assert_eq!([1, 3, 5, 9, 15, 19, 21, 23].map(ring), [ring(1); 8]);
    assert!([12, 7, 6, 2, 1, 0].map(ring).is_sorted_by(|inner, outer| inner < outer));
}

#[test]
fn contacts_tell_what_each_side_touches() {
    let game = skirmish(r#"(place "Disc1" {"A1" "A2" "F6"}) (place "Disc2" coord:"B1")"#, "Win");
    let contacts = Shape::of(game.rules(), Relation::Orthogonal).unwrap().contacts(&after(&game, "").cx);
    let first = Contacts { alone: 1, engaged: 1, enclosed: 1, liberties: 4 };
    assert_eq!(contacts, [first, Contacts { alone: 1, engaged: 1, enclosed: 0, liberties: 2 }]);
}

#[test]
fn a_piece_that_nobody_owns_counts_for_the_player_whom_its_state_names() {
    let game = game(
        r#"(board (square 3)) (piece "Disc" Neutral)"#,
        r#"(play (move Add (piece "Disc0" state:(mover)) (to (sites Empty)))) (end (if (is Full) (result Mover Win)))"#,
    );
    let shape = Shape::of(game.rules(), Relation::All).map(Into::into);
    let mut marking = Evaluation { shape, ..Evaluation::blank(game.rules()) };
    let mark = marking.place(Feature::Mark, 0);
    marking.weights[mark] = 1.0;
    assert_eq!(marking.strengths(&after(&game, "a1 b1 c1"))[..2], [2.0, 1.0]);
}
