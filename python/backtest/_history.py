"""What a strategy has been shown so far."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class History:
    """Rows that grow in number, for assets that come and go."""

    def __init__(self, unknown: float) -> None:
        self.unknown = unknown
        self.count = 0
        self._keep(np.empty((64, 0)))

    def _keep(self, rows: Array) -> None:
        self.rows = rows
        self.read_only = rows.view()
        self.read_only.flags.writeable = False

    def append(self, row: Array) -> Array:
        """Returns all the rows so far."""
        if self.count == len(self.rows):
            self._keep(np.concatenate([self.rows, np.full_like(self.rows, self.unknown)]))
        self.rows[self.count] = row
        self.count += 1
        return self.read_only[: self.count]

    def rearrange(self, old: Sequence[str], new: Sequence[str]) -> None:
        places = {asset: column for column, asset in enumerate(old)}
        columns = np.array([places.get(asset, -1) for asset in new])
        rows = np.full((len(self.rows), len(new)), self.unknown)
        rows[: self.count, columns >= 0] = self.rows[: self.count, columns[columns >= 0]]
        self._keep(rows)
