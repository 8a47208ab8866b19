//! `nugara analyze`, `compare` and `diff`.

use serde_json::{Value, json};

use crate::program::{Saved, description, filling, nugara};

const DISCS: &str = r#"(board (square 3)) (piece "Disc" Each)"#;
const ADD: &str = "(move Add (to (sites Empty)))";

fn analyze(game: &str, flags: &str) -> Value {
    let fixed = ["analyze", game, "--json"].into_iter();
    nugara(&fixed.chain(flags.split_whitespace()).collect::<Vec<_>>()).json()
}

fn with_end(end: &str) -> String {
    description(DISCS, "", ADD).replace("(if (no Moves Next) (result Mover Win))", end)
}

fn with_dice(test: &str) -> Saved {
    let play = format!("(do (roll) next:(move Add (to (sites Empty) if:{test})))");
    let text = description(&format!("{DISCS} (dice d:6 num:1)"), "", &play);
    Saved::new(text.replace("(no Moves Next)", "(is Full)"))
}

#[test]
fn random_tic_tac_toe_has_its_known_odds() {
    let found = analyze("tic_tac_toe", "--games 4000 --skill-games 0");
    let shares = [&found["wins"][0], &found["wins"][1], &found["draws"]].map(|count| &count["share"]);
    for (share, known) in shares.into_iter().zip([737.0 / 1260.0, 363.0 / 1260.0, 160.0 / 1260.0]) {
        assert!((share["value"].as_f64().unwrap() - known).abs() < 0.025, "{share}");
    }
    assert_eq!([&found["length"]["shortest"], &found["length"]["longest"], &found["branching"]["most"]], [5, 9, 9]);
}

#[test]
fn an_analysis_reads_well() {
    insta::assert_snapshot!(nugara(&["analyze", "tic_tac_toe", "--games", "200", "--skill-games", "6"]).ok());
}

#[test]
fn threads_change_nothing() {
    let game = with_dice("(!= (to) (count Pips))");
    let with =
        |threads| analyze(game.path(), &format!("-n 40 -a mcts:8,alphabeta:1 --skill-games 2 --threads {threads}"));
    assert_eq!(with(1), with(5));
}

#[test]
fn stopped_games_are_not_draws() {
    let found = analyze("tic_tac_toe", "--games 10 --max-moves 4");
    assert_eq!([&found["stopped_by_move_limit"]["games"], &found["draws"]["games"]], [10, 0]);
    assert_eq!(found["length"], Value::Null);

    let endless = Saved::new(description(DISCS, "", "(move Select (from 0))"));
    let found = analyze(endless.path(), "--games 1");
    assert_eq!([&found["stopped_by_move_limit"]["games"], &found["draws"]["games"]], [1, 0]);
}

/// Player 1 wins on this move, whatever is played. With `(then (moveAgain))` it is all one turn.
fn lasting(moves: u32, then: &str) -> Saved {
    let end = format!("(if (= (count Moves) {moves}) (result P1 Win))");
    Saved::new(with_end(&end).replace(ADD, &format!("(move Select (from 0) {then})")))
}

#[test]
fn max_moves_replaces_the_limits_on_turns_and_on_moves() {
    for (moves, then) in [(3000, ""), (12_000, "(then (moveAgain))")] {
        let game = lasting(moves, then);
        let stopped =
            |flags: &str| analyze(game.path(), &format!("-n 1 {flags}"))["stopped_by_move_limit"]["games"] == 1;
        assert!(stopped("") && stopped(&format!("--max-moves {}", moves - 1)));
        assert!(!stopped(&format!("--max-moves {moves}")) && !stopped("--max-moves 4294967295"));
    }
}

#[test]
fn a_search_looks_ahead_to_the_same_limit() {
    // The first move settles who wins, long after the language's limit.
    let play = "(if (= (count Moves) 0) (move Add (to (sites Empty))) (move Select (from 0)))";
    let end = "(if (= (count Moves) 2600) {(if (is Occupied 4) (result P1 Win)) (if (is Empty 4) (result P2 Win))})";
    let game = Saved::new(with_end(end).replace(ADD, play));
    let found = analyze(game.path(), "-n 3 --agents alphabeta:1,random --max-moves 3000");
    assert_eq!(found["wins"][0]["games"], 3);
}

#[test]
fn a_rule_that_ends_a_game_on_its_last_allowed_move_decides_it() {
    let game = Saved::new(with_end("(if True (result Mover Loss))").replace("players 2", "players 3"));
    assert_eq!(analyze(game.path(), "-n 1 --max-moves 2 --skill-games 0")["wins"][2]["games"], 1);
}

#[test]
fn wins_follow_the_seat_through_a_swap() {
    let game =
        Saved::new(with_end("(if (> (count Moves) 2) (result P1 Win))").replace("(rules", "(rules (meta (swap))"));
    let found = analyze(game.path(), "--games 4 --agents random,alphabeta:4 --skill-games 0");
    assert_eq!([&found["wins"][0]["games"], &found["wins"][1]["games"]], [0, 4]);
}

#[test]
fn a_lone_player_wins_or_loses() {
    let end = "{(if (= (last To) 4) (result Mover Win)) (if True (result Mover Loss))}";
    let game = Saved::new(with_end(end).replace("players 2", "players 1"));
    let found = analyze(game.path(), "--games 50 --skill-games 3");
    let [won, lost] = [&found["wins"][0], &found["lost_by_all"]].map(|count| count["games"].as_u64().unwrap());
    assert!(won > 0 && lost > won && won + lost == 50, "{found}");
    assert_eq!(found["skill"]["won"], 3);
}

#[test]
fn an_authors_text_stays_text() {
    let game = Saved::new(filling("").replace("Test", r#"=1+1,\"<script>&"#));
    let run = |flag| nugara(&["analyze", game.path(), "--games", "1", "--skill-games", "0", flag]).ok();
    assert!(run("--csv").contains("\r\n\"'=1+1,\"\"<script>&\",1,win,2,"), "{}", run("--csv"));
    for page in [run("--html"), nugara(&["show", game.path(), "--svg"]).ok()] {
        assert!(page.contains("&quot;&lt;script&gt;&amp;") && !page.contains("<script"), "{page}");
    }
}

#[test]
fn a_fault_leaves_the_old_file_alone() {
    let (folder, game) = (tempfile::tempdir().unwrap(), Saved::new(with_end("(if (= 9 (/ 1 0)) (result Mover Win))")));
    let rows = folder.path().join("rows.csv");
    std::fs::write(&rows, "old").unwrap();
    nugara(&["analyze", game.path(), "--csv", rows.to_str().unwrap()]).failure(1);
    assert_eq!(std::fs::read_to_string(&rows).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(nugara(&["compare", "--csv", game.path(), "dala", "dara"]).failure(2).contains("name of a description"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_study_reports_its_finished_games() {
    use std::io::{BufRead, BufReader};

    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let args = ["analyze", "tic_tac_toe", "--games", "1000000000", "--csv", "--html", page.to_str().unwrap()];
    let mut child = crate::program::command(&args).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    rows.next().unwrap().unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let finished = rows.count();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(std::fs::read_to_string(page).unwrap().contains(&format!(">{finished} games, random against random")));
}

#[test]
fn a_comparison_marks_only_real_differences() {
    let option =
        r#"(option "Line" <Line> args:{<n>} {(item "Two" <2> "") (item "Three" <3> "")* (item "Same" <3> "")})"#;
    let game = Saved::new(with_end("(if (is Line <Line:n>) (result Mover Win))") + option);
    insta::assert_snapshot!(
        nugara(&["compare", game.path(), "--vary", "line", "-n", "200", "--skill-games", "0"]).ok()
    );
    let from_two = nugara(&["compare", game.path(), "--vary", "Line", "--option", "Line/Two", "-n", "1"]).ok();
    assert!(from_two.contains("\nA  Two") && from_two.contains("need 30 games"), "{from_two}");
    assert!(nugara(&["compare", game.path(), "--vary", "Size"]).failure(2).contains("has `Line`"));
}

fn compare(games: &[&str], flags: &str) -> Value {
    let fixed = ["compare", "--json"].into_iter().chain(games.iter().copied());
    nugara(&fixed.chain(flags.split_whitespace()).collect::<Vec<_>>()).json()
}

/// The second variant's reading of a measure.
fn reading<'a>(comparison: &'a Value, name: &str) -> &'a Value {
    &comparison["measures"].as_array().unwrap().iter().find(|measure| measure["name"] == name).unwrap()["values"][1]
}

fn width(estimate: &Value) -> f64 {
    estimate["high"].as_f64().unwrap() - estimate["low"].as_f64().unwrap()
}

/// Five turns of adding a disc for points. Each site is worth its number.
fn grabbing() -> Saved {
    let end = "(if (= (count Moves) 5) (byScore))";
    Saved::new(with_end(end).replace(ADD, "(move Add (to (sites Empty)) (then (addScore Mover (last To))))"))
}

#[test]
fn a_seed_gives_random_agents_the_games_that_it_always_has() {
    let found = analyze("tic_tac_toe", "--games 5000 --skill-games 0");
    assert_eq!([&found["wins"][0]["games"], &found["wins"][1]["games"], &found["draws"]["games"]], [2855, 1475, 670]);
    assert_eq!([&found["opening_moves"], &found["effective_games"]], [0, 5000]);
    assert!((4000..5000).contains(&found["distinct_games"].as_u64().unwrap()), "{found}");
}

#[test]
fn random_openings_vary_the_games_of_searches() {
    let (game, flags) = (grabbing(), "-n 20 -a alphabeta:5 --skill alphabeta:5,alphabeta:4 --skill-games 20");
    let found = analyze(game.path(), flags);
    for series in [&found, &found["skill"]] {
        assert_eq!([&series["opening_moves"], &series["ended_in_opening"]], [2, 0]);
        assert!(series["distinct_games"].as_u64().unwrap() > 17, "{series}");
    }
    // The last move is easy for both, and each has had both sides of every opening.
    assert_eq!(found["skill"]["score"]["value"], 0.5);
    let all_opening = analyze(game.path(), "-n 20 -a alphabeta:1 --opening-moves 3 --skill-games 0");
    assert_eq!(all_opening["ended_in_opening"], 20);
    for format in [&[][..], &["--html"]] {
        let report = nugara(&[&["analyze", game.path(), "-n", "3", "-a", "alphabeta:1"], format].concat()).ok();
        assert!(report.contains("3 distinct, with 2 random opening moves a player"), "{report}");
    }
}

#[test]
fn forced_moves_do_not_use_up_the_opening() {
    let play = format!("(if (< (count Moves) 6) (move Select (from 0)) {ADD})");
    let game = Saved::new(with_end("(if (= (count Moves) 10) (result Mover Win))").replace(ADD, &play));
    assert_eq!(analyze(game.path(), "-n 5 -a alphabeta:1 --skill-games 0")["ended_in_opening"], 5);
}

#[test]
fn one_game_repeated_is_one_game_of_evidence() {
    // Every move but one loses at once.
    let end = "{(if (!= (last To) (count Moves)) (result Mover Loss)) (if (= (count Moves) 5) (result Mover Win))}";
    let game = Saved::new(with_end(end));
    let flags = "-n 40 -a alphabeta:1 --opening-moves 0 --skill alphabeta:1,alphabeta:1 --skill-games 40";
    let (found, once) = (analyze(game.path(), flags), analyze(game.path(), "-n 1 -a alphabeta:1 --opening-moves 0"));
    assert_eq!([&found["games"], &found["distinct_games"], &found["effective_games"]], [40, 1, 1]);
    assert_eq!(found["wins"][0]["share"], once["wins"][0]["share"]);
    assert_eq!(found["length"]["moves"], json!({"value": 5.0, "low": null, "high": null}));
    assert!(found["skill"]["distinct_games"] == 2 && width(&found["skill"]["score"]) > 0.8, "{found}");

    let compared = compare(&[game.path(), "tic_tac_toe"], flags);
    assert_eq!(reading(&compared, "Moves in a game")["p_value"], Value::Null);
    assert_eq!(reading(&compared, "Stronger agent's score")["difference"]["pairs"], 2);
    let text = nugara(&[vec!["compare", game.path(), "tic_tac_toe"], flags.split(' ').collect()].concat()).ok();
    assert!(text.contains("count 1 of the 40 games") && text.contains("need 30 distinct games"), "{text}");
}

#[test]
fn one_game_has_no_margin() {
    let text = nugara(&["analyze", "tic_tac_toe", "-n", "1", "--skill-games", "0"]).ok();
    assert!(text.contains("Length: ") && !text.contains('±'), "{text}");
}

#[test]
fn variants_are_paired_by_seed() {
    let found = compare(&["tap_urdy"], "--vary Leftovers -n 200 --skill-games 0");
    let (wins, moves) = (reading(&found, "Player 1 wins"), reading(&found, "Moves in a game"));
    // Unpaired, a difference would be 1.4 times as uncertain as either side.
    assert!(width(&wins["difference"]) < width(wins), "{wins}");
    assert_eq!(moves["difference"], json!({"value": 0.0, "low": 0.0, "high": 0.0, "pairs": 200}));
    assert_eq!(moves["p_value"], 1.0);
}

#[test]
fn lengths_are_paired_only_where_both_games_ended() {
    let found = compare(&[lasting(3, "").path(), "tic_tac_toe"], "-n 50 --max-moves 7 --skill-games 0");
    let stopped = found["variants"][1]["stopped_by_move_limit"]["games"].as_u64().unwrap();
    let moves = reading(&found, "Moves in a game");
    assert!(stopped > 0 && moves["difference"]["pairs"] == 50 - stopped, "{moves}");
    assert!((moves["value"].as_f64().unwrap() - 3.0 - moves["difference"]["value"].as_f64().unwrap()).abs() < 1e-9);
}

#[test]
fn a_flat_board_looks_flat() {
    let game = Saved::new(with_end("(if (= (count Moves) 8) (result Mover Win))"));
    let page = nugara(&["analyze", game.path(), "-n", "300", "--skill-games", "0", "--html"]).ok();
    let green = |site: &str| u8::from_str_radix(&site.split_once("fill=\"#").unwrap().1[2..4], 16).unwrap();
    let greens: Vec<u8> = page.split(r#"<g class="heat">"#).skip(1).map(green).collect();
    assert!(greens.len() == 9 && greens.iter().all(|green| (32..64).contains(green)), "{greens:?}");
    assert!(page.contains(">0.000</text>"), "the legend starts at 0: {page}");
}

#[test]
fn a_fault_is_printed_as_json() {
    let in_play = Saved::new(with_end("(if (= 9 (/ 1 (- 2 (count Moves)))) (result Mover Win))"));
    let in_loading = Saved::new(with_end("(if (is Lime 3) (result Mover Win))"));
    for game in [&in_play, &in_loading] {
        for command in [&["analyze"][..], &["compare", "tic_tac_toe"]] {
            let run = nugara(&[command, &[game.path(), "-n", "2", "--json"]].concat());
            let fault: Value = serde_json::from_str(&run.out).unwrap();
            let first = &fault["diagnostics"][0];
            assert_eq!(
                [&first["file"], &first["line"], &first["message"]],
                [&json!(game.path()), &json!(5), &fault["error"]]
            );
            assert!(run.failure(1).contains(fault["error"].as_str().unwrap()));
        }
    }
    let run = nugara(&["compare", "tic_tac_toe", in_play.path(), "-n", "2", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap()["variant"], in_play.path());
}

#[cfg(unix)]
#[test]
fn an_interrupted_comparison_says_what_is_missing() {
    use std::io::{BufRead, BufReader, Read};

    let (folder, endless) = (tempfile::tempdir().unwrap(), lasting(0, ""));
    let page = folder.path().join("page.html");
    let fixed = ["compare", "tic_tac_toe", endless.path(), "dala", "-n", "400", "--max-moves", "2000000000", "--csv"];
    let mut child =
        crate::program::command(&[&fixed[..], &["--html", page.to_str().unwrap()]].concat()).spawn().unwrap();
    let (mut out, mut rows) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    out.read_line(&mut rows).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    out.read_to_string(&mut rows).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("C (dala.lud) was not played"));
    assert!(rows.ends_with("\"dala.lud\",,unplayed,,,,,,,,,\r\n"), "{rows}");
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("C (dala.lud) was not played") && page.contains("trial of skill is unfinished for A"));
}

#[test]
fn a_diff_shows_the_shortest_disagreement() {
    let [a, b] = ["", "if:(< (count Moves) 2)"]
        .map(|test| format!("(or (move Add (to 4 {test})) (move Add (to (sites Corners))))"));
    let [a, b] = [a, b].map(|play| Saved::new(description(DISCS, "", &play)));
    let run = nugara(&["diff", a.path(), b.path()]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.out);
}

#[test]
fn a_diff_sees_past_bookkeeping() {
    let from_hand = "(move (from (handSite Mover)) (to (sites Empty)) copy:True)";
    let equipment = r#"(board (square 2)) (hand Each) (piece "Stone" Each)"#;
    let (a, b) = (Saved::new(filling("")), Saved::new(description(equipment, r#"(place "Stone" "Hand")"#, from_hand)));
    assert!(nugara(&["diff", a.path(), b.path()]).ok().starts_with("No disagreement found. Every line of play"));
    assert!(nugara(&["diff", a.path(), "dala"]).failure(2).contains("not on the same board"));
}

#[test]
fn random_games_find_a_late_disagreement() {
    let [a, b] =
        ["Win", "Loss"].map(|verdict| Saved::new(with_end(&format!("(if (is Full) (result Mover {verdict}))"))));
    let found: Value =
        serde_json::from_str(&nugara(&["diff", a.path(), b.path(), "--positions", "400", "--json"]).out).unwrap();
    let found = &found["disagreement"];
    assert_eq!((found["moves"].as_array().unwrap().len(), &found["shortest"]), (9, &json!(false)));
    assert_eq!(found["differences"], json!([{"aspect": "result", "a": "Player 1 wins.", "b": "Player 2 wins."}]));
}

#[test]
fn a_diff_gives_the_moves_that_lead_to_a_fault() {
    let [a, b] = ["1", "(- 2 (count Moves))"]
        .map(|by| Saved::new(with_end(&format!("(if (= 9 (/ 1 {by})) (result Mover Win))"))));
    let run = nugara(&["diff", a.path(), b.path()]);
    assert!(run.out.starts_with("The rules fail after 2 moves:\n  a1 a2\n"), "{}", run.out);
    assert!(run.failure(1).contains(b.path()));
}

#[test]
fn both_games_of_a_diff_get_the_same_dice() {
    let (a, b) = (with_dice("(!= (to) (count Pips))"), with_dice("(or (= (to) 6) (!= (to) (count Pips)))"));
    assert!(nugara(&["diff", a.path(), a.path(), "--positions", "500"]).ok().contains("a sample of the rolls"));
    assert!(nugara(&["diff", a.path(), b.path()]).out.contains("A: none\n  B: a3\n"));
}
