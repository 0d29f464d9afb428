"""A batch's index, as a page, a spreadsheet and JSON."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from slr_report.config.settings import Assumption, Config, Gates, Style
from slr_report.document import numbers
from slr_report.document.document import Document
from slr_report.document.environment import rendering
from slr_report.document.figures.chart import Axis, Chart, Marks
from slr_report.document.figures.images import draw
from slr_report.document.figures.layers import limits, segments
from slr_report.document.results import answer_of
from slr_report.errors import ConfigError, OutputError, ReportError, listed, quoted
from slr_report.file_names import csv_file
from slr_report.formats import assets
from slr_report.formats.html import styled
from slr_report.jobs.folder import INDEX, Folder
from slr_report.jobs.records import Record
from slr_report.jobs.runner import Outcome, Run
from slr_report.version import SCHEMA_VERSION, VERSION

UNFINISHED_NOTICE = "index-UNFINISHED.txt"
NOT_FINISHED = "The run has not finished."
INDEX_FILES = ("index.html", "index.csv", "index.json")
FIGURES = ("n", "slope", "conf_low", "conf_high", "p_value", "significant", "r_squared", *get_args(Assumption))
MOST_NAMED = 60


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
    return (
        answer
        | verdicts
        | {
            "n": found.model.n,
            "slope": answer["estimate"],
            "r_squared": found.fit.r_squared,
            "failed_gates": None if monitoring.passed else " ".join(document.narrative["failed_gates"]),
            "unchecked_gates": " ".join(document.narrative["unchecked_gates"]) if monitoring.unchecked else None,
            "shows_change": monitoring.shows_change,
            "found_history": monitoring.found_history,
            "needs_new_data": found.config.gates.new_data,
            "slope_label": document.slope_label,
        }
    )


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
        }
        for outcome in outcomes
    ]
    tested = [report for report in reports if report["p_value"] is not None]
    summary = {
        "schema_version": SCHEMA_VERSION,
        "finished": finished,
        "by": overview.by,
        "rows_without_group": overview.ungrouped,
        "tested": len(tested),
        "significant": sum(report["significant"] for report in tested),
        "significant_by_chance": overview.config.alpha * len(tested) if overview.config else None,
        "gone": run.gone,
        "unrelated_files": run.unrelated,
        "failed_gates": overview.failed_gates(run),
        "reports": reports,
    } | ({"generated_at": stamp} if stamp else {})
    labels = {outcome.facts["slope_label"] for outcome in outcomes if outcome.facts}
    slopes = [report for report in tested if report["slope"] is not None]
    # Slopes can share an axis only if they measure the same thing.
    chart = _comparison(slopes, min(labels), overview) if overview.by and len(slopes) > 1 and len(labels) == 1 else None
    return {
        "index.html": _page(summary, overview, chart, min(labels) if overview.by and len(labels) == 1 else None),
        "index.csv": csv_file(list(reports[0]), (list(report.values()) for report in reports)),
        "index.json": (json.dumps(summary, indent=2) + "\n").encode(),
    }


def _comparison(reports: list[dict[str, Any]], label: str, overview: Overview) -> Chart:
    reports = sorted(reports, key=lambda report: report["slope"])
    slope, low, high = (np.array([report[key] for report in reports]) for key in ("slope", "conf_low", "conf_high"))
    place, null = np.arange(len(reports), dtype=float), overview.config.null_slope if overview.config else 0
    named = len(reports) <= MOST_NAMED
    span = (-0.7, len(reports) - 0.3)
    y_axis = (
        Axis("", span, "names", tuple(report["title"] for report in reports))
        if named
        else Axis("Groups, ranked by slope", span, "whole")
    )
    layers = (
        segments("mean", null, span[0], null, span[1]),
        segments("stems", low, place, high, place),
        Marks("estimates" if named else "rows", slope, place),
    )
    return Chart((6.3, 0.9 + 0.16 * len(reports) if named else 4), Axis(label, limits(low, high, null)), y_axis, layers)


def _page(summary: dict[str, Any], overview: Overview, chart: Chart | None, slope_label: str | None) -> bytes:
    style = overview.config.style if overview.config else Style()
    alpha = overview.config.alpha if overview.config else 0.05
    filters = {
        "estimate": numbers.significant,
        "correlation": lambda value: numbers.fixed(value, min(8, numbers.beside(value, 1, 3))),
        "p_value": lambda value: numbers.p_value(value, alpha),
    }
    context = {
        "config": overview.config and overview.config.without_source(),
        "has_figure": bool(chart),
        "slope_label": slope_label,
        "version": VERSION,
    }
    with rendering(filters, style.templates) as jinja:
        markup = jinja.get_template("index.html.jinja").render(summary | context)
    images = draw({"slopes": chart}, style.accent, "svg") if chart else {}
    return assets.embed(styled(markup, assets.stylesheet(style, "screen")), images).encode()
