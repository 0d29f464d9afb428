"""Drawing one layer of a chart."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from slr_report.document.figures.chart import HALF, Chart, Density, Floats, Marks
from slr_report.document.figures.looks import ACCENT, DOTS, FILLS, LINES


def draw_layer(axes: Axes, chart: Chart, layer: Marks | Density, accent: str, compact: bool) -> Any:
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
        _dots(axes, chart, layer, compact)
        return None
    artist = axes.add_artist(artist_for(layer.style, layer.x, layer.y, accent, label=layer.legend))
    return artist if layer.legend else None


def artist_for(style: str, x: Floats, y: Floats, accent: str, **settings: Any) -> Line2D | PathPatch:
    """A line, its markers or a filled outline."""
    settings |= {key: accent if value == ACCENT else value for key, value in (LINES | FILLS)[style].items()}
    if style in LINES:
        return Line2D(x, y, **settings)
    drawn = ~np.isnan(x)
    codes = np.where(np.r_[True, ~drawn[:-1]], Path.MOVETO, Path.LINETO)
    return PathPatch(Path(np.column_stack([x, y])[drawn], codes[drawn]), **settings)


def _dots(axes: Axes, chart: Chart, layer: Marks, compact: bool) -> None:
    """Compact dots are tiny round-capped strokes in a few paths, since a marker apiece makes a PDF far slower.

    There are three paths so that dots which overlap are usually darker.
    """
    size = DOTS[layer.style] * (1 if len(layer.x) <= 250 else 0.75) * (0.85 if chart.size == HALF else 1)
    ink: dict[str, Any] = {"color": "#46515e", "alpha": 0.6}
    if layer.areas is not None:
        axes.scatter(layer.x, layer.y, size**2 * layer.areas, linewidths=0, zorder=2, **ink)
        return
    if not compact:
        axes.add_artist(Line2D(layer.x, layer.y, linestyle="", marker="o", markersize=size, markeredgewidth=0, **ink))
        return
    nudge = 1e-4 * (chart.x.limits[1] - chart.x.limits[0])
    for start in range(3):
        x, y = layer.x[start::3], layer.y[start::3]
        path = np.add.outer(x, [0, nudge, np.nan]).ravel(), np.repeat(y, 3)
        axes.add_artist(Line2D(*path, linewidth=size, solid_capstyle="round", **ink))
