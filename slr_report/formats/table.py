"""Every output format. Adding one takes a row here and a module with `write(publication) -> bytes`."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from slr_report.errors import ConfigError, one_of


@dataclass(frozen=True)
class Format:
    name: str  # Also its extension.
    module: str  # In this package. It is imported only when it is needed.
    images: str | None = None  # The kind that it uses, so that drawing can start early: see `drawing.images`.
    commands: tuple[str, ...] = ()  # Besides build, which writes them all.
    is_slow: bool = False  # Then its module has `warm_up()`, which a helper runs while the statistics load.
    other_extensions: tuple[str, ...] = ()
    has_folder: bool = False  # Of images. Then its module has `write_beside(publication, path)` instead.
    holds_questions: bool = True  # Otherwise it has no form for a worksheet or a key.

    @property
    def writer(self) -> ModuleType:
        return import_module(f"{__package__}.{self.module}")


FORMATS = {
    format.name: format
    for format in (
        Format("html", "html", images="screen", commands=("batch", "assign"), other_extensions=("htm",)),
        Format("pdf", "pdf", images="print", commands=("batch", "assign"), is_slow=True),
        Format("docx", "word", images="png", commands=("batch", "assign")),
        Format("xlsx", "excel", commands=("batch",), holds_questions=False),
        Format("md", "markdown", images="svg", other_extensions=("markdown",), has_folder=True),
        Format("json", "json", commands=("batch",)),
        Format("csv", "csv"),
        Format("xml", "quiz.moodle"),
        Format("zip", "quiz.canvas"),
    )
}
EXTENSIONS = one_of([f".{name}" for name in FORMATS])


def offered_by(command: str) -> list[str]:
    """The values of a command's --format."""
    return [name for name, format in FORMATS.items() if command in format.commands]


def format_of(path: Path) -> Format:
    """The format that a file's extension asks for."""
    for format in FORMATS.values():
        if path.suffix.lower().removeprefix(".") in (format.name, *format.other_extensions):
            return format
    raise ConfigError(f"Cannot tell what to write to {path}. End its name in {EXTENSIONS}.")


def helpers_needed(formats: Iterable[Format]) -> int:
    """While the statistics load, a second core has time to load matplotlib twice, or once with a slow writer."""
    drawn = [format for format in formats if format.images]
    return 0 if not drawn else 1 if any(format.is_slow for format in drawn) else 2


def load_drawing(*formats: Format) -> None:
    """Load matplotlib, if these formats need it. It starts no thread, so a process can still be forked."""
    if any(format.images for format in formats):
        import_module("slr_report.document.figures.drawing").warm_up()


def warm_up(*formats: Format) -> None:
    """Load all the libraries that these formats need."""
    load_drawing(*formats)
    for format in formats:
        if format.is_slow:
            format.writer.warm_up()
