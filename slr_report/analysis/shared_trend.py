"""Two series that both follow time, and so go together whether or not they are connected."""

import numpy as np

from slr_report.analysis.model import Model
from slr_report.analysis.subsample import subsample
from slr_report.analysis.timeline import Timeline
from slr_report.data.sample import Sample

SHARED_TREND, FEWEST_ROWS = 0.6, 8


def share_a_trend(sample: Sample, model: Model, timeline: Timeline) -> bool:
    """Whether x and y each correlate strongly with time."""
    predictor = sample.predictor
    if timeline.column in (predictor.name, sample.response.name) or predictor.kind != "number" or predictor.is_year:
        return False
    rows = subsample(model.n)
    values = np.array([timeline.values[rows], model.x[rows], model.y[rows]])
    values = values[:, np.isfinite(values[0])]
    if values.shape[1] < FEWEST_ROWS or not np.ptp(values, axis=1).all():
        return False
    with_time = np.abs(np.corrcoef(values)[0, 1:])
    # A predictor that is just time under another name has no separate trend to share.
    return bool(with_time.min() > SHARED_TREND and with_time[0] < 1 - 1e-6)
