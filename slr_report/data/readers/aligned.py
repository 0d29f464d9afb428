"""Text whose columns are parted by runs of spaces."""

import re
from itertools import pairwise

# With two or more spaces between columns, a name may hold single ones.
FIELDS = {
    " ": re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+'),
    "  ": re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+(?: \S+)*'),
}
ROWS_LINED_UP = 1000


def fields(line: str, separator: str) -> list[str]:
    """One line's values."""
    found = FIELDS[separator].findall(line)
    return [field[1:-1] if len(field) > 1 and field[0] == field[-1] == '"' else field for field in found]


def lacks_first_heading(lines: list[str]) -> bool:
    """As R prints a table whose row names hold spaces."""
    rows = [line.rstrip() for line in lines if line.strip()]
    is_block = len(rows) > 2 and lines[0].startswith(" " * 5) and len(set(map(len, rows))) == 1
    return is_block and all(row[0] != " " for row in rows[1:]) and len({len(row.split()) for row in rows[1:]}) > 1


def with_tabs(text: str, heading: str, width: int, separator: str) -> tuple[str, bool]:
    """The same rows parted by tabs, and whether splitting at any white space would have given them."""
    pattern = FIELDS[separator]
    lines = re.split(r"\r\n?|\n", text)
    rows = [pattern.findall(line) for line in lines]
    spans = [found.span() for found in pattern.finditer(heading)][-width:]
    full = [line for line, row in zip(lines[:200], rows, strict=False) if len(row) == width]
    lined_up = len(spans) == width and all(_under_headings(line, spans, pattern) for line in full)
    simple = separator == " "
    too_long = any(len(row) > width for row in rows) and len(spans) == width
    edges = _gutters([heading, *lines[:ROWS_LINED_UP]], spans) if too_long else None
    for place, row in enumerate(rows):
        if edges and len(row) > width and (cut := _cut(lines[place], edges)):
            rows[place], simple = cut, False
        elif 0 < len(row) < width:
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


def _gutters(lines: list[str], spans: list[tuple[int, int]]) -> list[int] | None:
    """Between each two headings, a place that is blank on every line: the start of the widest such run."""
    edges, full = [], [line for line in lines if len(line.split()) >= len(spans)]
    for (_, end), (start, _) in pairwise(spans):
        blank = "".join("x" if any(line[at : at + 1].strip() for line in full) else " " for at in range(end, start))
        if not (runs := list(re.finditer(" +", blank))):
            return None
        edges.append(end + max(runs, key=lambda run: len(run[0])).start())
    return edges


def _cut(line: str, edges: list[int]) -> list[str] | None:
    """The line's fields between the gutters, unless it runs across one, or two numbers share a field."""
    cells = [line[start:end].strip() for start, end in pairwise([0, *edges, len(line)])]
    crosses = any(line[edge : edge + 1].strip() for edge in edges)
    return None if crosses or any(re.fullmatch(r"[-+\d.]+ +[-+\d. ]+", cell) for cell in cells) else cells
