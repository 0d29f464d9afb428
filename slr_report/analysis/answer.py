"""The answer, chosen once. The summary, the console, the index, the gates and the history all read it."""

from dataclasses import dataclass
from typing import Literal

from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.inference import Test, main_test
from slr_report.analysis.interpretation import Effect, Wording
from slr_report.analysis.model import Model
from slr_report.config.settings import Config

Standing = Literal["established", "open", "disputed"]


@dataclass(frozen=True)
class Answer:
    method: Literal["textbook", "robust"]
    test: Test  # As configured, on the model's scale. With three or more groups it has no estimate.
    effect: Effect | None
    rescaled_effect: Effect | None  # The same, for a step that suits the data, where the usual one does not.
    robust_effect: Effect | None  # Wherever the spread is in question, whether or not this leads.
    standing: Standing  # Whether the response may be said to change with the predictor: a test against zero.
    disputed: bool  # The usual and the robust form of the configured test decide differently.
    allows_for: tuple[str, ...] = ()  # Structure among the rows. Both methods take them to be independent.

    @property
    def significant(self) -> bool:
        """Whether the configured test rejects, beyond dispute."""
        return self.test.rejected and not self.disputed


def choose_answer(model: Model, config: Config, spread: Check, wording: Wording) -> Answer:
    """HC3 errors lead if the spread is unequal. If it is only in doubt, they can still dispute the decision."""
    textbook, robust = _tests(model, config, spread)
    leads = robust if spread.verdict == "not_met" and robust and robust.estimate is not None else textbook
    against_zero = config.model_copy(update={"null_slope": 0, "alternative": "two-sided"})
    decisions = _decisions(*_tests(model, against_zero, spread) if config.null_slope else (textbook, robust))
    return Answer(
        method="textbook" if leads is textbook else "robust",
        test=leads,
        effect=wording.effect(leads),
        rescaled_effect=wording.rescaled_effect(leads),
        robust_effect=wording.effect(robust) if robust else None,
        standing="disputed" if len(decisions) > 1 else "established" if True in decisions else "open",
        disputed=len(_decisions(textbook, robust)) > 1,
    )


def _tests(model: Model, config: Config, spread: Check) -> tuple[Test, Test | None]:
    needs_robust = spread.in_question and model.robust_covariance is not None
    return main_test(model, config), main_test(model, config, model.robust_covariance) if needs_robust else None


def _decisions(*tests: Test | None) -> set[bool]:
    return {test.rejected for test in tests if test}
