"""Other columns that could lie behind both x and y."""

import numpy as np

from slr_report.analysis.describe import Correlations
from slr_report.analysis.model import Model
from slr_report.analysis.serial import as_numbers
from slr_report.analysis.subsample import subsample
from slr_report.data.names import folded
from slr_report.data.sample import Sample

SHARED_TREND = 0.6
LEAST_TIE, SAME_THING = 0.5, 0.95  # As correlations.


def confounder(sample: Sample, correlations: Correlations | None) -> str | None:
    """The other column most strongly tied to both x and y, if any is.

    A column that is nearly x or y over again, or that one was derived from, explains nothing.
    """
    if correlations is None or sample.predictor.levels:
        return None
    sources = {folded(name) for _, formula in sample.dataset.recipe.derived for name in formula.names}
    least = max(LEAST_TIE, 3 / sample.counts.used**0.5)
    others = zip(correlations.names[2:], correlations.values[2:], strict=True)  # The first two are x and y.
    ties = {name: [abs(r or 0) for r in row[:2]] for name, row in others if folded(name) not in sources}
    found = [name for name, pair in ties.items() if least < min(pair) and max(pair) < SAME_THING]
    return max(found, key=lambda name: min(ties[name]), default=None)


def shared_trend(sample: Sample, model: Model) -> str | None:
    """The column of time over which x and y both trend."""
    time = sample.order or sample.calendar
    predictor = sample.predictor
    if (
        time is None
        or time.name in (predictor.name, sample.response.name)
        or predictor.kind != "number"
        or predictor.is_year
    ):
        return None
    rows = subsample(model.n)
    values = np.array([as_numbers(time)[rows], model.x[rows], model.y[rows]])
    values = values[:, np.isfinite(values[0])]
    if values.shape[1] < 8 or not np.ptp(values, axis=1).all():
        return None
    with_time = np.abs(np.corrcoef(values)[0, 1:])
    # A predictor that is just time under another name has no separate trend to share.
    return time.name if with_time.min() > SHARED_TREND and with_time[0] < 1 - 1e-9 else None
