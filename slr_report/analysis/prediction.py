"""Predictions with both intervals, in the response's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slr_report.analysis.describe import Summary
from slr_report.analysis.inference import Direction, direction_of
from slr_report.analysis.intervals import intervals, stacked_limits, weights_for
from slr_report.analysis.model import Model
from slr_report.analysis.outlook import Outlook
from slr_report.analysis.subsample import subsample
from slr_report.config.settings import Config
from slr_report.data.periods import next_periods
from slr_report.data.sample import Case, Sample
from slr_report.data.variable import Variable
from slr_report.errors import DataError, quoted


@dataclass(frozen=True)
class Working:
    """The quantities in the interval's formula, on the model's scale."""

    x: float
    fit: float
    margin: float
    mean_margin: float
    error: float  # The fit's standard error.
    weight: float
    group_size: int | None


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
    expected: float
    range_low: float
    range_high: float
    forecast: bool = False

    @property
    def is_doubtful(self) -> bool:
        out_of_scope = bool(self.case.out_of_scope) or self.case.filtered_out
        is_beyond = self.extrapolation and not self.forecast
        return out_of_scope or is_beyond or self.impossible_x or self.impossible_fit or self.fit_below_zero

    @property
    def is_cut_short(self) -> bool:
        """Whether the range stops at a possible value, inside the textbook's interval."""
        return self.range_low > self.pred_low or self.range_high < self.pred_high

    @property
    def is_inside_range(self) -> bool:
        """Of the observed value."""
        return self.case.observed is not None and self.range_low <= self.case.observed <= self.range_high


def predict(
    sample: Sample, model: Model, cases: Sequence[Case], confidence: float, outlook: Outlook | None = None
) -> tuple[Prediction, ...]:
    """Each case's prediction, with both intervals, the advised range, and whatever is doubtful about it."""
    response, predictor = sample.response, sample.predictor
    x, given = np.array([[case.x, case.weight] for case in cases], dtype=float).T
    at = predictor.to_model(x)
    weights = weights_for(model, at, given)
    fit, mean_margin, margin = intervals(model, at, confidence, weights)
    limits = response.from_model(stacked_limits(fit, mean_margin, margin))
    advised, errors = outlook.at(x, weights) if outlook else limits[[0, 3, 4]], model.error_at(at)
    lowest, highest, never_negative = sample.x.min(), sample.x.max(), sample.y.min() >= 0 and response.minimum is None
    sizes = np.bincount(sample.x.astype(int)).tolist() if predictor.levels else None
    predictions = []
    for place, case in enumerate(cases):
        centre, conf_low, conf_high, low, high = limits[:, place].tolist()
        expected, range_low, range_high = advised[:, place].tolist()
        residual = None if case.observed is None else case.observed - centre
        working = (float(values[place]) for values in (at, fit, margin, mean_margin, errors, weights))
        # Where the report advises its own figure, the line's being impossible is no fault of that figure.
        stands = outlook is None or not outlook.replaces_the_line(case.x)
        predictions.append(
            Prediction(
                case, centre, conf_low, conf_high, low, high,
                extrapolation=not lowest <= case.x <= highest,
                impossible_x=not predictor.is_possible(case.x),
                impossible_fit=stands and not response.is_possible(centre),
                impossible_limit=not (response.is_possible(low) and response.is_possible(high)),
                below_zero=bool(never_negative and low < 0),
                fit_below_zero=bool(stands and never_negative and centre < 0),
                residual=residual,
                side=None if residual is None else direction_of(residual),
                observed_inside=None if case.observed is None else low <= case.observed <= high,
                working=Working(*working, sizes[int(case.x)] if sizes else None),  # type: ignore[call-arg,arg-type]
                expected=expected, range_low=range_low, range_high=range_high,
                forecast=outlook is not None and outlook.is_forecast(case.x),
            )
        )  # fmt: skip
    return tuple(predictions)


def cases_for(sample: Sample, x: Summary, config: Config, outlook: Outlook) -> list[Case]:
    """Those asked for. Otherwise a series looks a few periods ahead, and any other model looks inside its data."""
    usual = 0 if sample.cases or not outlook.is_series else 4 if sample.predictor.grain == "quarter" else 3
    times = next_periods(sample.predictor, sample.x, config.forecast or usual) if config.forecast or usual else None
    if config.forecast and times is None:
        raise DataError(
            f"forecast needs evenly spaced times, and those of {quoted(sample.predictor.name)} are not. "
            "Give the times themselves under predict."
        )
    ahead = [] if times is None else times.tolist()
    cases = [Case(time) for time in ahead if config.forecast or outlook.is_forecast(time)]
    return [*cases, *sample.cases] or default_cases(sample, x)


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
        starts = (
            moment.astype(f"datetime64[{unit}]") + step
            for unit in "YMDhms"
            for step in np.arange(2).astype(f"timedelta64[{unit}]")
        )
        candidates = [variable.encode(pd.Timestamp(start.astype("datetime64[s]")), "date") for start in starts]
    else:
        top = math.floor(math.log10(gap))
        sizes = (size * 10.0**power for power in (top, top - 1) for size in (5, 1))
        candidates = [float(f"{round(target / size) * size:.15g}") for size in sizes if size >= 1 or not whole]
    fitting = (value for value in candidates if abs(value - target) <= gap / 3 and low <= value <= high)
    return next(fitting, float(round(target) if whole else target))
