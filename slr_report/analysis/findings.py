"""Everything that the report says about one sample, each part computed once. `procedure.find` makes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from slr_report.analysis import describe, inference, influence, interpretation, prediction
from slr_report.analysis.answer import Answer
from slr_report.analysis.association import Association, association_of, spread_ratios
from slr_report.analysis.assumptions.spread import UNSETTLED_RATIO, Contrast, contrast_of
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.by_group import ByGroup
from slr_report.analysis.calibration import Calibration, lacks_only_x
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.discoveries.logs import Advice
from slr_report.analysis.discoveries.lurking import Adjusted
from slr_report.analysis.formal_tests import FormalTests
from slr_report.analysis.model import Model, refit_without, with_intercept
from slr_report.analysis.outlook import Outlook
from slr_report.analysis.robustness import Refit, Robustness
from slr_report.analysis.serial import Sequence
from slr_report.analysis.shared_trend import share_a_trend
from slr_report.analysis.subsample import SHAPE_ROWS
from slr_report.analysis.timeline import Timeline
from slr_report.analysis.trust import NOTABLY_WIDER, ROWS_FOR_NORMAL_SLOPE, Trust, rate_trust
from slr_report.config.settings import Config
from slr_report.data.calendar import is_named_as_time
from slr_report.data.sample import Sample

Strength = Literal["negligible", "weak", "moderate", "strong", "very strong"]
STRENGTHS: dict[Strength, float] = {"very strong": 0.9, "strong": 0.7, "moderate": 0.4, "weak": 0.1, "negligible": 0}
MOST_TOLD = 3
PLAIN_RANKS = 3.5  # Spearman's correlation, in its standard errors.
LITTLE_EXPLAINED, NEXT_TO_NOTHING_EXPLAINED = 0.05, 0.001


@dataclass(frozen=True)
class Findings:
    """`answer` is what the report concludes. `coefficients`, `fit`, `test` and `effect` are the textbook's."""

    config: Config
    sample: Sample
    model: Model
    wording: interpretation.Wording
    answer: Answer
    searched: bool  # Whether the other columns were looked at.
    discoveries: tuple[Discovery, ...]  # Gravest first.
    confounder: Adjusted | None  # A column that shrinks the slope.
    mixture: Adjusted | None  # Groups that account for the plot's pattern, without reversing the slope.
    logs: Advice
    x: describe.Summary
    y: describe.Summary
    groups: tuple[describe.Summary, ...]
    coefficients: tuple[inference.Coefficient, ...]
    fit: inference.Fit
    test: inference.Test
    effect: interpretation.Effect | None  # None with three or more groups.
    intercept: interpretation.Intercept
    timeline: Timeline | None
    tests: FormalTests
    assumptions: Mapping[str, Check]
    wild_rows: tuple[influence.Row, ...]  # Far beyond what normal errors would give.
    outliers: influence.Flagged
    chance: influence.Chance
    influential: influence.Flagged
    refit: Refit | None
    robustness: Robustness
    outlook: Outlook
    predictions: tuple[prediction.Prediction, ...]
    calibration: Calibration | None
    by_group: ByGroup | None

    @cached_property
    def trust(self) -> Trust:
        return rate_trust(self)

    @cached_property
    def discovered(self) -> Mapping[str, Discovery]:
        """The discoveries, by kind."""
        return self.outlook.discovered

    @property
    def told(self) -> tuple[Discovery, ...]:
        """Those for which the summary has room."""
        return self.discoveries[:MOST_TOLD]

    @property
    def pictured(self) -> Discovery | None:
        """The first that a figure can show."""
        return next((one for one in self.told if one.has_picture), None)

    @property
    def line(self) -> interpretation.Line:
        """The least-squares line."""
        intercept, slope = (term.estimate for term in self.coefficients[:2])
        return interpretation.line_of(intercept, slope, self.sample.predictor, self.x, self.wording.step)

    @property
    def answer_line(self) -> interpretation.Line:
        intercept, slope = self.answer.estimate.intercept, self.answer.test.estimate or 0
        return interpretation.line_of(intercept, slope, self.sample.predictor, self.x, self.wording.step)

    # The other columns.

    @property
    def unsearched(self) -> int:
        """How many were past the budget."""
        return self.sample.dataset.unsearched

    @cached_property
    def dictionary(self) -> tuple[describe.Entry, ...]:
        return describe.data_dictionary(self.sample)

    @cached_property
    def correlations(self) -> describe.Correlations | None:
        return describe.correlate(self.sample, self.model, self.dictionary)

    @property
    def sequence(self) -> Sequence | None:
        return self.timeline.sequence if self.timeline else None

    @property
    def shows_order(self) -> bool:
        """Whether the residuals in order earn a figure. An idle column of dates does not."""
        in_time = self.sample.order or self.sample.predictor.is_time or {"season", "serial"} & set(self.discovered)
        return bool(self.timeline and in_time)

    @cached_property
    def shared_trend(self) -> str | None:
        """The column over which x and y both trend, unless the answer allows for that."""
        unmended = self.timeline and not self.answer.has_trend
        return (
            self.timeline.column
            if unmended and self.timeline and share_a_trend(self.sample, self.model, self.timeline)
            else None
        )

    # The relationship.

    @property
    def causal(self) -> bool:
        """Whether causal words may be used. Nobody assigns time at random."""
        return self.config.study.design == "experiment" and not self.sample.predictor.is_time

    @property
    def may_pass_for_cause(self) -> bool:
        """Whether a reader should be told that an association is all that has been found."""
        is_time = self.sample.predictor.is_time or is_named_as_time(self.sample.predictor.name)
        is_made = self.config.calibrates or "arithmetic" in self.discovered
        return self.answer.standing == "established" and not (self.causal or is_time or is_made)

    @property
    def agrees_with_r(self) -> bool:
        """Whether the answer's slope has the sign of the correlation."""
        return (self.answer.test.estimate or 0) * self.coefficients[1].estimate >= 0

    @cached_property
    def association(self) -> Association:
        is_independent = self.assumptions["independence"].verdict != "not_met"
        return association_of(self.model, self.fit.r, self.config.confidence, is_independent)

    @property
    def only_ranks_agree(self) -> bool:
        """Whether a robust interval spans zero for want of rows far out in x, though the two plainly rise together."""
        if self.answer.method != "robust" or self.answer.standing != "open" or self.sample.predictor.levels:
            return False
        rho = (self.association.spearman or 0) * np.sign(self.coefficients[1].estimate)
        return bool(self.test.rejected and rho > max(STRENGTHS["moderate"], PLAIN_RANKS / self.model.size**0.5))

    @cached_property
    def _spread_ratios(self) -> list[float]:
        return spread_ratios(self.model)

    def standardized(self, slope: float, term: int = 1) -> float:
        """In standard deviations of the response, for one of the term's column."""
        return slope * self._spread_ratios[term - 1]

    @property
    def free_intercept(self) -> inference.Coefficient:
        """What a line through zero leaves out."""
        return inference.coefficient_table(with_intercept(self.model), self.sample.predictor, self.config.confidence)[0]

    @property
    def speaks_for_population(self) -> bool:
        return self.config.study.sampling in ("random", "census")

    @property
    def strength(self) -> Strength:
        return next(name for name, least in STRENGTHS.items() if abs(self.fit.r or self.fit.r_squared**0.5) >= least)

    @property
    def explains_little(self) -> bool:
        return self.fit.r_squared < LITTLE_EXPLAINED

    @property
    def explains_next_to_nothing(self) -> bool:
        return self.fit.r_squared < NEXT_TO_NOTHING_EXPLAINED

    @property
    def typical_error(self) -> float:
        """In the response's units, or as a factor if it is logged."""
        return float(self.sample.response.from_model(self.model.typical_sigma))

    @property
    def seasonal_error(self) -> float | None:
        """The same, once the season is allowed for, if the answer does that and misses by less."""
        estimate = self.answer.estimate
        helps = estimate.season_effects and estimate.sigma < self.model.sigma
        return float(self.sample.response.from_model(estimate.sigma)) if helps else None

    @cached_property
    def model_summaries(self) -> tuple[describe.Summary, describe.Summary]:
        """Of x and y, after any logarithms."""
        x, y = self.sample.predictor, self.sample.response
        return (
            describe.summarise(self.model.x, self.sample.weights) if x.logged else self.x,
            describe.summarise(self.model.y, self.sample.weights) if y.logged else self.y,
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
        test, effect = self.answer.test, self.answer.effect
        other_way = (self.config.alternative, test.side) in (("greater", "negative"), ("less", "positive"))
        return other_way and effect is not None and not (effect.spans_zero or self.config.null_slope)

    @property
    def interval_disagrees(self) -> bool:
        """With the test, about the null value."""
        slope = self.coefficients[1]
        return (slope.conf_low <= self.config.null_slope <= slope.conf_high) == self.test.rejected

    @property
    def least_absolute_line(self) -> tuple[float, float] | None:
        """Its intercept and slope, where it could be fitted."""
        trial = self.robustness.trial("least_absolute")
        if not (trial and trial.test and trial.test.estimate is not None) or self.sample.predictor.levels:
            return None
        return float(np.median(self.model.y - trial.test.estimate * self.model.x)), trial.test.estimate

    # Groups.

    @property
    def lone_groups(self) -> int:
        return describe.count_lone(self.groups)

    @property
    def far_apart_spreads(self) -> tuple[float, float] | None:
        """The groups' least and greatest standard deviations, if a reader would never call them alike."""
        sds = [group.sd for group in self.groups if group.sd is not None and group.n > 2]
        unlike = sds and max(sds) >= UNSETTLED_RATIO * min(sds) and not self.sample.response.logged
        return (min(sds), max(sds)) if unlike else None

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
        return self.model.size > SHAPE_ROWS

    @property
    def slope_is_near_normal(self) -> bool:
        return self.model.size >= ROWS_FOR_NORMAL_SLOPE

    @property
    def spread_contrast(self) -> Contrast | None:
        return contrast_of(self.assumptions["equal_variance"])

    @property
    def standing_apart(self) -> tuple[influence.Row, ...]:
        """The rows that a reader of the scatter plot should know of: those that move the fit, or lie far out."""
        if "outlier_group" in self.discovered:
            return self.discovered["outlier_group"].rows
        if {"one_row", "fragile", "influential"} & set(self.trust.line.concerns):
            return self.influential.rows
        is_wild = (
            self.assumptions["normality"].reason == "wild_rows" and self.assumptions["normality"].verdict == "not_met"
        )
        return self.wild_rows if is_wild and self.wild_rows_matter else ()

    @property
    def wild_rows_matter(self) -> bool:
        return self.widening_by_wild_rows >= NOTABLY_WIDER

    @cached_property
    def widening_by_wild_rows(self) -> float:
        """The typical error with them, over that without."""
        places = np.array([row.position for row in self.wild_rows], dtype=np.intp)
        without = (
            refit_without(self.model, np.isin(np.arange(self.model.n), places, kind="table")) if len(places) else None
        )
        return self.model.sigma / max(without.sigma, 1e-9 * self.model.sigma) if without else 1.0

    @property
    def worked_prediction(self) -> prediction.Prediction:
        if not (self.sample.cases or self.predictions[0].extrapolation):
            return self.predictions[len(self.predictions) // 2]
        return min(self.predictions, key=lambda found: found.is_doubtful)

    @cached_property
    def forecasts(self) -> tuple[prediction.Prediction, ...]:
        return tuple(one for one in self.predictions if self.outlook.is_series and one.case.x > self.x.maximum)

    @property
    def only_forecasts(self) -> bool:
        """Whether every case is a forecast that rests on more than the line."""
        return len(self.forecasts) == len(self.predictions) and self.outlook.forecaster is not None

    @property
    def advises_ranges(self) -> bool:
        """Whether the report has better to offer than the textbook's prediction interval."""
        return bool(self.outlook.follows or (self.forecasts and self.outlook.forecaster))

    @property
    def unknowns_unasked(self) -> int:
        """The rows with a reading and no x, where the line is close enough to tell them theirs."""
        is_curve = self.strength == "very strong" and not (self.sample.predictor.levels or self.config.calibration)
        return int(lacks_only_x(self.sample).sum()) if is_curve and self.sample.counts.missing else 0
