"""Excel and OpenDocument workbooks."""

import io
import zipfile
from dataclasses import dataclass, replace

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from slr_report.data.cells.text import TextCells
from slr_report.data.limits import check_unpacked, check_width
from slr_report.data.names import folded
from slr_report.data.readers.grid import Grid
from slr_report.data.readers.header import ROWS_SEARCHED, Header, filled, find_header
from slr_report.data.readers.layout import table_from_grid
from slr_report.data.readers.sheet_details import SheetDetails, sheet_details
from slr_report.data.source import Note, NoteKind, Source
from slr_report.data.table import Request, Table, as_text, spelt
from slr_report.errors import ConfigError, DataError, listed, quoted, suggestion

NO_VALUE = "=NA()"


@dataclass(frozen=True)
class Sheet:
    header: Header
    rows: list[list[object]]
    has_merged_rows: bool


def read_workbook(raw: bytes, request: Request) -> Table:
    """The table in the sheet that was named, or that holds the columns."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw)) if zipfile.is_zipfile(io.BytesIO(raw)) else None
        check_unpacked(sum(member.file_size for member in archive.infolist()) if archive else 0, len(raw), request.name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [about.name for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        candidates = [_named(names, request.sheet)] if request.sheet else names
        # In a list of names, a cell that is merged down still stands for one entry.
        fills_merges = b"opendocument" not in raw[:100] and not request.is_list
        name, sheet = _choose({name: _open(workbook, name, request, fills_merges) for name in candidates}, request)
        details = sheet_details(archive, name)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{request.name} cannot be opened as a workbook ({error}). "
            "If it has a password, save the data as a plain .xlsx or CSV file."
        ) from None
    header, rows = sheet.header, sheet.rows
    if not rows[header.index + 1 :]:
        raise DataError(f"Sheet {quoted(name)} of {request.name} has no rows of data. Name another with --sheet.")
    above = sum(bool(filled(list(map(spelt, row)))) for row in rows[: max(header.index, 0)])
    first = header.index + 1
    columns = [
        _column(list(cells), place, first, details) for place, cells in enumerate(zip(*rows[first:], strict=True))
    ]
    shown = next(about.visible for about in workbook.sheets_metadata if about.name == name) == SheetVisibleEnum.Visible
    hidden = sum(first <= row < len(rows) and any(cell != "" for cell in rows[row]) for row in details.hidden_rows)
    wanted = set(map(folded, request.wanted))
    rescaled = [
        heading
        for heading, (_, changed) in zip(header.names, columns, strict=False)
        if changed and folded(heading) in wanted
    ]
    counted: dict[NoteKind, int] = {"preamble": above, "hidden_sheet": not shown, "hidden_rows": hidden}
    notes = [Note(kind, count) for kind, count in counted.items() if count]
    notes += [Note("percent_cells", column=heading) for heading in rescaled]
    is_file = not (sheet.has_merged_rows or rescaled or details.uncalculated)
    source = Source(request.name, "excel", notes=tuple(notes), part=name, is_file=is_file)
    summaries = frozenset((row - first, place) for row, place in details.summaries)
    return table_from_grid(Grid([cells for cells, _ in columns], first, summaries), header, request, source)


def _column(cells: list[object], place: int, first: int, details: SheetDetails) -> tuple[TextCells, bool]:
    """A column as its user sees it, and whether percent cells were put on the scale of percent text beside them."""
    pending = np.zeros(len(cells), dtype=bool)
    for row, formula in details.uncalculated.get(place, {}).items():
        if first <= row < first + len(cells):
            cells[row - first], pending[row - first] = ("#N/A", False) if formula == NO_VALUE else (formula, True)
    typed = [
        cell for cell in cells if type(cell) is str and cell.rstrip()[-1:] == "%" and cell.lstrip(" -+")[0].isdigit()
    ]
    percents = [row for row in range(len(cells)) if (row + first, place) in details.percent_cells] if typed else []
    mark = "," if any("," in cell for cell in typed) else "."
    for row in percents:
        if isinstance(value := cells[row], float | int):
            cells[row] = f"{100 * value:.15g}%".replace(".", mark)
    return replace(as_text(cells), uncalculated=pending if pending.any() else None), bool(percents)


def _named(names: list[str], wanted: str) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if folded(name) == folded(wanted):
            return name
    raise ConfigError(f"There is no sheet {quoted(wanted)}. {suggestion(wanted, names, 'sheets')}")


def _open(workbook: CalamineWorkbook, name: str, request: Request, fills_merges: bool) -> Sheet:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=fills_merges)
    check_width(sheet.width, request.name)
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)  # type: ignore[assignment]
    merged = (sheet.merged_cell_ranges or []) if fills_merges else []
    for (top, left), (bottom, _) in merged:
        # A value merged down over several rows belongs to each of them.
        for below in rows[top + 1 : bottom + 1]:
            below[left : left + 1] = rows[top][left : left + 1]
    row = request.settings.header_row
    head = [list(map(spelt, cells)) for cells in rows[: max(ROWS_SEARCHED, row or 0)]]
    header = find_header(head, request, None if row is None else row - 1)
    return Sheet(header, rows, any(bottom > top for (top, _), (bottom, _) in merged))


def _choose(sheets: dict[str, Sheet], request: Request) -> tuple[str, Sheet]:
    """The one sheet that holds the columns. If none does, the nearest, whose columns the error will list."""
    if not request.wanted:
        return next(iter(sheets.items()))
    best = max(sheets, key=lambda name: (sheets[name].header.hits, len(sheets[name].rows)))
    rivals = [name for name, sheet in sheets.items() if sheet.header.hits == sheets[best].header.hits]
    if len(rivals) > 1 and sheets[best].header.hits == len(set(map(folded, request.wanted))):
        raise ConfigError(
            f"Several sheets of {request.name} hold these columns: {listed(list(map(quoted, rivals)), most=10)}. "
            f"Choose one with --sheet {quoted(rivals[0])}, or sheet = {quoted(rivals[0])} in the config."
        )
    return best, sheets[best]
