//! Studies that lead back to games, and comparisons of many variants.

use std::fs;

use serde_json::json;

use crate::program::{Saved, description, nugara};

const QUICK: [&str; 4] = ["--games", "40", "--skill-games", "0"];

#[test]
fn a_picked_game_is_the_one_that_the_study_played() {
    let folder = tempfile::tempdir().unwrap();
    for (game, agents) in [("royal_game_of_ur", "random"), ("tic_tac_toe", "mcts:20,alphabeta:1")] {
        for pick in ["shortest", "longest", "7", "ending:wins"] {
            let record = folder.path().join(format!("{game} {}.record", &pick[..1])).display().to_string();
            let run = nugara(
                &[&["analyze", game, "--agents", agents, "--csv", "--pick", pick, "--save", &record], &QUICK[..]]
                    .concat(),
            );
            let number: usize = run.err.split(' ').nth(2).unwrap().parse().unwrap();
            let moves = |row: &str| row.rsplit(',').nth(6).unwrap().parse::<usize>().unwrap();
            let lengths: Vec<usize> = run.out.lines().skip(1).map(moves).collect();
            let expected = match pick {
                "shortest" => *lengths.iter().min().unwrap(),
                "longest" => *lengths.iter().max().unwrap(),
                "7" => lengths[6],
                _ => lengths[number - 1],
            };
            let replayed = nugara(&["replay", &record, "--verify"]).ok();
            assert!(replayed.contains(&format!(": {expected} moves")), "{pick}: {replayed}");
        }
    }
}

#[test]
fn openings_the_lead_and_a_ladder_are_measured() {
    // Whoever adds at a1 scores 5, and later additions score 1.
    let play = "(move Add (to (sites Empty)) (then (addScore Mover (if (= (last To) 0) 5 1))))";
    let text =
        description(r#"(board (square 2)) (piece "Disc" Each)"#, "", play).replace("(result Mover Win)", "(byScore)");
    let study = nugara(&[&["analyze", Saved::new(text).path(), "--ladder", "2", "--json"], &QUICK[..]].concat()).json();
    assert_eq!((&study["openings"][0]["move"], &study["openings"][0]["score"]["value"]), (&json!("a1"), &json!(1.0)));
    assert_eq!(
        (&study["lead"]["changes"]["value"], &study["lead"]["first_leader_wins"]["value"]),
        (&json!(0.0), &json!(1.0))
    );
    assert_eq!(
        (&study["ladder"][1]["stronger"], &study["ladder"][1]["weaker"]),
        (&json!("mcts:100"), &json!("mcts:50"))
    );
    assert_eq!(study["endings"][0]["description"], "the scores decide when the next player has no move");
}

#[test]
fn many_variants_have_a_row_each_and_show_which_option_matters() {
    let option = |name: &str, values: &[u32]| {
        let items: String = values.iter().map(|value| format!(r#"(item "{name} of {value}" <{value}> "")"#)).collect();
        format!(r#"(option "{name}" <{name}> args:{{<n>}} {{{items}}})"#)
    };
    let play = "(move Add (to (sites Empty)) (then (set Var (+ {<Bonus:n> <Handicap:n> <Weight:n>}))))";
    let options = [
        option("Length", &[4, 5]),
        option("Bonus", &[1, 2, 3]),
        option("Handicap", &[1, 2]),
        option("Weight", &[1, 2]),
    ];
    let game = Saved::new(
        description(r#"(board (rectangle 1 <Length:n>)) (piece "Disc" Each)"#, "", play) + &options.concat(),
    );
    let varied = ["Bonus", "Length", "Handicap", "Weight"].map(|name| ["--vary", name]).concat();
    let compare = |rest: &[&str]| nugara(&[&["compare", game.path()], &varied[..], &QUICK, rest].concat()).ok();
    let table = compare(&["--sort", "length"]);
    assert!(table.lines().all(|line| line.chars().count() <= 100));
    insta::assert_snapshot!(table);
    let rows = compare(&["--csv"]);
    assert!(rows.lines().next().unwrap().ends_with(r#""Bonus","Length","Handicap","Weight""#));
    assert!(rows.lines().last().unwrap().ends_with(r#""Bonus of 3","Length of 5","Handicap of 2","Weight of 2""#));
}

#[test]
fn the_page_stands_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my page.html").display().to_string();
    nugara(&[&["analyze", "tic_tac_toe", "--html", &file], &QUICK[..]].concat()).ok();
    let page = fs::read_to_string(&file).unwrap();
    let parts = [
        "The mover wins when there is a line of 3",
        "<h2>The start</h2>",
        "Move 5 of",
        "(is Line 3)",
        "nugara analyze tic_tac_toe --games 40",
    ];
    assert_eq!(parts.map(|part| page.contains(part)), [true; 5]);
}
