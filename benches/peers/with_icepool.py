"""`mud-strict DICE` in icepool, taken apart by the dice left, with the score capped."""

import math
import sys

from icepool import Again, Die, coin
from timing import TAIL, report


def mud_strict(dice: int) -> float:
    scores = {0: Die([0])}

    def add_level(live: int) -> None:
        stuck, clean = live @ coin(1, 3), live @ Die([1, 3, 4, 6])
        depth = math.ceil(math.log(TAIL / dice) / (live * math.log(2 / 3)))
        runs = stuck.map(lambda k: 0 if k else 1 + Again, again_depth=depth, again_end=0)
        rest = stuck.reroll([0], depth="inf").map(lambda k: scores[live - k])
        scores[live] = (runs @ clean + rest).clip(None, 300 + 4 * dice).simplify()

    for live in range(1, dice + 1):
        add_level(live)
    return float(scores[dice].mean())


report(lambda: mud_strict(int(sys.argv[2])))
