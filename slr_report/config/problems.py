"""A config that fails its checks, explained in the config's own terms."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from slr_report.config.settings import Config, Settings
from slr_report.errors import ONE_PREDICTOR, quoted, suggestion

FLAGS = {"response": "-y", "predictor": "-x"}
PATTERNS = {
    "accent": 'a colour such as "#14578c"',
    "separator": 'one character, such as ";" or "\\t", or "spaces"',
    "id": 'a word, such as "tides"',
    "url_env": "the name of an environment variable, not the URL itself",
    "data_env": "the name of an environment variable, not the URL itself",
    "headers_env": 'a header and the name of a variable, such as { Authorization = "SALES_TOKEN" }',
}


def explain(error: ValidationError) -> str:
    """The one problem that is most worth telling."""
    # A misspelt key also shows up as a missing one, and the misspelling is the cause.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    path = [part for part in problem["loc"] if part != "[key]"]
    key = str(path[-1])
    if problem["type"] == "extra_forbidden":
        return _unknown_key(key, path[:-1])
    if problem["type"] == "missing":
        flag = f", or pass {FLAGS[key]} COLUMN" if key in FLAGS else ""
        return f'{_place(path)} is not set. Add {key} = "..." to the config{flag}.'
    return _wrong_value(problem, path)


def tables(model: type[Settings] = Config, name: str = "") -> Iterator[tuple[str, type[Settings]]]:
    """Each table of the config by its dotted name, the top level first."""
    yield name, model
    for key, field in model.model_fields.items():
        for candidate in (field.annotation, *get_args(field.annotation)):
            if isinstance(candidate, type) and issubclass(candidate, Settings):
                yield from tables(candidate, f"{name}.{key}".lstrip("."))


def _place(path: list[Any]) -> str:
    return "".join(f" (entry {part + 1})" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


def _unknown_key(key: str, path: list[Any]) -> str:
    known = dict(tables())
    here = "variables" if path[:1] == ["variables"] else ".".join(part for part in path if isinstance(part, str))
    opening = f"Unknown key {quoted(key)}" + (f" in [{_place(path)}]." if path else ".")
    for name, model in known.items():
        if key in model.model_fields:
            headings = {"variables": "[variables.NAME]", "predict": "[[predict]]", "teaching.extra": f"[[{name}]]"}
            home = f"under {headings.get(name, f'[{name}]')}" if name else "at the top, above the first [table]"
            return f"{opening} It belongs {home}."
    return f"{opening} {suggestion(key, known[here].model_fields, 'keys')}"


def _wrong_value(problem: ErrorDetails, path: list[Any]) -> str:
    value = problem["input"]
    if len(path) > 1 and (path[0] == "center" or (path[0] == "predict" and "x" in path)):
        return f"{_place(path[:-1])} should be a finite number, a date or text."
    if path[0] in FLAGS and isinstance(value, list | tuple):
        return f"{path[0]} should be one column, not a list. {ONE_PREDICTOR}"
    wanted = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "string_pattern_mismatch":
        wanted = f"should be {next(PATTERNS[part] for part in path if part in PATTERNS)}"
    elif problem["type"] in ("model_type", "dict_type"):
        wanted = "should be a table of keys"
    elif problem["type"] == "list_type" and path[-1] in ("predict", "extra"):
        wanted = f"should be written with double brackets: [[{_place(path)}]]"
    elif not wanted.startswith(("should", "needs")):
        wanted = wanted.partition(" ")[2]
    private = bool({"sql", "data", "data_env", "headers_env"} & set(path)) or isinstance(value, dict | list)
    shown = "" if private else f", not {quoted(value) if isinstance(value, str) else value}"
    hint = ""
    if path[-1] in ("confidence", "alpha", "max_missing") and isinstance(value, int | float) and 1 < value < 100:
        hint = f" For {value:g}%, write {value / 100:g}."
    return f"{_place(path)} {wanted}{shown}.{hint}"
