"""The document's tables as DataFrames."""

from dataclasses import asdict

import pandas as pd

from slr_report.analysis.findings import Findings
from slr_report.document.document import Document
from slr_report.document.results import FLAGGED

ROLES = {"label": "row_label", "group": "group", "x": "predictor", "y": "response", "weight": "weights"}


def data_frames(document: Document) -> dict[str, pd.DataFrame]:
    """Each table by name, unrounded."""
    found, results = document.findings, document.results
    fit, correlations = found.fit, found.correlations
    x, y = found.sample.predictor, found.sample.response
    summaries = dict(zip(x.levels, found.groups, strict=True)) if x.levels else {x.name: found.x, y.name: found.y}
    anova = {
        "regression": (fit.df_model, fit.ss_regression, fit.ms_regression, fit.f_statistic, fit.f_p_value),
        "error": (fit.df_residual, fit.ss_error, fit.ms_error, None, None),
        "total": (fit.df_total, fit.ss_total, None, None, None),
    }
    asked = {
        "scored": None if document.scored is None else document.scored.copy(),
        "inverse": found.calibration and pd.DataFrame(results["inverse"]),
        "standards": found.calibration and pd.DataFrame(results["calibration"]["standards"]),
        "by_group": found.by_group and pd.DataFrame(results["by_group"]["slopes"]).set_index("level"),
    }
    return {name: table for name, table in asked.items() if table is not None} | {
        "dictionary": pd.DataFrame(map(asdict, found.dictionary)).drop(columns="first").set_index("name"),
        "summary": pd.DataFrame(map(asdict, summaries.values()), index=list(summaries)),
        "correlations": pd.DataFrame(correlations.values, correlations.names, correlations.names)
        if correlations
        else pd.DataFrame(),
        "coefficients": pd.DataFrame(results["coefficients"]).set_index("term"),
        "anova": pd.DataFrame(
            anova.values(), list(anova), ["df", "sum_of_squares", "mean_square", "statistic", "p_value"]
        ),
        "assumptions": pd.DataFrame.from_dict(results["assumptions"], orient="index"),
        "tests": pd.DataFrame.from_dict(
            {name: test for name, test in results["tests"].items() if test},
            orient="index",
            columns=["statistic", "p_value"],
        ),
        "outliers": pd.DataFrame(results["outliers"]["rows"], columns=FLAGGED).set_index("row"),
        "influential": pd.DataFrame(results["influential"]["rows"], columns=FLAGGED).set_index("row"),
        "robustness": pd.DataFrame(results["robustness"]["fits"]).set_index("method"),
        "predictions": pd.DataFrame(results["predictions"]),
        "rows": fitted_rows(found),
    }


def fitted_rows(found: Findings) -> pd.DataFrame:
    """Each row that was fitted. Its x and y are as in the data, and the rest are on the model's scale."""
    sample, model = found.sample, found.model
    own = {name: column.values for name, key in ROLES.items() if (column := sample.role(key))}
    per_row = {"fitted": model.fitted, "residual": model.residuals, "std_residual": model.std_residuals}
    per_row |= {"leverage": model.leverage, "cooks_distance": model.cooks_distance}
    return pd.DataFrame(own | per_row, sample.rows, copy=True).rename_axis("row")


def unknowns_of(document: Document) -> pd.DataFrame:
    """The estimates of x, in columns that line up with those of the fitted rows."""
    names = {"name": "label", "x": "x_estimate", "conf_low": "x_low", "conf_high": "x_high"}
    unknowns = pd.DataFrame(document.results["inverse"], columns=[*names, "y", "replicates", "extrapolation", "below"])
    first_rows = [next(iter(one["rows"]), None) for one in document.results["inverse"]]
    unknowns = unknowns.astype({"replicates": "Int64", "extrapolation": "boolean"})
    return unknowns.rename(columns=names).assign(row=pd.array(first_rows, dtype="Int64"))
