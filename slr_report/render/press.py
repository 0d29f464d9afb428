"""Where figures are drawn and PDFs are set: in this process, or in another that has already loaded the libraries.

Nothing here imports them at the top, so that an analysis that draws nothing never pays for them.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from slr_report.errors import OutputError
from slr_report.render.pdf import make_pdf

if TYPE_CHECKING:
    from slr_report.render.figures.chart import Chart

Result = TypeVar("Result")
Images = tuple[dict[str, dict[str, bytes]], set[str]]


def draw_images(charts: Mapping[str, "Chart"], accent: str, formats: Sequence[str]) -> Images:
    from slr_report.render.figures import drawing

    return drawing.images(charts, accent, formats)


@cache
def load_libraries(with_pdf: bool) -> None:
    from slr_report.render.figures import drawing

    drawing.warm_up()
    if with_pdf:
        with contextlib.suppress(OutputError):
            make_pdf("<title>Warm</title><p>up", {})


class Press:
    """With no executors, the work is done here, when its result is first asked for."""

    def __init__(self, executors: Sequence[Executor] = ()) -> None:
        self._executors = executors

    def warm_up(self, with_pdf: bool) -> None:
        """Have the other processes load their libraries while this one loads the statistics.

        They take turns, since loading all at once would slow this one on a machine with two cores.
        """

        def load(place: int, _: object = None) -> None:
            with contextlib.suppress(IndexError, RuntimeError):  # No more processes, or they have been shut down.
                self._executors[place].submit(load_libraries, with_pdf).add_done_callback(partial(load, place + 1))

        load(0)

    def draw(self, charts: Mapping[str, "Chart"], accent: str, formats: Sequence[str]) -> Callable[[], Images]:
        count = len(self._executors) or 1
        shares = [
            self._start(place, draw_images, dict(list(charts.items())[place::count]), accent, formats)
            for place in range(count)
        ]

        def gathered() -> Images:
            parts = [share() for share in shares]
            images = {
                format: {name: file for part, _ in parts for name, file in part[format].items()} for format in formats
            }
            return images, set().union(*(missing for _, missing in parts))

        return gathered

    def pdf(self, html: str, assets: Mapping[str, bytes]) -> Callable[[], tuple[bytes, set[str]]]:
        return self._start(0, make_pdf, html, assets)

    def _start(self, place: int, task: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Returns a function that waits for the result. If the other process has died, this one does the work."""
        future = None
        with contextlib.suppress(IndexError, BrokenExecutor):
            future = self._executors[place].submit(task, *arguments)

        @cache
        def result() -> Result:
            if future is None or isinstance(future.exception(), BrokenExecutor):
                return task(*arguments)
            return future.result()

        return result
