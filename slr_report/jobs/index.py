"""A batch's index, as a page, a spreadsheet and JSON."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, get_args

from slr_report.analysis.by_group import Slope, compare_slopes, slope_of
from slr_report.config.settings import Assumption, Config, Gates
from slr_report.document.document import Document
from slr_report.document.results import answer_of, comparison_of
from slr_report.errors import ConfigError, OutputError, ReportError, listed, quoted
from slr_report.file_names import csv_file
from slr_report.jobs.folder import INDEX, Folder
from slr_report.jobs.index_page import index_page
from slr_report.jobs.records import Record
from slr_report.jobs.runner import Outcome, Run
from slr_report.version import SCHEMA_VERSION

UNFINISHED_NOTICE = "index-UNFINISHED.txt"
NOT_FINISHED = "The run has not finished."
INDEX_FILES = ("index.html", "index.csv", "index.json")
FIGURES = ("n", "slope", "conf_low", "conf_high", "p_value", "significant", "r_squared", *get_args(Assumption))


@dataclass(frozen=True)
class Overview:
    """What the reports have in common, when they are groups of one data set."""

    config: Config | None = None
    by: str | None = None
    ungrouped: int = 0
    rows: int = 0

    def failed_gates(self, run: Run) -> list[str]:
        """Gates that no report can fail, since the rows concerned are in none."""
        gates, failed = self.config.gates if self.config and self.rows else Gates(), []
        if gates.max_missing is not None and self.ungrouped > gates.max_missing * self.rows:
            failed.append(f"{self.ungrouped:,} of {self.rows:,} rows have no {self.by}, more than max_missing allows.")
        if run.gone and (gates.min_rows or gates.max_row_drop is not None):
            failed.append(f"There are no rows any more for {listed(list(map(quoted, run.gone)))}.")
        return failed


def facts_of(document: Document) -> dict[str, Any]:
    """What the index and the console say of one report."""
    found, monitoring, answer = document.findings, document.monitoring, answer_of(document.findings.answer)
    verdicts = {name: check.verdict for name, check in found.assumptions.items()}
    slope = slope_of(found.answer.test, found.model, found.answer.is_textbook)
    return {
        **answer,
        **verdicts,
        "n": found.model.size,
        "slope": answer["estimate"],
        "r_squared": found.fit.r_squared,
        "failed_gates": " ".join(document.failed_gates) or None,
        "unchecked_gates": " ".join(document.unchecked_gates) or None,
        "shows_change": monitoring.shows_change,
        "found_history": monitoring.found_history,
        "needs_new_data": found.config.gates.new_data,
        "discoveries": [one.kind for one in found.told],
        "encoding_advice": found.sample.dataset.source.encoding_advice,
        "slope_to_compare": slope and asdict(slope),
        "slope_label": document.slope_label,
    }


def status_of(outcome: Outcome) -> str:
    """A report's status in the index."""
    return "failed" if outcome.error else "gate_failed" if outcome.facts["failed_gates"] else "ok"


@contextlib.contextmanager
def indexing(folder: Folder, titles: list[str]) -> Iterator[None]:
    """Until the block writes the run's own index, the folder's says that the run has not finished."""

    def say_unfinished(error: ReportError) -> None:
        others = [file for record in folder.reports().values() for file in record.files]
        run = Run([Outcome("", title, error=error) for title in titles], [], others, {})
        files = index_files(run, Overview(), None, finished=False)
        try:
            folder.store(INDEX, files, Record())
        except OutputError:  # On a full disk, no index is better than the last one.
            folder.remove_outdated(INDEX, files)

    folder.check_free(INDEX, INDEX_FILES)
    folder.post_notice(UNFINISHED_NOTICE)
    say_unfinished(ReportError(NOT_FINISHED))
    try:
        yield
    except ConfigError as error:
        say_unfinished(error)
        raise


def reason_of(error: ReportError) -> str:
    """What may be said of a failure to whoever reads the index."""
    return f"{error.public} The run’s console output has the details." if error.public else str(error)


def index_files(run: Run, overview: Overview, stamp: str | None, finished: bool = True) -> dict[str, bytes]:
    """The three index files, by name."""
    outcomes = run.outcomes
    reports: list[dict[str, Any]] = [
        {
            "name": outcome.name,
            "title": outcome.title,
            "status": status_of(outcome),
            **{key: outcome.facts.get(key) for key in FIGURES},
            "file": next(iter(outcome.files), None),
            "reason": reason_of(outcome.error) if outcome.error else outcome.facts["failed_gates"],
            **{key: outcome.facts.get(key) for key in ("unchecked_gates", "method", "standing", "disputed")},
            **{key: " ".join(outcome.facts.get(key, ())) or None for key in ("allows_for", "discoveries")},
        }
        for outcome in outcomes
    ]
    tested = [report for report in reports if report["p_value"] is not None]
    labels = {outcome.facts["slope_label"] for outcome in outcomes if outcome.facts}
    # Slopes can share an axis, or a test, only if they measure the same thing.
    slope_label = min(labels) if overview.by and len(labels) == 1 else None
    slopes = [Slope(**slope) for outcome in outcomes if (slope := outcome.facts.get("slope_to_compare"))]
    config = overview.config if slope_label and len(slopes) > 1 else None
    summary = {
        "schema_version": SCHEMA_VERSION,
        "finished": finished,
        "by": overview.by,
        "rows_without_group": overview.ungrouped,
        "tested": len(tested),
        "significant": sum(report["significant"] for report in tested),
        "significant_by_chance": overview.config.alpha * len(tested) if overview.config else None,
        "equal_slopes": config and comparison_of(compare_slopes(slopes, config)),
        "gone": run.gone,
        "unrelated_files": run.unrelated,
        "failed_gates": overview.failed_gates(run),
        "reports": reports,
    } | ({"generated_at": stamp} if stamp else {})
    return {
        "index.html": index_page(summary, overview.config, slope_label),
        "index.csv": csv_file(list(reports[0]), (list(report.values()) for report in reports)),
        "index.json": (json.dumps(summary, indent=2) + "\n").encode(),
    }
