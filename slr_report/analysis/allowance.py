"""Least squares that allows for structure among the rows: seasons, serial correlation and clusters.

statsmodels has no REML for serial errors, and its cluster jackknife refits once for each cluster. Here both come from
cross-products of a sparse design, so time and memory grow only with the rows.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, stats

from slr_report.analysis.inference import Test, f_test, main_test, slope_test, wald
from slr_report.analysis.model import FULL_LEVERAGE, Model
from slr_report.analysis.timeline import Codes
from slr_report.analysis.unequal_groups import test_across_units, welch_test
from slr_report.config.settings import Config
from slr_report.data.variable import Floats

Method = Literal["textbook", "robust", "welch", "seasonal", "serial", "clustered", "blocked"]
MOST_MEMORY = 0.99999
FEWEST_DF = 2
FEW_ROWS = 50  # Below this, HC3 intervals on the usual degrees of freedom are too narrow.


@dataclass(frozen=True)
class Estimate:
    test: Test
    intercept: float  # In an average season, and midway through any trend.
    sigma: float  # Of one row about the fit.
    memory: float | None = None  # The correlation between neighbouring errors.
    season_effects: tuple[Floats, ...] = field(default=(), repr=False)
    innovations: Floats | None = field(default=None, repr=False)  # What is left to pass for independent errors.
    weights: Floats | None = field(default=None, repr=False)  # Of each of those in the slope.


@dataclass(frozen=True, repr=False)
class Allowance:
    """What a fit is to allow for. With nothing set, it is the textbook's."""

    rows: NDArray[np.intp] | None = None  # Those that have a time, earliest first.
    seasons: tuple[Codes, ...] = ()
    trend: Floats | None = None  # Each row's time, where x and y both follow it.
    steps: NDArray[np.intp] | None = None  # Each row's time in whole periods, if each error follows the one before.
    clusters: Codes | None = None
    are_units: bool = False  # The clusters, as against stretches of time.
    robust: bool = False

    @property
    def serial(self) -> bool:
        return self.steps is not None

    @property
    def is_plain(self) -> bool:
        return not (self.seasons or self.serial or self.clusters is not None)

    def method(self, model: Model) -> Method:
        """The name of the fit that it gives."""
        many_groups = model.design.levels > 2
        if self.is_plain:
            return "textbook" if not self.robust else "welch" if many_groups else "robust"
        if self.serial:
            return "serial"
        return "seasonal" if self.clusters is None else "clustered" if self.are_units else "blocked"

    def keeping(self, kept: NDArray[np.bool_]) -> "Allowance":
        """For a model of some of the rows."""
        return replace(
            self,
            rows=None if self.rows is None else (np.cumsum(kept) - 1)[self.rows[kept[self.rows]]],
            seasons=tuple(codes[kept] for codes in self.seasons),
            trend=None if self.trend is None else self.trend[kept],
            steps=None if self.steps is None else self.steps[kept],
            clusters=None if self.clusters is None else self.clusters[kept],
        )

    def estimate(self, model: Model, config: Config) -> Estimate | None:
        """None where the data cannot support it, as when one cluster holds all the variation in x."""
        many_groups, test = model.design.levels > 2, None
        if many_groups and self.clusters is not None and self.are_units:
            test = test_across_units(model, self.clusters, config)
        elif not self.is_plain:
            return _Fit(self, model).estimate(config)
        elif not self.robust:
            test = main_test(model, config)
        elif many_groups:
            test = welch_test(model, config)
        elif model.robust_covariance is not None:
            error = float(model.std_errors(model.robust_covariance)[1])
            df = min(model.df, max(FEWEST_DF, round(rows_that_count(model)))) if model.n < FEW_ROWS else model.df
            test = slope_test(float(model.coefficients[1]), error, df, config)
        return Estimate(test, float(model.coefficients[0]), model.sigma) if test else None

    def test(self, model: Model, config: Config) -> Test | None:
        """The test alone."""
        estimate = self.estimate(model, config)
        return estimate.test if estimate else None


def rows_that_count(model: Model) -> float:
    """Satterthwaite's degrees of freedom for a robust slope, which are few if a few far values of x decide it."""
    squares = ((model.x - model.x.mean()) / model.design.scale) ** 2
    return float(squares.sum() ** 2 / (squares @ squares))


def indicators(codes: Codes) -> Any:
    """A sparse column for each code that occurs."""
    present = np.bincount(codes) > 0
    return sparse.csr_array((np.ones(len(codes)), (np.cumsum(present) - 1)[codes], np.arange(len(codes) + 1)))


def _as_sparse(columns: Any) -> Any:
    """One full column is wrapped as it stands, which is far quicker than searching it for zeros."""
    if sparse.issparse(columns):
        return columns
    return sparse.csr_array((columns.ravel(), np.zeros(len(columns), dtype=np.intp), np.arange(len(columns) + 1)))


class _Fit:
    """Columns: the constant, x or its groups, the seasons, any trend, and last of all y."""

    def __init__(self, allowance: Allowance, model: Model) -> None:
        self.allowance, self.model = allowance, model
        self.rows = rows = np.arange(model.n) if allowance.rows is None else allowance.rows
        x = model.x[rows]
        terms = indicators(x.astype(int))[:, 1:] if model.design.levels else model.design.at(x)[:, 1:]
        seasons = [indicators(codes[rows])[:, 1:] for codes in allowance.seasons]
        self.y = (model.y[rows] - model.y_mean) / model.y.std()
        trend = [] if allowance.trend is None else [stats.zscore(allowance.trend[rows])[:, None]]
        columns = [np.ones((len(rows), 1)), terms, *seasons, *trend, self.y[:, None]]
        self.data = sparse.hstack([_as_sparse(column) for column in columns], format="csr")
        self.tested, self.df = slice(1, 1 + terms.shape[1]), len(rows) - (self.data.shape[1] - 1)
        self.squares = (self.data.T @ self.data).toarray()

    def estimate(self, config: Config) -> Estimate | None:
        allowance, model = self.allowance, self.model
        lacks_a_group = self.tested.stop != len(model.parameters)
        if self.df < FEWEST_DF or lacks_a_group or np.linalg.cond(self.squares) > 1e13:
            return None
        memory, df = self._memory() if allowance.serial else (0.0, self.df)
        data = self._whitened(memory) if memory else self.data
        design, squares = data[:, :-1], (data.T @ data).toarray()
        inverse = np.linalg.inv(squares[:-1, :-1])
        fitted = inverse @ squares[:-1, -1]
        left = data @ np.r_[-fitted, 1]
        covariance: Floats | None = inverse * (left @ left) / self.df
        if allowance.clusters is not None:
            members = indicators(allowance.clusters[self.rows]).T
            covariance, df = _jackknife(design, left, members, self.tested), members.shape[0] - 1
        elif allowance.robust:
            leverage = np.minimum(design.multiply(design @ inverse).sum(axis=1), FULL_LEVERAGE)
            covariance = inverse @ (design.T @ design.multiply((left / (1 - leverage))[:, None] ** 2)) @ inverse
        if covariance is None or not covariance[1, 1] > 0:
            return None
        unit = float(model.y.std())
        effects, covariance = unit * fitted[self.tested], unit**2 * covariance[self.tested, self.tested]
        slope, scale = float(effects[0]), model.design.scale
        if len(effects) == 1:
            test = slope_test(slope / scale, float(covariance[0, 0]) ** 0.5 / scale, df, config)
        else:
            # A covariance from few clusters needs Hotelling's correction.
            left_df = df - (len(effects) - 1) * (allowance.clusters is not None)
            if left_df < 1:
                return None
            test = f_test(wald(effects, covariance) * left_df / df, len(effects), left_df, config)
        errors = unit * (self.data @ np.r_[-fitted, 1])
        seasons = self._season_effects(unit * fitted[self.tested.stop :])
        # Near a random walk the fit says nothing of the level, so the line is put through the middle of the data.
        level = model.y_mean + unit * fitted[0] + errors.mean() + sum(np.nanmean(effect) for effect in seasons)
        return Estimate(
            test,
            float(level - slope * model.design.centre / scale),
            float(errors.std() * (len(errors) / self.df) ** 0.5),
            memory if allowance.serial else None,
            tuple(effect - np.nanmean(effect) for effect in seasons),
            left,
            design @ inverse[1],
        )

    def _season_effects(self, fitted: Floats) -> list[Floats]:
        """By code, from the first that occurs. NaN for those that do not."""
        effects = []
        for codes in self.allowance.seasons:
            present = np.flatnonzero(np.bincount(codes[self.rows]))
            effects.append(np.full(present[-1] + 1, np.nan))
            effects[-1][present], fitted = np.r_[0, fitted[: len(present) - 1]], fitted[len(present) - 1 :]
        return effects

    @cached_property
    def _gaps(self) -> NDArray[np.intp]:
        assert self.allowance.steps is not None
        return np.diff(self.allowance.steps[self.rows])

    def _whitened(self, memory: float) -> Any:
        """Prais and Winsten's transformation. Across a gap, an error has longer to fade."""
        kept = memory**self._gaps
        scale = np.sqrt((1 - memory**2) / (1 - np.r_[0, kept] ** 2))
        return sparse.diags_array([scale, -kept * scale[1:]], offsets=[0, -1], format="csr") @ self.data

    def _memory(self) -> tuple[float, int]:
        """The correlation by REML, and Satterthwaite's degrees of freedom, which allow for its being estimated."""
        gaps, counts = np.unique(self._gaps, return_counts=True)
        first, sums = self.data[[0]].toarray(), []
        for gap in gaps:
            places = np.flatnonzero(self._gaps == gap)
            before = self.data[places]
            both = sparse.hstack([self.data[places + 1] - before, before], format="csr")
            sums.append((both.T @ both).toarray())
        moments = np.reshape(sums, (len(gaps), 2, len(self.squares), 2, len(self.squares)))

        def root(memory: float) -> Floats:
            kept = memory**gaps
            weights = np.array([np.ones(len(gaps)), 1 - kept]) / np.sqrt(1 - kept**2)
            squares = (1 - memory**2) * (first.T @ first + np.einsum("ag,gaibj,bg->ij", weights, moments, weights))
            return np.linalg.cholesky(squares + 1e-13 * np.diag(np.diag(squares)))

        def deviance(angle: float) -> float:
            memory = np.tanh(angle)
            logs = 2 * np.log(np.diag(root(memory)))
            scales = counts @ np.log(1 - memory ** (2 * gaps)) - len(self.rows) * np.log(1 - memory**2)
            return float(self.df * logs[-1] + logs[:-1].sum() + scales)

        def log_variance(memory: float) -> float:
            lower = root(float(np.clip(memory, -MOST_MEMORY, MOST_MEMORY)))
            return float(np.log(np.sum(np.linalg.inv(lower[:-1, :-1])[:, 1] ** 2) * lower[-1, -1] ** 2))

        bound = np.arctanh(MOST_MEMORY)
        # With gaps there can be a second minimum, so a coarse look comes first.
        start = min(np.linspace(1 - bound, bound - 1, 11), key=deviance)
        best = optimize.minimize_scalar(deviance, bounds=(start - 1, start + 1), options={"xatol": 1e-8})
        memory = round(float(np.tanh(best.x)), 5)  # As the scripts print it.
        doubt = ((1 - memory**2) / len(self.rows)) ** 0.5
        swing = (log_variance(memory + doubt) - log_variance(memory - doubt)) / 2
        return memory, max(FEWEST_DF, round(2 / (swing**2 + 2 / self.df)))


def _jackknife(design: Any, left: Floats, members: Any, tested: slice) -> Floats | None:
    """From leaving out each cluster in turn (CR3). For pairs, this gives the paired t test exactly."""
    count, width = members.shape[0], design.shape[1]
    own = np.stack([(members @ design.multiply(design[:, [column]])).toarray() for column in range(width)], axis=1)
    whole = own.sum(axis=0)
    rest, needed = whole - own, slice(tested.stop)
    if (
        count < 2
        or (np.linalg.slogdet(rest[:, needed, needed])[1] < np.linalg.slogdet(whole[needed, needed])[1] - 20).any()
    ):
        return None
    scores = (members @ design.multiply(left[:, None])).toarray()
    # The ridge only lets a cluster take a whole season away with it.
    moves = np.linalg.solve(rest + 1e-13 * np.diag(np.diag(whole)), scores[:, :, None])[:, :, 0]
    return moves.T @ moves * (count - 1) / count
