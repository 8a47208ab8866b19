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
    subgames: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)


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


def _subgames(name: str, contents: bytes, folder: StrPath | None) -> tuple[tuple[str, bytes], ...]:
    """The descriptions, beside a match or in a folder, whose names it quotes. The library picks among them."""
    text = contents.replace(b"\0", b"").lower()
    if folder is not None and not Path(folder).is_dir():
        raise NotADirectoryError(f"there is no folder of subgames {os.fspath(folder)!r}")
    if b"subgame" not in text:
        return ()
    beside = sorted(Path(name).parent.glob("*.lud")) if os.path.isfile(name) else []
    files = beside + ([] if folder is None else sorted(Path(folder).rglob("*.lud")))
    quoted = (path for path in files if f'"{path.stem.lower()}"'.encode() in text and path.is_file())
    return tuple((str(path), _read(path)) for path in quoted)


def source(
    found: tuple[str, str | bytes],
    options: Iterable[str],
    ruleset: str | None,
    defines: StrPath | None,
    max_moves: int | None = None,
    subgames: StrPath | None = None,
) -> Source:
    """The source of a description that has been found."""
    name, contents = found[0], found[1].encode() if isinstance(found[1], str) else found[1]
    if max_moves is not None and max_moves < 1:
        raise ValueError("max_moves must be at least 1")
    if defines is not None and not Path(defines).is_dir():
        raise NotADirectoryError(f"there is no folder of defines {os.fspath(defines)!r}")
    files = [] if defines is None else sorted(path for path in Path(defines).rglob("*.def") if path.is_file())
    return Source(
        name,
        contents,
        (options,) if isinstance(options, str) else tuple(options),
        ruleset,
        tuple((str(path), _read(path)) for path in files),
        max_moves,
        _subgames(name, contents, subgames),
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
    subgames: StrPath | None = None,
) -> Game:
    """Compiles a `.lud` file, or a built-in game by its name.

    `options` are items such as `"Board Size/9x9"`, `defines` is a folder of `.def` files, and `max_moves` replaces the
    language's limits on a game's length. The games of a match are found beside it, in the folder `subgames`, or among
    those that are built in. A fault raises `DescriptionError`.
    """
    return compiled(source(find(game), options, ruleset, defines, max_moves, subgames))


def loads(
    text: str | bytes,
    options: Iterable[str] = (),
    *,
    ruleset: str | None = None,
    defines: StrPath | None = None,
    max_moves: int | None = None,
    subgames: StrPath | None = None,
    name: str = "game.lud",
) -> Game:
    """Compiles a description that is given as text. The name is used only in messages."""
    return compiled(source((name, text), options, ruleset, defines, max_moves, subgames))
