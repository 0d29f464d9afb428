"""Matching the names that people type to the names in their files."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from slr_report.errors import ONE_PREDICTOR, ConfigError, DataError, quoted, suggestion

INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
UNITS = (
    "subject|subj|patient|person|participant|respondent|student|pupil|child|individual|customer|cust|client|user|"
    "employee|worker|firm|company|school|classroom|teacher|hospital|clinic|ward|site|centre|center|store|shop|branch|"
    "household|hh|family|litter|pair|block|plot|batch|cluster|animal|country|state|county|district|city|village|team|"
    "player|machine|operator|lab|rater|unit|item|herd|farm|nest|cage|tank|tree|plant|rat|mouse|dog|cow|seed|replicate|run|session|prof|professor|doctor"
)
IDENTIFIER = rf"(?:{UNITS}|case|row|u|p|s)?id|rownames?|nr|no|key|zip|zipcode|postcode|fips|phone|ssn"


def tidied(text: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(re.sub(f"[{INVISIBLE}]", "", unicodedata.normalize("NFC", text)).split())


def folded(text: str) -> str:
    """A name as it is matched, whatever its case and spacing."""
    return unicodedata.normalize("NFKC", tidied(text)).casefold().replace("’", "'")


def words_of(name: str) -> list[str]:
    """The words in a column's name, in lower case: "StudentID2" gives student and id."""
    return [word.casefold() for word in re.findall(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*", name)] or [""]


def is_named_as_identifier(name: str) -> bool:
    """Whether a column's name says that its numbers are names."""
    words = words_of(name)
    if words == ["no"]:  # Alone, it may be nitric oxide or a count of votes.
        return False
    return bool(re.fullmatch(IDENTIFIER, words[-1]) or words[0] == "id" or words == ["unnamed"])


def is_named_as_unit(name: str) -> bool:
    """Whether a column's name is that of something which may be measured more than once."""
    return bool(re.fullmatch(rf"(?:{UNITS})(?: number| num| code| name)?", " ".join(words_of(name))))


def find_column(wanted: str, names: Sequence[str], key: str, unmentioned: Collection[str] = ()) -> str:
    """The name that `wanted` means, allowing for letter case and stray spaces. `key` says who asked."""
    exact, loose = tidied(wanted), folded(wanted)
    matches = [name for name in names if name == exact] or [name for name in names if folded(name) == loose]
    if len(matches) > 1:
        places = " and ".join(str(place) for place, name in enumerate(names, 1) if name in matches)
        repeated = f"The header {quoted(wanted)} ({key}) is repeated, in columns {places}. Rename all but one."
        raise DataError(repeated, public=repeated)
    if not matches:
        absent = f"There is no column {quoted(wanted)} ({key})."
        advice = _advice(wanted, [name for name in names if name not in unmentioned], key)
        raise ConfigError(f"{absent} {advice}", public=absent)
    return matches[0]


def _advice(wanted: str, names: Sequence[str], key: str) -> str:
    parts = set(map(folded, re.split(r"[,+ ]+", wanted)))
    if key in ("predictor", "response") and len(parts) > 1 and parts <= set(map(folded, names)):
        return ONE_PREDICTOR
    numbers = sum(bool(re.fullmatch(r"[-+\d.,]+", name)) for name in names)
    hint = " If the file has no header, set header_row = 0 under [read]." if numbers > len(names) / 2 else ""
    return suggestion(wanted, names, "columns") + hint


def free_name(name: str, taken: Iterable[str]) -> str:
    """For a column of ours, which gives way to the user's."""
    used = set(map(folded, taken))
    while folded(name) in used:
        name += "_new"
    return name
