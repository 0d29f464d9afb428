"""The script in Python, on pandas and statsmodels."""

import math
from collections.abc import Iterable, Iterator

from slr_report.data.column import Column, Spelling
from slr_report.data.formulas.tree import Constant, Term
from slr_report.document.scripts.formulas import spell
from slr_report.document.scripts.literals import number, string
from slr_report.document.scripts.plan import NEGATIVE, Plan, ornaments
from slr_report.document.scripts.remedy import Remedy, columns_needed

READERS = {
    "parquet": "pq.read_table({}).to_pandas(ignore_metadata=True)",
    "json": 'pd.json_normalize(json.load(open({}, encoding="utf-8-sig")))',
    "jsonl": "pd.read_json({}, lines=True, convert_dates=False)",
    "stata": "pyreadstat.read_dta({})[0]",
    "spss": "pyreadstat.read_sav({})[0]",
    "sas": "pyreadstat.read_sas7bdat({})[0]",
    "xport": "pyreadstat.read_xport({})[0]",
    "r": "rdata.read_rds({})",
}
IMPORTS = {
    "json.load(": "import json",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "pq.read": "import pyarrow.parquet as pq",
    "pyreadstat.read": "import pyreadstat",
    "rdata.read": "import rdata",
    "smf.": "import statsmodels.formula.api as smf",
    "stats.": "from scipy import stats",
    "OLS(": "from statsmodels.api import OLS",
    "anova_lm(": "from statsmodels.stats.anova import anova_lm",
    "anova_oneway(": "from statsmodels.stats.oneway import anova_oneway",
}
WORST_CONDITION = 1e9  # Well short of where statsmodels, with no error, takes x and the intercept for one column.


def python_script(plan: Plan) -> str:
    """The whole script."""
    recipe = plan.found.sample.dataset.recipe
    lines = [*_read(plan), *(line for column in plan.inputs for line in _convert(column, plan))]
    lines += [f"data[{string(name)}] = {_assigned(formula.term)}" for name, formula in recipe.derived]
    lines += [f"data = data[{spell(condition, 'python', filtering=True).text}]" for condition in plan.filters]
    if columns_needed(plan.found):
        pair = (string(one.name) for one in (plan.found.sample.predictor, plan.found.sample.response))
        lines.append(f"used = data.dropna(subset={_list(pair)})")
    unit = _unit_of_x(plan)
    body = "\n".join([*lines, *_model(plan), *Remedy(plan.found, "python", f" / {unit}" if unit else "").lines()])
    return "\n".join([*(line for use, line in IMPORTS.items() if use in body), "", body])


def _assigned(term: Term) -> str:
    """A bare whole number would make a column of integers."""
    text = spell(term, "python").text
    return f"float({text})" if isinstance(term.head, Constant) and term.kind == "number" else text


def _list(items: Iterable[object]) -> str:
    return f"[{', '.join(str(item).title() if item in ('TRUE', 'FALSE') else str(item) for item in items)}]"


def _read(plan: Plan) -> Iterator[str]:
    source, layout = plan.source, plan.source.layout
    file = string(source.name.rpartition("/")[2])
    if layout:
        options = [file]
        if source.format != "text":
            options.append(f"sheet_name={string(source.part or '')}")
        elif source.separator != ",":
            options.append('sep=r"\\s+"' if source.separator == " " else f"sep={string(source.separator or '')}")
        if source.encoding not in (None, "utf_8", "ascii"):
            options.append(f"encoding={string(source.encoding or '')}")
        if plan.by_position:
            options.append(f"header=None, skiprows={layout.lines_before}, nrows={layout.length}")
            options += [f"names=range({layout.width}), skip_blank_lines=False"] * (source.format == "text")
        if plan.as_text or any(column.kind == "text" and not column.spelling.plain for column in plan.inputs):
            options.append("dtype=str, keep_default_na=False")
        yield f"data = pd.read_{'csv' if source.format == 'text' else 'excel'}({', '.join(options)})"
    elif source.part:
        yield f"data = rdata.read_rda({file})[{string(source.part)}]"
    elif source.format in ("stata", "spss") and (named := [c.name for c in plan.inputs if c.level_order]):
        yield f"data, about = {READERS[source.format].format(file).removesuffix('[0]')}"
        yield from (
            f"data[{name}] = data[{name}].map(about.variable_value_labels[{name}])" for name in map(string, named)
        )
    else:
        yield f"data = {READERS[source.format].format(file)}"
    if plan.by_position and layout:
        rows = f".drop({_list(layout.dropped)})" if layout.dropped else ""
        yield f"data = data{rows}[{_list(column.spelling.position for column in plan.inputs)}]"
        yield f"data.columns = {_list(string(column.name) for column in plan.inputs)}"


def _convert(column: Column, plan: Plan) -> Iterator[str]:
    name, spelling = f"data[{string(column.name)}]", column.spelling
    value, text = name, f"{name}.astype(str).str.strip()"
    if spelling.stored_as_numbers:
        yield f'{name} = {name}.astype(float).map("{{:.15g}}".format, na_action="ignore")'
    if column.kind in ("number", "date") and spelling.marks_with_digits:
        yield f"{name} = {name}.mask({text}.isin({_list(map(string, spelling.marks_with_digits))}))"
    if column.kind == "text":
        if plan.as_text or not spelling.plain:
            changes = [f"{string(old)}: {string(new)}" for old, new in spelling.recoded.items()]
            changes += [f"{string(mark)}: None" for mark in spelling.missing]
            value = text + (f".replace({{{', '.join(changes)}}})" if changes else "")
    elif column.kind == "boolean":
        value = f'{text}.str.upper().map({{"TRUE": True, "FALSE": False}}).astype("boolean")'
    elif column.kind == "date":
        value = _date(name, spelling, plan)
    elif spelling.field_weights:
        fields = f'{text}.str.split(":", expand=True).apply(pd.to_numeric, errors="coerce")'
        value = f"{fields} @ {_list(map(number, spelling.field_weights))}"
    elif spelling.decorated or spelling.decimal == ",":
        digits = f'{text}.str.replace(r"{ornaments(spelling)}", "", regex=True)' if spelling.decorated else text
        value = f"""pd.to_numeric({digits}{'.str.replace(",", ".")' * (spelling.decimal == ",")}, errors="coerce")"""
        if spelling.negatives_marked:
            value = f'np.where({text}.str.contains(r"{NEGATIVE}"), -1, 1) * {value}'
    elif plan.as_text or not spelling.plain or plan.source.format not in ("text", "parquet"):
        value = f'pd.to_numeric({name}, errors="coerce")'
    if column.kind == "number" and (column.name in plan.calculated or plan.source.format == "parquet"):
        value = f"({value}).astype(float)" if " * " in value or " @ " in value else f"{value}.astype(float)"
    if value != name:
        yield f"{name} = {value}"
    if spelling.missing_codes:
        yield f"{name} = {name}.replace({_list(map(number, spelling.missing_codes))}, np.nan)"


def _date(name: str, spelling: Spelling, plan: Plan) -> str:
    format = spelling.date_format
    if spelling.time_zone:
        return f"{name}.dt.{'tz_localize' if spelling.time_zone == 'local' else 'tz_convert'}(None)"
    if format is None:
        return (
            f'pd.to_datetime({name}, unit="s" if {name}.abs().max() > 3e6 else "D")'
            if plan.source.format == "r"
            else f"pd.to_datetime({name})"
        )
    if format.startswith("%Y-%m-%d") and "Z" not in format:
        return f'pd.to_datetime({name}, format="ISO8601", errors="coerce")'
    return f'pd.to_datetime({name}.astype(str).str.strip(), format={string(format)}, errors="coerce")'


def _unit_of_x(plan: Plan) -> str | None:
    """A power of ten by which to divide a predictor that is too large or too small to fit as it is."""
    x = plan.found.model_summaries[0]
    size = math.hypot(x.mean, x.sd or 0)
    exponent = round(math.log10(size))
    return f"1e{exponent}" if exponent and max(1, size**2) > WORST_CONDITION * (x.sd or 0) else None


def _model(plan: Plan) -> Iterator[str]:
    config, predictor, response = plan.found.config, plan.found.sample.predictor, plan.found.sample.response
    x, alpha = plan.x, f"alpha={1 - config.confidence:.10g}"
    if weighing := plan.found.sample.dataset.roles.get("weights"):
        yield f"data = data[data[{string(weighing)}] > 0]\nweight = data[{string(weighing)}]"
    if plan.renamed:
        yield f'data = pd.DataFrame({{"x": data[{string(predictor.name)}], "y": data[{string(response.name)}]}})'
    yield f'data = data.dropna(subset=["{x}", "{plan.y}"])'
    if config.weight_type == "frequency":
        yield "data = data.loc[data.index.repeat(weight[data.index].astype(int))].reset_index(drop=True)"
    if plan.found.sample.dataset.columns[response.name].kind == "boolean":
        yield f'data["{plan.y}"] = data["{plan.y}"].astype(float)'
    if predictor.origin:
        origin = str(predictor.origin).removesuffix(" 00:00:00")
        yield f'data["days"] = (data["{x}"] - pd.Timestamp("{origin}")) / pd.Timedelta(days=1)'
        x = "days"
    if plan.levels:
        values = f'data["{x}"].astype(float)' if plan.numbered_levels else f'data["{x}"].astype(object)'
        yield f'data["{x}"] = pd.Categorical({values}, {_list(plan.levels)})'
    term, null_slope = f"np.log({x})" if predictor.logged else x, number(config.null_slope)
    yield ""
    if unit := _unit_of_x(plan):
        yield f"# statsmodels loses digits on values of this size, so its slope is per {unit}."
        term, null_slope = f"I({term} / {unit})", f"{null_slope} * {unit}"
    formula = f"{f'np.log({plan.y})' if response.logged else plan.y} ~ {'0 + ' * (not config.intercept)}{term}"
    is_weighted, slope = config.weight_type in ("precision", "sampling"), int(config.intercept)
    call = f'wls("{formula}", data, weights=weight[data.index])' if is_weighted else f'ols("{formula}", data)'
    yield f"fit = smf.{call}.fit()"
    if config.weight_type == "sampling":
        yield "print(fit.params)"
        return
    yield f"print(fit.summary({alpha}))"
    if unit:
        yield f"print(fit.params.iloc[{slope}] / {unit}, fit.conf_int({alpha}).iloc[{slope}] / {unit})"
    if config.null_slope or config.alternative != "two-sided":
        yield f"t = (fit.params.iloc[{slope}] - {null_slope}) / fit.bse.iloc[{slope}]"
        tails = {"less": "stats.t.cdf(t, fit.df_resid)", "greater": "stats.t.sf(t, fit.df_resid)"}
        yield f"p = {tails.get(config.alternative, '2 * stats.t.sf(abs(t), fit.df_resid)')}\nprint(t, p)"
    yield f"influence = {'OLS(fit.model.wendog, fit.model.wexog).fit()' if is_weighted else 'fit'}.get_influence()"
    yield f"print(data[abs(influence.resid_studentized_internal) > {number(config.outlier_cutoff)}])"
    yield f"print(data[influence.cooks_distance[0] > {number(config.cooks_cutoff)}])"
    yield f'new = pd.DataFrame({{"{x}": {_list(plan.cases)}}})'
    own = f", weights={_list(plan.case_weights)}" * bool(plan.case_weights)
    table = f"fit.get_prediction(new{own}).summary_frame({alpha})"
    yield f'print(np.exp({table}.drop(columns="mean_se")))' if response.logged else f"print({table})"
