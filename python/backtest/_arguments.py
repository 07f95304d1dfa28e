"""Turns keyword arguments into flags, and tables into files. Only the binary knows which flags there are."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Union

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Table = Union[pd.DataFrame, "pd.Series[float]", NDArray[np.float64]]
Data = Table | str | os.PathLike[str]


def flags(options: Mapping[str, object], folder: Path) -> Iterator[str]:
    for key, value in options.items():
        name = key.rstrip("_").replace("_", "-")  # from is a keyword, so it is given as from_
        for text in _texts(name, value, folder):
            yield f"--{name}={text}"


def _texts(name: str, value: object, folder: Path) -> Iterator[str]:
    if value is None:
        return
    if isinstance(value, Mapping):
        value = pd.Series(value).rename_axis("asset")
        yield str(save(value, name, folder, header=False))
    elif isinstance(value, pd.DataFrame | pd.Series) or isinstance(value, np.ndarray) and value.dtype.kind in "fi":
        yield str(save(value, name, folder))
    elif isinstance(value, datetime.date):
        yield value.isoformat().removesuffix("T00:00:00")
    elif isinstance(value, Iterable) and not isinstance(value, str):
        for item in value:
            yield from _texts(name, item, folder)
    else:
        yield str(value)


def split_path(typed: str | os.PathLike[str]) -> tuple[Path, str]:
    """Takes "prices.csv:kind=prices" apart, into the path and its options. A path that exists is taken whole."""
    text = os.fspath(typed)
    cuts = [len(text), *reversed([option.start() for option in re.finditer(r": *[A-Za-z][\w-]* *=", text)])]
    cut = next((cut for cut in cuts if os.path.exists(text[:cut])), cuts[-1])
    return Path(text[:cut]), text[cut:]


def save(table: Table, name: str, folder: Path, header: bool = True) -> Path:
    """Writes a table as NAME.csv in a folder of its own, since a file's name is a label."""
    frame = pd.DataFrame(table)
    if isinstance(table, pd.Series) and table.name is None:
        frame.columns = pd.Index([name])
    index = frame.index
    if index.name is None and index.nlevels == 1 and pd.api.types.is_integer_dtype(index):
        # These only count the rows. They stay where the headings could be taken for numbers.
        if all(isinstance(column, str) for column in frame.columns):
            frame = frame.reset_index(drop=True)
        else:
            frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="period"))
    elif isinstance(index, pd.DatetimeIndex | pd.PeriodIndex) and index.name is None:
        frame = frame.rename_axis("date")
    path = folder / str(sum(1 for _ in folder.iterdir())) / f"{name.replace(os.sep, '-')}.csv"
    path.parent.mkdir()
    counts_rows = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    frame.to_csv(path, index=not counts_rows, header=header)
    return path
