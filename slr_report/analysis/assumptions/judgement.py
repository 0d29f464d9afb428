"""The five verdicts on one fit, from its residuals and from what is known of the study."""

from dataclasses import replace

from slr_report.analysis.assumptions.diagnosis import Diagnosis
from slr_report.analysis.assumptions.independence import check_design, check_sampling
from slr_report.analysis.assumptions.verdict import SOME_EVIDENCE, Check
from slr_report.analysis.discoveries.structure import Structure
from slr_report.config.settings import Study
from slr_report.data.sample import Sample

FEWEST_BINARY_ROWS = 5  # Fewer may take two values by chance.


def judge_assumptions(sample: Sample, structure: Structure, diagnosis: Diagnosis, study: Study) -> dict[str, Check]:
    """Each assumption's verdict."""
    at_an_extreme = (sample.y == sample.y.min()) | (sample.y == sample.y.max())
    binary = bool(at_an_extreme.all()) and len(sample.y) >= FEWEST_BINARY_ROWS
    shapes = {
        "linearity": diagnosis.linearity,
        "normality": Check("not_met", "binary") if binary else diagnosis.normality,
        "equal_variance": diagnosis.equal_variance,
    }
    if structure.season:
        shapes = {name: replace(check, allowing_for=("season", *check.allowing_for)) for name, check in shapes.items()}
    return {"random_sample": check_sampling(study), "independence": _independence(sample, structure, study), **shapes}


def _independence(sample: Sample, structure: Structure, study: Study) -> Check:
    in_order, repeats = structure.diagnosis.independence, structure.repeats
    if repeats:
        alike = repeats.correlation > 0 and repeats.p_value < SOME_EVIDENCE
        return Check("not_met" if alike else "doubtful", "repeats", repeats.correlation, repeats.p_value)
    if structure.season and not structure.serial:
        return Check("not_met", "season")
    if in_order and (sample.order or structure.serial or in_order.reason == "explained"):
        return replace(in_order, allowing_for=("season",) * bool(structure.season) + in_order.allowing_for)
    labels = sample.role("row_label")
    by_design = check_design(
        study, 0 if labels is None else int((labels.values.value_counts() > 1).sum()), bool(sample.order)
    )
    if in_order is None or in_order.verdict == "unknown" or by_design.reason == "repeated_labels":
        return by_design
    # An order that nobody declared is not held against the rows unless it bears on the slope.
    return replace(in_order, verdict="met", reason="harmless") if in_order.in_question else in_order
