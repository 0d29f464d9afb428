"""The rows between the header and the data: units, questions, years of reference, or more of the header."""

import re
from dataclasses import dataclass, field

import numpy as np

from slr_report.data.cells.dates import looks_like_dates
from slr_report.data.cells.numbers import CURRENCY, NEAR_NUMBER
from slr_report.data.cells.text import MISSING_MARKS, matches, strings
from slr_report.data.names import folded
from slr_report.data.readers.arithmetic import rough_numbers
from slr_report.data.readers.grid import Grid, Places, Rows, are_values

MOST_ROWS, ROWS_COMPARED = 8, 60
NOT_A_HEADING = rf"{NEAR_NUMBER}|^[1-9]\d?\d?(?:[ .(-]|$)"
YEAR = re.compile(r"(19|20)\d\d(-(20)?\d\d)?( \(?[a-z]+\.?\)?)?")
FIELD_FORMAT = re.compile(r"\d+[sdn]")
TYPE_NAMES = re.compile(r"(?i)<\w+>|int(eger)?|float|double|numeric|number|real|str(ing)?|text|date|units?|[-=_ ]+")
MEASURES = (
    r"year|month|week|day|hour|minute|second|percent|dollar|euro|pound|thousand|million|billion|tonne|ton|gram|metre|"
    r"meter|litre|liter|mile|inch|feet|degree|person|people|point|celsius|fahrenheit|kilo\w+"
)
# Symbols, short words in lower case, a capital's SI unit or currency, or the name of a measure.
UNIT = (
    rf"^(?:[^?:\"{{]*[%‰°/²³µμ\p{{Sc}}][^?:\"{{]*|\p{{Ll}}[\pL\d.^-]*(?: [\pL\d.^-]+){{0,2}}|{CURRENCY}|"
    rf"[MGT]?(?:Wh?|J|V|A|N|Pa|Hz|B|L|K|C|F|t|eV)|(?i:(?:\w+ )?(?:{MEASURES})(?:e?s)?(?: \w+){{0,2}}))$"
)
LONGEST_UNIT = 25


@dataclass(frozen=True)
class Subheadings:
    """Each by the column's place."""

    names: dict[int, str] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    descriptions: dict[int, str] = field(default_factory=dict)


def count_subheadings(grid: Grid, rows: Rows, places: Places) -> int:
    """How many rows below the header have words or years, and no values, in the columns that hold values."""
    found = 0
    for count, row in enumerate(grid.read(places.examined, rows[:MOST_ROWS]), 1):
        cells = {
            place: cell for place, cell in zip(places.examined, row, strict=True) if place in places.valued and cell
        }
        words = strings(cell for cell in cells.values() if cell.lower() not in MISSING_MARKS or cell.startswith("--"))
        is_wordy = len(words) and not (are_values(words).any() or matches(words, NOT_A_HEADING).any())
        below = rows[count:ROWS_COMPARED]
        if is_wordy or (len(cells) > 1 and _only_look_like_values(grid, row, cells, below, places)):
            found = count
        elif len(words):
            break
    return found if found < min(MOST_ROWS, len(rows)) else 0


def _only_look_like_values(grid: Grid, row: list[str], cells: dict[int, str], below: Rows, places: Places) -> bool:
    """The columns' numbers or widths, or years or dates above columns that hold none."""
    numbering = [str(number) for number in range(1, len(row) + 1)]
    if [f"({number})" for number in numbering] == row or (numbering == row and 0 not in places.valued):
        return True
    if all(map(FIELD_FORMAT.fullmatch, row)) and len({cell[-1] for cell in row}) > 1:
        return True
    values = {place: cell for place, cell in cells.items() if are_values(strings([cell]))[0]}
    dated = strings(values.values())
    if len(below) and len(values) > 1 and (looks_like_dates(dated) & ~matches(dated, r"^\d+$")).all():
        return not any(looks_like_dates(strings(later)).any() for later in grid.read(list(values), below[-3:]))
    return _are_years_of_reference(grid, below, cells, is_named=bool(row[0]))


def _are_years_of_reference(grid: Grid, below: Rows, cells: dict[int, str], is_named: bool) -> bool:
    """Years above columns that hold none: in a row with no name where others have one, or far beyond the values."""
    if not len(below) or not all(map(YEAR.fullmatch, cells.values())):
        return False
    columns = np.array([rough_numbers(grid.take(place, below).text) for place in cells])
    if not is_named and all(row[0] for row in grid.read([0], below[-2:])):
        return not ((columns >= 1900) & (columns < 2100)).all()
    are_large = (np.abs(columns) > 500).any(axis=1)
    return not (are_large.any() if 0 in cells else are_large.all())  # A row named by its year is an observation.


def read_subheadings(grid: Grid, rows: Rows, places: Places, absent: list[str]) -> Subheadings:
    """`absent` are the names that the config uses and the header lacks."""
    found, wanted = Subheadings(), set(map(folded, absent))
    for row in reversed(grid.read(places.examined, rows) if len(rows) else []):
        cells = {place: cell for place, cell in zip(places.examined, row, strict=True) if cell}
        names = {place: cell for place, cell in cells.items() if folded(cell) in wanted}
        if list(cells) == [0] and 0 in places.valued and cells[0][0].isupper():
            names = cells  # As pandas writes an index's name.
        found.names.update(names)
        # A row that is labelled "Ticker" or "Site" says what it holds, even if that is V or K.
        is_labelled = row[0].istitle() and not TYPE_NAMES.fullmatch(row[0])
        is_other = is_labelled and (len(set(row[1:])) == 1 < len(row) - 1 or "".join(row[1:]).isupper())
        for place, cell in cells.items():
            if place in names or TYPE_NAMES.fullmatch(cell) or YEAR.fullmatch(cell) or cell[0] == "{":
                continue
            bare = cell.strip("()[] ")
            is_unit = (cell[0] in "([" and cell[-1] in ")]") or (matches(strings([cell]), UNIT)[0] and not is_other)
            if is_unit and place in places.valued and len(cell) <= LONGEST_UNIT:
                found.units[place] = bare
            elif " " in cell:
                found.descriptions[place] = cell
    return found
