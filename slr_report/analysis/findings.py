"""Everything that the report says about one sample, computed once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from slr_report.analysis import describe, inference, influence, interpretation, prediction
from slr_report.analysis.assumptions.diagnosis import diagnose
from slr_report.analysis.assumptions.independence import check_design, check_sampling
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.formal_tests import FormalTests, formal_tests
from slr_report.analysis.model import Model, fit_model, refit_without
from slr_report.analysis.remedies import helpful_logs
from slr_report.analysis.robustness import Robustness, try_other_fits
from slr_report.analysis.serial import Sequence, as_numbers, sequence_of
from slr_report.analysis.subsample import SHAPE_ROWS, subsample
from slr_report.analysis.trust import ROWS_FOR_NORMAL_SLOPE, Circumstances, Trust, rate_trust
from slr_report.config.settings import Config
from slr_report.data.sample import Sample
from slr_report.errors import ConfigError, DataError, quoted

Standing = Literal["established", "open", "disputed"]
Strength = Literal["negligible", "weak", "moderate", "strong", "very strong"]
STRENGTHS: dict[Strength, float] = {"very strong": 0.9, "strong": 0.7, "moderate": 0.4, "weak": 0.1, "negligible": 0}
SHARED_TREND = 0.6
LITTLE_EXPLAINED = 0.05


@dataclass(frozen=True)
class Refit:
    """The fit without the influential rows or, where there are none, without the outliers."""

    omitted: Literal["influential", "outliers"]
    model: Model
    test: inference.Test
    effect: interpretation.Effect | None


@dataclass(frozen=True)
class Findings:
    config: Config
    sample: Sample
    model: Model
    x: describe.Summary
    y: describe.Summary
    groups: tuple[describe.Summary, ...]
    coefficients: tuple[inference.Coefficient, ...]
    fit: inference.Fit
    strength: Strength
    test: inference.Test
    better_than_mean: bool  # The F test's decision.
    standing: Standing  # Whether the response may be said to change with the predictor.
    opposed: bool  # A one-sided test missed a clear slope by looking the other way.
    interval_disagrees: bool  # With the test, about the null value.
    largest_difference: tuple[int, interpretation.Effect]  # From the reference group: which level, and how much.
    effect: interpretation.Effect | None  # None with three or more groups.
    robust_effect: interpretation.Effect | None  # Set when the spread is unequal.
    telling_effect: interpretation.Effect | None
    intercept: interpretation.Intercept
    sequence: Sequence | None
    tests: FormalTests
    assumptions: Mapping[str, Check]
    wild_rows: tuple[influence.Row, ...]
    helpful_logs: tuple[str, ...]
    shared_trend: str | None  # The column over which x and y both trend.
    subsampled: bool
    outliers: influence.Flagged
    chance: influence.Chance
    influential: influence.Flagged
    refit: Refit | None
    robustness: Robustness
    trust: Trust
    predictions: tuple[prediction.Prediction, ...]

    @property
    def typical_error(self) -> float:
        """In the response's units, or as a factor if it is logged."""
        return float(self.sample.response.from_model(self.fit.sigma))

    @property
    def explains_little(self) -> bool:
        return self.fit.r_squared < LITTLE_EXPLAINED

    @property
    def arguable(self) -> tuple[str, ...]:
        """The assumptions on which a student, reading the raw output, could fairly reach another verdict."""
        printed = {"linearity": None, "normality": self.tests.shapiro_wilk, "equal_variance": self.tests.breusch_pagan}
        return tuple(
            name
            for name, test in printed.items()
            if (check := self.assumptions[name]).verdict in ("doubtful", "unknown")
            or check.allowing_for
            or (test and (test.p_value < self.config.alpha) != check.in_question)
        )

    @property
    def lone_groups(self) -> int:
        return sum(group.n == 1 for group in self.groups)

    @property
    def apart(self) -> tuple[influence.Row, ...]:
        """The rows that a reader of the scatter plot should know of: those that move the fit, or lie far out."""
        moving = {"one_row", "fragile", "influential"} & set(self.trust.line.concerns)
        wild = self.wild_rows if self.assumptions["normality"].verdict == "not_met" else ()
        return self.influential.rows if moving else wild

    @property
    def slope_is_near_normal(self) -> bool:
        return self.model.n >= ROWS_FOR_NORMAL_SLOPE

    @property
    def time_column(self) -> str | None:
        """A column that could serve as the order, where none is declared."""
        calendar = self.sample.calendar
        return calendar.name if calendar else None

    @property
    def worked_prediction(self) -> prediction.Prediction:
        if not self.sample.cases:
            return self.predictions[len(self.predictions) // 2]
        return min(self.predictions, key=lambda found: found.is_doubtful)

    def per_step(self, slope: float | None) -> float:
        """Another run's slope, in the terms of this one's effect. NaN if there is none."""
        step = self.largest_difference[1].step
        return np.nan if slope is None else interpretation.in_context(slope, step, self.sample.response)

    @cached_property
    def extreme_groups(self) -> tuple[prediction.Prediction, prediction.Prediction]:
        cases = prediction.default_cases(self.sample, self.x)
        means = sorted(
            prediction.predict(self.sample, self.model, cases, self.config.confidence), key=lambda mean: mean.fit
        )
        return means[0], means[-1]


def find(sample: Sample, config: Config) -> Findings:
    response, predictor = sample.response, sample.predictor
    model = fit_model(predictor.to_model(sample.x), response.to_model(sample.y), len(predictor.levels))
    _refuse_unanswerable(sample, model, config)
    x, y = describe.summarise(sample.x), describe.summarise(sample.y)
    fit, test = inference.summarise_fit(model), inference.main_test(model, config)

    order = sample.order
    sequence = sequence_of(as_numbers(order)) if order else None
    diagnosis = diagnose(model, predictor.levels, sequence)
    binary = bool(((sample.y == y.minimum) | (sample.y == y.maximum)).all()) and model.n > 4
    checks = {
        "random_sample": check_sampling(config.study),
        "independence": diagnosis.independence or check_design(config.study, _repeated_labels(sample), bool(order)),
        "linearity": diagnosis.linearity,
        "normality": Check("not_met", "binary") if binary else diagnosis.normality,
        "equal_variance": diagnosis.equal_variance,
    }
    outliers = influence.find_outliers(sample, model, config.outlier_cutoff)
    influential = influence.find_influential(sample, model, config.cooks_cutoff)
    omitted = influential if influential.count else outliers
    without = refit_without(model, omitted.mask) if omitted.count else None
    robustness = try_other_fits(model, test, influential.count, without, config)
    shared_trend = _shared_trend(sample, model)

    step, telling_step = interpretation.steps(sample, x, config)

    def effect(of: inference.Test | None, per: interpretation.Step | None = step) -> interpretation.Effect | None:
        return interpretation.effect_of(of, per, response) if of and per and of.estimate is not None else None

    robust = robustness.trials[1].test if checks["equal_variance"].verdict == "not_met" else None
    refit = None
    if without:
        refit_test = inference.main_test(without, config)
        refit = Refit("influential" if influential.count else "outliers", without, refit_test, effect(refit_test))
    coefficients = inference.coefficient_table(model, predictor, config.confidence)
    furthest = max(range(1, len(coefficients)), key=lambda term: abs(coefficients[term].estimate))
    difference = inference.slope_test(
        coefficients[furthest].estimate, coefficients[furthest].std_error, model.df, config
    )
    excludes_null = not coefficients[1].conf_low <= config.null_slope <= coefficients[1].conf_high
    opposed = (config.alternative, test.side) in (("greater", "negative"), ("less", "positive"))
    groups = describe.summarise_groups(sample)
    circumstances = Circumstances(
        model.n, bool(shared_trend), binary, predictor.is_year and not order, any(group.n == 1 for group in groups)
    )
    return Findings(
        config=config.without_source(),
        sample=sample,
        model=model,
        x=x,
        y=y,
        groups=groups,
        coefficients=coefficients,
        fit=fit,
        strength=next(name for name, least in STRENGTHS.items() if fit.r_squared**0.5 >= least),
        test=test,
        better_than_mean=fit.f_p_value < config.alpha,
        standing=_standing(model, config, robust is not None),
        opposed=opposed and excludes_null and not config.null_slope,
        interval_disagrees=excludes_null != test.rejected,
        largest_difference=(furthest, interpretation.effect_of(difference, step, response)),
        effect=effect(test),
        robust_effect=effect(robust),
        telling_effect=effect(robust or test, telling_step),
        intercept=interpretation.interpret_intercept(sample, model, x, config),
        sequence=sequence,
        tests=formal_tests(model, sequence),
        assumptions=checks,
        wild_rows=tuple(influence.describe_row(sample, model, int(position)) for position in diagnosis.wild_rows),
        helpful_logs=() if binary else helpful_logs(sample, diagnosis),
        shared_trend=shared_trend,
        subsampled=model.n > SHAPE_ROWS,
        outliers=outliers,
        chance=influence.outliers_by_chance(model, config.outlier_cutoff, outliers.count),
        influential=influential,
        refit=refit,
        robustness=robustness,
        trust=rate_trust(checks, robustness, circumstances),
        predictions=prediction.predict(
            sample, model, sample.cases or prediction.default_cases(sample, x), config.confidence
        ),
    )


def _refuse_unanswerable(sample: Sample, model: Model, config: Config) -> None:
    x, y = sample.predictor, sample.response
    if len(x.levels) > 2 and (config.null_slope or config.alternative != "two-sided"):
        raise ConfigError(
            f"alternative and null_slope need a single slope, but {quoted(x.name)} has {len(x.levels)} levels. "
            "Remove them, or filter to two levels."
        )
    if model.is_exact:
        intercept, slope = model.coefficients[:2]
        intercept = 0 if abs(intercept) < 1e-9 * np.abs(model.y).max() else intercept
        form = (
            "one value in each group"
            if x.levels
            else f"a perfect fit, with intercept {intercept:.10g} and slope {slope:.10g}"
        )
        raise DataError(
            f"{quoted(y.name)} is determined exactly by {quoted(x.name)} ({form}). With no scatter there is nothing to "
            "test and no error to estimate. One column was probably calculated from the other: choose another pair."
        )


def _standing(model: Model, config: Config, unequal_spread: bool) -> Standing:
    """Follows the configured test when that is against zero, and a two-sided test against zero otherwise."""
    if config.null_slope:
        config = config.model_copy(update={"null_slope": 0, "alternative": "two-sided"})
    rejected = inference.main_test(model, config).rejected
    if unequal_spread and inference.main_test(model, config, model.robust_covariance).rejected != rejected:
        return "disputed"
    return "established" if rejected else "open"


def _repeated_labels(sample: Sample) -> int:
    labels = sample.role("row_label")
    return 0 if labels is None else int((labels.values.value_counts() > 1).sum())


def _shared_trend(sample: Sample, model: Model) -> str | None:
    time = sample.order or sample.calendar
    predictor = sample.predictor
    if (
        time is None
        or time.name in (predictor.name, sample.response.name)
        or predictor.kind != "number"
        or predictor.is_year
    ):
        return None
    rows = subsample(model.n)
    values = np.array([as_numbers(time)[rows], model.x[rows], model.y[rows]])
    values = values[:, np.isfinite(values[0])]
    if values.shape[1] < 8 or not np.ptp(values, axis=1).all():
        return None
    with_time = np.abs(np.corrcoef(values)[0, 1:])
    # A predictor that is just time under another name has no separate trend to share.
    return time.name if with_time.min() > SHARED_TREND and with_time[0] < 1 - 1e-9 else None
