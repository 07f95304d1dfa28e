"""What the jobs return: the command's own files, as pandas reads them."""

import html
import io
import json
import math
import re
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from ._binary import Error, Output

WORDS = ("strategy", "dataset", "asset", "setting", "window", "limit", "top_asset")


def _unguarded(name: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[=+\-@\t\r])", "", name)


def _read(source: Path | io.BytesIO, index: Sequence[str]) -> pd.DataFrame:
    converters = {name: _unguarded for name in WORDS}
    frame = pd.read_csv(source, converters=converters, float_precision="round_trip").rename(columns=_unguarded)
    if "date" in frame:
        zoned = frame["date"].astype(str).str.contains(r"T.*[Z+-]").any()
        frame["date"] = pd.to_datetime(frame["date"], format="ISO8601", utc=bool(zoned))
    keys = [name for name in index if name in frame]
    return frame.set_index(keys) if keys else frame


class Report:
    """The files of a finished job. A notebook shows its page, and `print` what the command prints."""

    def __init__(self, folder: "tempfile.TemporaryDirectory[str]", output: Output) -> None:
        self._folder = folder  # removed with the report
        self._printed = output.printed.decode()
        self.notes = output.notes

    def path(self, name: str) -> Path:
        """One of the report's files, which lasts as long as this object."""
        path = Path(self._folder.name, "report", name)
        if not path.exists():
            raise Error(f"the report has no {name}")
        return path

    def table(self, name: str, index: Sequence[str] = ("dataset", "strategy", "date", "period")) -> pd.DataFrame:
        """Any of the report's CSV files, such as "capacity"."""
        return _read(self.path(name + ".csv"), index)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Every metric, by strategy."""
        return self.table("summary")

    @property
    def latex(self) -> str:
        return self.path("summary.tex").read_text(encoding="utf-8")

    @property
    def markdown(self) -> str:
        return self.path("summary.md").read_text(encoding="utf-8")

    def __repr__(self) -> str:
        return self._printed

    def _repr_html_(self) -> str | None:
        try:
            page = html.escape(self.path("report.html").read_text(encoding="utf-8"))
        except Error:
            return None
        style = "width: 100%; height: 80vh; min-height: 600px; border: 0"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'


class Run(Report):
    @cached_property
    def wealth(self) -> pd.DataFrame:
        """Wealth at the end of each period, with a column for each strategy."""
        return self.table("wealth", ("date", "period"))

    @cached_property
    def regret(self) -> pd.DataFrame:
        """The log wealth of bcrp less each strategy's."""
        return self.table("regret", ("date", "period"))

    @cached_property
    def weights(self) -> pd.DataFrame:
        """The weights held in each period, by strategy and then period, with a column for each asset."""
        return self.table("weights").drop(columns="from_close")


class Sweep(Report):
    @cached_property
    def validation(self) -> pd.DataFrame:
        """The tests of whether the winner is luck."""
        return self.table("validation", ())

    @cached_property
    def walkforward(self) -> pd.DataFrame:
        """The wealth, and the setting in use, in each test period."""
        return self.table("walkforward", ("date", "period"))

    @property
    def winner(self) -> str:
        return str(self.summary.index[json.loads(self.path("summary.json").read_bytes())["winner"]])


class Comparison(Report):
    @cached_property
    def ranks(self) -> pd.DataFrame:
        return self.table("ranks")

    @cached_property
    def tests(self) -> pd.DataFrame:
        return self.table("tests", ())


class Solution:
    """The best constant-rebalanced portfolio. Its gap is NaN unless it is certified."""

    def __init__(self, output: Output) -> None:
        result = json.loads(output.result)
        self._printed = output.printed.decode()
        self.weights: pd.Series[float] = pd.Series(result["weights"], result["assets"], float, "weight")
        self.log_wealth = float(result["log_wealth"])
        self.gap = math.nan if result["gap"] is None else float(result["gap"])

    @property
    def wealth(self) -> float:
        return math.exp(self.log_wealth)

    def __repr__(self) -> str:
        return self._printed


class Decision:
    """A strategy's newest target. With capital, `orders` has the shares to trade too."""

    def __init__(self, output: Output) -> None:
        result = json.loads(output.result)
        self.trades = bool(result["trades"])
        self.advice = " ".join(result["lines"])
        self.orders = _read(io.BytesIO(output.printed), ("asset",))
        self.weights: pd.Series[float] = self.orders["weight"].astype(float)

    def __repr__(self) -> str:
        return f"{self.advice}\n\n{self.orders}"
