"""Backtest online portfolio-selection strategies, your own among them.

Each function runs the command of its name. A keyword argument is one of its flags, with underscores for
hyphens: fee="10bp", score_from="2020". Where a flag takes a file, a table or a dict will do.
The keyword own names your functions and tables of weights for use in specs: own={"mine": f}, "hedge(mine,ogd)".
"""

from collections.abc import Iterable, Mapping

from ._errors import Error
from ._job import by_dataset, carry_out, name_datasets, report
from ._results import Comparison, Decision, Regret, Report, Run, Solution, Sweep
from ._specs import Spec, Strategies, spec
from ._tables import Data, Source, with_options

__all__ = [
    "Comparison",
    "Decision",
    "Error",
    "Regret",
    "Report",
    "Run",
    "Solution",
    "Source",
    "Spec",
    "Sweep",
    "compare",
    "next",
    "regret",
    "run",
    "solve",
    "spec",
    "sweep",
    "with_options",
]


def run(data: Data | Iterable[Data], strategies: Strategies = (), **options: object) -> Run:
    """Runs strategies side by side against their benchmarks. For a large market, give save_weights=False."""
    return report(Run, "run", strategies, {"data": data, "save_weights": True} | options)


def sweep(data: Data | Iterable[Data], strategies: Strategies, **options: object) -> Sweep:
    """Runs a grid of settings, and tests whether the best one is luck."""
    return report(Sweep, "sweep", strategies, {"data": data} | options)


def compare(data: Mapping[str, Data] | Iterable[Data], strategies: Strategies = (), **options: object) -> Comparison:
    """Runs the same strategies on each of several data sets, which a dict names. With tune, they may be grids."""
    datasets, names = name_datasets(data)
    if isinstance(signals := options.get("signals"), Mapping):
        options["signals"] = {name: by_dataset(tables) for name, tables in signals.items()}
    return report(Comparison, "compare", strategies, {"data": datasets} | options, names)


def regret(model: str | None = None, strategies: Strategies = (), **options: object) -> Regret:
    """Measures how regret grows with the number of rounds, on a model such as "whipsaw" or "gbm"."""
    return report(Regret, "regret", strategies, {"model": model} | options)


def solve(data: Data | Iterable[Data], **options: object) -> Solution:
    """Finds the best constant-rebalanced portfolio in hindsight."""
    return Solution(carry_out("solve", (), {"data": data} | options).output)


def next(data: Data | Iterable[Data], strategies: Strategies = (), **options: object) -> Decision:
    """Returns one strategy's newest target and, given capital, the orders for it."""
    return Decision(carry_out("next", strategies, {"data": data} | options).output)
