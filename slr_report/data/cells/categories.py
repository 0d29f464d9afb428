"""Categories: one level for values that differ only in spaces, Unicode form or letter case."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.data.cells.numbers import looks_numeric
from slr_report.data.cells.text import ALWAYS_MISSING, Context, is_marked, matches, missing_marks, replaced, trimmed
from slr_report.data.names import INVISIBLE
from slr_report.data.text_type import TEXT

MOST_RECODED = 200


@dataclass(frozen=True)
class Levels:
    values: pd.Series  # One for each distinct cell.
    merged: tuple[str, ...]  # Levels that were written in more than one letter case.
    missing: tuple[str, ...]
    recoded: dict[str, str]
    keeps_na: bool


def read_levels(cells: pa.Array, counts: NDArray[np.intp], context: Context, keep_case: bool) -> Levels:
    """`cells` are a column's distinct cells, and `counts` says how often each occurs."""
    written = trimmed(cells)
    text = replaced(replaced(_composed(written), f"[{INVISIBLE}]", ""), r"[\s\p{Z}]+", " ")
    marks = missing_marks(context.settings, (*ALWAYS_MISSING, *_doubtful_marks(text, context)))
    missing = is_marked(text, marks)
    values = pd.Series(text, dtype=TEXT).mask(missing)
    merged: tuple[str, ...] = ()
    keys = values.str.lower()
    # Where case is the only difference at all, as in the genotypes AA, Aa and aa, it is the meaning.
    if not keep_case and 1 < keys.nunique() < values.nunique():
        uses = pd.Series(counts).groupby(values).sum().sort_values(ascending=False, kind="stable").index.to_series()
        spelling = uses.groupby(uses.str.lower()).agg(["first", "size"])
        merged = tuple(spelling["first"][spelling["size"] > 1])
        values = keys.map(spelling["first"]).astype(TEXT)
    before = pd.Series(written, dtype=TEXT)
    changed = np.flatnonzero(~missing & (values != before))[: MOST_RECODED + 1]
    return Levels(
        values,
        merged,
        tuple(sorted(set(before[missing]))),
        dict(zip(before.iloc[changed], values.iloc[changed], strict=True)),
        keeps_na=bool((values == "NA").any()),
    )


def level_ordering(levels: Sequence[str], declared: Sequence[str]) -> list[int]:
    """The levels' positions: first in the file's own order for them, and then as a reader would sort them."""
    places = {level: place for place, level in enumerate(declared)}
    return sorted(range(len(levels)), key=lambda at: (places.get(levels[at], len(places)), sort_key(levels[at])))


def sort_key(level: str) -> tuple[object, ...]:
    """R's order in an English locale: numbers by size, letters whatever their case or accents."""
    if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", level):
        return (0, float(level))
    plain = "".join(mark for mark in unicodedata.normalize("NFD", level) if unicodedata.category(mark) != "Mn")
    return (1, plain.casefold(), level.casefold(), level.swapcase())


def _doubtful_marks(text: pa.Array, context: Context) -> list[str]:
    """Marks that may be real levels, as NA is North America and - is the opposite of +."""
    marks = [] if matches(text, r"^\+$").any() else ["-", "--", "–", "—", "..", "***"]
    if matches(text, "^NA$").any():
        among_codes = matches(text, "^[A-Z]{2,5}$").sum() > max(1, len(text) / 2)
        if not among_codes and any(map(_numbers_with_na, context.all_columns())):
            marks.append("na")
    return marks


def _numbers_with_na(column: pa.Array) -> bool:
    cells = trimmed(column)
    return bool(matches(cells, "^NA$").any() and looks_numeric(cells).any())


def _composed(text: pa.Array) -> pa.Array:
    """Before version 21, Arrow's own NFC only took letters apart."""
    accented = pc.invert(pc.string_is_ascii(text))
    cells = [unicodedata.normalize("NFC", cell) for cell in text.filter(accented).to_pylist()]
    return pc.replace_with_mask(text, accented, pa.array(cells, text.type)) if cells else text
