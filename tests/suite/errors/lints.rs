//! Warnings about rules that compile. What each case says of Ludii was seen by running Ludii 1.3.13.

use std::fs;

use serde_json::Value;

use crate::program::{nugara, nugara_with_input};

const GAME: &str = r#"(game "T" (players 2)
    (equipment {(board (square 4) (track "Path" "0,E,N,W")) (piece "Disc" Each) ITEMS})
    (rules META (start {(place "Disc1" 0) (place "Disc2" 15) START})
        (play (or {(move Add (to (sites Empty)) THEN) PLAY}))
        (end {END (if (is Full) (result Mover Win))})))"#;

/// The game with some of its gaps filled.
fn with(parts: &[(&str, &str)]) -> String {
    ["ITEMS", "META", "START", "THEN", "PLAY", "END"].into_iter().fold(GAME.to_owned(), |text, gap| {
        text.replace(gap, parts.iter().find(|part| part.0 == gap).map_or("", |part| part.1))
    })
}

fn then(effect: &str) -> String {
    with(&[("THEN", &format!("(then {effect})"))])
}

fn score(number: &str) -> String {
    then(&format!("(set Score Mover {number})"))
}

fn sites(region: &str) -> String {
    score(&format!("(count Sites in:{region})"))
}

fn play(moves: &str) -> String {
    with(&[("PLAY", moves)])
}

fn piece_moves(moves: &str) -> String {
    play(&format!("(forEach Piece {moves})"))
}

fn start(rule: &str) -> String {
    with(&[("START", rule)])
}

fn end(rule: &str) -> String {
    with(&[("END", rule)])
}

fn items(items: &str) -> String {
    with(&[("ITEMS", items)])
}

fn parse(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What `check` says of each description without playing it. All of them must pass.
fn findings(texts: &[&String]) -> Vec<Vec<Value>> {
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in texts.iter().enumerate() {
        fs::write(folder.path().join(format!("case-{index}.lud")), text).unwrap();
    }
    let run = nugara(&["check", folder.path().to_str().unwrap(), "--playouts", "0", "--json"]);
    assert_eq!(run.status, 0, "{}", run.out);
    let found = parse(&run.out);
    let of_case = |index| {
        let is_own = |found: &&Value| found["file"].as_str().unwrap().ends_with(&format!("case-{index}.lud"));
        found.iter().filter(is_own).cloned().collect()
    };
    (0..texts.len()).map(of_case).collect()
}

/// Each description gets one warning of this code, with advice and with these words in its message.
fn assert_warned(code: &str, cases: &[(String, &str)]) {
    let found = findings(&cases.iter().map(|case| &case.0).collect::<Vec<_>>());
    let wrong = cases.iter().zip(found).filter_map(|((text, words), found)| {
        let own: Vec<_> = found.iter().filter(|found| found["code"] == code).collect();
        let is_right =
            matches!(own[..], [one] if one["message"].as_str().unwrap().contains(words) && one["help"].is_string());
        (!is_right).then(|| format!("{text}\nwanted {words:?}, got {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

fn assert_clean(texts: &[String]) {
    let found = findings(&texts.iter().collect::<Vec<_>>());
    let wrong = texts.iter().zip(found).filter(|(_, found)| !found.is_empty());
    assert_eq!(wrong.map(|(text, found)| format!("{text}\n{found:?}")).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn what_ludiis_grammar_lacks_is_warned_of() {
    assert_warned(
        "W0410",
        &[
            (then("(apply (remove 0))"), "Ludii does not compile `apply` directly inside `then`"),
            (then("(move Remove 0)"), "`move` directly inside `then`"),
            (then("(random {0.3 0.7} {(remove 0) (remove 1)})"), "`random` directly inside `then`"),
            (play("(append (move Pass))"), "`move` directly inside `append`"),
            (play("(move Add (to 1 (apply (move Remove 0))))"), "`move` directly inside `apply`"),
            (score("(if (is In (last To) {1 2 3}) 1 2)"), "bare list of numbers in `is In`"),
            (score("(size Array {1..2})"), "bare list"),
            (score("(max {1 (mover)})"), "bare list"),
            (then("(forEach Value {1 2} (remove (value)))"), "bare list"),
            (score("(size Array (union {(array {1}) {2}}))"), "bare list"),
            (score("(count Off at:(last To))"), "`count Off`"),
            (then("(set TrumpSuit (array {1 2}))"), "choice of trumps"),
            (start("(set Score 2)"), "no role"),
            (items("(map {(pair 3 P1)})"), "a number and a role"),
            (items(r#"(component "Ball" P1 {{F}} N (move Pass) 1 1 1)"#), "`component`"),
            (with(&[]).replace("(square 4)", "(square Rectangle 4)"), "`square Rectangle`"),
        ],
    );
}

#[test]
fn what_ludii_cannot_build_a_game_from_is_warned_of() {
    let family = |rule| with(&[("ITEMS", r#"(regions "Zone" P1 Sides)"#), ("END", rule)]);
    assert_warned(
        "W0410",
        &[
            (score("(toInt (max {1.5 (toFloat (last To))}))"), "list of floats"),
            (family(r#"(if (is In 0 (sites "Zone")) (result Mover Win))"#), "family"),
            (family("(if (is Connected 2 Mover) (result Mover Win))"), "family"),
            (with(&[]).replace("0,E,N", "0, E, N"), "route with a space"),
            (with(&[]).replace("0,E,N", "0,E,NNE"), "step `NNE` leads nowhere"),
            (items("(map {(pair 7 -1)})"), "map to -1"),
            (score("(trackSite FirstSite from:(last To))"), "last move alone"),
            (score("(count Sites at:2)"), "`count Sites at:`"),
            (sites("(sites Side P1)"), "`sites Side`"),
            (sites(r#"(sites Start (piece (id "Disc1")))"#), "`sites Start`"),
            (piece_moves("(forEach Direction (to if:True))"), "no `apply`"),
        ],
    );
}

#[test]
fn text_that_ludii_cannot_read_is_warned_of() {
    let long = r#"(set Var "Total" (+ (count Sites in:(sites Top)) (count Sites in:(sites Empty))))"#;
    assert_warned(
        "W0410",
        &[
            (score("(+(last To) 1)"), "`+` with no space before the `(`"),
            (format!(r#"(define "Up" (+ #1 1)) {}"#, score(r#"("Up"(mover))"#)), "no space before the `(`"),
            (score("(+ {1 .. 3})"), "space beside its `..`"),
            (with(&[]).replace("\"T\"", "\"T :)\""), "a lone `)`"),
            (with(&[]).replace("\"T\"", "\"\""), "empty string"),
            (with(&[("ITEMS", "(regions P1 {0})"), ("PLAY", r#"(move Add (to (sites "RegionP1")))"#)]), "\"RegionP1\""),
            (play(r#"(move Propose "Truce")"#), "\"Truce\""),
            (then(long), "\"Total\""),
        ],
    );
    assert_clean(&[
        then(r#"(set Var "Total" 1)"#),
        score("(+ (last To)(mover))"),
        with(&[]).replace("\"T\"", "\"(T)\""),
    ]);
}

#[test]
fn what_crashes_ludii_is_warned_of() {
    let small = |board: &str, play: &str| {
        format!(
            r#"(game "G" (players 2) (equipment {{(board (rectangle 1 3) {board}) (piece "Disc" Each) (hand Each)}})
            (rules (start (place "Disc1" 0)) (play {play}) (end (if (no Moves Next) (result Mover Win)))))"#
        )
    };
    assert_warned(
        "W0410",
        &[
            (score("(size Array (sizes Group Enemy))"), "Ludii crashes on the role `Enemy` in `sizes Group`"),
            (score("(score All)"), "the role `All`"),
            (end("(if (is Empty 0) (result Each Win))"), "the role `Each`"),
            (end("(forEach Player if:(> (score Player) 2) (byScore))"), "ranking by scores"),
            (sites("(sites LastTo)"), "inside a `then`"),
            (score("(ahead 5 SameDirection)"), "only adds a piece"),
            (sites("(sites Distance from:(last To) (min 1))"), "Ludii may hang"),
            (piece_moves("(move Leap {{F F}} (to (apply (remove (to)))))"), "no `if:`"),
            (then("(forEach Direction (from (last To)) Orthogonal (remove (to)))"), "outside the moves of a piece"),
            (start(r#"(place Stack "Disc1" {6 7} counts:{2 3})"#), "list of sites"),
            (start(r#"(forEach Value min:6 max:8 (place "Disc1" (value) value:(value)))"#), "starting value"),
            (with(&[("META", "(meta (gravity))")]), "`gravity`"),
            (then("(set Count at:6 2)"), "a pile"),
            (then("(set State at:0 6)"), "state above 5"),
            (then("(set Value at:0 1025)"), "value above 1024"),
            (then("(set Var 256)"), "unnamed variable"),
            (
                then(
                    "(enclose (from (last To)) (between if:(or (is Odd (between)) (is Empty (between))) (apply (remove (between)))))",
                ),
                "lets empty sites pass",
            ),
            (
                small("", "(forEach Piece (move Hop (between if:True) (to if:True (apply (addScore Mover 1)))))"),
                "only scores",
            ),
            (
                small(r#"{(track "T" {0 1 2 3} loop:True)} use:Vertex"#, "(move Select (from 0) (then (sow)))"),
                "into a hand",
            ),
        ],
    );
}

#[test]
fn what_ludii_plays_is_not_warned_of() {
    assert_clean(&[
        then("(if (is Pending) (apply (remove 0)))"),
        then("(and {(random {0.3 0.7} {(remove 0) (remove 1)})})"),
        score("(if (is In {1 2} (sites {1 2 3})) (+ {1 2}) (max (array {1 2})))"),
        score("(toInt (+ {1.5 (toFloat (last To))}))"),
        score("(trackSite FirstSite Mover from:(last To))"),
        items(r#"(regions "Zone" Sides)"#),
        piece_moves("(move Slide (to if:True (apply if:True)))"),
        start(r#"(place Stack "Disc1" (sites {6 7}) counts:{2 3})"#),
        with(&[("ITEMS", "(hand Each)"), ("THEN", "(then (set Count at:6 2))")]),
        with(&[("ITEMS", r#"(piece "King" Each maxState:50)"#), ("THEN", "(then (set State at:0 52))")]),
        then("(and {(set State at:0 5) (set Value at:0 1024) (set Var 255)})"),
    ]);
}

#[test]
fn the_fix_for_a_bare_list_mends_it() {
    let text = score("(size Array {1 2})");
    assert_eq!(findings(&[&text])[0][0]["fix"]["text"], "(array {1 2})");
    assert_clean(&[text.replace("{1 2}", "(array {1 2})")]);
}

#[test]
fn a_register_that_nothing_has_set_is_warned_of() {
    let phases = r#"phases:{(phase "A" (play (move Add (to (sites Empty)))) (nextPhase (is Empty (to)) "A"))}"#;
    assert_warned(
        "W0406",
        &[
            (then("(remove (to))"), "`(to)` has no value inside `then`"),
            (piece_moves("(move Step (to if:True) (then (remove (from))))"), "`(from)` has no value inside `then`"),
            (play("(forEach Site (sites Top) (move Remove (site) (then (remove (site)))))"), "`(site)`"),
            (piece_moves("(move Step (to if:(is Empty (between))))"), "`(between)` has no value here"),
            (play("(move Add (to (sites Around (from))))"), "`(from)`"),
            (play("(move Add (to (forEach (sites Board) if:(is Empty (to)))))"), "`(to)`"),
            (play("(move Remove (value))"), "`(value)`"),
            (play("(move Remove 0 level:(level))"), "`(level)`"),
            (end("(if (is Empty (to)) (result Mover Win))"), "`(to)`"),
            (end("(if (is Empty 0) (result Player Win))"), "`(player)`"),
            (start("(set Score P1 (site))"), "`(site)`"),
            (with(&[("ITEMS", "(dice num:1)"), ("PLAY", "(move Remove (pips))")]), "`(pips)`"),
            (with(&[]).replace("(play (or {(move Add (to (sites Empty)) ) }))", phases), "`(to)`"),
        ],
    );
}

#[test]
fn a_register_that_may_be_set_is_not_warned_of() {
    let king = r#"(piece "King" Each (move (from) (to (+ (from) (pips)))))"#;
    assert_clean(&[
        then("(forEach Site (sites Top) (remove (to)))"),
        then("(remove (sites Around (last To) if:(is Enemy (who at:(to)))))"),
        with(&[("ITEMS", &format!("(dice num:1) {king}")), ("PLAY", "(forEach Die (forEach Piece))")]),
        with(&[("ITEMS", r#"(regions "Near" (sites Around (from)))"#)]),
        end("(forEach Player if:(no Pieces Player) (result Player Loss))"),
        play("(forEach Site (sites Top) (move Remove (site)) noMoveYet:(move Pass)) (move Remove (site))"),
    ]);
}

#[test]
fn a_move_with_no_site_is_warned_of() {
    assert_warned(
        "W0406",
        &[
            (play("(move (from (sites Occupied by:Mover)) (to if:(is Empty (to))))"), "no destination"),
            (play("(move Add (to if:(is Empty (to))))"), "no destination"),
            (play("(move (from if:(is Occupied (from))) (to (sites Empty)))"), "starts from no site"),
            (play("(move Step (to if:(is Empty (to))))"), "starts from no site"),
        ],
    );
    assert_clean(&[play("(forEach Site (sites Top) (move Add (to if:(is Empty (to)))))")]);
}

#[test]
fn a_number_that_cannot_mean_what_it_says_is_warned_of() {
    assert_warned(
        "W0406",
        &[
            (score("(trackSite Move from:(last To) steps:-1)"), "`steps:-1` counts as 0"),
            (score("(trackSite Move from:(last To) steps:(- 2))"), "`steps:-2` counts as 0"),
            (sites("(sites Direction from:5 N distance:-1)"), "does not go backwards"),
            (sites("(sites Random num:-1)"), "`num:` cannot be negative"),
            (score("(regionSite (sites Top) index:-1)"), "from the end"),
            (piece_moves("(move Slide (between (range 3 1)))"), "range is empty"),
            (then("(forEach Value min:3 max:1 (remove (value)))"), "never runs"),
            (end("(if (is Line 0) (result Mover Win))"), "length"),
            (score("(% (last To) 0)"), "divides by zero"),
        ],
    );
}

fn played(text: &str, playouts: &str) -> Vec<Value> {
    parse(&nugara_with_input(&["check", "-", "--json", "--seconds", "600", "--playouts", playouts], text).out)
}

#[test]
fn a_player_who_never_wins_is_named() {
    let found = played(&with(&[]), "50");
    assert!(found.len() == 1 && found[0]["message"] == "Player 1 never won in 50 playouts", "{found:?}");
    assert_eq!(played(&with(&[]).replace("(is Full)", "(is Line 3)"), "50"), [Value::Null; 0]);
}

#[test]
fn a_game_that_mostly_hits_the_move_limit_is_warned_of() {
    let text = r#"(game "T" (players 2) (equipment {(board (rectangle 1 3)) (piece "Disc" Each)})
        (rules (play (move Select (from (sites Board))))
            (end (if (and (= (count Moves) 1) (= (last To) 0)) (result Mover Draw)))))"#;
    let found = played(text, "50");
    assert!(found.len() == 1 && found[0]["code"] == "W0503", "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().ends_with("of 50 playouts ran into the move limit"));
}

#[test]
fn rules_that_lead_back_to_each_other_are_named_and_located() {
    let found = played(
        &with(&[("META", "(meta (no Suicide))"), ("PLAY", "(move Pass)")]).replace("(sites Empty)", "0 if:False"),
        "1",
    );
    assert_eq!(found[0]["message"], "`no Suicide` and `move Pass` lead back to each other too deeply");
    assert_eq!([&found[0]["labels"][0]["line"], &found[0]["labels"][1]["line"]], [3, 4]);

    let text = play("(forEach Piece)").replace("\"Disc\" Each", "\"Disc\" Each (forEach Piece)");
    assert_eq!(played(&text, "1")[0]["message"], "`forEach Piece` leads back to itself too deeply");
}
