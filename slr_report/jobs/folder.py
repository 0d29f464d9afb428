"""An output folder that remembers which files are ours and what they were made from."""

import contextlib
import itertools
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import filelock

from slr_report.errors import ConfigError, OutputError
from slr_report.jobs.records import Origin, Record, digest
from slr_report.outputs import PARTIAL_SUFFIX, is_signed, refuse_inputs, write_files, writing_to

RECORDS = ".slr-report"
INDEX = "index"  # The record of the files that sum up a run.
LOCK_SECONDS = 600
UNFINISHED = (
    "The last run of slr-report in this folder has not finished: it is still going, or it was stopped.\n"
    "Some files here may be from an earlier run. The next run that finishes removes this notice.\n"
)


def retired_path(folder: Path, file: str) -> Path:
    """Where a file goes once it is out of date."""
    return folder / RECORDS / f"{file.replace('/', '--')}.stale"


class Folder:
    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path, self._records, self._inputs = path, path / RECORDS, list(inputs)
        # As in a copy of a batch that skipped hidden folders. Its files can then be told only by their signatures.
        self._lost_records = not os.path.exists(self._record_path(INDEX)) and is_signed(path / "index.html")
        self._unfinished_since = math.inf
        self.kept: dict[Path, Path] = {}  # Files that were not as we left them, and the names that they now have.

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """A second run waits its turn. The system releases the lock if its holder is killed."""
        lock = filelock.FileLock(self._records / "lock", timeout=LOCK_SECONDS)
        with contextlib.ExitStack() as stack:
            with writing_to(self.path):
                self._records.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(lock)
                except filelock.Timeout:
                    raise OutputError(f"Another run has been writing to {self.path} for ten minutes.") from None
                for partial in self._records.glob(f"*{PARTIAL_SUFFIX}"):
                    partial.unlink()
            yield

    def post_notice(self, notice: str) -> None:
        """Say that a run is under way. On a full disk, the file's name alone must do."""
        with contextlib.suppress(OSError):
            if os.path.lexists(self.path / notice):
                self._unfinished_since = (self.path / notice).lstat().st_mtime
            else:
                (self.path / notice).write_text(UNFINISHED, encoding="ascii")

    def is_from_unfinished_run(self, name: str) -> bool:
        """Whether a report was made since the last run that finished, and so by one that this run resumes."""
        return self._record_path(name).stat().st_mtime >= self._unfinished_since

    def finish(self, notice: str, files: Mapping[str, bytes], record: Record) -> OutputError | None:
        """Write the files that sum up a run, and take down its notice. A failure must not hide the run's outcomes."""
        try:
            self.store(INDEX, files, record)
            with writing_to(self.path / notice):
                (self.path / notice).unlink(missing_ok=True)
        except OutputError as error:
            return error
        return None

    def record(self, name: str) -> Record:
        """An empty one if there is none, or if it is damaged."""
        try:
            return Record.model_validate(json.loads(self._record_path(name).read_bytes()))
        except (OSError, ValueError, RecursionError):
            return Record()

    def reports(self) -> dict[str, Record]:
        """Every report's record, by name."""
        names = sorted(path.stem for path in self._records.glob("*.record"))
        return {name: record for name in names if (record := self.record(name)).key is not None}

    def names_given(self) -> dict[str, str]:
        """The name that each group, source or student already has."""
        return {str(record.key): name for name, record in self.reports().items()}

    def refuse_another_job(self, record: Record, origin: Origin, flag: str) -> None:
        """Raise an error, which names the flag that overrides it, if a record is not this job's."""
        if not origin.may_replace(record):
            other = record.source or record.origin
            other = f"{other}, from another folder or address" if other == origin.source else other
            raise ConfigError(
                f"{self.path} holds the work of another job ({other}), which this one "
                f"({origin.source}) would replace. Give each job a folder of its own, or pass {flag} to replace it.",
                public="Another job's report has this name, and was not replaced.",
            )

    def holds(self, file: str, hashes: list[str]) -> bool:
        """Whether a file is there with one of these contents."""
        return self._digest_of(file) in hashes

    def check_free(self, name: str, files: Iterable[str]) -> None:
        """Refuse names that are taken by an input, or by a file that we never wrote."""
        refuse_inputs((self.path / file for file in files), self._inputs)
        for path in (self.path / file for file in files if os.path.lexists(self.path / file)):
            if os.path.isdir(path) or not (self._record_path(name).exists() or is_signed(path)):
                reason = "was not written by slr-report, and will not be replaced. Move it away."
                raise OutputError(f"{path} {reason}", public=f"{path.name} {reason}")

    def store(self, name: str, files: Mapping[str, bytes], record: Record) -> None:
        """The record goes first, and knows the files' last contents too, so that a kill at any point loses nothing."""
        self.check_free(name, files)
        earlier = self.record(name).files
        self._retire({file: hashes for file, hashes in earlier.items() if file not in files})
        digests = {file: digest(content) for file, content in files.items()}
        hashes = {file: [new, *self._make_room(file, [new, *earlier.get(file, [])])] for file, new in digests.items()}
        written = record.model_copy(update={"files": hashes}).model_dump(exclude_defaults=True)
        write_files({self._record_path(name): json.dumps(written).encode()})
        write_files({self.path / file: content for file, content in files.items()}, staging=self._records)

    def retire(self, name: str, record: Record) -> None:
        """Move a report's files out of sight, so that they cannot pass for current. It keeps its name."""
        self.store(name, {}, record.model_copy(update={"fingerprint": None, "facts": {}}))

    def remove_outdated(self, name: str, current: Mapping[str, bytes]) -> None:
        """Delete our earlier versions of these files, which needs no room on the disk."""
        for file, hashes in self.record(name).files.items():
            if self._is_ours(file, hashes) and not self.holds(file, [digest(current.get(file, b""))]):
                with contextlib.suppress(OSError):
                    (self.path / file).unlink()

    def _make_room(self, file: str, ours: list[str]) -> list[str]:
        """The digest of our own file there, if any. Anything else is somebody's work, and is kept beside it."""
        path, present = self.path / file, self._digest_of(file)
        if present is not None and present in ours:
            return [present]
        if os.path.lexists(path):
            with writing_to(path):
                if self._lost_records and is_signed(path):
                    path.replace(retired_path(self.path, file))
                else:
                    names = (path.with_suffix(f".kept-{count}{path.suffix}") for count in itertools.count(1))
                    self.kept[path] = path.rename(next(name for name in names if not os.path.lexists(name)))
        return []

    def _retire(self, files: Mapping[str, list[str]]) -> None:
        for file, hashes in files.items():
            if self._is_ours(file, hashes):
                with writing_to(self.path / file):
                    (self.path / file).replace(retired_path(self.path, file))

    def _is_ours(self, file: str, hashes: list[str]) -> bool:
        return self.holds(file, hashes) and (self.path / file).resolve().is_relative_to(self.path.resolve())

    def _digest_of(self, file: str) -> str | None:
        try:
            return digest((self.path / file).read_bytes()) if (self.path / file).is_file() else None
        except OSError:
            return None

    def _record_path(self, name: str) -> Path:
        return self._records / f"{name}.record"
