"""Points that form separate clouds."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special

from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test, slope_test
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.subsample import subsample
from slr_report.analysis.timeline import Codes
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.column import Column
from slr_report.data.variable import Floats

MOST_CLOUDS, FEWEST_ROWS, LEAST_SHARE, FEWEST_VALUES = 5, 10, 0.1, 6
ROWS_SEARCHED, DIRECTIONS = 2000, 12
SEPARATION = 4  # Between two clouds' centres, in their standard deviations. A uniform spread cut in two gives 3.5.
DEEPEST_VALLEY = 0.3
LEAST_EXPLAINED = 0.25
ROWS_FOR_A_VALUE, NEARLY_ALL = 5, 0.96


@dataclass(frozen=True, kw_only=True, eq=False)
class Clusters(Discovery):
    """`column` is set only for one that matches the clouds, but has too many values or is too like y to adjust for."""

    kind: ClassVar[Kind] = "clusters"
    groups: int
    within: Test
    codes: Codes = field(repr=False)


def find_clusters(scene: Scene, model: Model, left_by_curve: float) -> Clusters | None:
    """Clouds with near-empty space between them, which parallel lines fit better than one line or a curve does."""
    if model.design.levels or model.n < 3 * FEWEST_ROWS:
        return None
    x, codes, cloud = model.design.at(model.x)[:, 1], np.zeros(model.n, dtype=np.intp), 0
    while cloud <= codes.max() < MOST_CLOUDS - 1:
        members = np.flatnonzero(codes == cloud)
        far_side = _split(
            x[members], model.residuals[members], model.y[members], max(FEWEST_ROWS, LEAST_SHARE * model.n)
        )
        if far_side is None:
            cloud += 1
        else:
            codes[members[far_side]] = codes.max() + 1
    if not codes.any():
        return None
    within, count = fit_model(less_means(model.x, codes), less_means(model.y, codes)), int(codes.max()) + 1
    if within.is_exact or within.ss_error > model.ss_error * min(1 - LEAST_EXPLAINED, 1.15 * left_by_curve):
        return None
    slope, df = float(within.coefficients[1]), within.df - count + 1
    error = float(within.std_errors(within.covariance)[1]) * (within.df / df) ** 0.5
    return Clusters(
        column=next((column.name for column in scene.others if _tells_apart(scene, column, codes)), None),
        rest=fit_model(model.x, within.residuals + slope * model.x),
        groups=count,
        within=slope_test(slope, error, df, scene.config.against_zero()),
        codes=codes,
    )


def _tells_apart(scene: Scene, column: Column, clouds: Codes) -> bool:
    """Whether a column of a few values all but says which cloud each row is in."""
    values, clouds = pd.factorize(column.values.iloc[scene.rows], use_na_sentinel=False)[0], clouds[scene.rows]
    if values.max() >= len(values) / ROWS_FOR_A_VALUE:
        return False
    counts = np.bincount(values * MOST_CLOUDS + clouds, minlength=(values.max() + 1) * MOST_CLOUDS)
    return bool(counts.reshape(-1, MOST_CLOUDS).max(axis=1).sum() >= NEARLY_ALL * len(values))


def _split(x: Floats, residuals: Floats, y: Floats, fewest: float) -> np.ndarray | None:
    """Look from each direction for the best cut in two, and keep it if it runs through a valley."""
    rows = subsample(len(x), ROWS_SEARCHED)
    n, least = len(rows), int(np.ceil(fewest * len(rows) / len(x)))
    if n < 2 * least + 1 or not (x.std() and residuals.std()):
        return None
    points = np.array([x / x.std(), residuals / residuals.std()])
    angles = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    directions = np.array([np.cos(angles), np.sin(angles)]).T
    views = np.sort(directions @ points[:, rows], axis=1)
    views -= (centres := views.mean(axis=1))[:, None]
    sizes = np.arange(least, n - least + 1)
    between = np.cumsum(views, axis=1)[:, sizes - 1] ** 2 * n / (sizes * (n - sizes))
    shares = between / np.maximum((views**2).sum(axis=1, keepdims=True), 1e-300)
    best, place = np.unravel_index(shares.argmax(), shares.shape)
    view, size = views[best], sizes[place]
    low, high = view[:size], view[size:]
    if (distance := high.mean() - low.mean()) < SEPARATION * ((low.var() + high.var()) / 2) ** 0.5:
        return None
    middles = np.linspace(low.mean(), high.mean(), 9)
    counts = (np.abs(view - middles[:, None]) < distance / 6).sum(axis=1)
    lowest = 2 + counts[2:-2].argmin()
    valley, peak = counts[lowest], min(counts[:lowest].max(), counts[lowest:].max())
    if valley > DEEPEST_VALLEY * peak or special.bdtr(valley, valley + peak, 0.5) > LEVEL / 5:
        return None
    far_side = directions[best] @ points > centres[best] + middles[lowest]
    # Values that can only be whole numbers, or that were set by design, are not clouds.
    sides = (values[rows][far_side[rows] == side] for side in (True, False) for values in (x, y))
    return far_side if min(len(np.unique(values)) for values in sides) >= FEWEST_VALUES else None
