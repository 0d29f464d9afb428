"""Every operator and function: what it takes and gives, how it is computed, and how R and pandas spell it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from keyword import iskeyword
from typing import Any, Literal

import numpy as np
import pandas as pd

from slr_report.data.column import Kind

Language = Literal["r", "python"]


class Binding(IntEnum):
    """How tightly a piece of code holds together, loosest first."""

    ANY = 0
    LOGIC = 1
    NOT = 2
    COMPARISON = 3
    SUM = 4
    PRODUCT = 5
    SIGN = 6
    POWER = 7
    ATOM = 8


@dataclass(frozen=True)
class Code:
    """`{0}` and `{1}` stand for the arguments. One that binds less tightly than it `needs` gets brackets."""

    pattern: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, Binding] = (Binding.ANY, Binding.ANY)
    loses_missing: bool = False  # The language may give a value where an argument has none.


@dataclass(frozen=True)
class Operation:
    name: str
    takes: tuple[Kind, ...]
    gives: Kind
    compute: Callable[..., pd.Series]
    r: Code
    python: Code
    handles_missing: bool = False  # Otherwise a missing argument makes the result missing.


def _infix(symbol: str, binding: Binding, left: Binding, right: Binding, loses_missing: bool = False) -> Code:
    return Code(f"{{0}} {symbol} {{1}}", binding, (left, right), loses_missing)


def _prefix(symbol: str, binding: Binding) -> Code:
    return Code(f"{symbol}{{0}}", binding, (Binding.POWER, Binding.ANY))


def _method(pattern: str, **others: Any) -> Code:
    return Code(f"{{0}}.{pattern}", needs=(Binding.ATOM, Binding.ANY), **others)


def _arithmetic(symbol: str, compute: Callable[..., pd.Series], binding: Binding) -> Operation:
    code = _infix(symbol, binding, binding, Binding(binding + 1))
    return Operation(symbol, ("number", "number"), "number", compute, code, code)


def _comparisons(symbol: str, compute: Callable[..., pd.Series]) -> list[Operation]:
    r, python = (_infix(symbol, Binding.COMPARISON, Binding.SUM, Binding.SUM, loses) for loses in (False, True))
    return [Operation(symbol, (kind, kind), "boolean", compute, r, python) for kind in KINDS]


def _logic(name: str, compute: Callable[..., pd.Series], symbol: str) -> Operation:
    # In pandas, & and | bind more tightly than a comparison.
    r, python = (_infix(symbol, Binding.LOGIC, least, least) for least in (Binding.NOT, Binding.SIGN))
    return Operation(name, ("boolean", "boolean"), "boolean", compute, r, python, handles_missing=True)


def _function(name: str, compute: np.ufunc, in_numpy: str | None = None) -> Operation:
    return Operation(
        name, ("number",), "number", compute, Code(f"{name}({{0}})"), Code(f"np.{in_numpy or name}({{0}})")
    )


def _date_part(name: str, code: str) -> Operation:
    r, python = Code(f'as.numeric(format({{0}}, "{code}"))'), _method(f"dt.{name}.astype(float)")
    return Operation(name, ("date",), "number", lambda dates: getattr(dates.dt, name), r, python)


def _positions(values: pd.Series) -> pd.Series:
    return pd.Series(np.arange(1, len(values) + 1), values.index)


POSITIONS = Code("as.numeric(seq_along({0}))"), Code("pd.Series(range(1, len({0}) + 1), data.index, float)")
KINDS: tuple[Kind, ...] = ("boolean", "number", "date", "text")
ONE_DAY = pd.Timedelta(days=1)
# Where several share a name, the first that suits the arguments' kinds is used.
OPERATIONS = (
    _arithmetic("+", operator.add, Binding.SUM),
    _arithmetic("-", operator.sub, Binding.SUM),
    _arithmetic("*", operator.mul, Binding.PRODUCT),
    _arithmetic("/", operator.truediv, Binding.PRODUCT),
    Operation(
        "%", ("number", "number"), "number", operator.mod,
        _infix("%%", Binding.PRODUCT, Binding.SIGN, Binding.SIGN),
        _infix("%", Binding.PRODUCT, Binding.SIGN, Binding.SIGN),
    ),
    Operation(
        "^", ("number", "number"), "number", operator.pow,
        _infix("^", Binding.POWER, Binding.ATOM, Binding.ATOM, loses_missing=True),
        _infix("**", Binding.POWER, Binding.ATOM, Binding.ATOM, loses_missing=True),
    ),
    Operation(
        "-", ("date", "date"), "number", lambda later, earlier: (later - earlier) / ONE_DAY,
        Code('as.numeric(difftime({0}, {1}, units = "days"))'),
        Code("({0} - {1}) / pd.Timedelta(days=1)", Binding.PRODUCT),
    ),
    Operation("-", ("number",), "number", operator.neg, _prefix("-", Binding.SIGN), _prefix("-", Binding.SIGN)),
    Operation("+", ("number",), "number", operator.pos, _prefix("+", Binding.SIGN), _prefix("+", Binding.SIGN)),
    *_comparisons("==", operator.eq),
    *_comparisons("!=", operator.ne),
    *_comparisons("<", operator.lt),
    *_comparisons("<=", operator.le),
    *_comparisons(">", operator.gt),
    *_comparisons(">=", operator.ge),
    _logic("and", operator.and_, "&"),
    _logic("or", operator.or_, "|"),
    Operation("not", ("boolean",), "boolean", operator.invert, _prefix("!", Binding.NOT), _prefix("~", Binding.SIGN)),
    _function("log", np.log),
    _function("log10", np.log10),
    _function("log2", np.log2),
    _function("exp", np.exp),
    _function("sqrt", np.sqrt),
    _function("abs", np.abs),
    _function("round", np.rint),
    _function("floor", np.floor),
    _function("ceiling", np.ceil, in_numpy="ceil"),
    _date_part("year", "%Y"),
    _date_part("month", "%m"),
    *(
        Operation("missing", (kind,), "boolean", pd.isna, Code("is.na({0})"), _method("isna()"), handles_missing=True)
        for kind in KINDS
    ),
    *(Operation("position", (kind,), "number", _positions, *POSITIONS, handles_missing=True) for kind in KINDS),
)  # fmt: skip
FUNCTIONS = tuple(dict.fromkeys(one.name for one in OPERATIONS if one.name.isalnum() and not iskeyword(one.name)))

# These two have no name in the language. The first makes true 1 and false 0, wherever a number is needed.
AS_NUMBER = Operation(
    "as number", ("boolean",), "number", lambda values: values, Code("as.numeric({0})"), _method("astype(float)")
)
# The second argument stands for all the values in a list.
ONE_OF = Operation(
    "in", (), "boolean", pd.Series.isin,
    Code("{0} %in% c({1})", Binding.COMPARISON, (Binding.POWER, Binding.ANY), loses_missing=True),
    _method("isin([{1}])", loses_missing=True),
)  # fmt: skip
