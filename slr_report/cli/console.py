"""Options that commands share, and how they speak."""

import datetime as dt
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from slr_report.errors import ONE_PREDICTOR, ConfigError
from slr_report.paths import dated

Command = TypeVar("Command", bound=Callable[..., Any])
WORD_INSTEAD = "Writing Word in place of PDF."
HOW_TO_ACCEPT = "If the change is real, run the same command once with --accept to make it the new baseline."
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Say nothing unless something goes wrong.")
accept_option = click.option(
    "--accept", is_flag=True, help="Take this run as the new baseline, whatever has changed. For one run, by hand."
)
set_option = click.option(
    "--set", multiple=True, metavar="KEY=VALUE", help="Any key of the config, as in forecast=4. Repeatable."
)
stamp_option = click.option(
    "--stamp", is_flag=True, help="Record the time. Without it, the same input gives the same bytes."
)


def single_option(*names: str, default: Any = None, **settings: Any) -> Callable[[Command], Command]:
    """An option that takes one value. Given two, click would quietly keep the last."""

    def only_value(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            advice = ONE_PREDICTOR if option.name in ("predictor", "response") else "Give it once."
            raise ConfigError(f"{option.opts[0]} takes one value, but was given {len(set(values))}. {advice}")
        return values[0] if values else None

    settings |= {} if default is None else {"default": [default]}
    return click.option(*names, multiple=True, callback=only_value, **settings)


def override_options(command: Command) -> Command:
    """Each takes the name of the config's key."""
    for option in (
        set_option,
        click.option(
            "--predict", multiple=True, metavar="X", help="Predict at this value of the predictor. Repeatable."
        ),
        single_option("--sheet", help="The sheet of a workbook, or the file in a zip."),
        single_option("--data", metavar="FILE", help="A data file or URL to use in place of the config's."),
        single_option("-x", "--predictor", metavar="COLUMN", help="The column to predict from."),
        single_option("-y", "--response", metavar="COLUMN", help="The column to predict."),
    ):
        command = option(command)
    return command


def overrides_from(options: dict[str, Any]) -> dict[str, Any]:
    """The options as the config's keys."""
    return options | {key: list(options[key]) or None for key in ("predict", "set")}


def extras_from(stamp: bool) -> dict[str, str]:
    """What a document shows that comes from neither the data nor the config."""
    return {"stamp": dt.datetime.now().astimezone().isoformat(timespec="seconds")} if stamp else {}


def say(text: str) -> None:
    """Print to standard error, wrapped if that is a terminal."""
    if sys.stderr.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        text = "\n".join(
            textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) for line in text.split("\n")
        )
    click.echo(text, err=True)


def warn_if_not_kept(compare_to: str, outputs: Iterable[Path], found_history: bool, needs_update: bool) -> None:
    """A run that writes its results elsewhere leaves the next to compare with the same ones, or with none."""
    if os.path.realpath(dated(compare_to)) in map(os.path.realpath, outputs):
        return
    if not found_history:
        say(
            f"Warning: there are no earlier results at {compare_to}, and this run writes none there. Is the name right?"
        )
    elif needs_update:
        say(f"Warning: this run does not write to {compare_to}. --accept and new_data need its results to go there.")


def show_progress(done: int, total: int) -> None:
    """Draw a bar, on a terminal only."""
    if sys.stderr.isatty():
        bar = "#" * (30 * done // total)
        click.echo(f"\r[{bar:-<30}] {done} of {total}", nl=done == total, err=True)
