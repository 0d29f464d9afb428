"""Where a file's table is not alone, or lies on its side."""

from dataclasses import dataclass

import numpy as np

from slr_report.data.cells.text import MISSING_MARKS, is_marked, matches, trimmed
from slr_report.data.names import folded
from slr_report.data.readers.grid import Grid, Places, Rows, are_values
from slr_report.data.readers.header import Header
from slr_report.data.table import Request
from slr_report.errors import DataError, listed, quoted

MOST_TITLE_ROWS, MOST_GAPS, LOOK_UP_ROWS = 4, 2000, 3


@dataclass(frozen=True)
class NextTable:
    start: int  # The row after the gap.
    header: int
    titles: Rows
    is_alike: bool  # It has the same headings over x and y.


def later_tables(grid: Grid, rows: Rows, header: Header, places: Places) -> list[NextTable]:
    """Each gap that is followed, after any titles, by headings with values below them. `rows` has no blank ones."""
    gaps = (np.flatnonzero(np.diff(rows) > 1) + 1)[:MOST_GAPS]
    if not (len(gaps) and places.checked):
        return []
    near = np.unique(np.add.outer(gaps, np.arange(-1, 2 * MOST_TITLE_ROWS)).clip(0, len(rows) - 1))
    columns = [trimmed(grid.take(place, rows[near]).text).combine_chunks() for place in places.checked]
    has_values = dict(zip(near, np.any([are_values(cells) for cells in columns], axis=0), strict=True))
    is_wordy = np.all([matches(cells, r"\pL") & ~is_marked(cells, MISSING_MARKS) for cells in columns], axis=0)
    headings = [folded(header.names[place]) if place < len(header.names) else "" for place in places.checked]
    cells = ([folded(cell) for cell in row] for row in grid.read(places.checked, rows[near]))
    is_repeat = {place: row == headings for place, row in zip(near, cells, strict=True)}
    tables: dict[int, NextTable] = {}
    for gap in gaps:
        span = [place for place in range(gap, gap + 2 * MOST_TITLE_ROWS) if place in has_values]
        # Headings may be years, which pass for values.
        first_value = next((place for place in span if has_values[place] and not is_repeat[place]), None)
        above = range(gap, first_value or gap)
        alike = [place for place in above if is_repeat[place]]
        wordy = alike or [place for place in above if is_wordy[np.searchsorted(near, place)]]
        if wordy and wordy[0] not in tables:
            tables[wordy[0]] = NextTable(int(rows[gap]), int(rows[wordy[0]]), rows[gap : wordy[0]], bool(alike))
    return list(tables.values())


def refuse_second_table(grid: Grid, table: NextTable, above: int, below: int, name: str) -> None:
    """`above` and `below` count the rows before its titles, and from them on."""
    line = grid.lines_before + table.header + 1
    opening = f"{name} has the same headings again on line {line}, where a second table begins."
    if above <= LOOK_UP_ROWS + MOST_TITLE_ROWS and below > 2 * above:
        raise DataError(f"{opening} What is above it looks like a look-up box. Set header_row = {line} under [read].")
    raise DataError(
        f"{opening} Under [read], set skip_footer = {below} for the first table, header_row = {line} for the second, "
        "or pool_tables = true to fit them together."
    )


def refuse_variables_in_rows(grid: Grid, header: Header, request: Request) -> None:
    """Where the names asked for run down a column, instead of across the top."""
    wanted, names = set(map(folded, request.wanted[:2])), list(map(folded, header.names))
    if len(wanted) < 2 or wanted <= set(names):
        return
    for place, (name, column) in enumerate(zip(names[:4], grid.columns, strict=False)):
        if wanted <= {name, *map(folded, column.text.slice(0, 5000).to_pylist())}:
            raise DataError(
                f"{request.name} has its variables in rows: {listed(list(map(quoted, request.wanted[:2])))} are "
                f"values in column {place + 1}, not headings. Each variable needs a column of its own, so transpose "
                "or pivot the table. In a spreadsheet, that is Paste Special, then Transpose."
            )
