"""Would logarithms mend the fit? The report only says so; it never switches models."""

import numpy as np

from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.model import fit_model
from slr_report.analysis.subsample import subsample
from slr_report.data.sample import Sample

PENALTIES = {"not_met": 3, "doubtful": 1}


def helpful_logs(sample: Sample, diagnosis: Diagnosis) -> tuple[str, ...]:
    """The roles, "response" or "predictor", whose logarithms would leave no assumption failing."""
    current = _penalty(diagnosis)
    if current < PENALTIES["not_met"] and not diagnosis.linearity.in_question:
        return ()
    x, y = sample.predictor, sample.response
    can_log_y = not y.logged and sample.y.min() > 0
    can_log_x = not x.logged and x.kind == "number" and not x.is_year and sample.x.min() > 0
    rows = subsample(len(sample.y))
    found = []
    for log_y, log_x in ((True, False), (False, True), (True, True)):
        if (
            (log_y and not can_log_y)
            or (log_x and not can_log_x)
            or len(np.unique(sample.x[rows])) < max(2, len(x.levels))
        ):
            continue
        new_x = np.log(sample.x[rows]) if log_x or x.logged else sample.x[rows]
        new_y = np.log(sample.y[rows]) if log_y or y.logged else sample.y[rows]
        model = fit_model(new_x, new_y, len(x.levels))
        penalty = 0 if model.is_exact else _penalty(diagnose(model, x.levels, None))
        if penalty < min(current, PENALTIES["not_met"]):
            # Between equals, the better likelihood: a residual in logs is worth the geometric mean in y's own units.
            error = model.sigma * (np.exp(new_y.mean()) if log_y else 1)
            found.append((penalty, error, ("response",) * log_y + ("predictor",) * log_x))
    return min(found)[2] if found else ()


def _penalty(diagnosis: Diagnosis) -> int:
    checks = (diagnosis.linearity, diagnosis.equal_variance, diagnosis.normality)
    return sum(PENALTIES.get(check.verdict, 0) for check in checks)
