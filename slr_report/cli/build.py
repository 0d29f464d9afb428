"""`build` and `example`: one report."""

import os
import warnings
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from slr_report.cli import console, startup
from slr_report.document.editions import EDITIONS
from slr_report.errors import GATE_FAILED, ConfigError, OutputError, quoted, suggestion
from slr_report.formats.pango import NoPango
from slr_report.formats.table import EXTENSIONS, FORMATS, format_of, helpers_needed, warm_up
from slr_report.outputs import is_signed, write_files
from slr_report.paths import dated, stem_of


@click.command(short_help="Build one report, brief, worksheet, key or quiz.")
@click.argument("source")
@console.override_options
@console.single_option(
    "--predict-file",
    metavar="FILE",
    help="Predict for each row of this file, and write them to the .csv or .xlsx output.",
)
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help=f"A file to write, ending in {EXTENSIONS}; {{date}} stands for today. "
    "Repeatable. Default: HTML and PDF, named after SOURCE.",
)
@click.option(
    "--json", "print_json", is_flag=True, help="Print the results to standard output. Alone, it writes no file."
)
@console.single_option("--edition", type=click.Choice(list(EDITIONS)), default="report", show_default=True)
@console.single_option(
    "--compare-to", metavar="FILE", help='Earlier results JSON, for a section on "What changed". It need not exist yet.'
)
@console.single_option("--figures", metavar="FOLDER", help="Also save each figure as a file of its own.")
@console.single_option("--figure-format", type=click.Choice(["svg", "png"]), default="svg", show_default=True)
@console.single_option(
    "--figure-size",
    type=click.Choice(["page", "slide"]),
    default="page",
    show_default=True,
    help="A slide is 16:9, with type that a room can read.",
)
@console.accept_option
@console.stamp_option
@console.quiet_option
def build(
    source: str, outputs: tuple[str, ...], print_json: bool, edition: Any, compare_to: str | None, figures: str | None,
    figure_format: Any, figure_size: Any, accept: bool, stamp: bool, quiet: bool, **overrides: Any,
) -> None:  # fmt: skip
    """Build a report from SOURCE: a .toml config, a data file, a URL, or - for standard input."""
    from slr_report.processes.helpers import start_helpers

    paths = list(map(dated, outputs)) if outputs or print_json else default_outputs(source, edition)
    formats = set(map(format_of, paths))
    if accept and FORMATS["json"] not in formats and not print_json:
        raise ConfigError("--accept keeps the new baseline in the results, so write them too, as with -o latest.json.")
    with start_helpers(helpers_needed(formats)) as helpers:
        helpers.prepare(partial(warm_up, *formats))
        from slr_report.config.loading import input_files, load_config

        config = load_config(source, console.overrides_from(overrides))
        if config.predict_file and not formats & {FORMATS["csv"], FORMATS["xlsx"]}:
            if overrides["predict_file"] or not (outputs or print_json):
                raise ConfigError("The rows to predict for need a file to go to. Add one, as in -o scored.csv.")
            config = config.model_copy(update={"predict_file": None})
        startup.load_pipeline()
        from slr_report.data.dataset import load_dataset
        from slr_report.pipeline import analyze_dataset, save_document

        inputs, extras = input_files(source, config), console.extras_from(stamp)
        analysis = analyze_dataset(load_dataset(config), config, inputs, compare_to, extras, accept)
        with warnings.catch_warnings(record=True) as noticed:
            try:
                written, failure = save_document(analysis.document, paths, edition, inputs, helpers), None
            except OutputError as error:  # A missing PDF must not cost the results or hide a failed gate.
                written, failure = [], error
            if isinstance(failure, NoPango) and not outputs:
                console.say(f"{console.WORD_INSTEAD} {str(failure).splitlines()[0]}")
                paths = default_outputs(source, edition, ("html", "docx"))
                written, failure = save_document(analysis.document, paths, edition, inputs, helpers), None
    if figures:
        try:
            analysis.save_figures(figures, figure_format, edition, figure_size)
            written.append(dated(figures))
        except OutputError as error:
            failure = failure or error
    if print_json:
        try:
            click.echo(analysis.to_json(), nl=False)
        except OSError as error:
            raise OutputError(f"Cannot print the results: {error.strerror}.") from None
    document = analysis.document
    if not quiet:
        console.say(
            "\n".join(
                [document.headline, *map("Advice: {}".format, document.advice), *(f"Wrote {path}" for path in written)]
            )
        )
    if compare_to:
        console.warn_if_not_kept(compare_to, paths, document.monitoring.found_history, accept or config.gates.new_data)
    for warning in (*(found.message for found in noticed), *document.unchecked_gates):
        console.say(f"Warning: {warning}")
    for reason in document.failed_gates:
        console.say(f"Gate failed: {reason}")
    if document.monitoring.shows_change:
        console.say(console.HOW_TO_ACCEPT)
    if failure or not analysis.passed:
        raise failure or click.exceptions.Exit(GATE_FAILED)


def default_outputs(source: str, edition: str, formats: tuple[str, ...] = ("html", "pdf")) -> list[Path]:
    """Each edition has names of its own, so that a key can never replace the worksheet to be handed out."""
    stem = "report" if source == "-" or "://" in source else stem_of(source)
    paths = [Path(f"{stem}{'' if edition == 'report' else f'-{edition}'}.{format}") for format in formats]
    for path in paths:
        if os.path.lexists(path) and not is_signed(path):
            raise ConfigError(
                f"{path} was not written by slr-report. Choose a name with -o, which may also be this one."
            )
    return paths


@click.command(short_help="Copy a bundled example here and build it.")
@click.argument("name", default="penguins")
@click.option("--list", "list_only", is_flag=True, help="List the examples.")
@click.pass_context
def example(context: click.Context, name: str, list_only: bool) -> None:
    """Copy the example NAME (by default, penguins) into the current folder, and build it."""
    examples = {path.stem: path.parent for path in sorted(Path(str(files("slr_report_examples"))).glob("*/*.toml"))}
    if list_only:
        for known, folder in examples.items():
            click.echo(
                f"{known:12} {(folder / f'{known}.toml').read_text(encoding='utf-8').splitlines()[0].lstrip('# ')}"
            )
        return
    if name not in examples:
        raise ConfigError(f"There is no example {quoted(name)}. {suggestion(name, examples, 'examples')}")
    originals = {f"{name}.toml": f"{name}.toml", f"{name}.csv": f"{name}.csv", f"{name}-SOURCE.md": "SOURCE.md"}
    copies = {Path(copy): (examples[name] / original).read_bytes() for copy, original in originals.items()}
    for path, content in copies.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise ConfigError(
                f"{path} is already here and differs from the example's, so nothing was copied. "
                f"Use another folder, or build what is here with: slr-report build {name}.toml"
            )
    write_files(copies)
    console.say(f"Copied {', '.join(map(str, copies))}")
    build.invoke(build.make_context("build", [f"{name}.toml"], parent=context))
