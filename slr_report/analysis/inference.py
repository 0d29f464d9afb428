"""Coefficients, the analysis of variance, and the one decision that every sentence follows."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from slr_report.analysis.model import Model, with_intercept
from slr_report.config.settings import Config
from slr_report.data.variable import Floats, Variable

Direction = Literal["positive", "negative", "flat"]


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float
    std_error: float
    statistic: float
    p_value: float
    conf_low: float
    conf_high: float
    robust_std_error: float | None


@dataclass(frozen=True)
class Fit:
    r: float | None
    r_squared: float
    adj_r_squared: float
    sigma: float
    df_model: int
    df_residual: int
    df_total: int
    f_statistic: float
    f_p_value: float
    ss_regression: float
    ss_error: float
    ss_total: float
    ms_regression: float
    ms_error: float


@dataclass(frozen=True)
class Test:
    """The t test of the slope, or with three or more groups the F test of equal means."""

    statistic: float
    p_value: float
    rejected: bool
    estimate: float | None = None
    conf_low: float | None = None
    conf_high: float | None = None
    side: Direction = "flat"  # Of the estimate, from the null value.
    std_error: float | None = None
    df: float | None = None

    @property
    def margin(self) -> float:
        return ((self.conf_high or 0) - (self.conf_low or 0)) / 2

    def agrees_with(self, other: "Test") -> bool:
        """Whether both reach the same decision and, if they reject, on the same side."""
        return self.rejected == other.rejected and (not self.rejected or self.side == other.side)


def direction_of(value: float) -> Direction:
    """A number's sign, in words."""
    return "positive" if value > 0 else "negative" if value < 0 else "flat"


def critical_t(confidence: float, df: float) -> float:
    """The multiplier for a two-sided interval."""
    return float(special.stdtrit(df, (1 + confidence) / 2))


def t_p_value(statistic: float, df: float, alternative: str = "two-sided") -> float:
    """The p-value of a t statistic."""
    tails = {"two-sided": 2 * special.stdtr(df, -abs(statistic)), "less": special.stdtr(df, statistic)}
    return float(tails.get(alternative, special.stdtr(df, -statistic)))


def coefficient_table(model: Model, predictor: Variable, confidence: float) -> tuple[Coefficient, ...]:
    """R's table, with HC3 errors beside it. A line through zero keeps its intercept's place, with no test."""
    name = f"log({predictor.name})" if predictor.logged else predictor.name
    terms = ["(Intercept)", *([name + level for level in predictor.levels[1:]] or [name])]
    robust = (
        [None] * len(terms) if model.robust_covariance is None else model.std_errors(model.robust_covariance).tolist()
    )
    multiplier = critical_t(confidence, model.df)
    columns = zip(terms, model.coefficients.tolist(), model.std_errors(model.covariance).tolist(), robust, strict=True)
    return tuple(
        Coefficient(term, b, se, t, t_p_value(t, model.df), b - multiplier * se, b + multiplier * se, hc3)
        for term, b, se, hc3 in columns
        for t in [b / se if se else math.nan]
    )


def summarise_fit(model: Model) -> Fit:
    """r, r² and the analysis of variance."""
    df_model, total = len(model.parameters) - 1, model.ss_regression + model.ss_error
    r_squared, ms_regression, ms_error = model.ss_regression / total, model.ss_regression / df_model, model.sigma**2
    statistic, df_total = ms_regression / ms_error if ms_error else math.inf, model.df + df_model
    if model.weight_type == "sampling":  # The ratio of mean squares ignores the design.
        statistic = _wald_of_predictor(model, model.covariance)
    r = None if model.design.levels else math.copysign(r_squared**0.5, model.coefficients[1])
    return Fit(
        r=summarise_fit(with_intercept(model)).r if model.design.through_zero else r,
        r_squared=r_squared,
        adj_r_squared=1 - ms_error / (total / df_total),
        sigma=model.sigma,
        df_model=df_model,
        df_residual=model.df,
        df_total=df_total,
        f_statistic=statistic,
        f_p_value=float(special.fdtrc(df_model, model.df, statistic)),
        ss_regression=model.ss_regression,
        ss_error=model.ss_error,
        ss_total=total,
        ms_regression=ms_regression,
        ms_error=ms_error,
    )


def slope_test(estimate: float, std_error: float, df: float, config: Config) -> Test:
    """The configured test and interval for one estimate."""
    distance = estimate - config.null_slope
    statistic = distance / std_error if std_error else math.copysign(math.inf, distance) if distance else 0.0
    p_value, margin = t_p_value(statistic, df, config.alternative), critical_t(config.confidence, df) * std_error
    return Test(
        statistic,
        p_value,
        p_value < config.alpha,
        estimate,
        estimate - margin,
        estimate + margin,
        direction_of(distance),
        std_error,
        df,
    )


def main_test(model: Model, config: Config, covariance: Floats | None = None) -> Test:
    """The test of the slope or of equal means, with the usual covariance unless another is given."""
    covariance = model.covariance if covariance is None else covariance
    if len(model.parameters) == 2:
        return slope_test(float(model.coefficients[1]), float(model.std_errors(covariance)[1]), model.df, config)
    return f_test(_wald_of_predictor(model, covariance), len(model.parameters) - 1, model.df, config)


def _wald_of_predictor(model: Model, covariance: Floats) -> float:
    contrasts = model.design.contrasts[1:]
    return wald(model.coefficients[1:], contrasts @ covariance @ contrasts.T)


def wald(effects: Floats, covariance: Floats) -> float:
    """The F statistic for all of some effects being zero."""
    return float(effects @ np.linalg.pinv(covariance) @ effects) / len(effects)


def f_test(statistic: float, terms: int, df: float, config: Config) -> Test:
    """The test that an F statistic gives."""
    p_value = float(special.fdtrc(terms, df, statistic))
    return Test(statistic, p_value, p_value < config.alpha, df=df)
