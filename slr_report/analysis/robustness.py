"""Does the conclusion survive other ways of fitting?"""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import stats
from statsmodels.regression.quantile_regression import QuantReg

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import Answer
from slr_report.analysis.inference import Test, main_test, slope_test
from slr_report.analysis.influence import Flagged
from slr_report.analysis.interpretation import Effect, Wording
from slr_report.analysis.model import Model, refit_without
from slr_report.analysis.subsample import SHAPE_ROWS, subsample
from slr_report.config.settings import Config

Method = Literal["least_squares", "answer", "robust", "without_influential", "without_outliers", "least_absolute"]
Outcome = Literal["holds", "blurs", "shifts", "weakens", "strengthens", "reverses", "undefined", "superseded"]
Omitted = Literal["group", "influential", "outliers"]
LAD_MIN_ROWS, LAD_MOST_STEPS = 8, 500
MOST_ON_THE_LINE, MOST_SHARE_ON_THE_LINE = 4, 0.05
LARGE_SHIFT, NOTICEABLE_SHIFT = 0.2, 0.05


@dataclass(frozen=True)
class Trial:
    method: Method
    test: Test | None  # None where the method cannot be applied to these data.
    outcome: Outcome


@dataclass(frozen=True)
class Robustness:
    trials: tuple[Trial, ...]
    outcome: Outcome  # The gravest of them.
    dissenting: tuple[Method, ...]  # The methods that had that outcome.
    subsampled: bool

    def trial(self, method: Method) -> Trial | None:
        """One method's trial, if it was tried."""
        return next((trial for trial in self.trials if trial.method == method), None)


@dataclass(frozen=True)
class Refit:
    """The fit without a group of rows that mask one another, or else the influential rows, or else the outliers."""

    omitted: Omitted
    rows: Flagged
    model: Model
    test: Test
    effect: Effect | None


def refit(
    model: Model, suspects: Mapping[Omitted, Flagged], allowance: Allowance, wording: Wording, config: Config
) -> Refit | None:
    """By the answer's method. None if no row is flagged, or if too little is left to fit."""
    omitted = next((name for name, rows in suspects.items() if rows.count), None)
    if omitted is None:
        return None
    unwanted, clusters = suspects[omitted].mask, allowance.clusters
    if clusters and np.bincount(clusters[0]).max() == 2:  # Half a pair would only add noise.
        unwanted = np.isin(clusters[0], clusters[0][unwanted])
    if (without := refit_without(model, unwanted)) is None:
        return None
    kept = allowance.keeping(~unwanted)
    test = kept.test(without, config) or main_test(without, config)
    return Refit(omitted, suspects[omitted], without, test, wording.effect(test))


def try_other_fits(model: Model, answer: Answer, influential: int, without: Refit | None, config: Config) -> Robustness:
    """The test by each other method, and the gravest way in which any of them differs from the answer."""
    test, subsampled = answer.test, model.n > SHAPE_ROWS and answer.allowance.is_plain and model.is_ordinary
    tests: dict[Method, Test | None] = {}
    robust = None if model.robust_covariance is None else main_test(model, config, model.robust_covariance)
    if not answer.is_textbook and test != robust:
        tests["answer"] = test
    else:
        tests["robust"] = robust
    if without and without.omitted == "outliers":
        # Trimming the tails flatters any test, so this counts only if it moves the slope.
        tests |= {"without_outliers": without.test} if _is_far(test, without.test) else {}
    elif influential or without:
        tests["without_influential"] = without.test if without else None
    if answer.allowance.is_plain and model.is_ordinary:  # These take the rows to be independent and alike.
        tests["least_absolute"] = (_least_absolute if len(model.parameters) == 2 else _by_ranks)(model, config)
    textbook = main_test(model, config)
    # Robust errors grow with a row's pull, so against them no row would ever seem to move the slope far.
    usual_margin = min(test.margin, textbook.margin) if answer.allowance.is_plain else test.margin
    trials = (
        Trial("least_squares", textbook, "holds" if answer.is_textbook else "superseded"),
        *(
            Trial(method, other, _outcome(test, other, method, usual_margin, subsampled))
            for method, other in tests.items()
        ),
    )
    gravity: tuple[Outcome, ...] = ("reverses", "weakens", "strengthens", "shifts", "blurs", "holds")
    outcome = next(outcome for outcome in gravity if any(trial.outcome == outcome for trial in trials))
    if influential and without is None and not model.design.levels:
        return Robustness(trials, "undefined", ("without_influential",), subsampled)
    return Robustness(trials, outcome, tuple(trial.method for trial in trials if trial.outcome == outcome), subsampled)


def _is_far(test: Test, other: Test) -> bool:
    """Whether a slope has moved by a fifth, and by about a standard error."""
    if test.estimate is None or other.estimate is None:
        return False
    return abs(other.estimate - test.estimate) > max(LARGE_SHIFT * abs(test.estimate), test.margin / 2)


def _outcome(test: Test, other: Test | None, method: Method, usual_margin: float, subsampled: bool) -> Outcome:
    """Least absolute deviations is less precise, so its losing significance alone says little."""
    if other is None:
        return "undefined"
    if method == "without_outliers":
        return "shifts"
    if test.rejected and other.rejected and test.side != other.side:
        return "reverses"
    less_precise, moved, margin, size = method == "least_absolute", 0.0, 0.0, 0.0
    if test.estimate is not None and other.estimate is not None:
        moved, size = abs(other.estimate - test.estimate), abs(test.estimate)
        margin = (
            other.margin
            if less_precise and subsampled
            else (usual_margin if method == "without_influential" else test.margin) / 2
        )
    if not other.agrees_with(test):
        similar = other.estimate is not None and other.side == test.side and moved < size / 2
        blurred = less_precise and (similar or (subsampled and moved <= margin))
        return "strengthens" if other.rejected else "blurs" if blurred else "weakens"
    far = moved > max(LARGE_SHIFT * size, margin)
    if method == "without_influential":
        # Whatever the decision, a few rows should not move the slope far, or out of its own interval.
        return "shifts" if far or moved > max(NOTICEABLE_SHIFT * size, 2 * margin) else "holds"
    return "shifts" if far and (test.rejected or moved > 2 * margin) else "holds"


def _least_absolute(model: Model, config: Config) -> Test | None:
    rows = subsample(model.n)
    x, residuals = model.x[rows], model.residuals[rows]
    if model.n < LAD_MIN_ROWS or model.full_leverage.any() or np.ptp(x) == 0:
        return None
    # Fitting the residuals, in units of their typical size, puts QuantReg's fixed tolerances on the right scale.
    unit = float(np.median(np.abs(residuals - np.median(residuals)))) or model.sigma
    unit = max(unit, 1e-6 * model.sigma)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        result = QuantReg(residuals / unit, model.design.at(x), hasconst=True).fit(p_tol=1e-4, max_iter=LAD_MOST_STEPS)
    # A line through a run of tied responses has a slope of rounding noise, and a standard error to match.
    on_the_line = np.count_nonzero(np.abs(result.resid) < 1e-3)
    if result.iterations >= LAD_MOST_STEPS or on_the_line > max(MOST_ON_THE_LINE, MOST_SHARE_ON_THE_LINE * len(x)):
        return None
    contrast = model.design.contrasts[1] * unit
    variance = float(contrast @ result.cov_params() @ contrast)
    if not 0 < variance < math.inf:
        return None
    return slope_test(float(model.coefficients[1] + contrast @ result.params), variance**0.5, len(rows) - 2, config)


def _by_ranks(model: Model, config: Config) -> Test | None:
    """Kruskal and Wallis's test, which wild values cannot sway, stands in where there is no single slope."""
    rows = subsample(model.n)
    x, y = model.x[rows], model.y[rows]
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    statistic, p_value = map(float, stats.kruskal(*(y[x == code] for code in np.unique(x))))
    return Test(statistic, p_value, p_value < config.alpha)
