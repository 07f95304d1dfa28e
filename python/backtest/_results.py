"""What the jobs return: the command's own files, as pandas reads them."""

import html
import io
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ._binary import Output
from ._errors import Error
from ._folder import Folder
from ._labels import Label, Origin
from ._reading import Zones, read_csv, read_table
from ._returned import mark_wealth, mark_weights

FORMATS = {".html": "html", ".md": "markdown", ".tex": "latex", ".svg": "svg", ".pdf": "pdf"}
# The keyword that each of these files comes with.
OPTIONAL = {
    "weights.csv": "save_weights=True",
    "tuned.csv": "tune",
    "signals.csv": "signals",
    "factors.csv": "factors",
    "trades.csv": "capital",
    "windows.csv": "window",
    "capacity.csv": "impact",
}


@dataclass
class Outcome:
    """A finished job."""

    output: Output
    origin: Origin
    zones: Zones


class Report:
    """The files of a finished job. A notebook shows its page, and `print` what the command prints."""

    def __init__(self, folder: Folder, outcome: Outcome) -> None:
        self._folder, self._origin, self._zones = folder, outcome.origin, outcome.zones
        self._printed = outcome.output.printed.decode()
        self.notes = outcome.output.notes

    @property
    def files(self) -> list[str]:
        """The names that `path` takes."""
        return self._folder.names()

    def path(self, name: str) -> Path:
        """One of the report's files or folders, such as "figures/wealth.pdf". It lasts until Python exits."""
        self._folder.keep()
        return self._find(name)

    def _find(self, name: str) -> Path:
        path = self._folder.path / name
        if path.exists():
            return path
        remedy = f"it has {', '.join(self.files)}"
        if name in OPTIONAL:
            remedy = f"it comes with {OPTIONAL[name]}"
        elif path.suffix in FORMATS and not any(file.endswith(path.suffix) for file in self.files):
            remedy = f'give a format that includes "{FORMATS[path.suffix]}"'
        raise Error(f"the report has no {name}; {remedy}")

    def table(self, name: str, index: Sequence[str] = ("dataset", "strategy", "date", "period")) -> pd.DataFrame:
        """Any of the report's CSV files, such as "capacity"."""
        path = self._find(name.removesuffix(".csv") + ".csv")
        table = read_table(path, [index] if isinstance(index, str) else index, self._origin, self._zones)
        return mark_wealth(table) if path.stem in ("wealth", "walkforward") else table

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Every metric, by strategy."""
        return self.table("summary")

    @property
    def latex(self) -> str:
        return self._find("summary.tex").read_text(encoding="utf-8")

    @property
    def markdown(self) -> str:
        return self._find("summary.md").read_text(encoding="utf-8")

    def __repr__(self) -> str:
        return self._printed

    def _repr_html_(self) -> str | None:
        if "report.html" not in self.files:
            return None
        page = html.escape(self._find("report.html").read_text(encoding="utf-8"))
        style = "width: 100%; height: 80vh; min-height: 600px; border: 0"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'

    def __getstate__(self) -> dict[str, object]:
        """Leaves out the tables, which are read again from the files."""
        return {name: value for name, value in vars(self).items() if not isinstance(value, pd.DataFrame)}


class Run(Report):
    @cached_property
    def wealth(self) -> pd.DataFrame:
        """Wealth at the end of each period, with a column for each strategy."""
        return self.table("wealth")

    @cached_property
    def regret(self) -> pd.DataFrame:
        """The log wealth of bcrp less each strategy's."""
        return self.table("regret")

    @cached_property
    def weights(self) -> pd.DataFrame:
        """The weights held in each period, by strategy and then the period's end, with a column for each asset."""
        return mark_weights(self.table("weights").iloc[:, 1:])  # without from_close

    @cached_property
    def signals(self) -> pd.DataFrame:
        """How well each signal foretells the returns, by signal and horizon."""
        return self.table("signals", ("signal", "horizon"))

    @cached_property
    def factors(self) -> pd.DataFrame:
        """The loadings and their t statistics, by strategy and factor."""
        return self.table("factors", ("strategy", "factor"))


class Sweep(Report):
    @cached_property
    def validation(self) -> pd.DataFrame:
        """The tests of whether the winner is luck."""
        return self.table("validation", ())

    @cached_property
    def walkforward(self) -> pd.DataFrame:
        """The wealth, and the setting in use, in each test period."""
        return self.table("walkforward")

    @property
    def failures(self) -> "pd.Series[str]":
        """Why each setting failed whose arithmetic broke down."""
        return self.summary.reindex(columns=["failure"])["failure"].dropna()

    @cached_property
    def winner(self) -> str:
        """The best setting's label. Any job takes it as that strategy."""
        return Label(self.summary.index[json.loads(self._find("summary.json").read_bytes())["winner"]], self._origin)


class Comparison(Report):
    @cached_property
    def ranks(self) -> pd.DataFrame:
        return self.table("ranks")

    @cached_property
    def tests(self) -> pd.DataFrame:
        return self.table("tests", ())

    @cached_property
    def wealth(self) -> pd.DataFrame:
        """Wealth by data set and then the period's end, with a column for each strategy."""
        return self.table("wealth")

    @cached_property
    def tuned(self) -> pd.DataFrame:
        """The `setting` that was chosen, by data set and strategy."""
        return self.table("tuned")


class Regret(Report):
    @cached_property
    def summary(self) -> pd.DataFrame:
        """The mean regret and its bound, by strategy and horizon."""
        return self.table("summary", ("strategy", "horizon"))


class Solution:
    """The best constant-rebalanced portfolio. Its gap is NaN unless it is certified."""

    def __init__(self, output: Output) -> None:
        result = json.loads(output.result)["result"]
        self._printed = output.printed.decode()
        self.weights: pd.Series[float] = pd.Series(result["weights"], result["assets"], float, "weight")
        self.log_wealth = float(result["log_wealth"])
        self.gap = math.nan if result["gap"] is None else float(result["gap"])

    @property
    def wealth(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_wealth))

    def __repr__(self) -> str:
        return self._printed


class Decision:
    """A strategy's newest target. With capital, `orders` has the shares to trade too."""

    def __init__(self, output: Output) -> None:
        result = json.loads(output.result)["result"]
        self.trades = bool(result["trades"])
        self.advice = " ".join(result["lines"])
        self.orders = read_csv(io.BytesIO(output.printed), [0]).set_index("asset")
        self.weights: pd.Series[float] = self.orders["weight"].astype(float)

    def __repr__(self) -> str:
        return f"{self.advice}\n\n{self.orders}"
