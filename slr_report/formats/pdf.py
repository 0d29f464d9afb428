"""HTML to a tagged PDF, reading nothing from the disk or the network."""

import contextlib
import io
import itertools
import logging
import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from slr_report.errors import OutputError, quoted
from slr_report.formats import assets
from slr_report.formats.html import styled

if TYPE_CHECKING:
    from slr_report.formats.publication import Publication

INSTALL_PANGO = (
    "The PDF needs the Pango library, which was not found. Install it with "
    "`sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian or Ubuntu, "
    "`brew install pango` on macOS, or MSYS2's `pacman -S mingw-w64-x86_64-pango` on Windows; "
    "or ask for HTML only, with -o report.html."
)
MEDIA_TYPES = {"svg": "image/svg+xml"}
OPTIONS = {"pdf_variant": "pdf/ua-1"}
SCRAP = 0.4  # A last page that is filled no further than this is worth a tighter setting.
END = "end-of-section-"


def write(publication: "Publication") -> bytes:
    """The page, set for print by a helper if there is one."""
    page = styled(publication.page.markup, assets.stylesheet(publication.style, "print"))
    files = publication.images("print") | assets.fonts(".ttf")
    may_tighten = not (publication.edition.asks_questions or publication.style.css)
    content, missing_glyphs = publication.helpers.start(partial(make_pdf, page, files, may_tighten))()
    publication.missing_glyphs |= missing_glyphs
    return content


def warm_up() -> None:
    """Load WeasyPrint and its fonts."""
    with contextlib.suppress(OutputError):
        make_pdf("<title>Warm</title><p>up", {})


def load_weasyprint() -> Any:
    """The module, or an error that says how to get the library that it needs."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        raise OutputError(INSTALL_PANGO) from None
    return weasyprint


def make_pdf(html: str, files: Mapping[str, bytes], may_tighten: bool = False) -> tuple[bytes, set[str]]:
    """The PDF, and any characters for which no font had a glyph."""
    weasyprint = load_weasyprint()

    class AssetFetcher(weasyprint.urls.URLFetcher):  # type: ignore[name-defined,misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            name = url.removeprefix("asset:")
            if name in files:
                kind = MEDIA_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
                return weasyprint.urls.URLFetcherResponse(url, files[name], {"Content-Type": kind})
            return super().fetch(url, headers)

    fonts, images = weasyprint.text.fonts.FontConfiguration(), dict[str, Any]()

    def laid_out(html: str) -> Any:
        page = weasyprint.HTML(string=html, url_fetcher=AssetFetcher(allowed_protocols={"data"}))
        return page.render(fonts, cache=images, **OPTIONS)

    with _missing_glyphs() as missing, _fixed_clock():
        try:
            ends = (f'<div id="{END}{number}"></div>' for number in itertools.count())
            html = re.sub("(?=</section>)", lambda _: next(ends), html) if may_tighten else html
            document = laid_out(html)
            if may_tighten and len(document.pages) > 1 and _filled(document.pages[-1]) < SCRAP:
                tighter = laid_out(html.replace("<html", '<html class="tight"', 1))
                is_better = len(tighter.pages) < len(document.pages) and min(map(_filled, tighter.pages[-2:])) > SCRAP
                document = tighter if is_better else document
            return document.write_pdf(**OPTIONS), missing
        except Exception as error:  # Some valid CSS trips WeasyPrint up, which must not cost the other formats.
            raise OutputError(
                f"WeasyPrint could not lay out the PDF ({type(error).__name__}: {quoted(error)}). "
                "If [style] sets css, a logo or templates, try without each to find what it cannot handle."
            ) from None


def _filled(page: Any) -> float:
    """How far down a page its last section ends. One on which another then begins counts as full."""
    last = next(reversed(page.anchors), "")
    return page.anchors[last][1] / page.height if last.startswith(END) else 1


@contextlib.contextmanager
def _missing_glyphs() -> Iterator[set[str]]:
    """WeasyPrint only logs them."""
    missing: set[str] = set()

    def notice(record: logging.LogRecord) -> bool:
        found = ".notdef" in record.getMessage() and re.search(r"U\+([0-9A-Fa-f]+)", record.getMessage())
        missing.update([chr(int(found[1], 16))] if found else [])
        return not found

    logger = logging.getLogger("weasyprint")
    logger.addFilter(notice)
    try:
        yield missing
    finally:
        logger.removeFilter(notice)


@contextlib.contextmanager
def _fixed_clock() -> Iterator[None]:
    """Without HarfBuzz's subsetter, fontTools stamps each embedded font with the time."""
    added = "SOURCE_DATE_EPOCH" not in os.environ
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        yield
    finally:
        if added:
            os.environ.pop("SOURCE_DATE_EPOCH", None)
