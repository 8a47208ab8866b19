//! `nugara play`, from a pipe.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::program::{Saved, command, description, filling, nugara, nugara_with_input};

fn between_people(game: &str, input: &str) -> String {
    nugara_with_input(&["play", game, "--agents", "human,human"], input).ok()
}

#[test]
fn a_game_with_a_slip_and_an_undo() {
    insta::assert_snapshot!(between_people("tic_tac_toe", "undo\nhelp\nB2\nb2\nc1\nundo\na1\nmoves\nb1\na2\nb3\n"));
}

#[test]
fn laps_play_themselves_and_are_shown() {
    insta::assert_snapshot!(between_people("tap_urdy", "a2\nquit\nb1\n"));
}

#[test]
fn one_seed_gives_one_game() {
    let game = |seed| nugara(&["play", "royal_game_of_ur", "--agents", "random,random", "--seed", seed]).ok();
    assert_eq!(game("1"), game("1"));
    assert_ne!(game("1").split_once('\n').unwrap().1, game("2").split_once('\n').unwrap().1);
    assert!(game("1").ends_with(" wins.\n"));
}

#[test]
fn undo_takes_back_the_agents_reply_too() {
    let out = nugara_with_input(&["play", "tic_tac_toe", "--agents", "human,random"], "b2\nundo\nmoves\n").ok();
    assert!(
        out.contains("Player 2 plays") && out.ends_with("Legal moves: a1 a2 a3 b1 b2 b3 c1 c2 c3\nPlayer 1> \n"),
        "{out}"
    );
}

#[test]
fn a_swap_changes_the_seats() {
    let file = Saved::new(filling("").replace("(rules", "(rules (meta (swap))"));
    let out = nugara_with_input(&["play", file.path(), "--agents", "random,human"], "swap\nquit\n").ok();
    assert!(
        out.contains("Players 1 and 2 change seats.\nPlayer 2 plays") && out.ends_with("Player 1> quit\n"),
        "{out}"
    );
}

#[test]
fn an_agents_hidden_move_is_not_given_away() {
    let hiding = "(move Add (to (sites Empty)) (then (set Hidden at:(last To) to:Next)))";
    let file = Saved::new(description(r#"(board (square 3)) (piece "Disc" Each)"#, "", hiding));
    let out = nugara(&["play", file.path(), "--agents", "random,human"]).ok();
    assert!(out.contains("Player 1 moves.\n") && !out.contains(" X "), "{out}");
}

#[test]
fn an_authors_text_cannot_control_the_terminal() {
    let file = Saved::new(filling("").replace("Test", "\x1b[2J") + "(metadata (info {(rules \"Fill\x07 it.\")}))");
    let out = between_people(file.path(), "rules\n\x1b[31m\n");
    assert!(out.contains("Fill␇ it.") && !out.contains('\x1b'), "{out}");
}

#[test]
fn a_hint_finds_the_win() {
    assert!(
        between_people("tic_tac_toe", "a1\nb1\na2\nb2\nhint\n")
            .contains("Player 1> hint\nTry a3. With best play it is a win")
    );
}

#[test]
fn the_default_opponent_blocks_a_line() {
    let out = nugara_with_input(&["play", "tic_tac_toe"], "a1\na2\n").ok();
    assert!(out.contains("Player 2 plays b2.") && out.contains("Player 2 plays a3."), "{out}");
}

#[test]
fn an_agent_that_sees_hidden_pieces_says_so() {
    let file = Saved::new(filling("(then (set Hidden at:(last To) to:Next))"));
    assert!(
        nugara(&["play", file.path(), "--agents", "human,mcts:5+peek"])
            .ok()
            .contains("mcts:5+peek searches the whole position")
    );
}

#[test]
fn the_agents_must_fit_the_seats() {
    assert!(nugara(&["play", "dala", "--agents", "human,human,human"]).failure(2).contains("the game has 2"));
    assert!(nugara(&["play", "dala", "--agents", "robot"]).failure(2).contains("random"));
}

#[test]
fn a_swap_in_a_consequence_changes_the_seats_and_undo_changes_them_back() {
    let file = Saved::new(filling("(then (if (= (last To) 0) (swap Players P1 P2)))"));
    let out = nugara_with_input(&["play", file.path(), "--agents", "human,random"], "a1\nundo\nb1\nquit\n").ok();
    let (swapped, undone) = out.split_once("Player 2> undo\n").unwrap();
    assert!(swapped.contains("Player 1> a1\nPlayers 1 and 2 change seats.\nPlayer 1 plays"), "{out}");
    assert!(undone.contains("Player 1> b1\nPlayer 2 plays"), "{out}");
}

#[test]
fn a_program_on_a_pipe_sees_each_prompt_before_it_answers() {
    let mut child = command(&["play", "connect_four", "--agents", "human,random"]).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, bytes) = mpsc::channel();
    std::thread::spawn(move || std::io::BufReader::new(output).bytes().try_for_each(|byte| sender.send(byte.unwrap())));
    for answer in ["moves\n", "quit\n"] {
        let mut seen = Vec::new();
        while !seen.ends_with(b"Player 1> ") {
            seen.push(bytes.recv_timeout(Duration::from_secs(120)).expect("no prompt came"));
        }
        input.write_all(answer.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
}
