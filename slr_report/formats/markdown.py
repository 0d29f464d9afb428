"""Markdown for GitHub and Quarto, with its figures in a folder beside it."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import Tag
from markdownify import ATX, BACKSLASH, MarkdownConverter

from slr_report.formats import markup
from slr_report.formats.mathematics import INLINE_TAGS, Formula, formula_of, in_plain_text, lines_of
from slr_report.formats.publication import Publication
from slr_report.formats.tex import can_set, tex

# What either reader gives a meaning to, anywhere and at the start of a line.
SPECIAL = re.compile(r"[\\`*_\[\]{}$~^|#@]|<(?=\S)|&(?=\S)|(?<=-)-|:(?=[\w+-]+:|//)")
OPENS_A_BLOCK = re.compile(r"^(?:\(?(?:\d{1,9}|[A-Za-z]|[ivxIVX]+)(?=[.)] )|(?=[-+>=:%]))")
BLANK = r"\_" * 12


def write_beside(publication: Publication, path: Path) -> dict[Path, bytes]:
    """The text and its images, by their paths."""
    folder, body = f"{path.stem}_figures", markup.parse(publication.page.markup)
    images, files = publication.images("svg"), {}
    for image in body.find_all("img"):
        if (name := markup.asset_of(image)) in images:
            image["src"], files[path.parent / folder / name] = quote(f"{folder}/{name}"), images[name]
    _join_subscripts(body)
    text = Converter(heading_style=ATX, newline_style=BACKSLASH, bullets="-", autolinks=False).convert_soup(body)
    text = text.strip().replace("{{<", "{\u200b{<")  # Quarto would run a shortcode even inside code.
    return files | {path: f"{text}\n".encode()}


def _join_subscripts(body: Tag) -> None:
    """A symbol with a subscript becomes mathematics, since Quarto keeps HTML's tags only when it makes HTML."""
    for index in body.find_all("sub"):
        if isinstance(base := index.previous_sibling, Tag) and not index.find_parent(["m-equation", "m-inline"]):
            base.wrap(Tag(name="m-inline")).append(index)
    for part in body.find_all(INLINE_TAGS):
        if not part.find_parent(["m-equation", "m-inline"]):
            part.wrap(Tag(name="m-inline"))


class Converter(MarkdownConverter):
    """markdownify calls `convert_NAME` with each element, its converted contents, and the names of those around it."""

    def escape(self, text: str, parent_tags: Any = ()) -> str:
        """Users' text stays text."""
        return SPECIAL.sub(r"\\\g<0>", text)

    def convert_p(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A paragraph that cannot pass for a list or a heading."""
        text = OPENS_A_BLOCK.sub(r"\g<0>\\", re.sub(" +", " ", text.strip(" \n")))
        quoted = "> " if {"caveat", "guide"} & set(markup.classes_of(el)) else ""
        return f"\n\n{quoted}{text}\n\n" if text else ""

    def convert_div(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Notes and alerts stand apart, and a question leaves a rule for its answer."""
        if {"note", "alert"} & set(classes := markup.classes_of(el)):
            return self.convert_blockquote(el, text, parent_tags)  # type: ignore[attr-defined]
        return f"\n\n{BLANK * 3}\n\n" if "lines" in classes else f"\n\n{text.strip()}\n\n"

    def convert_span(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A verdict, a blank to fill in, or mere text."""
        if "badge" in (classes := markup.classes_of(el)):
            return f"· {text}" if el.find_parent(markup.HEADINGS) else f"**{text}**"
        return text or BLANK * ("rule" in classes)

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A figure or a table has no anchor that both readers know."""
        return text if str(el.get("href", "#")).startswith("#") else super().convert_a(el, text, parent_tags)  # type: ignore[misc]

    def convert_nav(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Both readers make their own contents."""
        return ""

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        """The line break keeps Quarto from making a second caption of the alt text."""
        image = f"![{self.escape(str(el.get('alt', '')))}]({el.get('src', '')})"
        return f"{image}\\\n" if el.find_next_sibling("figcaption") else f"{image}\u00a0"

    def convert_figure(self, el: Tag, text: str, parent_tags: Any) -> str:
        """An image and its caption, as one paragraph."""
        return "\n\n" + re.sub(r" *\n *", "\n", text.strip()) + "\n\n"

    def convert_figcaption(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Only its text."""
        return re.sub(" +", " ", text.strip())

    def convert_summary(self, el: Tag, text: str, parent_tags: Any) -> str:
        """The name over a script."""
        return f"\n\n**{text.strip()}**\n\n"

    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        """In a fence longer than any that the code holds."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", el.text))])
        return f"\n\n{fence}{''.join(markup.classes_of(el)[:1])}\n{el.text.strip()}\n{fence}\n\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A bar inside code would still end the cell."""
        text = re.sub(r"(?<!\\)\|", r"\\|", re.sub(r"[ \n]+", " ", text).strip(" "))
        return f" {text} " + "|" * markup.span_of(el)

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Numbers are set to the right. A table with no headings, which Markdown lacks, gets blank ones."""
        table = el.find_parent("table")
        if not table or table.find("tr") is not el:
            return f"|{text}\n"
        cells = [cell for cell in markup.children_of(el) for _ in range(markup.span_of(cell))]
        widths = [
            max(len(word.text.strip()) for word in column)
            for column in zip(*(row for row in markup.rows_of(table) if len(row) == len(cells)), strict=True)
        ] or [0] * len(cells)
        # Quarto shares out a wide table's columns by the lengths of these rules.
        rules = (
            "-" * min(width + 3, 50) + ":" * ("n" in markup.classes_of(cell))
            for cell, width in zip(cells, widths, strict=True)
        )
        rule = f"|{'|'.join(rules)}|\n"
        return f"|{' |' * len(cells)}\n{rule}|{text}\n" if el.find("td") else f"|{text}\n{rule}"

    def convert_caption(self, el: Tag, text: str, parent_tags: Any) -> str:
        """A paragraph above the table."""
        return re.sub(" +", " ", text.strip()).replace("\n ", "\n") + "\n\n"

    def convert_m_equation(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Each of its lines."""
        return "".join(f"\n\n{self._set(line, '$$' + chr(10))}\n\n" for line in lines_of(el))

    def convert_m_inline(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Mathematics within a sentence."""
        return self._set(formula_of(el), "$")

    def _set(self, formula: Formula, mark: str) -> str:
        return mark + tex(formula) + mark[::-1] if can_set(formula) else self.escape(in_plain_text(formula))
