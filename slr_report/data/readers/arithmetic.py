"""Whether a number in a table is a sum or an average of others, as nearly as rounding allows."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from slr_report.config.settings import Read
from slr_report.data.cells.numbers import read_numbers
from slr_report.data.cells.text import MISSING_MARKS, Context, as_floats, blanked, distinct, is_marked, trimmed

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], float]
SUM_TOLERANCE = 2e-3  # Covers a total taken before its parts were rounded.


def rough_numbers(text: pa.ChunkedArray) -> Floats:
    """A column's values before its layout is known. What cannot be read is NaN."""
    if (values := as_floats(text)) is None:
        text = trimmed(text)
        values = as_floats(blanked(text, is_marked(text, MISSING_MARKS)))
    if values is None:
        written, which = distinct(text)
        values = read_numbers(written, Context(Read(), None, list, list)).values[which]
    return np.where(np.abs(values) < 1e100, values, np.nan)


def is_sum(values: Floats, claimed: float) -> bool:
    """Whether a claimed total is the sum of the values, allowing for rounding."""
    return bool(claimed and abs(np.nansum(values) - claimed) <= SUM_TOLERANCE * abs(claimed))


def is_sum_of_many(values: Floats, claimed: float) -> bool:
    """Not so in a doubling series, where every term is about the sum of those before it."""
    parts = np.sort(np.abs(values[~np.isnan(values)]))[::-1]
    if np.count_nonzero(parts) < 2 or not is_sum(values, claimed):
        return False
    return len(parts) < 4 or not np.allclose([abs(claimed), *parts[:2]], 2 * parts[:3], rtol=0.1, atol=0)


def is_beyond_chance(values: Floats, claimed: float) -> bool:
    """Small whole numbers, and numbers of both signs, often add up to one another by accident."""
    one_sign = not (np.nanmin(values) < 0 < np.nanmax(values))
    return bool(one_sign and (claimed % 1 or abs(claimed) >= 100 or len(values) >= 10))


def is_rounded(statistic: Statistic, values: Floats, claimed: float) -> bool:
    """Whether a claimed figure is a statistic of the values, rounded."""
    values = values[~np.isnan(values)]
    if len(values) < 2 or np.isnan(claimed):
        return False
    places = next((places for places in range(20) if round(claimed, places) == claimed), 20)
    return bool(abs(statistic(values) - claimed) <= 0.501 * 10.0**-places + 1e-12 * abs(claimed))


def hidden_subtotals(columns: Floats, totals: Floats) -> list[int]:
    """Rows that sum the run above them, or else below them, and without which the table adds up to its totals."""
    for order in (range(len(columns)), range(len(columns) - 1, -1, -1)):
        found, running = [], np.zeros(len(totals))
        for row in order:
            if running.any() and np.allclose(columns[row], running, rtol=SUM_TOLERANCE, atol=0):
                found.append(row)
                running = np.zeros(len(totals))
            else:
                running = running + columns[row]
        if all(map(is_sum, np.delete(columns, found, axis=0).T, totals)):
            return found
    return []
