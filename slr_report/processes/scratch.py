"""A temporary folder that the command clears for all of its processes, since they end without tidying up."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

VARIABLE = "SLR_REPORT_SCRATCH"


@contextlib.contextmanager
def provided() -> Iterator[None]:
    """For as long as the command runs, if there is anywhere to make it."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            folder = tempfile.TemporaryDirectory(prefix="slr-report-", ignore_cleanup_errors=True)
            os.environ[VARIABLE] = stack.enter_context(folder)
        yield


@contextlib.contextmanager
def in_use() -> Iterator[None]:
    """Meanwhile, libraries make their temporary files there."""
    usual = tempfile.tempdir
    tempfile.tempdir = os.environ.get(VARIABLE, usual)
    try:
        yield
    finally:
        tempfile.tempdir = usual
