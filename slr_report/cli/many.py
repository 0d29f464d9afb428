"""`batch` and `assign`: many documents at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from slr_report.cli import console, startup
from slr_report.document.editions import EDITIONS
from slr_report.errors import GATE_FAILED, DataError, OutputError, listed
from slr_report.formats.pango import NoPango, load_weasyprint
from slr_report.formats.table import FORMATS, load_drawing, offered_by, warm_up
from slr_report.paths import dated

if TYPE_CHECKING:
    from slr_report.jobs.runner import Options, Run

MOST_REASONS = 10
out_dir_option = console.single_option(
    "--out-dir", metavar="FOLDER", required=True, help="Where to write; {date} stands for today."
)
jobs_option = console.single_option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="How many processes. Default: one for each core."
)
force_option = click.option("--force", is_flag=True, help="Build even what has not changed.")


@click.command(short_help="Build a report for each config, or for each group.")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@console.override_options
@console.single_option("--by", metavar="COLUMN", help="Build a report for each value of this column.")
@out_dir_option
@click.option(
    "--format",
    "formats",
    type=click.Choice(offered_by("batch")),
    multiple=True,
    default=["html"],
    show_default=True,
    help="Repeatable.",
)
@console.single_option("--edition", type=click.Choice(["report", "brief"]), default="report", show_default=True)
@console.single_option(
    "--compare-to",
    metavar="FOLDER",
    help="An earlier batch's folder, which may be --out-dir itself. Adds --format json.",
)
@jobs_option
@force_option
@click.option("--replace", is_flag=True, help="Replace reports that another source left in the folder.")
@console.accept_option
@console.stamp_option
@console.quiet_option
def batch(
    sources: tuple[str, ...], by: str | None, out_dir: str, formats: tuple[str, ...], edition: str,
    compare_to: str | None, jobs: int | None, force: bool, replace: bool, accept: bool, stamp: bool, quiet: bool,
    **overrides: Any,
) -> None:  # fmt: skip
    """Build a report for each SOURCE, or for each group in one SOURCE, with an index of them all."""
    options = _options(out_dir, formats, jobs, force, quiet, replace=replace, forget=accept)
    from slr_report.jobs.batch import Batch, run_batch

    changes, extras = console.overrides_from(overrides), console.extras_from(stamp)
    run, overview = run_batch(Batch(sources, changes, by, compare_to, extras, accept, EDITIONS[edition]), options)
    if overview.ungrouped and not quiet:
        console.say(f"Rows with no {overview.by}, and so in no report: {overview.ungrouped:,}.")
    if run.gone:
        console.say(f"No longer present: {listed(run.gone)}. Their reports are set aside, and --accept forgets them.")
    made = [outcome for outcome in run.outcomes if outcome.facts]
    if not quiet and (advice := next(filter(None, (one.facts.get("encoding_advice") for one in made)), None)):
        console.say(f"Advice: {advice}")
    if compare_to and made:
        found, needs_update = (
            any(outcome.facts[key] for outcome in made) for key in ("found_history", "needs_new_data")
        )
        console.warn_if_not_kept(compare_to, [options.out_dir], found, accept or needs_update)
    _conclude(run, quiet, f"See {options.out_dir / 'index.html'}", overview.failed_gates(run))


@click.command(short_help="Give each student a data set and a worksheet.")
@click.argument("source", metavar="CONFIG")
@console.override_options
@console.single_option("--count", type=click.IntRange(1, 5000), metavar="N", help="How many numbered students.")
@console.single_option(
    "--versions", type=click.IntRange(1, 26), metavar="N", help="How many lettered versions, with a blank for the name."
)
@console.single_option(
    "--roster", type=Path, metavar="FILE", help="One name on each line, or a table with a name, id or email column."
)
@console.single_option(
    "--seed", required=True, help="Any number or word. Keep it secret, and keep it for late additions."
)
@out_dir_option
@click.option(
    "--format",
    "formats",
    type=click.Choice(offered_by("assign")),
    multiple=True,
    help="Repeatable. Default: html and pdf.",
)
@jobs_option
@force_option
@console.quiet_option
def assign(
    source: str, count: int | None, versions: int | None, roster: Path | None, seed: str, out_dir: str,
    formats: tuple[str, ...], jobs: int | None, force: bool, quiet: bool, **overrides: Any,
) -> None:  # fmt: skip
    """Give each student a sample of the rows and a worksheet, and the instructor every key."""
    if [count, versions, roster].count(None) != 2:
        raise click.UsageError("Give one of --count, --versions and --roster.")
    options = _options(out_dir, formats or ("html", _printable()), jobs, force, quiet)
    from slr_report.config.loading import input_files, load_config
    from slr_report.jobs import assign as assignments
    from slr_report.jobs.handouts import INSTRUCTOR, STUDENTS
    from slr_report.jobs.records import Origin
    from slr_report.teaching.roster import lettered_versions, numbered_students, read_roster

    config = load_config(source, console.overrides_from(overrides)).for_a_class()
    students = (
        read_roster(roster) if roster else numbered_students(count) if count else lettered_versions(versions or 0)
    )
    inputs = [*input_files(source, config), *filter(None, [roster])]
    run = assignments.assign(
        config, students, seed, inputs, Origin.of("assign", source, overrides, options.out_dir), options
    )
    if run.gone and not quiet:
        console.say(f"No longer present: {listed(run.gone)}. Their files are set aside, and --force forgets them.")
    places = options.out_dir / STUDENTS, options.out_dir / INSTRUCTOR
    _conclude(run, quiet, "Hand out {}, and keep {} to yourself.".format(*places))


def _printable() -> str:
    try:
        load_weasyprint()
    except NoPango as error:
        console.say(f"{console.WORD_INSTEAD} {error}")
        return "docx"
    return "pdf"


def _options(
    out_dir: str, formats: tuple[str, ...], jobs: int | None, force: bool, quiet: bool, **others: bool
) -> "Options":
    """With workers that are forked once the libraries have loaded, and before any data are read."""
    chosen = tuple(FORMATS[name] for name in dict.fromkeys(formats))
    load_drawing(*chosen)
    startup.load_pipeline()
    from slr_report.jobs import batch, runner  # noqa: F401
    from slr_report.processes.workers import Workers

    workers = click.get_current_context().with_resource(Workers(jobs, partial(warm_up, *chosen)))
    return runner.Options(dated(out_dir), chosen, workers, force, None if quiet else console.show_progress, **others)


def _conclude(run: "Run", quiet: bool, where: str, failed_gates: Sequence[str] = ()) -> None:
    from slr_report.formats.publication import glyph_advice

    outcomes = run.outcomes
    failed = [outcome for outcome in outcomes if outcome.error]
    gated = [
        *failed_gates,
        *(f"{found.name}: {found.facts['failed_gates']}" for found in outcomes if found.facts.get("failed_gates")),
    ]
    skipped = sum(outcome.skipped for outcome in outcomes)
    for place, outcome in enumerate(failed):
        if outcome.error and (place < MOST_REASONS or outcome.error.public):  # The index has the rest in full.
            console.say(f"Failed: {outcome.name}: {outcome.error}")
    for reason in gated[:MOST_REASONS]:
        console.say(f"Gate failed: {reason}")
    if any(outcome.facts.get("shows_change") for outcome in outcomes):
        console.say(console.HOW_TO_ACCEPT)
    unchecked = defaultdict[str, list[str]](list)
    for outcome in outcomes:
        if words := outcome.facts.get("unchecked_gates"):
            unchecked[words].append(outcome.name)
    for words, names in unchecked.items():
        console.say(f"Warning: {listed(names)}: {words}")
    for path, kept in run.kept.items():
        console.say(f"Warning: {path} was not as slr-report left it, so it has been kept as {kept.name}.")
    if missing := set().union(*(outcome.missing_glyphs for outcome in outcomes)):
        console.say(f"Warning: {glyph_advice(missing)}")
    if failed or gated or not quiet:
        console.say(
            f"{len(outcomes) - len(failed) - skipped} built, {skipped} unchanged, {len(failed)} failed. {where}"
        )
    if run.index_error:
        raise run.index_error
    if failed or gated:
        only_outputs = all(isinstance(outcome.error, OutputError) for outcome in failed)
        raise click.exceptions.Exit(
            GATE_FAILED if not failed else OutputError.exit_code if only_outputs else DataError.exit_code
        )
