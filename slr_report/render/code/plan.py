"""What a script has to do, whichever language it is in."""

import ast
import keyword
import re
from dataclasses import dataclass, replace

from slr_report.analysis.findings import Findings
from slr_report.data.column import Column, Spelling
from slr_report.data.sample import Sample
from slr_report.data.source import TIDY, Source
from slr_report.render.code.formulas import number, r_name, string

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
    filters: tuple[ast.expr, ...]
    x: str
    y: str
    renamed: bool
    numbered_levels: bool
    levels: tuple[str, ...]  # As literals, except true and false.
    cases: tuple[str, ...]


def ornaments(spelling: Spelling) -> str:
    """A pattern for all but a number's digits. Where negatives are marked oddly, the sign is found separately."""
    if spelling.negatives_marked:
        return f"[^0-9{spelling.decimal}]"
    return f"[^0-9{spelling.decimal}eE+-]|[eE](?![-+0-9])"


def _without_cells(column: Column, sample: Sample) -> Column:
    """Of a column that may not be shown, a script respells only the levels that the report names anyway."""
    dataset = sample.dataset
    if column.name in dataset.shown:
        return column
    formulas = filter(None, [*dict(dataset.recipe.derived).values(), dataset.recipe.filter])
    nodes = [node for formula in formulas for node in ast.walk(formula.tree)]
    named = {dataset.group, *sample.predictor.levels, *(node.value for node in nodes if isinstance(node, ast.Constant))}
    recoded = {old: new for old, new in column.spelling.recoded.items() if new in named}
    # Matching against named levels is the only use for which the other spellings make no difference.
    needs_all = recoded != column.spelling.recoded and not all(map(_matches_constants, nodes))
    scriptable = column.spelling.scriptable and not needs_all
    return replace(column, spelling=replace(column.spelling, recoded=recoded, scriptable=scriptable))


def _matches_constants(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare) or getattr(node.left, "kind", None) != "text":
        return True
    names = sum(isinstance(side, ast.Name) for side in (node.left, *node.comparators))
    return names == 1 and all(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops)


def plan_script(found: Findings) -> Plan:
    dataset, x, y = found.sample.dataset, found.sample.predictor, found.sample.response
    source = dataset.source
    inputs = tuple(_without_cells(column, found.sample) for column in dataset.recipe.inputs)
    is_copy = not source.is_file or not all(column.spelling.scriptable for column in inputs)
    if is_copy:
        source = STAND_IN
        inputs = tuple(replace(column, spelling=Spelling(date_format="%Y-%m-%d")) for column in inputs)
    filters = [dataset.recipe.filter.tree] if dataset.recipe.filter else []
    if (by := dataset.role("--by")) and dataset.group is not None:
        value = by.values.iloc[0]
        constant = ast.Constant(
            float(value) if by.kind == "number" else bool(value) if by.kind == "boolean" else str(value), by.kind
        )
        filters.append(ast.Compare(ast.Name(by.name), [ast.Eq()], [constant]))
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
        filters=tuple(filters),
        x=x.name if simple else "x",
        y=y.name if simple else "y",
        renamed=not simple,
        numbered_levels=numbered,
        levels=levels,
        cases=tuple(
            levels[int(case.case.x)] if levels else number(case.case.x) for case in found.predictions[:MOST_CASES]
        ),
    )
