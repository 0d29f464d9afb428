"""Neighbours in time that move together: the kind "serial"."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from slr_report.analysis.allowance import Allowance, Estimate
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.repeats import LARGE_EFFECT, NOTABLE_EFFECT, design_effect, likeness
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test, main_test
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.serial import Sequence
from slr_report.analysis.shared_trend import share_a_trend
from slr_report.analysis.timeline import Codes, Timeline

NEARLY_A_WALK = 0.95
DRIFTING = 0.75  # The correlation between neighbours, in x and in the errors.
NEARLY_HALF, LONGEST_GAP = 0.499, 200  # For rounding gaps to whole periods, alike in any language.
FEWEST_STRETCHES, USUAL_STRETCHES, MOST_STRETCHES = 5, 10, 30


@dataclass(frozen=True, kw_only=True, eq=False)
class Serial(Discovery):
    kind: ClassVar[Kind] = "serial"
    correlation: float  # Between neighbouring residuals.
    changes: Test | None = None  # Where x and y both drift: the slope of y's changes on x's.
    stretches: Codes = field(repr=False)  # Runs of time long enough to be nearly independent.


def find_serial(scene: Scene, model: Model, timeline: Timeline, check: Check) -> Serial | None:
    """A clear verdict on a single series is enough. Otherwise the correlation must also matter to the slope."""
    if not (check.in_question and check.size and check.reason in ("runs", "alternates")):
        return None
    sequence, correlation = timeline.sequence, check.size * (1 if check.reason == "runs" else -1)
    count = len(sequence.starts) * (1 - correlation) / 4
    stretches = stretches_of(sequence, model.n, int(np.clip(count, FEWEST_STRETCHES, MOST_STRETCHES)))
    in_x = sequence.autocorrelation(model.x)
    if not sequence.is_one_series:
        codes = stretches[sequence.rows]
        effect = design_effect(model.x[sequence.rows], codes, likeness(model.residuals[sequence.rows], codes)[0])
        matters = effect >= LARGE_EFFECT
    else:
        matters = check.verdict == "not_met" or (1 + correlation * in_x) / (1 - correlation * in_x) >= NOTABLE_EFFECT
    if not matters:
        return None
    changes = None
    if min(correlation, in_x) >= DRIFTING and sequence.is_one_series and not model.design.levels:
        steps = changes_of(model, sequence)
        is_time = timeline.column == scene.sample.predictor.name or np.ptp(steps[0]) < 0.1 * abs(steps[0].mean())
        if not is_time and not (fit := fit_model(*steps)).is_exact:
            changes = main_test(fit, scene.config.against_zero())
    return Serial(column=timeline.column, correlation=correlation, changes=changes, stretches=stretches)


def allowing_for_serial(
    allowance: Allowance, serial: Serial, scene: Scene, timeline: Timeline
) -> tuple[Allowance, Estimate | None]:
    """Each error follows the last. Where rows share times, or a longer memory remains, stretches are clusters."""
    sequence = timeline.sequence
    if not sequence.is_one_series:
        return replace(allowance, rows=sequence.rows, clusters=serial.stretches), None
    # Without a term of its own, a drift common to both series would be credited to x.
    trend = timeline.values if share_a_trend(scene.sample, scene.model, timeline) else None
    gaps, steps = np.diff(timeline.values[sequence.rows]), np.zeros(scene.model.n, dtype=np.intp)
    steps[sequence.rows[1:]] = np.cumsum(np.floor(gaps / np.median(gaps) + NEARLY_HALF).clip(1, LONGEST_GAP))
    following = replace(allowance, rows=sequence.rows, trend=trend, steps=steps)
    estimate = following.estimate(scene.model, scene.config)
    # Near a random walk only the first row tells the level, so no stretch can be left out.
    if estimate is None or estimate.innovations is None or (estimate.memory or 0) > NEARLY_A_WALK:
        return following, estimate
    stretches = stretches_of(sequence, scene.model.n, USUAL_STRETCHES)
    lingers = likeness(estimate.innovations, stretches[sequence.rows])[1] < LEVEL
    return (replace(following, clusters=stretches), None) if lingers else (following, estimate)


def changes_of(model: Model, sequence: Sequence) -> tuple[np.ndarray, np.ndarray]:
    """In x and in y, from each row to the next."""
    return np.diff(model.x[sequence.rows]), np.diff(model.y[sequence.rows])


def stretches_of(sequence: Sequence, n: int, count: int) -> Codes:
    """Each row's stretch, of so many with equal numbers of periods."""
    periods = len(sequence.starts)
    codes = np.zeros(n, dtype=np.intp)
    codes[sequence.rows] = np.repeat(
        np.arange(periods) * count // periods, np.diff(sequence.starts, append=len(sequence.rows))
    )
    return codes
