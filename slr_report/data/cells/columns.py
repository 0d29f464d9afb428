"""From a column's raw cells to its kind and values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from slr_report.config.writing import toml_key, toml_list
from slr_report.data.cells import text as cells_of
from slr_report.data.cells.categories import MOST_RECODED, read_levels
from slr_report.data.cells.dates import (
    looks_like_dates,
    may_be_packed,
    read_by_shape,
    read_dates,
    run_together,
    strftime_format,
)
from slr_report.data.cells.durations import field_weights, looks_like_durations, read_durations
from slr_report.data.cells.numbers import NEAR_NUMBER, looks_numeric, mean_what_they_say, read_numbers
from slr_report.data.cells.suffixes import FLAGGED, suffixes_in, without_suffixes
from slr_report.data.cells.text import Context, Mask, TextCells, as_floats, blanked, is_marked, matches, trimmed
from slr_report.data.column import Column, Fault, Kind, Spelling
from slr_report.data.names import words_of
from slr_report.data.source import Note
from slr_report.data.text_type import TEXT
from slr_report.errors import quoted

# Cells that R or pandas would trim, drop, or take for numbers or truth values.
NOT_TEXT_TO_SCRIPTS = r"^\s|\s$|^None$|^[TF]$|(?i)^(?:true|false|[-+]?inf(?:inity)?|[-+]?[\d.]+(?:e[-+]?\d+)?|0x\w+)$"
MOST_SUGGESTED = 6
ORDINAL = r"(?i)^\d+(?:st|nd|rd|th)$"


def read_column(name: str, cells: TextCells, kind: Kind | None, context: Context, keep_case: bool) -> Column:
    """A column of the given kind, or else of the kind that its cells suggest."""
    if cells.uncalculated is not None and (pending := cells.uncalculated).any():
        fix = "Open the workbook in a spreadsheet program and save it again, which stores their results."
        faults = _fault(name, cells, pending, "has formulas that were never calculated", fix)
        column = read_column(
            name, TextCells(pc.if_else(pa.array(pending), "", cells.text), cells.stored), kind, context, keep_case
        )
        return replace(column, faults=(*faults, *column.faults))
    is_named_as_date = "date" in words_of(name) and _may_be_run_together(cells, context)
    kind = kind or ("date" if is_named_as_date else _guess_kind(cells, context))
    if kind == "number":
        column = _numbers(name, cells, context)
    elif kind == "date":
        column = _dates(name, cells, context)
    else:
        column = _categories(name, cells, context, keep_case)
    if kind == "boolean":
        is_true = column.values.str.lower().map({"true": True, "false": False})
        if is_true.count() == column.values[column.values != "NA"].count():
            spelling = Spelling(plain=False, missing=column.spelling.missing)
            return Column(name, "boolean", is_true.astype("boolean"), spelling=spelling)
    return column


def numbered(values: object, dtype: str | None = None) -> pd.Series:
    """A series indexed by row number, from 1."""
    series = pd.Series(values, dtype=dtype, copy=False)
    return series.set_axis(pd.RangeIndex(1, len(series) + 1))


def without_declared(column: Column, context: Context) -> Column:
    """Make missing the numbers that [read] lists, such as -999, however they are written."""
    if not context.settings.missing:
        return column
    marks = read_numbers(cells_of.strings(context.settings.missing), context).values
    codes = tuple(marks[~np.isnan(marks)].tolist())
    coded = column.values.isin(codes)
    found = tuple(f"{code:.15g}" for code in column.values[coded].unique())
    notes = (Note("missing_marks", int(coded.sum()), found, column.name),) if found else ()
    spelling = replace(column.spelling, missing_codes=codes)
    return replace(column, values=column.values.mask(coded), notes=(*column.notes, *notes), spelling=spelling)


def _may_be_run_together(cells: TextCells, context: Context) -> bool:
    sample = trimmed(cells_of.spread_sample(cells.text)).drop_null()
    sample = sample.filter(pa.array(~is_marked(sample, cells_of.missing_marks(context.settings))))
    return bool(len(sample) and run_together(sample))


def _guess_kind(cells: TextCells, context: Context) -> Kind:
    marks = cells_of.missing_marks(context.settings)
    sample = trimmed(cells_of.spread_sample(cells.text)).drop_null()
    if is_marked(sample, marks).all():
        sample = trimmed(pc.unique(cells.text)).drop_null()
    sample = sample.filter(pa.array(~is_marked(sample, marks)))[: cells_of.SAMPLE_SIZE]
    if not len(sample):
        return "number"
    if is_marked(sample, ("true", "false")).all():
        return "boolean"
    if (values := as_floats(sample)) is not None:
        return "date" if may_be_packed(values) and not np.isnat(read_by_shape(sample, None).values).any() else "number"
    if looks_like_dates(sample).mean() > 0.5 and (~np.isnat(read_by_shape(sample, None).values)).mean() > 0.5:
        return "date"
    # Leaning to numbers turns a column of failed numbers into an error instead of a set of groups.
    near = (matches(sample, NEAR_NUMBER) | matches(sample, FLAGGED)) & ~matches(sample, ORDINAL)
    return "number" if looks_numeric(sample).mean() >= 0.2 or near.mean() > 0.5 else "text"


def _fault(name: str, cells: TextCells, where: Mask, problem: str, fix: str) -> tuple[Fault, ...]:
    if not where.any():
        return ()
    text = pd.Series(cells.text.filter(pa.array(where)), dtype=TEXT).set_axis(np.flatnonzero(where) + 1)
    if text.index[-1] <= 3 < len(where) or (text.index[0] > len(where) / 2 and text.index[-1] > len(where) - 3):
        edge = "units or headings, set skip_after_header" if text.index[-1] <= 3 else "notes, set skip_footer"
        fix += f" If those rows are {edge} under [read]." * (not text.str.match(r"\W{0,2}\d|=").any())
    return (Fault(f"Column {quoted(name)}", text, problem, fix),)


def _present(name: str, cells: TextCells, context: Context) -> tuple[pa.ChunkedArray, tuple[Note, ...], Spelling]:
    """Trimmed cells, null where they hold a missing mark."""
    text = trimmed(cells.text)
    missing = is_marked(text, cells_of.missing_marks(context.settings))
    found = {mark["values"]: mark["counts"] for mark in pc.value_counts(text.filter(pa.array(missing))).to_pylist()}
    unusual = sorted(set(found) - {"", "NA"})
    notes = (Note("missing_marks", sum(found[mark] for mark in unusual), tuple(unusual), name),) if unusual else ()
    return blanked(text, missing), notes, Spelling(plain=not unusual, missing=tuple(sorted(found)))


def _numbers(name: str, cells: TextCells, context: Context) -> Column:
    text, notes, spelling = cells.text, tuple[Note, ...](), Spelling()
    if (values := as_floats(text)) is None:
        text, notes, spelling = _present(name, cells, context)
        values = as_floats(text)
    if values is not None and mean_what_they_say(text, context):
        return without_declared(Column(name, "number", numbered(values), notes=notes, spelling=spelling), context)
    if 5 * looks_like_durations(sample := cells_of.spread_sample(text).drop_null()).sum() > len(sample):
        return _durations(name, cells, context)

    stored = np.zeros(len(text), dtype=bool) if cells.stored is None else cells.stored
    written, which = cells_of.distinct(blanked(text, stored))
    written, suffixes = without_suffixes(written, context.settings.suffixes)
    numbers = read_numbers(written, context)
    values = numbers.values[which]
    if stored.any():
        values[stored] = as_floats(text.filter(pa.array(stored)))
    if numbers.symbol == "%":  # Beside 42%, a stored 0.42 may be the same quantity.
        values[stored & (np.abs(values) < 1) & (values != 0)] = np.nan
    unreadable = np.isnan(values) & matches(text, r"(?i)^(?:[^n]|n[^a]|na[^n])") & ~matches(text, "^: ")
    alike = " written like the rest" if numbers.symbol or looks_numeric(written)[np.isnan(numbers.values)].any() else ""
    fix = _how_to_mend(name, text.filter(pa.array(unreadable)), context)
    faults = _fault(name, cells, unreadable, f"has cells that are not numbers{alike}", fix)
    if numbers.decimal is None:
        fix = 'Say which is the decimal mark under [read]: decimal = "." or decimal = ",".'
        faults += _fault(name, cells, matches(text, "[.,]") & ~stored, "could hold decimals or thousands", fix)
    if numbers.decimal == ",":
        notes += (Note("decimal_comma", column=name),)
    elif matches(written, ",").any():
        notes += (Note("thousands_comma", column=name),)
    notes += (Note("suffixes", values=suffixes, column=name),) * bool(suffixes)
    notes += (Note("scaled", column=name),) * numbers.scaled
    unusual = suffixes or numbers.scaled or (stored.any() and numbers.decimal == ",")
    spelling = replace(
        spelling,
        plain=spelling.plain and numbers.decimal == "." and not numbers.decorated and not faults,
        decimal=numbers.decimal or ".",
        decorated=numbers.decorated,
        negatives_marked=numbers.negatives_marked,
        scriptable=not unusual and not matches(written, r"^\D*\p{Sc}\D*$").any(),
    )
    column = Column(name, "number", numbered(values), numbers.symbol, notes=notes, faults=faults, spelling=spelling)
    return without_declared(column, context)


def _how_to_mend(name: str, unreadable: pa.ChunkedArray, context: Context) -> str:
    """A cell with a digit in it is probably a real value, which must not be declared missing."""
    cells = pc.unique(unreadable)[: cells_of.SAMPLE_SIZE]
    has_digits = matches(cells, r"\d")
    marks, suffixes = cells.filter(pa.array(~has_digits)).to_pylist(), suffixes_in(cells)
    advice = ["Correct the cells."]
    if suffixes and len(suffixes) <= MOST_SUGGESTED:
        listing = toml_list([*context.settings.suffixes, *suffixes])
        advice.append(f"If what follows them is a flag, or one unit throughout, set suffixes = {listing} under [read].")
    elif has_digits.any():
        advice.append("Those with digits need a plain number each, written like the rest.")
    if marks:
        listing = toml_list([*context.settings.missing, *marks[:MOST_SUGGESTED]])
        advice.append(f'If the words mean "no value", set missing = {listing} under [read].')
    return " ".join([*advice, f'If the values name groups, set type = "category" under [variables.{toml_key(name)}].'])


def _durations(name: str, cells: TextCells, context: Context) -> Column:
    text, notes, spelling = _present(name, cells, context)
    written, which = cells_of.distinct(text)
    values, unit = read_durations(written)
    unreadable = np.isnan(values[which]) & cells_of.mask(pc.is_valid(text))
    fix = _how_to_mend(name, text.filter(pa.array(unreadable)), context)
    weights = field_weights(written)
    return Column(
        name,
        "number",
        numbered(values[which]),
        unit,
        notes=(*notes, Note("durations" if unit else "sixtieths", column=name)),
        faults=_fault(name, cells, unreadable, "has cells that are not times written like the rest", fix),
        spelling=replace(
            spelling, plain=False, field_weights=weights, scriptable=bool(weights) and cells.stored is None
        ),
    )


def _dates(name: str, cells: TextCells, context: Context) -> Column:
    text, notes, spelling = _present(name, cells, context)
    written, which = cells_of.distinct(text)
    dates = read_dates(written, context.settings.date_order)
    values = numbered(dates.values[which])
    unreadable = values.isna().to_numpy() & cells_of.mask(pc.is_valid(text))
    fix = 'Correct the cells. If any only mean "no value", list them under [read], as in missing = ["n.r."].'
    faults = _fault(name, cells, unreadable, "has cells that are not dates written like the rest", fix)
    if dates.ambiguous:
        fix = 'Say which comes first under [read]: date_order = "dmy" (day), "mdy" (month) or "ymd" (year).'
        fix += " Dates with no year need one."
        faults += _fault(name, cells, values.notna().to_numpy(), "has dates that can be read in two ways", fix)
    elif dates.order:
        notes += (Note("date_order", values=(dates.order,), column=name),)
    if dates.short_years and values.count():
        notes += (Note("short_years", values=(str(values.min().year), str(values.max().year)), column=name),)
    date_format = strftime_format(written, dates.values)
    spelling = replace(spelling, plain=False, date_format=date_format, scriptable=date_format is not None)
    return Column(name, "date", values, notes=notes, faults=faults, spelling=spelling)


def _categories(name: str, cells: TextCells, context: Context, keep_case: bool) -> Column:
    written, which = cells_of.distinct(cells.text)
    counts = np.bincount(which, minlength=len(written))
    levels = read_levels(written, counts, context, keep_case or context.settings.keep_case)
    notes = []
    if marks := tuple(mark for mark in levels.missing if mark):
        count = int(counts[is_marked(trimmed(written), map(str.lower, marks))].sum())
        notes.append(Note("missing_marks", count, marks, name))
    if levels.merged:
        notes.append(Note("merged_case", len(levels.merged), levels.merged[:5], name))
    if levels.keeps_na:
        notes.append(Note("na_is_level", column=name))
    spelling = Spelling(
        plain=not (
            levels.recoded
            or levels.keeps_na
            or set(levels.missing) - {"NA"}
            or matches(written, NOT_TEXT_TO_SCRIPTS).any()
        ),
        missing=levels.missing,
        recoded=levels.recoded,
        scriptable=len(levels.recoded) <= MOST_RECODED,
    )
    return Column(name, "text", numbered(levels.values.array.take(which)), notes=tuple(notes), spelling=spelling)
