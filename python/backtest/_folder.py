"""The files of a report, which its result owns."""

import json
import shutil
import tempfile
from pathlib import Path

# The folders whose paths have been handed out. They are removed when Python exits.
_kept: set["Folder"] = set()


class Folder:
    """A temporary folder, which is pickled with its files."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="backtest-")
        self.path = Path(self._temporary.name, "report")
        for name, contents in (files or {}).items():
            self._place(name).write_bytes(contents)

    def copy_report(self, out: Path) -> None:
        """Copies the report in a user's folder, which a later job may replace."""
        for file in json.loads((out / ".backtest-manifest.json").read_bytes())["files"]:
            shutil.copy(out / file["name"], self._place(file["name"]))

    def names(self) -> list[str]:
        files = (path for path in self.path.rglob("*") if path.is_file() and not path.name.startswith("."))
        return sorted(path.relative_to(self.path).as_posix() for path in files)

    def keep(self) -> None:
        _kept.add(self)

    def _place(self, name: str) -> Path:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def __reduce__(self) -> tuple[object, ...]:
        return Folder, ({name: (self.path / name).read_bytes() for name in self.names()},)
