"""Which charts a document has."""

from functools import partial

from slr_report.analysis.baseline import History
from slr_report.analysis.findings import Findings
from slr_report.document.digits import Digits
from slr_report.document.figures.chart import Chart
from slr_report.document.figures.diagnostics import Diagnostics
from slr_report.document.figures.history import FEWEST_RUNS, history_chart
from slr_report.document.figures.pictures import Pictures
from slr_report.document.figures.predictions import Predictions
from slr_report.document.figures.scatter import Scatter


def plan_charts(found: Findings, digits: Digits, history: History | None, neutral: bool) -> dict[str, Chart]:
    """`neutral` charts are a worksheet's: the evidence, without the findings."""
    scatter, diagnostics = Scatter(found, digits), Diagnostics(found, digits, neutral)
    finding = partial(Pictures(scatter).of, found.pictured) if found.pictured else scatter.finding
    finding = Pictures(scatter).own_slopes if found.by_group else finding
    plans = {
        "finding": None if neutral else finding,
        "scatter": scatter.relationship,
        "sums": None if neutral else scatter.sums,
        "residuals": diagnostics.residuals,
        "scale_location": diagnostics.scale_location,
        "qq": diagnostics.quantiles,
        "histogram": diagnostics.histogram,
        "leverage": diagnostics.leverage,
        "cooks": diagnostics.cooks,
        "residuals_by_x": diagnostics.against_x if "residuals_by_x" in found.config.teaching.show else None,
        "order": diagnostics.in_order if found.shows_order else None,
        "refit": scatter.refit if found.refit and not neutral else None,
        "bands": None if neutral else Predictions(scatter).chart,
    }
    if history and len(history.runs) >= FEWEST_RUNS and not neutral:
        plans["history"] = partial(history_chart, history, found, digits)
    return {name: plan() for name, plan in plans.items() if plan}
