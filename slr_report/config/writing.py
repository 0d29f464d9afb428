"""Keys and values as TOML spells them."""

import json
import re
from collections.abc import Iterable


def toml_string(text: str) -> str:
    """Text in quotes."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(name: str) -> str:
    """A key, in quotes if it needs them."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_string(name)


def toml_list(texts: Iterable[str]) -> str:
    """A list of strings, as TOML and formulas both spell it."""
    return f"[{', '.join(map(toml_string, texts))}]"
