"""Gives dates the time zone of the table that they came from. The binary keeps only offsets, and none for days."""

import datetime
from typing import TypeVar

import pandas as pd

_Times = TypeVar("_Times", pd.Timestamp, pd.DatetimeIndex)


def zone_of(table: object) -> datetime.tzinfo | None:
    """Returns the zone of a table's index, or else of its first column that has one."""
    if not isinstance(table, pd.DataFrame | pd.Series):
        return None
    levels = table.index.levels if isinstance(table.index, pd.MultiIndex) else [table.index]
    kinds = [*(level.dtype for level in levels), *(table.dtypes if isinstance(table, pd.DataFrame) else ())]
    return next((kind.tz for kind in kinds if isinstance(kind, pd.DatetimeTZDtype)), None)


def in_zone(times: _Times, zone: datetime.tzinfo | None) -> _Times:
    if zone is None:
        return times
    if times.tz is not None:
        return times.tz_convert(zone)
    return times.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")  # some zones change clocks at midnight
