"""One run of a strategy that lives in Python."""

import copy
import inspect
import struct
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
# A function or a callable object that returns weights, or a class of such objects.
Function = Callable[..., object]

COUNT = struct.Struct("<I")
NO_TRADE = COUNT.pack(2**32 - 1)


class History:
    """Rows that grow in number, for assets that come and go."""

    def __init__(self, unknown: float) -> None:
        self.unknown = unknown
        self.count = 0
        self._keep(np.empty((64, 0)))

    def _keep(self, rows: Array) -> None:
        self.rows = rows
        self.read_only = rows.view()
        self.read_only.flags.writeable = False

    def append(self, row: Array) -> Array:
        """Returns all the rows so far."""
        if self.count == len(self.rows):
            self._keep(np.concatenate([self.rows, np.full_like(self.rows, self.unknown)]))
        self.rows[self.count] = row
        self.count += 1
        return self.read_only[: self.count]

    def rearrange(self, old: Sequence[str], new: Sequence[str]) -> None:
        places = {asset: column for column, asset in enumerate(old)}
        columns = np.array([places.get(asset, -1) for asset in new])
        rows = np.full((len(self.rows), len(new)), self.unknown)
        rows[: self.count, columns >= 0] = self.rows[: self.count, columns[columns >= 0]]
        self._keep(rows)


class Player:
    def __init__(self, name: str, function: Function, parameters: Mapping[str, object]) -> None:
        self.name, self.parameters = name, dict(parameters)
        # Each run has an object of its own, so that none starts with what another has learnt.
        if inspect.isclass(function):
            self.function: Function = function(**parameters)
            self.arguments: dict[str, object] = {}
        else:
            self.function, self.arguments = copy.deepcopy(function), dict(parameters)
        names = list(inspect.signature(self.function).parameters)[1:]
        self.wanted = [name for name in ("held", "previous", "volumes", "assets", "date") if name in names]
        self.assets: tuple[str, ...] = ()
        self.past, self.volumes = History(1.0), History(np.nan)
        self.period = 0

    def list_assets(self, assets: Sequence[str]) -> None:
        self.past.rearrange(self.assets, assets)
        self.volumes.rearrange(self.assets, assets)
        self.assets = tuple(assets)

    def recall(self, payload: bytes) -> None:
        """Takes the latest periods again, for the sake of new members. The last of them comes with the close."""
        earlier = np.frombuffer(payload, "<f8").reshape(-1, len(self.assets))[:-1]
        self.past.rows[self.past.count - len(earlier) : self.past.count] = earlier

    def answer(self, payload: bytes) -> bytes:
        n = len(self.assets)
        values = np.frombuffer(payload, "<f8", 4 * n)
        for name in self.wanted:
            self.arguments[name] = self._argument(name, values, payload)
        weights: object = values[2 * n : 3 * n]  # every strategy starts at equal weights of the net exposure
        try:
            if self.period > 0:
                weights = self.function(self.past.append(values[:n]), **self.arguments)
            self.period += 1
            return NO_TRADE if weights is None else self._encode(weights)
        except Exception as error:
            error.add_note(
                f"in the strategy {self.name} {self.parameters or ''}".strip()
                + f", with {self.past.count} periods of past"
            )
            raise

    def _argument(self, name: str, values: Array, payload: bytes) -> object:
        n = len(self.assets)
        if name == "held":
            return values[n : 2 * n].copy()
        if name == "previous":
            return values[2 * n : 3 * n].copy()
        if name == "volumes":
            return self.volumes.append(values[3 * n :])
        if name == "assets":
            return self.assets
        date = payload[values.nbytes :].decode()
        return pd.Timestamp(date) if date else None

    def _encode(self, weights: object) -> bytes:
        if type(weights) is not np.ndarray and isinstance(weights, Mapping | pd.Series):
            weights = self._by_name(pd.Series(weights, dtype=float))
        array = np.asarray(weights, "<f8")
        if array.ndim != 1:
            raise ValueError(f"a strategy returns a weight for each asset, or None, and not the shape {array.shape}")
        return COUNT.pack(len(array)) + array.tobytes()

    def _by_name(self, weights: "pd.Series[float]") -> "pd.Series[float]":
        if weights.index.equals(pd.RangeIndex(len(self.assets))):
            return weights
        weights = weights.rename(str)
        if unknown := weights.index.difference(list(self.assets)).tolist():
            raise ValueError(f"weights for assets that are not listed: {unknown}")
        return weights.reindex(list(self.assets), fill_value=0)
