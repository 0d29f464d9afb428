"""Turn a data set and a config into a finished simple linear regression report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from slr_report.errors import ConfigError, DataError, OutputError, ReportError
from slr_report.version import VERSION

if TYPE_CHECKING:
    from slr_report.jobs.screen import Screening, screen
    from slr_report.pipeline import Analysis, analyze

__version__ = VERSION
__all__ = ["Analysis", "ConfigError", "DataError", "OutputError", "ReportError", "Screening", "analyze", "screen"]


def __getattr__(name: str) -> Any:
    # The statistics take a second to import, which `slr-report --help` should not pay.
    if name in __all__:
        return getattr(
            import_module("slr_report.pipeline" if name in ("Analysis", "analyze") else "slr_report.jobs.screen"), name
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
