"""Runs a Python program with chosen dice, and a clock that does not wait."""

import os
import random
import sys
import time

# One more than the largest draw.
DRAWS = 2**31


def read_numbers(variable: str) -> "list[int]":
    with open(os.environ[variable]) as file:
        return [int(word) for word in file.read().split()]


def steer_dice() -> None:
    draws = read_numbers("MUDLARK_DRAWS")[::-1]
    sides = int(os.environ["MUDLARK_SIDES"])
    real_below, real_random = random.Random._randbelow, random.random  # type: ignore[attr-defined]

    # randint, randrange and choice all come down to this.
    def below(generator: random.Random, bound: int) -> int:
        if not draws:
            # A histogram takes thousands of rolls, which need not pass through here.
            random.Random._randbelow = real_below  # type: ignore[attr-defined]
        return draws.pop() % sides if draws and bound == sides else real_below(generator, bound)

    random.Random._randbelow = below  # type: ignore[attr-defined]
    random.random = lambda: draws.pop() / DRAWS if draws else real_random()


def steer_seeds() -> None:
    """Seeds that would come from the system come from the run's clock, so that a program always gets the same marks."""
    seeds, real_seed = random.Random(read_numbers("MUDLARK_CLOCK")[0]), random.Random.seed

    def seed(generator: random.Random, a: "int | None" = None, version: int = 2) -> None:
        real_seed(generator, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[assignment]
    random.seed = random._inst.seed  # type: ignore[attr-defined]
    random.seed()


def steer_clock() -> None:
    slept = [0.0]
    real_time, began = time.time, time.time()

    def sleep(seconds: float) -> None:
        slept[0] += seconds

    time.sleep = sleep  # type: ignore[assignment]
    time.time = lambda: read_numbers("MUDLARK_CLOCK")[0] + slept[0] + real_time() - began


def main() -> None:
    steer_dice()
    steer_seeds()
    steer_clock()
    # Programs call this to clear the screen or to pause.
    os.system = lambda command: 0
    sys.argv = sys.argv[1:]
    path = sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(path))
    sys.path.append(os.environ["MUDLARK_HOME"])
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    exec(code, vars(module))  # noqa: S102


main()
