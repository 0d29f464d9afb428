"""Worker processes, and running many tasks on them."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from typing import Any, TypeVar

Key = TypeVar("Key")
Result = TypeVar("Result")
# Forking is quicker, but only Linux's system libraries are safe after it.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Worker(ProcessPoolExecutor):
    """One process to an executor, so that when it dies it takes only its own task with it."""

    def __init__(self) -> None:
        others = set(multiprocessing.active_children())
        super().__init__(1, multiprocessing.get_context(START_METHOD), initializer=_follow_parent)
        self.submit(int)  # Starts the process now, before this one has grown.
        self._started = set(multiprocessing.active_children()) - others

    def __exit__(self, *_: Any) -> None:
        """Workers write no files, so there is nothing to wait for."""
        for process in self._started:
            process.kill()
        self.shutdown(cancel_futures=True)


def run_all(tasks: Iterable[tuple[Key, Callable[[], Result]]], count: int) -> Iterator[tuple[Key, Result | None]]:
    """Each task's result as it finishes, or None if its process died. Tasks are taken only as they are needed."""
    running: dict[Future[Result], tuple[Key, Worker]] = {}
    idle: list[Worker] = []

    def finished() -> Iterator[tuple[Key, Result | None]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            key, worker = running.pop(future)
            died = isinstance(future.exception(), BrokenExecutor)
            idle.extend([] if died else [worker])
            yield key, None if died else future.result()

    def start(task: Callable[[], Result]) -> tuple[Future[Result], Worker] | None:
        """None where no process can be started, as without shared memory, so that this one must do the work."""
        while True:
            try:
                worker = idle.pop() if idle else stack.enter_context(Worker())
                return worker.submit(task), worker
            except BrokenExecutor:
                continue  # It died while idle.
            except (OSError, NotImplementedError):
                return None

    with contextlib.ExitStack() as stack:
        for key, task in tasks:
            done = list(finished()) if len(running) == count else []
            if started := start(task):
                future, worker = started
                running[future] = key, worker
            else:
                done.append((key, task()))
            yield from done  # Only now, so that the worker is busy while the caller writes.
        while running:
            yield from finished()


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
