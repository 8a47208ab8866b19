"""Trains an agent with Stable-Baselines3's maskable PPO, until it beats `random` nine times in ten.

It needs `pip install sb3-contrib`. Give the name of another game to try that.
"""

import sys
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO

import nugara

Observation = NDArray[np.float32]
STEPS_PER_ROUND, MOST_ROUNDS, TEST_GAMES, WANTED = 20_480, 50, 1000, 0.9


class AgainstRandom(gymnasium.Env[Observation, np.int64]):
    """The learner takes a seat by lot, and `random` has the others."""

    def __init__(self, game: nugara.Game) -> None:
        self.game = game
        self.action_space = gymnasium.spaces.Discrete(game.require_num_actions())
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, game.observation_shape, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.game.start(seed=int(self.np_random.integers(2**63)))
        self.seat = int(self.np_random.integers(self.game.num_players))
        return self.wait_for_turn(), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self.state.apply(action)
        seen, state = self.wait_for_turn(), self.state
        return seen, state.returns()[self.seat], state.is_over and not state.is_truncated, state.is_truncated, {}

    def wait_for_turn(self) -> Observation:
        while not self.state.is_over and self.state.seat != self.seat:
            self.state.apply(self.np_random.choice(self.state.legal_actions()))
        return self.state.observation(self.seat)

    def action_masks(self) -> NDArray[np.bool_]:
        return self.state.action_mask()


def share_won(model: Any, env: AgainstRandom) -> float:
    wins = 0
    for _ in range(TEST_GAMES):
        seen, _ = env.reset()
        while not env.state.is_over:
            action, _ = model.predict(seen, action_masks=env.action_masks(), deterministic=True)
            seen = env.step(np.int64(action))[0]
        wins += env.state.returns()[env.seat] == 1
    return wins / TEST_GAMES


def main() -> int:
    game = nugara.load(sys.argv[1] if len(sys.argv) > 1 else "kalah")
    model, test = (
        MaskablePPO("MlpPolicy", AgainstRandom(game), learning_rate=1e-3, batch_size=256, seed=0),
        AgainstRandom(game),
    )
    test.reset(seed=1)
    for _ in range(MOST_ROUNDS):
        model.learn(STEPS_PER_ROUND, reset_num_timesteps=False)
        won = share_won(model, test)
        print(f"{game.name}, after {model.num_timesteps:,} steps: {won:.1%} of {TEST_GAMES:,} games won", flush=True)
        if won >= WANTED:
            return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
