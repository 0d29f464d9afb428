"""Ranges for new cases that follow a curve, the spread and the skew, where the textbook's do not hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special
from scipy.interpolate import CubicSpline

from slr_report.analysis.inference import critical_t
from slr_report.analysis.model import FULL_LEVERAGE, Design, quadratic_forms
from slr_report.data.variable import Floats

Basis = Callable[[Floats], Floats]
Ranges = Callable[[Floats], Floats]  # From x to three rows: what to expect, and the two limits.
PIECES, ROWS_FOR_A_PIECE = (2, 3, 5, 8), 10
CLEAR_GAIN = 0.98  # A curve's squared error on rows left out, over the line's.
ROWS_FOR_A_BEND_IN_SPREAD, MOST_BENDS = 70, 5
LEAST_SPREAD, BORROWED_ROWS = 0.05, 2
FOLDS, PARTS, FEWEST_IN_A_PART = 10, 5, 15
BLOCK = 100_000


@dataclass(frozen=True)
class Shape:
    """What a range is to follow."""

    design: Design
    pieces: int | None = 0  # Of a spline in x; 0 for the line, or None to try several.
    spread: bool = False
    skew: bool = False
    log_x: bool = False
    log_y: bool = False
    in_ranks: bool = False


@dataclass(frozen=True)
class Coverage:
    """Of rows left out of the fit: in all, and in the part of x where it is least."""

    rows: int
    share: float
    least: float
    holds: bool
    has_parts: bool = False


def settled(shape: Shape, x: Floats, y: Floats, weights: Floats) -> Shape:
    """With the curve, if any, that best predicts each row from the others."""
    if shape.pieces is not None:
        return shape
    x, y, line = np.log(x) if shape.log_x else x, np.log(y) if shape.log_y else y, replace(shape, pieces=0)
    most = max(2, min(len(x) // ROWS_FOR_A_PIECE, len(np.unique(x)) // 2))
    curves = [replace(shape, pieces=n, in_ranks=ranks) for n in PIECES if n <= most for ranks in (False, True)]

    def error(one: Shape) -> float:
        _, residuals, leverage = _fit(_basis(one, x)(x), y, weights)
        return float(weights @ (residuals / (1 - leverage)) ** 2) / CLEAR_GAIN ** (one.pieces or 0)

    return min([line, *curves], key=error)


def fit_ranges(shape: Shape, x: Floats, y: Floats, weights: Floats, confidence: float) -> Ranges:
    """A centre, a local scale, and the quantiles of the residuals on that scale."""
    reach = y.min() - np.ptp(y), y.max() + np.ptp(y)
    x, y = np.log(x) if shape.log_x else x, np.log(y) if shape.log_y else y
    basis = _basis(shape, x)
    (estimates, inverse), residuals, leverage = _fit(basis(x), y, weights)
    residuals, free = residuals / np.sqrt(1 - leverage), leverage < FULL_LEVERAGE
    scale = _scale(shape, x[free], residuals[free], weights[free])
    sizes = residuals[free] / scale(x[free])
    spent = len(estimates) + shape.spread * _bends(len(x))
    low, high = _quantiles(sizes, weights[free], confidence, max(len(x) - spent, 1), shape.skew)

    def at(new: Floats) -> Floats:
        new = np.log(np.where(new > 0, new, np.nan)) if shape.log_x else new
        rows = basis(new)
        centre, local = rows @ estimates, scale(new)
        width = local * np.sqrt(1 + quadratic_forms(rows, inverse))
        found = np.array([centre, centre + low * width, centre + high * width])
        if shape.log_y:  # Duan's smearing turns a median into a mean.
            scales = np.linspace(scale(x).min(), scale(x).max(), 9)
            found[0] += np.interp(local, scales, special.logsumexp(np.outer(scales, sizes), 1) - np.log(len(sizes)))
        found = np.exp(found.clip(max=700)) if shape.log_y else found
        found[1:] = found.min(axis=0), found.max(axis=0)  # A few huge values can put the mean outside the range.
        # Between far-flung rows a spline or an exponential is free to swing wide of anything that was seen.
        return np.where((x.min() <= new) & (new <= x.max()), found.clip(*reach), found)

    return lambda new: np.hstack([at(new[start : start + BLOCK]) for start in range(0, max(len(new), 1), BLOCK)])


def folds(x: Floats, units: np.ndarray | None) -> Iterator[np.ndarray]:
    """Masks of the rows to leave out in turn: whole units, or else rows from all along x."""
    places = np.argsort(np.argsort(x, kind="stable")) if units is None else np.unique(units, return_inverse=True)[1]
    return (out for fold in range(FOLDS) if (out := places % FOLDS == fold).any() and not out.all())


def coverage_of(inside: np.ndarray, x: Floats, weights: Floats, confidence: float, is_grouped: bool) -> Coverage:
    """It holds unless it falls short by more than chance, and by enough to matter."""
    cuts = np.quantile(x, np.linspace(0, 1, max(1, min(PARTS, len(x) // FEWEST_IN_A_PART)) + 1)[1:-1])
    codes = x.astype(int) if is_grouped else np.searchsorted(cuts, x)
    parts = [part for code in np.unique(codes) if (part := codes == code).sum() >= FEWEST_IN_A_PART]
    shares = [(float(np.average(inside[part], weights=weights[part])), part.sum()) for part in (np.isfinite(x), *parts)]
    misses = (
        1 - share > 2 * (1 - confidence) and special.bdtr(round(share * n), n, confidence) < 0.05 / len(shares)
        for share, n in shares
    )
    return Coverage(len(x), shares[0][0], min(share for share, _ in shares), not any(misses), len(parts) > 1)


def _basis(shape: Shape, x: Floats) -> Basis:
    """A natural cubic spline, which goes on straight beyond the data, or level if it is in the ranks of x."""
    design = shape.design if shape.design.levels or shape.design.through_zero else Design.of(x, 0)
    place: Any = _ranks(x) if shape.in_ranks else lambda new: (new - design.centre) / design.scale
    knots = np.unique(np.quantile(place(x), np.linspace(0, 1, (shape.pieces or 1) + 1)))
    if len(knots) < 3:
        return design.at
    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")

    def columns(new: Floats) -> Floats:
        inside = (at := place(new)).clip(knots[0], knots[-1])
        return spline(inside) + (at - inside)[:, None] * spline(inside, 1)

    return columns


def _ranks(x: Floats) -> Callable[[Floats], Floats]:
    distinct, counts = np.unique(x, return_counts=True)
    return lambda new: np.interp(new, distinct, (np.cumsum(counts) - counts / 2) / len(x))


def _fit(columns: Floats, y: Floats, weights: Floats) -> tuple[Any, Floats, Floats]:
    """The estimates with their unscaled covariance, the residuals and the leverages."""
    inverse = np.linalg.pinv((columns.T * weights) @ columns, hermitian=True)
    estimates = inverse @ (columns.T @ (weights * y))
    leverage = weights * quadratic_forms(columns, inverse)
    return (estimates, inverse), y - columns @ estimates, np.minimum(leverage, FULL_LEVERAGE)


def _bends(rows: int) -> int:
    return min(MOST_BENDS, 1 + rows // ROWS_FOR_A_BEND_IN_SPREAD)


def _scale(shape: Shape, x: Floats, residuals: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    """The typical size of a residual: in each group, or along a broken line in the ranks of x."""
    sizes = np.abs(residuals)
    usual = max(float(np.average(sizes, weights=weights)), 1e-300)
    if not shape.spread:
        return lambda new: np.full(len(new), usual)
    if levels := shape.design.levels:
        totals, counts = (np.bincount(x.astype(int), values, levels) for values in (weights * sizes, weights))
        return lambda new: ((totals + BORROWED_ROWS * usual) / (counts + BORROWED_ROWS))[new.astype(int)]
    rank = _ranks(x)
    knots = np.linspace(rank(x).min(), rank(x).max(), _bends(len(x)) + 1)
    columns = np.array([np.interp(rank(x), knots, height) for height in np.eye(len(knots))]).T
    # Each height is first the mean of the sizes near it, and is then moved until the line runs through them.
    heights = (columns.T @ (weights * sizes) + BORROWED_ROWS * usual) / (columns.T @ weights + BORROWED_ROWS)
    for _ in range(3):
        ratios = sizes / (columns @ heights)
        heights *= (columns.T @ (weights * ratios) + BORROWED_ROWS) / (columns.T @ weights + BORROWED_ROWS)
    return lambda new: np.interp(rank(new), knots, np.maximum(heights, LEAST_SPREAD * usual))


def _quantiles(sizes: Floats, weights: Floats, confidence: float, df: int, skew: bool) -> tuple[float, float]:
    """A new case is as likely to take any rank among the old. With too few to reach a tail, t is the least."""
    margin = critical_t(confidence, df) * float(np.average(sizes**2, weights=weights)) ** 0.5
    tail, order = (1 - confidence) / 2, np.argsort(sizes)
    if not skew:
        return -margin, margin
    if (len(sizes) + 1) * tail < 1:
        return min(-margin, sizes.min()), max(margin, sizes.max())
    reached = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum() * len(sizes) + 0.5
    low, high = np.interp(np.array([tail, 1 - tail]) * (len(sizes) + 1), reached, sizes[order])
    return float(low), float(high)
