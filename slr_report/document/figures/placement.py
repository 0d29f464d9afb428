"""Point labels that stay inside the axes and clear of each other, the dots and the lines."""

from collections.abc import Iterator

import numpy as np

from slr_report.document.figures.chart import Chart, Floats, Marks
from slr_report.document.figures.ticks import shortened

LETTER_WIDTH, HEIGHT, GAP = 3.9, 8.0, 4.0  # In points.
# Where the label's centre goes, in half-widths and half-heights from its point; the earlier wins a tie.
SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def place_labels(chart: Chart, width: float, height: float) -> Iterator[tuple[float, float, str]]:
    """Each label's centre as fractions of the axes, and its text. One with no free place is left out."""

    def in_points(x: Floats, y: Floats) -> Floats:
        (left, right), (bottom, top) = chart.x.limits, chart.y.limits
        return np.column_stack([(x - left) / (right - left) * width, (y - bottom) / (top - bottom) * height])

    if not chart.labels:
        return
    marks = [
        in_points(*_along(layer)) for layer in chart.layers if isinstance(layer, Marks) and "band" not in layer.style
    ]
    anchors = in_points(*np.array([[label.x, label.y] for label in chart.labels]).T)
    obstacles = np.concatenate([*marks, *[anchors] * 20])
    taken: list[tuple[Floats, Floats]] = []
    for label, anchor in zip(chart.labels, anchors, strict=True):
        text = shortened(label.text, 22)
        half = np.array([sum(1 if ord(letter) < 0x2E80 else 2 for letter in text) * LETTER_WIDTH, HEIGHT]) / 2
        free = [
            centre
            for centre in (anchor + np.multiply(side, half + GAP / np.hypot(*side)) for side in SIDES)
            if (centre >= half).all()
            and (centre <= np.array([width + 4, height + 4]) - half).all()
            and not any((np.abs(centre - other) < half + reach).all() for other, reach in taken)
        ]
        if free:
            best = min(free, key=lambda centre: int((np.abs(obstacles - centre) < half + 1.5).all(axis=1).sum()))
            taken.append((best, half))
            yield best[0] / width, best[1] / height, text


def _along(layer: Marks) -> tuple[Floats, Floats]:
    """A line with few vertices is sampled along its length."""
    if layer.style in ("rows", "flagged", "cases") or len(layer.x) > 1500:
        return layer.x, layer.y
    steps = np.linspace(0, len(layer.x) - 1, max(60, 4 * len(layer.x)))
    return np.interp(steps, np.arange(len(layer.x)), layer.x), np.interp(steps, np.arange(len(layer.y)), layer.y)
