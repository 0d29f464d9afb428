"""A figure's words as SVG. matplotlib would shape each afresh for every figure, which takes most of its time."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib import font_manager
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from slr_report.document.figures.fonts import FAMILY, Fonts

EM = 1000  # In the units of a glyph's outline.
COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


@dataclass(frozen=True)
class Words:
    x: float
    y: float  # Of the baseline.
    text: str
    size: float
    colour: str
    align: float = 0.5  # The share of its width that comes before x.
    turned: bool = False  # To read upward.


@lru_cache(4096)
def width_of(text: str, fonts: Fonts) -> float:
    """In ems."""
    font = font_manager.FontProperties(family=list(fonts.families), size=100)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100 if text else 0


def as_outlines(words: Iterable[Words], height: float, fonts: Fonts) -> str:
    """Which need no font. Each glyph is defined once."""
    glyphs, lines = dict[str, str](), []
    for one in words:
        definitions, uses = _shaped(one.text, fonts)
        glyphs |= definitions
        start, scale = -one.align * EM * width_of(one.text, fonts), one.size / EM
        place = f"{_placed(one, height)}scale({scale:g} {-scale:g})translate({start:.0f})"
        lines.append(f'<g fill="{one.colour}" transform="{place}">{uses}</g>')
    return f"<defs>{''.join(glyphs.values())}</defs>{''.join(lines)}"


def as_text(words: Iterable[Words], height: float, fonts: Fonts) -> str:
    """For a reader that has the bundled font."""
    lines = (
        f'<text x="{-one.align * one.size * width_of(one.text, fonts):.2f}" font-size="{one.size:g}" '
        f'fill="{one.colour}" transform="{_placed(one, height)}">{html.escape(one.text)}</text>'
        for one in words
    )
    return f'<g font-family="{FAMILY}">{"".join(lines)}</g>'


def _placed(words: Words, height: float) -> str:
    return f"translate({words.x:.2f} {height - words.y:.2f}){'rotate(-90)' * words.turned}"


@lru_cache(4096)
def _shaped(text: str, fonts: Fonts) -> tuple[dict[str, str], str]:
    """Its glyphs' definitions by id, and the elements that use them."""
    font = font_manager.get_font(fonts.files)
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    placed, outlines, _ = text_to_path.get_glyphs_with_font(font, text)
    scale = EM / text_to_path.FONT_SCALE
    drawn = {
        name: f'<path id="{name}" d="{_path_data(scale * np.array(points), codes)}"/>'
        for name, (points, codes) in outlines.items()
        if len(points)
    }
    uses = (
        f'<use xlink:href="#{name}" x="{scale * x:.0f}"' + (f' y="{scale * y:.0f}"/>' if y else "/>")
        for name, x, y, _ in placed
        if name in drawn
    )
    return drawn, "".join(uses)


def _path_data(points: np.ndarray, codes: np.ndarray) -> str:
    """A command that repeats is named once."""
    parts, last = [], None
    for (x, y), code in zip(points.round().astype(int).tolist(), codes, strict=True):
        parts.append("Z" if code == Path.CLOSEPOLY else f"{' ' if code == last else COMMANDS[code]}{x} {y}")
        last = code
    return "".join(parts)
