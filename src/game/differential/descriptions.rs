//! Random descriptions, drawn from a grammar whose productions are the shapes that the optimiser rewrites.

use super::mutator::Dice;

/// Past this depth a symbol takes its first production, which leads to no deeper one.
const DEPTH: usize = 5;

/// In a production, `$name` stands for a production of that symbol.
const GRAMMAR: &[(&str, &[&str])] = &[
    (
        "game",
        &[r#"(game "G" (players $players)
            (equipment {(board $board (track "Track" {0..8} $looped) $use) $extras
                (piece "Ant" Each $facing $piece_moves) (piece "Bee" Each $piece_moves)})
            (rules $rules (end {$end $end})))"#],
    ),
    ("rules", &["$usual_rules", "$usual_rules", "$usual_rules", "$usual_rules", "$usual_rules", "$forcing_rules"]),
    ("usual_rules", &["$meta (start {$start}) $play"]),
    // Forced moves go on for ever unless they use up the board.
    ("forcing_rules", &["(meta (automove)) (start {$start}) (play $filling_moves)"]),
    (
        "filling_moves",
        &[
            "(move Add (to (intersection (sites Empty) (sites Around (last To)))))",
            "(move Add (to (sites Empty) if:(is Even (+ (to) (count Moves)))))",
            "(or $filling_moves (move Add (to (intersection (sites Empty) (sites {0..8})))))",
            "(priority $filling_moves $filling_moves)",
            "(if (is Even (count Moves)) $filling_moves $filling_moves)",
            "(do $filling_moves ifAfterwards:(is Even (last To)))",
        ],
    ),
    ("players", &["2", "2", "2", "3"]),
    ("board", &["$small_board", "$small_board", "$word_board"]),
    (
        "small_board",
        &[
            "(square 3)",
            "(square 4)",
            "(square 5)",
            "(rectangle 2 6)",
            "(square 5 diagonals:Alternating)",
            "(hex 3)",
            "(tri Hexagon 2)",
            "(concentric {1 6 6})",
            "(concentric Square rings:2 joinCorners:True)",
            "(tiling T3464 1)",
        ],
    ),
    // Around the widths of one word, two and four: 63, 64, 65, 127, 128, 129, 256 and 258 sites.
    (
        "word_board",
        &[
            "(rectangle 7 9)",
            "(square 8)",
            "(rectangle 5 13)",
            "(remove (rectangle 8 16) cells:{127})",
            "(hex 7)",
            "(rectangle 8 16)",
            "(rectangle 3 43)",
            "(square 16)",
            "(rectangle 3 86)",
        ],
    ),
    ("use", &["", "", "", "use:Vertex"]),
    ("looped", &["loop:True", "loop:True", "directed:True"]),
    ("extras", &["(dice d:3 num:2)", "", "", "", "", "(hand Each)"]),
    ("facing", &["", "", "S", "E"]),
    (
        "meta",
        &[
            "",
            "",
            "",
            "(meta (no Repeat))",
            "(meta (no Repeat $repetition))",
            "(meta (no Suicide))",
            "(meta (swap))",
            "(meta (pin SupportMultiple))",
            "(meta (passEnd NoEnd))",
            "(meta {(swap) (no Repeat)})",
        ],
    ),
    ("repetition", &["Positional", "PositionalInTurn", "Situational", "SituationalInTurn"]),
    (
        "start",
        &[
            r#"(place "Ant1" (sites Bottom)) (place "Ant2" (sites Top))"#,
            r#"(place "Ant1" (sites Left)) (place "Bee2" (sites Right))"#,
            r#"(place "Ant1" {0 2}) (place "Bee1" 4) (place "Ant2" {5 7}) (place "Bee2" (- (count Sites in:(sites Board)) 1))"#,
            r#"(place "Ant1" 4)"#,
            r#"(place Random {"Ant1" "Ant2" "Bee1" "Bee2"} count:2)"#,
            r#"(place "Ant1" (sites Phase 0)) (place "Bee2" (difference (sites Outer) (sites Phase 0)))"#,
            r#"(place "Ant1" (sites {0 1 2 3}) counts:{3}) (place "Ant2" (sites {5 6 7}) counts:{2})"#,
            r#"(place Stack "Ant1" 0 count:3) (place Stack "Ant2" 1 count:2) (place Stack "Bee1" 1) (place Stack "Bee2" 7)"#,
        ],
    ),
    (
        "play",
        &[
            "(play $moves)",
            "(play $moves)",
            "(play $moves)",
            r#"phases:{(phase "A" (play $moves) (nextPhase $whose $test "B")) (phase "B" (play $moves) (nextPhase $test "A"))}"#,
        ],
    ),
    ("whose", &["", "Mover"]),
    (
        "moves",
        &[
            "(forEach Piece)",
            "(forEach Piece)",
            "(forEach Piece $which $then)",
            "(forEach Piece $piece_moves)",
            "$board_move",
            "(or $moves $moves $then)",
            "(or {$moves $moves $board_move})",
            "(priority $moves $moves $then)",
            "(priority {(forEach Piece) $board_move $moves})",
            "(if $test $moves $moves $then)",
            "(do $moves ifAfterwards:$afterwards $then)",
            "(do $effect next:$moves $then)",
            "(max Captures $moves)",
            "(forEach Site $region $site_move $then)",
            "(forEach Value min:0 max:2 (move Add (to (value) if:(is Empty (to)))))",
            "(forEach Value (array {1 3 40}) (forEach Piece (move (from) (to (+ (from) (value)) if:$to_test $to_effect) $then)))",
            "(forEach Value (array (sites Occupied by:Mover)) (or (move Select (from (value))) (forEach Piece)))",
            "$dice_moves",
        ],
    ),
    ("which", &["\"Ant\"", "Next", "top:True", "\"Bee\" Mover"]),
    (
        "dice_moves",
        &[
            "(forEach Piece)",
            "(do (roll) next:$moves)",
            "(do (roll) next:(forEach Piece $race))",
            "(do (if (not (is Prev Mover)) (roll)) next:(forEach Die if:(!= (pips) 0) (forEach Piece
                (move (from) (to (trackSite Move steps:(pips)) if:$to_test))) (then (if (not (all DiceUsed)) (moveAgain)))))",
        ],
    ),
    (
        "race",
        &[
            "(move (from) (to (trackSite Move steps:(count Pips)) if:$to_test $to_effect) $then)",
            "(if $from_test (move (from) (to (trackSite Move steps:(count Pips)))) (move Remove (from)))",
        ],
    ),
    (
        "board_move",
        &[
            "(move Add (to (sites Empty)) $then)",
            "(move Add (to (sites Empty)))",
            "(move Add (piece (id \"Bee\" Mover)) (to $region if:$to_test) $then)",
            "(move Add (to $region $to_effect) $then)",
            "(move Remove $region $then)",
            "(move (from (sites Occupied by:Mover)) (to $region if:$to_test $to_effect) $then)",
            "(move Select (from $region) $then)",
            "(move Select (from (sites {0..8}) if:(is Occupied (from))) (then (sow $sowing)))",
            "(move Slide (from (last To)) $directions $then)",
            "(move Hop (from (last To)) $directions $hurdle (to if:(is Empty (to))) $then)",
            "(move Shoot (piece (mover)) $direction)",
            "(move Pass $then)",
        ],
    ),
    (
        "sowing",
        &[
            "",
            "if:(is Even (count at:(to))) apply:(remove (to))",
            "if:(> (count at:(to)) 1) apply:(moveAgain) includeSelf:False",
            "if:(< (count at:(to)) 3) apply:(and (addScore Mover (count at:(to))) (remove (to))) backtracking:True",
            "origin:True skipIf:(= (to) 3)",
        ],
    ),
    (
        "site_move",
        &[
            "(move Step (from (site)) $directions (to if:$to_test))",
            "(move Slide (from (site)) $directions)",
            "(if (is Empty (site)) (move Add (to (site))))",
            "(move (from (site)) (to (sites Around (site) Empty)))",
        ],
    ),
    (
        "piece_moves",
        &[
            "$walk",
            "$walk",
            "$walk",
            "(or $piece_moves $piece_moves $then)",
            "(priority $piece_moves $piece_moves)",
            "(if $from_test $piece_moves $then)",
            "(if $from_test $piece_moves $piece_moves)",
            "(if $test $piece_moves $piece_moves)",
            "(do $piece_moves ifAfterwards:$afterwards)",
        ],
    ),
    (
        "walk",
        &[
            "(move Step $directions (to if:(is Empty (to))) $then)",
            "(move Step $directions (to if:$to_test $to_effect) $then)",
            "(move Slide $directions $then)",
            "(move Slide $directions $run (to if:$to_test $to_effect) $then)",
            "(move Hop $directions $hurdle (to if:(is Empty (to))) $then)",
            "(move Hop $directions $hurdle (to if:$to_test $to_effect) $then)",
            "(move Leap $leaps (to if:$to_test $to_effect) $then)",
            "(move (from) (to (sites Around (from) $direction) if:$to_test $to_effect) $then)",
            "(move (from) (to (trackSite Move steps:2) if:$to_test) $then)",
            "(move Remove (from) $then)",
        ],
    ),
    ("leaps", &["{{F F R F} {F F L F}}", "{{F F} {F F}}", "{{F R F}} forward:True"]),
    (
        "directions",
        &["", "$direction", "$relative", "(directions {$direction $direction})", "(directions {$relative $relative})"],
    ),
    ("direction", &["Orthogonal", "Diagonal", "Adjacent", "All", "N", "E", "SW", "Rotational"]),
    ("relative", &["Forward", "Forwards", "Backwards", "FR", "Rightward", "SameDirection"]),
    (
        "run",
        &[
            "",
            "(between (max 2))",
            "(between (min 2))",
            "(between (exact 2))",
            "(between if:(not (is Friend (who at:(between)))))",
            "(between if:True)",
        ],
    ),
    (
        "hurdle",
        &[
            "(between if:(is Occupied (between)))",
            "(between if:(is Enemy (who at:(between))) (apply (remove (between))))",
            "(between before:3 after:3 if:(is Enemy (who at:(between))) (apply (remove (between) at:EndOfTurn)))",
            "(between (range 1 2) if:(is Occupied (between)))",
            "",
        ],
    ),
    (
        "region",
        &[
            "(sites Empty)",
            "(sites Occupied by:Mover)",
            "(sites Occupied by:Next)",
            "(sites Outer)",
            "(sites Around (last To))",
            "(sites Around (sites Occupied by:Mover) Empty)",
            "(difference $region $region)",
            "(intersection $region $region)",
            "(union $region $region)",
            "(forEach $region if:(is Even (site)))",
            "(sites {0 8})",
        ],
    ),
    (
        "to_test",
        &[
            "(is Empty (to))",
            "(is Enemy (who at:(to)))",
            "(not (is Friend (who at:(to))))",
            "True",
            "(is In (to) $region)",
            "(< (row of:(from)) (row of:(to)))",
            "(< (count Sites in:(sites Around (to) Enemy)) 2)",
            "(and $to_test $to_test)",
            "(or $to_test $to_test)",
        ],
    ),
    ("to_effect", &["", "", "(apply (remove (to)))", "(apply if:(is Occupied (to)) (addScore Mover 1))"]),
    (
        "from_test",
        &[
            "(is In (from) (sites Outer))",
            "(is Even (from))",
            "(is Empty (ahead (from) N))",
            "(!= (from) (last To))",
            "(> (count Sites in:(sites Around (from) Own)) 1)",
        ],
    ),
    (
        "test",
        &[
            "(is Even (count Moves))",
            "(is Mover P1)",
            "(is Prev Mover)",
            "(is Empty 4)",
            "(is Pending)",
            "(< (count Pieces Mover) 4)",
            "(> (score Mover) (score Next))",
            "(= (var) 1)",
            "(can Move $board_move)",
            "(not $test)",
            "(and $test $test)",
        ],
    ),
    (
        "afterwards",
        &[
            "(is Even (last To))",
            "(not (is Line 2))",
            "(is Empty 0)",
            "(not (is Threatened (id \"Bee\" Mover)))",
            "(> (count Sites in:(sites Around (last To) Empty)) 1)",
        ],
    ),
    ("then", &["", "", "", "", "(then $effect)"]),
    (
        "effect",
        &[
            "(addScore Mover 1)",
            "(set Var (% (count Moves) 3))",
            "(set Pending)",
            // The first site past the board is in a hand, or is a die.
            "(remove (count Sites in:(sites Board)))",
            "(if (and (not (is Prev Mover)) $test) (moveAgain))",
            "(if (is Line 2) (remove (last To)))",
            "(remove (sites Around (last To) Enemy))",
            "(promote (last To) (piece \"Bee\") Mover)",
            "(custodial (from (last To)) (between if:(is Enemy (who at:(between))) (apply (remove (between))))
                (to if:(is Friend (who at:(to)))))",
            "(and $effect $effect)",
            "(if $test $effect $effect)",
        ],
    ),
    (
        "end",
        &[
            "(if (no Pieces Next) (result Mover Win))",
            "(if (is Line 4) (result Mover $outcome))",
            "(if (is Line 3 Orthogonal exact:True) (result Mover $outcome))",
            "(if (no Moves Next) (result Mover $outcome))",
            "(if (no Moves Mover) (result Mover Loss))",
            "(if (is Full) (byScore))",
            "(if (is Connected {(sites Left) (sites Right)}) (result Mover Win))",
            "(if (> (count Moves) 60) (byScore))",
        ],
    ),
    ("outcome", &["Win", "Win", "Loss"]),
];

pub fn draw(seed: u64) -> String {
    let mut text = String::new();
    derive("game", 0, &mut Dice(seed), &mut text);
    text
}

fn derive(symbol: &str, depth: usize, dice: &mut Dice, text: &mut String) {
    let (_, productions) = GRAMMAR.iter().find(|(name, _)| *name == symbol).expect("a symbol of the grammar");
    // Moves that roll dice stand only in a game that has some.
    let is_stunted = depth > DEPTH || symbol == "dice_moves" && !text.contains("(dice ");
    let mut parts = productions[if is_stunted { 0 } else { dice.below(productions.len()) }].split('$');
    text.extend(parts.next());
    for part in parts {
        let (inner, rest) = part.split_at(part.find(|c: char| !c.is_alphabetic() && c != '_').unwrap_or(part.len()));
        derive(inner, depth + usize::from(inner == symbol || inner.ends_with("moves")) * 2, dice, text);
        text.push_str(rest);
    }
}
