"""Turns keyword arguments into flags. Only the binary knows which flags there are, and what each takes."""

import csv
import datetime
import decimal
import io
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import TypeGuard

import numpy as np
import pandas as pd

from ._binary import Shape, shapes
from ._errors import ArgumentError, describe
from ._tables import BY_ASSET, Source, Staging, as_source, is_table, to_pandas

SCALARS = (str, numbers.Real, decimal.Decimal, np.datetime64, pd.Period)


def flags(job: str, options: Mapping[str, object], staging: Staging) -> Iterator[str]:
    for key, value in options.items():
        name = flag_of(key)
        if name not in shapes(job):
            yield f"--{name}="  # for the binary to refuse
        elif value is not None:
            yield from (f"--{name}={text}" for text in Flag(key, shapes(job)[name], staging).texts(value))


def flag_of(keyword: str) -> str:
    name = keyword.rstrip("_").replace("_", "-")  # from is a keyword, so it is given as from_
    return "signal" if name == "signals" else name


def is_several(value: object) -> TypeGuard[Iterable[object]]:
    is_scalar = isinstance(value, str | bytes | io.IOBase) or isinstance(value, np.ndarray) and value.ndim == 0
    return isinstance(value, Iterable) and not is_scalar


def in_order(items: Iterable[object]) -> list[object]:
    """A set's order may change from one process to the next."""
    return sorted(items, key=str) if isinstance(items, set | frozenset) else list(items)


def listed(value: object) -> list[object]:
    """Returns the items of a list or the like. A table, a dict or anything else is one item."""
    value = to_pandas(value)
    return in_order(value) if is_several(value) and not is_table(value) and not isinstance(value, Mapping) else [value]


class Flag:
    def __init__(self, keyword: str, shape: Shape, staging: Staging) -> None:
        self.keyword, self.name, self.shape, self.staging = keyword, flag_of(keyword), shape, staging

    def texts(self, value: object) -> list[str]:
        """Returns the flag's value for each time that it is to be given."""
        value, shape = (
            list(value) if isinstance(value, Iterator) and is_several(value) else to_pandas(value),
            self.shape,
        )
        if shape.switch:
            if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
                raise self._refusal(value, "True or False")
            return [str(bool(value)).lower()]
        if shape.named and isinstance(value, Mapping):
            return [f"{self._name(key)}={text}" for key, one in value.items() for text in self._each(one, str(key))]
        if isinstance(value, Sized) and getattr(value, "ndim", 1) == 1 and len(value) == 0:
            if self.name in ("assets", "draw", "members"):  # the binary would take none for all
                raise self._refusal(value, "at least one name")
            if self.name in BY_ASSET:
                return []
        if shape.commas and is_several(value):
            return [_csv_row(texts)] if (texts := self._each(value)) else []
        return self._each(value)

    def _each(self, value: object, name: str | None = None) -> list[str]:
        value = to_pandas(value)
        if not is_several(value) or self.shape.path and (is_table(value) or isinstance(value, Mapping)):
            return [self._one(value, name)]
        if not (self.shape.repeats or self.shape.commas):
            raise self._refusal(value, "a path or a table" if self.shape.path else "one value in each call")
        if isinstance(value, Mapping | pd.DataFrame) or isinstance(value, pd.Series) and value.dtype.kind in "fb":
            raise self._refusal(value, "a list; give the index, the keys or the columns that you mean")
        return [self._one(to_pandas(item), name) for item in in_order(value)]

    def _one(self, value: object, name: str | None) -> str:
        if not self.shape.path:
            return self._word(value)
        source = as_source(value)
        data, options = source.data, source.options
        if isinstance(data, Mapping):
            data = self._as_series(data)
        if is_table(data) and self.name not in ("out", "config"):
            path, options = self.staging.save(Source(data, options, source.name or name), self.name, self.keyword)
            text = str(path)
        else:
            text = os.path.expanduser(self._word(data))
        return text + "".join(self._file_option(key, option) for key, option in options.items())

    def _name(self, key: object) -> str:
        name = self._word(key)
        if "=" in name or self.name == "signal" and re.search(r"^$|^[-\s]|[(),:/\\]|\s$", name):
            raise ArgumentError(
                f"{self.keyword} has the name {name!r}, which the command would cut; choose a plainer one"
            )
        return name

    def _as_series(self, mapping: Mapping[object, object]) -> "pd.Series[str]":
        if self.name not in (*BY_ASSET, "risk-free"):
            raise self._refusal(mapping, "a path or a table")
        if any(map(is_several, mapping.values())):
            raise self._refusal(mapping, "a table, or a dict with one value for each asset")
        return pd.Series(mapping, dtype=object)

    def _file_option(self, key: str, value: object) -> str:
        if value is None:
            return ""
        if not is_several(value):
            return f":{key}={self._word(value)}"
        if key in ("where", "missing") and not isinstance(value, Mapping):
            return "".join(f":{key}={self._word(item)}" for item in value)
        if key in ("assets", "exclude", "date-column") and not isinstance(value, Mapping):
            return f":{key}={','.join(map(self._word, value))}"
        raise ArgumentError(f"{self.keyword}: the option {key} is {describe(value)}, but it takes one value")

    def _word(self, value: object) -> str:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if isinstance(value, np.datetime64) and np.datetime_data(value.dtype)[0] not in ("Y", "M"):
            value = pd.Timestamp(value)
        if isinstance(value, datetime.date):
            return value.isoformat()
        if isinstance(value, datetime.timedelta) and self.name == "exec-timeout":
            return f"{value.total_seconds()}s"
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, SCALARS) and not isinstance(value, bool):
            return str(value)
        raise self._refusal(value, "a path or a table" if self.shape.path else "a text, a number or a date")

    def _refusal(self, value: object, wanted: str) -> ArgumentError:
        return ArgumentError(f"{self.keyword} is {describe(value)}, but it takes {wanted}")


def _csv_row(texts: list[str]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow(texts)
    return row.getvalue()
