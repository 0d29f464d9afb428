"""Least squares: a line through a numeric predictor, or a mean for each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from statsmodels.regression.linear_model import WLS

from slr_report.config.settings import WeightType
from slr_report.data.variable import Floats
from slr_report.data.weights import Weights

FULL_LEVERAGE = 1 - 1e-10
MOST_OBSERVATIONS = 20_000


@dataclass(frozen=True)
class Design:
    """How predictor values become the columns that are fitted.

    A line is fitted to centred and scaled x, without which a timestamp loses every digit. Groups
    are fitted as one weighted row each, so that memory does not grow with rows times levels.
    """

    levels: int = 0
    centre: float = 0
    scale: float = 1
    through_zero: bool = False  # Then the constant's column is all zeros, and so is its estimate.

    @classmethod
    def of(cls, x: Floats, levels: int, through_zero: bool = False) -> "Design":
        """The design for these values."""
        if through_zero:
            return cls(0, 0, float(np.abs(x).max()), through_zero)
        return cls(levels) if levels else cls(0, float(x.mean()), float(np.ptp(x)))

    def at(self, x: Floats) -> Floats:
        """The design's row for each value."""
        if self.levels:
            return np.eye(self.levels)[x.astype(int)]
        return np.array([np.full(len(x), float(not self.through_zero)), (x - self.centre) / self.scale]).T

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
    y_mean: float  # What the sums of squares are measured from: zero, for a line through zero.
    parameters: Floats  # Of y less its mean.
    unscaled_covariance: Floats
    residuals: Floats
    leverage: Floats  # Of one observation, where a row counts several.
    weights: Weights | None = None

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.y)

    @property
    def weight_type(self) -> WeightType | None:
        return self.weights.type if self.weights else None

    @cached_property
    def size(self) -> int:
        """The number of observations."""
        return round(self.row_weights.sum()) if self.weight_type == "frequency" else self.n

    @property
    def rank(self) -> int:
        return len(self.parameters) - self.design.through_zero

    @property
    def df(self) -> int:
        return self.size - self.rank

    @property
    def is_ordinary(self) -> bool:
        return not (self.weights or self.design.through_zero)

    @property
    def row_weights(self) -> Floats:
        """In the sums of squares."""
        return _in_sums(self.weights, self.n)

    @property
    def row_counts(self) -> Floats:
        """How many observations each row stands for."""
        return self.row_weights if self.weight_type == "frequency" else np.broadcast_to(1.0, self.n)

    @property
    def fitted(self) -> Floats:
        return self.y - self.residuals

    @cached_property
    def even_residuals(self) -> Floats:
        """Those that should all have one spread."""
        return self.residuals * self.row_weights**0.5 if self.weight_type == "precision" else self.residuals

    @cached_property
    def ss_error(self) -> float:
        return float(self.residuals @ (self.row_weights * self.residuals))

    @cached_property
    def ss_regression(self) -> float:
        explained, weights = self.y - self.y_mean - self.residuals, self.row_weights
        explained -= 0 if self.design.through_zero else np.average(explained, weights=weights)
        return float(explained @ (weights * explained))

    @property
    def sigma(self) -> float:
        """With precisions, that of a row whose weight is 1."""
        return (self.ss_error / self.df) ** 0.5

    @cached_property
    def typical_sigma(self) -> float:
        """That of a row of the median precision."""
        return self.sigma / (float(np.median(self.row_weights)) ** 0.5 if self.weight_type == "precision" else 1)

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are only the rounding error of the inputs."""
        spread = float(self.y.std())
        reach = 0 if self.design.levels else np.abs(self.x).max() / self.x.std() * spread
        return float(self.residuals @ self.residuals / self.n) ** 0.5 <= min(
            1e-14 * (np.abs(self.y).max() + reach), 1e-6 * spread
        )

    @cached_property
    def full_leverage(self) -> np.ndarray:
        """Rows with leverage 1, which the fit passes through whatever their response."""
        return self.leverage > FULL_LEVERAGE

    @cached_property
    def std_residuals(self) -> Floats:
        return self.even_residuals / (self.sigma * np.sqrt(np.where(self.full_leverage, np.nan, 1 - self.leverage)))

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.std_residuals**2 * self.leverage / (1 - self.leverage) / self.rank

    @cached_property
    def covariance(self) -> Floats:
        """With sampling weights, by linearization for rows drawn one by one."""
        if self.weight_type == "sampling":
            return self._sandwich((self.row_weights * self.residuals) ** 2) * self.n / (self.n - 1)
        return self.sigma**2 * self.unscaled_covariance

    @cached_property
    def robust_covariance(self) -> Floats | None:
        """HC3, which is undefined when a row has leverage 1."""
        if self.full_leverage.any():
            return None
        return self._sandwich((self.row_weights * self.residuals / (1 - self.leverage)) ** 2 / self.row_counts)

    def _sandwich(self, squares: Floats) -> Floats:
        rows, squares = self.design.distinct_rows(self.x), self.design.collect(self.x, squares)
        return self.unscaled_covariance @ ((rows.T * squares) @ rows) @ self.unscaled_covariance

    @property
    def coefficients(self) -> Floats:
        return self.design.contrasts @ self.parameters + self.y_mean * (np.arange(len(self.parameters)) == 0)

    def std_errors(self, covariance: Floats) -> Floats:
        """Of R's coefficients, from a covariance of the fitted parameters."""
        return np.sqrt(quadratic_forms(self.design.contrasts, covariance))

    def predict(self, x: Floats) -> Floats:
        """The fitted values at some x."""
        return self.design.at(x) @ self.parameters + self.y_mean

    def error_at(self, x: Floats) -> Floats:
        """The standard error of the fitted value at each x."""
        return np.sqrt(quadratic_forms(self.design.at(x), self.covariance))

    @property
    def surest_x(self) -> float:
        """Where the line's standard error is least. From there, its square grows with that of the distance."""
        return self.design.centre - self.design.scale * float(self.covariance[0, 1] / self.covariance[1, 1])

    def weight_at(self, x: Floats) -> Floats:
        """The precision of a new case."""
        return self.weights.at(self.x, x) if self.weights else np.ones(len(x))

    @cached_property
    def observations(self) -> NDArray[np.intp]:
        """Each observation's row, or that of evenly spread ones where there are very many."""
        drawn = min(self.size, max(self.n, MOST_OBSERVATIONS))
        return np.searchsorted(np.cumsum(self.row_counts), (np.arange(drawn) + 0.5) * self.size / drawn)

    def each(self, per_row: Floats) -> Floats:
        """A value for each observation."""
        return per_row[self.observations] if self.weight_type == "frequency" else per_row

    @cached_property
    def unweighted(self) -> "Model":
        """An ordinary fit with the same pattern in its residuals, for the checks that know no weights."""
        if self.is_ordinary:
            return self
        y = self.fitted + self.even_residuals * self.typical_sigma / self.sigma
        return fit_model(self.each(self.x), self.each(y), self.design.levels)


def fit_model(
    x: Floats, y: Floats, levels: int = 0, weights: Weights | None = None, through_zero: bool = False
) -> Model:
    """Least squares. With `levels`, x holds group numbers."""
    design, in_sums = Design.of(x, levels, through_zero), _in_sums(weights, len(x))
    y_mean = 0.0 if through_zero else float(np.average(y, weights=in_sums if weights else None))
    rows, centred, sizes = design.distinct_rows(x), y - y_mean, design.collect(x, in_sums)
    free = slice(through_zero, None)
    result = WLS(design.collect(x, in_sums * centred) / sizes, rows[:, free], sizes, hasconst=not through_zero).fit()
    parameters, unscaled = np.zeros(rows.shape[1]), np.zeros((rows.shape[1],) * 2)
    parameters[free], unscaled[free, free] = result.params, result.normalized_cov_params
    del result  # Its copies of the data are most of the memory that a large fit needs.
    # A slope that is zero but for rounding should not print as 1e-17.
    parameters[np.abs(parameters) < 1e-14 * np.abs(centred).max()] = 0
    residuals = centred - design.spread(x, rows @ parameters)
    leverage = design.spread(x, quadratic_forms(rows, unscaled))
    leverage *= 1 if weights and weights.type == "frequency" else in_sums
    return Model(design, x, y, y_mean, parameters, unscaled, residuals, np.minimum(leverage, 1, out=leverage), weights)


def refit_without(model: Model, unwanted: np.ndarray) -> Model | None:
    """None when the remaining rows cannot support the same model."""
    x, y, levels = model.x[~unwanted], model.y[~unwanted], model.design.levels
    if len(x) <= len(model.parameters) or np.ptp(x) == 0 or (levels and len(np.unique(x)) < levels):
        return None
    return fit_model(x, y, levels, model.weights and model.weights.take(~unwanted), model.design.through_zero)


def with_intercept(model: Model) -> Model:
    """The line that is free to miss zero."""
    return fit_model(model.x, model.y, 0, model.weights)


def _in_sums(weights: Weights | None, rows: int) -> Floats:
    """Sampling weights have no scale of their own, so they average 1."""
    if weights is None:
        return np.broadcast_to(1.0, rows)
    return weights.values / weights.values.mean() if weights.type == "sampling" else weights.values


def quadratic_forms(rows: Floats, matrix: NDArray[np.floating]) -> Floats:
    """Each row's r M r', such as its leverage or the variance of its fit."""
    return np.einsum("ij,ij->i", rows @ matrix, rows)
