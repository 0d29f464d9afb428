"""A workbook in the house style, and a sheet that is written from the top down."""

import datetime as dt
import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from slr_report.config.settings import Style
from slr_report.document.figures.looks import INK, SOFT_INK
from slr_report.formats.assets import dark_enough
from slr_report.formats.excel.cells import Value

PAPERS = {"A4": 9, "Letter": 1}  # Excel's numbers for them.
LONGEST_NAME, LONGEST_TEXT, TALLEST_ROW = 31, 32_767, 409
ROWS_IN_MEMORY, UPRIGHT_WIDTH = 50_000, 110
# Any date would be false for a file whose bytes depend on the data alone, so this is the zip format's own zero.
NO_DATE = dt.datetime(1980, 1, 1)


class Book:
    def __init__(self, style: Style, title: str, author: str, rows: int) -> None:
        self.style, self._file = style, io.BytesIO()
        # Many rows go by way of temporary files, at the cost of the chart's copy of its points, which previews draw.
        mode = "constant_memory" if rows > ROWS_IN_MEMORY else "in_memory"
        self.workbook = xlsxwriter.Workbook(self._file, {mode: True, "use_zip64": True})
        self.workbook.set_properties({"title": title, "author": author, "created": NO_DATE})
        heading = {"bold": True, "font_color": dark_enough(style.accent)}
        self._looks: dict[str, dict[str, Any]] = {
            "text": {}, "title": {"bold": True, "font_size": 18}, "section": heading | {"font_size": 14},
            "bold": {"bold": True}, "lead": {"font_size": 12}, "small": {"font_size": 10, "font_color": SOFT_INK},
            "heading": heading | {"bottom": 1, "bottom_color": style.accent, "valign": "bottom"},
            "figure": {"bold": True, "font_size": 16, "text_wrap": False},
            "warning": {"bold": True, "font_color": "#a83c00"},
            "input": {"bg_color": "#fff8dc", "border": 1, "border_color": "#b98000"},
        }  # fmt: skip
        self.format = cache(self._format)

    def _format(self, look: str = "text", number: str = "General", align: str = "left", wraps: bool = True) -> Any:
        settings = {"font_color": INK, "valign": "vcenter", "num_format": number, "align": align, "text_wrap": wraps}
        settings["indent"] = int(align == "right")  # Clear of any text in the next column.
        return self.workbook.add_format(settings | self._looks[look])

    def size_of(self, look: str) -> float:
        """Of its type, in points."""
        return self._looks[look].get("font_size", 11)

    def sheet(self, name: str, widths: Sequence[float]) -> "Sheet":
        """Its name is changed as far as Excel needs. The widths are in digits."""
        name = re.sub(r"[\[\]:*?/\\']", " ", name).strip()[: LONGEST_NAME - 3] or "Table"
        taken = {sheet.name.lower() for sheet in self.workbook.worksheets()} | {"history"}
        names = (name if count == 1 else f"{name} {count}" for count in range(1, len(taken) + 2))
        sheet = self.workbook.add_worksheet(next(free for free in names if free.lower() not in taken))
        sheet.set_paper(PAPERS[self.style.paper])
        if sum(widths) > UPRIGHT_WIDTH:
            sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&A&R&P")
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        return Sheet(self, sheet, widths)

    def content(self) -> bytes:
        """The finished file."""
        self.workbook.close()
        return self._file.getvalue()


class Sheet:
    def __init__(self, book: Book, cells: Worksheet, widths: Sequence[float]) -> None:
        self.book, self.cells, self.widths, self.row = book, cells, widths, 0

    def paragraph(self, text: str, look: str = "text") -> None:
        """Across the whole sheet."""
        self.line([(Value.of(text), look, "left", len(self.widths))], spare=5)

    def line(self, cells: Sequence[tuple[Value, str, str, int]], spare: float = 2) -> None:
        """Each cell is a value, its look, its alignment and its columns. Excel would not size a row of merged ones."""
        column, height = 0, 0.0
        for value, look, _, span in cells:
            size = self.book.size_of(look)
            lines = math.ceil(len(value.shown) * size / 11 / (1.08 * sum(self.widths[column : column + span]) or 1))
            height = max(
                height, 1.33 * size * max(1, lines if isinstance(value.content, str) and look != "figure" else 1)
            )
            column += span
        self.cells.set_row(self.row, min(height + spare, TALLEST_ROW))
        column = 0
        for value, look, align, span in cells:
            format = self.book.format(look, value.format, align)
            if span > 1:
                self.cells.merge_range(self.row, column, self.row, column + span - 1, "", format)
            self.put(column, value.content, format)
            column += span
        self.row += 1

    def put(self, column: int, content: object, format: Any) -> None:
        """By its type, so that text is never taken for a formula, a number or a link."""
        if isinstance(content, dt.datetime):
            self.cells.write_datetime(self.row, column, content, format)
        elif isinstance(content, bool):
            self.cells.write_boolean(self.row, column, content, format)
        elif isinstance(content, int | float) and math.isfinite(content):
            self.cells.write_number(self.row, column, content, format)
        elif isinstance(content, str) and content.startswith("<r>") and content.endswith("</r>"):
            self.cells.write_string(self.row, column, f"{content} ", format)  # XlsxWriter would take it for XML.
        elif isinstance(content, str) and content:
            self.cells.write_string(self.row, column, content[:LONGEST_TEXT], format)
        elif content == "":
            self.cells.write_blank(self.row, column, None, format)
