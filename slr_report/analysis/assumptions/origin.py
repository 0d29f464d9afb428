"""Do the data bear out a line through zero?"""

from slr_report.analysis.assumptions.linearity import RULE
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.inference import t_p_value
from slr_report.analysis.model import Model, with_intercept


def check_zero(model: Model) -> Check | None:
    """None unless a free intercept is clearly, and notably, not zero."""
    free = with_intercept(model)
    statistic = free.coefficients[0] / max(free.std_errors(free.covariance)[0], 1e-9 * model.typical_sigma)
    size = (max(statistic**2 - 1, 0) / model.size) ** 0.5
    check = RULE.weigh(float(size), t_p_value(statistic, free.df), max(model.size, RULE.enough_rows), "misses_zero")
    return check if check.in_question else None
