"""Charts as matplotlib figures and image files, in the report's own style."""

import contextlib
import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from PIL import Image

from slr_report.document.figures.canvas import Canvas
from slr_report.document.figures.chart import WIDE, Axis, Chart, Marks
from slr_report.document.figures.fonts import Fonts, fonts_for
from slr_report.document.figures.frame import Frame
from slr_report.document.figures.images import DOTS_TO_THE_INCH
from slr_report.document.figures.lettering import Words, as_outlines, as_text

DOTS_ON_A_SLIDE = 192  # Which makes 2,560 by 1,440.
NEARLY_WHITE = 251
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_settings_in_use = threading.Lock()  # matplotlib's are global.


def figures(charts: Mapping[str, Chart], accent: str) -> dict[str, Figure]:
    """Each chart as a figure of its own, for the caller to keep."""
    drawn = {}
    with _theme():
        for name, chart in charts.items():
            fonts, _ = _choose_fonts(chart)
            drawn[name] = Canvas().show_to_keep(Frame(chart, fonts), accent)
    return drawn


def images(
    charts: Mapping[str, Chart], accent: str, formats: Sequence[str]
) -> tuple[dict[str, dict[str, bytes]], set[str]]:
    """For each format, the charts as files by name; and the characters that no font has.

    The formats are "png", "small", "svg", "screen", which adds a narrow SVG for phones, and "print", for WeasyPrint.
    """
    drawn: dict[str, dict[str, bytes]] = {format: {} for format in formats}
    missing: set[str] = set()
    with _theme():
        for name, chart in charts.items():
            fonts, lacking = _choose_fonts(chart)
            missing |= lacking
            frame, canvas = Frame(chart, fonts), _canvas()
            words = canvas.show_marks(frame, accent)
            wordless = _svg(canvas.figure, chart) if set(formats) - set(DOTS_TO_THE_INCH) else b""
            for format in formats:
                if format in DOTS_TO_THE_INCH:
                    drawn[format][f"{name}.png"] = _png(canvas, words, chart, DOTS_TO_THE_INCH[format])
                else:
                    # WeasyPrint sets text far faster than outlines, but letter by letter, which would break Arabic.
                    is_text = format == "print" and fonts == Fonts() and not lacking
                    drawn[format][f"{name}.svg"] = _lettered(wordless, words, frame, is_text)
            if "screen" in formats and (narrow := chart.for_a_phone()):
                words = canvas.reframe(frame := Frame(narrow, fonts), accent)
                drawn["screen"][f"{name}-narrow.svg"] = _lettered(_svg(canvas.figure, narrow), words, frame)
    return drawn, missing


@cache
def warm_up() -> None:
    """Draw a blank chart, which loads the fonts."""
    axis = Axis("Warm", (0, 9))
    images({"blank": Chart(WIDE, axis, axis, (Marks("fit", np.zeros(2), np.ones(2), "Line"),))}, "#000000", ["svg"])


@cache
def _canvas() -> Canvas:
    return Canvas()


@cache
def _style() -> dict[str, Any]:
    sheet = str(files("slr_report_styles") / "figures.mplstyle")
    # Starting from the defaults keeps a user's matplotlibrc out of the report.
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith("backend")}
    own = matplotlib.rc_params_from_file(sheet, use_default_template=False)
    return {str(key): value for key, value in (*defaults.items(), *own.items())}


@contextlib.contextmanager
def _theme() -> Iterator[None]:
    with _settings_in_use, matplotlib.rc_context(_style()), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|AutoDateLocator")
        yield


def _choose_fonts(chart: Chart) -> tuple[Fonts, set[str]]:
    axes = (axis.label + "".join(axis.names) for axis in (chart.x, chart.y, chart.top) if axis)
    fonts, lacking = fonts_for("".join([*axes, *chart.legends, *(label.text for label in chart.labels)]))
    matplotlib.rcParams["font.family"] = list(fonts.families)
    return fonts, lacking


def _png(canvas: Canvas, words: list[Words], chart: Chart, dots: int) -> bytes:
    """With 256 colours, which takes a third of the time and of the bytes, and looks the same."""
    dots, file = dots if chart.zoom == 1 else DOTS_ON_A_SLIDE, io.BytesIO()
    canvas.write([] if canvas.axes.texts else words)
    canvas.figure.savefig(raw := io.BytesIO(), format="rgba", dpi=dots * chart.zoom)
    pixels = raw.getvalue()
    width = int(chart.size[0] * dots * chart.zoom + 1e-8)
    picture = Image.frombytes("RGBA", (width, len(pixels) // 4 // width), pixels).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette = np.reshape(picture.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) >= NEARLY_WHITE] = 255  # Averaging greys the background, which shows on paper.
    picture.putpalette(palette.ravel().tolist())
    picture.save(file, "png", dpi=(dots, dots))
    return file.getvalue()


def _svg(figure: Figure, chart: Chart) -> bytes:
    """Without the bytes and nodes that show nothing, as WeasyPrint is slower for each."""
    FigureCanvasSVG(figure).print_svg(text := io.StringIO(), metadata=NO_METADATA)  # Quicker than savefig.
    svg = text.getvalue().encode()
    svg = re.sub(rb"(?s)<(?:!--.*?-->|style.*?</style>)", b"", svg[svg.index(b"<svg") :])
    svg = re.sub(rb'"([\d.]+)pt"', lambda side: b'"%gpt"' % (float(side[1]) * chart.zoom), svg, count=2)
    svg = svg if chart.is_dense else b"".join(re.split(rb"(\.\d\d)\d{3,4}(?= (?:\n|[-\d.]+ \n))", svg))
    return b" ".join(svg.split()).replace(b"> <", b"><").replace(b"<svg ", b'<svg stroke-linejoin="round" ', 1)


def _lettered(svg: bytes, words: list[Words], frame: Frame, is_text: bool = False) -> bytes:
    lettering = (as_text if is_text else as_outlines)(words, frame.height, frame.fonts)
    return svg.removesuffix(b"</svg>") + f"{lettering}</svg>".encode()
