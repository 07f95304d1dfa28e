"""Runs the binary, and answers it for the strategies that live in Python."""

import contextlib
import functools
import json
import os
import struct
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ._player import Function, Player

# The frames of strategies/external/client.go.
OUTPUT, RESULT, START, ASSETS, HISTORY, CLOSE, END = range(7)
HEADER = struct.Struct("<III")


class Error(Exception):
    """The command's own message about wrong options or input."""


@dataclass
class Output:
    """What the binary printed, the notes that it gave, and any result that has no file, as JSON."""

    printed: bytes = b""
    notes: list[str] = field(default_factory=list)
    result: bytes = b""


def binary() -> str:
    """The wheel's own binary, unless BACKTEST_BINARY names another."""
    name = "backtest.exe" if os.name == "nt" else "backtest"
    return os.environ.get("BACKTEST_BINARY") or str(Path(__file__).parent / "bin" / name)


@functools.cache
def catalogue() -> frozenset[str]:
    """The names that specs know already, as the binary gives them to a shell for completion."""
    lines = subprocess.run([binary(), "__complete", "-s", ""], capture_output=True, check=True).stdout
    return frozenset(line.partition("\t")[0] for line in lines.decode().splitlines())


def call(arguments: Sequence[str], functions: Mapping[str, Function]) -> Output:
    command = [binary(), "__client", " ".join(functions), *arguments, "--log-json"]
    output = Output()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        assert process.stdin is not None and process.stdout is not None
        try:
            with contextlib.suppress(_Ended):
                _serve(process.stdout, process.stdin, functions, output)
        except BaseException:
            process.terminate()
            raise
        finally:
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
            process.stdout.close()
            process.wait()
        log.seek(0)
        output.notes = [_message(line) for line in log.read().decode(errors="replace").splitlines()]
    if process.returncode != 0:
        raise Error(output.notes[-1] if output.notes else f"backtest ended with status {process.returncode}")
    return output


def _message(line: str) -> str:
    return str(json.loads(line)["message"]) if line.startswith("{") else line.removeprefix("backtest: ")


class _Ended(Exception):
    """The binary has ended, and its status says why."""


def _serve(frames: IO[bytes], answers: IO[bytes], functions: Mapping[str, Function], output: Output) -> None:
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
            except BrokenPipeError:
                raise _Ended from None
        elif kind == START:
            start = json.loads(payload)
            players[number] = Player(start["name"], functions[start["name"]], start["parameters"])
        elif kind == ASSETS:
            players[number].list_assets(json.loads(payload))
        elif kind == HISTORY:
            players[number].recall(payload)
        elif kind == END:
            players.pop(number, None)
        elif kind == RESULT:
            output.result = payload
        else:
            output.printed += payload
