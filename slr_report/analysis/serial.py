"""Residuals in time order, and the Durbin-Watson test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from slr_report.analysis.model import Model
from slr_report.data.column import Column
from slr_report.data.variable import Floats

EXACT_BELOW = 100  # As R's lmtest does.
MIN_PERIODS = 4
FEW_TIES = 0.95
FEWEST_STRETCHES, MOST_STRETCHES = 5, 10


@dataclass(frozen=True, repr=False)
class Sequence:
    """Rows that share a value of the order form one period, since only the file would order them further."""

    rows: NDArray[np.intp]  # Positions of the rows that have an order, earliest first.
    starts: NDArray[np.intp]  # Where in `rows` each period begins.

    @property
    def has_ties(self) -> bool:
        return len(self.starts) < len(self.rows)

    @property
    def is_one_series(self) -> bool:
        """Whether nearly every row has a time of its own."""
        return len(self.starts) >= FEW_TIES * len(self.rows)

    def series(self, per_row: Floats) -> Floats:
        """One value for each period, with the variance of a single row."""
        ordered = per_row[self.rows]
        if not self.has_ties:
            return ordered
        return np.add.reduceat(ordered, self.starts) / np.sqrt(np.diff(self.starts, append=len(self.rows)))

    def stretches(self, n: int, correlation: float | None) -> NDArray[np.intp]:
        """Each row's run of periods. The more that neighbours move together, the longer; with None, each is its own."""
        count = periods = len(self.starts)
        if correlation is not None:
            count = int(np.clip(periods * (1 - correlation) / 8, FEWEST_STRETCHES, MOST_STRETCHES))
        codes = np.zeros(n, dtype=np.intp)
        codes[self.rows] = np.repeat(np.arange(periods) * count // periods, np.diff(self.starts, append=len(self.rows)))
        return codes

    def autocorrelation(self, per_row: Floats) -> float:
        """Between neighbouring periods."""
        series = self.series(per_row - per_row.mean())
        total = float(series @ series)
        return float(series[1:] @ series[:-1]) / total if total else 0.0


def as_numbers(column: Column) -> Floats:
    """Dates become days from 1970."""
    values = column.values
    return ((values - np.datetime64(0, "s")) / pd.Timedelta(days=1) if column.kind == "date" else values).to_numpy(
        dtype=float
    )


def sequence_of(order: Floats, *tie_breaks: Floats) -> Sequence | None:
    """The rows in order, grouped into periods where they tie."""
    rows = np.argsort(order, kind="stable")[: np.count_nonzero(~np.isnan(order))]
    ordered = order[rows]
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    if FEW_TIES * len(rows) <= len(starts) < len(rows):
        rows = rows[np.lexsort([*(values[rows] for values in reversed(tie_breaks)), ordered])]
    return Sequence(rows, starts) if len(starts) >= MIN_PERIODS else None


def variance_inflation(correlation: float) -> float:
    """How many times larger a mean's variance is, when neighbouring terms are this alike."""
    return (1 + correlation) / (1 - correlation)


def durbin_watson(model: Model, sequence: Sequence) -> tuple[float, float] | None:
    """The statistic and its two-sided p-value, which allows for the fitted model."""
    series = sequence.series(model.residuals)
    if series @ series <= 1e-20 * model.ss_error or model.df < 3:
        return None
    statistic = float(np.sum(np.diff(series) ** 2) / (series @ series))
    if len(series) == model.n:
        basis = model.design.orthonormal(model.x[sequence.rows])
    else:
        # Periods are not rows, so only their level and their trend in x are allowed for.
        columns = [np.ones(model.n), *([] if model.design.levels else [model.design.at(model.x)[:, 1]])]
        basis = np.linalg.qr(np.array([sequence.series(column) for column in columns]).T)[0]
    below = _exact_tail(statistic, basis) if len(series) < EXACT_BELOW else _normal_tail(statistic, basis)
    return statistic, float(np.clip(2 * min(below, 1 - below), 0, 1))


def _exact_tail(statistic: float, basis: Any) -> float:
    """Imhof's (1961) integral, on a log scale where the trapezoid rule is exact to rounding."""
    basis = basis.toarray() if sparse.issparse(basis) else basis
    differences = np.diff(np.eye(len(basis)) - basis @ basis.T, axis=0)
    weights = np.linalg.eigvalsh(differences.T @ differences)[basis.shape[1] :] - statistic
    step = 0.1
    scaled = np.outer(np.exp(np.arange(-34, 34, step)), weights)
    heights = np.sin(np.arctan(scaled).sum(axis=1) / 2) * np.exp(-np.log1p(scaled**2).sum(axis=1) / 4)
    return float(0.5 - heights.sum() * step / np.pi)


def _normal_tail(statistic: float, basis: Any) -> float:
    """From the statistic's exact mean and variance (Durbin and Watson, 1950)."""
    n, k = basis.shape
    first = basis[1:] - basis[:-1]
    second = first[1:] - first[:-1]
    inner = first.T @ first
    squared = sum((part * part).sum() for part in (second, first[:1], first[-1:]))
    trace = 2 * (n - 1) - inner.trace()
    trace_of_square = 2 * (3 * n - 4) - 2 * squared + (inner * inner).sum()
    mean = trace / (n - k)
    variance = 2 * (trace_of_square - trace * mean) / ((n - k) * (n - k + 2))
    return float(special.ndtr((statistic - mean) / variance**0.5))
