"""The numbers that each question asks for, by every route that honest working can take."""

import math
from dataclasses import replace

from slr_report.analysis.prediction import Prediction
from slr_report.document import numbers
from slr_report.teaching.working import Accepted, Working, either, through


def coefficients(working: Working) -> list[Accepted]:
    """The intercept and the slope, where there is just one."""
    intercept, slope, *others = working.found.coefficients
    asked = (("intercept", intercept.estimate, working.b0), ("slope", slope.estimate, working.slopes[0]))
    return [] if others else [working.accept(name, name, value, span, "coefficients") for name, value, span in asked]


def slope_from_r(working: Working) -> list[Accepted]:
    """b1 = r sy / sx, and b0 from the means."""
    found = working.found
    intercept, slope = found.coefficients[:2]
    r = working.printed("correlation", found.fit.r or 0)
    from_r = through(lambda r, sy, sx: r * sy / sx, r, working.y_sd, working.x_sd)
    any_slope = either(from_r, working.slopes[0], through(lambda b: float(f"{b:.3g}"), from_r))
    from_means = through(lambda b, y, x: y - b * x, any_slope, working.y_mean, working.x_mean)
    return [
        working.accept("slope", "slope", slope.estimate, from_r, "coefficients"),
        working.accept("intercept", "intercept", intercept.estimate, from_means, "coefficients"),
    ]


def sums_of_squares(working: Working) -> list[Accepted]:
    """SSR by subtraction, and s."""
    return [
        working.accept("ss_regression", "squares", working.fit.ss_regression, working.ssr),
        working.accept("sigma", "estimate", working.fit.sigma, working.sigma),
    ]


def r_squared(working: Working) -> list[Accepted]:
    """From the sums of squares, or from r."""
    routes = [through(lambda sst, sse: 1 - sse / sst, working.sst, working.sse)]
    if working.fit.r is not None:
        routes.append(through(lambda r: r * r, working.printed("correlation", working.fit.r)))
    return [working.accept("r_squared", "correlation", working.fit.r_squared, either(*routes))]


def adjusted_r_squared(working: Working) -> list[Accepted]:
    """From the sums of squares, or from r² as a student would have rounded it."""
    fit = working.fit
    reach = through(
        lambda share: 1 - (1 - share) * fit.df_total / fit.df_residual, working.printed("correlation", fit.r_squared)
    )
    from_sums = through(lambda sst, sse: 1 - sse / fit.df_residual / (sst / fit.df_total), working.sst, working.sse)
    return [working.accept("adj_r_squared", "correlation", fit.adj_r_squared, either(reach, from_sums))]


def leverage(working: Working) -> list[Accepted]:
    """That of the row furthest out in x."""
    row = working.exercises.furthest
    return [working.accept("leverage", "estimate", row.leverage, working.leverage_of(row.x), "unusual_rows")]


def f_statistic(working: Working) -> list[Accepted]:
    """From the mean squares, or as the square of t."""
    fit = working.fit
    routes = [through(lambda ssr, sigma: ssr / fit.df_model / sigma**2, working.ssr, working.sigma)]
    if fit.df_model == 1:
        routes.append(through(lambda t: t * t, working.printed("statistic", working.found.coefficients[1].statistic)))
    return [working.accept("f_statistic", "statistic", fit.f_statistic, either(*routes))]


def test_statistic(working: Working) -> list[Accepted]:
    """t, or with three or more groups F."""
    found = working.found
    if not found.effect:
        return f_statistic(working)
    reach = through(lambda b, se: (b - found.config.null_slope) / se, working.slopes[0], working.std_error)
    printed_in = None if found.config.null_slope or not found.config.teaching.gives_t else "coefficients"
    return [working.accept("t_statistic", "statistic", found.test.statistic, reach, printed_in)]


def slope_interval(working: Working) -> list[Accepted]:
    """Both limits."""
    slope, inputs = working.found.coefficients[1], (working.slopes[0], working.t_star, working.std_error)
    low, high = through(lambda b, t, se: b - t * se, *inputs), through(lambda b, t, se: b + t * se, *inputs)
    return [
        working.accept("lower_limit", "slope_limit", slope.conf_low, low),
        working.accept("upper_limit", "slope_limit", slope.conf_high, high),
    ]


def effect(working: Working) -> list[Accepted]:
    """The slope in the variables' own terms, where there is just one."""
    if not (found := working.found.effect):
        return []
    reach = through(working.found.per_step, working.slopes[0])
    decimals = numbers.visible_decimals(found.estimate, working.digits.y.effect_decimals(found))
    answer = working.accepted("effect", found.estimate, reach, decimals)
    is_the_slope = answer.low <= working.found.coefficients[1].estimate <= answer.high
    return [replace(answer, printed_in="coefficients") if is_the_slope else answer]


def intercept(working: Working) -> list[Accepted]:
    """The prediction where the intercept applies."""
    at = working.found.intercept
    printed_in = None if at.centred or working.digits.y.logged else "coefficients"
    return [working.accept_response("intercept", at.value, working.fit_at(at.x), printed_in)]


def extrapolation(working: Working) -> list[Accepted]:
    """The prediction beyond the data."""
    return _prediction(working, working.exercises.outside)


def out_of_scope(working: Working) -> list[Accepted]:
    """The prediction for a case from another population, if the config has one."""
    return _prediction(working, working.exercises.out_of_scope)


def residual(working: Working) -> list[Accepted]:
    """The prediction for a known case, and its residual."""
    known = working.exercises.known
    assert known.case.observed is not None and known.residual is not None
    (fit,) = _prediction(working, known)
    reach = (known.case.observed - fit.high, known.case.observed - fit.low)
    return [fit, working.accepted("residual", known.residual, reach, fit.decimals)]


def prediction_interval(working: Working) -> list[Accepted]:
    """The prediction, and both limits for one new case."""
    case = working.exercises.inside
    return [*_prediction(working, case), *_limits(working, case.pred_low, case.pred_high, own_variance=1)]


def mean_interval(working: Working) -> list[Accepted]:
    """Both limits for the mean."""
    case = working.exercises.inside
    return _limits(working, case.conf_low, case.conf_high, own_variance=0)


def _prediction(working: Working, case: Prediction | None) -> list[Accepted]:
    return [working.accept_response("prediction", case.fit, working.fit_at(case.case.x))] if case else []


def _limits(working: Working, low: float, high: float, own_variance: int) -> list[Accepted]:
    case = working.exercises.inside
    fit, inputs = working.fit_at(case.case.x), (working.t_star, working.sigma, working.leverage_at(case))
    least, most = through(lambda t, s, h: t * s * math.sqrt(own_variance + h), *inputs)
    least, most = least * 0.999, most * 1.001  # Few students carry the root unrounded.
    return [
        working.accept_response("lower_limit", low, (fit[0] - most, fit[1] - least)),
        working.accept_response("upper_limit", high, (fit[0] + least, fit[1] + most)),
    ]
