"""A number as a student writes it: 2.5, 2,5, −11/3, 1,000 or 1/√5."""

import ast
import math
import operator
import re
from dataclasses import dataclass

# With a comma that may mark either thousands or decimals.
EITHER = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")
LARGEST = 1e150  # its square is still a float

_SIGNS = str.maketrans("−–—‐×·÷⁄[]", "----**//()") | str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3"}
)
_GROUPED = r"(?<![\d.,])[1-9]\d{0,2}"
_THOUSANDS = re.compile(
    rf"{_GROUPED}(?:(?:[\s']\d{{3}})+(?![\d/])|(?:,\d{{3}})+(?=\.)|(?:\.\d{{3}})+(?=,)"
    r"|(?:,\d{3}){2,}(?!\d)|(?:\.\d{3}){2,}(?!\d))"
)
_SPELLINGS = {
    r"(?<![\d.])0+(?=\d)": "",
    r"(?<![\d./])(\d+)\s+(\d+/\d+)": r"(\1+\2)",
    r"([\d.]+)\^(?:0?\.5(?!\d)|\(1/2\))": r"√\1",
    r"(?:√|sqrt)\s*([\d.]+)": r"sqrt(\1)",
    "√": "sqrt",
    r"/\s*([\d.]+)\s*(sqrt\([\d.]+\))": r"/(\1*\2)",
    r"([\d)])\s*sqrt": r"\1*sqrt",
}
_ARITHMETIC = re.compile(r"(?:[-+*/()\d.\se]|sqrt){1,99}")
# A date, a range and an accountant's negative can be worked out, but are not meant to be.
_LOOKALIKE = re.compile(r"\d+([-/])\d+\1\d+|[\d.]+\s*-\s*[\d.]+|\([\d.]+\)")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Written:
    value: float
    unit: float  # of its last digit, which may be rounded. A fraction or a root is exact


def read(text: str, decimal_comma: bool) -> Written | None:
    """None if it is not a number. `decimal_comma` settles whether 1,000 is one or a thousand."""
    text = text.translate(_SIGNS).lower().strip(" =≈")
    text = _THOUSANDS.sub(_digits, text if decimal_comma else EITHER.sub(_digits, text))
    text = text.replace(",", ".")
    for spelling, meant in _SPELLINGS.items():
        text = re.sub(spelling, meant, text)
    if not _ARITHMETIC.fullmatch(text) or _LOOKALIKE.fullmatch(text):
        return None
    try:
        value = _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    return Written(value, _unit(text)) if abs(value) < LARGEST else None


def _digits(match: re.Match[str]) -> str:
    return re.sub(r"\D", "", match[0])


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, inner):
            return _value(inner) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
            return float(_OPERATORS[type(operation)](_value(left), _value(right)))
        case ast.Call(ast.Name("sqrt"), [inner], []):
            return math.sqrt(_value(inner))
    raise ValueError


def _unit(text: str) -> float:
    """1200 may have two digits, but 20 does not have only one."""
    if not (plain := re.fullmatch(r"[-+]?\s*(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,2}))?", text)):
        return 0
    whole, decimals, power = plain.groups("")
    zeros = max(0, len(whole) - max(2, len(whole.rstrip("0"))))
    return 10.0 ** ((-len(decimals) or zeros) + int(power or 0))
