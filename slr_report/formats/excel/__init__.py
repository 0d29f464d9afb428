"""An Excel workbook: the finding with its chart, a calculator, each table, the rows, and the rest of the text."""

import pandas as pd

from slr_report.analysis.scoring import FIGURES
from slr_report.data.names import free_name
from slr_report.document.document import Document
from slr_report.formats import markup
from slr_report.formats.excel import pages
from slr_report.formats.excel.book import Book
from slr_report.formats.excel.calculator import Calculator, has_dates
from slr_report.formats.excel.cells import fixed_format
from slr_report.formats.excel.chart import NativeChart
from slr_report.formats.excel.rows import refuse_too_large, with_numbers, write_frame
from slr_report.formats.frames import ROLES, fitted_rows
from slr_report.formats.publication import Publication


def write(publication: Publication) -> bytes:
    """A brief's has neither the calculator nor the rows that were fitted."""
    document, found, is_full = publication.document, publication.document.findings, publication.edition.shows_statistics
    rows, columns = (0, 0) if document.scored is None else document.scored.shape
    rows = max(rows, found.model.n * is_full)
    refuse_too_large(rows, columns)
    x, page = found.sample.predictor, markup.parse(publication.page.with_values)
    words = document.words("words/workbook.jinja", lambda say: say.labels, in_days=x.origin and not has_dates(x))
    book = Book(publication.style, markup.text_of(page.h1) if page.h1 else "", found.config.author or "", rows)
    chart = None
    if figure := page.find(id="figure-finding"):
        for remark in figure.find_all(class_="dense"):
            remark.string = words["sampled"]
        description = str(figure.img["alt"]) if figure.img else ""
        chart = NativeChart(book, publication.charts["finding"], words["points"], description)
    tables = [table for table in page.find_all("table") if table.caption]
    finding, rest = pages.split(page)
    pages.write_text(book.sheet(words["finding"], pages.FINDING_WIDTHS), finding, chart.draw if chart else None)
    if is_full:
        Calculator(document, words).write(book)
    for table in tables:
        pages.write_table(book, table)
    if is_full:
        write_frame(book, words["rows"], *_fitted_rows(document))
    if document.scored is not None and document.new_rows:
        scored = with_numbers(document.scored, document.new_rows.has_decimal_commas)
        shown = fixed_format(document.digits.y.decimals_at(found.y.median))
        write_frame(
            book,
            words["scored"],
            scored,
            dict.fromkeys(scored.columns[len(document.new_rows.cells.columns) :][: len(FIGURES)], shown),
        )
    if rest:
        sheet = book.sheet(words["text"], [pages.TEXT_WIDTH])
        sheet.paragraph(words["text_alone"], "small")
        pages.write_text(sheet, rest)
    if chart:
        chart.write_points()
    return book.content()


def _fitted_rows(document: Document) -> tuple[pd.DataFrame, dict[str, str]]:
    """Under the data's own names for its columns."""
    found, roles = document.findings, document.findings.sample.dataset.roles
    places = document.digits.decimals("model_y", found.fit.sigma)
    formats = dict.fromkeys(("fitted", "residual"), fixed_format(places)) | {"std_residual": "0.00"}
    formats |= dict.fromkeys(("leverage", "cooks_distance"), fixed_format(document.digits.decimals("leverage", 1) + 1))
    rows, names = fitted_rows(found).reset_index(), {name: roles[key] for name, key in ROLES.items() if key in roles}
    for ours in rows.columns.difference(list(names)):
        is_logged = found.sample.response.logged and ours in ("fitted", "residual")
        names[ours] = free_name(f"log_{ours}" if is_logged else ours, names.values())
    return rows.rename(columns=names), {names[ours]: format for ours, format in formats.items() if ours in names}
