"""The weight of each row, and of a new case."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import make_interp_spline

from slr_report.config.settings import WeightType
from slr_report.data.column import Column
from slr_report.data.variable import Floats
from slr_report.errors import ConfigError, DataError, quoted, rows_named

LARGEST_WEIGHT = 1e15


@dataclass(frozen=True, repr=False)
class Weights:
    type: WeightType
    values: Floats

    def take(self, rows: np.ndarray) -> "Weights":
        """At some positions, or under a mask."""
        return Weights(self.type, self.values[rows])

    def curve(self, x: Floats) -> tuple[Floats, Floats] | None:
        """The distinct x with their weights, if the weight only rises or only falls with x, as 1 / x² does."""
        distinct, first, which = np.unique(x, return_index=True, return_inverse=True)
        steps = np.diff(heights := self.values[first])
        follows_x = np.allclose(heights[which], self.values, atol=0) and ((steps >= 0).all() or (steps <= 0).all())
        return (distinct, heights) if follows_x else None

    def at(self, x: Floats, new: Floats) -> Floats:
        """The precision of a case that has none of its own: that of the rows at its x, or else their median."""
        if self.type != "precision":
            return np.ones(len(new))
        if (curve := self.curve(x)) is None:
            return np.full(len(new), np.median(self.values))
        known, ends = curve[0], new.clip(curve[0][0], curve[0][-1])
        places = np.array([np.where(new > 0, new, ends), ends]) if known[0] > 0 else np.array([new, ends])
        scale = np.log if known[0] > 0 else np.asarray  # On logs, this is exact for any power of x.
        # Beyond the data a weight may go on falling, but is not trusted to go on rising.
        return np.exp(make_interp_spline(scale(known), np.log(curve[1]), k=1)(scale(places)).min(axis=0).clip(-200))


def has_weight(column: Column, rows: np.ndarray, type: WeightType) -> np.ndarray:
    """Which rows take part. Any of `rows` with an impossible weight is an error."""
    if column.kind != "number":
        raise ConfigError(f"weights: {quoted(column.name)} must hold numbers.")
    values = column.values.to_numpy(dtype=float)
    problems = {
        "is infinite, as 1 / x is at a blank, which 1 / (x + 1) is not": np.isinf(values),
        "is negative or too large": (values < 0) | (values > LARGEST_WEIGHT),
        "is missing or undefined": np.isnan(values) & (type == "precision"),
        'is not a whole number, as a count is (is weight_type "sampling"?)': (np.nan_to_num(values) % 1 > 0)
        & (type == "frequency"),
    }
    for problem, wrong in problems.items():
        if (wrong := wrong & rows).any():
            where = rows_named(column.values.index[wrong])
            raise DataError(f"In {where}, the weight {quoted(column.name)} {problem}. Correct it, or filter them out.")
    return values > 0
