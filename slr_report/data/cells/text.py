"""A column's raw cells, and the operations on them that every parser needs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.config.settings import Read
from slr_report.data.names import INVISIBLE

Mask = NDArray[np.bool_]
SAMPLE_SIZE = 2000
BLANKS = " \t\r\n\u00a0\u2009\u202f\u3000" + INVISIBLE
# Spreadsheet errors and the like, which are never a category's name.
ALWAYS_MISSING = (
    "", "nan", "nat", "null", "<na>", "\\n", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?",
    "#null!", "#n/d", "#nv", "#wert!", ".", "?", "n/a",
)  # fmt: skip
MISSING_MARKS = (
    *ALWAYS_MISSING, "na", "n.a.", "n.a", "n/d", "nd", "n.d.", "k.a.", "none", "missing", "unknown", "(blank)",
    "(null)", "(na)", "no data", "not available", "not applicable", "..", "...", "…", ":", "-", "--", "---", "–", "—",
    "−", "??", "???", "*", "**", "***", "****", "*****",
)  # fmt: skip


@dataclass(frozen=True)
class TextCells:
    """Cells as text. `stored` marks those that the file itself held as numbers, spelt here with a point."""

    text: pa.ChunkedArray
    stored: Mask | None = None
    uncalculated: Mask | None = None  # Formulas that have no result yet.


@dataclass(frozen=True)
class Context:
    """What the rest of the file says about how a column is written."""

    settings: Read
    separator: str | None
    used_columns: Callable[[], list[pa.Array]]
    all_columns: Callable[[], list[pa.Array]]


def strings(values: Iterable[str | None]) -> pa.Array:
    """An Arrow array of text."""
    return pa.array(list(values), pa.string())


def mask(flags: pa.Array) -> Mask:
    """Arrow's flags as NumPy's, with null as false."""
    return np.asarray(pc.fill_null(flags, False), dtype=bool)


def matches(text: pa.Array, pattern: str) -> Mask:
    """Which cells hold the pattern."""
    return mask(pc.match_substring_regex(text, pattern))


def replaced(text: pa.Array, pattern: str, replacement: str) -> pa.Array:
    """The cells with each match of the pattern replaced."""
    return pc.replace_substring_regex(text, pattern, replacement)


def trimmed(text: pa.Array) -> pa.Array:
    """The cells without spaces or invisible marks at their ends."""
    return pc.utf8_trim(text, BLANKS)


def blanked(text: pa.Array, where: Mask) -> pa.Array:
    """The cells, made null in some places."""
    return pc.if_else(pa.array(where), pa.scalar(None, text.type), text)


def is_marked(text: pa.Array, marks: Iterable[str]) -> Mask:
    """Which trimmed cells are one of the lower-case marks."""
    return mask(pc.is_in(pc.utf8_lower(text), strings(marks)))


def missing_marks(settings: Read, usual: Iterable[str] = MISSING_MARKS) -> set[str]:
    """The usual marks, in lower case, as [read] amends them."""
    declared, denied = ({mark.strip().lower() for mark in marks} for marks in (settings.missing, settings.not_missing))
    return {""} | (set(usual) | declared) - denied


def spread_sample(text: pa.ChunkedArray) -> pa.Array:
    """Cells from the whole length of a column, in runs, which cost nothing to cut out."""
    if len(text) > SAMPLE_SIZE:
        run = SAMPLE_SIZE // 20
        starts = np.linspace(0, len(text) - run, 20).astype(int)
        text = pa.chunked_array([chunk for start in starts for chunk in text.slice(start, run).chunks])
    return text.combine_chunks()


def distinct(text: pa.ChunkedArray) -> tuple[pa.Array, NDArray[np.intp]]:
    """The different cells, and for each row which of them it holds, so that each is parsed once."""
    encoded = pc.dictionary_encode(pc.fill_null(text, "")).combine_chunks()
    return encoded.dictionary, np.asarray(encoded.indices)


def octets(text: pa.ChunkedArray) -> Iterator[NDArray[np.uint8]]:
    """The bytes behind the cells and their neighbours. Ruling something out here is many times quicker."""
    buffers = (chunk.buffers()[2] for chunk in text.chunks)
    return (np.frombuffer(buffer, np.uint8) for buffer in buffers if buffer)


def as_floats(text: pa.Array) -> NDArray[np.float64] | None:
    """The values, if every cell is a bare number or null."""
    try:
        return np.asarray(pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None
