"""The cases that the questions on prediction ask about."""

import math
from dataclasses import dataclass

import numpy as np

from slr_report.analysis.findings import Findings
from slr_report.analysis.prediction import Prediction, default_cases, predict, round_value
from slr_report.data.sample import Case


@dataclass(frozen=True)
class Exercises:
    inside: Prediction
    outside: Prediction | None
    known: Prediction
    out_of_scope: Prediction | None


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
    if not outside and not sample.predictor.levels:
        span = x.maximum - x.minimum
        whole = bool((sample.x[:1000] % 1 == 0).all())
        outside = [made(Case(round_value(sample.predictor, x.maximum + span, span / 2, whole, x.maximum, math.inf)))]
    position = int(np.argmin(np.abs(sample.x - x.upper_quartile)))
    row = Case(float(sample.x[position]), sample.label(position), float(sample.y[position]), int(sample.rows[position]))
    known = next((found for found in in_scope if found.residual is not None), None) or made(row)
    beyond = next((found for found in asked if found.case.out_of_scope), None)
    return Exercises(inside[0], outside[0] if outside else None, known, beyond)
