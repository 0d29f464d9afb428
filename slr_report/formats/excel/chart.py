"""The summary's figure as Excel's own scatter chart, with its points on a sheet of their own."""

import datetime as dt
import re
from dataclasses import replace
from typing import Any

import numpy as np

from slr_report.document.environment import UNPRINTABLE
from slr_report.document.figures.chart import Axis, Chart, Density, Floats, Marks
from slr_report.document.figures.layers import limits
from slr_report.document.figures.looks import ACCENT, DOTS, GREY, LINES, SOFT_INK
from slr_report.formats.excel.book import Book, Sheet
from slr_report.formats.excel.cells import FIRST_DATE, Value

SIZE, ROW_HEIGHT = (710, 320), 20  # In pixels.
SHAPES = {"o": "circle", "^": "triangle", "v": "triangle", "<": "triangle", "s": "square", "D": "diamond"}
EXCELS_DAY_ZERO = dt.datetime(1899, 12, 30)
MOST_TICKS, MANY_DOTS, YEARS_FOR_WHOLE_TICKS = 9, 200, 5
DOT: dict[str, Any] = {"marker": "o", "color": GREY, "alpha": 0.6}
FONT = {"color": SOFT_INK, "size": 10, "bold": False}


class NativeChart:
    def __init__(self, book: Book, chart: Chart, sheet_name: str, description: str) -> None:
        self._book, self._chart, self._name, self._description = book, chart, sheet_name, description
        self._layers = [layer.some_rows if isinstance(layer, Density) else layer for layer in chart.layers]
        self._x = chart.x if chart.x.scale == "names" else _snug(chart.x, [layer.x for layer in self._layers])
        self._y = _snug(chart.y, [layer.y for layer in self._layers])
        if chart.x.scale == "names":  # A scatter chart has no named ticks, so each is the label of an unseen point.
            places = np.arange(len(chart.x.names), dtype=float)
            self._layers.append(Marks("names", places, np.full(len(places), _span(self._y)["min"])))

    def draw(self, sheet: Sheet) -> None:
        """At the sheet's next row, which then moves below it."""
        native = self._book.workbook.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
        for place, layer in enumerate(self._layers):
            x, y = ([self._name, 2, column, 1 + len(layer.x), column] for column in (2 * place, 2 * place + 1))
            native.add_series({"name": _inert(layer.legend or ""), "categories": x, "values": y} | self._look(layer))
        native.set_x_axis(_axis(self._x))
        native.set_y_axis(_axis(self._y))
        unnamed = [place for place, layer in enumerate(self._layers) if not layer.legend]
        is_bare = len(unnamed) == len(self._layers)
        native.set_legend({"none": is_bare, "position": "top", "delete_series": unnamed, "font": FONT})
        native.set_title({"none": True})
        native.set_chartarea({"border": {"none": True}})
        native.set_size({"width": SIZE[0], "height": SIZE[1]})
        sheet.cells.insert_chart(sheet.row, 0, native, {"description": self._description})
        sheet.row += SIZE[1] // ROW_HEIGHT

    def write_points(self) -> None:
        """Two columns for each series."""
        chart, book = self._chart, self._book
        sheet = book.sheet(self._name, [16] * 2 * len(self._layers))
        sheet.line([(Value.of(name), "bold", "left", 2) for name in (layer.legend or "" for layer in self._layers)])
        headings = [_title(chart.x), _title(chart.y)] * len(self._layers)
        sheet.line([(Value.of(heading), "heading", "right", 1) for heading in headings])
        columns = [
            values.tolist()
            for layer in self._layers
            for values in (
                _in_excel(chart.x, layer.x),
                layer.y if layer.style == "names" else _in_excel(chart.y, layer.y),
            )
        ]
        looks = [book.format("text", _number_format(axis), "right", False) for axis in (chart.x, chart.y)]
        for row in range(max(map(len, columns))):
            for place, values in enumerate(columns):
                sheet.put(place, values[row] if row < len(values) else None, looks[place % 2])
            sheet.row += 1

    def _look(self, layer: Marks) -> dict[str, Any]:
        if layer.style == "names":
            labels = [{"value": _inert(name)} for name in self._chart.x.names]
            shown = {"value": True, "position": "below", "custom": labels, "font": FONT}
            return {"line": {"none": True}, "marker": {"type": "none"}, "data_labels": shown}
        look = DOT if layer.style in DOTS else LINES[layer.style]
        colour = self._book.style.accent if look["color"] == ACCENT else look["color"]
        if "marker" not in look:
            line = {
                "color": colour,
                "width": 1.2 * look["linewidth"],
                "dash_type": "dash" if "dashes" in look else "solid",
            }
            return {"line": line, "marker": {"type": "none"}}
        fill = {"color": colour, "transparency": round(100 - 100 * look.get("alpha", 1))}
        marker = {
            "type": SHAPES.get(look["marker"], "square"),
            "size": 9 if layer.style == "flagged" else 5 if len(layer.x) < MANY_DOTS else 3,
            "fill": fill,
            "border": {"none": True},
        }
        return {"line": {"none": True}, "marker": marker}


def _snug(axis: Axis, values: list[Floats]) -> Axis:
    """Without its margins, since Excel's axis goes on to the next tick."""
    return replace(axis, limits=limits(*values, margin=0))


def _axis(axis: Axis) -> dict[str, Any]:
    is_named = axis.scale == "names"
    return _span(axis) | {
        "name": "" if is_named else _inert(_title(axis)),
        "name_font": FONT,
        "num_font": FONT,
        "num_format": _number_format(axis),
        "line": {"color": GREY},
        "major_gridlines": {"visible": False},
        "crossing": "min",
        "label_position": "none" if is_named else "low",
        "major_tick_mark": "none" if is_named else "outside",
    }


def _inert(text: str) -> str:
    """XlsxWriter takes text such as =A1 or Sheet!A1 for a reference to a cell."""
    return re.sub(r"^(?==)|(?<=!)", "\u200b", UNPRINTABLE.sub(" ", text))


def _has_dates(axis: Axis) -> bool:
    return bool(axis.scale == "date" and axis.origin and (FIRST_DATE - axis.origin).days < axis.limits[0])


def _title(axis: Axis) -> str:
    return axis.label + " (year)" * (axis.scale == "date" and not _has_dates(axis))


def _in_excel(axis: Axis, values: Floats) -> Floats:
    """Logs are undone, and dates are Excel's or else decimal years."""
    if axis.scale == "date" and axis.origin:
        days = values + (axis.origin - EXCELS_DAY_ZERO) / dt.timedelta(days=1)
        return days if _has_dates(axis) else 1900 + (days - 2) / 365.2425
    return np.exp(values) if axis.scale == "log" else values


def _number_format(axis: Axis) -> str:
    span = axis.limits[1] - axis.limits[0]
    if _has_dates(axis):
        return (
            "yyyy"
            if span > YEARS_FOR_WHOLE_TICKS * 366
            else "mmm yyyy"
            if span > 400
            else "d mmm yyyy"
            if span > 8
            else "d mmm hh:mm"
        )
    return "#,##0" if axis.scale == "linear" and span > 1000 else "General"


def _span(axis: Axis) -> dict[str, float]:
    """Excel would start at zero, and counts its ticks from the axis's end."""
    low, high = _in_excel(axis, np.array(axis.limits))
    if axis.scale == "log":
        base = 10.0 if high / low > 100 else 2.0
        ends = base ** np.floor(np.log(low) / np.log(base)), base ** np.ceil(np.log(high) / np.log(base))
        return {"min": ends[0], "max": ends[1], "log_base": base, "major_unit": base}
    if _has_dates(axis) and high - low > YEARS_FOR_WHOLE_TICKS * 366:
        years = _span(Axis("", (1900 + (low - 2) / 365.25, 1900 + (high - 2) / 365.25)))
        days = {end: (years[end] - 1900) * 365.25 + 2 for end in ("min", "max")}
        return days | {"major_unit": years["major_unit"] * 365.25}
    if axis.scale == "names" or _has_dates(axis):
        return {"min": low, "max": high, "major_unit": (high - low) / 6}
    power = 10 ** np.floor(np.log10((high - low) / MOST_TICKS))
    step = next(size * power for size in (1, 2, 5, 10) if size * power * MOST_TICKS >= high - low)
    return {"min": np.floor(low / step) * step, "max": np.ceil(high / step) * step, "major_unit": step}
