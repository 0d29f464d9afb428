"""The templates, filled with one analysis: the pages of each edition, and its sentences as plain text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from slr_report.analysis import describe
from slr_report.analysis.change import Change
from slr_report.analysis.curves import QQ_POINTS, SMOOTHER_ROWS
from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import critical_t
from slr_report.analysis.monitoring import Monitoring
from slr_report.analysis.prediction import Exercises, exercises
from slr_report.analysis.subsample import SHAPE_ROWS
from slr_report.render import assets
from slr_report.render.answers import Answer, numeric_answers
from slr_report.render.code.scripts import write_scripts
from slr_report.render.english import name_in_words
from slr_report.render.environment import plain_text, rendering
from slr_report.render.figures.chart import Chart
from slr_report.render.figures.plans import plan_charts
from slr_report.render.figures.scatter import ROWS_IN_SUMS
from slr_report.render.formats import Formats, columns_that_fit
from slr_report.render.outline import Outline, Question
from slr_report.render.results import versions

STYLE_SLOT = "<style></style>"


@dataclass(frozen=True)
class Page:
    """One edition's HTML, still without its style sheet, fonts and images."""

    markup: str
    figures: list[str]
    questions: list[Question]

    def styled(self, css: str) -> str:
        return self.markup.replace(STYLE_SLOT, f"<style>\n{css}\n</style>", 1)


@dataclass(frozen=True)
class Document:
    findings: Findings
    monitoring: Monitoring = field(default_factory=Monitoring)
    extras: Mapping[str, str] = field(default_factory=dict)  # The student's name, or a time stamp.

    @property
    def passed(self) -> bool:
        return self.monitoring.passed

    @property
    def change(self) -> Change | None:
        return self.monitoring.change

    @cached_property
    def formats(self) -> Formats:
        return Formats(self.findings)

    @cached_property
    def exercises(self) -> Exercises:
        found = self.findings
        return exercises(found.sample, found.model, found.x, found.predictions, found.config.confidence)

    @cached_property
    def answers(self) -> dict[str, list[Answer]]:
        return numeric_answers(self.findings, self.exercises, self.formats)

    @cached_property
    def dictionary(self) -> tuple[describe.Entry, ...]:
        return describe.data_dictionary(self.findings.sample)

    @cached_property
    def correlations(self) -> describe.Correlations | None:
        return describe.correlate(self.findings.sample, self.findings.model, self.dictionary)

    def charts(self, edition: str = "report") -> dict[str, Chart]:
        return plan_charts(self.findings, self.formats, self.monitoring.history, neutral=edition != "report")

    def page(
        self,
        edition: str,
        charts: Mapping[str, Chart],
        template: str = "page.html.jinja",
        sections: list[str] | None = None,
    ) -> Page:
        found = self.findings
        outline = Outline(edition, found.config, sections)
        context: dict[str, Any] = {
            "charts": charts,
            "dictionary": self.dictionary,
            "correlations": self.correlations,
            "model_summaries": describe.summarise_model_scale(found.sample, found.model, found.x, found.y),
            "logo": next(iter(assets.logo(found.config.style)), None),
            "versions": versions(),
            "first_rows": found.sample.rows[: describe.FIRST_ROWS].tolist(),
            "total_columns": found.sample.dataset.width,
            "preview_columns": columns_that_fit([entry for entry in self.dictionary if entry.first]),
            "test_critical_t": critical_t(
                1 - found.config.alpha * (1 + (found.config.alternative != "two-sided")), found.model.df
            ),
            "sums_add_up": self.formats.add_up(found.fit.ss_total, found.fit.ss_regression, found.fit.ss_error),
            "smoother_rows": SMOOTHER_ROWS,
            "qq_points": QQ_POINTS,
            "rows_in_sums": ROWS_IN_SUMS,
        }
        if outline.shows_answers:
            context["scripts"] = write_scripts(found)
        if not outline.is_report:
            context |= {"exercises": self.exercises, "answers": self.answers if outline.is_key else {}}
        markup = self._fill(template, outline, context, lambda module: outline.resolve(str(module)))
        for question in outline.questions:
            question.text = plain_text(outline.resolve(question.text))
        return Page(markup, outline.figures, outline.questions)

    @cached_property
    def narrative(self) -> dict[str, Any]:
        return self._words("narrative.jinja", "report", lambda module: module.narrative)

    @property
    def headline(self) -> str:
        return self._words("headline.jinja", "report", lambda module: module.headline())

    @property
    def slope_label(self) -> str:
        return self._words("headline.jinja", "report", lambda module: module.slope_label())

    def answer_labels(self) -> dict[str, str]:
        return self._words("words/answers.jinja", "key", lambda module: module.labels)

    def _words(self, template: str, edition: str, take: Callable[[Any], Any]) -> Any:
        return self._fill(template, Outline(edition, self.findings.config), {}, lambda module: _plain(take(module)))

    def _fill(self, template: str, outline: Outline, context: dict[str, Any], take: Callable[[Any], Any]) -> Any:
        found, formats = self.findings, self.formats
        config, dataset = found.config, found.sample.dataset
        shared = {
            "found": found,
            "config": config,
            "doc": outline,
            "x": formats.x,
            "y": formats.y,
            "counts": found.sample.counts,
            "source": dataset.source,
            "group": {"column": dataset.roles["--by"], "value": dataset.group} if dataset.group is not None else None,
            "observation": config.study.observation or "observation",
            "critical_t": critical_t(config.confidence, found.model.df),
            "shape_rows": SHAPE_ROWS,
            "change": self.change,
            "gates": self.monitoring.gates,
            "unchecked": self.monitoring.unchecked,
            "history": self.monitoring.history,
            "student": self.extras.get("student"),
            "stamp": self.extras.get("stamp"),
            "label_of": lambda name: dataset.label_of(name) or name_in_words(name)[0],
        }
        with rendering(formats.filters(), config.style.templates) as jinja:
            return take(jinja.get_template(template).make_module(shared | context))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return plain_text(value if isinstance(value, Markup) else Markup.escape(value)) or None
