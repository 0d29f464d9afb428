"""A large share of rows that lack x or y, and whether they differ from the rest."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from slr_report.analysis.discoveries.discovery import LEVEL, Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene, finite
from slr_report.analysis.inference import t_p_value
from slr_report.analysis.serial import as_numbers
from slr_report.analysis.subsample import subsample
from slr_report.data.variable import Floats

LEAST_SHARE, FEWEST_ROWS = 0.2, 5
LEAST_DIFFERENCE = 0.25  # In standard deviations.
Way = Literal["higher", "lower", "later", "earlier"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Missing(Discovery):
    """`column` is whichever of x and y lacks more values."""

    kind: ClassVar[Kind] = "missing"
    count: int
    share: float
    in_both: bool
    compared: bool  # Whether the rows left out have any other number to be compared by.
    differs_in: str | None = None
    direction: Way | None = None

    @property
    def has_picture(self) -> bool:
        return False


def find_missing(scene: Scene) -> Missing | None:
    """A difference in x or y is the one to tell, and otherwise the largest in any other column."""
    sample, dataset = scene.sample, scene.sample.dataset
    count, pair = sample.counts.missing, (sample.response.name, sample.predictor.name)
    share = count / (count + sample.counts.used)
    if share < LEAST_SHARE or count < FEWEST_ROWS or scene.config.calibration:  # Those are its unknowns.
        return None
    gaps = {name: int(dataset.columns[name].values.isna().to_numpy()[dataset.kept].sum()) for name in pair}
    lost, used = (np.flatnonzero(mask) for mask in (dataset.kept & ~sample.used, sample.used))
    lost, used = lost[subsample(len(lost))], used[subsample(len(used))]
    differences = {}
    for name in (*pair, *scene.measurements):
        column = dataset.columns[name]
        sides = (finite(as_numbers(column.take(rows))) for rows in (lost, used))
        if column.kind in ("number", "date") and (found := _difference(*sides)):
            differences[name] = found
    clear = {
        name: size
        for name, (size, p_value) in differences.items()
        if p_value < LEVEL / (1 if name in pair else len(differences)) and abs(size) >= LEAST_DIFFERENCE
    }
    telling = max(clear, key=lambda name: (name in pair, abs(clear[name])), default=None)
    ways: tuple[Way, Way] = (
        ("earlier", "later") if telling == pair[1] and sample.predictor.is_time else ("lower", "higher")
    )
    return Missing(
        column=max(gaps, key=gaps.__getitem__),
        count=count,
        share=share,
        in_both=max(gaps.values()) < count,
        compared=bool(differences),
        differs_in=telling,
        direction=ways[clear[telling] > 0] if telling else None,
    )


def _difference(lost: Floats, used: Floats) -> tuple[float, float] | None:
    """In standard deviations, with Welch's p-value on the smaller side's degrees of freedom."""
    lost, used = lost[~np.isnan(lost)], used[~np.isnan(used)]
    if min(len(lost), len(used)) < FEWEST_ROWS or not (spread := np.r_[lost, used].std()):
        return None
    gap, error = lost.mean() - used.mean(), (lost.var(ddof=1) / len(lost) + used.var(ddof=1) / len(used)) ** 0.5
    return float(gap / spread), t_p_value(gap / max(error, 1e-12 * spread), min(len(lost), len(used)) - 1)
