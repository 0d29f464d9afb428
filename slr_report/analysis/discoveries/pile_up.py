"""Many responses at a floor or a ceiling."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test
from slr_report.analysis.model import refit_without
from slr_report.analysis.subsample import subsample

LEAST_SHARE, TIMES_ITS_NEIGHBOURS, NEIGHBOURS, FEWEST_ROWS = 0.12, 2.5, 3, 5
LARGEST_COUNT, FEW_COUNTS = 100, 0.4
Side = Literal["floor", "ceiling"]


@dataclass(frozen=True, kw_only=True, eq=False)
class PileUp(Discovery):
    kind: ClassVar[Kind] = "pile_up"
    side: Side
    value: float
    share: float
    suits: Literal["logistic", "count", "tobit"] = "tobit"
    other_end: tuple[float, float] | None = None  # The value and the share of a second pile.
    without: Test | None = None  # Among the other rows.
    mask: NDArray[np.bool_] = field(repr=False)

    @property
    def has_picture(self) -> bool:
        return self.without is not None


def find_pile_up(scene: Scene, allowance: Allowance) -> PileUp | None:
    """An extreme value that is far commoner than those next to it."""
    sample, model = scene.sample, scene.model
    values, counts = np.unique(sample.y[subsample(model.n)], return_counts=True)
    at_top = counts[-1] > counts[0] or len(values) == 2
    ordered, value = (counts[::-1], sample.y.max()) if at_top else (counts, sample.y.min())
    mask = sample.y == value
    side: Side = "ceiling" if at_top else "floor"
    pile = PileUp(column=sample.response.name, side=side, value=float(value), share=float(mask.mean()), mask=mask)
    if model.n >= FEWEST_ROWS and (mask | (sample.y == sample.y.min())).all() and len(values) == 2:
        return replace(pile, suits="logistic")
    is_count = value == 0 and not at_top and not (values % 1).any() and values[-1] <= LARGEST_COUNT
    if not (_towers(ordered, mask.mean()) or (is_count and mask.mean() >= FEW_COUNTS and mask.sum() >= 10)):
        return None
    far = sample.y.min() if at_top else sample.y.max()
    if _towers(ordered[::-1], share := float(np.mean(sample.y == far))):
        pile, is_count = replace(pile, other_end=(float(far), share)), False
    rest = refit_without(model, mask) if len(np.unique(sample.y[~mask][:1000])) > 1 else None
    rest = None if rest is None or rest.is_exact else rest
    without = allowance.keeping(~mask).test(rest, scene.config.against_zero()) if rest else None
    return replace(pile, suits="count" if is_count else "tobit", without=without, rest=rest)


def _towers(counts: NDArray[np.intp], share: float) -> bool:
    """Whether the first of the values is a pile."""
    first, beside = counts[0], counts[1 : 1 + NEIGHBOURS].max(initial=0)
    is_tall = share >= LEAST_SHARE and first >= TIMES_ITS_NEIGHBOURS * beside
    return bool(is_tall and special.bdtr(beside, beside + first, 0.5) < LEVEL)
