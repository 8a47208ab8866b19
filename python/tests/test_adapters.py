"""NUGARA_LIBRARY names a folder, of which NUGARA_CASES descriptions are tried beside the built-in games."""

import os
import pickle
import random
from itertools import islice
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots, mcts
from open_spiel.python.bots import uniform_random
from pettingzoo.test import api_test, parallel_api_test, seed_test

import nugara
import nugara.openspiel
import nugara.pettingzoo

LIBRARY = sorted(Path(os.environ["NUGARA_LIBRARY"]).rglob("*.lud")) if "NUGARA_LIBRARY" in os.environ else []


def samples():
    paths = random.Random(13).sample(LIBRARY, len(LIBRARY))
    sound = (path for path in paths if all(found["severity"] != "error" for found in nugara.check(path, playouts=0)))
    return islice(sound, int(os.environ.get("NUGARA_CASES", 100)))


GAMES = [*nugara.games(), *samples()]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", GAMES, ids=str)
def test_pettingzoo(name):
    game = nugara.load(name)
    api_test(nugara.pettingzoo.env(game, max_actions=10_000), num_cycles=100)
    seed_test(lambda: nugara.pettingzoo.env(game, max_actions=10_000), num_cycles=50)


@pytest.mark.parametrize("name", GAMES, ids=str)
def test_openspiel(name):
    game = nugara.openspiel.game(nugara.load(name, max_moves=60), max_actions=10_000)
    pyspiel.random_sim_test(game, num_sims=1, serialize=isinstance(name, str), verbose=False)


def test_a_simultaneous_game_is_a_parallel_environment():
    env = nugara.pettingzoo.parallel_env(nugara.load("rock_paper_scissors"))
    parallel_api_test(env, num_cycles=100)
    seen, _ = env.reset(seed=0)
    rock, paper = (np.flatnonzero(seen[f"player_{seat}"]["action_mask"])[seat] for seat in (0, 1))
    rounds = [env.step({"player_0": rock, "player_1": paper})[1] for _ in range(3)]
    assert (rounds[1], rounds[2], env.agents) == ({"player_0": 0, "player_1": 0}, {"player_0": -1, "player_1": 1}, [])


def test_openspiels_own_search_beats_random_at_dala():
    game, generator = nugara.openspiel.game(nugara.load("dala")), np.random.RandomState(0)
    search = mcts.MCTSBot(game, 2, 20, mcts.RandomRolloutEvaluator(1, generator), random_state=generator)
    bots = [search, uniform_random.UniformRandomBot(1, generator)]
    assert evaluate_bots.evaluate_bots(game.new_initial_state(), bots, generator) == [1, -1]


def test_an_openspiel_game_loads_by_name_and_pickles():
    game = pickle.loads(pickle.dumps(pyspiel.load_game("nugara(game=royal_game_of_ur)")))
    assert game.new_initial_state().chance_outcomes() == [(0, 0.5), (1, 0.5)]


def test_pettingzoo_tells_truncation_from_termination():
    env = nugara.pettingzoo.env(nugara.load("tic_tac_toe", max_moves=2))
    env.reset(seed=0)
    env.step(0)
    env.step(1)
    assert env.last(observe=False)[1:4] == (0, False, True)
