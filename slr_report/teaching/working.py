"""A student's arithmetic, followed through every rounding that the worksheet allows."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from slr_report.analysis.findings import Findings
from slr_report.analysis.prediction import Prediction
from slr_report.document import numbers
from slr_report.document.digits import Digits
from slr_report.teaching.exercises import Exercises

Span = tuple[float, float]
FEWEST_DIGITS, MOST_DIGITS = 3, 10


@dataclass(frozen=True)
class Accepted:
    """One number that a question asks for, and the range that earns its marks."""

    name: str
    value: float
    low: float
    high: float
    decimals: int
    printed_in: str | None = None  # The output from which it could be copied.

    @property
    def is_finite(self) -> bool:
        """Otherwise rounding leaves the answer wide open, and no program can mark it."""
        return math.isfinite(self.high - self.low)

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


def digits_to_tell(size: float, scale: float) -> int:
    """The significant digits with which rounding a number of this size hides no more than a quarter of `scale`."""
    return math.floor(math.log10(size)) + 1 - math.floor(math.log10(scale / 2)) if size and scale else 0


def _roundings(value: float, fewest_places: int) -> Span:
    if not math.isfinite(value):
        return value, value
    return either((value, value), *((float(numbers.rounded(value, fewest_places + more)),) * 2 for more in range(4)))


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

    @cached_property
    def significant(self) -> int:
        """The digits that the worksheet asks for: three, unless that would blur a prediction or an interval."""
        y, slope = self.found.y, self.found.coefficients[1]
        size = max(abs(y.minimum), abs(y.maximum))
        of_y = digits_to_tell(size, self.fit.sigma * (size if self.digits.y.logged else 1))
        return min(max(FEWEST_DIGITS, of_y, digits_to_tell(abs(slope.estimate), slope.std_error)), MOST_DIGITS)

    def printed(self, kind: str, value: float) -> Span:
        """From a value to the way that its kind is printed, here or with more digits by software."""
        return _roundings(value, self.digits.decimals(kind, value))

    def accepted(self, name: str, value: float, reach: Span, decimals: int, printed_in: str | None = None) -> Accepted:
        """Widened for the student's own last rounding: the coarsest that the worksheet allows, and any finer."""
        ends = (min(value, *reach), max(value, *reach))
        if not all(map(math.isfinite, (value, *reach))):
            return Accepted(name, value, -math.inf, math.inf, decimals, printed_in)
        low, high = either(*(_roundings(end, self._last_place(end)) for end in ends))
        unit = 10.0**-decimals
        low, high = (float(numbers.rounded(limit, decimals)) for limit in (low - 0.5001 * unit, high + 0.5001 * unit))
        return Accepted(name, value, low, high, decimals, printed_in)

    def _last_place(self, value: float) -> int:
        """To which the worksheet's instruction lets an answer be rounded."""
        first = math.floor(math.log10(abs(value))) if value else 0
        return self.significant - 1 - first if self.digits.chosen is None else max(self.digits.chosen, 1 - first)

    def accept(self, name: str, kind: str, value: float, reach: Span, printed_in: str | None = None) -> Accepted:
        """A number that is given to the digits of its kind."""
        decimals = self.digits.decimals(kind, value)
        if 0 < abs(value) < 10 ** (1 - decimals):  # The range would be as wide as the number is large.
            decimals = numbers.decimals_for(value, 2)
        return self.accepted(name, value, reach, decimals, printed_in)

    def accept_response(self, name: str, value: float, on_model_scale: Span, printed_in: str | None = None) -> Accepted:
        """A number in the response's own units."""
        response = self.found.sample.response
        reach = through(lambda fit: float(response.from_model(fit)), on_model_scale)
        return self.accepted(name, value, reach, self.digits.y.decimals_at(value), printed_in)

    def fit_at(self, x: float) -> Span:
        """The estimated equation's value, on the model's scale."""
        if self.found.sample.predictor.levels:
            return through(lambda b0, b: b0 + b, self.b0, self.slopes[int(x) - 1]) if x else self.b0
        return through(lambda b0, b1, at: b0 + b1 * at, self.b0, self.slopes[0], self._model_x(x))

    def leverage_at(self, case: Prediction) -> Span:
        """What stands under the root in the interval for a mean."""
        if case.working.group_size:
            return (1 / case.working.group_size,) * 2
        return self.leverage_of(case.case.x)

    def leverage_of(self, x: float) -> Span:
        """That of a row at this value of a numeric x."""
        n, inputs = self.found.model.n, (self._model_x(x), self.x_mean, self.x_sd)
        return through(lambda at, mean, sd: 1 / n + (at - mean) ** 2 / ((n - 1) * sd**2), *inputs)

    def _model_x(self, x: float) -> Span:
        return self.printed("model_x", math.log(x)) if self.found.sample.predictor.logged else (x, x)
