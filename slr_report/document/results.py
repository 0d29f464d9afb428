"""The results as strict JSON data. results.schema.json describes them."""

import datetime as dt
import math
import platform
import sys
from dataclasses import asdict, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from slr_report.analysis.answer import Answer
from slr_report.analysis.by_group import ByGroup, Comparison
from slr_report.analysis.calibration import Calibration, Unknown
from slr_report.analysis.change import Change, sketch
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import Test
from slr_report.analysis.influence import Flagged, Row
from slr_report.analysis.monitoring import Monitoring
from slr_report.analysis.prediction import Prediction
from slr_report.data.variable import Variable
from slr_report.version import SCHEMA_VERSION, VERSION

LIBRARIES = ("statsmodels", "scipy", "numpy", "pandas")
PREDICTED = ("fit", "conf_low", "conf_high", "pred_low", "pred_high", "extrapolation", "residual")
ADVISED = ("expected", "range_low", "range_high", "forecast")

FIGURES = ("estimate", "conf_low", "conf_high", "p_value")
FLAGGED = ["row", "label", "std_residual", "leverage", "cooks_distance"]


def versions() -> dict[str, str]:
    """Of the software that the numbers depend on."""
    libraries = {name: sys.modules[name].__version__ for name in LIBRARIES}
    return {"slr-report": VERSION, "Python": platform.python_version(), **libraries}


def results_of(found: Findings) -> dict[str, Any]:
    """The results that depend on this sample alone."""
    sample, config = found.sample, found.config
    source, x, y = sample.dataset.source, sample.predictor, sample.response
    has_level = not (x.levels or x.is_time)
    return strict(
        {
            "schema_version": SCHEMA_VERSION,
            "model": {
                "response": y.name,
                "predictor": x.name,
                "predictor_type": x.kind,
                "logged": [role for role, variable in (("response", y), ("predictor", x)) if variable.logged],
                "levels": x.levels,
                "derived": _formulas_behind(found),
                "group": sample.dataset.group,
                "origin": x.origin,
                "weights": sample.dataset.roles.get("weights"),
                "weight_type": config.weight_type,
                "through_zero": not config.intercept,
            },
            "rows": asdict(sample.counts),
            "answer": answer_of(found.answer),
            "discoveries": list(map(_discovery, found.discoveries)),
            "coefficients": [asdict(coefficient) for coefficient in found.coefficients[not config.intercept :]],
            "fit": asdict(found.fit) | asdict(found.association) | {"n": found.model.size},
            "slope_test": {
                **{key: getattr(config, key) for key in ("null_slope", "alternative", "alpha")},
                **{key: getattr(found.test, key) for key in ("statistic", "p_value", "rejected")},
                "standing": found.answer.standing,
            },
            "tests": asdict(found.tests),
            "assumptions": {name: asdict(check) for name, check in found.assumptions.items()},
            "trust": {
                name: {key: rating[key] for key in ("level", "concerns")}
                for name, rating in asdict(found.trust).items()
                if name != "intervals"
            },
            "robustness": {
                "outcome": found.robustness.outcome,
                "fits": [
                    {"method": trial.method, "outcome": trial.outcome}
                    | {key: getattr(trial.test, key, None) for key in FIGURES}
                    for trial in found.robustness.trials
                ],
            },
            "suggested_logs": found.logs.roles,
            "outliers": _flagged(found.outliers),
            "influential": _flagged(found.influential),
            "predictions": [_prediction(prediction, x) for prediction in found.predictions],
            "ranges": _ranges(found),
            "inverse": [_unknown(one, x) for one in found.calibration.unknowns] if found.calibration else [],
            "calibration": found.calibration and _calibration(found.calibration),
            "by_group": found.by_group and _by_group(found.by_group),
            "data": {
                "source": source.name,
                "sheet": source.part,
                "checksum": source.checksum,
                "response_mean": found.y.mean,
                "response_sd": found.y.sd,
                # Groups have no level, and time's moves on by design.
                "predictor_mean": found.x.mean if has_level else None,
                "predictor_sd": found.x.sd if has_level else None,
                "decisions": [asdict(note) for note in sample.notes],
                "row_sketch": sketch(sample),
            },
            "settings": config.model_dump(exclude={"sql", "ignore", "teaching"}),  # Teaching holds answers.
            "versions": versions(),
        }
    )


def answer_of(answer: Answer) -> dict[str, Any]:
    """The answer as the results and a batch's index publish it."""
    figures = {key: getattr(answer.test, key) for key in (*FIGURES, "std_error", "df")}
    decision = {key: getattr(answer, key) for key in ("significant", "disputed", "standing", "allows_for")}
    return strict({"method": answer.method, **figures, **decision})


def monitoring_of(monitoring: Monitoring) -> dict[str, Any]:
    """The results that come from gates and from earlier runs."""
    change, history = monitoring.change, monitoring.history
    gates = {
        "passed": monitoring.passed,
        "checks": [asdict(gate) for gate in monitoring.gates],
        "unchecked": [asdict(gate) for gate in monitoring.unchecked],
    }
    if history and monitoring.passed:
        history = replace(history, baseline=None)  # These very results are the baseline.
    return strict({"gates": gates, "change": change and _change(change), "history": history and asdict(history)})


def _change(change: Change) -> dict[str, Any]:
    keys: tuple[str, ...] = (
        "status",
        "p_value",
        "shared_rows",
        "sign_flipped",
        "changed_verdicts",
        "level_shifts",
        "accepted",
    )
    keys += ("method_changed", "by_least_squares")
    then, drift = change.then, change.drift
    return {key: getattr(change, key) for key in keys} | {
        "then": then and {key: getattr(then, key) for key in ("n", "r_squared", "estimates", "verdicts")},
        "drift": drift and {"since": drift.since.number, "p_value": drift.p_value, "sign_flipped": drift.sign_flipped},
    }


def strict(value: Any) -> Any:
    """JSON's own types, with null for a number that is not finite."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dt.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, Path):
        return value.name
    return value.item() if hasattr(value, "item") else value


def _formulas_behind(found: Findings) -> dict[str, str]:
    """The derived columns that the response and the predictor depend on."""
    needed, formulas = {found.sample.response.name.casefold(), found.sample.predictor.name.casefold()}, {}
    for name, formula in reversed(found.sample.dataset.recipe.derived):
        if name.casefold() in needed:
            formulas[name] = "".join(formula.text.split())
            needed |= {used.casefold() for used in formula.names}
    return formulas


def _discovery(discovery: Discovery) -> dict[str, Any]:
    def published(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(published, value))
        if isinstance(value, Test):
            return {key: getattr(value, key) for key in FIGURES}
        return value.row if isinstance(value, Row) else asdict(value) if is_dataclass(value) else value  # type: ignore[arg-type]

    shown = (field.name for field in fields(discovery) if field.repr)
    return {"kind": discovery.kind, **{name: published(getattr(discovery, name)) for name in shown}}


def _flagged(flagged: Flagged) -> dict[str, Any]:
    return {"count": flagged.count, "rows": [{key: getattr(row, key) for key in FLAGGED} for row in flagged.rows]}


def _prediction(prediction: Prediction, predictor: Variable) -> dict[str, Any]:
    case = prediction.case
    return {
        "x": predictor.levels[int(case.x)] if predictor.levels else _as_x(case.x, predictor),
        **{key: getattr(prediction, key) for key in (*PREDICTED, *ADVISED)},
        **{key: getattr(case, key) for key in ("name", "row", "observed", "out_of_scope")},
        "impossible": prediction.impossible_x or prediction.impossible_fit,
    }


def _as_x(value: float | None, predictor: Variable) -> Any:
    return predictor.moment(value) if predictor.origin and value is not None else value


def _ranges(found: Findings) -> dict[str, Any]:
    outlook = found.outlook
    ours, textbook = map(asdict, outlook.coverage) if outlook.coverage else (None, None)
    forecast = None
    if found.forecasts and (forecaster := outlook.forecaster):
        forecast = {key: getattr(forecaster, key) for key in ("rows", "on_logs", "memory", "widening")}
        forecast["coverage"] = forecaster.coverage and asdict(forecaster.coverage)
    return {"follows": outlook.follows, "coverage": ours, "textbook_coverage": textbook, "forecast": forecast}


def _unknown(unknown: Unknown, predictor: Variable) -> dict[str, Any]:
    estimates = {key: _as_x(getattr(unknown, key), predictor) for key in ("x", "conf_low", "conf_high")}
    return asdict(unknown.reading) | estimates | {"extrapolation": unknown.extrapolation, "below": unknown.below}


def _calibration(calibration: Calibration) -> dict[str, Any]:
    limits = calibration.limits
    return {"standards": list(map(asdict, calibration.standards)), "limits": limits and asdict(limits)}


def _by_group(by_group: ByGroup) -> dict[str, Any]:
    slopes = [
        {"level": group.level, "n": group.n, "intercept": group.intercept}
        | {key: getattr(group.test, key, None) for key in (*FIGURES, "std_error")}
        for group in by_group.groups
    ]
    return {"column": by_group.column, "slopes": slopes, "equal_slopes": comparison_of(by_group.equal_slopes)}


def comparison_of(comparison: Comparison) -> dict[str, Any]:
    """The test of equal slopes, as the results and a batch's index publish it."""
    test, method = comparison.test, "pooled" if comparison.is_pooled else "welch"
    figures = {"statistic": test.statistic, "df": comparison.groups - 1, "df_residual": test.df}
    return strict({"method": method, **figures, "p_value": test.p_value, "significant": test.rejected})
