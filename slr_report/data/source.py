"""Where a table came from, and what was decided while reading it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

NoteKind = Literal[
    "preamble", "unit_rows", "footer", "totals", "repeated_header", "row_names", "missing_marks", "decimal_comma",
    "thousands_comma", "date_order", "short_years", "merged_case", "na_is_level", "undefined", "other_table",
    "hidden_rows", "hidden_sheet", "percent_cells", "suffixes", "scaled", "durations", "sixtieths", "labelled_codes",
]  # fmt: skip


@dataclass(frozen=True)
class Note:
    """One decision that the data section reports. The templates word each `kind`."""

    kind: NoteKind
    count: int = 0
    values: tuple[str, ...] = ()
    column: str | None = None

    def within(self, shown: Collection[str]) -> "Note":
        """Without its values, if they are the cells of a column that may not be shown."""
        quotes_cells = self.column is not None and self.kind != "date_order"
        return replace(self, values=()) if quotes_cells and self.column not in shown else self


@dataclass(frozen=True)
class Layout:
    """Where the data rows lie in a text file or a sheet, for scripts that read it again."""

    lines_before: int
    length: int
    width: int
    dropped: tuple[int, ...] = ()  # Totals and repeated headers, counted from 0 within the data rows.


TIDY = Layout(1, 0, 0)  # A header on the first line, and nothing but full data rows below it.


@dataclass(frozen=True)
class Source:
    name: str  # No folder, password or query string: this is printed.
    format: str
    checksum: str = ""
    notes: tuple[Note, ...] = ()
    part: str | None = None  # The sheet of a workbook, or the object in an R workspace.
    separator: str | None = None
    encoding: str | None = None
    assumed_encoding: bool = False  # Nothing but the lack of Unicode pointed to it.
    has_bom: bool = False
    layout: Layout | None = None
    is_file: bool = True  # False where a script could not open the data by its name.

    @property
    def encoding_advice(self) -> str:
        """Empty unless the encoding was a guess."""
        advice = (
            f"{self.name} is not Unicode, so Windows-1252 (Western European) was assumed. If any letters look wrong, "
            'name its encoding under [read], as in encoding = "cp1250" (Central European), or save it as UTF-8.'
        )
        return advice if self.assumed_encoding else ""
