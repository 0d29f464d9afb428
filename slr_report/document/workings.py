"""Printed arithmetic that adds up: each line's inputs carry as many digits as its printed result needs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slr_report.analysis.findings import Findings
from slr_report.analysis.influence import Row
from slr_report.analysis.interpretation import Effect
from slr_report.analysis.prediction import Prediction
from slr_report.document import numbers
from slr_report.document.digits import Digits

MOST_ADDED = 30


@dataclass(frozen=True)
class Printed:
    value: float
    places: int
    grouped: bool = True

    @property
    def read(self) -> float:
        """What a reader takes it to be."""
        return float(numbers.rounded(self.value, self.places)) if math.isfinite(self.value) else self.value

    def __str__(self) -> str:
        return numbers.fixed(self.value, self.places, self.grouped)


def adding_up(formula: Callable[..., object], inputs: Sequence[Printed], *results: Printed) -> list[Printed]:
    """The inputs, with a digit added at a time to the one whose rounding does most harm."""

    def worked(values: Sequence[float]) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.atleast_1d(np.array(formula(*map(np.float64, values)), dtype=float))

    inputs, exact = list(inputs), [one.value for one in inputs]
    truth, units = worked(exact), np.array([10.0**-result.places for result in results])
    for _ in range(MOST_ADDED):
        found = worked([one.read for one in inputs])
        if all(replace(result, value=value).read == result.read for result, value in zip(results, found, strict=True)):
            break
        trials = ([*exact[:place], one.read, *exact[place + 1 :]] for place, one in enumerate(inputs))
        harms = [np.nan_to_num(np.abs(worked(trial) - truth) / units, nan=np.inf).max() for trial in trials]
        if not (max(harms) and np.isfinite(truth).all()):
            break
        worst = int(np.argmax(harms))
        inputs[worst] = replace(inputs[worst], places=inputs[worst].places + 1)
    return inputs


class Workings:
    """Templates know this as `worked`. Each method gives a line's inputs and then its results, as text."""

    def __init__(self, found: Findings, digits: Digits) -> None:
        self._found, self._digits, self._fit, self._slope = found, digits, found.fit, found.coefficients[1]
        self._back = found.sample.response.from_model

    def slope_from_r(self) -> list[str]:
        """r, the two standard deviations, and the slope."""
        x, y = self._found.model_summaries
        inputs = self._as(correlation=self._fit.r) + self._as(working=y.sd) + self._as(working=x.sd)
        return _line(lambda r, sy, sx: r * sy / sx, inputs, *self._as(estimate=self._slope.estimate))

    def intercept_from_means(self) -> list[str]:
        """The mean of y, the slope, the mean of x, and the intercept."""
        x, y = self._found.model_summaries
        inputs = self._as(model_y=y.mean, slope=self._slope.estimate, model_x=x.mean)
        return _line(lambda y, b, x: y - b * x, inputs, *self._as(intercept=self._found.coefficients[0].estimate))

    def sigma(self) -> list[str]:
        """SSE and s."""
        df, sse = self._fit.df_residual, self._as(squares=self._fit.ss_error)
        return _line(lambda sse: (sse / df) ** 0.5, sse, *self._as(estimate=self._fit.sigma))

    def r_squared(self) -> list[str]:
        """SSR, SST and r²."""
        inputs = self._as(squares=self._fit.ss_regression) + self._as(squares=self._fit.ss_total)
        return _line(np.divide, inputs, *self._as(correlation=self._fit.r_squared))

    def adjusted_r_squared(self) -> list[str]:
        """SSE, SST and adjusted r²."""
        fit = self._fit
        inputs, result = self._as(squares=fit.ss_error) + self._as(squares=fit.ss_total), fit.adj_r_squared
        return _line(lambda e, t: 1 - e / fit.df_residual / (t / fit.df_total), inputs, *self._as(correlation=result))

    def f_ratio(self) -> list[str]:
        """The two mean squares, and F."""
        inputs = self._as(working=self._fit.ms_regression) + self._as(working=self._fit.ms_error)
        return _line(np.divide, inputs, *self._as(statistic=self._fit.f_statistic))

    def t_ratio(self) -> list[str]:
        """The slope, its standard error, and t."""
        null, inputs = (
            self._found.config.null_slope,
            self._as(slope=self._slope.estimate, estimate=self._slope.std_error),
        )
        return _line(lambda b, se: (b - null) / se, inputs, *self._as(statistic=self._found.test.statistic))

    def slope_interval(self) -> list[str]:
        """The slope, t*, the standard error, and both limits."""
        slope = self._slope
        inputs = self._as(slope=slope.estimate, working=self._found.interval_critical_t, estimate=slope.std_error)
        limits = self._as(slope_limit=slope.conf_low) + self._as(slope_limit=slope.conf_high)
        return _line(lambda b, t, se: (b - t * se, b + t * se), inputs, *limits)

    def effect(self, effect: Effect) -> list[str]:
        """The slope, and the change that goes with one step."""
        result = Printed(effect.estimate, self._digits.y.change_decimals(effect, effect.estimate))
        return _line(self._found.per_step, self._as(slope=self._slope.estimate), result)

    def fit(self, prediction: Prediction) -> list[str]:
        """The intercept, the slope or the group's term, x, and the fit on the model's scale."""
        (fit,) = adding_up(self._back, self._as(fit_on_model_scale=prediction.working.fit), self._y(prediction.fit))
        terms, is_group = self._found.coefficients, bool(self._digits.x.levels)
        slope = terms[int(prediction.case.x) or 1] if is_group else self._slope
        x = Printed(float(prediction.case.x > 0), 0) if is_group else self._x(prediction.working.x)
        return _line(lambda a, b, x: a + b * x, [*self._as(intercept=terms[0].estimate, slope=slope.estimate), x], fit)

    def residual(self, prediction: Prediction) -> list[str]:
        """The observed value, the prediction, and the residual."""
        observed = prediction.case.observed or 0
        inputs = [Printed(observed, max(0, numbers.decimals_needed(observed, 6))), self._y(prediction.fit)]
        return _line(np.subtract, inputs, self._y(prediction.residual or 0))

    def leverage(self, row: Row) -> list[str]:
        """x on the model's scale, its mean and standard deviation, and the leverage."""
        x = float(self._found.model.x[row.position])
        return _line(self._under_root, self._distance(x), *self._as(estimate=row.leverage))

    def interval(self, prediction: Prediction, own_error: bool) -> dict[str, str]:
        """By name, since an ordinary fit's formula has other inputs than a weighted one's."""
        at, found = prediction.working, self._found
        limits = (
            (prediction.pred_low, prediction.pred_high) if own_error else (prediction.conf_low, prediction.conf_high)
        )
        halves = self._as(fit_on_model_scale=at.fit) + self._as(
            fit_on_model_scale=at.margin if own_error else at.mean_margin
        )
        fit, margin = adding_up(lambda y, m: self._back(np.array([y - m, y + m])), halves, *map(self._y, limits))
        t, s = self._as(working=found.interval_critical_t, estimate=found.fit.sigma)
        names: tuple[str, ...]
        if not found.model.is_ordinary:
            names, others = ("weight", "error"), self._as(working=at.weight) + self._as(working=at.error)
            inputs = adding_up(lambda t, s, w, e: t * (s * s / w + e * e) ** 0.5, [t, s, *others], margin)
        elif at.group_size:
            names, inputs = (
                (),
                adding_up(lambda t, s: t * s * (own_error + 1 / (at.group_size or 1)) ** 0.5, [t, s], margin),
            )
        else:
            names = ("x", "mean", "sd")
            inputs = adding_up(
                lambda t, s, *x: t * s * (own_error + self._under_root(*x)) ** 0.5,
                [t, s, *self._distance(at.x)],
                margin,
            )
        return dict(zip(("fit", "margin", "t", "s", *names), map(str, (fit, margin, *inputs)), strict=True))

    def limit(self, times: float, sigma: float, limit: float) -> list[str]:
        """For a limit of detection or quantitation: σ, and the size of the slope."""
        inputs = self._as(working=sigma) + self._as(working=abs(self._slope.estimate))
        return _line(lambda s, b: times * s / b, inputs, *self._as(estimate=limit))

    def _under_root(self, x: float, mean: float, sd: float) -> float:
        n = self._found.model.n
        return 1 / n + (x - mean) ** 2 / ((n - 1) * sd**2)

    def _distance(self, x: float) -> list[Printed]:
        summary = self._found.model_summaries[0]
        return [self._x(x), *self._as(model_x=summary.mean, working=summary.sd)]

    def _as(self, **by_kind: float | None) -> list[Printed]:
        return [
            Printed(
                value or 0, self._digits.decimals(kind, value or 0), kind != "model_x" or not self._digits.x.is_year
            )
            for kind, value in by_kind.items()
        ]

    def _x(self, x: float) -> Printed:
        if self._digits.x.logged:
            return self._as(model_x=x)[0]
        return Printed(x, max(0, numbers.decimals_needed(x, self._digits.x.significant(x))), not self._digits.x.is_year)

    def _y(self, y: float) -> Printed:
        return Printed(y, self._digits.y.decimals_at(y))


def _line(formula: Callable[..., object], inputs: Sequence[Printed], *results: Printed) -> list[str]:
    return [str(one) for one in (*adding_up(formula, inputs, *results), *results)]
