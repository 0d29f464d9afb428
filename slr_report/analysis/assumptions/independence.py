"""Sampling and independence: known from the study's design or from a declared order, never from file order."""

import numpy as np
from scipy import special

from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, TOO_FEW_ROWS, Check, Rule
from slr_report.analysis.serial import Sequence
from slr_report.config.settings import Study
from slr_report.data.variable import Floats

# Size is the lag-1 autocorrelation. At 0.2, a trend's standard error is understated by a fifth.
RULE = Rule(notable=0.1, serious=0.2, enough_rows=15)


def check_sampling(study: Study) -> Check:
    """From what the config states, since no data can show it."""
    if study.sampling is None:
        return Check("unknown", "not_stated")
    return Check("not_met" if study.sampling == "convenience" else "met", study.sampling)


def check_design(study: Study, repeated_labels: int, has_order: bool) -> Check:
    """For rows with no order, or with too few steps in it to test."""
    if has_order:
        return TOO_FEW_ROWS
    basis = "experiment" if study.design == "experiment" else "random" if study.sampling == "random" else None
    if repeated_labels:
        return Check("doubtful" if basis else "unknown", "repeated_labels", repeated_labels)
    return Check("met", basis) if basis else Check("unknown", "no_order")


def serial_correlation(sequence: Sequence, residuals: Floats, x_correlation: float, terms: int) -> tuple[float, float]:
    """The lag-1 autocorrelation and its p-value. Each smooth term that was fitted biases it by about −1/n."""
    n, observed = len(sequence.starts), sequence.autocorrelation(residuals)
    bias = (1 + (terms - 1) * x_correlation) / n
    p_value = float(2 * special.ndtr(-abs(observed + bias) * n**0.5))
    return float(np.clip(observed + bias * (1 + max(observed, 0)), -0.99, 0.99)), p_value


def check_order(sequence: Sequence, residuals: Floats, x_correlation: float, terms: int) -> Check:
    """From the correlation between neighbours in the order."""
    if len(sequence.starts) < FEWEST_ROWS:
        return TOO_FEW_ROWS
    correlation, p_value = serial_correlation(sequence, residuals, x_correlation, terms)
    return RULE.weigh(abs(correlation), p_value, len(sequence.starts), "runs" if correlation > 0 else "alternates")
