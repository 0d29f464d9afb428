"""A few rows that pull the line together, so that none looks influential alone."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.assumptions.diagnosis import diagnose
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test, critical_t
from slr_report.analysis.influence import MOST_LISTED, Flagged, describe_row
from slr_report.analysis.model import Model, refit_without
from slr_report.analysis.subsample import largest, subsample
from slr_report.data.variable import Floats

FEWEST_ROWS, ROWS_SEARCHED, STARTS, STEPS = 15, 1000, 10, 6
LARGEST_SHARE, GAP, FAR = 0.3, 1.6, 3.5
FEWEST_VALUES, ONE_SIDED, APART_IN_X = 8, 0.6, 0.1
LEAST_MOVE, LEAST_ERRORS_MOVED = 0.25, 2


@dataclass(frozen=True, kw_only=True, eq=False)
class OutlierGroup(Discovery):
    kind: ClassVar[Kind] = "outlier_group"
    count: int
    without: Test
    flagged: Flagged = field(repr=False)


def find_outlier_group(scene: Scene, plain: Model, linearity: Check, allowance: Allowance) -> OutlierGroup | None:
    """With the slope that the other rows give, by the answer's method. `plain` has any season taken out."""
    if (found := masked_rows(plain, linearity, scene.config.cooks_cutoff)) is None:
        return None
    (mask, rest), model = found, scene.model
    others = refit_without(model, mask)
    if others is None or (without := allowance.keeping(~mask).test(others, scene.config.against_zero())) is None:
        return None
    worst = largest(np.abs(model.y[mask] - rest.predict(model.x[mask])), MOST_LISTED)
    listed = tuple(describe_row(scene.sample, model, int(place)) for place in np.sort(np.flatnonzero(mask)[worst]))
    flagged = Flagged(int(mask.sum()), listed, mask, listed[:3])
    return OutlierGroup(rows=listed, rest=rest, count=flagged.count, without=without, flagged=flagged)


def masked_rows(model: Model, linearity: Check, cooks_cutoff: float) -> tuple[NDArray[np.bool_], Model] | None:
    """Rows beyond a clear gap, on one side of the line that the majority follow; and the fit without them."""
    if model.design.levels or model.n < FEWEST_ROWS or model.full_leverage.any():
        return None
    x, rows = (model.x - model.design.centre) / model.design.scale, subsample(model.n, ROWS_SEARCHED)
    if min(len(np.unique(values[rows])) for values in (x, model.y)) < FEWEST_VALUES:
        return None
    level, slope = least_trimmed_squares(x[rows], model.residuals[rows])
    mask = _beyond_a_gap(np.abs(model.residuals - level - slope * x))
    if mask.sum() < 2 or (rest := refit_without(model, mask)) is None or rest.is_exact:
        return None
    at = model.x[mask]
    misses = (model.y[mask] - rest.predict(at)) / np.hypot(rest.sigma, rest.error_at(at))
    slopes, error = (model.coefficients[1], rest.coefficients[1]), rest.std_errors(rest.covariance)[1]
    if (
        np.abs(misses).max() < critical_t(1 - LEVEL / model.n, rest.df)
        or np.abs(misses).min() < FAR
        or abs(np.sign(misses).mean()) < ONE_SIDED
        or np.ptp(slopes) < max(LEAST_MOVE * np.abs(slopes).max(), LEAST_ERRORS_MOVED * error)
        or (model.cooks_distance[mask] > cooks_cutoff).all()
    ):
        return None
    # The far end of a curve, a funnel or a long tail is not a group apart.
    adjoins = max(x[mask].min() - x[~mask].max(), x[~mask].min() - x[mask].max()) < APART_IN_X
    if linearity.in_question and adjoins and (1 - linearity.share) * model.sigma**2 < 2 * rest.sigma**2:
        return None
    checks = diagnose(rest, (), None)
    is_skewed = checks.normality.verdict == "not_met" and checks.normality.reason.startswith("skewed")
    return None if is_skewed or "not_met" in (checks.linearity.verdict, checks.equal_variance.verdict) else (mask, rest)


def least_trimmed_squares(x: Floats, y: Floats) -> tuple[float, float]:
    """The line that best fits its nearest half of the rows, by Rousseeuw and Van Driessen's concentration steps."""
    order = np.lexsort((y, x))
    x, y, half = x[order], y[order], (len(x) + 3) // 2
    first, second = np.array(list(combinations(np.linspace(0, len(x) - 1, STARTS + 2)[1:-1].astype(int), 2))).T
    slopes = (y[second] - y[first]) / np.maximum(x[second] - x[first], 1e-9)
    levels = y[first] - slopes * x[first]
    for _ in range(STEPS):
        nearest = np.argpartition(np.abs(y - levels[:, None] - slopes[:, None] * x), half - 1, axis=1)[:, :half]
        across, up = x[nearest], y[nearest]
        centred = across - across.mean(axis=1, keepdims=True)
        slopes = (centred * up).sum(axis=1) / np.maximum((centred**2).sum(axis=1), 1e-18)
        levels = up.mean(axis=1) - slopes * across.mean(axis=1)
    best = np.argmin(np.sum((up - levels[:, None] - slopes[:, None] * across) ** 2, axis=1))
    return float(levels[best]), float(slopes[best])


def _beyond_a_gap(distances: Floats) -> NDArray[np.bool_]:
    """The rows beyond the widest gap among the farthest, if it is wide."""
    tail = np.sort(distances)[-int(LARGEST_SHARE * len(distances)) - 1 :]
    gaps = tail[1:-1] / np.maximum(tail[:-2], 1e-300)
    return distances > (tail[gaps.argmax()] if gaps.max() >= GAP else np.inf)
