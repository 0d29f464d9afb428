"""Who gets a worksheet."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from slr_report.config.loading import MAX_CONFIG_BYTES
from slr_report.config.settings import Read
from slr_report.data.cells.text import TextCells
from slr_report.data.names import tidied
from slr_report.data.reading import read_source
from slr_report.data.table import Request, as_text
from slr_report.errors import ConfigError, DataError

MAX_STUDENTS = 5000
# Headings as course systems export them, the steadiest first.
ID_HEADINGS = (
    r"(student|sis user|user|roll)? ?(id|number|no)( number)?",
    r"user ?name|login( id)?",
    r"(student )?e-?mail( address)?",
)
NAME_HEADING = (
    r"((full|first|given|last|family|student) ?)?names?( of .*)?|surname|students?"
    r"|nombres?|apellidos?|(vor|nach)name|(pré)?nom"
)
NOT_STUDENTS = ("points possible", "student, test", "test student")  # Rows that Canvas adds to a gradebook.


@dataclass(frozen=True)
class Student:
    id: str  # With the seed and the data, this alone decides the sample.
    name: str  # Empty for a version, which any student may be handed.
    place: int | None = None  # Among numbered students or lettered versions.
    version: str = ""
    email: str = ""
    participant: str = ""  # Moodle's number for the student in one assignment.


def numbered_students(count: int) -> list[Student]:
    """A class with no names."""
    return [Student(f"student-{number:02}", f"Student {number}", number) for number in range(1, count + 1)]


def lettered_versions(count: int) -> list[Student]:
    """Versions A, B and so on, each with a blank for the name."""
    return [Student(f"version-{letter}", "", place, letter) for place, letter in enumerate(ascii_uppercase[:count], 1)]


def read_roster(path: Path) -> list[Student]:
    """One name on each line, or a table with a heading such as name, id or email."""
    rows = [row for row in _rows(path) if any(row)]
    columns = [re.sub(r"[_.]+", " ", heading.lower()).strip() for heading in rows[0]] if rows else []
    ids = [place for pattern in ID_HEADINGS for place, heading in enumerate(columns) if re.fullmatch(pattern, heading)]
    names = [place for place, heading in enumerate(columns) if re.fullmatch(NAME_HEADING, heading)]
    students, seen = [], Counter[str]()
    for row in rows[bool(ids or names) :]:
        row += [""] * len(columns)
        name = " ".join(filter(None, (row[place] for place in names))) if ids or names else ", ".join(filter(None, row))
        cells = dict(zip(columns, row, strict=False))
        if {"section", "id"} <= set(cells) and name.lower() in NOT_STUDENTS and not cells.get("sis user id"):
            continue
        if id := next(filter(None, (row[place] for place in ids)), name):
            seen[id] += 1
            repeat = f" ({seen[id]})" if seen[id] > 1 else ""
            email = next((cell for cell in row if re.fullmatch(r"[^@\s]+@[^@\s]+", cell)), "")
            number = re.search(r"\d+$", cells.get("identifier", ""))
            students.append(Student(id + repeat, (name or id) + repeat, None, "", email, number[0] if number else ""))
    if not 0 < len(students) <= MAX_STUDENTS or len({student.id for student in students}) < len(students):
        raise ConfigError(f"The roster {path} should list 1 to {MAX_STUDENTS:,} different students, one on each line.")
    return students


def _rows(path: Path) -> list[list[str]]:
    """Every row as it was written, with any heading: an id keeps its zeros, and nobody is taken for a footnote."""
    if path.is_file() and path.stat().st_size > MAX_CONFIG_BYTES:
        raise ConfigError(f"The roster {path} is over the 1 MB limit. Is it the right file?")
    settings = Read(header_row=0, skip_after_header=0, skip_footer=0, keep_totals=True, row_names=False)
    try:
        table = read_source(str(path), Request("", (), settings, is_list=True))
    except DataError as error:
        raise ConfigError(f"--roster: {error}") from None
    columns = [table.cells(place) for place in range(len(table.names))]
    rows = [] if table.source.layout else [list(table.names)]  # Other formats keep their headings apart.
    texts = ((cells if isinstance(cells, TextCells) else as_text(cells.tolist())).text for cells in columns)
    return rows + [list(map(tidied, row)) for row in zip(*(text.to_pylist() for text in texts), strict=True)]
