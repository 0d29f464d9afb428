"""The trend with its season, at any time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slr_report.analysis.discoveries.season import Season
from slr_report.analysis.inference import critical_t
from slr_report.analysis.model import Model
from slr_report.analysis.prediction import Prediction, Seasonal
from slr_report.analysis.structured_fit import Estimate
from slr_report.analysis.timeline import Timeline, cycle_at
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats


def follows_from_x(sample: Sample, season: Season, timeline: Timeline) -> bool:
    """Whether a value of x is enough to tell the season."""
    own = not timeline.parts and all(cycle.column is None for cycle in season.cycles)
    return own and season.column == sample.predictor.name and not sample.predictor.logged


def seasonal_fit(sample: Sample, season: Season, estimate: Estimate, x: Floats) -> Floats:
    """On the model's scale. NaN in a season that the data never saw."""
    origin = sample.predictor.origin
    days = (np.datetime64(origin) - np.datetime64(0, "s")) / np.timedelta64(1, "D") if origin else 0
    fit = estimate.intercept + (estimate.test.estimate or 0) * x
    for cycle, effects in zip(season.cycles, estimate.season_effects, strict=True):
        fit = fit + effects.at(cycle_at(x + days, "date" if origin else "year", cycle.name, cycle.phase is not None))
    return fit


def with_season(
    predictions: Sequence[Prediction],
    sample: Sample,
    model: Model,
    season: Season,
    estimate: Estimate,
    confidence: float,
) -> tuple[Prediction, ...]:
    """The range allows for the scatter about the seasonal fit, and for error in the slope and the season's effect."""
    x = np.array([prediction.case.x for prediction in predictions])
    fit, terms = (
        seasonal_fit(sample, season, estimate, x),
        sum(np.isfinite(one.steps).sum() - 1 + len(one.wave) for one in estimate.season_effects),
    )
    variance = (
        estimate.sigma**2 * (1 + (1 + terms) / model.n)
        + ((x - model.design.centre) * (estimate.test.std_error or 0)) ** 2
    )
    margin = critical_t(confidence, model.df - terms) * variance**0.5
    limits = sample.response.from_model(np.array([fit, fit - margin, fit + margin]).T)
    return tuple(
        replace(prediction, seasonal=Seasonal(*values)) if np.isfinite(values).all() else prediction
        for prediction, values in zip(predictions, limits.tolist(), strict=True)
    )
