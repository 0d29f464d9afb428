"""An output folder that remembers which files are ours and what they were made from."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from slr_report.errors import OutputError
from slr_report.outputs import PARTIAL_SUFFIX, refuse_inputs, write_files

RECORDS = ".slr-report"
LOCK_SECONDS = 600
# How our files show themselves when the records are lost, as in a copy that skipped hidden folders.
SIGNATURES = (b'name="generator" content="slr-report', b'{\n  "schema_version"', b"name,title,status,")
Record = dict[str, Any]


class ForeignFileError(OutputError):
    """A file that we did not write has the name of an output."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def retired_path(folder: Path, file: str) -> Path:
    return folder / RECORDS / f"{file.replace('/', '--')}.stale"


class Folder:
    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path, self._records, self._inputs = path, path / RECORDS, list(inputs)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """A second run waits its turn. The system releases the lock if its holder is killed."""
        try:
            self._records.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self._records / "lock", timeout=LOCK_SECONDS):
                for partial in self._records.glob(f"*{PARTIAL_SUFFIX}"):
                    partial.unlink()
                yield
        except filelock.Timeout:
            raise OutputError(
                f"Another run has been writing to {self.path} for ten minutes. Try again later."
            ) from None
        except OSError as error:
            raise OutputError(
                f"Cannot finish the reports in {self.path}: {error}. Check the folder, its disk and the memory."
            ) from None

    def record(self, name: str) -> Record:
        try:
            return json.loads((self._records / f"{name}.record").read_bytes())
        except (FileNotFoundError, ValueError):
            return {"files": {}}

    def is_current(self, record: Record, fingerprint: str) -> bool:
        intact = (self._holds(file, hashes[:1]) for file, hashes in record["files"].items())
        return record.get("fingerprint") == fingerprint and all(intact)

    def check_free(self, name: str, files: Iterable[str]) -> None:
        ours = self.record(name)["files"]
        refuse_inputs((self.path / file for file in files), self._inputs)
        for path in (self.path / file for file in files if file not in ours):
            if path.exists() and not (path.is_file() and any(mark in path.read_bytes()[:1000] for mark in SIGNATURES)):
                raise ForeignFileError(f"{path} was not written by slr-report, and will not be replaced. Move it away.")

    def store(self, name: str, files: Mapping[str, bytes], **details: Any) -> None:
        """The record goes first, and knows the files' last contents too, so that a kill at any point loses nothing."""
        self.check_free(name, files)
        earlier = self.record(name)["files"]
        self._retire({file: hashes for file, hashes in earlier.items() if file not in files})
        hashes = {file: [digest(content), *earlier.get(file, [])[:1]] for file, content in files.items()}
        record = json.dumps({**details, "files": hashes}).encode()
        contents = {self._records / f"{name}.record": record} | {
            self.path / file: content for file, content in files.items()
        }
        write_files(contents, staging=self._records)

    def retire(self, name: str, key: str, origin: str | None = None) -> None:
        """Move a report's files out of sight, so that they cannot pass for current. It keeps its name."""
        self.store(name, {}, key=key, origin=origin)

    def reports(self) -> dict[str, Record]:
        names = sorted(path.stem for path in self._records.glob("*.record"))
        return {name: record for name in names if "key" in (record := self.record(name))}

    def names_given(self) -> dict[str, str]:
        return {record["key"]: name for name, record in self.reports().items()}

    def _retire(self, files: Mapping[str, list[str]]) -> None:
        for file, hashes in files.items():
            if self._holds(file, hashes) and (self.path / file).resolve().is_relative_to(self.path.resolve()):
                (self.path / file).replace(retired_path(self.path, file))

    def _holds(self, file: str, hashes: list[str]) -> bool:
        return (self.path / file).is_file() and digest((self.path / file).read_bytes()) in hashes
