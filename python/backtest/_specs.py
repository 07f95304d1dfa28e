"""Turns strategies, as Python gives them, into the command's specs."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ._binary import Error, catalogue
from ._player import Function

Value = str | int | float | np.number | np.bool_


@dataclass(frozen=True)
class Spec:
    """A strategy with its settings. Make one with `spec`."""

    strategy: str | Function
    experts: tuple["Strategy", ...]
    parameters: Mapping[str, Value | Iterable[Value]]


# A function, or a table of weights with a row for each date.
Own = Function | pd.DataFrame
# A mapping gives names.
Strategy = str | Own | Spec | Mapping[str, str | Own | Spec]
Strategies = Strategy | Iterable[Strategy]


def spec(strategy: str | Function, /, *experts: Strategy, **parameters: Value | Iterable[Value]) -> Spec:
    """A built-in strategy, or your function or class, with keyword arguments. In a sweep each may be several values.

    >>> spec(my_strategy, window=range(3, 31), eps="1..100@10log")
    >>> spec("hedge", my_strategy, "ogd", eta=0.1)
    """
    return Spec(strategy, experts, parameters)


class Lineup:
    """Specs as text, and the functions and tables of weights that they name."""

    def __init__(self, strategies: Strategies, own: Mapping[str, Own]) -> None:
        self.functions: dict[str, Function] = {}
        self.tables: dict[str, pd.DataFrame] = {}
        for name, strategy in own.items():
            if (label := self._declare(strategy, name)) != name:
                raise Error(f"own: the name {name!r} is taken, or is not one word; call it {label!r}, for example")
        self.specs = list(self._texts(strategies))

    def _texts(self, strategies: Strategies, name: str | None = None) -> Iterator[str]:
        if isinstance(strategies, str):
            yield strategies if name is None else f"{name}={strategies}"
        elif isinstance(strategies, Spec):
            (text,) = self._texts(strategies.strategy, name)
            if strategies.experts:
                text += f"({','.join(self._texts(strategies.experts))})"
            yield text + "".join(f":{key}={_text(key, value)}" for key, value in strategies.parameters.items())
        elif isinstance(strategies, Mapping):
            for key, strategy in strategies.items():
                yield from self._texts(strategy, key)
        elif isinstance(strategies, pd.DataFrame) or callable(strategies):
            yield self._declare(strategies, name)
        else:
            for strategy in strategies:
                yield from self._texts(strategy)

    def _declare(self, strategy: Own, name: str | None) -> str:
        """Returns a strategy's name, numbered if a built-in strategy or another of the user's has it."""
        base = label = re.sub(r"[^\w-]+", "-", name or _name(strategy), flags=re.ASCII).strip("-") or "strategy"
        declared: dict[str, Own] = {**self.functions, **self.tables}
        taken = catalogue() | {other.lower() for other, known in declared.items() if not _same(known, strategy)}
        number = 2
        while label.lower() in taken:
            label, number = f"{base}-{number}", number + 1
        if isinstance(strategy, pd.DataFrame):
            self.tables[label] = strategy
        elif callable(strategy):
            self.functions[label] = strategy
        else:
            raise TypeError(f"{label} is {strategy!r}, and not a function or a DataFrame of weights")
        return label


def _name(strategy: Own) -> str:
    if isinstance(strategy, pd.DataFrame):
        return "weights"
    inner = strategy.func if isinstance(strategy, functools.partial) else strategy
    return str(getattr(inner, "__name__", type(inner).__name__))


def _same(one: Own, other: Own) -> bool:
    """Tables compare cell by cell, and a bound method is a new object at each mention."""
    if isinstance(one, pd.DataFrame) or isinstance(other, pd.DataFrame):
        return one is other
    return one == other


def _text(key: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, str | int | float | np.number):
        return str(value)
    if isinstance(value, range) and value.step == 1 and len(value) > 1:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, Iterable):
        return "/".join(_text(key, item) for item in value)
    raise TypeError(f"{key} is {value!r}; a spec takes numbers and words, so give it with functools.partial")
