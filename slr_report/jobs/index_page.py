"""A batch's index as a page, with a figure that compares the groups' slopes."""

from typing import Any

import numpy as np

from slr_report.config.settings import Config, Style
from slr_report.document import numbers
from slr_report.document.digits import p_is
from slr_report.document.environment import rendering
from slr_report.document.figures.chart import Axis, Chart, Marks
from slr_report.document.figures.images import draw
from slr_report.document.figures.layers import limits, segments
from slr_report.formats import assets
from slr_report.formats.html import styled
from slr_report.version import VERSION

MOST_NAMED = 60


def index_page(summary: dict[str, Any], config: Config | None, slope_label: str | None) -> bytes:
    """`summary` is the index's JSON. Groups of one data set have a `config`, and a label if their slopes share one."""
    slopes = [report for report in summary["reports"] if report["slope"] is not None]
    chart = _comparison(slopes, slope_label, config.null_slope) if config and slope_label and len(slopes) > 1 else None
    style = config.style if config else Style()
    alpha = config.alpha if config else 0.05
    filters = {
        "estimate": numbers.significant,
        "correlation": lambda value: numbers.fixed(value, min(8, numbers.beside(value, 1, 3))),
        "p_value": lambda value: numbers.p_value(value, alpha),
        "p_is": lambda value: p_is(value, alpha),
    }
    context = {
        "config": config and config.without_source(),
        "has_figure": bool(chart),
        "slope_label": slope_label,
        "version": VERSION,
    }
    with rendering(filters, style.templates) as jinja:
        markup = jinja.get_template("index.html.jinja").render(summary | context)
    images = draw({"slopes": chart}, style.accent, "screen") if chart else {}
    return assets.embed(styled(markup, assets.stylesheet(style, "screen")), images).encode()


def _comparison(reports: list[dict[str, Any]], label: str, null: float) -> Chart:
    reports = sorted(reports, key=lambda report: report["slope"])
    slope, low, high = (np.array([report[key] for report in reports]) for key in ("slope", "conf_low", "conf_high"))
    place = np.arange(len(reports), dtype=float)
    named = len(reports) <= MOST_NAMED
    span = (-0.7, len(reports) - 0.3)
    y_axis = (
        Axis("", span, "names", tuple(report["title"] for report in reports))
        if named
        else Axis("Groups, ranked by slope", span, "whole")
    )
    layers = (
        segments("mean", null, span[0], null, span[1]),
        segments("stems", low, place, high, place),
        Marks("estimates" if named else "rows", slope, place),
    )
    return Chart((6.3, 0.9 + 0.16 * len(reports) if named else 4), Axis(label, limits(low, high, null)), y_axis, layers)
