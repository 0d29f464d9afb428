"""A figure as plain data, small whatever the size of the sample."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Limits = tuple[float, float]
WIDE, LEADING, STRIP, HALF = (6.3, 2.75), (6.3, 2.55), (6.3, 1.9), (3.1, 2.2)  # In inches, as printed.


@dataclass(frozen=True)
class Axis:
    label: str
    limits: Limits
    scale: Literal["linear", "whole", "year", "log", "date", "names"] = "linear"  # A log axis holds natural logs.
    names: tuple[str, ...] = ()
    origin: dt.datetime | None = None


@dataclass(frozen=True, repr=False)
class Marks:
    """Dots, a line broken at each NaN, or a filled outline. `style` names one of marks.py's."""

    style: str
    x: Floats
    y: Floats
    legend: str | None = None
    areas: Floats | None = None  # Of dots, each over the usual.


@dataclass(frozen=True, repr=False)
class Density:
    counts: NDArray[np.intp]  # Rows of cells, filling the axes from the bottom.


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

    @property
    def is_dense(self) -> bool:
        return any(isinstance(layer, Density) for layer in self.layers)

    @property
    def legends(self) -> tuple[str, ...]:
        return tuple(layer.legend for layer in self.layers if isinstance(layer, Marks) and layer.legend)

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(layer.style for layer in self.layers if isinstance(layer, Marks))
