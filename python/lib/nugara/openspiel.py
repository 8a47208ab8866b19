"""Any game as an OpenSpiel game, with explicit chance nodes. It needs the `openspiel` extra.

Importing this registers `nugara`, so that `pyspiel.load_game("nugara(game=hex)")` works too.
"""

import json
from dataclasses import asdict
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from nugara import _native
from nugara._adapters import action_count, legal_actions
from nugara.loading import Source, compiled, load

_Type = pyspiel.GameType
# `game` is a name or a path. `source` stands in for it, and holds a whole description.
_PARAMETERS = {"game": "", "source": "", "max_actions": 0}
_MOST_PLAYERS = 16
# OpenSpiel bounds a game's chance nodes by its length, and a move may draw many times.
_DRAWS_PER_MOVE = 1000
_LONGEST = 10**9


def _hides(game: _native.Game) -> bool:
    return game.has_hidden_information or game.is_simultaneous


def _game_type(game: _native.Game | None) -> Any:
    """With no game, what any might be."""
    has_chance = game is None or game.has_chance
    hides = game is None or _hides(game)
    return _Type(
        short_name="nugara",
        long_name="Nugara" if game is None else game.name,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else _Type.ChanceMode.DETERMINISTIC,
        information=_Type.Information.IMPERFECT_INFORMATION if hides else _Type.Information.PERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM if game is not None and game.is_zero_sum else _Type.Utility.GENERAL_SUM,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=_MOST_PLAYERS,
        min_num_players=1,
        provides_information_state_string=not hides,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
    )


def _pack(source: Source) -> str:
    """A source as a parameter, in which brackets, commas and `=` may not appear."""
    return quote(json.dumps(asdict(source), default=lambda contents: contents.decode("latin-1")), safe="")


def _unpack(packed: str) -> Source:
    fields = json.loads(unquote(packed))
    fields["contents"], fields["options"] = fields["contents"].encode("latin-1"), tuple(fields["options"])
    for files in ("defines", "subgames"):
        fields[files] = tuple((name, contents.encode("latin-1")) for name, contents in fields[files])
    return Source(**fields)


class Game(pyspiel.Game):
    """OpenSpiel's players are the seats."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given: dict[str, Any] = _PARAMETERS | (params or {})
        self.game = compiled(_unpack(given["source"])) if given["source"] else load(given["game"] or "tic_tac_toe")
        info = pyspiel.GameInfo(
            num_distinct_actions=action_count(self.game, given["max_actions"] or None),
            max_chance_outcomes=_native.MOST_CHANCES if self.game.has_chance else 0,
            num_players=self.game.num_players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if self.game.is_zero_sum else None,
            max_game_length=min(self.game.max_moves * (_DRAWS_PER_MOVE if self.game.has_chance else 1), _LONGEST),
        )
        super().__init__(_game_type(self.game), info, given)

    def __reduce__(self) -> tuple[type["Game"], tuple[dict[str, Any]]]:
        return Game, (self.get_parameters(),)

    def new_initial_state(self) -> "State":
        return State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> "Observer":
        return Observer(self.game, iig_obs_type is not None and iig_obs_type.perfect_recall)


class State(pyspiel.State):
    """`position` is the `nugara.State` within."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.position = game.game.start(chance_nodes=True)
        self._texts: dict[int, str] = {}

    def current_player(self) -> int:
        if self.position.is_over:
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if self.position.is_chance_node else self.position.seat

    def _legal_actions(self, player: int) -> list[int]:
        return legal_actions(self.position, self.num_distinct_actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.position.chance_outcomes()

    def _apply_action(self, action: int) -> None:
        self.position.apply(action)
        self._texts = {}

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"outcome {action}"
        self._texts = self._texts or self.position.moves()
        return self._texts.get(action, f"action {action}")

    def is_terminal(self) -> bool:
        return self.position.is_over

    def returns(self) -> list[float]:
        return self.position.returns()

    def __str__(self) -> str:
        return self.position.text()


class Observer:
    """A seat's planes and its drawing of the board. With perfect recall, in a game that hides nothing, the history."""

    def __init__(self, game: _native.Game, has_recall: bool) -> None:
        if has_recall and _hides(game):
            raise ValueError("a game of hidden information has observations, but no information states")
        self._has_recall = has_recall
        planes = np.zeros(game.observation_shape, np.float32)
        self.tensor = None if has_recall else planes.reshape(-1)
        self.dict = {} if has_recall else {"observation": planes}

    def set_from(self, state: State, player: int) -> None:
        if not self._has_recall:
            self.dict["observation"][...] = state.position.observation(player)

    def string_from(self, state: State, player: int) -> str:
        return str(state.history_str()) if self._has_recall else state.position.text(player)


def game(game: _native.Game, *, max_actions: int | None = None) -> Game:
    """The game as a `pyspiel.Game`. One with no fixed action space needs `max_actions`, and its actions are indices."""
    return Game({"source": _pack(game.source), "max_actions": max_actions or 0})


pyspiel.register_game(_game_type(None), Game)
