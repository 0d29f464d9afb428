"""Predictions with both intervals, in the response's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slr_report.analysis.describe import Summary
from slr_report.analysis.inference import Direction, critical_t, direction_of
from slr_report.analysis.model import Model
from slr_report.analysis.subsample import subsample
from slr_report.data.sample import Case, Sample
from slr_report.data.variable import Floats, Variable


@dataclass(frozen=True)
class Working:
    """The quantities in the interval's formula, on the model's scale."""

    x: float
    fit: float
    margin: float
    mean_margin: float
    group_size: int | None


@dataclass(frozen=True)
class Seasonal:
    """What to expect at a time, allowing for its season."""

    expected: float
    low: float
    high: float


@dataclass(frozen=True)
class Prediction:
    case: Case
    fit: float
    conf_low: float
    conf_high: float
    pred_low: float
    pred_high: float
    extrapolation: bool
    impossible_x: bool
    impossible_fit: bool
    impossible_limit: bool
    below_zero: bool  # The interval goes negative though no observed response does.
    fit_below_zero: bool
    residual: float | None
    side: Direction | None
    observed_inside: bool | None
    working: Working
    seasonal: Seasonal | None = None

    @property
    def is_doubtful(self) -> bool:
        out_of_scope = bool(self.case.out_of_scope) or self.case.filtered_out
        return out_of_scope or self.extrapolation or self.impossible_x or self.impossible_fit or self.fit_below_zero


def intervals(model: Model, x: Floats, confidence: float) -> tuple[Floats, Floats, Floats]:
    """On the model's scale: the fit, and the margins for the mean and for a new observation."""
    leverage, scale = model.leverage_at(x), critical_t(confidence, model.df) * model.sigma
    return model.predict(x), scale * np.sqrt(leverage), scale * np.sqrt(1 + leverage)


def predict(sample: Sample, model: Model, cases: Sequence[Case], confidence: float) -> tuple[Prediction, ...]:
    """Each case's prediction, with both intervals and whatever is doubtful about it."""
    response, predictor = sample.response, sample.predictor
    at = predictor.to_model(np.array([case.x for case in cases], dtype=float))
    fit, mean_margin, margin = intervals(model, at, confidence)
    limits = response.from_model(np.array([fit, fit - mean_margin, fit + mean_margin, fit - margin, fit + margin]))
    lowest, highest, never_negative = sample.x.min(), sample.x.max(), sample.y.min() >= 0
    sizes = np.bincount(sample.x.astype(int)).tolist() if predictor.levels else None
    predictions = []
    for place, case in enumerate(cases):
        centre, conf_low, conf_high, low, high = limits[:, place].tolist()
        residual = None if case.observed is None else case.observed - centre
        working = (float(values[place]) for values in (at, fit, margin, mean_margin))
        predictions.append(
            Prediction(
                case, centre, conf_low, conf_high, low, high,
                extrapolation=not lowest <= case.x <= highest,
                impossible_x=not predictor.is_possible(case.x),
                impossible_fit=not response.is_possible(centre),
                impossible_limit=not (response.is_possible(low) and response.is_possible(high)),
                below_zero=bool(never_negative and low < 0 and response.minimum is None),
                fit_below_zero=bool(never_negative and centre < 0 and response.minimum is None),
                residual=residual,
                side=None if residual is None else direction_of(residual),
                observed_inside=None if case.observed is None else low <= case.observed <= high,
                working=Working(*working, sizes[int(case.x)] if sizes else None),  # type: ignore[call-arg,arg-type]
            )
        )  # fmt: skip
    return tuple(predictions)


def default_cases(sample: Sample, x: Summary) -> list[Case]:
    """Each group, or three round values inside the data."""
    if sample.predictor.levels:
        return [Case(float(code)) for code in range(len(sample.predictor.levels))]
    values = sample.x[subsample(len(sample.x))]
    if len(seen := np.unique(values)) <= 3:
        return [Case(float(value)) for value in seen]
    targets = np.quantile(values, [0.15, 0.5, 0.85])
    if len(set(targets)) < 3:
        targets = np.quantile(seen, [0.15, 0.5, 0.85])
    gap, whole = float(np.diff(targets).min()), bool((seen % 1 == 0).all())
    chosen = (round_value(sample.predictor, target, gap, whole, x.minimum, x.maximum) for target in targets)
    if sample.predictor.grain:  # No date falls between two months.
        chosen = (float(seen[np.abs(seen - value).argmin()]) for value in chosen)
    return [Case(value) for value in dict.fromkeys(chosen)]


def round_value(variable: Variable, target: float, gap: float, whole: bool, low: float, high: float) -> float:
    """The roundest value within a third of `gap` of the target, and within the limits."""
    if variable.kind == "date":
        moment = np.datetime64(variable.moment(target))
        starts = (moment.astype(f"datetime64[{unit}]") + step for unit in "YMDhms" for step in (0, 1))
        candidates = [variable.encode(str(start.astype("datetime64[s]")), "date") for start in starts]
    else:
        top = math.floor(math.log10(gap))
        sizes = (size * 10.0**power for power in (top, top - 1) for size in (5, 1))
        candidates = [float(f"{round(target / size) * size:.15g}") for size in sizes if size >= 1 or not whole]
    fitting = (value for value in candidates if abs(value - target) <= gap / 3 and low <= value <= high)
    return next(fitting, float(round(target) if whole else target))
