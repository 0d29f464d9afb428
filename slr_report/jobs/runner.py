"""Runs jobs on all cores. Workers make bytes; only this process writes."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from slr_report.config.settings import Config
from slr_report.document.environment import BUNDLED_TEMPLATES
from slr_report.document.results import versions
from slr_report.errors import ConfigError, OutputError, ReportError
from slr_report.formats.assets import STYLES
from slr_report.formats.table import Format
from slr_report.jobs.folder import Folder
from slr_report.jobs.records import Origin, Record, digest
from slr_report.processes.workers import Workers

WORKER_DIED = "The process making this report died, perhaps for lack of memory. Run again, with fewer --jobs."


@dataclass(frozen=True)
class Product:
    files: dict[str, bytes] = field(default_factory=dict)  # By path within the folder.
    facts: dict[str, Any] = field(default_factory=dict)
    missing_glyphs: frozenset[str] = frozenset()
    error: ReportError | None = None
    provisional: bool = False  # It is made again next time, even from the same inputs.


@dataclass(frozen=True)
class Job:
    name: str
    key: str  # What the name stands for: a group, a source or a student.
    title: str
    origin: Origin
    fingerprint: str
    make: Callable[[], Product]  # Must be picklable.
    needs_new_data: bool = False  # Then the same inputs are a reason to skip it only when resuming a run.


@dataclass(frozen=True)
class Outcome:
    name: str
    title: str
    files: tuple[str, ...] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    skipped: bool = False
    missing_glyphs: frozenset[str] = frozenset()
    error: ReportError | None = None


@dataclass(frozen=True)
class Options:
    out_dir: Path
    formats: tuple[Format, ...]
    workers: Workers
    force: bool = False
    progress: Callable[[int, int], None] | None = None
    replace: bool = False  # Even another job's reports.
    forget: bool = False  # What has gone is not missed.


@dataclass(frozen=True)
class Run:
    outcomes: list[Outcome]  # In the jobs' order.
    gone: list[str]  # What these sources once gave and give no longer. Their files are retired.
    unrelated: list[str]  # Files from other sources, which are left alone.
    kept: dict[Path, Path]  # Files that somebody had changed, and their new names.
    index_error: ReportError | None = None


def fingerprint(config: Config, *others: object) -> str:
    """Of everything that a report depends on. `others` holds the data's checksum and the options."""
    style = config.style
    designs = map(_contents, filter(None, (BUNDLED_TEMPLATES, STYLES, style.templates, style.css, style.logo)))
    return digest(json.dumps([config.model_dump(), versions(), *designs, *others], default=str).encode())


def failing(error: ReportError) -> Callable[[], Product]:
    """The work of a job that is known to have failed."""
    return partial(Product, error=error)


def run_jobs(jobs: Iterable[Job], total: int, folder: Folder, options: Options, last: Folder | None = None) -> Run:
    """The folder must be locked. `last` holds the last run's reports, where each run has a folder of its own."""
    outcomes: dict[str, Outcome | None] = {}
    origins: dict[str | None, Origin] = {}
    done = 0

    def conclude(outcome: Outcome) -> None:
        nonlocal done
        outcomes[outcome.name] = outcome
        done += 1
        if options.progress:
            options.progress(done, total)

    def needed() -> Iterator[tuple[Job, Callable[[], Product]]]:
        for job in jobs:
            outcomes[job.name] = None
            origins[job.origin.name] = job.origin
            record = folder.record(job.name)
            try:
                if not options.replace:
                    folder.refuse_another_job(record, job.origin, "--replace")
            except ConfigError as error:
                conclude(Outcome(job.name, job.title, error=error))
                continue
            if not options.force and _is_current(record, job, folder):
                conclude(Outcome(job.name, job.title, tuple(record.files), record.facts, skipped=True))
            else:
                yield job, partial(_attempt, job.make)

    for job, product in options.workers.run_all(needed()):
        conclude(_store(job, product or Product(error=ReportError(WORKER_DIED)), folder))
    known = {**(last.reports() if last else {}), **folder.reports()}
    absent = {name: record for name, record in known.items() if name not in outcomes and record.origin in origins}
    gone = _retire_gone(absent, origins, folder, options)
    unrelated = [file for name, record in folder.reports().items() if name not in outcomes for file in record.files]
    return Run([outcome for outcome in outcomes.values() if outcome], gone, unrelated, folder.kept)


def _seal(job: Job, files: Iterable[str], facts: dict[str, Any]) -> str:
    """Covers what the record holds too, so that a damaged one is not believed."""
    return digest(json.dumps([job.fingerprint, job.origin.marks, list(files), facts]).encode())


def _is_current(record: Record, job: Job, folder: Folder) -> bool:
    intact = (folder.holds(file, hashes[:1]) for file, hashes in record.files.items())
    is_same = record.fingerprint == _seal(job, record.files, record.facts) and all(intact)
    return is_same and (not job.needs_new_data or folder.is_from_unfinished_run(job.name))


def _retire_gone(
    absent: dict[str, Record], origins: dict[str | None, Origin], folder: Folder, options: Options
) -> list[str]:
    """What has gone is missed until it is forgotten, so that a retry cannot pass the gate that its first try failed."""
    gone = []
    for name, record in absent.items():
        forgotten = options.forget or (options.force and not record.files)
        gone += [] if forgotten else [str(record.key)]
        with contextlib.suppress(OutputError):  # The index then lists the file as not from this run.
            folder.retire(name, Record(key=record.key) if forgotten else origins[record.origin].record(record.key))
    return gone


def explained(error: Exception) -> ReportError:
    """One document's bug must not cost the others."""
    kind = f"Unexpected {type(error).__name__}"
    return error if isinstance(error, ReportError) else ReportError(f"{kind}: {error}", public=f"{kind}.")


def _attempt(make: Callable[[], Product]) -> Product:
    try:
        return make()
    except Exception as error:
        return Product(error=explained(error))


def _store(job: Job, product: Product, folder: Folder) -> Outcome:
    """Whatever goes wrong costs this report alone."""
    files, error = tuple(product.files), product.error
    # With no fingerprint, a report that lacks its PDF is tried again next time.
    seal = None if error or product.provisional else _seal(job, files, product.facts)
    record = job.origin.record(job.key, fingerprint=seal, facts=product.facts)
    try:
        if files:
            folder.store(job.name, product.files, record)
    except (OutputError, ConfigError) as failure:
        files, error = tuple(file for file in files if folder.holds(file, [digest(product.files[file])])), failure
    if not files and (earlier := folder.record(job.name)).files:
        with contextlib.suppress(OutputError):
            folder.retire(job.name, earlier)
    return Outcome(job.name, job.title, files, product.facts if files else {}, False, product.missing_glyphs, error)


def _contents(path: Path) -> str:
    files = sorted(file for file in (path, *path.rglob("*")) if file.is_file() and file.suffix != ".pyc")
    return digest(b"".join(file.read_bytes() for file in files))
