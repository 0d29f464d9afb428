"""Does a curve fit the residuals better than chance would let it?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, TOO_FEW_ROWS, WORST_FIRST, Check, Rule
from slr_report.data.variable import Floats

# Size is the curve's distance from the line, as a share of the scatter around the curve.
RULE = Rule(notable=0.15, serious=0.25, enough_rows=10)
# Broken lines of more and more pieces, each with the rows that it needs.
PIECES = {4: 20, 9: 45, 18: 300}
Basis = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Curve:
    check: Check
    at: Callable[[Floats], Floats] = np.zeros_like
    terms: int = 0  # Beyond the line's two.


def broken_line(x: Floats, pieces: int) -> Basis:
    """Columns for a line that may bend at the quantiles of x."""
    knots = np.unique(np.quantile(x, np.linspace(0, 1, pieces + 1)))
    return lambda at: np.array([np.interp(at, knots, height) for height in np.eye(len(knots))]).T


def check_linearity(x: Floats, residuals: Floats, inflation: float = 1) -> Curve:
    """`inflation` says how far serial correlation overstates the evidence."""
    if len(np.unique(x)) < 3:
        return Curve(Check("unknown", "two_values"))
    if len(x) < FEWEST_ROWS:
        return Curve(TOO_FEW_ROWS)
    candidates = list(_candidates(x))
    curves = [_fit(x, residuals, basis, share, inflation) for basis, share in candidates]
    best = min(curves, key=lambda curve: (WORST_FIRST[curve.check.verdict], curve.check.p_value or 0))
    if not best.check.in_question:
        return Curve(best.check)
    # A parabola that takes in most of what was found is the plainer description.
    is_bend = (curves[0].check.size or 0) >= 0.6 * (best.check.size or 0) or _turns(best.at, x) < 2
    sags = np.diff(curves[0].at(np.array([x.min(), (x.min() + x.max()) / 2, x.max()])), 2)[0] > 0
    return replace(
        best, check=replace(best.check, reason=("bends_up" if sags else "bends_down") if is_bend else "wave")
    )


def _candidates(x: Floats) -> Iterator[tuple[Basis, float]]:
    """Each shape, and its share of the false alarms allowed. Simple bends are commonest, so they get most."""
    flexible = [pieces for pieces, rows in PIECES.items() if len(x) >= rows]
    yield (lambda at: np.vander(at, 3)), 0.6 if flexible else 1
    for pieces in flexible:
        yield broken_line(x, pieces), 0.4 / len(flexible)


def _fit(x: Floats, residuals: Floats, basis: Basis, share: float, inflation: float) -> Curve:
    columns = basis(x)
    line = np.linalg.qr(np.vander(x, 2))[0]
    bends, lengths, _ = np.linalg.svd(columns - line @ (line.T @ columns), full_matrices=False)
    bends = bends[:, lengths > 1e-7 * len(x) ** 0.5]
    terms, df = bends.shape[1], len(x) - 2 - bends.shape[1]
    if not terms:
        return Curve(RULE.weigh(0, 1, len(x), "bend"))
    effects = bends.T @ residuals
    left = residuals - bends @ effects
    variance = max(left @ left, 1e-24 * (residuals @ residuals)) / df
    # The lesser of the usual F and its HC2 form, so that the wide end of a funnel does not pass for a curve.
    room = 1 - (line**2).sum(axis=1) - (bends**2).sum(axis=1)
    spreads = np.where(room > 1e-6, left**2 / np.maximum(room, 1e-6), variance) + 1e-9 * variance
    robust = effects @ np.linalg.solve((bends.T * spreads) @ bends, effects)
    statistic = min(effects @ effects / variance, robust) / terms / max(inflation, 1)
    size = (max(effects @ effects / variance - terms, 0) / len(x)) ** 0.5
    check = RULE.weigh(size, min(1, special.fdtrc(terms, df, statistic) / share), len(x), "bend")
    return Curve(check, _evaluator(basis, columns, residuals), terms)


def _evaluator(basis: Basis, columns: Floats, residuals: Floats) -> Callable[[Floats], Floats]:
    weights = np.linalg.lstsq(columns, residuals)[0]
    block = 100_000  # Keeps the columns of ten million rows from being held at once.
    return lambda at: np.concatenate([basis(at[start : start + block]) @ weights for start in range(0, len(at), block)])


def _turns(curve: Callable[[Floats], Floats], x: Floats) -> int:
    """How many times the curve crosses the line, less one: a single bend crosses twice."""
    heights = curve(np.quantile(x, np.linspace(0, 1, 41)))
    signs = np.sign(heights[np.abs(heights) > 0.25 * np.abs(heights).max()])
    return int(np.count_nonzero(np.diff(signs))) - 1
