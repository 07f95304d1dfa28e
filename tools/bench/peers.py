"""Prints, in nanoseconds on one core: pyarrow reading the first file, that plus SciPy solving it, and
SciPy alone solving the second file."""

import os
import sys
import time
from collections.abc import Callable

os.environ["OPENBLAS_NUM_THREADS"] = "1"
for pinned in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # let it pick its best kernels
    os.environ.pop(pinned, None)
import numpy as np
import pyarrow.csv
import scipy.optimize
from numpy.typing import NDArray

Array = NDArray[np.float64]


def read(path: str) -> pyarrow.Table:
    return pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False))


def matrix(table: pyarrow.Table) -> Array:
    return np.column_stack([column.to_numpy() for column in table.columns])


def solve(relatives: Array) -> object:
    n = relatives.shape[1]

    def loss(x: Array) -> tuple[float, Array]:
        gains = relatives @ x
        return -np.log(gains).sum(), -(1 / gains) @ relatives

    budget = {"type": "eq", "fun": lambda x: x.sum() - 1, "jac": lambda x: np.ones(n)}
    return scipy.optimize.minimize(
        loss, np.full(n, 1 / n), jac=True, method="SLSQP", bounds=[(0, 1)] * n, constraints=budget
    )


def fastest(call: Callable[[], object]) -> int:
    times = []
    for _ in range(5):
        began = time.perf_counter_ns()
        call()
        times.append(time.perf_counter_ns() - began)
    return min(times)


wide, small = sys.argv[1], matrix(read(sys.argv[2]))
print(fastest(lambda: read(wide)), fastest(lambda: solve(matrix(read(wide)))), fastest(lambda: solve(small)))
