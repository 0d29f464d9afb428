"""Both scripts for one report."""

from dataclasses import dataclass

from slr_report.analysis.findings import Findings
from slr_report.document.scripts.plan import plan_script
from slr_report.document.scripts.python import python_script
from slr_report.document.scripts.r import r_script


@dataclass(frozen=True)
class Scripts:
    r: str
    python: str
    file: str
    is_copy: bool


def write_scripts(found: Findings) -> Scripts:
    """The scripts, and the file that they read."""
    plan = plan_script(found)
    return Scripts(r_script(plan), python_script(plan), plan.source.name.rpartition("/")[2], plan.is_copy)
