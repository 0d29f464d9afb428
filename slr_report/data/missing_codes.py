"""Numbers such as −999 that stand for no value, known by the evidence and not from a list."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from slr_report.data.table import spelt

Floats = NDArray[np.float64]
MOST_CODES, FEWEST_OTHERS = 3, 3
ROWS_GLANCED_AT = 50_000
RARE, FAR_ABOVE = 0.2, 5  # A commoner value is more likely real, if it is zero or is not so many ranges away.
SMALLEST_NEGATIVE = 7
FAR_BELOW, FILL_VALUE = 30, 1e12  # How many times the others' range a value must lie away, if it does not repeat.
REPEATED_DIGIT = re.compile(r"-?(9+[6-9]|([5-8])\2+)(\.9+)?|-9")


def missing_codes(values: Floats, meanings: Mapping[float, str]) -> list[float]:
    """The values, at either end, that are plainly not of a piece with the rest."""
    values = values[np.isfinite(values)]
    if len(values) > ROWS_GLANCED_AT:  # A code too rare to be among these still shows as an extreme.
        values = np.r_[values[:: len(values) // ROWS_GLANCED_AT], values.min(), values.max()]
    distinct, counts = np.unique(values, return_counts=True)
    codes = _labelled_apart(distinct, meanings) + _off_a_scale(distinct, counts)
    for _ in range(4):  # Each end twice, since a code at one end makes the rest look wide from the other.
        ends = range(min(MOST_CODES, len(distinct) - FEWEST_OTHERS), 0, -1)
        size = next((size for size in ends if _stand_apart(distinct, counts, size)), 0)
        codes += distinct[:size].tolist()
        distinct, counts = distinct[size:][::-1], counts[size:][::-1]
    return sorted(set(codes))


def _stand_apart(distinct: Floats, counts: NDArray[np.intp], size: int) -> bool:
    """Whether the first few distinct values are codes. Those made of a repeated digit need less evidence."""
    codes, rest, repeats, others = distinct[:size], distinct[size:], counts[:size].sum(), counts[size:]
    written = [spelt(code) for code in codes.tolist()]
    nines = any("99" in code or code == "-9" for code in written) and all(map(REPEATED_DIGIT.fullmatch, written))
    gap, span = abs(codes[-1] - rest[0]), np.ptp(rest)
    if (codes % 1).any() and not nines:
        return False
    stands_out = counts[:size].max() >= max(3, 2 * np.median(others)) or (repeats >= 2 and others.mean() < 1.2)
    if (codes <= -SMALLEST_NEGATIVE).all() and rest.min() >= 0 and others.sum() >= 10:
        is_far = gap > span * (1 if nines or repeats > size else FAR_BELOW)
        return bool(is_far or (np.ptp(codes) <= MOST_CODES and (repeats > 1 if nines else stands_out and repeats > 2)))
    if nines:
        return bool(gap > span or (stands_out and repeats > 2 and gap > span / 3))
    is_real = repeats > RARE * counts.sum() and (codes[0] == 0 or 0 < gap < FAR_ABOVE * span)
    is_far = stands_out and gap > (1 + 2 * (repeats < 3)) * span and not is_real
    return bool(size == 1 and len(rest) >= 8 and (is_far or gap > FILL_VALUE * span))


def _off_a_scale(distinct: Floats, counts: NDArray[np.intp]) -> list[float]:
    """A 9, and any 7 or 8, beyond a well-used scale of up to five points."""
    on_it = distinct < 7
    scale, beyond = distinct[on_it].tolist(), distinct[~on_it].tolist()
    is_scale = scale in ([1, 2], [1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4, 5]) and counts[on_it].min() >= 5
    return beyond if is_scale and 9 in beyond and set(beyond) <= {7, 8, 9} and counts[~on_it].sum() > 2 else []


def _labelled_apart(distinct: Floats, meanings: Mapping[float, str]) -> list[float]:
    """Labelled values off the scale. The label at each end of it, such as "Never" or "89 or older", is on it."""
    is_labelled = np.isin(distinct, list(meanings))
    if not is_labelled.any() or len(distinct) <= FEWEST_OTHERS:
        return []
    if 2 * is_labelled.sum() >= len(distinct):  # The scale is the longest run of whole steps.
        scale = max(np.split(distinct, np.flatnonzero(np.diff(distinct) > 1) + 1), key=len)
        return [] if 2 * len(scale) <= len(distinct) else np.setdiff1d(distinct[is_labelled], scale).tolist()
    plain = distinct[~is_labelled]
    reach = 1.5 * np.diff(plain).max(initial=1)
    return [code for code in distinct[is_labelled].tolist() if not plain[0] - reach <= code <= plain[-1] + reach]
