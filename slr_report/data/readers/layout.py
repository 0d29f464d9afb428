"""From the cells below a header to a table: without units, blank rows, footnotes or totals."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from slr_report.data.cells.dates import looks_like_dates
from slr_report.data.cells.numbers import looks_numeric
from slr_report.data.cells.text import MISSING_MARKS, Mask, TextCells, matches, strings, trimmed
from slr_report.data.names import folded
from slr_report.data.readers.grid import Grid, Rows
from slr_report.data.readers.header import VALUE, Header, filled
from slr_report.data.readers.totals import find_totals
from slr_report.data.source import TIDY, Layout, Note, Source
from slr_report.data.table import Request, Table
from slr_report.errors import DataError, listed, quoted

EDGE = 60  # Rows examined at each end.
COLUMNS_EXAMINED = 30
FOOTNOTE = re.compile(
    r"(?i)[#*†‡©]|(?:notes?|sources?|footnotes?|legend|quelle|fuente|copyright|exported|generated|downloaded|printed"
    r"|created|prepared|last updated|end of|page \d)\b|\(?\d+ (?:rows?|records?)\b|[^,]*:$"
)
TYPE_NAMES = re.compile(r"(?i)<\w+>|int(eger)?|float|double|numeric|number|real|str(ing)?|text|date|units?|[-=_ ]+")


def table_from_grid(grid: Grid, header: Header, request: Request, source: Source) -> Table:
    everything = np.arange(len(grid))
    rows = _without(everything, grid.where(dict.fromkeys(range(len(grid.columns)), ""), everything))
    wanted = [place for place, name in enumerate(header.names) if folded(name) in set(map(folded, request.wanted))]
    examined = sorted({*range(min(len(grid.columns), COLUMNS_EXAMINED)), *wanted})
    repeats = grid.where({place: name for place, name in enumerate(header.names) if name}, rows)
    rows = _without(rows, repeats)
    valued = [place for place in examined if _holds_values(grid.take(place, rows[:EDGE]))]
    notes = [Note("repeated_header", len(repeats))] if len(repeats) else []

    units = _unit_rows(grid.read(valued, rows[:3]) if valued else [], request.settings.skip_after_header)
    unit_cells = grid.read(valued, rows[:units]) if valued else []
    rows = rows[units:]
    footer = request.settings.skip_footer
    footer = _footer_rows(grid, rows, examined, valued) if footer is None else min(footer, len(rows))
    rows = rows[: len(rows) - footer]
    totals = {} if request.settings.keep_totals else find_totals(grid, rows, examined, valued, wanted)
    rows = _without(rows, np.array(list(totals), dtype=np.intp))
    counted = (("unit_rows", units, ()), ("footer", footer, ()), ("totals", len(totals), tuple(totals.values())[:3]))
    notes += [Note(kind, count, tuple(filter(None, values))) for kind, count, values in counted if count]
    if not len(rows):
        raise DataError(f"{request.name} has no rows of data below its header. Check that the export finished.")
    if source.format == "text":
        _refuse_extra_fields(grid, rows, len(header.names), request.name)

    names = dict(enumerate(header.names)) | dict.fromkeys(range(len(header.names), len(grid.columns)), "")
    kept = [place for place, name in names.items() if name or len(grid.where({place: ""}, rows)) < len(rows)]
    dropped = [int(row - rows[0]) for row in sorted([*totals, *repeats]) if rows[0] < row < rows[-1]]
    tidy = (
        len(rows) == len(grid)
        and grid.lines_before == 1
        and not grid.ragged
        and all(names.values())
        and header.verbatim
    )
    span = int(rows[-1] - rows[0]) + 1
    layout = TIDY if tidy else Layout(grid.lines_before + int(rows[0]), span, len(grid.columns), tuple(dropped))
    return Table(
        replace(source, notes=(*source.notes, *notes), layout=layout),
        tuple(names[place] or f"column {place + 1}" for place in kept),
        len(rows),
        lambda place: grid.take(kept[place], rows),
        kept,
        units={
            names[place]: cell.strip("()[] ")
            for row in reversed(unit_cells)
            for place, cell in zip(valued, row, strict=True)
            if cell and len(cell) <= 25 and not TYPE_NAMES.fullmatch(cell)
        },
    )


def _without(rows: Rows, unwanted: Rows) -> Rows:
    return np.delete(rows, np.searchsorted(rows, unwanted)) if len(unwanted) else rows


def _holds_values(cells: TextCells) -> bool:
    text = trimmed(cells.text).combine_chunks()
    text = text.filter(pc.invert(pc.is_in(pc.utf8_lower(text), strings(MISSING_MARKS))))
    return len(text) > 0 and bool(_are_values(text).mean() >= 0.5)


def _are_values(text: pa.Array) -> Mask:
    numeric = looks_numeric(text)
    return numeric if numeric.all() else numeric | looks_like_dates(text)


def _unit_rows(rows: list[list[str]], declared: int | None) -> int:
    """How many rows below the header have words, and no values, in the columns that hold values."""
    if declared is not None:
        return declared
    for count, row in enumerate(rows):
        words = [cell for cell in filled(row) if cell.lower() not in MISSING_MARKS or cell.startswith("--")]
        with_numbers = (re.search(r"(?<![\w^/(\[-])(?!10+s?\b|000)\d", cell) or VALUE.fullmatch(cell) for cell in words)
        if not words or any(with_numbers):
            return count
    return 0


def _footer_rows(grid: Grid, rows: Rows, examined: list[int], valued: list[int]) -> int:
    """How many rows at the end are remarks. A row with values in it is never one."""
    last = rows[-EDGE:]
    table = grid.read(examined, last)
    for count, row in enumerate(reversed(table)):
        cells = filled(row)
        in_value_columns = strings(cell for place, cell in zip(examined, row, strict=True) if place in valued)
        values = int(_are_values(in_value_columns).sum())
        set_apart = last[-count - 1] - last[0] > len(last) - count - 1 and last[-1] - last[0] < 1.5 * len(last)
        if cells and FOOTNOTE.match(cells[0]) and cells[0].lower() not in MISSING_MARKS:
            remark = values < max(2, len(valued)) and not VALUE.fullmatch(cells[0])
        else:
            alone = len(cells) == 1 and row[0] == cells[0] and cells[0].lower() not in MISSING_MARKS
            remark = not values and bool(cells) and (set_apart or (alone and (0 in valued or len(cells[0]) > 30)))
        if not remark:
            return count
    return 0


def _refuse_extra_fields(grid: Grid, rows: Rows, width: int, name: str) -> None:
    extra = list(range(width, len(grid.columns)))
    long = np.zeros(len(rows), dtype=bool)
    for place in extra:
        long |= matches(grid.take(place, rows).text, r"\S")
    if long.any():
        found = np.flatnonzero(long)
        cells = filled(grid.read(list(range(len(grid.columns))), rows[found[:1]])[0])
        others = f" (so do {listed([f'row {row + 1}' for row in found[1:6]], total=len(found) - 1)})" * (len(found) > 1)
        raise DataError(
            f"{name}: the fields of row {found[0] + 1} do not match the header's {width}{others}: "
            f"{quoted(' | '.join(cells))}. Put quotes around any value that contains the separator, and NA in any gap "
            "between spaces, or set separator, row_names or skip_footer under [read]."
        )
