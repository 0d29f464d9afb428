"""The one way in: any source becomes a Table."""

import bz2
import contextlib
import gzip
import hashlib
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import IO, Any, TypeAlias

import pandas as pd

from slr_report.config.loading import STANDARD_INPUT, is_url
from slr_report.config.settings import Config, Read, Sql
from slr_report.data import limits
from slr_report.data.names import folded
from slr_report.data.readers.archive import members_of
from slr_report.data.readers.delimited import read_delimited
from slr_report.data.readers.typed import read_typed
from slr_report.data.readers.workbook import read_workbook
from slr_report.data.source import Source
from slr_report.data.sources.addresses import public_name
from slr_report.data.sources.deadline import Deadline
from slr_report.data.table import Request, Table, table_from_frame
from slr_report.errors import ConfigError, DataError, ReportError, listed, missing_extra, quoted, withheld
from slr_report.paths import user_path

PACKINGS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# Content decides, since a "workbook" from a web export is often text, and standard input has no name.
SIGNATURES = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    "spss": rb"\$FL[23]",
    "sas": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "r": rb"RD[XAB][23]\n|X\n\x00\x00\x00|A\n[23]\n\d{6}\n",
    "json": rb'(?:\xef\xbb\xbf|\xff\xfe)?[\s\x00]*(?:\[[\s\x00]*[{\[\]]|\{[\s\x00]*")',
    "html": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)",
}
MOST_MEMBERS_TRIED = 10
USUAL_SECONDS = 600  # For a query, a file or a pipe.
Data: TypeAlias = pd.DataFrame | bytes | None


@withheld("The data could not be read.")
def read_table(config: Config, wanted: tuple[str, ...], data: Data = None) -> Table:
    """Read what the config names, unless the caller already has its `data`."""
    if isinstance(data, pd.DataFrame):
        return table_from_frame(data, Source("a DataFrame", "frame", is_file=False))
    if config.sql:
        return table_from_frame(_query(config.sql, config.read), Source("a database query", "sql", is_file=False))
    if not config.data:
        raise ConfigError("There is no data. Name a data file, a config or a DataFrame.")
    request = Request("", wanted, config.read, config.sheet, tuple(config.shown_columns))
    return read_source(config.data, request, data)


def read_source(source: str, request: Request, content: bytes | None = None) -> Table:
    """The table in a file, at a URL or on standard input, unless the caller already has its `content`."""
    name, raw, charset = (source, content, None) if content is not None else _fetch(source, request.settings)
    if charset and not request.settings.encoding:
        request = replace(request, settings=request.settings.model_copy(update={"encoding": charset}))
    with ThreadPoolExecutor(1) as spare_core:
        digest = spare_core.submit(hashlib.sha256, raw)
        table = _read_bytes(_unpacked(raw, name), replace(request, name=name))
    is_file = table.source.is_file and source != STANDARD_INPUT and not name.endswith("…")
    return replace(table, source=replace(table.source, checksum=digest.result().hexdigest(), is_file=is_file))


def _query(sql: Sql, settings: Read) -> pd.DataFrame:
    try:
        from slr_report.data.sources.database import query
    except ImportError:
        raise missing_extra("[sql]", "sqlalchemy sqlglot", "sql") from None
    return query(sql, Deadline(settings.timeout or USUAL_SECONDS, "The database query"))


def _fetch(data: str, settings: Read) -> tuple[str, bytes, str | None]:
    """The source's name, its bytes, and any encoding that a server declares."""
    if is_url(data):
        from slr_report.data.sources.download import download

        return public_name(data), *download(data, settings)
    return *Deadline(settings.timeout or USUAL_SECONDS, "Reading the data").run(lambda: _read_local(data)), None


def _read_local(data: str) -> tuple[str, bytes]:
    if data == STANDARD_INPUT:
        # Unbuffered, since a thread that is left waiting on the buffer would keep its lock when Python exits.
        stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        return "standard input", _drain(stream, lambda size: limits.check_size(size, "Standard input"))
    path = user_path(data)
    try:
        limits.check_size(path.stat().st_size, data)
        with path.open("rb") as file:
            raw = file.read() if path.is_file() else _drain(file, lambda size: limits.check_size(size, data))
    except (OSError, ValueError) as error:
        raise DataError(
            f"Cannot read the data file {data}: {getattr(error, 'strerror', error)}. "
            "Check the path; in a config it is relative to the config's folder.",
            public=f"Cannot read the data file {path.name}: {getattr(error, 'strerror', error)}.",
        ) from None
    return path.name.encode(errors="surrogateescape").decode(errors="replace"), raw


def _drain(stream: IO[bytes], check: Callable[[int], None]) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(1 << 22):
        content.write(chunk)
        check(content.tell())
    return content.getvalue()


def _unpacked(raw: bytes, name: str) -> bytes:
    for signature, opener in PACKINGS.items():
        if re.match(signature, raw):
            try:
                return _drain(opener(io.BytesIO(raw)), lambda size: limits.check_unpacked(size, len(raw), name))
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise DataError(f"{name} cannot be unpacked ({error}). Copy or download it again.") from None
    return raw


def _read_archive(members: dict[str, Callable[[], bytes]], request: Request) -> Table:
    """The file that was named, or the only one, or the one that holds the columns."""

    def read(member: str) -> Table:
        table = _read_bytes(
            members[member](), replace(request, sheet=None if request.sheet in members else request.sheet)
        )
        return replace(table, source=replace(table.source, part=table.source.part or member, is_file=False))

    if request.sheet in members or len(members) == 1:
        return read(request.sheet if request.sheet in members else next(iter(members)))
    holding: dict[str, Table] = {}
    for member in members if len(members) <= MOST_MEMBERS_TRIED else ():
        with contextlib.suppress(ReportError):
            table = read(member)
            holding |= {member: table} if set(map(folded, request.wanted)) <= set(map(folded, table.names)) else {}
    if len(holding) != 1:
        choices = listed(list(map(quoted, holding or members)), most=10)
        raise ConfigError(f"{request.name} holds several files. Choose one with --sheet: {choices}.")
    return next(iter(holding.values()))


def _read_bytes(raw: bytes, request: Request) -> Table:
    if not raw or raw.isspace():
        raise DataError(f"{request.name} is empty. Check that the export finished.")
    if members := members_of(raw, request.name):
        return _read_archive(members, request)
    found = (format for format, signature in SIGNATURES.items() if re.match(signature, raw[:1000]))
    format = str(request.settings.format or "") or next(found, "text")
    if format == "html":
        raise DataError(f"{request.name} is a web page or XML, not a table. Use the raw file, or save it as CSV.")
    if request.sheet and format not in ("excel", "r"):
        raise ConfigError(
            f"{request.name} is not a workbook, so it has no sheet {quoted(request.sheet)}. Remove sheet."
        )
    if format == "text":
        return read_delimited(raw, request)
    return read_workbook(raw, request) if format == "excel" else read_typed(raw, format, request)
