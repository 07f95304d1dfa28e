"""Shows a job's progress on standard error."""

import sys


class Progress:
    """A line that is written over itself. By default it shows only in a terminal or a notebook."""

    def __init__(self, wanted: bool | None) -> None:
        self.wanted = sys.stderr.isatty() or "ipykernel" in sys.modules if wanted is None else wanted
        self.width = 0

    def __call__(self, line: str) -> None:
        """An empty line clears the last one."""
        if self.wanted and (line or self.width):
            print(f"\r{line:{self.width}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self.width = len(line)
