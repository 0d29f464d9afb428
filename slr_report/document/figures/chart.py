"""A figure as plain data, small whatever the size of the sample."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Limits = tuple[float, float]
# A figure that does not fit leaves its own height empty, so after the summary none is much over a quarter of a page.
WIDE, LEADING, STRIP, HALF = (6.3, 2.35), (6.3, 2.55), (6.3, 1.75), (3.1, 2.1)  # In inches, as printed.
PHONE_WIDTH = 3.4
SLIDE, SLIDE_ZOOM = (16 / 3, 3.0), 2.5  # Which makes 13⅓ by 7½ inches, and type of 20 to 22 points.


@dataclass(frozen=True)
class Axis:
    label: str
    limits: Limits
    scale: Literal["linear", "whole", "year", "log", "date", "names"] = "linear"  # A log axis holds natural logs.
    names: tuple[str, ...] = ()
    origin: dt.datetime | None = None


@dataclass(frozen=True, repr=False)
class Marks:
    """Dots, a line broken at each NaN, or a filled outline. `style` names one of looks.py's."""

    style: str
    x: Floats
    y: Floats
    legend: str | None = None
    areas: Floats | None = None  # Of dots, each over the usual.


@dataclass(frozen=True, repr=False)
class Density:
    counts: NDArray[np.intp]  # Rows of cells, filling the axes from the bottom.
    some_rows: Marks  # For a spreadsheet's chart, which has no cells.


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str


@dataclass(frozen=True)
class Chart:
    size: tuple[float, float]
    x: Axis
    y: Axis
    layers: tuple[Marks | Density, ...]
    labels: tuple[Label, ...] = ()
    top: Axis | None = None  # A second reading of the same horizontal positions.
    zoom: float = 1  # How much larger than its size the file is.

    def for_a_slide(self) -> "Chart":
        """The same chart, filling a wide slide."""
        return replace(self, size=SLIDE, zoom=SLIDE_ZOOM)

    def for_a_phone(self) -> "Chart | None":
        """Narrower, so that its text need not shrink. None if it is narrow enough."""
        height = max(self.size[1], 2.3) + 0.12 * len(self.legends)  # They will need more rows.
        return replace(self, size=(PHONE_WIDTH, height)) if self.size[0] > PHONE_WIDTH else None

    @property
    def is_dense(self) -> bool:
        return any(isinstance(layer, Density) for layer in self.layers)

    @property
    def legends(self) -> tuple[str, ...]:
        return tuple(layer.legend for layer in self.layers if isinstance(layer, Marks) and layer.legend)

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(layer.style for layer in self.layers if isinstance(layer, Marks))
