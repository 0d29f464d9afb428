"""Predictions for every row of another file."""

import numpy as np
import pandas as pd

from slr_report.analysis.findings import Findings
from slr_report.analysis.intervals import intervals, stacked_limits
from slr_report.data.names import free_name
from slr_report.data.new_rows import NewRows

FIGURES = ("fit", "conf_low", "conf_high", "pred_low", "pred_high", "expected", "range_low", "range_high")


def score(found: Findings, rows: NewRows) -> pd.DataFrame:
    """The file's own columns, and then ours, which give way to any of the same name."""
    sample, known = found.sample, ~np.isnan(rows.x)
    x, weights, figures = rows.x[known], rows.weights[known], np.full((len(FIGURES), len(known)), np.nan)
    textbook = stacked_limits(*intervals(found.model, sample.predictor.to_model(x), found.config.confidence, weights))
    figures[:, known] = np.vstack([sample.response.from_model(textbook), found.outlook.at(x, weights)])
    beyond = pd.Series((rows.x < found.x.minimum) | (rows.x > found.x.maximum), dtype="boolean").mask(~known)
    name, unusable = sample.predictor.name, "one of the groups fitted" if sample.predictor.levels else "usable"
    notes = [f"no value of {name}", f"{name} is not {unusable}", "the line gives only impossible values here"]
    codes = np.select([rows.is_blank, ~known, figures[-2] == figures[-1]], range(len(notes)), -1)
    note = pd.Categorical.from_codes(codes, pd.Index(notes))
    ours = pd.DataFrame({**dict(zip(FIGURES, figures, strict=True)), "extrapolation": beyond, "note": note}, copy=False)
    return pd.concat([rows.cells, ours.rename(columns=lambda name: free_name(name, rows.cells.columns))], axis=1)
