"""`check` and `analyze`, with results that go straight into a data frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nugara import _native
from nugara._native import Game
from nugara.errors import Diagnostic
from nugara.loading import StrPath, find, source

Row = dict[str, Any]
"""One game of a study: `variant`, `game`, `result`, `winners`, `ending`, `moves`, `turns`, `branching`, `ranks` and
`scores`. Games and winning seats count from 1, as in `nugara analyze --csv`."""


def check(
    game: StrPath | None = None,
    options: Iterable[str] = (),
    *,
    text: str | bytes | None = None,
    ruleset: str | None = None,
    defines: StrPath | None = None,
    playouts: int = 10,
    seed: int = 0,
) -> list[Diagnostic]:
    """The errors and then the warnings of a file, a built-in game or some text, as `nugara check` finds them."""
    if text is None and game is None:
        raise TypeError("check needs a game, or its text")
    found = find(game or "") if text is None else (str(game or "game.lud"), text)
    return _native.check(source(found, options, ruleset, defines), playouts, seed)


@dataclass(frozen=True)
class Analysis:
    """A row for each game, and the figures that the command's `--json` gives. It prints as the command does."""

    rows: list[Row] = field(repr=False)
    summary: dict[str, Any] = field(repr=False)
    text: str

    def __str__(self) -> str:
        return self.text


def analyze(
    game: Game,
    agents: str | Sequence[str] = "random",
    *,
    games: int = 1000,
    seed: int = 0,
    first: int = 0,
    opening_moves: int | None = None,
    threads: int = 1,
) -> Analysis:
    """Plays games between agents, one for each seat; the last fills the remaining seats.

    The seed and a game's number decide that game, so `first` lets a study be split or continued.
    """
    names = agents.split(",") if isinstance(agents, str) else list(agents)
    return Analysis(*_native.analyze(game, names, (first, first + games), seed, opening_moves, threads))
