"""What the adapters to other libraries share."""

from nugara._native import Game, State
from nugara.errors import NugaraError


def action_count(game: Game, max_actions: int | None) -> int:
    """The size of the fixed action space, or else the caller's own limit on the moves of a position."""
    return game.require_num_actions() if max_actions is None else game.num_actions or max_actions


def legal_actions(state: State, count: int) -> list[int]:
    """The legal actions, unless there are more than the caller allowed for."""
    actions = state.legal_actions()
    if actions and actions[-1] >= count:
        raise NugaraError(f"the position has {len(actions)} moves, and max_actions is {count}")
    return actions
