"""A predictor whose numbers are names: codes for groups, or an identifier."""

import re
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import special

from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.subsample import subsample
from slr_report.data.calendar import is_named_as_time
from slr_report.data.names import is_named_as_identifier, is_named_as_unit, words_of

KINDS = (
    "code|type|kind|category|cat|group|grp|race|ethnicity|ethnic|religion|region|occupation|industry|sector|marital|"
    "department|dept|colou?r|brand|species|variety|breed|treatment|trt|arm|condition|method|origin|party|location|diet"
)
AMOUNTS = {
    "n",
    "num",
    "number",
    "no",
    "count",
    "per",
    "age",
    "income",
    "size",
    "years",
    "dose",
    "score",
    "level",
    "total",
}
MOST_CODES, MOST_ZIGZAGGING = 12, 100


@dataclass(frozen=True)
class Group:
    code: float
    n: int
    mean: float  # On the model's scale.


@dataclass(frozen=True, kw_only=True, eq=False)
class Codes(Discovery):
    kind: ClassVar[Kind] = "codes"
    groups: tuple[Group, ...] = ()  # Empty for an identifier, or where there are too many to give.

    @property
    def has_picture(self) -> bool:
        return bool(self.groups)


def find_codes(scene: Scene) -> Codes | None:
    """Whole numbers whose name says that they are codes, or whose means zigzag."""
    x, model = scene.sample.predictor, scene.model
    declared = scene.sample.dataset.settings.get(x.name)
    if x.kind != "number" or x.is_year or x.logged or x.unit or (declared and declared.type):
        return None
    values, words = np.unique(model.x[subsample(model.n)]), words_of(x.name)
    if (values % 1).any() or len(values) < 3:
        return None
    is_identifier = is_named_as_identifier(x.name)
    named = (re.fullmatch(KINDS, words[-1]) or is_named_as_unit(x.name)) and not AMOUNTS & set(words)
    counts_up = values[0] in (0, 1) and np.ptp(values) < 1.5 * len(values)
    few = len(values) <= min(MOST_CODES, model.n / 2)
    if not few and (is_identifier or (named and (words[-1] == "code" or (counts_up and values[0] == 1)))):
        return Codes(column=x.name)
    if not (few and is_identifier) and not (counts_up and len(values) <= min(MOST_ZIGZAGGING, model.n / 2)):
        return None
    values, codes = np.unique(model.x, return_inverse=True)
    by_group = fit_model(codes.astype(float), model.y, len(values))
    if not (is_identifier or named or (not is_named_as_time(x.name) and _zigzags(model, by_group))):
        return None
    if not few:
        return Codes(column=x.name)
    means = by_group.predict(np.arange(len(values), dtype=float))
    groups = tuple(map(Group, values.tolist(), np.bincount(codes).tolist(), means.tolist()))
    return Codes(column=x.name, rest=by_group, groups=groups)


def _zigzags(line: Model, by_group: Model) -> bool:
    """Whether the means go clearly up and down at least twice, and explain far more than the line does."""
    errors = by_group.sigma * np.sqrt(np.diag(by_group.unscaled_covariance))
    steps = np.diff(by_group.parameters) / np.hypot(errors[1:], errors[:-1]).clip(1e-9 * line.sigma)
    turns = np.count_nonzero(np.diff(np.sign(steps[np.abs(steps) > -special.ndtri(LEVEL)])))
    return bool(turns >= max(2, len(steps) / 6)) and by_group.ss_regression > 2 * line.ss_regression
