"""Carries out one job: its arguments into flags and files, and the binary's answers into a result."""

import contextlib
import json
import os
import random
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ._arguments import flag_of, flags, listed
from ._binary import call
from ._errors import ArgumentError, Error, describe
from ._folder import Folder
from ._labels import Origin
from ._player import Cast
from ._progress import Progress
from ._reading import Zones
from ._results import Outcome, Report
from ._specs import Lineup, Strategies
from ._tables import Source, Staging, as_source, is_table, with_options
from ._zones import zone_of

_R = TypeVar("_R", bound=Report)


def report(
    kind: type[_R], job: str, strategies: Strategies, options: dict[str, object], names: Sequence[str] = ()
) -> _R:
    """Carries out a job that writes a report. The CSV and JSON files are always written, for the result's tables."""
    folder, out, formats = Folder(), options.get("out"), options.get("format")
    formats = "html,markdown,latex" if formats is None else formats
    formats = [*(formats.split(",") if isinstance(formats, str) else listed(formats)), "csv", "json"]
    outcome = carry_out(
        job, strategies, options | {"out": folder.path if out is None else out, "format": formats}, names
    )
    if out is not None:
        folder.copy_report(Path(os.fsdecode(out) if isinstance(out, os.PathLike) else str(out)).expanduser())
    return kind(folder, outcome)


def carry_out(job: str, strategies: Strategies, options: dict[str, object], names: Sequence[str] = ()) -> Outcome:
    """`names` are those of a comparison's data sets."""
    _refuse_twins(options)
    progress = options.pop("progress", None)
    lineup = _line_up(job, strategies, options)
    if lineup.functions and options.get("jobs") is None:
        options["jobs"] = 1  # runs would otherwise take turns, and so draw random numbers, in an order that varies
    with tempfile.TemporaryDirectory() as folder:
        staging = Staging(Path(folder))
        zones = _convert_data(options, names)
        arguments = list(flags(job, options, staging))
        cast = Cast(lineup.functions, lineup.values.by_word, zones)
        try:
            with _seeded(options.get("seed") if lineup.functions else None):
                output = call(job, arguments, cast, names, Progress(None if progress is None else bool(progress)))
        except Error as error:
            error.args = (staging.reword(str(error)),)
            raise
    output.notes = [staging.reword(note) for note in output.notes]
    # What is doubtful in the data must not pass unseen.
    sys.stderr.writelines(note + "\n" for note in output.notes if note.startswith("Note:"))
    origin = Origin(json.loads(output.result)["specs"], {**lineup.functions, **lineup.tables}, lineup.values.by_word)
    return Outcome(output, origin, zones)


def name_datasets(data: object) -> tuple[list[Source], list[str]]:
    """Returns a comparison's data sets and their names. A table without one is numbered, and the binary names files."""
    if isinstance(data, Mapping):
        names, sources = [str(name) for name in data], [as_source(one) for one in data.values()]
    else:
        sources = [as_source(one) for one in listed(data)]
        names = [f"data{number}" if is_table(one.data) else "" for number, one in enumerate(sources, 1)]
    return [replace(source, name=name) for source, name in zip(sources, names)], names


def by_dataset(tables: object) -> object:
    """Turns a signal that is a dict of tables into files that are each for one data set."""
    if not isinstance(tables, Mapping):
        return tables
    return [with_options(table, dataset=name) for name, table in tables.items()]


def _refuse_twins(options: Mapping[str, object]) -> None:
    keywords: dict[str, str] = {}
    for key in options:
        if (other := keywords.setdefault(flag_of(key), key)) != key:
            raise ArgumentError(f"{other} and {key} are the same option; give one")


def _line_up(job: str, strategies: Strategies, options: dict[str, object]) -> Lineup:
    """Takes the strategies out of the options, and puts their specs in."""
    own = options.pop("own", None)
    if not isinstance(own, Mapping | None):
        raise ArgumentError(f"own is {describe(own)}, but it takes a dict of functions and DataFrames of weights")
    lineup = Lineup(strategies, own or {})
    files, added = lineup.add_weights(options.pop("weights", None))
    # Weights run beside the default strategies, even where it takes a spec to name them.
    defaults = [*lineup.functions, "default"] if added and job in ("run", "compare") else []
    specs = [*(lineup.specs or defaults), *added]
    files += [replace(table, name=name) for name, table in lineup.tables.items()]
    options |= {key: value for key, value in (("strategies", specs), ("weights", files)) if value}
    return lineup


def _convert_data(options: dict[str, object], names: Sequence[str]) -> Zones:
    """Makes a list of the data, with any other library's tables as pandas', and returns their time zones."""
    if "data" not in options:
        return {}
    sources = [as_source(one) for one in listed(options["data"])]
    options["data"] = sources
    zones = [zone_of(source.data) for source in sources]
    return dict(zip(names, zones)) if names else {"": next(filter(None, zones), None)}


@contextlib.contextmanager
def _seeded(seed: object) -> Iterator[None]:
    """Starts the global generators of NumPy and of random from a job's seed, and restores them afterwards."""
    if not str(seed).isdecimal():  # there is none, or the binary refuses it
        yield
        return
    states = np.random.get_state(), random.getstate()
    np.random.seed(int(str(seed)) % 2**32)
    random.seed(int(str(seed)))
    try:
        yield
    finally:
        np.random.set_state(states[0])
        random.setstate(states[1])
