"""How far the line, the test and the prediction intervals can each be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from slr_report.analysis.answer import Answer
from slr_report.analysis.assumptions.verdict import STRONG_EVIDENCE, Check
from slr_report.analysis.describe import Summary, count_lone
from slr_report.analysis.robustness import Robustness
from slr_report.data.sample import Sample

Level = Literal["sound", "unchecked", "caution", "unreliable"]
GRAVITY: tuple[Level, ...] = ("unreliable", "caution", "unchecked")
Concern = Literal[
    "one_row", "fragile", "influential", "wild_rows", "curve", "maybe_curve", "wanders", "bands", "two_values",
    "binary", "lone_groups", "serial", "untested_series", "shared_trend", "repeated_labels", "convenience", "disputed",
    "unequal", "maybe_unequal", "shape", "maybe_shape", "method", "too_few_rows",
]  # fmt: skip
Concerns = dict[Level, dict[Concern, bool]]
STEADY = ("holds", "blurs")
CHANGES_DECISION = ("reverses", "weakens", "strengthens")
GROSS_CURVE = 0.4  # Below this, mending the curve would cut the typical error by under 7%.
GROSS_SHAPE = 0.06  # 1 − W for a skewness of about 1, where one limit is crossed twice as often as it should be.
ROWS_FOR_NORMAL_SLOPE = 30  # From here the slope is near enough normal whatever the errors' shape.


@dataclass(frozen=True)
class Rating:
    level: Level
    concerns: tuple[Concern, ...]  # Gravest first. The templates word each.


@dataclass(frozen=True)
class Trust:
    line: Rating
    test: Rating
    predictions: Rating


def rate_trust(
    sample: Sample,
    groups: tuple[Summary, ...],
    checks: Mapping[str, Check],
    answer: Answer,
    robustness: Robustness,
    shared_trend: bool,
) -> Trust:
    """Each of the three ratings, with its reasons."""
    signs = _Signs(sample, groups, checks, answer, robustness, shared_trend)
    return Trust(_rating(signs.of_the_line()), _rating(signs.of_the_test()), _rating(signs.of_predictions()))


def _rating(concerns: Concerns) -> Rating:
    """Each concern counts at its gravest level. Too few rows is worth saying only when nothing worse is known."""
    found = {level: [name for name, applies in concerns[level].items() if applies] for level in GRAVITY}
    levels: list[Level] = [*(level for level in GRAVITY if found[level]), "sound"]
    names = found["unreliable"] + found["caution"] or found["unchecked"]
    return Rating(levels[0], tuple(dict.fromkeys(names)))


class _Signs:
    def __init__(
        self,
        sample: Sample,
        groups: tuple[Summary, ...],
        checks: Mapping[str, Check],
        answer: Answer,
        robustness: Robustness,
        shared_trend: bool,
    ) -> None:
        self.linearity, self.spread, self.shape = checks["linearity"], checks["equal_variance"], checks["normality"]
        self.order, self.sampling = checks["independence"], checks["random_sample"]
        self.robustness, self.shared_trend = robustness, shared_trend
        self.small, self.binary = sample.counts.used < ROWS_FOR_NORMAL_SLOPE, self.shape.reason == "binary"
        self.untested_series = sample.predictor.is_year and not sample.order
        self.lone_groups = bool(count_lone(groups))
        self.curved = self.linearity.verdict == "not_met"
        self.badly_curved = self.curved and (self.linearity.size or 0) >= GROSS_CURVE
        self.unequal, self.misshapen = self.spread.verdict == "not_met", self.shape.verdict == "not_met"
        self.wild = self.shape.reason == "wild_rows" and self.misshapen
        self.serial = self.order.in_question and self.order.reason in ("runs", "alternates")
        self.few_rows = any(check.reason == "too_few_rows" for check in (self.linearity, self.spread, self.shape))
        self.one_row = self.linearity.reason == "one_far_row" or robustness.outcome == "undefined"
        without = robustness.trial("without_influential")
        self.influence = None if without is None or self.one_row else without.outcome
        self.fragile = self.influence in CHANGES_DECISION
        self.disputed = answer.disputed

    def of_the_line(self) -> Concerns:
        flat_or_humped = self.shape.in_question and self.shape.reason == "light_tails"
        return {
            "unreliable": {
                "one_row": self.one_row,
                "curve": self.badly_curved,
                "fragile": self.influence == "reverses",
            },
            "caution": {
                "fragile": self.fragile,
                "curve": self.curved,
                "influential": self.influence == "shifts",
                "lone_groups": self.lone_groups,
                "maybe_curve": self.linearity.verdict == "doubtful",
                "wild_rows": self.wild and self.influence is None and self.robustness.outcome not in STEADY,
                "binary": self.binary,
                "bands": flat_or_humped and (self.shape.p_value or 0) < STRONG_EVIDENCE,
                "wanders": self.linearity.reason == "serial",
            },
            "unchecked": {
                "two_values": self.linearity.reason == "two_values",
                "too_few_rows": self.linearity.reason == "too_few_rows",
            },
        }

    def of_the_test(self) -> Concerns:
        explained = self.fragile or self.disputed or self.wild
        return {
            "unreliable": {
                "one_row": self.one_row,
                "serial": self.order.verdict == "not_met" and self.order.reason == "runs",
                "fragile": self.fragile,
                "disputed": self.disputed and self.unequal,
            },
            "caution": {
                "serial": self.serial,
                "disputed": self.disputed,
                "shared_trend": self.shared_trend,
                "untested_series": self.untested_series,
                "curve": self.curved,
                "unequal": self.unequal and not self.disputed,
                "wild_rows": self.wild and not self.fragile and (self.small or self.robustness.outcome not in STEADY),
                "shape": self.misshapen and not self.wild and self.small,
                "method": self.robustness.outcome in CHANGES_DECISION and not explained,
                "repeated_labels": self.order.reason == "repeated_labels" and self.order.in_question,
                "convenience": self.sampling.verdict == "not_met",
            },
            "unchecked": {"too_few_rows": self.few_rows},
        }

    def of_predictions(self) -> Concerns:
        not_normal = self.misshapen and not (self.wild or self.binary)
        return {
            "unreliable": {
                "one_row": self.one_row,
                "binary": self.binary,
                "curve": self.badly_curved,
                "unequal": self.unequal and not self.binary,
                "wild_rows": self.wild,
                "shape": not_normal and (self.shape.size or 0) >= GROSS_SHAPE,
            },
            "caution": {
                "curve": self.curved,
                "shape": not_normal,
                "serial": self.serial,
                "maybe_curve": self.linearity.verdict == "doubtful",
                "maybe_unequal": self.spread.verdict == "doubtful",
                "maybe_shape": self.shape.verdict == "doubtful",
                "influential": (self.fragile or self.influence == "shifts") and not self.wild,
            },
            "unchecked": {"too_few_rows": self.few_rows},
        }
