"""Economies that are safe only when the whole process is ours. Importing is most of a small report's time."""

import contextlib
import gc
import logging
import os
import sys
from functools import partialmethod

_owns_process = False


def claim_process() -> None:
    global _owns_process
    _owns_process = True
    gc.disable()
    # Threads only slow two-column algebra, and would make the last digits depend on the number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # It warns when there is no writable home.


def load_pipeline() -> None:
    if not _owns_process:
        return
    sys.modules.setdefault("formulaic", None)  # type: ignore[arg-type]  # Optional for statsmodels; no formula is fitted.
    with contextlib.suppress(ImportError, AttributeError, TypeError):
        # SciPy spends 0.2 s rewriting its docstrings. This gives it the empty ones that it has under `python -OO`.
        from scipy._lib._docscrape import FunctionDoc

        FunctionDoc(len, doc="")
        FunctionDoc.__init__ = partialmethod(FunctionDoc.__init__, doc="")
    import slr_report.pipeline  # noqa: F401

    gc.freeze()  # What the imports made is never garbage, so the collector need never look at it.
    gc.enable()
