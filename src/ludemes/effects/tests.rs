use crate::ludemes::prelude::*;
use crate::ludemes::start::tests::{DISCS, begin, compiled, description, picture, rules};

const ROW: &str = r#"(board (rectangle 1 6)) (piece "Disc" Each (flips 1 2)) (piece "King" Each)"#;
const TAKE_ENEMY: &str = "if:(is Enemy (who at:(to))) (apply (set State at:(to) 9))";

/// Applies every move of `play`, as a consequence would.
fn apply_all(cx: &mut Cx<'_>) {
    let mark = cx.list.mark();
    cx.list_play_moves();
    cx.apply_since(mark);
}

fn after(equipment: &str, start: &str, effect: &str) -> String {
    let rules = rules(equipment, start, effect);
    let mut cx = begin(&rules);
    apply_all(&mut cx);
    picture(&cx)
}

fn scores(effect: &str) -> [i32; 2] {
    let rules = rules(DISCS, "(set Score Each 10)", effect);
    let mut cx = begin(&rules);
    apply_all(&mut cx);
    [1, 2].map(|player| cx.state.seat(Player(player)).score)
}

#[test]
fn scores_change_for_every_player_of_a_role() {
    assert_eq!(scores("(addScore All 2)"), [12, 12]);
    assert_eq!(scores("(addScore {Mover Next} {1 -1})"), [11, 9]);
    assert_eq!(scores("(set Score NonMover 3)"), [10, 3]);
}

#[test]
fn variables_and_lists_are_read_back() {
    assert_eq!(scores(r#"(set Var "A" 4 (then (set Score P1 (var "A"))))"#), [4, 10]);
    let count = "(set Score P1 (size Array (values Remembered \"L\")))";
    assert_eq!(scores(&format!(r#"(remember Value "L" 4 (then {count}))"#)), [1, 10]);
    assert_eq!(scores(&format!(r#"(remember Value "L" 4 (then (forget Value All (then {count}))))"#)), [0, 10]);
}

#[test]
fn a_consequence_that_never_runs_is_reported() {
    let effect = "(set Pending (then (addScore P1 1)))";
    assert_eq!(scores(effect), [10, 10]);
    assert_eq!(compiled(&description(DISCS, "", effect)).1, [(Code::Quirk, "(then (addScore P1 1))".into())]);
}

#[test]
fn a_vote_needs_more_than_half() {
    let rules = rules(DISCS, "", r#"(move Vote {"End" "On"})"#);
    for (votes, decided) in [([1, 1], 1), ([0, 1], -1)] {
        let mut cx = begin(&rules);
        for vote in votes {
            let head = cx.legal_moves().unwrap()[vote];
            cx.play_listed(head).unwrap();
        }
        assert_eq!(cx.get(Register::Decided), decided);
    }
}

#[test]
fn pieces_change_where_they_stand() {
    let start = r#"(place "Disc1" 0 state:1) (place "King2" 1)"#;
    for (effect, expected) in [
        ("(flip 0)", "0:Disc1s2 1:King2"),
        ("(set Value at:1 7)", "0:Disc1s1 1:King2v7"),
        ("(set State at:0 -1)", "0:Disc1s1 1:King2"),
        ("(set Count at:0 0)", "1:King2"),
        ("(set Rotation (to 1) previous:False)", "0:Disc1s1 1:King2r1"),
        (r#"(promote 0 (piece "King") Mover)"#, "0:King1 1:King2"),
        ("(swap Pieces 0 1)", "0:King2 1:Disc1s1"),
        ("(take Control of:Next by:Mover)", "0:Disc1s1 1:King1"),
        ("(claim (to 2) (then (set State at:(to) 5)))", "0:Disc1s1 1:King2 2:Disc1s5"),
    ] {
        assert_eq!(after(ROW, start, effect), expected, "{effect}");
    }
}

#[test]
fn a_flipped_stack_is_upside_down() {
    assert_eq!(after(ROW, r#"(place Stack items:{"Disc1" "King2"} 0 state:1)"#, "(flip 0)"), "0:King2s1/Disc1s2");
}

#[test]
fn rows_are_pushed_and_attracted() {
    let start = r#"(place "Disc1" {0 3}) (place "Disc2" {1 5})"#;
    assert_eq!(after(ROW, start, "(push (from 0) E)"), "1:Disc1 2:Disc2 3:Disc1 5:Disc2");
    assert_eq!(after(ROW, start, "(push (from 5) E)"), "0:Disc1 1:Disc2 3:Disc1 5:Disc2");
    assert_eq!(after(ROW, start, "(attract (from 0))"), "0:Disc1 1:Disc2 2:Disc1 3:Disc2");
}

#[test]
fn captures_by_position() {
    let start = r#"(place "Disc2" {0 2 3}) (place "Disc1" {1 4})"#;
    assert_eq!(
        after(ROW, start, &format!("(intervene (from 1) (to {TAKE_ENEMY}))")),
        "0:Disc2s9 1:Disc1 2:Disc2s9 3:Disc2 4:Disc1"
    );
    assert_eq!(
        after(ROW, start, &format!("(directional (from 1) E (to {TAKE_ENEMY}))")),
        "0:Disc2 1:Disc1 2:Disc2s9 3:Disc2s9 4:Disc1"
    );
    let surround = |gaps| {
        format!(
            "(surround (from 1) (between if:(is Enemy (who at:(between)))) (to if:(is Friend (who at:(to)))) except:{gaps})"
        )
    };
    assert_eq!(after(ROW, start, &surround(0)), "1:Disc1 2:Disc2 3:Disc2 4:Disc1");
    assert_eq!(after(ROW, start, &surround(1)), "1:Disc1 3:Disc2 4:Disc1");
}

#[test]
fn moves_are_picked_by_chance_or_along_a_track() {
    assert_eq!(after(DISCS, "", "(random (claim (to (sites Top))) num:1)"), "7:Disc1");
    assert_eq!(after(DISCS, "", "(random {0.0 1.0} {(claim (to 0)) (claim (to 1))})"), "1:Disc1");
    let (board, first) =
        (r#"(board (square 3) (track "T" {8 4 0}))"#, "(firstMoveOnTrack (claim (to (site) if:(is Empty (to)))))");
    assert_eq!(after(board, "(set P2 8)", first), "4:Ball11 8:Ball22");
}

#[test]
fn hiding_is_undone_without_a_trace() {
    let rules = rules(DISCS, "(set Hidden What at:4 to:All)", "(set Hidden What at:4 False to:All)");
    let mut cx = begin(&rules);
    assert_eq!(cx.state.hidden_masks()[&(Slot(4), 0)][1], PlayerSet::first(2));
    apply_all(&mut cx);
    assert!(cx.state.hidden_masks().is_empty());
}

/// The picture after the first legal move, under a meta rule.
fn after_first_move(meta: &str, equipment: &str, start: &str, play: &str) -> String {
    let text = description(equipment, start, play).replace("(rules ", &format!("(rules (meta {meta}) "));
    let rules = compiled(&text).0.unwrap();
    let mut cx = begin(&rules);
    let head = cx.legal_moves().unwrap()[0];
    cx.play_listed(head).unwrap();
    picture(&cx)
}

#[test]
fn marbles_fall_and_are_pinned() {
    let pyramid = |size| format!(r#"(board (square {size} pyramidal:True) use:Vertex) (piece "Ball" Each)"#);
    let claim_top = "(move Claim (to (sites Layer 1)))";
    assert_eq!(after_first_move("(swap)", &pyramid(2), "", claim_top), "2:Ball1");
    assert_eq!(
        after_first_move("(gravity)", &pyramid(2), r#"(place "Ball2" {0 1 3})"#, claim_top),
        "0:Ball2 1:Ball2 3:Ball2 4:Ball1"
    );
    let (start, exchange) = (r#"(place "Ball1" (sites Board)) (place "Ball1" 1 state:3)"#, "(move Swap Pieces 1 2)");
    let unmoved = picture(&begin(&rules(&pyramid(3), start, "(set Counter)")));
    assert_eq!(after_first_move("(pin SupportMultiple)", &pyramid(3), start, exchange), unmoved);
    assert_ne!(after_first_move("(swap)", &pyramid(3), start, exchange), unmoved);
}

#[test]
fn automove_plays_every_site_with_one_move() {
    let played = after_first_move("(automove)", DISCS, "", "(move Claim (to (sites Bottom) if:(is Empty (to))))");
    assert_eq!(played, "0:Disc1 1:Disc1 2:Disc1");
}
