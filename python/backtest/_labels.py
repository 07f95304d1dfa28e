"""The labels in a result, which can be passed on as the strategies that they stand for."""

import contextlib
import pickle
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

# A parameter with a list or a range of values.
SWEPT = re.compile(r":(?P<key>[^=:,()]*)=[^:,()]*(?:/|\.\.)[^:,()]*")


@dataclass(eq=False)
class Origin:
    """What a job's labels stood for."""

    # The spec of each label that was given to one.
    specs: Mapping[str, str]
    # The user's functions and tables, and the values of their parameters, by the words that stand for them in specs.
    strategies: Mapping[str, object] = field(default_factory=dict)
    values: Mapping[str, object] = field(default_factory=dict)

    def spec_of(self, label: str) -> str:
        """A sweep labels a setting of Ours=olmar:window=3..9:eps=5 as Ours:window=4, which is olmar:window=4:eps=5."""
        given = [given for given in self.specs if label == given or label.startswith(given + ":")]
        if not given:
            return label
        longest = max(given, key=len)
        swept = label[len(longest) :].split(":")[1:]  # in the order of the spec's text

        def chosen(parameter: re.Match[str]) -> str:
            key = parameter["key"].strip()
            # A key that several parts of the spec share is labelled as past-return.window, or past-return.window-2.
            found = swept and re.fullmatch(rf"(?:.*\.)?{re.escape(key)}(?:-\d+)?=(.*)", swept[0], re.IGNORECASE)
            if not found:
                return parameter[0]
            del swept[0]
            return f":{key}={found[1]}"

        spec = SWEPT.sub(chosen, self.specs[longest])
        return label if swept else spec

    def __reduce__(self) -> tuple[object, ...]:
        def packed(objects: Mapping[str, object]) -> dict[str, object]:
            return {word: one if isinstance(one, Packed) else Packed(one) for word, one in objects.items()}

        return Origin, (self.specs, packed(self.strategies), packed(self.values))


class Packed:
    """An object that is pickled by itself, so that a result loads even if the object, such as a lambda, cannot."""

    def __init__(self, contents: object) -> None:
        self.pickled = b""
        with contextlib.suppress(Exception):  # an object's own code may raise anything
            self.pickled = pickle.dumps(contents)

    @staticmethod
    def unpack(one: object) -> object:
        """Returns the object itself, or else the Packed that has lost it."""
        if isinstance(one, Packed):
            with contextlib.suppress(Exception):
                return pickle.loads(one.pickled)
        return one


class Label(np.str_):  # type: ignore[misc]
    """A strategy's label in a result. As a strategy, it is that strategy with all its settings.

    NumPy's is the one subclass of str that pandas takes as a key everywhere.
    """

    origin: Origin

    def __new__(cls, text: str, origin: Origin) -> Self:
        label = super().__new__(cls, text)
        label.origin = origin
        return label

    def __repr__(self) -> str:
        return repr(str(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Label, (str(self), self.origin)

    def __deepcopy__(self, memo: object) -> "Label":
        return self


def quoted(label: str) -> str:
    """Writes any text as a label in a spec."""
    return '"' + label.replace('"', '""') + '"' if any(mark in label for mark in '"(),:=') else label
