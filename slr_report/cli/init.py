"""`init`: a commented config to start from."""

import os
from pathlib import Path

import click

from slr_report.cli import console
from slr_report.errors import ConfigError
from slr_report.outputs import write_files
from slr_report.paths import stem_of


@click.command(short_help="Write a commented config for a data file.")
@click.argument("data")
@console.single_option("-y", "--response", metavar="COLUMN", required=True, help="The column to predict.")
@console.single_option("-x", "--predictor", metavar="COLUMN", required=True, help="The column to predict from.")
@console.single_option("--sheet", help="The sheet of a workbook, or the file in a zip.")
@console.single_option(
    "-o", "--output", type=Path, metavar="FILE", help="Where to write the config. Default: named after DATA."
)
def init(data: str, output: Path | None, **overrides: str | None) -> None:
    """Write a commented config for DATA, with its data dictionary filled in. Never overwrites."""
    from slr_report.cli.starter import starter_config
    from slr_report.config.loading import STANDARD_INPUT, is_config, is_url, load_config

    is_file = data != STANDARD_INPUT and not is_url(data)
    output = output or Path(f"{stem_of(data) if is_file else 'report'}.toml")
    if is_config(data) or not is_config(str(output)):
        raise ConfigError(
            "init reads a data file and writes a .toml file, as in: slr-report init sales.csv -y sales -x price"
        )
    if os.path.lexists(output):
        raise ConfigError(f"{output} already exists, and will not be replaced. Choose another name with -o.")
    place = data
    if is_file and not os.path.isabs(data):
        same_drive = Path(data).absolute().drive == output.absolute().drive
        place = Path(os.path.relpath(data, output.parent) if same_drive else os.path.abspath(data)).as_posix()
    write_files({output: starter_config(load_config(data, overrides), place).encode()})
    console.say(f"Wrote {output}. Fill in the labels and units, then run: slr-report build {output}")
