"""A data set and a worksheet for each student; the keys, the answers and a quiz for the instructor."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from slr_report.config.settings import Config
from slr_report.data.checksum import checksum_of
from slr_report.data.dataset import load_dataset
from slr_report.data.sample import draw_sample
from slr_report.document.editions import KEY, MARKING, WORKSHEET
from slr_report.errors import ConfigError
from slr_report.file_names import file_names
from slr_report.formats.publication import Publication, publish
from slr_report.formats.table import Format
from slr_report.jobs.folder import INDEX, Folder
from slr_report.jobs.handed_out import refuse_other_questions, refuse_swapped_students, what_is_asked
from slr_report.jobs.handouts import INSTRUCTOR, STUDENTS, class_files, pool_files
from slr_report.jobs.records import Origin, Record, digest
from slr_report.jobs.runner import Job, Options, Product, Run, explained, fingerprint, run_jobs
from slr_report.teaching.questions import check_questions
from slr_report.teaching.roster import Student
from slr_report.teaching.samples import Pool, draw_for, make_pool

UNFINISHED_NOTICE = "UNFINISHED.txt"


def assign(
    config: Config, students: Sequence[Student], seed: str, inputs: Iterable[Path], origin: Origin, options: Options
) -> Run:
    """Write every student's files and the instructor's, keeping the samples that students already have."""
    check_questions(config.teaching)
    dataset = load_dataset(config)
    sample = draw_sample(dataset, config)
    pool = make_pool(sample, config)
    # The test's settings decide which samples are too borderline to hand out.
    test = (config.alpha, config.alternative, config.null_slope, sample.predictor.logged, sample.response.logged)
    rows = checksum_of(pool.rows[name] for name in pool.rows.columns[:2])
    planted = (*config.teaching.plant, config.outlier_cutoff, config.cooks_cutoff) if config.teaching.plant else ()
    draw = digest(ascii((seed, pool.size, test, rows, *planted)).encode())
    common = fingerprint(config, dataset.source.checksum, seed, options.formats)
    folder = Folder(options.out_dir, inputs)
    with folder.locked():
        if folder.record(INDEX).draw not in (None, draw) and not options.force:
            raise ConfigError(
                f"{options.out_dir} holds samples from another seed, size, test or data set, and students may already "
                "have them. Use the same ones or another folder, or pass --force to replace every sample and key."
            )
        for record in () if options.force else folder.reports().values():
            folder.refuse_another_job(record, origin, "--force")
        if not options.force:
            refuse_swapped_students(folder, students)
            refuse_other_questions(folder, students, seed, pool)
        names, jobs = file_names([student.id for student in students], folder.names_given()), []
        for name, student in zip(names, students, strict=True):
            make = partial(make_assignment, student, name, seed, pool, options.formats)
            jobs.append(Job(name, student.id, student.name or student.id, origin, common + repr(student), make))
        folder.post_notice(UNFINISHED_NOTICE)
        if folder.record(INDEX).draw != draw:
            folder.store(INDEX, {}, Record(draw=draw))  # Now, in case this run is cut short.
        run = run_jobs(jobs, len(jobs), folder, replace(options, replace=options.force))
        files, error = {}, None
        try:
            files = class_files(list(zip(students, run.outcomes, strict=True)), folder.path)
            files |= pool_files(pool, seed, len(students), options.workers)
        except Exception as failure:  # The papers are still worth having.
            error = explained(failure)
        unwritten = folder.finish(UNFINISHED_NOTICE, files, Record(draw=draw))
    return replace(run, index_error=unwritten or error)


def make_assignment(student: Student, name: str, seed: str, pool: Pool, formats: Sequence[Format]) -> Product:
    """One student's data, worksheet, key and marking sheet."""
    content, document = draw_for(student, seed, f"{name}.csv", pool)
    worksheet, key = publish(document, WORKSHEET, formats), Publication(document, KEY)
    key.write(formats, figures_of=worksheet)
    papers = {f"{STUDENTS}/{name}-worksheet": worksheet, f"{INSTRUCTOR}/{name}-key": key}
    papers[f"{INSTRUCTOR}/{name}-marking"] = publish(document, MARKING, formats)
    files = {f"{STUDENTS}/{name}.csv": content}
    files |= {f"{stem}.{format}": page for stem, paper in papers.items() for format, page in paper.files.items()}
    glyphs = frozenset().union(*(paper.missing_glyphs for paper in papers.values()))
    return Product(
        files,
        what_is_asked(key) | {"student": student.name},
        glyphs,
        next(filter(None, (one.failure for one in papers.values())), None),
    )
