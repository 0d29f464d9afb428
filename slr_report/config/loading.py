"""A checked Config from a TOML file, from overrides, or from both."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import charset_normalizer
from pydantic import ValidationError

from slr_report.config.assignments import with_assignments
from slr_report.config.combinations import check_combinations
from slr_report.config.problems import explain
from slr_report.config.settings import Config
from slr_report.errors import ConfigError
from slr_report.paths import user_path

MAX_CONFIG_BYTES = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
STANDARD_INPUT = "-"
FILE_ORDER = "file order"
SOURCE_KEYS = {"data": "data", "data_env": "data_env", "sql": "[sql]"}


def is_url(data: str) -> bool:
    """Whether a source starts with a scheme, such as https://."""
    return bool(re.match(r"[a-z][a-z0-9+]+://", data, re.IGNORECASE))


def is_config(source: str) -> bool:
    """Whether a source is a config, as against data."""
    return source.lower().endswith(".toml") and not is_url(source)


def decoded(raw: bytes) -> charset_normalizer.CharsetMatch | None:
    """The text in a file. With more encodings to choose from, small Windows files are often misread.

    Left to its own ranking, the library sometimes prefers Windows-1252 for a file that is valid UTF-8.
    """
    readings = charset_normalizer.from_bytes(raw, steps=1, cp_isolation=ENCODINGS, threshold=1.0)
    return min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)


def load_config(source: str | None, overrides: Mapping[str, Any]) -> Config:
    """`source` is a config, a data file or URL, or None when the caller already has the data."""
    path = user_path(source) if source and is_config(source) else None
    values = _read(path) if path else {"data": source}
    given = {key: value for key, value in overrides.items() if value is not None}
    assignments = given.pop("set", ())
    if {*given, *with_assignments({}, assignments)} & {"data", "data_env"}:
        values = {key: value for key, value in values.items() if key not in SOURCE_KEYS}
    try:
        config = Config.model_validate(with_assignments(values, assignments) | given)
    except ValidationError as error:
        raise ConfigError((f"{path}: " if path else "") + explain(error)) from None
    check_combinations(config)
    if config.file_order:
        counted = config.derive | {FILE_ORDER: f"position(`{config.response}`)"}
        config = config.model_copy(update={"derive": counted, "order": FILE_ORDER})
    sources = [name for key, name in SOURCE_KEYS.items() if getattr(config, key)]
    if len(sources) > 1:
        raise ConfigError(f"The config has both {sources[0]} and {sources[1]}. Keep one of them.")
    if path and not sources:
        raise ConfigError(f'{path}: data is not set. Add data = "FILE" to the config, or pass --data FILE.')
    if config.data_env:
        if not is_url(url := from_environment(config.data_env, "data_env")):
            raise ConfigError(f"The environment variable {config.data_env} (data_env) should hold an http(s) URL.")
        return config.model_copy(update={"data": url})
    return config


def from_environment(variable: str, key: str) -> str:
    """The value of the variable that a config's key names."""
    if not (value := os.environ.get(variable, "").strip()):
        # A secret pasted where its variable's name belongs must not be passed on.
        unset = f"The environment variable {variable} ({key}) is not set. Set it before the run."
        raise ConfigError(unset, public=f"The environment variable that {key} names is not set.")
    return value


def input_files(source: str | None, config: Config | None) -> list[Path]:
    """Every file that a run reads, and so must never write."""
    named = (source, config.data, config.predict_file, config.style.logo, config.style.css) if config else (source,)
    return [user_path(name) for name in named if name and not is_url(str(name))]


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"Cannot read the config {path}: {error.strerror}. Check the path.") from None
    if len(raw) > MAX_CONFIG_BYTES:
        raise ConfigError(f"{path} is over the 1 MB limit for a config. Is it the right file?")
    if (text := decoded(raw)) is None:
        raise ConfigError(f"{path} is not text. Save it as UTF-8.")
    try:
        values = tomllib.loads("\n".join(re.split(r"\r\n?", str(text))))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(
            f'{path} is not valid TOML: {error}. Text needs straight quotes, as in response = "price", '
            "each key may appear once, and a Windows path needs forward slashes."
        ) from None
    _anchor_paths(values, path.parent)
    return values


def _anchor_paths(values: dict[str, Any], folder: Path) -> None:
    """Paths in a config are relative to it, wherever the command runs."""
    style = values.get("style")
    named = ((values, "data"), (values, "predict_file"), (style, "logo"), (style, "css"), (style, "templates"))
    for table, key in named:
        name = table.get(key) if isinstance(table, dict) else None
        if table and isinstance(name, str) and name != STANDARD_INPUT and not is_url(name):
            table[key] = str(folder / user_path(name))
    sql = values.get("sql")
    if isinstance(sql, dict) and (local := re.fullmatch(r"(sqlite:///)(?!file:|:memory:)(.+)", str(sql.get("url")))):
        sql["url"] = local[1] + str(folder / local[2])
