import numpy as np
import pytest

import nugara


def run(envs, steps):
    generator, (observations, masks) = np.random.default_rng(0), envs.reset()
    for _ in range(steps):
        actions, before = (masks * generator.uniform(0.1, 1, masks.shape)).argmax(axis=1), envs.states()
        observations, masks, rewards, done, truncated = envs.step(actions)
        yield before, actions, observations, masks, rewards, done, truncated


@pytest.mark.parametrize("name", ["tic_tac_toe", "royal_game_of_ur", "hex"])
def test_a_batch_plays_as_its_states_do(name):
    envs, endings = nugara.VectorEnv(nugara.load(name, max_moves=40), 35, seed=1), 0
    for before, actions, observations, masks, rewards, done, truncated in run(envs, 90):
        for number, (state, now) in enumerate(zip(before, envs.states(), strict=True)):
            state.apply(actions[number])
            assert (done[number], truncated[number]) == (state.is_over, state.is_truncated)
            assert list(rewards[number]) == state.returns()
            assert now.moves_played == 0 if state.is_over else now == state
            assert np.array_equal(observations[number], now.observation(envs.seats[number]))
            assert np.array_equal(masks[number], now.action_mask())
        endings += done.sum()
    assert endings >= 70


def test_the_seed_decides_the_games_and_the_threads_do_not():
    def last(**settings):
        return list(run(nugara.VectorEnv(nugara.load("royal_game_of_ur"), 16, **settings), 300))[-1][2]

    assert np.array_equal(last(seed=1, threads=1), last(seed=1, threads=3))
    assert not np.array_equal(last(seed=1), last(seed=2))


def test_a_wrong_step_changes_no_game():
    envs = nugara.VectorEnv(nugara.load("tic_tac_toe"), 2)
    with pytest.raises(RuntimeError, match="reset"):
        envs.step([0, 0])
    envs.reset()
    envs.step([0, 1])
    with pytest.raises(nugara.IllegalMove, match="in game 1"):
        envs.step(np.array([1, 1], np.int32))
    with pytest.raises(ValueError, match="3 actions for 2 games"):
        envs.step([2, 3, 4])
    assert [state.moves_played for state in envs.states()] == [1, 1]
    with pytest.raises(ValueError, match="a batch has"):
        nugara.VectorEnv(envs.game, 10**12)


def test_writing_to_a_mask_makes_no_action_legal():
    envs = nugara.VectorEnv(nugara.load("tic_tac_toe"), 1)
    envs.reset()
    masks = envs.step([4])[1]
    masks[:] = True
    with pytest.raises(nugara.IllegalMove):
        envs.step([4])
