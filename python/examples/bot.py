"""A program that takes a seat: it wins at once if it can, and otherwise moves at random.

nugara tournament tic_tac_toe --agents "program:python3 bot.py,random"
"""

import json
import random
import sys
from typing import Any

import nugara


def wins(state: nugara.State, move: str) -> bool:
    after = state.clone()
    after.apply(move)
    return after.is_over and after.returns()[state.seat] > 0


def choose(request: dict[str, Any]) -> str:
    moves = [move["text"] for move in request["moves"]]
    state = nugara.load(request["game"], request["options"]).start()
    for move in request["played"]:
        state.apply(move)
    winning = [move for move in moves if wins(state, move)]
    return str(random.Random(request["seed"] + len(request["played"])).choice(winning or moves))


for line in sys.stdin:
    print(json.dumps({"move": choose(json.loads(line))}), flush=True)
