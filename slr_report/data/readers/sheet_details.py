"""What a workbook records beside its values, and the reader of values leaves out."""

import re
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from xml.etree import ElementTree

Place = tuple[int, int]  # A cell's row and column, from 0.
# Patterns pick out the few cells that matter, many times faster than a parser could visit them all.
FORMULA = re.compile(rb"<c ([^>]*)><f\b[^>]*?(?:/>|>([^<]*)</f>)(?:<v ?/>|<v>([^<]*)</v>)?")
SUMMARY = rb'<c (r="([A-Z]+)\d+")[^>]*><f\b[^>]*>[\w.]+\((?:\d+,)?\$?\2\$?\d+:\$?\2\$?\d+\)</f>'
HIDDEN_ROW = re.compile(rb'<row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
BUILT_IN_PERCENTS = ("9", "10")


@dataclass(frozen=True)
class SheetDetails:
    """Of an .xlsx sheet. Other workbooks have none."""

    sheet: bytes = field(default=b"", repr=False)
    styles: bytes = field(default=b"", repr=False)
    never_calculated: bool = False  # It was written by a program that cannot calculate.

    @cached_property
    def hidden_rows(self) -> list[int]:
        return [int(row) - 1 for row in HIDDEN_ROW.findall(self.sheet)] if b"hidden=" in self.sheet else []

    @cached_property
    def summaries(self) -> set[Place]:
        """Cells near the end whose formula sums up a range of their own column."""
        found = re.findall(SUMMARY, self.sheet[-100_000:])
        return {place for about, _ in found if (place := _place(about))}

    @cached_property
    def uncalculated(self) -> dict[int, dict[int, str]]:
        """By column and row: formulas with no result, or with the 0 that some programs store in place of one."""
        formulas = FORMULA.findall(self.sheet) if b"<f" in self.sheet else []
        cells = [(place, about, text, value) for about, text, value in formulas if (place := _place(about))]
        has_results = {column for (_, column), _, _, value in cells if value not in (b"", b"0")}
        found: dict[int, dict[int, str]] = {}
        for (row, column), about, text, value in cells:
            is_stand_in = value == b"0" and self.never_calculated and (column not in has_results or text == b"NA()")
            if is_stand_in or not (value or b't="str"' in about):
                found.setdefault(column, {})[row] = "=" + unescape(text.decode(errors="replace"))
        return found

    @cached_property
    def percent_cells(self) -> set[Place]:
        if not self.styles:
            return set()
        styles = ElementTree.fromstring(self.styles)
        own = (
            one
            for one in styles.iterfind("{*}numFmts/{*}numFmt")
            if "%" in re.sub(r'"[^"]*"|\\.', "", one.get("formatCode", ""))
        )
        formats = {*BUILT_IN_PERCENTS, *(one.get("numFmtId") for one in own)}
        used = [
            str(place)
            for place, one in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if one.get("numFmtId") in formats
        ]
        cells = re.findall(rf'<c ([^>]*\bs="(?:{"|".join(used)})"[^>]*)>'.encode(), self.sheet) if used else []
        return set(filter(None, map(_place, cells)))


def sheet_details(archive: zipfile.ZipFile | None, name: str) -> SheetDetails:
    """Empty if the workbook is not laid out as Excel's are."""
    if archive is None:
        return SheetDetails()
    try:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = {
            link.get("Id"): link.get("Target", "")
            for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        }
        (sheet,) = (one for one in book.iterfind("{*}sheets/{*}sheet") if one.get("name") == name)
        target = next(links[value] for key, value in sheet.items() if key.endswith("}id"))
        content = archive.read(target.lstrip("/") if target.startswith("/") else f"xl/{target}")
    except (KeyError, ValueError, StopIteration, ElementTree.ParseError):
        return SheetDetails()
    styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    return SheetDetails(
        content, styles, any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
    )


def _place(attributes: bytes) -> Place | None:
    if not (found := re.search(rb'\br="([A-Z]+)(\d+)"', attributes)):
        return None
    return int(found[2]) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(reversed(found[1]))) - 1
