"""A formula's value for every row. As in R, a missing value makes the result missing."""

import ast
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from slr_report.data.column import Column, Kind
from slr_report.data.formulas import Formula
from slr_report.data.names import folded, tidied
from slr_report.data.table import spelt
from slr_report.errors import quoted

ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.Mod: operator.mod,
}  # fmt: skip
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}  # fmt: skip
NUMERIC: dict[str, Callable[[Any], Any]] = {
    "log": np.log, "log10": np.log10, "log2": np.log2, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs,
    "floor": np.floor, "ceiling": np.ceil,
}  # fmt: skip
DESCRIPTIONS = {"number": "a number", "date": "a date", "text": "text", "boolean": "true or false"}


def kind_of(values: pd.Series) -> Kind:
    kinds: dict[str, Kind] = {"f": "number", "M": "date", "b": "boolean"}
    return kinds.get(values.dtype.kind, "text")


class Evaluation:
    """Evaluates one formula, and records in its tree what was learnt, for the scripts that repeat it.

    Each node gains a `kind` and `has_missing`; names and text take the spelling that the data uses.
    """

    def __init__(self, formula: Formula, columns: Mapping[str, Column], rows: pd.Index) -> None:
        self.formula, self.rows = formula, rows
        # A name in a chain or before a list is read again, by then in the data's spelling.
        self.columns = {**columns, **{column.name: column for column in columns.values()}}

    def result(self) -> pd.Series:
        with np.errstate(all="ignore"):
            return self.value(self.formula.tree)

    def value(self, node: ast.expr) -> pd.Series:
        values = self._compute(node)
        vars(node).update(kind=kind_of(values), has_missing=bool(values.isna().any()))
        return values

    def _compute(self, node: ast.expr) -> pd.Series:
        match node:
            case ast.Name():
                column = self.columns[node.id]
                node.id = column.name
                return column.values
            case ast.Constant(value=constant):
                return pd.Series(constant, self.rows, dtype="boolean" if isinstance(constant, bool) else None)
            case ast.BoolOp(op=op, values=terms):
                join = operator.and_ if isinstance(op, ast.And) else operator.or_
                return reduce(join, (self._expect(term, "boolean") for term in terms))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return ~self._expect(operand, "boolean")
            case ast.UnaryOp(op=op, operand=operand):
                return self._expect(operand, "number") * (-1 if isinstance(op, ast.USub) else 1)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare(left=left, ops=ops, comparators=others):
                pairs = zip(ops, pairwise([left, *others]), strict=True)
                return reduce(operator.and_, (self._compare(op, *sides) for op, sides in pairs))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        raise self.formula.error("a list belongs after in, as in team in ['A', 'B'].")

    def _as(self, values: pd.Series, kind: Kind) -> pd.Series:
        if kind_of(values) == "boolean" and kind == "number":
            return values.astype("float64")
        if kind_of(values) != kind:
            hint = " Text needs quotes and numbers need none; a column's type can be set under [variables]."
            raise self.formula.error(
                f"found {DESCRIPTIONS[kind_of(values)]} where {DESCRIPTIONS[kind]} is needed.{hint}"
            )
        return values

    def _expect(self, node: ast.expr, kind: Kind) -> pd.Series:
        return self._as(self.value(node), kind)

    def _sides(self, left: ast.expr, right: ast.expr) -> tuple[pd.Series, pd.Series]:
        """Both sides, with quoted text read in the light of the other: as a date, or as one of its levels."""
        if isinstance(left, ast.Constant) and not isinstance(right, ast.Constant):
            return self._sides(right, left)[::-1]
        values = self.value(left)
        if isinstance(right, ast.Constant) and isinstance(right.value, str):
            if kind_of(values) == "date":
                return values, self._date(right)
            if kind_of(values) == "text":
                right.value = _level_meant(right.value, values)
        elif isinstance(right, ast.Constant) and kind_of(values) == "text" and (values == spelt(right.value)).any():
            right.value = spelt(right.value)
        return values, self.value(right)

    def _date(self, node: ast.Constant) -> pd.Series:
        try:
            moment = pd.to_datetime(node.value, format="ISO8601").tz_localize(None)
        except ValueError:
            raise self.formula.error(f"{quoted(node.value)} is not a date. Write it like '2024-01-31'.") from None
        vars(node).update(kind="date", value=str(moment))
        return pd.Series(moment, self.rows)

    def _arithmetic(self, node: ast.BinOp) -> pd.Series:
        left, right = self._sides(node.left, node.right)
        if isinstance(node.op, ast.Sub) and kind_of(left) == kind_of(right) == "date":
            return (left - right) / pd.Timedelta(days=1)
        left, right = self._as(left, "number"), self._as(right, "number")
        return ARITHMETIC[type(node.op)](left, right).mask(left.isna() | right.isna())

    def _compare(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> pd.Series:
        if isinstance(op, ast.In | ast.NotIn):
            if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
                raise self.formula.error("in needs a list, as in team in ['A', 'B'].")
            found = reduce(operator.or_, (self._compare(ast.Eq(), left, item) for item in right.elts))
            return found if isinstance(op, ast.In) else ~found
        first, second = self._sides(left, right)
        kind = "number" if {kind_of(first), kind_of(second)} == {"number", "boolean"} else kind_of(first)
        first, second = self._as(first, kind), self._as(second, kind)
        return COMPARISONS[type(op)](first, second).astype("boolean").mask(first.isna() | second.isna())

    def _call(self, name: str, arguments: list[ast.expr]) -> pd.Series:
        if name == "missing":
            return self.value(arguments[0]).isna().astype("boolean")
        if name in ("year", "month"):
            return getattr(self._expect(arguments[0], "date").dt, name).astype("float64")
        values = self._expect(arguments[0], "number")
        if name != "round":
            return NUMERIC[name](values)
        places = self._expect(arguments[1], "number").unique() if arguments[1:] else [0.0]
        if len(places) != 1 or places[0] not in range(-15, 16):
            raise self.formula.error("round() takes a whole number of decimal places, as in round(x, 2).")
        return values.round(int(places[0]))


def _level_meant(text: str, values: pd.Series) -> str:
    if (values == tidied(text)).any():
        return tidied(text)
    return next((level for level in values.dropna().unique()[:10_000] if folded(level) == folded(text)), text)
