//! The public API for programs that search and learn.

use std::collections::HashSet;

use nugara::{Agent, Error, Game, Loader, State, Study};

use crate::program::{description, filling};

fn built_in(name: &str, options: &[&str]) -> Game {
    options
        .iter()
        .fold(Loader::new(), |loader, &option| loader.option(option))
        .load(name, nugara::built_in(name).unwrap())
        .unwrap()
}

fn after(mut state: State, moves: &str) -> State {
    moves.split_whitespace().for_each(|text| state.play(state.find_move(text).unwrap()).unwrap());
    state
}

fn first_moves(mut state: State, moves: usize) -> State {
    (0..moves).for_each(|_| state.play(0).unwrap());
    state
}

/// The plane with this name, as a seat sees it.
fn plane(state: &State, seat: usize, name: &str) -> Vec<f32> {
    let planes = state.game().planes().unwrap();
    let mut numbers = vec![9.0; planes.size()];
    state.observe(seat, &mut numbers).unwrap();
    let place = planes.names().iter().position(|plane| plane == name);
    let place = place.unwrap_or_else(|| panic!("no `{name}` in {:?}", planes.names()));
    numbers.chunks(planes.size() / planes.names().len()).nth(place).unwrap().to_vec()
}

fn actions(state: &State) -> Vec<usize> {
    let mut ids = Vec::new();
    state.actions(&mut ids).unwrap();
    ids
}

#[test]
fn a_state_outlives_its_game_and_goes_to_another_thread() {
    let state = Game::from_text(&filling("")).unwrap().state(0).unwrap();
    let ended = std::thread::spawn(move || first_moves(state, 4)).join().unwrap();
    assert_eq!((ended.is_over(), ended.is_truncated(), ended.returns()), (true, false, vec![-1.0, 1.0]));
}

#[test]
fn transpositions_are_equal_and_hash_alike() {
    let start = built_in("tic_tac_toe", &[]).state(0).unwrap();
    let states = ["a1 b1 c1 a2 b2", "c1 b1 a1 a2 b2", "a1 b1 c1 a2 b3"].map(|moves| after(start.clone(), moves));
    assert_eq!((states[0] == states[1], states[0] == states[2]), (true, false));
    assert_eq!(HashSet::from(states).len(), 2);
}

#[test]
fn an_id_keeps_its_meaning_from_one_position_to_the_next() {
    let start = built_in("tic_tac_toe", &[]).state(0).unwrap();
    assert_eq!(actions(&start), Vec::from_iter(0..9));
    assert_eq!(actions(&after(start, "a1 b2")), [1, 2, 3, 5, 6, 7, 8]);
}

#[test]
fn moves_on_the_same_sites_have_ids_of_their_own() {
    let equipment = r#"(board (square 2)) (piece "Disc" Each) (piece "Cross" Each)"#;
    let add = |piece| format!(r#"(move Add (piece (id "{piece}" Mover)) (to (sites Empty)))"#);
    let rules = description(equipment, "", &format!("(or {{{} {} {}}})", add("Disc"), add("Cross"), add("Disc")));
    let state = Game::from_text(&rules).unwrap().state(0).unwrap();
    assert_eq!((state.move_count(), HashSet::<_>::from_iter(actions(&state)).len()), (8, 8));
}

#[test]
fn rules_without_a_bound_say_where() {
    let rules =
        description(r#"(board (square 2)) (piece "Disc" Each)"#, "", "(move Bet Mover (range 0 (count Moves)))");
    let game = Game::from_text(&rules).unwrap();
    let error = game.action_count().unwrap_err().to_string();
    assert!(error.contains("no fixed action space") && error.contains("game.lud:4:"), "{error}");
    assert_eq!(first_moves(game.state(0).unwrap(), 2).move_count(), 3);
}

#[test]
fn planes_hold_pieces_counts_hands_scores_and_variables() {
    let equipment = r#"(board (rectangle 2 3)) (hand Each) (piece "Disc" Each)"#;
    let then = r#"(then (and (addScore Mover 7) (set Var "Last" (last To))))"#;
    let play = format!("(move (from (handSite Mover)) (to (sites Board)) {then})");
    let game = Game::from_text(&description(equipment, r#"(place "Disc" "Hand" count:3)"#, &play)).unwrap();
    let state = after(game.state(0).unwrap(), "b2");
    assert_eq!(game.planes().unwrap().shape()[1..], [2, 3]);
    assert_eq!(plane(&state, 0, "Disc1"), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    for (name, value) in
        [("hand1 count", 2.0), ("hand2 count", 3.0), ("P1 score", 7.0), ("var Last", 4.0), ("P2 to move", 1.0)]
    {
        assert_eq!(plane(&state, 0, name), [value; 6], "{name}");
    }
}

#[test]
fn the_board_has_its_geometry() {
    let game = built_in("tic_tac_toe", &[]);
    let (sites, pieces) = (game.sites(), after(game.state(0).unwrap(), "b2").pieces(None).unwrap());
    assert_eq!((sites[0].name.as_str(), sites[0].outline.len()), ("a1", 4));
    assert_eq!(HashSet::<_>::from_iter(sites[0].neighbours.clone()), HashSet::from([1, 3, 4]));
    assert_eq!((pieces.len(), pieces[0].site, pieces[0].owner), (1, 4, Some(1)));
}

#[test]
fn a_seat_cannot_tell_apart_what_is_hidden_from_it() {
    let rules = filling(r#"(then (and (set Var "Chosen" (last To)) (set Hidden (sites Board) to:Next)))"#);
    let start = Game::from_text(&rules).unwrap().state(0).unwrap();
    let seen = |moves, seat| {
        let state = after(start.clone(), moves);
        let mut numbers = vec![0.0; state.game().planes().unwrap().size()];
        state.observe(seat, &mut numbers).unwrap();
        (numbers, state.pieces(Some(seat)).unwrap(), state.text(Some(seat)).unwrap())
    };
    assert_eq!(seen("a1", 1), seen("b2", 1));
    assert_ne!(seen("a1", 0).0, seen("b2", 0).0);
}

#[test]
fn chance_nodes_give_two_dice_their_odds() {
    fn odds(state: &State, probability: f64, totals: &mut [f64]) {
        for (outcome, chance) in state.chances().into_iter().enumerate() {
            let mut next = state.clone();
            next.play(outcome).unwrap();
            match next.move_sites()[..] {
                [[_, Some(site)]] => totals[site] += probability * chance,
                _ => odds(&next, probability * chance, totals),
            }
        }
    }
    let equipment = r#"(board (rectangle 1 13)) (piece "Disc" Each) (dice num:2)"#;
    let game = Game::from_text(&description(equipment, "", "(do (roll) next:(move Add (to (count Pips))))")).unwrap();
    let mut totals = [0.0; 13];
    odds(&game.state_with_chance_nodes().unwrap(), 36.0, &mut totals);
    assert_eq!(totals.map(|ways| ways.round() as u8), [0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_saved_state_has_the_same_chance_to_come() {
    let game = built_in("royal_game_of_ur", &[]);
    let mut state = first_moves(game.state(5).unwrap(), 9);
    state.reseed(8);
    let restored = game.restore(&state.save().unwrap().replace('\n', "\r\n")).unwrap();
    assert_eq!(first_moves(restored, 30), first_moves(state, 30));
}

#[test]
fn the_saved_state_in_the_manual_is_restored() {
    let page = include_str!("../../docs/library.md").replace('\r', "");
    let saved = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let state = built_in("hex", &["Board Size/3x3"]).restore(saved).unwrap();
    assert_eq!((state.seat(), state.players(), state.save().unwrap().as_str()), (0, vec![2, 1], saved));
    assert!(matches!(built_in("hex", &[]).restore(saved), Err(Error::Invalid(_))));
    assert!(matches!(state.game().restore(&format!("{saved}play b2")), Err(Error::Invalid(_))));
}

#[test]
fn a_game_that_is_cut_off_is_truncated_and_not_drawn() {
    let game = Loader::new().move_limit(2).load("game.lud", filling("")).unwrap();
    assert!(first_moves(game.state(0).unwrap(), 2).is_truncated());
    let playout = game.playouts(0).unwrap().next().unwrap().unwrap();
    assert_eq!((playout.is_truncated(), playout.moves(), playout.returns()), (true, 2, &[0.0, 0.0][..]));
}

#[test]
fn an_agent_takes_a_win_and_a_study_can_be_split() {
    let game = built_in("tic_tac_toe", &[]);
    let state = after(game.state(0).unwrap(), "a1 a2 b1 b2");
    for name in ["mcts:200", "alphabeta:2", "auto:20ms"] {
        assert_eq!(state.move_texts()[Agent::new(name, 0).unwrap().choose(&state).unwrap()], "c1", "{name}");
    }
    let rows = |numbers| {
        let mut rows = Vec::new();
        Study::new(&["random"], 4).unwrap().run(&game, numbers, |row| rows.push(format!("{row:?}"))).unwrap();
        rows
    };
    assert_eq!(rows(0..20)[15..], rows(15..20));
}

#[test]
fn check_gives_its_diagnostics_as_data() {
    let messages = Loader::new().check("mine.lud", filling("").replace("Empty", "Emty"), 1, 0);
    let first = serde_json::to_value(&messages[0]).unwrap();
    assert_eq!((&first["file"], &first["line"], &first["severity"]), (&"mine.lud".into(), &4.into(), &"error".into()));
}

#[test]
fn a_move_to_a_listed_site_that_does_not_exist_has_an_id() {
    let text = description(r#"(board (square 2)) (piece "Disc" Each)"#, "", "(move Add (to (sites {0 8 9})))");
    let (state, mut ids) = (Game::from_text(&text).unwrap().state(0).unwrap(), Vec::new());
    state.actions(&mut ids).unwrap();
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), 3);
}

#[test]
fn a_swap_is_the_last_move_and_has_an_id_beside_the_placements() {
    let game = built_in("hex", &["Board Size/3x3"]);
    let (mut state, mut ids) = (first_moves(game.state(0).unwrap(), 1), Vec::new());
    let mut mask = vec![false; game.action_count().unwrap()];
    state.actions(&mut ids).and(state.action_mask(&mut mask)).unwrap();
    assert_eq!((state.move_count(), state.find_move("swap").unwrap()), (9, 8));
    assert_eq!((mask.iter().filter(|&&is_legal| is_legal).count(), mask[ids[8]]), (9, true));
    assert_eq!(state.find_action(ids[8]).unwrap(), 8);
    assert_eq!(after(state.clone(), &state.move_texts()[7]).players(), [1, 2]);
    state.play(8).unwrap();
    assert_eq!((state.players(), state.move_count()), (vec![2, 1], 8));
}

#[test]
fn a_position_after_a_stalemate_has_the_same_moves_when_an_agent_lists_them_again() {
    // Each player first has to pass, and may place a piece only on the turn after.
    let play = "(if (no Moves Mover) (move Add (to (sites Empty))))";
    let text = format!(
        r#"(game "G" (players 2) (equipment {{(board (square 3)) (piece "Disc" Each)}})
            (rules (meta (passEnd NoEnd)) (play {play}) (end (if (= 1 (count Pieces Mover)) (result Mover Win)))))"#
    );
    let state = first_moves(Game::from_text(&text).unwrap().state(0).unwrap(), 2);
    assert_eq!(state.move_count(), 9);
    let (index, opinion) = Agent::new("alphabeta:2", 1).unwrap().think(&state).unwrap();
    assert_eq!(opinion.line, [state.move_texts()[index].clone()]);
    let mut ended = state.clone();
    ended.play(index).unwrap();
    assert!(ended.is_over());
}
