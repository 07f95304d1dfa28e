"""Writes the values of a spec's parameters as text, so that a function gets back just what it was given."""

import math
import numbers
import re
from collections.abc import Iterator, Mapping, ValuesView

import numpy as np
import pandas as pd

from ._arguments import in_order
from ._errors import ArgumentError, describe
from ._tables import to_pandas

NUMBER = r"\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\s*"
# The command's own notation for several numbers: 5/10/20, 3..30, or 0.1..10@20log.
GRID = re.compile(rf"{NUMBER}(?:(?:/{NUMBER})+|\.\.{NUMBER}(?:@.*)?)")
# A text that the command would neither cut, nor take for a number or a boolean.
WORD = re.compile(r"(?!true$|false$)[^\W\d][\w-]*")


def as_listed(value: object) -> object:
    """Returns the values of a sweep as a list or a range, and one value as it is."""
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1
    if is_vector or isinstance(value, tuple | set | frozenset | pd.Index | Iterator | ValuesView):
        return in_order(value)  # type: ignore[arg-type]
    return value


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def weights_by_name(value: object) -> "pd.Series[float] | None":
    """Returns a Series or a dict that has a number for each name, as a Series."""
    if isinstance(value, Mapping) and value and all(map(is_number, value.values())):
        return pd.Series(value, dtype=float)
    return value if isinstance(value, pd.Series) and value.dtype.kind in "fiu" else None


class Values:
    """The values of functions' parameters, by the words that stand for them."""

    def __init__(self) -> None:
        self.by_word: dict[str, object] = {}

    def text(self, key: str, value: object, for_function: bool) -> str:
        if isinstance(value, range) and value.step == 1 and len(value) > 1:
            return f"{value[0]}..{value[-1]}"
        if isinstance(value, list | range) or isinstance(value, pd.Series) and not for_function and key != "weights":
            if len(value) == 0:
                raise ArgumentError(f"{key} has no values")
            return "/".join(self.word(item) if for_function else _plain(key, item) for item in value)
        if not for_function:
            weights = weights_by_name(to_pandas(value)) if key == "weights" else None
            if weights is None:
                return _plain(key, value)
            return "/".join(f"{asset}={weight}" for asset, weight in weights.items() if weight != 0)
        if isinstance(value, str) and GRID.fullmatch(value):
            return value
        if isinstance(value, str) and "/" in value:
            raise ArgumentError(f"{key} is {value!r}, which may be several values; give a list, of one value or more")
        return self.word(value)

    def word(self, value: object, known_as: str = "") -> str:
        """Numbers and booleans are written as they are. Any other value is kept, under a word that describes it."""
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        if type(value) is int or isinstance(value, np.integer):  # a member of an enum stays one
            return str(value)
        if isinstance(value, float | np.floating) and math.isfinite(value):
            return repr(float(value))
        base = word = known_as or _describe(value)
        number = 2
        while word in self.by_word and not _is_same(self.by_word[word], value):
            word, number = f"{base}-{number}", number + 1
        self.by_word[word] = value
        return word


def _describe(value: object) -> str:
    if isinstance(value, str) and WORD.fullmatch(value):
        return value
    text = str(getattr(value, "__name__", "")) or repr(value)
    if len(text) > 30 or "\n" in text or " at 0x" in text:
        text = type(value).__name__
    text = re.sub(r'[\s,:/=@"]+|\.\.+', "_", text).replace("(", "[").replace(")", "]")
    return text if re.match(r"[^\d+.-]|-inf", text) else f"'{text}'"


def _is_same(one: object, other: object) -> bool:
    return one is other or isinstance(one, str) and isinstance(other, str) and one == other


def _plain(key: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if is_number(value) or isinstance(value, str) and not re.search(r"[,:]", value):
        return str(value)
    raise ArgumentError(
        f"{key} is {describe(value)}, but only a function of your own takes more than numbers and words"
    )
