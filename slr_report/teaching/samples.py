"""One student's rows, drawn again until they can be marked fairly."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from slr_report.analysis.findings import Findings
from slr_report.analysis.procedure import find
from slr_report.config.settings import Config, Fault, Gates, Predict, Read, VariableSettings
from slr_report.data.dataset import BESIDE_THE_MODEL, load_dataset
from slr_report.data.sample import Case, Sample, draw_sample
from slr_report.data.table import spelt
from slr_report.data.variable import Floats
from slr_report.document.document import Document
from slr_report.errors import ConfigError, DataError
from slr_report.file_names import csv_file, defused
from slr_report.teaching import planting
from slr_report.teaching.planting import Simulator
from slr_report.teaching.roster import Student

MOST_DRAWS, MOST_SIMULATED = 200, 2000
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
    x: Floats
    simulator: Simulator | None = None


def make_pool(sample: Sample, config: Config) -> Pool:
    """The rows that students' samples are drawn from, in the columns that they may see."""
    available, teaching = sample.counts.used, config.teaching
    size = teaching.sample_size or min(USUAL_MOST, round(USUAL_SHARE * available))
    # Some rows of a census, drawn at random, are a random sample.
    study = config.study.model_copy(update={"sampling": "random"} if config.study.sampling == "census" else {})
    config, levels = config.model_copy(update={"study": study}), len(sample.predictor.levels)
    if teaching.plant:
        size = teaching.sample_size or max(size, planting.USUAL_ROWS)
        if not planting.FEWEST_ROWS <= size <= MOST_SIMULATED:
            raise ConfigError(
                f"teaching.plant needs a sample_size from {planting.FEWEST_ROWS} to {MOST_SIMULATED:,}, not {size:,}."
            )
        simulator = Simulator.of(sample, teaching.plant)
        return Pool(*_shareable(sample, config, only_the_model=True), size, levels, sample.x, simulator)
    if not FEWEST <= size < available:
        raise ConfigError(
            f"Each student needs from {FEWEST} rows to one fewer than the {available:,} usable rows, not {size:,}. "
            "Set sample_size under [teaching], or use more data."
        )
    return Pool(*_shareable(sample, config), size, levels, sample.x)


def whole_sample(found: Findings, file_name: str) -> tuple[bytes, Document]:
    """Every usable row as a CSV file for a class, and the document for that very file."""
    rows, config = _shareable(found.sample, found.config.for_a_class())
    content = _as_csv(rows)
    return content, Document(_analysed(content, config.model_copy(update={"data": file_name})))


def _shareable(sample: Sample, config: Config, only_the_model: bool = False) -> tuple[pd.DataFrame, Config]:
    """Simulated values belong to no real row, so they go without the names and the other columns."""
    dataset = sample.dataset
    keys = ("predictor", "response") if only_the_model else Config.model_fields
    roles = {key: name for key, name in dataset.roles.items() if key in keys}
    names = dict.fromkeys([*dataset.described[: 2 if only_the_model else None], *roles.values()])
    columns = [sample.column(name) for name in names if name in dataset.shown]
    variables = {}
    for column in columns:
        settings = dataset.settings.get(column.name, VariableSettings())
        known = {"label": settings.label or column.label, "unit": settings.unit or column.unit, "reference": None}
        known["type"] = {"text": "category", "date": "date", "number": "number"}.get(column.kind)
        if column.name == sample.predictor.name and sample.predictor.levels:
            known |= {"type": "category", "reference": defused(sample.predictor.levels[0])}
        variables[defused(column.name)] = settings.model_copy(update=known)
    changes = {
        **dict.fromkeys(("sheet", "sql", "filter", *(BESIDE_THE_MODEL if only_the_model else ()))),
        **{key: defused(name) for key, name in roles.items() if name in dataset.shown},
        **({} if dataset.roles.get("subject") in dataset.shown else {"subject": None}),
        "derive": {},
        "ignore": [],
        "columns": list(variables),
        "variables": variables,
        "predict": [_by_value(case, sample) for case in sample.cases if not (only_the_model and case.row)],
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
    return pd.DataFrame({column.name: column.values for column in columns}), config.model_copy(update=changes)


def draw_for(student: Student, seed: str, file_name: str, pool: Pool) -> tuple[bytes, Document]:
    """The student's CSV, and the document for that very file."""
    generator, config, reason = _generator(seed, student.id), pool.config.model_copy(update={"data": file_name}), ""
    fault = _fault_for(student, seed, config.teaching.plant)
    for _ in range(MOST_DRAWS):
        chosen = np.sort(generator.choice(len(pool.rows), pool.size, replace=pool.size > len(pool.rows)))
        rows = pool.rows.iloc[chosen]
        if pool.simulator and fault:
            x, y = pool.simulator.draw(pool.x[chosen], fault, generator)
            moved = {pool.simulator.x.name: x} if fault == "influential" else {}
            rows = pd.DataFrame(dict(rows.reset_index(drop=True).items()) | moved | {pool.simulator.y.name: y})
        content = _as_csv(rows)
        try:
            found = _analysed(content, config, as_lesson=bool(fault))
        except (DataError, ConfigError) as error:
            reason = f" The last failed because: {error}"
            continue
        if _is_fair(found, pool.levels) and (not fault or planting.shows_plainly(found, fault)):
            extras = {"student": student.name, "version": student.version, "planted": fault or ""}
            return content, Document(found, extras=extras)
    failing = f'showed the fault "{fault}" and no other' if fault else "could be marked fairly"
    raise DataError(f"None of {MOST_DRAWS} samples {failing}. Change sample_size under [teaching].{reason}")


def _generator(*words: str) -> np.random.Generator:
    return np.random.default_rng(list(hashlib.sha256(repr(words).encode()).digest()))


def _fault_for(student: Student, seed: str, faults: list[Fault]) -> Fault | None:
    """Numbered students and versions take the faults in turn, in an order that only the seed tells."""
    if not faults:
        return None
    place = _generator(seed, student.id, "fault").integers(len(faults)) if student.place is None else student.place
    return faults[_generator(seed, "faults").permutation(len(faults))[place % len(faults)]]


def _as_csv(rows: pd.DataFrame) -> bytes:
    return csv_file(list(rows), ([_written(value) for value in row] for row in rows.itertuples(index=False)))


def _analysed(content: bytes, config: Config, as_lesson: bool = False) -> Findings:
    return find(draw_sample(load_dataset(config, content), config), config, as_lesson)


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
