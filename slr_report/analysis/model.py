"""Least squares: a line through a numeric predictor, or a mean for each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from statsmodels.regression.linear_model import WLS

from slr_report.data.variable import Floats

FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True)
class Design:
    """How predictor values become the columns that are fitted.

    A line is fitted to centred and scaled x, without which a timestamp loses every digit. Groups
    are fitted as one weighted row each, so that memory does not grow with rows times levels.
    """

    levels: int = 0
    centre: float = 0
    scale: float = 1

    @classmethod
    def of(cls, x: Floats, levels: int) -> "Design":
        """The design for these values."""
        return cls(levels) if levels else cls(0, float(x.mean()), float(np.ptp(x)))

    def at(self, x: Floats) -> Floats:
        """The design's row for each value."""
        if self.levels:
            return np.eye(self.levels)[x.astype(int)]
        return np.array([np.ones(len(x)), (x - self.centre) / self.scale]).T

    def distinct_rows(self, x: Floats) -> Floats:
        """The rows that are fitted: one for each group, or else every row."""
        return np.eye(self.levels) if self.levels else self.at(x)

    def collect(self, x: Floats, per_row: Floats) -> Floats:
        """Sum values over the rows that share each distinct row."""
        return np.bincount(x.astype(int), per_row, self.levels).astype(float) if self.levels else per_row

    def spread(self, x: Floats, per_distinct_row: Floats) -> Floats:
        """Give each row the value of the distinct row that stands for it."""
        return per_distinct_row[x.astype(int)] if self.levels else per_distinct_row

    def orthonormal(self, x: Floats) -> Any:
        """Orthonormal columns that span the design."""
        if self.levels:
            codes = x.astype(int)
            return sparse.csr_array((np.bincount(codes)[codes] ** -0.5, (np.arange(len(x)), codes)))
        centred = x - self.centre - (x - self.centre).mean()
        return np.array([np.full(len(x), len(x) ** -0.5), centred / np.linalg.norm(centred)]).T

    @property
    def contrasts(self) -> Floats:
        """From what is fitted to R's coefficients: the intercept, then the slope or each difference."""
        if self.levels:
            return np.eye(self.levels) - np.outer(np.arange(self.levels) > 0, np.arange(self.levels) == 0)
        return np.array([[1, -self.centre / self.scale], [0, 1 / self.scale]])


@dataclass(frozen=True, repr=False)
class Model:
    """A fit on the model's scale, that is, after any logarithms."""

    design: Design
    x: Floats
    y: Floats
    y_mean: float
    parameters: Floats  # Of y less its mean.
    unscaled_covariance: Floats
    residuals: Floats
    leverage: Floats

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def df(self) -> int:
        return self.n - len(self.parameters)

    @property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @cached_property
    def ss_error(self) -> float:
        return float(self.residuals @ self.residuals)

    @cached_property
    def ss_regression(self) -> float:
        explained = self.y - self.y_mean - self.residuals
        return float(explained.var() * self.n)

    @property
    def sigma(self) -> float:
        return (self.ss_error / self.df) ** 0.5

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are only the rounding error of the inputs."""
        spread = float(self.y.std())
        reach = 0 if self.design.levels else np.abs(self.x).max() / self.x.std() * spread
        return (self.ss_error / self.n) ** 0.5 <= min(1e-14 * (np.abs(self.y).max() + reach), 1e-6 * spread)

    @cached_property
    def full_leverage(self) -> np.ndarray:
        """Rows with leverage 1, which the fit passes through whatever their response."""
        return self.leverage > FULL_LEVERAGE

    @cached_property
    def std_residuals(self) -> Floats:
        return self.residuals / (self.sigma * np.sqrt(np.where(self.full_leverage, np.nan, 1 - self.leverage)))

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.std_residuals**2 * self.leverage / (1 - self.leverage) / len(self.parameters)

    @property
    def covariance(self) -> Floats:
        return self.sigma**2 * self.unscaled_covariance

    @cached_property
    def robust_covariance(self) -> Floats | None:
        """HC3, which is undefined when a row has leverage 1."""
        if self.full_leverage.any():
            return None
        rows = self.design.distinct_rows(self.x)
        weights = self.design.collect(self.x, (self.residuals / (1 - self.leverage)) ** 2)
        return self.unscaled_covariance @ ((rows.T * weights) @ rows) @ self.unscaled_covariance

    @property
    def coefficients(self) -> Floats:
        return self.design.contrasts @ self.parameters + self.y_mean * (np.arange(len(self.parameters)) == 0)

    def std_errors(self, covariance: Floats) -> Floats:
        """Of R's coefficients, from a covariance of the fitted parameters."""
        return np.sqrt(_quadratic_forms(self.design.contrasts, covariance))

    def predict(self, x: Floats) -> Floats:
        """The fitted values at some x."""
        return self.design.at(x) @ self.parameters + self.y_mean

    def leverage_at(self, x: Floats) -> Floats:
        """The variance of the fitted value at each x, over that of an error."""
        return _quadratic_forms(self.design.at(x), self.unscaled_covariance)


def fit_model(x: Floats, y: Floats, levels: int = 0) -> Model:
    """Least squares. With `levels`, x holds group numbers."""
    design, y_mean = Design.of(x, levels), float(y.mean())
    rows, centred = design.distinct_rows(x), y - y_mean
    sizes = design.collect(x, np.ones(len(x)))
    result = WLS(design.collect(x, centred) / sizes, rows, sizes, hasconst=True).fit()
    parameters, unscaled = np.array(result.params), np.array(result.normalized_cov_params)
    del result  # Its copies of the data are most of the memory that a large fit needs.
    # A slope that is zero but for rounding should not print as 1e-17.
    parameters[np.abs(parameters) < 1e-14 * np.abs(centred).max()] = 0
    residuals = centred - design.spread(x, rows @ parameters)
    leverage = design.spread(x, _quadratic_forms(rows, unscaled))
    return Model(design, x, y, y_mean, parameters, unscaled, residuals, np.minimum(leverage, 1, out=leverage))


def refit_without(model: Model, unwanted: np.ndarray) -> Model | None:
    """None when the remaining rows cannot support the same model."""
    x, y, levels = model.x[~unwanted], model.y[~unwanted], model.design.levels
    if len(x) <= len(model.parameters) or np.ptp(x) == 0 or (levels and len(np.unique(x)) < levels):
        return None
    return fit_model(x, y, levels)


def _quadratic_forms(rows: Floats, matrix: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows @ matrix, rows)
