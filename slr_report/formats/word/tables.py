"""Word's tables: their styles, widths and repeating headings."""

from collections.abc import Sequence

from bs4 import Tag

from slr_report.formats.markup import classes_of, rows_of, span_of
from slr_report.formats.word.elements import Element, element, paragraph
from slr_report.formats.word.runs import Runs

LETTER, SMALL_LETTER, LARGE_LETTER, PADDING = 102, 80, 150, 190  # In twips.
KEY_FIGURES = ("KeyFigureLabel", "KeyFigure", "KeyFigureLabel")
MANY_MARKS = 15  # Rows, beyond which a marking sheet needs small type to keep to one page.


def table_of(table: Tag, runs: Runs, width: int, whole: bool) -> Element:
    """A `whole` one stays on one page; another keeps only its first rows together."""
    rows, is_key = rows_of(table), "key-figures" in classes_of(table)
    headed = sum(not any(cell.name == "td" for cell in row) for row in rows[:1])
    is_small = sum(_wants(rows, LETTER)[0]) > width or ("marks" in classes_of(table) and len(rows) > MANY_MARKS)
    widths, made = _widths(*_wants(rows, SMALL_LETTER if is_small else LETTER), width), []
    for place, row in enumerate(rows):
        keep = place < len(rows) - 1 and (whole or place < 3 or place == len(rows) - 2)
        cells, column = [], 0
        for cell in row:
            style = KEY_FIGURES[place] if is_key else _style_of(cell) + "Small" * is_small
            text = paragraph(style, *runs.of(cell), keep=keep)
            cells.append(cell_of(sum(widths[column : column + span_of(cell)]), text, span=span_of(cell)))
            column += span_of(cell)
        made.append(row_of(*cells, repeats=place < headed))
    return grid("KeyFigures" if is_key else "ReportTable", widths, made, headed=bool(headed))


def grid(style: str, widths: Sequence[int], rows: Sequence[Element], headed: bool = False) -> Element:
    """A table as wide as the text. One with no headings has its first column stand out instead."""
    look = element("tblLook", val="0620" if headed else "0680", firstRow=int(headed), firstColumn=int(not headed))
    properties = element("tblPr", element("tblStyle", val=style), element("tblW", w=5000, type="pct"), look)
    return element("tbl", properties, element("tblGrid", *(element("gridCol", w=width) for width in widths)), *rows)


def row_of(*cells: Element, repeats: bool = False) -> Element:
    """One that `repeats` heads each page that the table runs on to."""
    return element("tr", element("trPr", element("cantSplit"), element("tblHeader") if repeats else None), *cells)


def cell_of(width: int, *paragraphs: Element, span: int = 1) -> Element:
    """A cell must end with a paragraph."""
    size = element("tcPr", element("tcW", w=width, type="dxa"), element("gridSpan", val=span) if span > 1 else None)
    return element("tc", size, *paragraphs)


def _style_of(cell: Tag) -> str:
    """Text after a number is indented, to stand clear of it."""
    before = cell.find_previous_sibling()
    is_indented = "part" in classes_of(cell) or (before and "n" in classes_of(before))
    return "TableNumber" if "n" in classes_of(cell) else "TableIndented" if is_indented else "TableText"


def _wants(rows: list[list[Tag]], letter: int) -> tuple[list[int], list[int]]:
    """Each column's width with every line broken that can be, and with none."""
    count = max((sum(map(span_of, row)) for row in rows), default=1)
    least, liked = [PADDING] * count, [PADDING] * count
    for row in rows:
        for column, cell in enumerate(row if len(row) == count else ()):
            text, own = cell.text.strip(), LARGE_LETTER if cell.b and cell.find_parent(class_="key-figures") else letter
            is_whole = cell.name == "td" and {"n", "whole", "rating"} & set(classes_of(cell))
            longest = len(text) if is_whole else min(max(map(len, text.split(" "))), 24)
            least[column] = max(least[column], PADDING + own * (longest + (longest < 5)))
            liked[column] = max(liked[column], least[column], PADDING + own * min(len(text), 70))
    return least, liked


def _widths(least: list[int], liked: list[int], width: int) -> list[int]:
    """What is left once each has its least is shared by how much more each would like."""
    wanted = [more - less for more, less in zip(liked, least, strict=True)]
    share = min(1, max(0, width - sum(least)) / (sum(wanted) or 1))
    widths = [less + share * more for less, more in zip(least, wanted, strict=True)]
    return [round(own * width / sum(widths)) for own in widths]
