"""The conditions under which a scheduled run counts as good."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from slr_report.analysis.change import Change
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import direction_of
from slr_report.config.settings import Gates
from slr_report.data.sample import Sample
from slr_report.errors import ConfigError

# A clock in another time zone can be a day ahead.
AHEAD_ALLOWED = dt.timedelta(days=1)


@dataclass(frozen=True)
class Gate:
    name: str
    passed: bool
    limit: Any = None
    value: Any = None
    detail: str | None = None  # Which of its conditions: "response", "predictor", "future", "drift" or "disputed".


@dataclass(frozen=True)
class Unchecked:
    """A gate that had nothing to go on. It has neither passed nor failed."""

    name: str
    reason: Literal["no_baseline", "accepted", "not_recorded", "cannot_tell"]
    subject: str | None = None  # An assumption, the response or the predictor.


def check_gates(findings: Findings, change: Change | None) -> tuple[tuple[Gate, ...], tuple[Unchecked, ...]]:
    """The gates that could be checked, and those that could not."""
    gates = (*_of_data(findings), *_of_model(findings), *_of_change(findings.config.gates, change))
    return (
        tuple(gate for gate in gates if isinstance(gate, Gate)),
        tuple(gate for gate in gates if isinstance(gate, Unchecked)),
    )


def _of_data(findings: Findings) -> Iterator[Gate]:
    gates, counts = findings.config.gates, findings.sample.counts
    if gates.min_rows is not None:
        yield Gate("min_rows", counts.used >= gates.min_rows, gates.min_rows, counts.used)
    if gates.max_missing is not None:
        share = counts.missing / (counts.missing + counts.used)
        yield Gate("max_missing", share <= gates.max_missing, gates.max_missing, share)
    if gates.max_age_days is not None:
        yield _freshness(findings.sample, gates.max_age_days)


def _freshness(sample: Sample, most_days: float) -> Gate:
    """A date in the future fails: it is a mistake, which would make stale data look fresh until that day."""
    dates = sample.role("gates.date_column") or sample.order
    if dates is None or dates.kind != "date" or not dates.values.count():
        raise ConfigError(
            'gates.max_age_days needs a column of dates. Name it with date_column = "COLUMN" under [gates].'
        )
    for fault in dates.faults:
        fault.check(dates.values.index)
    now, newest = dt.datetime.now(), dates.values.max().to_pydatetime()
    if newest.time() == dt.time():  # Dates without times are aged in whole days.
        now = dt.datetime.combine(now, dt.time())
    if newest - now > AHEAD_ALLOWED:
        return Gate("max_age_days", False, most_days, newest, detail="future")
    return Gate("max_age_days", (now - newest) / dt.timedelta(days=1) <= most_days, most_days, newest)


def _of_model(findings: Findings) -> Iterator[Gate | Unchecked]:
    gates, answer, r_squared = findings.config.gates, findings.answer, findings.fit.r_squared
    slope = answer.test.estimate
    if gates.min_r_squared is not None:
        yield Gate("min_r_squared", r_squared >= gates.min_r_squared, gates.min_r_squared, r_squared)
    if slope is None:
        if gates.slope_sign or gates.no_sign_flip or gates.min_slope is not None or gates.max_slope is not None:
            raise ConfigError(
                "Three or more groups have no single slope to gate. Use significant = true under [gates]."
            )
    else:
        if gates.slope_sign:
            yield Gate("slope_sign", direction_of(slope) == gates.slope_sign, gates.slope_sign, slope)
        if gates.min_slope is not None:
            yield Gate("min_slope", slope >= gates.min_slope, gates.min_slope, slope)
        if gates.max_slope is not None:
            yield Gate("max_slope", slope <= gates.max_slope, gates.max_slope, slope)
    if gates.significant:
        detail = "disputed" if answer.disputed else None
        yield Gate("significant", answer.significant, findings.config.alpha, answer.test.p_value, detail)
    for name in gates.assumptions:
        verdict = findings.assumptions[name].verdict
        if verdict == "unknown":
            yield Unchecked("assumptions", "cannot_tell", name)
        else:
            yield Gate("assumptions", verdict != "not_met", name, verdict)


def require_history(gates: Gates, has_history: bool) -> None:
    """Refuse gates that compare, in a run that has nothing named to compare with."""
    if gates.comparing and not has_history:
        raise ConfigError(
            f"[gates] compares with an earlier run ({', '.join(gates.comparing)}). "
            "Pass --compare-to with its results file, or for a batch its folder; on the first run it need not exist."
        )


def _of_change(gates: Gates, change: Change | None) -> Iterator[Gate | Unchecked]:
    require_history(gates, change is not None)
    if change is None or change.then is None or change.accepted:
        reason: Literal["accepted", "no_baseline"] = "accepted" if change and change.accepted else "no_baseline"
        yield from (Unchecked(name, reason) for name in gates.comparing)
        return
    if gates.no_sign_flip:
        yield _steadiness("no_sign_flip", change.sign_flipped, bool(change.drift and change.drift.sign_flipped))
    if gates.no_slope_change:
        yield _steadiness("no_slope_change", change.status == "changed", change.drift is not None)
    if gates.max_row_drop is not None:
        drop = 1 - change.now.n / change.then.n
        yield Gate("max_row_drop", drop <= gates.max_row_drop + 1e-12, gates.max_row_drop, drop)
    if gates.new_data:
        known = bool(change.then.row_sketch)
        yield Gate("new_data", change.status != "same_data") if known else Unchecked("new_data", "not_recorded")
    if (most := gates.max_level_shift) is not None:
        for role in change.now.levels:
            if (shift := change.level_shifts.get(role)) is None:
                yield Unchecked("max_level_shift", "not_recorded", role)
            else:
                yield Gate("max_level_shift", shift <= most, most, shift, detail=role)


def _steadiness(name: str, jumped: bool, drifted: bool) -> Gate:
    return Gate(name, not (jumped or drifted), detail="drift" if drifted and not jumped else None)
