"""The response and the predictor as the document speaks of them."""

import datetime as dt
import math
import re
from dataclasses import replace

from slr_report.analysis.interpretation import Effect
from slr_report.data.calendar import MONTH_ROUNDING
from slr_report.data.variable import Variable
from slr_report.document import numbers
from slr_report.document.english import is_plural, name_in_words
from slr_report.document.units import Unit


class Term:
    """A variable's label, and its values with their unit."""

    def __init__(self, variable: Variable, resolution: float) -> None:
        label, unit = name_in_words(variable.name)
        self.variable, self.name, self.kind, self.logged = variable, variable.name, variable.kind, variable.logged
        self.levels, self.is_year = variable.levels, variable.is_year
        self.is_time = variable.is_time
        self.label = variable.label or label
        self.unit = None if variable.is_year or variable.kind != "number" else variable.unit or unit
        # A short name that ends in s may be an abbreviation, for which neither "is" nor "are" is safe.
        in_doubt = not variable.label and is_plural(label) and re.search(r"(?:^| )(?:\w{,3}|\w{3}[^er])s$", label)
        self.noun = f"value of {label}" if in_doubt else self.label
        self.verb = "are" if is_plural(self.noun) else "is"
        self.on_model_scale = f"log({self.label})" if self.logged else self.label
        self._unit, self._resolution = Unit.parse(self.unit), resolution

    def number(self, value: float) -> str:
        """An observed or chosen value, without its unit."""
        if self.kind == "category":
            return self.levels[int(value)]
        if (month := self._month(value)) is not None:
            return numbers.period(month, self.variable.grain or "")
        if self.kind == "date":
            return numbers.date(self.variable.moment(value))
        return self.as_number(value)

    def as_number(self, value: float) -> str:
        """For working, where a quarter is a decimal year."""
        return numbers.plain(value, self.significant(value), grouped=not self.is_year)

    def significant(self, value: float) -> int:
        """How many digits of it working shows, at most."""
        return self._digits(value) + 2 * self.is_year + 3 * (self.kind == "date")

    def _month(self, value: float) -> int | None:
        """For a time that stands for a whole month, quarter or year, as the data's do."""
        grain = self.variable.grain
        if not grain or (self.is_year and grain == "year"):
            return None
        if self.is_year:
            month = math.floor(12 * value + MONTH_ROUNDING)
            is_whole = abs(12 * value - month) < MONTH_ROUNDING
        else:
            moment, origin = self.variable.moment(value), self.variable.moment(0)
            month, next_day = 12 * moment.year + moment.month - 1, moment + dt.timedelta(days=1)
            is_whole = (moment if origin.day == 1 else next_day).day == 1 and moment.time() == dt.time()
        first = 12 * origin.year + origin.month - 1 if self.kind == "date" else 0
        return month if is_whole and (month - first) % {"year": 12, "quarter": 3, "month": 1}[grain] == 0 else None

    def is_period(self, value: float) -> bool:
        """Whether something happens "in" this time, as against "on" it."""
        return self.is_year or self._month(value) is not None

    def roughly(self, value: float) -> str:
        """A value on the model's scale that was read off a curve, with its unit."""
        value = float(self.variable.from_model(value))
        if self.kind == "date" and self._resolution > 90:
            moment = self.variable.moment(value)
            return numbers.period(12 * moment.year + moment.month - 1, "year" if self._resolution > 1500 else "month")
        if self.kind == "date":
            return self.average(value)
        places = numbers.decimals_for(value if self.logged else 3 * self._resolution, 2)
        return self._unit.attach(numbers.fixed(value, 0 if self.is_year else places, not self.is_year))

    def column(self, values: list[float]) -> list[str]:
        """Values for a table, with their digits aligned."""
        if self.kind != "number" or self.variable.grain:
            return [self.number(value) for value in values]
        return numbers.column(values, self._digits(max(map(abs, values))), grouped=not self.is_year)

    def _digits(self, value: float) -> int:
        """Six, or more for values that differ only in their later digits."""
        return min(17, max(6, round(math.log10(abs(value) / self._resolution + 1)) + 3))

    def amount(self, value: float) -> str:
        """An observed or chosen value, with its unit."""
        return self._unit.attach(self.number(value))

    def average(self, value: float) -> str:
        """A mean, which has no last digit of its own."""
        if self.kind != "number":
            per_day = 1 if self._resolution >= 1 else 24 * 60 if self._resolution >= 0.01 else 24 * 60 * 60
            return self.amount(round(value * per_day) / per_day)
        return self._unit.attach(numbers.fixed(value, numbers.decimals_for(self._resolution, 3), not self.is_year))

    def estimated(self, value: float, margin: float | None) -> str:
        """A value that was worked back from y, to the place that its margin of error supports. It has no unit."""
        if self.kind == "date":
            return self.average(value)
        places = numbers.decimals_for(min(margin or self._resolution, self._resolution), 2)
        return numbers.fixed(value, places, not self.is_year)

    def with_unit(self, low: str, high: str | None = None) -> str:
        """A number, or a range of two, that is already text."""
        return self._unit.attach(low) if high is None else self._unit.attach_to_range(low, high)

    def amounts(self, low: float, high: float) -> str:
        """A range of such values."""
        return self._unit.attach_to_range(self.number(low), self.number(high))

    def step(self, size: float) -> str:
        """A change in the variable, with its unit."""
        return self._unit.for_changes.attach(numbers.plain(size))

    def each(self, size: float) -> str:
        """After "each" or "per", one minute is just "minute"; a symbol keeps its number."""
        unit = self._unit.for_changes
        if size == 1 and re.match(r"(thousand|million|billion)\b", unit.many.strip()) and not unit.prefix:
            return unit.many.strip()
        return unit.one.strip() if size == 1 and unit.one != unit.many else self.step(size)


class Response(Term):
    """Adds the values that the model calculates, shown to the precision that it supports."""

    def __init__(
        self, variable: Variable, resolution: float, sigma: float, typical: float, decimals: int | None
    ) -> None:
        super().__init__(variable, resolution)
        self._sigma, self._chosen = sigma, decimals
        supported = max(numbers.decimals_for(sigma, 2), numbers.decimals_for(max(typical, sigma), 3))
        self.supported_decimals = 2 if supported == 1 and self._is_money and not self.logged else supported
        self.decimals = self.supported_decimals if decimals is None else decimals

    def on_logs(self) -> "Response":
        """The same response, for wording changes in percent."""
        return Response(replace(self.variable, logged=True), self._resolution, self._sigma, 1, self._chosen)

    def swing(self, size: float) -> str:
        """A difference on the model's scale."""
        return self.rough_change(100 * math.expm1(min(size, 700)) if self.logged else size)

    def mean(self, value: float) -> str:
        """A fitted value that is on the model's scale, with its unit."""
        return self.fitted(float(self.variable.from_model(value)))

    @property
    def _is_money(self) -> bool:
        """Plain amounts of money have two decimal places or none, never one."""
        return bool(self._unit.prefix) and not self._unit.many

    def decimals_at(self, value: float) -> int:
        """The decimal places for a fitted value of this size."""
        if self.logged and self._chosen is None:
            return max(numbers.decimals_for(value, 3), numbers.decimals_for(value * self._sigma, 2))
        shown = self.decimals
        return shown if abs(value) >= 10.0**-shown else numbers.visible_decimals(value, shown)

    def fitted_number(self, value: float) -> str:
        """A fitted value, without its unit."""
        return numbers.fixed(value, self.decimals_at(value))

    def fitted(self, value: float) -> str:
        """A fitted value, with its unit."""
        return self._unit.attach(self.fitted_number(value))

    def interval(self, low: float, high: float) -> str:
        """A range of fitted values."""
        return self._unit.attach_to_range(self.fitted_number(low), self.fitted_number(high))

    def difference(self, value: float) -> str:
        """The size of a residual, in the response's own units."""
        return self._unit.for_changes.attach(self.fitted_number(abs(value)))

    def effect_decimals(self, effect: Effect) -> int:
        """The decimal places that an effect's interval supports."""
        if self._chosen is not None:
            return self._chosen
        margin = min(effect.high - effect.estimate, effect.estimate - effect.low)
        places = numbers.decimals_for(max(abs(effect.estimate), margin), 3)
        return max(places, numbers.decimals_for(3 * margin, 2)) if margin > 1e-9 * abs(effect.estimate) else places

    def change(self, effect: Effect, value: float) -> str:
        """The effect's estimate or one of its limits: in units, or in percent if the response is logged."""
        return self._change_unit.attach(self._change_number(effect, value))

    def rough_change(self, value: float) -> str:
        """A change, to three significant digits."""
        return self._change_unit.attach(numbers.significant(value))

    def changes(self, effect: Effect, low: float, high: float) -> str:
        """A range of changes."""
        return self._change_unit.attach_to_range(self._change_number(effect, low), self._change_number(effect, high))

    def headline_change(self, effect: Effect) -> tuple[str, str, str]:
        """For the summary: the estimate, the rest of its unit, and its interval."""
        short, rest = self._change_unit.split
        estimate, low, high = (
            self._change_number(effect, value) for value in (effect.estimate, effect.low, effect.high)
        )
        return short.attach(estimate), rest, short.attach_to_range(low, high)

    def error(self, value: float) -> str:
        """The typical error, with its unit."""
        return self._unit.for_changes.attach(self._error_number(value))

    def headline_error(self, value: float) -> tuple[str, str]:
        """For the summary: the typical error, and the rest of its unit."""
        short, rest = self._unit.for_changes.split
        return short.attach(self._error_number(value)), rest

    def _error_number(self, value: float) -> str:
        """The same digits as the regression standard error has without its unit."""
        places = (
            numbers.decimals_for(value, 3) if self._chosen is None else numbers.visible_decimals(value, self._chosen)
        )
        return numbers.fixed(value, 2 if places == 1 and self._is_money else places)

    @property
    def _change_unit(self) -> Unit:
        return Unit.parse("%") if self.logged else self._unit.for_changes

    def change_decimals(self, effect: Effect, value: float) -> int:
        """The decimal places for an effect's estimate or one of its limits."""
        places = numbers.visible_decimals(value, self.effect_decimals(effect))
        if self.logged:
            return numbers.beside(abs(value), 100, places)
        return 2 if places == 1 and self._is_money else places

    def _change_number(self, effect: Effect, value: float) -> str:
        return numbers.fixed(value, self.change_decimals(effect, value))
