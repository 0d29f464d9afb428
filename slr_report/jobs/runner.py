"""Runs jobs on all cores. Workers make bytes; only this process writes."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from slr_report.config.settings import Config
from slr_report.errors import ConfigError, ReportError
from slr_report.jobs.folder import Folder, ForeignFileError, Record, digest
from slr_report.render.assets import STYLES
from slr_report.render.environment import BUNDLED_TEMPLATES
from slr_report.render.press import load_libraries
from slr_report.render.results import versions
from slr_report.workers import START_METHOD, cores, run_all

WORKER_DIED = "The process making this report died, perhaps for lack of memory. Run again, with fewer --jobs."


@dataclass(frozen=True)
class Product:
    files: dict[str, bytes] = field(default_factory=dict)  # By path within the folder.
    facts: dict[str, Any] = field(default_factory=dict)
    missing_glyphs: frozenset[str] = frozenset()
    error: ReportError | None = None


@dataclass(frozen=True)
class Job:
    name: str
    key: str  # What the name stands for: a group, a source or a student.
    title: str
    origin: str
    fingerprint: str
    make: Callable[[], Product]  # Must be picklable.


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
    formats: tuple[str, ...]
    jobs: int | None = None
    force: bool = False
    progress: Callable[[int, int], None] | None = None


@dataclass(frozen=True)
class Run:
    outcomes: list[Outcome]  # In the jobs' order.
    gone: list[str]  # What these sources once gave and give no longer. Their files are retired.
    unrelated: list[str]  # Files from other sources, which are left alone.


def fingerprint(config: Config, *others: object) -> str:
    """Of everything that a report depends on. `others` holds the data's checksum and the options."""
    style = config.style
    designs = map(_contents, filter(None, (BUNDLED_TEMPLATES, STYLES, style.templates, style.css, style.logo)))
    return digest(json.dumps([config.model_dump(), versions(), *designs, *others], default=str).encode())


def failing(error: ReportError) -> Callable[[], Product]:
    return partial(Product, error=error)


def run_jobs(jobs: Iterable[Job], total: int, folder: Folder, options: Options, last: Folder | None = None) -> Run:
    """The folder must be locked. `last` holds the last run's reports, where each run has a folder of its own."""
    outcomes: dict[str, Outcome | None] = {}
    origins, done = set(), 0

    def conclude(outcome: Outcome) -> None:
        nonlocal done
        outcomes[outcome.name] = outcome
        done += 1
        if options.progress:
            options.progress(done, total)

    def needed() -> Iterator[tuple[Job, Callable[[], Product]]]:
        for job in jobs:
            outcomes[job.name] = None
            origins.add(job.origin)
            record = folder.record(job.name)
            if not options.force and folder.is_current(record, job.fingerprint):
                conclude(Outcome(job.name, job.title, tuple(record["files"]), record["facts"], skipped=True))
            else:
                if START_METHOD == "fork" and {"html", "pdf"} & set(options.formats):
                    load_libraries("pdf" in options.formats)  # Once here, and not again in each worker.
                yield job, partial(_attempt, job.make)

    for job, product in run_all(needed(), options.jobs or cores()):
        conclude(_store(job, product or Product(error=ReportError(WORKER_DIED)), folder))
    known = {**(last.reports() if last else {}), **folder.reports()}
    absent = {name: record for name, record in known.items() if name not in outcomes}
    gone = _retire_gone(absent, origins, folder, options.force)
    unrelated = [file for name, record in folder.reports().items() if name not in outcomes for file in record["files"]]
    return Run([outcome for outcome in outcomes.values() if outcome], gone, unrelated)


def _retire_gone(absent: dict[str, Record], origins: set[str], folder: Folder, force: bool) -> list[str]:
    """What has gone stays gone until it is forced, so that a retry cannot pass the gate that its first try failed."""
    gone = []
    for name, record in absent.items():
        if record.get("origin") not in origins:
            continue
        if force and not record["files"]:
            folder.retire(name, record["key"])
        else:
            folder.retire(name, record["key"], record["origin"])
            gone.append(record["key"])
    return gone


def _attempt(make: Callable[[], Product]) -> Product:
    try:
        return make()
    except ReportError as error:
        return Product(error=error)
    except Exception as error:  # One report's bug must not cost the others.
        return Product(error=ReportError(f"Unexpected {type(error).__name__}: {error}"))


def _store(job: Job, product: Product, folder: Folder) -> Outcome:
    if not product.files:
        folder.retire(job.name, job.key)
        return Outcome(job.name, job.title, error=product.error)
    try:
        # With no fingerprint, a report that lacks its PDF is tried again next time.
        mark = None if product.error else job.fingerprint
        folder.store(job.name, product.files, key=job.key, origin=job.origin, fingerprint=mark, facts=product.facts)
    except (ForeignFileError, ConfigError) as error:
        folder.retire(job.name, job.key)
        return Outcome(job.name, job.title, error=error)
    return Outcome(
        job.name, job.title, tuple(product.files), product.facts, False, product.missing_glyphs, product.error
    )


def _contents(path: Path) -> str:
    files = sorted(file for file in (path, *path.rglob("*")) if file.is_file() and file.suffix != ".pyc")
    return digest(b"".join(file.read_bytes() for file in files))
