"""Prints the nanoseconds that a function which does nothing adds to a run on a file."""
import os
import sys
import time
from collections.abc import Callable

os.environ["BACKTEST_BINARY"], path = sys.argv[1:3]
sys.path.insert(0, "python")
sys.dont_write_bytecode = True
import backtest


def same(past: object, previous: object) -> object:
    return previous


def fastest(strategy: str | Callable[..., object]) -> int:
    times = []
    for _ in range(5):
        began = time.perf_counter_ns()
        backtest.run(path, [strategy], save_weights=False)
        times.append(time.perf_counter_ns() - began)
    return min(times)


print(fastest(same) - fastest("crp"))
