"""Writes the user's tables as the files that the binary reads."""

import functools
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TextIO, Union

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._errors import ArgumentError, describe
from ._returned import as_input


class Convertible(Protocol):
    """A table of Polars, Arrow or xarray."""

    def to_pandas(self) -> object: ...


Pandas = Union[pd.DataFrame, "pd.Series[Any]"]
Table = Pandas | NDArray[np.float64] | Convertible


@dataclass(frozen=True, eq=False)
class Source:
    """A table or a path with options of its own. Make one with `with_options`."""

    data: object
    options: Mapping[str, object]
    name: str | None = None  # of the file that a table is written to


Data = Table | Source | str | os.PathLike[str]

# The flags whose files have a row for each asset or group. The rows of any other file are in time.
BY_ASSET = ("fees", "borrow-fee", "holdings", "groups", "limits", "members")
# The flags whose files take any column of numbers for an asset.
MARKETS = ("data", "benchmark-data", "volumes")
# The headings in a list of assets that cannot be those of the assets' names.
VALUE_HEADINGS = ("fee", "rate", "shares", "group", "min", "max", "from", "to")


def with_options(data: Data, /, **options: object) -> Source:
    """Gives a table or a path the options that the command writes as FILE:key=value.

    >>> run(prices, risk_free=with_options(rates, unit="percent"))
    """
    inner = as_source(data)
    return Source(inner.data, {**inner.options, **{key.replace("_", "-"): value for key, value in options.items()}})


def as_source(value: object) -> Source:
    return value if isinstance(value, Source) else Source(to_pandas(value), {})


def to_pandas(value: object) -> object:
    """Converts another library's table, and returns anything else as it is."""
    if type(value).__module__.partition(".")[0] == "polars":
        return _from_polars(value)
    convert = getattr(type(value), "to_pandas", None)
    return value if convert is None or isinstance(value, np.ndarray) else convert(value)


def _from_polars(value: Any) -> object:  # noqa: ANN401, as Polars need not be installed
    """Polars' own to_pandas needs Arrow."""
    if hasattr(value, "collect"):
        value = value.collect()
    if hasattr(value, "get_columns"):
        return pd.DataFrame({column.name: _from_polars(column) for column in value.get_columns()})
    if hasattr(value, "to_list"):
        return pd.Series(value.to_numpy() if value.dtype.is_float() else value.to_list(), name=value.name or None)
    return value


def is_table(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and value.dtype.kind in "biufV" or value.ndim > 1
    return isinstance(value, pd.DataFrame | pd.Series)


class Staging:
    """The files of one job's tables."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.keywords: dict[str, str] = {}  # by path

    def save(self, source: Source, flag: str, keyword: str) -> tuple[Path, dict[str, object]]:
        """Writes a table for a flag, in a folder of its own since a file's name is a label. Returns it and its options."""
        table, name = source.data, source.name or flag
        keyword += "" if name == flag else f"[{name!r}]"
        if isinstance(table, np.ndarray) and table.ndim <= 2:
            table = pd.Series(table) if table.ndim == 1 and table.dtype.names is None else pd.DataFrame(table)
        if not isinstance(table, pd.DataFrame | pd.Series) or table.empty:
            raise ArgumentError(f"{keyword} is {describe(table)}, which is no table with rows and columns")
        table, implied = as_input(table, flag, source.options)
        frame = table.to_frame(name if table.name is None else table.name) if isinstance(table, pd.Series) else table
        frame = _with_plain_cells(frame)
        path = self.folder / str(len(self.keywords)) / (re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", name)[:200] + ".csv")
        path.parent.mkdir()
        self.keywords[str(path)] = keyword
        with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark overrides any keyword encoding
            if flag in BY_ASSET:
                _write_by_asset(frame, file, is_mapping=isinstance(table, pd.Series))
            else:
                _write_in_time(frame, file, keyword)
        if flag in MARKETS and frame.index.name is not None and pd.api.types.is_numeric_dtype(frame.index):
            implied["index-columns"] = 1
        return path, implied | dict(source.options)

    def reword(self, message: str) -> str:
        """Names arguments in place of their files, and gives advice on a file's options as a call."""
        for path, keyword in self.keywords.items():
            advice = re.escape(path) + r"(?::[\w-]+=[\w-]+)*:([\w-]+)=(\"[^\"]*\"|[^\s,;']*)"
            message = re.sub(advice, functools.partial(_advise, keyword), message)
            message = message.replace(path, keyword)
        return message


def _advise(keyword: str, advice: re.Match[str]) -> str:
    option, value = advice[1].replace("-", "_"), advice[2].strip('"')
    return f'with_options({keyword}, {option}="{value}")'


def _with_plain_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """Writes True as 1, and dates a week, quarter or year by its last day, since its text hides a fiscal year."""
    frame = frame.copy(deep=False)
    for at, kind in enumerate(frame.dtypes):
        if isinstance(kind, pd.PeriodDtype):
            frame.isetitem(at, _last_days(pd.PeriodIndex(frame.iloc[:, at])).to_numpy())
        elif pd.api.types.is_bool_dtype(kind):
            frame.isetitem(at, frame.iloc[:, at].astype("Int8").array)
    index = frame.index
    if isinstance(index, pd.MultiIndex):
        frame.index = pd.MultiIndex.from_arrays([_last_days(index.get_level_values(at)) for at in range(index.nlevels)])
    else:
        frame.index = _last_days(index)
    if index.name is None and isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        frame.index = frame.index.rename("date")
    return frame


def _last_days(index: "pd.Index[Any]") -> "pd.Index[Any]":
    if isinstance(index, pd.PeriodIndex) and index.freqstr.lstrip("0123456789")[0] in "WQYA":
        return index.to_timestamp(how="end").normalize()
    return index


def _write_by_asset(frame: pd.DataFrame, file: TextIO, is_mapping: bool) -> None:
    index = frame.index
    if is_mapping and index.nlevels == 1 and not isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        frame.to_csv(file, header=False)
    elif index.nlevels > 1 or index.name is not None:
        frame.to_csv(file)
    else:  # whole numbers are the assets' codes unless some column could name the assets
        has_names = any(str(name).lower() not in VALUE_HEADINGS for name in frame.columns) and frame.shape[1] > 1
        frame.to_csv(file, index=not (has_names and pd.api.types.is_integer_dtype(index)), index_label="asset")


def _write_in_time(frame: pd.DataFrame, file: TextIO, keyword: str) -> None:
    index = frame.index
    if pd.api.types.is_float_dtype(index):
        if not (index % 1 == 0).all():
            raise ArgumentError(
                f"the index of {keyword} has fractions such as {index[index % 1 != 0][0]}; "
                "give dates, or drop it with reset_index(drop=True)"
            )
        index = index.astype(np.int64)
    counts_rows = pd.api.types.is_integer_dtype(index) and index.name is None and _counts_rows(frame, index, keyword)
    frame = frame.reset_index(drop=True) if counts_rows else frame.set_axis(index)
    has_words = any(re.search(r"[^\W\d]", str(name)) for name in frame.columns)
    if has_words or index.name is not None or index.nlevels > 1 or frame.columns.nlevels > 1:
        frame.to_csv(file, index=not counts_rows or frame.columns.nlevels > 1)
    else:  # headings that are all numbers would be taken for a row of values
        frame.to_csv(file, index_label="Unnamed: 0")


def _counts_rows(frame: pd.DataFrame, index: "pd.Index[int]", keyword: str) -> bool:
    """Reports consecutive numbers that are too small to be months such as 200001. The binary judges any others."""
    if (np.diff(index) != 1).any() or index[-1] >= 100_000:
        return False
    if index[0] >= 1700 and index[-1] < 2200 and all(pd.api.types.is_float_dtype(kind) for kind in frame.dtypes):
        raise ArgumentError(
            f"the index of {keyword}, {index[0]} to {index[-1]}, may hold years or row numbers; "
            'say which with rename_axis("year") or reset_index(drop=True)'
        )
    return True
