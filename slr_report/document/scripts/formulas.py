"""A typed formula, spelt in R or in pandas from the table of operations."""

import datetime as dt
import math
from dataclasses import dataclass

from slr_report.data.formulas.operations import Binding, Language, Operation
from slr_report.data.formulas.tree import Constant, Name, Term
from slr_report.document.scripts.literals import number, r_name, string

# Comparisons that pandas makes false for a missing value, which in a filter is as good as missing.
FALSE_IF_MISSING = ("==", "<", "<=", ">", ">=", "in")


@dataclass(frozen=True)
class Spelt:
    text: str
    binding: Binding = Binding.ATOM

    def within(self, needed: Binding) -> str:
        """The text, in brackets if it binds less tightly than is needed."""
        return self.text if self.binding >= needed else f"({self.text})"


def spell(term: Term, language: Language, filtering: bool = False) -> Spelt:
    """While `filtering`, only whether the result is true matters."""
    if isinstance(term.head, Name):
        return Spelt(r_name(term.head.name) if language == "r" else f"data[{string(term.head.name)}]")
    if isinstance(term.head, Constant):
        return _constant(term.head.value, language)
    operation, code = term.head, getattr(term.head, language)
    first, *others = (spell(part, language, filtering and operation.name in ("and", "or")) for part in term.arguments)
    rest = ", ".join(other.within(code.needs[1]) for other in others)
    spelt = Spelt(code.pattern.format(first.within(code.needs[0]), rest), code.binding)
    if not code.loses_missing or not _could_lose_missing(operation, term, filtering):
        return spelt
    gaps = [spell(part, language) for part in term.arguments if part.has_missing]
    if language == "r":
        return Spelt(f"ifelse({' | '.join(f'is.na({gap.text})' for gap in gaps)}, NA, {spelt.text})")
    where = " | ".join(f"{gap.within(Binding.ATOM)}.isna()" for gap in gaps)
    nullable = '.astype("boolean")' if term.kind == "boolean" else ""
    return Spelt(f"{spelt.within(Binding.ATOM)}{nullable}.mask({where})")


def _could_lose_missing(operation: Operation, term: Term, filtering: bool) -> bool:
    if not any(part.has_missing for part in term.arguments) or (filtering and operation.name in FALSE_IF_MISSING):
        return False
    # Of powers, only x^0 and 1^x have a value whatever x is.
    constants = {part.head.value for part in term.arguments if isinstance(part.head, Constant)}
    return operation.name != "^" or constants <= {0, 1}


def _constant(value: bool | float | str | dt.datetime, language: Language) -> Spelt:
    in_r = language == "r"
    if isinstance(value, bool):
        return Spelt(str(value).upper() if in_r else str(value))
    if isinstance(value, str):
        return Spelt(string(value))
    if isinstance(value, dt.datetime):
        return Spelt(f'as.POSIXct("{value}", tz = "UTC")' if in_r else f'pd.Timestamp("{value}")')
    text = number(value).replace("inf", "Inf" if in_r else "np.inf")
    # Python's whole numbers have no negative zero.
    return Spelt("-0.0" if text == "-0" else text, Binding.SIGN if math.copysign(1, value) < 0 else Binding.ATOM)
