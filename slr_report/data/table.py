"""A data set as read: named columns whose cells are parsed only when asked for."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from slr_report.config.settings import Read
from slr_report.data.cells.columns import numbered, read_column, without_declared
from slr_report.data.cells.dates import may_be_packed
from slr_report.data.cells.text import Context, TextCells, blanked, spread_sample
from slr_report.data.column import Column, Fault, Kind, Spelling
from slr_report.data.limits import check_width
from slr_report.data.names import folded, tidied
from slr_report.data.source import Note, Source
from slr_report.data.text_type import TEXT
from slr_report.errors import quoted

NEIGHBOURS_CONSULTED = 40


@dataclass(frozen=True)
class Request:
    """What a reader is told: the columns that the report needs show it where the table is."""

    name: str
    wanted: tuple[str, ...]
    settings: Read
    sheet: str | None = None
    shown: tuple[str, ...] = ()  # The columns whose cells a note may quote.
    is_list: bool = False  # Of names, which hold spaces, and commas too unless the first line has fields.


@dataclass(frozen=True)
class Table:
    source: Source
    names: tuple[str, ...]
    length: int
    cells: Callable[[int], TextCells | pd.Series]
    positions: Sequence[int] = ()  # Of each column in the file, where empty ones were skipped.
    units: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    meanings: dict[str, dict[float, str]] = field(default_factory=dict)  # The labels of some of a column's values.
    unknown_types: dict[str, str] = field(default_factory=dict)
    codes: dict[str, pd.Series] = field(default_factory=dict)  # The numbers behind labelled values.
    suspects: dict[int, str] = field(default_factory=dict)  # Rows that may not be observations, and their labels.

    def context(self, request: Request) -> Context:
        """What the other columns say about how any one is written."""
        wanted = set(map(folded, request.wanted))
        used = [place for place, name in enumerate(self.names) if folded(name) in wanted]
        everything = range(min(len(self.names), NEIGHBOURS_CONSULTED))
        return Context(
            request.settings,
            self.source.separator,
            cache(lambda: self._samples(used)),
            cache(lambda: self._samples(everything)),
        )

    def column(self, name: str, kind: Kind | None, context: Context, keep_case: bool = False) -> Column:
        """Parse one column, as the given kind if there is one."""
        place = self.names.index(name)
        if name in self.unknown_types:
            return _refused(name, self.unknown_types[name], self.length)
        cells = self.codes[name] if kind == "number" and name in self.codes else self.cells(place)
        if isinstance(cells, TextCells):
            column = read_column(name, cells, kind, context, keep_case)
        else:
            column = _typed_column(name, cells, kind, context, keep_case)
        meanings = self.meanings.get(name, {}) if column.kind == "number" else {}
        if taken := [f"{spelt(code)}: {meanings[code]}" for code in sorted(meanings) if column.values.eq(code).any()]:
            ends = tuple(dict.fromkeys((taken[0], taken[-1])))
            column = replace(column, notes=(*column.notes, Note("labelled_codes", len(taken), ends, name)))
        return replace(
            column,
            unit=self.units.get(name) or column.unit,
            label=self.labels.get(name),
            description=self.descriptions.get(name),
            spelling=replace(column.spelling, position=self.positions[place] if self.positions else place),
        )

    def _samples(self, places: Sequence[int]) -> list[pa.Array]:
        columns = (cells for cells in map(self.cells, places) if isinstance(cells, TextCells))
        return [spread_sample(c.text if c.stored is None else blanked(c.text, c.stored)) for c in columns]


def named_columns(names: Iterable[str]) -> tuple[str, ...]:
    """Tidy names, with one made up for each blank."""
    return tuple(tidied(name) or f"column {place}" for place, name in enumerate(names, 1))


def table_from_frame(frame: pd.DataFrame, source: Source) -> Table:
    """A DataFrame as a table, which leaves it unchanged."""
    check_width(frame.shape[1], source.name)
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = named_columns(" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns)
    # A frame's rows are the caller's own choice, so a closing total is only asked about.
    closing = [*frame.index[-1:], *frame.iloc[-1:, :3].to_numpy(dtype=object).ravel()]
    totals = [
        cell for cell in closing if isinstance(cell, str) and re.fullmatch(r"(?i)(grand )?totals?|all", cell.strip())
    ]
    numbers = frame.iloc[:, :30].select_dtypes("number") if totals and len(frame) > 3 else frame.iloc[:, :0]
    summed = any(
        np.isclose(float(column.iloc[:-1].sum()), column.astype(float).iloc[-1], atol=0)
        for _, column in numbers.items()
    )
    suspects = {len(frame): totals[0]} if summed else {}
    return Table(source, names, len(frame), lambda place: frame.iloc[:, place], suspects=suspects)


def as_text(values: Sequence[object]) -> TextCells:
    """Cells of mixed types, as a spreadsheet or an object column holds them."""
    text = [(value if type(value) is str else spelt(value)).encode(errors="replace") for value in values]
    stored = np.fromiter((isinstance(value, float) for value in values), bool, len(values))
    return TextCells(pa.chunked_array([pa.array(text, pa.string())]), stored if stored.any() else None)


def spelt(value: object) -> str:
    """Any value as a cell's text."""
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, dt.timedelta):  # A spreadsheet's duration, which may run past 24 hours.
        minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
        return f"{'-' * (value < dt.timedelta())}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def _refused(name: str, type_name: str, length: int) -> Column:
    """What such a column stores need not be what it means."""
    cells = numbered(np.full(length, type_name), TEXT)
    fix = "Convert it to plain numbers, text or dates, and save the file again."
    fault = Fault(f"Column {quoted(name)}", cells, f"has the type {type_name}, which cannot be read", fix)
    return Column(name, "number", numbered(np.full(length, np.nan)), faults=(fault,))


def _typed_column(name: str, series: pd.Series, kind: Kind | None, context: Context, keep_case: bool) -> Column:
    """A column from a format that knows its own types, which are believed unless the config disagrees."""
    order: tuple[str, ...] = ()
    if isinstance(series.dtype, pd.CategoricalDtype):
        order, kind = tuple(tidied(spelt(level)) for level in series.cat.categories), kind or "text"
        series = series.astype(object)
    elif isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    content = pd.api.types.infer_dtype(series, skipna=True)
    is_numeric = content in ("floating", "integer", "mixed-integer-float", "decimal")
    if is_numeric and kind in (None, "number"):
        values = pd.to_numeric(series).to_numpy(dtype=float, na_value=np.nan, copy=True)
        column = without_declared(Column(name, "number", numbered(values)), context)
        if kind or not may_be_packed(values):
            return column
    if content in ("interval", "complex", "bytes") and kind != "text":
        return _refused(name, content, len(series))
    if content == "period":
        series, content = pd.Series(pd.PeriodIndex(series).to_timestamp()), "datetime64"
    if content == "timedelta":
        series, content = pd.to_timedelta(series), "timedelta64"
    if content == "timedelta64" and kind in (None, "number"):
        return Column(name, "number", numbered((series / pd.Timedelta(days=1)).to_numpy(dtype=float)), "days")
    if content == "boolean" and kind != "text":
        return Column(name, "boolean", numbered(series.array.copy(), "boolean"))
    if content == "datetime64" and kind in (None, "date"):
        return _moments(name, series)
    if isinstance(series.dtype, pd.StringDtype):
        cells = TextCells(pa.chunked_array(_chunks(pa.array(series, pa.string(), from_pandas=True))))
    else:
        cells = as_text(series.astype(object).where(series.notna(), None).tolist())
    column = read_column(name, cells, kind, context, keep_case)
    return replace(column, level_order=order, spelling=replace(column.spelling, stored_as_numbers=is_numeric))


def _moments(name: str, series: pd.Series) -> Column:
    """Times with a zone are read from its own clock, unless they would then lose an hour to daylight saving."""
    zone: Literal["local", "utc"] | None = None
    if series.dt.tz:
        local, utc = series.dt.tz_localize(None), series.dt.tz_convert(None)
        has_times = (local != local.dt.normalize())[local.notna()].any()
        zone, series = ("utc", utc) if has_times and (local - utc).nunique() > 1 else ("local", local)
    values = numbered(series.astype("datetime64[us]").to_numpy(copy=True))
    return Column(name, "date", values, spelling=Spelling(time_zone=zone))


def _chunks(array: pa.Array | pa.ChunkedArray) -> list[pa.Array]:
    return array.chunks if isinstance(array, pa.ChunkedArray) else [array]
