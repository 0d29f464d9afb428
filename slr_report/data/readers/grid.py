"""The cells below a header, in a text file or a sheet alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.data.cells.dates import looks_like_dates
from slr_report.data.cells.numbers import looks_numeric
from slr_report.data.cells.suffixes import FLAGGED
from slr_report.data.cells.text import Mask, TextCells, mask, matches, trimmed

Rows = NDArray[np.intp]


def are_values(text: pa.Array) -> Mask:
    """Which cells are numbers or dates."""
    numeric = looks_numeric(text)
    return numeric if numeric.all() else numeric | looks_like_dates(text) | matches(text, FLAGGED)


@dataclass(frozen=True)
class Places:
    """Which columns to look at when deciding what a row is."""

    examined: list[int]
    valued: list[int]  # Those that hold numbers or dates.
    checked: list[int]  # The first of them that the report needs: as a rule, x and y.
    labels: list[int]  # Those where a row's label could stand, which leaves out notes at the side.


@dataclass(frozen=True)
class Grid:
    columns: list[TextCells]
    lines_before: int
    summaries: frozenset[tuple[int, int]] = frozenset()  # The row and column of each formula that sums up those above.
    ragged: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].text)

    def take(self, place: int, rows: Rows) -> TextCells:
        """One column's cells in some rows."""
        cells = self.columns[place]
        marks = (None if marked is None else marked[rows] for marked in (cells.stored, cells.uncalculated))
        is_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return TextCells(cells.text.slice(rows[0], len(rows)) if is_run else cells.text.take(rows), *marks)

    def read(self, places: list[int], rows: Rows) -> list[list[str]]:
        """A few rows' trimmed cells, as lists."""
        columns = (trimmed(self.take(place, rows).text).to_pylist() for place in places)
        return [list(row) for row in zip(*columns, strict=True)]

    def where(self, expected: dict[int, str], rows: Rows) -> Rows:
        """The rows whose cells are all as expected; few survive the first column, so this is cheap."""
        for place, text in list(expected.items())[:1]:
            cells = self.take(place, rows).text  # Trimming a whole column costs more than reading it.
            rows = rows[
                mask(pc.starts_with(cells, text) if text else pc.less(cells, "!")) | mask(pc.starts_with(cells, " "))
            ]
        for place, text in expected.items():
            if len(rows):
                rows = rows[mask(pc.equal(trimmed(self.take(place, rows).text), text))]
        return rows
