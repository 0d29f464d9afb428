"""Delimited and space-aligned text."""

import codecs
import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from slr_report.config.loading import decoded
from slr_report.data.cells.text import TextCells, strings
from slr_report.data.limits import check_width
from slr_report.data.names import folded
from slr_report.data.readers import aligned
from slr_report.data.readers.grid import Grid
from slr_report.data.readers.header import ROWS_SEARCHED, VALUE, Header, filled, find_header, is_wordy
from slr_report.data.readers.layout import table_from_grid
from slr_report.data.source import Note, Source
from slr_report.data.table import Request, Table
from slr_report.errors import ConfigError, DataError

SEPARATORS = ("\t", ";", "|", ",", *aligned.FIELDS)  # Between equally good readings, the earlier wins.
HEAD_BYTES = 2_000_000
COMMENT = re.compile(r"(?:#+|%+(?= |$)|//) ?(?:\w+: )?")
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Reading:
    """The start of the file, split at one separator."""

    separator: str
    header: Header
    rows: list[list[str]]  # Below the header.
    lines_used: int  # Up to and including the header.
    skipped: int

    def merit(self) -> tuple[int, bool, float]:
        """Higher for the reading that is more likely right."""
        width, rows = len(self.header.names), [row for row in self.rows[:50] if filled(row)]
        regular = sum(len(row) - width in (0, 1) for row in rows) / len(rows) if rows and width > 1 else 0
        return self.header.hits, is_wordy(self.header.names) or self.header.index < 0, round(regular, 1)


def utf8(raw: bytes, request: Request) -> tuple[bytes, str]:
    """The file as UTF-8 without a byte-order mark, and the encoding that it had."""
    if encoding := request.settings.encoding:
        try:
            raw = raw.decode(encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise ConfigError(f"{request.name} cannot be read with read.encoding: {error}.") from None
    elif raw.isascii():
        return raw, "ascii"
    elif (match := decoded(raw)) is None:
        raise DataError(
            f"{request.name} is not text in UTF-8, UTF-16 or Windows-1252, nor another format that can be read. "
            + _encoding_advice(request)
        )
    elif (encoding := match.encoding) != "utf_8":
        raw = str(match).encode()
    return raw.removeprefix(codecs.BOM_UTF8), encoding


def is_assumed(encoding: str, request: Request) -> bool:
    """Whether an encoding was neither declared nor shown by the bytes."""
    return encoding == "cp1252" and not request.settings.encoding


def read_delimited(raw: bytes, request: Request) -> Table:
    """The table in a text file, at whichever separator suits it."""
    has_bom = raw.startswith(codecs.BOM_UTF8)
    raw, encoding = utf8(raw, request)
    raw = raw.removesuffix(b"\x1a")  # The end-of-file mark of DOS programs.
    searched = max(ROWS_SEARCHED, (request.settings.header_row or 0) + 50)
    lines = [line[0].decode(errors="ignore") for line in islice(LINE.finditer(raw, 0, HEAD_BYTES), searched)]
    if any("\0" in line for line in lines):
        raise DataError(
            f"{request.name} holds NUL bytes, so it is not plain text, nor is it another format that can be read. "
            + _encoding_advice(request)
        )
    if aligned.lacks_first_heading(lines):
        raw, lines[0] = b"name" + raw[4:], "name" + lines[0][4:]
    reading = max((_split(lines, separator, request) for separator in _candidates(lines, request)), key=Reading.merit)
    check_width(len(reading.header.names), request.name)
    if len(raw) > HEAD_BYTES and reading.lines_used >= len(lines):
        raise DataError(f"{request.name} has a line of over 2 MB where its header should be. Is it a table?")
    body = pa.py_buffer(raw).slice(sum(len(line.encode()) for line in lines[: reading.lines_used]))
    notes = [Note("preamble", reading.skipped)] if reading.skipped else []
    header, separator = reading.header, reading.separator
    # R and pandas each have their own way with a stray quote, or a line break in a heading.
    start, edge = "".join(lines), re.escape(separator[0]) + r'\r\n"'
    scriptable = not re.search(f'[^{edge}]"[^{edge}]', start) and not any(
        line.count('"') % 2 for line in lines[: reading.lines_used]
    )
    if _has_row_names(reading, lines, request):
        header = replace(header, names=("", *header.names))
        notes.append(Note("row_names"))
    if separator in aligned.FIELDS:
        heading = lines[reading.lines_used - 1] if header.index >= 0 else ""
        text, simple = aligned.with_tabs(body.to_pybytes().decode(), heading, len(header.names), separator)
        body, scriptable = pa.py_buffer(text.encode()), scriptable and simple
    grid = _grid(
        body, "\t" if separator in aligned.FIELDS else separator, len(header.names), reading, request.name, b'"' in raw
    )
    source = Source(
        request.name,
        "text",
        "",
        tuple(notes),
        None,
        separator,
        encoding,
        is_assumed(encoding, request),
        has_bom,
        is_file=scriptable,
    )
    return table_from_grid(grid, header, request, source)


def _candidates(lines: list[str], request: Request) -> list[str]:
    if separator := request.settings.separator:
        return list(aligned.FIELDS) if separator in ("spaces", " ") else [separator]
    if lines and (declared := re.fullmatch(r'(?i)"?sep=([\t!#-~])"?\W*', lines[0])):
        return [declared[1]]
    head = "".join(lines)
    if request.is_list:
        return [max("\t;,", key=re.split(r"[\r\n]", head.strip())[0].count)]
    return [separator for separator in SEPARATORS if separator in head] or [","]


def _split(lines: list[str], separator: str, request: Request) -> Reading:
    rows, ends = [], []
    if separator in aligned.FIELDS:
        rows, ends = [aligned.fields(line, separator) for line in lines], list(range(1, len(lines) + 1))
    else:
        # A stray quote in a comment must not swallow the header below it.
        guarded = (line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line for line in lines)
        records = csv.reader(
            guarded, delimiter=separator, skipinitialspace=any(f'{separator} "' in line for line in lines)
        )
        try:
            for row in records:
                rows.append(row)
                ends.append(records.line_num)
        except csv.Error:
            pass  # An overlong field: the rows before it are all that this separator has to show.
    line = request.settings.header_row
    declared = None if line is None else int(np.searchsorted(ends, line)) if line else -1
    header = find_header(rows, request, declared)
    header = _uncommented(header, separator, request)
    above = [row for row in rows[: max(header.index, 0)] if filled(row)]
    return Reading(
        separator, header, rows[header.index + 1 :], ends[header.index] if header.index >= 0 else 0, len(above)
    )


def _uncommented(header: Header, separator: str, request: Request) -> Header:
    """Without the mark, and any lead-in such as "Columns:", of a header that is written as a comment."""
    if not header.names or header.names[0] in request.wanted or not (mark := COMMENT.match(header.names[0])):
        return header
    first, *names = header.names[0][mark.end() :], *header.names[1:]
    if separator in aligned.FIELDS:
        names = [first, *names] if first else names
        lead_in = next((place + 1 for place, name in enumerate(names[:3]) if name.endswith(":")), 0)
        return replace(header, names=tuple(names[lead_in:]), verbatim=False, is_comment=True)
    is_a_name = not first or (mark[0] == mark[0].strip() and folded(first) not in map(folded, request.wanted))
    return header if is_a_name else replace(header, names=(first, *names), verbatim=False, is_comment=True)


def _has_row_names(reading: Reading, lines: list[str], request: Request) -> bool:
    """R writes row names with no heading, which leaves the header one field short."""
    if request.settings.row_names is not None:
        return request.settings.row_names
    if reading.header.is_comment:
        return False
    width, rows = len(reading.header.names), [row for row in reading.rows[:-1] or reading.rows if len(filled(row)) > 1]
    if not rows or any(len(row) != width + 1 for row in rows) or not any(row[-1].strip() for row in rows):
        return False
    first = [row[0].strip() for row in rows]
    if len(set(first)) < len(first):
        return False
    line = lines[reading.lines_used].strip()
    quoted_as_r_does = line.startswith('"') and line.count('"') < 2 * (width + 1)
    if quoted_as_r_does or not any(re.fullmatch(r"[-+\d.,]+", name) for name in first):
        return True
    # Counting numbers in any order, unless an unquoted decimal comma could have made the extra field.
    counting = set(first) <= {str(count) for count in range(len(reading.rows) + 1)}
    return counting and (reading.separator != "," or '"' in line or any("." in cell for row in rows for cell in row))


def _grid(body: pa.Buffer, separator: str, width: int, reading: Reading, name: str, has_quotes: bool) -> Grid:
    if not body.size or not width:
        raise DataError(f"{name} has no rows of data. Check that the export finished.")
    padded = b'%s "' % separator.encode()
    if has_quotes and padded in body.slice(0, min(body.size, HEAD_BYTES)).to_pybytes():
        body = pa.py_buffer(
            re.sub(rb'("[^"]*")|(?<=%s) +(?=")' % re.escape(separator.encode()), rb"\1", body.to_pybytes())
        )
    usual = Counter(len(row) for row in reading.rows if len(row) > 1).most_common(1)
    fields = max(width, usual[0][0]) if usual and reading.separator not in aligned.FIELDS else width
    check_width(fields, name)
    odd: dict[int, str] = {}
    try:
        table = _parse(body, separator, fields, has_quotes, None)
    except pa.ArrowInvalid:
        table = _parse(body, separator, fields, has_quotes, odd)
    if has_quotes:
        _refuse_open_quote(body, table.num_rows + len(odd), separator, reading.lines_used, name)
    columns = _with_odd_rows(table, odd, separator) if odd else table.columns
    return Grid([TextCells(column) for column in columns], reading.lines_used, ragged=bool(odd) or fields > width)


def _parse(body: pa.Buffer, separator: str, fields: int, has_quotes: bool, odd: dict[int, str] | None) -> pa.Table:
    """Arrow takes only rows of one width. Setting the others aside in `odd` costs it its threads."""

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        assert odd is not None
        odd[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(fields)))
    block = 4_000_000 if odd is None else min(body.size + 1, 1_000_000_000)
    return arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=names, use_threads=odd is None and body.size > block, block_size=block),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=None if odd is None else set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )


def _with_odd_rows(table: pa.Table, odd: dict[int, str], separator: str) -> list[pa.ChunkedArray]:
    """Put short and long rows back in their places, with any surplus fields in one last column."""
    width = table.num_columns
    records = (next(csv.reader([text[: csv.field_size_limit()]], delimiter=separator), []) for text in odd.values())
    rows = [[*(row + [""] * width)[:width], separator.join(filled(row[width:]))] for row in records]
    is_odd = np.zeros(table.num_rows + len(odd), dtype=bool)
    is_odd[list(odd)] = True
    order = np.where(is_odd, table.num_rows + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    regular = [*table.columns, pa.chunked_array([pa.repeat("", table.num_rows)])]
    return [
        pa.chunked_array([*column.chunks, strings(cells)]).take(order)
        for column, cells in zip(regular, zip(*rows, strict=True), strict=True)
    ]


def _refuse_open_quote(body: pa.Buffer, records: int, separator: str, lines_before: int, name: str) -> None:
    """A quote that is never closed swallows the rows below it, and Arrow says nothing."""
    octets = np.frombuffer(body, np.uint8)
    ending = ord("\n") if ord("\n") in octets[:HEAD_BYTES] else ord("\r")
    if np.count_nonzero(octets[:-1] == ending) < records:
        return
    reader = csv.reader(io.StringIO(body.to_pybytes().decode(), newline=""), delimiter=separator, strict=True)
    sound_lines = 0
    try:
        for row in reader:
            if any(_holds_rows(cell, separator, len(row)) for cell in row):
                raise csv.Error
            sound_lines = reader.line_num
    except csv.Error:
        raise DataError(
            f"{name}: a quotation mark on line {lines_before + sound_lines + 1} is not closed properly, which would "
            'hide the rows below it. Close it, or double a quote ("") that is part of a value.'
        ) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a quoted value is really whole rows, caught between two stray quotes such as ditto marks."""
    breaks = cell.count("\n")
    whole = breaks > 0 and cell.count(separator) == breaks * (width - 1) > 0
    return whole and any(VALUE.fullmatch(piece.strip()) for piece in re.split(rf"\n|{re.escape(separator)}", cell))


def _encoding_advice(request: Request) -> str:
    setting = "" if request.is_list else ', or name its encoding under [read], as in encoding = "shift_jis"'
    return f"Save it as UTF-8 CSV{setting}."
