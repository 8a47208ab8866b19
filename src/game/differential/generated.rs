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

/// Two armies on a board of one word, of two, or of more, with a king each.
fn armies(side: usize, play: &str, end: &str) -> String {
    let last = side * side - 1;
    let start = format!(
        r#"(place "Disc1" (sites Row 1)) (place "Disc2" (sites Row {})) (place "King1" 2) (place "King2" {last})"#,
        side - 2
    );
    let equipment = format!(r#"(board (square {side})) (piece "Disc" Each) (piece "King" Each)"#);
    game(&equipment, &start, play, &format!("{end} {LATE_WIN}"))
}

fn on_each_width(plays: &[String], end: &str) -> Vec<String> {
    [5, 8, 9, 11, 13].iter().flat_map(|&side| plays.iter().map(move |play| armies(side, play, end))).collect()
}

/// Slides and far hops, alone and before moves that are left to closures.
pub fn sweeps() -> Vec<String> {
    let take = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
    let hop = |gaps: &str| {
        format!(
            "(move Hop Diagonal (between {gaps} if:(is Enemy (who at:(between))) (apply (remove (between))))
                (to if:(is Empty (to))))"
        )
    };
    let moves = [
        "(move Slide Orthogonal)".into(),
        format!("(move Slide {take})"),
        format!("(move Slide Diagonal (between (max 3)) {take})"),
        "(move Slide (between if:(and (is Empty (between)) (!= (between) (centrePoint)))))".into(),
        "(move Slide Orthogonal (between if:(and (is Empty (to)) (not (is In (to) (sites Corners))))))".into(),
        "(move Slide Orthogonal (between if:(not (is Enemy (who at:(between))))))".into(),
        format!("(or (move Slide Orthogonal) {})", hop("before:20 after:20")),
        format!("(or (move Step (to if:(is Empty (to)))) {})", hop("before:20")),
        format!("(priority {} (move Slide Diagonal))", hop("after:20")),
        format!("(or (move Slide Orthogonal) {})", hop("before:1 after:2")),
    ];
    let odd = "(move (from) (to (sites Around (from) distance:2) if:(< (count Moves) (to))) (then (addScore Mover 1)))";
    let plays = moves.iter().flat_map(|moves: &String| {
        [
            format!("(forEach Piece {moves})"),
            format!(r#"(or (forEach Piece "King" {odd}) (forEach Piece "Disc" {moves}))"#),
        ]
    });
    on_each_width(&Vec::from_iter(plays), "")
}

/// Tests of sites and numbers against lists, some of which hold numbers that are no site.
pub fn lists() -> Vec<String> {
    let step = |lands: &str, then: &str| {
        format!("(forEach Piece (move Step (to if:(and (is Empty (to)) {lands})) (then {then})))")
    };
    let keep = |value: &str| format!("(if (= 0 (% (count Moves) 9)) (forget Value All) (remember Value {value}))");
    let values = ["(last From)", "(- (last From) 12)", "(* 3 (last To))"];
    let tests = [
        "(not (is In (to) (sites (values Remembered))))",
        "(not (is In (to) (values Remembered)))",
        "(not (is In (- (to) 12) (values Remembered)))",
    ];
    let mut plays: Vec<_> = values.iter().flat_map(|value| tests.map(|test| step(test, &keep(value)))).collect();
    plays.extend([
        step("(not (is In (to) (sites Pending)))", "(set Pending (last From))"),
        step("(or (is Pending) (is Even (to)))", "(if (is Even (last From)) (set Pending))"),
        format!(
            "(or {} (forEach Piece (move Hop
                (between if:(and (is Occupied (between)) (not (is In (between) (sites ToClear))))
                    (apply (remove (between) at:EndOfTurn)))
                (to if:(is Empty (to))) (then (if (is Even (last To)) (moveAgain))))))",
            step("True", "(addScore Mover 1)")
        ),
    ]);
    on_each_width(&plays, "")
}

/// Captures by flanking, and other consequences that are worked out before any is carried out.
pub fn consequences() -> Vec<String> {
    let flank = |direction: &str, most: usize, closes: &str| {
        format!(
            "(custodial (from (last To)) {direction}
                (between (max {most}) if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:{closes}))"
        )
    };
    let friend = "(is Friend (who at:(to)))";
    let effects = [
        flank("Orthogonal", 1, friend),
        flank("All", 1, &format!("(or {friend} (is In (to) (sites Corners)))")),
        flank("All", 2, friend),
        format!("(and (addScore Mover 1) {})", flank("Diagonal", 1, r#"(= (what at:(to)) (id "Disc" Mover))"#)),
        "(and (set State at:(last To) (% (count Moves) 3)) (set Value Mover (state at:(last To))))".into(),
        "(and {(set Value at:(last To) 4) (if (= 4 (value Piece at:(last To))) (moveAgain)) (set Pot (last From))})"
            .into(),
    ];
    let plays = effects.map(|effect| format!("(forEach Piece (move Slide (then {effect})))"));
    on_each_width(&plays, "")
}

/// Questions about one kind of piece, and sets of sites of any width.
pub fn kinds() -> Vec<String> {
    let ends = [
        r#"(if (= (where "King" Next) Off) (result Mover Win))"#,
        r#"(if (is In (where (id "King" Mover)) (sites Centre)) (result Mover Win))"#,
        "(if (< (where (% (count Moves) 7)) (- (count Moves) 40)) (result Mover Win))",
        r#"(if (is Within (id "King1") in:(sites Row 3)) (result P1 Win))"#,
        r#"(if (< (count Sites in:(sites Occupied by:Next component:"Disc")) 4) (result Mover Win))"#,
        "(if (< (count Sites in:(sites Occupied by:Next)) (% (count Moves) 6)) (result Mover Win))",
        r#"(if (is Line 3 what:(id "Disc" Next)) (result Next Win))"#,
        r#"(if (is Line 4 Diagonal what:(id "Disc" Mover)) (result Mover Win))"#,
    ];
    let plays = [
        "(forEach Piece (move Step (to if:(not (is Friend (who at:(to)))) (apply (remove (to))))))".into(),
        r#"(move Add (piece (id "Disc" Mover)) (to (sites Around (sites Occupied by:Next) Empty)))"#.into(),
    ];
    ends.iter().flat_map(|end| on_each_width(&plays, end)).collect()
}

/// Sowing that takes part of a pile or skips holes, with captures of whole piles.
pub fn harvests() -> Vec<String> {
    let text = |columns: usize, arguments: &str| {
        let equipment =
            format!(r#"(mancalaBoard 2 {columns} (track "Track" "1,E,N,W" loop:True)) (piece "Seed" Shared)"#);
        let capture = "if:(is Even (count at:(to))) apply:(fromTo (from (to)) (to 0) count:(count at:(to)))";
        let play = format!("(move Select (from (sites Track) if:(< 1 (count at:(from)))) (then (sow {arguments})))");
        game(&equipment, "(set Count 4 to:(sites Track))", &play.replace("CAPTURE", capture), LATE_WIN)
    };
    let arguments = [
        "CAPTURE",
        "CAPTURE backtracking:True",
        "count:(- (count at:(last To)) 1) CAPTURE",
        "count:(% (count Moves) 7) CAPTURE origin:True",
        "CAPTURE skipIf:(= 3 (count at:(to)))",
    ];
    [4, 20].into_iter().flat_map(|columns| arguments.map(|arguments| text(columns, arguments))).collect()
}
