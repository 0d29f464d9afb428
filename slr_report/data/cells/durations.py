"""Lengths of time and times of day, written with colons."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.data.cells.text import Mask, as_floats, blanked, mask, matches, replaced

DURATION = r"^(?P<sign>-?)(?:(?P<hours>\d+):)?(?P<whole>\d+):(?P<sixtieths>[0-5]\d(?:[.,]\d+)?)$"
IN_MINUTES, IN_FIRST_FIELD = (60, 1, 1 / 60), (1, 1 / 60)


def looks_like_durations(text: pa.Array) -> Mask:
    """Which cells are such as 27:32 or 1:02:10."""
    return matches(text, DURATION)


def read_durations(text: pa.Array) -> tuple[NDArray[np.float64], str | None]:
    """The values and their unit. Alone, 27:32 is 27.53 of whatever the 27 counts, which nothing says."""
    parts = pc.extract_regex(text, DURATION)
    hours, whole, sixtieths = (_numbers(pc.struct_field(parts, name)) for name in ("hours", "whole", "sixtieths"))
    values = np.where((whole < 60) | np.isnan(hours), 60 * np.nan_to_num(hours) + whole + sixtieths / 60, np.nan)
    has_hours, has_fractions = np.isfinite(hours), (sixtieths % 1 > 0).any()
    if has_fractions:  # Beside 1:02.30, 55.92 is seconds.
        values = np.fmin(values, _numbers(blanked(text, ~matches(text, r"^[0-5]?\d[.,]\d+$"))) / 60)
    if (np.isfinite(whole) & ~has_hours).any() and (hours[has_hours] >= 24).all() and not sixtieths[has_hours].any():
        values[has_hours] = np.nan  # A spreadsheet has turned 25:10 into 25:10:00.
    in_minutes = has_hours.any() or has_fractions
    return values * np.where(matches(text, "^-"), -1, 1), "minutes" if in_minutes else None


def field_weights(text: pa.Array) -> tuple[float, ...]:
    """What a script multiplies each field by. Empty if the cells differ in form."""
    cells = text.filter(pa.array(looks_like_durations(text)))
    colons = set(pc.count_substring(cells, ":").to_pylist())
    differ = len(colons) != 1 or matches(text, r"[-,]\d|^[\d.]+$").any()
    return () if differ else IN_MINUTES if colons == {2} else IN_FIRST_FIELD


def _numbers(text: pa.Array) -> NDArray[np.float64]:
    values = as_floats(blanked(replaced(text, ",", "."), mask(pc.equal(text, ""))))
    assert values is not None
    return values
