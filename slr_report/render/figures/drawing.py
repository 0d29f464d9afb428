"""Charts drawn by matplotlib. This is the only part of the program that knows what they look like."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from slr_report.render.figures.chart import HALF, Axis, Chart, Density, Marks
from slr_report.render.figures.fonts import families_for
from slr_report.render.figures.placement import place_labels
from slr_report.render.figures.ticks import LETTER_WIDTH, shortened, ticks_for

# Okabe and Ito's colours, and never colour alone: lines also differ in dash, and dots in shape.
INK, GREY, VERMILION = "#1c2126", "#6b7480", "#c75000"
ACCENT = "accent"
DOTS = {"rows": 3.9, "small_rows": 2.6}
LINES: dict[str, dict[str, Any]] = {
    "fit": {"color": ACCENT, "linewidth": 1.7},
    "refit": {"color": VERMILION, "linewidth": 1.4, "dashes": (4, 2)},
    "smooth": {"color": VERMILION, "linewidth": 1.4, "dashes": (4, 2)},
    "mean": {"color": INK, "linewidth": 0.7},
    "box": {"color": INK, "linewidth": 0.6},
    "cutoff": {"color": VERMILION, "linewidth": 0.9, "dashes": (1.5, 2)},
    "distance": {"color": "#e69f00", "linewidth": 0.6},
    "trace": {"color": "#a9b1ba", "linewidth": 0.6},
    "stems": {"color": GREY, "linewidth": 0.9},
    "flagged": {"linestyle": "", "marker": "D", "markersize": 4, "color": VERMILION, "markeredgewidth": 0},
    "estimates": {"linestyle": "", "marker": "o", "markersize": 4.5, "color": ACCENT, "markeredgewidth": 0},
    "cases": {
        "linestyle": "",
        "marker": "s",
        "markersize": 5,
        "color": VERMILION,
        "markeredgecolor": "white",
        "markeredgewidth": 0.7,
    },
}
FILLS: dict[str, dict[str, Any]] = {
    "prediction_band": {"facecolor": ACCENT, "alpha": 0.12, "linewidth": 0},
    "mean_band": {"facecolor": ACCENT, "alpha": 0.3, "linewidth": 0},
    "bars": {"facecolor": "#aab4bf", "edgecolor": "white", "linewidth": 0.6},
}


def figures(charts: Mapping[str, Chart], accent: str) -> dict[str, Figure]:
    with _theme(charts):
        return {name: _draw(chart, accent) for name, chart in charts.items()}


def images(charts: Mapping[str, Chart], accent: str, format: str) -> tuple[dict[str, bytes], set[str]]:
    """Each chart as a file by its name, and the characters that no font has."""
    with _theme(charts) as missing:
        return {f"{name}.{format}": _saved(_draw(chart, accent), format) for name, chart in charts.items()}, missing


def warm_up() -> None:
    axis = Axis("abcdefghijklmnopqrstuvwxyz", (-1, 9))
    images({"blank": Chart(HALF, axis, axis, (Marks("fit", np.zeros(2), np.ones(2), "Line"),))}, INK, "svg")


@cache
def _style() -> dict[str, Any]:
    own = matplotlib.rc_params_from_file(
        str(files("slr_report_styles") / "figures.mplstyle"), use_default_template=False
    )
    # Starting from the defaults keeps a user's matplotlibrc out of the report.
    return {key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith("backend")} | dict(
        own
    )


@contextlib.contextmanager
def _theme(charts: Mapping[str, Chart]) -> Iterator[set[str]]:
    axes = [axis for chart in charts.values() for axis in (chart.x, chart.y, chart.top) if axis]
    text = [
        *(axis.label + "".join(axis.names) for axis in axes),
        *(label.text for chart in charts.values() for label in chart.labels),
    ]
    families, missing = families_for("".join(text))
    with matplotlib.rc_context(_style() | {"font.family": families}), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|AutoDateLocator")
        yield missing


def _saved(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer,
        format=format,
        dpi=300,
        metadata={"Date": None, "Creator": None, "Format": None, "Type": None}
        if format == "svg"
        else {"Software": None},
    )
    if format != "svg":
        return buffer.getvalue()
    # Hundredths of a point are plenty, and WeasyPrint is slower for every byte and node.
    svg = re.sub(
        rb"(?<!scale\(0)(?<!matrix\(0)(\d\.\d\d)\d+(?=[ )\n])(?<!\.01562\d)",
        rb"\1",
        buffer.getvalue()[buffer.getvalue().index(b"<svg") :],
    )
    return re.sub(rb"\s*\n\s*", b" ", re.sub(rb"<!--.*?-->", b"", svg, flags=re.DOTALL))


def _draw(chart: Chart, accent: str) -> Figure:
    """Margins are worked out from the labels' lengths, which is many times quicker than measuring them."""
    width, height = (72 * side for side in chart.size)
    has_legend = any(isinstance(layer, Marks) and layer.legend for layer in chart.layers)
    top = 27 if chart.top else 20 if has_legend else 7
    y_ticks = ticks_for(chart.y, height - top - 32, horizontal=False)
    left = min(22 + LETTER_WIDTH * max((len(text) for _, text in y_ticks), default=0), width / 2)
    across = width - left - 9
    x_ticks = ticks_for(chart.x, across, horizontal=True)
    longest = LETTER_WIDTH * max((len(text) for _, text in x_ticks), default=0)
    turned = chart.x.scale == "names" and longest + 4 > across / len(x_ticks)
    bottom = (min(longest, 56) if turned else 9) + (22 if chart.x.label else 9)
    up = height - top - bottom

    figure = Figure(chart.size)
    axes = figure.add_axes(
        (left / width, bottom / height, across / width, up / height), xlim=chart.x.limits, ylim=chart.y.limits
    )
    axes.set_xticks(
        [place for place, _ in x_ticks],
        [shortened(text, 13) if turned else text for _, text in x_ticks],
        rotation=90 * turned,
    )
    axes.set_yticks([place for place, _ in y_ticks], [text for _, text in y_ticks])
    axes.set_xlabel(shortened(chart.x.label, round(across / LETTER_WIDTH)))
    axes.set_ylabel(shortened(chart.y.label, round(height / LETTER_WIDTH)))
    axes.xaxis.set_label_coords(0.5, (12 - bottom) / up)
    axes.yaxis.set_label_coords(
        (12 - left) / across, (height / 2 - bottom) / up if len(chart.y.label) * LETTER_WIDTH > up else 0.5
    )
    handles = [_layer(axes, chart, layer, accent) for layer in chart.layers]
    for x, y, text in place_labels(chart, across, up):
        axes.text(x, y, text, transform=axes.transAxes, ha="center", va="center_baseline", fontsize=8)
    if chart.top:
        _second_scale(axes, chart.top, across, up)
    if has_legend:
        axes.legend(handles=[handle for handle in handles if handle], loc="lower left", bbox_to_anchor=(0, 1), ncols=4)
    return figure


def _layer(axes: Axes, chart: Chart, layer: Marks | Density, accent: str) -> Any:
    """Returns the artist if it belongs in the legend."""
    if isinstance(layer, Density):
        # On a log scale from a visible floor, so that a cell with one row still shows.
        shade = np.where(
            layer.counts, 0.22 + 0.7 * np.log(np.maximum(layer.counts, 1)) / np.log(layer.counts.max() + 1), 0
        )
        pixels = np.dstack([np.broadcast_to(to_rgb("#4d5763"), (*shade.shape, 3)), shade])
        axes.imshow(
            pixels,
            extent=(*chart.x.limits, *chart.y.limits),
            origin="lower",
            aspect="auto",
            interpolation="none",
            zorder=1.5,
        )
        return None
    if layer.style in DOTS:
        _dots(axes, chart, layer)
        return None
    style = {key: accent if value == ACCENT else value for key, value in (LINES | FILLS)[layer.style].items()}
    artist: Line2D | PathPatch
    if layer.style in LINES:
        artist = Line2D(layer.x, layer.y, label=layer.legend, **style)
    else:
        drawn = ~np.isnan(layer.x)
        codes = np.where(np.r_[True, ~drawn[:-1]], Path.MOVETO, Path.LINETO)
        artist = PathPatch(Path(np.column_stack([layer.x, layer.y])[drawn], codes[drawn]), label=layer.legend, **style)
    axes.add_artist(artist)
    return artist if layer.legend else None


def _dots(axes: Axes, chart: Chart, layer: Marks) -> None:
    """As tiny round-capped strokes in a few paths: a marker apiece would make the PDF ten times slower.

    There are three paths so that dots which overlap are usually darker.
    """
    size = DOTS[layer.style] * (1 if len(layer.x) <= 250 else 0.75) * (0.85 if chart.size == HALF else 1)
    nudge = 1e-4 * (chart.x.limits[1] - chart.x.limits[0])
    for start in range(3):
        x, y = layer.x[start::3], layer.y[start::3]
        path = np.add.outer(x, [0, nudge, np.nan]).ravel(), np.repeat(y, 3)
        axes.add_artist(Line2D(*path, color="#46515e", alpha=0.6, linewidth=size, solid_capstyle="round"))


def _second_scale(axes: Axes, top: Axis, across: float, up: float) -> None:
    start, end = top.limits
    ticks = [((place - start) / (end - start), text) for place, text in ticks_for(top, across, horizontal=True)]
    marks = [place for place, _ in ticks]
    axes.add_artist(
        Line2D(
            marks,
            [1] * len(marks),
            transform=axes.transAxes,
            linestyle="",
            marker=2,
            markersize=2.5,
            markeredgewidth=0.6,
            color=GREY,
            clip_on=False,
        )
    )
    axes.spines["top"].set_visible(True)
    for place, text in ticks:
        axes.text(place, 1 + 5 / up, text, transform=axes.transAxes, ha="center", fontsize=8.5, color="#47505b")
    axes.text(
        0.5, 1 + 17 / up, shortened(top.label, round(across / LETTER_WIDTH)), transform=axes.transAxes, ha="center"
    )
