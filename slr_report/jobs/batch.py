"""A report for each config, or for each group in one data set."""

import datetime as dt
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from slr_report.analysis.gates import require_history
from slr_report.config.loading import input_files, is_url, load_config
from slr_report.config.settings import Config
from slr_report.data.dataset import Dataset, dataset_from, wanted_columns
from slr_report.data.names import folded
from slr_report.data.reading import read_table
from slr_report.data.table import Table
from slr_report.document.editions import REPORT, Edition
from slr_report.errors import ConfigError, ReportError
from slr_report.file_names import file_names
from slr_report.formats.publication import publish
from slr_report.formats.table import FORMATS, Format
from slr_report.history import Place, earlier_paths
from slr_report.jobs.folder import INDEX, Folder, retired_path
from slr_report.jobs.groups import split_groups
from slr_report.jobs.index import UNFINISHED_NOTICE, Overview, facts_of, index_files, indexing
from slr_report.jobs.records import Origin, Record, digest, shown_source
from slr_report.jobs.runner import Job, Options, Product, Run, failing, fingerprint, run_jobs
from slr_report.paths import stem_of
from slr_report.pipeline import analyze_dataset
from slr_report.teaching.questions import check_questions


@dataclass(frozen=True)
class Batch:
    sources: Sequence[str]
    overrides: Mapping[str, Any]
    by: str | None
    compare_to: str | None  # A folder of earlier results.
    extras: Mapping[str, str]
    accept: bool = False
    edition: Edition = REPORT


def run_batch(batch: Batch, options: Options) -> tuple[Run, Overview]:
    """From its start to its end, the folder's index says that the run has not finished."""
    sources = list(dict.fromkeys(batch.sources))
    configs = {source: _config(source, batch) for source in sources}
    sound = {source: config for source, config in configs.items() if isinstance(config, Config)}
    mistake = _mistake_in(batch, configs)
    if mistake and not os.path.exists(options.out_dir):
        raise mistake
    folder = Folder(options.out_dir, (path for source in sources for path in input_files(source, sound.get(source))))
    last = _last_finished(batch.compare_to) if batch.compare_to else None
    with folder.locked():
        planner = _Planner(batch, options, configs, {**(last.names_given() if last else {}), **folder.names_given()})
        planner.refuse_other_jobs(folder)
        with indexing(folder, planner.titles):
            if mistake:
                raise mistake
            jobs, total, overview = planner.by_group() if batch.by else (planner.by_source(), len(sources), Overview())
            if not batch.by:
                options = replace(options, forget=True)  # Only a group can vanish; a source has merely been renamed.
            if unread := batch.by and not overview.rows:  # Then nothing is known of the groups.
                options = replace(options, forget=False, force=False)
            run = run_jobs(jobs, total, folder, options, last)
            run = replace(run, gone=[]) if unread else run
            error = folder.finish(UNFINISHED_NOTICE, index_files(run, overview, batch.extras.get("stamp")), Record())
    return replace(run, index_error=error), overview


def make_report(
    name: str, dataset: Dataset, config: Config, formats: Sequence[Format], earlier: Place | None, batch: Batch
) -> Product:
    """One report's files, as a worker makes them."""
    accept = batch.accept and earlier is not None
    analysis = analyze_dataset(dataset, config, compare_to=earlier, extras=batch.extras, accept=accept)
    publication = publish(analysis.document, batch.edition, formats)
    files = {f"{name}.{format}": content for format, content in publication.files.items()}
    waits_for_baseline = any(gate.reason == "no_baseline" for gate in analysis.document.monitoring.unchecked)
    glyphs = frozenset(publication.missing_glyphs)
    return Product(files, facts_of(analysis.document), glyphs, publication.failure, waits_for_baseline)


def _mistake_in(batch: Batch, configs: Mapping[str, Config | ConfigError]) -> ConfigError | None:
    """What leaves nothing to build. Among several configs, a wrong one fails only its own report."""
    if batch.by and len(configs) > 1:
        return ConfigError("--by takes one source. Run a batch for each.")
    first, *others = configs.values()
    return first if isinstance(first, ConfigError) and not others else None


def _last_finished(pattern: str) -> Folder | None:
    """Only a run that finished knows all of its groups."""
    indexed = (path.parent for path in earlier_paths(Path(pattern, "index.json")))
    return next((Folder(path) for path in indexed if not (path / UNFINISHED_NOTICE).exists()), None)


def _config(source: str, batch: Batch) -> Config | ConfigError:
    try:
        config = load_config(source, batch.overrides)
        require_history(config.gates, batch.compare_to is not None)
        check_questions(config.teaching)
        if config.predict_file:
            raise ConfigError("A batch cannot score predict_file. Use slr-report build, with -o scored.csv.")
        return config
    except ConfigError as error:
        return error


def _titles(sources: Sequence[str]) -> list[str]:
    """Each source's file name, or as much more as it takes to tell two apart."""
    shown = list(map(shown_source, sources))
    stems = list(map(stem_of, shown))
    titles = [stem if stems.count(stem) == 1 else name for stem, name in zip(stems, shown, strict=True)]
    return [f"{title} {place}" if titles.count(title) > 1 else title for place, title in enumerate(titles, 1)]


def _place(config: Config) -> str:
    """The same for configs that read the same table."""
    data = Path(config.data).resolve() if config.data and not is_url(config.data) else config.data
    return repr((data, config.sheet, config.read, config.sql and vars(config.sql)))


class _Planner:
    def __init__(
        self, batch: Batch, options: Options, configs: Mapping[str, Config | ConfigError], given: Mapping[str, str]
    ) -> None:
        self.batch, self.options, self.configs, self.given = batch, options, configs, given
        # The results are the next run's history.
        self.formats = (
            tuple(dict.fromkeys([*options.formats, FORMATS["json"]])) if batch.compare_to else options.formats
        )
        self.waiting = [_place(config) for config in configs.values() if isinstance(config, Config)]
        self.tables: dict[str, Table] = {}
        self.titles = _titles(list(configs))
        self.names = file_names(self.titles, given)

    def refuse_other_jobs(self, folder: Folder) -> None:
        """Before anything is written. A clash that only the data can show fails just that report, later."""
        if folder.record(INDEX).draw:
            raise ConfigError(f"{folder.path} holds an assignment. Give the batch a folder of its own.")
        if self.options.replace:
            return
        for name, origin in zip(self.names, map(self._origin, self.configs), strict=True):
            rivals = (record for record in folder.reports().values() if record.origin == origin.name)
            for record in rivals if self.batch.by else [folder.record(name)]:
                folder.refuse_another_job(record, origin, "--replace")

    def by_source(self) -> Iterator[Job]:
        for name, title, (source, config) in zip(self.names, self.titles, self.configs.items(), strict=True):
            try:
                if isinstance(config, ConfigError):
                    raise config
                yield self._job(name, title, self._origin(source), self._dataset(config), config, fingerprint(config))
            except ReportError as error:
                yield Job(name, title, title, self._origin(source), "", failing(error))

    def by_group(self) -> tuple[Iterator[Job], int, Overview]:
        ((source, config),) = self.configs.items()
        assert isinstance(config, Config)
        origin = self._origin(source)
        try:
            dataset = self._dataset(config)
            groups, ungrouped = split_groups(dataset)
        except ReportError as error:
            if isinstance(error, ConfigError) and not self.given:
                raise
            # The index must say so, and yesterday's groups must not stay looking current.
            title = shown_source(source)
            job = Job(file_names([title], self.given)[0], title, title, origin, "", failing(error))
            return iter([job]), 1, Overview(config, self.batch.by)
        common = fingerprint(config)
        jobs = (
            self._job(name, group, origin, dataset.subset(rows, group), config, common)
            for name, (group, rows) in zip(file_names(list(groups), self.given), groups.items(), strict=True)
        )
        return jobs, len(groups), Overview(config, dataset.roles["--by"], ungrouped, int(dataset.kept.sum()))

    def _origin(self, source: str) -> Origin:
        task = f"by {folded(self.batch.by)}" if self.batch.by else None
        return Origin.of(task, source, self.batch.overrides, self.options.out_dir)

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

    def _job(self, name: str, key: str, origin: Origin, dataset: Dataset, config: Config, common: str) -> Job:
        batch = self.batch
        earlier, history = self._earlier(batch.compare_to, f"{name}.json") if batch.compare_to else (None, None)
        # Data that was fresh enough last time may not be now.
        clock = dt.datetime.now() if config.gates.max_age_days is not None else None
        unreadable = [len(fault.cells) for fault in dataset.faults]
        inputs = (common, key, dataset.source, unreadable, self.formats, history, clock)
        asked = (batch.extras, batch.accept, batch.edition.name)
        make = partial(make_report, name, dataset, config, self.formats, earlier, batch)
        title = key if batch.by else config.title or key
        return Job(name, key, title, origin, digest(ascii((inputs, asked)).encode()), make, config.gates.new_data)

    def _earlier(self, pattern: str, file: str) -> tuple[Place, str]:
        """A report's earlier results, which may have been retired, and what of them its fingerprint should hold."""
        place = Place.named(Path(pattern, file))
        folder = place.earlier.parent
        if not os.path.exists(place.earlier):
            place = replace(place, earlier=retired_path(folder, file))
        # Comparing an unchanged report with itself would wipe out what it found.
        is_own = os.path.realpath(folder) == os.path.realpath(self.options.out_dir)
        try:
            return place, "own" if is_own else digest(place.earlier.read_bytes())
        except OSError:
            return place, "none"
