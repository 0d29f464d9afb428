"""x from a reading of y, and what a laboratory asks of a standard curve."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slr_report.analysis.inference import critical_t
from slr_report.analysis.model import Model
from slr_report.config.settings import Config
from slr_report.data.sample import Sample, label_text
from slr_report.data.variable import Floats
from slr_report.errors import ConfigError, DataError, quoted, rows_named

DETECTION, QUANTITATION = 3.3, 10  # ICH Q2's multiples of σ over the slope.
MOST_STANDARDS, MOST_UNKNOWNS = 25, 10_000


@dataclass(frozen=True)
class Reading:
    y: float
    name: str | None = None
    replicates: int = 1
    weight: float | None = None
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Unknown:
    reading: Reading
    x: float
    conf_low: float | None  # None where the slope is too weak to bound x.
    conf_high: float | None
    extrapolation: bool
    below: str | None  # "detection" or "quantitation".


@dataclass(frozen=True)
class Standard:
    x: float
    n: int
    y: float
    found: float
    error: float  # Roughly, of that.
    recovery: float | None  # The share of x that is found. None for a blank.


@dataclass(frozen=True)
class Limits:
    sigma: float
    detection: float
    quantitation: float


@dataclass(frozen=True)
class Calibration:
    unknowns: tuple[Unknown, ...]
    standards: tuple[Standard, ...]  # Empty unless x is a few amounts.
    limits: Limits | None


def calibrate(sample: Sample, model: Model, config: Config) -> Calibration:
    """For the config's readings, and under `calibration` those of the rows that have no x."""
    if not model.parameters[1]:
        raise DataError("The line is level, so a reading says nothing of x. Remove inverse and calibration.")
    readings = [Reading(one.y, one.name, one.replicates, one.weight) for one in config.inverse]
    if sample.response.logged and any(reading.y <= 0 for reading in readings):
        raise ConfigError(f"inverse: each y must be above 0, since {quoted(sample.response.name)} is logged.")
    readings += _rows_without_x(sample) if config.calibration else []
    x, distinct = sample.predictor, np.unique(sample.x)
    is_curve = len(distinct) <= MOST_STANDARDS and distinct[0] >= 0 and not x.is_time
    limits = None
    if is_curve and not (x.logged or sample.response.logged):
        sigma = model.sigma / float(model.weight_at(distinct[:1])[0]) ** 0.5
        limits = Limits(
            sigma, *(times * sigma / abs(float(model.coefficients[1])) for times in (DETECTION, QUANTITATION))
        )
    standards = (_standard(sample, model, amount) for amount in distinct.tolist() if is_curve)
    return Calibration(tuple(_unknowns(sample, model, readings, limits, config.confidence)), tuple(standards), limits)


def lacks_only_x(sample: Sample) -> np.ndarray:
    """Which of the data set's rows have a reading and no x."""
    x, y = (sample.dataset.columns[one.name].values for one in (sample.predictor, sample.response))
    return sample.dataset.kept & x.isna().to_numpy() & y.notna().to_numpy()


def _rows_without_x(sample: Sample) -> list[Reading]:
    """Rows that share a label are replicates."""
    wanted, labels, response = lacks_only_x(sample), sample.dataset.role("row_label"), sample.response
    y = sample.dataset.columns[response.name].values[wanted].astype(float)
    if len(y) > MOST_UNKNOWNS:
        raise DataError(f"{len(y):,} rows have no x, over the limit of {MOST_UNKNOWNS:,} unknowns. Filter to fewer.")
    if (wrong := ~np.isfinite(y) | ((y <= 0) & response.logged)).any():
        raise DataError(f"{quoted(response.name)} cannot be put on the line in {rows_named(y.index[wrong])}.")
    names = [None] * len(y) if labels is None else list(map(label_text, labels.values[wanted]))
    keys = pd.Series([name or row for name, row in zip(names, y.index, strict=True)], y.index, dtype=object)
    return [
        Reading(
            float(response.from_model(response.to_model(own.to_numpy()).mean())),
            key if isinstance(key, str) else None,
            len(own),
            rows=tuple(own.index.tolist()),
        )
        for key, own in y.groupby(keys, sort=False)
    ]


def _x_for(model: Model, y: Floats) -> Floats:
    """On the model's scale."""
    return model.design.centre + model.design.scale * (y - model.y_mean - model.parameters[0]) / model.parameters[1]


def _standard(sample: Sample, model: Model, amount: float) -> Standard:
    own = sample.x == amount
    reading = np.average(model.y[own], weights=model.row_weights[own])
    found, n = float(sample.predictor.from_model(_x_for(model, reading))), round(model.row_counts[own].sum())
    error = abs(model.sigma / model.coefficients[1]) / model.row_weights[own].sum() ** 0.5
    error *= amount if sample.predictor.logged else 1
    mean = float(sample.response.from_model(reading))
    return Standard(amount, n, mean, found, float(error), found / amount if amount else None)


def _unknowns(
    sample: Sample, model: Model, readings: list[Reading], limits: Limits | None, confidence: float
) -> list[Unknown]:
    """The limits are the x whose prediction intervals just reach the reading: the roots of a quadratic (Fieller)."""
    y = sample.response.to_model(np.array([reading.y for reading in readings], dtype=float))
    estimates, square = _x_for(model, y), critical_t(confidence, model.df) ** 2
    (v00, v01), (_, v11) = square * model.covariance
    slope, unknowns, lowest, highest = model.parameters[1], [], sample.x.min(), sample.x.max()
    columns = (y - model.y_mean - model.parameters[0], estimates, model.weight_at(estimates))
    for reading, rise, estimate, weight in zip(readings, *columns, strict=True):
        own = square * model.sigma**2 / (reading.replicates * (reading.weight or weight))
        a, b, c = slope**2 - v11, slope * rise + v01, rise**2 - own - v00
        ends = [(b + side * math.sqrt(max(b * b - a * c, 0))) / a for side in (-1, 1)] if a > 0 else []
        at = np.array([estimate, *(model.design.centre + model.design.scale * end for end in ends)])
        x, *bounds = sample.predictor.from_model(at).tolist()
        below = next((name for name in ("detection", "quantitation") if limits and x < getattr(limits, name)), None)
        low, high = bounds or (None, None)
        unknowns.append(Unknown(reading, x, low, high, not lowest <= x <= highest, below))
    return unknowns
