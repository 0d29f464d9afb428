"""Fits about which no honest report can be written."""

import numpy as np

from slr_report.analysis.model import Model
from slr_report.config.settings import Config
from slr_report.data.sample import Sample
from slr_report.errors import ConfigError, DataError, quoted


def refuse_unanswerable(sample: Sample, model: Model, config: Config) -> None:
    """Raises an error that says why, if the test that was asked for makes no sense."""
    x, y = sample.predictor, sample.response
    if len(x.levels) > 2 and (config.null_slope or config.alternative != "two-sided"):
        raise ConfigError(
            f"alternative and null_slope need a single slope, but {quoted(x.name)} has {len(x.levels)} levels. "
            "Remove them, or filter to two levels."
        )
    if model.is_exact:
        intercept, slope = model.coefficients[:2]
        intercept = 0 if abs(intercept) < 1e-9 * np.abs(model.y).max() else intercept
        form = (
            "one value in each group"
            if x.levels
            else f"a perfect fit, with intercept {intercept:.10g} and slope {slope:.10g}"
        )
        raise DataError(
            f"{quoted(y.name)} is determined exactly by {quoted(x.name)} ({form}). With no scatter there is nothing to "
            "test and no error to estimate. One column was probably calculated from the other: choose another pair."
        )
