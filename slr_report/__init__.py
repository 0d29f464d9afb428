"""Turn a data set and a config into a finished simple linear regression report."""

from typing import TYPE_CHECKING, Any

from slr_report.errors import ConfigError, DataError, OutputError, ReportError
from slr_report.version import VERSION

if TYPE_CHECKING:
    from slr_report.pipeline import Analysis, analyze

__version__ = VERSION
__all__ = ["Analysis", "ConfigError", "DataError", "OutputError", "ReportError", "analyze"]


def __getattr__(name: str) -> Any:
    # The statistics take a second to import, which `slr-report --help` should not pay.
    if name in ("Analysis", "analyze"):
        from slr_report import pipeline

        return getattr(pipeline, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
