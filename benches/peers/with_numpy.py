"""`mud DICE` or `mud-strict DICE` from generating functions that were derived by hand."""

import math
import sys

import numpy as np
from timing import report

POINTS = 4096


def solve(game: str, dice: int) -> float:
    z = np.exp(-2j * np.pi * np.arange(POINTS // 2 + 1) / POINTS)
    free = (z + z**3 + z**4 + z**6) / 6
    if game == "mud":
        whole = (1 / 3 / (1 - free)) ** dice
    else:
        levels = [np.ones_like(z)]
        for n in range(1, dice + 1):
            after = sum(math.comb(n, k) * 2.0 ** (n - k) / 3.0**n * levels[n - k] for k in range(1, n + 1))
            levels.append(after / (1 - free**n))
        whole = levels[dice]
    return float(np.fft.irfft(whole) @ np.arange(POINTS))


report(lambda: solve(sys.argv[1], int(sys.argv[2])))
