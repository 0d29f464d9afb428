"""A column whose cells have been given a meaning."""

from dataclasses import dataclass, field, replace
from typing import Literal

import pandas as pd

from slr_report.data.source import Note
from slr_report.errors import DataError, listed, quoted, rows_named

Kind = Literal["number", "date", "text", "boolean"]


@dataclass(frozen=True)
class Fault:
    """Cells that could not be read. They stop a run only if the model needs their rows."""

    subject: str
    cells: pd.Series
    problem: str
    fix: str
    quotable: bool = False  # The cells are of a column whose values may be shown.

    def within(self, rows: pd.Index) -> "Fault":
        """The same fault, in these rows only."""
        return replace(self, cells=self.cells[self.cells.index.isin(rows)])

    def check(self, rows: pd.Index) -> None:
        """Raise an error if any of the cells is in these rows."""
        if len(cells := self.within(rows).cells):
            examples = [f"row {row} has {quoted(text)}" for row, text in cells.iloc[:3].items()]
            found = listed(examples, total=len(cells))
            public = None if self.quotable else f"{self.subject} {self.problem}: {rows_named(cells.index)}."
            raise DataError(f"{self.subject} {self.problem}: {found}. {self.fix}", public)


@dataclass(frozen=True)
class Spelling:
    """How the file writes a column's values, for scripts that read it again."""

    position: int = 0
    plain: bool = True  # R and pandas read it correctly unaided.
    decimal: str = "."
    decorated: bool = False
    stored_as_numbers: bool = False  # Though read as categories or dates.
    negatives_marked: bool = False
    field_weights: tuple[float, ...] = ()  # Of a duration's parts between colons.
    date_format: str | None = None
    time_zone: Literal["local", "utc"] | None = None  # Which clock was read, where the file has a zone.
    missing: tuple[str, ...] = ()
    missing_codes: tuple[float, ...] = ()  # Numbers, such as -999, that mean no value.
    recoded: dict[str, str] = field(default_factory=dict)
    scriptable: bool = True

    @property
    def marks_with_digits(self) -> list[str]:
        """Marks for no value, such as "<0.5" or "9999-12-31", which a script could mistake for one."""
        return [mark for mark in self.missing if any(map(str.isdigit, mark))]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    values: pd.Series  # Indexed by the source's row numbers.
    unit: str | None = None
    label: str | None = None
    description: str | None = None
    level_order: tuple[str, ...] = ()
    formula: str | None = None
    notes: tuple[Note, ...] = ()
    faults: tuple[Fault, ...] = ()
    spelling: Spelling = field(default_factory=Spelling)

    def take(self, rows: object) -> "Column":
        """The column at some positions, or under a mask."""
        return replace(self, values=self.values.iloc[rows])
