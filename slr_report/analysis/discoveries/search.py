"""The searches, in an order that gives each pattern to its root cause."""

from dataclasses import dataclass, field, replace
from typing import get_args

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import Answer
from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.assumptions.root_causes import explained_by, in_clusters
from slr_report.analysis.discoveries.arithmetic import find_arithmetic
from slr_report.analysis.discoveries.clusters import find_clusters
from slr_report.analysis.discoveries.codes import find_codes
from slr_report.analysis.discoveries.curve import find_curve
from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.drift import Serial, allowing_for_serial, find_serial
from slr_report.analysis.discoveries.logs import Advice, find_logs, weigh_logs
from slr_report.analysis.discoveries.lurking import Adjusted, Adjustments, adjust
from slr_report.analysis.discoveries.missing import find_missing
from slr_report.analysis.discoveries.outlier_group import find_outlier_group
from slr_report.analysis.discoveries.pile_up import find_pile_up
from slr_report.analysis.discoveries.repeats import Repeats, find_repeats
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.season import Season, find_season
from slr_report.analysis.model import Model
from slr_report.analysis.serial import Sequence
from slr_report.analysis.timeline import Timeline, declared_timeline, find_timeline


@dataclass(frozen=True, repr=False)
class Structure:
    """How the rows depend on each other. It decides the answer's method, so it is looked for first."""

    timeline: Timeline | None
    model: Model  # With any season taken out.
    diagnosis: Diagnosis
    season: Season | None = None
    repeats: Repeats | None = None
    serial: Serial | None = None
    allowance: Allowance = field(default_factory=Allowance)

    @property
    def sequence(self) -> Sequence | None:
        return self.timeline.sequence if self.timeline else None

    @property
    def found(self) -> tuple[Discovery, ...]:
        return tuple(filter(None, (self.season, self.repeats, self.serial)))


@dataclass(frozen=True, repr=False)
class Survey:
    diagnosis: Diagnosis
    logs: Advice
    discoveries: tuple[Discovery, ...] = ()
    confounder: Adjusted | None = None
    mixture: Adjusted | None = None


def declared_structure(scene: Scene) -> Structure:
    """For a lesson, which sees only the two columns and the declared order."""
    timeline = declared_timeline(scene.sample)
    diagnosis = diagnose(scene.model, scene.sample.predictor.levels, timeline.sequence if timeline else None)
    return Structure(timeline, scene.model, diagnosis)


def plain_survey(scene: Scene, structure: Structure) -> Survey:
    """For a lesson."""
    return Survey(structure.diagnosis, weigh_logs(scene.sample, scene.model, structure.diagnosis))


def find_structure(scene: Scene) -> Structure:
    """The season first. Then units, whose clusters cover any drift within them, or else serial correlation."""
    timeline = find_timeline(scene.sample, scene.others)
    sequence = timeline.sequence if timeline else None
    season = find_season(scene, timeline) if timeline else None
    model = season.rest if season and season.rest else scene.model
    diagnosis = diagnose(model, scene.sample.predictor.levels, sequence)
    allowance = (
        Allowance(sequence.rows, tuple(cycle.codes for cycle in season.cycles)) if season and sequence else Allowance()
    )
    structure = Structure(timeline, model, diagnosis, season, allowance=allowance)
    if repeats := find_repeats(scene, model, timeline):
        allowance = replace(allowance, clusters=repeats.codes, are_units=True)
        diagnosis = in_clusters(diagnosis, model, repeats.correlation, repeats.design_effect)
        return replace(structure, diagnosis=diagnosis, repeats=repeats, allowance=allowance)
    if timeline and diagnosis.independence and (serial := find_serial(scene, model, timeline, diagnosis.independence)):
        return replace(structure, serial=serial, allowance=allowing_for_serial(allowance, serial, scene, timeline))
    return structure


def survey(scene: Scene, structure: Structure, answer: Answer) -> Survey:
    """Everything else. The first account of the plot's shape that holds is the only one given."""
    model, diagnosis, allowance = structure.model, structure.diagnosis, answer.allowance
    nonsense = find_arithmetic(scene) or find_codes(scene)
    pile_up = find_pile_up(scene, allowance)
    adjustments = Adjustments() if nonsense else _adjustments(scene, structure, answer)
    logs = Advice() if pile_up else weigh_logs(scene.sample, model, diagnosis)
    shape: Discovery | None = None
    if not (
        (adjustments.reverses and adjustments.reverses.groups) or pile_up or (nonsense and nonsense.kind == "codes")
    ):
        shape = find_outlier_group(scene, scene.model, allowance) or find_logs(scene, logs, allowance)
        if not (shape or adjustments.splits or structure.found):
            shape = find_clusters(scene, model, 1 - diagnosis.linearity.share * diagnosis.linearity.in_question)
    mixture = None if shape else adjustments.splits
    causes = (nonsense, adjustments.reverses, shape, mixture, pile_up)
    if cause := next((cause for cause in causes if cause and cause.rest), None):
        name = "groups" if cause is mixture else cause.kind
        diagnosis = explained_by(diagnosis, cause, name, scene.sample.predictor.levels)
    if not shape and not (pile_up and pile_up.suits == "logistic"):
        shape = find_curve(model, diagnosis.linearity)
    found = (nonsense, adjustments.reverses, shape, pile_up, *structure.found, find_missing(scene))
    discoveries = sorted(filter(None, found), key=lambda one: get_args(Kind).index(one.kind))
    if shape and shape.kind != "logs" and not logs.mends:
        logs = Advice()
    return Survey(diagnosis, logs, tuple(discoveries), adjustments.shrinks, mixture)


def _adjustments(scene: Scene, structure: Structure, answer: Answer) -> Adjustments:
    """Against the least-squares slope, so only where the answer agrees with it."""
    diagnosis, allowance = structure.diagnosis, answer.allowance
    is_clear = answer.standing == "established" and (answer.test.estimate or 0) * scene.model.coefficients[1] > 0
    is_lumpy = diagnosis.linearity.verdict == "not_met" or (
        diagnosis.normality.verdict == "not_met" and diagnosis.normality.reason in ("light_tails", "lumpy")
    )
    if structure.serial:
        errors = Allowance(allowance.rows, clusters=structure.serial.stretches)
    else:
        errors = replace(allowance, rows=None, seasons=())
    return adjust(scene, errors, bool(is_clear), is_lumpy)
