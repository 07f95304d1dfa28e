"""Runs the binary, and answers it for the strategies that live in Python."""

import contextlib
import functools
import json
import os
import struct
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ._errors import Error
from ._player import Cast, Player

# The frames of strategies/external/client.go.
OUTPUT, RESULT, PROGRESS, START, ASSETS, HISTORY, CLOSE, END = range(8)
HEADER = struct.Struct("<III")


@dataclass
class Output:
    """What the binary printed, the notes that it gave, and as JSON the labels' specs and any result without a file."""

    printed: bytes = b""
    notes: list[str] = field(default_factory=list)
    result: bytes = b""


@dataclass(frozen=True)
class Shape:
    """What a flag takes, as internal/flags/shape.go describes it."""

    switch: bool
    repeats: bool
    commas: bool
    path: bool
    named: bool


def binary() -> str:
    """The wheel's own binary, unless BACKTEST_BINARY names another."""
    name = "backtest.exe" if os.name == "nt" else "backtest"
    return os.environ.get("BACKTEST_BINARY") or str(Path(__file__).parent / "bin" / name)


def _ask(*arguments: str) -> str:
    return subprocess.run([binary(), *arguments], capture_output=True, check=True).stdout.decode()


@functools.cache
def catalogue() -> frozenset[str]:
    """The names that specs know already, as the binary gives them to a shell for completion."""
    return frozenset(line.partition("\t")[0] for line in _ask("__complete", "-s", "").splitlines())


@functools.cache
def _shapes_by_command() -> Mapping[str, Mapping[str, Shape]]:
    commands = json.loads(_ask("__flags"))
    return {command: {name: Shape(**shape) for name, shape in flags.items()} for command, flags in commands.items()}


def shapes(job: str) -> Mapping[str, Shape]:
    """A job's flags, by name."""
    return _shapes_by_command()["backtest" if job == "run" else job]


def call(job: str, flags: Sequence[str], cast: Cast, datasets: Sequence[str], show: Callable[[str], None]) -> Output:
    """Carries out a job. `datasets` names those of a comparison, and `show` is given each line of progress."""
    greeting = json.dumps({"functions": list(cast.functions), "datasets": list(datasets) or None})
    command = [binary(), "__client", greeting, *([] if job == "run" else [job]), *flags, "--log-json"]
    output = Output()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        assert process.stdin is not None and process.stdout is not None
        try:
            _serve(process.stdout, process.stdin, cast, output, show)
        except BaseException:
            process.terminate()
            raise
        finally:
            with contextlib.suppress(OSError):
                process.stdin.close()
            process.stdout.close()
            process.wait()
            show("")
        log.seek(0)
        output.notes = [_message(line) for line in log.read().decode(errors="replace").splitlines()]
    if process.returncode != 0:
        message = output.notes[-1] if output.notes else f"backtest ended with status {process.returncode}"
        raise cast.cause_of(message) or Error(message)
    return output


def _message(line: str) -> str:
    return str(json.loads(line)["message"]) if line.startswith("{") else line.removeprefix("backtest: ")


def _serve(frames: IO[bytes], answers: IO[bytes], cast: Cast, output: Output, show: Callable[[str], None]) -> None:
    """Returns when the binary has ended. Its status then says why."""
    players: dict[int, Player] = {}
    while len(header := frames.read(HEADER.size)) == HEADER.size:
        kind, number, size = HEADER.unpack(header)
        payload = frames.read(size)
        if len(payload) < size:
            return
        if kind == CLOSE:
            answer = players[number].answer(payload)
            try:
                answers.write(answer)
                answers.flush()
            except OSError:  # a closed pipe is EPIPE, but on Windows EINVAL
                return
        elif kind == START:
            players[number] = Player(cast, **json.loads(payload))
        elif kind == ASSETS:
            players[number].list_assets(json.loads(payload))
        elif kind == HISTORY:
            players[number].recall(payload)
        elif kind == END:
            players.pop(number, None)
        elif kind == PROGRESS:
            show(payload.decode())
        elif kind == RESULT:
            output.result = payload
        else:
            output.printed += payload
