"""The conditions under which a scheduled run counts as good."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from slr_report.analysis.change import Change
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import direction_of
from slr_report.config.settings import Gates
from slr_report.errors import ConfigError


@dataclass(frozen=True)
class Gate:
    name: str
    passed: bool
    limit: Any = None
    value: Any = None


def check_gates(findings: Findings, change: Change | None) -> tuple[Gate, ...]:
    return (*_of_data(findings), *_of_model(findings), *_of_change(findings, change))


def _of_data(findings: Findings) -> Iterator[Gate]:
    gates, counts = findings.config.gates, findings.sample.counts
    if gates.min_rows is not None:
        yield Gate("min_rows", counts.used >= gates.min_rows, gates.min_rows, counts.used)
    if gates.max_missing is not None:
        share = counts.missing / (counts.missing + counts.used)
        yield Gate("max_missing", share <= gates.max_missing, gates.max_missing, share)
    if gates.max_age_days is not None:
        dates = findings.sample.role("gates.date_column") or findings.sample.order
        if dates is None or dates.kind != "date" or not dates.values.count():
            raise ConfigError(
                'gates.max_age_days needs a column of dates. Name it with date_column = "COLUMN" under [gates].'
            )
        for fault in dates.faults:
            fault.check(dates.values.index)
        # One mistyped year must not make stale data look fresh.
        now = dt.datetime.now()
        past = dates.values[dates.values <= now + dt.timedelta(days=2)]
        newest = (past if len(past) else dates.values).max().to_pydatetime()
        if newest.time() == dt.time():  # Dates without times are aged in whole days.
            now = dt.datetime.combine(now, dt.time())
        yield Gate(
            "max_age_days", (now - newest) / dt.timedelta(days=1) <= gates.max_age_days, gates.max_age_days, newest
        )


def _of_model(findings: Findings) -> Iterator[Gate]:
    gates, slope, r_squared = findings.config.gates, findings.test.estimate, findings.fit.r_squared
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
        yield Gate("significant", findings.test.rejected, findings.config.alpha, findings.test.p_value)
    for name in gates.assumptions:
        verdict = findings.assumptions[name].verdict
        yield Gate("assumptions", verdict != "not_met", name, verdict)


def require_history(gates: Gates, has_history: bool) -> None:
    if gates.compare and not has_history:
        raise ConfigError(
            "The gates no_sign_flip, no_slope_change and max_row_drop compare with an earlier run. "
            "Pass --compare-to with its results file, or for a batch its folder; on the first run it need not exist."
        )


def _of_change(findings: Findings, change: Change | None) -> Iterator[Gate]:
    gates = findings.config.gates
    require_history(gates, change is not None)
    if change is None:
        return
    if gates.no_sign_flip:
        yield Gate("no_sign_flip", not change.sign_flipped)
    if gates.no_slope_change:
        yield Gate("no_slope_change", change.status != "changed")
    if gates.max_row_drop is not None:
        drop = 1 - change.now.n / change.then.n if change.then and change.now else 0
        yield Gate("max_row_drop", drop <= gates.max_row_drop + 1e-12, gates.max_row_drop, drop)
