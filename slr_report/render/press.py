"""Where figures are drawn and PDFs are set: in this process, or in another that has already loaded the libraries.

Nothing here imports them at the top, so that an analysis that draws nothing never pays for them.
"""

import contextlib
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from slr_report.errors import OutputError
from slr_report.render.pdf import load_weasyprint, make_pdf

if TYPE_CHECKING:
    from slr_report.render.figures.chart import Chart

Result = TypeVar("Result")
Images = tuple[dict[str, bytes], set[str]]


def draw_images(charts: Mapping[str, "Chart"], accent: str, format: str) -> Images:
    from slr_report.render.figures import drawing

    return drawing.images(charts, accent, format)


def warm_up(with_pdf: bool) -> None:
    """Load the libraries and fill their caches, while the other core loads the statistics."""
    from slr_report.render.figures import drawing

    drawing.warm_up()
    if with_pdf:
        with contextlib.suppress(OutputError):
            load_weasyprint()


class Press:
    def __init__(self, executor: Executor | None = None) -> None:
        self._executor = executor

    def draw(self, charts: Mapping[str, "Chart"], accent: str, format: str = "svg") -> Callable[[], Images]:
        return self._start(draw_images, charts, accent, format)

    def pdf(self, html: str, assets: Mapping[str, bytes]) -> Callable[[], tuple[bytes, set[str]]]:
        return self._start(make_pdf, html, assets)

    def _start(self, task: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Returns a function that waits for the result."""
        if self._executor:
            return self._executor.submit(task, *arguments).result
        return cache(partial(task, *arguments))
