"""A verdict, and the rule that weighs a departure's size as well as its significance."""

import math
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["met", "doubtful", "not_met", "unknown"]
WORST_FIRST: dict[Verdict, int] = {"not_met": 0, "doubtful": 1, "met": 2, "unknown": 2}
# Four assumptions are judged from the data, so these keep false alarms near 4% and doubts near 15%.
STRONG_EVIDENCE = 0.01
SOME_EVIDENCE = 0.05


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    reason: str  # What was seen, such as "bend" or "too_few_rows". The templates word each.
    size: float | None = None
    p_value: float | None = None
    allowing_for: tuple[str, ...] = ()  # Faults reported under another assumption, set aside to judge this one.
    detail: tuple[str, ...] = ()

    @property
    def share(self) -> float:
        """For a curve, the part of the residuals' variance that it accounts for."""
        return 1 - 1 / (1 + (self.size or 0) ** 2)

    @property
    def in_question(self) -> bool:
        return self.verdict in ("doubtful", "not_met")


@dataclass(frozen=True)
class Rule:
    notable: float  # A smaller departure does no harm, however significant.
    serious: float
    enough_rows: int
    gross: float = math.inf  # So large a departure is plain to the eye, however few the independent rows.

    def weigh(self, size: float, p_value: float, rows: int, reason: str) -> Check:
        """The verdict on a departure. `reason` is kept only if there is something to it."""
        verdict: Verdict = "met"
        if p_value < STRONG_EVIDENCE and size >= self.serious:
            verdict = "not_met"
        elif p_value < SOME_EVIDENCE and size >= self.notable:
            verdict = "doubtful"
        elif rows < self.enough_rows:
            verdict, reason = "unknown", "too_few_rows"
        else:
            reason = "harmless" if p_value < SOME_EVIDENCE else "no_sign"
        return Check(verdict, reason, float(size), float(p_value))


TOO_FEW_ROWS = Check("unknown", "too_few_rows")
FEWEST_ROWS = 7  # Below this no rule is tried.
