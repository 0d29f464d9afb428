"""How many digits each kind of quantity gets in one report."""

import datetime as dt
import itertools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from slr_report.analysis.describe import Entry
from slr_report.analysis.findings import Findings
from slr_report.document import numbers
from slr_report.document.numbers import NO_BREAK, beside, decimals_for, fixed, visible_decimals
from slr_report.document.terms import Response, Term

NO_VALUE = "–"
LETTERS_ACROSS = 92
# The kinds that follow the instructor's decimal places. Those that feed further working never lose any of their own.
RESULTS, INPUTS = ("statistic", "slope_limit", "fit_on_model_scale"), ("estimate", "intercept", "slope")


class Digits:
    """`decimals` gives the places for each kind; a template writes `value | kind`."""

    def __init__(self, findings: Findings) -> None:
        sample, model, config = findings.sample, findings.model, findings.config
        self.config, self.chosen = config, config.teaching.decimals
        typical = 1 if sample.response.logged else max(abs(findings.y.lower_quartile), abs(findings.y.upper_quartile))
        self.x = Term(sample.predictor, findings.x.sd or 1)
        self.y = Response(sample.response, findings.y.sd or 1, model.typical_sigma, typical, self.chosen)
        y_places = self.y.supported_decimals + sample.response.logged
        # The printed equation must give the printed predictions, however far they are from x = 0.
        reach = max(float(np.abs(model.x).max()), *(abs(found.working.x) for found in findings.predictions))
        slope_places = y_places + (0 if sample.predictor.levels else round(math.log10(reach)))
        slope, step = findings.coefficients[1], findings.wording.step
        periods = (findings.x.maximum - findings.x.minimum) * step.size / step.on_model_scale
        limit_places = max(
            decimals_for(max(abs(slope.estimate), slope.std_error), 3), decimals_for(6 * slope.std_error, 2)
        )
        squares_places = max(decimals_for(findings.fit.ss_total, 5), decimals_for(findings.fit.ss_error, 4))
        squares_places = max(squares_places, 0) if findings.fit.ss_total < 1e12 else squares_places
        x_places = decimals_for(float(model.x.std()), 4)
        self._rules: dict[str, Callable[[float], int]] = {
            "estimate": lambda value: decimals_for(value, 3),
            "working": lambda value: decimals_for(value, 4),
            "statistic": lambda value: 2 if abs(value) < 1000 else decimals_for(value, 4),
            "intercept": lambda value: max(y_places, limit_places) if sample.predictor.levels else y_places,
            "slope": lambda value: max(decimals_for(value, 3), slope_places, limit_places),
            "trend": lambda value: max(decimals_for(value, 3), y_places + round(math.log10(periods))),
            "slope_limit": lambda value: limit_places,
            "model_x": lambda value: x_places,
            "model_y": lambda value: y_places + 1,
            "fit_on_model_scale": lambda value: y_places + sample.response.logged,
            "squares": lambda value: max(
                squares_places, decimals_for(value, 4) if value <= findings.fit.ms_error else squares_places
            ),
            # A standard curve is judged by how far r² falls short of 1.
            "correlation": lambda value: max(3, decimals_for(1 - abs(value), 2)) if config.calibrates else 3,
            "leverage": lambda value: decimals_for(model.rank / model.size, 2),
        }

    def decimals(self, kind: str, value: float) -> int:
        """The decimal places for one value of a kind."""
        places = self._rules[kind](value)
        if self.chosen is not None and kind in (*RESULTS, *INPUTS):
            places = self.chosen if kind in RESULTS else max(self.chosen, places)
        if kind == "correlation":
            return min(beside(abs(value), 1, max(places, 2)), 8) if abs(value) < 1 - 1e-12 else max(places, 2)
        if kind == "fit_on_model_scale" and not self.y.logged:
            return self.y.decimals_at(value)
        return places if kind in ("statistic", "leverage") else visible_decimals(value, places)

    def add_up(self, total: float, *parts: float) -> bool:
        """Whether sums of squares still add up once each is rounded."""
        first, *others = (numbers.rounded(value, self.decimals("squares", value)) for value in (total, *parts))
        return first == sum(others)

    def show(self, kind: str, value: float | None) -> str:
        """A value as text, with the digits of its kind."""
        grouped = kind != "model_x" or not self.x.is_year
        return NO_VALUE if value is None else fixed(value, self.decimals(kind, value), grouped)

    def filters(self) -> dict[str, Callable[..., str]]:
        """A template filter for each kind."""
        config = self.config
        return {
            **{kind: lambda value, kind=kind: self.show(kind, value) for kind in self._rules},
            "p_value": lambda value: numbers.p_value(value, config.alpha),
            "p_is": lambda value: p_is(value, config.alpha),
            "std_residual": lambda value: _beside(value, config.outlier_cutoff),
            "cooks": lambda value: _beside(value, config.cooks_cutoff),
        }


def p_is(value: float, alpha: float) -> str:
    """What follows the letter p: "= 0.03" or "< 0.0001"."""
    text = numbers.p_value(value, alpha)
    return NO_BREAK + (text if text[0] in "<>" else f"={NO_BREAK}{text}")


def cell(value: Any) -> str:
    """A value from any column of the data."""
    if value is None:
        return NO_VALUE
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, dt.datetime):
        return numbers.date(value, short=True)
    text = str(value)
    return text if len(text) <= 32 else text[:31] + "…"


def cells(values: Sequence[Any]) -> list[str]:
    """A column of them. Four-digit numbers are not grouped, since they may be years."""
    found = [value for value in values if isinstance(value, float)]
    aligned = iter(numbers.column(found, 6, grouped=any(abs(value) >= 10_000 for value in found)))
    return [next(aligned) if isinstance(value, float) else cell(value) for value in values]


def columns_that_fit(dictionary: Sequence[Entry]) -> int:
    """How many columns of the first rows fit across a page. A heading can break at a space or an underscore."""
    widths = (max(*map(len, cells(entry.first)), *map(len, re.split(r"[ _]", entry.name))) + 3 for entry in dictionary)
    return max(2, sum(total <= LETTERS_ACROSS for total in itertools.accumulate(widths)))


def _beside(value: float | None, cutoff: float) -> str:
    if value is None:
        return NO_VALUE
    places = 0 if abs(value) >= 100 else 2 if abs(value) >= 0.005 or cutoff >= 1 else min(decimals_for(value, 1), 8)
    return fixed(value, beside(abs(value), cutoff, places))
