"""Jinja, sandboxed, with the filters that the templates use."""

import contextlib
import itertools
import re
import traceback
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from slr_report.config.writing import toml_key, toml_string
from slr_report.document import apa, english, numbers
from slr_report.document.digits import cell, cells
from slr_report.document.limits import MOST
from slr_report.document.sandbox import Sandbox, TemplateLoader
from slr_report.document.units import Unit
from slr_report.errors import ConfigError

BUNDLED_TEMPLATES = Path(str(files("slr_report_templates")))
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff\ufffe\uffff]")
REPORT_FILTERS = (
    "estimate", "working", "statistic", "intercept", "slope", "model_x", "model_y", "squares", "correlation",
    "fit_on_model_scale", "leverage", "slope_limit", "p_value", "p_is", "std_residual", "cooks", "trend",
)  # fmt: skip
Filters = dict[str, Callable[..., str]]
_report_filters: ContextVar[Filters] = ContextVar("report_filters")
_keeps_values = ContextVar("keeps_values", default=False)


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling takes longer than rendering, but a full disk should not stop a report for want of a cache."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Store a template, if that is possible."""
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def environment(overrides: Path | None = None) -> jinja2.Environment:
    """The one environment for a folder of the user's own templates, or for none."""
    if overrides and not overrides.is_dir():
        raise ConfigError(f"style.templates: there is no folder {overrides}. The path is relative to the config.")
    jinja = Sandbox(
        loader=TemplateLoader([*filter(None, [overrides]), BUNDLED_TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
    )
    with contextlib.suppress(OSError, RuntimeError):
        jinja.bytecode_cache = CompiledTemplates(pattern="slr-report-%s.cache")
    jinja.globals |= {"most": MOST, "unworded": _unworded, "with_values": _with_values}
    jinja.filters |= {name: _of_current_report(name) for name in REPORT_FILTERS}
    jinja.filters |= {
        "count": numbers.count,
        "plain": numbers.plain,
        "percent": numbers.percent,
        "level": numbers.level,
        "date": numbers.date,
        "season": numbers.season,
        "ratio": lambda value: numbers.significant(value, 2),
        "rough_percent": numbers.rough_percent,
        "whole_percent": lambda share: f"{numbers.fixed(100 * share, 0)}%",
        "percent_to_tenths": lambda share: Unit.parse("%").attach(numbers.fixed(100 * share, 1)),
        "factor": numbers.factor,
        "beside": lambda value, limit: numbers.fixed(
            value, numbers.beside(value, limit, numbers.decimals_for(value, 3))
        ),
        "apa": apa.estimate,
        "apa_proportion": apa.proportion,
        "apa_statistic": apa.statistic,
        "apa_p": apa.p_value,
        "apa_df": apa.degrees,
        "bracketed": apa.bracketed,
        "title_case": apa.title_case,
        "between": numbers.between,
        "headed": _headed,
        "cell": cell,
        "cells": cells,
        "breakable": lambda name: Markup("_<wbr>").join(map(_as_text, name.split("_"))),
        "toml_key": toml_key,
        "toml_string": toml_string,
        "mid_sentence": english.mid_sentence,
        "plural": english.plural,
        "sentence_case": lambda text: type(text)(english.sentence_case(str(text).strip())),
        "after_comma": lambda text: type(text)(re.sub(r"\w", lambda letter: letter[0].lower(), text.strip(), count=1)),
        "text": plain_text,
    }
    return jinja


@contextlib.contextmanager
def rendering(filters: Filters, overrides: Path | None) -> Iterator[jinja2.Environment]:
    """The environment with one report's number formats. A mistake in a user's template is explained."""
    token = _report_filters.set(filters)
    try:
        yield environment(overrides)
    except Exception as error:
        if overrides and (place := _place_in(overrides, error)):
            raise ConfigError(f"The template {place} failed: {str(error).rstrip('.')}. See docs/style.md.") from None
        raise
    finally:
        _report_filters.reset(token)


def _place_in(folder: Path, error: Exception) -> str | None:
    """The last line of the user's own templates that the error passed through."""
    own = [
        f"{frame.filename}, line {frame.lineno}"
        for frame in _template_frames(error)
        if Path(frame.filename).resolve().is_relative_to(folder.resolve())
    ]
    return own[-1] if own else f"folder {folder}" if isinstance(error, jinja2.TemplateError) else None


def _template_frames(error: Exception) -> list[traceback.FrameSummary]:
    """A traceback gets the templates' own line numbers only as it leaves `render`, which a call to a macro skips."""

    def raise_again() -> NoReturn:
        raise error

    with contextlib.suppress(type(error)):
        jinja2.Template("{{ raise_again() }}").render(raise_again=raise_again)
    return [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".jinja")]


def plain_text(html: str) -> str:
    """Markup as one line of text."""
    return " ".join(Markup(html).striptags().replace("\u00a0", " ").split())


def _unworded(kind: str) -> NoReturn:
    """Ends each list of sentences, so that a kind which has none cannot pass in silence."""
    raise jinja2.TemplateRuntimeError(f"there are no words for {kind}")


def _of_current_report(name: str) -> Callable[..., str]:
    # Taking the context keeps Jinja from folding a constant into the compiled template, which reports share.
    return jinja2.pass_context(lambda _, value: _report_filters.get()[name](value))


def _with_values(caller: Callable[[], Markup]) -> Markup:
    """A block in which each number carries its unrounded value."""
    token = _keeps_values.set(True)
    try:
        return caller()
    finally:
        _keeps_values.reset(token)


def _headed(rows: Markup, headings: list[str]) -> Markup:
    """Each cell with its column's heading, for a screen too narrow to show the columns side by side."""
    labels = itertools.cycle(plain_text(Markup.escape(heading.removeprefix(">"))) for heading in headings)
    return Markup(re.sub(r"<t[hd]\b", lambda cell: f'{cell[0]} data-heading="{Markup.escape(next(labels))}"', rows))


def _as_text(value: Any) -> Any:
    """A macro's output is trimmed. Users' text loses control characters, and is isolated if it runs right to left."""
    if isinstance(value, Markup):
        return value.strip(" \n")
    if isinstance(value, numbers.Shown) and value.values and _keeps_values.get():
        return Markup('<data value="{}">{}</data>').format("|".join(map(str, value.values)), _as_text(str(value)))
    if not isinstance(value, str) or (value.isascii() and value.isprintable()):
        return value
    value = UNPRINTABLE.sub(" ", value)
    return Markup("<bdi>{}</bdi>").format(value) if RIGHT_TO_LEFT.search(value) else value
