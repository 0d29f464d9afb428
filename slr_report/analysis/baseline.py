"""What a job remembers from run to run: the last run that passed, and a short history."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

RUNS_KEPT = 30


@dataclass(frozen=True)
class Term:
    """The slope, or one group's difference from the reference."""

    estimate: float
    std_error: float  # Widened for unequal spread and for serial correlation.
    conf_low: float | None = None
    conf_high: float | None = None

    @property
    def is_clear_of_zero(self) -> bool:
        return (self.conf_low or 0) * (self.conf_high or 0) > 0


@dataclass(frozen=True)
class Level:
    mean: float
    sd: float | None


@dataclass(frozen=True)
class Snapshot:
    """All that a comparison needs of one run."""

    n: int
    r_squared: float
    terms: tuple[Term, ...]
    levels: Mapping[str, Level]  # Of the response and, where it has one, the predictor.
    verdicts: Mapping[str, str]
    row_sketch: tuple[str, ...]

    @property
    def estimates(self) -> tuple[float, ...]:
        return tuple(term.estimate for term in self.terms)


@dataclass(frozen=True)
class Run:
    number: int
    passed: bool
    accepted: bool
    n: int
    terms: tuple[Term, ...]
    turnover: int = 0  # How many rows have left the data since the first run.


@dataclass(frozen=True)
class History:
    runs: tuple[Run, ...] = ()  # Oldest first.
    baseline: Snapshot | None = None  # The last run that passed.

    @property
    def standard(self) -> tuple[Run, ...]:
        """The runs that a new one should agree with: those that passed, since the last that was accepted."""
        start = max((run.number for run in self.runs if run.accepted), default=0)
        return tuple(run for run in self.runs if run.passed and run.number >= start)

    @property
    def recent(self) -> tuple[Run, ...]:
        return self.runs[-RUNS_KEPT:]

    def followed_by(self, now: Snapshot, passed: bool, accept: bool = False, turnover: int = 0) -> "History":
        """A retry adds nothing. The earliest standard run is never forgotten, or a slow drift would go unseen."""
        last = self.runs[-1] if self.runs else Run(0, False, False, 0, ())
        run = Run(last.number + 1, passed, accept and passed, now.n, now.terms, turnover)
        is_retry = (last.passed, last.n, last.terms) == (passed, now.n, now.terms) and last.accepted >= run.accepted
        whole = History(self.runs if is_retry else (*self.runs, run), now if passed else self.baseline)
        kept = {*whole.standard[:1], *whole.standard[-1:], *whole.recent}
        return replace(whole, runs=tuple(run for run in whole.runs if run in kept))


def snapshot_of(results: Mapping[str, Any]) -> Snapshot:
    """Every run is read from its results, so that all are treated alike."""
    order, data = results["assumptions"]["independence"], results["data"]
    memory = min(order["size"], 0.95) if order["reason"] == "runs" else 0
    widening = math.sqrt((1 + memory) / (1 - memory))
    terms = [
        Term(
            term["estimate"],
            widening * max(term["std_error"], term["robust_std_error"] or 0),
            term["conf_low"],
            term["conf_high"],
        )
        for term in results["coefficients"][1:]
    ]
    if len(terms) == 1:
        answer = results.get("answer") or _answer_of_release_0_1(results)
        terms = [Term(answer["estimate"], terms[0].std_error, answer["conf_low"], answer["conf_high"])]
    return Snapshot(
        results["rows"]["used"],
        results["fit"]["r_squared"],
        tuple(terms),
        {
            role: Level(data[f"{role}_mean"], data.get(f"{role}_sd"))
            for role in ("response", "predictor")
            if data.get(f"{role}_mean") is not None
        },
        {name: check["verdict"] for name, check in results["assumptions"].items()},
        tuple(data["row_sketch"]),
    )


def _answer_of_release_0_1(results: Mapping[str, Any]) -> Mapping[str, Any]:
    """It did not publish one, but its summary led with the same fit."""
    fits = {fit["method"]: fit for fit in results["robustness"]["fits"] if fit["estimate"] is not None}
    unequal = results["assumptions"]["equal_variance"]["verdict"] == "not_met"
    return fits["robust" if unequal and "robust" in fits else "least_squares"]
