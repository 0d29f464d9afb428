"""Verdicts revised by what the rest of the file shows."""

from dataclasses import replace

from slr_report.analysis.assumptions import linearity, normality, spread
from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose, discounted
from slr_report.analysis.model import Model

SHAPES = {"linearity": linearity.RULE, "equal_variance": spread.RULE, "normality": normality.RULE}


def in_clusters(diagnosis: Diagnosis, model: Model, correlation: float, design_effect: float) -> Diagnosis:
    """Rows of one unit repeat each other's evidence, so that a few units can pass for a curve or a funnel."""
    excess, alike = max(design_effect - 1, 0), max(correlation, 0)
    inflation = {"linearity": 1 + excess, "equal_variance": 1 + excess * alike, "normality": 1 + excess * alike**2}
    checks = {
        name: discounted(getattr(diagnosis, name), rule, inflation[name], model.n) for name, rule in SHAPES.items()
    }
    if not checks["linearity"].in_question:
        checks = {
            name: replace(check, allowing_for=tuple(fault for fault in check.allowing_for if fault != "curve"))
            for name, check in checks.items()
        }
    return diagnosis.revised(checks)


def explained_by(diagnosis: Diagnosis, rest: Model, name: str, levels: tuple[str, ...]) -> Diagnosis:
    """A fault that the rest of the data do not have keeps its verdict, but is put down to the named cause."""
    if rest.is_exact:
        return diagnosis
    after = diagnose(rest, levels or tuple(map(str, range(rest.design.levels))), None)
    # Whatever the other rows look like, a pile of equal values is what makes the errors' shape.
    cleared = {"normality"} if name == "pile_up" else set()
    for key, rule in SHAPES.items():
        now, was = getattr(after, key), getattr(diagnosis, key)
        if now.verdict != "not_met" or (key == "linearity" and (now.size or 0) < (was.size or rule.serious) / 2):
            cleared.add(key)
    checks = {key: getattr(diagnosis, key) for key in cleared}
    revised = {
        key: replace(check, reason="explained", detail=(name,), allowing_for=())
        for key, check in checks.items()
        if check.in_question
    }
    return diagnosis.revised(revised)
