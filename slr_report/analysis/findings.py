"""Everything that the report says about one sample, computed once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from slr_report.analysis import confounding, describe, inference, influence, interpretation, prediction
from slr_report.analysis.answer import Answer, choose_answer
from slr_report.analysis.assumptions.judgement import judge_assumptions
from slr_report.analysis.assumptions.spread import Contrast, contrast_of
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.formal_tests import FormalTests, formal_tests
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.refusals import refuse_unanswerable
from slr_report.analysis.robustness import Refit, Robustness, refit, try_other_fits
from slr_report.analysis.serial import Sequence
from slr_report.analysis.subsample import SHAPE_ROWS
from slr_report.analysis.trust import ROWS_FOR_NORMAL_SLOPE, Trust, rate_trust
from slr_report.config.settings import Config
from slr_report.data.sample import Sample

Strength = Literal["negligible", "weak", "moderate", "strong", "very strong"]
STRENGTHS: dict[Strength, float] = {"very strong": 0.9, "strong": 0.7, "moderate": 0.4, "weak": 0.1, "negligible": 0}
LITTLE_EXPLAINED, NEXT_TO_NOTHING_EXPLAINED = 0.05, 0.001


def find(sample: Sample, config: Config) -> "Findings":
    """Fit the line, judge it, and choose the answer."""
    response, predictor = sample.response, sample.predictor
    model = fit_model(predictor.to_model(sample.x), response.to_model(sample.y), len(predictor.levels))
    refuse_unanswerable(sample, model, config)
    x, test = describe.summarise(sample.x), inference.main_test(model, config)
    wording = interpretation.Wording(response, *interpretation.steps(sample, x, config))

    judgement = judge_assumptions(sample, model, config.study)
    outliers = influence.find_outliers(sample, model, config.outlier_cutoff)
    influential = influence.find_influential(sample, model, config.cooks_cutoff)
    without = refit(model, influential, outliers, wording, config)
    robustness = try_other_fits(model, test, influential.count, without, config)
    shared_trend = confounding.shared_trend(sample, model)
    answer = choose_answer(model, config, judgement.checks["equal_variance"], wording)
    groups = describe.summarise_groups(sample)
    cases = sample.cases or prediction.default_cases(sample, x)
    return Findings(
        config=config.without_source(),
        sample=sample,
        model=model,
        wording=wording,
        answer=answer,
        x=x,
        y=describe.summarise(sample.y),
        groups=groups,
        coefficients=inference.coefficient_table(model, predictor, config.confidence),
        fit=inference.summarise_fit(model),
        test=test,
        effect=wording.effect(test),
        intercept=interpretation.interpret_intercept(sample, model, x, config),
        sequence=judgement.sequence,
        tests=formal_tests(model, judgement.sequence),
        assumptions=judgement.checks,
        wild_rows=judgement.wild_rows,
        helpful_logs=judgement.helpful_logs,
        shared_trend=shared_trend,
        outliers=outliers,
        chance=influence.outliers_by_chance(model, config.outlier_cutoff, outliers.count),
        influential=influential,
        refit=without,
        robustness=robustness,
        trust=rate_trust(sample, groups, judgement.checks, answer, robustness, bool(shared_trend)),
        predictions=prediction.predict(sample, model, cases, config.confidence),
    )


@dataclass(frozen=True)
class Findings:
    """`answer` is what the report concludes. `coefficients`, `fit`, `test` and `effect` are the textbook's."""

    config: Config
    sample: Sample
    model: Model
    wording: interpretation.Wording
    answer: Answer
    x: describe.Summary
    y: describe.Summary
    groups: tuple[describe.Summary, ...]
    coefficients: tuple[inference.Coefficient, ...]
    fit: inference.Fit
    test: inference.Test
    effect: interpretation.Effect | None  # None with three or more groups.
    intercept: interpretation.Intercept
    sequence: Sequence | None
    tests: FormalTests
    assumptions: Mapping[str, Check]
    wild_rows: tuple[influence.Row, ...]  # Far beyond what normal errors would give.
    helpful_logs: tuple[str, ...]
    shared_trend: str | None  # The column over which x and y both trend.
    outliers: influence.Flagged
    chance: influence.Chance
    influential: influence.Flagged
    refit: Refit | None
    robustness: Robustness
    trust: Trust
    predictions: tuple[prediction.Prediction, ...]

    # The other columns, which are looked at only for a document.

    @cached_property
    def dictionary(self) -> tuple[describe.Entry, ...]:
        return describe.data_dictionary(self.sample)

    @cached_property
    def correlations(self) -> describe.Correlations | None:
        return describe.correlate(self.sample, self.model, self.dictionary)

    @property
    def confounder(self) -> str | None:
        return confounding.confounder(self.sample, self.correlations)

    @property
    def time_column(self) -> str | None:
        """A column that could serve as the order, where none is declared."""
        calendar = self.sample.calendar
        return calendar.name if calendar else None

    # The relationship.

    @property
    def causal(self) -> bool:
        """Whether causal words may be used. Nobody assigns time at random."""
        return self.config.study.design == "experiment" and not self.sample.predictor.is_time

    @property
    def may_pass_for_cause(self) -> bool:
        """Whether a reader should be told that an association is all that has been found."""
        return self.answer.standing == "established" and not (self.causal or self.sample.predictor.is_time)

    @property
    def speaks_for_population(self) -> bool:
        return self.config.study.sampling in ("random", "census")

    @property
    def strength(self) -> Strength:
        return next(name for name, least in STRENGTHS.items() if self.fit.r_squared**0.5 >= least)

    @property
    def explains_little(self) -> bool:
        return self.fit.r_squared < LITTLE_EXPLAINED

    @property
    def explains_next_to_nothing(self) -> bool:
        return self.fit.r_squared < NEXT_TO_NOTHING_EXPLAINED

    @property
    def typical_error(self) -> float:
        """In the response's units, or as a factor if it is logged."""
        return float(self.sample.response.from_model(self.fit.sigma))

    @cached_property
    def model_summaries(self) -> tuple[describe.Summary, describe.Summary]:
        """Of x and y, after any logarithms."""
        x, y = self.sample.predictor, self.sample.response
        return (
            describe.summarise(self.model.x) if x.logged else self.x,
            describe.summarise(self.model.y) if y.logged else self.y,
        )

    def per_step(self, slope: float | None) -> float:
        """Any slope, such as another run's, in the terms of this one's effect. NaN if there is none."""
        return np.nan if slope is None else interpretation.in_context(slope, self.wording.step, self.sample.response)

    # The textbook's tests.

    @property
    def interval_critical_t(self) -> float:
        return inference.critical_t(self.config.confidence, self.model.df)

    @property
    def test_critical_t(self) -> float:
        tails = 2 if self.config.alternative == "two-sided" else 1
        return inference.critical_t(1 - 2 * self.config.alpha / tails, self.model.df)

    @property
    def better_than_mean(self) -> bool:
        """The F test's decision."""
        return self.fit.f_p_value < self.config.alpha

    @property
    def opposed(self) -> bool:
        """Whether a one-sided test missed a clear slope by looking the other way."""
        other_way = (self.config.alternative, self.test.side) in (("greater", "negative"), ("less", "positive"))
        return other_way and self._interval_excludes_null and not self.config.null_slope

    @property
    def interval_disagrees(self) -> bool:
        """With the test, about the null value."""
        return self._interval_excludes_null != self.test.rejected

    @property
    def _interval_excludes_null(self) -> bool:
        return not self.coefficients[1].conf_low <= self.config.null_slope <= self.coefficients[1].conf_high

    # Groups.

    @property
    def lone_groups(self) -> int:
        return describe.count_lone(self.groups)

    @property
    def largest_difference(self) -> tuple[int, interpretation.Effect]:
        """From the reference group: which level, and how much."""
        level = max(range(1, len(self.coefficients)), key=lambda place: abs(self.coefficients[place].estimate))
        term = self.coefficients[level]
        test = inference.slope_test(term.estimate, term.std_error, self.model.df, self.config)
        return level, interpretation.effect_of(test, self.wording.step, self.sample.response)

    @cached_property
    def extreme_groups(self) -> tuple[prediction.Prediction, prediction.Prediction]:
        cases = prediction.default_cases(self.sample, self.x)
        means = prediction.predict(self.sample, self.model, cases, self.config.confidence)
        ordered = sorted(means, key=lambda mean: mean.fit)
        return ordered[0], ordered[-1]

    # Assumptions, unusual rows and predictions.

    @property
    def subsampled(self) -> bool:
        return self.model.n > SHAPE_ROWS

    @property
    def slope_is_near_normal(self) -> bool:
        return self.model.n >= ROWS_FOR_NORMAL_SLOPE

    @property
    def spread_contrast(self) -> Contrast | None:
        return contrast_of(self.assumptions["equal_variance"])

    @property
    def standing_apart(self) -> tuple[influence.Row, ...]:
        """The rows that a reader of the scatter plot should know of: those that move the fit, or lie far out."""
        moving = {"one_row", "fragile", "influential"} & set(self.trust.line.concerns)
        wild = self.wild_rows if self.assumptions["normality"].verdict == "not_met" else ()
        return self.influential.rows if moving else wild

    @property
    def worked_prediction(self) -> prediction.Prediction:
        if not self.sample.cases:
            return self.predictions[len(self.predictions) // 2]
        return min(self.predictions, key=lambda found: found.is_doubtful)
