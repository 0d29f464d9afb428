"""Papers may already be with students, so a later run must still match them."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from slr_report.document.editions import KEY
from slr_report.errors import ConfigError, quoted
from slr_report.formats.publication import Publication
from slr_report.jobs.folder import Folder
from slr_report.teaching.roster import Student
from slr_report.teaching.samples import Pool, draw_for


def what_is_asked(key: Publication) -> dict[str, Any]:
    """The questions in order, and an item for each number that they ask for, which share their question's points."""
    paper, config, items = key.paper, key.document.findings.config, []
    for asked in key.asked:
        answers = [answer for answer in paper.accepted(asked.question) if answer.is_finite]
        about = {"number": asked.number, "question_id": asked.question.id}
        items += [about | {"points": asked.points / len(answers), "answer": asdict(answer)} for answer in answers]
    # Our own wording may improve from one release to the next, but the config's makes another question.
    set_by = {"outliers": config.outlier_cutoff, "influential": config.cooks_cutoff, **paper.teaching.wording}
    set_by |= {question.id: own.ask for question, own in zip(paper.own, paper.teaching.extra, strict=True)}
    return {"items": items, "questions": [[one.question.id, set_by.get(one.question.id)] for one in key.asked]}


def refuse_other_questions(folder: Folder, students: Sequence[Student], seed: str, pool: Pool) -> None:
    """One student's key shows whether they would all still match."""
    earlier = {record.key: record.facts for record in folder.reports().values() if "items" in record.facts}
    if not earlier:
        return
    student = next((one for one in students if one.id in earlier), None)
    before = earlier[student.id] if student else next(iter(earlier.values()))
    now = what_is_asked(Publication(draw_for(student or students[0], seed, "data.csv", pool)[1], KEY))
    old, new = _values(before), _values(now)
    is_same = before.get("questions", now["questions"]) == now["questions"] and all(
        place in new and (not student or math.isclose(new[place], value, rel_tol=1e-6)) for place, value in old.items()
    )
    if not is_same:
        raise ConfigError(
            f"{folder.path} holds worksheets with other questions, or in another order, and students may already have "
            "them. Put the config back or use another folder, or pass --force to replace every worksheet and key."
        )


def refuse_swapped_students(folder: Folder, students: Sequence[Student]) -> None:
    """As when a roster's ids only number its rows, and somebody has been added in the middle."""
    earlier, names = (
        {one.key: one.facts.get("student") for one in folder.reports().values()},
        {one.name for one in students},
    )
    for student in students:
        if (owner := earlier.get(student.id)) and owner != student.name and owner in names:
            raise ConfigError(
                f"The paper for id {quoted(student.id)} was made for {quoted(owner)}, and the roster now gives that id "
                f"to {quoted(student.name)}. Keep each student's id as it was, or pass --force to replace the papers."
            )


def _values(facts: dict[str, Any]) -> dict[tuple[int, str, str], float]:
    return {
        (one["number"], one["question_id"], one["answer"]["name"]): one["answer"]["value"] for one in facts["items"]
    }
