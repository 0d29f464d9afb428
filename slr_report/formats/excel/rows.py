"""Sheets with a row for each row of data."""

import datetime as dt
from collections.abc import Mapping

import numpy as np
import pandas as pd

from slr_report.data.table import spelt
from slr_report.data.text_type import TEXT
from slr_report.errors import OutputError
from slr_report.formats.excel.book import Book
from slr_report.formats.excel.cells import FIRST_DATE, Value, date_format

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # Excel's, with a row for the headings.
ROWS_AT_ONCE, ROWS_MEASURED = 20_000, 200


def refuse_too_large(rows: int, columns: int) -> None:
    """Before any work is done."""
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise OutputError(
            f"A sheet holds at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this one needs "
            f"{f'{rows:,} rows' if rows > MOST_ROWS else f'{columns:,} columns'}. "
            "Write the rows to a .csv file, and the report to another format."
        )


def with_numbers(frame: pd.DataFrame, decimal_commas: bool) -> pd.DataFrame:
    """A text file's cells become numbers where nothing would be lost, as the zeros of 007 would."""
    mark = "," if decimal_commas else "."
    plain = rf" *-?(?:0|[1-9]\d{{0,14}})(?:[{mark}]\d+)? *"

    def converted(cells: pd.Series) -> pd.Series:
        if cells.dtype != TEXT or cells.str.fullmatch(r" *(?:0\d+|\d{16,}) *").any():
            return cells
        is_number = cells.str.fullmatch(plain)
        numbers = cells.where(is_number).str.replace(mark, ".").astype(float)
        return numbers if is_number.all() else cells.astype(object).mask(is_number, numbers)

    return pd.concat([converted(frame.iloc[:, place]) for place in range(frame.shape[1])], axis=1)


def write_frame(book: Book, name: str, frame: pd.DataFrame, formats: Mapping[str, str]) -> None:
    """With a filter, and headings that stay in view. `formats` are by column."""
    columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
    headings = [str(column.name) for column in columns]
    numbers = [formats.get(heading) or _usual_format(column) for heading, column in zip(headings, columns, strict=True)]
    sides = [
        "left" if pd.api.types.is_string_dtype(column) or column.dtype == "category" else "right" for column in columns
    ]
    sheet = book.sheet(name, list(map(_width, columns)))
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.repeat_rows(0)
    sheet.cells.autofilter(0, 0, len(frame), len(columns) - 1)
    sheet.line([(Value.of(heading), "heading", "left", 1) for heading in headings])
    looks = [book.format("text", number, side, False) for number, side in zip(numbers, sides, strict=True)]
    for start in range(0, len(frame), ROWS_AT_ONCE):
        for row in zip(*(_contents(column.iloc[start : start + ROWS_AT_ONCE]) for column in columns), strict=True):
            for place, content in enumerate(row):
                sheet.put(place, content, looks[place])
            sheet.row += 1


def _usual_format(column: pd.Series) -> str:
    if not pd.api.types.is_datetime64_any_dtype(column):
        return "General"
    return date_format(bool((column.dropna() != column.dropna().dt.normalize()).any()))


def _width(column: pd.Series) -> float:
    longest = 10 if pd.api.types.is_float_dtype(column) else column.iloc[:ROWS_MEASURED].astype(str).str.len().max()
    return float(np.clip(max(len(str(column.name)) + 4, np.nan_to_num(longest) + 2), 9, 40))


def _contents(column: pd.Series) -> list[object]:
    """In Python's own types, with None for what is missing."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
        return column.tolist()
    return [None if missing else _content(value) for value, missing in zip(column.tolist(), column.isna(), strict=True)]


def _content(value: object) -> object:
    if isinstance(value, dt.datetime) and value.replace(tzinfo=None) >= FIRST_DATE:
        return value.replace(tzinfo=None)
    is_exact = isinstance(value, float | str) or (
        isinstance(value, int) and abs(value) < 1e15
    )  # Excel keeps 15 digits.
    return value if is_exact else spelt(value)
