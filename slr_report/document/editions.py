"""The editions of the one document, and what each shows. Templates ask an edition that, and never for its name."""

from dataclasses import dataclass, replace

from slr_report.errors import ConfigError, quoted, suggestion

LESSON = ("data", "relationship", "model", "assumptions", "outliers", "inference", "interpretation", "prediction")
PAPER = (*LESSON, "extra", "questions")


@dataclass(frozen=True)
class Edition:
    name: str
    sections: tuple[str, ...]  # In order.
    shows_answers: bool = False  # What the data say, as against the output alone.
    shows_commentary: bool = False  # The further prose, tables and marks on figures that a reader needs.
    shows_statistics: bool = True  # Symbols, test statistics and the textbook's figures beside the answer.
    shows_contents: bool = False
    asks_questions: bool = False  # With the output that they need.
    shows_marking: bool = False  # Working, marking points, mistakes and accepted ranges.
    follows_house_style: bool = False  # The sections and notes under [style].
    shows_only_marks: bool = False  # A table of each question's answer and steps, in place of the sections.
    goes_online: bool = False  # Into a course system's quiz, which has its own fields for the answers.


REPORT = Edition(
    "report",
    ("summary", "changes", *LESSON, "calibration", "apa", "reproduce"),
    shows_answers=True,
    shows_commentary=True,
    shows_contents=True,
    follows_house_style=True,
)
WORKSHEET = Edition("worksheet", PAPER, asks_questions=True)
KEY = Edition("key", (*PAPER, "reproduce"), shows_answers=True, asks_questions=True, shows_marking=True)
BRIEF = Edition(
    "brief", ("summary",), shows_answers=True, shows_commentary=True, shows_statistics=False, follows_house_style=True
)
MARKING = replace(KEY, name="marking", sections=PAPER, shows_only_marks=True)
EDITIONS = {edition.name: edition for edition in (REPORT, BRIEF, WORKSHEET, KEY, MARKING)}
# The two halves of a quiz.
QUIZ, FEEDBACK = replace(WORKSHEET, goes_online=True), replace(KEY, sections=PAPER, goes_online=True)


def edition_named(name: str) -> Edition:
    """The edition, or an error that suggests one."""
    if name not in EDITIONS:
        raise ConfigError(f"There is no edition {quoted(name)}. {suggestion(name, EDITIONS, 'editions')}")
    return EDITIONS[name]
