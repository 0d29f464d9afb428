"""How far the line, the test and the prediction intervals can each be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from slr_report.analysis.assumptions.verdict import STRONG_EVIDENCE, Check
from slr_report.analysis.robustness import Robustness

Level = Literal["sound", "unchecked", "caution", "unreliable"]
GRAVITY: tuple[Level, ...] = ("unreliable", "caution", "unchecked")
GROSS_SHAPE = 0.06  # 1 − W for a skewness of about 1, where one limit is crossed twice as often as it should be.
ROWS_FOR_NORMAL_SLOPE = 30  # From here the slope is near enough normal whatever the errors' shape.


@dataclass(frozen=True)
class Rating:
    level: Level
    concerns: tuple[str, ...]  # Gravest first. The templates word each.


@dataclass(frozen=True)
class Trust:
    line: Rating
    test: Rating
    predictions: Rating


def rate_trust(checks: Mapping[str, Check], robustness: Robustness, n: int, shared_trend: bool, binary: bool) -> Trust:
    linearity, spread, shape, order = (
        checks[name] for name in ("linearity", "equal_variance", "normality", "independence")
    )
    without, robust = robustness.trial("without_influential"), robustness.trial("robust")
    one_row = linearity.reason == "one_far_row" or robustness.outcome == "undefined"
    influence = None if without is None or one_row else without.outcome
    fragile = influence in ("reverses", "weakens", "strengthens")
    curved, unequal, misshapen = (check.verdict == "not_met" for check in (linearity, spread, shape))
    wild = shape.reason == "wild_rows" and shape.in_question
    serial = order.in_question and order.reason in ("runs", "alternates")
    disputed = spread.in_question and robust is not None and robust.outcome not in ("holds", "shifts")
    few = [check.reason == "too_few_rows" for check in (linearity, spread, shape)]
    common: dict[str, Level | None] = {"one_row": "unreliable" if one_row else None}
    return Trust(
        _rating(
            common
            | {
                "curve": "unreliable" if curved else None,
                "fragile": "unreliable" if influence == "reverses" else "caution" if fragile else None,
                "influential": "caution" if influence in ("holds", "shifts") else None,
                "maybe_curve": "caution" if linearity.verdict == "doubtful" else None,
                "wild_rows": "caution" if wild and influence is None and robustness.outcome != "holds" else None,
                "binary": "caution" if binary else None,
                "bands": "caution"
                if shape.in_question
                and shape.reason in ("light_tails", "lumpy")
                and (shape.p_value or 0) < STRONG_EVIDENCE
                else None,
                "wanders": "caution" if linearity.reason == "serial" else None,
                "two_values": "unchecked" if linearity.reason == "two_values" else None,
                "too_few_rows": "unchecked" if few[0] else None,
            }
        ),
        _rating(
            common
            | {
                "serial": ("unreliable" if order.verdict == "not_met" and order.reason == "runs" else "caution")
                if serial
                else None,
                "fragile": "unreliable" if fragile else None,
                "disputed": "unreliable" if disputed and unequal else "caution" if disputed else None,
                "shared_trend": "caution" if shared_trend else None,
                "curve": "caution" if curved else None,
                "unequal": "caution" if unequal and not disputed else None,
                "wild_rows": "caution"
                if wild and not fragile and (n < ROWS_FOR_NORMAL_SLOPE or robustness.outcome != "holds")
                else None,
                "shape": "caution" if misshapen and not wild and n < ROWS_FOR_NORMAL_SLOPE else None,
                "method": "caution"
                if robustness.outcome in ("reverses", "weakens", "strengthens") and not (fragile or disputed or wild)
                else None,
                "repeated_labels": "caution" if order.reason == "repeated_labels" and order.in_question else None,
                "convenience": "caution" if checks["random_sample"].verdict == "not_met" else None,
                "too_few_rows": "unchecked" if any(few) else None,
            }
        ),
        _rating(
            common
            | {
                "binary": "unreliable" if binary else None,
                "curve": "unreliable" if curved else None,
                "unequal": "unreliable" if unequal and not binary else None,
                "wild_rows": ("unreliable" if misshapen else "caution") if wild else None,
                "shape": ("unreliable" if (shape.size or 0) >= GROSS_SHAPE else "caution")
                if misshapen and not (wild or binary)
                else None,
                "serial": "caution" if serial else None,
                "maybe_curve": "caution" if linearity.verdict == "doubtful" else None,
                "maybe_unequal": "caution" if spread.verdict == "doubtful" else None,
                "maybe_shape": "caution" if shape.verdict == "doubtful" and not wild else None,
                "influential": "caution" if influence not in (None, "holds", "undefined") and not wild else None,
                "too_few_rows": "unchecked" if any(few) else None,
            }
        ),
    )


def _rating(concerns: Mapping[str, Level | None]) -> Rating:
    """Too few rows is worth saying only when nothing worse is known."""
    for level in GRAVITY:
        if level in concerns.values():
            shown = GRAVITY if level == "unchecked" else GRAVITY[:2]
            return Rating(level, tuple(name for grade in shown for name, found in concerns.items() if found == grade))
    return Rating("sound", ())
