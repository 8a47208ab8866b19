import copy
import pickle
import random
import signal
import threading
import time

import numpy as np
import pandas
import pytest

import nugara

HIDDEN = """(game "Guess" (players 2) (equipment {(board (rectangle 2 3)) (piece "Disc" Each)})
    (rules (play (move Add (to (if (is Mover P1) (sites Bottom) (sites Top)))
        (then (and (set Var "Chosen" (last To)) (set Hidden (sites Bottom) to:P2)))))
    (end (if (is Mover P2) (result Mover Win)))))"""


def played(state, moves, seed=0):
    generator = random.Random(seed)
    for _ in range(moves):
        if not state.is_over:
            state.apply(generator.choice(state.legal_actions()))
    return state


@pytest.mark.parametrize("name", nugara.games())
def test_actions_are_distinct_and_in_range_and_observations_have_their_shape(name):
    game, generator = nugara.load(name, max_moves=500), random.Random(1)
    state = game.start(seed=3)
    while not state.is_over:
        actions = state.legal_actions()
        assert actions == sorted(set(actions)) == list(np.flatnonzero(state.action_mask())) == list(state.moves())
        assert actions[-1] < game.num_actions
        assert state.observation(state.seat).shape == game.observation_shape
        state.apply(generator.choice(actions))
    assert len(game.plane_names) == game.observation_shape[0]
    assert sum(state.returns()) == 0 or not game.is_zero_sum
    assert state.legal_actions() == []


def test_a_match_finds_its_games_beside_it_and_keeps_them_when_it_is_pickled(tmp_path):
    (tmp_path / "guess.lud").write_text(HIDDEN)
    path = tmp_path / "match.lud"
    path.write_text('(match "M" (games (subgame "Guess")) (end (if (= (count Trials) 2) (byScore))))')
    game = nugara.load(path)
    (tmp_path / "guess.lud").unlink()
    assert played(pickle.loads(pickle.dumps(game)).start(), 100).is_over
    with pytest.raises(nugara.DescriptionError, match="no subgame named"):
        nugara.load(path)


def test_a_game_loads_from_a_name_a_path_or_text(tmp_path):
    path = tmp_path / "guess.lud"
    path.write_bytes(HIDDEN.replace("\n", "\r\n").encode("utf-16"))
    assert [nugara.load(path).name, nugara.load(str(path)).name, nugara.loads(HIDDEN).name] == ["Guess"] * 3
    assert nugara.load("hex", options=["Board Size/9x9"]).observation_shape[1:] == (9, 9)
    with pytest.raises(FileNotFoundError, match="did you mean 'chess'"):
        nugara.load("ches")


def test_a_fault_carries_its_place():
    with pytest.raises(nugara.DescriptionError, match="did you mean") as raised:
        nugara.loads(HIDDEN.replace("is Mover P2", "is Movr P2"), name="guess.lud")
    for error in [raised.value, pickle.loads(pickle.dumps(raised.value))]:
        assert (error.file, error.line) == ("guess.lud", 4)
        assert error.diagnostics[0]["severity"] == "error"


def test_a_fault_in_play_changes_nothing():
    state = nugara.loads(HIDDEN.replace('(set Var "Chosen" (last To))', "(while True (moveAgain))")).start()
    before = state.clone()
    with pytest.raises(nugara.DescriptionError, match="has not ended"):
        state.apply("a1")
    assert state == before


def test_endless_recursion_is_an_error_even_on_a_small_stack():
    text = """(game "Loop" (players 2) (equipment {(board (square 3)) (piece "Disc" Each (forEach Piece))})
        (rules (start (place "Disc1" 0)) (play (forEach Piece)) (end (if (is Full) (result Mover Win)))))"""
    raised = []

    def start():
        with pytest.raises(nugara.DescriptionError) as error:
            nugara.loads(text).start()
        raised.append(error)

    usual = threading.stack_size(256 << 10)
    thread = threading.Thread(target=start)
    thread.start()
    thread.join()
    threading.stack_size(usual)
    assert raised


@pytest.mark.parametrize("action", [-1, 4, 10**6, "b2", "z9"])
def test_an_illegal_action_is_refused(action):
    state = nugara.load("tic_tac_toe").start()
    state.apply(np.int64(4))
    with pytest.raises(nugara.IllegalMove):
        state.apply(action)
    assert state.moves_played == 1


@pytest.mark.parametrize("chance_nodes", [False, True])
def test_copies_and_pickles_go_on_as_the_original_does(chance_nodes):
    state = played(nugara.load("royal_game_of_ur").start(seed=5, chance_nodes=chance_nodes), 22).clone(seed=9)
    copies = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    assert len({state, *copies}) == 1
    played(state, 30)
    assert state not in copies
    assert all(played(other, 30) == state for other in copies)


def test_a_clone_with_a_seed_keeps_the_roll_and_replaces_the_rest():
    state = played(nugara.load("royal_game_of_ur").start(seed=5), 10)
    clones = [state.clone(seed=seed) for seed in range(5)]
    assert all(clone == state for clone in clones)
    assert len({played(clone, 20) for clone in clones}) == 5


def test_returns_follow_a_seat_through_a_swap():
    state = nugara.load("hex", options=["Board Size/3x3"]).start()
    state.apply("b2")
    state.apply("swap")
    assert (state.seat, state.players) == (0, [2, 1])
    while not state.is_over:
        last = state.seat
        state.apply(state.legal_actions()[0])
    assert state.returns()[last] == 1


def test_a_game_that_is_cut_off_is_truncated():
    state = played(nugara.load("chess", max_moves=6).start(), 10)
    assert (state.is_over, state.is_truncated, state.moves_played, state.returns()) == (True, True, 6, [0, 0])


def test_a_seat_sees_only_what_it_may():
    first, second = nugara.loads(HIDDEN).start(), nugara.loads(HIDDEN).start()
    first.apply("a1")
    second.apply("c1")
    assert np.array_equal(first.observation(1), second.observation(1))
    assert (str(first), first._repr_svg_(), first.pieces(1)) == (str(second), second._repr_svg_(), [])
    assert not np.array_equal(first.observation(0), second.observation(0))
    assert first.text(0) != second.text(0)


def test_without_a_bound_actions_are_indices():
    game = nugara.loads(
        HIDDEN.replace("(play (move Add", "(play (or (move Bet Mover (range 0 (count Moves))) (move Add").replace(
            "to:P2)))))", "to:P2))))))"
        )
    )
    assert game.num_actions is None
    assert game.start().legal_actions() == [0, 1, 2, 3]
    with pytest.raises(nugara.DescriptionError, match="no fixed action space"):
        nugara.VectorEnv(game, 2)


def test_agents_playouts_check_and_analyze():
    game = nugara.load("tic_tac_toe")
    state = game.start()
    for move in ["a1", "a2", "b1", "b2"]:
        state.apply(move)
    agent = nugara.Agent("mcts:200")
    assert state.moves()[agent.choose(state)] == "c1"
    assert 0 < agent.iterations <= 200
    # The first player wins 58.5% of random games and loses 28.8%.
    assert game.start().playouts(20_000).mean(axis=0) == pytest.approx([0.297, -0.297], abs=0.02)
    analysis = nugara.analyze(game, ["mcts:100", "random"], games=40, threads=2)
    frame = pandas.DataFrame(analysis.rows)
    assert (len(frame), (frame.result == "draw").sum()) == (40, analysis.summary["draws"]["games"])
    assert nugara.analyze(game, "mcts:100,random", games=10, first=30).rows == analysis.rows[30:]
    assert nugara.check("dala") == []
    assert list(pandas.DataFrame(nugara.check(text=HIDDEN.replace("sites Top", "sites Tpo"))).line) == [2]


@pytest.mark.parametrize(
    "work",
    [
        lambda game: nugara.Agent("mcts:1000s").choose(game.start()),
        lambda game: nugara.analyze(game, "mcts:100000", games=10**6),
        lambda game: game.start().playouts(10**9),
    ],
)
def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(work):
    def interrupt():
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    game, usual = nugara.load("chess"), signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        work(game)
    signal.signal(signal.SIGINT, usual)


def test_an_agent_gives_its_reasons():
    state = nugara.load("tic_tac_toe").start()
    for move in ("a1", "b1", "a2", "b2"):
        state.apply(move)
    action, opinion = nugara.Agent("mcts:500").think(state)
    assert (state.moves()[action], opinion["value"], opinion["proven"], opinion["line"]) == ("a3", 1, True, ["a3"])
