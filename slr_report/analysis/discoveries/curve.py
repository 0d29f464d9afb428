"""A relationship that no line describes: the curve, and where it rises, turns or levels off."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from scipy.interpolate import CubicSpline

from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.model import Model
from slr_report.analysis.subsample import subsample
from slr_report.data.variable import Floats

GROSS_CURVE = 0.4  # Below this, mending the curve would cut the typical error by under 7%.
VISIBLE, VISIBLE_IN_A_DRIFT, MARKED = 0.02, 0.08, 0.1  # What the curve adds to r².
MOST_OF_A_DRIFT = 0.65  # Of what the line leaves. A spline can follow less than this of any wandering series.
LEFT_OUT = 0.97  # Its squared error on rows left out in turn, over the line's.
PIECES, ROWS_FOR_A_PIECE, POINTS = (2, 3, 4, 5, 7, 10, 14), 5, 121
LEAST_TURN, LEVEL_PACE, LEVEL_SPAN = 0.15, 0.2, 0.2
Move = Literal["rises", "falls", "level"]


@dataclass(frozen=True)
class Stretch:
    move: Move
    x: float  # Where it ends, on the model's scale.
    y: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Curve(Discovery):
    kind: ClassVar[Kind] = "curve"
    pieces: int
    r_squared: float
    is_marked: bool  # As against a line that is a fair first account.
    stretches: tuple[Stretch, ...]
    pace: Literal["quickens", "slows", "uneven"]  # Of a curve that goes one way throughout.
    grid: Floats = field(repr=False)
    heights: Floats = field(repr=False)


def is_gross(linearity: Check) -> bool:
    """Whether the line misses a curve by much, beside the scatter."""
    return linearity.verdict == "not_met" and (linearity.size or 0) >= GROSS_CURVE


def find_curve(model: Model, linearity: Check, drifts: bool) -> Curve | None:
    """A natural cubic spline with knots at the quantiles of x, and as many pieces as BIC favours."""
    if not linearity.in_question or (linearity.p_value or 0) >= LEVEL or linearity.reason == "explained":
        return None
    rows = subsample(model.n)
    x, y = model.design.at(model.x[rows])[:, 1], model.y[rows]
    most = max(2, min(len(x) // ROWS_FOR_A_PIECE, len(np.unique(x)) // 2))
    fits = [fit for pieces in PIECES if pieces <= most and (fit := _spline(x, y, pieces))]
    if not fits:
        return None
    spline, left = min(fits, key=lambda fit: len(x) * np.log(fit[1]) + len(fit[0].x) * np.log(len(x)))
    gain, by_line = (model.residuals[rows].var() - left) / y.var(), 1 - model.residuals[rows].var() / y.var()
    # A slight curve matters only where the line explains still less.
    if gain < max(VISIBLE_IN_A_DRIFT if drifts else VISIBLE, 0 if is_gross(linearity) else by_line):
        return None
    if drifts and gain < MOST_OF_A_DRIFT * (1 - by_line):
        return None
    # A spline is free to swing between far-flung rows, so the words and the figure keep to where there are data.
    worded = np.unique(np.quantile(x, np.linspace(0.005, 0.995, POINTS)))
    grid = np.union1d(worded, np.linspace(worded[0], worded[-1], POINTS))
    heights, to_model = spline(worded), lambda at: at * model.design.scale + model.design.centre
    stretches = _stretches(
        worded, heights, max(LEAST_TURN * np.ptp(heights), 3 * (left * len(spline.x) / len(x)) ** 0.5)
    )
    first, middle, last = np.abs(np.diff(spline(np.linspace(worded[0], worded[-1], 4))))
    return Curve(
        pieces=len(spline.x) - 1,
        r_squared=float(1 - left / y.var()),
        is_marked=bool(gain >= min(MARKED, by_line)),
        stretches=tuple(Stretch(move, float(to_model(worded[end])), float(heights[end])) for move, end in stretches),
        pace="quickens" if first < middle < last else "slows" if first > middle > last else "uneven",
        grid=to_model(grid),
        heights=spline(grid),
    )


def _spline(x: Floats, y: Floats, pieces: int) -> tuple[CubicSpline, float] | None:
    """The fit, and the variance that it leaves. None if it beats the line only by bending to a row or two."""
    knots = np.unique(np.quantile(x, np.linspace(0, 1, pieces + 1)))
    if len(knots) < 3:
        knots = np.quantile(np.unique(x), [0, 0.5, 1])
    columns = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x)
    if _error_left_out(columns, y) > LEFT_OUT * _error_left_out(np.vander(x, 2), y):
        return None
    heights = np.linalg.lstsq(columns, y)[0]
    return CubicSpline(knots, heights, bc_type="natural"), max(float(np.var(y - columns @ heights)), 1e-12 * y.var())


def _error_left_out(columns: Floats, y: Floats) -> float:
    basis = np.linalg.qr(columns)[0]
    return float(np.sum(((y - basis @ (basis.T @ y)) / np.maximum(1 - (basis**2).sum(axis=1), 1e-9)) ** 2))


def _stretches(x: Floats, heights: Floats, least: float) -> list[tuple[Move, int]]:
    """Each rise or fall of at least `least`, with the place where it ends; and a level start or finish."""
    ends, direction = list[int](), 0
    for place in range(1, len(x)):
        if not direction:
            rise, fall = heights[place] - heights[:place].min(), heights[:place].max() - heights[place]
            direction = int(np.sign(rise - fall)) if max(rise, fall) >= least else 0
            ends += [place] * abs(direction)
        elif (change := (heights[place] - heights[ends[-1]]) * direction) > 0:
            ends[-1] = place
        elif change <= -least:
            ends, direction = [*ends, place], -direction
    if not ends:
        return [("level", len(x) - 1)]
    moves: list[tuple[Move, int]] = [
        ("rises" if direction * (-1) ** (len(ends) - 1 - turn) > 0 else "falls", end) for turn, end in enumerate(ends)
    ]
    start = _level_run(x[: ends[0] + 1], heights[: ends[0] + 1], np.ptp(x))
    since = ends[-2] if len(ends) > 1 else start
    finish = _level_run(x[since:][::-1], heights[since:][::-1], np.ptp(x))
    moves[-1] = (moves[-1][0], len(x) - 1 - finish)
    if start:
        moves.insert(0, ("level", start))
    return [*moves, ("level", len(x) - 1)] if finish else moves


def _level_run(x: Floats, heights: Floats, span: float) -> int:
    """How far from their start some heights stay nearly level, or 0 if that is not far."""
    moved, gone = np.maximum.accumulate(np.abs(heights - heights[0])), np.abs(x - x[0])
    end = max(int(np.argmax(moved > 0.1 * np.ptp(heights))) - 1, 0)
    pace_after = (moved[-1] - moved[end]) / max(gone[-1] - gone[end], 1e-12)
    return end if gone[end] >= LEVEL_SPAN * span and moved[end] <= LEVEL_PACE * pace_after * gone[end] else 0
