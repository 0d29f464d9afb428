"""The fit as R's summary() prints it, for a class that is learning to read that."""

import math
from collections.abc import Sequence

import numpy as np

from slr_report.analysis.findings import Findings

DIGITS, SMALLEST_P = 4, 2.220446e-16
STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
LEGEND = "---\nSignif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def r_summary(found: Findings) -> str | None:
    """None for a fit with weights or no intercept."""
    if not found.model.is_ordinary:
        return None
    fit, sample = found.fit, found.sample
    y, x = (f"log({one.name})" if one.logged else one.name for one in (sample.response, sample.predictor))
    x = "days" if sample.predictor.origin else x  # As the report's own script counts them.
    quartiles = np.quantile(found.model.residuals, [0, 0.25, 0.5, 0.75, 1])
    five = _formatted(quartiles.round(max(0, round(DIGITS + 1 - math.log10(np.abs(quartiles).max())))), DIGITS)
    width = max(6, *map(len, five))
    f_p_value = "< 2.2e-16" if fit.f_p_value < SMALLEST_P else _formatted([fit.f_p_value], DIGITS)[0]
    return f"""Call:
lm(formula = {y} ~ {x}, data = data)

Residuals:
{" ".join(name.rjust(width) for name in ("Min", "1Q", "Median", "3Q", "Max"))}
{" ".join(value.rjust(width) for value in five)}

Coefficients:
{_coefficients(found)}

Residual standard error: {_formatted([float(f"{fit.sigma:.4g}")], DIGITS)[0]} on {fit.df_residual} degrees of freedom
Multiple R-squared:  {fit.r_squared:.4g},    Adjusted R-squared:  {fit.adj_r_squared:.4g}
F-statistic: {fit.f_statistic:.4g} on {fit.df_model} and {fit.df_residual} DF,  p-value: {f_p_value}"""


def _coefficients(found: Findings) -> str:
    terms = found.coefficients
    pairs = np.array([[term.estimate, term.std_error] for term in terms])
    smallest = 1 + math.floor(math.log10(np.abs(pairs[pairs != 0]).min()))
    estimates = _formatted(pairs.round(max(1, DIGITS - smallest)).T.ravel(), DIGITS)
    columns = [
        ["Estimate", *estimates[: len(terms)]],
        ["Std. Error", *estimates[len(terms) :]],
        ["t value", *_formatted([round(term.statistic, 3) for term in terms], DIGITS)],
        ["Pr(>|t|)", *_p_values([term.p_value for term in terms])],
    ]
    names = ["", terms[0].term, *("days" if found.sample.predictor.origin else term.term for term in terms[1:])]
    stars = ["", *(next((mark for level, mark in STARS.items() if term.p_value < level), "") for term in terms)]
    aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    rows = zip((name.ljust(max(map(len, names))) for name in names), *aligned, stars, strict=True)
    return "\n".join([*(" ".join(row).rstrip() for row in rows), *[LEGEND] * any(stars)])


def _p_values(values: list[float]) -> list[str]:
    """R formats the small and the larger apart, and squeezes the bound if those are short."""
    shown: dict[float, str] = {}
    for is_large in (True, False):
        alike = [value for value in values if value >= SMALLEST_P and (value >= 0.001) == is_large]
        shown |= dict(zip(alike, _formatted(alike, 3), strict=True))
    bound = "< 2e-16" if max(map(len, shown.values()), default=0) > 6 else "<2e-16"
    return [shown.get(value, bound) for value in values]


def _formatted(values: Sequence[float] | np.ndarray, digits: int) -> list[str]:
    """As R's format(): all to one place, which gives each its digits, and with exponents if that is narrower."""
    parts = [f"{abs(value):.{digits - 1}e}".split("e") for value in values]
    needed = [(len(mantissa.replace(".", "").rstrip("0")) or 1, int(exponent)) for mantissa, exponent in parts]
    places = max((max(0, count - 1 - exponent) for count, exponent in needed), default=0)
    most = max((count for count, _ in needed), default=1)
    plain, powers = [f"{value + 0.0:.{places}f}" for value in values], [f"{value:.{most - 1}e}" for value in values]
    return plain if max(map(len, plain), default=0) <= max(map(len, powers), default=0) else powers
