"""One run of a job, judged by its gates and set in its history."""

from dataclasses import dataclass, replace

from slr_report.analysis.baseline import History, Snapshot
from slr_report.analysis.change import Change, compare
from slr_report.analysis.findings import Findings
from slr_report.analysis.gates import Gate, Unchecked, check_gates
from slr_report.config.settings import GATES_ON_CHANGE


@dataclass(frozen=True)
class Monitoring:
    gates: tuple[Gate, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    change: Change | None = None
    history: History | None = None  # With this run in it.

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def found_history(self) -> bool:
        """Whether there were earlier results, even if none had passed."""
        return self.change is not None and (self.change.then is not None or self.change.after_failure)

    @property
    def shows_change(self) -> bool:
        """Whether a gate failed on a change, which may be real."""
        return any(gate.name in GATES_ON_CHANGE for gate in self.gates if not gate.passed)


def monitor_alone(findings: Findings) -> Monitoring:
    """For a run that is compared with no other."""
    return Monitoring(*check_gates(findings, None))


def monitor(findings: Findings, now: Snapshot, history: History, accept: bool) -> Monitoring:
    """`accept` waives the gates that compare, so that this run becomes the baseline if it passes the others."""
    change = compare(findings, now, history, accept)
    judged = Monitoring(*check_gates(findings, change), change)
    return replace(judged, history=history.followed_by(now, judged.passed, accept, change.turnover))
