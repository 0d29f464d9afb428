"""Numbers such as −999 that stand for no value, known by the evidence and not from a list."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from slr_report.data.table import spelt

Floats = NDArray[np.float64]
MOST_CODES, FEWEST_OTHERS = 3, 3
ROWS_GLANCED_AT = 50_000
RARE_ZERO = 0.2  # A commoner zero is more likely a real "none".
SMALLEST_NEGATIVE = 7


def missing_codes(values: Floats, meanings: Mapping[float, str]) -> list[float]:
    """The values, at either end, that are plainly not of a piece with the rest."""
    values = values[np.isfinite(values)]
    if len(values) > ROWS_GLANCED_AT:  # A code too rare to be among these still shows as an extreme.
        values = np.r_[values[:: len(values) // ROWS_GLANCED_AT], values.min(), values.max()]
    distinct, counts = np.unique(values, return_counts=True)
    codes = _labelled_apart(distinct, meanings)
    for order in (slice(None), slice(None, None, -1)):
        ends = range(min(MOST_CODES, len(distinct) - FEWEST_OTHERS), 0, -1)
        size = next((size for size in ends if _stand_apart(distinct[order], counts[order], size)), 0)
        codes += distinct[order][:size].tolist()
    return sorted(set(codes))


def _stand_apart(distinct: Floats, counts: NDArray[np.intp], size: int) -> bool:
    """Whether the first few distinct values are codes: one value, or near neighbours such as 97, 98 and 99."""
    codes, rest, repeats, others = distinct[:size], distinct[size:], counts[:size].sum(), counts[size:]
    nines = all(re.fullmatch(r"-?9+[6-9](\.9+)?|-9", spelt(code)) for code in codes.tolist())
    gap, span = abs(codes[-1] - rest[0]), np.ptp(rest)
    if (codes % 1).any() and not nines:
        return False
    if size > 1 and not (nines or ((codes < 0).all() and np.ptp(codes) <= MOST_CODES)):
        return False
    stands_out = counts[:size].max() >= max(3, 2 * np.median(others)) or (repeats >= 2 and others.mean() < 1.2)
    if (codes <= -SMALLEST_NEGATIVE).all() and rest.min() >= 0 and others.sum() >= 10:
        return bool((nines and (repeats > 1 or gap > span)) or (stands_out and (repeats > 2 or gap > span)))
    if nines:
        return bool(gap > span or (stands_out and repeats > 2 and gap > span / 3))
    is_real_zero = codes[0] == 0 and repeats > RARE_ZERO * counts.sum()
    return bool(stands_out and len(rest) >= 8 and gap > (1 + 2 * (repeats < 3)) * span and not is_real_zero)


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
