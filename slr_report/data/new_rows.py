"""A file of cases to predict for, with its own cells kept as they were."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slr_report.config.settings import Config, Read
from slr_report.data.cells.text import TextCells
from slr_report.data.dataset import columns_from, wanted_columns
from slr_report.data.formulas.parsing import parse_formula
from slr_report.data.names import folded
from slr_report.data.new_values import values_of
from slr_report.data.reading import Data, read_table
from slr_report.data.sample import Sample
from slr_report.data.text_type import TEXT
from slr_report.data.variable import Floats
from slr_report.errors import DataError

MOST_ROWS = 5_000_000
SHARED_SETTINGS = {"decimal", "date_order", "missing", "not_missing", "suffixes", "timeout"}


@dataclass(frozen=True, repr=False)
class NewRows:
    cells: pd.DataFrame
    x: Floats  # NaN where a row has none that the model can take.
    weights: Floats  # NaN where a row has none.
    is_blank: np.ndarray
    has_decimal_commas: bool

    def tally(self, lowest: float, highest: float) -> dict[str, int]:
        """How many rows there are, have no usable x, and lie beyond the data."""
        beyond = np.count_nonzero((self.x < lowest) | (self.x > highest))
        return {"rows": len(self.x), "unusable": int(np.isnan(self.x).sum()), "beyond": int(beyond)}


def read_new_rows(config: Config, sample: Sample, data: Data = None) -> NewRows:
    """The predictor is read, or derived, as it was for the fit. No row is filtered out."""
    dataset, x = sample.dataset, sample.predictor.name
    own = _reading(config, [x])
    table = read_table(own, wanted_columns(own), data)
    if table.length > MOST_ROWS:
        raise DataError(
            f"{table.source.name} has {table.length:,} rows, over the limit of {MOST_ROWS:,} to predict for."
        )
    names, weight = set(map(folded, table.names)), dataset.roles.get("weights", "")
    has_weights = config.weight_type == "precision" and dataset.recipe.sources(weight) <= names
    wanted = [x, weight][: 1 + has_weights]
    kinds = {column.name: column.kind for column in dataset.recipe.inputs}
    if sample.predictor.is_year:
        kinds.pop(x, None)  # 2010 Q3 may stand for 2010.5.
    column, *weights = columns_from(table, _reading(config, wanted), wanted, kinds)
    for fault in column.faults:  # A cell that cannot be read only goes without, but a doubt touches them all.
        fault.check(column.values.dropna().index)
    values = values_of(column, sample.predictor, sample.x)
    if np.isnan(values).all():
        raise DataError(f"No row of {table.source.name} has a value of {x} that the model can take.")
    given = weights[0].values.to_numpy(dtype=float) if weights else np.full(table.length, np.nan)
    unreadable = column.values.index.isin([row for fault in column.faults for row in fault.cells.index])
    kept = [place for place, name in enumerate(table.names) if folded(name) not in map(folded, config.ignore)]
    cells = pd.concat([_as_written(table.cells(place)) for place in kept], axis=1)
    return NewRows(
        cells.set_axis([table.names[place] for place in kept], axis=1),
        values,
        np.where(given > 0, given, np.nan),
        column.values.isna().to_numpy() & ~unreadable,
        table.source.separator == ";",
    )


def _reading(config: Config, wanted: list[str]) -> Config:
    """A config that asks the other file for only these columns, and what they are derived from."""
    needed, derive = set(map(folded, wanted)), dict[str, str]()
    for name, formula in reversed(config.derive.items()):
        if folded(name) in needed:
            derive = {name: formula} | derive
            needed |= set(map(folded, parse_formula(formula, f"derive.{name}").names))
    settings = Read(**config.read.model_dump(include=SHARED_SETTINGS), keep_totals=True)
    return Config(data=config.predict_file, response=wanted[0], predictor=wanted[0], derive=derive, read=settings)


def _as_written(cells: TextCells | pd.Series) -> pd.Series:
    return pd.Series(cells.text, dtype=TEXT) if isinstance(cells, TextCells) else cells.reset_index(drop=True)
