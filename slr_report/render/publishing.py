"""One edition of a document as the bytes of each format."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from slr_report.errors import OutputError, listed
from slr_report.render import assets
from slr_report.render.document import Document, Page
from slr_report.render.press import Press

IMAGES = {"html": "svg", "pdf": "print"}


@dataclass
class Publication:
    page: Page
    files: dict[str, bytes] = field(default_factory=dict)  # By extension.
    missing_glyphs: set[str] = field(default_factory=set)
    failure: OutputError | None = None  # Why there is no PDF. The HTML is still worth writing.


def publish(document: Document, editions: Sequence[str], formats: Collection[str], press: Press) -> list[Publication]:
    """The editions must share their figures, as a worksheet and its key do."""
    style, charts = document.findings.config.style, document.charts(editions[0])
    drawn = press.draw(charts, style.accent, [IMAGES[format] for format in IMAGES if format in formats])
    publications = [Publication(document.page(edition, charts)) for edition in editions]
    for publication in publications if IMAGES.keys() & formats else ():
        (images, publication.missing_glyphs), page, logo = drawn(), publication.page, assets.logo(style)
        if "pdf" in formats:
            printed = press.pdf(
                page.styled(assets.stylesheet(style, "print")), images["print"] | logo | assets.fonts(".ttf")
            )
        if "html" in formats:
            html = assets.embed(page.styled(assets.stylesheet(style, "screen")), images["svg"] | logo)
            publication.files["html"] = html.encode()
        try:
            if "pdf" in formats:
                publication.files["pdf"], missing = printed()
                publication.missing_glyphs |= missing
        except OutputError as error:
            publication.failure = error
    return publications


def notebook_summary(document: Document) -> str:
    style = document.findings.config.style
    charts = {"finding": document.charts()["finding"]}
    page = document.page("report", charts, "notebook.html.jinja", ["summary"])
    return assets.embed(
        page.styled(assets.notebook_stylesheet(style)), Press().draw(charts, style.accent, ["svg"])()[0]["svg"]
    )


def glyph_advice(missing: set[str]) -> str:
    characters = listed([f"{letter} (U+{ord(letter):04X})" for letter in sorted(missing)])
    return (
        f"No installed font has {characters}, so figures and the PDF show boxes there. Install a font for that script, "
        "such as Noto (on Debian or Ubuntu: fonts-noto-core and fonts-noto-cjk), and build again."
    )
