"""Knows the package's own tables when they are passed back.

A result's rows are dated by the end of their period. As input, wealth would lose its first period, and weights would be
traded a period late. So each such table carries a fingerprint in its `attrs`. pandas hands those on to tables that are
derived from it, which may mean something else, so only numbers that match the fingerprint count as the result's.
"""

import base64
from collections.abc import Mapping
from typing import Any, Union

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._errors import ArgumentError

WEALTH, WEIGHTS = "backtest.wealth", "backtest.weights"

_Pandas = Union[pd.DataFrame, "pd.Series[Any]"]


def mark_wealth(wealth: pd.DataFrame) -> pd.DataFrame:
    parts = [part for _, part in wealth.groupby(level=0)] if wealth.index.names[0] == "dataset" else [wealth]
    wealth.attrs[WEALTH] = _encode(np.concatenate([_starts(part.select_dtypes("number")) for part in parts]))
    return wealth


def mark_weights(weights: pd.DataFrame) -> pd.DataFrame:
    weights.attrs[WEIGHTS] = _encode(_rows(weights.droplevel("strategy")))
    return weights


def by_strategy(table: object) -> dict[str, pd.DataFrame] | None:
    """Splits the weights of several strategies, as a result has them."""
    if isinstance(table, pd.DataFrame) and table.index.nlevels == 2 and table.index.names[0] == "strategy":
        return {str(label): table.loc[label] for label in table.index.unique("strategy")}
    return None


def as_input(table: _Pandas, flag: str, options: Mapping[str, object]) -> tuple[_Pandas, dict[str, object]]:
    """Returns the table to write for a flag, and the options that say how to read it."""
    if flag == "holdings" and isinstance(table, pd.DataFrame) and {"held", "shares", "position"} <= set(table.columns):
        return table["position"], {}  # in a decision's orders, the shares are those to trade
    if flag == "weights" and WEIGHTS in table.attrs and "dated" not in options:
        return table, _dating_of(pd.DataFrame(table), table.attrs[WEIGHTS])
    if flag in ("data", "benchmark-data", "factors") and WEALTH in table.attrs and "kind" not in options:
        frame = pd.DataFrame(table)
        is_numeric = all(pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes)
        if is_numeric and np.isin(_starts(frame), _decode(table.attrs[WEALTH])).all():
            return table / table.shift(fill_value=1), {"kind": "relatives"}
    return table, {}


def _dating_of(weights: pd.DataFrame, fingerprint: str) -> dict[str, object]:
    keys = [name for name in ("date", "period") if name in weights.columns and weights.index.name is None]
    rows = weights.set_index(keys[0]) if keys else weights
    if not np.isin(_rows(rows.select_dtypes("number")), _decode(fingerprint)).all():
        raise ArgumentError(
            "weights: this table was derived from a result's weights, whose rows are dated by the end of the period in "
            'which they were held; give with_options(table, dated="held") if its rows still are, or dated="close" if '
            "each is to be traded at its date"
        )
    return {"dated": "held"}


def _starts(wealth: pd.DataFrame) -> NDArray[np.uint64]:
    """Hashes the first few rows of each column, with their dates."""
    head = wealth.head(3)
    return _hash(pd.DataFrame(head.to_numpy(float).T).assign(dates=_hash(head.index.get_level_values(-1)).sum()))


def _rows(weights: pd.DataFrame) -> NDArray[np.uint64]:
    """Hashes each row's date and weights, whatever the order and the names of the columns."""
    cells = pd.util.hash_array(weights.to_numpy(float).ravel()).reshape(weights.shape)
    return np.asarray(cells.sum(axis=1) ^ _hash(weights.index), np.uint64)


def _hash(rows: "pd.DataFrame | pd.Index[Any]") -> NDArray[np.uint64]:
    return np.asarray(pd.util.hash_pandas_object(rows, index=False), np.uint64)


def _encode(hashes: NDArray[np.uint64]) -> str:
    """Text, unlike an array, costs nothing when pandas copies attrs, and can be compared and saved."""
    return base64.b64encode(hashes.astype("<u8").tobytes()).decode()


def _decode(text: str) -> NDArray[np.uint64]:
    return np.frombuffer(base64.b64decode(text), "<u8")
