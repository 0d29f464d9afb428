"""The whole flow: config, data set, sample, findings, document, files."""

import copy
import datetime as dt
import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from slr_report.analysis.baseline import snapshot_of
from slr_report.analysis.findings import find
from slr_report.analysis.monitoring import monitor, monitor_alone
from slr_report.config.loading import input_files, load_config
from slr_report.config.settings import Config
from slr_report.data.dataset import Dataset, load_dataset
from slr_report.data.sample import draw_sample
from slr_report.errors import ConfigError
from slr_report.history import Place, find_history
from slr_report.outputs import formats_of, refuse_inputs, write_files
from slr_report.paths import PathLike, dated
from slr_report.render.document import Document
from slr_report.render.outline import Edition
from slr_report.render.press import Press
from slr_report.render.publishing import glyph_advice, notebook_summary, publish
from slr_report.render.quiz import moodle_xml, quiz_items
from slr_report.render.results import monitoring_of, results_of
from slr_report.render.tables import data_frames

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Table = Mapping[str, Any]


def analyze(
    source: pd.DataFrame | PathLike | None = None,
    *,
    response: str | None = None,
    predictor: str | None = None,
    data: pd.DataFrame | PathLike | None = None,
    data_env: str | None = None,
    sheet: str | None = None,
    title: str | None = None,
    subtitle: str | None = None,
    author: str | None = None,
    date: str | dt.date | None = None,
    row_label: str | None = None,
    order: str | None = None,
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
    predict: Sequence[Table] | None = None,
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
        source: A DataFrame, which is never modified; a data file or URL; or a .toml config.
        response, predictor: The columns y and x.
        data, sheet: Data to use in place of the config's, and the sheet of a workbook.
        data_env: Instead of data, the environment variable that holds its URL.
        title, subtitle, author, date: The title block.
        row_label, order: The columns that name the rows, and that put them in time order.
        filter, derive: A condition on rows, and new columns by name, as formulas.
        columns, ignore: Other columns to describe, correlate and show, and columns never to mention.
        step, center: Word the slope per this many units, and the intercept at this x or "mean".
        confidence, alpha, alternative, null_slope: Intervals (0.95) and the slope test (0.05, two-sided, 0).
        outlier_cutoff, cooks_cutoff: The rules of thumb for flagging rows (2 and 0.5).
        study, variables, predict: How the data arose, labels and units, and the cases to predict for.
        read, sql: Overrides for reading a file, or a database query.
        gates, teaching, style: Conditions for a good run, the worksheet, and the house style.
        compare_to: An earlier run's results JSON, for the section "What changed".
        accept: Make this run the baseline, whatever has changed since that one.

    Raises:
        ConfigError: An argument or the config is wrong.
        DataError: The data cannot be read or analysed.
    """
    overrides = {key: value for key, value in dict(locals()).items() if key in Config.model_fields and key != "data"}
    frame = next((given for given in (data, source) if isinstance(given, pd.DataFrame)), None)
    if not all(isinstance(given, pd.DataFrame | str | os.PathLike | None) for given in (source, data)):
        raise ConfigError("The data should be a pandas DataFrame, or the path of a data file or a config.")
    if isinstance(source, pd.DataFrame) and data is not None:
        raise ConfigError("The data was given twice. Pass data= only together with a config.")
    name = None if source is None or isinstance(source, pd.DataFrame) else os.fspath(source)
    if data is not None:
        overrides["data"] = "a DataFrame" if data is frame else os.fspath(data)
    config = load_config(name, overrides)
    return analyze_dataset(load_dataset(config, frame), config, input_files(name, config), compare_to, accept=accept)


def analyze_dataset(
    dataset: Dataset,
    config: Config,
    inputs: Iterable[Path] = (),
    compare_to: PathLike | Place | None = None,
    extras: Mapping[str, str] | None = None,
    accept: bool = False,
) -> "Analysis":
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
    return Analysis(Document(findings, monitoring, extras or {}), list(inputs))


class Analysis:
    """A finished analysis. In a notebook it displays as its summary."""

    def __init__(self, document: Document, inputs: list[Path]) -> None:
        self.document, self.findings, self._inputs = document, document.findings, inputs

    @property
    def passed(self) -> bool:
        """False if any of the config's gates failed."""
        return self.document.passed

    def to_dict(self) -> dict[str, Any]:
        """The results, unrounded, in JSON's own types. docs/results.md describes them."""
        return copy.deepcopy(self._results)

    def to_json(self) -> str:
        return json.dumps(self._results, indent=2, allow_nan=False) + "\n"

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The document's tables, unrounded."""
        return data_frames(self.document, self._results)

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The document's figures, drawn afresh on each use."""
        from slr_report.render.figures import drawing

        return drawing.figures(self.document.charts(), self.findings.config.style.accent)

    def save(self, *paths: PathLike, edition: Edition = "report", press: Press | None = None) -> list[Path]:
        """Write each path in the format of its extension: .html, .pdf, .json, or .xml for a Moodle quiz.

        Raises:
            OutputError: A file could not be made. Without Pango, the other formats are still written.
        """
        formats = formats_of(map(dated, paths))
        refuse_inputs(formats, self._inputs)
        contents, failure = {"json": self.to_json().encode()} if "json" in formats.values() else {}, None
        if "xml" in formats.values():
            key = publish(self.document, ["key"], [], Press())[0].page
            contents["xml"] = moodle_xml({self.findings.config.title or "Worksheet": quiz_items(self.document, key)})
        if {"html", "pdf"} & set(formats.values()):
            (publication,) = publish(self.document, [edition], formats.values(), press or Press())
            contents, failure = contents | publication.files, publication.failure
            if publication.missing_glyphs:
                warnings.warn(glyph_advice(publication.missing_glyphs), stacklevel=2)
        files = {path: contents[format] for path, format in formats.items() if format in contents}
        write_files(files)
        if failure:
            raise type(failure)(str(failure) + "".join(f"\nWrote {path}" for path in files))
        return list(files)

    def save_figures(
        self, folder: PathLike, format: Literal["svg", "png"] = "svg", edition: Edition = "report"
    ) -> list[Path]:
        """Write each figure to a file of its own, for slides."""
        if format not in ("svg", "png"):
            raise ConfigError('Figures can be saved as "svg" or "png".')
        images, _ = Press().draw(self.document.charts(edition), self.findings.config.style.accent, [format])()
        files = {dated(folder) / name: content for name, content in images[format].items()}
        refuse_inputs(files, self._inputs)
        write_files(files)
        return list(files)

    @cached_property
    def _results(self) -> dict[str, Any]:
        document = self.document
        stamp = {"generated_at": document.extras["stamp"]} if "stamp" in document.extras else {}
        return (
            results_of(self.findings) | monitoring_of(document.monitoring) | {"narrative": document.narrative} | stamp
        )

    def __repr__(self) -> str:
        return f"<Analysis: {self.document.headline}>"

    def _repr_html_(self) -> str:
        return notebook_summary(self.document)
