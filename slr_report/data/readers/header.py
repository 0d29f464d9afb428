"""Which of a file's first rows holds the column names."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from slr_report.data.names import folded, tidied
from slr_report.data.table import Request

ROWS_SEARCHED = 500
VALUE = re.compile(r"[^\w]{0,3}\d[\d.,:/ -]*(?:[eE][-+]?\d+)?[^\w]{0,3}")
Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    index: int  # Among the rows searched; -1 when the file has none.
    names: tuple[str, ...]
    hits: int  # How many of the wanted columns it holds.
    verbatim: bool = False  # The names needed no tidying.
    is_comment: bool = False


def filled(row: Row) -> list[str]:
    """A row's cells that are not blank."""
    return [cell.strip() for cell in row if cell.strip()]


def is_wordy(row: Row) -> bool:
    """Whether a row is mostly words, as a header is."""
    cells = filled(row)
    return len(cells) > 1 and sum(not VALUE.fullmatch(cell) for cell in cells) * 2 >= len(cells)


def find_header(rows: Sequence[Row], request: Request, declared: int | None) -> Header:
    """The row with most of the wanted names; between equals, the one as wide as the data."""
    widths = [len(filled(row)) for row in rows]
    wanted = set(map(folded, request.wanted))
    if declared == -1 or not any(widths):
        width = max(map(len, rows), default=0)
        return Header(-1, tuple(f"column {place + 1}" for place in range(width)), 0)
    data_widths = [width for width in widths if width]
    usual = statistics.median_high(data_widths[len(data_widths) // 2 :])
    # Looking for each name in the joined row first spares folding every cell of a wide file.
    hits = [
        len(wanted & set(map(folded, _names(row)))) if width > 1 and _mentions(row, wanted) else 0
        for row, width in zip(rows, widths, strict=True)
    ]
    if declared is not None:
        index = min(declared, len(rows) - 1)
    elif any(hits):
        index = max(range(len(rows)), key=lambda place: (hits[place], -abs(widths[place] - usual)))
    else:
        wide = (place for place, width in enumerate(widths) if width >= max(2, usual - 1))
        index = next((place for place in wide if not rows[place][0].startswith("#")), 0)
    return Header(index, _names(rows[index]), hits[index], _names(rows[index]) == tuple(rows[index]))


def _mentions(row: Row, wanted: set[str]) -> bool:
    text = folded(" ".join(row))
    return any(name in text for name in wanted)


def _names(row: Row) -> tuple[str, ...]:
    return tuple(map(tidied, row))
