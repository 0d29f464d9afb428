"""The column that puts the rows in time, and the cycles of the calendar along it. File order is never used."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from slr_report.analysis.serial import Sequence, as_numbers, sequence_of
from slr_report.data.calendar import even_step, is_named_as_time, is_year, month_of
from slr_report.data.column import Column
from slr_report.data.names import words_of
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats

Scale = Literal["date", "year", "number"]
Part = Literal["quarter", "month", "day", "weekday", "hour"]
Codes = np.ndarray
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# Columns that hold one part of a date: their names, the numbers that they may hold, and the words for those.
PARTS: dict[Part, tuple[str, range, tuple[str, ...]]] = {
    "month": (r"month|mon|mo|mnth|monat|mois|mes", range(1, 13), MONTHS),
    "quarter": (r"quarter|qtr|q|quartal|trimestre", range(1, 5), ("q1", "q2", "q3", "q4")),
    "day": (r"day|day of month|dom|date", range(1, 32), ()),
    "weekday": (r"weekday|wday|day|day of week|dow", range(0), WEEKDAYS),
    "hour": (r"hour|hr", range(24), ()),
}
PER_YEAR: dict[Part, int] = {"quarter": 4, "month": 12, "day": 12 * 31, "hour": 12 * 31 * 24}
# Such dates belong to the thing measured, and say nothing of when it was measured.
NOT_WHEN_OBSERVED = r"(?i)born|birth|dob|yob|built|found|model|manufact|remod|death|died"
FEWEST_PERIODS, FEWEST_COUNTED, LEAST_DATED = 7, 20, 0.9


@dataclass(frozen=True)
class PartColumn:
    part: Part
    name: str
    words: tuple[str, ...]  # How its cells begin, if they are not numbers.
    first: int  # The number of the first month, day or hour.


@dataclass(frozen=True, repr=False, eq=False)
class Cycle:
    name: Part
    codes: Codes  # For each row, from 0 for January, the first quarter, Monday or midnight.
    column: PartColumn | None = None  # Unless it is read from the time itself.


@dataclass(frozen=True, repr=False)
class Timeline:
    column: str
    scale: Scale
    values: Floats  # Days since 1970, years, or the column's own numbers. NaN for a row with none.
    sequence: Sequence
    parts: tuple[Cycle, ...]  # The columns that place a row within its year.
    cycles: tuple[Cycle, ...]


def find_timeline(sample: Sample, others: list[Column]) -> Timeline | None:
    """The declared order, or else x if it is time, or else the finest of the other columns that is."""
    parts = {cycle.name: cycle for column in reversed(others) if (cycle := _as_part(column))}
    x = sample.column(sample.predictor.name)
    if sample.order:
        return _timeline(sample.order, parts, sample)
    x_is_year = sample.predictor.is_year
    dated = (column for column in others if column.values.count() >= LEAST_DATED * len(x.values))
    candidates = [x] * (x_is_year or _counts_time(x, is_x=True)) + [
        column
        for column in dated
        if (column.kind == "date" or (not x_is_year and (is_year(column) or _counts_time(column))))
        and not re.search(NOT_WHEN_OBSERVED, column.name)
    ]
    found = [timeline for column in candidates if (timeline := _timeline(column, parts, sample))]
    found = [one for one in found if len(one.sequence.starts) >= FEWEST_PERIODS or one.column == x.name]
    return max(found, key=lambda one: (len(one.sequence.starts), len(one.cycles)), default=None)


def declared_timeline(sample: Sample) -> Timeline | None:
    """From the config's order or a date predictor alone."""
    return _timeline(sample.order, {}, sample) if sample.order else None


def is_part_of_a_date(column: Column) -> bool:
    """Whether a column holds months, hours or the like."""
    return _as_part(column) is not None


def _counts_time(column: Column, is_x: bool = False) -> bool:
    """One row for each of some even steps. Other columns need the name too, or row numbers would pass for time."""
    named = is_named_as_time(column.name)
    if column.kind != "number" or not (named or is_x):
        return False
    values = np.sort(column.values.dropna().to_numpy())
    if len(values) < (FEWEST_PERIODS if named else FEWEST_COUNTED) or not np.diff(values).all():
        return False
    return bool(even_step(values)) if named else bool(values[0] % 1 == 0 and (np.diff(values) == 1).all())


def _as_part(column: Column) -> Cycle | None:
    name = " ".join(words_of(column.name))
    for part, (pattern, numbers, words) in PARTS.items():
        if re.fullmatch(pattern, name) and column.kind in ("number", "text"):
            spelt = words if column.kind == "text" else ()
            codes, cells = pd.factorize(column.values, use_na_sentinel=False)
            known = list(spelt or numbers)
            keys = [str(cell)[:3].lower() for cell in cells] if spelt else list(cells)
            if all(key in known for key in keys):
                source = PartColumn(part, column.name, spelt, numbers.start)
                return Cycle(part, np.array([known.index(key) for key in keys])[codes], source)
    return None


def _timeline(column: Column, parts: dict[Part, Cycle], sample: Sample) -> Timeline | None:
    scale: Scale = "date" if column.kind == "date" else "year" if is_year(column) else "number"
    values, within = as_numbers(column), list[Cycle]()
    if scale == "year" and not (values % 1 > 0).any():
        for part in ("month", "day", "hour") if "month" in parts else ("quarter",):
            if part not in parts:
                break
            within.append(parts[part])
            values = values + parts[part].codes / PER_YEAR[part]
    if (sequence := sequence_of(values, sample.x, sample.y)) is None:
        return None
    cycles = [cycle for cycle in parts.values() if cycle.name != "day"]
    if scale != "number" and not within:
        cycles = list(_cycles_of(values, scale, sequence))
    return Timeline(column.name, scale, values, sequence, tuple(within), tuple(cycles))


def _cycles_of(values: Floats, scale: Scale, sequence: Sequence) -> Iterator[Cycle]:
    """Those that the readings are frequent enough to show."""
    days_apart = float(np.median(np.diff(values[sequence.rows[sequence.starts]]))) * (365 if scale == "year" else 1)
    cycles: dict[Part, bool] = {
        "quarter": 80 < days_apart < 200,
        "month": days_apart <= 80,
        "weekday": scale == "date" and days_apart <= 3,
        "hour": scale == "date" and days_apart < 0.5,
    }
    return (Cycle(name, place_in_cycle(np.nan_to_num(values), scale, name)) for name, shows in cycles.items() if shows)


def place_in_cycle(values: Floats, scale: Scale, part: Part) -> Codes:
    """Each time's quarter, month, weekday or hour, counted from 0."""
    if scale == "year":
        months = month_of(values)
    else:
        hours = np.floor(values * 24 + 1e-7).astype(np.int64)
        if part in ("hour", "weekday"):
            return hours % 24 if part == "hour" else (hours // 24 + 3) % 7  # 1970 began on a Thursday.
        months = (hours // 24).astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
    return months % 12 // (3 if part == "quarter" else 1)
