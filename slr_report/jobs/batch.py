"""A report for each config, or for each group in one data set."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from slr_report.analysis.gates import require_history
from slr_report.config.loading import input_files, is_url, load_config
from slr_report.config.settings import Config
from slr_report.data.dataset import Dataset, dataset_from, wanted_columns
from slr_report.data.names import folded
from slr_report.data.readers.remote import public_name
from slr_report.data.reading import read_table
from slr_report.data.table import Table
from slr_report.errors import ConfigError, ReportError
from slr_report.history import earlier_results
from slr_report.jobs.folder import Folder, digest, retired_path
from slr_report.jobs.groups import split_groups
from slr_report.jobs.index import INDEX_FILES, Overview, facts_of, index_files
from slr_report.jobs.names import file_names
from slr_report.jobs.runner import Job, Options, Product, Run, failing, fingerprint, run_jobs
from slr_report.paths import stem_of
from slr_report.pipeline import analyze_dataset
from slr_report.render.press import Press
from slr_report.render.publishing import publish


@dataclass(frozen=True)
class Batch:
    sources: Sequence[str]
    overrides: Mapping[str, Any]
    by: str | None
    compare_to: str | None  # A folder of earlier results.
    extras: Mapping[str, str]


def run_batch(batch: Batch, options: Options) -> tuple[Run, Overview]:
    if batch.by and len(batch.sources) > 1:
        raise ConfigError("--by takes one source. Run a batch for each.")
    sources = list(dict.fromkeys(batch.sources))
    configs = {source: _config(source, batch, alone=len(sources) == 1) for source in sources}
    sound = {source: config for source, config in configs.items() if isinstance(config, Config)}
    folder = Folder(options.out_dir, (path for source, config in sound.items() for path in input_files(source, config)))
    with folder.locked():
        folder.check_free("index", INDEX_FILES)
        planner = _Planner(batch, options, list(sound.values()), folder.names_given())
        if batch.by:
            jobs, total, overview = planner.by_group(sources[0], sound[sources[0]])
        else:
            jobs, total, overview = planner.by_source(configs), len(configs), Overview()
        last = Folder(earlier_results(Path(batch.compare_to, "index.json")).parent, ()) if batch.compare_to else None
        run = run_jobs(jobs, total, folder, options, last)
        folder.store("index", index_files(run, overview, batch.extras.get("stamp")))
    return run, overview


def make_report(
    name: str, dataset: Dataset, config: Config, formats: Sequence[str], earlier: Path | None, extras: Mapping[str, str]
) -> Product:
    analysis = analyze_dataset(dataset, config, compare_to=earlier, extras=extras)
    (publication,) = publish(analysis.document, ["report"], formats, Press())
    contents = publication.files | ({"json": analysis.to_json().encode()} if "json" in formats else {})
    files = {f"{name}.{format}": contents[format] for format in formats if format in contents}
    return Product(files, facts_of(analysis.document), frozenset(publication.missing_glyphs), publication.failure)


def _config(source: str, batch: Batch, alone: bool) -> Config | ConfigError:
    try:
        config = load_config(source, batch.overrides)
        require_history(config.gates, batch.compare_to is not None)
        return config
    except ConfigError as error:
        if alone:
            raise
        return error


def _shown(source: str) -> str:
    return public_name(source) if is_url(source) else source


def _titles(sources: Sequence[str]) -> list[str]:
    """Each source's file name, or as much more as it takes to tell two apart."""
    shown = list(map(_shown, sources))
    stems = list(map(stem_of, shown))
    titles = [stem if stems.count(stem) == 1 else name for stem, name in zip(stems, shown, strict=True)]
    return [f"{title} {place}" if titles.count(title) > 1 else title for place, title in enumerate(titles, 1)]


def _place(config: Config) -> str:
    """The same for configs that read the same table."""
    data = Path(config.data).resolve() if config.data and not is_url(config.data) else config.data
    return repr((data, config.sheet, config.read, config.sql and vars(config.sql)))


class _Planner:
    def __init__(self, batch: Batch, options: Options, configs: list[Config], given: Mapping[str, str]) -> None:
        self.batch, self.options, self.given = batch, options, given
        # The results are the next run's history.
        self.formats = tuple(dict.fromkeys([*options.formats, "json"])) if batch.compare_to else options.formats
        self.waiting = [_place(config) for config in configs]
        self.tables: dict[str, Table] = {}

    def by_source(self, configs: Mapping[str, Config | ConfigError]) -> Iterator[Job]:
        titles = _titles(list(configs))
        for name, title, (source, config) in zip(file_names(titles, self.given), titles, configs.items(), strict=True):
            try:
                if isinstance(config, ConfigError):
                    raise config
                dataset = self._dataset(config)
                yield self._job(name, title, source, dataset, config, fingerprint(config))
            except ReportError as error:
                yield Job(name, title, title, self._origin(source), "", failing(error))

    def by_group(self, source: str, config: Config) -> tuple[Iterator[Job], int, Overview]:
        try:
            dataset = self._dataset(config)
            groups, ungrouped = split_groups(dataset)
        except ReportError as error:
            if isinstance(error, ConfigError) and not self.given:
                raise
            # The index must say so, and yesterday's groups must not stay looking current.
            title = _shown(source)
            job = Job(file_names([title], self.given)[0], title, title, self._origin(source), "", failing(error))
            return iter([job]), 1, Overview(config, self.batch.by)
        common = fingerprint(config)
        jobs = (
            self._job(name, group, source, dataset.subset(rows, group), config, common)
            for name, (group, rows) in zip(file_names(list(groups), self.given), groups.items(), strict=True)
        )
        return jobs, len(groups), Overview(config, dataset.roles["--by"], ungrouped, int(dataset.kept.sum()))

    def _origin(self, source: str) -> str:
        """Groups belong together even when each day's file has a new name."""
        return f"by {folded(self.batch.by)}" if self.batch.by else _shown(source)

    def _dataset(self, config: Config) -> Dataset:
        """A table is read once, and kept for as long as another config is waiting for it."""
        place, wanted = _place(config), wanted_columns(config, self.batch.by)
        self.waiting.remove(place)
        table = self.tables.pop(place, None)
        if table is None or not set(map(folded, wanted)) <= set(map(folded, table.names)):
            table = read_table(config, wanted)
        # Where reading took decisions, the columns wanted had a say in them.
        if place in self.waiting and not (table.source.notes or table.suspects):
            self.tables[place] = table
        return dataset_from(table, config, self.batch.by)

    def _job(self, name: str, key: str, source: str, dataset: Dataset, config: Config, common: str) -> Job:
        earlier, history = None, None
        if self.batch.compare_to:
            earlier = earlier_results(Path(self.batch.compare_to, f"{name}.json"))
            own = earlier.parent.resolve() == self.options.out_dir.resolve()
            earlier = earlier if earlier.exists() or not own else retired_path(earlier.parent, earlier.name)
            # Comparing an unchanged report with itself would wipe out what it found, failed gates and all.
            history = digest(earlier.read_bytes()) if earlier.is_file() and not own else "none"
        # Data that was fresh enough last time may not be now.
        clock = dt.datetime.now() if config.gates.max_age_days is not None else None
        unreadable = [len(fault.cells) for fault in dataset.faults]
        inputs = (common, key, dataset.source, unreadable, self.formats, history, clock, self.batch.extras)
        make = partial(make_report, name, dataset, config, self.formats, earlier, self.batch.extras)
        title = key if self.batch.by else config.title or key
        return Job(name, key, title, self._origin(source), digest(ascii(inputs).encode()), make)
