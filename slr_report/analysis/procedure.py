"""The analysis of one sample, step by step."""

from slr_report.analysis import describe, inference, influence, interpretation, prediction
from slr_report.analysis.answer import choose_answer
from slr_report.analysis.assumptions.judgement import judge_assumptions
from slr_report.analysis.by_group import fit_groups
from slr_report.analysis.calibration import calibrate
from slr_report.analysis.discoveries import search
from slr_report.analysis.discoveries.outlier_group import OutlierGroup
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.structure import declared_structure, find_structure
from slr_report.analysis.findings import Findings
from slr_report.analysis.formal_tests import formal_tests
from slr_report.analysis.model import fit_model
from slr_report.analysis.outlook import Outlook
from slr_report.analysis.refusals import refuse_unanswerable, refuse_unsuitable
from slr_report.analysis.robustness import Omitted, refit, try_other_fits
from slr_report.config.settings import Config
from slr_report.data.sample import Sample


def find(sample: Sample, config: Config, as_lesson: bool = False) -> Findings:
    """Fit the line, search the file, and choose the answer. A lesson keeps to two columns and the textbook."""
    response, predictor = sample.response, sample.predictor
    config = config.for_a_class().model_copy(update={"method": "textbook"}) if as_lesson else config
    refuse_unsuitable(sample, config)
    across, up = predictor.to_model(sample.x), response.to_model(sample.y)
    model = fit_model(across, up, len(predictor.levels), sample.weights, not config.intercept)
    refuse_unanswerable(sample, model, config)
    x, test = describe.summarise(sample.x, sample.weights), inference.main_test(model, config)
    wording = interpretation.Wording(response, *interpretation.steps(sample, x, config))

    # The searches compare ordinary fits, so their slopes would not be a weighted one's, or that through zero.
    scene, searches = Scene(sample, model, config), model.is_ordinary and not as_lesson
    structure = find_structure(scene) if searches else declared_structure(scene)
    answer = choose_answer(model, config, wording, structure, may_dispute=not as_lesson)
    survey = search.survey(scene, structure, answer) if searches else search.plain_survey(scene, structure)
    checks = judge_assumptions(sample, structure, survey.diagnosis, config.study)

    outliers = influence.find_outliers(sample, model, config.outlier_cutoff)
    influential = influence.find_influential(sample, model, config.cooks_cutoff)
    suspects: dict[Omitted, influence.Flagged] = {"influential": influential}
    if answer.allowance.is_plain:  # Otherwise a large residual may be only a season's or a unit's own level.
        suspects["outliers"] = outliers
    if group := next((one for one in survey.discoveries if isinstance(one, OutlierGroup)), None):
        suspects = {"group": group.flagged}
    without = refit(model, suspects, answer.allowance, wording, config)
    discovered = {str(one.kind): one for one in survey.discoveries}
    outlook = Outlook(sample, model, config.without_source(), structure, answer, checks, discovered)
    cases = prediction.cases_for(sample, x, config, outlook)
    return Findings(
        config=outlook.config,
        sample=sample,
        model=model,
        wording=wording,
        answer=answer,
        searched=searches,
        discoveries=survey.discoveries,
        confounder=survey.confounder,
        mixture=survey.mixture,
        logs=survey.logs,
        x=x,
        y=describe.summarise(sample.y, sample.weights),
        groups=describe.summarise_groups(sample),
        coefficients=inference.coefficient_table(model, predictor, config.confidence),
        fit=inference.summarise_fit(model),
        test=test,
        effect=wording.effect(test),
        intercept=interpretation.interpret_intercept(sample, model, x, config),
        timeline=structure.timeline,
        tests=formal_tests(model, structure.sequence),
        assumptions=checks,
        wild_rows=tuple(influence.describe_row(sample, model, int(place)) for place in survey.diagnosis.wild_rows),
        outliers=outliers,
        chance=influence.outliers_by_chance(model, config.outlier_cutoff, outliers),
        influential=influential,
        refit=without,
        robustness=try_other_fits(model, answer, influential.count, without, config),
        outlook=outlook,
        predictions=prediction.predict(sample, model, cases, config.confidence, None if as_lesson else outlook),
        calibration=calibrate(sample, model, config) if config.calibrates else None,
        by_group=fit_groups(sample, model, structure.allowance, config) if config.group else None,
    )
