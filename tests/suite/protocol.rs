//! `nugara engine`.

use serde_json::{Value, json};

use crate::program::{Saved, description, filling, nugara_with_input};

/// The answers to these requests, after the description has been loaded.
pub fn answers(description: &str, requests: &[Value]) -> Vec<Value> {
    let file = Saved::new(description);
    let load = json!({"op": "load", "file": file.path()});
    let mut answers =
        exchange(&[&load].into_iter().chain(requests).map(|request| format!("{request}\n")).collect::<String>());
    assert_eq!(answers.remove(0), json!({"ok": true, "name": "Test", "players": 2}));
    assert_eq!(answers.len(), requests.len());
    answers
}

pub fn exchange(input: &str) -> Vec<Value> {
    nugara_with_input(&["engine"], input).ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn start() -> Value {
    json!({"op": "start"})
}

fn play(index: usize) -> Value {
    json!({"op": "play", "move": index})
}

fn undo() -> Value {
    json!({"op": "undo"})
}

/// Each player adds a disc as far along a row as a die shows.
fn dice_game() -> String {
    let equipment = r#"(board (rectangle 1 7)) (piece "Disc" Each) (dice num:1)"#;
    description(equipment, "", "(do (roll) next:(move Add (to (count Pips))))")
}

#[test]
fn a_position_is_spelt_as_the_protocol_says() {
    let equipment = r#"(board (square 2)) (hand Each) (piece "Disc" Each)"#;
    let start_rules = r#"(place "Disc" "Hand" count:3) (place "Disc2" 3 state:2)"#;
    let rules = description(equipment, start_rules, "(or (move (from (handSite Mover)) (to 0)) (move Pass))");
    let expected = json!({
        "ok": true,
        "mover": 1,
        "moves": [{"kind": "play", "from": "4", "to": "0", "text": "a1"}, {"kind": "pass", "text": "pass"}],
        "sites": {
            "3": [{"piece": "Disc2", "state": 2}],
            "4": [{"piece": "Disc1", "count": 3}],
            "5": [{"piece": "Disc2", "count": 3}],
        },
        "scores": [0, 0],
        "ranks": null,
        "seats": [1, 2],
    });
    assert_eq!(answers(&rules, &[start()]), [expected]);
}

#[test]
fn a_site_of_another_type_has_a_prefix_and_a_vote_has_no_site() {
    let rules = description(
        r#"(board (square 2)) (piece "Disc" Each)"#,
        "",
        r#"(or (move Add (to Vertex 4)) (move Propose "End"))"#,
    );
    let answers = answers(&rules, &[start(), play(0)]);
    let moves = json!([{"kind": "play", "to": "v4", "text": "v.b2"}, {"kind": "play", "text": "propose=end"}]);
    assert_eq!(answers[0]["moves"], moves);
    assert_eq!(answers[1]["sites"], json!({"v4": [{"piece": "Disc1"}]}));
}

#[test]
fn a_finished_game_has_ranks_and_no_moves() {
    let answers = answers(&filling(""), &[start(), play(0), play(0), play(0), play(0), play(0)]);
    assert_eq!((&answers[4]["ranks"], &answers[4]["moves"]), (&json!([2.0, 1.0]), &json!([])));
    assert_eq!(answers[5], json!({"ok": false, "error": "the game is over"}));
}

#[test]
fn undo_gives_back_every_position_with_its_roll() {
    let moves = 40;
    let requests = [vec![start()], vec![play(0); moves], vec![undo(); moves + 1]].concat();
    let answers = answers(&dice_game(), &requests);
    for ply in 0..moves {
        assert_eq!(answers[ply], answers[2 * moves - ply]);
    }
    assert_eq!(answers[2 * moves + 1]["error"], "there is no move to undo");
}

#[test]
fn dice_are_loaded_until_the_next_request_and_otherwise_follow_the_seed() {
    let loaded = [json!({"op": "start", "dice": [2]}), json!({"op": "play", "move": 0, "dice": [5]})];
    let loaded = answers(&dice_game(), &loaded);
    assert_eq!([&loaded[0]["moves"][0]["to"], &loaded[1]["moves"][0]["to"]], ["3", "6"]);

    let seeded = |seed: u64| {
        answers(&dice_game(), &[vec![json!({"op": "start", "seed": seed, "dice": [0]})], vec![play(0); 12]].concat())
    };
    assert_eq!(seeded(1), seeded(1));
    assert_ne!(seeded(1), seeded(2));
}

#[test]
fn a_failed_request_changes_nothing() {
    let faulty = filling("(then (addScore Mover (/ 6 (last To))))");
    let missing = json!({"op": "load", "file": "no/such.lud"});
    let answers =
        answers(&faulty, &[start(), play(1), play(0), play(9), missing, json!({"op": "jump"}), play(1), undo()]);
    for failed in &answers[2..6] {
        assert_eq!(failed["ok"], false);
    }
    assert_eq!((&answers[2]["code"], &answers[2]["line"]), (&json!("E0501"), &json!(4)));
    assert_eq!(
        answers[4],
        json!({"ok": false, "error": "cannot read the file: there is no such file", "file": "no/such.lud"})
    );
    assert_eq!(answers[6]["scores"], json!([6, 3]));
    assert_eq!(answers[7], answers[1]);
}

#[test]
fn each_bad_line_gets_one_answer() {
    let long = "x".repeat(2 << 20);
    let input = format!("{}\nnot json\n\n[1]\n{long}\n{{\"op\":\"load\",\"file\":\"dala\"}}\r\n{}", start(), play(0));
    let answers = exchange(&input);
    assert_eq!(
        answers.iter().map(|answer| answer["ok"] == true).collect::<Vec<_>>(),
        [false, false, false, false, true, false]
    );
    assert_eq!([&answers[0]["error"], &answers[5]["error"]], ["no game is loaded", "no game is started"]);
}

#[test]
fn an_unknown_field_of_any_op_is_named_in_a_warning() {
    let requests = [
        json!({"op": "load", "file": "tic_tac_toe", "option": ["Board Size/9x9"]}),
        json!({"op": "start", "sede": 1, "move": 0}),
        json!({"op": "play", "mov": 0}),
        json!({"op": "play", "move": 0, "seed": 1}),
        json!({"op": "undo", "count": 2}),
    ];
    let answers = exchange(&requests.map(|request| format!("{request}\n")).concat());
    let expected = [
        (true, json!(["`load` has no field `option`, so it is ignored; did you mean `options`?"])),
        (
            true,
            json!([
                "`start` has no field `move`, so it is ignored",
                "`start` has no field `sede`, so it is ignored; did you mean `seed`?"
            ]),
        ),
        (false, json!(["`play` has no field `mov`, so it is ignored; did you mean `move`?"])),
        (true, json!(["`play` has no field `seed`, so it is ignored"])),
        (true, json!(["`undo` has no field `count`, so it is ignored"])),
    ];
    assert_eq!(
        answers.iter().map(|answer| (answer["ok"] == true, answer["warnings"].clone())).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn the_fields_that_an_op_takes_get_no_warning() {
    let requests = [
        json!({"op": "load", "file": "tic_tac_toe", "options": [], "ruleset": null}),
        json!({"op": "start", "seed": 1, "dice": [], "draw": 0}),
        json!({"op": "play", "move": 0, "dice": [], "draw": 0}),
        undo(),
    ];
    let answers = exchange(&requests.map(|request| format!("{request}\n")).concat());
    assert_eq!(answers.iter().filter(|answer| answer["ok"] == true && answer.get("warnings").is_none()).count(), 4);
}

#[test]
fn seats_follow_a_swap_and_its_undoing() {
    let rules = filling("").replace("(rules", "(rules (meta (swap))");
    let answers = answers(&rules, &[start(), play(0), play(3), play(0), undo(), undo()]);
    assert_eq!(answers[1]["moves"][3]["kind"], "swap");
    let seats: Vec<&Value> = answers.iter().map(|answer| &answer["seats"]).collect();
    assert_eq!(json!(seats), json!([[1, 2], [1, 2], [2, 1], [2, 1], [2, 1], [1, 2]]));
}

#[test]
fn seats_follow_several_swaps_in_one_move_and_pass_over_a_player_who_does_not_exist() {
    let swaps = "(swap Players 1 2) (swap Players 2 16) (swap Players 3 17) (swap Players 4 4)";
    let file = Saved::new(filling(&format!("(then (and {{{swaps}}}))")).replace("(players 2)", "(players 16)"));
    let answers = exchange(&format!("{}\n{}\n{}\n", json!({"op": "load", "file": file.path()}), start(), play(0)));
    assert_eq!(answers[2]["seats"], json!([2, 16, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 1]));
}

#[test]
fn think_and_playouts_leave_the_position_as_it_was() {
    let think = json!({"op": "think", "agent": "auto:5ms", "seed": 1});
    let playouts = json!({"op": "playouts", "count": 10});
    let answers = answers(&filling(""), &[start(), think, playouts, json!({"op": "position"})]);
    assert!(answers[1]["move"].as_u64().unwrap() < 4 && answers[1]["iterations"].as_u64().unwrap() > 0);
    assert_eq!(answers[2], json!({"ok": true, "playouts": 10, "moves": 40, "truncated": 0, "returns": [-1.0, 1.0]}));
    assert_eq!(answers[3], answers[0]);
}

#[test]
fn a_saved_position_is_restored_with_its_dice_and_its_past() {
    let loaded = json!({"op": "play", "move": 0, "dice": [2]});
    let first = answers(&dice_game(), &[start(), loaded, play(0), json!({"op": "save"}), play(0)]);
    let restore = json!({"op": "restore", "state": first[3]["state"]});
    let second = answers(&dice_game(), &[restore, play(0), undo(), undo()]);
    assert_eq!(second, [2, 4, 2, 1].map(|answer| first[answer].clone()));
}

#[test]
fn a_viewer_is_told_only_what_they_see() {
    let text = filling("(then (set Hidden What at:(last To) to:Next))");
    let view = |viewer: i32| json!({"op": "position", "viewer": viewer});
    let requests = [json!({"op": "load", "text": text}), start(), play(0), view(1), view(2), view(3)];
    let answers = exchange(&requests.map(|request| format!("{request}\n")).concat());
    assert_eq!((&answers[3]["sites"], &answers[3]["moves"]), (&json!({"0": [{"piece": "Disc1"}]}), &json!([])));
    assert_eq!(answers[4]["sites"], json!({"0": [{"piece": null, "owner": 1}]}));
    assert_eq!(answers[5]["error"], "the game has no player 3");
}

#[test]
fn an_observation_comes_with_the_ids_of_the_moves() {
    let answer = &answers(&filling(""), &[start(), play(1), json!({"op": "observe"})])[2];
    assert_eq!((&answer["planes"][0], &answer["actions"]), (&json!("Disc1"), &json!([0, 2, 3])));
    assert_eq!(answer["observation"].as_array().unwrap()[..4], [0.0, 1.0, 0.0, 0.0]);
}
