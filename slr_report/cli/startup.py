"""Economies that are safe only when the whole process is ours. Importing is most of a small report's time."""

import gc
import logging
import os
import sys

_owns_process = False


def claim_process() -> None:
    """Make the economies. Call it before any library is imported."""
    global _owns_process
    _owns_process = True
    gc.disable()
    # Threads only slow two-column algebra, and would make the last digits depend on the number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # These two start threads as they load, after which no worker could be forked. The command uses neither.
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")
    sys.modules["polars"] = None  # type: ignore[assignment]
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # It warns when there is no writable home.


def load_pipeline() -> None:
    """Import the statistics, and turn the collector back on."""
    if not _owns_process:
        return
    import slr_report.pipeline  # noqa: F401

    gc.freeze()  # What the imports made is never garbage, so the collector need never look at it.
    gc.enable()
