"""Reads a report's CSV files into pandas."""

import contextlib
import csv
import datetime
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ._labels import Label, Origin
from ._zones import in_zone

# The columns that hold labels, and all that hold text even if it looks like a number.
LABELS = ("strategy", "setting", "against")
WORDS = (*LABELS, "dataset", "asset", "limit", "top_asset", "signal", "factor")

Zones = Mapping[str, datetime.tzinfo | None]


def read_table(path: Path, index: Sequence[str], origin: Origin, zones: Zones) -> pd.DataFrame:
    with path.open(encoding="utf-8", newline="") as file:
        headings = [_unguarded(heading) for heading in next(csv.reader(file))]
    if path.stem == "summary":  # a swept parameter comes before any metric of the same name
        headings = [name + "_parameter" * (name in headings[at + 1 :] and at > 0) for at, name in enumerate(headings)]
    own = headings[: _count_keys(path.stem, headings)]
    words = [at for at, name in enumerate(own) if name in WORDS or name == "window" and at == 0]
    frame = read_csv(path, words).set_axis(range(len(headings)), axis=1)
    columns = {name: frame[at] for at, name in enumerate(own)}
    if "date" in columns:
        frame[own.index("date")] = _dates(columns["date"], _zone(zones, columns.get("dataset")))
    has_meanings = bool(origin.specs or origin.strategies)  # otherwise each label is its own spec
    for name in (name for name in LABELS if name in own and has_meanings):
        meaning = replace(origin, specs={}) if (path.stem, name) == ("tuned", "setting") else origin  # those are specs
        labels = {text: Label(text, meaning) for text in columns[name].dropna().unique()}
        frame[own.index(name)] = pd.Series([labels.get(text, text) for text in columns[name]], dtype=object)
    keys = [own.index(name) for name in index if name in own]
    if keys:
        levels = [pd.Index(frame[at], dtype=frame[at].dtype, name=own[at]) for at in keys]
        frame = frame.drop(columns=keys)
        frame.index = levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
    return frame.set_axis([name for at, name in enumerate(headings) if at not in keys], axis=1)


def read_csv(source: Path | io.BytesIO, words: Sequence[int]) -> pd.DataFrame:
    """Only an empty cell is missing, since a ticker may be NA."""
    converters = dict.fromkeys(words, _unguarded)
    frame = pd.read_csv(
        source, converters=converters, keep_default_na=False, na_values=[""], float_precision="round_trip"
    )
    for at, kind in enumerate(frame.dtypes):
        if kind == "object" and at not in words:  # pandas 2 leaves wealth beyond float64 as text
            with contextlib.suppress(ValueError):
                frame.isetitem(at, frame.iloc[:, at].astype(float).array)
    return frame


def _count_keys(table: str, headings: list[str]) -> int:
    """Returns how many of the first headings are the report's own, and not names of strategies, assets or parameters."""
    if table == "summary":
        return 2 if headings[0] == "dataset" or headings[1] == "horizon" else 1
    if table == "weights":
        return headings.index("from_close") + 1
    if table == "wealth" and headings[0] == "dataset":
        return 3 if headings[1:3] == ["date", "period"] else 2
    return 1 if table in ("wealth", "regret", "monthly") else len(headings)


def _unguarded(name: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[=+\-@\t\r])", "", name)


def _zone(zones: Zones, datasets: "pd.Series[str] | None") -> datetime.tzinfo | None:
    """Returns the zone that all the rows share, if there is one."""
    found = [zones.get(name) for name in ([""] if datasets is None else datasets.unique())]
    return found[0] if all(str(zone) == str(found[0]) for zone in found) else None


def _dates(texts: "pd.Series[str]", zone: datetime.tzinfo | None) -> pd.DatetimeIndex:
    has_offsets = bool(texts.astype(str).str.contains(r"T.*[Z+-]").any())
    return in_zone(pd.DatetimeIndex(pd.to_datetime(texts, format="ISO8601", utc=has_offsets)), zone)
