"""Options that commands share, and how they speak."""

import datetime as dt
import shutil
import sys
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Say nothing unless something goes wrong.")
stamp_option = click.option(
    "--stamp", is_flag=True, help="Record the time. Without it, the same input gives the same bytes."
)


def override_options(command: Command) -> Command:
    """Each takes the name of the config's key."""
    for option in (
        click.option(
            "--predict", multiple=True, metavar="X", help="Predict at this value of the predictor. Repeatable."
        ),
        click.option("--sheet", help="The sheet of a workbook."),
        click.option("--data", metavar="FILE", help="A data file or URL to use in place of the config's."),
        click.option("-x", "--predictor", metavar="COLUMN", help="The column to predict from."),
        click.option("-y", "--response", metavar="COLUMN", help="The column to predict."),
    ):
        command = option(command)
    return command


def overrides_from(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"predict": [{"x": value} for value in options["predict"]] or None}


def extras_from(stamp: bool) -> dict[str, str]:
    return {"stamp": dt.datetime.now().astimezone().isoformat(timespec="seconds")} if stamp else {}


def say(text: str) -> None:
    if sys.stderr.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        text = "\n".join(
            textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) for line in text.split("\n")
        )
    click.echo(text, err=True)


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        bar = "#" * (30 * done // total)
        click.echo(f"\r[{bar:-<30}] {done} of {total}", nl=done == total, err=True)
