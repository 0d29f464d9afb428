"""One edition of a document, and its files. Each part is made when a writer first asks for it."""

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from slr_report.document.document import Document, Page
from slr_report.document.editions import Edition
from slr_report.document.figures.chart import Chart
from slr_report.document.figures.images import Images, start_drawing
from slr_report.errors import ConfigError, OutputError, listed
from slr_report.formats import assets
from slr_report.formats.table import Format
from slr_report.processes.helpers import NO_HELPERS, Helpers
from slr_report.teaching.paper import Asked, Paper


class Publication:
    def __init__(self, document: Document, edition: Edition, helpers: Helpers = NO_HELPERS) -> None:
        if edition.asks_questions and document.findings.config.teaching.plant and "planted" not in document.extras:
            raise ConfigError(
                "teaching.plant makes data for each student. Use slr-report assign, as with --versions 3."
            )
        self.document, self.edition, self.helpers = document, edition, helpers
        self.style, self.paper = document.findings.config.style, Paper(document.for_edition(edition), edition)
        self.files: dict[str, bytes] = {}  # By format.
        self.missing_glyphs: set[str] = set()
        self.failure: OutputError | None = None  # Why a format is missing. The others are still worth writing.
        self._drawing: dict[str, Callable[[], Images]] = {}  # By kind.

    @cached_property
    def charts(self) -> dict[str, Chart]:
        return self.document.charts(self.edition)

    @cached_property
    def page(self) -> Page:
        return self.fill("page.html.jinja")

    @property
    def asked(self) -> list[Asked]:
        """The questions, which are gathered as the page is written."""
        _ = self.page
        return self.paper.asked

    def fill(self, template: str) -> Page:
        """A template that is made of the document's sections."""
        logo = next(iter(assets.logo(self.style)), None)
        return self.paper.document.page(self.edition, template, charts=self.charts, logo=logo, paper=self.paper)

    def images(self, kind: str) -> dict[str, bytes]:
        """The figures and the logo, by the names that the page gives them."""
        self._start_drawing([kind])
        images = self._drawing[kind]()
        self.missing_glyphs |= images.missing_glyphs
        return images.files[kind] | assets.logo(self.style)

    def write(self, formats: Collection[Format], figures_of: "Publication | None" = None) -> None:
        """Fill `files`. Editions that have the same figures, as a worksheet and its key do, can share them."""
        if figures_of and figures_of._drawing:
            self.charts = figures_of.charts
            if all(figures_of._shows(name) for name in self.charts if self._shows(name)):
                self._drawing = figures_of._drawing
        self._start_drawing([format.images for format in formats if format.images])
        for format in formats:
            if self.edition.asks_questions and not format.holds_questions:
                raise ConfigError(f"A {self.edition.name} cannot be a .{format.name} file. Ask for .docx instead.")
            try:
                self.files |= {} if format.has_folder else {format.name: format.writer.write(self)}
            except OutputError as error:
                self.failure = error

    def placed(self, path: Path, format: Format) -> dict[Path, bytes]:
        """What to write for one output, once `write` has run. Nothing, if that format failed."""
        if format.has_folder:
            return format.writer.write_beside(self, path)
        return {path: self.files[format.name]} if format.name in self.files else {}

    def _start_drawing(self, kinds: list[str]) -> None:
        """Kinds that start together share the work, which helpers do while the page is written."""
        if new := [kind for kind in dict.fromkeys(kinds) if kind not in self._drawing]:
            # A whole report shows nearly every chart, so its drawing need not wait for the page.
            is_whole = self.edition.shows_contents and not self.style.sections
            shown = {name: chart for name, chart in self.charts.items() if is_whole or self._shows(name)}
            self._drawing |= dict.fromkeys(new, start_drawing(shown, self.style.accent, new, self.helpers))

    def _shows(self, chart: str) -> bool:
        return f'<img src="asset:{chart}.svg"' in self.page.markup


def publish(
    document: Document, edition: Edition, formats: Collection[Format], helpers: Helpers = NO_HELPERS
) -> Publication:
    """The edition, written in each format."""
    publication = Publication(document, edition, helpers)
    publication.write(formats)
    return publication


def glyph_advice(missing: set[str]) -> str:
    """What to tell a user whose text no font can show."""
    characters = listed([f"{letter} (U+{ord(letter):04X})" for letter in sorted(missing)])
    return (
        f"No installed font has {characters}, so figures and the PDF show boxes there. Install a font for that script, "
        "such as Noto (on Debian or Ubuntu: fonts-noto-core and fonts-noto-cjk), and build again."
    )
