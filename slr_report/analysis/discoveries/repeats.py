"""Rows that belong to the same person, firm or other unit, and move together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special

from slr_report.analysis.describe import UNITS
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene, are_bands_of
from slr_report.analysis.model import Model
from slr_report.analysis.timeline import Codes, Timeline, is_part_of_a_date
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.calendar import is_named_as_time, is_year
from slr_report.data.column import Column
from slr_report.data.names import words_of
from slr_report.data.variable import Floats

FEWEST_UNITS, FEWEST_EVEN_UNITS, FEWEST_UNEVEN_UNITS = 5, 10, 15
EVEN_SIZES = 0.25  # Their standard deviation over their mean.
PLAIN_LIKENESS = 0.2
# What the likeness must do to the slope's variance: for what are plainly units, and for what may be categories.
NOTABLE_EFFECT, LARGE_EFFECT = 1.3, 1.6
LEVEL_WHERE_IT_MATTERS = 0.1


@dataclass(frozen=True, kw_only=True)
class Repeats(Discovery):
    kind: ClassVar[Kind] = "repeats"
    units: int
    correlation: float  # Between two residuals of one unit.
    p_value: float
    design_effect: float  # The slope's true variance over the textbook's.
    paired: bool
    spans_x: bool  # Whether x varies within any unit.
    codes: Codes = field(repr=False)


def find_repeats(scene: Scene, model: Model, timeline: Timeline | None) -> Repeats | None:
    """The declared subject, or else the column whose rows are most alike. `model` has any season taken out."""
    if name := scene.sample.dataset.roles.get("subject"):
        return _measure(name, _units(scene.sample.column(name)), model)
    candidates, found = list(_candidates(scene)), list[tuple[bool, Repeats]]()
    for name, codes, is_plain in candidates:
        one = _measure(name, codes, model)
        if one and _stands_out(one, is_plain, len(candidates)) and not _is_serial_instead(one, model, timeline):
            found.append((is_plain, one))
    if not found:
        return None
    ranked = [one for _, one in sorted(found, key=lambda pair: (not pair[0], -pair[1].correlation))]
    return next((outer for outer in ranked[1:] if _holds_alike_units(outer, ranked[0], model)), ranked[0])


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


def _measure(name: str, codes: Codes, model: Model) -> Repeats | None:
    sizes = np.bincount(codes)
    if len(sizes) == model.n:
        return None
    correlation, p_value = likeness(model.residuals.clip(-4 * model.sigma, 4 * model.sigma), codes)
    effect = design_effect(model.x, codes, correlation)
    paired = bool((sizes == 2).all() and np.isin(model.x, [model.x.min(), model.x.max()]).all())
    paired = paired and bool(np.ptp(np.bincount(codes, model.x)) == 0)
    return Repeats(
        column=name, units=len(sizes), correlation=correlation, p_value=p_value, design_effect=effect, paired=paired,
        spans_x=bool(np.abs(less_means(model.x, codes)).max() > 1e-9 * np.ptp(model.x)), codes=codes,
    )  # fmt: skip


def _stands_out(one: Repeats, is_plain: bool, tried: int) -> bool:
    if not is_plain:
        return one.p_value < LEVEL / tried and not 1 / LARGE_EFFECT < one.design_effect < LARGE_EFFECT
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
    nested = outer.units >= FEWEST_EVEN_UNITS and np.array_equal(owners[inner.codes], outer.codes)
    return nested and likeness(means, owners)[1] < LEVEL


def _units(column: Column) -> Codes:
    """A row with no unit is one of its own."""
    codes = pd.factorize(column.values, sort=column.kind == "number")[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes


def _candidates(scene: Scene) -> Iterator[tuple[str, Codes, bool]]:
    """Each column that could name units, and whether it plainly does. Measurements and short lists of kinds do not."""
    for column in scene.others:
        seen = column.values.iloc[scene.rows].dropna()
        if column.kind == "boolean" or len(seen) < 0.9 * len(scene.rows) or seen.is_unique:
            continue
        if column.kind == "number" and ((seen.to_numpy() % 1).any() or is_year(column)):
            continue
        if (is_named_as_time(column.name) and column.kind != "date") or is_part_of_a_date(column):
            continue
        codes = _units(column)
        sizes = np.bincount(codes)
        if len(sizes) < FEWEST_UNITS or np.count_nonzero(sizes > 1) < FEWEST_UNITS or sizes.max() > len(codes) / 2:
            continue
        if column.kind != "date" and _is_named_as_units(scene, column, seen):
            if not _is_a_measure(scene, column, codes):
                yield column.name, codes, True
        elif not any(are_bands_of(codes, values) for values in (scene.model.x, scene.model.y)):
            even = sizes.std() <= EVEN_SIZES * sizes.mean() and len(sizes) >= FEWEST_EVEN_UNITS
            if (even or len(sizes) >= FEWEST_UNEVEN_UNITS) and not _is_a_measure(scene, column, codes, not even):
                yield column.name, codes, even and column.kind != "date"


def _is_named_as_units(scene: Scene, column: Column, seen: pd.Series) -> bool:
    """By the column's name, or by values such as S1, S2 and S3."""
    if re.fullmatch(UNITS, words_of(column.name)[-1]) or scene.is_identifier(column.name):
        return True
    return column.kind == "text" and all(re.fullmatch(r"[^\W\d]+[ _-]?\d+", cell) for cell in seen.unique()[:50])


def _is_a_measure(scene: Scene, column: Column, codes: Codes, in_doubt: bool = False) -> bool:
    """Whole numbers that are amounts: neighbouring values are about as common, or have much the same residuals."""
    if column.kind != "number" or scene.is_identifier(column.name):
        return False
    sizes = np.bincount(codes)
    if in_doubt and np.ptp(column.values.dropna().to_numpy()) + 1 != len(sizes):
        return True
    logs, means = np.log(sizes), np.bincount(codes, scene.model.residuals) / sizes
    humped = (
        sizes.std() > EVEN_SIZES * sizes.mean() and np.mean(np.diff(logs) ** 2) < (1.4 if in_doubt else 1) * logs.var()
    )
    place = np.linspace(-1, 1, len(sizes))
    trend = np.polyval(np.polyfit(place, means, 2, w=sizes**0.5), place)
    return bool(humped or (len(sizes) >= FEWEST_EVEN_UNITS and sizes @ trend**2 > 0.5 * sizes @ means**2))
