"""Turns strategies, as Python gives them, into the command's specs."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ._binary import catalogue
from ._player import Function

Value = str | int | float | np.number | np.bool_


@dataclass(frozen=True)
class Spec:
    """A strategy with its settings. Make one with `spec`."""

    strategy: str | Function
    experts: tuple["Strategy", ...]
    parameters: Mapping[str, Value | Iterable[Value]]


# A mapping names functions or their specs.
Strategy = str | Function | Spec | Mapping[str, Function | Spec]
Strategies = Strategy | Iterable[Strategy]


def spec(strategy: str | Function, /, *experts: Strategy, **parameters: Value | Iterable[Value]) -> Spec:
    """A built-in strategy, or your function or class, with keyword arguments. In a sweep each may be several values.

    >>> spec(my_strategy, window=range(3, 31), eps="1..100@10log")
    >>> spec("hedge", my_strategy, "ogd", eta=0.1)
    """
    return Spec(strategy, experts, parameters)


class Lineup:
    """Specs as text, and the functions that they name."""

    def __init__(self, strategies: Strategies) -> None:
        self.functions: dict[str, Function] = {}
        self.specs = list(self._texts(strategies))

    def _texts(self, strategies: Strategies, name: str | None = None) -> Iterator[str]:
        if isinstance(strategies, str):
            yield strategies
        elif isinstance(strategies, Spec):
            (text,) = self._texts(strategies.strategy, name)
            if strategies.experts:
                text += f"({','.join(self._texts(strategies.experts))})"
            yield text + "".join(f":{key}={_text(key, value)}" for key, value in strategies.parameters.items())
        elif isinstance(strategies, Mapping):
            for key, strategy in strategies.items():
                yield from self._texts(strategy, key)
        elif callable(strategies):
            yield self._declare(strategies, name)
        else:
            for strategy in strategies:
                yield from self._texts(strategy)

    def _declare(self, function: Function, name: str | None) -> str:
        """Returns a function's name, numbered if a built-in strategy or another function has it."""
        inner = function.func if isinstance(function, functools.partial) else function
        own = name or str(getattr(inner, "__name__", type(inner).__name__))
        base = label = re.sub(r"[^\w-]+", "-", own, flags=re.ASCII).strip("-") or "strategy"
        taken = catalogue() | {other.lower() for other, known in self.functions.items() if known != function}
        number = 2
        while label.lower() in taken:
            label, number = f"{base}-{number}", number + 1
        self.functions[label] = function
        return label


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
