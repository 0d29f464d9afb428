"""Where everything around a chart's data goes, in points from its lower left corner."""

import math
import textwrap
from collections.abc import Iterator

import numpy as np

from slr_report.document.figures.chart import Chart, Floats, Marks
from slr_report.document.figures.fonts import Fonts
from slr_report.document.figures.lettering import Words, width_of
from slr_report.document.figures.looks import DOTS, FILLS, INK, LINES, SOFT_INK
from slr_report.document.figures.placement import place_labels
from slr_report.document.figures.ticks import LETTER_WIDTH, shortened, ticks_for

LEGENDS_ACROSS = 4
KEY, AFTER_KEY, AFTER_LEGEND, LEGEND_ROW = 16, 4, 14, 13  # A key is a legend's sample of its mark.
LINE, TICK = 10.5, 2.5  # The height of a line of text, and the length of a tick.
DESCENT = 1.5  # Room for the tail of a g at the foot of the figure.
TITLE_SIZE, SMALL_SIZE, LABEL_SIZE = 9, 8.5, 8


class Frame:
    """Margins come from counting letters, which is many times quicker than measuring them."""

    def __init__(self, chart: Chart, fonts: Fonts) -> None:
        self.chart, self.fonts = chart, fonts
        self.width, self.height = (72 * side for side in chart.size)
        self.legends = [
            (layer, shortened(layer.legend, 20 if layer.style.startswith("group") else 60))
            for layer in chart.layers
            if isinstance(layer, Marks) and layer.legend and layer.style not in DOTS
        ]
        self.legend_columns = self._legend_columns()
        rows = max(map(len, self.legend_columns), default=0)
        above = 27 if chart.top else 5 + LEGEND_ROW * rows - bool(rows)

        letters = round(self.height / LETTER_WIDTH) - 1
        self.y_title = textwrap.wrap(shortened(chart.y.label, 200), letters, max_lines=2, placeholder="…")
        self.y_ticks = ticks_for(chart.y, self.height - above - 28, horizontal=False)
        self.left = min(10 + LINE * len(self.y_title) + _longest(self.y_ticks), self.width / 2)
        self.across = self.width - self.left - 9

        self.x_title = shortened(chart.x.label, round(self.across / LETTER_WIDTH) + 4)
        ticks = ticks_for(chart.x, self.across, horizontal=True)
        room = self.across / max(len(ticks), 1) - 4 if chart.x.scale == "names" else math.inf
        letters = max(1, int(min(room / LETTER_WIDTH, 99)))
        names = [textwrap.wrap(text, letters, break_long_words=False) for _, text in ticks]
        self.turned = any(len(name) > 2 or any(LETTER_WIDTH * len(line) > room for line in name) for name in names)
        self.x_ticks = [
            (place, shortened(" ".join(name), 14) if self.turned else "\n".join(name))
            for (place, _), name in zip(ticks, names, strict=True)
        ]
        depth = min(_longest(ticks), 62) if self.turned else LINE * max(map(len, names), default=1) - 1.5
        self.bottom = 5 + depth + (LINE + 2 + DESCENT if chart.x.label else 4)
        self.up = self.height - above - self.bottom
        self.top = self.bottom + self.up
        overhangs = max(map(len, self.y_title), default=0) * LETTER_WIDTH > self.up
        self.y_title_middle = self.height / 2 if overhangs else self.bottom + self.up / 2
        self._second_ticks = self._ticks_of_second_scale()

    def axis_words(self) -> Iterator[Words]:
        """The titles, and the ticks' names."""
        yield Words(self.left + self.across / 2, DESCENT + 2.5, self.x_title, TITLE_SIZE, INK)
        for number, line in enumerate(self.y_title, 1):
            yield Words(LINE * number - 1.5, self.y_title_middle, line, TITLE_SIZE, INK, turned=True)
        for place, name in self.y_ticks:
            yield Words(self.left - 2 * TICK, self._y(place) - 2.8, name, SMALL_SIZE, SOFT_INK, align=1)
        for place, name in self.x_ticks:
            x, y = self._x(place), self.bottom - 2 * TICK
            if self.turned:
                yield Words(x + 2.8, y, name, SMALL_SIZE, SOFT_INK, align=1, turned=True)
            else:
                yield from (
                    Words(x, y - 6.5 - LINE * row, line, SMALL_SIZE, SOFT_INK)
                    for row, line in enumerate(name.split("\n"))
                )

    def axis_strokes(self) -> Floats:
        """The two axes and their ticks, as points of a line that is broken at each NaN."""
        left, bottom = self.left, self.bottom
        return _broken(
            [(left, self.top), (left, bottom), (left + self.across, bottom)],
            *([(left, y), (left - TICK, y)] for y in (self._y(place) for place, _ in self.y_ticks)),
            *([(x, bottom), (x, bottom - TICK)] for x in (self._x(place) for place, _ in self.x_ticks)),
        )

    def further_words(self) -> Iterator[Words]:
        """The labels of points, and any second scale."""
        for x, y, text in place_labels(self.chart, self.across, self.up):
            yield Words(self.left + x * self.across, self.bottom + y * self.up - 2.6, text, LABEL_SIZE, INK)
        if self.chart.top:
            title = shortened(self.chart.top.label, round(self.across / LETTER_WIDTH))
            yield Words(self.left + self.across / 2, self.top + 17, title, TITLE_SIZE, INK)
            yield from (Words(x, self.top + 5, name, SMALL_SIZE, SOFT_INK) for x, name in self._second_ticks)

    def further_strokes(self) -> Floats:
        """Those of any second scale."""
        top = self.top
        axis = [[(self.left, top), (self.left + self.across, top)]] if self.chart.top else []
        return _broken(*axis, *([(x, top), (x, top + TICK)] for x, _ in self._second_ticks))

    def legend(self) -> Iterator[tuple[str, Floats, Words]]:
        """Each entry's style, the points of its key, and its words."""
        x, rows = self.left + 2.5, max(map(len, self.legend_columns), default=0)
        for column in self.legend_columns:
            for row, (layer, text) in enumerate(self.legends[place] for place in column):
                y = self.top + 5 + LEGEND_ROW * (rows - 1 - row)
                yield (
                    layer.style,
                    _key(layer.style) + np.array([x, y]),
                    Words(x + KEY + AFTER_KEY, y, text, SMALL_SIZE, INK, 0),
                )
            x += self._column_width(column)

    def _legend_columns(self) -> list[list[int]]:
        """As many as fit to the right of the y axis, each with its entries' places."""
        count = len(self.legends)
        if count < 2:
            return [[0]] * count
        room = self.width - _longest(ticks_for(self.chart.y, self.height - 45, horizontal=False)) - 2 * LINE
        splits = (np.array_split(np.arange(count), columns) for columns in range(min(LEGENDS_ACROSS, count), 0, -1))
        layouts = [[column.tolist() for column in split] for split in splits]
        return next((one for one in layouts if sum(map(self._column_width, one)) < room), layouts[-1])

    def _column_width(self, column: list[int]) -> float:
        widest = max(width_of(self.legends[place][1], self.fonts) for place in column)
        return KEY + AFTER_KEY + SMALL_SIZE * widest + AFTER_LEGEND

    def _ticks_of_second_scale(self) -> list[tuple[float, str]]:
        if not (axis := self.chart.top):
            return []
        start, end = axis.limits
        ticks = ticks_for(axis, self.across, horizontal=True)
        placed = ((self.left + self.across * (place - start) / (end - start), name) for place, name in ticks)
        return [(x, name) for x, name in placed if x + len(name) * LETTER_WIDTH / 2 < self.width]

    def _x(self, value: float) -> float:
        low, high = self.chart.x.limits
        return self.left + self.across * (value - low) / (high - low)

    def _y(self, value: float) -> float:
        low, high = self.chart.y.limits
        return self.bottom + self.up * (value - low) / (high - low)


def _longest(ticks: list[tuple[float, str]]) -> float:
    return LETTER_WIDTH * max((len(text) for _, text in ticks), default=0)


def _broken(*strokes: list[tuple[float, float]]) -> Floats:
    return np.reshape([point for stroke in strokes for point in (*stroke, (math.nan, math.nan))], (-1, 2))


def _key(style: str) -> Floats:
    if style in FILLS:
        return np.array([(0, 0), (KEY, 0), (KEY, 6), (0, 6)])
    return np.array([(KEY / 2, 3)] if "marker" in LINES[style] else [(0, 3), (KEY, 3)])
