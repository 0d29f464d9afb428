"""Text whose columns are parted by runs of spaces."""

import re

# With two or more spaces between columns, a name may hold single ones.
FIELDS = {
    " ": re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+'),
    "  ": re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+(?: \S+)*'),
}


def fields(line: str, separator: str) -> list[str]:
    """One line's values."""
    found = FIELDS[separator].findall(line)
    return [field[1:-1] if len(field) > 1 and field[0] == field[-1] == '"' else field for field in found]


def with_tabs(text: str, heading: str, width: int, separator: str) -> tuple[str, bool]:
    """The same rows parted by tabs, and whether splitting at any white space would have given them."""
    pattern = FIELDS[separator]
    lines = re.split(r"\r\n?|\n", text)
    rows = [pattern.findall(line) for line in lines]
    spans = [found.span() for found in pattern.finditer(heading)][-width:]
    full = [line for line, row in zip(lines[:200], rows, strict=False) if len(row) == width]
    lined_up = len(spans) == width and all(_under_headings(line, spans, pattern) for line in full)
    simple = separator == " "
    for place, row in enumerate(rows):
        if 0 < len(row) < width:
            placed = _under_headings(lines[place], spans, pattern) if lined_up else None
            simple &= placed is None or placed[: len(row)] == row
            # Nothing shows which value is absent, so the row is made too long, to be refused unless it is a footnote.
            rows[place] = placed or [" ".join(row), *[""] * (width - 1), "(too few fields)" * (len(row) > 1)]
    return "\n".join(map("\t".join, rows)), simple


def _under_headings(line: str, spans: list[tuple[int, int]], pattern: re.Pattern[str]) -> list[str] | None:
    """The line's fields by the heading that each stands under, if each stands under just one."""
    row = [""] * len(spans)
    for found in pattern.finditer(line):
        above = [place for place, (start, end) in enumerate(spans) if found.start() < end and start < found.end()]
        if len(above) != 1 or row[above[0]]:
            return None
        row[above[0]] = found[0]
    return row
