"""What a template may read: results, text and settings, but no file, array or address of the data."""

import datetime as dt
from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from pydantic import BaseModel

from slr_report.data.sample import Sample

# The rest of a sample leads to every column of the data.
SAMPLE_ATTRIBUTES = ("cases", "counts", "notes", "predictor", "response")


class Sandbox(SandboxedEnvironment):
    """Printing an object gets past these checks, so a class that holds an array also leaves it out of its repr."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Whether a template may read an attribute."""
        return _may_read(obj.__class__, attr) and not _is_array(value)

    def call(self, context: Context, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """Call a function for a template, unless it gives an array."""
        result = super().call(context, function, *arguments, **options)
        if _is_array(result):
            raise SecurityError("templates cannot read arrays")
        return result


class TemplateLoader(jinja2.FileSystemLoader):
    """Loads only templates, since their folder may also hold the data or the config."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        """A template's text."""
        if not template.endswith(".jinja"):
            raise SecurityError(f"only .jinja files can be included, not {template}")
        return super().get_source(environment, template)


def _is_array(value: Any) -> bool:
    return hasattr(type(value), "__array__") and value.ndim > 0


@cache
def _may_read(kind: type, attr: str) -> bool:
    if issubclass(kind, BaseModel):
        return attr in kind.model_fields and attr not in ("data", "predict_file", "sql")
    if issubclass(kind, Sample):
        return attr in SAMPLE_ATTRIBUTES
    if issubclass(kind, str | tuple | dt.date):
        return not attr.startswith("_")
    if issubclass(kind, list | dict):
        return attr in ("get", "items", "keys", "values", "index", "count")
    return kind.__module__.startswith(("slr_report.", "jinja2.")) and not attr.startswith("_")
