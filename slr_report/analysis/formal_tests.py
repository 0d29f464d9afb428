"""The textbook tests of the residuals. They are reported beside the verdicts, and do not make them."""

from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
import pandas as pd
from scipy import special, stats

from slr_report.analysis.model import Model
from slr_report.analysis.serial import Sequence, durbin_watson
from slr_report.data.variable import Floats

SHAPIRO_ROWS = 5000  # Its p-value is not calibrated beyond this.
MIN_DF = 2  # With one degree of freedom the residuals' pattern is fixed by x alone.


@dataclass(frozen=True)
class Result:
    statistic: float
    p_value: float


@dataclass(frozen=True)
class LackOfFit(Result):
    """The F test of the line against a mean for each value of x."""

    df: int
    df_pure_error: int


@dataclass(frozen=True)
class GlobalValidation:
    """Peña and Slate (2006). The sum has one degree of freedom for each part that applies."""

    statistic: float
    p_value: float
    df: int
    skewness: Result
    kurtosis: Result
    link: Result | None
    heteroscedasticity: Result | None


@dataclass(frozen=True)
class FormalTests:
    shapiro_wilk: Result | None = None
    breusch_pagan: Result | None = None
    durbin_watson: Result | None = None
    global_validation: GlobalValidation | None = None
    lack_of_fit: LackOfFit | None = None


def formal_tests(model: Model, sequence: Sequence | None) -> FormalTests:
    """The textbook's tests of the residuals, where each applies."""
    if model.df < MIN_DF:
        return FormalTests()
    plain, residuals = model.unweighted, model.each(model.even_residuals)
    scaled = residuals / (residuals @ residuals / plain.n) ** 0.5
    squares = scaled * scaled
    # Durbin and Watson's test and the global one are derived for ordinary least squares alone.
    serial = durbin_watson(model, sequence) if sequence and model.is_ordinary else None
    return FormalTests(
        Result(*map(float, stats.shapiro(scaled))) if plain.n <= SHAPIRO_ROWS else None,
        _breusch_pagan(plain, squares) if plain.n == model.size else None,
        Result(*serial) if serial else None,
        _global_validation(model, scaled, squares, sequence) if model.is_ordinary else None,
        _lack_of_fit(model),
    )


def _lack_of_fit(model: Model) -> LackOfFit | None:
    if model.design.levels or model.weight_type == "sampling":
        return None
    codes, distinct = pd.factorize(model.x)
    df, df_pure, weights = len(distinct) - model.rank, model.size - len(distinct), model.row_weights
    if min(df, df_pure) < 1:
        return None
    means = np.bincount(codes, weights * model.residuals) / np.bincount(codes, weights)
    pure = float(weights @ (model.residuals - means[codes]) ** 2)
    if pure <= 1e-20 * model.ss_error:
        return None
    statistic = max(model.ss_error - pure, 0) / df / (pure / df_pure)
    return LackOfFit(statistic, float(special.fdtrc(df, df_pure, statistic)), df, df_pure)


def _chi_squared(statistic: SupportsFloat, df: int = 1) -> Result:
    return Result(float(statistic), float(special.chdtrc(df, statistic)))


def _breusch_pagan(model: Model, squares: Floats) -> Result | None:
    """Koenker's form: n times the r² of the squared residuals on the design."""
    centred = squares - 1
    if (total := centred @ centred) < 1e-16 * model.n:
        return None
    explained = np.sum((model.design.orthonormal(model.x).T @ centred) ** 2)
    return _chi_squared(model.n * explained / total, len(model.parameters) - 1)


def _global_validation(model: Model, scaled: Floats, squares: Floats, sequence: Sequence | None) -> GlobalValidation:
    n = model.n
    skewness = _chi_squared((squares @ scaled) ** 2 / (6 * n))
    kurtosis = _chi_squared((squares @ squares - 3 * n) ** 2 / (24 * n))
    link = drift = None
    if not model.design.levels:
        basis = model.design.orthonormal(model.x)
        bend = basis[:, 1] ** 2
        curve = bend - basis @ (basis.T @ bend)
        if curve @ curve > 1e-16 * (bend @ bend):  # With two values of x there is no curve to test.
            link = _chi_squared((curve @ scaled) ** 2 / (curve @ curve))
    if sequence and len(sequence.starts) == n:
        place = np.arange(n) - (n - 1) / 2
        drift = _chi_squared((place @ (squares[sequence.rows] - 1)) ** 2 / (2 * place @ place))
    parts = [part.statistic for part in (skewness, kurtosis, link, drift) if part]
    total = _chi_squared(sum(parts), len(parts))
    return GlobalValidation(total.statistic, total.p_value, len(parts), skewness, kurtosis, link, drift)
