"""Turns strategies, as Python gives them, into the command's specs."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Union

import pandas as pd

from ._arguments import is_several, listed
from ._binary import catalogue
from ._errors import ArgumentError, describe
from ._labels import Label, Packed, quoted
from ._parameters import Values, as_listed, weights_by_name
from ._player import Function
from ._returned import by_strategy
from ._tables import Convertible, Source, as_source, is_table, to_pandas


@dataclass(frozen=True)
class Spec:
    """A strategy with its settings. Make one with `spec`."""

    strategy: str | Function
    experts: tuple["Strategy", ...]
    parameters: Mapping[str, object]


# A function, or a table of weights with a row for each date.
Own = Function | pd.DataFrame | Convertible | Source
# A Series holds fixed weights by asset.
Single = Union[str, Own, Spec, "pd.Series[float]"]
# A mapping gives labels.
Strategy = Single | Mapping[str, Single]
Strategies = Strategy | Iterable[Strategy] | None

# The parts of a spec: a label, a parameter with its values, or a name.
PART = re.compile(r'(?:"(?:[^"]|"")*"|[\w-]+)=|(?P<key>:[^=:,()]*=)(?P<values>[^:,()]*)|(?P<name>[\w-]+)')


def spec(strategy: str | Function, /, *experts: Strategy, **parameters: object) -> Spec:
    """A built-in strategy, or your function or class, with keyword arguments.

    A list, tuple, set, range or one-dimensional array holds the values of a sweep. Anything else is one value.

    >>> spec(my_strategy, window=range(3, 31), eps="1..100@10log", table=frame)
    >>> spec("hedge", my_strategy, "ogd", eta=0.1)
    """
    return Spec(strategy, experts, {key: as_listed(value) for key, value in parameters.items()})


class Lineup:
    """Specs as text, and the functions, tables of weights and values that they name."""

    def __init__(self, strategies: Strategies, own: Mapping[str, Own]) -> None:
        self.functions: dict[str, Function] = {}
        self.tables: dict[str, Source] = {}
        self.values = Values()
        self.fixed_count = 0
        for name, strategy in own.items():
            if (declared := self._declare(strategy, str(name))) != name:
                raise ArgumentError(f"own: the name {name!r} is taken, or is not one word; call it {declared!r}")
        self.specs = [] if strategies is None else list(self._texts(strategies))

    def add_weights(self, weights: object) -> tuple[list[object], list[str]]:
        """Takes the keyword weights. Returns what the flag can take as it is, and any specs that the rest needs."""
        weights = to_pandas(weights)
        if isinstance(weights, Mapping) and any(isinstance(one, str) for one in weights.values()):
            raise ArgumentError("weights is a dict with a text, but it takes a dict of tables; give paths in a list")
        if isinstance(weights, Mapping | pd.Series) or by_strategy(weights):
            return [], [text for text in self._texts(weights) if text not in self.tables]
        if isinstance(weights, list | tuple | Iterator):
            parts = [self.add_weights(one) for one in weights]
            return [one for files, _ in parts for one in files], [text for _, texts in parts for text in texts]
        return [] if weights is None else [weights], []

    def _texts(self, strategies: object, label: str | None = None) -> Iterator[str]:
        strategies = to_pandas(strategies)
        if parts := by_strategy(strategies):
            strategies = next(iter(parts.values())) if label is not None and len(parts) == 1 else parts
        is_single = isinstance(strategies, pd.DataFrame) or callable(strategies) or not is_several(strategies)
        if (fixed := weights_by_name(strategies)) is not None:
            self.fixed_count += label is None
            label = label or "fixed" + (f"-{self.fixed_count}" if self.fixed_count > 1 else "")
            yield self._text(spec("crp", weights=fixed), label)
        elif is_single:
            yield self._text(strategies, label)
        elif label is not None:
            raise ArgumentError(f"the label {label!r} is given to several strategies; give each its own")
        elif isinstance(strategies, Mapping):
            for key, strategy in strategies.items():
                yield from self._texts(strategy, str(key))
        elif is_table(strategies) and not isinstance(strategies, pd.Series):
            raise ArgumentError(
                "a strategy is an array, which names neither assets nor dates; give a DataFrame or a Series"
            )
        else:
            for strategy in strategies if isinstance(strategies, pd.Series) else listed(strategies):
                yield from self._texts(strategy)

    def _text(self, strategy: object, label: str | None) -> str:
        if label is not None and not label.strip():
            raise ArgumentError("a strategy's label is empty")
        if isinstance(strategy, Label):
            text = self._recall(strategy)
            label = label or (str(strategy) if strategy.origin.spec_of(strategy) != strategy else None)
        elif isinstance(strategy, str):
            text = strategy
            if label is not None and "," in re.sub(r"\(.*\)", "", text):
                raise ArgumentError(f"the label {label!r} is given to several strategies, {text}; give each its own")
        elif isinstance(strategy, Spec):
            text = self._spec_text(strategy)
        else:
            text = self._declare(strategy, label)
            if label == text or label in catalogue():  # a built-in strategy keeps its name
                return text
        return text if label is None else f"{quoted(label)}={text}"

    def _spec_text(self, given: Spec) -> str:
        text = self._recall(given.strategy) if isinstance(given.strategy, Label) else self._text(given.strategy, None)
        for_function = any(part["name"] in self.functions for part in PART.finditer(text.partition("(")[0]))
        if given.experts:
            name, colon, rest = text.partition(":")
            text = f"{name}({','.join(self._texts(given.experts))}){colon}{rest}"
        pieces = (f":{key}={self.values.text(key, value, for_function)}" for key, value in given.parameters.items())
        return text + "".join(pieces)

    def _recall(self, label: Label) -> str:
        """Returns the spec of an earlier job's label, with that job's functions, tables and values declared anew."""
        origin = label.origin

        def unpacked(word: str, objects: Mapping[str, object]) -> object:
            found = Packed.unpack(objects[word])
            if isinstance(found, Packed):
                raise ArgumentError(f"{word}, which {label} needs, could not be pickled with the result; give it anew")
            return found

        def renamed(part: re.Match[str]) -> str:
            if part["name"] in origin.strategies:
                if isinstance(origin.strategies[part["name"]], Packed) and part["name"] in self.functions:
                    return part["name"]
                return self._declare(unpacked(part["name"], origin.strategies), part["name"])
            if part["key"] is None:
                return part[0]
            words = part["values"].split("/")
            words = [self.values.word(unpacked(w, origin.values), w) if w in origin.values else w for w in words]
            return part["key"] + "/".join(words)

        return PART.sub(renamed, origin.spec_of(label))

    def _declare(self, strategy: object, name: str | None) -> str:
        """Returns a strategy's name, numbered if a built-in strategy or another of the user's has it."""
        source = None if callable(strategy) else as_source(strategy)
        if source is not None and not isinstance(source.data, pd.DataFrame):
            subject = "a strategy" if name is None else f"the strategy {name}"
            raise ArgumentError(f"{subject} is {describe(strategy)}, and not a function or a DataFrame of weights")
        base = re.sub(r"[^\w-]+", "-", name or _name(strategy), flags=re.ASCII).strip("-") or "strategy"
        declared: dict[str, object] = {**self.functions, **self.tables}
        others = {other.lower() for other in declared}
        name, number = base, 2
        while name.lower() in catalogue() or name.lower() in others and not _same(declared.get(name), strategy):
            name, number = f"{base}-{number}", number + 1
        if source is not None:
            self.tables[name] = source
        elif callable(strategy):
            self.functions[name] = strategy
        return name


def _name(strategy: object) -> str:
    if not callable(strategy):
        return "weights"
    inner = strategy.func if isinstance(strategy, functools.partial) else strategy
    return str(getattr(inner, "__name__", type(inner).__name__))


def _same(known: object, strategy: object) -> bool:
    """Tables compare cell by cell, and a bound method is a new object at each mention."""
    if isinstance(known, Source):
        return known is strategy or known.data is strategy and not known.options
    return known is strategy or hasattr(known, "__self__") and callable(strategy) and known == strategy
