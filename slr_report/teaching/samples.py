"""One student's rows, drawn again until they can be marked fairly."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from slr_report.analysis.findings import Findings, find
from slr_report.config.settings import Config, Gates, Predict, Read, VariableSettings
from slr_report.data.dataset import load_dataset
from slr_report.data.sample import Case, Sample, draw_sample
from slr_report.data.table import spelt
from slr_report.document.document import Document
from slr_report.errors import ConfigError, DataError
from slr_report.file_names import csv_file, defused
from slr_report.teaching.roster import Student

MOST_DRAWS = 200
USUAL_SHARE, USUAL_MOST, FEWEST = 0.7, 100, 5
# Within this factor of alpha, rounding or a table of t could change a student's decision.
NEAR_ALPHA = 1.5


@dataclass(frozen=True)
class Pool:
    """The usable rows, already filtered and derived, and a config that reads a sample of them."""

    rows: pd.DataFrame
    config: Config
    size: int
    levels: int


def make_pool(sample: Sample, config: Config) -> Pool:
    """The rows that students' samples are drawn from, in the columns that they may see."""
    dataset, available = sample.dataset, sample.counts.used
    size = config.teaching.sample_size or min(USUAL_MOST, round(USUAL_SHARE * available))
    if not FEWEST <= size < available:
        raise ConfigError(
            f"Each student needs from {FEWEST} rows to one fewer than the {available:,} usable rows, not {size:,}. "
            "Set sample_size under [teaching], or use more data."
        )
    roles = {key: name for key, name in dataset.roles.items() if key in Config.model_fields}
    columns = [
        sample.column(name) for name in dict.fromkeys([*dataset.described, *roles.values()]) if name in dataset.shown
    ]
    variables = {}
    for column in columns:
        settings = dataset.settings.get(column.name, VariableSettings())
        known = {"label": settings.label or column.label, "unit": settings.unit or column.unit, "reference": None}
        known["type"] = {"text": "category", "date": "date", "number": "number"}.get(column.kind)
        if column.name == sample.predictor.name and sample.predictor.levels:
            known |= {"type": "category", "reference": defused(sample.predictor.levels[0])}
        variables[defused(column.name)] = settings.model_copy(update=known)
    changes = {
        **{key: defused(name) for key, name in roles.items()},
        **dict.fromkeys(("sheet", "sql", "filter")),
        "derive": {},
        "ignore": [],
        "columns": list(variables),
        "variables": variables,
        "predict": [_by_value(case, sample) for case in sample.cases],
        "read": Read(
            separator=",",
            header_row=1,
            skip_after_header=0,
            skip_footer=0,
            keep_totals=True,
            keep_case=True,
            decimal=".",
            not_missing=["NA", *config.read.not_missing],
        ),
        "gates": Gates(),
    }
    rows = pd.DataFrame({column.name: column.values for column in columns})
    return Pool(rows, config.model_copy(update=changes), size, len(sample.predictor.levels))


def draw_for(student: Student, seed: str, file_name: str, pool: Pool) -> tuple[bytes, Document]:
    """The student's CSV, and the document for that very file."""
    generator = np.random.default_rng(list(hashlib.sha256(repr((seed, student.id)).encode()).digest()))
    config, reason = pool.config.model_copy(update={"data": file_name}), ""
    for _ in range(MOST_DRAWS):
        rows = pool.rows.iloc[np.sort(generator.choice(len(pool.rows), pool.size, replace=False))]
        content = csv_file(list(rows), ([_written(value) for value in row] for row in rows.itertuples(index=False)))
        try:
            found = find(draw_sample(load_dataset(config, content), config), config)
        except (DataError, ConfigError) as error:
            reason = f" The last failed because: {error}"
            continue
        if _is_fair(found, pool.levels):
            return content, Document(found, extras={"student": student.name})
    raise DataError(
        f"None of {MOST_DRAWS} samples could be marked fairly. Change sample_size under [teaching].{reason}"
    )


def _is_fair(found: Findings, levels: int) -> bool:
    alpha = found.config.alpha
    borderline = any(alpha / NEAR_ALPHA < p < alpha * NEAR_ALPHA for p in (found.test.p_value, found.fit.f_p_value))
    return not borderline and len(found.groups) == levels and not found.model.full_leverage.any()


def _by_value(case: Case, sample: Sample) -> Predict:
    """A named row may not be in a student's sample, so it is given by its values."""
    x = sample.predictor
    value = defused(x.levels[int(case.x)]) if x.levels else x.moment(case.x) if x.origin else case.x
    reason = case.out_of_scope or ("it is not among the kind of rows sampled" if case.filtered_out else None)
    return Predict(x=value, name=case.name, observed=case.observed, out_of_scope=reason)


def _written(value: Any) -> Any:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return float(f"{value:.15g}") if value % 1 else int(value) if abs(value) < 1e15 else value
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return spelt(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else value
