"""Formats that know their columns' names and types: Parquet, JSON, Stata, SPSS, SAS and R."""

import contextlib
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from slr_report.data.limits import check_unpacked, check_width
from slr_report.data.names import folded, tidied
from slr_report.data.readers.delimited import utf8
from slr_report.data.readers.r_data import read_r
from slr_report.data.source import Note, Source
from slr_report.data.table import Request, Table, named_columns, table_from_frame
from slr_report.errors import DataError, ReportError, missing_extra

NON_ANSWER = re.compile(r"(?i)(refused?|don.t know|dk|no answer|not (applicable|asked|stated)|missing|n/?a)\b.{0,30}")
STATISTICS_READERS = {"stata": "read_dta", "spss": "read_sav", "sas": "read_sas7bdat", "xport": "read_xport"}


def read_typed(raw: bytes, format: str, request: Request) -> Table:
    """The table in a format that stores its columns' types."""
    readers: dict[str, Callable[[bytes, Request, Source], Table]] = {"parquet": _parquet, "json": _json, "r": read_r}
    with _as_damage(request, format):
        return readers.get(format, _statistics_package)(raw, request, Source(request.name, format))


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

    def cells(place: int) -> pd.Series:
        with _as_damage(request, "parquet"):
            return file.read([names[place]]).column(0).to_pandas(date_as_object=False)

    return Table(source, named_columns(names), file.metadata.num_rows, cells)


def _json(raw: bytes, request: Request, source: Source) -> Table:
    text = utf8(raw, request)[0].decode().strip()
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


def _statistics_package(raw: bytes, request: Request, source: Source) -> Table:
    try:
        import pyreadstat
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "pyreadstat", "stats") from None
    frame, meta = getattr(pyreadstat, STATISTICS_READERS[source.format])(io.BytesIO(raw))
    codes, notes = {}, []
    for name, meanings in meta.variable_value_labels.items():
        if name not in frame:
            continue
        non_answers = [code for code, meaning in meanings.items() if NON_ANSWER.fullmatch(meaning)]
        codes[name] = frame[name].mask(unanswered := frame[name].isin(non_answers))
        if frame[name].dropna().isin(list(meanings)).all():
            frame[name] = pd.Categorical(frame[name].map(meanings), list(dict.fromkeys(meanings.values())))
        else:  # Labels on only some values, such as the ends of a scale, leave a variable numeric.
            frame[name] = codes[name]
        if unanswered.any() and folded(name) in map(folded, request.wanted):
            labels_used = tuple(meanings[code] for code in non_answers)
            notes.append(Note("non_answers", int(unanswered.sum()), labels_used, tidied(name)))
    labels = {tidied(name): label for name, label in meta.column_names_to_labels.items() if label}
    source = replace(source, notes=tuple(notes), is_file=not notes)
    return replace(table_from_frame(frame, source), labels=labels, codes=codes)
