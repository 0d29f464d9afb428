"""A checked formula, spelt in R or in pandas. Evaluation has already marked each node's kind."""

import ast
import json
import re
from itertools import pairwise

ARITHMETIC = {
    ast.Add: ("+", 5),
    ast.Sub: ("-", 5),
    ast.Mult: ("*", 6),
    ast.Div: ("/", 6),
    ast.Mod: ("%", 6),
    ast.Pow: ("**", 8),
}
COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
R_SYMBOLS = {"**": "^", "%": "%%"}
R_RESERVED = r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA\w*"
LOGIC, COMPARISON, NEGATION, ATOM = 1, 3, 7, 9
Code = tuple[str, int]  # With how tightly it binds.


def string(text: str) -> str:
    """A literal that R and Python read alike."""
    literal = json.dumps(text, ensure_ascii=False)
    return "".join(
        letter if letter.isprintable() or ord(letter) > 0xFFFF else f"\\u{ord(letter):04x}" for letter in literal
    )


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def r_name(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not re.fullmatch(R_RESERVED, name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


def _tighter(code: Code, than: int) -> str:
    return code[0] if code[1] > than else f"({code[0]})"


def _is_date(node: ast.expr) -> bool:
    return getattr(node, "kind", None) == "date"


def _has_missing(node: ast.expr) -> bool:
    return getattr(node, "has_missing", False)


def _pairs(node: ast.Compare) -> list[tuple[ast.expr, ast.cmpop, ast.expr]]:
    return [
        (left, op, right) for op, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
    ]


def in_r(node: ast.expr) -> Code:
    match node:
        case ast.Name(id=name):
            return r_name(name), ATOM
        case ast.Constant(value=str(text)):
            return (f'as.POSIXct({string(text)}, tz = "UTC")' if _is_date(node) else string(text)), ATOM
        case ast.Constant(value=bool(truth)):
            return str(truth).upper(), ATOM
        case ast.Constant(value=float(value)):
            return number(value), ATOM
        case ast.BoolOp(op=op, values=terms):
            return (" & " if isinstance(op, ast.And) else " | ").join(
                _tighter(in_r(term), LOGIC) for term in terms
            ), LOGIC
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return "!" + _tighter(in_r(operand), NEGATION), LOGIC + 1
        case ast.UnaryOp(op=op, operand=operand):
            return "-" * isinstance(op, ast.USub) + _tighter(in_r(operand), NEGATION), NEGATION
        case ast.BinOp(left=left, right=right) if _is_date(left):
            return f'as.numeric(difftime({in_r(left)[0]}, {in_r(right)[0]}, units = "days"))', ATOM
        case ast.BinOp(left=left, op=op, right=right):
            symbol, binding = ARITHMETIC[type(op)]
            first = _tighter(in_r(left), binding if symbol in ("**", "%") else binding - 1)
            return (
                f"{first} {R_SYMBOLS.get(symbol, symbol)} {_tighter(in_r(right), binding)}",
                binding,
            )
        case ast.Compare():
            parts = [_r_comparison(*pair) for pair in _pairs(node)]
            return " & ".join(parts), COMPARISON if len(parts) == 1 else LOGIC
        case ast.Call(func=ast.Name(id=name), args=arguments):
            inside = ", ".join(in_r(argument)[0] for argument in arguments)
            calls = {
                "missing": f"is.na({inside})",
                "year": f'as.numeric(format({inside}, "%Y"))',
                "month": f'as.numeric(format({inside}, "%m"))',
            }
            return calls.get(name, f"{name}({inside})"), ATOM
    raise AssertionError(node)


def _r_comparison(left: ast.expr, op: ast.cmpop, right: ast.expr) -> str:
    if not isinstance(right, ast.List | ast.Tuple):
        return f"{_tighter(in_r(left), COMPARISON)} {COMPARISONS[type(op)]} {_tighter(in_r(right), COMPARISON)}"
    value = _tighter(in_r(left), NEGATION)
    test = f"{value} %in% c({', '.join(in_r(item)[0] for item in right.elts)})"
    test = f"!({test})" if isinstance(op, ast.NotIn) else test
    return f"ifelse(is.na({value}), NA, {test})" if _has_missing(left) else test


def in_pandas(node: ast.expr, filtering: bool = False) -> Code:
    """While `filtering`, a comparison with a missing value may simply be false, as pandas makes it."""
    match node:
        case ast.Name(id=name):
            return f"data[{string(name)}]", ATOM
        case ast.Constant(value=str(text)):
            return (f"pd.Timestamp({string(text)})" if _is_date(node) else string(text)), ATOM
        case ast.Constant(value=bool() | float() as value):
            return (str(value) if isinstance(value, bool) else number(value)), ATOM
        case ast.BoolOp(op=op, values=terms):
            return (" & " if isinstance(op, ast.And) else " | ").join(
                _tighter(in_pandas(term, filtering), 6) for term in terms
            ), LOGIC
        case ast.UnaryOp(op=op, operand=operand):
            symbol = {ast.Not: "~", ast.USub: "-"}.get(type(op), "")
            return symbol + _tighter(
                in_pandas(operand) if symbol == "~" else _pandas_number(operand), NEGATION
            ), NEGATION
        case ast.BinOp(left=left, right=right) if _is_date(left):
            return f"({in_pandas(left)[0]} - {in_pandas(right)[0]}) / pd.Timedelta(days=1)", 6
        case ast.BinOp(left=left, op=op, right=right):
            symbol, binding = ARITHMETIC[type(op)]
            first = _tighter(_pandas_number(left), binding if symbol == "**" else binding - 1)
            second = _tighter(_pandas_number(right), binding)
            # NumPy will not raise whole numbers to a negative whole power.
            return f"{first} {symbol} {f'(1.0 * {second})' if symbol == '**' and '-' in second else second}", binding
        case ast.Compare():
            parts = [_pandas_comparison(*pair, filtering) for pair in _pairs(node)]
            return parts[0] if len(parts) == 1 else (" & ".join(_tighter(part, 6) for part in parts), LOGIC)
        case ast.Call(func=ast.Name(id=name), args=arguments):
            subject = _tighter(in_pandas(arguments[0]), ATOM - 1)
            methods = {"missing": f"{subject}.isna()", "year": f"{subject}.dt.year", "month": f"{subject}.dt.month"}
            inside = ", ".join(_pandas_number(argument)[0] for argument in arguments)
            return methods.get(name, f"np.{'ceil' if name == 'ceiling' else name}({inside})"), ATOM
    raise AssertionError(node)


def _pandas_number(node: ast.expr) -> Code:
    if getattr(node, "kind", None) == "boolean" and not isinstance(node, ast.Constant):
        return f"{_tighter(in_pandas(node), ATOM - 1)}.astype(float)", ATOM
    return in_pandas(node)


def _pandas_comparison(left: ast.expr, op: ast.cmpop, right: ast.expr, filtering: bool) -> Code:
    if isinstance(right, ast.List | ast.Tuple):
        items = ", ".join(in_pandas(item)[0] for item in right.elts)
        code = f"{'~' * isinstance(op, ast.NotIn)}{_tighter(in_pandas(left), ATOM - 1)}.isin([{items}])", NEGATION
    else:
        code = (
            f"{_tighter(in_pandas(left), COMPARISON)} {COMPARISONS[type(op)]} {_tighter(in_pandas(right), COMPARISON)}",
            COMPARISON,
        )
    gaps = " | ".join(f"{_tighter(in_pandas(side), ATOM - 1)}.isna()" for side in (left, right) if _has_missing(side))
    if not gaps or (filtering and not isinstance(op, ast.NotEq | ast.NotIn)):
        return code
    return f'({code[0]}).astype("boolean").mask({gaps})', ATOM
