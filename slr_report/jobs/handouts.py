"""The instructor's files that cover the whole class: the answers, who gets what, and the pools of variants."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from slr_report.errors import ReportError
from slr_report.file_names import csv_file
from slr_report.formats.quiz import canvas, moodle
from slr_report.formats.quiz.variant import DATA_FILE, Variant, make_variant
from slr_report.jobs.runner import WORKER_DIED, Outcome
from slr_report.outputs import writing_to, zipped
from slr_report.processes.workers import Workers
from slr_report.teaching.roster import Student
from slr_report.teaching.samples import Pool, draw_for

STUDENTS, INSTRUCTOR = "students", "instructor"
ANSWER_COLUMNS = ("id", "student", "file", "question", "topic", "quantity", "points", "answer", "low", "high")
USUAL_VARIANTS = 20
Handed = Sequence[tuple[Student, Outcome]]


def class_files(handed: Handed, folder: Path) -> dict[str, bytes]:
    """By their paths in the folder, from which the students' own files are read."""
    files = {"answers.csv": _answers(handed), "students.csv": _mail_merge(handed, folder)}
    if any(student.participant for student, _ in handed):
        files["moodle-feedback.zip"] = _feedback_files(handed, folder)
    return {f"{INSTRUCTOR}/{name}": content for name, content in files.items()}


def pool_files(pool: Pool, seed: str, students: int, workers: Workers) -> dict[str, bytes]:
    """A variant is a sample of its own, so that no worksheet or key gives away its answers."""
    asked = pool.config.teaching.variants
    if not (count := min(students, USUAL_VARIANTS) if asked is None else asked):
        return {}
    made = dict(workers.run_all((place, partial(_variant, place, seed, pool)) for place in range(count)))
    variants = [variant for place in range(count) if (variant := made[place])]
    if len(variants) < count:
        raise ReportError(WORKER_DIED)
    return {
        f"{INSTRUCTOR}/quiz.xml": moodle.moodle_xml(variants),
        f"{INSTRUCTOR}/canvas.zip": canvas.drawn_quiz(variants),
        f"{INSTRUCTOR}/canvas-separate.zip": canvas.separate_quizzes(variants),
    }


def _variant(place: int, seed: str, pool: Pool) -> Variant:
    data, document = draw_for(Student(f"\0variant {place}", "", place), seed, DATA_FILE, pool)
    return make_variant(document, data)


def _answers(handed: Handed) -> bytes:
    rows = (
        (student.id, student.name, outcome.name, item["number"], item["question_id"], answer["name"],
         round(item["points"], 4), answer["value"], answer["low"], answer["high"])
        for student, outcome in handed
        for item in outcome.facts.get("items", [])
        for answer in [item["answer"]]
    )  # fmt: skip
    return csv_file(ANSWER_COLUMNS, rows)


def _own_files(outcome: Outcome) -> list[str]:
    return [file for file in outcome.files if file.startswith(f"{STUDENTS}/")]


def _mail_merge(handed: Handed, folder: Path) -> bytes:
    """A column for each kind of file, with the whole path that a mail program needs."""
    kinds = dict.fromkeys(Path(file).suffix for _, outcome in handed for file in _own_files(outcome))
    headings = ["data" if kind == ".csv" else f"worksheet_{kind[1:]}" for kind in kinds]
    rows = []
    for student, outcome in handed:
        paths = {Path(file).suffix: str(folder.absolute() / file) for file in _own_files(outcome)}
        rows.append([student.id, student.name, student.email, *(paths.get(kind, "") for kind in kinds)])
    return csv_file(["id", "student", "email", *headings], rows)


def _feedback_files(handed: Handed, folder: Path) -> bytes:
    """Moodle splits a folder's name at underscores, and finds the student by the second part."""
    files = {}
    for student, outcome in handed:
        name = re.sub(r'[_/\\:*?"<>|.~]+', " ", student.name).strip() or "Participant"
        for file in _own_files(outcome) if student.participant else ():
            with writing_to(folder / file):
                files[f"{name}_{student.participant}_assignsubmission_file_/{Path(file).name}"] = (
                    folder / file
                ).read_bytes()
    return zipped(files)
