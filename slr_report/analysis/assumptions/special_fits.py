"""The verdicts on a weighted line, or one through zero, whose misfit an ordinary line would partly hide."""

from dataclasses import replace

import numpy as np
from scipy import special, stats

from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.assumptions.linearity import RULE
from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, Check
from slr_report.analysis.inference import t_p_value
from slr_report.analysis.model import Model, fit_model, with_intercept
from slr_report.analysis.serial import Sequence


def diagnose_any(model: Model, levels: tuple[str, ...], sequence: Sequence | None) -> Diagnosis:
    """For an ordinary fit, this is `diagnose`."""
    diagnosis = diagnose(model.unweighted, levels, sequence)
    if model.weight_type == "frequency":
        diagnosis = replace(diagnosis, wild_rows=np.unique(model.observations[diagnosis.wild_rows]))
    if model.weight_type == "precision" and not levels and diagnosis.linearity.verdict != "not_met":
        diagnosis = _with_weighted_bend(model, sequence) or diagnosis
    if model.design.through_zero and diagnosis.linearity.verdict != "not_met":
        diagnosis = replace(diagnosis, linearity=_check_zero(model) or diagnosis.linearity)
    return diagnosis


def _with_weighted_bend(model: Model, sequence: Sequence | None) -> Diagnosis | None:
    """A bend where the weight is, which may be a sliver of the range of x; and the other verdicts without it."""
    if model.n < FEWEST_ROWS or len(np.unique(model.x)) < 3:
        return None
    root, x, ranks = model.row_weights**0.5, stats.zscore(model.x), stats.zscore(stats.rankdata(model.x))
    columns = np.array([np.ones(model.n), x, x**2, ranks, ranks**2]).T * root[:, None]
    line, left = (
        root * model.y - part @ np.linalg.lstsq(part, root * model.y)[0] for part in (columns[:, :2], columns)
    )
    terms = np.linalg.matrix_rank(columns) - 2
    df = model.n - 2 - terms
    statistic = (line @ line - left @ left) / terms / max(left @ left / df, 1e-24 * (line @ line))
    size = (max(statistic - 1, 0) * terms / model.n) ** 0.5
    sags = np.average(line, weights=ranks**2) > line.mean()
    check = RULE.weigh(size, special.fdtrc(terms, df, statistic), model.n, "bends_up" if sags else "bends_down")
    if check.verdict != "not_met" or (rest := fit_model(model.x, model.fitted + left / np.median(root))).is_exact:
        return None
    after = diagnose(rest, (), sequence)
    shapes = {name: replace(getattr(after, name), allowing_for=("curve",)) for name in ("equal_variance", "normality")}
    return after.revised({"linearity": check, **shapes})


def _check_zero(model: Model) -> Check | None:
    """None unless a free intercept is clearly, and notably, not zero."""
    free = with_intercept(model)
    statistic = free.coefficients[0] / max(free.std_errors(free.covariance)[0], 1e-9 * model.typical_sigma)
    size = (max(statistic**2 - 1, 0) / model.size) ** 0.5
    check = RULE.weigh(float(size), t_p_value(statistic, free.df), max(model.size, RULE.enough_rows), "misses_zero")
    return check if check.in_question else None
