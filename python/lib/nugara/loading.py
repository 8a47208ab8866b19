"""From a name, a path or text to a game."""

import difflib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nugara._native import Game, built_in, built_in_names

StrPath = str | os.PathLike[str]

# One byte more than a description may have, which is enough for the library to refuse it.
_MOST_READ = (1 << 20) + 1


@dataclass(frozen=True)
class Source:
    """All that a game is compiled from. A pickled game is its source, so it needs no file to be loaded again."""

    name: str
    contents: bytes = field(repr=False)
    options: tuple[str, ...] = ()
    ruleset: str | None = None
    defines: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)
    max_moves: int | None = None


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MOST_READ)


def find(game: StrPath) -> tuple[str, bytes]:
    """The name and contents of a file, or of a built-in game if no file has that name."""
    path = Path(game)
    if isinstance(game, str) and not path.is_file() and not any(mark in game for mark in "/\\."):
        if (contents := built_in(game)) is not None:
            return f"{game}.lud", contents
        near = difflib.get_close_matches(game.lower(), built_in_names(), n=1)
        hint = f"did you mean {near[0]!r}?" if near else "`nugara.games()` names those that are built in"
        raise FileNotFoundError(f"there is no file or game {game!r}; {hint}")
    return str(path), _read(path)


def source(
    found: tuple[str, str | bytes],
    options: Iterable[str],
    ruleset: str | None,
    defines: StrPath | None,
    max_moves: int | None = None,
) -> Source:
    """The source of a description that has been found."""
    name, contents = found
    if max_moves is not None and max_moves < 1:
        raise ValueError("max_moves must be at least 1")
    if defines is not None and not Path(defines).is_dir():
        raise NotADirectoryError(f"there is no folder of defines {os.fspath(defines)!r}")
    files = [] if defines is None else sorted(path for path in Path(defines).rglob("*.def") if path.is_file())
    return Source(
        name,
        contents.encode() if isinstance(contents, str) else contents,
        (options,) if isinstance(options, str) else tuple(options),
        ruleset,
        tuple((str(path), _read(path)) for path in files),
        max_moves,
    )


@lru_cache(maxsize=16)
def compiled(source: Source) -> Game:
    """The game of a source. Recent ones are kept, so that many pickled states share one."""
    return Game(source)


def load(
    game: StrPath,
    options: Iterable[str] = (),
    *,
    ruleset: str | None = None,
    defines: StrPath | None = None,
    max_moves: int | None = None,
) -> Game:
    """Compiles a `.lud` file, or a built-in game by its name.

    `options` are items such as `"Board Size/9x9"`, `defines` is a folder of `.def` files, and `max_moves` replaces the
    language's limits on a game's length. A fault raises `DescriptionError`.
    """
    return compiled(source(find(game), options, ruleset, defines, max_moves))


def loads(
    text: str | bytes,
    options: Iterable[str] = (),
    *,
    ruleset: str | None = None,
    defines: StrPath | None = None,
    max_moves: int | None = None,
    name: str = "game.lud",
) -> Game:
    """Compiles a description that is given as text. The name is used only in messages."""
    return compiled(source((name, text), options, ruleset, defines, max_moves))
