"""What a job remembers from run to run: the last run that passed, and a short history."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from scipy.special import ndtri

from slr_report.analysis.inference import critical_t

RUNS_KEPT = 30
# A job compares every night, so one false alarm in twenty would be crying wolf.
CHANGE_LEVEL = 0.005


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
    method: str | None = None  # None in results that did not record it.
    plain_terms: tuple[Term, ...] = ()  # By least squares, where `terms` are not.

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
    method: str | None = None
    plain_terms: tuple[Term, ...] = ()


Remembered = TypeVar("Remembered", Run, Snapshot)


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
        run = Run(last.number + 1, passed, accept and passed, now.n, now.terms, turnover, now.method, now.plain_terms)
        is_retry = (last.passed, last.n, last.terms) == (passed, now.n, now.terms) and last.accepted >= run.accepted
        whole = History(self.runs if is_retry else (*self.runs, run), now if passed else self.baseline)
        kept = {*whole.standard[:1], *whole.standard[-1:], *whole.recent}
        return replace(whole, runs=tuple(run for run in whole.runs if run in kept))


def by_least_squares(run: Remembered) -> Remembered:
    """The run with the one estimate that every method has in common."""
    return replace(run, terms=run.plain_terms or run.terms)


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
        for term in results["coefficients"][not results["model"].get("through_zero") :]
    ]
    answer, plain = results.get("answer") or _answer_of_release_0_1(results), list[Term]()
    if len(terms) == 1:
        error = terms[0].std_error
        if answer.get("allows_for"):
            # The comparison's own degrees of freedom count rows, so the few that the answer may have go in here.
            error = answer["std_error"] * critical_t(1 - CHANGE_LEVEL, answer["df"]) / -ndtri(CHANGE_LEVEL / 2)
            plain = [replace(terms[0], std_error=max(error, terms[0].std_error))]
        terms = [Term(answer["estimate"], error, answer["conf_low"], answer["conf_high"])]
    elif effects := [one["design_effect"] for one in results.get("discoveries", ()) if one["kind"] == "repeats"]:
        terms = [replace(term, std_error=term.std_error * max(effects[0], 1) ** 0.5) for term in terms]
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
        "+".join([answer["method"], *answer.get("allows_for", ())]),
        tuple(plain),
    )


def _answer_of_release_0_1(results: Mapping[str, Any]) -> Mapping[str, Any]:
    """It did not publish one, but its summary led with the same fit."""
    fits = {fit["method"]: fit for fit in results["robustness"]["fits"] if fit["estimate"] is not None}
    unequal = results["assumptions"]["equal_variance"]["verdict"] == "not_met"
    if unequal and "robust" in fits:
        return fits["robust"]
    return {**fits.get("least_squares", {}), "method": "textbook"}
