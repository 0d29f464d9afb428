"""`screen`: the candidates for a predictor, ranked, as a page, a table or JSON."""

import json
import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from slr_report.analysis.screening import Candidate, screen_columns
from slr_report.config.loading import input_files
from slr_report.config.settings import Config
from slr_report.data.dataset import dataset_from, wanted_columns
from slr_report.data.frames import Source
from slr_report.data.names import find_column
from slr_report.data.reading import read_table
from slr_report.document.results import FIGURES, strict
from slr_report.errors import ConfigError, OutputError
from slr_report.formats.csv import spreadsheet
from slr_report.jobs.records import shown_source
from slr_report.jobs.screen_page import screen_page
from slr_report.outputs import refuse_inputs, write_files
from slr_report.paths import PathLike, dated
from slr_report.pipeline import configured
from slr_report.version import SCHEMA_VERSION

FOR_ONE_PREDICTOR = {"predict": [], "inverse": [], "calibration": False, "forecast": None, "group": None, "step": None}
EXTENSIONS = ("html", "pdf", "csv", "json")


def screen(source: Source, *, y: str, x: Sequence[str] | str = (), **settings: Any) -> "Screening":
    """Rank the columns, or only those in `x`, by how well each predicts `y` on its own.

    Args:
        source: The data or a config, as for `analyze`.
        settings: Any of the config's keys, such as ignore or filter.
    """
    asked = [x] if isinstance(x, str) else list(x)
    name, config, frame = configured(source, settings | {"response": y, "predictor": y})
    config = config.model_copy(update={**FOR_ONE_PREDICTOR, "center": None}).against_zero()
    table = read_table(config, tuple(dict.fromkeys([*wanted_columns(config), *asked])), frame)
    dataset = dataset_from(table, config, screening=True)
    names = [find_column(one, list(dataset.columns), "-x", set()) for one in dict.fromkeys(asked)]
    if dataset.roles["response"] in names:
        raise ConfigError("The response cannot be its own predictor. Leave it out of -x.")
    options = [["--sheet", settings["sheet"]]] if settings.get("sheet") else []
    options += [["--set", assignment] for assignment in settings.get("set") or ()]
    response = dataset.roles["response"]
    start = [shown_source(name) if name else "DATA", *(word for option in options for word in option), "-y", response]
    candidates = screen_columns(dataset, config, names)
    return Screening(candidates, config.model_copy(update={"response": response}), start, input_files(name, config))


class Screening:
    """The ranking. `table` has a row for each column, best first."""

    def __init__(self, candidates: list[Candidate], config: Config, start: list[str], inputs: list[Path]) -> None:
        self.candidates, self._config, self._start, self._inputs = candidates, config.without_source(), start, inputs

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """In JSON's own types. A slope is on the scale of a report's `coefficients`."""
        return [strict(self._row(one)) for one in self.candidates]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([row | {"flags": " ".join(row["flags"])} for row in self.rows]).set_index("column")

    def save(self, *paths: PathLike) -> list[Path]:
        """Write each path as .html, .pdf, .csv or .json."""
        named = {path: extension_of(path) for path in map(dated, paths)}
        refuse_inputs(named, self._inputs)
        files, failure = {}, None
        for path, extension in named.items():
            try:
                files[path] = self._content(extension)
            except OutputError as error:
                failure = error
        write_files(files)
        if failure:
            raise failure
        return list(files)

    def __repr__(self) -> str:
        return (
            f"<Screening: {', '.join(one.column for one in self.candidates[:3])} lead {len(self.candidates)} columns>"
        )

    def _content(self, extension: str) -> bytes:
        if extension == "csv":
            return spreadsheet(self.table.reset_index())
        if extension == "json":
            results = {"schema_version": SCHEMA_VERSION, "response": self._config.response, "columns": self.rows}
            return (json.dumps(results, indent=2) + "\n").encode()
        return screen_page(self.candidates, self.rows, self._config, extension)

    def _row(self, one: Candidate) -> dict[str, Any]:
        test = one.found.answer.test if one.found else None
        return {
            "column": one.column,
            "n": one.found.model.size if one.found else None,
            "r_squared": one.r_squared,
            **{key: getattr(test, key, None) for key in FIGURES},
            "p_adjusted": one.p_adjusted,
            "flags": one.flags,
            "refusal": one.refusal and (one.refusal.public or str(one.refusal)),
            "command": " ".join(["slr-report build", *map(_quoted, [*self._start, "-x", one.column])]),
        }


def extension_of(path: Path) -> str:
    """One of those that a screening can be written in."""
    if (extension := path.suffix.lower().removeprefix(".")) not in EXTENSIONS:
        raise ConfigError(f"Cannot tell what to write to {path}. End its name in .html, .pdf, .csv or .json.")
    return extension


def _quoted(word: str) -> str:
    """In double quotes where those suit every shell."""
    return f'"{word}"' if shlex.quote(word) != word and not re.search(r'["$`\\!]', word) else shlex.quote(word)
