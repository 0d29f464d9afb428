"""Are the residuals near enough to a normal curve?"""

import numpy as np
from scipy import special, stats

from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, TOO_FEW_ROWS, Check, Rule
from slr_report.analysis.formal_tests import SHAPIRO_ROWS
from slr_report.data.variable import Floats

# Size is 1 − W: about 0.007 for Student's t with 10 degrees of freedom, 0.025 with 5, and 0.18 for an exponential.
# It is gross at a skewness of about 1, where one limit of an interval is crossed twice as often as it should be.
RULE = Rule(notable=0.01, serious=0.035, enough_rows=15, gross=0.06)


def check_normality(residuals: Floats) -> Check:
    """By Shapiro and Wilk's W, with the shape named."""
    n = len(residuals)
    if n < FEWEST_ROWS or np.ptp(residuals) == 0:
        return TOO_FEW_ROWS
    ordered = np.sort(residuals - residuals.mean()) / residuals.std()
    if n > SHAPIRO_ROWS:
        ordered = ordered[((np.arange(SHAPIRO_ROWS) + 0.5) * n / SHAPIRO_ROWS).astype(int)]
    statistic, p_value = stats.shapiro(ordered)
    return RULE.weigh(1 - statistic, p_value, n, _shape(ordered))


def normal_scores(n: int, ranks: Floats) -> Floats:
    """Where a Q-Q plot puts each rank, as R does."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return special.ndtri((ranks - offset) / (n + 1 - 2 * offset))


def _shape(ordered: Floats) -> str:
    skewness, excess = float(np.mean(ordered**3)), float(np.mean(ordered**4)) - 3
    low, middle, high = np.quantile(ordered, [0.025, 0.5, 0.975])
    lopsided = high - low > 0 and abs(high + low - 2 * middle) / (high - low) > 0.15
    if lopsided and abs(skewness) > 0.3:
        return "skewed_right" if skewness > 0 else "skewed_left"
    if excess > 0.5:
        return "heavy_tails"
    return "light_tails" if excess < -0.5 else "lumpy"
