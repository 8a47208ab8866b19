"""Board games written in Ludii's .lud language, as fast environments."""

from importlib.metadata import version

from nugara._native import Agent, Game, State, VectorEnv
from nugara._native import built_in_names as games
from nugara.errors import DescriptionError, IllegalMove, NugaraError
from nugara.loading import Source, load, loads
from nugara.studies import Analysis, analyze, check

__version__ = version("nugara")

__all__ = [
    "Agent",
    "Analysis",
    "DescriptionError",
    "Game",
    "IllegalMove",
    "NugaraError",
    "Source",
    "State",
    "VectorEnv",
    "analyze",
    "check",
    "games",
    "load",
    "loads",
]
