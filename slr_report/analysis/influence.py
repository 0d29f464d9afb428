"""Outliers and influential rows, by the config's rules of thumb. Nothing is ever removed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from slr_report.analysis.model import Model
from slr_report.analysis.subsample import largest
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats

MOST_LISTED = 100


@dataclass(frozen=True)
class Row:
    position: int
    row: int
    label: str | None
    x: float
    y: float
    std_residual: float | None
    leverage: float
    cooks_distance: float | None
    above: bool


@dataclass(frozen=True, repr=False)
class Flagged:
    count: int
    rows: tuple[Row, ...]  # Worst first.
    mask: NDArray[np.bool_]
    worst: tuple[Row, ...]  # The most extreme few, flagged or not.

    @property
    def is_cut_short(self) -> bool:
        """Whether more rows are flagged than are listed."""
        return self.count > len(self.rows)


@dataclass(frozen=True)
class Chance:
    """How many outliers normal errors would give."""

    found: int  # In observations, of which a row may count several.
    expected: float
    exceeded: bool
    too_far: bool  # The worst row is beyond what they would give in so many rows.

    @property
    def is_under_one(self) -> bool:
        return self.expected < 1


def describe_row(sample: Sample, model: Model, position: int) -> Row:
    """One row's values and influence."""
    full_leverage = model.full_leverage[position]
    return Row(
        position,
        int(sample.rows[position]),
        sample.label(position),
        float(sample.x[position]),
        float(sample.y[position]),
        None if full_leverage else float(model.std_residuals[position]),
        1.0 if full_leverage else float(model.leverage[position]),
        None if full_leverage else float(model.cooks_distance[position]),
        bool(model.residuals[position] > 0),
    )


def find_outliers(sample: Sample, model: Model, cutoff: float) -> Flagged:
    """The rows whose standardized residual is beyond the cut-off."""
    return _flag(sample, model, np.nan_to_num(np.abs(model.std_residuals), copy=False), cutoff)


def find_influential(sample: Sample, model: Model, cutoff: float) -> Flagged:
    """The rows whose Cook's distance is above the cut-off, or undefined."""
    return _flag(sample, model, np.where(model.full_leverage, np.inf, model.cooks_distance), cutoff)


def outliers_by_chance(model: Model, cutoff: float, outliers: Flagged) -> Chance:
    """How many would be flagged anyway, and whether there are clearly more."""
    share, worst, n = _tail(model, cutoff), outliers.worst[0].std_residual or 0, model.size
    found = round(model.row_counts[outliers.mask].sum())
    exceeded = found > 1.25 * share * n and special.betainc(found, n - found + 1, share) < 0.05
    return Chance(found, share * n, bool(exceeded), model.df > 2 and n * _tail(model, worst) < 0.05)


def _tail(model: Model, size: float) -> float:
    """A squared standardized residual over its degrees of freedom follows a beta law."""
    return float(special.betaincc(0.5, (model.df - 1) / 2, size**2 / model.df)) if model.df > max(1, size**2) else 0.0


def _flag(sample: Sample, model: Model, sizes: Floats, cutoff: float) -> Flagged:
    mask = sizes > cutoff
    count = int(mask.sum())
    rows = tuple(describe_row(sample, model, int(place)) for place in largest(sizes, min(max(count, 3), MOST_LISTED)))
    return Flagged(count, rows[:count], mask, rows[:3])
