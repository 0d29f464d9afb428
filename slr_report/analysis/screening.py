"""Which column predicts the response best? Every one is ranked, and the leaders get a whole analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from slr_report.analysis.discoveries.curve import Curve
from slr_report.analysis.discoveries.logs import Logs
from slr_report.analysis.discoveries.scene import are_bands_of, finite
from slr_report.analysis.findings import Findings
from slr_report.analysis.procedure import find
from slr_report.analysis.serial import as_numbers
from slr_report.analysis.subsample import subsample
from slr_report.analysis.unequal_groups import less_means
from slr_report.config.settings import Config
from slr_report.data.column import Column
from slr_report.data.dataset import MOST_COLUMNS_SEARCHED, Dataset
from slr_report.data.doubts import aggregate_faults, code_faults
from slr_report.data.names import is_named_as_identifier
from slr_report.data.sample import MIN_ROWS, draw_sample
from slr_report.data.variable import MAX_LEVELS, Floats
from slr_report.errors import DataError, ReportError, quoted

MOST_EXAMINED, FEWEST_EXAMINED, MOST_CELLS_EXAMINED = 30, 8, 3_000_000
BINS, ROWS_FOR_A_BIN = 10, 10


@dataclass(frozen=True)
class Candidate:
    column: str
    r_squared: float | None = None  # Adjusted. That of a curve, where one describes the data.
    found: Findings | None = field(default=None, repr=False)  # None for a column too weak to be examined.
    p_adjusted: float | None = None
    flags: tuple[str, ...] = ()
    refusal: ReportError | None = None

    @property
    def is_computed(self) -> bool:
        return "arithmetic" in self.flags


def screen_columns(dataset: Dataset, config: Config, asked: Sequence[str]) -> list[Candidate]:
    """Best first. Columns that are tied to y by arithmetic come after the others, and those refused come last."""
    y = dataset.columns[dataset.roles["response"]]
    if y.kind not in ("number", "boolean"):
        raise DataError(f"The response {quoted(y.name)} must be numbers.")
    for fault in dataset.faults:
        fault.check(fault.cells.index)
    rows = np.flatnonzero(dataset.kept & y.values.notna().to_numpy())
    rows = rows[subsample(len(rows))]
    values, others = finite(y.values.to_numpy(dtype=float, na_value=np.nan)[rows]), set(dataset.roles.values())
    columns = [dataset.columns[name] for name in asked or dataset.columns if asked or name not in others]
    shares = {one.name: _rough_share(one.take(rows), values) for one in columns if asked or _could_predict(one, rows)}
    ranked = sorted(shares, key=lambda name: -shares[name])
    room = int(np.clip(MOST_CELLS_EXAMINED // len(dataset.kept), FEWEST_EXAMINED, MOST_EXAMINED))
    examined = _with_adjusted_p([_examine(dataset, config, name) for name in ranked[:room]], len(ranked))
    candidates = [*examined, *(Candidate(name, shares[name]) for name in ranked[room:])]
    if not any(one.found for one in candidates):
        raise next(filter(None, (one.refusal for one in candidates)), DataError("No other column could predict it."))
    return sorted(
        candidates, key=lambda one: (bool(one.refusal), one.is_computed, not one.found, -(one.r_squared or 0))
    )


def _could_predict(column: Column, rows: np.ndarray) -> bool:
    """Not a name, a row number or a constant."""
    values = column.values.iloc[rows].dropna()
    distinct = values.nunique()
    if column.kind == "text":
        return 2 <= distinct <= min(MAX_LEVELS, len(values) // 2)
    is_number = column.kind == "number" and values.is_unique and not (values % 1).any()
    counts_rows = is_number and (is_named_as_identifier(column.name) or (column.values == column.values.index).all())
    return bool(column.faults) or (distinct >= 2 and not counts_rows)


def _rough_share(column: Column, y: Floats) -> float:
    """Adjusted r², of a line or of a mean for each tenth of x, whichever is more."""
    is_amount = column.kind in ("number", "date")
    x = finite(as_numbers(column)) if is_amount else pd.factorize(column.values)[0].astype(float)
    known = np.isfinite(x) & np.isfinite(y) & (is_amount | (x >= 0))
    x, y = x[known], y[known]
    if len(y) < MIN_ROWS or not (np.ptp(x) and np.ptp(y)):
        return 0
    edges = np.quantile(x, np.linspace(0, 1, max(2, min(BINS, len(x) // ROWS_FOR_A_BIN)) + 1)[1:-1])
    codes = np.searchsorted(edges, x) if is_amount else x.astype(np.intp)
    left = [less_means(y, codes).var() / y.var() / max(len(y) - len(np.unique(codes)), 1)]
    left += [(1 - np.corrcoef(x, y)[0, 1] ** 2) / (len(y) - 2)] * is_amount
    return max(0, float(1 - min(left) * (len(y) - 1)))


def _examine(dataset: Dataset, config: Config, name: str) -> Candidate:
    """As `build` would, doubts and all."""
    x, y = dataset.columns[name], dataset.columns[dataset.roles["response"]]
    doubts = list(code_faults([x] * (not x.formula), {}, config.read))
    if not config.read.keep_totals:
        doubts += aggregate_faults([x, y], [], dataset.kept)
    searched = dict.fromkeys([name, *dataset.described, *islice(dataset.columns, MOST_COLUMNS_SEARCHED)])
    columns = {one: dataset.columns[one] for one in searched}
    own = replace(dataset, columns=columns, roles=dataset.roles | {"predictor": name}, row_faults=tuple(doubts))
    config = config.model_copy(update={"predictor": name})
    try:
        found = find(draw_sample(own, config), config)
    except ReportError as error:
        is_copy = x.kind == "number" and x.values.nunique() > 2 and abs(x.values.corr(y.values)) > 1 - 1e-12
        return Candidate(name, flags=("arithmetic",) if is_copy else (), refusal=error)
    curve, model, flags = found.discovered.get("curve"), found.model, list(found.discovered)
    share = found.fit.adj_r_squared
    if isinstance(curve, Curve):
        share = max(share, 1 - (1 - curve.r_squared) * (model.n - 1) / (model.n - curve.pieces - 1))
    elif (bent := fit_on_logs(found)) is not None:
        share = max(share, 1 - (1 - np.corrcoef(bent, model.y)[0, 1] ** 2) * (model.n - 1) / model.df)
    elif "curve" in found.trust.line.concerns:
        flags.append("curve")
    if (
        model.design.levels
        and model.n > ROWS_FOR_A_BIN * model.design.levels
        and are_bands_of(model.x.astype(int), model.y)
    ):
        flags.insert(0, "arithmetic")
    return Candidate(name, max(share, 0), found, flags=tuple(dict.fromkeys(flags)))


def fit_on_logs(found: Findings) -> Floats | None:
    """Each row's fitted value by the logs that were discovered, turned back to the model's scale."""
    logs = found.discovered.get("logs")
    if not isinstance(logs, Logs):
        return None
    is_new = "response" in logs.logged and not found.sample.response.logged
    return np.exp(logs.model.fitted) if is_new else logs.model.fitted


def _with_adjusted_p(candidates: list[Candidate], searched: int) -> list[Candidate]:
    """Holm's. A column that was not examined counts in the search, as if its p-value were 1."""
    p_values = {one.column: one.found.answer.test.p_value for one in candidates if one.found}
    adjusted, least = {}, 0.0
    for place, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = least = min(1, max(least, (searched - place) * p_values[name]))
    return [replace(one, p_adjusted=adjusted.get(one.column)) for one in candidates]
