"""A student's arithmetic, followed through every rounding that the worksheet allows."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from slr_report.analysis.findings import Findings
from slr_report.analysis.prediction import Prediction
from slr_report.document import numbers
from slr_report.document.digits import Digits
from slr_report.teaching.exercises import Exercises

Span = tuple[float, float]


@dataclass(frozen=True)
class Accepted:
    """One number that a question asks for, and the range that earns its marks."""

    name: str
    value: float
    low: float
    high: float
    decimals: int

    @property
    def shown(self) -> tuple[str, str]:
        """The range's ends, as the key prints them."""
        return numbers.fixed(self.low, self.decimals), numbers.fixed(self.high, self.decimals)


def through(formula: Callable[..., float], *inputs: Span) -> Span:
    """Over ranges this narrow, a formula's extremes are at the corners."""
    results = [formula(*corner) for corner in itertools.product(*inputs)]
    return min(results), max(results)


def either(*spans: Span) -> Span:
    """The span of several routes to one number."""
    return min(span[0] for span in spans), max(span[1] for span in spans)


def accepted(name: str, value: float, reach: Span, decimals: int, scale: float) -> Accepted:
    """Widened for the student's own last rounding: to three digits, unless that would blur a quarter of `scale`."""
    ends = [value, *reach]
    if not all(map(math.isfinite, ends)):
        return Accepted(name, value, -math.inf, math.inf, decimals)
    three_digits = (float(numbers.rounded(end, 2 - math.floor(math.log10(abs(end))))) for end in ends if end)
    ends += [short for short in list(three_digits) if min(ends) - scale / 4 <= short <= max(ends) + scale / 4]
    unit = 10.0**-decimals
    low, high = (
        float(numbers.rounded(limit, decimals)) for limit in (min(ends) - 0.5001 * unit, max(ends) + 0.5001 * unit)
    )
    return Accepted(name, value, low, high, decimals)


class Working:
    """The inputs to hand working. Each may be as the worksheet prints it, or unrounded."""

    def __init__(self, found: Findings, exercises: Exercises, digits: Digits) -> None:
        self.found, self.exercises, self.digits, self.fit = found, exercises, digits, found.fit
        self.b0 = self.printed("intercept", found.coefficients[0].estimate)
        self.slopes = [self.printed("slope", term.estimate) for term in found.coefficients[1:]]
        self.std_error = self.printed("estimate", found.coefficients[1].std_error)
        self.sse, self.sst = self.printed("squares", found.fit.ss_error), self.printed("squares", found.fit.ss_total)
        self.ssr = through(lambda sst, sse: sst - sse, self.sst, self.sse)
        self.t_star = self.printed("working", found.interval_critical_t)
        from_sse = through(lambda sse: math.sqrt(sse / found.fit.df_residual), self.sse)
        self.sigma = either(from_sse, (float(f"{found.fit.sigma:.3g}"),) * 2)
        x, y = found.model_summaries
        self.x_mean, self.y_mean = self.printed("model_x", x.mean), self.printed("model_y", y.mean)
        self.x_sd, self.y_sd = self.printed("working", x.sd or 0), self.printed("working", y.sd or 0)

    def printed(self, kind: str, value: float) -> Span:
        """From a value to the way that its kind is printed."""
        shown = float(numbers.rounded(value, self.digits.decimals(kind, value)))
        return min(shown, value), max(shown, value)

    def accept(self, name: str, kind: str, value: float, reach: Span, scale: float = math.inf) -> Accepted:
        """A number that is given to the digits of its kind."""
        return accepted(name, value, reach, self.digits.decimals(kind, value), scale)

    def accept_response(self, name: str, value: float, on_model_scale: Span) -> Accepted:
        """A number in the response's own units."""
        response = self.found.sample.response
        reach = through(lambda fit: float(response.from_model(fit)), on_model_scale)
        scale = self.fit.sigma * (value if response.logged else 1)
        return accepted(name, value, reach, self.digits.y.decimals_at(value), scale)

    def fit_at(self, x: float) -> Span:
        """The estimated equation's value, on the model's scale."""
        if self.found.sample.predictor.levels:
            return through(lambda b0, b: b0 + b, self.b0, self.slopes[int(x) - 1]) if x else self.b0
        return through(lambda b0, b1, at: b0 + b1 * at, self.b0, self.slopes[0], self._model_x(x))

    def leverage_at(self, case: Prediction) -> Span:
        """What stands under the root in the interval for a mean."""
        if case.working.group_size:
            return (1 / case.working.group_size,) * 2
        n, inputs = self.found.model.n, (self._model_x(case.case.x), self.x_mean, self.x_sd)
        return through(lambda at, mean, sd: 1 / n + (at - mean) ** 2 / ((n - 1) * sd**2), *inputs)

    def _model_x(self, x: float) -> Span:
        return self.printed("model_x", math.log(x)) if self.found.sample.predictor.logged else (x, x)
