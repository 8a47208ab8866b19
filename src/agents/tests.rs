use super::AgentKind;
use crate::engine::{Cx, Routine};
use crate::game::{Game, Play};
use crate::search::{Halt, Seating};
use crate::state::{Chance, Register};

const SEARCHES: [&str; 5] = ["mcts:400", "alphabeta:4", "auto:400", "mcts:800+2threads", "alphabeta:4+2threads"];

fn embedded(name: &str) -> Game {
    Game::from_text(std::str::from_utf8(crate::game::embedded::find(name).unwrap().contents).unwrap()).unwrap()
}

fn game(players: usize, equipment: &str, rules: &str) -> Game {
    Game::from_text(&format!(r#"(game "T" (players {players}) (equipment {{{equipment}}}) (rules {rules}))"#)).unwrap()
}

fn after<'g>(game: &'g Game, moves: &str) -> Play<'g> {
    let mut play = game.start(0).unwrap();
    moves.split_whitespace().for_each(|text| play.apply(text).unwrap());
    play
}

fn choice(agent: &str, play: &Play<'_>) -> String {
    let listed =
        agent.parse::<AgentKind>().unwrap().build(play.whole(), 1, &Halt::default()).choose(play.cx()).unwrap();
    play.choices()[play.choice_of(listed)].text.clone()
}

#[test]
fn names_are_read_and_written_alike() {
    for name in [
        "random",
        "mcts:1000",
        "mcts:500ms",
        "mcts:2s",
        "alphabeta:4",
        "alphabeta:900nodes",
        "alphabeta:1s",
        "auto:50",
        "mcts:9+2threads+peek",
    ] {
        assert_eq!(name.parse::<AgentKind>().unwrap().to_string(), name);
    }
    assert_eq!("MCTS:0.5s".parse::<AgentKind>().unwrap().to_string(), "mcts:500ms");
    for name in [
        "",
        "mcts:",
        "mcts:0",
        "mcts:-1s",
        "mcts:nans",
        "mcts:1e99s",
        "mcts:9nodes",
        "alphabeta:65",
        "random:1",
        "mcts+0threads",
        "mcts+",
        "program:ls",
    ] {
        assert!(name.parse::<AgentKind>().is_err(), "{name}");
    }
}

#[test]
fn searches_win_and_block() {
    let game = embedded("tic_tac_toe");
    for agent in SEARCHES {
        assert_eq!(choice(agent, &after(&game, "a1 b1 a2 b2")), "a3", "{agent}");
        assert_eq!(choice(agent, &after(&game, "a1 b2 a2")), "a3", "{agent}");
    }
}

#[test]
fn default_budgets_find_the_only_answer_to_a_corner() {
    let game = embedded("tic_tac_toe");
    for agent in ["mcts", "alphabeta"] {
        assert_eq!(choice(agent, &after(&game, "a1")), "b2", "{agent}");
    }
}

#[test]
fn alpha_beta_sees_that_a_capture_will_be_answered() {
    let game = embedded("chess");
    // The queen can take on e5, f7 or h7, and only the first of them is not defended.
    assert_eq!(choice("alphabeta:1", &after(&game, "e2-e4 e7-e5 d1-h5 a7-a6")), "h5-e5");
    assert!(!["h5-e5", "h5-f7", "h5-h7"].contains(&&*choice("alphabeta:1", &after(&game, "e2-e4 e7-e5 d1-h5 b8-c6"))));
}

#[test]
fn a_stronger_side_hunts_the_last_piece_down() {
    let equipment = r#"(board (square 9))
        (piece "Disc" Each (move Step Orthogonal (to if:(not (is Friend (who at:(to)))) (apply (remove (to))))))"#;
    let rules = r#"(start {(place "Disc1" {0 1 2}) (place "Disc2" 80)}) (play (if (is Mover P1) (forEach Piece) (move Pass)))
                   (end (if (no Pieces P2) (result P1 Win)))"#;
    let game = game(2, equipment, rules);
    let mut hunter = "alphabeta:2".parse::<AgentKind>().unwrap().build(&game, 0, &Halt::default());
    let mut cx = Cx::begin(game.rules(), Chance::seeded(0)).unwrap();
    while !cx.state.is_over() {
        hunter.play(&mut cx).unwrap();
    }
    assert!(cx.get(Register::Moves) < 120, "{}", cx.get(Register::Moves));
}

#[test]
fn a_position_is_searched_once_by_whatever_moves_it_is_reached() {
    let equipment = r#"(board (square 4)) (piece "Disc" Each (move Step Orthogonal (to if:(is Empty (to)))))"#;
    let rules = r#"(start {(place "Disc1" 0) (place "Disc2" 15)}) (play (forEach Piece))
                   (end (if (no Moves Next) (result Mover Win)))"#;
    let game = game(2, equipment, rules);
    let mut agent = "alphabeta:20000nodes".parse::<AgentKind>().unwrap().build(&game, 0, &Halt::default());
    agent.choose(after(&game, "").cx()).unwrap();
    let thought = agent.thought().unwrap();
    assert!(thought.depth > Some(25) && !thought.is_proven, "{thought:?}");
}

#[test]
fn a_win_is_not_proved_by_a_position_that_only_looks_the_same() {
    // Player 1 takes both a1 and b1. The order decides the game, and shows only in the counter.
    for (deciding, winning) in [(0, "b1"), (1, "a1")] {
        let rules = format!(
            "(play (if (is Mover P2)
                     (move Add (to (intersection (sites Empty) (sites {{2 3 4}})))
                       (then (if (= 1 (count Sites in:(sites Occupied by:P2))) (set Counter 0))))
                     (move Add (to (intersection (sites Empty) (sites {{0 1}})))
                       (then (if (= (last To) {deciding}) (set Counter 50))))))
             (end (if (= 4 (count Moves)) (if (> (counter) 40) (result P1 Win)) (result P2 Win)))"
        );
        let game = game(2, r#"(board (rectangle 1 5)) (piece "Disc" Each)"#, &rules);
        for seed in 0..8 {
            let play = after(&game, "");
            let mut agent = "alphabeta:6".parse::<AgentKind>().unwrap().build(&game, seed, &Halt::default());
            let chosen = play.choice_of(agent.choose(play.cx()).unwrap());
            let thought = agent.thought().unwrap();
            assert_eq!((&*play.choices()[chosen].text, thought.value, thought.is_proven), (winning, Some(1.0), true));
        }
    }
}

#[test]
fn a_long_turn_of_wide_choices_begins_with_the_best_move() {
    let rules =
        "(play (move Add (to (sites Empty)) (then (and (addScore Mover (if (= (last To) 60) 1 0)) (moveAgain)))))
                 (end (if (is Full) (byScore)))";
    let game = game(2, r#"(board (square 11)) (piece "Disc" Each)"#, rules);
    assert_eq!(choice("alphabeta:500nodes", &after(&game, "")), "f6");
}

#[test]
fn grave_knows_which_colour_is_placed() {
    // Either player may put down either colour, and the second wants the middle site to be the first's.
    let equipment = r#"(board (square 7)) (piece "Disc" Each) (hand Shared size:2)"#;
    let rules = r#"(start {(place "Disc1" (handSite Shared)) (place "Disc2" (handSite Shared 1))})
                   (play (move (from (sites Hand Shared)) (to (sites Empty)) copy:True))
                   (end (if (is Full) (if (= 1 (who at:24)) (result P2 Win)) (result P1 Win)))"#;
    let game = game(2, equipment, rules);
    let mut cx = Cx::begin(game.rules(), Chance::seeded(0)).unwrap();
    let (chosen, _) = "mcts:150".parse::<AgentKind>().unwrap().build(&game, 0, &Halt::default()).play(&mut cx).unwrap();
    assert_eq!((chosen.from.0, chosen.to.0), (50, 24));
}

#[test]
fn a_repeated_turn_is_played_for_its_own_player() {
    // The first site gives another move, and two sites win.
    let rules = "(play (move Add (to (sites Empty)) (then (if (= (last To) 0) (moveAgain)))))
                 (end (if (= 2 (count Sites in:(sites Occupied by:Mover))) (result Mover Win)))";
    let game = game(2, r#"(board (square 2)) (piece "Disc" Each)"#, rules);
    for agent in SEARCHES {
        assert_eq!(choice(agent, &after(&game, "b2")), "a1", "{agent}");
    }
}

#[test]
fn any_number_of_players_take_the_winning_site() {
    for players in [1, 3, 16] {
        let rules = "(play (move Add (to (sites Empty))))
                     (end {(if (= (last To) 4) (result Mover Win)) (if (= (last To) 2) (result Mover Loss))
                           (if (> (count Moves) 2) (result Mover Loss))})";
        let game = game(players, r#"(board (rectangle 1 5)) (piece "Disc" Each)"#, rules);
        let play = after(&game, if players == 1 { "a1" } else { "a1 b1" });
        for agent in SEARCHES {
            assert_eq!(choice(agent, &play), "e1", "{agent} among {players}");
        }
    }
}

#[test]
fn a_won_position_is_taken_by_swapping() {
    let rules = "(meta (swap)) (play (move Add (to (sites Empty))))
                 (end (if (is Full) (result P1 Win)))";
    let game = game(2, r#"(board (rectangle 1 3)) (piece "Disc" Each)"#, rules);
    let mut play = after(&game, "a1");
    for agent in SEARCHES {
        assert_eq!(choice(agent, &play), "swap", "{agent}");
    }
    let mut seating = Seating::new(play.cx());
    play.apply("swap").unwrap();
    seating.follow(play.cx());
    assert_eq!((play.mover(), seating.mover(play.cx())), (2, 0));
}

#[test]
fn the_coming_roll_has_no_bearing_on_a_choice() {
    // Site 0 wins unless the die then shows 1, and site 1 wins only if it does.
    let rules = "(play (move Add (to (sites Empty)) (then (roll))))
                 (end {(if (= 1 (+ (last To) (if (= 1 (count Pips)) 0 1))) (result Mover Win))
                       (if True (result Mover Loss))})";
    let game = game(2, r#"(board (rectangle 1 2)) (piece "Disc" Each) (dice d:6 num:1)"#, rules);
    let mut chance = Chance::seeded(0);
    chance.loaded_dice = vec![0];
    let mut play = Play::begin(&game, chance).unwrap();
    for agent in SEARCHES {
        assert_eq!(choice(agent, &play), "a1", "{agent}");
    }
    play.apply("a1").unwrap();
    assert_eq!(play.ranks(), Some(vec![2.0, 1.0]));
}

#[test]
fn a_fault_that_a_search_meets_is_reported() {
    let rules = "(play (move Add (to (sites Empty)))) (end (if (= 9 (/ 1 (- 2 (count Moves)))) (result Mover Win)))";
    let game = game(2, r#"(board (square 2)) (piece "Disc" Each)"#, rules);
    for agent in SEARCHES {
        assert!(
            agent
                .parse::<AgentKind>()
                .unwrap()
                .build(&game, 0, &Halt::default())
                .choose(after(&game, "").cx())
                .is_err(),
            "{agent}"
        );
    }
}

#[test]
fn playouts_stop_at_the_games_own_limit() {
    // Enough games for code to be generated.
    for limit in [4, 3] {
        let game =
            crate::Loader::new().move_limit(limit).load("game", crate::built_in("tic_tac_toe").unwrap()).unwrap();
        let mut cx = Cx::begin(game.rules(), Chance::seeded(0)).unwrap();
        for _ in 0..1000 {
            cx.play_out().unwrap();
            assert!(cx.was_stopped_by_limit() && cx.get(Register::Moves) == limit as i32);
            cx.restart().unwrap();
        }
        assert!(game.rules().tiers.is_warm(Routine::Playout));
    }
}

#[test]
fn positions_of_an_earlier_game_are_not_taken_for_repetitions() {
    let game = embedded("tic_tac_toe");
    let mut agent = "alphabeta:3".parse::<AgentKind>().unwrap().build(&game, 1, &Halt::default());
    // The first player has two lines to complete, so every reply loses.
    agent.choose(after(&game, "a1 b2 c3 a3 c1 b1").cx()).unwrap();
    agent.choose(after(&game, "a1 b2 c3 a3 c1").cx()).unwrap();
    let thought = agent.thought().unwrap();
    assert_eq!((thought.value, thought.is_proven), (Some(0.0), true));
}
