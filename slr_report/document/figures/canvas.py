"""A matplotlib figure that can show one chart after another."""

import math
import textwrap

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from slr_report.document.figures.chart import Axis, Chart
from slr_report.document.figures.looks import GREY
from slr_report.document.figures.marks import draw_layer
from slr_report.document.figures.placement import place_labels
from slr_report.document.figures.ticks import LETTER_WIDTH, shortened, ticks_for

LEGENDS_ACROSS = 4
KEY_WIDTH = 34  # Of a legend's sample and the space around it, in points.
LINE = 10.5  # The height of a line of text, in points.
DESCENT = 1.5  # Room for the tail of a g at the foot of the figure.


class Canvas:
    """Making axes and ticks takes as long as drawing them, so they are kept."""

    def __init__(self, compact: bool) -> None:
        self.compact = compact  # A compact figure draws properly only under the report's own matplotlib settings.
        self.figure = Figure()
        self.axes = self.figure.add_axes((0, 0, 1, 1))

    def show(self, chart: Chart, accent: str) -> Figure:
        """Replace what the figure shows."""
        axes = self.axes
        drawn = (*axes.lines, *axes.patches, *axes.collections, *axes.texts, *axes.images)
        for artist in (*drawn, *filter(None, [axes.get_legend()])):
            artist.remove()
        legends_across = _legends_across(chart)
        legend_rows = math.ceil(len(chart.legends) / legends_across)
        across, up = self._frame(chart, top=27 if chart.top else 5 + 13 * legend_rows - bool(legend_rows))
        handles = [draw_layer(axes, chart, layer, accent, self.compact) for layer in chart.layers]
        for x, y, text in place_labels(chart, across, up):
            axes.text(x, y, text, transform=axes.transAxes, ha="center", va="center_baseline", fontsize=8)
        axes.spines["top"].set_visible(chart.top is not None)
        if chart.top:
            self._second_scale(chart.top, across, up)
        if legend_rows:
            axes.legend(
                handles=list(filter(None, handles)), loc="lower left", bbox_to_anchor=(0, 1), ncols=legends_across
            )
        return self.figure

    def _frame(self, chart: Chart, top: float) -> tuple[float, float]:
        """Returns the size of the axes. Margins come from counting letters, many times quicker than measuring them."""
        axes, (width, height) = self.axes, (72 * side for side in chart.size)
        y_title = textwrap.wrap(
            shortened(chart.y.label, 200), round(height / LETTER_WIDTH) - 1, max_lines=2, placeholder="…"
        )
        y_ticks = ticks_for(chart.y, height - top - 28, horizontal=False)
        left = min(
            10 + LINE * len(y_title) + LETTER_WIDTH * max((len(text) for _, text in y_ticks), default=0), width / 2
        )
        across = width - left - 9
        x_ticks = ticks_for(chart.x, across, horizontal=True)
        longest = LETTER_WIDTH * max((len(text) for _, text in x_ticks), default=0)
        room = across / max(len(x_ticks), 1) - 4 if chart.x.scale == "names" else math.inf
        lines = [
            textwrap.wrap(text, max(1, int(min(room / LETTER_WIDTH, 99))), break_long_words=False)
            for _, text in x_ticks
        ]
        turned = any(len(name) > 2 or any(LETTER_WIDTH * len(line) > room for line in name) for name in lines)
        deepest = max(map(len, lines), default=1)
        bottom = (
            5 + (min(longest, 62) if turned else LINE * deepest - 1.5) + (LINE + 2 + DESCENT if chart.x.label else 4)
        )
        up = height - top - bottom

        self.figure.set_size_inches(chart.size)
        axes.set_position((left / width, bottom / height, across / width, up / height))
        axes.set_xlim(chart.x.limits)
        axes.set_ylim(chart.y.limits)
        x_names = [shortened(" ".join(name), 14) if turned else "\n".join(name) for name in lines]
        axes.set_xticks([place for place, _ in x_ticks], x_names, rotation=90 * turned)
        axes.set_yticks([place for place, _ in y_ticks], [text for _, text in y_ticks])
        axes.set_xlabel(shortened(chart.x.label, round(across / LETTER_WIDTH) + 4))
        axes.set_ylabel("\n".join(y_title))
        axes.xaxis.set_label_coords(0.5, (LINE + DESCENT - bottom) / up)
        overhangs = max(map(len, y_title), default=0) * LETTER_WIDTH > up
        axes.yaxis.set_label_coords(
            (LINE * len(y_title) + 1 - left) / across, (height / 2 - bottom) / up if overhangs else 0.5
        )
        return across, up

    def _second_scale(self, top: Axis, across: float, up: float) -> None:
        axes, (start, end) = self.axes, top.limits
        ticks = {(place - start) / (end - start): text for place, text in ticks_for(top, across, horizontal=True)}
        ticks = {
            place: text for place, text in ticks.items() if len(text) * LETTER_WIDTH / 2 < (1 - place) * across + 9
        }
        marks = Line2D(
            list(ticks), [1] * len(ticks), linestyle="", marker=2, markersize=2.5, markeredgewidth=0.6, color=GREY
        )
        axes.add_artist(marks).set(transform=axes.transAxes, clip_on=False)
        for place, text in ticks.items():
            axes.text(place, 1 + 5 / up, text, transform=axes.transAxes, ha="center", fontsize=8.5, color="#47505b")
        axes.text(
            0.5, 1 + 17 / up, shortened(top.label, round(across / LETTER_WIDTH)), transform=axes.transAxes, ha="center"
        )


def _legends_across(chart: Chart) -> int:
    """As many as fit to the right of the y axis. matplotlib fills one column after another."""
    if len(chart.legends) < 2:
        return 1
    longest = max((len(text) for _, text in ticks_for(chart.y, 72 * chart.size[1] - 45, horizontal=False)), default=0)
    room = 72 * chart.size[0] - LETTER_WIDTH * longest - LINE
    widths = [KEY_WIDTH + LETTER_WIDTH * len(legend) for legend in chart.legends]
    fitting = (
        count
        for count in range(min(LEGENDS_ACROSS, len(widths)), 1, -1)
        if sum(column.max() for column in np.array_split(widths, count)) < room
    )
    return next(fitting, 1)
