"""From the cells below a header to a table: without units, blank rows, footnotes or totals."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from slr_report.data.cells.dates import looks_like_dates
from slr_report.data.cells.numbers import NEAR_NUMBER, looks_numeric
from slr_report.data.cells.text import MISSING_MARKS, Mask, is_marked, matches, strings, trimmed
from slr_report.data.names import folded
from slr_report.data.readers.grid import Grid, Places, Rows
from slr_report.data.readers.header import VALUE, Header, filled
from slr_report.data.readers.totals import BARE_SUMMARY, Totals
from slr_report.data.source import TIDY, Layout, Note, NoteKind, Source
from slr_report.data.table import Request, Table
from slr_report.errors import DataError, listed, quoted

EDGE = 60  # Rows examined at each end.
COLUMNS_EXAMINED = 30
FOOTNOTE = re.compile(
    r"(?i)[#*†‡©]|(?:notes?|sources?|footnotes?|legend|quelle|fuente|copyright|exported|generated|downloaded|printed"
    r"|created|prepared|last updated|end of|page \d)\b|\(?\d+ (?:rows?|records?)\b|[^,]*:$"
)
NOT_A_UNIT = rf"{NEAR_NUMBER}|^[1-9]\d?\d?(?:[ .(-]|$)"
TYPE_NAMES = re.compile(r"(?i)<\w+>|int(eger)?|float|double|numeric|number|real|str(ing)?|text|date|units?|[-=_ ]+")


def table_from_grid(grid: Grid, header: Header, request: Request, source: Source) -> Table:
    """The rows that are observations, with a note of each kind that was left out."""
    everything = np.arange(len(grid))
    rows = _without(everything, grid.where(dict.fromkeys(range(len(grid.columns)), ""), everything))
    repeats = grid.where({place: name for place, name in enumerate(header.names) if name}, rows)
    rows = _without(rows, repeats)
    places = _places(grid, rows, header, request)
    valued, settings = places.valued, request.settings
    units = _unit_rows(grid, rows[:3], places) if settings.skip_after_header is None else settings.skip_after_header
    unit_cells = grid.read(valued, rows[:units]) if valued else []
    rows = rows[units:]
    footer = _footer_rows(grid, rows, places) if settings.skip_footer is None else min(settings.skip_footer, len(rows))
    rows = rows[: len(rows) - footer]
    search = Totals(grid, rows[:0] if settings.keep_totals else rows, places)
    totals = {int(rows[row]): label for row, label in sorted(search.found.items())}
    suspects = {int(rows[row]): label for row, label in sorted(search.suspects.items())}
    rows = _without(rows, np.array(list(totals), dtype=np.intp))
    counted: tuple[tuple[NoteKind, int, tuple[str, ...]], ...] = (
        ("repeated_header", len(repeats), ()),
        ("unit_rows", units, ()),
        ("footer", footer, ()),
        ("totals", len(totals), _quotable(totals, grid, header, request) if totals else ()),
    )
    notes = [Note(kind, count, tuple(filter(None, values))) for kind, count, values in counted if count]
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
        suspects={int(np.searchsorted(rows, row)) + 1: label for row, label in suspects.items()},
        units={
            names[place]: cell.strip("()[] ")
            for row in reversed(unit_cells)
            for place, cell in zip(valued, row, strict=True)
            if cell and len(cell) <= 25 and not TYPE_NAMES.fullmatch(cell)
        },
    )


def _quotable(labels: dict[int, str], grid: Grid, header: Header, request: Request) -> tuple[str, ...]:
    """The first few rows' labels, but not one such as "Total for A. Patient" from a column that was not named."""
    named = set(map(folded, request.shown))
    shown = [place for place, name in enumerate(header.names) if folded(name) in named]
    return tuple(
        label
        for row, label in islice(labels.items(), 3)
        if BARE_SUMMARY.fullmatch(label) or any(label in cells for cells in grid.read(shown, np.array([row])))
    )


def _without(rows: Rows, unwanted: Rows) -> Rows:
    return np.delete(rows, np.searchsorted(rows, unwanted)) if len(unwanted) else rows


def _places(grid: Grid, rows: Rows, header: Header, request: Request) -> Places:
    names = list(map(folded, header.names))
    wanted = [names.index(name) for name in map(folded, request.wanted) if name in names]
    examined = sorted({*range(min(len(grid.columns), COLUMNS_EXAMINED)), *wanted})
    valued, filled_in = [], []
    for place in examined:
        text = trimmed(grid.take(place, rows[:EDGE]).text).combine_chunks()
        text = text.filter(pa.array(~is_marked(text, MISSING_MARKS)))
        if 2 * len(text) >= len(rows[:EDGE]):
            filled_in.append(place)
        if len(text) and place in (*wanted, *filled_in) and _are_values(text).mean() >= 0.5:
            valued.append(place)
    checked = [place for place in wanted if place in valued][:2] or valued[:2]
    labels = [place for place in examined if place in filled_in or place <= max(checked, default=0)]
    return Places(examined, valued, checked, labels)


def _are_values(text: pa.Array) -> Mask:
    numeric = looks_numeric(text)
    return numeric if numeric.all() else numeric | looks_like_dates(text)


def _unit_rows(grid: Grid, rows: Rows, places: Places) -> int:
    """How many rows below the header have words, and no values, in the columns that hold values."""
    for count, row in enumerate(grid.read(places.examined, rows)):
        cells = [cell for place, cell in zip(places.examined, row, strict=True) if place in places.valued and cell]
        words = [cell for cell in cells if cell.lower() not in MISSING_MARKS or cell.startswith("--")]
        numbering = [str(number) for number in range(1, len(row) + 1)]
        has_names = 0 not in places.valued and not row[0]
        if [f"({number})" for number in numbering] == row or (numbering == row and 0 not in places.valued):
            continue  # Official tables number their columns.
        if (
            has_names
            and len(cells) > 1
            and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
            and _only_years_here(grid, rows, places)
        ):
            continue
        if not words or _are_values(strings(words)).any() or matches(strings(words), NOT_A_UNIT).any():
            return count
    return 0


def _only_years_here(grid: Grid, rows: Rows, places: Places) -> bool:
    """Whether the next row has a name and no years, so that this one is the header's second line."""
    below = grid.read([0, *places.valued], rows[-1:])[0]
    return bool(below[0]) and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in below[1:])


def _footer_rows(grid: Grid, rows: Rows, places: Places) -> int:
    """How many rows at the end are remarks. A row with a value for both x and y is never one."""
    last = rows[-EDGE:]
    for count, row in enumerate(reversed(grid.read(places.examined, last))):
        cells = filled(row)
        by_place = dict(zip(places.examined, row, strict=True))
        if not cells or _are_values(strings(by_place[place] for place in places.checked)).all():
            return count
        marked = cells[0].lower() in MISSING_MARKS
        if FOOTNOTE.match(cells[0]) and not marked and not VALUE.fullmatch(cells[0]):
            continue
        set_apart = last[-count - 1] - last[0] > len(last) - count - 1 and last[-1] - last[0] < 1.5 * len(last)
        alone = len(cells) == 1 and row[0] == cells[0] and not marked and (0 in places.valued or len(cells[0]) > 30)
        if _are_values(strings(by_place[place] for place in places.valued)).any() or not (set_apart or alone):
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
