"""A chart on a matplotlib figure."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Transform

from slr_report.document.figures.chart import Floats
from slr_report.document.figures.frame import DESCENT, LINE, Frame
from slr_report.document.figures.lettering import Words
from slr_report.document.figures.looks import GREY
from slr_report.document.figures.marks import artist_for, draw_layer

ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}


class Canvas:
    """Making axes takes longer than drawing on them, so one canvas can show chart after chart."""

    def __init__(self) -> None:
        self.figure = Figure()
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self._in_points: Transform = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans

    def show_marks(self, frame: Frame, accent: str) -> list[Words]:
        """All but the words, which it returns. This draws properly only under the report's own matplotlib settings."""
        self._show_data(frame, accent, compact=True)
        self.axes.set_axis_off()
        return self.reframe(frame, accent)

    def reframe(self, frame: Frame, accent: str) -> list[Words]:
        """The same marks, in a frame of another size. Returns its words."""
        self._fit(frame)
        self._stroke(np.concatenate([frame.axis_strokes(), frame.further_strokes()]))
        legend = list(frame.legend())
        for style, key, _ in legend:
            self.figure.add_artist(
                artist_for(style, key[:, 0], key[:, 1], accent, transform=self._in_points, clip_on=False)
            )
        return [*frame.axis_words(), *frame.further_words(), *(words for *_, words in legend)]

    def show_to_keep(self, frame: Frame, accent: str) -> Figure:
        """With matplotlib's own axes and legend, which its owner can change."""
        axes, handles = self.axes, self._show_data(frame, accent, compact=False)
        self._fit(frame)
        axes.set_xticks(
            [at for at, _ in frame.x_ticks], [name for _, name in frame.x_ticks], rotation=90 * frame.turned
        )
        axes.set_yticks([at for at, _ in frame.y_ticks], [name for _, name in frame.y_ticks])
        axes.set(xlabel=frame.x_title, ylabel="\n".join(frame.y_title))
        axes.xaxis.set_label_coords(frame.left + frame.across / 2, LINE + DESCENT, self._in_points)
        axes.yaxis.set_label_coords(LINE * len(frame.y_title) + 1, frame.y_title_middle, self._in_points)
        if handles:
            names, columns = [text for _, text in frame.legends], len(frame.legend_columns)
            axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns)
        self._in_points = self._fixed_to_axes(frame)
        self._stroke(frame.further_strokes())
        self.write(frame.further_words())
        return self.figure

    def write(self, words: Iterable[Words]) -> None:
        """Add them as matplotlib's text."""
        for one in words:
            self.axes.text(
                one.x, one.y, one.text, size=one.size, color=one.colour, ha=ALIGNMENTS[one.align],
                rotation=90 * one.turned, rotation_mode="anchor", transform=self._in_points,
            )  # fmt: skip

    def _show_data(self, frame: Frame, accent: str, compact: bool) -> list[Any]:
        """In place of those that were shown. Returns the artists that have a legend."""
        axes, chart = self.axes, frame.chart
        for artist in (*axes.lines, *axes.patches, *axes.collections, *axes.images):
            artist.remove()
        axes.set_xlim(chart.x.limits)
        axes.set_ylim(chart.y.limits)
        drawn = [draw_layer(axes, chart, layer, accent, compact) for layer in chart.layers]
        return list(filter(None, drawn))

    def _fit(self, frame: Frame) -> None:
        """With nothing yet around the data."""
        for artist in (*self.axes.texts, *self.figure.artists):
            artist.remove()
        width, height = frame.width, frame.height
        self.figure.set_size_inches(frame.chart.size)
        self.axes.set_position((frame.left / width, frame.bottom / height, frame.across / width, frame.up / height))

    def _fixed_to_axes(self, frame: Frame) -> Transform:
        """So that what is placed in points follows the axes if they are moved."""
        return (
            Affine2D().translate(-frame.left, -frame.bottom).scale(1 / frame.across, 1 / frame.up) + self.axes.transAxes
        )

    def _stroke(self, points: Floats) -> None:
        line = Line2D(*points.T, color=GREY, linewidth=0.6, transform=self._in_points, clip_on=False)
        self.figure.add_artist(line)
