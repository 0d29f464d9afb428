"""`screen`: which column predicts best."""

import click

from slr_report.cli import console, startup
from slr_report.cli.build import default_outputs
from slr_report.paths import dated

MOST_LISTED = 15


@click.command(short_help="Rank the columns by how well each predicts another.")
@click.argument("source")
@console.single_option("-y", "--response", metavar="COLUMN", required=True, help="The column to predict.")
@click.option("-x", "--predictor", "candidates", multiple=True, metavar="COLUMN", help="Try only these. Repeatable.")
@console.single_option("--sheet", help="The sheet of a workbook, or the file in a zip.")
@console.set_option
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="A file to write, ending in .html, .pdf, .csv or .json. Repeatable. Default: HTML, named after SOURCE.",
)
@console.quiet_option
def screen(
    source: str, response: str, candidates: tuple[str, ...], sheet: str | None, set: tuple[str, ...],
    outputs: tuple[str, ...], quiet: bool,
) -> None:  # fmt: skip
    """Rank the columns of SOURCE, a data file or a config, as predictors of one of them."""
    paths = list(map(dated, outputs)) or default_outputs(source, "screen", ("html",))
    startup.load_pipeline()
    from slr_report.jobs.screen import extension_of
    from slr_report.jobs.screen import screen as rank

    list(map(extension_of, paths))
    ranking = rank(source, y=response, x=candidates, sheet=sheet, set=list(set))
    written = ranking.save(*paths)
    for row in [row for row in ranking.rows if row["n"]][:MOST_LISTED] if not quiet else ():
        flags = f"  # {', '.join(row['flags'])}" if row["flags"] else ""
        click.echo(f"r² {row['r_squared']:.2f}  {row['command']}{flags}", err=True)
    for one in ranking.candidates:
        if one.refusal:
            console.say(f"Not fitted: {one.refusal}")
    if not quiet:
        console.say("\n".join(f"Wrote {path}" for path in written))
