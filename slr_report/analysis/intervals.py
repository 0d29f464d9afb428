"""The textbook's intervals for a mean and for a new observation."""

import numpy as np

from slr_report.analysis.inference import critical_t
from slr_report.analysis.model import Model
from slr_report.data.variable import Floats


def intervals(
    model: Model, x: Floats, confidence: float, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """The textbook's, on the model's scale: the fit, and the margins for the mean and for a new observation."""
    error, multiplier = model.error_at(x), critical_t(confidence, model.df)
    own = model.sigma / np.sqrt(weights_for(model, x, weights))
    return model.predict(x), multiplier * error, multiplier * np.hypot(own, error)


def stacked_limits(fit: Floats, mean_margin: Floats, margin: Floats) -> Floats:
    """Five rows: the fit, the limits for the mean, and those for a new observation."""
    return np.array([fit, fit - mean_margin, fit + mean_margin, fit - margin, fit + margin])


def weights_for(model: Model, x: Floats, given: Floats | None) -> Floats:
    """The cases' own precisions, with the data's in place of any NaN."""
    if given is None:
        return model.weight_at(x)
    return np.where(np.isnan(given), model.weight_at(x), given) if np.isnan(given).any() else given
