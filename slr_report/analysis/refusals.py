"""Fits about which no honest report can be written."""

import numpy as np

from slr_report.analysis.model import Model
from slr_report.config.settings import Config
from slr_report.data.sample import Sample
from slr_report.errors import ConfigError, DataError, quoted


def refuse_unsuitable(sample: Sample, config: Config) -> None:
    """Raises an error that says why, if a setting does not suit this kind of predictor."""
    x, y = sample.predictor, sample.response
    needs_a_line = {"intercept = false": not config.intercept, "group": config.group, "Calibration": config.calibrates}
    if x.levels and (asked := next(filter(needs_a_line.get, needs_a_line), None)):
        raise ConfigError(f"{asked} needs a numeric predictor, but {quoted(x.name)} holds groups.")
    if not config.intercept and (x.is_time or x.logged or y.logged):
        raise ConfigError("intercept = false needs a true zero, which dates and logarithms lack. Remove it.")
    if config.forecast and (x.levels or x.logged or sample.dataset.roles["order"] != x.name):
        raise ConfigError(
            f"forecast needs the predictor to be time itself, since future values of {quoted(x.name)} are not known. "
            "Make the column of dates the predictor, or give values of x under predict."
        )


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
