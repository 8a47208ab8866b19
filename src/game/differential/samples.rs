//! Descriptions written for the fast paths that random ones seldom reach.

/// Stacks, lines across their levels, and remembered values.
pub fn shapes() -> Vec<String> {
    let drop = "(move Add (to (sites Board)) stack:True)";
    let step = "(forEach Piece (move Step Orthogonal (to if:(< (size Stack at:(to)) 3))))";
    let remember = "(move Add (to (sites Empty)) (then (remember Value (+ 1 (last To)))))";
    let place = "(move Add (to (sites Empty)))";
    let fly = format!("(if (< (count Moves) 6) {place} (forEach Piece (move (from) (to (sites Empty)))))");
    let rows = |number: &str| format!("(= 3 (% (+ (results from:(sites Top) to:(sites Bottom) {number})) 7))");
    let hop =
        "(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))";
    let hop_or_slide = format!("(if (< (count Moves) 14) {place} (forEach Piece (or {hop} (move Slide))))");
    let cases = [
        ("(rectangle 1 7)", drop, "(is Line 4 byLevel:True)"),
        ("(rectangle 1 2)", drop, "(is Line 6 byLevel:True)"),
        ("(square 4)", &format!("(or {drop} {step})"), "(is Line 5 byLevel:True)"),
        ("(square 3)", &format!("(or {drop} {step})"), "(or (is Line 3 byLevel:True) (> (count Pieces Mover) 6))"),
        (
            "(square 5)",
            "(move Add (piece (if (is Empty 7) (next) -1)) (to (sites Empty)))",
            "(= (where \"Disc\" P1) 3)",
        ),
        ("(square 8)", "(move Add (to (sites Empty) if:(or (< (to) 8) (is Occupied (ahead (to) S)))))", "(is Line 4)"),
        ("(square 11)", "(move Add (to (sites Empty) if:(is Empty (+ (to) 12))))", "(is Line 4)"),
        ("(hex 3)", "(move Add (to (sites Empty) if:(!= (who at:(ahead (to) E)) (mover))))", "(is Line 3)"),
        ("(square 5)", "(move Add (to (sites Empty) if:(not (is In (to) (sites Around (last To))))))", "(is Line 3)"),
        ("(square 6)", remember, "(and (is In (last To) (values Remembered)) (is In 9 (sites (values Remembered))))"),
        ("(square 2)", drop, "(and (< 6 (count Moves)) (no Pieces Next in:(sites Top)))"),
        ("(square 3)", &fly, "(= (sites Occupied by:Mover) (sites Top))"),
        ("(square 3)", &fly, "(and (!= (sites Bottom) (sites Occupied by:Next)) (is Line 3))"),
        ("(square 5)", place, &rows("(who at:(to))")),
        ("(square 5)", place, &rows("(* (from) (who at:(to)))")),
        ("(remove (hex 5) cells:{3 9 20 33 41})", &hop_or_slide, "(is Line 5)"),
        ("(remove (hex 6) cells:{3 9 20 33 41 70})", &hop_or_slide, "(is Line 5)"),
    ];
    let text = |(board, moves, wins): (&str, &str, &str)| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (play {moves}) (end (if {wins} (result Mover Win)))))"#
        )
    };
    cases.map(text).into()
}

/// Groups, distances, lines of sight and lines, on boards of one word, of several, and of too many for masks.
pub fn spaces() -> Vec<String> {
    let own = "(is Mover (who at:(to)))";
    let scores = [
        format!("(count Groups Orthogonal if:{own} min:2)"),
        "(+ (count SizeBiggestGroup) (max (sizes Group Mover)))".into(),
        format!("(+ (size Group at:(last To)) (count Liberties Orthogonal if:{own}))"),
        format!("(if (= 0 (count Liberties Orthogonal if:{own})) 1 2)"),
        "(count Steps (step Orthogonal (to if:(is Empty (to)))) (last To) (sites Top))".into(),
        "(count Pieces All in:(union (sites Around (last To) Enemy) (sites LineOfSight Piece)))".into(),
        "(count Sites in:(union (sites LineOfSight Farthest) (sites Pattern {F R F} whats:{1 0})))".into(),
        "(if (is Connected at:(last To) {(sites Top) (sites Bottom)}) 1 2)".into(),
        "(if (or (is Line (% (count Moves) 4)) (no Pieces Enemy in:(sites Around (last To)))) 1 2)".into(),
        format!("(count Sites in:(sites Direction from:(last To) stop:{own} stopIncluded:True))"),
        "(if (is Line (+ 2 (% (count Moves) 2)) whats:{1 2} if:(!= (to) 7)) 1 2)".into(),
    ];
    let text = |board: &str, score: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (play (or (move Add (to (sites Empty))) (move Remove (sites Occupied by:Next))
                    (then (set Score Mover {score})))) (end (if (is Full) (byScore)))))"#
        )
    };
    let boards = ["(hex 4)", "(square 12)", "(rectangle 3 180)"];
    boards.iter().flat_map(|board| scores.iter().map(|score| text(board, score))).collect()
}

/// Descriptions that reach the fast paths by which a playout picks a move without listing the others.
pub fn fast_paths() -> Vec<String> {
    let rows = r#"(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))"#;
    let stacked = r#"(place Stack "Disc1" 0 count:3) (place Stack "Disc2" 1 count:3) (place Stack "Disc1" 4)"#;
    let crossed = r#"(place "Disc1" {27 36} state:1) (place "Disc1" {28 35} state:2)"#;
    let race = r#"(rectangle 2 8) (track "Track" "0,E,N,W" loop:True)) (dice d:4 num:2"#;
    let takes = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
    let ahead = "(trackSite Move steps:(count Pips))";
    let by_die = |from: &str| format!("(move (from {from}) (to (trackSite Move from:{from} steps:(pips))))");
    let rolled = |test: &str, moves: &str| format!("(do (if {test} (roll)) next:{moves})");
    let dice = |moves: &str| {
        let again = "(then (if (not (all DiceUsed)) (moveAgain)))";
        rolled("(not (is Prev Mover))", &format!("(forEach Die replayDouble:True if:(!= (pips) 0) {moves} {again})"))
    };
    let flanks = "(append (custodial (from (site)) (between if:(is Enemy (state at:(between)))
        (apply (and (add (piece 1 state:(mover)) (to (site))) (set State at:(between) (mover)))))
        (to if:(is Friend (state at:(to))))))";
    let hops = "(move Hop (between if:(is Occupied (between))) (to if:(and (is Empty (to)) (!= (from) (+ (to) 2)))))";
    let leaps =
        "(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))";
    let flies = "(move Hop (between before:9 after:9 if:(is Enemy (who at:(between)))) (to if:(is Empty (to))))";
    let step = "(move Step (to if:(is Empty (to))) (then (and (addScore Mover (score Next)) (set Var (score Mover)))))";
    let turn_over = "(set State at:(last To) (% (+ 1 (state at:(last To))) 4))";
    let scoring_levels = |moves: &str| {
        let levels = |when| format!("(+ (* 5 (last LevelFrom {when})) (last LevelTo {when}))");
        let points = format!("(+ (* 25 {}) {})", levels(""), levels("afterConsequence:True"));
        format!("(or {{{moves}}} (then (addScore Mover {points})))")
    };
    let cases = [
        ("(square 9)", rows, "(forEach Piece (move Slide Orthogonal (to (apply if:(!= (to) 40)))))".into()),
        ("(square 17)", rows, format!("(forEach Piece (or {step} (move Slide Diagonal {takes})))")),
        ("(square 10)", rows, format!("(priority (forEach Piece (move Slide {takes})) (move Pass))")),
        ("(square 13)", rows, format!("(forEach Piece (move Slide Orthogonal {takes}))")),
        ("(square 5)", rows, format!("(or (move Pass) (forEach Piece (or {{{hops} {flies} {step}}})))")),
        ("(hex 4)", rows, format!("(priority (forEach Piece {flies}) (forEach Piece (or {hops} {step})))")),
        ("(square 5)", rows, "(forEach Site (sites Occupied by:Mover) (move Slide (from (site))))".into()),
        (
            "(square 5)",
            rows,
            format!("(do (set Var (count Sites in:(sites To (forEach Piece {step})))) next:(forEach Piece {step}))"),
        ),
        ("(square 5)", rows, format!("(or (move Pass) (do (set Var 3) next:(forEach Piece {step})))")),
        (
            "(square 5)",
            rows,
            "(forEach Piece (move Step (from if:(is Odd (from))) (if (< (from) 9) Orthogonal Diagonal) (to if:True)))"
                .into(),
        ),
        (
            "(concentric {1 8 8 8}) use:Vertex",
            r#"(place "Disc1" {1 2 9 10}) (place "Disc2" {3 4 11 12})"#,
            format!("(forEach Piece (or {leaps} {step}))"),
        ),
        (
            "(hex Star 3)",
            r#"(place "Disc1" {0..9}) (place "Disc2" {60..69})"#,
            format!("(forEach Piece (or {leaps} {step}))"),
        ),
        ("(square 4)", stacked, format!("(forEach Piece {step} top:True)")),
        ("(square 4)", stacked, format!("(forEach Piece (move Step (to if:True) (then {turn_over})) top:True)")),
        ("(square 4)", stacked, scoring_levels("(forEach Piece (move Step (to if:True)) top:True)")),
        ("(square 4)", stacked, scoring_levels("(forEach Piece (or (move Slide) (move Hop (to if:True))) top:True)")),
        ("(square 4)", stacked, scoring_levels("(move (from (sites Occupied by:Mover)) (to (sites Bottom)))")),
        ("(square 3)", stacked, scoring_levels("(move Add (to (sites Board)) stack:True)")),
        ("(square 4)", stacked, scoring_levels("(move Remove (sites Occupied by:All))")),
        ("(square 3)", rows, "(if (or (no Moves Mover) (is Odd (count Moves))) (move Add (to (sites Board))))".into()),
        ("(square 3)", rows, "(move Add (to (sites {4 9 15 70}) if:(is Empty Vertex 0)))".into()),
        (
            "(square 4)",
            r#"(place Stack "Disc1" 0) (place Stack "Disc1" 2) (place Stack "Disc2" 5)"#,
            "(forEach Piece (move Step (to if:True) (then (set Var (where \"Disc\" Next)))))".into(),
        ),
        ("(square 8)", crossed, format!("(forEach Site (sites Empty) {flanks})")),
        ("(square 4)", stacked, "(forEach Piece (move Step (from (from) level:(level)) (to if:True)))".into()),
        (
            race,
            rows,
            rolled(
                "True",
                &format!(
                    "(forEach Piece (if (is Even {ahead}) (move (from) (to {ahead} if:(!= (to) 6) (apply (addScore Mover 1)))) (if (= {ahead} 9) (move Remove (from)))))"
                ),
            ),
        ),
        (race, stacked, dice(&format!("(forEach Site (sites Occupied by:Mover) {})", by_die("(site)")))),
        (race, stacked, dice(&format!("(forEach Piece {})", by_die("(from)")))),
        (
            race,
            stacked,
            rolled("(is Even (count Moves))", &format!("(forEach Piece (forEach Die {}))", by_die("(from)"))),
        ),
    ];
    let text = |(board, start, moves): (&str, &str, String)| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (start {{{start}}}) (play {moves}) (end (if (no Pieces Next) (result Mover Win)))))"#
        )
    };
    cases.map(text).into()
}

/// Hops from afar or over several pieces, and the longest of a turn's, on boards whose rays have masks and on those
/// whose rays bend.
pub fn far_hops() -> Vec<String> {
    let enemy = "if:(is Enemy (who at:(between)))";
    let empty = "if:(is Empty (to))";
    let takes = |gaps: &str, from: &str| {
        format!("(move Hop (from {from}) (between {gaps} {enemy} (apply (remove (between)))) (to {empty}))")
    };
    let chain = |from: &str| {
        let (first, next) = (takes("before:9 after:9", from), takes("before:9 after:9", "(last To)"));
        format!("(or {{{first}}} (then (if (can Move {next}) (moveAgain))))")
    };
    let slide = "(forEach Piece (move Slide))";
    let longest = |then: &str| {
        let (first, next) = (chain("(from)"), chain("(last To)"));
        format!(
            "(if (is Prev Mover) (or {{(max Moves {next})}} {then}) (priority (max Moves (forEach Piece {first})) {slide}))"
        )
    };
    let cannon = format!(
        "(move Hop (between before:9 after:9 if:(is Occupied (between)))
            (to {empty} (apply if:(is Enemy (who at:(to))) (remove (to)))))"
    );
    let from_own = format!(
        "(move Hop (between before:2 if:(and (is Odd (from)) (is Occupied (between)))) (to {empty} (apply (addScore Mover (between)))))"
    );
    let plays = [
        format!("(or {slide} (forEach Piece {}))", takes("before:1 after:2", "(from)")),
        format!("(or {slide} (forEach Piece {}))", takes("(range 1 3)", "(from)")),
        format!("(priority (forEach Piece {}) {slide})", takes("before:1 (range 1 2) after:1", "(from)")),
        format!("(or {slide} (forEach Piece {}))", takes("(range 2 3)", "(from)")),
        format!("(or {slide} (forEach Piece {cannon}))"),
        format!("(do (or {slide} (forEach Piece {cannon})) ifAfterwards:(not (is Threatened at:(last To))))"),
        format!("(or {slide} (forEach Piece {from_own}))"),
        longest(""),
        longest("(then (if (is Odd (last To)) (set NextPlayer (player (+ 1 (% (mover) 2))))))"),
    ];
    let text = |board: &str, play: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (start {{(place "Disc1" {{1 2 4 9 11 17}}) (place "Disc2" {{3 6 12 15 20 22}})}}) (play {play})
                (end (if (no Moves Next) (result Mover Win)))))"#
        )
    };
    let boards = ["(square 5)", "(square 9)", "(rectangle 27 5)", "(concentric {1 8 8 8}) use:Vertex"];
    boards.iter().flat_map(|board| plays.iter().map(|play| text(board, play))).collect()
}

/// Moves to regions that are costly to work out, and additions that are more than one piece on a site.
pub fn costly_regions() -> Vec<String> {
    let costly = |sites: &str, least: usize| {
        format!("(forEach {sites} if:(<= {least} (count Sites in:(sites LineOfSight Empty at:(site)))))")
    };
    let (empty, own) = ("(sites Empty)", "(sites Occupied by:Mover)");
    let (roomy, cramped) = (costly(empty, 6), costly("(sites Board)", 9));
    let add = |sites: String| format!("(move Add (to {sites}))");
    let plays = [
        add(roomy.clone()),
        add(format!("(difference {empty} {cramped})")),
        add(format!("(difference {roomy} (sites Top))")),
        add(format!("(union {roomy} (intersection {empty} (sites Corners)))")),
        add(format!("(if (is Even (count Moves)) {roomy} (intersection {cramped} {empty}))")),
        format!("(or {} (move (from {own}) (to {roomy})))", add(empty.into())),
        format!("(forEach Site {roomy} (move Add (to (site))))"),
        format!("(priority (move Select (from {})) {})", costly(own, 12), add(empty.into())),
        format!("(move Add (piece {{1 2}}) (to {empty}) count:(- 3 (% (count Moves) 4)))"),
        format!(
            "(or {{(move Add (to {empty} (apply (set Var (to)))) (then (addScore Mover 1)))}} (then (addScore Next 3)))"
        ),
        format!("(move Add (to {empty} if:(!= (from) 3) (apply (addScore Mover 1))))"),
    ];
    let text = |board: &str, play: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (play {play}) (end (if (or (no Moves Next) (< 60 (count Moves))) (byScore)))))"#
        )
    };
    ["(square 5)", "(square 9)"].iter().flat_map(|board| plays.iter().map(|play| text(board, play))).collect()
}

/// Descriptions that end when a player is stuck, for guesses that prove wrong, with rules that make a guess unsafe.
pub fn dead_ends() -> Vec<String> {
    let add = "(move Add (to (sites Empty) if:(no Pieces Next in:(sites Around (to) Orthogonal)))";
    let plays = [
        format!("{add})"),
        format!("{add} (then (if (is Odd (last To)) (moveAgain))))"),
        format!("(if (< (count Turns) 5) {add}))"),
        format!("(do {add}) ifAfterwards:(< (count Pieces Mover) 3))"),
    ];
    let ends = [
        "(if (no Moves Next) (result Next Loss))",
        "(if (and (no Moves Next) (is Odd (counter))) (result Mover Win))",
        "{(if (no Moves Next) (result Mover Loss)) (if (is Line 3) (result Mover Win))}",
    ];
    let text = |players, play, end| {
        format!(
            r#"(game "G" (players {players}) (equipment {{(board (square 4)) (piece "Disc" Each)}}) (rules (play {play}) (end {end})))"#
        )
    };
    plays
        .iter()
        .flat_map(|play| ends.iter().flat_map(move |end| [2, 3].map(|players| text(players, play, end))))
        .collect()
}

/// Steps and hops of many pieces, with tests that are cheap only in part, on boards of one word to five.
pub fn crowds() -> Vec<String> {
    let (enemy, empty) = ("(is Enemy (who at:(between)))", "(is Empty (to))");
    let hop = |over: &str, to: &str| {
        format!("(move Hop (between if:{over} (apply (remove (between)))) (to if:{to} (apply (addScore Mover (to)))))")
    };
    let (step, enemy_at_end) = (|to: &str| format!("(move Step (to if:{to}))"), "(is Enemy (who at:(to)))");
    let flank = "(custodial (between if:(and (is Odd (+ (between) (last To))) (is Enemy (who at:(between)))) (apply (remove (between))))
        (to if:(and (is Friend (who at:(to))) (< 1 (count Sites in:(sites Around (to) Own))))))";
    let (takes, steps) = (format!("(forEach Piece {})", hop(enemy, empty)), format!("(forEach Piece {})", step(empty)));
    let crowded = "(< 1 (count Sites in:(sites Around (from) Own)))";
    let or_steps = |moves: String| format!("(or (forEach Piece {moves}) {steps})");
    let plays = [
        format!("(priority {takes} {steps})"),
        or_steps(hop(&format!("(and {enemy} (is Odd (+ (from) (between))))"), empty)),
        or_steps(hop("(is Occupied (between))", &format!("(and {empty} (!= (who at:(between)) (% (to) 3)))"))),
        or_steps(hop("(or (is Empty (between)) (< (between) (from)))", empty)),
        or_steps(step(&format!("(and {enemy_at_end} (< (from) (to)))"))),
        or_steps(format!("(if (is Odd (count Moves)) (move Pass) (or {} {}))", hop(enemy, empty), step(enemy_at_end))),
        "(forEach Piece (if (< (% (count Moves) 3) 1) (move (from) (to (sites Empty))) (move Step (to if:(is Empty (to))))))".into(),
        or_steps(format!("(if {crowded} {})", hop(enemy, empty))),
        format!("(forEach Piece (if {crowded} {}))", step(empty)),
        format!("(forEach Piece (if {crowded} (move Step (to if:{empty}) (then (addScore Mover 1))) {}))", step(empty)),
        format!("(or {{{steps}}} (then {flank}))"),
        format!("(do (priority {takes} {steps}) ifAfterwards:(not (is Threatened at:(last To))))"),
        format!("(do (set Var (count Sites in:(sites From (max Moves {takes})))) next:(or {takes} {steps}))"),
    ];
    let text = |board: &str, play: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (start {{(place "Disc1" {{0 1 2 4 9 11 17 24}}) (place "Disc2" {{3 6 12 14 15 20 22 23}})}}) (play {play})
                (end (if (no Moves Next) (result Mover Win)))))"#
        )
    };
    let moved_up = |text: String| {
        let spaced = |first: usize| (first..140).step_by(5).map(|site| format!("{site} ")).collect::<String>();
        text.replace("{0 1 2 4 ", &format!("{{{}", spaced(49))).replace("{3 6 12 14 ", &format!("{{{}", spaced(48)))
    };
    let small = plays.iter().map(|play| text("(square 5)", play));
    let wide = ["(hex 9)", "(square 17)"].iter().flat_map(|board| plays.iter().map(|play| moved_up(text(board, play))));
    // Too few pieces to shift.
    let sparse = plays.iter().map(|play| text("(square 17)", play).replace("{0 1 2 4 9 11 17 24}", "{0 1 13}"));
    small.chain(wide).chain(sparse).collect()
}

/// Loops whose moves are proposed by their indices, or that a search leaves early. Some draw on chance as they go.
pub fn loops() -> Vec<String> {
    let (own, ahead) = ("(sites Occupied by:Mover)", "(% (+ (from) (pips)) 9)");
    let advance = format!("(move (from) (to {ahead} if:(not (is Enemy (who at:(to))))))");
    let again = "(then (if (not (all DiceUsed)) (moveAgain)))";
    let rolled = |moves: &str| format!("(do (if (not (is Prev Mover)) (roll)) next:{moves})");
    let or_pass = |moves: &str| rolled(&format!("(if (can Move {moves}) {moves} (move Pass))"));
    let to_empty = "(move (from (site)) (to (sites Empty) if:(< (site) (+ (to) 2))))";
    let by_value =
        "(move (from) (to (% (abs (+ (from) (value))) 9) if:(is Empty (to)) (apply (addScore Mover (value)))))";
    let each_die = |moves: &str| {
        rolled(&format!("(forEach Piece (forEach Die replayDouble:True if:(!= (pips) 0) {moves} {again}))"))
    };
    let plays = [
        each_die("(move (from) (to (% (+ (from) (pips)) 11) if:(!= (to) (* 2 (pips))) (apply (set Var (% (to) 4)))))"),
        each_die(&format!(
            "(if (= 3 (pips)) (move Select (from)) (move (from) (to {ahead} (apply (addScore Mover (pips))))))"
        )),
        rolled(&format!(
            "(forEach Die if:(!= (pips) 0) (forEach Site {own} (if (= (site) (* 2 (pips))) (move Select (from (site)))
                (move (from (site)) (to (% (+ (site) (pips)) 11) if:(!= (+ (site) (to)) (* 3 (pips)))))) {again}))"
        )),
        format!("(forEach Site {own} (move (from (site)) (to (% (+ 2 (to)) 9) (apply (addScore Mover (site))))))"),
        "(forEach Site (sites Empty) (move (from (site)) (to 4)))".into(),
        format!("(forEach Value (array {{0 4 30 31 40 -2}}) (forEach Piece {by_value}))"),
        format!("(forEach Value (array {own}) (or (move Select (from (value))) (forEach Piece {by_value})))"),
        format!("(forEach Value (array {{1 2}}) (forEach Value (array {{(value) 5}}) (forEach Piece {by_value})))"),
        format!("(forEach Value (array {{1 5}}) (do (forEach Piece {by_value}) ifAfterwards:(is Empty (value))))"),
        format!("(do (forEach Value (array {{2 3 7}}) (forEach Piece {by_value})) ifAfterwards:(is Occupied 1))"),
        "(forEach Value (array {1 3}) (forEach Piece (move Step (to if:(is Empty (to)) (apply (addScore Mover (value)))))))"
            .into(),
        "(forEach Piece (move (from) (to (sites Empty) if:(is Odd (count Steps Orthogonal (from) (to))))))".into(),
        rolled(&format!("(forEach Die if:(!= (pips) 0) (forEach Piece {advance} {again}))")),
        or_pass(&format!(
            "(forEach Die replayDouble:True if:(!= (pips) 0) (forEach Piece {advance} top:True {again}))"
        )),
        or_pass(&format!("(forEach Piece (forEach Die if:(!= (pips) 0) {advance} {again}) top:False)")),
        or_pass(&format!(
            "(forEach Site {own} (forEach Level (site) (move (from (site) level:(level)) (to (count Pips)))))"
        )),
        or_pass(&format!("(forEach Site {own} (if (< (value Random (range 0 5)) 4) {to_empty}))")),
        format!("(forEach Site {own} (or {to_empty} (move Add (to (difference (sites Top) {own})))))"),
        format!("(forEach Site {own} (or (move Select (from (site)) (to (sites Top))) (move Remove (sites Corners))))"),
        "(forEach Piece (move (from) (to Edge (sites Top Edge) if:(is Empty Edge (to)))))".into(),
        "(forEach Piece (move (from) (to (sites Empty) if:(= 0 (count Edge at:(to))))))".into(),
    ];
    let text = |play: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board (square 3)) (dice d:3 num:2) (piece "Disc" Each)}})
                (rules (start {{(place "Disc1" {{0 1 2}}) (place "Disc2" {{5 7 8}})}}) (play {play})
                (end (if (or (no Moves Next) (< 60 (count Moves))) (result Mover Win)))))"#
        )
    };
    plays.iter().map(text).collect()
}

/// Kings that may not be left under threat, from pieces that turn corners, leap only forward, or slide past allies.
pub fn threats() -> Vec<String> {
    let (take, is_free) = ("(apply if:(is Enemy (who at:(to))) (remove (to)))", "(not (is Friend (who at:(to))))");
    let nest = |onward: &str, end: &str| {
        format!(
            "(forEach Direction Orthogonal (to if:(is Empty (to)) (apply (forEach Direction (from (to))
                (directions {{FR FL}} of:All) {onward} (if {is_free} (move (from) (to {end} {take})))))))"
        )
    };
    let pieces = [
        nest("", ""),
        nest("(between (exact 2) if:(is Empty (between)))", ""),
        nest("(between (range 1 (+ 1 (% (count Moves) 4))))", ""),
        nest("", "(% (* 5 (to)) 36)"),
        format!("(forEach Direction (from 14) Diagonal (if {is_free} (move (from) (to {take}))))"),
        format!("(move Leap {{{{F F R F}} {{F F L F}}}} forward:True (to if:{is_free} {take}))"),
        format!("(move Slide (to if:(is Enemy (who at:(to))) {take}))"),
    ];
    let text = |side: usize, teams: &str, piece: &String| {
        let army = |player: usize| {
            let site = |place: usize| (player * 7 + place * 11) % 36 / 6 * side + (player * 7 + place * 11) % 6;
            format!(r#"(place "King{player}" {}) (place "Man{player}" {{{} {}}})"#, site(0), site(1), site(2))
        };
        format!(
            r#"(game "G" (players {{(player N) (player S) (player E)}})
                (equipment {{(board (square {side})) (piece "King" Each (move Step (to if:{is_free} {take}))) (piece "Man" Each {piece})}})
                (rules (start {{{teams} {}}})
                    (play (do (forEach Piece) ifAfterwards:(not (is Threatened (id "King" Mover)))))
                    (end (if (< 60 (count Moves)) (result Mover Win)))))"#,
            [1, 2, 3].map(army).join(" ")
        )
    };
    let settings = [(6, ""), (6, "(set Team 1 {P1 P3}) (set Team 2 {P2})"), (12, "(set Team 1 {P1 P2})"), (23, "")];
    settings.iter().flat_map(|&(side, teams)| pieces.iter().map(move |piece| text(side, teams, piece))).collect()
}

/// Whether each site is under threat, from pieces and from moves that belong to no piece, such as castling and drops.
pub fn threatened_sites() -> Vec<String> {
    let (take, is_free) = ("(apply if:(is Enemy (who at:(to))) (remove (to)))", "(not (is Friend (who at:(to))))");
    let slide = |way: &str| format!("(forEach Piece (move Slide {way} (to if:(is Enemy (who at:(to))) {take})))");
    let or_slides = |moves: &str| format!("(or {moves} {})", slide("Diagonal"));
    let plays = [
        slide("Orthogonal"),
        slide("All (between (max 2))"),
        slide("Orthogonal (between if:(not (is Enemy (who at:(between)))))"),
        or_slides("(move Slide (from (* 9 (mover))) Orthogonal (between (exact 2) if:True) (to if:True))"),
        or_slides("(move (from (where \"Disc\" Mover)) (to (+ 10 (mover))))"),
        or_slides("(move (from (* 9 (mover))) (to (+ 10 (mover))))"),
        or_slides("(move Add (to (difference (sites Empty) (sites Bottom))))"),
        or_slides("(move Add (to (sites Top)))"),
        or_slides(&format!("(forEach Piece (move (from) (to (- (from) 3) if:{is_free} {take})))")),
        or_slides(&format!("(forEach Piece (move (from) (to (+ (from) (mover)) if:{is_free} {take})))")),
        or_slides(&format!("(forEach Piece (move (from) (to (sites Row (mover)) if:{is_free} {take})))")),
        or_slides(&format!("(forEach Piece (move (from 2) (to (+ (from) 1) if:{is_free} {take})))")),
        or_slides(&format!("(forEach Piece (move (from) (to (% (+ (from) (count Moves)) 25) if:{is_free} {take})))")),
        or_slides(&format!("(forEach Piece (move Hop (between if:(is Occupied (between))) (to if:{is_free} {take})))")),
        format!("(if (is Prev Mover) (move Remove (sites Board)) {})", slide("Orthogonal")),
        format!("(if (is Odd (count Moves)) {} {})", slide("Diagonal"), slide("Orthogonal")),
    ];
    let text = |board: &str, play: &String| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (start {{(place "Disc1" {{1 2 9 11}}) (place "Disc2" {{6 12 18 22}})}})
                    (play (or {{{play}}} (then (set Var (+ (results from:(sites Board) to:0
                        (if (is Threatened (id "Disc" Mover) at:(from)) (+ 1 (* (from) (from))) 0)))))))
                    (end (if (< 20 (count Moves)) (result Mover Win)))))"#
        )
    };
    let boards = ["(square 5)", "(square 9)", "(rectangle 27 5)", "(concentric {1 8 8 8}) use:Vertex"];
    boards.iter().flat_map(|board| plays.iter().map(|play| text(board, play))).collect()
}

/// Sowing of a whole pile or of a part, on boards of one word and of more.
pub fn sowing() -> Vec<String> {
    let text = |columns: usize, arguments: &str| {
        format!(
            r#"(game "G" (players 2)
                (equipment {{(mancalaBoard 2 {columns} store:None (track "Track" "0,E,N,W" loop:True)) (piece "Seed" Shared) (hand Each)}})
                (rules (start (set Count 3 to:(sites Track)))
                    (play (move Select (from (sites Track) if:(< 1 (count at:(from)))) (then (sow {arguments}))))
                    (end (if (< 80 (count Moves)) (result Mover Win)))))"#
        )
    };
    let arguments = [
        "",
        "count:2",
        "count:(- (count at:(last To)) 1)",
        "count:(% (count Moves) 4)",
        "count:(+ 1 (count at:(last To)))",
        "count:2 skipIf:(= 4 (count at:(to)))",
    ];
    [4, 32, 33].into_iter().flat_map(|columns| arguments.map(|arguments| text(columns, arguments))).collect()
}

/// Pieces that face opposite ways, and whose moves are on another type of site than the loop over them.
pub fn facings() -> Vec<String> {
    let text = |moves: &str| {
        format!(
            r#"(game "G" (players {{(player N) (player S)}}) (equipment {{(board (square 5)) (piece "Disc" Each)}})
                (rules
                  (start {{(place "Disc1" {{1 22}}) (place "Disc2" 12) (place "Disc1" Vertex 1) (place "Disc2" Vertex 22)}})
                  (play {moves}) (end (if (no Pieces Next) (result Mover Win)))))"#
        )
    };
    let moves = ["Step", "Slide"].into_iter().flat_map(|gait| {
        [("", "Vertex"), ("on:Vertex", "Cell")]
            .map(|(on, from)| format!("(forEach Piece {on} (move {gait} (from {from}) Forwards (to if:True)))"))
    });
    moves.map(|moves| text(&moves)).collect()
}
