"""What a script has to do, whichever language it is in."""

import keyword
import re
from dataclasses import dataclass, replace

import pandas as pd

from slr_report.analysis.findings import Findings
from slr_report.data.column import Column, Spelling
from slr_report.data.formulas.operations import OPERATIONS, Operation
from slr_report.data.formulas.tree import Constant, Name, Term
from slr_report.data.sample import Sample
from slr_report.data.source import TIDY, Source
from slr_report.document.scripts.literals import number, r_name, string
from slr_report.document.scripts.remedy import columns_needed

STAND_IN = Source("data.csv", "text", separator=",", encoding="utf_8", layout=TIDY)
MOST_CASES = 10
NEGATIVE = "^[^0-9]*[-(−–]|-[^0-9]*$"


@dataclass(frozen=True)
class Plan:
    found: Findings
    source: Source
    is_copy: bool  # The script starts from a plain CSV copy, as it could not read the original.
    inputs: tuple[Column, ...]
    by_position: bool
    as_text: bool  # Every cell is read as text and then converted.
    filters: tuple[Term, ...]
    calculated: frozenset[str]  # Columns used in arithmetic, where whole numbers would overflow.
    orders_text: bool
    x: str
    y: str
    renamed: bool
    numbered_levels: bool
    levels: tuple[str, ...]  # As literals, except true and false.
    cases: tuple[str, ...]
    case_weights: tuple[str, ...]  # Only where the weights are precisions.


def ornaments(spelling: Spelling) -> str:
    """A pattern for all but a number's digits. Where negatives are marked oddly, the sign is found separately."""
    if spelling.negatives_marked:
        return f"[^0-9{spelling.decimal}]"
    return f"[^0-9{spelling.decimal}eE+-]|[eE](?![-+0-9])"


def _without_cells(column: Column, sample: Sample, groups_rows: bool) -> Column:
    """Of a column that may not be shown, a script respells only the levels that the report names anyway."""
    dataset = sample.dataset
    if column.name in dataset.shown:
        return column
    terms = dataset.recipe.terms()
    constants = (term.head.value for term in terms if isinstance(term.head, Constant))
    named = {dataset.group, *sample.predictor.levels, *constants}
    recoded = {old: new for old, new in column.spelling.recoded.items() if new in named}
    # Matching against named levels is the only use for which the other spellings make no difference.
    needs_all = recoded != column.spelling.recoded and (
        groups_rows or any(_orders_text(term) or _pairs_texts(term) for term in terms)
    )
    scriptable = column.spelling.scriptable and not needs_all
    return replace(column, spelling=replace(column.spelling, recoded=recoded, scriptable=scriptable))


def _orders_text(term: Term) -> bool:
    return isinstance(term.head, Operation) and term.head.name[0] in "<>" and "text" in term.head.takes


def _pairs_texts(term: Term) -> bool:
    return sum(part.kind == "text" and isinstance(part.head, Name) for part in term.arguments) > 1


def _in_group(by: Column) -> Term:
    value = by.values.iloc[0]
    value = {"number": float, "boolean": bool, "text": str, "date": pd.Timestamp.to_pydatetime}[by.kind](value)
    equals = next(one for one in OPERATIONS if one.name == "==" and by.kind in one.takes)
    return Term(equals, "boolean", arguments=(Term(Name(by.name), by.kind), Term(Constant(value), by.kind)))


def plan_script(found: Findings) -> Plan:
    """The steps from the file to the model."""
    dataset, x, y = found.sample.dataset, found.sample.predictor, found.sample.response
    source = dataset.source
    needed = columns_needed(found)
    read = {column.name: column for column in dataset.recipe.inputs}
    read = read | {name: dataset.columns[name] for name in needed if not dataset.columns[name].formula} | read
    inputs = tuple(_without_cells(column.take(slice(0)), found.sample, name in needed) for name, column in read.items())
    retyped = source.format != "text" and any(column.spelling.field_weights for column in inputs)
    is_copy = retyped or not source.is_file or not all(column.spelling.scriptable for column in inputs)
    if is_copy:
        source = STAND_IN
        inputs = tuple(replace(column, spelling=Spelling(date_format="%Y-%m-%d")) for column in inputs)
    filters = [dataset.recipe.filter.term] if dataset.recipe.filter else []
    if (by := dataset.role("--by")) and dataset.group is not None:
        filters.append(_in_group(by))
    terms = dataset.recipe.terms()
    copied = [formula.term for _, formula in dataset.recipe.derived]
    operands = (
        part.head for part in (*copied, *(part for term in terms if term.kind == "number" for part in term.arguments))
    )
    simple = all(
        r_name(name) == name
        and name.isidentifier()
        and not keyword.iskeyword(name)
        and name not in ("np", "days", "Intercept")
        for name in (x.name, y.name)
    )
    numbered = bool(x.levels) and all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", level) for level in x.levels)
    is_boolean = dataset.columns[x.name].kind == "boolean"
    levels = tuple(level if numbered or is_boolean else string(level) for level in x.levels)
    return Plan(
        found,
        source,
        is_copy,
        inputs,
        by_position=source.layout not in (None, TIDY),
        as_text=source.format == "text" and any(not c.spelling.plain and c.kind in ("number", "text") for c in inputs),
        filters=tuple(term for term in filters if not isinstance(term.head, Constant)),
        calculated=frozenset(head.name for head in operands if isinstance(head, Name)),
        orders_text=any(map(_orders_text, terms)),
        x=x.name if simple else "x",
        y=y.name if simple else "y",
        renamed=not simple,
        numbered_levels=numbered,
        levels=levels,
        cases=tuple(
            levels[int(case.case.x)] if levels else number(case.case.x) for case in found.predictions[:MOST_CASES]
        ),
        case_weights=tuple(
            number(case.working.weight)
            for case in found.predictions[:MOST_CASES]
            if found.model.weight_type == "precision"
        ),
    )
