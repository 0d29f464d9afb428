"""Charts as image files, drawn here or by helpers. matplotlib is loaded only where one is drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from slr_report.processes.helpers import NO_HELPERS, Helpers

if TYPE_CHECKING:
    from slr_report.document.figures.chart import Chart

DOTS_TO_THE_INCH = {"png": 300, "small": 160}  # For each kind of PNG.


@dataclass(frozen=True)
class Images:
    files: dict[str, dict[str, bytes]]  # By kind, and then by file name.
    missing_glyphs: set[str]


def start_drawing(
    charts: Mapping[str, "Chart"], accent: str, kinds: Sequence[str], helpers: Helpers = NO_HELPERS
) -> Callable[[], Images]:
    """Returns a function that waits for the images. The kinds are those of `drawing.images`."""
    named = list(charts.items())
    shares = [
        helpers.start(partial(_draw, dict(named[place :: helpers.shares]), accent, kinds), place)
        for place in range(helpers.shares)
    ]

    def gathered() -> Images:
        parts = [share() for share in shares]
        files = {kind: {name: file for part in parts for name, file in part.files[kind].items()} for kind in kinds}
        return Images(files, set().union(*(part.missing_glyphs for part in parts)))

    return gathered


def draw(charts: Mapping[str, "Chart"], accent: str, kind: str) -> dict[str, bytes]:
    """The charts as files of one kind, by name."""
    return _draw(charts, accent, [kind]).files[kind]


def _draw(charts: Mapping[str, "Chart"], accent: str, kinds: Sequence[str]) -> Images:
    from slr_report.document.figures import drawing

    return Images(*drawing.images(charts, accent, kinds))
