"""The command: arguments in, messages and exit codes out.

Each command imports what it needs when it runs, so that --help answers at once.
"""

import contextlib
import os
import sys
from typing import Any, NoReturn

import click

from slr_report.cli.build import build, example
from slr_report.cli.init import init
from slr_report.cli.many import assign, batch
from slr_report.cli.screen import screen
from slr_report.cli.startup import claim_process
from slr_report.errors import ReportError
from slr_report.processes import scratch
from slr_report.stopping import exit_on_sigterm
from slr_report.version import VERSION


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Turn a mistake of the user's into a message and an exit code."""
        try:
            return super().invoke(ctx)
        except ReportError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_code)
        except MemoryError:
            click.echo("Error: there is not enough memory for these data. Export fewer rows or columns.", err=True)
            ctx.exit(3)


@click.group(
    cls=Commands,
    commands=[build, screen, init, example, batch, assign],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="slr-report")
def main() -> None:
    """Turn a data set into a finished simple linear regression report.

    \b
    slr-report build sales.csv -y revenue -x ad_spend
    slr-report example

    Exit codes: 0 done; 1 an output could not be made; 2 wrong call or config; 3 the data cannot be
    read or analysed; 4 outputs written, but a gate failed.
    """


def run() -> NoReturn:
    """`main` as a whole process, with economies that a library could not make."""
    claim_process()
    exit_on_sigterm()
    code = 0
    try:
        with scratch.provided():
            main(prog_name="slr-report")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else 1
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    if sys.platform == "linux":
        os._exit(code)  # Everything is on disk and the workers are gone; tearing down the libraries takes 0.2 s.
    sys.exit(code)
