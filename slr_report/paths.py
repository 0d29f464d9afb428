"""Paths as users type them."""

import datetime as dt
import os
from pathlib import Path

from slr_report.errors import ConfigError, quoted

PathLike = str | os.PathLike[str]


def user_path(path: PathLike) -> Path:
    """As in a shell, ~name is a home folder only if there is such a user."""
    if "\0" in os.fspath(path):
        raise ConfigError(f"The path {quoted(path)} holds a NUL character. Remove it.")
    return Path(os.path.expanduser(path))


def dated(path: PathLike, today: dt.date | None = None) -> Path:
    """`{date}` in a path stands for today's, so that a nightly job keeps a history."""
    return user_path(os.fspath(path).replace("{date}", (today or dt.date.today()).isoformat()))


def stem_of(source: str) -> str:
    """The name that outputs take from a source: sales, for data/sales.csv.gz."""
    return Path(source.removesuffix(".gz")).stem
