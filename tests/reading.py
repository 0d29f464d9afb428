"""A page as its reader meets it: a line for each paragraph, heading, table row and figure."""

import re
from html.parser import HTMLParser

BLOCKS = {"p", "h1", "h2", "h3", "li", "tr", "caption", "figcaption", "title", "summary"}
UNREAD = {"style", "pre"}  # The scripts are run by tests of their own.
MARKS = {"h1": "# ", "h2": "## ", "h3": "### ", "li": "- ", "title": "Tab: "}
# What a fraction's bar, a root or a hat would otherwise lose in plain text.
BRACKETS = {"fraction": "[]", "root": "[]", "wide-hat": "[]", "hat": " ^", "bar": " ¯", "badge": "<>"}


class Reader(HTMLParser):
    def __init__(self, charts):
        super().__init__()
        self.charts, self.sections, self.open, self.text = charts, {"top": []}, [], ""
        self.lines = self.sections["top"]

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "section":
            self.lines = self.sections.setdefault(attributes["id"], [])
        if tag == "img":
            self.lines.append(f"[Image: {attributes['alt']}]")
            self.describe_chart(attributes["src"].removeprefix("asset:").removesuffix(".svg"))
        if tag in ("img", "meta", "link", "wbr"):
            return
        in_svg = any(name == "svg" for name, _ in self.open)
        before, after = BRACKETS.get((attributes.get("class") or "").split(" ")[0], "  ")
        self.text += {"sub": "_", "td": " | ", "th": " | "}.get(
            tag, "" if in_svg else MARKS.get(tag, "")
        ) + before.strip()
        self.open.append((tag, " " if in_svg else after.strip()))

    def handle_endtag(self, tag):
        if self.open and self.open[-1][0] == tag:
            self.text += self.open.pop()[1]
        if tag in BLOCKS and not any(name == "svg" for name, _ in self.open):
            self.lines += filter(None, [" ".join(self.text.split())])
            self.text = ""

    def handle_data(self, data):
        self.text += "" if any(name in UNREAD for name, _ in self.open) else data

    def describe_chart(self, name):
        if chart := self.charts.get(name):
            axes = [axis.label for axis in (chart.x, chart.y, chart.top) if axis]
            marks = [getattr(layer, "legend", None) for layer in chart.layers] + [label.text for label in chart.labels]
            self.lines.append(f"[Drawn: {'; '.join(filter(None, [*axes, *marks]))}]")


def read(page, sections=None, charts=None):
    """`sections` are ids, with "top" for what comes before the first."""
    page = re.sub(r"(?s)(Made with).*?(</p>)", r"\1 these versions.\2", page)
    reader = Reader(charts or {})
    reader.feed(re.sub(r"\b[0-9a-f]{64}\b", "CHECKSUM", page))
    return "\n\n".join("\n".join(reader.sections[name]) for name in sections or reader.sections) + "\n"
