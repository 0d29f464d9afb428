"""A response that is computed from the predictor, or the other way round."""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import ClassVar

import numpy as np

from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.identities import Identity, find_identity
from slr_report.analysis.discoveries.scene import Scene
from slr_report.data.names import folded, words_of
from slr_report.data.variable import Floats

RESULTS = (
    r"total|tot|sum|diff|difference|change|delta|gain|loss|net|profit|margin|ratio|rate|per|pct|percent|percentage|"
    r"share|prop|index|bmi|avg|average|mean|density|overall"
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Arithmetic(Discovery):
    """`column` is the one computed: the response or the predictor."""

    kind: ClassVar[Kind] = "arithmetic"
    inputs: tuple[str, ...]
    is_certain: bool = True  # That it is this column, of those in the formula, that was computed.

    @property
    def has_picture(self) -> bool:
        return False


def find_arithmetic(scene: Scene) -> Arithmetic | None:
    """From the config's formulas, or else from an identity that the values obey."""
    sample, dataset = scene.sample, scene.sample.dataset
    x, y = sample.predictor.name, sample.response.name
    for result, source in ((y, x), (x, y)):
        made_of, taken = dataset.recipe.sources(result), dataset.recipe.sources(source)
        if taken and taken <= made_of and dataset.columns[result].formula:
            others = (name for name in dataset.columns if folded(name) in made_of - taken and name != result)
            return Arithmetic(column=result, inputs=(source, *others))
    if sample.predictor.levels or sample.predictor.is_time:
        return None
    columns = {y: sample.y[scene.rows], x: sample.x[scene.rows], **scene.measurements}
    if (identity := find_identity(columns)) is None:
        return _logarithm({y: columns[y], x: columns[x]})
    result, is_certain = _computed_one(identity, columns, list(dataset.columns))
    inputs = sorted(set(identity.weights) - {result}, key=list(columns).index)
    return Arithmetic(column=result, inputs=tuple(inputs), is_certain=is_certain) if result in (x, y) else None


def _logarithm(pair: dict[str, Floats]) -> Arithmetic | None:
    """Where one of the two is the log of the other."""
    for result, source in permutations(pair):
        if pair[source].min() > 0 and find_identity({result: pair[result], source: np.log(pair[source])}):
            return Arithmetic(column=result, inputs=(source,))
    return None


def _computed_one(identity: Identity, columns: dict[str, Floats], order: list[str]) -> tuple[str, bool]:
    """An identity has no direction. Weight is no more built from height because the file also holds their BMI."""
    weights, units = identity.weights, identity.units
    if not identity.is_simple or len(weights) == 2:
        return next(iter(weights)), True
    signed = [name for name in weights if np.nanmin(columns[name]) < 0]
    digits = {name: np.log10(np.nanstd(columns[name]) / units[name]) for name in weights}

    def signs_of_being_computed(name: str) -> float:
        named = any(re.fullmatch(RESULTS, word) for word in words_of(name))
        alone = sum(np.sign(weight) == np.sign(weights[name]) for weight in weights.values()) == 1
        finest = identity.multiplies and digits[name] > 1 + max(digits[other] for other in weights if other != name)
        signs = 2 * named + (alone and not identity.multiplies) + 1.5 * (signed == [name] or finest)
        return signs + 4 * (name in identity.could_be_result)

    *_, second, first = sorted(weights, key=lambda name: (signs_of_being_computed(name), order.index(name)))
    is_last = first == max(weights, key=order.index)
    return first, signs_of_being_computed(first) - signs_of_being_computed(second) + 0.5 * is_last >= 1.5
