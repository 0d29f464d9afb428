"""Values of x from outside the data, read as the predictor's own column is."""

import re

import numpy as np
import pandas as pd

from slr_report.config.settings import Read
from slr_report.data.cells.columns import read_column
from slr_report.data.cells.text import Context
from slr_report.data.column import Column
from slr_report.data.names import folded
from slr_report.data.periods import as_the_column_has_it
from slr_report.data.table import as_text, spelt
from slr_report.data.variable import Floats, Variable
from slr_report.errors import ConfigError


def conventions_of(column: Column, settings: Read) -> dict[str, str]:
    """The settings that reading a column came to, for cells too few to decide for themselves."""
    order = next((note.values[0] for note in column.notes if note.kind == "date_order"), settings.date_order)
    return {"decimal": column.spelling.decimal} | ({"date_order": order} if order else {})


def typed_value(value: object, key: str, variable: Variable, x: Floats, own: Column, settings: Read) -> float:
    """A plain number or an ISO date, or else anything that the column could hold, such as 2010 Q3 or $1,200."""
    text = spelt(value)
    try:
        number = variable.encode(value, key)
        if variable.kind != "date" or re.match(r"\d{4}-\d\d-\d\d", text):
            return number
        refusal = None
    except ConfigError as error:
        refusal = error
    context = Context(settings.model_copy(update=conventions_of(own, settings)), None, list, list)
    column = read_column(own.name, as_text([text]), "date" if variable.is_time else "number", context, keep_case=True)
    for fault in column.faults if column.values.count() else ():
        raise ConfigError(f"{key}: {text} can be read in two ways. {fault.fix}")
    read = float(values_of(column, variable, x)[0]) if not variable.levels else np.nan
    if np.isnan(read) and refusal:
        raise refusal
    return number if np.isnan(read) else read


def values_of(column: Column, variable: Variable, x: Floats) -> Floats:
    """NaN for a cell that the model cannot take, such as a level that it never saw."""
    if variable.levels:
        codes, found = pd.factorize(column.values)
        known = {folded(level): place for place, level in enumerate(variable.levels)}
        known |= {level: place for place, level in enumerate(variable.levels)}
        places = [known.get(name, known.get(folded(name), np.nan)) for name in map(spelt, found)]
        return np.array([*places, np.nan], dtype=float)[codes]
    if column.kind == "date":
        return as_the_column_has_it(variable, column.values, x)
    values = column.values.to_numpy(dtype=float)
    return np.where((np.abs(values) < 1e100) & ((values > 0) | (not variable.logged)), values, np.nan)
