"""The fit, beside the file's other columns in the forms that the searches need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from slr_report.analysis.model import Model
from slr_report.analysis.subsample import SHAPE_ROWS, subsample
from slr_report.analysis.timeline import Codes
from slr_report.analysis.unequal_groups import less_means
from slr_report.config.settings import Config
from slr_report.data.column import Column
from slr_report.data.names import is_named_as_identifier
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats

MOST_CELLS_SCREENED, FEWEST_ROWS_SCREENED = 1_000_000, 2000
LARGEST, MANY_VALUES = 1e70, 30


@dataclass(frozen=True, repr=False)
class Scene:
    sample: Sample
    model: Model
    config: Config

    @cached_property
    def others(self) -> list[Column]:
        """In the rows used. A column with unreadable or infinite cells is left out."""
        dataset, pair = self.sample.dataset, (self.sample.predictor.name, self.sample.response.name)
        names = [name for name, column in dataset.columns.items() if name not in pair and not column.faults]
        columns = map(self.sample.column, names)
        return [column for column in columns if column.kind != "number" or not np.isinf(column.values.to_numpy()).any()]

    @cached_property
    def rows(self) -> np.ndarray:
        """Those on which columns are screened. Whatever is found is then measured on every row."""
        most = MOST_CELLS_SCREENED // max(len(self.others), 1)
        return subsample(self.model.n, min(SHAPE_ROWS, max(FEWEST_ROWS_SCREENED, most)))

    @cached_property
    def measurements(self) -> dict[str, Floats]:
        """The columns of numbers that vary and are not identifiers, in the screened rows."""
        found = {}
        for column in self.others:
            if column.kind == "number" and not self.is_identifier(column.name):
                values = finite(column.values.to_numpy(dtype=float)[self.rows])
                if np.fmin.reduce(values) < np.fmax.reduce(values):
                    found[column.name] = values
        return found

    def is_identifier(self, name: str) -> bool:
        """Whether a column's numbers are names, or only number the rows."""
        dataset = self.sample.dataset
        if is_named_as_identifier(name) or name in map(dataset.roles.get, ("subject", "row_label")):
            return True
        if dataset.columns[name].kind != "number":
            return False
        values = finite(dataset.columns[name].values.to_numpy(dtype=float))
        return bool(np.ptp(values) == len(values) - 1 and values.min() in (0, 1) and pd.Index(values).is_unique)

    def numbers(self, name: str) -> Floats:
        """A column's values in every row used."""
        return finite(self.sample.column(name).values.to_numpy(dtype=float))

    def codes(self, name: str) -> Codes:
        """A number for each of a column's values, in their sorted order, or −1 where there is none."""
        return pd.factorize(self.sample.column(name).values, sort=True)[0]


def finite(values: Floats) -> Floats:
    """With NaN for whatever is too large to square."""
    return np.where(np.abs(values) < LARGEST, values, np.nan)


def are_bands_of(codes: Codes, values: Floats) -> bool:
    """Whether groups are only ranges of some values, as age groups are of age."""
    size = codes.max() + 1
    low, high = np.full(size, np.inf), np.full(size, -np.inf)
    np.minimum.at(low, codes, values)
    np.maximum.at(high, codes, values)
    order = np.lexsort((high, low))[: np.isfinite(low).sum()]
    gaps = low[order][1:] - high[order][:-1]
    if not len(gaps) or gaps.min() < 0:
        return not len(gaps)
    # Ranges that were cut from the values adjoin. Groups that merely differ a great deal have space between them.
    if len(np.unique(values)) < MANY_VALUES or not (spread := less_means(values, codes).std()):
        return True
    bulks = pd.Series(values).groupby(codes).quantile([0.05, 0.95]).sort_values().to_numpy()
    return not (np.median(gaps) > 0.5 * spread or np.median(np.diff(bulks)[1::2]) > 2 * spread)
