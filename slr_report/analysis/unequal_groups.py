"""Tests of equal means among three or more groups, where the usual F test does not hold."""

import numpy as np

from slr_report.analysis.inference import Test, f_test
from slr_report.analysis.model import Model
from slr_report.analysis.timeline import Codes
from slr_report.config.settings import Config
from slr_report.data.variable import Floats


def welch_test(model: Model, config: Config) -> Test | None:
    """For unequal spreads. None if a group has no spread to measure."""
    per_row = (model.row_counts, model.row_weights, model.row_weights * model.residuals**2)
    sizes, weights, squares = (model.design.collect(model.x, values) for values in per_row)
    if (squares <= 1e-20 * model.ss_error).any():
        return None
    return welch(model.parameters, squares / (sizes - 1) / weights, sizes - 1, config)


def welch(estimates: Floats, variances: Floats, df: Floats, config: Config) -> Test:
    """Whether independent estimates, each with its own variance and degrees of freedom, are of one thing."""
    from statsmodels.stats.oneway import anova_generic  # Slow to import, and seldom needed.

    result = anova_generic(estimates, variances * (df + 1), df + 1, use_var="unequal")
    return f_test(float(result.statistic), len(df) - 1, float(result.df_denom), config)


def test_across_units(model: Model, units: Codes, config: Config) -> Test | None:
    """On each unit's mean in each group: within the units if they span the groups, and otherwise between them."""
    cells, which = np.unique(units * model.design.levels + model.x.astype(int), return_inverse=True)
    means = np.bincount(which, model.y - model.y_mean) / np.bincount(which)
    unit, group = np.divmod(cells, model.design.levels)
    unit = np.unique(unit, return_inverse=True)[1]
    blocks = unit if len(cells) > unit.max() + 1 else np.zeros_like(unit)
    columns = np.array(
        [less_means((group == level).astype(float), blocks) for level in range(1, len(model.parameters))]
    )
    centred = less_means(means, blocks)
    effects, _, rank, _ = np.linalg.lstsq(columns.T, centred, rcond=1e-9)
    left, df = float(np.sum((centred - effects @ columns) ** 2)), int(len(cells) - blocks.max() - 1 - rank)
    if rank < len(columns) or df < 1 or left <= 1e-20 * model.ss_error:
        return None
    return f_test(float(centred @ centred - left) / rank / (left / df), int(rank), df, config)


def less_means(values: Floats, codes: Codes) -> Floats:
    """Each value less the mean of those that share its code."""
    return values - (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1))[codes]


def varies_within(values: Floats, codes: Codes) -> np.ndarray:
    """For each row, whether the values differ among those that share its code."""
    return (np.bincount(codes, np.abs(less_means(values, codes))) > 1e-9 * np.ptp(values))[codes]
