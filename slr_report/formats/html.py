"""One HTML file that works offline and without scripts."""

from typing import TYPE_CHECKING

from slr_report.document.notation import typeset
from slr_report.formats import assets

if TYPE_CHECKING:
    from slr_report.formats.publication import Publication

STYLE_SLOT = "<style></style>"


def _stretched(meaning: str, size: str, path: str) -> str:
    opening = f'<svg viewBox="0 0 {size}" preserveAspectRatio="none" role="img">'
    return f'{opening}<title>{meaning}</title><path d="{path}"/></svg>'


HAT = _stretched("predicted", "100 10", "M0 9.5L50 0.5L100 9.5L50 3Z")
ROOT = _stretched("square root of", "10 30", "M0 19.5L2.6 17.3L5.6 26.5L9.4 0H10L5.8 30H5.2L1.7 19L0.3 20Z")
# Plain elements, which browsers and WeasyPrint set alike. WeasyPrint would flatten MathML.
MATHEMATICS = {
    "equation": ('<p class="equation">', "</p>"),
    "term": ('<span class="term">', "</span>"),
    "link": ('<span class="against">', "</span>"),
    "fraction": ('<span class="fraction">', "</span>"),
    "over": ("<span>", '</span><span class="unseen"> divided by </span>'),
    "under": ('<span class="below">', "</span>"),
    "root": (f'<span class="root">{ROOT}<span>', "</span></span>"),
    "hat": ('<i class="hat">', "</i>"),
    "bar": ('<i class="bar">', "</i>"),
    "wide-hat": (f'<span class="wide-hat">{HAT}', "</span>"),
}


def write(publication: "Publication") -> bytes:
    """The page with its styles, fonts and images inside it."""
    page = styled(publication.page.markup, assets.stylesheet(publication.style, "screen"))
    return assets.embed(page, publication.images("screen")).encode()


def styled(markup: str, css: str) -> str:
    """A page's markup as real HTML, with a style sheet."""
    return typeset(markup, MATHEMATICS).replace(STYLE_SLOT, f"<style>\n{css}\n</style>", 1)
