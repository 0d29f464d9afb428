"""Curves that figures draw: the smoother and the Q-Q plot with its envelope."""

import numpy as np
from scipy import special
from statsmodels.nonparametric.smoothers_lowess import lowess

from slr_report.analysis.assumptions.normality import normal_scores
from slr_report.analysis.subsample import subsample
from slr_report.data.variable import Floats

SMOOTHER_ROWS = 5000
SMOOTHER_MIN_ROWS = 10
QQ_POINTS = 400


def smooth(x: Floats, y: Floats, wavy: bool = False) -> tuple[Floats, Floats] | None:
    """LOESS, or None where x has too few values for a local line to mean anything."""
    rows = subsample(len(x), SMOOTHER_ROWS)
    rows = rows[np.isfinite(y[rows])]
    x, y, span = x[rows], y[rows], 0.25 if wavy else 0.75
    counts = np.unique(x, return_counts=True)[1]
    if len(x) < SMOOTHER_MIN_ROWS or len(counts) < 5 or counts.max() > len(x) / 2:
        return None
    span = min(1, max(span, 3.1 * counts.max() / len(x)))  # Each window must hold more than one value of x.
    grid = np.unique(np.quantile(x, np.linspace(0, 1, 41)))
    with np.errstate(all="ignore"):
        heights = lowess(y - y.mean(), (x - grid[0]) / np.ptp(x), span, it=0, xvals=(grid - grid[0]) / np.ptp(x))
    return grid, heights + y.mean()


def quantile_plot(std_residuals: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Normal scores, the sorted residuals, and a pointwise 95% envelope. Large samples keep both tails whole."""
    ordered = np.sort(std_residuals[~np.isnan(std_residuals)])
    n = len(ordered)
    ranks = np.arange(1, n + 1)
    if n > QQ_POINTS:
        evenly = n * special.ndtr(normal_scores(n, np.array([n])) * np.linspace(-1, 1, QQ_POINTS))
        ranks = np.unique(np.r_[1:21, n - 19 : n + 1, np.ceil(evenly).clip(1, n)]).astype(int)
    low, high = (special.ndtri(special.betaincinv(ranks, n + 1 - ranks, tail)) for tail in (0.025, 0.975))
    return normal_scores(n, ranks.astype(float)), ordered[ranks - 1], low, high
