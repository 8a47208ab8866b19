"""Steps a second from Python, on one core, with an observation and the legal moves at every step.

One state at a time beside OpenSpiel, and in batches of 1,024 beside Pgx and Ludax. It needs Linux, and
`pip install open_spiel pgx ludax`. Each figure is the median of several windows.
"""

import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import nugara

BATCH = 1024
WINDOWS, WINDOW_SECONDS = 21, 0.1
# Our name, and OpenSpiel's for the same board.
GAMES = {"connect_four": "connect_four", "breakthrough": "breakthrough", "hex": "hex(board_size=11)", "chess": "chess"}

Work = Callable[[], tuple[int, float]]
"""Does some steps, and gives how many and the seconds that count for them."""


def rates(*rivals: Work) -> list[float]:
    """The rivals take turns, so that a change in the machine's speed touches them all."""

    def window(work: Work) -> float:
        steps, seconds = 0, 0.0
        while seconds < WINDOW_SECONDS:
            done, spent = work()
            steps, seconds = steps + done, seconds + spent
        return steps / seconds

    rounds = [[window(work) for work in rivals] for _ in range(WINDOWS)]
    return [statistics.median(windows) for windows in zip(*rounds, strict=True)]


def one_of_ours(name: str) -> Work:
    game, pick = nugara.load(name), random.Random(0).random

    def play() -> tuple[int, float]:
        began, state, steps = time.perf_counter(), game.start(), 0
        while not state.is_over:
            state.observation(state.seat)
            actions = state.legal_actions()
            state.apply(actions[int(pick() * len(actions))])
            steps += 1
        return steps, time.perf_counter() - began

    return play


def one_of_openspiels(name: str, in_place: bool) -> Work:
    """Its observation is a new list, as `rl_environment` takes it; or an array that is written in place."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, pick = pyspiel.load_game(name), random.Random(0).random
    observation = make_observation(game)

    def play() -> tuple[int, float]:
        began, state, steps = time.perf_counter(), game.new_initial_state(), 0
        while not state.is_terminal():
            if in_place:
                observation.set_from(state, state.current_player())
            else:
                state.observation_tensor(state.current_player())
            actions = state.legal_actions()
            state.apply_action(actions[int(pick() * len(actions))])
            steps += 1
        return steps, time.perf_counter() - began

    return play


def batched(masks: Any, step: Callable[[Any], Any]) -> Work:
    """`step` gives the next masks. The choice of random actions is the same for all, and is not timed."""
    generator = np.random.default_rng(0)

    def play() -> tuple[int, float]:
        nonlocal masks
        legal = np.asarray(masks)
        actions = (legal * (1 + generator.random(legal.shape, np.float32))).argmax(axis=1)
        began = time.perf_counter()
        masks = step(actions)
        return BATCH, time.perf_counter() - began

    return play


def batch_of_ours(name: str) -> Work:
    envs = nugara.VectorEnv(nugara.load(name), BATCH, threads=1)
    return batched(envs.reset()[1], lambda actions: envs.step(actions)[1])


def batch_in_jax(env: Any, observe: Callable[[Any], Any]) -> Work:
    import jax

    first = env.init(jax.random.PRNGKey(0))

    def advance(state: Any, action: Any) -> tuple[Any, Any]:
        state = env.step(state, action)
        state = jax.tree.map(lambda fresh, old: jax.numpy.where(state.terminated, fresh, old), first, state)
        return state, observe(state)

    states, compiled = jax.vmap(env.init)(jax.random.split(jax.random.PRNGKey(0), BATCH)), jax.jit(jax.vmap(advance))

    def step(actions: Any) -> Any:
        nonlocal states
        states, _ = jax.block_until_ready(compiled(states, actions.astype(np.int16)))
        return states.legal_action_mask

    return batched(states.legal_action_mask, step)


def batch_of_pgxs(name: str) -> Work:
    import pgx

    return batch_in_jax(pgx.make(name), lambda state: state.observation)


def batch_of_ludaxs(name: str) -> Work:
    import ludax
    from ludax import games

    env = ludax.LudaxEnvironment(game_str=getattr(games, name))
    return batch_in_jax(env, lambda state: env.observe(state, state.current_player))


def report(name: str, figures: list[float]) -> None:
    print(f"{name:16}" + "".join(f"{steps:12,.0f}" for steps in figures), flush=True)


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"{'One at a time':16}{'Nugara':>12}{'OpenSpiel':>12}{'In place':>12}")
    for name, theirs in GAMES.items():
        report(name, rates(one_of_ours(name), one_of_openspiels(theirs, False), one_of_openspiels(theirs, True)))
    print(f"\n{'In batches':16}{'Nugara':>12}{'Pgx':>12}{'Ludax':>12}")
    for name in ["connect_four", "hex"]:
        report(name, rates(batch_of_ours(name), batch_of_pgxs(name), batch_of_ludaxs(name)))


if __name__ == "__main__":
    main()
