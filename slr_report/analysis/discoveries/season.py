"""Residuals that repeat by quarter, month, weekday or hour."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from scipy import special

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.structured_fit import Estimate
from slr_report.analysis.timeline import Codes, Cycle, Part, Timeline
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.variable import Floats

# Shares of the residuals' variance. Beside a wandering trend, a smaller season can still be most of each step.
LEAST_SHARE, LEAST_BESIDE_DRIFT, LEAST_OF_STEPS = 0.1, 0.02, 0.3
FEWEST_CYCLES, GROWTH = 2, 5


@dataclass(frozen=True)
class Swing:
    cycle: Part
    size: float  # From the lowest to the highest, on the model's scale.
    highest: int
    lowest: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Season(Discovery):
    kind: ClassVar[Kind] = "season"
    swings: tuple[Swing, ...]  # The largest first.
    cycles: tuple[Cycle, ...] = field(repr=False)

    def as_in(self, estimate: Estimate | None, rows: Codes) -> "Season":
        """Where x has a season too, the swing that is left depends on the slope, so it must be the answer's own."""
        if not (estimate and estimate.season_effects):
            return self
        taken = [cycle.take(rows) for cycle in self.cycles]
        effects = zip(taken, estimate.season_effects, strict=True)
        return replace(self, swings=tuple(_swing_of(cycle, effect.at(cycle)) for cycle, effect in effects))


def find_season(scene: Scene, timeline: Timeline) -> Season | None:
    """The strongest cycle, and any others that show once it is taken out."""
    model, rows, chosen = scene.model, timeline.sequence.rows, list[Cycle]()
    rest, found = model, None
    while remaining := [cycle for cycle in timeline.cycles if cycle not in chosen]:
        forms = [rest, *_in_proportion(scene, rest)]
        level = LEVEL / len(timeline.cycles) / len(forms)
        shares = [max(_share(form, rows, cycle.codes[rows], level) for form in forms) for cycle in remaining]
        if not max(shares):
            break
        chosen.append(remaining[int(np.argmax(shares))])
        if (estimate := Allowance(rows, tuple(chosen)).estimate(model, scene.config)) is None:
            break
        effects = [effect.at(cycle.take(rows)) for cycle, effect in zip(chosen, estimate.season_effects, strict=True)]
        y = model.y.copy()
        y[rows] -= sum(effects)
        rest = fit_model(model.x, y, model.design.levels)
        found = Season(column=timeline.column, rest=rest, swings=(), cycles=tuple(chosen)).as_in(estimate, rows)
    return found


def _in_proportion(scene: Scene, model: Model) -> list[Model]:
    """The fit on logs, where a series grows so much that its last few swings would swamp the rest."""
    grows = not scene.sample.response.logged and 0 < GROWTH * model.y.min() < model.y.max()
    return [fit_model(model.x, np.log(model.y), model.design.levels)] if grows else []


def _swing_of(cycle: Cycle, effects: Floats) -> Swing:
    """How far a cycle's average effects range, and where they peak."""
    seen = np.flatnonzero(counts := np.bincount(cycle.codes))
    means = np.bincount(cycle.codes, effects)[seen] / counts[seen]
    return Swing(cycle.name, float(np.ptp(means)), int(seen[means.argmax()]), int(seen[means.argmin()]))


def _share(model: Model, rows: Codes, codes: Codes, level: float) -> float:
    """The part of the line's residual variance that a cycle explains, or 0 if that is small or could be chance.

    The slope is fitted afresh beside the cycle, since a seasonal x takes the credit for it. Each January counts once,
    however many rows it has, and its likeness to the December before is taken out.
    """
    starts = np.flatnonzero(np.r_[True, codes[1:] != codes[:-1]])
    labels, sizes = codes[starts], np.diff(starts, append=len(codes))
    count = len(np.unique(labels))
    if count < 2 or len(starts) < max(FEWEST_CYCLES * count, count + 5):
        return 0
    y = model.residuals[rows]
    x = model.fitted[rows] - model.y_mean if model.design.levels else model.design.at(model.x[rows])[:, 1]
    slope, left = _regress(less_means(x, codes), less_means(y, codes), x)
    share = 1 - left.var() / max(y.var(), 1e-300)

    x_means, y_means, left_means = (np.add.reduceat(values, starts) / sizes for values in (x, y - slope * x, left))
    memory = left_means[1:] @ left_means[:-1] / (left_means @ left_means) if left_means.any() else 0
    x_steps, steps = (means[1:] - memory * means[:-1] for means in (x_means, y_means))
    x_steps *= len(starts) > len(codes) / 2  # With many rows in each step, they have settled the slope already.
    before = _regress(x_steps - x_steps.mean(), steps - steps.mean(), x_steps)[1]
    after = _regress(less_means(x_steps, labels[1:]), less_means(steps, labels[1:]), x_steps)[1]
    unexplained = min(after.var() / max(before.var(), 1e-300), 1)
    p_value = special.betainc((len(steps) - count - 1) / 2, (count - 1) / 2, unexplained)
    matters = share >= LEAST_SHARE or (share >= LEAST_BESIDE_DRIFT and 1 - unexplained >= LEAST_OF_STEPS)
    level /= 10 if len(starts) < (FEWEST_CYCLES + 1) * count else 1  # Two cycles say little of the memory.
    return float(share) if p_value < level and matters else 0


def _regress(x: Floats, y: Floats, whole_x: Floats) -> tuple[float, Floats]:
    """The slope through zero and the residuals. No slope, if all that is left of x is rounding error."""
    slope = float(x @ y / (x @ x)) if x @ x > 1e-12 * (whole_x @ whole_x) else 0.0
    return slope, y - slope * x
