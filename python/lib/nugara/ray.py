"""Studies and tournaments on a Ray cluster. Rows stream to a file, so that a run resumes. It needs the `ray` extra."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ray

from nugara import _native
from nugara._native import Game
from nugara.errors import NugaraError
from nugara.loading import StrPath
from nugara.studies import Analysis, Row, analyze

# How often a shard is played again after its worker has died.
_RETRIES = 10
# Shards that are waiting or being played, for each processor.
_SHARDS_IN_FLIGHT = 4


@dataclass(frozen=True)
class _Shard:
    """Consecutive games of one variant. They count from 0."""

    variant: str
    first: int
    games: int


def _play(game: Game, shard: _Shard, settings: dict[str, Any]) -> list[Row]:
    rows = analyze(game, first=shard.first, games=shard.games, **settings).rows
    return [row | {"variant": shard.variant} for row in rows]


def _digest(game: Game) -> str:
    """Stands for a game's rules, wherever its files are."""
    source = game.source
    texts = (source.contents, [contents for _, contents in source.defines], game.options, source.max_moves)
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def _agree(path: Path, variants: Mapping[str, Game], settings: dict[str, Any]) -> None:
    """Keeps what the rows were played with beside them, and refuses to add rows of another study."""
    plan_path, has_rows = path.with_name(path.name + ".plan"), path.exists() and path.stat().st_size > 0
    if has_rows and not plan_path.exists():
        raise NugaraError(f"{path} is not a study's file, since there is no {plan_path.name} beside it")
    plan = json.loads(plan_path.read_text("utf-8")) if has_rows else {"settings": settings, "variants": {}}
    if plan["settings"] != settings:
        raise NugaraError(f"{path} holds a study with other settings: {plan['settings']}")
    for name, game in variants.items():
        if plan["variants"].setdefault(name, _digest(game)) != _digest(game):
            raise NugaraError(f"{path} holds games of {name!r} under other rules")
    draft = plan_path.with_name(plan_path.name + ".new")
    draft.write_text(json.dumps(plan), "utf-8")
    draft.replace(plan_path)


def _read(path: Path) -> list[Row]:
    """The whole rows of a file. A line that a crash has torn is cut off."""
    path.touch()
    whole, end, _ = path.read_bytes().rpartition(b"\n")
    rows = [json.loads(line) for line in whole.splitlines() if line.strip()]
    os.truncate(path, len(whole) + len(end))
    return rows


def _shards(variants: Mapping[str, Game], games: int, size: int, done: set[tuple[str, int]]) -> Iterator[_Shard]:
    for variant in variants:
        shard = None
        for number in range(games):
            is_wanted = (variant, number + 1) not in done
            if shard and (not is_wanted or shard.games == size):
                yield shard
                shard = None
            if is_wanted:
                shard = replace(shard, games=shard.games + 1) if shard else _Shard(variant, number, 1)
        if shard:
            yield shard


def _named(subjects: Game | Sequence[Game] | Mapping[str, Game]) -> Mapping[str, Game]:
    if isinstance(subjects, Mapping):
        return subjects
    listed = [subjects] if isinstance(subjects, Game) else subjects
    if len({game.name for game in listed}) < len(listed):
        raise ValueError("two of the games have one name; give a dictionary, with a name for each")
    return {game.name: game for game in listed}


def _remote(function: Any, variants: Mapping[str, Game]) -> tuple[Any, dict[str, Any]]:
    """A function and the games, on the cluster that `ray.init` has joined or else on a local one."""
    if not ray.is_initialized():
        ray.init()
    return ray.remote(max_retries=_RETRIES)(function), {name: ray.put(game) for name, game in variants.items()}


def _gather(tasks: Iterable[Any], path: Path) -> Iterator[list[Row]]:
    """Starts tasks as there is room for them, and adds the rows of each to a file as it ends."""
    unstarted, running = iter(tasks), list[Any]()
    try:
        with path.open("ab") as file:
            while True:
                room = _SHARDS_IN_FLIGHT * max(int(ray.cluster_resources().get("CPU", 1)), 1) - len(running)
                running += itertools.islice(unstarted, max(room, 0))
                if not running:
                    return
                [ended], running = ray.wait(running)
                played: list[Row] = ray.get(ended)
                file.write("".join(json.dumps(row) + "\n" for row in played).encode())
                file.flush()
                os.fsync(file.fileno())
                yield played
    finally:
        for task in running:
            ray.cancel(task)


def study(
    subjects: Game | Sequence[Game] | Mapping[str, Game],
    path: StrPath,
    agents: str | Sequence[str] = "random",
    *,
    games: int = 1000,
    seed: int = 0,
    opening_moves: int | None = None,
    shard_size: int = 100,
) -> list[Row]:
    """Plays so many games of each subject, and gives the rows that `nugara.analyze` would.

    Each shard's rows are added to a file of JSON lines as it ends. Called again, it plays only the games that the file
    lacks. It joins the cluster that `ray.init` has, or else starts a local one.
    """
    if shard_size < 1:
        raise ValueError("shard_size must be at least 1")
    variants, path = _named(subjects), Path(path)
    names = agents.split(",") if isinstance(agents, str) else list(agents)
    settings = {"agents": names, "seed": seed, "opening_moves": opening_moves}
    _agree(path, variants, settings)
    rows = {(row["variant"], row["game"]): row for row in _read(path)}
    play, stored = _remote(_play, variants)
    shards = _shards(variants, games, shard_size, set(rows))
    for played in _gather((play.remote(stored[shard.variant], shard, settings) for shard in shards), path):
        rows |= {(row["variant"], row["game"]): row for row in played}
    return [rows[variant, number] for variant in variants for number in range(1, games + 1)]


def _bout(game: Game, variant: str, pair: tuple[str, str], number: int, settings: dict[str, Any]) -> list[Row]:
    name = game.source.name
    file = name.removesuffix(".lud") if name.removesuffix(".lud") in _native.built_in_names() else name
    row, record = _native.bout(game, file, pair, number, settings["seed"], settings["opening_moves"])
    return [row | {"variant": variant, "record_text": record}]


def tournament(
    subjects: Game | Sequence[Game] | Mapping[str, Game],
    path: StrPath,
    agents: str | Sequence[str],
    *,
    games: int = 20,
    seed: int = 0,
    opening_moves: int | None = None,
) -> Analysis:
    """Plays each pair of agents at each subject, and gives the rows and the table that `nugara tournament` would.

    Each game's row is added to a file of JSON lines as it ends, with its record as `record_text`. Called again, it
    plays only the games that the file lacks.
    """
    variants, path = _named(subjects), Path(path)
    names = [_native.Agent(name).name for name in (agents.split(",") if isinstance(agents, str) else agents)]
    if len(set(names)) < max(len(names), 2) or games < 1:
        raise ValueError("a tournament needs at least one game, and two or more agents that all differ")
    settings = {"tournament": True, "seed": seed, "opening_moves": opening_moves}
    _agree(path, variants, settings)
    bouts = [
        (variant, pair, number)
        for variant, game in variants.items()
        for pair in itertools.combinations(names, 2)
        for number in range(games + -games % game.num_players)
    ]

    def keyed(played: list[Row]) -> dict[tuple[str, tuple[str, ...], int], Row]:
        return {(row["variant"], tuple(row["agents"]), row["game"] - 1): row for row in played}

    rows = keyed(_read(path))
    play, stored = _remote(_bout, variants)
    missing = [bout for bout in bouts if bout not in rows]
    for played in _gather((play.remote(stored[bout[0]], *bout, settings) for bout in missing), path):
        rows |= keyed(played)
    ordered = [rows[bout] for bout in bouts]
    return Analysis(ordered, *_native.standings(json.dumps(ordered)))
