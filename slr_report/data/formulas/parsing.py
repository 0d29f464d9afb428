"""From a formula's text to its syntax. Python's parser reads it, and only the language's own forms are kept."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from slr_report.data.formulas.operations import FUNCTIONS
from slr_report.data.formulas.tree import Call, Constant, Formula, Name, Syntax, formula_error
from slr_report.errors import quoted, suggestion

TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"|(?P<word>[^\W\d]\w*)|(?P<symbol>&&?|\|\|?|!(?!=)|\^|\#|\s+)"
)
# What R and spreadsheet users type, in Python's spelling, which also gives each the precedence that they expect.
SYNONYMS = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "^": "**", "#": "?"}
KEYWORDS = {"and": "and", "or": "or", "not": "not", "in": "in", "true": "True", "false": "False"}
OPERATORS: dict[type, str] = {
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.UAdd: "+", ast.USub: "-", ast.Add: "+", ast.Sub: "-",
    ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "^", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<",
    ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
MAX_DEPTH = 100
LANGUAGE = (
    "It may use columns, numbers, 'text', + - * / ^, comparisons such as == and >=, and, or, not, in [...], "
    "and a few functions. Put backticks around a name with spaces or symbols: `Ad spend`."
)


def parse_formula(text: str, key: str) -> Formula:
    """`key` is the formula's place in the config, for messages."""
    parser = _Parser(key, text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TOKEN.sub(parser.respell, text).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise formula_error(key, text, f"this cannot be understood. {LANGUAGE}") from None
    syntax = parser.convert(tree, depth=0)
    return Formula(key, text, syntax, tuple(dict.fromkeys(parser.columns)))


@dataclass
class _Parser:
    key: str
    text: str
    words: list[str] = field(default_factory=list)  # Python sees each only as _0, _1 and so on.
    columns: list[str] = field(default_factory=list)

    def respell(self, token: re.Match[str]) -> str:
        if token["text"]:
            return repr(token["text"][1:-1])
        if token["number"]:
            return f"{float(token['number'])!r} ".replace("inf", "1e999")
        if token["symbol"]:
            return f" {SYNONYMS.get(token['symbol'], '')} "
        if token["word"] and token["word"].lower() in KEYWORDS:
            return f" {KEYWORDS[token['word'].lower()]} "
        self.words.append(token["word"] or token["quoted"])
        return f" _{len(self.words) - 1} "

    def convert(self, node: ast.expr, depth: int) -> Syntax:
        if depth > MAX_DEPTH:
            raise self._error("this is nested too deeply. Split it into several derived columns.")
        match node:
            case ast.Name(id=word):
                self.columns.append(self._word(word))
                return Name(self.columns[-1])
            case ast.Constant(value=str() | float() | bool() as value):
                return Constant(value)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
                return self._call(OPERATORS[type(op)], [operand], depth)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return self._call(OPERATORS[type(op)], [left, right], depth)
            case ast.BoolOp(op=op, values=terms):
                return _joined(OPERATORS[type(op)], [self.convert(term, depth + 1) for term in terms])
            case ast.Compare(left=left, ops=ops, comparators=others):
                pairs = zip(ops, pairwise([left, *others]), strict=True)
                return _joined("and", [self._comparison(op, *sides, depth) for op, sides in pairs])
            case ast.Call(func=ast.Name(id=word), args=arguments, keywords=[]):
                return self._function(self._word(word), arguments, depth)
            case ast.List() | ast.Tuple():
                raise self._error("a list belongs after in, as in team in ['A', 'B'].")
        raise self._error(f"this is not allowed in a formula. {LANGUAGE}")

    def _comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr, depth: int) -> Syntax:
        if type(op) in OPERATORS:
            return self._call(OPERATORS[type(op)], [left, right], depth)
        if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
            raise self._error("in needs a list, as in team in ['A', 'B'].")
        found = self._call("in", [left, *right.elts], depth)
        return found if isinstance(op, ast.In) else Call("not", (found,))

    def _function(self, name: str, arguments: list[ast.expr], depth: int) -> Syntax:
        if name not in FUNCTIONS:
            raise self._error(f"there is no function {quoted(name)}. {suggestion(name, FUNCTIONS, 'functions')}")
        if len(arguments) != 1 and (name != "round" or len(arguments) != 2):
            raise self._error(f"{name}() takes one value.")
        return self._call(name, arguments, depth)

    def _call(self, name: str, arguments: list[ast.expr], depth: int) -> Call:
        return Call(name, tuple(self.convert(argument, depth + 1) for argument in arguments))

    def _word(self, placeholder: str) -> str:
        return self.words[int(placeholder.removeprefix("_"))]

    def _error(self, problem: str) -> Exception:
        return formula_error(self.key, self.text, problem)


def _joined(name: str, terms: list[Syntax]) -> Syntax:
    return reduce(lambda left, right: Call(name, (left, right)), terms)
