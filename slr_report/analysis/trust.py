"""How far the line, the test and the prediction intervals can each be trusted, as the report gives them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from slr_report.analysis.assumptions import normality
from slr_report.analysis.assumptions.verdict import STRONG_EVIDENCE, Check
from slr_report.analysis.discoveries.curve import is_gross
from slr_report.analysis.discoveries.logs import LARGE_GAIN

if TYPE_CHECKING:
    from slr_report.analysis.findings import Findings

Level = Literal["sound", "unchecked", "caution", "unreliable"]
GRAVITY: tuple[Level, ...] = ("unreliable", "caution", "unchecked")
Concern = Literal[
    "one_row", "fragile", "influential", "wild_rows", "curve", "maybe_curve", "wanders", "bands", "two_values",
    "binary", "lone_groups", "serial", "shared_trend", "repeated_labels", "convenience", "disputed",
    "unequal", "maybe_unequal", "shape", "maybe_shape", "method", "too_few_rows", "arithmetic", "codes", "lurking",
    "outlier_group", "groups", "pile_up", "season", "repeats", "missing", "short_series", "logs",
    "misses_zero", "undercovers", "few_residuals", "untried", "unsteady", "pooled",
]  # fmt: skip
Concerns = dict[Level, dict[Concern, bool]]
STEADY = ("holds", "blurs")
CHANGES_DECISION = ("reverses", "weakens", "strengthens")
ROWS_FOR_NORMAL_SLOPE = 30  # From here the slope is near enough normal whatever the errors' shape.
NOTABLY_WIDER, MUCH_WIDER = 1.1, 1.25  # What wild rows do to the prediction intervals.
FEW_FREE_PERIODS = 6
ROWS_FOR_TAILS = 40  # With fewer, no residual lies as far out as a 95% limit.
FOLLOWED: tuple[Concern, ...] = (
    "curve", "maybe_curve", "unequal", "maybe_unequal", "shape", "maybe_shape", "pile_up", "wild_rows", "too_few_rows",
)  # fmt: skip
SET_ASIDE = Check("met", "no_sign")


@dataclass(frozen=True)
class Rating:
    level: Level
    concerns: tuple[Concern, ...]  # Gravest first. The templates word each.
    grave: tuple[Concern, ...] = field(default=(), repr=False)  # Those that make it unreliable.

    @property
    def assumes_independence_wrongly(self) -> bool:
        return bool({"serial", "season", "repeats"} & set(self.grave))


@dataclass(frozen=True)
class Trust:
    line: Rating
    test: Rating
    predictions: Rating
    intervals: Rating = field(repr=False)  # The textbook's, on which an estimate of x rests.


def rate_trust(found: "Findings") -> Trust:
    """Each of the three ratings, with its reasons."""
    signs = _Signs(found)
    return Trust(*map(_rating, (signs.of_the_line(), signs.of_the_test(), signs.of_ranges(), signs.of_predictions())))


def _rating(concerns: Concerns) -> Rating:
    """Each concern counts at its gravest level. Too few rows is worth saying only when nothing worse is known."""
    found = {level: [name for name, applies in concerns[level].items() if applies] for level in GRAVITY}
    levels: list[Level] = [*(level for level in GRAVITY if found[level]), "sound"]
    names = found["unreliable"] + found["caution"] or found["unchecked"]
    return Rating(levels[0], tuple(dict.fromkeys(names)), tuple(found["unreliable"]))


class _Signs:
    def __init__(self, found: "Findings") -> None:
        checks, answer, robustness = found.assumptions, found.answer, found.robustness
        self.found, self.kinds, self.robustness = found, set(found.discovered), robustness
        # A fault that a discovery explains is told as that discovery.
        shapes = (checks[name] for name in ("linearity", "equal_variance", "normality"))
        self.linearity, self.spread, self.shape = (
            SET_ASIDE if one.reason in ("explained", "misses_zero") else one for one in shapes
        )
        self.off_zero = checks["linearity"].verdict if checks["linearity"].reason == "misses_zero" else None
        self.order, self.sampling = checks["independence"], checks["random_sample"]
        self.small, self.binary = found.model.size < ROWS_FOR_NORMAL_SLOPE, self.shape.reason == "binary"
        self.unmended = self.kinds - set(answer.allows_for)
        self.curved = self.linearity.verdict == "not_met"
        self.badly_curved = getattr(found.discovered.get("curve"), "is_marked", False) or (
            is_gross(self.linearity)
            and (not found.searched or getattr(found.discovered.get("logs"), "is_marked", False))
        )
        self.unequal, self.misshapen = self.spread.verdict == "not_met", self.shape.verdict == "not_met"
        self.wild = self.shape.reason == "wild_rows" and self.misshapen
        self.serial = self.order.in_question and self.order.reason in ("runs", "alternates")
        self.few_rows = any(check.reason == "too_few_rows" for check in (self.linearity, self.spread, self.shape))
        self.one_row = self.linearity.reason == "one_far_row" or robustness.outcome == "undefined"
        without, self.masked = robustness.trial("without_influential"), "outlier_group" in self.kinds
        self.group_decides = self.masked and without is not None and without.outcome in CHANGES_DECISION
        self.influence = None if without is None or self.one_row or self.masked else without.outcome
        self.fragile = self.influence in CHANGES_DECISION
        self.groups = "clusters" in self.kinds or found.mixture is not None
        self.piled = "pile_up" in self.kinds and not self.binary
        self.gain_on_logs = getattr(found.discovered.get("logs"), "r_squared", 0) - found.fit.r_squared
        self.selective = getattr(found.discovered.get("missing"), "differs_in", None) is not None

    def of_the_line(self) -> Concerns:
        flat_or_humped = self.shape.in_question and self.shape.reason == "light_tails"
        explained = self.groups or self.piled or "lurking" in self.kinds or self.curved
        return {
            "unreliable": {
                "one_row": self.one_row,
                "codes": "codes" in self.kinds,
                "outlier_group": self.masked,
                "curve": self.badly_curved,
                "logs": self.gain_on_logs > LARGE_GAIN,
                "fragile": self.influence == "reverses",
                "misses_zero": self.off_zero == "not_met",
            },
            "caution": {
                "misses_zero": self.off_zero is not None,
                "arithmetic": "arithmetic" in self.kinds,
                "lurking": "lurking" in self.kinds,
                "groups": self.groups,
                "pooled": getattr(self.found.discovered.get("repeats"), "own", None) is not None,
                "pile_up": self.piled,
                "fragile": self.fragile,
                "curve": self.curved and not self.binary,
                "logs": "logs" in self.kinds,
                "influential": self.influence == "shifts",
                "season": "season" in self.unmended,
                "lone_groups": bool(self.found.lone_groups),
                "maybe_curve": self.linearity.verdict == "doubtful" and not self.binary,
                "wild_rows": self.wild and self.influence is None and self.robustness.outcome not in STEADY,
                "binary": self.binary,
                "missing": self.selective,
                "bands": flat_or_humped and (self.shape.p_value or 0) < STRONG_EVIDENCE and not explained,
                "wanders": self.linearity.reason == "serial",
            },
            "unchecked": {
                "two_values": self.linearity.reason == "two_values",
                "too_few_rows": self.linearity.reason == "too_few_rows",
            },
        }

    def of_the_test(self) -> Concerns:
        found, answer = self.found, self.found.answer
        explained = self.fragile or answer.disputed or self.wild or self.masked
        changes = getattr(found.discovered.get("serial"), "changes", None)
        changes_differ = changes is not None and changes.rejected != (answer.standing == "established")
        serial = self.serial and ("serial" in self.unmended or not found.searched)
        by_design = found.model.weight_type == "sampling"
        return {
            "unreliable": {
                "one_row": self.one_row,
                "codes": "codes" in self.kinds,
                "outlier_group": self.group_decides,
                "serial": serial and self.order.verdict == "not_met" and self.order.reason == "runs",
                "repeats": "repeats" in self.unmended,
                "season": "season" in self.unmended,
                "fragile": self.fragile,
                "disputed": answer.disputed and self.unequal,
                "misses_zero": self.off_zero == "not_met",
            },
            "caution": {
                "misses_zero": self.off_zero is not None,
                "arithmetic": "arithmetic" in self.kinds,
                "lurking": "lurking" in self.kinds,
                "logs": self.gain_on_logs > LARGE_GAIN,
                "outlier_group": self.masked,
                "serial": serial,
                "influential": self.influence == "shifts" and answer.method == "robust" and not self.unequal,
                "short_series": "serial" in answer.allows_for and (answer.test.df or 0) < FEW_FREE_PERIODS,
                "disputed": answer.disputed,
                "shared_trend": bool(found.shared_trend),
                "curve": self.badly_curved or (self.curved and answer.standing != "established"),
                "unequal": self.unequal and answer.is_textbook and not (answer.disputed or by_design),
                "wild_rows": self.wild and not self.fragile and (self.small or self.robustness.outcome not in STEADY),
                "shape": self.misshapen and not self.wild and self.small,
                "method": (self.robustness.outcome in CHANGES_DECISION and not explained) or changes_differ,
                "repeated_labels": self.order.reason == "repeated_labels" and self.order.in_question,
                "convenience": self.sampling.verdict == "not_met",
            },
            "unchecked": {"too_few_rows": self.few_rows},
        }

    def of_ranges(self) -> Concerns:
        """Those that the report advises. The faults that they follow are no longer held against them."""
        concerns, outlook = self.of_predictions(), self.found.outlook
        forecaster = outlook.forecaster if self.found.only_forecasts else None
        mended: set[Concern] = set()
        if forecaster:
            mended = {"serial", *(FOLLOWED if forecaster.coverage else ("curve", "maybe_curve"))}
            concerns["caution"]["untried"] = forecaster.coverage is None
            concerns["unreliable"]["unsteady"] = forecaster.coverage is not None and not forecaster.coverage.holds
        elif outlook.coverage:
            mended, coverage = set(FOLLOWED), outlook.coverage[0]
            mended -= {"curve"} if self.found.model.design.through_zero else set()
            mended -= set() if "skew" in outlook.follows else {"wild_rows"}
            concerns["caution"] |= {"undercovers": not coverage.holds, "few_residuals": coverage.rows < ROWS_FOR_TAILS}
        return {
            level: {name: applies and name not in mended for name, applies in own.items()}
            for level, own in concerns.items()
        }

    def of_predictions(self) -> Concerns:
        """The textbook's intervals."""
        not_normal, widening = self.misshapen and not (self.wild or self.binary), self.found.widening_by_wild_rows
        overlooked = any(check.reason == "explained" for check in self.found.assumptions.values())
        return {
            "unreliable": {
                "one_row": self.one_row,
                "binary": self.binary,
                "misses_zero": self.off_zero == "not_met",
                "pile_up": self.piled,
                "outlier_group": self.masked,
                "codes": "codes" in self.kinds and overlooked,
                "curve": is_gross(self.linearity) and not self.binary,
                "unequal": self.unequal and not (self.binary or self.piled),
                "wild_rows": self.wild and widening >= MUCH_WIDER,
                "shape": not_normal and (self.shape.size or 0) >= normality.RULE.gross,
            },
            "caution": {
                "codes": "codes" in self.kinds,
                "groups": self.groups,
                "lurking": "lurking" in self.kinds and overlooked,
                "season": "season" in self.kinds and "season" not in self.found.outlook.follows,
                "curve": self.curved and not self.binary,
                "shape": not_normal,
                "wild_rows": self.wild and widening >= NOTABLY_WIDER,
                "serial": self.serial,
                "maybe_curve": self.linearity.verdict == "doubtful",
                "maybe_unequal": self.spread.verdict == "doubtful" or self.spread.reason == "unsettled",
                "maybe_shape": self.shape.verdict == "doubtful",
                "influential": (self.fragile or self.influence == "shifts") and not self.wild,
            },
            "unchecked": {"too_few_rows": self.few_rows},
        }
