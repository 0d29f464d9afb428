"""The whole flow: config, data set, sample, findings, document, files."""

import copy
import datetime as dt
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from slr_report.analysis.baseline import snapshot_of
from slr_report.analysis.monitoring import monitor, monitor_alone
from slr_report.analysis.procedure import find
from slr_report.config.loading import input_files, load_config
from slr_report.config.settings import Config, WeightType
from slr_report.data.dataset import Dataset, load_dataset
from slr_report.data.frames import Source, frame_or_name
from slr_report.data.new_rows import read_new_rows
from slr_report.data.sample import draw_sample
from slr_report.document.document import Document
from slr_report.document.editions import edition_named
from slr_report.document.figures.images import draw
from slr_report.document.results import results_of
from slr_report.errors import ConfigError
from slr_report.formats.frames import data_frames
from slr_report.formats.json import results_text
from slr_report.formats.notebook import notebook_summary
from slr_report.formats.publication import glyph_advice, publish
from slr_report.formats.table import format_of
from slr_report.history import Place, find_history
from slr_report.outputs import refuse_inputs, write_files
from slr_report.paths import PathLike, dated
from slr_report.processes.helpers import NO_HELPERS, Helpers
from slr_report.teaching.questions import check_questions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Table = Mapping[str, Any]


def analyze(
    source: Source | None = None,
    *,
    y: str | None = None,
    x: str | None = None,
    response: str | None = None,
    predictor: str | None = None,
    data: Source | None = None,
    data_env: str | None = None,
    sheet: str | None = None,
    title: str | None = None,
    subtitle: str | None = None,
    author: str | None = None,
    date: str | dt.date | None = None,
    row_label: str | None = None,
    order: str | None = None,
    file_order: bool | None = None,
    subject: str | None = None,
    group: str | None = None,
    weights: str | None = None,
    weight_type: WeightType | None = None,
    intercept: bool | None = None,
    method: Literal["auto", "textbook"] | None = None,
    filter: str | None = None,
    derive: Mapping[str, str] | None = None,
    columns: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    step: float | None = None,
    center: float | str | dt.date | None = None,
    confidence: float | None = None,
    alpha: float | None = None,
    alternative: Literal["two-sided", "greater", "less"] | None = None,
    null_slope: float | None = None,
    outlier_cutoff: float | None = None,
    cooks_cutoff: float | None = None,
    study: Table | None = None,
    variables: Mapping[str, Table] | None = None,
    predict: Iterable[Table | float | str | dt.date] | None = None,
    forecast: int | None = None,
    predict_file: Source | None = None,
    inverse: Iterable[Table | float] | None = None,
    calibration: bool | None = None,
    read: Table | None = None,
    sql: Table | None = None,
    gates: Table | None = None,
    teaching: Table | None = None,
    style: Table | None = None,
    compare_to: PathLike | None = None,
    accept: bool = False,
) -> "Analysis":
    """Fit a simple linear regression and judge it. Nothing is drawn or written until you ask.

    The keyword arguments are the config's top-level keys (docs/config.md), with a dict for each
    table. Each one that is given replaces the config's own.

    Args:
        source: A data file or URL; a .toml config; or a pandas, polars or Arrow table or a dict of columns, which
            is never modified.
        y, x: The columns. Their names in a config, response and predictor, work too.
        data, sheet: Data to use in place of the config's, and the sheet of a workbook.
        data_env: Instead of data, the environment variable that holds its URL.
        title, subtitle, author, date: The title block.
        row_label, order: The columns that name the rows, and that put them in time order.
        file_order: True if the rows stand in the order in which they were collected.
        subject: The column that says which rows belong to the same person, firm or other unit.
        group: A column of groups, whose slopes are compared.
        weights, weight_type, intercept: A column of weights and their kind, and False for a line through zero.
        method: "auto" mends what it can of the answer; "textbook" keeps to least squares alone.
        filter, derive: A condition on rows, and new columns by name, as formulas.
        columns, ignore: Other columns to describe, correlate and show, and columns never to mention.
        step, center: Word the slope per this many units, and the intercept at this x or "mean".
        confidence, alpha, alternative, null_slope: Intervals (0.95) and the slope test (0.05, two-sided, 0).
        outlier_cutoff, cooks_cutoff: The rules of thumb for flagging rows (2 and 0.5).
        study, variables, predict: How the data arose, labels and units, and the cases to predict for.
        forecast, predict_file: How many periods to predict ahead, and a file or table to predict for.
        inverse, calibration: Readings from which to estimate x, and True to estimate it for the rows that lack it.
        read, sql: Overrides for reading a file, or a database query.
        gates, teaching, style: Conditions for a good run, the worksheet, and the house style.
        compare_to: An earlier run's results JSON, for the section "What changed".
        accept: Make this run the baseline, whatever has changed since that one.

    Raises:
        ConfigError: An argument or the config is wrong.
        DataError: The data cannot be read or analysed.
    """
    overrides = {key: value for key, value in dict(locals()).items() if key in Config.model_fields}
    if (y and response) or (x and predictor):
        raise ConfigError("y is short for response, and x for predictor. Give each once.")
    overrides |= {"response": y or response, "predictor": x or predictor}
    new_rows, overrides["predict_file"] = frame_or_name(predict_file)
    name, config, frame = configured(source, overrides)
    dataset, inputs = load_dataset(config, frame), input_files(name, config)
    return analyze_dataset(dataset, config, inputs, compare_to, accept=accept, new_rows=new_rows)


def configured(source: Source | None, overrides: Mapping[str, Any]) -> tuple[str | None, Config, pd.DataFrame | None]:
    """The source's name, the config, and the data if the caller has them already."""
    (frame, name), (other_frame, other_name) = frame_or_name(source), frame_or_name(overrides.get("data"))
    if frame is not None and other_name:
        raise ConfigError("The data was given twice. Pass data= only together with a config.")
    name = name if frame is None else None
    return name, load_config(name, {**overrides, "data": other_name}), other_frame if frame is None else frame


def analyze_dataset(
    dataset: Dataset,
    config: Config,
    inputs: Iterable[Path] = (),
    compare_to: PathLike | Place | None = None,
    extras: Mapping[str, str] | None = None,
    accept: bool = False,
    new_rows: pd.DataFrame | None = None,
) -> "Analysis":
    """The part of `analyze` that follows reading the data."""
    check_questions(config.teaching)
    if accept and not compare_to:
        raise ConfigError("--accept makes this run the baseline of a job that compares. Pass --compare-to as well.")
    findings = find(draw_sample(dataset, config), config)
    if compare_to:
        current = results_of(findings)
        place = compare_to if isinstance(compare_to, Place) else Place.named(compare_to)
        history = find_history(place, current, accept)
        monitoring = monitor(findings, snapshot_of(current), history, accept)
    else:
        monitoring = monitor_alone(findings)
    cases = read_new_rows(config, findings.sample, new_rows) if config.predict_file else None
    return Analysis(Document(findings, monitoring, extras or {}, cases), list(inputs))


class Analysis:
    """A finished analysis. In a notebook it displays as its summary."""

    def __init__(self, document: Document, inputs: list[Path]) -> None:
        self.document, self.findings, self._inputs = document, document.findings, inputs

    @property
    def passed(self) -> bool:
        """False if any of the config's gates failed."""
        return self.document.monitoring.passed

    def to_dict(self) -> dict[str, Any]:
        """The results, unrounded, in JSON's own types. docs/results.md describes them."""
        return copy.deepcopy(self.document.results)

    def to_json(self) -> str:
        """The results, as the text of a JSON file."""
        return results_text(self.document)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The document's tables, unrounded."""
        return data_frames(self.document)

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The document's figures, drawn afresh on each use."""
        from slr_report.document.figures import drawing

        return drawing.figures(self.document.charts(), self.findings.config.style.accent)

    def save(self, *paths: PathLike, edition: str = "report") -> list[Path]:
        """Write each path in its extension's format, as a "report", "brief", "worksheet", "key" or "marking".

        Raises:
            OutputError: A file could not be made. The other formats are still written.
        """
        return save_document(self.document, map(dated, paths), edition, self._inputs)

    def save_figures(
        self,
        folder: PathLike,
        format: Literal["svg", "png"] = "svg",
        edition: str = "report",
        size: Literal["page", "slide"] = "page",
    ) -> list[Path]:
        """Write each figure to a file of its own: as on the page, or to fill a 16:9 slide with large type."""
        if format not in ("svg", "png") or size not in ("page", "slide"):
            raise ConfigError('Figures can be saved as "svg" or "png", in the size "page" or "slide".')
        charts = self.document.charts(edition_named(edition))
        charts = {name: chart.for_a_slide() if size == "slide" else chart for name, chart in charts.items()}
        images = draw(charts, self.findings.config.style.accent, format)
        files = {dated(folder) / name: content for name, content in images.items()}
        refuse_inputs(files, self._inputs)
        write_files(files)
        return list(files)

    def __repr__(self) -> str:
        return f"<Analysis: {self.document.headline}>"

    def _repr_html_(self) -> str:
        return notebook_summary(self.document)


def save_document(
    document: Document, paths: Iterable[Path], edition: str, inputs: Sequence[Path], helpers: Helpers = NO_HELPERS
) -> list[Path]:
    """Write what can be made, and then raise for what could not."""
    formats = {path: format_of(path) for path in paths}
    refuse_inputs(formats, inputs)
    publication = publish(document, edition_named(edition), dict.fromkeys(formats.values()), helpers)
    placed = {path: publication.placed(path, format) for path, format in formats.items()}
    if publication.missing_glyphs:
        warnings.warn(glyph_advice(publication.missing_glyphs), stacklevel=3)
    files = {path: content for own in placed.values() for path, content in own.items()}
    written = [path for path, own in placed.items() if own]
    refuse_inputs(files, inputs)
    write_files(files)
    if publication.failure:
        raise type(publication.failure)(str(publication.failure) + "".join(f"\nWrote {path}" for path in written))
    return written
