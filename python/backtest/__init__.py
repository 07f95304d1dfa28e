"""Backtest online portfolio-selection strategies, your own among them.

Each function runs the command of its name. A keyword argument is one of its flags, with underscores for
hyphens: fee="10bp", score_from="2020". Where a flag takes a file, a pandas table or a dict will do.
The keyword own names your functions and tables of weights for use in specs: own={"mine": f}, "hedge(mine,ogd)".
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import pandas as pd

from ._arguments import Data, flags, save, split_path
from ._binary import Error, Output, call
from ._results import Comparison, Decision, Report, Run, Solution, Sweep
from ._specs import Lineup, Spec, Strategies, spec

__all__ = [
    "Comparison",
    "Decision",
    "Error",
    "Report",
    "Run",
    "Solution",
    "Spec",
    "Sweep",
    "compare",
    "next",
    "run",
    "solve",
    "spec",
    "sweep",
]

_R = TypeVar("_R", bound=Report)


def run(data: Data | Iterable[Data], strategies: Strategies = (), **options: object) -> Run:
    """Runs strategies side by side against their benchmarks. For a large market, give save_weights=False."""
    return _report(Run, [], strategies, {"data": data, "save_weights": True} | options)


def sweep(data: Data | Iterable[Data], strategies: Strategies, **options: object) -> Sweep:
    """Runs a grid of settings, and tests whether the best one is luck."""
    return _report(Sweep, ["sweep"], strategies, {"data": data} | options)


def compare(data: Mapping[str, Data] | Iterable[Data], strategies: Strategies = (), **options: object) -> Comparison:
    """Runs the same strategies on each of several data sets. A dict names those that are tables."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(data, Mapping):
            data = [_named(name, one, Path(folder)) for name, one in data.items()]
        elif not isinstance(data, str | os.PathLike | pd.DataFrame):
            data = [
                one if isinstance(one, str | os.PathLike) else _named(f"data{number}", one, Path(folder))
                for number, one in enumerate(data, 1)
            ]
        return _report(Comparison, ["compare"], strategies, {"data": data} | options)


def solve(data: Data | Iterable[Data], **options: object) -> Solution:
    """Finds the best constant-rebalanced portfolio in hindsight."""
    return Solution(_call(["solve"], (), {"data": data} | options))


def next(data: Data | Iterable[Data], strategies: Strategies = (), **options: object) -> Decision:
    """Returns one strategy's newest target and, given capital, the orders for it."""
    return Decision(_call(["next"], strategies, {"data": data} | options))


def _named(name: str, data: Data, folder: Path) -> Path | str:
    """Returns a path whose file name is a data set's."""
    if not isinstance(data, str | os.PathLike):
        return save(data, name, folder)
    path, options = split_path(data)
    named = folder / (name + "".join(path.suffixes[-1:]))
    (shutil.copytree if path.is_dir() else shutil.copy)(path, named)
    return f"{named}{options}"


def _report(kind: type[_R], command: list[str], strategies: Strategies, options: dict[str, object]) -> _R:
    folder = tempfile.TemporaryDirectory(prefix="backtest-")
    own = Path(folder.name, "report")
    out = options.get("out") or own
    output = _call(command, strategies, {"format": "html,csv,json,markdown,latex"} | options | {"out": out})
    if out != own:  # a later run may replace that folder's report
        own.mkdir()
        for name in _written(Path(str(out))):
            shutil.copy(Path(str(out), name), own)
    return kind(folder, output)


def _written(folder: Path) -> list[str]:
    return [str(file["name"]) for file in json.loads((folder / ".backtest-manifest.json").read_bytes())["files"]]


def _call(command: list[str], strategies: Strategies, options: dict[str, object]) -> Output:
    own = options.pop("own", None) or {}
    if not isinstance(own, Mapping):
        raise TypeError("own is a dict of functions and DataFrames of weights, by name")
    lineup = Lineup(strategies, own)
    with tempfile.TemporaryDirectory() as folder:
        tables = [save(table, name, Path(folder)) for name, table in lineup.tables.items()]
        options |= {"strategies": lineup.specs, "weights": [options.get("weights"), *tables]}
        output = call([*command, *flags(options, Path(folder))], lineup.functions)
    # What is doubtful in the data must not pass unseen.
    sys.stderr.writelines(note + "\n" for note in output.notes if note.startswith("Note:"))
    return output
