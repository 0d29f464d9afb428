"""A table's cells as unrounded values, with formats that show them as the page does."""

import datetime as dt
import math
import re
from dataclasses import dataclass

from bs4 import Tag

from slr_report.formats.markup import text_of

NUMBER = re.compile(r"(?s)−?(\D*?)(?=\.?\d)(\d[\d,]*)?(?:\.(\d+))?(\s×\s10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?(\D.*)?")
WHOLE_NUMBER = re.compile(r"0|[1-9]\d{0,14}")
FIRST_DATE = dt.datetime(1900, 3, 1)  # Excel has no earlier dates, or counts them wrongly.
LONGEST_UNIT = 60  # Excel limits the length of a format.


@dataclass(frozen=True)
class Value:
    content: float | dt.datetime | str
    shown: str
    format: str = "General"

    @classmethod
    def of(cls, content: float | str) -> "Value":
        """With no format of its own."""
        return cls(content, str(content))


def values_of(cell: Tag) -> list[Value]:
    """One, or two for an interval. What is not a number stays text."""
    text = text_of(cell)
    unrounded = [value for data in cell.find_all("data") for value in str(data["value"]).split("|")]
    parts = re.split(r" to |, ", text.strip("[]"), maxsplit=1) if len(unrounded) == 2 else [text]
    if len(parts) != len(unrounded):
        return [Value(int(text), text, "0") if WHOLE_NUMBER.fullmatch(text) else Value.of(text)]
    return list(map(_value, unrounded, parts))


def date_format(has_times: bool) -> str:
    """The same for every date in a workbook."""
    return "d mmm yyyy" + " hh:mm:ss" * has_times


def fixed_format(decimals: int) -> str:
    """For a column of figures that the page would show to so many places."""
    return "0.00E+00" if decimals > 9 else "#,##0" + f".{'0' * decimals}" * (decimals > 0)


def _value(unrounded: str, shown: str) -> Value:
    if ":" in unrounded:
        moment = dt.datetime.fromisoformat(unrounded)
        return Value(moment if moment >= FIRST_DATE else shown, shown, date_format(moment.time() != dt.time()))
    number, parts = float(unrounded), NUMBER.fullmatch(shown)
    if not (parts and math.isfinite(number)):
        return Value.of(shown)
    prefix, whole, decimals, power, suffix = (part or "" for part in parts.groups())
    digits = ("#,##0" if "," in whole else "0" if whole else "") + f".{'0' * len(decimals)}" * bool(decimals)
    if prefix.strip() in ("<", ">"):  # A p-value that is shown as a bound.
        bound = float(f"{whole}.{decimals}")
        return Value(number, shown, f"[{prefix.strip()}{bound:.{len(decimals)}f}]{_literal(shown)};{digits}")
    if suffix.startswith("%"):
        number, digits, suffix = number / 100, digits + "%", suffix[1:]
    return Value(number, shown, _literal(prefix) + digits + "E+00" * bool(power) + _literal(suffix))


def _literal(text: str) -> str:
    return f'"{text[:LONGEST_UNIT].replace(chr(34), "”")}"' if text else ""
