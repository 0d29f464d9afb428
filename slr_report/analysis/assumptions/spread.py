"""Is the scatter as wide in one part of the data as in another?"""

from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import special, stats

from slr_report.analysis.assumptions.linearity import broken_line
from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, TOO_FEW_ROWS, WORST_FIRST, Check, Rule
from slr_report.data.variable import Floats

# Size is the widest part's standard deviation over the narrowest part's.
RULE = Rule(notable=1.25, serious=1.5, enough_rows=15)
UNSETTLED_RATIO = 2  # So large a difference is not called met merely because it is not significant.
ROWS_FOR_PATCHES = 80
PATCHES = 7
SMALLEST_GROUP = 3
ALIKE_RATIO, VAST_RATIO = 1.05, 100
Contrast = Literal["alike", "different", "vast"]


def contrast_of(check: Check) -> Contrast | None:
    """How the widest and the narrowest part compare, if any two were compared."""
    if not check.detail or check.size is None:
        return None
    return "vast" if check.size > VAST_RATIO else "alike" if check.size < ALIKE_RATIO else "different"


def check_spread(x: Floats, residuals: Floats) -> Check:
    """Brown and Forsythe's idea, distances from the median, tried as a funnel, a bow tie and patches."""
    n = len(x)
    if n < FEWEST_ROWS or np.ptp(x) == 0:
        return TOO_FEW_ROWS
    # Twice the rank, centred: whole numbers, so that reversing x gives exactly the same parts.
    place = 2 * stats.rankdata(x) - n - 1
    distances = np.abs(residuals - np.median(residuals)) ** (2 / 3)  # Nearer to normal, so the F test is sharper.
    low, high = 3 * place < -n, 3 * place > n
    if min(low.sum(), high.sum()) < 2:
        low, high = place < 0, place > 0
    middle = ~(low | high)
    checks = [_compare(residuals, {"low": low, "high": high}, _p_value(distances, [place]) / 0.6)]
    if middle.sum() >= SMALLEST_GROUP:
        parts = {"ends": ~middle, "middle": middle}
        checks.append(_compare(residuals, parts, _p_value(distances, [np.abs(place)], given=[place]) / 0.3))
    if n >= ROWS_FOR_PATCHES:
        patch = np.round(place * PATCHES / (2 * n))
        patches = {f"patch {value}": patch == value for value in np.unique(patch) if (patch == value).sum() >= 5}
        if len(patches) > 2:
            p_value = _p_value(distances, [part.astype(float) for part in patches.values()][1:])
            checks.append(replace(_compare(residuals, patches, p_value / 0.1), detail=("patch", "patch")))
    # The simplest shape that earns the worst verdict; a funnel where none does.
    worst = min(checks, key=lambda check: WORST_FIRST[check.verdict])
    rivals = [check for check in checks[:2] if check.verdict == worst.verdict and check.in_question]
    return max(rivals, key=lambda check: check.size or 0, default=worst)


def check_group_spread(codes: Floats, residuals: Floats, levels: tuple[str, ...]) -> Check:
    """Brown and Forsythe's test, on the groups that have enough rows."""
    groups = {level: codes == code for code, level in enumerate(levels) if (codes == code).sum() >= SMALLEST_GROUP}
    if len(groups) < 2 or len(codes) < FEWEST_ROWS:
        return TOO_FEW_ROWS
    distances, grouped = np.zeros(len(codes)), np.any(list(groups.values()), axis=0)
    for rows in groups.values():
        distances[rows] = np.abs(residuals[rows] - np.median(residuals[rows]))
    p_value = _p_value(distances[grouped], [rows[grouped].astype(float) for rows in groups.values()][1:])
    return _compare(residuals, groups, p_value)


def local_spread(x: Floats, residuals: Floats, grouped: bool) -> Floats:
    """The typical size of a residual at each row's x."""
    distances = np.abs(residuals)
    floor = 0.1 * distances.mean()
    if grouped:
        codes = x.astype(int)
        return np.maximum(np.bincount(codes, distances)[codes] / np.bincount(codes)[codes], floor)
    columns, spread = broken_line(x, 2 if len(x) < 50 else 4)(x), np.ones(len(x))
    for _ in range(3):  # A wide part's distances are noisier, so it gets less weight.
        spread = np.maximum(columns @ np.linalg.lstsq(columns / spread[:, None], distances / spread)[0], floor)
    return spread


def widest_where_it_counts(weights: Floats, errors: Floats) -> float:
    """White's idea: the one-sided p-value for larger errors in the rows that weigh most in the slope."""
    pull, size = weights**2, errors**2
    if not (np.ptp(pull) > 1e-9 * pull.max() and np.ptp(size)):
        return 1.0
    return float(special.ndtr(-np.corrcoef(pull / pull.max(), size / size.max())[0, 1] * len(size) ** 0.5))


def _p_value(values: Floats, tested: list[Floats], given: list[Floats] | None = None) -> float:
    """The F test of some columns, in a regression that already has others."""
    columns = np.array([np.ones(len(values)), *(given or []), *tested]).T
    effects = np.linalg.qr(columns)[0].T @ values
    left, df = values @ values - effects @ effects, len(values) - len(effects)
    explained = effects[-len(tested) :] @ effects[-len(tested) :]
    if explained <= 1e-12 * (values @ values):
        return 1.0
    return float(special.fdtrc(len(tested), df, explained / len(tested) / max(left / df, 1e-15 * explained)))


def _compare(residuals: Floats, parts: dict[str, np.ndarray], p_value: float) -> Check:
    spreads = {name: float(np.sqrt(np.mean(residuals[rows] ** 2))) for name, rows in parts.items()}
    widest, narrowest = max(spreads, key=spreads.__getitem__), min(reversed(spreads), key=spreads.__getitem__)
    ratio = spreads[widest] / max(spreads[narrowest], 1e-6 * spreads[widest]) if spreads[widest] else 1
    check = RULE.weigh(ratio, min(1, p_value), len(residuals), "unequal")
    if check.verdict == "met" and ratio >= UNSETTLED_RATIO:
        check = replace(check, verdict="unknown", reason="unsettled")
    return replace(check, detail=(widest, narrowest))
