"""Neighbours in time that move together: the kind "serial"."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.repeats import LARGE_EFFECT, NOTABLE_EFFECT, design_effect, likeness
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test, main_test
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.serial import Sequence, variance_inflation
from slr_report.analysis.shared_trend import share_a_trend
from slr_report.analysis.structured_fit import Estimate
from slr_report.analysis.timeline import Codes, Timeline
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.variable import Floats

NEARLY_A_WALK = 0.95
FOR_EVER = 10**9  # The gap between one series and the next.
MOST_SERIES, OWN_MEMORY = 9, 0.3
DRIFTING = 0.75  # The correlation between neighbours, in x and in the errors.
NEARLY_HALF, LONGEST_GAP = 0.499, 200  # For rounding gaps to whole periods, alike in any language.


@dataclass(frozen=True, repr=False)
class Series:
    """Rows that follow one another: all in time order, or one side-by-side series after another."""

    sequence: Sequence
    steps: NDArray[np.intp]  # Each row's place, in whole periods.
    by: str | None = None  # The column that tells side-by-side series apart.

    def changes(self, values: Floats) -> Floats:
        """From each row to the next in its series."""
        rows = self.sequence.rows
        return np.diff(values[rows])[np.diff(self.steps[rows]) <= LONGEST_GAP]


@dataclass(frozen=True, kw_only=True, eq=False)
class Serial(Discovery):
    kind: ClassVar[Kind] = "serial"
    correlation: float  # Between neighbouring residuals.
    by: str | None = None
    changes: Test | None = None  # Where x and y both drift: the slope of y's changes on x's.
    series: Series | None = field(repr=False)  # None where many rows share a time.
    stretches: Codes = field(repr=False)  # Runs of time long enough to be nearly independent.


def series_in(scene: Scene, model: Model, timeline: Timeline) -> Series | None:
    """One series; or a few side by side, such as countries, if each one's residuals follow their own past."""
    time, pooled = timeline.values, timeline.sequence
    if pooled.is_one_series:
        return Series(pooled, _steps(time, pooled.rows, np.zeros(model.n, dtype=np.intp)))
    most = int(np.diff(pooled.starts, append=len(pooled.rows)).max())
    for column in [*scene.others, scene.sample.column(scene.sample.predictor.name)] if most <= MOST_SERIES else ():
        if column.values.iloc[scene.rows].nunique() != most or column.values.isna().any():
            continue
        codes = scene.codes(column.name)
        rows = pooled.rows[np.argsort(codes[pooled.rows], kind="stable")]
        sequence = Sequence(rows, np.arange(len(rows)))
        is_apart = ((np.diff(time[rows]) != 0) | (np.diff(codes[rows]) != 0)).all()
        if is_apart and sequence.autocorrelation(less_means(model.residuals, codes)) > OWN_MEMORY:
            return Series(sequence, _steps(time, rows, codes), column.name)
    return None


def _steps(time: Floats, rows: Codes, series: Codes) -> NDArray[np.intp]:
    gaps, follows = np.diff(time[rows]), np.diff(series[rows]) == 0
    periods = np.floor(gaps / np.median(gaps[follows]) + NEARLY_HALF).clip(1, LONGEST_GAP)
    steps = np.zeros(len(time), dtype=np.intp)
    steps[rows[1:]] = np.cumsum(np.where(follows, periods, FOR_EVER))
    return steps


def find_serial(scene: Scene, model: Model, timeline: Timeline, series: Series | None, check: Check) -> Serial | None:
    """A clear verdict on a series is enough. Otherwise the correlation must also matter to the slope."""
    if not (check.in_question and check.size and check.reason in ("runs", "alternates")):
        return None
    correlation, rows = check.size * (1 if check.reason == "runs" else -1), timeline.sequence.rows
    stretches = timeline.sequence.stretches(model.n, correlation)
    serial = Serial(column=timeline.column, correlation=correlation, series=series, stretches=stretches)
    if series is None:
        alike = likeness(model.residuals[rows], stretches[rows])[0]
        return serial if design_effect(model.x[rows], stretches[rows], alike) >= LARGE_EFFECT else None
    in_x = series.sequence.autocorrelation(model.x)
    if check.verdict != "not_met" and variance_inflation(correlation * in_x) < NOTABLE_EFFECT:
        return None
    x, y, changes = series.changes(model.x), series.changes(model.y), None
    is_time = timeline.column == scene.sample.predictor.name or np.ptp(x) <= 0.1 * abs(x.mean())
    if min(correlation, in_x) >= DRIFTING and not (is_time or model.design.levels):
        fit = fit_model(x, y)
        changes = None if fit.is_exact else main_test(fit, scene.config.against_zero())
    return replace(serial, by=series.by, changes=changes)


def allowing_for_serial(
    allowance: Allowance, serial: Serial, scene: Scene, timeline: Timeline
) -> tuple[Allowance, Estimate | None]:
    """Each error follows the last. Where rows share times, or a longer memory remains, stretches are clusters."""
    series = serial.series
    if series is None:
        return replace(allowance, rows=timeline.sequence.rows, clusters=(serial.stretches,)), None
    # Without a term of its own, a drift common to x and y would be credited to x.
    trend = timeline.values if share_a_trend(scene.sample, scene.model, timeline) else None
    following = replace(allowance, rows=series.sequence.rows, trend=trend, steps=series.steps)
    estimate = following.estimate(scene.model, scene.config)
    # Near a random walk only the first row tells the level, so no stretch can be left out.
    if estimate is None or estimate.innovations is None or (estimate.memory or 0) > NEARLY_A_WALK:
        return following, estimate
    stretches = timeline.sequence.stretches(scene.model.n, 0)
    lingers = likeness(estimate.innovations, stretches[series.sequence.rows])[1] < LEVEL
    return (replace(following, clusters=(stretches,)), None) if lingers else (following, estimate)
