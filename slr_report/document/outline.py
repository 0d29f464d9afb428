"""One edition of a document while it is being written: its sections, and its numbering."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from slr_report.config.settings import Style
from slr_report.document import numbers
from slr_report.document.editions import KEY, REPORT, Edition

# Users' text reaches the page escaped, so it cannot spell one of these tags.
REFERENCE = re.compile(r"<(ref|see) ([\w -]*)>")
NAME = re.compile(r"<name (figure|table)-([^<>]*)>")
# A space at the end of a paragraph that just fills its line makes WeasyPrint break it after the first word.
LAYOUT_SPACE = re.compile(r"(<pre.*?</pre>)|[ \n]+(</(?:p|figcaption|td|li)>)|\n[ \n]+", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    id: str
    number: int | None
    title: str


class Outline:
    """What templates know as `doc`. It also answers for its edition, as in `doc.shows_answers`."""

    def __init__(self, edition: Edition, style: Style) -> None:
        self.edition, self.headings = edition, list[Heading]()
        self.is_report, self.is_key = edition == REPORT, edition == KEY  # For users' own templates.
        self._chosen = style.sections if edition.follows_house_style and len(edition.sections) > 1 else None
        self._has_apa = style.apa
        self._names: dict[str, str] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.edition, name)

    def includes(self, section: str) -> bool:
        """Whether the house style keeps a section. What changed is asked for by comparing, and always stays."""
        if section == "apa":
            return self._has_apa or section in (self._chosen or ())
        return self._chosen is None or section in self._chosen or section == "changes"

    def add_section(self, id: str, title: str, numbered: bool = True) -> Heading:
        """Give a section the next number, and a place in the contents."""
        number = 1 + sum(heading.number is not None for heading in self.headings) if numbered else None
        self.headings.append(Heading(id, number, title))
        self._names[id] = f"Section{numbers.NO_BREAK}{number}"
        return self.headings[-1]

    def add_figure(self, id: str) -> Markup:
        """What stands for a figure's name until `number` has seen the whole page."""
        return Markup("<name figure-{}>").format(id)

    def add_table(self, id: str) -> Markup:
        """The same for a table."""
        return Markup("<name table-{}>").format(id)

    def number(self, html: str) -> None:
        """Name the figures and tables in the order that they have on the page."""
        counts = Counter[str]()
        for kind, id in dict.fromkeys(NAME.findall(html)):
            counts[kind] += 1
            self._names[f"{kind}-{id}"] = f"{kind.title()}{numbers.NO_BREAK}{counts[kind]}"

    def resolve(self, html: str) -> str:
        """Fill in cross-references, which may point forward. Those to parts that are not shown vanish."""
        html = NAME.sub(lambda tag: self._names.get(f"{tag[1]}-{tag[2]}", ""), html)
        return LAYOUT_SPACE.sub(lambda found: found[1] or found[2] or "\n", REFERENCE.sub(self._links, html))

    def _links(self, tag: re.Match[str]) -> str:
        names = {id: self._names[id].split(numbers.NO_BREAK) for id in tag[2].split() if id in self._names}
        links = [f'<a href="#{id}">{self._names[id]}</a>' for id in names]
        if len(names) > 1 and len(kinds := {kind for kind, _ in names.values()}) == 1:
            in_turn = sorted(names.items(), key=lambda named: int(named[1][1]))
            links = [f'<a href="#{id}">{number}</a>' for id, (_, number) in in_turn]
            links[0] = f"{kinds.pop()}s{numbers.NO_BREAK}{links[0]}"
            if len(links) > 3:  # So many are only ever cited as an unbroken run.
                links = [f"{links[0]} to {links[-1]}"]
        joined = " and ".join(filter(None, (", ".join(links[:-1]), *links[-1:])))
        return f" ({joined})" if links and tag[1] == "see" else joined
