"""One data set split by the values of a column."""

import re

import numpy as np
import pandas as pd

from slr_report.data.cells.categories import sort_key
from slr_report.data.dataset import Dataset
from slr_report.data.sample import label_text
from slr_report.errors import ConfigError, DataError, quoted

MAX_GROUPS = 5000


def _natural_order(value: str) -> tuple[object, ...]:
    """Site 2 before site 10."""
    return sort_key(re.sub(r"(?<=[^\d.-])\d+", lambda digits: digits[0].zfill(20), value))


def split_groups(dataset: Dataset) -> tuple[dict[str, np.ndarray], int]:
    """The positions of each group that has rows left after the filter, and how many such rows have no group."""
    column = dataset.columns[dataset.roles["--by"]]
    for fault in column.faults:
        fault.check(column.values.index[dataset.kept])
    codes, values = pd.factorize(column.values)
    present = np.unique(codes[dataset.kept & (codes >= 0)])
    if len(present) > MAX_GROUPS:
        raise ConfigError(
            f"--by {quoted(column.name)} has {len(present):,} values, over the limit of {MAX_GROUPS:,} groups. "
            "Choose a column of categories, or filter."
        )
    if not len(present):
        raise DataError(f"No row has a value in {quoted(column.name)} and passes the filter, so there are no groups.")
    positions = pd.Series(codes).groupby(codes).indices
    groups = {str(label_text(values[code])): positions[code] for code in present}
    return dict(sorted(groups.items(), key=lambda group: _natural_order(group[0]))), int(
        (dataset.kept & (codes < 0)).sum()
    )
