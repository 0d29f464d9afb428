"""The five verdicts on one fit, from its residuals and from what is known of the study."""

from collections.abc import Mapping
from dataclasses import dataclass

from slr_report.analysis.assumptions.diagnosis import diagnose
from slr_report.analysis.assumptions.independence import check_design, check_sampling
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.influence import Row, describe_row
from slr_report.analysis.model import Model
from slr_report.analysis.remedies import helpful_logs
from slr_report.analysis.serial import Sequence, as_numbers, sequence_of
from slr_report.config.settings import Study
from slr_report.data.sample import Sample

FEWEST_BINARY_ROWS = 5  # Fewer may take two values by chance.


@dataclass(frozen=True)
class Judgement:
    checks: Mapping[str, Check]
    sequence: Sequence | None
    wild_rows: tuple[Row, ...]
    helpful_logs: tuple[str, ...]


def judge_assumptions(sample: Sample, model: Model, study: Study) -> Judgement:
    """Each assumption's verdict, with the rows and the remedy that bear on them."""
    order = sample.order
    sequence = sequence_of(as_numbers(order)) if order else None
    diagnosis = diagnose(model, sample.predictor.levels, sequence)
    at_an_extreme = (sample.y == sample.y.min()) | (sample.y == sample.y.max())
    binary = bool(at_an_extreme.all()) and model.n >= FEWEST_BINARY_ROWS
    checks = {
        "random_sample": check_sampling(study),
        "independence": diagnosis.independence or check_design(study, _repeated_labels(sample), bool(order)),
        "linearity": diagnosis.linearity,
        "normality": Check("not_met", "binary") if binary else diagnosis.normality,
        "equal_variance": diagnosis.equal_variance,
    }
    wild_rows = tuple(describe_row(sample, model, int(position)) for position in diagnosis.wild_rows)
    return Judgement(checks, sequence, wild_rows, () if binary else helpful_logs(sample, diagnosis))


def _repeated_labels(sample: Sample) -> int:
    labels = sample.role("row_label")
    return 0 if labels is None else int((labels.values.value_counts() > 1).sum())
