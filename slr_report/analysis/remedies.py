"""Would logarithms mend the fit? The report only says so; it never switches models."""

from itertools import combinations

import numpy as np

from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.model import fit_model
from slr_report.analysis.subsample import subsample
from slr_report.data.sample import Sample

JUDGED = ("linearity", "equal_variance", "normality")
# A second logarithm must cut the typical error by this much to be worth its harder interpretation.
COST_OF_A_LOG = 1.03


def helpful_logs(sample: Sample, diagnosis: Diagnosis) -> tuple[str, ...]:
    """The roles, "response" or "predictor", whose logarithms would mend each fault and make no new one."""
    faults = _with_verdict(diagnosis, "not_met") | (_with_verdict(diagnosis, "doubtful") & {"linearity"})
    x, y, rows = sample.predictor, sample.response, subsample(len(sample.y))
    if not faults or len(np.unique(sample.x[rows])) < max(2, len(x.levels)):
        return ()
    allowed = ["response"] * bool(not y.logged and sample.y.min() > 0)
    allowed += ["predictor"] * bool(not x.logged and x.kind == "number" and not x.is_year and sample.x.min() > 0)
    found = []
    for roles in (*combinations(allowed, 1), *combinations(allowed, 2)):
        new_x = np.log(sample.x[rows]) if "predictor" in roles or x.logged else sample.x[rows]
        new_y = np.log(sample.y[rows]) if "response" in roles or y.logged else sample.y[rows]
        if np.ptp(new_x) == 0 or np.ptp(new_y) == 0:
            continue
        model = fit_model(new_x, new_y, len(x.levels))
        after = None if model.is_exact else diagnose(model, x.levels, None)
        doubts = _with_verdict(after, "doubtful") if after else set()
        if not (after and _with_verdict(after, "not_met")) and not doubts & faults:
            # Between equals, the better likelihood: a residual in logs is worth the geometric mean in y's own units.
            error = model.sigma * (np.exp(new_y.mean()) if "response" in roles else 1)
            found.append((len(doubts), error * COST_OF_A_LOG ** len(roles), roles))
    return min(found)[2] if found else ()


def _with_verdict(diagnosis: Diagnosis, verdict: str) -> set[str]:
    return {name for name in JUDGED if getattr(diagnosis, name).verdict == verdict}
