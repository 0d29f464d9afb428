"""The small language of `filter` and `[derive]`. Python parses it; nothing ever runs it."""

import ast
import re
import warnings
from dataclasses import dataclass

from slr_report.errors import ConfigError, quoted, suggestion

FUNCTIONS = ("log", "log10", "log2", "exp", "sqrt", "abs", "round", "floor", "ceiling", "year", "month", "missing")
TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"|(?P<word>[^\W\d]\w*)|(?P<symbol>&&?|\|\|?|!(?!=)|\^|\#|\s+)"
)
# What R and spreadsheet users type, in Python's spelling, which also gives each the precedence that they expect.
SYNONYMS = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "^": "**", "#": "?"}
KEYWORDS = {"and": "and", "or": "or", "not": "not", "in": "in", "true": "True", "false": "False"}
ALLOWED = (
    ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.BinOp, ast.Add, ast.Sub, ast.Mult,
    ast.Div, ast.Pow, ast.Mod, ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn,
    ast.Call, ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Load,
)  # fmt: skip
MAX_DEPTH = 100
LANGUAGE = (
    "It may use columns, numbers, 'text', + - * / ^, comparisons such as == and >=, and, or, not, in [...], "
    "and a few functions. Put backticks around a name with spaces or symbols: `Ad spend`."
)


@dataclass(frozen=True)
class Formula:
    key: str  # Where it stands in the config.
    text: str
    tree: ast.expr
    names: tuple[str, ...]

    def error(self, problem: str) -> ConfigError:
        return ConfigError(f"{self.key} = {quoted(self.text)}: {problem}")


def parse_formula(text: str, key: str) -> Formula:
    words: list[str] = []

    def respell(token: re.Match[str]) -> str:
        if token["text"]:
            return repr(token["text"][1:-1])
        if token["number"]:
            return f"{float(token['number'])!r} ".replace("inf", "1e999")
        if token["symbol"]:
            return f" {SYNONYMS.get(token['symbol'], '')} "
        if token["word"] and token["word"].lower() in KEYWORDS:
            return f" {KEYWORDS[token['word'].lower()]} "
        words.append(token["word"] or token["quoted"])
        return f" _{len(words) - 1} "

    formula = Formula(key, text, ast.Constant(None), ())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TOKEN.sub(respell, text).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise formula.error(f"this cannot be understood. {LANGUAGE}") from None
    names = _check(tree, words, formula, depth=0)
    return Formula(key, text, tree, tuple(dict.fromkeys(names)))


def _check(node: ast.AST, words: list[str], formula: Formula, depth: int) -> list[str]:
    """Refuse anything outside the language, restore the names, and return those of columns."""
    if depth > MAX_DEPTH:
        raise formula.error("this is nested too deeply. Split it into several derived columns.")
    if not isinstance(node, ALLOWED) or (
        isinstance(node, ast.Constant) and not isinstance(node.value, str | float | bool)
    ):
        raise formula.error(f"this is not allowed in a formula. {LANGUAGE}")
    if isinstance(node, ast.Name):
        node.id = words[int(node.id[1:])]
        return [node.id]
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        if not isinstance(node.func, ast.Name):
            raise formula.error(f"this is not allowed in a formula. {LANGUAGE}")
        name = node.func.id = words[int(node.func.id[1:])]
        if name not in FUNCTIONS:
            raise formula.error(f"there is no function {quoted(name)}. {suggestion(name, FUNCTIONS, 'functions')}")
        if len(node.args) != 1 and (name != "round" or len(node.args) != 2):
            raise formula.error(f"{name}() takes one value.")
        children.remove(node.func)
    return [name for child in children for name in _check(child, words, formula, depth + 1)]
