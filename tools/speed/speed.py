#!/usr/bin/env python3
"""Times random playouts on one thread, in Nugara and in a Ludii that you supply.

Both are charged processor time. Nugara's includes start-up, and Ludii's is its best window once warm.
"""

import argparse
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple, NewType

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent

# A path in Ludii's library, without `.lud`.
GameName = NewType("GameName", str)
Seconds = NewType("Seconds", float)


class Speed(NamedTuple):
    moves_per_second: float
    moves_per_playout: float


class SpeedError(Exception):
    """A reason to stop, in words for the user."""


def run(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        raise SpeedError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise SpeedError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def listed(file: Path) -> list[GameName]:
    return [GameName(line) for line in file.read_text(encoding="utf-8").splitlines()]


def chosen_games(args: argparse.Namespace) -> list[GameName]:
    games = listed(HERE / "benchmark.txt")
    if args.draw is not None:
        others = [game for game in listed(PROJECT / "tests" / "conforming.txt") if game not in games]
        games = random.Random(args.seed).sample(others, min(max(args.draw, 0), len(others)))
    games = [game for game in games if args.only.lower() in game.lower()]
    if not games:
        raise SpeedError("no game is chosen")
    return games


def extract(jar: Path, games: list[GameName], folder: Path) -> list[Path]:
    try:
        with zipfile.ZipFile(jar) as archive:
            return [Path(archive.extract(f"lud/{game}.lud", folder)) for game in games]
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise SpeedError(f"cannot take the games from {jar}: {error}") from error


def time_ludii(jar: Path, files: list[Path], window: Seconds) -> Iterator[Speed]:
    for line in run("java", "-cp", jar, HERE / "LudiiSpeed.java", str(window), *files).splitlines():
        if line.startswith("speed "):
            yield Speed(*map(float, line.split()[1:]))


def time_nugara(binary: Path, flags: list[str], file: Path, window: Seconds) -> Speed:
    before = os.times()
    totals = json.loads(run(binary, "bench", file, "--seconds", str(window), "--threads", "1", "--json", *flags))
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    # Windows does not report the processor time of a child.
    return Speed(totals["moves"] / (spent or totals["seconds"]), totals["moves"] / totals["playouts"])


def compare(args: argparse.Namespace) -> None:
    flags, ratios = shlex.split(args.flags), []
    run(args.binary, "--version")
    with tempfile.TemporaryDirectory() as folder:
        files = extract(args.jar, chosen_games(args), Path(folder))
        print(f"Timing Ludii, which takes at least {5 * args.seconds * len(files):.0f} s", file=sys.stderr)
        references = list(time_ludii(args.jar, files, args.seconds))
        print(f"{'Moves a second':32}{'Nugara':>12}{'Ludii':>12}{'Times':>9}{'Moves a game':>18}")
        for file, theirs in zip(files, references, strict=True):
            ours = time_nugara(args.binary, flags, file, args.seconds)
            ratios.append(ours.moves_per_second / theirs.moves_per_second)
            rates = f"{ours.moves_per_second:12,.0f}{theirs.moves_per_second:12,.0f}{ratios[-1]:9.1f}"
            print(f"{file.stem:32}{rates}{ours.moves_per_playout:10.0f} /{theirs.moves_per_playout:6.0f}", flush=True)
    summary = f"Geometric mean {geometric_mean(ratios):.1f}, median {median(ratios):.1f}, lowest {min(ratios):.1f}"
    print(f"{summary} times Ludii, over {len(ratios)} games")


def seconds(text: str) -> Seconds:
    if not 0 < float(text) <= 3600:
        raise argparse.ArgumentTypeError("expected from above 0 to 3600 seconds")
    return Seconds(float(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jar", type=Path, help="Ludii's jar, which also holds its games")
    parser.add_argument("--draw", type=int, metavar="N", help="N random games, in place of the 30 benchmark games")
    parser.add_argument("--seed", type=int, default=0, help="decides the draw")
    parser.add_argument("--only", default="", metavar="TEXT", help="only games whose path contains this")
    parser.add_argument("--seconds", type=seconds, default=Seconds(1), help="the length of a window")
    parser.add_argument("--binary", type=Path, default=PROJECT / "target" / "release" / "nugara")
    parser.add_argument("--flags", default="", help="for `nugara bench`, as in --flags=--interpreted")
    try:
        compare(parser.parse_args())
    except SpeedError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
