"""Users' values as file names and spreadsheet cells, where they must stay mere text."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

RESERVED = r"(?i)index|con|prn|aux|nul|com\d|lpt\d|"
LONGEST = 60
FORMULA_START, PLAIN_NUMBER = r"^(?:[\t\r]|\s*[-+=@])", r"^ *[-+]\$?[\d.,]*(?:[eE][-+]?\d+)?%?$"


def file_names(values: Sequence[str], given: Mapping[str, str]) -> list[str]:
    """Plain ASCII names for distinct values, which differ even on a disk that ignores letter case.

    A value keeps any name that it was `given` in an earlier run, since links and history depend on it.
    """
    names, taken = dict(given), {name.lower() for name in given.values()}
    for value in (value for value in values if value not in names):
        plain = unicodedata.normalize("NFKD", value).encode("ascii", "ignore").decode()
        name = re.sub(r"[^\w]+", "-", plain).strip("-")[:LONGEST]
        if re.fullmatch(RESERVED, name) or name.lower() in taken:
            name = f"{name}~{hashlib.sha256(ascii(value).encode()).hexdigest()[:8]}".lstrip("~")
        names[value] = name
        taken.add(name.lower())
    return [names[value] for value in values]


def defused(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    is_formula = isinstance(value, str) and re.match(FORMULA_START, value) and not re.fullmatch(PLAIN_NUMBER, value)
    return f"'{value}" if is_formula else value


def csv_file(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """A CSV file that a spreadsheet opens safely."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(defused, row) for row in (header, *rows))
    # Excel needs a byte-order mark to see UTF-8; plain ASCII is left without, for every other reader's sake.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
