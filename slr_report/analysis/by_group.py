"""Each group's own slope, and whether the slopes differ."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import best_fit
from slr_report.analysis.assumptions.special_fits import diagnose_any
from slr_report.analysis.assumptions.verdict import STRONG_EVIDENCE
from slr_report.analysis.discoveries.structure import Structure
from slr_report.analysis.inference import Test, f_test
from slr_report.analysis.model import Model, refit_without
from slr_report.analysis.timeline import Codes
from slr_report.analysis.unequal_groups import welch
from slr_report.config.settings import Config
from slr_report.data.cells.categories import level_ordering
from slr_report.data.sample import Sample, label_text
from slr_report.errors import ConfigError, DataError, quoted

MOST_GROUPS = 50
UNLIKE_SPREADS = 1.5


@dataclass(frozen=True)
class Slope:
    """What it takes to compare one fit's slope with others."""

    estimate: float
    std_error: float
    df: float
    sigma: float | None  # Only where the error is the textbook's.


@dataclass(frozen=True)
class Comparison:
    test: Test
    groups: int
    is_pooled: bool  # The textbook's test of an interaction, as against Welch's.


@dataclass(frozen=True)
class Group:
    level: str
    n: int
    test: Test | None = None  # None where it has too few rows, or too few values of x.
    intercept: float | None = None


@dataclass(frozen=True)
class ByGroup:
    column: str
    groups: tuple[Group, ...]
    equal_slopes: Comparison
    ungrouped: int
    codes: Codes = field(repr=False)

    def all_oppose(self, overall: Test) -> bool:
        """Whether every group's slope has the other sign."""
        return all((one.test.estimate or 0) * (overall.estimate or 0) < 0 for one in self.groups if one.test)

    @property
    def fitted(self) -> list[Group]:
        """From the least slope to the greatest."""
        fitted = (group for group in self.groups if group.test)
        return sorted(fitted, key=lambda group: getattr(group.test, "estimate", 0))


def compare_slopes(slopes: Sequence[Slope], config: Config) -> Comparison:
    """With one variance for all, unless some errors are not the textbook's or the groups' scatter clearly differs."""
    estimates, errors, df, sigmas = np.array([list(vars(one).values()) for one in slopes], dtype=float).T
    pooled = df @ sigmas**2 / df.sum()
    bartlett = df @ np.log(pooled / sigmas**2) / (1 + (np.sum(1 / df) - 1 / df.sum()) / (3 * (len(df) - 1)))
    unlike = special.chdtrc(len(df) - 1, bartlett) < STRONG_EVIDENCE and sigmas.max() > UNLIKE_SPREADS * sigmas.min()
    if np.isnan(pooled) or unlike:
        return Comparison(welch(estimates, errors**2, df, config), len(df), is_pooled=False)
    spreads = (sigmas / errors) ** 2
    between = spreads @ (estimates - np.average(estimates, weights=spreads)) ** 2 / (len(df) - 1)
    return Comparison(f_test(float(between / pooled), len(df) - 1, float(df.sum()), config), len(df), is_pooled=True)


def slope_of(test: Test, model: Model, is_textbook: bool) -> Slope | None:
    """None with three or more levels of x, which have no one slope."""
    if test.estimate is None or not test.std_error or not test.df:
        return None
    is_usual = is_textbook and model.weight_type != "sampling"
    return Slope(test.estimate, test.std_error, test.df, model.sigma if is_usual else None)


def fit_groups(sample: Sample, model: Model, allowance: Allowance, config: Config) -> ByGroup:
    """Each group is fitted alone, allowing for what the answer does, and for its own spread."""
    column = sample.role("group")
    assert column
    codes, values = pd.factorize(column.values)
    if len(values) > MOST_GROUPS:
        raise ConfigError(
            f"group: {quoted(column.name)} has {len(values):,} values, over the limit of {MOST_GROUPS}. "
            "For a report on each, use slr-report batch with --by."
        )
    names = [str(label_text(value)) for value in values]
    order = level_ordering(names, column.level_order)
    codes, groups, slopes = np.r_[np.argsort(order), -1].astype(np.intp)[codes], [], list[Slope]()
    for code, level in enumerate(names[place] for place in order):
        own, size = refit_without(model, codes != code), round(model.row_counts[codes == code].sum())
        if own is None or own.is_exact:
            groups.append(Group(level, size))
            continue
        kept = allowance.keeping(codes == code) if config.method == "auto" else None
        chosen, estimate = Allowance(), Allowance().estimate(own, config.against_zero())
        if kept:
            structure = Structure(None, own, diagnose_any(own, (), None), allowance=kept)
            chosen, estimate = best_fit(own, config.against_zero(), structure)
        assert estimate
        groups.append(Group(level, size, estimate.test, estimate.intercept))
        slopes += filter(None, [slope_of(estimate.test, own, chosen.method(own) == "textbook")])
    if len(slopes) < 2:
        raise DataError(f"group: {quoted(column.name)} needs two groups with three rows and two values of x each.")
    return ByGroup(column.name, tuple(groups), compare_slopes(slopes, config), int((codes < 0).sum()), codes)
