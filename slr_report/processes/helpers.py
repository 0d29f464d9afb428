"""Processes that take slow steps off the hands of one report, having loaded their libraries in the meantime."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import cache, partial
from typing import TypeVar

from slr_report.processes import worker
from slr_report.processes.worker import Worker

Result = TypeVar("Result")


class Helpers:
    """With none, the work is done here, when its result is first asked for."""

    def __init__(self, workers: Sequence[Worker] = ()) -> None:
        self._workers = workers

    @property
    def shares(self) -> int:
        """Into how many parts it is worth dividing a piece of work."""
        return len(self._workers) or 1

    def prepare(self, task: Callable[[], object]) -> None:
        """Run a task in each helper. They take turns, since all at once would slow this process on two cores."""

        def run_in(place: int, _: object = None) -> None:
            with contextlib.suppress(IndexError, RuntimeError):  # No more helpers, or they have been shut down.
                self._workers[place].submit(task).add_done_callback(partial(run_in, place + 1))

        run_in(0)

    def start(self, task: Callable[[], Result], place: int = 0) -> Callable[[], Result]:
        """Returns a function that waits for the result. If the helper has died, this process does the work."""
        future = None
        with contextlib.suppress(IndexError):
            future = self._workers[place].submit(task)

        @cache
        def result() -> Result:
            if future is None or isinstance(future.exception(), BrokenExecutor):
                return task()
            return future.result()

        return result


NO_HELPERS = Helpers()


@contextlib.contextmanager
def start_helpers(count: int) -> Iterator[Helpers]:
    """None at all where there is no second core, or where the system allows no processes to be started."""
    with contextlib.ExitStack() as stack:
        started: list[Worker] = []
        with contextlib.suppress(OSError):
            started += [stack.enter_context(Worker()) for _ in range(count if worker.cores() > 1 else 0)]
        yield Helpers(started)
