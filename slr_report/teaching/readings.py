"""Each assumption as a student must judge it: from the plots and tests on the worksheet, and nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from slr_report.analysis.assumptions.diagnosis import diagnose
from slr_report.analysis.assumptions.root_causes import SHAPES
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.findings import Findings
from slr_report.analysis.influence import Row
from slr_report.analysis.model import refit_without

Verdict = Literal["met", "not_met", "arguable", "unknown"]
# Multiples of alpha. Outside the first and the last, a printed p-value settles the matter unless a plot is plain.
DECISIVE, UNREMARKABLE, IDLE = 0.2, 2, 4
NOTHING_TO_SEE = ("not_stated", "no_order", "repeated_labels", "two_values", "one_far_row", "too_few_rows")


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    check: Check
    is_decisive: bool  # Nobody could call it borderline.
    p_value: float | None = None  # Of the test that the worksheet prints.
    rejects: bool = False
    widens: bool = False  # The residuals are larger at high fitted values.
    but_for: Row | None = None  # One row, without which a plot or a test would show no such fault.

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
    readings, (row, clear_without) = {}, _one_row(found)
    for name, check in found.assumptions.items():
        test = printed.get(name)
        p_value = test.p_value if test else None
        verdict = _by_eye(check) if p_value is None else _with_test(check, p_value / alpha)
        alphas = (check.p_value or 0) / alpha if p_value is None else p_value / alpha
        is_decisive = alphas > IDLE and check.verdict == "met" if verdict == "met" else alphas < DECISIVE
        is_its_doing = name in clear_without and (verdict != "met" or bool(found.influential.count))
        but_for, rejects = row if is_its_doing else None, p_value is not None and p_value < alpha
        readings[name] = Reading(verdict, check, is_decisive and not but_for, p_value, rejects, widens, but_for)
    return readings


def _one_row(found: Findings) -> tuple[Row | None, set[str]]:
    """A row that is influential or wild, and the assumptions that would be met without it."""
    rows = found.influential.worst if found.influential.count else found.outliers.worst if found.chance.too_far else ()
    rest = refit_without(found.model, np.arange(found.model.n) == rows[0].position) if rows else None
    if rest is None or rest.is_exact:
        return None, set()
    after = diagnose(rest, found.sample.predictor.levels, None)
    return rows[0], {name for name in SHAPES if getattr(after, name).verdict == "met"}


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
