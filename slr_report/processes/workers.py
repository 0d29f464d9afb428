"""Many tasks on all cores."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import TypeVar

from slr_report.processes import worker
from slr_report.processes.worker import Worker

Key = TypeVar("Key")
Result = TypeVar("Result")
MOST_FORKED = 16  # Ahead of need. Any more are started afresh when there is work for them.


class Workers(contextlib.ExitStack):
    """Make it before reading any data, which starts threads. Each worker runs `warm_up` before its first task."""

    def __init__(self, count: int | None, warm_up: Callable[[], object]) -> None:
        super().__init__()
        self._count, self._warm_up, self._idle = count or worker.cores(), warm_up, list[Worker]()
        self._unused = [self._started() for _ in range(min(self._count, MOST_FORKED) if worker.may_fork() else 0)]

    def run_all(self, tasks: Iterable[tuple[Key, Callable[[], Result]]]) -> Iterator[tuple[Key, Result | None]]:
        """Each task's result as it finishes, or None if its process died. Tasks are taken only as they are needed."""
        running: dict[Future[Result], tuple[Key, Worker]] = {}

        def finished() -> Iterator[tuple[Key, Result | None]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                key, free = running.pop(future)
                died = isinstance(future.exception(), BrokenExecutor)
                self._idle += [] if died else [free]
                yield key, None if died else future.result()

        for key, task in tasks:
            done = list(finished()) if len(running) == self._count else []
            if free := self._free():
                running[free.submit(task)] = key, free
            else:
                done.append((key, task()))
            yield from done  # Only now, so that the worker is busy while the caller writes.
        while running:
            yield from finished()

    def _free(self) -> Worker | None:
        """None where no process can be started, so that this one must do the work."""
        self._idle = [one for one in self._idle if one.is_alive]
        if self._idle:
            return self._idle.pop()
        if fresh := self._unused.pop() if self._unused else self._started():
            fresh.submit(self._warm_up)
        return fresh

    def _started(self) -> Worker | None:
        try:
            return self.enter_context(Worker())
        except OSError:
            return None
