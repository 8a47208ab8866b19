"""Any game as a PettingZoo environment. It needs the `pettingzoo` extra."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from nugara._adapters import action_count, legal_actions
from nugara._native import Game

# The rules count in 32 bits.
_LARGEST = 2.0**31


class Env(AECEnv):
    """An agent for each seat, from `player_0`. Rewards come at the end, and follow a seat through a swap."""

    metadata: ClassVar[dict[str, Any]] = {
        "render_modes": ["ansi", "human"],
        "name": "nugara",
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, render_mode: str | None = None, max_actions: int | None = None) -> None:
        super().__init__()
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.game, self.render_mode = game, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self._count = action_count(game, max_actions)
        self._seeds = np.random.default_rng()
        self.action_spaces = {agent: spaces.Discrete(self._count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, game.observation_shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.position = self.game.start(int(self._seeds.integers(2**63)))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.position.seat]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._count, np.int8)
        if seat == self.position.seat:
            mask[legal_actions(self.position, self._count)] = 1
        return {"observation": self.position.observation(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.position.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must choose an action")
        self.position.apply(action)
        self.agent_selection = self.possible_agents[self.position.seat]
        if self.position.is_over:
            self.rewards = dict(zip(self.agents, self.position.returns(), strict=True))
            self.truncations = dict.fromkeys(self.agents, self.position.is_truncated)
            self.terminations = dict.fromkeys(self.agents, not self.position.is_truncated)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The board as the seat to move sees it."""
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


class Parallel(ParallelEnv):
    """A step is a round of a simultaneous game. A seat that has no choice in it has one action, which is ignored."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "human"], "name": "nugara"}

    def __init__(self, game: Game, render_mode: str | None = None, max_actions: int | None = None) -> None:
        if not game.is_simultaneous:
            raise ValueError(f"{game.name} is played in turns, so it needs `env`")
        self._turns, self.render_mode = Env(game, render_mode, max_actions), render_mode
        self.possible_agents = self._turns.possible_agents

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._turns.observation_space(agent)

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self._turns.action_space(agent)

    def _observe(self) -> dict[str, dict[str, NDArray[Any]]]:
        """What a seat may choose does not depend on what the others do, so the round is gone through in a copy."""
        real, seen = self._turns.position, {agent: self._turns.observe(agent) for agent in self.agents}
        self._turns.position = ahead = real.clone()
        while not ahead.is_over and ahead.moves_played == real.moves_played:
            agent = self.possible_agents[ahead.seat]
            seen[agent] = self._turns.observe(agent)
            ahead.apply(ahead.legal_actions()[0])
        self._turns.position = real
        for view in seen.values():
            view["action_mask"][0] |= not view["action_mask"].any()
        return seen

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        self._turns.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._observe(), self._turns.infos

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        """An illegal action raises an error, and changes nothing."""
        turns, ahead = self._turns, self._turns.position.clone()
        while not ahead.is_over and ahead.moves_played == turns.position.moves_played:
            ahead.apply(actions[self.possible_agents[ahead.seat]])
        turns.position = ahead
        seen, rewards = self._observe(), dict(zip(self.agents, ahead.returns(), strict=True))
        truncations = dict.fromkeys(self.agents, ahead.is_truncated)
        terminations = dict.fromkeys(self.agents, ahead.is_over and not ahead.is_truncated)
        if ahead.is_over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        return seen, rewards, terminations, truncations, turns.infos

    def render(self) -> str | None:
        return self._turns.render()


def parallel_env(game: Game, render_mode: str | None = None, *, max_actions: int | None = None) -> Parallel:
    """A simultaneous game as a `ParallelEnv`."""
    return Parallel(game, render_mode, max_actions)


def env(game: Game, render_mode: str | None = None, *, max_actions: int | None = None) -> Env:
    """The game as an `AECEnv`. One with no fixed action space needs `max_actions`, and its actions are indices."""
    return Env(game, render_mode, max_actions)
