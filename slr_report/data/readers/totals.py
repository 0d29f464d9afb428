"""Rows that sum up other rows, and so are not observations.

A label alone is weak evidence, since Total is a company and Max is a person. A row that also does
the arithmetic is left out; one that only looks the part is a suspect, which the user must settle.
"""

import re
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from slr_report.data.cells.text import MISSING_MARKS, matches, octets, trimmed
from slr_report.data.readers.arithmetic import (
    Floats,
    hidden_subtotals,
    is_beyond_chance,
    is_rounded,
    is_sum,
    is_sum_of_many,
    rough_numbers,
)
from slr_report.data.readers.grid import Grid, Places, Rows

SUM_WORDS = r"total[set]?|totaal|totaux|gesamt\w*|summe|somme|suma?|合计|合計|итого"
TOTAL = rf"(?:grand |sub-? ?|overall |zwischen|ins)?(?:{SUM_WORDS})"
AVERAGE = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|ø|career|\d+ seasons?"
STATISTIC = (
    r"median|min(?:imum)?|max(?:imum)?|count|n|s\.?d|se|sem|st(?:d|andard)?\.? ?(?:dev|err)?\w*|var(?:iance)?|range"
)
BARE_TOTAL = re.compile(rf"(?i)\W*(?:{TOTAL})\W*")
BARE_SUMMARY = re.compile(rf"(?i)\W*(?:{TOTAL}|{AVERAGE}|{STATISTIC}|all|overall)\W*")
SUMMING = re.compile(rf"(?i)(?:.{{0,60}}\W)?(?:{TOTAL}|{AVERAGE}|all|overall)(?:\W.*)?")
STATISTICS: tuple[Any, ...] = (np.mean, partial(np.std, ddof=1), np.median, np.min, np.max, np.std, len)
MOST_SUMMARY_ROWS = 12
MOST_ROWS_WITH_HIDDEN_SUBTOTALS = 50_000


class Totals:
    """`found` and `suspects` map a row's place among `rows` to its label."""

    def __init__(self, grid: Grid, rows: Rows, places: Places) -> None:
        self.grid, self.rows, self.places, self.checked = grid, rows, places, places.checked
        self.numbers = cache(lambda place: rough_numbers(grid.take(place, rows).text))
        self.found: dict[int, str] = {}
        self.suspects: dict[int, str] = {}
        if len(rows) >= 4 and places.checked:
            last = range(max(0, len(rows) - MOST_SUMMARY_ROWS), len(rows))
            summing = (row for row in last if all((rows[row], place) in grid.summaries for place in self.checked))
            self.found = {row: self._name(row) for row in summing}
            self._find_subtotals()
            self._find_closing_rows()
            self._judge(0, np.arange(1, len(rows)))
            self._find_commented_rows()
        self.suspects = {row: label for row, label in self.suspects.items() if row not in self.found}

    def _find_subtotals(self) -> None:
        """Anywhere in the table: a "North total" or "North average" of the rows above or below it."""
        labels: dict[int, str] = {}
        for place in self.places.labels[:3]:
            text = self.grid.take(place, self.rows).text
            if _may_mention_totals(text):
                hits = np.flatnonzero(matches(text, rf"(?i)(?:^|\PL)(?:{TOTAL}|average|mean)(?:\PL|$)"))
                labels |= dict(zip(hits.tolist(), trimmed(text.take(hits)).to_pylist(), strict=True))
        marks = [-1, *sorted(labels), len(self.rows)]
        for previous, row, following in zip(marks, marks[1:], marks[2:], strict=False):
            averages = not re.search(rf"(?i){TOTAL}", labels[row])
            for run in (slice(previous + 1, row), slice(row + 1, following)):
                columns = [(self.numbers(place)[run], self.numbers(place)[row]) for place in self.checked]
                if averages:
                    # Average is also a rating, and small whole numbers often equal a mean by chance.
                    done = labels[row].lower() not in ("average", "mean") and all(
                        is_rounded(np.mean, *pair) for pair in columns
                    )
                else:
                    done = any(is_sum_of_many(*pair) for pair in columns) or all(is_sum(*pair) for pair in columns)
                self.found |= {row: labels[row]} if done else {}
            if re.fullmatch(r"(?i)\W*sub-? ?totals?\W*", labels[row]):
                self.suspects[row] = labels[row]

    def _find_closing_rows(self) -> None:
        """The table ends at the first of its last rows that sums up all those above."""
        last = range(max(3, len(self.rows) - MOST_SUMMARY_ROWS), len(self.rows))
        for row in last:
            if row in self.found and self._closes_a_group(row):
                continue  # The first group's subtotal also sums all the rows above it.
            near_end = row >= len(self.rows) - 3 or self._label(row)
            if near_end and self._judge(row, np.arange(row)):
                for below in range(row + 1, len(self.rows)):
                    label = self._label(below)
                    is_summary = label or self._is_statistic(below, np.arange(row), strictly=False)
                    (self.found if is_summary else self.suspects)[below] = label or self._name(below)
                return

    def _closes_a_group(self, row: int) -> bool:
        """As against the whole table: other totals follow, or it is named for a group and ordinary rows follow."""
        if max(self.found) > row or re.search(r"(?i)sub|zwischen", self.found[row]):
            return True
        return not BARE_SUMMARY.fullmatch(self.found[row]) and not all(map(self._label, range(row, len(self.rows))))

    def _judge(self, row: int, others: Rows) -> bool:
        """Decide about one row at an end of the table. True if it sums up the others."""
        label = self._label(row)
        if not label and not self._stands_out(row):
            return False
        others = others[~np.isin(others, list(self.found))]
        sums = [
            place for place in self.checked if is_sum_of_many(self.numbers(place)[others], self.numbers(place)[row])
        ]
        if not label:
            sums = [place for place in sums if is_beyond_chance(self.numbers(place)[others], self.numbers(place)[row])]
        names = (self._name, partial(self._cell, place=0))
        unnamed = any(not name(row) and name(row - 1 if row else 1) for name in names)
        if label or sums or unnamed:
            rest = (place for place in self.places.valued[:8] if place not in self.checked)
            sums += [place for place in rest if is_sum_of_many(self.numbers(place)[others], self.numbers(place)[row])]
        signs = len(sums) + bool(label) + unnamed if sums and (label or len(others) > 3) else 0
        if signs > 1 or self._is_statistic(row, others, strictly=not label) or self._has_hidden_subtotals(row, others):
            self.found[row] = label or self._name(row)
            return True
        if row in self.found:
            return False
        at_an_end = row == 0 or all(map(self._label, range(row, len(self.rows))))
        if label and any(
            np.isnan(self.numbers(place)[row]) and self._cell(row, place) == label for place in self.checked
        ):
            self.found[row] = label  # It stands in x or y itself, so the row cannot be an observation.
        elif label and BARE_TOTAL.fullmatch(label) and row == len(self.rows) - 1 and self._is_otherwise_bare(row):
            self.found[row] = label  # A total of rates sums nothing.
        elif (signs and len(others) > 5) or (
            at_an_end and SUMMING.fullmatch(label) and self._could_sum_up(row, others)
        ):
            self.suspects[row] = label or self._name(row)
        return False

    def _find_commented_rows(self) -> None:
        text = self.grid.take(0, self.rows).text
        if 0 not in self.checked and any(ord("#") in part for part in octets(text)):
            hits = np.flatnonzero(matches(text, r"^#[^\dA-Z]"))
            self.suspects |= (
                {row: self._cell(row, 0) for row in hits.tolist()} if len(hits) < len(self.rows) / 4 else {}
            )

    def _cell(self, row: int, place: int) -> str:
        return self.grid.columns[place].text[self.rows[row]].as_py().strip()

    def _name(self, row: int) -> str:
        return next(
            filter(None, (self._cell(row, place) for place in self.places.labels if place not in self.checked)), ""
        )

    def _label(self, row: int) -> str:
        """A word such as Total, unless it recurs as a category does."""
        for place in self.places.labels:
            cell = self._cell(row, place)
            fits = BARE_SUMMARY.fullmatch(cell) or (SUMMING.fullmatch(cell) and not re.search(r"-\d", cell))
            if fits and (row in self.found or len(self.grid.where({place: cell}, self.rows)) == 1):
                return cell
        return ""

    def _stands_out(self, row: int) -> bool:
        """A glance at a few rows, which spares parsing whole columns of an ordinary file."""
        if len(self.rows) < 1000:
            return True
        few = [
            rough_numbers(self.grid.take(place, self.rows[sorted({row, *range(1, 200)})]).text)
            for place in self.checked
        ]
        return any(abs(values[0 if row == 0 else -1]) > 0.4 * abs(np.nansum(values)) for values in few)

    def _is_statistic(self, row: int, others: Rows, strictly: bool) -> bool:
        """Strictly, for a row with no label, it must come below the others and be too precise to be chance."""
        columns = [(self.numbers(place)[others], self.numbers(place)[row]) for place in self.checked]
        is_named = re.fullmatch(rf"(?i)\W*(?:{STATISTIC})\W*", self._label(row))
        for statistic in STATISTICS if is_named and row else STATISTICS[:2]:
            if all(is_rounded(statistic, *pair) for pair in columns):
                known = ((values[~np.isnan(values)], claimed) for values, claimed in columns)
                precise = (
                    claimed % 1 and claimed not in values and abs(statistic(values) - claimed) < values.std() / 1000
                    for values, claimed in known
                )
                return not strictly or (len(columns) > 1 and row > 0 and len(others) > 5 and all(precise))
        return False

    def _has_hidden_subtotals(self, row: int, others: Rows) -> bool:
        """A pivot table's rows add up to twice its total."""
        summed = [place for place in self.checked if is_sum(self.numbers(place)[others], 2 * self.numbers(place)[row])]
        if len(summed) < (1 if self._label(row) else 2) or not 4 < len(others) < MOST_ROWS_WITH_HIDDEN_SUBTOTALS:
            return False
        values = np.nan_to_num(np.column_stack([self.numbers(place) for place in summed]))
        hidden = others[hidden_subtotals(values[others], values[row])]
        if len(hidden) < 2 or not (self._label(row) or all(map(is_beyond_chance, values[others].T, values[row]))):
            return False
        self.found |= {subtotal: self._name(subtotal) for subtotal in hidden.tolist()}
        return True

    def _is_otherwise_bare(self, row: int) -> bool:
        """A company called Total would have its other details filled in, and an eclipse its kind repeated."""
        words = [place for place in self.places.labels if place not in self.places.valued and self._cell(row, place)]
        words = [place for place in words if self._cell(row, place).lower() not in (*MISSING_MARKS, "all")]
        if len(words) != 1:
            return not words
        earlier = self.grid.take(words[0], self.rows[:1000]).text.to_pylist()
        return words[0] <= min(self.checked) and len(set(earlier)) > len(earlier) / 2

    def _could_sum_up(self, row: int, others: Rows) -> bool:
        """Far larger than the rest, or near their middle."""
        columns: list[tuple[Floats, float]] = [
            (self.numbers(place)[others], self.numbers(place)[row]) for place in self.checked
        ]
        columns = [(values[~np.isnan(values)], claimed) for values, claimed in columns if np.isfinite(values).any()]
        large = any(abs(claimed) > 1.3 * np.abs(values).max() for values, claimed in columns)
        return large or any(abs(claimed - values.mean()) < values.std() / 2 for values, claimed in columns)


def _may_mention_totals(text: pa.ChunkedArray) -> bool:
    lettered = (found.tobytes().lower() for found in octets(text) if found.max() > ord("E"))
    return any(
        word in found for found in lettered for word in (b"tota", b"sum", b"gesamt", b"somme", b"average", b"mean")
    )
