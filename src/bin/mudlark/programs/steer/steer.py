"""Runs a student's script with the grader's random numbers and clocks. `marks.rs` has the protocol."""

import builtins
import os
import random
import sys
import time
from importlib.machinery import PathFinder
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SPAN = 2**31
replies = open(os.environ["MUDLARK_REPLIES"])  # noqa: SIM115 - it is read until the script ends
cycle: "list[int]" = []
clock = [0]


def mark(kind: str, detail: object = 0) -> None:
    sys.stdout.flush()
    os.write(1, f"\x1e{kind}{detail}"[:300].encode(errors="replace") + b"\x1f")


def ask(kind: str, detail: int = 0) -> "list[int]":
    mark(kind, detail)
    return [int(number) for number in replies.readline().split()[1:]]


def draw(below: int = 0) -> int:
    if len(cycle) < 2:
        cycle[:] = ask("d", below)
    cycle.append(cycle.pop(0))
    return cycle[-1] % below if below else cycle[-1]


def now() -> int:
    """Once the dice go round by themselves there may be thousands, so nothing more is asked or told."""
    clock[0] = ask("c")[0] if len(cycle) < 2 else clock[0] + 10
    return clock[0]


def seed(given: object = None, *_: object, **__: object) -> None:
    if given is not None and len(cycle) < 2:
        mark("s", given)


def replace(owner: object, **members: object) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


def steer_numpy(module: ModuleType) -> None:
    import numpy

    def filled(size: "Any", value: "Callable[[], Any]") -> "Any":
        return value() if size is None else numpy.array([value() for _ in range(int(numpy.prod(size)))]).reshape(size)

    def integers(
        low: int, high: "Any" = None, size: "Any" = None, dtype: object = int, endpoint: bool = False
    ) -> "Any":
        low, high = (0, low) if high is None else (low, high)
        return filled(size, lambda: low + draw(int(high - low + endpoint)))

    def choice(items: "Any", size: "Any" = None, replace: bool = True, p: "Any" = None) -> "Any":
        items = range(items) if isinstance(items, int) else items
        if p is None:
            return filled(size, lambda: items[draw(len(items))])
        return filled(size, lambda: items[int(numpy.searchsorted(numpy.cumsum(p), draw() / SPAN))])

    def fractions(size: "Any" = None) -> "Any":
        return filled(size, lambda: draw() / SPAN)

    def generator(given: object = None, **named: object) -> ModuleType:
        seed(named.get("seed", given))
        return module

    replace(module, randint=integers, integers=integers, choice=choice, random=fractions, seed=seed)
    replace(module, rand=lambda *shape: fractions(shape or None), default_rng=generator, RandomState=generator)


def steer_datetime(module: ModuleType) -> None:
    def present(kind: "Any", tz: object = None) -> object:
        return kind.fromtimestamp(now() / 1000, tz)

    methods = dict.fromkeys(["now", "today", "utcnow"], classmethod(present))
    replace(module, datetime=type("datetime", (module.datetime,), methods))


STEERS = {"numpy.random": steer_numpy, "datetime": steer_datetime}


class SteerOnImport:
    """Most scripts use neither of those, and they are slow to load."""

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Any":
        spec = PathFinder.find_spec(name, path) if name in STEERS else None
        if spec and spec.loader:
            load = spec.loader.exec_module
            replace(spec.loader, exec_module=lambda module: (load(module), STEERS[name](module)))
        return spec


def run(script: str) -> None:
    for kind in (random.Random, random.SystemRandom):
        replace(kind, _randbelow=lambda _, below: draw(below), random=lambda _: draw() / SPAN)
        replace(kind, seed=lambda _, given=None, *__, **___: seed(given))
    replace(random, random=lambda: draw() / SPAN, seed=seed)
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        replace(time, **{name: lambda: now() / 1000, f"{name}_ns": lambda: now() * 10**6})
    replace(time, sleep=lambda seconds: mark("z", int(seconds * 1000)))
    # Scripts call this to clear the screen or to pause.
    replace(os, system=lambda command: 0)
    replace(builtins, raw_input=input, xrange=range, exit=sys.exit, quit=sys.exit)
    sys.meta_path.insert(0, SteerOnImport())
    sys.argv, sys.path[0:1] = [script], [os.path.dirname(script), "."]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = script
    with open(script, "rb") as file:
        source = file.read()
    try:
        exec(compile(source, script, "exec"), vars(main))  # noqa: S102 - running it is the job
    except Exception as error:  # noqa: BLE001 - any error of the script's is reported
        import traceback

        own = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(type(error), error, own)
        is_lacking = isinstance(error, ImportError) or type(error).__name__ == "TclError"
        mark("u" if is_lacking else "x", f"{type(error).__name__}: {error}")


run(sys.argv[1])
