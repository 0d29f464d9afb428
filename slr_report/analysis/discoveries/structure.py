"""How the rows depend on each other: by season, by unit or in time."""

from dataclasses import dataclass, field, replace

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.assumptions.root_causes import in_clusters
from slr_report.analysis.assumptions.special_fits import diagnose_any
from slr_report.analysis.discoveries.curve import is_gross
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.discoveries.drift import Serial, allowing_for_serial, find_serial, series_in
from slr_report.analysis.discoveries.outlier_group import masked_rows
from slr_report.analysis.discoveries.repeats import Repeats, find_repeats
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.season import Season, find_season
from slr_report.analysis.model import Model
from slr_report.analysis.serial import Sequence, sequence_of
from slr_report.analysis.structured_fit import Estimate
from slr_report.analysis.timeline import Timeline, declared_timeline, find_timeline


@dataclass(frozen=True, repr=False)
class Structure:
    """It decides the answer's method, so it is looked for first."""

    timeline: Timeline | None
    model: Model  # With any season taken out.
    diagnosis: Diagnosis
    season: Season | None = None
    repeats: Repeats | None = None
    serial: Serial | None = None
    allowance: Allowance = field(default_factory=Allowance)
    estimate: Estimate | None = None  # By that allowance, if finding it took the fit.

    @property
    def sequence(self) -> Sequence | None:
        return self.timeline.sequence if self.timeline else None

    @property
    def found(self) -> tuple[Discovery, ...]:
        return tuple(filter(None, (self.season, self.repeats, self.serial)))


def declared_structure(scene: Scene) -> Structure:
    """For a lesson or a special fit, which see only the two columns and any declared order or subject."""
    model = scene.model
    # Counted rows do not say in what order their observations came.
    timeline = None if model.weight_type == "frequency" else declared_timeline(scene.sample)
    diagnosis = diagnose_any(model, scene.sample.predictor.levels, timeline.sequence if timeline else None)
    repeats = find_repeats(scene, model, None, is_curved=False) if scene.config.subject else None
    return Structure(timeline, model, diagnosis, repeats=repeats)


def find_structure(scene: Scene) -> Structure:
    """The season first. Then units, whose clusters cover any drift within them, or else serial correlation."""
    timeline = find_timeline(scene.sample, scene.others)
    sequence = timeline.sequence if timeline else None
    season = find_season(scene, timeline) if timeline else None
    model = season.rest if season and season.rest else scene.model
    diagnosis = diagnose(model, scene.sample.predictor.levels, sequence)
    allowance = Allowance(sequence.rows, season.cycles) if season and sequence else Allowance()
    structure = Structure(timeline, model, diagnosis, season, allowance=allowance)
    repeats = find_repeats(scene, model, timeline, is_gross(diagnosis.linearity))
    if timeline and (repeats is None or (repeats.column == timeline.column and not scene.config.subject)):
        structure = _with_serial(scene, structure, timeline)  # Stretches of days cover single days too.
    if repeats and not structure.serial:
        clusters = (repeats.codes,) if repeats.crossed is None else (repeats.codes, repeats.crossed)
        allowance = replace(allowance, clusters=clusters, are_units=True, within=repeats.within)
        diagnosis = in_clusters(diagnosis, model, repeats.correlation, repeats.design_effect)
        return replace(structure, diagnosis=diagnosis, repeats=repeats, allowance=allowance)
    return structure


def _with_serial(scene: Scene, structure: Structure, timeline: Timeline) -> Structure:
    model, diagnosis, series = structure.model, structure.diagnosis, series_in(scene, structure.model, timeline)
    if series and series.by:
        diagnosis = diagnose(model, scene.sample.predictor.levels, series.sequence)
    in_order = diagnosis.independence
    if in_order is None or (serial := find_serial(scene, model, timeline, series, in_order)) is None:
        return structure
    if _is_one_spell(scene, structure, timeline):
        in_order = replace(in_order, reason="explained", detail=("outlier_group",), allowing_for=())
        return replace(structure, diagnosis=replace(diagnosis, independence=in_order))
    allowance, estimate = allowing_for_serial(structure.allowance, serial, scene, timeline)
    season = structure.season and structure.season.as_in(estimate, timeline.sequence.rows)
    return replace(structure, diagnosis=diagnosis, season=season, serial=serial, allowance=allowance, estimate=estimate)


def _is_one_spell(scene: Scene, structure: Structure, timeline: Timeline) -> bool:
    """Whether the residuals run together only because some neighbouring rows are outliers."""
    found = not structure.season and masked_rows(scene.model, structure.diagnosis.linearity, scene.config.cooks_cutoff)
    if not found or (sequence := sequence_of(timeline.values[~found[0]])) is None:
        return False
    in_order = diagnose(found[1], (), sequence).independence
    return in_order is not None and in_order.verdict != "not_met"
