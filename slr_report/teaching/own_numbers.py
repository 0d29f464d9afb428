"""An instructor's formulas of each student's own results, as in {{ intercept + 12 * slope }}."""

import itertools
import re

import pandas as pd

from slr_report.config.settings import Teaching
from slr_report.data.column import Column
from slr_report.data.formulas.evaluation import evaluate
from slr_report.data.formulas.parsing import parse_formula
from slr_report.data.formulas.tree import Formula
from slr_report.document import numbers
from slr_report.errors import quoted, suggestion
from slr_report.teaching.working import Accepted, Span, Working

PLACEHOLDER = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)
# Each name that a formula may use, with the output from which a student reads it or works it out.
OUTPUTS = {
    **dict.fromkeys(("intercept", "slope", "std_error", "t"), "coefficients"),
    **dict.fromkeys(("n", "x_mean", "x_sd", "x_min", "x_max", "y_mean", "y_sd"), "summary"),
    **dict.fromkeys(("sse", "sst", "sigma", "r_squared"), "anova"),
    "r": "correlations",
    "t_star": "",
}
MOST_NAMES, DIGITS = 10, 4


def check(teaching: Teaching) -> None:
    """Raise an error for a formula that cannot be worked."""
    texts = [*teaching.wording.values(), *(text for own in teaching.extra for text in (own.ask, own.answer))]
    formulas = [formula for text in texts for formula in PLACEHOLDER.findall(text)]
    for text in (*formulas, *filter(None, (own.number for own in teaching.extra))):
        _parsed(text)


def output_behind(text: str | None) -> str:
    """What a student needs to work a formula."""
    return " ".join(OUTPUTS[name] for name in _parsed(text).names) if text else ""


def filled(text: str, working: Working) -> str:
    """With each placeholder's value."""

    def shown(placeholder: re.Match[str]) -> str:
        value, _ = _worked(placeholder[1], working)
        return numbers.plain(float(numbers.rounded(value, max(0, numbers.decimals_for(value, DIGITS)))))

    return PLACEHOLDER.sub(shown, text)


def accepted_number(text: str, working: Working) -> list[Accepted]:
    """The formula's value, and its range over the roundings of what it uses."""
    value, reach = _worked(text, working)
    return [working.accepted("answer", value, reach, numbers.decimals_for(value, DIGITS))]


def _parsed(text: str) -> Formula:
    formula = parse_formula(text.strip(), "teaching")
    for name in formula.names:
        if name not in OUTPUTS:
            raise formula.error(f"there is no result {quoted(name)}. {suggestion(name, OUTPUTS, 'results')}")
    if len(formula.names) > MOST_NAMES:
        raise formula.error(f"it may use at most {MOST_NAMES} different results.")
    return formula


def _worked(text: str, working: Working) -> tuple[float, Span]:
    formula, results = _parsed(text), _results(working)
    exact, spans = [results[name][0] for name in formula.names], [results[name][1] for name in formula.names]
    table = pd.DataFrame([exact, *itertools.product(*spans)], columns=list(formula.names), dtype=float)
    typed, values = evaluate(formula, {name: Column(name, "number", table[name]) for name in table}, table.index)
    if typed.term.kind != "number" or not abs(values[0]) < 1e100:
        raise formula.error("this gives no number for these data.")
    return float(values[0]), (float(values.min()), float(values.max()))


def _results(working: Working) -> dict[str, tuple[float, Span]]:
    found, fit, (x, y) = working.found, working.fit, working.found.model_summaries
    intercept, slope = found.coefficients[:2]
    r = float("nan") if fit.r is None else fit.r
    return {
        "intercept": (intercept.estimate, working.b0),
        "slope": (slope.estimate, working.slopes[0]),
        "std_error": (slope.std_error, working.std_error),
        "t": (slope.statistic, working.printed("statistic", slope.statistic)),
        "x_mean": (x.mean, working.x_mean),
        "x_sd": (x.sd or 0, working.x_sd),
        "y_mean": (y.mean, working.y_mean),
        "y_sd": (y.sd or 0, working.y_sd),
        "sse": (fit.ss_error, working.sse),
        "sst": (fit.ss_total, working.sst),
        "sigma": (fit.sigma, working.sigma),
        "r_squared": (fit.r_squared, working.printed("correlation", fit.r_squared)),
        "r": (r, (r, r) if fit.r is None else working.printed("correlation", r)),
        "t_star": (found.interval_critical_t, working.t_star),
    } | {name: (value, (value, value)) for name, value in (("n", x.n), ("x_min", x.minimum), ("x_max", x.maximum))}
