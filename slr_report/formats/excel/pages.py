"""The rendered page as sheets: the finding, each table, and the rest of its text."""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

from bs4 import Tag

from slr_report.document.english import sentence_case
from slr_report.formats.excel.book import Book, Sheet
from slr_report.formats.excel.cells import Value, values_of
from slr_report.formats.markup import children_of, classes_of, leaves_in, rows_of, span_of, text_of

LOOKS = {
    "h1": "title", "h2": "section", "h3": "bold", "summary": "bold", "lead": "lead", "small": "small",
    "kicker": "small", "byline": "small", "caveat": "bold",
}  # fmt: skip
KEY_FIGURES = ("small", "figure", "small")
LONGEST_FIGURE = 16  # In letters. One with a longer unit is text, which can wrap.
FINDING_WIDTHS, TEXT_WIDTH = (27, 24, 24, 24), 88
NARROWEST, WIDEST, LEAST_ACROSS = 10, 50, 70
SHEET_NAMES = {"anova": "ANOVA", "apa": "APA", "summary": "Summary statistics", "unusual": "Unusual rows"}
Placed = tuple[Tag, Value, int]  # With how many columns it takes.
Content = TypeVar("Content")


def write_text(sheet: Sheet, blocks: Iterable[Tag], draw: Callable[[Sheet], None] | None = None) -> None:
    """Paragraphs, with the tables that have no caption and so no sheet. `draw` puts a chart in place of a figure."""
    sheet.cells.hide_gridlines(2)
    for block in blocks:
        if block.name == "table" and not block.caption:
            _write_panel(sheet, block)
        elif block.name in ("table", "figure"):
            if block.name == "figure" and draw:
                draw(sheet)
            for caption in block.find_all(["caption", "figcaption"]):
                sheet.paragraph(text_of(caption), "small")
        elif block.name in ("ul", "ol"):
            for item in children_of(block):
                sheet.paragraph(f"• {text_of(item)}")
        elif block.name == "pre":
            for line in block.text.split("\n"):
                sheet.line([(Value.of(line), "small", "left", len(sheet.widths))], spare=0)
        elif block.name != "nav" and text_of(block):
            names = (*classes_of(block), block.name)
            is_alert = block.find_parent(class_="alert")
            look = "warning" if is_alert else next((LOOKS[name] for name in names if name in LOOKS), "text")
            sheet.paragraph(text_of(block), look)


def split(page: Tag) -> tuple[list[Tag], list[Tag]]:
    """The blocks as far as the summary's end, and the rest."""
    later = [section for section in page.find_all("section") if section.get("id") != "summary"]
    rest = [block for section in later for block in leaves_in(section.extract())]
    return list(leaves_in(page)), rest


def write_table(book: Book, table: Tag) -> None:
    """On a sheet of its own, under its caption."""
    owner = table.find_parent(id=True)
    id = str(owner["id"]).removeprefix("table-") if owner else ""
    rows = _layout(table)
    sheet = book.sheet(SHEET_NAMES.get(id) or sentence_case(id.replace("_", " ")), _widths(rows))
    sheet.cells.hide_gridlines(2)
    for caption in table.find_all("caption"):
        sheet.paragraph(text_of(caption), "bold")
    for row in rows:
        look = "text" if any(cell.name == "td" for cell, *_ in row) else "heading"
        sheet.line([(value, look, "right" if "n" in classes_of(cell) else "left", span) for cell, value, span in row])
    if owner and (note := owner.find_next_sibling()) and "table-note" in classes_of(note):
        sheet.paragraph(text_of(note), "small")


def _layout(table: Tag) -> list[list[Placed]]:
    """A column that holds an interval becomes two."""
    rows = [_with_columns((cell, values_of(cell), span_of(cell)) for cell in row) for row in rows_of(table)]
    doubled = {start for row in rows for start, (_, values, _) in row if len(values) == 2}
    return [
        [
            (cell, value, 1 if len(values) == 2 else span + len(doubled & set(range(start, start + span))))
            for start, (cell, values, span) in row
            for value in values
        ]
        for row in rows
    ]


def _with_columns(cells: Iterable[tuple[Tag, Content, int]]) -> list[tuple[int, tuple[Tag, Content, int]]]:
    """Each with the column at which it starts."""
    listed = list(cells)
    return list(zip(itertools.accumulate((span for *_, span in listed), initial=0), listed, strict=False))


def _widths(rows: list[list[Placed]]) -> list[float]:
    widths = [float(NARROWEST)] * max((sum(span for *_, span in row) for row in rows), default=1)
    for start, (_, value, span) in itertools.chain.from_iterable(map(_with_columns, rows)):
        for column in range(start, start + span):
            widths[column] = max(widths[column], min(len(value.shown) / span + 3, WIDEST))
    return [width * max(1, LEAST_ACROSS / sum(widths)) for width in widths]


def _write_panel(sheet: Sheet, table: Tag) -> None:
    """The key figures or the trust table, whose last cells take the columns that are left."""
    for place, row in enumerate(rows_of(table)):
        cells = []
        for column, cell in enumerate(row):
            look = "bold" if cell.name == "th" else "text"
            look = KEY_FIGURES[place] if "key-figures" in classes_of(table) else look
            value, *others = values_of(cell)
            is_number = look == "figure" and not others and len(value.shown) <= LONGEST_FIGURE
            value, look = (value, look) if is_number else (Value.of(text_of(cell)), look.replace("figure", "bold"))
            cells.append((value, look, "left", max(1, len(sheet.widths) - column) if cell is row[-1] else 1))
        sheet.line(cells)
