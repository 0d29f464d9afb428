"""Names and values as R and Python spell them."""

import json
import re

R_RESERVED = r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA\w*"


def string(text: str) -> str:
    """A literal that R and Python read alike."""
    literal = json.dumps(text, ensure_ascii=False)
    return "".join(
        letter if letter.isprintable() or ord(letter) > 0xFFFF else f"\\u{ord(letter):04x}" for letter in literal
    )


def number(value: float) -> str:
    """A number, without a needless decimal point."""
    return repr(float(value)).removesuffix(".0")


def r_name(name: str) -> str:
    """A column's name, in backticks if R needs them."""
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not re.fullmatch(R_RESERVED, name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
