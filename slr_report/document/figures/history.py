"""A job's slope from run to run."""

import numpy as np

from slr_report.analysis.baseline import History
from slr_report.analysis.findings import Findings
from slr_report.document.digits import Digits
from slr_report.document.figures.chart import STRIP, Axis, Chart, Marks
from slr_report.document.figures.layers import limits, segments

FEWEST_RUNS = 3  # The table of what changed already shows two.


def history_chart(history: History, found: Findings, digits: Digits) -> Chart:
    """Of three or more groups, it follows the one that now differs most from the reference."""
    runs, place = history.recent, found.largest_difference[0] - 1
    number, passed = np.array([run.number for run in runs], float), np.array([run.passed for run in runs])
    terms = [run.terms[place] for run in runs]
    estimate, low, high = np.array(
        [[found.per_step(value) for value in (term.estimate, term.conf_low, term.conf_high)] for term in terms], float
    ).T
    x_axis = Axis("Run", (number[0] - 0.6, number[-1] + 0.6), "whole")
    layers = [segments("stems", number, low, number, high)]
    for first in history.standard[:1]:
        height = found.per_step(first.terms[place].estimate)
        layers.append(segments("mean", x_axis.limits[0], height, x_axis.limits[1], height, f"Run {first.number}"))
    for style, chosen, legend in (("estimates", passed, "Passed"), ("flagged", ~passed, "Failed a gate")):
        layers += (
            [Marks(style, number[chosen], estimate[chosen], None if passed.all() else legend)] if chosen.any() else []
        )
    unit = "%" if digits.y.logged else digits.y.unit
    label = ("Difference" if digits.x.levels else "Slope") + (f" ({unit})" if unit else "")
    return Chart(STRIP, x_axis, Axis(label, limits(*(layer.y for layer in layers))), tuple(layers))
