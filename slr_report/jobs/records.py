"""What an output folder remembers of each report, and whose report it is."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from slr_report.config.loading import STANDARD_INPUT, is_url
from slr_report.data.names import folded
from slr_report.data.sources.addresses import public_name
from slr_report.paths import user_path

CHOICES = {"-y": "response", "-x": "predictor", "--sheet": "sheet"}
CREDENTIAL = re.compile(
    r"(?i)(?<=://)[^/]*@|(?<=[?&])(x-\w+-[\w-]+|[\w-]*(token|key|sig|signature|auth|expires)|s[et])=[^&]*"
)
DAY = re.compile(r"(?<!\d)(19|20)\d\d([-_./]?)(0\d|1[0-2])\2[0-3]\d(?!\d)")


def digest(content: bytes) -> str:
    """The SHA-256 of some bytes."""
    return hashlib.sha256(content).hexdigest()


def shown_source(source: str) -> str:
    """A source as it may be printed."""
    return public_name(source) if is_url(source) else source


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    files: dict[str, list[str]] = {}  # The digest of each, then that of the version which it replaced.
    key: str | None = None  # The group, source or student.
    origin: str | None = None  # As in Origin, with `source` and `marks`. None once the report is forgotten.
    source: str | None = None
    marks: list[str] = []
    fingerprint: str | None = None
    facts: dict[str, Any] = {}
    draw: str | None = None  # Of an assignment's samples.


@dataclass(frozen=True)
class Origin:
    """The job that makes a set of reports."""

    name: str  # A source, "by COLUMN" or "assign". Reports that share it are missed when they vanish.
    source: str  # As messages give it.
    marks: tuple[str, ...]

    @classmethod
    def of(cls, task: str | None, source: str, overrides: Mapping[str, Any], folder: Path) -> Self:
        """A job is its task, its source and the columns that the call chose. Editing a config makes no other job."""
        places = [source, *filter(None, [overrides.get("data")])]
        chosen = {flag: folded(overrides[key]) for flag, key in CHOICES.items() if overrides.get(key)}
        # Known by where its files are, and by where they are from the folder, so that both can be moved together.
        identities = ([task, [_place(place, start) for place in places], chosen] for start in (None, folder))
        call = [" --data ".join(map(shown_source, places)), *(f"{flag} {value}" for flag, value in chosen.items())]
        marks = tuple(digest(ascii(identity).encode()) for identity in identities)
        return cls(task or shown_source(source), " ".join(call) + (f", {task}" if task else ""), marks)

    def record(self, key: str | None, **details: Any) -> Record:
        """A record of one of this job's reports."""
        return Record(key=key, origin=self.name, source=self.source, marks=list(self.marks), **details)

    def may_replace(self, record: Record) -> bool:
        """Whether a record is this job's own, or nobody's."""
        if record.marks:
            return bool(set(record.marks) & set(self.marks))
        # Release 0.1 recorded only the name.
        return record.origin is None or os.path.normpath(record.origin) == os.path.normpath(self.name)


def _place(source: str, start: Path | None) -> str:
    """Without credentials, which are renewed, or a date, which a daily export puts in its name."""
    if is_url(source) or source == STANDARD_INPUT:
        return DAY.sub("{date}", CREDENTIAL.sub("", source))
    if start and user_path(source).absolute().drive == start.absolute().drive:
        return DAY.sub("{date}", os.path.relpath(user_path(source), start))
    # The shell's name for this folder stays the same when a link to it is pointed at a new release.
    here = os.environ.get("PWD", "")
    here = here if os.path.realpath(here or os.devnull) == os.getcwd() else os.getcwd()
    return DAY.sub("{date}", os.path.normpath(os.path.join(here, user_path(source))))
