"""Files appear whole or not at all, and never in place of an input."""

import contextlib
import io
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from slr_report.errors import ConfigError, OutputError
from slr_report.stopping import cleaning_up_first

SIGNATURES = (b'name="generator" content="slr-report', b'{\n  "schema_version"', b"name,title,status,")
ARCHIVE_SIGNATURE = b"Written by slr-report"  # A zip file's comment, which is its last bytes.
PARTIAL_SUFFIX = ".slr-partial"


def is_signed(path: Path) -> bool:
    """Whether a file says that slr-report wrote it."""
    try:
        content = path.read_bytes() if path.is_file() else b""
        if content.startswith(b"%PDF"):
            metadata = re.search(rb"(?s)/Type /Metadata.*?stream\n", content)
            return bool(
                metadata and b">slr-report " in zlib.decompressobj().decompress(content[metadata.end() :], 10_000)
            )
    except (OSError, zlib.error):
        return False
    return content.endswith(ARCHIVE_SIGNATURE) or any(mark in content[:1000] for mark in SIGNATURES)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Without the time of day, and signed in a way that saving it from another program undoes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            method = zipfile.ZIP_STORED if name.endswith((".png", ".pdf", ".docx")) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), file, method)
        archive.comment = ARCHIVE_SIGNATURE
    return content.getvalue()


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise an error if any output is one of the inputs, under whatever name."""
    existing = [path for path in inputs if os.path.exists(path)]
    for output in outputs:
        if os.path.exists(output) and any(output.samefile(path) for path in existing):
            raise ConfigError(
                f"{output} is one of this report's inputs, and will not be replaced. Choose another name."
            )


@cleaning_up_first()
def write_files(contents: Mapping[Path, bytes], staging: Path | None = None) -> None:
    """Write them all under other names first, so that a full disk leaves the earlier set as it was.

    A file that then cannot be replaced, as when it is open in another program, does not hold back the rest.
    """
    staged: dict[Path, Path] = {}
    failures = []
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            partial = staged.setdefault(target, (staging or target.parent) / f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
            with writing_to(path):
                _stage(content, partial, target)
        for target, partial in staged.items():
            try:
                with writing_to(target):
                    partial.replace(target)
            except OutputError as error:
                failures.append(error)
    finally:
        for partial in staged.values():
            with contextlib.suppress(OSError):
                partial.unlink()
    if failures:
        others = ["The other files were written."] if len(failures) < len(staged) else []
        raise OutputError("\n".join([*map(str, failures), *others]), failures[0].public)


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Explains the system's refusal to write or move a file."""
    try:
        yield
    except IsADirectoryError:
        raise OutputError(f"Cannot write {path}: it is a folder. Choose another name.") from None
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror}. Check that the folder can be written to and has room, "
            "and that the file is not open in another program.",
            public=f"Cannot write {path.name}: {error.strerror}.",
        ) from None


def _stage(content: bytes, partial: Path, target: Path) -> None:
    if target.is_dir():
        raise IsADirectoryError
    target.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("wb") as file:
        if target.exists():
            shutil.copymode(target, partial)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
