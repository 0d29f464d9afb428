"""The questions of one edition, numbered as its page is written. Templates know this as `paper`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from markupsafe import Markup

from slr_report.document.document import Document
from slr_report.document.editions import Edition
from slr_report.teaching.exercises import Exercises, choose_exercises
from slr_report.teaching.questions import QUESTIONS, Output, Question
from slr_report.teaching.working import Accepted, Working


@dataclass
class Asked:
    question: Question
    number: int
    points: float
    text: str = ""


class Paper:
    def __init__(self, document: Document, edition: Edition) -> None:
        self.document, self.asked = document, list[Asked]()
        self._edition, self._found, self._teaching = edition, document.findings, document.findings.config.teaching

    @cached_property
    def exercises(self) -> Exercises:
        return choose_exercises(self._found)

    @property
    def total_points(self) -> float:
        return sum(asked.points for asked in self.asked)

    @property
    def arguable(self) -> tuple[str, ...]:
        """The assumptions on which a student, reading the raw output, could fairly reach another verdict."""
        found = self._found
        tests = {"linearity": None, "normality": found.tests.shapiro_wilk, "equal_variance": found.tests.breusch_pagan}
        return tuple(
            name
            for name, test in tests.items()
            if (check := found.assumptions[name]).verdict in ("doubtful", "unknown")
            or check.allowing_for
            or (test and (test.p_value < found.config.alpha) != check.in_question)
        )

    def question(self, id: str, **details: Any) -> Question:
        """One of ours by its id, or a template's own."""
        given = {key: value for key, value in details.items() if value is not None}
        return replace(QUESTIONS.get(id) or Question(id), **given)

    def asks(self, id: str) -> bool:
        """Whether the instructor has left a question in."""
        chosen = self._teaching.questions
        return id not in self._teaching.skip and (chosen is None or id in chosen)

    def shows(self, output: Output) -> bool:
        """An edition with no questions shows everything; one with questions, only what they need."""
        needed = (output in question.needs and self.asks(id) for id, question in QUESTIONS.items())
        return not self._edition.asks_questions or any(needed)

    def add(self, question: Question) -> Asked:
        """Give a question the next number."""
        self.asked.append(Asked(question, len(self.asked) + 1, self._teaching.points.get(question.id, question.points)))
        return self.asked[-1]

    def worded(self, text: Markup) -> Markup:
        """Keep the latest question's words, for a quiz."""
        self.asked[-1].text = text
        return text

    def accepted(self, question: Question) -> list[Accepted]:
        """The numbers that a question asks for, with their ranges."""
        return question.numbers(self._working) if question.numbers else []

    @cached_property
    def _working(self) -> Working:
        return Working(self._found, self.exercises, self.document.digits)
