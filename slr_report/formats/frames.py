"""The document's tables as DataFrames."""

from dataclasses import asdict

import pandas as pd

from slr_report.document.document import Document
from slr_report.document.results import FLAGGED


def data_frames(document: Document) -> dict[str, pd.DataFrame]:
    """Each table by name, unrounded."""
    found, results = document.findings, document.results
    fit, correlations = found.fit, found.correlations
    x, y, model = found.sample.predictor, found.sample.response, found.model
    summaries = dict(zip(x.levels, found.groups, strict=True)) if x.levels else {x.name: found.x, y.name: found.y}
    anova = {
        "regression": (fit.df_model, fit.ss_regression, fit.ms_regression, fit.f_statistic, fit.f_p_value),
        "error": (fit.df_residual, fit.ss_error, fit.ms_error, None, None),
        "total": (fit.df_total, fit.ss_total, None, None, None),
    }
    per_row = {"fitted": model.fitted, "residual": model.residuals, "std_residual": model.std_residuals}
    per_row |= {"leverage": model.leverage, "cooks_distance": model.cooks_distance}
    return {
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
        "rows": pd.DataFrame(per_row, found.sample.rows.rename("row"), copy=True),
    }
