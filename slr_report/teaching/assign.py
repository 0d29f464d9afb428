"""A data set and a worksheet for each student; the keys, the answers and a quiz for the instructor."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from slr_report.config.settings import Config
from slr_report.data.checksum import checksum_of
from slr_report.data.dataset import load_dataset
from slr_report.data.sample import draw_sample
from slr_report.errors import ConfigError
from slr_report.jobs.folder import Folder, digest
from slr_report.jobs.names import csv_file, file_names
from slr_report.jobs.runner import Job, Options, Outcome, Product, Run, fingerprint, run_jobs
from slr_report.render.answers import Answer
from slr_report.render.press import Press
from slr_report.render.publishing import publish
from slr_report.render.quiz import QuizItem, moodle_xml, quiz_items
from slr_report.teaching.roster import Student
from slr_report.teaching.samples import Pool, draw_for, make_pool

STUDENTS, INSTRUCTOR = "students", "instructor"
ANSWER_COLUMNS = ("id", "student", "file", "question", "topic", "quantity", "points", "answer", "low", "high")


def assign(config: Config, students: Sequence[Student], seed: str, inputs: Iterable[Path], options: Options) -> Run:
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
        if folder.record("index").get("draw", draw) != draw and not options.force:
            raise ConfigError(
                f"{options.out_dir} holds samples from another seed, size, test or data set, and students may already "
                "have them. Use the same ones or another folder, or pass --force to replace every sample and key."
            )
        if folder.record("index").get("draw") != draw:
            folder.store("index", {}, draw=draw)  # Now, in case this run is cut short.
        names, jobs = file_names([student.id for student in students], folder.names_given()), []
        for name, student in zip(names, students, strict=True):
            make = partial(make_assignment, student, name, seed, pool, options.formats)
            jobs.append(Job(name, student.id, student.name, "assign", common + repr(student), make))
        run = run_jobs(jobs, len(jobs), folder, options)
        folder.store("index", _marking_files(students, run.outcomes), draw=draw)
    return run


def make_assignment(student: Student, name: str, seed: str, pool: Pool, formats: Sequence[str]) -> Product:
    content, analysis = draw_for(student, seed, f"{name}.csv", pool)
    worksheet, key = publish(analysis.document, ["worksheet", "key"], formats, Press())
    files = {f"{STUDENTS}/{name}.csv": content}
    files |= {f"{STUDENTS}/{name}-worksheet.{format}": page for format, page in worksheet.files.items()}
    files |= {f"{INSTRUCTOR}/{name}-key.{format}": page for format, page in key.files.items()}
    items = [asdict(item) for item in quiz_items(analysis.document, key.page)]
    return Product(files, {"items": items}, frozenset(worksheet.missing_glyphs | key.missing_glyphs), worksheet.failure)


def _marking_files(students: Sequence[Student], outcomes: Sequence[Outcome]) -> dict[str, bytes]:
    quizzes, rows = {}, []
    for student, outcome in zip(students, outcomes, strict=True):
        items = [QuizItem(**item | {"answer": Answer(**item["answer"])}) for item in outcome.facts.get("items", [])]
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
