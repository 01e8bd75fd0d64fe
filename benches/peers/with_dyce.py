"""`mud-strict DICE` or `craps LOSSES` in dyce, taken apart by hand, with the score capped."""

import functools
import math
import sys
import warnings
from fractions import Fraction

from dyce import H, expand
from timing import TAIL, report


def mean(counts: H) -> float:
    return float(sum(value * count for value, count in counts.items()) / counts.total)


def mud_strict(dice: int) -> float:
    scores, cap = {0: H({0: 1})}, 300 + 4 * dice
    branch = functools.partial(expand, min_path_probability=Fraction(0))

    def add_level(live: int) -> None:
        stuck, clean, run = live @ H({0: 2, 1: 1}), live @ H([1, 3, 4, 6]), H({0: 1})
        for _ in range(math.ceil(math.log(TAIL / dice) / (live * math.log(2 / 3)))):
            run = branch(lambda roll, run=run: 0 if roll.outcome else clean + run, stuck)
        rest = branch(lambda roll: scores[live - roll.outcome] if roll.outcome else H({}), stuck)
        scores[live] = (run + rest).apply(lambda score: min(score, cap)).lowest_terms()

    for live in range(1, dice + 1):
        add_level(live)
    return mean(scores[dice])


def craps(losses: int) -> float:
    two, at_once = 2 @ H(6), {7: 10, 11: 9, 2: -10, 3: -10, 10: -10, 12: -10}

    def with_target(target: int) -> H:
        return expand(lambda roll: {target: 9, 7: -9}.get(roll.outcome, H({})), two)

    money = expand(lambda roll: at_once.get(roll.outcome) or with_target(roll.outcome), two)
    win = sum(count for value, count in money.items() if value > 0) / money.total
    run = H({0: 1})
    for _ in range(math.ceil(math.log(TAIL / losses) / math.log(win))):
        run = expand(lambda game, run=run: run + game.outcome if game.outcome > 0 else game.outcome, money)

    @functools.cache
    def runs(count: int) -> H:
        cap = 700 + 10 * (losses - count)
        total = run if count == 1 else (runs(count // 2) + runs(count - count // 2)).apply(lambda m: min(m, cap))
        return total.quantize_counts(bit_width=128)

    return mean(runs(losses))


warnings.simplefilter("ignore")
report(lambda: {"mud-strict": mud_strict, "craps": craps}[sys.argv[1]](int(sys.argv[2])))
