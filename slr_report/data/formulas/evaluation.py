"""A formula's value for every row, and its typed tree. As in R, a missing value makes the result missing."""

import datetime as dt
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from slr_report.data.column import Column, Kind
from slr_report.data.formulas.operations import AS_NUMBER, ONE_OF, OPERATIONS, Operation
from slr_report.data.formulas.tree import Call, Constant, Formula, Name, Syntax, Term, TypedFormula
from slr_report.data.names import folded, tidied
from slr_report.data.table import spelt
from slr_report.errors import quoted

DESCRIPTIONS = {"number": "a number", "date": "a date", "text": "text", "boolean": "true or false"}
CONSTANT_KINDS: dict[type, Kind] = {bool: "boolean", float: "number", str: "text", dt.datetime: "date"}
RESULT_TYPES = {"number": "float64", "boolean": "boolean"}
ONE_ROW = pd.RangeIndex(1)


@dataclass(frozen=True)
class Value:
    term: Term
    column: pd.Series | None = None  # None for a constant.

    @property
    def constant(self) -> bool | float | str | dt.datetime | None:
        return self.term.head.value if isinstance(self.term.head, Constant) else None

    def over(self, rows: pd.Index) -> pd.Series:
        """The value in each row."""
        if self.column is not None:
            return self.column
        return pd.Series(self.constant, rows, dtype=RESULT_TYPES.get(self.term.kind))


def evaluate(formula: Formula, columns: Mapping[str, Column], rows: pd.Index) -> tuple[TypedFormula, pd.Series]:
    """`columns` are by the names that the formula uses."""
    with np.errstate(all="ignore"):
        value = _Evaluation(formula, columns, rows).value(formula.syntax)
    return TypedFormula(formula.key, formula.text, formula.syntax, formula.names, value.term), value.over(rows)


def _constant(value: bool | float | str | dt.datetime) -> Value:
    return Value(Term(Constant(value), CONSTANT_KINDS[type(value)]))


class _Evaluation:
    def __init__(self, formula: Formula, columns: Mapping[str, Column], rows: pd.Index) -> None:
        self.formula, self.columns, self.rows = formula, columns, rows

    def value(self, node: Syntax) -> Value:
        match node:
            case Name(name):
                column = self.columns[name]
                return Value(Term(Name(column.name), column.kind, column.values.hasnans), column.values)
            case Constant(constant):
                return _constant(constant)
            case Call("in", (subject, *options)):
                return self._one_of(self.value(subject), list(map(self.value, options)))
            case Call("round", (number, places)):
                return self._round(self.value(number), self.value(places).constant)
        return self._call(node.name, *map(self.value, node.arguments))

    def _call(self, name: str, *arguments: Value) -> Value:
        if len(arguments) == 2:
            first, second = arguments
            arguments = self._beside(first, second), self._beside(second, first)
        named = [one for one in OPERATIONS if one.name == name and len(one.takes) == len(arguments)]
        kinds = [argument.term.kind for argument in arguments]
        operation = min(named, key=lambda one: [not _suits(*pair) for pair in zip(kinds, one.takes, strict=True)])
        return self._apply(operation, [self._as(*pair) for pair in zip(arguments, operation.takes, strict=True)])

    def _apply(self, operation: Operation, arguments: Sequence[Value]) -> Value:
        """A part with no column in it becomes a constant, so that no script does arithmetic on bare numbers."""
        is_constant = all(argument.column is None for argument in arguments)
        rows = ONE_ROW if is_constant else self.rows
        inputs = [argument.over(rows) for argument in (arguments[:1] if operation is ONE_OF else arguments)]
        options = [[argument.constant for argument in arguments[1:]]] if operation is ONE_OF else []
        values = operation.compute(*inputs, *options).astype(RESULT_TYPES[operation.gives])
        if not operation.handles_missing and any(argument.term.has_missing for argument in arguments):
            values = values.mask(reduce(operator.or_, map(pd.isna, inputs)))
        if not is_constant:
            terms = tuple(argument.term for argument in arguments)
            return Value(Term(operation, operation.gives, values.hasnans, terms), values)
        if values.hasnans:
            raise self.formula.error("a part of this has no value in any row, as with 0 / 0.")
        return _constant(values.tolist()[0])

    def _as(self, value: Value, kind: Kind) -> Value:
        found = value.term.kind
        if not _suits(found, kind):
            hint = "Text needs quotes and numbers need none; a column's type can be set under [variables]."
            raise self.formula.error(f"found {DESCRIPTIONS[found]} where {DESCRIPTIONS[kind]} is needed. {hint}")
        return value if found == kind else self._apply(AS_NUMBER, [value])

    def _beside(self, value: Value, other: Value) -> Value:
        """A constant, read in the light of the column that it meets: as a date, or as one of its levels."""
        constant, kind = value.constant, other.term.kind
        if constant is None or other.column is None:
            return value
        if kind == "date" and isinstance(constant, str):
            try:
                return _constant(pd.to_datetime(constant, format="ISO8601").tz_localize(None).to_pydatetime())
            except (ValueError, KeyError):  # The second is for an empty text, which is no moment at all.
                raise self.formula.error(f"{quoted(constant)} is not a date. Write it like '2024-01-31'.") from None
        if kind == "text" and isinstance(constant, str):
            return _constant(_level_meant(constant, other.column))
        if kind == "text" and (other.column == spelt(constant)).any():
            return _constant(spelt(constant))
        return value

    def _one_of(self, subject: Value, options: list[Value]) -> Value:
        options = [self._beside(option, subject) for option in options]
        if all(option.column is None and option.term.kind == subject.term.kind for option in options):
            return self._apply(ONE_OF, [subject, *options])
        matches = (self._call("==", subject, option) for option in options)
        return reduce(lambda left, right: self._call("or", left, right), matches)

    def _round(self, number: Value, places: object) -> Value:
        """By way of whole numbers, since R and NumPy each have their own way with halves at other places."""
        if not isinstance(places, float) or places not in range(-15, 16):
            raise self.formula.error("round() takes a whole number of decimal places, as in round(x, 2).")
        if not places:
            return self._call("round", number)
        scale, (there, back) = _constant(10.0 ** abs(places)), ("*", "/") if places > 0 else ("/", "*")
        return self._call(back, self._call("round", self._call(there, number, scale)), scale)


def _suits(found: Kind, needed: Kind) -> bool:
    return found == needed or (found, needed) == ("boolean", "number")


def _level_meant(text: str, values: pd.Series) -> str:
    if (values == tidied(text)).any():
        return tidied(text)
    return next((level for level in values.dropna().unique()[:10_000] if folded(level) == folded(text)), text)
