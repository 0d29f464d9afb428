"""What changed since the runs that passed, allowing for noise and for rows that two runs share."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from slr_report.analysis.baseline import CHANGE_LEVEL, History, Remembered, Run, Snapshot, Term, by_least_squares
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import t_p_value
from slr_report.analysis.serial import as_numbers
from slr_report.data.sample import Sample

SKETCH_SIZE = 256
# However much the runs share, a move of under about one standard error is not worth a word.
MOST_CORRELATION = 0.95


@dataclass(frozen=True)
class Drift:
    """A move, beyond noise, from an older run that passed."""

    since: Run
    now: Snapshot  # By the same method.
    p_value: float
    sign_flipped: bool


@dataclass(frozen=True)
class Change:
    """`then` is the baseline, and `status` compares this run with it."""

    status: Literal["first_run", "same_data", "within_noise", "changed"]
    now: Snapshot
    accepted: bool  # The owner vouches for this run, however it differs.
    after_failure: bool  # The run before this one failed, and so is not the baseline.
    then: Snapshot | None = None
    shared_rows: int | None = None  # None where it cannot be told which rows are the same.
    shared_exactly: bool = False
    p_value: float | None = None
    sign_flipped: bool = False
    changed_verdicts: tuple[str, ...] = ()
    level_shifts: Mapping[str, float] = field(default_factory=dict)  # In standard deviations.
    drift: Drift | None = None
    turnover: int = 0  # As in Run.
    method_changed: bool = False
    by_least_squares: bool = False  # `then` and `now` hold those slopes, as the two answers cannot be compared.


def sketch(sample: Sample) -> list[str]:
    """The smallest hashes of the rows: enough to measure the overlap of two runs, too little to rebuild a row."""
    columns = (sample.role(key) for key in ("predictor", "response", "order", "row_label"))
    hashes = np.zeros(len(sample.y), dtype=np.uint64)
    for column in filter(None, columns):
        values = pd.Series(as_numbers(column)) if column.kind == "date" else column.values
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_pandas_object(values, index=False).to_numpy()
    smallest = np.partition(hashes, SKETCH_SIZE)[:SKETCH_SIZE] if len(hashes) > SKETCH_SIZE else hashes
    return [f"{value >> 16:012x}" for value in sorted(smallest.tolist())]


def compare(findings: Findings, now: Snapshot, history: History, accept: bool) -> Change:
    """This run against the baseline, and against the older runs that passed."""
    then, after_failure = history.baseline, bool(history.runs) and not history.runs[-1].passed
    if then is None:
        return Change("first_run", now, accept, after_failure)
    answers, method_changed = (then, now), then.method not in (None, now.method)
    then, now = _like_for_like(then, now)
    shared = _shared_rows(then.row_sketch, now.row_sketch, then.n, now.n)
    in_time = findings.sample.predictor.is_time or findings.shows_order
    p_value = _p_value(then, now, shared or 0, in_time)
    turnover = max((run.turnover for run in history.standard), default=0) + then.n - (shared or 0)
    same_rows = then.row_sketch == now.row_sketch and then.n == now.n
    same = same_rows and np.allclose(then.estimates, now.estimates, rtol=1e-12, atol=0)
    changed = p_value < CHANGE_LEVEL
    both_clear = then.terms[0].is_clear_of_zero and now.terms[0].is_clear_of_zero
    return Change(
        "same_data" if same else "changed" if changed else "within_noise",
        now,
        accept,
        after_failure,
        then,
        shared,
        max(then.n, now.n) <= SKETCH_SIZE,
        p_value,
        _are_opposite(then.terms, now.terms) and (changed or both_clear),
        tuple(name for name, verdict in now.verdicts.items() if then.verdicts[name] != verdict),
        _level_shifts(then, now),
        _drift(history.standard, answers[1], turnover, in_time),
        turnover,
        method_changed,
        (then, now) != answers,
    )


def _like_for_like(then: Remembered, now: Snapshot) -> tuple[Remembered, Snapshot]:
    """Two methods' slopes can differ on the very same rows."""
    return (then, now) if then.method == now.method else (by_least_squares(then), by_least_squares(now))


def _p_value(then: Snapshot | Run, now: Snapshot, shared_rows: int, in_time: bool) -> float:
    """For no change in any term, given that shared rows make two estimates agree."""
    # In time, the rows that come and go lie at the ends of a trend, where they weigh most.
    overlap = (shared_rows / math.sqrt(then.n * now.n)) ** (3 if in_time else 1)
    df, p_values = max(1, min(then.n, now.n) - len(now.terms) - 1), []
    for before, after in zip(then.terms, now.terms, strict=True):
        smaller, larger = sorted((before.std_error, after.std_error))
        correlation = min(overlap, MOST_CORRELATION, smaller / larger)
        variance = smaller**2 + larger**2 - 2 * correlation * smaller * larger
        p_values.append(t_p_value((after.estimate - before.estimate) / variance**0.5, df))
    return min(1.0, min(p_values) * len(p_values))


def _are_opposite(then: Sequence[Term], now: Sequence[Term]) -> bool:
    return len(now) == 1 and then[0].estimate * now[0].estimate < 0


def _drift(runs: Sequence[Run], latest: Snapshot, turnover: int, in_time: bool) -> Drift | None:
    """The runs share the false alarms allowed. Of those that differ, one of the other sign is the one to report."""
    drifts = []
    for earlier in runs:
        run, now = _like_for_like(earlier, latest)
        shared = max(0, run.n - (turnover - run.turnover))  # At least: every row that has left may have been its own.
        drifts.append(
            Drift(run, now, _p_value(run, now, shared, in_time) * len(runs), _are_opposite(run.terms, now.terms))
        )
    beyond_noise = [drift for drift in drifts if drift.p_value < CHANGE_LEVEL]
    return min(beyond_noise, key=lambda drift: (not drift.sign_flipped, drift.p_value), default=None)


def _level_shifts(then: Snapshot, now: Snapshot) -> dict[str, float]:
    """Measured by the smaller standard deviation, so that a change of unit stands out in either direction."""
    return {
        role: abs(level.mean - before.mean) / min(filter(None, (level.sd, before.sd)))
        for role, level in now.levels.items()
        if (before := then.levels.get(role))
    }


def _shared_rows(first: Sequence[str], second: Sequence[str], first_size: int, second_size: int) -> int | None:
    if any(len(set(hashes)) < max(1, 0.9 * len(hashes)) for hashes in (first, second)):
        return None
    # Below the smaller of the two last hashes, both lists are complete.
    cut_off = [hashes[-1] for hashes, size in ((first, first_size), (second, second_size)) if size > len(hashes)]
    limit = min(cut_off, default=max([*first, *second]))
    before, after = (Counter(value for value in hashes if value <= limit) for hashes in (first, second))
    either = before.total() + after.total()
    return min(round((before & after).total() / either * (first_size + second_size)), first_size, second_size)
