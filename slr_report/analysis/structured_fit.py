"""Least squares with terms for seasons, and with errors that are serial or clustered.

statsmodels has no REML for serial errors, and its cluster jackknife refits once for each cluster. Here both come from
cross-products of a sparse design, so time and memory grow only with the rows.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse, stats

from slr_report.analysis.autoregression import FEWEST_DF, estimate_memory, whitened
from slr_report.analysis.inference import Test, f_test, slope_test, wald
from slr_report.analysis.model import FULL_LEVERAGE, Model
from slr_report.analysis.timeline import Codes, Cycle
from slr_report.analysis.unequal_groups import varies_within
from slr_report.config.settings import Config
from slr_report.data.variable import Floats

if TYPE_CHECKING:
    from slr_report.analysis.allowance import Allowance


@dataclass(frozen=True, repr=False)
class SeasonEffects:
    steps: Floats  # By code, averaging zero. NaN for one that the data never saw.
    wave: Floats  # The sine's and the cosine's coefficients, or none.

    def at(self, cycle: Cycle) -> Floats:
        """For each of a cycle's rows."""
        smooth = sum(weight * column for weight, column in zip(self.wave, cycle.wave(), strict=True))
        return np.r_[self.steps, np.nan][np.minimum(cycle.codes, len(self.steps))] + smooth


def total_effect(effects: Iterable[SeasonEffects], cycles: Iterable[Cycle]) -> Floats:
    """Of all the seasons together, for each row."""
    return np.sum([one.at(cycle) for one, cycle in zip(effects, cycles, strict=True)], axis=0)


@dataclass(frozen=True)
class Estimate:
    test: Test
    intercept: float  # In an average season, and midway through any trend.
    sigma: float  # Of one row about the fit.
    memory: float | None = None  # The correlation between neighbouring errors.
    season_effects: tuple[SeasonEffects, ...] = field(default=(), repr=False)
    innovations: Floats | None = field(default=None, repr=False)  # What is left to pass for independent errors.
    weights: Floats | None = field(default=None, repr=False)  # Of each of those in the slope.


def fit_structured(allowance: "Allowance", model: Model, config: Config) -> Estimate | None:
    """None where the data cannot support it."""
    rows = np.arange(model.n) if allowance.rows is None else allowance.rows
    if allowance.within:
        rows = rows[varies_within(model.x[rows], allowance.clusters[0][rows])]
    if len(rows) < len(model.parameters) + FEWEST_DF:
        return None
    seasons, terms = [cycle.take(rows) for cycle in allowance.seasons], len(model.parameters) - 1
    raw = data = _columns(allowance, model, rows, seasons)
    df = residual_df = len(rows) - (data.shape[1] - 1)
    if allowance.within:
        members = indicators(allowance.clusters[0][rows])
        means = sparse.diags_array(1 / members.sum(axis=0)) @ (members.T @ data[:, 1:])
        data = sparse.hstack([data[:, :1], data[:, 1:] - members @ means], format="csr")
    if df < FEWEST_DF or np.linalg.cond((data.T @ data).toarray()) > 1e13:
        return None
    memory = None
    if allowance.steps is not None:
        gaps = np.diff(allowance.steps[rows])
        memory, df = estimate_memory(data, gaps)
        data = whitened(data, gaps, memory)

    design, squares = data[:, :-1], (data.T @ data).toarray()
    inverse = np.linalg.inv(squares[:-1, :-1])
    fitted = inverse @ squares[:-1, -1]
    left = data @ np.r_[-fitted, 1]
    covariance = inverse * (left @ left) / residual_df
    if allowance.clusters:
        # Summing over two kinds of cluster errs a little on the wide side, and can never go negative.
        covariance = sum(_jackknife(design, left, codes[rows], terms) for codes in allowance.clusters)
        df = min(_effective_count(codes[rows]) for codes in allowance.clusters) - 1
    elif allowance.robust:
        leverage = np.minimum(design.multiply(design @ inverse).sum(axis=1), FULL_LEVERAGE)
        covariance = inverse @ (design.T @ design.multiply((left / (1 - leverage))[:, None] ** 2)) @ inverse
    # A covariance from few clusters needs Hotelling's correction.
    test_df = df - (terms - 1) * bool(allowance.clusters)
    if not covariance[1, 1] > 0 or test_df < 1:
        return None

    unit, scale, tested = float(model.y.std()), model.design.scale, slice(1, 1 + terms)
    slope = float(unit * fitted[1] / scale)
    if terms == 1:
        test = slope_test(slope, float(unit * covariance[1, 1] ** 0.5 / scale), df, config)
    else:
        test = f_test(wald(fitted[tested], covariance[tested, tested]) * test_df / df, terms, test_df, config)
    errors, effects = unit * (raw @ np.r_[-fitted, 1]), list(_season_effects(seasons, unit * fitted[tested.stop :]))
    # Near a random walk the fit says nothing of the level, so the line is put through the middle of the data.
    level = model.y_mean + unit * fitted[0] + errors.mean() + sum(shift for _, shift in effects)
    return Estimate(
        test,
        float(level - slope * model.design.centre),
        float(errors.std() * (len(errors) / residual_df) ** 0.5),
        memory,
        tuple(effect for effect, _ in effects),
        left,
        design @ inverse[1],
    )


def indicators(codes: Codes) -> Any:
    """A sparse column for each code that occurs."""
    present = np.bincount(codes) > 0
    return sparse.csr_array((np.ones(len(codes)), (np.cumsum(present) - 1)[codes], np.arange(len(codes) + 1)))


def _columns(allowance: "Allowance", model: Model, rows: Codes, seasons: list[Cycle]) -> Any:
    """The constant, x or its groups, the seasons, any trend, and last of all y."""

    def full(values: Floats, place: Codes | None = None, width: int = 1) -> Any:
        place = np.zeros(len(rows), dtype=np.intp) if place is None else place
        return sparse.csr_array((values, place, np.arange(len(rows) + 1)), (len(rows), width))

    ones, x, levels = np.ones(len(rows)), model.x[rows], model.design.levels
    columns = [full(ones), full(ones, x.astype(int), levels)[:, 1:] if levels else full(model.design.at(x)[:, 1])]
    for cycle in seasons:
        columns += [indicators(cycle.codes)[:, 1:], *map(full, cycle.wave())]
    if allowance.trend is not None:
        columns.append(full(stats.zscore(allowance.trend[rows])))
    return sparse.hstack([*columns, full((model.y[rows] - model.y_mean) / model.y.std())], format="csr")


def _season_effects(seasons: list[Cycle], fitted: Floats) -> Iterator[tuple[SeasonEffects, float]]:
    """Each cycle's, and what centring them adds to the level."""
    for cycle in seasons:
        present = np.flatnonzero(np.bincount(cycle.codes))
        own, wave, fitted = np.split(fitted, [len(present) - 1, len(present) - 1 + 2 * (cycle.phase is not None)])
        steps, shift = np.full(present[-1] + 1, np.nan), float(own.sum() / len(present))
        steps[present] = np.r_[0, own] - shift
        yield SeasonEffects(steps, wave), shift


def _effective_count(codes: Codes) -> int:
    """Kish's: the number of clusters, or fewer if some are much the larger."""
    return round(len(codes) ** 2 / float(np.sum(np.bincount(codes) ** 2.0)))


def _jackknife(design: Any, left: Floats, codes: Codes, terms: int) -> Floats:
    """From leaving out each cluster in turn (CR3): for pairs, the paired t test. NaN if one cannot be spared."""
    members, width, needed = indicators(codes).T, design.shape[1], slice(1 + terms)
    own = np.stack([(members @ design.multiply(design[:, [column]])).toarray() for column in range(width)], axis=1)
    whole = own.sum(axis=0)
    rest = whole - own
    if (np.linalg.slogdet(rest[:, needed, needed])[1] < np.linalg.slogdet(whole[needed, needed])[1] - 20).any():
        return np.full((width, width), np.nan)
    scores = (members @ design.multiply(left[:, None])).toarray()
    # The ridge only lets a cluster take a whole season away with it.
    moves = np.linalg.solve(rest + 1e-13 * np.diag(np.diag(whole)), scores[:, :, None])[:, :, 0]
    return moves.T @ moves * (1 - 1 / len(moves))
