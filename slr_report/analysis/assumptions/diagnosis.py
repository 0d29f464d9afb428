"""All five verdicts, in an order that gives each fault to its root cause.

Wild rows are set aside before looking for a curve, the curve is taken out before measuring the
spread, and both are taken out before judging the residuals' shape.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_report.analysis.assumptions import independence
from slr_report.analysis.assumptions.linearity import Curve, check_linearity
from slr_report.analysis.assumptions.normality import RULE as NORMALITY_RULE
from slr_report.analysis.assumptions.normality import check_normality
from slr_report.analysis.assumptions.spread import RULE as SPREAD_RULE
from slr_report.analysis.assumptions.spread import check_group_spread, check_spread, local_spread
from slr_report.analysis.assumptions.verdict import SOME_EVIDENCE, Check, Rule
from slr_report.analysis.assumptions.wild_rows import find_wild_rows
from slr_report.analysis.model import Model, refit_without
from slr_report.analysis.serial import Sequence, variance_inflation
from slr_report.analysis.subsample import SHAPE_ROWS, subsample
from slr_report.data.variable import Floats

HINT_OF_CURVE = 0.1
CLEAR_PREFERENCE = 6  # In BIC.
STILL_WILD = 3.5  # Standard deviations, once another fault has been allowed for.
NOTHING_LEFT = Check("unknown", "nothing_left")


@dataclass(frozen=True)
class Diagnosis:
    linearity: Check
    equal_variance: Check
    normality: Check
    independence: Check | None  # None without an order.
    wild_rows: NDArray[np.intp] = field(repr=False)

    def revised(self, checks: Mapping[str, Any]) -> "Diagnosis":
        """With some checks replaced, by name."""
        return replace(self, **checks)


def diagnose(whole: Model, levels: tuple[str, ...], sequence: Sequence | None) -> Diagnosis:
    """The verdicts that the residuals can give, and the wild rows."""
    rows = subsample(whole.n)
    model = whole
    if whole.n > SHAPE_ROWS:
        model = refit_without(whole, ~np.isin(np.arange(whole.n), rows, kind="table")) or whole
        rows = rows if model is not whole else np.arange(whole.n)
    wild = find_wild_rows(model)
    without_wild = (refit_without(model, wild) if wild.any() else None) or model
    wild &= without_wild is not model
    trend = _Trend(whole, without_wild, sequence, rows[wild])
    curve = trend.curve()
    if wild.any() and curve.check.verdict != "not_met" and (curve.check.p_value or 1) < HINT_OF_CURVE:
        # The far end of a curve looks wild too. It counts as the curve when the other rows lean the same way.
        with_wild = _Trend(whole, model, sequence, rows[:0])
        if (full_curve := with_wild.curve()).check.verdict == "not_met":
            trend, curve, without_wild = with_wild, full_curve, model
    residuals = trend.residuals(model, curve)
    if curve.terms:
        # What was wild beside the line may be ordinary beside the curve.
        wild &= np.abs(residuals) > STILL_WILD * residuals[~wild].std()
    allowed = _which(curve=curve.terms, wild_rows=wild.any())
    judged = ~wild & ~model.full_leverage
    left = residuals[judged].std()
    # Rounding error is all that remains of Anscombe's parabola, and its shape means nothing.
    nothing_left = left < 0.05 * model.sigma and left <= 0.01 * model.y[judged].std()
    spread = NOTHING_LEFT if nothing_left else _spread(model.x[judged], residuals[judged], levels)
    serial = trend.independence(curve) if sequence else None
    memory = (serial.size or 0) if serial and serial.in_question else 0
    spread = discounted(
        spread, SPREAD_RULE, variance_inflation(0.75 * memory**2 * max(trend.x_correlation, 0)), model.n
    )
    normality, wild = _normality(model, residuals, wild, spread, nothing_left)
    if curve.check.verdict == "not_met" and normality.reason == "wild_rows":
        # They may be only where the fitted curve falls short of the real one.
        normality, wild = Check("unknown", "curve_first"), np.zeros_like(wild)
    if nothing_left and serial and (serial.verdict != "not_met" or left < 1e-9 * model.sigma):
        serial = NOTHING_LEFT
    normality = discounted(normality, NORMALITY_RULE, variance_inflation(memory**3), model.n)
    return Diagnosis(
        replace(curve.check, allowing_for=_which(wild_rows=without_wild is not model and not curve.terms)),
        replace(spread, allowing_for=allowed),
        replace(normality, allowing_for=_which(curve=curve.terms, spread=spread.in_question)),
        replace(serial, allowing_for=_which(curve=curve.terms)) if serial else None,
        rows[wild],
    )


def _which(**faults: object) -> tuple[str, ...]:
    return tuple(name for name, present in faults.items() if present)


class _Trend:
    """The mean's shape and serial correlation, judged together because each can pass for the other."""

    def __init__(
        self, whole: Model, without_wild: Model, sequence: Sequence | None, wild_rows: NDArray[np.intp]
    ) -> None:
        self.whole, self.without_wild, self.sequence, self.wild_rows = whole, without_wild, sequence, wild_rows
        self.x_correlation = sequence.autocorrelation(self._scaled(whole.x)) if sequence else 0.0

    def curve(self) -> Curve:
        without_wild = self.without_wild
        if without_wild.design.levels:
            return Curve(Check("met", "groups"))
        if self.whole.full_leverage.any():
            return Curve(Check("unknown", "one_far_row"))
        if without_wild.is_exact or (
            without_wild.sigma < 0.05 * self.whole.sigma and without_wild.sigma < 0.01 * without_wild.y.std()
        ):
            return Curve(Check("met", "no_sign"))
        x = self._scaled(without_wild.x)
        curve = check_linearity(x, without_wild.residuals)
        if not (curve.terms and self.sequence and self.x_correlation > 0):
            return curve
        correlation, p_value = self._correlation(curve)
        if correlation <= 0 or p_value >= SOME_EVIDENCE:
            correlation, p_value = self._correlation(Curve(curve.check))
            if p_value >= SOME_EVIDENCE or not self._wanders(curve, correlation):
                return curve
        # Correlated errors wander like a curve: they are worth this many times fewer independent rows.
        inflation = variance_inflation(correlation * self.x_correlation) * without_wild.n / self.whole.n
        again = check_linearity(x, without_wild.residuals, inflation)
        return again if again.terms else Curve(replace(again.check, verdict="unknown", reason="serial"))

    def _wanders(self, curve: Curve, correlation: float) -> bool:
        """A curve can swallow a drift whole. BIC says whether the drift alone is about as good an account."""
        assert self.sequence
        n = len(self.sequence.starts)
        for_curve = n * np.log((1 - max(correlation, 0) ** 2) / max(1 - curve.check.share, 1e-12))
        return bool(correlation > 0 and for_curve - (curve.terms - 1) * np.log(n) < CLEAR_PREFERENCE)

    def residuals(self, model: Model, curve: Curve) -> Floats:
        if model.design.levels:
            return model.y - self.without_wild.predict(np.arange(model.design.levels, dtype=float))[model.x.astype(int)]
        return model.y - self.without_wild.predict(model.x) - curve.at(self._scaled(model.x))

    def independence(self, curve: Curve) -> Check:
        assert self.sequence
        return independence.check_order(
            self.sequence, self._residuals_less_wild(curve), self.x_correlation, 2 + curve.terms
        )

    def _correlation(self, curve: Curve) -> tuple[float, float]:
        assert self.sequence
        return independence.serial_correlation(
            self.sequence, self._residuals_less_wild(curve), self.x_correlation, 2 + curve.terms
        )

    def _residuals_less_wild(self, curve: Curve) -> Floats:
        residuals = self.residuals(self.whole, curve)
        residuals[self.wild_rows] = 0
        return residuals

    def _scaled(self, x: Floats) -> Floats:
        return (x - self.without_wild.design.centre) / self.without_wild.design.scale


def discounted(check: Check, rule: Rule, inflation: float, rows: int) -> Check:
    """Weigh a departure again, where related rows overstate the evidence so many times."""
    if inflation == 1 or not (check.in_question and check.size and check.p_value):
        return check
    weighed = rule.weigh(check.size, check.p_value ** (1 / inflation), rows, check.reason)
    if not weighed.in_question and check.size >= rule.gross:
        weighed = replace(check, verdict="doubtful")
    return replace(weighed, detail=check.detail, allowing_for=check.allowing_for)


def _spread(x: Floats, residuals: Floats, levels: tuple[str, ...]) -> Check:
    if levels:
        return check_group_spread(x, residuals, levels)
    return check_spread(x, residuals)


def _normality(
    model: Model, residuals: Floats, wild: NDArray[np.bool_], spread: Check, nothing_left: bool
) -> tuple[Check, NDArray[np.bool_]]:
    """The verdict, and the wild rows if they alone are what is wrong."""
    free = ~model.full_leverage
    if nothing_left:
        return (Check("not_met", "wild_rows") if wild.any() else NOTHING_LEFT), wild
    if spread.in_question:
        x = (model.x - model.design.centre) / model.design.scale
        cap = np.abs(residuals[~wild]).max()
        residuals = residuals / local_spread(x, residuals.clip(-cap, cap), grouped=bool(model.design.levels))
        still_wild = np.abs(residuals) > STILL_WILD * residuals[~wild].std()
        wild = wild & still_wild[wild].any()
    check = check_normality(residuals[free])
    if wild.any() and check.in_question:
        rest = check_normality(residuals[free & ~wild])
        if rest.verdict != "not_met" or (rest.size or 0) < (check.size or 0) / 4:
            return replace(check, reason="wild_rows"), wild
    if check.in_question and not np.array_equal(residuals, model.residuals):
        # Adjusting may clear the residuals, but should not convict those that look normal as drawn.
        drawn = check_normality(model.residuals[free])
        check = drawn if not drawn.in_question or (drawn.verdict, check.verdict) == ("doubtful", "not_met") else check
    return check, np.zeros_like(wild)
