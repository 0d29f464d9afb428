"""Building blocks that several charts share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from slr_report.analysis.findings import Findings
from slr_report.analysis.influence import Row
from slr_report.analysis.subsample import subsample
from slr_report.data.weights import Weights
from slr_report.document.english import name_in_words, sentence_case
from slr_report.document.figures.chart import Axis, Density, Floats, Label, Limits, Marks
from slr_report.document.limits import MOST
from slr_report.document.terms import Term

EPOCH = np.datetime64(0, "s").item()
MOST_DOTS = MOST.dots
CELLS = (56, 120)
MOST_LABELS = 4
SMALLEST_DOT, LARGEST_DOT = 0.3, 10


def limits(*values: ArrayLike, margin: float = 0.05) -> Limits:
    """A range that holds all the finite values, with a margin."""
    ends = [
        pick(part) for part in map(np.asarray, values) if np.isfinite(part).any() for pick in (np.nanmin, np.nanmax)
    ]
    low, high = (float(np.clip(pick(ends or [0]), -1e100, 1e100)) for pick in (np.min, np.max))
    room = (high - low) * margin if high - low > 1e-15 * abs(high) else abs(high) * 0.1 or 1
    return low - room, high + room


def titled(term: Term, prefix: str = "") -> str:
    """An axis title: the label, and any unit."""
    return sentence_case(prefix + term.label) + (f" ({term.unit})" if term.unit else "")


def axis_of(term: Term, span: Limits, logged: bool = False) -> Axis:
    """The kind of axis that suits a variable."""
    if term.levels:
        return Axis(titled(term), (-0.5, len(term.levels) - 0.5), "names", term.levels)
    if logged:
        return Axis(titled(term) + ", log scale", span, "log")
    return Axis(
        titled(term),
        span,
        "date" if term.kind == "date" else "year" if term.is_year else "linear",
        origin=term.variable.origin,
    )


def time_axis(found: Findings) -> Axis:
    """For the column that puts the rows in order."""
    timeline = found.timeline
    assert timeline
    label = sentence_case(found.sample.dataset.label_of(timeline.column) or name_in_words(timeline.column)[0])
    return Axis(
        label, limits(timeline.values, margin=0.02), "date" if timeline.scale == "date" else "year", origin=EPOCH
    )


def cloud(
    x: Floats, y: Floats, x_axis: Axis, y_axis: Axis, narrow: bool = False, weights: Weights | None = None
) -> Marks | Density:
    """Every row: as dots, or when there are too many to tell apart, as counts in a grid."""
    if len(x) <= MOST_DOTS:
        return Marks("rows", x, y, areas=areas_of(weights))
    shares = weights.values / weights.values.mean() if weights and weights.type != "precision" else None
    height, width = CELLS[0], CELLS[1] // (1 + narrow) + 10 * narrow
    cells = np.zeros(height * width + 1, dtype=np.intp)
    for start in range(0, len(x), 250_000):  # In blocks that stay in the processor's cache.
        across, up = (
            (values[start : start + 250_000] - axis.limits[0]) * (count / (axis.limits[1] - axis.limits[0]))
            for values, axis, count in ((x, x_axis, width), (y, y_axis, height))
        )
        inside = (across >= 0) & (across < width) & (up >= 0) & (up < height)
        place = np.where(inside, np.floor(up) * width + across, height * width)
        own = None if shares is None else shares[start : start + 250_000]
        cells += np.ceil(np.bincount(place.astype(np.intp), own, len(cells))).astype(np.intp)
    some = subsample(len(x), MOST_DOTS)
    return Density(cells[:-1].reshape(height, width), Marks("rows", x[some], y[some]))


def areas_of(weights: Weights | None) -> Floats | None:
    """In proportion to the weights, as far as a dot can shrink and still be seen."""
    if weights is None:
        return None
    return np.maximum(
        weights.values / max(weights.values.mean() / 1.5, weights.values.max() / LARGEST_DOT), SMALLEST_DOT
    )


def jitter(codes: Floats) -> Floats:
    """Spreads each group's rows sideways, evenly and the same way every time."""
    return codes + 0.5 * ((np.arange(len(codes)) * 0.6180339887) % 1 - 0.5)


def segments(
    style: str, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, legend: str | None = None
) -> Marks:
    """Separate straight lines, as one layer."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(*np.atleast_1d(x0, y0, x1, y1), np.nan)
    return Marks(style, np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), legend)


def level_line(style: str, axis: Axis, *heights: float) -> Marks:
    """Horizontal lines across the whole axis."""
    return segments(style, axis.limits[0], heights, axis.limits[1], heights)


def band(style: str, x: Floats, low: Floats, high: Floats, legend: str | None = None) -> Marks:
    """The area between two curves."""
    return Marks(style, np.r_[x, x[::-1]], np.r_[low, high[::-1]].clip(-1e100, 1e100), legend)


def flagged(rows: Iterable[Row], x: Floats, y: Floats, legend: str | None = None) -> tuple[Marks, ...]:
    """A layer that marks some rows, or none if there are none."""
    places = [row.position for row in rows]
    return (Marks("flagged", x[places], y[places], legend),) if places else ()


def labelled(rows: Iterable[Row], x: Floats, y: Floats) -> tuple[Label, ...]:
    """Names for the first few of some rows."""
    unique = [row for row in {row.position: row for row in rows}.values() if np.isfinite(y[row.position])]
    return tuple(Label(x[row.position], y[row.position], row.label or f"Row {row.row}") for row in unique[:MOST_LABELS])
