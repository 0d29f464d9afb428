"""Letters and marks after a number, which annotate it and do not change it."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from slr_report.data.cells.text import matches, replaced

# Statistical offices flag a value as provisional, estimated, a break in the series and so on. A colon is no value.
FLAGGED = r"^(?:-?[\d.,]+|:) (?P<suffix>[bcdefnprsuz]{1,3})$"
ALSO_UNITS = {"d", "s", "sec", "ns", "pcs", "psf", "fps", "bps", "rps", "cfs", "cfu", "db"}
SUFFIXED = r"^[-+]?\p{Sc}?\d[\d.,]* *(?P<suffix>[\pL°/²³*+†‡]{1,12}|\(\pL{1,3}\)|\[\w{1,3}\])$"


def without_suffixes(text: pa.Array, declared: list[str]) -> tuple[pa.Array, tuple[str, ...]]:
    """The cells without flags or the suffixes that the config lists, and those that were found."""
    flags = suffixes_in(text, FLAGGED)
    flags = flags if set(flags) - ALSO_UNITS and not set(flags) & ALSO_UNITS - {"d", "s"} else []
    endings = {
        suffix: rf"([\d:%]) *{re.escape(suffix)}$" for suffix in sorted({*flags, *declared}, key=len, reverse=True)
    }
    found = tuple(sorted(suffix for suffix, ending in endings.items() if matches(text, ending).any()))
    for suffix in found:
        text = replaced(text, endings[suffix], r"\1")
    return text, found


def suffixes_in(text: pa.Array, pattern: str = SUFFIXED) -> list[str]:
    """The different things that follow a number."""
    return sorted(pc.unique(pc.struct_field(pc.extract_regex(text, pattern), "suffix")).drop_null().to_pylist())
