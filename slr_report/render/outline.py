"""One edition of a document while it is being written: its numbering, and which parts it shows."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from markupsafe import Markup

from slr_report.config.settings import Config
from slr_report.errors import ConfigError, quoted, suggestion
from slr_report.render import numbers

Edition = Literal["report", "worksheet", "key"]
# Users' text reaches the page escaped, so it cannot spell one of these tags.
PENDING = re.compile(r"<(ref|see|total) ([\w -]*)>")
# A space at the end of a paragraph that just fills its line makes WeasyPrint break it after the first word.
LAYOUT_SPACE = re.compile(r"(<pre.*?</pre>)|[ \n]+(</(?:p|figcaption|td)>)|\n[ \n]+", re.DOTALL)


@dataclass
class Question:
    id: str
    number: int
    points: float
    text: str = ""


@dataclass(frozen=True)
class Heading:
    id: str
    number: int | None
    title: str


class Outline:
    def __init__(self, edition: str, config: Config, sections: list[str] | None = None) -> None:
        if edition not in get_args(Edition):
            raise ConfigError(
                f"There is no edition {quoted(edition)}. {suggestion(edition, get_args(Edition), 'editions')}"
            )
        self.edition, self.is_report, self.is_key = edition, edition == "report", edition == "key"
        self.shows_answers = edition != "worksheet"
        self.headings: list[Heading] = []
        self.questions: list[Question] = []
        self.figures: list[str] = []
        self._teaching, self._names = config.teaching, dict[str, str]()
        self._sections = sections or (config.style.sections if self.is_report else None)
        self._tables = 0

    def includes(self, section: str) -> bool:
        """What changed is asked for by comparing, not by the list of sections."""
        return self._sections is None or section in self._sections or section == "changes"

    def add_section(self, id: str, title: str, numbered: bool = True) -> Heading:
        number = 1 + sum(heading.number is not None for heading in self.headings) if numbered else None
        self.headings.append(Heading(id, number, title))
        self._names[id] = f"Section{numbers.NO_BREAK}{number}"
        return self.headings[-1]

    def add_figure(self, id: str) -> str:
        self.figures.append(id)
        return self._names.setdefault(f"figure-{id}", f"Figure{numbers.NO_BREAK}{len(self.figures)}")

    def add_table(self, id: str) -> str:
        self._tables += 1
        return self._names.setdefault(f"table-{id}", f"Table{numbers.NO_BREAK}{self._tables}")

    def needs(self, *questions: str) -> bool:
        """Whether to show output that only these questions use."""
        chosen, skipped = self._teaching.questions, self._teaching.skip
        return self.is_report or any(id not in skipped and (chosen is None or id in chosen) for id in questions)

    def add_question(self, id: str, points: float, own: bool = False) -> Question | None:
        """None if the instructor has left this question out."""
        if not own and not self.needs(id):
            return None
        teaching = self._teaching
        self.questions.append(Question(id, len(self.questions) + 1, dict[str, float](teaching.points).get(id, points)))  # type: ignore[arg-type]
        return self.questions[-1]

    def asked(self, text: Markup) -> Markup:
        self.questions[-1].text = text
        return text

    def resolve(self, html: str) -> str:
        """Fill in cross-references, which may point forward. Those to parts that are not shown vanish."""

        def filled(tag: re.Match[str]) -> str:
            if tag[1] == "total":
                return numbers.plain(sum(question.points for question in self.questions))
            names = {id: self._names[id].split(numbers.NO_BREAK) for id in tag[2].split() if id in self._names}
            links = [f'<a href="#{id}">{self._names[id]}</a>' for id in names]
            if len(names) > 1 and len(kinds := {kind for kind, _ in names.values()}) == 1:
                links = [f'<a href="#{id}">{number}</a>' for id, (_, number) in names.items()]
                links[0] = f"{kinds.pop()}s{numbers.NO_BREAK}{links[0]}"
                if len(links) > 3:  # So many are only ever cited as an unbroken run.
                    links = [f"{links[0]} to {links[-1]}"]
            joined = " and ".join(filter(None, (", ".join(links[:-1]), *links[-1:])))
            return f" ({joined})" if links and tag[1] == "see" else joined

        return LAYOUT_SPACE.sub(lambda found: found[1] or found[2] or "\n", PENDING.sub(filled, html))
