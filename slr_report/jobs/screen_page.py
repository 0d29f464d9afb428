"""A screening as a page of small plots."""

from dataclasses import replace
from typing import Any

import numpy as np

from slr_report.analysis.discoveries.curve import Curve
from slr_report.analysis.screening import Candidate, fit_on_logs
from slr_report.analysis.subsample import subsample
from slr_report.config.settings import Config
from slr_report.document import numbers
from slr_report.document.document import Document
from slr_report.document.environment import rendering
from slr_report.document.figures.chart import Chart, Marks
from slr_report.document.figures.images import draw
from slr_report.document.figures.scatter import Scatter
from slr_report.formats import assets
from slr_report.formats.html import styled
from slr_report.version import VERSION

SMALL = (1.55, 1.15)
MOST_DRAWN, MOST_DOTS = 12, 400


def screen_page(candidates: list[Candidate], rows: list[dict[str, Any]], config: Config, extension: str) -> bytes:
    """`rows` are the candidates' own, as published."""
    documents = {one.column: Document(one.found) for one in candidates if one.found}
    drawn = list(documents)[:MOST_DRAWN]
    charts = {f"column{place}": _small_plot(documents[name]) for place, name in enumerate(drawn)}
    slopes = {name: one.words("headline.jinja", lambda say: say.briefly()) for name, one in documents.items()}
    filters = {"p_value": lambda value: numbers.p_value(value, config.alpha), "correlation": _share}
    context = {"config": config, "rows": rows, "drawn": drawn, "slopes": slopes, "version": VERSION}
    with rendering(filters, config.style.templates) as jinja:
        markup = jinja.get_template("screen.html.jinja").render(context)
    if extension == "pdf":
        from slr_report.formats.pdf import make_pdf

        images = draw(charts, config.style.accent, "print")
        return make_pdf(styled(markup, ""), assets.stylesheet(config.style, "print"), images)[0]
    page = styled(markup, assets.stylesheet(config.style, "screen"))
    return assets.embed(page, draw(charts, config.style.accent, "svg")).encode()


def _share(value: float) -> str:
    return f">{numbers.NO_BREAK}0.999" if value > 0.999 else numbers.fixed(value, numbers.beside(value, 1, 2))


def _small_plot(document: Document) -> Chart:
    found = document.findings
    scatter, curve = Scatter(found, document.digits), found.discovered.get("curve")
    rows = subsample(found.model.n, MOST_DOTS)
    fit = Marks("fit", curve.grid, curve.heights) if isinstance(curve, Curve) else scatter.line("fit", found.model)
    if (bent := fit_on_logs(found)) is not None and not scatter.levels:
        along = rows[np.argsort(scatter.x[rows])]
        fit = Marks("fit", scatter.x[along], bent[along])
    across, up = (replace(axis, label="", names=("",) * len(axis.names)) for axis in scatter.axes)
    return Chart(SMALL, across, up, (Marks("small_rows", scatter.x[rows], found.model.y[rows]), fit))
