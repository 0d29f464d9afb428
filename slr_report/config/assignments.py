"""Settings given on the command line, as KEY=VALUE."""

import contextlib
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from slr_report.errors import ConfigError, quoted

LISTS = {"columns", "ignore", "missing", "not_missing", "suffixes", "assumptions", "questions", "skip", "sections"}


def with_assignments(values: dict[str, Any], assignments: Iterable[str]) -> dict[str, Any]:
    """Each replaces one key, and leaves the rest of its table alone."""
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise ConfigError(f"--set {quoted(assignment)} should be KEY=VALUE, as in variables.price.transform=log.")
        # A column's name may hold dots and spaces.
        named = re.fullmatch(r"(variables)\.(.+)\.(\w+)", key) or re.fullmatch(r"(derive)\.(.+)", key)
        path = [part.strip("\"'") for part in (named.groups() if named else key.split("."))]
        value = _value(text)
        values = _placed(values, path, [value] if path[-1] in LISTS and not isinstance(value, list) else value)
    return values


def _value(text: str) -> Any:
    """As in a config, but text needs no quotes."""
    with contextlib.suppress(tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text


def _placed(table: Any, path: list[str], value: Any) -> dict[str, Any]:
    table = table if isinstance(table, dict) else {}
    return table | {path[0]: _placed(table.get(path[0]), path[1:], value) if path[1:] else value}
