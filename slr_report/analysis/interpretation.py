"""The slope and the intercept in the variables' own terms."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from slr_report.analysis.describe import Summary, summarise
from slr_report.analysis.inference import Direction, Test, direction_of
from slr_report.analysis.model import Model
from slr_report.config.settings import Config
from slr_report.data.sample import Sample
from slr_report.data.variable import Variable

# Each period's length in days, and the least span that it suits.
PERIODS = {
    "year": (365.25, 3 * 365),
    "month": (365.25 / 12, 180),
    "day": (1.0, 2),
    "hour": (1 / 24, 0.1),
    "minute": (1 / 1440, 0),
}


@dataclass(frozen=True)
class Step:
    """A change in x: so many units, so many percent, so many of a period, or from one group to the other."""

    kind: str
    size: float
    on_model_scale: float

    @property
    def factor(self) -> float:
        return 1 + self.size / 100


@dataclass(frozen=True)
class Effect:
    """What goes with one step: a change in the response's units, or in percent if it is logged."""

    step: Step
    estimate: float
    low: float
    high: float
    direction: Direction
    spans_zero: bool


@dataclass(frozen=True)
class Intercept:
    x: float
    value: float
    centred: bool
    place: Literal["inside", "near", "outside", "impossible"]
    possible: bool
    at_start: float | None  # Where x is a year, whose zero means nothing: the prediction for the first.


@dataclass(frozen=True)
class Line:
    """An equation's two numbers. A trend's are counted from its start, in the period that the headline uses."""

    intercept: float
    slope: float
    period: str | None = None


@dataclass(frozen=True)
class Wording:
    """The steps in x for which a slope is put into words."""

    response: Variable
    step: Step
    rescaled_step: Step | None

    def effect(self, test: Test) -> Effect | None:
        """None with three or more groups, whose test has no single estimate."""
        return None if test.estimate is None else effect_of(test, self.step, self.response)

    def rescaled_effect(self, test: Test) -> Effect | None:
        """None unless the usual step is far too large or small for these data."""
        return effect_of(test, self.rescaled_step, self.response) if self.rescaled_step else None


def steps(sample: Sample, x: Summary, config: Config) -> tuple[Step, Step | None]:
    """The step that the slope is worded in, and one that suits the data where that is far too large or small."""
    predictor, span = sample.predictor, x.maximum - x.minimum
    if predictor.levels:
        return Step("group", 1, 1), None
    if predictor.kind == "date":
        if config.step:
            return Step("day", config.step, config.step), None
        return next(Step(name, 1, days) for name, (days, least) in PERIODS.items() if span >= least), None
    if predictor.logged:
        percent = config.step or (1 if sample.response.logged else 10)
        doubling = Step("percent", 100, math.log(2)) if x.maximum > 2 * x.minimum and percent != 100 else None
        return Step("percent", percent, math.log1p(percent / 100)), doubling
    kind = "year" if predictor.is_year else "units"
    if config.step or 1 <= span <= 1000:
        return Step(kind, config.step or 1, config.step or 1), None
    round_size = float(f"1e{math.floor(math.log10(x.sd or span))}")
    rescaled = Step(kind, round_size, round_size) if round_size != 1 else None
    # Compounding a percentage over many times the range of the data gives nonsense.
    return (rescaled, None) if rescaled and sample.response.logged and span < 1 else (Step(kind, 1, 1), rescaled)


def step_on_logs(sample: Sample, predictor: Variable, config: Config) -> Step:
    """The one step in which to word a fit of log y, or on log x, that the config did not ask for."""
    on_logs = replace(sample, predictor=predictor, response=replace(sample.response, logged=True))
    percent = {"step": None if sample.predictor != predictor else config.step}
    usual, rescaled = steps(on_logs, summarise(sample.x), config.model_copy(update=percent))
    return rescaled or usual


def in_context(slope: float, step: Step, response: Variable) -> float:
    """A slope as the change that goes with one step: in units, or in percent."""
    change = slope * step.on_model_scale
    return 100 * math.expm1(min(change, 700)) if response.logged else change


def effect_of(test: Test, step: Step, response: Variable) -> Effect:
    """A test's estimate and interval, for one step."""
    assert test.estimate is not None and test.conf_low is not None and test.conf_high is not None
    estimate, low, high = (
        in_context(slope, step, response) for slope in (test.estimate, test.conf_low, test.conf_high)
    )
    return Effect(step, estimate, low, high, direction_of(estimate), low <= 0 <= high)


def interpret_intercept(sample: Sample, model: Model, x: Summary, config: Config) -> Intercept:
    """The prediction at zero or at `center`, and whether that point means anything."""
    predictor, at = sample.predictor, float(sample.predictor.logged)
    centred = config.center is not None and not predictor.levels
    if centred:
        at = x.mean if config.center == "mean" else predictor.encode(config.center, "center")
    value = float(sample.response.from_model(model.predict(predictor.to_model(np.array([at])))[0]))
    gap = max(x.minimum - at, at - x.maximum) / (x.maximum - x.minimum)
    near = gap <= 0.05 and not predictor.logged
    place: Literal["inside", "near", "outside", "impossible"]
    place = "inside" if gap <= 0 else "impossible" if not predictor.is_possible(at) else "near" if near else "outside"
    start = float(sample.response.from_model(model.predict(predictor.to_model(np.array([x.minimum])))[0]))
    at_start = start if predictor.is_year and not centred else None
    return Intercept(at, value, centred, place, sample.response.is_possible(value), at_start)


def line_of(intercept: float, slope: float, predictor: Variable, x: Summary, step: Step) -> Line:
    """Coefficients as an equation that a reader can use."""
    if not predictor.is_time or predictor.logged:
        return Line(intercept, slope)
    return Line(intercept + slope * x.minimum, slope * step.on_model_scale / step.size, step.kind)
