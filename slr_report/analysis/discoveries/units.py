"""Which columns could name units, such as people or firms. Measurements and short lists of kinds do not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slr_report.analysis.discoveries.scene import Scene, are_bands_of
from slr_report.analysis.timeline import Codes, is_part_of_a_date
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.calendar import is_named_as_time, is_year
from slr_report.data.column import Column
from slr_report.data.names import is_named_as_unit, words_of

FEWEST_NAMED, FEWEST_EVEN, FEWEST_UNEVEN = 5, 10, 15
EVEN_SIZES = 0.25  # Their standard deviation over their mean.
LEAST_PRESENT = 0.9


@dataclass(frozen=True, repr=False)
class Candidate:
    name: str
    codes: Codes
    is_named: bool  # By the column's name, or by values such as S1, S2 and S3.
    is_plain: bool  # Named, or as even in size as only a design makes them.


def units_of(column: Column) -> Codes:
    """A row with no unit is one of its own."""
    codes = pd.factorize(column.values, sort=column.kind == "number")[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return codes


def candidates(scene: Scene) -> Iterator[Candidate]:
    """Screened on some rows, and then coded in all."""
    for column in scene.others:
        seen = column.values.iloc[scene.rows].dropna()
        if len(seen) < LEAST_PRESENT * len(scene.rows) or not FEWEST_NAMED <= seen.nunique() < len(seen):
            continue
        if column.kind == "number" and ((seen.to_numpy() % 1).any() or is_year(column)):
            continue
        if column.kind != "date" and (is_named_as_time(column.name) or is_part_of_a_date(column)):
            continue
        codes, missing = units_of(column), int(column.values.isna().sum())
        sizes = np.bincount(codes)[: codes.max() + 1 - missing]
        if np.count_nonzero(sizes > 1) < FEWEST_NAMED or sizes.max() > len(codes) / 2:
            continue
        is_named, is_even = _is_named(scene, column, seen), bool(sizes.std() <= EVEN_SIZES * sizes.mean())
        if not is_named and (len(sizes) < (FEWEST_EVEN if is_even else FEWEST_UNEVEN) or _are_ranges(scene, codes)):
            continue
        is_number = column.kind == "number" and not scene.is_identifier(column.name)
        if is_number and not (is_named and is_even) and _are_amounts(scene, column, codes, sizes, is_named or is_even):
            continue
        yield Candidate(column.name, codes, is_named, is_named or (is_even and column.kind != "date"))


def _is_named(scene: Scene, column: Column, seen: pd.Series) -> bool:
    if column.kind == "text" and all(re.fullmatch(r"[^\W\d]+[ _-]?\d+", cell) for cell in seen.unique()[:50]):
        return True
    name = words_of(column.name)[-1] if column.kind == "text" and not is_named_as_unit(column.name) else column.name
    return column.kind != "date" and (is_named_as_unit(name) or scene.is_identifier(column.name))


def _are_ranges(scene: Scene, codes: Codes) -> bool:
    """Of x or y. A unit that keeps one value of x throughout is not a range of it."""
    x, y, own = scene.model.x[scene.rows], scene.model.y[scene.rows], codes[scene.rows]
    return are_bands_of(own, y) or (np.abs(less_means(x, own)).max() > 1e-9 * np.ptp(x) and are_bands_of(own, x))


def _are_amounts(scene: Scene, column: Column, codes: Codes, sizes: Codes, may_skip: bool) -> bool:
    """Whole numbers whose neighbours are about as common, or have much the same residuals."""
    if not may_skip and column.values.max() - column.values.min() + 1 != len(sizes):
        return True
    logs, means = np.log(sizes), np.bincount(codes, scene.model.residuals)[: len(sizes)] / sizes
    if sizes.std() > EVEN_SIZES * sizes.mean() and np.mean(np.diff(logs) ** 2) < logs.var():
        return True
    place = np.linspace(-1, 1, len(sizes))
    trend = np.polyval(np.polyfit(place, means, 2, w=sizes**0.5), place)
    return bool(len(sizes) >= FEWEST_EVEN and sizes @ trend**2 > 0.5 * sizes @ means**2)
