//! What agents know, what they report, and what `solve` proves.

use nugara::{Agent, Game, State};
use serde_json::{Value, json};

use crate::program::{Saved, nugara, nugara_with_input};

/// The second player wins a round by choosing the column of a stone that they cannot see.
const GUESSING: &str = r#"(game "Guess" (players 2) (equipment {(board (rectangle 2 3)) (piece "Disc" Each)})
    (rules
        (play (move Add (to (if (is Mover P1) (sites Bottom) (sites Top)))
            (then (if (is Mover P1) (and (set Var "Secret" (last To)) (set Hidden (sites Bottom) to:P2))))))
        (end {(if (and (is Mover P2) (= (var "Secret") (- (last To) 3))) (result P2 Win))
              (if (and (is Mover P2) (!= (var "Secret") (- (last To) 3))) (result P1 Win))})))"#;

fn replies(game: &Game, agent: &str, seed: u64) -> Vec<usize> {
    let reply = |secret| {
        let mut state = game.state(0).unwrap();
        state.play(secret).unwrap();
        Agent::new(agent, seed).unwrap().choose(&state).unwrap()
    };
    (0..game.state(0).unwrap().move_count()).map(reply).collect()
}

#[test]
fn a_choice_does_not_depend_on_what_is_hidden_unless_the_agent_peeks() {
    let game = Game::from_text(GUESSING).unwrap();
    for agent in ["mcts:200", "alphabeta:3", "auto:200"] {
        let all: Vec<_> = (0..20).map(|seed| replies(&game, agent, seed)).collect();
        assert!(all.iter().all(|replies| replies == &[replies[0]; 3]), "{agent}: {all:?}");
        assert!((0..3).all(|column| all.iter().any(|replies| replies[0] == column)), "{agent}: {all:?}");
        assert_eq!(replies(&game, &format!("{agent}+peek"), 0), [0, 1, 2], "{agent}");
    }
}

#[test]
fn an_agent_in_both_seats_does_not_guess_its_own_secret() {
    let game = Game::from_text(GUESSING).unwrap();
    for name in ["mcts:200", "alphabeta:3"] {
        let is_guessed = |seed: &u64| {
            let (mut agent, mut state) = (Agent::new(name, *seed).unwrap(), game.state(0).unwrap());
            let secret = agent.choose(&state).unwrap();
            state.play(secret).unwrap();
            agent.choose(&state).unwrap() == secret
        };
        let guessed = (0..150).filter(is_guessed).count();
        assert!((33..=67).contains(&guessed), "{name}: {guessed}");
    }
}

/// The second player sees a stone for one turn, and on their next must name its column.
const RECALL: &str = r#"(game "Recall" (players 2) (equipment {(board (rectangle 3 8)) (piece "Disc" Each)})
    (rules
        (play (if (= 0 (count Moves)) (move Add (to (sites Bottom)) (then (set Var "Secret" (last To))))
            (if (< (count Moves) 3) (move Select (from (sites {8 9})) (then (set Hidden (sites Bottom) to:P2)))
                (move Select (from (sites Top))))))
        (end (if (= 4 (count Moves)) (if (= (var "Secret") (- (last To) 16)) (result P2 Win)) (result P1 Win)))))"#;

#[test]
fn an_agent_remembers_what_its_seat_saw_whatever_else_is_asked_between() {
    let think = |agent| json!({"op": "think", "agent": agent});
    for (column, other) in (0..8).zip(["mcts:200", "alphabeta:2"].into_iter().cycle()) {
        let play = |index| json!({"op": "play", "move": index});
        let requests = [
            [json!({"op": "load", "text": RECALL}), json!({"op": "start"}), play(column)].as_slice(),
            &[json!({"op": "think", "agent": "mcts:200", "seed": 1}), play(0)],
            &[think(other), play(0)],
            &[think("mcts:200"), think("mcts:200")],
        ]
        .concat();
        let out = nugara_with_input(&["engine"], requests.iter().map(|it| format!("{it}\n")).collect::<String>()).ok();
        let guess = |line| serde_json::from_str::<Value>(line).unwrap()["move"].clone();
        assert_eq!(out.lines().skip(7).map(guess).collect::<Vec<_>>(), [column; 2], "beside {other}");
    }
}

/// The first player hides a stone on one of 64 sites. The second's score tells its column, then its row, and they must find it.
const CLUES: &str = r#"(game "Clues" (players 2) (equipment {(board (square 8)) (piece "Disc" Each)})
    (rules
        (play (if (= 0 (count Moves))
            (move Add (to (sites Board)) (then (and (set Var "Secret" (last To)) (set Hidden (sites Board) to:P2))))
            (if (= 3 (count Moves)) (move Select (from (sites Board)))
                (move Select (from (sites {0 1})) (then (and (moveAgain)
                    (set Score P2 (if (= 2 (count Moves)) (column of:(var "Secret")) (row of:(var "Secret"))))))))))
        (end (if (= 4 (count Moves)) (if (= (var "Secret") (last To)) (result P2 Win)) (result P1 Win)))))"#;

/// A pea is under one of three cups. The player points at a cup, a cross marks another that is empty, and they choose again.
const CUPS: &str = r#"(game "Cups" (players 1) (equipment {(board (rectangle 2 3)) (piece "Ball" P1) (piece "Cross" P1)})
    (rules
        (start {(place Random (sites Bottom) {"Ball"}) (set Hidden (sites Bottom) to:P1)})
        (play (move Select (from (sites Bottom)) (then (if (= 1 (count Moves))
            (add (piece "Cross") (to (+ 3 (regionSite (sites Random (difference (intersection (sites Bottom) (sites Empty)) (last To))) index:0))))))))
        (end (if (= 2 (count Moves)) (if (is Occupied (last To)) (result P1 Win)) (result P1 Loss)))))"#;

/// Whether the last seat wins, if one agent makes all the choices that are left.
fn wins(mut state: State, agent: &str, seed: u64) -> bool {
    let mut agent = Agent::new(agent, seed).unwrap();
    while !state.is_over() {
        state.play(agent.choose(&state).unwrap()).unwrap();
    }
    state.returns().last() == Some(&1.0)
}

#[test]
fn clues_lead_to_a_secret_that_no_world_had_guessed() {
    let game = Game::from_text(CLUES).unwrap();
    let is_found = |&secret: &usize| {
        let mut state = game.state(0).unwrap();
        state.play(secret).unwrap();
        wins(state, "mcts:2000", secret as u64)
    };
    let found = (0..64).step_by(3).filter(is_found).count();
    assert_eq!(found, 22);
}

#[test]
fn an_agent_weighs_what_chance_has_shown() {
    let game = Game::from_text(CUPS).unwrap();
    let won = (0..900).filter(|&seed| wins(game.state(seed).unwrap(), "mcts:200", seed)).count();
    // Changing cups wins 600, and either at random 450.
    assert!((555..=645).contains(&won), "{won}");
}

#[test]
fn asking_again_does_not_make_a_search_restless() {
    let game = Game::from_text(
        r#"(game "T" (players 2) (equipment {(board (square 9)) (piece "Disc" Each (move Step (to if:(is Empty (to)))))})
           (rules (start {(place "Disc1" 20) (place "Disc2" 60)}) (play (forEach Piece))
             (end (if (no Moves Next) (result Mover Win)))))"#,
    )
    .unwrap();
    let (mut agent, state) = (Agent::new("alphabeta:1", 0).unwrap(), game.state(0).unwrap());
    let values: Vec<_> = (0..12).map(|_| agent.think(&state).unwrap().1.value).collect();
    assert_eq!(values, [values[0]; 12]);
}

#[test]
fn the_kind_of_a_disguised_piece_is_not_known() {
    let game = r#"(game "G" (players 2) (equipment {(board (rectangle 1 3)) (piece "Bomb" P1) (piece "Gem" P1) (piece "Disc" P2)})
        (rules (play (if (is Mover P1)
                (or (move Add (piece (id "Bomb" P1)) (to 0)) (move Add (piece (id "Gem" P1)) (to 0)) (then (set Hidden What at:0 to:P2)))
                (or (move Select (from 0) (then (set Score P2 (if (= (what at:0) (id "Gem" P1)) 1 -1)))) (move Add (to 1)))))
            (end (if (is Mover P2) (byScore)))))"#;
    let game = Game::from_text(game).unwrap();
    assert!((0..10).map(|seed| replies(&game, "mcts:100", seed)).all(|replies| replies[0] == replies[1]));
    assert_eq!(replies(&game, "mcts:100+peek", 0), [1, 0]);
}

#[test]
fn an_honest_agent_still_plays_well_on_what_it_sees() {
    let text = String::from_utf8(nugara::built_in("connect_four").unwrap().into()).unwrap();
    let game = Saved::new(text.replacen("(rules", "(rules (start (set Hidden State (sites Board) to:P2))", 1));
    let asked = ["analyze", game.path(), "-a", "random,mcts:1000", "-n", "10", "--skill-games", "0", "--json"];
    assert_eq!(nugara(&asked).json()["wins"][1]["games"], 10);
}

#[test]
fn think_and_hint_give_a_value_a_line_and_an_effort() {
    let mut requests = vec![json!({"op": "load", "file": "tic_tac_toe"}), json!({"op": "start"})];
    requests.extend([4, 1].map(|index| json!({"op": "play", "move": index})));
    requests.extend(
        ["alphabeta:9", "mcts:100000", "random"].map(|agent| json!({"op": "think", "agent": agent, "seed": 1})),
    );
    let out =
        nugara_with_input(&["engine"], requests.iter().map(|request| format!("{request}\n")).collect::<String>()).ok();
    let answers: Vec<Value> = out.lines().skip(4).map(|line| serde_json::from_str(line).unwrap()).collect();
    for answer in &answers[..2] {
        assert_eq!((&answer["value"], &answer["proven"]), (&json!(1.0), &json!(true)), "{answer}");
        let line: Vec<&str> = answer["line"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
        assert!(
            nugara(&["show", "tic_tac_toe", "-m", "b2 b1", "-m", &line.join(" ")]).ok().contains("Player 1 wins"),
            "{answer}"
        );
    }
    assert_eq!((&answers[2]["value"], &answers[2]["iterations"]), (&Value::Null, &json!(0)));
    let hint = nugara_with_input(&["play", "tic_tac_toe", "-a", "human,human", "-m", "a1 b1 a2 b2"], "hint\n").ok();
    assert!(hint.contains("Try a3. With best play it is a win"), "{hint}");
}

#[test]
fn a_level_fills_the_seats_that_are_left() {
    let heading = |level| nugara(&["play", "tic_tac_toe", "--level", level, "--seed", "1"]).ok();
    assert!(heading("easy").starts_with("Tic-Tac-Toe: human against auto:20,"));
    assert!(heading("hard").starts_with("Tic-Tac-Toe: human against auto:1s,"));
}

#[test]
fn solve_proves_the_known_results() {
    let solve = |asked: &[&str]| nugara(&[&["solve", "--json", "--seconds", "600"], asked].concat()).json();
    assert_eq!(solve(&["tic_tac_toe"])["result"], "draw");
    assert_eq!(solve(&["tic_tac_toe", "-m", "b2 b1"])["result"], "win");
    assert_eq!(solve(&["tic_tac_toe", "-m", "b2 b1 a1"])["result"], "loss");
    // Only the centre holds the draw against a corner.
    assert_eq!(solve(&["tic_tac_toe", "-m", "a1"])["move"], "b2");
    let hex = |swap| solve(&["hex", "-o", "Board Size/3x3", "-o", swap]);
    assert_eq!([&hex("Swap Rule/Off")["result"], &hex("Swap Rule/On")["result"]], ["win", "loss"]);
}

#[test]
fn solve_says_how_far_it_got_or_why_it_cannot_try() {
    let answer = nugara(&["solve", "dala", "--json", "--seconds", "1"]).json();
    assert_eq!((&answer["result"], &answer["move"], &answer["proven"]), (&Value::Null, &Value::Null, &json!(false)));
    assert!(nugara(&["solve", "royal_game_of_ur"]).failure(2).contains("a game of chance"));
}
