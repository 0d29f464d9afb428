"""An earlier run's results, read for comparison."""

import datetime as dt
import glob
import json
import os
from pathlib import Path
from typing import Any

from slr_report.errors import ConfigError
from slr_report.paths import dated
from slr_report.version import SCHEMA_VERSION

MAX_RESULTS_BYTES = 100_000_000


def earlier_results(pattern: str | os.PathLike[str]) -> Path:
    """`{date}` stands for the latest day before today that has results."""
    today, name = dated(pattern), os.path.expanduser(pattern)
    if "{date}" not in name:
        return today
    found = glob.glob(glob.escape(name).replace("{date}", "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"))
    return max((path for path in map(Path, found) if path < today), default=dated(pattern, dt.date.min))


def read_results(path: Path) -> dict[str, Any] | None:
    """None when the file does not exist yet, as on a job's first run."""
    try:
        with path.open("rb") as file:
            results = json.loads(file.read(MAX_RESULTS_BYTES))
        version = int(results["schema_version"])
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(f"Cannot read the results to compare with, {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise not_results(path) from None
    if version > SCHEMA_VERSION:
        raise ConfigError(f"{path} was written by a newer slr-report (results format {version}). Upgrade this one.")
    return results


def not_results(path: Path) -> ConfigError:
    return ConfigError(
        f"{path} is not a whole results file. Compare with one written by -o results.json, or delete it."
    )
