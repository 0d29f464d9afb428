"""Users' values as file names and spreadsheet cells, where they must stay mere text."""

import csv
import hashlib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

RESERVED = r"(?i)index|con|prn|aux|nul|com\d|lpt\d|"
LONGEST = 60


def file_names(values: Sequence[str]) -> list[str]:
    """Plain ASCII names for distinct values, which differ even on a disk that ignores letter case."""
    plain = (unicodedata.normalize("NFKD", value).encode("ascii", "ignore").decode() for value in values)
    slugs = [re.sub(r"[^\w]+", "-", text).strip("-")[:LONGEST] for text in plain]
    uses = Counter(slug.lower() for slug in slugs)
    names = []
    for value, slug in zip(values, slugs, strict=True):
        # The suffix depends on the value alone, so a name does not pass from one value to another between runs.
        clashes = re.fullmatch(RESERVED, slug) or (uses[slug.lower()] > 1 and value != slug.lower())
        suffix = hashlib.sha256(value.encode(errors="replace")).hexdigest()[:8]
        names.append(f"{slug}~{suffix}".lstrip("~") if clashes else slug)
    return names


def defused(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    is_formula = (
        isinstance(value, str) and re.match(r"[\t\r]|\s*[-+=@]", value) and not re.fullmatch(r"[-+][\d.]*", value)
    )
    return f"'{value}" if is_formula else value


def csv_file(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(defused, row) for row in (header, *rows))
    # Excel needs a byte-order mark to see UTF-8; plain ASCII is left without, for every other reader's sake.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
