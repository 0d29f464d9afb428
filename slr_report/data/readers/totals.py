"""Rows that sum up other rows, and so are not observations.

A label alone is weak evidence, since Total is a company and Max is a person. Most rows must also
do the arithmetic that they claim.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import takewhile

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from slr_report.config.settings import Read
from slr_report.data.cells.numbers import read_numbers
from slr_report.data.cells.text import (
    MISSING_MARKS,
    Context,
    as_floats,
    blanked,
    distinct,
    is_marked,
    matches,
    octets,
    trimmed,
)
from slr_report.data.readers.grid import Grid, Rows

Floats = NDArray[np.float64]
TOTAL = r"(?:grand |sub-? ?|overall )?(?:total[set]?|totaal|totaux|gesamt\w*|summe|somme|suma?)|合计|合計|итого"
SUMMARY = re.compile(
    rf"(?i)(?:.{{0,60}}\W)?(?:{TOTAL}|averages?|avg|mean|median|overall|all|min(?:imum)?|max(?:imum)?|count|sd|std|stdev"
    r"|standard deviation|mittelwert|durchschnitt|moyenne)(?:\W.*)?"
)
STATISTICS: tuple[Callable[[Floats], float], ...] = (np.mean, np.median, np.min, np.max, len, lambda v: v.std(ddof=1))
MOST_SUMMARY_ROWS = 10
LABEL_COLUMNS = 3


def find_totals(grid: Grid, rows: Rows, examined: list[int], valued: list[int], wanted: list[int]) -> dict[int, str]:
    """Each totals row's place in the grid, and its label. The lists are places of columns."""
    if len(rows) < 4 or not valued:
        return {}
    search = _Search(grid, rows, examined, valued, [place for place in wanted if place in valued] or valued[:2])
    search.find_subtotals()
    search.find_at_ends()
    return {int(rows[row]): label for row, label in sorted(search.found.items())}


class _Search:
    def __init__(self, grid: Grid, rows: Rows, examined: list[int], valued: list[int], checked: list[int]) -> None:
        self.grid, self.rows, self.examined, self.valued, self.checked = grid, rows, examined, valued, checked
        self.numbers = cache(lambda place: _numbers(grid.take(place, rows).text))
        self.found: dict[int, str] = {}

    def find_subtotals(self) -> None:
        """Anywhere in the table: "Subtotal", or a "North total" that sums the rows above or below it."""
        labels: dict[int, tuple[int, str]] = {}
        for place in self.examined[:LABEL_COLUMNS]:
            text = self.grid.take(place, self.rows).text
            if _may_mention_totals(text):
                hits = np.flatnonzero(matches(text, rf"(?i)(?:^|\PL)(?:{TOTAL})(?:\PL|$)"))
                words = trimmed(text.take(hits)).to_pylist()
                labels |= {int(row): (place, word) for row, word in zip(hits, words, strict=True)}
        marks = [-1, *sorted(labels), len(self.rows)]
        for previous, row, following in zip(marks, marks[1:], marks[2:], strict=False):
            place, label = labels[row]
            runs = (slice(previous + 1, row), slice(row + 1, following))
            sums = (_is_sum(self.numbers(at)[run], self.numbers(at)[row]) for at in self.checked for run in runs)
            if place in self.valued or re.search(r"(?i)\b(sub-? ?|grand )total", label) or any(sums):
                self.found[row] = label

    def find_at_ends(self) -> None:
        """In the first row, and in the run of labelled rows at the end, such as Total, Mean and Max."""
        last = range(len(self.rows) - 1, max(0, len(self.rows) - 1 - MOST_SUMMARY_ROWS), -1)
        block = list(takewhile(self._summary_label, last))
        for row in (*block, 0):
            if (label := self._summary_label(row)) and self._does_as_labelled(row, *label, block):
                self.found[row] = label[1]
        for row in (len(self.rows) - 1 - len(block), 0):
            if row not in self.found and self._is_bare_sum(row):
                self.found[row] = next(filter(None, self._words(row)), "")

    def _cells(self, row: int) -> dict[int, str]:
        return {place: self.grid.columns[place].text[self.rows[row]].as_py().strip() for place in self.examined}

    def _words(self, row: int) -> list[str]:
        return [cell for place, cell in self._cells(row).items() if place not in self.valued]

    def _summary_label(self, row: int) -> tuple[int, str] | None:
        return next(((place, cell) for place, cell in self._cells(row).items() if SUMMARY.fullmatch(cell)), None)

    def _others(self, place: int, left_out: list[int]) -> Floats:
        values = np.delete(self.numbers(place), [*self.found, *left_out])
        return values[np.isfinite(values)]

    def _does_as_labelled(self, row: int, place: int, label: str, block: list[int]) -> bool:
        if place in self.valued:
            return True
        if len(self.grid.where({place: label}, self.rows)) > 1:
            return False  # A category, such as a rating of Average.
        columns = [(self._others(at, [*block, row]), self.numbers(at)[row]) for at in self.checked]
        # A total of rates sums nothing. A company called Total would have its other details filled in.
        if row and re.fullmatch(rf"(?i)\W*(?:{TOTAL})\W*", label) and sum(map(bool, self._words(row))) == 1:
            return True
        return any(_is_sum(*column) for column in columns) or any(
            all(_is_rounded(statistic, *column) for column in columns) for statistic in STATISTICS
        )

    def _is_bare_sum(self, row: int) -> bool:
        """Under any label or none, as "United States" or a lone =SUM() has. Two signs rule out chance."""
        nearby = self.rows[sorted({row, *range(1, min(len(self.rows) - MOST_SUMMARY_ROWS, 30))})]
        glance = (np.nan_to_num(_numbers(self.grid.take(at, nearby).text)) for at in self.checked)
        if len(self.rows) < 5 or not any(abs(few[0 if row == 0 else -1]) >= 0.49 * abs(few.sum()) for few in glance):
            return False

        def sums(places: list[int]) -> int:
            return sum(_is_sum(self._others(at, [row]), self.numbers(at)[row]) for at in places)

        if not (signs := sums(self.checked)):
            return False
        signs += not all(self._cells(row).values()) and all(self._cells(row - 1 if row else 1).values())
        return signs > 1 or sums([at for at in self.valued if at not in self.checked]) > 0


def _may_mention_totals(text: pa.ChunkedArray) -> bool:
    lettered = (found.tobytes().lower() for found in octets(text) if found.max() > ord("E"))
    return any(word in found for found in lettered for word in (b"tota", b"sum", b"gesamt", b"somme"))


def _numbers(text: pa.ChunkedArray) -> Floats:
    if (values := as_floats(text)) is None:
        text = trimmed(text)
        values = as_floats(blanked(text, is_marked(text, MISSING_MARKS)))
    if values is None:
        written, which = distinct(text)
        values = read_numbers(written, Context(Read(), None, list, list)).values[which]
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _is_sum(values: Floats, claimed: float) -> bool:
    """The allowance covers a total taken before its parts were rounded."""
    if np.count_nonzero(np.nan_to_num(values)) < 2:
        return False
    return bool(abs(np.nansum(values) - claimed) <= 2e-3 * abs(claimed) and claimed not in values)


def _is_rounded(statistic: Callable[[Floats], float], values: Floats, claimed: float) -> bool:
    if len(values) < 2:
        return False
    exact = float(statistic(values))
    return any(
        round(claimed, places) == claimed and abs(exact - claimed) <= 0.501 * 10.0**-places + 1e-12 * abs(exact)
        for places in range(20)
    )
