//! Simultaneous games, simulations, matches and deduction puzzles, as their players meet them.

use std::fs;

use nugara::{Agent, Game, Loader, built_in};
use serde_json::{Value, json};

use crate::program::{Saved, nugara, nugara_with_input};

fn text_of(name: &str) -> String {
    String::from_utf8(built_in(name).unwrap().into()).unwrap()
}

fn engine(requests: &[Value]) -> Vec<Value> {
    let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
    nugara_with_input(&["engine"], lines).ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn our_games_of_each_genre_draw_no_warning() {
    for name in ["rock_paper_scissors", "life", "dala_and_dara", "sudoku"] {
        assert_eq!(nugara(&["check", "--json", name, "--playouts", "5"]).ok(), "", "{name}");
    }
}

#[test]
fn a_round_takes_effect_once_all_have_chosen() {
    let game = Game::from_text(&text_of("rock_paper_scissors")).unwrap();
    let mut play = game.start(0).unwrap();
    play.apply("b1").unwrap();
    assert_eq!((play.mover(), play.scores(), Vec::from_iter(play.moves())), (2, vec![0, 0], vec!["a2", "b2", "c2"]));
    play.apply("a2").unwrap();
    assert_eq!((play.mover(), play.scores()), (1, vec![1, 0]));
    assert!(play.undo());
    play.apply("c2").unwrap();
    assert_eq!(play.scores(), [0, 1]);
}

#[test]
fn a_move_that_names_no_player_is_the_nominal_movers() {
    let game = r#"(game "G" (players 3) (mode Simultaneous) (equipment {(board (square 3)) (piece "Disc" Each)})
        (rules (play (move Add (to (sites Empty)))) (end (if (= (count Moves) 2) (result Mover Win)))))"#;
    let game = Game::from_text(game).unwrap();
    let mut play = game.start(0).unwrap();
    let counts = [(); 6].map(|()| {
        let count = play.moves().len();
        play.apply_nth(0).unwrap();
        count
    });
    assert_eq!(counts, [9, 1, 1, 1, 8, 1]);
    // Player 2 has won and left, so a round is of two choices.
    assert_eq!([(); 4].map(|()| (play.mover(), play.apply_nth(0).unwrap()).0), [1, 3, 1, 3]);
}

#[test]
fn nothing_that_the_second_player_is_shown_depends_on_the_firsts_choice() {
    let at_terminal = |first: &str| {
        let input = format!("{first}\nhistory\ntrace\ntrace a2\nscenario\nstate\nwhy\nboard\n");
        nugara_with_input(&["play", "rock_paper_scissors", "--agents", "human,human"], input).ok()
    };
    assert_eq!(at_terminal("a1"), at_terminal("c1"));
    let elsewhere = |first: usize| {
        let (load, choice) = (json!({"op": "load", "file": "rock_paper_scissors"}), ["a1", "b1", "c1"][first]);
        let driven = [json!({"op": "start"}), json!({"op": "play", "move": first}), json!({"op": "observe"})];
        let seated = [json!({"op": "sit", "agents": ["human", "human"]}), json!({"op": "choose", "move": choice})];
        engine(&[&[load][..], &driven, &seated, &[json!({"op": "trace"})]].concat())
    };
    assert_eq!(elsewhere(0), elsewhere(2));
    assert_eq!(elsewhere(0)[2]["sealed"], json!([1]));
}

#[test]
fn an_agent_mixes_its_signs_and_cannot_see_the_others() {
    let game = Game::from_text(&text_of("rock_paper_scissors")).unwrap();
    let mut counts = [0; 3];
    for seed in 0..60 {
        let [reply, other] = [0, 1].map(|first| {
            let mut state = game.state(0).unwrap();
            state.play(first).unwrap();
            Agent::new("mcts:100", seed).unwrap().choose(&state).unwrap()
        });
        assert_eq!(reply, other);
        counts[reply] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

#[test]
fn an_agent_finds_a_choice_that_is_always_better() {
    let paper_wins = text_of("rock_paper_scissors").replace(r#"("Beats" #3 #4)"#, r#"(= ("Sign" #3) 1)"#);
    let state = Game::from_text(&paper_wins).unwrap().state(0).unwrap();
    let papers = (0..10).filter(|&seed| Agent::new("mcts:1000", seed).unwrap().choose(&state).unwrap() == 1);
    assert!(papers.count() >= 8);
}

#[test]
fn every_cell_of_a_simulation_steps_at_once() {
    let cells = |moves| {
        let asked = ["eval", "life", "(sites Occupied by:All)", "-o", "Pattern/Blinker", "--moves", moves, "--json"];
        nugara(&asked).json()["value"].clone()
    };
    assert_eq!([cells("step"), cells("step step")], [json!(["f5", "f6", "f7"]), json!(["e6", "f6", "g6"])]);
}

#[test]
fn a_simulation_ends_when_it_has_no_step() {
    let out = nugara(&["play", "life", "--agents", "random"]).ok();
    let steps = out.lines().filter(|line| line.contains("plays step")).count();
    assert!(steps < 100 && out.ends_with(&format!("The simulation has ended, at step {steps}.\n")), "{out}");
}

/// A match of Tic-Tac-Toe and of Hex on 3 by 3.
fn small_match(prize: &str, end: &str) -> String {
    format!(r#"(match "M" (games {{(subgame "Tic-Tac-Toe" {prize}) (subgame "Hex" "Board Size/3x3")}}) (end {end}))"#)
}

const FIRST_WINS: &str = "a1 b1 a2 b2 a3";
const DRAWN: &str = "a1 b2 c3 a2 c2 c1 a3 b3 b1";

#[test]
fn a_match_scores_each_game_and_goes_on_to_another_board() {
    let game = Game::from_text(&small_match("result:3", "(if (= (count Trials) 2) (byScore))")).unwrap();
    for (moves, points) in [(FIRST_WINS, [3, 0]), (DRAWN, [1, 1])] {
        let mut state = game.state(0).unwrap();
        moves.split(' ').for_each(|text| state.play(state.find_move(text).unwrap()).unwrap());
        assert_eq!((state.is_over(), state.move_texts()), (false, vec!["next".into()]));
        state.play(0).unwrap();
        assert_eq!((state.subgame().name(), state.match_scores().unwrap()), ("Hex", points.into()));
        assert_eq!(game.restore(&state.save().unwrap()).unwrap(), state);
    }
    assert!(game.playouts(0).unwrap().take(50).all(|playout| !playout.unwrap().is_truncated()));
}

#[test]
fn all_who_reach_the_target_together_win_a_match() {
    let game = Game::from_text(&small_match("", "(forEach Player if:(= (matchScore Player) 1) (result Player Win))"));
    let ranks = |moves: &str| {
        let mut play = game.as_ref().unwrap().start(0).unwrap();
        moves.split(' ').chain(["next"]).for_each(|text| play.apply(text).unwrap());
        play.ranks().unwrap()
    };
    assert_eq!([ranks(FIRST_WINS), ranks(DRAWN)], [[1.0, 2.0], [1.0, 1.0]]);
}

#[test]
fn a_match_that_nothing_ends_is_cut_off() {
    let game = Loader::new().move_limit(40).load("m.lud", small_match("", "(if (< (count Trials) 0) (byScore))"));
    assert!(game.unwrap().playouts(0).unwrap().next().unwrap().unwrap().is_truncated());
}

#[test]
fn a_match_is_recorded_studied_and_debugged() {
    let (folder, game) =
        (tempfile::tempdir().unwrap(), Saved::new(small_match("", "(if (= (count Trials) 3) (byScore))")));
    let record = folder.path().join("m.record").display().to_string();
    let played =
        nugara(&["play", game.path(), "--agents", "mcts:20,alphabeta:2", "--seed", "1", "--save", &record]).ok();
    assert!(played.contains("Game 2 of the match is Hex") && played.contains("The match has ended"), "{played}");
    assert!(nugara(&["replay", &record, "--verify"]).ok().contains("moves of M replayed"));
    assert!(nugara(&["why", game.path(), "--record", &record]).ok().contains("this ended the match"));
    assert!(nugara(&["why", game.path(), "a1", "--moves", &format!("{FIRST_WINS} next a1")]).ok().contains("hex.lud"));
    assert!(nugara(&["analyze", game.path(), "-n", "20", "--skill-games", "2", "--html"]).ok().contains("byScore"));
}

#[test]
fn a_subgame_is_found_beside_its_match_or_in_a_named_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, parts] = ["m.lud", "parts"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&whole, "(match \"M\"\n(games (subgame \"Mine\"))\n(end (if (= (count Trials) 1) (byScore))))").unwrap();
    fs::create_dir(&parts).unwrap();
    fs::write(format!("{parts}/mine.lud"), text_of("tic_tac_toe")).unwrap();
    let missing: Value = serde_json::from_str(&nugara(&["check", &whole, "--json"]).out).unwrap();
    assert_eq!((&missing["line"], &missing["message"]), (&json!(2), &json!("there is no subgame named \"Mine\"")));
    nugara(&["show", &whole, "--subgames", &parts]).ok();
    fs::copy(&whole, folder.path().join("Mine.lud")).unwrap();
    assert!(nugara(&["show", &whole]).failure(1).contains("a game of a match cannot be a match"));
}

fn puzzle(board: &str, items: &str, start: &str, constraints: &str) -> Saved {
    Saved::new(format!(
        r#"(game "P" (players 1) (equipment {{(board {board}) {items}}})
        (rules {start} (play (satisfy {{{constraints}}})) (end (if (is Solved) (result P1 Win)))))"#
    ))
}

/// Whether the solution is unique, once its moves have been seen to win. None if there is no solution.
fn solved(game: &str) -> Option<bool> {
    let answer = nugara(&["solve", game, "--json", "--seconds", "600"]).json();
    let moves: Vec<&str> = answer["moves"].as_array()?.iter().map(|text| text.as_str().unwrap()).collect();
    assert!(nugara(&["show", game, "--moves", &moves.join(" ")]).ok().contains("Player 1 wins"));
    Some(answer["unique"].as_bool().unwrap())
}

#[test]
fn solve_gives_the_known_results() {
    let queens = |side: u32| {
        let constraints = format!("(is Count (sites Board) {side}) (all Different except:0)");
        puzzle(&format!("(square {side}) (values Cell (range 0 1))"), "(regions {AllDirections})", "", &constraints)
    };
    assert_eq!([1, 2, 3, 4].map(|side| solved(queens(side).path())), [Some(true), None, None, Some(false)]);
    assert_eq!(solved("sudoku"), Some(true));
    let magic = |side: u32, start: &str| {
        let constraints = format!("(all Different (sites Board)) (is Sum {})", side * (side * side + 1) / 2);
        puzzle(
            &format!("(square {side}) (values Cell (range 1 {}))", side * side),
            "(regions {Rows Columns})",
            start,
            &constraints,
        )
    };
    let squares = [magic(2, ""), magic(3, "(start (set {{0 2} {1 7} {3 9}}))"), magic(4, "")];
    assert_eq!(squares.map(|square| solved(square.path())), [None, Some(true), Some(false)]);
}

#[test]
fn a_constraint_with_no_translation_is_solved_by_asking_it() {
    let row = |constraints| puzzle("(rectangle 1 3) (values Cell (range 1 3))", "(regions {Rows})", "", constraints);
    let (first, second) =
        ("(all Different) (is Even (what at:0))", "(all Different) (is Even (what at:0)) (!= (what at:1) 1)");
    let neither = "(all Different) (is Even (what at:0)) (is Even (what at:1))";
    assert_eq!([first, second, neither].map(|tests| solved(row(tests).path())), [Some(false), Some(true), None]);
}

#[test]
fn check_warns_of_a_challenge_with_no_solution() {
    let game = puzzle(
        "(square 2) (values Cell (range 1 2))",
        "(regions {Rows Columns})",
        "(start (set {{0 1} {3 2}}))",
        "(all Different)",
    );
    assert_eq!(nugara(&["check", game.path(), "--json"]).json()["code"], "W0507");
}

#[test]
fn a_hint_is_a_forced_value_or_else_clears_a_mistake() {
    let start = "(start (set {{0 1} {4 3}}))";
    let game = puzzle("(square 3) (values Cell (range 1 3))", "(regions {Rows Columns})", start, "(all Different)");
    assert!(nugara_with_input(&["play", game.path()], "hint\n").ok().contains("Try b1=2, which is forced."));
    assert!(nugara_with_input(&["play", game.path()], "c3=1\nhint\n").ok().contains("Try xc3, since no solution"));
    assert!(nugara(&["why", game.path(), "b1=1"]).ok().contains("(all Different)"));
}

#[test]
fn clues_are_drawn() {
    let hints = "(hints {(hint 0 7) (hint {1 3} 5) (hint {2 0})})";
    let game =
        puzzle("(square 2) (values Cell (range 1 4))", hints, "(start (set {{3 4}}))", "(all Different (sites Board))");
    insta::assert_snapshot!(nugara(&["show", game.path()]).ok());
    let picture = nugara(&["show", game.path(), "--svg"]).ok();
    assert!([">7<", ">5<", ">4<"].iter().all(|number| picture.contains(number)), "{picture}");
}
