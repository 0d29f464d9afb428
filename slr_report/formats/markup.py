"""The rendered page as a tree, for the formats that are not HTML."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Comment, Tag

from slr_report.formats.mathematics import formula_of, in_plain_text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Blocks that hold text, and those that hold other blocks. Anything else runs within a line.
LEAVES = (*HEADINGS, "p", "pre", "table", "figure", "ul", "ol", "nav", "summary", "dt", "hr", "m-equation")
CONTAINERS = ("header", "main", "footer", "section", "article", "aside", "div", "details", "blockquote", "dl", "dd")


def parse(markup: str) -> Tag:
    """The page's body, with the white space that a browser would show."""
    soup = BeautifulSoup(markup, "lxml")
    body = soup.body
    assert body
    for unread in body.find_all(["style", "script", "svg"]):
        unread.decompose()
    for hint in body.find_all("wbr"):
        hint.unwrap()
    for comment in body.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    body.smooth()
    for text in body.find_all(string=True):
        if not text.strip(" \n") and any(map(_is_block, (text.previous_sibling, text.next_sibling))):
            text.extract()
        elif "\n" in text and not text.find_parent("pre"):
            text.replace_with(re.sub(r"[ \t]*\n[ \t\n]*", " ", text))
    for figures in body.find_all("ul", class_="key-figures"):
        figures.replace_with(_as_table(figures, soup))
    return body


def classes_of(tag: Tag) -> list[str]:
    """An element's classes."""
    return list(tag.get_attribute_list("class"))


def children_of(tag: Tag) -> list[Tag]:
    """The elements directly inside one."""
    return [child for child in tag.children if isinstance(child, Tag)]


def blocks_in(container: Tag) -> Iterator[Tag]:
    """Each leaf or container directly inside. Text that stands loose among them is made a paragraph."""
    loose = Tag(name="p")
    for child in [*container.children, None]:
        if child is not None and not _is_block(child):
            loose.append(child.__copy__())
            continue
        if loose.text.strip() or loose.find("img"):
            yield loose
        loose = Tag(name="p")
        if isinstance(child, Tag):
            yield child


def leaves_in(container: Tag) -> Iterator[Tag]:
    """The same at any depth, without the containers."""
    for block in blocks_in(container):
        yield from leaves_in(block) if block.name in CONTAINERS else [block]


def rows_of(table: Tag) -> list[list[Tag]]:
    """A table's cells, headings first."""
    return [list(row.find_all(["th", "td"], recursive=False)) for row in table.find_all("tr")]


def text_of(tag: Tag) -> str:
    """What an element says, on one line, with any mathematics as one would type it."""
    if tag.name.startswith("m-"):
        return in_plain_text(formula_of(tag))
    parts = (
        text_of(child) if isinstance(child, Tag) and child.name.startswith("m-") else child.text
        for child in tag.children
    )
    return re.sub(" +", " ", "".join(parts)).strip(" ")


def span_of(cell: Tag) -> int:
    """How many columns a cell takes."""
    span = str(cell.get("colspan", ""))
    return min(max(int(span), 1), 60) if span.isdecimal() else 1


def asset_of(image: Tag) -> str | None:
    """The name of an image among the publication's."""
    source = str(image.get("src", ""))
    return source.removeprefix("asset:") if source.startswith("asset:") else None


def _is_block(node: object) -> bool:
    return isinstance(node, Tag) and node.name in (*LEAVES, *CONTAINERS)


def _as_table(figures: Tag, soup: BeautifulSoup) -> Tag:
    """A column for each key figure: what it is, the figure in bold, and a remark."""
    table = soup.new_tag("table", attrs={"class": "key-figures"})
    rows = [soup.new_tag("tr") for _ in range(3)]
    table.extend(rows)
    for figure in figures.find_all("li"):
        cells, place = [soup.new_tag(name) for name in ("th", "td", "td")], 0
        for part in list(figure.children):
            is_figure = isinstance(part, Tag) and part.name == "b"
            cells[1 if is_figure else place].append(part)
            place = 2 if is_figure else place
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    return table
