"""The response or the predictor: what it is, and how its values become the model's numbers."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slr_report.config.settings import VariableSettings
from slr_report.data.calendar import Grain, grain_of, is_year
from slr_report.data.cells.categories import level_ordering
from slr_report.data.column import Column
from slr_report.data.names import folded
from slr_report.data.table import spelt
from slr_report.errors import ConfigError, DataError, listed, quoted, rows_named, suggestion

Floats = NDArray[np.float64]
MAX_LEVELS = 50
MAX_DECLARED_LEVELS = 200
DAY = pd.Timedelta(days=1).as_unit("s")  # In nanoseconds, a span of three centuries would overflow.


@dataclass(frozen=True)
class Variable:
    """Values are held as numbers: a date as days from `origin`, a category as its place in `levels`."""

    name: str
    kind: Literal["number", "date", "category"] = "number"
    label: str | None = None
    unit: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    logged: bool = False
    levels: tuple[str, ...] = ()  # The reference first.
    origin: dt.datetime | None = None
    is_year: bool = False
    grain: Grain | None = None

    @property
    def is_time(self) -> bool:
        return self.kind == "date" or self.is_year

    def to_model(self, values: Any) -> Any:
        """Take logs, if the model does."""
        return np.log(values) if self.logged else values

    def from_model(self, values: Any) -> Any:
        """Undo any logs."""
        with np.errstate(over="ignore"):
            return np.exp(values) if self.logged else values

    def moment(self, days: float) -> dt.datetime:
        """The date that is so many days after the origin."""
        assert self.origin
        ends = dt.datetime(1, 1, 2), dt.datetime(9999, 12, 31)
        earliest, latest = ((end - self.origin) / dt.timedelta(days=1) for end in ends)
        return self.origin + dt.timedelta(seconds=round(min(max(days, earliest), latest) * 86400, 3))

    def is_possible(self, value: float) -> bool:
        """Whether a value lies within the declared limits."""
        return (self.minimum is None or value >= self.minimum) and (self.maximum is None or value <= self.maximum)

    def likely_limits(self, values: Floats) -> tuple[float, float]:
        """For making up a value: the declared limits, or else 0 and 100% where the real values keep within those."""
        is_share = (self.unit or "").lower() in ("%", "percent") and values.min() >= 0 and values.max() <= 100
        low = self.minimum if self.minimum is not None else 0 if values.min() >= 0 and not self.origin else -np.inf
        return low, self.maximum if self.maximum is not None else 100 if is_share else np.inf

    def encode(self, value: Any, key: str) -> float:
        """The number for one value from the config or the data."""
        if self.kind == "category":
            text = str(value).upper() if isinstance(value, bool | np.bool_) else spelt(value)
            for level in sorted(self.levels, key=lambda level: level != text):
                if folded(level) == folded(text):
                    return float(self.levels.index(level))
            raise ConfigError(
                f"{key}: {quoted(text)} is not a level of {quoted(self.name)} in the rows used. "
                + suggestion(text, self.levels, "levels")
            )
        try:
            if self.kind == "date":
                moment = value if isinstance(value, dt.datetime) else pd.to_datetime(spelt(value), format="ISO8601")
                moment = pd.Timestamp(moment).tz_localize(None)
                number = (moment - self.origin) / DAY
            else:
                number = np.nan if isinstance(value, bool) else float(value)
        except (ValueError, TypeError):
            number = np.nan
        if not abs(number) < 1e100:
            form = "a date, such as 2024-01-31" if self.kind == "date" else "a plain number, such as 1250.5"
            raise ConfigError(f"{key}: {quoted(spelt(value))} should be {form}, since {quoted(self.name)} is one.")
        if self.logged and number <= 0:
            raise ConfigError(f"{key}: {number:g} has no logarithm. Use a value of {quoted(self.name)} above 0.")
        return float(number)


def encode_column(column: Column, settings: VariableSettings, role: str) -> tuple[Variable, Floats]:
    """Check a column of the rows used, none of them missing, and turn it into numbers."""
    values, name = column.values, quoted(column.name)
    if role == "response" and column.kind in ("text", "date"):
        raise DataError(
            f"The response {name} must be numbers, but holds {'dates' if column.kind == 'date' else 'text'} such as "
            f"{quoted(values.iloc[0])}. Swap -x and -y if they are reversed, set its type to number, or use [derive]."
        )
    common: dict[str, Any] = {"label": settings.label or column.label, "unit": settings.unit or column.unit}
    if column.kind == "number" or role == "response":
        variable = Variable(
            column.name, minimum=settings.min, maximum=settings.max, logged=bool(settings.transform),
            is_year=is_year(column, common["unit"]), **common,
        )  # fmt: skip
        numbers = values.to_numpy(dtype=float)
        _check_numbers(variable, numbers, values.index)
    elif settings.transform:
        raise ConfigError(
            f'variables.{column.name}.transform: only numbers have logarithms. Remove it, or set type = "number".'
        )
    elif column.kind == "date":
        variable = Variable(column.name, "date", origin=values.min().to_pydatetime(), **common)
        numbers = ((values - variable.origin) / DAY).to_numpy(dtype=float)
    else:
        codes, found = pd.factorize(values)
        names = [str(level).upper() for level in found] if column.kind == "boolean" else found
        variable = Variable(column.name, "category", levels=_levels(column, names, settings), **common)
        numbers = np.array([variable.levels.index(level) for level in names], dtype=float)[codes]
    if numbers.min() == numbers.max():
        raise DataError(
            f"The {role} {name} is constant: it is {quoted(spelt(values.iloc[0]))} in all {len(values):,} rows used, "
            "so there is nothing to relate. Choose another column, or widen the filter."
        )
    return replace(variable, grain=grain_of(column)) if variable.is_time else variable, numbers


def _check_numbers(variable: Variable, numbers: Floats, rows: pd.Index) -> None:
    def refuse(wrong: NDArray[np.bool_], problem: str, fix: str) -> None:
        if wrong.any():
            values = listed([f"{value:g}" for value in numbers[wrong][:5]])
            raise DataError(f"{quoted(variable.name)} {problem} in {rows_named(rows[wrong])} ({values}). {fix}")

    refuse(np.isinf(numbers), "is infinite", "Look for a division by zero or a log of zero, or filter those rows out.")
    refuse(np.abs(numbers) > 1e70, "is too large to work with", "Correct those cells, or rescale under [derive].")
    if variable.logged:
        refuse(
            numbers <= 0, "is zero or negative, and so has no logarithm,", "Remove transform, or filter those rows out."
        )
    if 0 < np.ptp(numbers) < 1e-70:
        raise DataError(f"{quoted(variable.name)} varies too little to work with. Rescale it under [derive].")


def _levels(column: Column, names: Any, settings: VariableSettings) -> tuple[str, ...]:
    most = MAX_DECLARED_LEVELS if settings.type else min(MAX_LEVELS, max(2, len(column.values) // 2))
    if len(names) > most:
        fix = f' If they really are groups, set type = "category" under [variables], for up to {MAX_DECLARED_LEVELS}.'
        fix += ' If they are numbers or dates, type = "number" or "date" will show which cannot be read.'
        raise DataError(
            f"The predictor {quoted(column.name)} is text with {len(names):,} different values in "
            f"{len(column.values):,} rows ({listed([quoted(name) for name in names[:3]])}, ...): "
            f"too many to compare as groups. Choose another predictor, or filter to fewer.{fix * (not settings.type)}"
        )
    levels = [names[at] for at in level_ordering(names, column.level_order)]
    if settings.reference is not None:
        known = Variable(column.name, "category", levels=tuple(levels))
        levels.insert(0, levels.pop(int(known.encode(settings.reference, f"variables.{column.name}.reference"))))
    return tuple(levels)
