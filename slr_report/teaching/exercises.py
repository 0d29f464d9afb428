"""The cases that the questions on prediction and leverage ask about."""

import math
from dataclasses import dataclass, replace

import numpy as np

from slr_report.analysis.describe import Summary
from slr_report.analysis.findings import Findings
from slr_report.analysis.influence import Row, describe_row
from slr_report.analysis.prediction import Prediction, default_cases, predict, round_value
from slr_report.data.sample import Case, Sample


@dataclass(frozen=True)
class Exercises:
    inside: Prediction
    outside: Prediction | None
    known: Prediction
    out_of_scope: Prediction | None
    furthest: Row  # From the mean of x.
    high_leverage: float  # Twice the average.

    @property
    def has_high_leverage(self) -> bool:
        return self.furthest.leverage > self.high_leverage


def choose_exercises(findings: Findings) -> Exercises:
    """The config's own cases where it has one of the kind, and otherwise one made from the data."""
    sample, x, asked = findings.sample, findings.x, findings.predictions

    def made(case: Case) -> Prediction:
        return predict(sample, findings.model, [case], findings.config.confidence)[0]

    in_scope = [found for found in asked if not (found.case.out_of_scope or found.case.filtered_out)]
    inside = [found for found in in_scope if not found.extrapolation and found.residual is None]
    if not sample.cases or not inside:
        defaults = default_cases(sample, x)
        inside = [made(defaults[len(defaults) // 2])]
    outside = [found for found in in_scope if found.extrapolation]
    if not (outside or sample.predictor.levels):
        far, (low, high) = _beyond_the_data(sample, x), sample.predictor.likely_limits(sample.x)
        outside = [replace(made(Case(far)), impossible_x=not low <= far <= high)]
    position = int(np.argmin(np.abs(sample.x - x.upper_quartile)))
    row = Case(float(sample.x[position]), sample.label(position), float(sample.y[position]), int(sample.rows[position]))
    known = next((found for found in in_scope if found.residual is not None), None) or made(row)
    beyond = next((found for found in asked if found.case.out_of_scope), None)
    model = findings.model
    furthest = describe_row(sample, model, int(np.argmax(model.leverage)))
    return Exercises(inside[0], outside[0] if outside else None, known, beyond, furthest, 2 * model.rank / model.n)


def _beyond_the_data(sample: Sample, x: Summary) -> float:
    """Well above them, unless only a nearer or a lower value is possible."""
    span, (low, high) = x.maximum - x.minimum, sample.predictor.likely_limits(sample.x)
    whole, above, below = bool((sample.x[:1000] % 1 == 0).all()), high - x.maximum, x.minimum - low
    if above >= span or max(above, below) < span / 5:
        return round_value(sample.predictor, x.maximum + span, span / 2, whole, x.maximum, math.inf)
    reach = min(0.8 * max(above, below), span)
    target = x.maximum + reach if above >= below else x.minimum - reach
    return round_value(sample.predictor, target, reach / 2, whole, low, high)
