"""Residuals that repeat by quarter, month, weekday or hour."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy import special

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.model import Model, fit_model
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


def find_season(scene: Scene, timeline: Timeline) -> Season | None:
    """The strongest cycle, and any others that show once it is taken out."""
    model, rows, chosen = scene.model, timeline.sequence.rows, list[Cycle]()
    rest, found = model, None
    while remaining := [cycle for cycle in timeline.cycles if cycle not in chosen]:
        forms = [rest.residuals, *_in_proportion(scene, rest)]
        level = LEVEL / len(timeline.cycles) / len(forms)
        shares = [max(_share(form[rows], cycle.codes[rows], level) for form in forms) for cycle in remaining]
        if not max(shares):
            break
        chosen.append(remaining[int(np.argmax(shares))])
        estimate = Allowance(rows, tuple(cycle.codes for cycle in chosen)).estimate(model, scene.config)
        if estimate is None:
            break
        effects, y = estimate.season_effects, model.y.copy()
        y[rows] -= sum(effect[cycle.codes[rows]] for cycle, effect in zip(chosen, effects, strict=True))
        rest = fit_model(model.x, y, model.design.levels)
        swings = tuple(map(_swing_of, chosen, effects))
        found = Season(column=timeline.column, rest=rest, swings=swings, cycles=tuple(chosen))
    return found


def _in_proportion(scene: Scene, model: Model) -> list[Floats]:
    """Residuals on logs, where a series grows so much that its last few swings would swamp the rest."""
    grows = not scene.sample.response.logged and 0 < GROWTH * model.y.min() < model.y.max()
    return [fit_model(model.x, np.log(model.y), model.design.levels).residuals] if grows else []


def _swing_of(cycle: Cycle, effects: Floats) -> Swing:
    """How far a cycle's effects range, and where they peak."""
    high, low = int(np.nanargmax(effects)), int(np.nanargmin(effects))
    return Swing(cycle.name, float(effects[high] - effects[low]), high, low)


def _share(residuals: Floats, codes: Codes, level: float) -> float:
    """The part of the variance that a cycle explains, or 0 if that is small or could be chance.

    Each January counts once, however many rows it has, and its likeness to the December before is taken out.
    """
    starts = np.flatnonzero(np.r_[True, codes[1:] != codes[:-1]])
    means, labels = np.add.reduceat(residuals, starts) / np.diff(starts, append=len(codes)), codes[starts]
    count = len(np.unique(labels))
    if count < 2 or len(starts) < max(FEWEST_CYCLES * count, count + 5):
        return 0
    left = less_means(means, labels)
    memory = left[1:] @ left[:-1] / (left @ left) if left.any() else 0
    steps = means[1:] - memory * means[:-1]
    unexplained, df = less_means(steps, labels[1:]).var() / max(steps.var(), 1e-300), len(steps) - count - 1
    p_value = special.betainc(df / 2, (count - 1) / 2, min(unexplained, 1))
    share = 1 - less_means(residuals, codes).var() / max(residuals.var(), 1e-300)
    matters = share >= LEAST_SHARE or (share >= LEAST_BESIDE_DRIFT and 1 - unexplained >= LEAST_OF_STEPS)
    return float(share) if p_value < level and matters else 0
