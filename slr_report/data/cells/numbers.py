"""Numbers as people write them: separators, currency, percent signs and accounting brackets."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.data.cells.durations import looks_like_durations
from slr_report.data.cells.text import (
    Context,
    Mask,
    as_floats,
    blanked,
    mask,
    matches,
    octets,
    replaced,
    spread_sample,
    trimmed,
)

CURRENCY = (
    r"(?:[A-Z]{1,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\.?|zł|Kč|Rs\.?)"
)
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mn": 6, "bn": 9, "tn": 12, "k": 3, "m": 6, "b": 9}
DRESSED = (
    rf"^(?P<before>[-+( ]*)(?P<prefix>{CURRENCY}?)(?P<inside>[-+( ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?)"
    rf"(?P<scale> ?(?i:{'|'.join(SCALES)}))?(?P<after>[-) ]*)(?P<suffix>(?:%|{CURRENCY})?)(?P<end>[-) ]*)$"
)
EXPONENT = r"(?:[eE][-+]?\d+)?"
# A grouped number never starts with 0, so 0,435 cannot be read as 435. India groups in twos.
FORMS = {
    ".": rf"^(?:\d*(?:\.\d*)?{EXPONENT}|[1-9](?:\d{{0,2}}(?:[,' ]\d{{3}})+|\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?)$",
    ",": rf"^(?:\d*(?:,\d*)?{EXPONENT}|[1-9]\d{{0,2}}(?:[.' ]\d{{3}})+(?:,\d*)?)$",
}
# A number with something attached, such as <0.5 or 12 kg.
NEAR_NUMBER = r"(?i)^(?:[<>~≈≤≥=]+ ?|about |approx\.? |ca?\. )?[-+]?\p{Sc}?\d[\d.,]* ?[\pL°/²³%*+†]{0,12}$"
SURELY_A_POINT = r"\.(?:\d{0,2}$|\d{4}|\d*[eE])|(?:^\D?0?|\d{4})\."
SIGNS = {"": 1.0, "+": 1.0, "-": -1.0, "()": -1.0}


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]  # NaN where a cell is null or unreadable.
    decimal: str | None = "."  # None when both readings fit and differ.
    symbol: str | None = None
    decorated: bool = False
    negatives_marked: bool = False
    scaled: bool = False


def looks_numeric(text: pa.Array) -> Mask:
    """Which cells could be numbers, with either decimal mark."""
    if as_floats(text) is not None:
        return mask(pc.is_valid(text))
    parts = _split_off_ornaments(text)
    digits = pc.struct_field(parts, "digits")
    plain = (matches(digits, FORMS["."]) | matches(digits, FORMS[","])) & ~matches(text, r"^[\d.,]+ ?[a-zA-Z]$")
    return plain | matches(text, r"(?i)^[-+]?inf(inity)?$") | looks_like_durations(text)


def mean_what_they_say(bare: pa.ChunkedArray, context: Context) -> bool:
    """Whether bare numbers can be taken at face value, which they cannot if 1.234 may mean 1234."""
    if context.settings.decimal != "," and matches(spread_sample(bare), SURELY_A_POINT).any():
        return True
    return not any(ord(".") in part for part in octets(bare)) or not mask(pc.match_substring(bare, ".")).any()


def read_numbers(text: pa.Array, context: Context) -> Numbers:
    """Parse trimmed cells under the one convention that the whole column follows."""
    parts = _split_off_ornaments(text)
    part = {field.name: pc.struct_field(parts, field.name) for field in parts.type}
    digits = part["digits"]
    symbols = pc.binary_join_element_wise(part["prefix"], part["suffix"], "")
    counts = Counter({found["values"]: found["counts"] for found in pc.value_counts(symbols).to_pylist()})
    symbol = next((name for name, _ in counts.most_common() if name), None)
    decimal = context.settings.decimal or _choose_decimal(digits, symbol, context)
    mark = decimal or "."
    bare = pc.replace_substring(replaced(digits, rf"[^\d{mark}eE+-]", ""), ",", ".")
    values = as_floats(blanked(bare, ~matches(digits, FORMS[mark])))
    assert values is not None
    signs = replaced(
        pc.binary_join_element_wise(*(part[key] for key in ("before", "inside", "after", "end")), ""), " ", ""
    )
    values = values * np.select([mask(pc.equal(signs, sign)) for sign in SIGNS], list(SIGNS.values()), np.nan)
    scales = pc.utf8_lower(pc.utf8_ltrim(part["scale"], " "))
    powers = np.select([mask(pc.equal(scales, scale)) for scale in SCALES], list(SCALES.values()), 0)
    # Alone, 5m may be metres and 300K kelvins. Beside a currency or another such letter, they are not.
    is_scale = symbol not in (None, "%") or len(np.unique(powers[powers > 0])) > 1 or matches(scales, "^...").any()
    values = np.where(powers > 0, (values * 10.0**powers).round(6) if is_scale else np.nan, values)
    unmarked = mask(pc.equal(symbols, ""))
    if symbol:
        values[~unmarked & ~mask(pc.equal(symbols, symbol))] = np.nan
    if symbol == "%":
        # Beside 42%, a bare 0.42 may be the same quantity as a fraction.
        values[unmarked & (np.abs(values) < 1) & (values != 0)] = np.nan
    values[matches(text, r"(?i)^\+?inf(inity)?$")] = np.inf
    values[matches(text, r"(?i)^-inf(inity)?$")] = -np.inf
    decorated = bool((np.isfinite(values) & ~matches(text, rf"^[-+]?[\d{mark}]+{EXPONENT}$")).any())
    return Numbers(
        values,
        decimal,
        symbol,
        decorated,
        bool(((values < 0) & ~matches(text, "^-")).any()),
        bool(is_scale and powers.any()),
    )


def _split_off_ornaments(text: pa.Array) -> pa.Array:
    text = replaced(text, r"^'|^=\"(.*)\"$", r"\1")  # How spreadsheets keep a number as text.
    if matches(text, "[０-９]").any():
        text = pc.if_else(pa.array(matches(text, "[０-９]")), pc.utf8_normalize(text, "NFKC"), text)
    text = replaced(replaced(text, "[−–‐‑]", "-"), "[\u00a0\u2009\u202f]", " ")
    text = replaced(text, rf"^({CURRENCY}) *-$|^- *({CURRENCY})$", r"\1\2 0")  # Accounting formats show 0 as a dash.
    return pc.extract_regex(pc.replace_substring(text, "’", "'"), DRESSED)


def _fits(digits: pa.Array) -> tuple[Mask, Mask]:
    return matches(digits, FORMS["."]), matches(digits, FORMS[","])


def _votes(text: pa.Array) -> Counter[str]:
    """How many cells can be read with one decimal mark only."""
    point, comma = _fits(pc.struct_field(_split_off_ornaments(trimmed(text)), "digits"))
    return Counter({".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())})


def _marks_in(columns: list[pa.Array]) -> set[str]:
    numeric = (column for column in columns if len(column) and looks_numeric(trimmed(column)).mean() > 0.5)
    return {mark for column in numeric for mark, count in _votes(column).items() if count}


def _choose_decimal(digits: pa.Array, symbol: str | None, context: Context) -> str | None:
    """The column's own cells decide; failing that the other columns, and last the separator."""
    point, comma = _fits(digits)
    if (point != comma).any():
        return "." if (point & ~comma).sum() >= (comma & ~point).sum() else ","
    has_point, has_comma = (bool((point & matches(digits, mark)).any()) for mark in (r"\.", ","))
    if has_point == has_comma:
        return None if has_point else "."
    if symbol in ("$", "£") and has_comma:
        return "."
    marks = _marks_in(context.used_columns())
    if not marks and not (has_point and context.separator == ","):
        marks = _marks_in(context.all_columns())
    if marks:
        return marks.pop() if len(marks) == 1 else None
    if context.separator == ",":
        return None if has_point and symbol == "€" else "."
    if matches(digits, r"^\d{3}$").any():
        # Beside a bare 987, a final zero as in 1,250 shows thousands: decimals would be all padded or all trimmed.
        return ("," if has_point else ".") if matches(digits, r"[.,]\d\d0$").any() else None
    if context.separator == ";":
        return "," if has_comma else None  # Semicolons usually go with decimal commas.
    return "." if has_point and symbol != "€" else None
