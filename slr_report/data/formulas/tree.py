"""A formula as it was written, and as it is understood once its columns are known."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass

from slr_report.data.column import Kind
from slr_report.data.formulas.operations import Operation
from slr_report.errors import ConfigError, quoted


@dataclass(frozen=True)
class Name:
    """Of a column."""

    name: str


@dataclass(frozen=True)
class Constant:
    value: bool | float | str | dt.datetime


@dataclass(frozen=True)
class Call:
    """Of a function or an operator. That of "in" has the value, and then the list's items."""

    name: str
    arguments: tuple["Syntax", ...]


Syntax = Name | Constant | Call


@dataclass(frozen=True)
class Term:
    """A part of a formula, with its kind. Names and levels are spelt as in the data."""

    head: Name | Constant | Operation
    kind: Kind
    has_missing: bool = False
    arguments: tuple["Term", ...] = ()

    def parts(self) -> Iterator["Term"]:
        """This term and every one inside it."""
        yield self
        for argument in self.arguments:
            yield from argument.parts()


@dataclass(frozen=True)
class Formula:
    key: str  # Where it stands in the config.
    text: str
    syntax: Syntax
    names: tuple[str, ...]

    def error(self, problem: str) -> ConfigError:
        """An error that quotes the formula."""
        return formula_error(self.key, self.text, problem)


@dataclass(frozen=True)
class TypedFormula(Formula):
    term: Term


def formula_error(key: str, text: str, problem: str) -> ConfigError:
    """An error that quotes a formula."""
    return ConfigError(f"{key} = {quoted(text)}: {problem}")
