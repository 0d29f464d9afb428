"""From the cells below a header to a table: without units, blank rows, footnotes or totals."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from slr_report.data.cells.text import MISSING_MARKS, is_marked, matches, strings, trimmed
from slr_report.data.names import folded
from slr_report.data.readers.grid import Grid, Places, Rows, are_values
from slr_report.data.readers.header import VALUE, Header, filled
from slr_report.data.readers.subheadings import count_subheadings, read_subheadings
from slr_report.data.readers.tables import LOOK_UP_ROWS, later_tables, refuse_second_table, refuse_variables_in_rows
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


def table_from_grid(grid: Grid, header: Header, request: Request, source: Source) -> Table:
    """The rows that are observations, with a note of each kind that was left out."""
    refuse_variables_in_rows(grid, header, request)
    everything, settings = np.arange(len(grid)), request.settings
    filled_rows = _without(everything, grid.where(dict.fromkeys(range(len(grid.columns)), ""), everything))
    repeats = grid.where({place: name for place, name in enumerate(header.names) if name}, filled_rows)
    rows = _without(filled_rows, repeats)
    places = _places(grid, rows, header, request)
    units = count_subheadings(grid, rows, places) if settings.skip_after_header is None else settings.skip_after_header
    absent = [name for name in request.wanted if folded(name) not in map(folded, header.names)]
    subheadings = read_subheadings(grid, rows[: min(units, EDGE)], places, absent)
    rows = rows[units:]
    rows, titles, other_table = _first_table(grid, rows, filled_rows, header, places, request)
    footer = _footer_rows(grid, rows, places) if settings.skip_footer is None else min(settings.skip_footer, len(rows))
    rows = rows[: len(rows) - footer]
    search = Totals(grid, rows[:0] if settings.keep_totals else rows, places)
    totals = {int(rows[row]): label for row, label in sorted(search.found.items())}
    suspects = {int(rows[row]): label for row, label in sorted(search.suspects.items())}
    rows = _without(rows, np.array(list(totals), dtype=np.intp))
    counted: tuple[tuple[NoteKind, int, tuple[str, ...]], ...] = (
        ("repeated_header", int((repeats < rows.max(initial=0)).sum()), ()),
        ("unit_rows", units, ()),
        ("footer", footer, ()),
        ("other_table", other_table, ()),
        ("totals", len(totals), _quotable(totals, grid, header, request) if totals else ()),
    )
    notes = [Note(kind, count, tuple(filter(None, values))) for kind, count, values in counted if count]
    if not len(rows):
        raise DataError(f"{request.name} has no rows of data below its header. Check that the export finished.")
    if source.format == "text":
        _refuse_extra_fields(grid, rows, header, request.name)

    names = dict(enumerate(header.names)) | dict.fromkeys(range(len(header.names), len(grid.columns)), "")
    names |= subheadings.names
    kept = [place for place, name in names.items() if name or len(grid.where({place: ""}, rows)) < len(rows)]
    dropped = [int(row - rows[0]) for row in sorted({*totals, *repeats, *titles}) if rows[0] < row < rows[-1]]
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
        units={names[place]: unit for place, unit in subheadings.units.items()},
        descriptions={names[place]: text for place, text in subheadings.descriptions.items()},
    )


def _first_table(
    grid: Grid, rows: Rows, filled_rows: Rows, header: Header, places: Places, request: Request
) -> tuple[Rows, list[int], int]:
    """The rows that are left, the titles of tables that were pooled, and the rows of any other table.

    A header that comes again with no title of its own is only a new page.
    """
    settings, titles = request.settings, list[int]()
    end = rows[-settings.skip_footer :][:1] if settings.skip_footer else rows[:0]
    for table in later_tables(grid, filled_rows, header, places) if len(rows) else ():
        if table.start <= rows[0] or (len(end) and table.header >= end[0]):
            continue
        above = int(np.searchsorted(rows, table.start))
        if not table.is_alike:
            return (rows, titles, 0) if len(end) else (rows[:above], titles, len(rows) - above)
        if not settings.pool_tables and (len(table.titles) or table.header in rows or above <= LOOK_UP_ROWS):
            refuse_second_table(grid, table, above, len(rows) - above, request.name)
        titles += [row for row in (*table.titles.tolist(), table.header) if row in rows]
    return _without(rows, np.array(titles, dtype=np.intp)), titles, 0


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
        if len(text) and place in (*wanted, *filled_in) and are_values(text).mean() >= 0.5:
            valued.append(place)
    checked = [place for place in wanted if place in valued][:2] or valued[:2]
    labels = [place for place in examined if place in filled_in or place <= max(checked, default=0)]
    return Places(examined, valued, checked, labels)


def _footer_rows(grid: Grid, rows: Rows, places: Places) -> int:
    """How many rows at the end are remarks. A row with a value for both x and y is never one."""
    last = rows[-EDGE:]
    for count, row in enumerate(reversed(grid.read(places.examined, last))):
        cells = filled(row)
        by_place = dict(zip(places.examined, row, strict=True))
        if not cells or are_values(strings(by_place[place] for place in places.checked)).all():
            return count
        marked = cells[0].lower() in MISSING_MARKS
        if FOOTNOTE.match(cells[0]) and not marked and not VALUE.fullmatch(cells[0]):
            continue
        set_apart = last[-count - 1] - last[0] > len(last) - count - 1 and last[-1] - last[0] < 1.5 * len(last)
        alone = len(cells) == 1 and row[0] == cells[0] and not marked and (0 in places.valued or len(cells[0]) > 30)
        if are_values(strings(by_place[place] for place in places.valued)).any() or not (set_apart or alone):
            return count
    return 0


def _refuse_extra_fields(grid: Grid, rows: Rows, header: Header, name: str) -> None:
    width, is_comment = len(header.names), header.is_comment
    extra = list(range(width, len(grid.columns)))
    long = np.zeros(len(rows), dtype=bool)
    for place in extra:
        long |= matches(grid.take(place, rows).text, r"\S")
    if long.any():
        found = np.flatnonzero(long)
        cells = filled(grid.read(list(range(len(grid.columns))), rows[found[:1]])[0])
        others = f" (so do {listed([f'row {row + 1}' for row in found[1:6]], total=len(found) - 1)})" * (len(found) > 1)
        if len(found) < len(rows):
            fix = "Put quotes around any value that contains the separator, and NA in any gap between spaces, "
            fix += "or set separator or skip_footer under [read]."
        else:
            fix = "Under [read], name the header's real line with header_row, or set header_row = 0 if there is none."
            if len(cells) == width + 1 and not is_comment:
                fix += " If the first field is each row's name, which has no heading, set row_names = true."
        raise DataError(
            f"{name}: the fields of row {found[0] + 1} do not match the header's {width}{others}: "
            f"{quoted(' | '.join(cells))}. {fix}"
        )
