"""The key's numeric answers, each with the range that honest working from the worksheet can give."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from slr_report.analysis.describe import summarise_model_scale
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import critical_t
from slr_report.analysis.interpretation import in_context
from slr_report.analysis.prediction import Exercises, Prediction
from slr_report.render import numbers
from slr_report.render.formats import Formats

Span = tuple[float, float]


@dataclass(frozen=True)
class Answer:
    name: str
    value: float
    low: float
    high: float
    decimals: int

    @property
    def shown(self) -> tuple[str, str, str]:
        value, low, high = (numbers.fixed(number, self.decimals) for number in (self.value, self.low, self.high))
        return value, low, high


def numeric_answers(found: Findings, exercises: Exercises, formats: Formats) -> dict[str, list[Answer]]:
    """By question. Each input may be as the worksheet prints it, or unrounded."""
    working = _Working(found, formats)
    answers = working.of_the_fit()
    if found.effect:
        answers |= working.of_the_slope()
    answers["intercept"] = [working.response("intercept", found.intercept.value, working.fit_at(found.intercept.x))]
    for question, case in (
        ("extrapolation", exercises.outside),
        ("out_of_scope", exercises.out_of_scope),
        ("residual", exercises.known),
    ):
        if case:
            answers[question] = [working.response("prediction", case.fit, working.fit_at(case.case.x))]
    known, fit = exercises.known, answers["residual"][0]
    assert known.case.observed is not None and known.residual is not None
    reach = (known.case.observed - fit.high, known.case.observed - fit.low)
    answers["residual"].append(_answer("residual", known.residual, reach, fit.decimals, found.fit.sigma))
    return answers | working.of_the_intervals(exercises.inside)


def _through(formula: Callable[..., float], *inputs: Span) -> Span:
    """Over ranges this narrow, a formula's extremes are at the corners."""
    results = [formula(*corner) for corner in itertools.product(*inputs)]
    return min(results), max(results)


def _either(*spans: Span) -> Span:
    return min(span[0] for span in spans), max(span[1] for span in spans)


def _answer(name: str, value: float, reach: Span, decimals: int, scale: float) -> Answer:
    """Widened for the student's own last rounding: to three digits, unless that would blur a quarter of `scale`."""
    ends = [value, *reach]
    if not all(map(math.isfinite, ends)):
        return Answer(name, value, -math.inf, math.inf, decimals)
    three_digits = (float(numbers.rounded(end, 2 - math.floor(math.log10(abs(end))))) for end in ends if end)
    ends += [short for short in list(three_digits) if min(ends) - scale / 4 <= short <= max(ends) + scale / 4]
    unit = 10.0**-decimals
    low, high = (
        float(numbers.rounded(limit, decimals)) for limit in (min(ends) - 0.5001 * unit, max(ends) + 0.5001 * unit)
    )
    return Answer(name, value, low, high, decimals)


class _Working:
    def __init__(self, found: Findings, formats: Formats) -> None:
        self.found, self.formats, self.fit = found, formats, found.fit
        self.b0 = self.printed("intercept", found.coefficients[0].estimate)
        self.slopes = [self.printed("slope", term.estimate) for term in found.coefficients[1:]]
        self.sse, self.sst = self.printed("squares", found.fit.ss_error), self.printed("squares", found.fit.ss_total)
        self.t_star = self.printed("working", critical_t(found.config.confidence, found.model.df))
        self.sigma = _either(
            _through(lambda sse: math.sqrt(sse / found.fit.df_residual), self.sse),
            (float(f"{found.fit.sigma:.3g}"),) * 2,
        )
        self.x, self.y = summarise_model_scale(found.sample, found.model, found.x, found.y)

    def printed(self, kind: str, value: float) -> Span:
        shown = float(numbers.rounded(value, self.formats.decimals(kind, value)))
        return min(shown, value), max(shown, value)

    def answer(self, name: str, kind: str, value: float, reach: Span, scale: float = math.inf) -> Answer:
        return _answer(name, value, reach, self.formats.decimals(kind, value), scale)

    def response(self, name: str, value: float, on_model_scale: Span) -> Answer:
        response = self.found.sample.response
        reach = _through(lambda fit: float(response.from_model(fit)), on_model_scale)
        return _answer(
            name, value, reach, self.formats.y.decimals_at(value), self.fit.sigma * (value if response.logged else 1)
        )

    def fit_at(self, x: float) -> Span:
        predictor = self.found.sample.predictor
        if predictor.levels:
            return _through(lambda b0, b: b0 + b, self.b0, self.slopes[int(x) - 1]) if x else self.b0
        return _through(lambda b0, b1, at: b0 + b1 * at, self.b0, self.slopes[0], self._model_x(x))

    def _model_x(self, x: float) -> Span:
        predictor = self.found.sample.predictor
        return self.printed("model_x", math.log(x)) if predictor.logged else (x, x)

    def of_the_fit(self) -> dict[str, list[Answer]]:
        fit = self.fit
        ssr = _through(lambda sst, sse: sst - sse, self.sst, self.sse)
        shares = [_through(lambda sst, sse: 1 - sse / sst, self.sst, self.sse)]
        ratios = [_through(lambda ssr, sigma: ssr / fit.df_model / sigma**2, ssr, self.sigma)]
        if fit.r is not None:
            shares.append(_through(lambda r: r * r, self.printed("correlation", fit.r)))
        if fit.df_model == 1:
            ratios.append(_through(lambda t: t * t, self.printed("statistic", self.found.coefficients[1].statistic)))
        f_ratio = self.answer("f_statistic", "statistic", fit.f_statistic, _either(*ratios))
        return {
            "sums_of_squares": [
                self.answer("ss_regression", "squares", fit.ss_regression, ssr),
                self.answer("sigma", "estimate", fit.sigma, self.sigma),
            ],
            "r_squared": [self.answer("r_squared", "correlation", fit.r_squared, _either(*shares))],
            "intercept_only": [f_ratio],
            "decision": [f_ratio],
        }

    def of_the_slope(self) -> dict[str, list[Answer]]:
        found, slope, b1 = self.found, self.found.coefficients[1], self.slopes[0]
        effect, error = found.effect, self.printed("estimate", slope.std_error)
        assert effect
        t_ratio = _through(lambda b, se: (b - found.config.null_slope) / se, b1, error)
        in_words = _through(lambda b: in_context(b, effect.step, found.sample.response), b1)
        answers = {
            "decision": [self.answer("t_statistic", "statistic", found.test.statistic, t_ratio)],
            "slope": [
                _answer(
                    "effect",
                    effect.estimate,
                    in_words,
                    numbers.visible_decimals(effect.estimate, self.formats.y.effect_decimals(effect)),
                    effect.high - effect.low,
                )
            ],
            "slope_interval": [
                self.answer(
                    name,
                    "slope_limit",
                    limit,
                    _through(lambda b, t, se, sign=sign: b + sign * t * se, b1, self.t_star, error),
                    slope.std_error,
                )
                for name, limit, sign in (("lower_limit", slope.conf_low, -1), ("upper_limit", slope.conf_high, 1))
            ],
        }
        if found.fit.r is not None:
            spreads = self.printed("working", self.y.sd or 0), self.printed("working", self.x.sd or 0)
            from_r = _through(lambda r, sy, sx: r * sy / sx, self.printed("correlation", found.fit.r), *spreads)
            means = self.printed("model_y", self.y.mean), self.printed("model_x", self.x.mean)
            from_means = _through(
                lambda b, y, x: y - b * x, _either(from_r, b1, _through(lambda b: float(f"{b:.3g}"), from_r)), *means
            )
            answers["slope_from_r"] = [
                self.answer("slope", "slope", slope.estimate, from_r, slope.std_error),
                self.answer("intercept", "intercept", found.coefficients[0].estimate, from_means, found.fit.sigma),
            ]
        return answers

    def of_the_intervals(self, case: Prediction) -> dict[str, list[Answer]]:
        n, fit = self.found.model.n, self.fit_at(case.case.x)
        if case.working.group_size:
            leverage = (1 / case.working.group_size,) * 2
        else:
            inputs = (
                self._model_x(case.case.x),
                self.printed("model_x", self.x.mean),
                self.printed("working", self.x.sd or 0),
            )
            leverage = _through(lambda at, mean, sd: 1 / n + (at - mean) ** 2 / ((n - 1) * sd**2), *inputs)

        def limits(low: float, high: float, own_variance: int) -> list[Answer]:
            margin = _through(lambda t, s, h: t * s * math.sqrt(own_variance + h), self.t_star, self.sigma, leverage)
            margin = margin[0] * 0.999, margin[1] * 1.001  # Few students carry the root unrounded.
            return [
                self.response("lower_limit", low, (fit[0] - margin[1], fit[1] - margin[0])),
                self.response("upper_limit", high, (fit[0] + margin[0], fit[1] + margin[1])),
            ]

        return {
            "prediction_interval": [
                self.response("prediction", case.fit, fit),
                *limits(case.pred_low, case.pred_high, 1),
            ],
            "mean_interval": limits(case.conf_low, case.conf_high, 0),
        }
