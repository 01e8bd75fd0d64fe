"""What every peer prints: its answer, and the CPU time of its computation alone."""

import json
import time
from collections.abc import Callable

TAIL = 1e-12


def report(compute: Callable[[], float]) -> None:
    began = time.process_time()
    answer = compute()
    print(json.dumps({"answer": answer, "compute_s": time.process_time() - began}))
