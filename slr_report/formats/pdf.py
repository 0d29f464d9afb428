"""HTML to a tagged PDF, reading nothing from the disk or the network."""

import atexit
import contextlib
import gc
import itertools
import logging
import os
import re
import threading
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from slr_report.config.settings import Style
from slr_report.errors import OutputError, quoted
from slr_report.formats import assets
from slr_report.formats.html import styled
from slr_report.formats.pango import load_weasyprint
from slr_report.processes import scratch

if TYPE_CHECKING:
    from slr_report.formats.publication import Publication

MEDIA_TYPES = {"svg": "image/svg+xml"}
OPTIONS = {"pdf_variant": "pdf/ua-1"}
SCRAP = 0.4  # A last page that is filled no further than this is worth a tighter setting.
END = "end-of-section-"
_fonts_in_use = threading.Lock()  # They are kept from one document to the next, and Pango's are for one thread.


def write(publication: "Publication") -> bytes:
    """The page, set for print by a helper if there is one."""
    page, css = styled(publication.page.markup, ""), assets.stylesheet(publication.style, "print")
    may_tighten = not (publication.edition.asks_questions or publication.style.css)
    task = partial(make_pdf, page, css, publication.images("print"), may_tighten)
    content, missing_glyphs = publication.helpers.start(task)()
    publication.missing_glyphs |= missing_glyphs
    return content


def warm_up() -> None:
    """Load WeasyPrint, and the style sheet and fonts that most reports use."""
    with contextlib.suppress(OutputError):
        make_pdf("<title>Warm</title><p class=document>up", assets.stylesheet(Style(), "print"), {})


def make_pdf(html: str, css: str, images: Mapping[str, bytes], may_tighten: bool = False) -> tuple[bytes, set[str]]:
    """The PDF, and any characters for which no font had a glyph."""
    weasyprint, parsed_images = load_weasyprint(), dict[str, Any]()

    def laid_out(html: str) -> Any:
        page = weasyprint.HTML(string=html, url_fetcher=_fetcher(images))
        return page.render(**_parsed(css), cache=parsed_images, **OPTIONS)

    with _fonts_in_use, scratch.in_use(), _missing_glyphs() as missing, _fixed_clock():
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


@lru_cache(1)
def _parsed(css: str) -> dict[str, Any]:
    """What `render` needs of a style sheet, which all the documents of a run share."""
    weasyprint = load_weasyprint()
    shared = {
        "font_config": weasyprint.text.fonts.FontConfiguration(),
        "counter_style": weasyprint.css.counters.CounterStyle(),
    }
    return shared | {"stylesheets": [weasyprint.CSS(string=css, url_fetcher=_fetcher(assets.fonts(".ttf")), **shared)]}


@atexit.register
def _release_fonts() -> None:
    """WeasyPrint deletes its temporary files as they are freed, which fails once Python has begun to shut down."""
    if _parsed.cache_info().currsize:
        _parsed.cache_clear()
        gc.collect()


def _fetcher(files: Mapping[str, bytes]) -> Any:
    urls = load_weasyprint().urls

    class AssetFetcher(urls.URLFetcher):  # type: ignore[name-defined,misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            name = url.removeprefix("asset:")
            if name in files:
                kind = MEDIA_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
                return urls.URLFetcherResponse(url, files[name], {"Content-Type": kind})
            return super().fetch(url, headers)

    return AssetFetcher(allowed_protocols={"data"})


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
