"""The data dictionary, summary statistics and correlations."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from slr_report.analysis.model import Model
from slr_report.analysis.serial import as_numbers
from slr_report.analysis.subsample import subsample
from slr_report.config.settings import VariableSettings
from slr_report.data.column import Column
from slr_report.data.names import is_named_as_identifier, words_of
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats
from slr_report.data.weights import Weights

FIRST_ROWS = 5
Type = Literal["continuous", "discrete", "date", "binary", "nominal", "identifier"]


@dataclass(frozen=True)
class Entry:
    name: str
    type: Type
    label: str | None
    unit: str | None
    description: str | None
    formula: str | None
    missing: int
    first: tuple[Any, ...]  # Empty for a column whose values may not be shown.


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float
    sd: float | None
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float


@dataclass(frozen=True)
class Correlations:
    names: tuple[str, ...]
    values: tuple[tuple[float | None, ...], ...]


def summarise(values: Floats, weights: Weights | None = None) -> Summary:
    """The mean, standard deviation and five-number summary: of the observations, or the population, behind the rows."""
    if weights and weights.type != "precision":
        n = round(weights.values.sum()) if weights.type == "frequency" else len(values)
        mean = float(np.average(values, weights=weights.values))
        variance = float(np.average((values - mean) ** 2, weights=weights.values))
        order = np.argsort(values)
        reached, places = np.cumsum(weights.values[order]) * n / weights.values.sum(), (n - 1) * np.arange(1, 4) / 4
        low, high = (values[order][np.searchsorted(reached, side(places) + 0.5)] for side in (np.floor, np.ceil))
        five = (float(values.min()), *(low + places % 1 * (high - low)).tolist(), float(values.max()))
        return Summary(n, mean, (variance * n / (n - 1)) ** 0.5 if n > 1 else None, *five)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    return Summary(len(values), float(values.mean()), sd, *np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist())


def summarise_groups(sample: Sample) -> tuple[Summary, ...]:
    """Of the response in each group, or nothing if there are no groups."""
    if not sample.predictor.levels:
        return ()
    by_group = np.argsort(sample.x.astype(np.int16), kind="stable")
    groups = np.split(by_group, np.cumsum(np.bincount(sample.x.astype(int)))[:-1])
    return tuple(summarise(sample.y[rows], sample.weights and sample.weights.take(rows)) for rows in groups)


def count_lone(groups: tuple[Summary, ...]) -> int:
    """How many groups have only one row."""
    return sum(group.n == 1 for group in groups)


def data_dictionary(sample: Sample) -> tuple[Entry, ...]:
    """Missing values are counted after the filter; the first rows are the first that are used."""
    dataset, entries = sample.dataset, []
    for name in dataset.described:
        column, settings = dataset.columns[name], dataset.settings.get(name, VariableSettings())
        entries.append(
            Entry(
                name,
                _type_of(column, name == dataset.roles.get("row_label")),
                settings.label or column.label,
                settings.unit or column.unit,
                settings.description or column.description,
                column.formula,
                int((column.values.isna().to_numpy() & dataset.kept).sum()),
                _cells(column, sample.rows[:FIRST_ROWS]) if name in dataset.shown else (),
            )
        )
    return tuple(entries)


def _cells(column: Column, rows: pd.Index) -> tuple[Any, ...]:
    """An unreadable cell is shown as it was written, unless it is from a column that this one was derived from."""
    cells = column.values.loc[rows].astype(object)
    for fault in column.faults:
        if fault.quotable:
            cells.update(fault.within(rows).cells.astype(object))
    return tuple(None if pd.isna(value) else value for value in cells)


def correlate(sample: Sample, model: Model, dictionary: tuple[Entry, ...]) -> Correlations | None:
    """Pairwise over the rows used, with x and y on the model's scale."""
    x, y = sample.predictor, sample.response
    columns = {y.name: model.y} if x.levels else {x.name: model.x, y.name: model.y}
    for entry in dictionary:
        column = sample.dataset.columns[entry.name]
        if entry.name not in columns and entry.type in ("continuous", "discrete") and not column.faults:
            values = as_numbers(sample.column(entry.name))
            values = np.where(np.abs(values) < 1e70, values, np.nan)
            if np.count_nonzero(~np.isnan(values)) > 2 and np.nanmin(values) < np.nanmax(values):
                columns[entry.name] = values
    if len(columns) < 2:
        return None
    frame = pd.DataFrame(columns, copy=False)
    matrix = _weighted_correlations(frame, model.row_weights) if model.weights else frame.corr(min_periods=3).to_numpy()
    table = tuple(tuple(None if np.isnan(r) else float(r) for r in row) for row in matrix)
    return Correlations(tuple(columns), table)


def _weighted_correlations(frame: pd.DataFrame, weights: Floats) -> Floats:
    """Pairwise, from the weighted sums over the rows that have both values."""
    known, values = frame.notna().to_numpy(dtype=float), ((frame - frame.mean()) / frame.std()).fillna(0).to_numpy()
    total, sums, squares = ((left.T * weights) @ known for left in (known, values, values**2))
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / total
        matrix = ((values.T * weights) @ values - sums * sums.T / total) / np.sqrt(spread * spread.T)
    return np.where((known.T @ known >= 3) & np.isfinite(matrix), matrix, np.nan)


def _type_of(column: Column, is_label: bool) -> Type:
    if column.kind == "date":
        return "date"
    values = column.values.iloc[subsample(len(column.values), 5000)].dropna()
    if is_label or (column.kind == "text" and len(values) > 10 and values.nunique() > 0.9 * len(values)):
        return "identifier"
    if column.kind != "number":
        return "binary" if values.nunique() == 2 else "nominal"
    if not (values % 1 == 0).all():
        return "continuous"
    named_so = is_named_as_identifier(column.name) or words_of(column.name) == ["index"]
    return "identifier" if named_so and values.is_unique else "discrete"
