"""Formats that know their columns' names and types: DataFrames, Parquet, JSON, Stata, SPSS, SAS and R."""

import hashlib
import io
import json
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from slr_report.data.limits import check_unpacked, check_width
from slr_report.data.names import folded, tidied
from slr_report.data.readers.delimited import utf8
from slr_report.data.source import Source
from slr_report.data.table import Request, Table
from slr_report.errors import ConfigError, DataError, ReportError, listed, missing_extra, quoted

STATISTICS_READERS = {"stata": "read_dta", "spss": "read_sav", "sas": "read_sas7bdat", "xport": "read_xport"}


def table_from_frame(frame: pd.DataFrame, source: Source, labels: dict[str, str] | None = None) -> Table:
    check_width(frame.shape[1], source.name)
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = tuple(tidied(" ".join(map(str, name)) if isinstance(name, tuple) else str(name)) for name in frame.columns)
    return Table(source, names, len(frame), lambda place: frame.iloc[:, place], labels=labels or {})


def checksum_of(columns: list[pd.Series]) -> str:
    """A checksum of values and their row numbers, for data that is not a whole file."""
    digest = hashlib.sha256()
    for column in columns:
        digest.update(pd.util.hash_pandas_object(column).to_numpy())
    return digest.hexdigest()


def read_typed(raw: bytes, format: str, request: Request) -> Table:
    readers: dict[str, Callable[[bytes, Request, Source], Table]] = {"parquet": _parquet, "json": _json, "r": _r}
    try:
        return readers.get(format, _statistics_package)(raw, request, Source(request.name, format))
    except ReportError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise DataError(
            f"{request.name} cannot be read as {format} data ({str(error)[:200]}). "
            "Export it again, or name its real format under [read]."
        ) from None


def _parquet(raw: bytes, request: Request, source: Source) -> Table:
    import pyarrow.parquet as parquet  # A tenth of a second that other formats need not pay.

    file = parquet.ParquetFile(io.BytesIO(raw))
    names = file.schema_arrow.names
    check_width(len(names), request.name)
    check_unpacked(file.metadata.num_rows * 8, len(raw) * 100, request.name)
    return Table(
        source,
        tuple(map(tidied, names)),
        file.metadata.num_rows,
        lambda place: file.read([names[place]]).column(0).to_pandas(date_as_object=False),
    )


def _json(raw: bytes, request: Request, source: Source) -> Table:
    text = utf8(raw, request)[0].decode()
    content: Any
    content, end = json.JSONDecoder().raw_decode(text := text.strip())
    if end < len(text):
        content = [json.loads(line) for line in text.split("\n") if line.strip()]
        source = replace(source, format="jsonl")
    elif isinstance(content, dict):
        tables = [
            key for key, value in content.items() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        if len(tables) != 1:
            return table_from_frame(pd.DataFrame(content), replace(source, is_file=False))
        content, source = content[tables[0]], replace(source, part=tables[0])
    if not all(isinstance(record, dict) for record in content):
        raise DataError(f'{request.name} should hold one object for each row, as in [{{"x": 1, "y": 2}}, ...].')
    return table_from_frame(pd.json_normalize(content), source)


def _statistics_package(raw: bytes, request: Request, source: Source) -> Table:
    try:
        import pyreadstat
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "pyreadstat", "stats") from None
    frame, meta = getattr(pyreadstat, STATISTICS_READERS[source.format])(io.BytesIO(raw))
    for name, codes in meta.variable_value_labels.items():
        # Labels on only some values, such as the ends of a scale, leave a variable numeric.
        if name in frame and frame[name].dropna().isin(list(codes)).all():
            frame[name] = pd.Categorical(frame[name].map(codes), list(dict.fromkeys(codes.values())))
    labels = {tidied(name): label for name, label in meta.column_names_to_labels.items() if label}
    return table_from_frame(frame, source, labels)


def _r(raw: bytes, request: Request, source: Source) -> Table:
    try:
        import rdata
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "rdata", "r") from None
    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
    }
    with warnings.catch_warnings(action="ignore"):  # About classes, such as tibble, that fall back to data.frame.
        content = rdata.conversion.convert(rdata.parser.parse_data(raw), classes)
    if isinstance(content, pd.DataFrame):
        return table_from_frame(_with_row_names(content), source)
    frames = {str(name): found for name, found in dict(content).items() if isinstance(found, pd.DataFrame)}
    if not frames:
        raise DataError(f"{request.name} holds no data frame. Save one with saveRDS().")
    wanted = set(map(folded, request.wanted))
    holding = [name for name, frame in frames.items() if wanted <= {folded(str(column)) for column in frame}]
    chosen = [name for name in frames if name == request.sheet] if request.sheet else holding or list(frames)[:1]
    if len(chosen) != 1:
        raise ConfigError(f"Choose a data frame of {request.name} with --sheet: {listed(list(map(quoted, frames)))}.")
    return table_from_frame(_with_row_names(frames[chosen[0]]), replace(source, part=chosen[0]))


def _with_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    named = not pd.api.types.is_numeric_dtype(frame.index)
    return frame.rename_axis("row name") if named else frame
