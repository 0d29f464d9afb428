"""The tags in which the templates write mathematics. They say what a thing is, and each format says how it looks.

Between them, a symbol is `<i>`, a subscript `<sub>`, and all else plain text.
"""

import re
from collections.abc import Mapping

TAGS = (
    "equation",  # On a line of its own.
    "term",  # A part that should not be broken across lines.
    "link",  # A word between two statements, with space around it.
    "fraction",  # Holds one `over` and one `under`.
    "over",
    "under",
    "root",
    "hat",  # Over one letter, as is `bar`.
    "bar",
    "wide-hat",  # Over words.
)
# Users' text reaches the page escaped, so it cannot spell one of these.
TAG = re.compile(rf"<(/?)m-({'|'.join(TAGS)})>")


def typeset(markup: str, spellings: Mapping[str, tuple[str, str]]) -> str:
    """Replace each tag with what opens or closes it in one format."""
    return TAG.sub(lambda tag: spellings[tag[2]][1 if tag[1] else 0], markup)
