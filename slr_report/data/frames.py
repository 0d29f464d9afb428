"""The kinds of table that a Python caller may pass."""

import os
from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

from slr_report.errors import ConfigError, DataError
from slr_report.paths import PathLike


class ArrowStream(Protocol):
    """As polars, Arrow and DuckDB tables are."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = pd.DataFrame | Mapping[str, Any] | ArrowStream | PathLike


def frame_or_name(source: Source | None) -> tuple[pd.DataFrame | None, str | None]:
    """A table as a DataFrame, with a name to stand for it; or only the name of a file."""
    if source is None or isinstance(source, str | os.PathLike):
        return None, None if source is None else os.fspath(source)
    if not (isinstance(source, pd.DataFrame | Mapping) or hasattr(source, "__arrow_c_stream__")):
        raise ConfigError(
            "The data should be a pandas DataFrame, a polars or Arrow table, a dict of columns, or the path of a data "
            "file or a config."
        )
    try:
        if isinstance(source, pd.DataFrame | Mapping):
            return source if isinstance(source, pd.DataFrame) else pd.DataFrame(dict(source)), "a DataFrame"
        return pa.table(source).to_pandas(date_as_object=False), "a DataFrame"
    except (ValueError, TypeError, pa.ArrowException) as error:
        raise DataError(f"The data are not a table of columns of equal length ({error}).") from None
