"""The interval for r, Spearman's correlation, and slopes in standard deviations."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from slr_report.analysis.model import Model
from slr_report.analysis.subsample import subsample
from slr_report.data.variable import Floats

MOST_RANKED = 200_000


@dataclass(frozen=True)
class Association:
    r_conf_low: float | None = None
    r_conf_high: float | None = None
    spearman: float | None = None


def association_of(model: Model, r: float | None, confidence: float, is_independent: bool) -> Association:
    """Fisher's interval, which needs independent observations. Neither figure has a form for other weights."""
    if r is None or model.weight_type in ("precision", "sampling"):
        return Association()
    rows = subsample(model.n, MOST_RANKED)
    counts = model.row_counts[rows]
    squares = np.cov(_ranks(model.x[rows], counts), _ranks(model.y[rows], counts), aweights=counts)
    spearman = float(squares[0, 1] / (squares[0, 0] * squares[1, 1]) ** 0.5) if np.diag(squares).all() else None
    if model.size < 4 or not is_independent or abs(r) >= 1:
        return Association(spearman=spearman)
    margin = special.ndtri((1 + confidence) / 2) / (model.size - 3) ** 0.5
    low, high = np.tanh(np.arctanh(r) + np.array([-margin, margin])).tolist()
    return Association(low, high, spearman)


def spread_ratios(model: Model) -> list[float]:
    """For each slope, what standardizes it: the standard deviation of its column over that of y."""
    weights = model.row_weights / model.row_weights.sum()

    def variance(values: Floats) -> float:
        return float(weights @ (values - weights @ values) ** 2)

    shares = model.design.collect(model.x, weights)[1:]
    variances = shares * (1 - shares) if model.design.levels else np.array([variance(model.x)])
    return np.sqrt(variances / variance(model.y)).tolist()


def _ranks(values: Floats, counts: Floats) -> Floats:
    which = np.unique(values, return_inverse=True)[1]
    tied = np.bincount(which, counts)
    return (np.cumsum(tied) - tied / 2)[which]
