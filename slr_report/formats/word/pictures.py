"""Figures and the logo, as pictures with alt text."""

import base64
import io
import itertools
from collections.abc import Mapping

import resvg_py
from bs4 import Tag
from docx.parts.story import StoryPart
from docx.shared import Inches
from PIL import Image

from slr_report.document.figures.images import DOTS_TO_THE_INCH
from slr_report.errors import OutputError
from slr_report.formats.markup import asset_of
from slr_report.formats.word.elements import Element, element

SCREEN_DOTS = 96  # To the inch.
RASTER_WIDTH = 900


class Pictures:
    def __init__(self, images: Mapping[str, bytes]) -> None:
        self._images, self._numbers = images, itertools.count(1)

    def run(self, image: Tag, part: StoryPart, width: float, height: float = 9) -> Element | None:
        """At its own size, or as large as fits these inches. None if it is not in the page, as the PDF has it."""
        name, source = asset_of(image) or "", str(image.get("src"))
        figure = self._images.get(name.removesuffix(".svg") + ".png")
        try:
            content = figure or self._images.get(name) or base64.b64decode(source.partition(";base64,")[2])
            if not content:
                return None
            picture, file = _as_bitmap(content), io.BytesIO(content if figure else b"")
            if not figure:
                picture.convert("RGBA").save(file, "png")
        except (ValueError, OSError, Image.DecompressionBombError) as error:
            raise OutputError(f"The image {name or 'in a template'} cannot be read ({error}). Save it again.") from None
        across, up = picture.size
        scale = min(1 / (DOTS_TO_THE_INCH["png"] if figure else SCREEN_DOTS), width / across, height / up)
        inline = part.new_pic_inline(file, Inches(across * scale), Inches(up * scale))
        number = next(self._numbers)
        inline.docPr.attrib.update({"id": str(number), "name": f"Picture {number}", "descr": str(image.get("alt", ""))})
        return element("r", element("drawing", inline))


def _as_bitmap(content: bytes) -> Image.Image:
    """Only recent versions of Word show SVG."""
    if b"<svg" in content[:4000]:
        content = bytes(resvg_py.svg_to_bytes(content.decode("utf-8-sig"), width=RASTER_WIDTH, dpi=SCREEN_DOTS))
    return Image.open(io.BytesIO(content))
