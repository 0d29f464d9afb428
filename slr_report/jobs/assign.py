"""A data set and a worksheet for each student; the keys, the answers and a quiz for the instructor."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from slr_report.config.settings import Config
from slr_report.data.checksum import checksum_of
from slr_report.data.dataset import load_dataset
from slr_report.data.sample import draw_sample
from slr_report.document.editions import KEY, WORKSHEET
from slr_report.errors import ConfigError
from slr_report.file_names import csv_file, file_names
from slr_report.formats.publication import Publication, publish
from slr_report.formats.table import Format
from slr_report.jobs.folder import INDEX, Folder
from slr_report.jobs.records import Origin, Record, digest
from slr_report.jobs.runner import Job, Options, Outcome, Product, Run, fingerprint, run_jobs
from slr_report.teaching.moodle import QuizItem, moodle_xml, quiz_items
from slr_report.teaching.questions import check_questions
from slr_report.teaching.roster import Student
from slr_report.teaching.samples import Pool, draw_for, make_pool
from slr_report.teaching.working import Accepted

STUDENTS, INSTRUCTOR = "students", "instructor"
UNFINISHED_NOTICE = "UNFINISHED.txt"
ANSWER_COLUMNS = ("id", "student", "file", "question", "topic", "quantity", "points", "answer", "low", "high")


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
    draw = digest(
        ascii((seed, pool.size, test, checksum_of(pool.rows[name] for name in pool.rows.columns[:2]))).encode()
    )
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
        names, jobs = file_names([student.id for student in students], folder.names_given()), []
        for name, student in zip(names, students, strict=True):
            make = partial(make_assignment, student, name, seed, pool, options.formats)
            jobs.append(Job(name, student.id, student.name, origin, common + repr(student), make))
        folder.post_notice(UNFINISHED_NOTICE)
        if folder.record(INDEX).draw != draw:
            folder.store(INDEX, {}, Record(draw=draw))  # Now, in case this run is cut short.
        run = run_jobs(jobs, len(jobs), folder, replace(options, replace=options.force))
        error = folder.finish(UNFINISHED_NOTICE, _marking_files(students, run.outcomes), Record(draw=draw))
    return replace(run, index_error=error)


def make_assignment(student: Student, name: str, seed: str, pool: Pool, formats: Sequence[Format]) -> Product:
    """One student's data, worksheet and key."""
    content, document = draw_for(student, seed, f"{name}.csv", pool)
    worksheet, key = publish(document, WORKSHEET, formats), Publication(document, KEY)
    key.write(formats, figures_of=worksheet)
    files = {f"{STUDENTS}/{name}.csv": content}
    files |= {f"{STUDENTS}/{name}-worksheet.{format}": page for format, page in worksheet.files.items()}
    files |= {f"{INSTRUCTOR}/{name}-key.{format}": page for format, page in key.files.items()}
    items = [asdict(item) for item in quiz_items(key.paper, key.page)]
    glyphs = frozenset(worksheet.missing_glyphs | key.missing_glyphs)
    return Product(files, {"items": items}, glyphs, worksheet.failure or key.failure)


def _marking_files(students: Sequence[Student], outcomes: Sequence[Outcome]) -> dict[str, bytes]:
    quizzes, rows = {}, []
    for student, outcome in zip(students, outcomes, strict=True):
        items = [QuizItem(**item | {"answer": Accepted(**item["answer"])}) for item in outcome.facts.get("items", [])]
        quizzes[outcome.name] = items
        rows += [
            (
                student.id,
                student.name,
                outcome.name,
                item.number,
                item.question_id,
                item.answer.name,
                round(item.points, 4),
                item.answer.value,
                item.answer.low,
                item.answer.high,
            )
            for item in items
        ]
    return {f"{INSTRUCTOR}/answers.csv": csv_file(ANSWER_COLUMNS, rows), f"{INSTRUCTOR}/quiz.xml": moodle_xml(quizzes)}
