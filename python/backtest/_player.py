"""One run of a strategy that lives in Python."""

import copy
import datetime
import functools
import inspect
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ._errors import describe
from ._history import Array, History
from ._zones import in_zone

# A function or a callable object that returns weights, or a class of such objects.
Function = Callable[..., object]

# The arguments that a function gets by naming them.
SUPPLIED = ("held", "previous", "volumes", "signals", "assets", "date")

# The rows of a close, each with a number for each asset. The signals take a row each.
RELATIVES, HELD, PREVIOUS, VOLUMES, SIGNALS = range(5)

COUNT = struct.Struct("<I")
NO_TRADE, FAILED = COUNT.pack(2**32 - 1), COUNT.pack(2**32 - 2)


@dataclass
class Cast:
    """What the players of one job share."""

    functions: Mapping[str, Function]
    # The values of parameters, by the words that stand for them in specs.
    values: Mapping[str, object]
    # The time zone of each data set, by its name. That of a lone data set is under "".
    zones: Mapping[str, datetime.tzinfo | None]
    # The first and the last error of arithmetic. Only the binary knows whether one ends the job.
    failures: list[Exception] = field(default_factory=list)

    def cause_of(self, message: str) -> Exception | None:
        """Returns the function's exception that the binary's error tells of."""
        return next((error for error in self.failures if _reason(error) in message), None)


def _reason(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


class Player:
    def __init__(
        self, cast: Cast, name: str, parameters: Mapping[str, object], dataset: str, signals: Sequence[str] = ()
    ) -> None:
        self.cast, self.name, self.parameters, self.zone = cast, name, parameters, cast.zones.get(dataset)
        self.assets: tuple[str, ...] = ()
        self.past, self.volumes = History(1.0), History(np.nan)
        self.signals = {name: History(np.nan) for name in signals}
        self.started = False

    def _start(self) -> None:
        """Gives the run objects of its own, so that it does not start with what another run has learnt."""
        values = self.cast.values
        arguments = {key: values.get(v, v) if isinstance(v, str) else v for key, v in self.parameters.items()}
        try:
            function, arguments = copy.deepcopy((self.cast.functions[self.name], arguments))
        except TypeError as error:
            error.add_note("Each run gets a copy of the strategy and its arguments. A closure's objects are shared.")
            raise
        if inspect.isclass(function.func if isinstance(function, functools.partial) else function):
            instance = function(**arguments)
            if not callable(instance):
                raise TypeError(f"{type(instance).__name__} has no method __call__")
            function, arguments = instance, {}
        self.function, self.arguments = function, arguments
        given = [*arguments, *(function.keywords if isinstance(function, functools.partial) else ())]
        free = [p for p in inspect.signature(function).parameters.values() if p.name not in given]
        if not self.signals:  # an argument of that name keeps any default
            free = [p for p in free if p.name != "signals" or p.default is p.empty]
        # The first argument gets the past whatever it is called, unless its name asks for something else.
        self.takes_past = bool(free) and free[0].name not in SUPPLIED and free[0].kind < inspect.Parameter.KEYWORD_ONLY
        self.wanted = [p.name for p in free[self.takes_past :] if p.name in (*SUPPLIED, "past")]
        self.started = True

    def list_assets(self, assets: Sequence[str]) -> None:
        for history in (self.past, self.volumes, *self.signals.values()):
            history.rearrange(self.assets, assets)
        self.assets = tuple(assets)

    def recall(self, payload: bytes) -> None:
        """Takes the latest periods again, for the sake of new members. The last of them comes with the close."""
        earlier = np.frombuffer(payload, "<f8").reshape(-1, len(self.assets))[:-1]
        self.past.rows[self.past.count - len(earlier) : self.past.count] = earlier

    def answer(self, payload: bytes) -> bytes:
        try:
            weights = self._decide(payload)
            return NO_TRADE if weights is None else self._encode(weights)
        except Exception as error:
            setting = f"{self.name} {self.parameters or ''}".strip()
            error.add_note(f"in the strategy {setting}, with {self.past.count} periods of past")
            if not isinstance(error, ArithmeticError | np.linalg.LinAlgError):
                raise
            self.cast.failures[1:] = [error]
            reason = _reason(error).encode(errors="replace")
            return FAILED + COUNT.pack(len(reason)) + reason

    def _decide(self, payload: bytes) -> object:
        is_first, shape = not self.started, (SIGNALS + len(self.signals), len(self.assets))
        rows: Array = np.ndarray(shape, "<f8", payload)
        if is_first:
            self._start()
        past = None if is_first else self.past.append(rows[RELATIVES])
        for name in self.wanted:
            self.arguments[name] = past if name == "past" else self._argument(name, rows, payload)
        if is_first:
            return rows[PREVIOUS]  # every strategy starts at equal weights of the net exposure
        return self.function(past, **self.arguments) if self.takes_past else self.function(**self.arguments)

    def _argument(self, name: str, rows: Array, payload: bytes) -> object:
        if name == "held":
            return rows[HELD].copy()
        if name == "previous":
            return rows[PREVIOUS].copy()
        if name == "volumes":
            return self.volumes.append(rows[VOLUMES])
        if name == "signals":
            return {name: history.append(row) for (name, history), row in zip(self.signals.items(), rows[SIGNALS:])}
        if name == "assets":
            return self.assets
        date = payload[rows.nbytes :].decode()
        return in_zone(pd.Timestamp(date), self.zone) if date else None

    def _encode(self, weights: object) -> bytes:
        if type(weights) is not np.ndarray:
            weights = self._in_order(weights)
        array = np.asarray(weights)
        if array.ndim != 1 or array.dtype.kind not in "biufO":
            found = f"the shape {array.shape}" if array.ndim > 1 else f"a value {describe(weights)}"
            raise ValueError(f"a strategy returns a weight for each asset, or None, and not {found}")
        return COUNT.pack(len(array)) + array.astype("<f8", copy=False).tobytes()

    def _in_order(self, weights: object) -> object:
        if isinstance(weights, np.ma.MaskedArray):  # np.asarray would uncover what is masked
            return np.where(np.ma.getmaskarray(weights), np.nan, weights.data)
        if not isinstance(weights, Mapping | pd.Series):
            return weights
        given = pd.Series(weights, dtype=float)
        named = given.rename(str)
        if named.index.has_duplicates:
            raise ValueError(f"several weights for the assets {named.index[named.index.duplicated()].tolist()}")
        unknown = named.index.difference(list(self.assets)).tolist()
        if not unknown:
            return named.reindex(list(self.assets), fill_value=0)
        if given.index.equals(pd.RangeIndex(len(self.assets))):
            return given
        raise ValueError(f"weights for assets that are not listed: {unknown}")
