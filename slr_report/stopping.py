"""Stopping on SIGTERM. An exception will not do for that everywhere, since libraries swallow it or crash on it."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator

EXIT_CODE = 128 + signal.SIGTERM


def exit_on_sigterm() -> None:
    """From now on the process ends at once, and its workers follow it."""
    signal.signal(signal.SIGTERM, _exit)


@contextlib.contextmanager
def cleaning_up_first() -> Iterator[None]:
    """For a block that must not be cut short without its `finally`. A host program's own handler is left alone."""
    if signal.getsignal(signal.SIGTERM) is not _exit:
        yield
        return
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(EXIT_CODE))
        yield
    finally:
        exit_on_sigterm()


def _exit(*_: object) -> None:
    os._exit(EXIT_CODE)
