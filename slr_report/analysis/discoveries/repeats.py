"""Rows that belong to the same person, firm or other unit, and move together."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from scipy import special

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.units import FEWEST_EVEN, FEWEST_NAMED, Candidate, candidates, units_of
from slr_report.analysis.inference import Test
from slr_report.analysis.model import Model
from slr_report.analysis.timeline import Codes, Timeline
from slr_report.analysis.unequal_groups import less_means, varies_within
from slr_report.data.variable import Floats

PLAIN_LIKENESS, MOSTLY_WITHIN = 0.2, 0.7
# What the likeness must do to the slope's variance: for what are plainly units, and for what may be categories.
NOTABLE_EFFECT, LARGE_EFFECT = 1.3, 1.6
DOUBLING = 2  # A few units cost so many degrees of freedom that a weak likeness must do this much.
LEVEL_WHERE_IT_MATTERS = 0.1
FAR_APART = 1.3  # One slope over another.


@dataclass(frozen=True, kw_only=True, eq=False)
class Repeats(Discovery):
    kind: ClassVar[Kind] = "repeats"
    units: int
    correlation: float  # Between two residuals of one unit.
    p_value: float
    design_effect: float  # The slope's true variance over the textbook's.
    spans_x: bool  # Whether x varies within any unit.
    within: bool  # Whether it mostly does, so that each unit can be compared with itself.
    pairs: int | None  # Where that is a paired comparison, how many are complete.
    unidentified: int = 0  # Rows with no unit, which each count as one of their own.
    also: str | None = None  # A second column, which groups the rows across the units.
    own: Test | None = None  # Each unit against itself, where the answer is not that and differs much from it.
    codes: Codes = field(repr=False)
    crossed: Codes | None = field(default=None, repr=False)


def find_repeats(scene: Scene, model: Model, timeline: Timeline | None, is_curved: bool) -> Repeats | None:
    """The declared subject, or else the column whose rows are most alike. `model` has any season taken out."""
    forms = [model.residuals.clip(-4 * model.sigma, 4 * model.sigma)]
    if is_curved:  # A curve can hide the units, or be made by them, so they are looked for with and without it.
        forms.append(
            less_means(model.residuals, np.searchsorted(np.quantile(model.x, np.linspace(0, 1, 12)[1:-1]), model.x))
        )
    declared = scene.sample.dataset.roles.get("subject")
    tried, found = list(candidates(scene)), list[tuple[bool, Repeats]]()
    for candidate in tried if not declared else ():
        one = _measure(candidate, model, forms)
        if one and _stands_out(one, candidate.is_plain, len(tried)) and not _is_serial_instead(one, model, timeline):
            found.append((candidate.is_plain, one))
    ranked = [one for _, one in sorted(found, key=lambda pair: (not pair[0], -pair[1].correlation))]
    best = next(
        (outer for outer in ranked[1:] if _holds_alike_units(outer, ranked[0], model)), next(iter(ranked), None)
    )
    if declared:
        best = _measure(Candidate(declared, units_of(scene.sample.column(declared)), True, True), model, forms)
    if best is None:
        return None
    blanks = int(scene.sample.column(best.column or "").values.isna().sum())
    return replace(_with_crossing(best, model, tried, timeline), units=best.units - blanks, unidentified=blanks)


def with_own_slope(one: Repeats, scene: Scene, allowance: Allowance, answer: Test) -> Repeats:
    """Differences between units can hide, or pass for, what happens within them."""
    model, pooled = scene.model, answer.estimate
    if not (allowance.are_units and pooled) or allowance.within:
        return one
    if len(np.unique(one.codes[varies_within(model.x, one.codes)])) < FEWEST_NAMED:
        return one
    own = replace(allowance, within=True).test(model, scene.config.against_zero())
    if own is None or own.estimate is None or own.conf_low is None or own.conf_high is None:
        return one
    differs = not (own.conf_low <= pooled <= own.conf_high or 1 / FAR_APART < own.estimate / pooled < FAR_APART)
    return replace(one, own=own) if differs else one


def _with_crossing(one: Repeats, model: Model, others: list[Candidate], timeline: Timeline | None) -> Repeats:
    """Rows can also share a week or an item across the units. That matters where x is shared too."""
    x, left = (less_means(values, one.codes) for values in (model.x, model.residuals))
    options = {other.name: other.codes for other in others if other.is_plain and other.name != one.column}
    if timeline and timeline.sequence.has_ties and len(timeline.sequence.rows) == model.n:
        sequence, memory = timeline.sequence, timeline.sequence.autocorrelation(left)
        drifts = min(memory, sequence.autocorrelation(x)) > PLAIN_LIKENESS
        options[timeline.column] = sequence.stretches(model.n, memory if drifts else None)
    effects = {}
    for name, codes in options.items() if one.spans_x and len(model.parameters) == 2 else ():
        correlation, p_value = likeness(left, codes)
        crosses = varies_within(one.codes.astype(float), codes).mean() > 0.5 and codes.max() >= FEWEST_NAMED - 1
        if crosses and p_value < LEVEL / len(options):
            effects[name] = design_effect(x, codes, correlation)
    if max(effects.values(), default=0) < LARGE_EFFECT:
        return one
    name = max(effects, key=effects.__getitem__)
    return replace(one, also=name, crossed=options[name], design_effect=max(one.design_effect, effects[name]))


def likeness(values: Floats, codes: Codes) -> tuple[float, float]:
    """The intraclass correlation, and its p-value by the analysis of variance."""
    sizes = np.bincount(codes)
    n, count = len(codes), np.count_nonzero(sizes)
    if count < 2 or n - count < 2 or not (total := values.var() * n):
        return 0.0, 1.0
    within = max(less_means(values, codes).var() * n, 1e-12 * total)
    ratio = max(total - within, 0) / (count - 1) / (within / (n - count))
    usual_size = (n - sizes @ sizes / n) / (count - 1)
    return float((ratio - 1) / (ratio - 1 + usual_size)), float(special.fdtrc(count - 1, n - count, ratio))


def design_effect(x: Floats, codes: Codes, correlation: float) -> float:
    """Moulton's factor: above 1 if x goes with the units, and below if it varies within them."""
    centred = x - x.mean()
    return float(1 + max(correlation, 0) * (np.sum(np.bincount(codes, centred) ** 2) / (centred @ centred) - 1))


def _measure(candidate: Candidate, model: Model, forms: list[Floats]) -> Repeats | None:
    name, codes = candidate.name, candidate.codes
    sizes = np.bincount(codes)
    if len(sizes) == model.n:
        return None
    correlation, p_value = (max if candidate.is_named else min)(likeness(residuals, codes) for residuals in forms)
    effect = design_effect(model.x, codes, correlation)
    varies, x = varies_within(model.x, codes), model.x - model.x.mean()
    within = len(model.parameters) == 2 and np.sum(less_means(x, codes) ** 2) >= MOSTLY_WITHIN * (x @ x)
    within = bool(within and len(np.unique(codes[varies])) >= FEWEST_NAMED)
    return Repeats(
        column=name,
        units=len(sizes),
        correlation=correlation,
        p_value=p_value,
        design_effect=effect,
        spans_x=bool(varies.any()),
        within=within,
        pairs=int(varies.sum()) // 2 if within and sizes.max() == 2 and len(np.unique(model.x)) == 2 else None,
        codes=codes,
    )


def _stands_out(one: Repeats, is_plain: bool, tried: int) -> bool:
    if not is_plain:
        return one.p_value < LEVEL / tried and not 1 / LARGE_EFFECT < one.design_effect < LARGE_EFFECT
    if one.units < FEWEST_EVEN and one.correlation < PLAIN_LIKENESS and one.design_effect < DOUBLING:
        return False
    # With few units the test is weak, and missing them costs far more than allowing for them needlessly.
    level = LEVEL_WHERE_IT_MATTERS if one.design_effect > LARGE_EFFECT else LEVEL
    return one.p_value < level / tried and (one.correlation >= PLAIN_LIKENESS or one.design_effect >= NOTABLE_EFFECT)


def _is_serial_instead(one: Repeats, model: Model, timeline: Timeline | None) -> bool:
    """Stretches of one wandering series are alike too, but not once each row's likeness to the last is taken out."""
    if timeline is None or timeline.sequence.has_ties:
        return False
    rows, memory = timeline.sequence.rows, timeline.sequence.autocorrelation(model.residuals)
    steps = model.residuals[rows[1:]] - memory * model.residuals[rows[:-1]]
    return memory > PLAIN_LIKENESS and likeness(steps, one.codes[rows[1:]])[1] > LEVEL


def _holds_alike_units(outer: Repeats, inner: Repeats, model: Model) -> bool:
    """As a school holds classes that resemble each other."""
    owners = np.zeros(inner.units, dtype=np.intp)
    owners[inner.codes] = outer.codes
    means = np.bincount(inner.codes, model.residuals) / np.bincount(inner.codes)
    nested = outer.units >= FEWEST_EVEN and np.array_equal(owners[inner.codes], outer.codes)
    return nested and likeness(means, owners)[1] < LEVEL
