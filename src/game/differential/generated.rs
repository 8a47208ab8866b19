//! Descriptions for the paths of generated code that others seldom reach.

fn game(equipment: &str, start: &str, play: &str, end: &str) -> String {
    format!(
        r#"(game "G" (players 2) (equipment {{{equipment}}}) (rules (start {{{start}}}) (play {play}) (end {{{end}}})))"#
    )
}

const LATE_WIN: &str = "(if (< 70 (count Moves)) (result Mover Win))";

/// Steps and hops on irregular boards of one word and of two, with few shifts and with many, against masks and other tests.
pub fn irregular_boards() -> Vec<String> {
    let step = |lands: &str| format!("(move Step (to if:{lands} (apply (remove (to)))))");
    let hop = |over: &str, lands: &str, then: &str| {
        format!("(move Hop (between if:{over} (apply (addScore Mover (between)))) (to if:{lands}) {then})")
    };
    let (empty, enemy) = ("(is Empty (to))", "(is Enemy (who at:(between)))");
    let is_new = "(not (is In (to) (sites (values Remembered))))";
    let remember = "(then (if (is Odd (count Moves)) (forget Value All) (remember Value (last From))))";
    let again = "(move Hop (from (last To)) (between if:(is Occupied (between))) (to if:(is Empty (to))))";
    let plays = [
        format!("(forEach Piece (or {} {}))", hop(enemy, empty, ""), step(empty)),
        format!("(forEach Piece {})", step("(not (is Friend (who at:(to))))")),
        format!("(forEach Piece (or {} {}))", hop("True", &format!("(and {empty} {is_new})"), remember), step(empty)),
        format!(
            "(forEach Piece (or {} {}))",
            hop("(= 2 (what at:(between)))", "(!= 1 (what at:(to)))", ""),
            step(empty)
        ),
        format!(
            "(if (is Prev Mover) (or {again} (move Pass)) (forEach Piece {}))",
            hop("True", empty, "(then (moveAgain))")
        ),
    ];
    let boards = [
        "(concentric Square rings:3)",
        "(concentric {1 8 8 8})",
        "(concentric {1 5 7 9 11 13 15})",
        "(concentric {1 12 12 12 12 12 12})",
        "(remove (tri Hexagon 7) vertices:{20 41 63 90})",
    ];
    let start = r#"(place "Disc1" {1 2 3 9 10 11 17}) (place "Disc2" {4 5 6 12 13 20 22})"#;
    let text = |board, play: &String| {
        game(&format!(r#"(board {board} use:Vertex) (piece "Disc" Each)"#), start, play, LATE_WIN)
    };
    boards.iter().flat_map(|board| plays.iter().map(move |play| text(board, play))).collect()
}

/// Passes and listed moves, which the interpreter makes and generated code ends.
pub fn passes() -> Vec<String> {
    let race = "(forEach Piece (move (from) (to (trackSite Move steps:(count Pips)) if:(is Empty (to)))))";
    let plays = [
        format!("(do (roll) next:{race})"),
        format!("(do (roll) next:{race} (then (and (addScore Mover (last To)) (if (= 4 (count Pips)) (moveAgain)))))"),
        format!("(do (roll) next:(or {race} (if (= 3 (count Pips)) (move Remove (sites Occupied by:Next)))))"),
        format!("(do (roll) next:(if (is Even (count Pips)) {race} (move Pass (then (addScore Mover 1)))))"),
        "(or (move Pass) (move Set NextPlayer (player (mover))))".into(),
        "(or {(move Swap Players P1 P2) (move Pass (then (moveAgain))) (move Add (to (sites Empty)))})".into(),
        "(move Add (to (sites Empty) if:(< (to) (* 6 (mover)))))".into(),
    ];
    let ends = [
        LATE_WIN,
        "(if (all Passed) (byScore))",
        "(if (and (was Pass) (< 20 (count Moves))) (result Next Win))",
        "(if (no Moves Next) (result Mover Win))",
    ];
    let equipment = r#"(board (rectangle 2 6) (track "Track" "0,E,N,W")) (dice d:3 num:2) (piece "Disc" Each)"#;
    let start = r#"(place "Disc1" {0 1}) (place "Disc2" {2 3})"#;
    let text = |play: &String, end| {
        let dice = if play.contains("(roll)") { equipment.into() } else { equipment.replace("(dice d:3 num:2)", "") };
        game(&dice, start, play, end)
    };
    plays.iter().flat_map(|play| ends.map(|end| text(play, end))).collect()
}

/// Moves that change a score or a variable, and may then be taken back.
pub fn trials() -> Vec<String> {
    let text = |(side, change): (usize, &str)| {
        let play = format!("(do (move Add (to (sites Empty)) (then {change})) ifAfterwards:(!= 0 (% (last To) 3)))");
        game(&format!(r#"(board (square {side})) (piece "Disc" Each)"#), r#"(place "Disc1" 0)"#, &play, LATE_WIN)
    };
    let changes = ["(addScore Mover 1)", "(set Score Next (last To))", r#"(set Var "n" (+ (var "n") (last To)))"#];
    [4, 8].into_iter().flat_map(|side| changes.map(|change| text((side, change)))).collect()
}

/// Each comparison of the values of a few sites, and of many, up to the ends of the range of numbers.
pub fn comparisons() -> Vec<String> {
    let text = |side: usize, comparison: &str, bound: i32| {
        let test = format!("({comparison} (value Piece at:(from)) {bound})");
        let change = "(set Value at:(last From) (% (+ (count Moves) (last From)) 4))";
        let play = format!("(move Select (from (sites Occupied by:P1) if:{test}) (then {change}))");
        let start = r#"(place "Disc1" (sites Phase 0) value:1) (place "Disc1" (sites Phase 1) value:2)"#;
        game(&format!(r#"(board (square {side})) (piece "Disc" Each)"#), start, &play, LATE_WIN)
    };
    let tests = ["=", "!=", "<", "<=", ">", ">="].map(|comparison| [-2, 2, i32::MAX].map(|bound| (comparison, bound)));
    tests
        .as_flattened()
        .iter()
        .flat_map(|&(comparison, bound)| [4, 7].map(|side| text(side, comparison, bound)))
        .collect()
}

/// Sowing round two rows of four, the far ones of which lie past the first 32 sites.
pub fn four_rows() -> Vec<String> {
    let text = |columns: usize| {
        let (near, far) = (0, 2 * columns);
        let equipment = format!(
            r#"(mancalaBoard 4 {columns} store:None {{(track "Track1" "{near},E,N1,W" loop:True P1) (track "Track2" "{far},E,N1,W" loop:True P2)}})
                (regions P1 (sites Track "Track1")) (regions P2 (sites Track "Track2")) (piece "Seed" Shared)"#
        );
        let last = "(last To afterConsequence:True)";
        let play = format!(
            r#"(move Select (from (if (is Prev Mover) (sites {{(trackSite Move from:{last} Mover steps:1)}}) (sites Mover))
                    if:(< 0 (count at:(from))))
                (then (sow "Track" owner:(mover) apply:(if (< 2 (count at:(to))) (moveAgain)))))"#
        );
        game(&equipment, "(set Count 3 to:(sites Board))", &play, LATE_WIN)
    };
    [5, 9, 13, 16].map(text).into()
}
