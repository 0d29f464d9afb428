"""Formats that know their columns' names and types: Parquet and JSON, and the way to the others."""

import contextlib
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from slr_report.data.limits import check_unpacked, check_width
from slr_report.data.names import folded, tidied
from slr_report.data.readers.delimited import is_assumed, utf8
from slr_report.data.readers.packages import read_package
from slr_report.data.readers.r_data import read_r
from slr_report.data.source import Source
from slr_report.data.table import Request, Table, named_columns, table_from_frame
from slr_report.errors import DataError, ReportError

AS_STORED = ("arrow.json", "arrow.uuid", "arrow.bool8")


def read_typed(raw: bytes, format: str, request: Request) -> Table:
    """The table in a format that stores its columns' types."""
    readers: dict[str, Callable[[bytes, Request, Source], Table]] = {"parquet": _parquet, "json": _json, "r": read_r}
    with _as_damage(request, format):
        return readers.get(format, read_package)(raw, request, Source(request.name, format))


@contextlib.contextmanager
def _as_damage(request: Request, format: str) -> Iterator[None]:
    try:
        yield
    except ReportError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise DataError(
            f"{request.name} cannot be read as {format} data ({str(error)[:200]}). "
            "Export just the table again, or name its real format under [read]."
        ) from None


def _parquet(raw: bytes, request: Request, source: Source) -> Table:
    import pyarrow.parquet as parquet  # A tenth of a second that other formats need not pay.

    file = parquet.ParquetFile(io.BytesIO(raw))
    names = file.schema_arrow.names
    check_width(len(names), request.name)
    check_unpacked(file.metadata.num_rows * 8, len(raw) * 100, request.name)

    extensions = {field.name: found for field in file.schema_arrow if (found := _extension(field))}
    periods = {name: about for name, (kind, about) in extensions.items() if kind == "pandas.period"}

    # pandas stores an index of even steps, such as years, as its two ends.
    indexes = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
    counters = {one["name"]: one for one in indexes if isinstance(one, dict) and one["name"] not in (None, *names)}

    def cells(place: int) -> pd.Series:
        if place >= len(names):
            counter = list(counters.values())[place - len(names)]
            return pd.Series(counter["start"] + counter["step"] * np.arange(file.metadata.num_rows))
        with _as_damage(request, "parquet"):
            column = file.read([names[place]]).column(0)
            if names[place] in periods:
                ordinals = column.cast(pa.int64()).fill_null(np.iinfo(np.int64).min).to_numpy()
                return pd.Series(pd.PeriodIndex.from_ordinals(ordinals, freq=json.loads(periods[names[place]])["freq"]))
            return column.to_pandas(date_as_object=False)

    unknown = {field.name: str(field.type) for field in file.schema_arrow if pa.types.is_nested(field.type)}
    unknown |= {name: kind for name, (kind, _) in extensions.items() if name not in periods and kind not in AS_STORED}
    source = replace(source, is_file=not set(map(folded, [*periods, *counters])) & set(map(folded, request.wanted)))
    unknown = {tidied(name): kind for name, kind in unknown.items()}
    return Table(source, named_columns([*names, *counters]), file.metadata.num_rows, cells, unknown_types=unknown)


def _extension(field: pa.Field) -> tuple[str, bytes] | None:
    """The name and settings of a type that is more than its storage, whether or not Arrow has been taught it."""
    if isinstance(field.type, pa.BaseExtensionType):
        return field.type.extension_name, getattr(field.type, "__arrow_ext_serialize__", bytes)()
    about = field.metadata or {}
    name = about.get(b"ARROW:extension:name")
    return (name.decode(), about.get(b"ARROW:extension:metadata", b"")) if name else None


def _json(raw: bytes, request: Request, source: Source) -> Table:
    raw, encoding = utf8(raw, request)
    text, source = raw.decode().strip(), replace(source, assumed_encoding=is_assumed(encoding, request))
    content, end = json.JSONDecoder().raw_decode(text)
    if end < len(text):
        content = [json.loads(line) for line in text.split("\n") if line.strip()]
        source = replace(source, format="jsonl")
    wanted, tables = set(map(folded, request.wanted)), list(_json_tables(content))
    if not tables:
        raise DataError(f'{request.name} should hold one object for each row, as in [{{"x": 1, "y": 2}}, ...].')
    frame = max(tables, key=lambda table: len(wanted & {folded(str(name)) for name in table}))
    are_records = isinstance(content, list) and all(isinstance(item, dict) for item in content) and frame is tables[0]
    return table_from_frame(frame, replace(source, is_file=are_records))


def _json_tables(content: Any, depth: int = 0) -> Iterator[pd.DataFrame]:
    """Each way in which the content, or something near its top, can be seen as a table."""
    items = list(content.values()) if isinstance(content, dict) else content if isinstance(content, list) else []
    if not items or depth > 3:
        return
    if all(isinstance(item, dict) for item in items):
        yield pd.json_normalize(items)
    if isinstance(content, dict) and isinstance(content.get("columns"), list) and "data" in content:
        yield pd.DataFrame(content["data"], columns=content["columns"])
    elif (
        all(
            isinstance(item, list | dict) and (type(item), len(item)) == (type(items[0]), len(items[0]))
            for item in items
        )
        and len(items) > 1
    ):
        if isinstance(content, dict):
            yield pd.DataFrame(content)
        elif isinstance(items[0], list):
            yield pd.DataFrame(items[1:], columns=items[0])
    for item in items if len(items) < 20 else ():
        yield from _json_tables(item, depth + 1)
