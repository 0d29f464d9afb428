"""Judging shapes needs thousands of rows, not millions."""

import numpy as np
from numpy.typing import NDArray

SHAPE_ROWS = 20_000


def subsample(n: int, most: int = SHAPE_ROWS) -> NDArray[np.intp]:
    """All positions, or a repeatable random choice of them in rising order."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False, shuffle=False))


def largest(values: NDArray[np.float64], most: int) -> NDArray[np.intp]:
    """Positions of the largest values, largest first, without sorting them all."""
    top = np.arange(len(values)) if len(values) <= most else np.sort(np.argpartition(-values, most)[:most])
    return top[np.argsort(-values[top], kind="stable")]
