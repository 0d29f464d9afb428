"""The templates, filled with one analysis: the page of each edition, and its sentences as plain text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from markupsafe import Markup

from slr_report.analysis.describe import FIRST_ROWS
from slr_report.analysis.findings import Findings
from slr_report.analysis.monitoring import Monitoring
from slr_report.analysis.procedure import find
from slr_report.analysis.scoring import score
from slr_report.data.new_rows import NewRows
from slr_report.document.digits import Digits, columns_that_fit
from slr_report.document.editions import REPORT, Edition
from slr_report.document.english import name_in_words
from slr_report.document.environment import plain_text, rendering
from slr_report.document.figures.chart import Chart
from slr_report.document.figures.plans import plan_charts
from slr_report.document.outline import Outline
from slr_report.document.r_summary import r_summary
from slr_report.document.results import monitoring_of, results_of, versions
from slr_report.document.scripts.both import write_scripts
from slr_report.document.workings import Workings


@dataclass(frozen=True)
class Page:
    """One edition as HTML, with its mathematics in the neutral tags of `notation`, and no styles or images yet."""

    with_values: str  # Each number in a table is inside a <data> tag, which holds it unrounded.
    outline: Outline

    @cached_property
    def markup(self) -> str:
        return re.sub(r"</?data\b[^>]*>", "", self.with_values)


@dataclass(frozen=True)
class Document:
    findings: Findings
    monitoring: Monitoring = field(default_factory=Monitoring)
    extras: Mapping[str, str] = field(default_factory=dict)  # Whose paper it is, a time stamp, or notes for the key.
    new_rows: NewRows | None = None  # To predict for.

    @cached_property
    def digits(self) -> Digits:
        return Digits(self.findings)

    @cached_property
    def lesson(self) -> "Document":
        """What a student can see: the two columns, by the textbook. The key adds what else the whole file shows."""
        found = self.findings
        if not found.searched and found.config.is_ordinary:
            return self
        beyond = {"beyond": self.words("words/trust.jinja", lambda say: say.summary())} if found.discoveries else {}
        return Document(find(found.sample, found.config, as_lesson=True), self.monitoring, {**self.extras, **beyond})

    @cached_property
    def scored(self) -> pd.DataFrame | None:
        """The rows of `predict_file`, each with its predictions."""
        return score(self.findings, self.new_rows) if self.new_rows else None

    def for_edition(self, edition: Edition) -> "Document":
        """Editions that ask questions teach the textbook's method."""
        return self.lesson if edition.asks_questions else self

    @cached_property
    def results(self) -> dict[str, Any]:
        """The results JSON."""
        stamp = {"generated_at": self.extras["stamp"]} if "stamp" in self.extras else {}
        words = {"narrative": self.narrative, "advice": self.advice}
        return results_of(self.findings) | monitoring_of(self.monitoring) | words | stamp

    @cached_property
    def narrative(self) -> dict[str, Any]:
        return self.words("narrative.jinja", lambda module: module.narrative)

    @cached_property
    def advice(self) -> list[str]:
        """About the config, for whoever runs the command. A page that is sent on has none of it."""
        return self.words("advice.jinja", lambda module: module.advice)

    # These two fill the narrative only if there is something to say.

    @property
    def failed_gates(self) -> list[str]:
        return [] if self.monitoring.passed else self.narrative["failed_gates"]

    @property
    def unchecked_gates(self) -> list[str]:
        return self.narrative["unchecked_gates"] if self.monitoring.unchecked else []

    @property
    def headline(self) -> str:
        return self.words("headline.jinja", lambda module: module.headline())

    @property
    def slope_label(self) -> str:
        return self.words("headline.jinja", lambda module: module.slope_label())

    def charts(self, edition: Edition = REPORT) -> dict[str, Chart]:
        """The edition's figures, not yet drawn."""
        shown = self.for_edition(edition)
        return plan_charts(shown.findings, shown.digits, self.monitoring.history, neutral=not edition.shows_commentary)

    def page(self, edition: Edition, template: str, **context: Any) -> Page:
        """`context` holds the charts, the logo's name and the paper of questions."""
        found, fit = self.findings, self.findings.fit
        outline = Outline(edition, found.config.style)
        context |= {
            "versions": versions(),
            "first_rows": found.sample.rows[:FIRST_ROWS].tolist(),
            "total_columns": found.sample.dataset.width,
            "preview_columns": columns_that_fit([entry for entry in found.dictionary if entry.first]),
            "worked": Workings(found, self.digits),
            "r_summary": r_summary(found) if "r_summary" in found.config.teaching.show else None,
            "fitted_values": _fitted_values(found),
            "sums_add_up": self.digits.add_up(fit.ss_total, fit.ss_regression, fit.ss_error),
            "scripts": write_scripts(found) if "reproduce" in edition.sections else None,
        }
        html = self._fill(template, outline, context, str)
        outline.number(html)
        return Page(outline.resolve(html), outline)

    def words(self, template: str, take: Callable[[Any], Any], **context: Any) -> Any:
        """What `take` picks from a template's macros and values, as plain text."""
        outline = Outline(REPORT, self.findings.config.style)
        return self._fill(template, outline, context, lambda module: _plain(take(module)))

    def _fill(self, template: str, outline: Outline, context: dict[str, Any], take: Callable[[Any], Any]) -> Any:
        found, monitoring = self.findings, self.monitoring
        config, dataset = found.config, found.sample.dataset
        shared = {
            "found": found,
            "config": config,
            "doc": outline,
            "x": self.digits.x,
            "y": self.digits.y,
            "counts": found.sample.counts,
            "weights_column": dataset.roles.get("weights"),
            "has_other_columns": dataset.width > len(dataset.shown),
            "source": dataset.source,
            "group": {"column": dataset.roles["--by"], "value": dataset.group} if dataset.group is not None else None,
            "observation": config.study.observation or "observation",
            "critical_t": found.interval_critical_t,
            "change": monitoring.change,
            "gates": monitoring.gates,
            "unchecked": monitoring.unchecked,
            "history": monitoring.history,
            "scored": self.new_rows and self.new_rows.tally(found.x.minimum, found.x.maximum),
            **{name: self.extras.get(name) for name in ("student", "version", "planted", "beyond", "stamp")},
            "label_of": lambda name: dataset.label_of(name) or name_in_words(name)[0],
        }
        with rendering(self.digits.filters(), config.style.templates) as jinja:
            return take(jinja.get_template(template).make_module(shared | context))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return plain_text(value if isinstance(value, Markup) else Markup.escape(value)) or None


def _fitted_values(found: Findings) -> list[tuple[int, float, float, float, float]]:
    """For the first rows: the row, x, and on the model's scale y, its fit and its residual."""
    sample, model = found.sample, found.model
    columns = (sample.rows, sample.x, model.y, model.y[:FIRST_ROWS] - model.residuals[:FIRST_ROWS], model.residuals)
    return list(zip(*(column[:FIRST_ROWS].tolist() for column in columns), strict=True))
