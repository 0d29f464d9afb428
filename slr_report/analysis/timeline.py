"""The column that puts the rows in time, and the cycles of the calendar along it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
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
Part = Literal["quarter", "month", "week", "day", "weekday", "hour", "clock"]
Codes = np.ndarray
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# Columns that hold one part of a date: their names, the numbers that they may hold, and the words for those.
PARTS: dict[Part, tuple[str, range, tuple[str, ...]]] = {
    "month": (r"month|mon|mo|mnth|monat|mois|mes", range(1, 13), MONTHS),
    "quarter": (r"quarter|qtr|q|quartal|trimestre", range(1, 5), ("q1", "q2", "q3", "q4")),
    "week": (r"week|wk|week of year|week no|week number|kw|woche|semaine|semana", range(1, 54), ()),
    "day": (r"day|day of month|dom|date", range(1, 32), ()),
    "weekday": (r"weekday|wday|day|day of week|dow", range(0), WEEKDAYS),
    "hour": (r"hour|hr", range(24), ()),
}
# The parts that can follow a year or a date, in the order tried, with how many of each make one of those.
FINER: dict[Scale, tuple[dict[Part, float], ...]] = {
    "year": ({"month": 12, "day": 12 * 31, "hour": 12 * 31 * 24}, {"week": 52.2}, {"quarter": 4}),
    "date": ({"clock": 24 * 60}, {"hour": 24}),
}
PERIODS: dict[tuple[Scale, Part], float] = {("date", "month"): 365.25, ("year", "month"): 1, ("date", "hour"): 1}
LENGTHS: dict[Part, int] = {"quarter": 4, "month": 12, "weekday": 7, "hour": 24}
# Such dates belong to the thing measured, and say nothing of when it was measured.
NOT_WHEN_OBSERVED = r"(?i)born|birth|dob|yob|built|found|model|manufact|remod|death|died"
FEWEST_PERIODS, FEWEST_COUNTED, LEAST_DATED = 7, 20, 0.9
EVEN_COUNTS = 0.25  # Of the rows at each time, as in a panel: their standard deviation over their mean.


@dataclass(frozen=True)
class PartColumn:
    name: str
    words: tuple[str, ...]  # How its cells begin, if they are not numbers.
    first: int  # The number of the first month, day or hour.
    times: int = 1  # What turns a clock's values into minutes.


@dataclass(frozen=True, repr=False, eq=False)
class Cycle:
    name: Part
    codes: Codes  # For each row, from 0 for January, the first quarter, Monday or midnight.
    column: PartColumn | None = None  # Unless it is read from the time itself.
    phase: Floats | None = None  # In radians, where readings are so frequent that the cycle moves within each step.

    def take(self, rows: np.ndarray) -> "Cycle":
        """At some positions, or under a mask."""
        return replace(self, codes=self.codes[rows], phase=None if self.phase is None else self.phase[rows])

    def wave(self) -> tuple[Floats, ...]:
        """The columns that follow a smooth cycle between its steps."""
        return () if self.phase is None else (np.sin(self.phase), np.cos(self.phase))


@dataclass(frozen=True, repr=False)
class Timeline:
    column: str
    scale: Scale
    values: Floats  # Days since 1970, years, or the column's own numbers. NaN for a row with none.
    sequence: Sequence
    parts: tuple[tuple[Cycle, float], ...]  # The columns that place a row within its year or day, as in FINER.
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

    def merit(one: Timeline) -> tuple[int, int, bool]:
        return len(one.sequence.starts), len(one.cycles), one.column == x.name or is_named_as_time(one.column)

    return max(found, key=merit, default=None)


def declared_timeline(sample: Sample) -> Timeline | None:
    """From the config's order or a date predictor alone."""
    return _timeline(sample.order, {}, sample) if sample.order else None


def is_part_of_a_date(column: Column) -> bool:
    """Whether a column holds months, hours or the like."""
    return _as_part(column) is not None


def _counts_time(column: Column, is_x: bool = False) -> bool:
    """Even steps. Other columns need the name too, or row numbers would pass for time; x needs a row for each."""
    named = is_named_as_time(column.name)
    if column.kind != "number" or not (named or is_x):
        return False
    if not named and (column.values.iloc[:100].to_numpy() % 1).any():
        return False
    values, counts = np.unique(column.values.dropna().to_numpy(), return_counts=True)
    if len(values) < (FEWEST_PERIODS if named else FEWEST_COUNTED):
        return False
    if counts.max() > 1 and (is_x or counts.std() > EVEN_COUNTS * counts.mean() or _comes_round(column)):
        return False
    return bool(even_step(values)) if named else bool((np.diff(values) == 1).all())


def _comes_round(column: Column) -> bool:
    """Months and hours come round again, so rows that share one need not share a time."""
    part = _as_part(column)
    return part is not None and part.name in ("quarter", "month", "hour")


def _as_part(column: Column) -> Cycle | None:
    name = " ".join(words_of(column.name))
    for part, (pattern, numbers, words) in PARTS.items():
        if re.fullmatch(pattern, name) and column.kind in ("number", "text"):
            spelt = words if column.kind == "text" else ()
            codes, cells = pd.factorize(column.values, use_na_sentinel=False)
            known = list(spelt or numbers)
            keys = [str(cell)[:3].lower() for cell in cells] if spelt else list(cells)
            if all(key in known for key in keys):
                source = PartColumn(column.name, spelt, numbers.start)
                return Cycle(part, np.array([known.index(key) for key in keys])[codes], source)
    if any(note.kind in ("durations", "sixtieths") for note in column.notes):
        times = 1 if column.unit == "minutes" else 60
        minutes = column.values.to_numpy() * times
        if 0 <= minutes.min() <= minutes.max() < 24 * 60:
            return Cycle("clock", minutes, PartColumn(column.name, (), 0, times))
    return None


def _timeline(column: Column, parts: dict[Part, Cycle], sample: Sample) -> Timeline | None:
    scale: Scale = "date" if column.kind == "date" else "year" if is_year(column) else "number"
    values, within = as_numbers(column), list[tuple[Cycle, float]]()
    if not (values % 1 > 0).any():
        finer = next((chain for chain in FINER.get(scale, ()) if next(iter(chain)) in parts), {})
        within = [(parts[part], finer[part]) for part in takewhile(parts.__contains__, finer)]
        values = values + sum(cycle.codes / count for cycle, count in within)
    if (sequence := sequence_of(values, sample.x, sample.y)) is None:
        return None
    cycles = {} if scale == "number" else {cycle.name: cycle for cycle in _cycles_of(values, scale, sequence)}
    named = {name: parts[name] for name in ("quarter", "month", "weekday", "hour") if name in parts}
    if scale != "date":
        cycles = {
            name: cycle for name, cycle in named.items() if scale == "number" or name in ("weekday", "hour")
        } | cycles
    return Timeline(column.name, scale, values, sequence, tuple(within), tuple(cycles.values()))


def _cycles_of(values: Floats, scale: Scale, sequence: Sequence) -> Iterator[Cycle]:
    """Those that the readings are frequent enough to show."""
    days_apart = float(np.median(np.diff(values[sequence.rows[sequence.starts]]))) * (365 if scale == "year" else 1)
    times = np.nan_to_num(values)
    if days_apart < 200:
        yield cycle_at(times, scale, "quarter" if days_apart > 80 else "month", is_smooth=days_apart < 20)
    if scale == "date" and days_apart <= 3:
        yield cycle_at(times, scale, "weekday", is_smooth=False)
    if scale == "date" and days_apart < 0.5:
        yield cycle_at(times, scale, "hour", is_smooth=days_apart < 0.03)


def continued(cycle: Cycle, known: Floats, times: Floats) -> Cycle:
    """At other times, if it moves on by one with each step of the `known` times, which are its own rows'."""
    steps = np.round((times - known[0]) / np.diff(np.unique(known)).min()).clip(-1e15, 1e15).astype(np.int64)
    return replace(cycle, codes=(cycle.codes[0] + steps) % LENGTHS[cycle.name])


def cycle_at(times: Floats, scale: Scale, part: Part, is_smooth: bool) -> Cycle:
    """Each time's quarter, month, weekday or hour."""
    phase = 2 * np.pi * (times / PERIODS[scale, part] % 1) if is_smooth else None
    if scale == "year":
        months = month_of(times) if not is_smooth else np.floor(12 * times + 1e-7).astype(np.intp)
    else:
        hours = np.floor(times * 24 + 1e-7).astype(np.int64)
        if part in ("hour", "weekday"):  # 1970 began on a Thursday.
            return Cycle(part, hours % 24 if part == "hour" else (hours // 24 + 3) % 7, None, phase)
        months = (hours // 24).astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
    return Cycle(part, months % 12 // (3 if part == "quarter" else 1), None, phase)
