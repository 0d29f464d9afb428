"""The checked sample: the rows that the model is fitted to, and an account of the rest."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from slr_report.config.settings import Config, Predict, VariableSettings
from slr_report.data.column import Column
from slr_report.data.dataset import Dataset
from slr_report.data.names import folded, tidied
from slr_report.data.new_values import typed_value
from slr_report.data.source import Note
from slr_report.data.table import spelt
from slr_report.data.text_type import TEXT
from slr_report.data.variable import Floats, Variable, encode_column
from slr_report.data.weights import Weights, has_weight
from slr_report.errors import ConfigError, DataError, quoted, rows_named, suggestion

MIN_ROWS = 3


@dataclass(frozen=True)
class RowCounts:
    read: int
    filtered_out: int
    missing: int
    used: int


@dataclass(frozen=True)
class Case:
    """Something to predict for."""

    x: float
    name: str | None = None
    observed: float | None = None
    row: int | None = None
    out_of_scope: str | None = None
    filtered_out: bool = False
    weight: float | None = None


@dataclass(frozen=True, repr=False)
class Sample:
    dataset: Dataset
    response: Variable
    predictor: Variable
    x: Floats  # In the variables' own units, before any logarithm.
    y: Floats
    used: np.ndarray  # Mask over the dataset's rows.
    rows: pd.Index  # Their numbers in the source.
    counts: RowCounts
    cases: tuple[Case, ...]
    weights: Weights | None = None

    def column(self, name: str) -> Column:
        """A column, in the rows used."""
        column = self.dataset.columns[name]
        return column if self.counts.used == self.counts.read else column.take(self.used)

    def role(self, key: str) -> Column | None:
        """The column behind one of the config's keys, in the rows used."""
        return self.column(self.dataset.roles[key]) if key in self.dataset.roles else None

    def label(self, position: int) -> str | None:
        """The name of a row, by its position among those used."""
        labels = self.dataset.role("row_label")
        return None if labels is None else label_text(labels.values.loc[self.rows[position]])

    @property
    def order(self) -> Column | None:
        return self.role("order") or (self.role("predictor") if self.predictor.kind == "date" else None)

    @property
    def notes(self) -> tuple[Note, ...]:
        columns = (*self.dataset.recipe.inputs, *map(self.dataset.role, ("predictor", "response")))
        read = (note.within(self.dataset.shown) for column in columns if column for note in column.notes)
        return tuple(dict.fromkeys([*self.dataset.source.notes, *read]))


def label_text(value: object) -> str | None:
    """A cell as a name, or None if it is missing."""
    return None if pd.isna(value) else spelt(value).removesuffix(" 00:00:00")


def draw_sample(dataset: Dataset, config: Config) -> Sample:
    """The rows that pass the filter and have both x and y, checked."""
    y_column, x_column = (dataset.columns[dataset.roles[key]] for key in ("response", "predictor"))
    order = dataset.role("order")
    for fault in dataset.faults:
        fault.check(fault.cells.index)
    if order and order.kind not in ("number", "date"):
        raise ConfigError(f"order: {quoted(order.name)} must hold numbers or dates, to put the rows in sequence.")
    used = dataset.kept & x_column.values.notna().to_numpy() & y_column.values.notna().to_numpy()
    weighing = dataset.role("weights")
    if weighing and config.weight_type:
        used &= has_weight(weighing, used, config.weight_type)
    kept, count = int(dataset.kept.sum()), int(used.sum())
    counts = RowCounts(len(used), len(used) - kept, kept - count, count)
    if count < MIN_ROWS:
        raise DataError(_too_few(counts, x_column, y_column, *filter(None, [weighing])))
    if count < len(used):
        x_column, y_column = x_column.take(used), y_column.take(used)
    (response, y), (predictor, x) = (
        encode_column(column, dataset.settings.get(column.name, VariableSettings()), role)
        for column, role in ((y_column, "response"), (x_column, "predictor"))
    )
    if count <= len(predictor.levels):
        raise DataError(f"Each level of {quoted(predictor.name)} has only one row, so groups cannot be compared.")
    weights = None
    if weighing and config.weight_type:
        weights = Weights(config.weight_type, weighing.values.to_numpy(dtype=float)[used])
    sample = Sample(dataset, response, predictor, x, y, used, x_column.values.index, counts, (), weights)
    cases = (_case(wish, f"predict (entry {place})", sample, config) for place, wish in enumerate(config.predict, 1))
    return replace(sample, cases=tuple(filter(None, cases)))


def _too_few(counts: RowCounts, *columns: Column) -> str:
    causes = [f"{counts.read:,} read"]
    if counts.filtered_out:
        causes.append(f"{counts.filtered_out:,} removed by the filter")
    if counts.missing:
        lacking = " or ".join(quoted(column.name) for column in columns if column.values.isna().any())
        causes.append(f"{counts.missing:,} with no {lacking}")
    fix = "Loosen the filter, or supply more data." if counts.filtered_out else "Supply more complete rows."
    return (
        f"A regression needs at least {MIN_ROWS} usable rows, and there are {counts.used} ({', '.join(causes)}). {fix}"
    )


def _case(wish: Predict, key: str, sample: Sample, config: Config) -> Case | None:
    dataset, predictor = sample.dataset, sample.predictor
    if wish.row is None:
        at = typed_value(wish.x, key, predictor, sample.x, dataset.columns[predictor.name], config.read)
        return Case(at, wish.name, wish.observed, out_of_scope=wish.out_of_scope, weight=wish.weight)
    if (labels := dataset.role("row_label")) is None:
        raise ConfigError(f'{key}: row needs a column of names. Set row_label = "COLUMN" at the top of the config.')
    names = labels.values if labels.kind == "text" else labels.values.map(label_text).astype(TEXT)
    named = (names == tidied(wish.row)).to_numpy()
    if not named.any():
        named = (names.str.casefold() == folded(wish.row)).to_numpy()
    if not named.any() and dataset.group is not None:
        return None  # The row belongs to another group's report.
    if not named.any():
        nearest = suggestion(wish.row, names.dropna().iloc[:20_000], "labels")
        raise ConfigError(f"{key}: no row has {quoted(wish.row)} in {quoted(labels.name)}. {nearest}")
    included = named & dataset.kept
    rows = names.index[included if included.any() else named]
    if len(rows) > 1:
        raise ConfigError(
            f"{key}: {quoted(wish.row)} names {rows_named(rows)}. Filter to one of them, or give x instead."
        )
    x, y = (dataset.columns[dataset.roles[role]].values.loc[rows[0]] for role in ("predictor", "response"))
    if pd.isna(x):
        raise DataError(f"{key}: {quoted(wish.row)} (row {rows[0]}) has no {quoted(predictor.name)}. Give x instead.")
    observed = wish.observed if wish.observed is not None or pd.isna(y) else float(y)
    name = wish.name or names.loc[rows[0]]
    own = dataset.columns[dataset.roles["weights"]].values.loc[rows[0]] if config.weight_type == "precision" else 0
    weight = wish.weight or (float(own) if own > 0 else None)
    return Case(predictor.encode(x, key), name, observed, int(rows[0]), wish.out_of_scope, not included.any(), weight)
