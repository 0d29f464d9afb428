"""Each assumption as a student must judge it: from the plots and tests on the worksheet, and nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.findings import Findings

Verdict = Literal["met", "not_met", "arguable", "unknown"]
# Multiples of alpha. Outside the first and the last, a printed p-value settles the matter unless a plot is plain.
DECISIVE, UNREMARKABLE, IDLE = 0.2, 2, 4
NOTHING_TO_SEE = ("not_stated", "no_order", "repeated_labels", "two_values", "one_far_row", "too_few_rows")


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    check: Check
    p_value: float | None = None  # Of the test that the worksheet prints.
    rejects: bool = False
    widens: bool = False  # The residuals are larger at high fitted values.

    @property
    def tempts(self) -> bool:
        """Whether a plot hints at a fault that the test does not bear out."""
        return self.verdict == "met" and self.check.verdict != "met" and self.check.reason != "too_few_rows"


def read_assumptions(found: Findings) -> dict[str, Reading]:
    """By the assumption's name."""
    tests, alpha, model = found.tests, found.config.alpha, found.model
    printed = {"normality": tests.shapiro_wilk, "equal_variance": tests.breusch_pagan}
    if found.assumptions["independence"].reason != "repeats":
        printed["independence"] = tests.durbin_watson
    widens = bool(np.dot(model.residuals**2, model.fitted - model.y_mean) > 0)
    readings = {}
    for name, check in found.assumptions.items():
        test = printed.get(name)
        p_value = test.p_value if test else None
        verdict = _by_eye(check) if p_value is None else _with_test(check, p_value / alpha)
        readings[name] = Reading(verdict, check, p_value, p_value is not None and p_value < alpha, widens)
    return readings


def _by_eye(check: Check) -> Verdict:
    if check.reason == "repeats":
        return "not_met"
    if check.verdict == "met" or check.verdict == "not_met":
        return check.verdict
    return "unknown" if check.reason in NOTHING_TO_SEE else "arguable"


def _with_test(check: Check, alphas: float) -> Verdict:
    if alphas < DECISIVE or check.verdict == "not_met":
        return "not_met"
    return "met" if alphas > (UNREMARKABLE if check.verdict == "met" else IDLE) else "arguable"
