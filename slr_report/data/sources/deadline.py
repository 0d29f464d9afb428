"""One time limit on everything that it takes to get the data."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from slr_report.errors import DataError
from slr_report.stopping import cleaning_up_first

Result = TypeVar("Result")
SECONDS_TO_CANCEL = 2


class Deadline:
    def __init__(self, seconds: float, activity: str) -> None:
        self.seconds, self._activity, self._end = seconds, activity, time.monotonic() + seconds
        self.cancel: Callable[[], object] | None = None  # Set by work that can be stopped from another thread.

    def remaining(self) -> float:
        """The seconds left. Raises the timeout's error if there are none."""
        if (left := self._end - time.monotonic()) <= 0:
            message = f"{self._activity} timed out after {self.seconds:g} s. To wait longer, set timeout under [read]."
            raise DataError(message, public=message)
        return left

    @cleaning_up_first()
    def run(self, work: Callable[[], Result]) -> Result:
        """Work in another thread, since a call that is stuck in a driver heeds neither a clock nor a signal."""
        future = _in_background(work)
        try:
            while not wait([future], min(self.remaining(), 1)).done:  # In steps, or Windows would not see Ctrl-C.
                pass
            return future.result()
        finally:
            if not future.done() and self.cancel:
                _in_background(self.cancel)
                wait([future], SECONDS_TO_CANCEL)


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """An executor will not do: its threads must all end before Python can exit."""
    future: Future[Result] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return future
