"""A process that runs one task after another."""

import contextlib
import gc
import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

Result = TypeVar("Result")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_fork() -> bool:
    """It is quicker than a fresh start, but safe only on Linux, and only while no library or worker has a thread."""
    with contextlib.suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


class Worker:
    """When it dies it takes only its own task with it. Its first task should be to load its libraries.

    Unlike ProcessPoolExecutor, it starts no thread until it has a task, so that several can be forked.
    """

    def __init__(self) -> None:
        context: Any = multiprocessing.get_context("fork" if may_fork() else "spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with far_end:
            self._process.start()
        self._messenger = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Workers write no outputs, so there is nothing to wait for."""
        self._process.kill()
        self._process.join()
        self._messenger.shutdown(cancel_futures=True)
        self._pipe.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        """The future fails with BrokenExecutor if the process dies."""
        return self._messenger.submit(self._exchange, pickle.dumps(task, pickle.HIGHEST_PROTOCOL))

    def _exchange(self, task: bytes) -> Any:
        try:
            self._pipe.send_bytes(task)
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            raise BrokenExecutor from None
        if error:
            raise error
        return result


def _serve(pipe: Connection) -> None:
    """Collecting garbage only between tasks saves a fifth of a PDF's time."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.disable()
    with contextlib.suppress(EOFError, OSError):
        for done in itertools.count():
            pipe.send(_outcome(pipe.recv_bytes()))
            gc.collect() if done else gc.freeze()


def _outcome(task: bytes) -> tuple[Any, Exception | None]:
    try:
        return pickle.loads(task)(), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
