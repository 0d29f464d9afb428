"""The summary, as a fragment for Jupyter."""

from dataclasses import replace

from slr_report.document.document import Document
from slr_report.document.editions import REPORT
from slr_report.document.figures.images import draw
from slr_report.formats import assets
from slr_report.formats.html import styled
from slr_report.formats.publication import Publication


def notebook_summary(document: Document) -> str:
    """HTML whose styles reach nothing around it."""
    report = Publication(document, replace(REPORT, follows_house_style=False))
    page = styled(report.fill("notebook.html.jinja").markup, assets.notebook_stylesheet(report.style))
    return assets.embed(page, draw({"finding": report.charts["finding"]}, report.style.accent, "svg"))
