"""The searches, in an order that gives each pattern to its root cause."""

from dataclasses import dataclass, replace
from typing import get_args

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import Answer
from slr_report.analysis.assumptions.diagnosis import Diagnosis
from slr_report.analysis.assumptions.root_causes import explained_by
from slr_report.analysis.discoveries.arithmetic import find_arithmetic
from slr_report.analysis.discoveries.clusters import find_clusters
from slr_report.analysis.discoveries.codes import find_codes
from slr_report.analysis.discoveries.curve import Curve, find_curve
from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.logs import Advice, Logs, find_logs, weigh_logs
from slr_report.analysis.discoveries.lurking import Adjusted, Adjustments, adjust
from slr_report.analysis.discoveries.missing import find_missing
from slr_report.analysis.discoveries.outlier_group import find_outlier_group
from slr_report.analysis.discoveries.pile_up import find_pile_up
from slr_report.analysis.discoveries.repeats import with_own_slope
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.structure import Structure


@dataclass(frozen=True, repr=False)
class Survey:
    diagnosis: Diagnosis
    logs: Advice
    discoveries: tuple[Discovery, ...] = ()
    confounder: Adjusted | None = None
    mixture: Adjusted | None = None


def plain_survey(scene: Scene, structure: Structure) -> Survey:
    """For a lesson, or a fit that is not ordinary."""
    logs = weigh_logs(scene.sample, scene.model, structure.diagnosis) if scene.model.is_ordinary else Advice()
    return Survey(structure.diagnosis, logs)


def survey(scene: Scene, structure: Structure, answer: Answer) -> Survey:
    """The first account of the plot's shape that holds is the only one given."""
    sample, model, diagnosis, season = scene.sample, structure.model, structure.diagnosis, structure.season
    arithmetic = find_arithmetic(scene)
    codes = None if arithmetic else find_codes(scene)
    pile_up = find_pile_up(scene, answer.allowance)
    others = Adjustments() if arithmetic or codes else _adjustments(scene, structure, answer)
    logs = Advice() if pile_up else weigh_logs(sample, model, diagnosis, season.cycles if season else ())

    shape: Discovery | None = None
    if not (codes or pile_up or (others.reverses and others.reverses.groups)):
        apart = None if arithmetic else find_outlier_group(scene, model, diagnosis.linearity, answer.allowance)
        shape = apart or find_logs(scene, logs)
        if not (shape or arithmetic or others.splits or structure.found):
            shape = find_clusters(scene, model, 1 - diagnosis.linearity.share * diagnosis.linearity.in_question)
    causes = (codes, others.reverses, shape, None if shape or season else others.splits, pile_up)
    cause = next((cause for cause in causes if cause and cause.rest), None)
    if cause and cause.rest:
        name = "groups" if cause is others.splits else cause.kind
        diagnosis = explained_by(diagnosis, cause.rest, name, sample.predictor.levels)
    if not (shape or codes or (pile_up and pile_up.suits == "logistic")):
        shape = find_curve(model, diagnosis.linearity, structure.serial is not None)
    if isinstance(shape, Curve):
        diagnosis = replace(diagnosis, linearity=replace(diagnosis.linearity, verdict="not_met"))

    if structure.repeats and not others.reverses:
        structure = replace(structure, repeats=with_own_slope(structure.repeats, scene, answer.allowance, answer.test))
    found = filter(None, (arithmetic, codes, others.reverses, shape, pile_up, *structure.found, find_missing(scene)))
    discoveries = sorted(found, key=lambda one: get_args(Kind).index(one.kind))
    if season and isinstance(shape, Curve) and scene.model.ss_error > model.ss_error * (1 + diagnosis.linearity.share):
        discoveries.insert(discoveries.index(shape), discoveries.pop(discoveries.index(season)))  # It explains more.
    return Survey(
        diagnosis,
        logs if logs.mends or isinstance(shape, Logs) else Advice(),
        tuple(discoveries),
        others.shrinks,
        others.splits if cause is others.splits and not isinstance(shape, Curve) else None,
    )


def _adjustments(scene: Scene, structure: Structure, answer: Answer) -> Adjustments:
    """Against the least-squares slope, so only where the answer agrees with it."""
    diagnosis, allowance = structure.diagnosis, answer.allowance
    if (answer.test.estimate or 0) * scene.model.coefficients[1] <= 0:
        return Adjustments()
    is_lumpy = diagnosis.linearity.verdict == "not_met" or (
        diagnosis.normality.verdict == "not_met" and diagnosis.normality.reason in ("light_tails", "lumpy")
    )
    if structure.serial:
        errors = Allowance(allowance.rows, clusters=(structure.serial.stretches,))
    else:
        errors = replace(allowance, seasons=(), within=False)
    return adjust(scene, errors, answer.standing == "established", is_lumpy)
