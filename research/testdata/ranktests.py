"""Writes ranktests.json: seeded figures of strategies on data sets, and SciPy's tests of them."""

import json
import pathlib

import numpy as np
from scipy import stats

random = np.random.default_rng(1)
lines = []
for sets in (2, 3, 6, 9, 13, 14, 30, 50, 51, 80):
    for levels in (4, 25, 100_000):  # few levels give many ties
        figures = random.integers(levels, size=(3, sets)) + np.array([[levels // 4], [0], [0]])
        friedman = stats.friedmanchisquare(*figures)
        wilcoxon = [stats.wilcoxon(figures[0], other) for other in figures[1:]]
        case = {
            "figures": figures.tolist(),
            "friedman": [friedman.statistic, friedman.pvalue],
            "wilcoxon": [[float(test.statistic), float(test.pvalue)] for test in wilcoxon],
        }
        lines.append(json.dumps(case, separators=(",", ":"), allow_nan=False))
pathlib.Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
