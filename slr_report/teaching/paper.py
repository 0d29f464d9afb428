"""The questions and output of one edition, gathered as its page is written. Templates know this as `paper`."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args

from markupsafe import Markup

from slr_report.config.settings import FurtherOutput
from slr_report.document.document import Document
from slr_report.document.editions import Edition
from slr_report.teaching import own_numbers
from slr_report.teaching.exercises import Exercises, choose_exercises
from slr_report.teaching.questions import QUESTIONS, Question, chosen_order, own_questions
from slr_report.teaching.readings import Reading, read_assumptions
from slr_report.teaching.working import Accepted, Working

ORDINAL = Markup("<ordinal>")  # A question's number, until its place is known. Users' text cannot spell it.


@dataclass
class Asked:
    question: Question
    points: float
    number: int = 0
    text: str = ""
    html: Markup = field(default_factory=Markup)  # All that the edition shows of it.
    steps: list[tuple[str, float]] = field(default_factory=list)  # What earns marks, and how many.
    choices: list[Markup] = field(default_factory=list)  # The right one first.


class Paper:
    def __init__(self, document: Document, edition: Edition) -> None:
        self.document, self.asked, self.outputs = document, list[Asked](), dict[str, Markup]()
        self._edition, self._found, self.teaching = edition, document.findings, document.findings.config.teaching
        self.own = own_questions(self.teaching)
        self._order = chosen_order(self.teaching)
        # Then each question leaves its section, for its place in `in_order`.
        self.reorders = edition.asks_questions and (self._order is not None or edition.goes_online)
        self.gives_output = self.teaching.preset != "run_it_yourself"  # To the student.
        self.gives_t = self.teaching.gives_t

    @cached_property
    def exercises(self) -> Exercises:
        return choose_exercises(self._found)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        return read_assumptions(self._found)

    @cached_property
    def working(self) -> Working:
        return Working(self._found, self.exercises, self.document.digits)

    @property
    def total_points(self) -> float:
        return sum(asked.points for asked in self.asked)

    def question(self, id: str, **details: Any) -> Question:
        """One of ours or the config's by its id, or else a template's own."""
        known = QUESTIONS | {question.id: question for question in self.own}
        return replace(known.get(id) or Question(id), **{key: one for key, one in details.items() if one is not None})

    def asks(self, id: str) -> bool:
        """Whether the instructor has left a question in. The config's own are in unless they are skipped."""
        is_in = self.question(id).is_usual if self._order is None else id in self._order
        return id not in self.teaching.skip and (is_in or any(id == question.id for question in self.own))

    def shows(self, output: str) -> bool:
        """An edition with questions shows only what they need, and none but a key does if students run the fit."""
        if not self._edition.asks_questions:
            return output in self.teaching.show or output not in get_args(FurtherOutput)
        return output in self._needed and (self.gives_output or self._edition.shows_answers)

    def student_sees(self, output: str | None) -> bool:
        """Whether an output is on the worksheet, whichever edition this is."""
        return self.gives_output and output in self._needed

    def _needs_of(self, question: Question) -> list[str]:
        """The output for one question, on these data."""
        needs, found = question.needs.split(), self._found
        if "order" in needs:
            needs = [*needs, "tests"] if found.shows_order else []
        if found.sample.predictor.levels and {"coefficients", "correlations"} & set(needs):
            needs = ["summary", *(name for name in needs if name != "correlations"), *["anova"] * (not found.effect)]
        return needs

    @property
    def _always_needed(self) -> list[str]:
        # R's summary prints most of the answers to a quiz, which could not ask for working.
        return [
            "scatter",
            *(name for name in self.teaching.show if name != "r_summary" or not self._edition.goes_online),
        ]

    @cached_property
    def _needed(self) -> list[str]:
        asked = (question for question in (*QUESTIONS.values(), *self.own) if self.asks(question.id))
        return [*self._always_needed, *(name for question in asked for name in self._needs_of(question))]

    # Templates call these as they write.

    def place_output(self, name: str, html: Markup) -> Markup:
        """What to write here of a figure or table."""
        self.outputs[name] = html
        return Markup() if self.reorders else html

    def add(self, question: Question) -> Asked:
        """Begin a question."""
        points = self.teaching.points.get(question.id, question.points)
        self.asked.append(Asked(question, points, number=len(self.asked) + 1))
        return self.asked[-1]

    def worded(self, text: Markup) -> str:
        """The latest question in the config's words, or else in these."""
        own = self.teaching.wording.get(self.asked[-1].question.id)
        self.asked[-1].text = text if own is None else Markup.escape(self.filled(own))
        return text if own is None else self.filled(own)

    def filled(self, text: str) -> str:
        """The config's words, with this paper's numbers."""
        return own_numbers.filled(text, self.working)

    def share_marks(self, steps: list[str]) -> list[tuple[str, float]]:
        """Evenly, among the latest question's steps."""
        self.asked[-1].steps = [(step, self.asked[-1].points / len(steps)) for step in steps]
        return self.asked[-1].steps

    def offer(self, asked: Asked, items: Markup) -> str:
        """Keep a question's choices, each of which follows an <li>."""
        asked.choices = [Markup(" ".join(item.split())) for item in str(items).split("<li>")[1:]]
        return ""

    def place_question(self, html: Markup) -> Markup:
        """What to write here of the latest question."""
        self.asked[-1].html = html
        return Markup() if self.reorders else html.replace(ORDINAL, str(self.asked[-1].number))

    def in_order(self) -> list[tuple[list[str], Asked]]:
        """The questions in the instructor's order, each after the names of the output that it is the first to need."""
        order = self._order or []
        self.asked.sort(key=lambda asked: order.index(asked.question.id) if asked.question.id in order else len(order))
        shown, placed = set[str](), []
        for number, asked in enumerate(self.asked, 1):
            asked.number, asked.html = number, asked.html.replace(ORDINAL, str(number))
            placed.append(([name for name in self.output_for(asked.question) if name not in shown], asked))
            shown.update(placed[-1][0])
        return placed

    def output_for(self, question: Question) -> list[str]:
        """Of what has been placed: what the question needs, and what every paper has."""
        return [name for name in self.outputs if name in (*self._always_needed, *self._needs_of(question))]

    def accepted(self, question: Question) -> list[Accepted]:
        """The numbers that a question asks for, with their ranges."""
        return question.numbers(self.working) if question.numbers else []
