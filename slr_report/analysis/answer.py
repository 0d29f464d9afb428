"""The answer, chosen once. The summary, the console, the index, the gates and the history all read it."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from slr_report.analysis.allowance import Allowance, Method, rows_that_count
from slr_report.analysis.assumptions.spread import widest_where_it_counts
from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, Check
from slr_report.analysis.discoveries.structure import Structure
from slr_report.analysis.inference import Test, main_test
from slr_report.analysis.interpretation import Effect, Wording
from slr_report.analysis.model import Model
from slr_report.analysis.structured_fit import Estimate
from slr_report.config.settings import Config

Standing = Literal["established", "open", "disputed"]
MUCH_WIDER, FAR_WIDER = 1.15, 1.3
HINT = 0.03
LOPSIDED = 0.3  # The share of rows that count. An even x has 0.56, and a normal one 0.33.


@dataclass(frozen=True)
class Answer:
    method: Method
    estimate: Estimate
    effect: Effect | None
    rescaled_effect: Effect | None  # The same, for a step that suits the data, where the usual one does not.
    robust_effect: Effect | None  # Wherever the spread is in question, whether or not this leads.
    standing: Standing  # Whether the response may be said to change with the predictor: a test against zero.
    disputed: bool  # The textbook's test leads though the spread is in question, and a robust one decides otherwise.
    allows_for: tuple[str, ...]  # The kinds of discovery.
    moves_the_slope: bool  # Some methods keep the least-squares slope, and change only its interval.
    allowance: Allowance = field(repr=False)

    @property
    def test(self) -> Test:
        """As configured, on the model's scale. With three or more groups it has no estimate."""
        return self.estimate.test

    @property
    def significant(self) -> bool:
        """Whether the configured test rejects, beyond dispute."""
        return self.test.rejected and not self.disputed

    @property
    def is_textbook(self) -> bool:
        return self.method == "textbook"

    @property
    def has_trend(self) -> bool:
        """Whether time has a term of its own beside x."""
        return self.allowance.trend is not None


def choose_answer(
    model: Model, config: Config, wording: Wording, structure: Structure, may_dispute: bool = True
) -> Answer:
    """Allow for the structure and for the spread, unless the config or the data rule that out."""
    spread, kinds = structure.diagnosis.equal_variance, tuple(one.kind for one in structure.found)
    allowance, estimate = best_fit(model, config, structure) if config.method == "auto" else _textbook(model, config)
    is_textbook, by_design = allowance.method(model) == "textbook", model.weight_type == "sampling"
    rival = model.robust_covariance if may_dispute and spread.in_question and is_textbook and not by_design else None

    def decisions(asked: Config, own: Test | None) -> set[bool]:
        return {test.rejected for test in (own, None if rival is None else main_test(model, asked, rival)) if test}

    configured, zero = decisions(config, estimate.test), config.against_zero()
    against_zero = decisions(zero, allowance.test(model, zero)) if config.null_slope else configured
    robust = estimate.test if allowance.robust else None if rival is None else main_test(model, config, rival)
    return Answer(
        method=allowance.method(model),
        estimate=estimate,
        effect=wording.effect(estimate.test),
        rescaled_effect=wording.rescaled_effect(estimate.test),
        robust_effect=wording.effect(robust) if robust else None,
        standing="disputed" if len(against_zero) > 1 else "established" if True in against_zero else "open",
        disputed=len(configured) > 1,
        allows_for=() if allowance.is_plain else kinds,
        moves_the_slope=bool(allowance.seasons or allowance.serial)
        or (allowance.within and not math.isclose(estimate.test.estimate or 0, model.coefficients[1])),
        allowance=allowance,
    )


def best_fit(model: Model, config: Config, structure: Structure) -> tuple[Allowance, Estimate]:
    """With robust errors too, where the spread calls for them. A jackknife or a survey's errors need none."""
    allowance, spread = structure.allowance, structure.diagnosis.equal_variance
    estimate = structure.estimate or allowance.estimate(model, config)
    if estimate is None:
        allowance, estimate = _textbook(model, config)
    if allowance.clusters or model.size < FEWEST_ROWS or model.weight_type == "sampling":
        return allowance, estimate
    robust, usual = replace(allowance, robust=True), estimate.test
    if estimate.weights is not None and estimate.innovations is not None:
        suspected = widest_where_it_counts(estimate.weights, estimate.innovations) < HINT
        other = robust.estimate(model, config) if suspected else None
        needed = other is not None and _widening(usual, other.test) > MUCH_WIDER
    else:
        other = robust.estimate(model, config)
        needed = other is not None and _needs_robust_errors(model, spread, usual, other.test)
    return (robust, other) if other and needed else (allowance, estimate)


def _needs_robust_errors(model: Model, spread: Check, usual: Test, robust: Test) -> bool:
    """If the spread is clearly unequal; or if it may be, and they are much the larger or undo a finding."""
    if spread.verdict == "not_met" or usual.estimate is None:
        return spread.in_question
    widening = _widening(usual, robust)
    if spread.in_question:
        return widening > MUCH_WIDER or (usual.rejected and not robust.rejected)
    # Where a few far values of x decide the slope, the data can say little of the spread that matters.
    lopsided = rows_that_count(model) < LOPSIDED * model.size and (spread.reason == "unsettled" or widening > FAR_WIDER)
    plain = model.unweighted
    return widening > MUCH_WIDER and (
        lopsided or widest_where_it_counts(plain.x - plain.x.mean(), plain.std_residuals) < HINT
    )


def _widening(usual: Test, robust: Test) -> float:
    return robust.std_error / usual.std_error if robust.std_error and usual.std_error else 1


def _textbook(model: Model, config: Config) -> tuple[Allowance, Estimate]:
    return Allowance(), Estimate(main_test(model, config), float(model.coefficients[0]), model.sigma)
