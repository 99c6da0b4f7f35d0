"""Parses the numbers that a student types: decimals, fractions and square roots."""

import ast
import math
import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from svmdesk.analysis.alpha_verdict import TypedAlpha
from svmdesk.data.wording import counted, listed, quoted
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import parse_number

_TERM_LENGTH_LIMIT = 100
_MIN_DECIMAL_PLACES = 2  # 0.5 is read as 0.50, not as anything from 0.45 to 0.55
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)


def parse_term(text: str) -> float:
    """Parse a number such as 0.5, −10/3, 1/sqrt(2) or 3√2/4, or raise InputError."""
    if re.search(r"\d\s+\d+\s*/", text):  # without its space, 3 1/3 would be 31/3
        raise InputError(f"{quoted(text)} is a mixed number. Type one fraction, such as 10/3.")
    code = "".join(text.split()).lower().replace("−", "-")
    if not re.search(r"sqrt|[√(*·×]", code):
        return parse_number(text)
    code = re.sub("[·×]", "*", code).replace("√", "sqrt")
    code = re.sub(r"sqrt([\d.]+)", r"sqrt(\1)", code)
    if re.search(r"/[\d.]+sqrt", code):
        raise InputError(
            f"{quoted(text)} has two readings. Add brackets, as in 1/(2sqrt(2)) or (1/2)sqrt(2)."
        )
    code = re.sub(r"(?<=[\d)])(?=sqrt)", "*", code)
    try:
        value = (
            _evaluate(ast.parse(code, mode="eval").body)
            if len(code) < _TERM_LENGTH_LIMIT
            else math.nan
        )
    except (SyntaxError, ValueError, ArithmeticError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{quoted(text)} is not a number. Type one such as -2, 5/6 or 1/sqrt(2).")
    return parse_number(repr(value))  # to reject a value that is too large


def parse_weights(text: str, names: Sequence[str], what: str) -> Floats:
    """Parse one number for each feature. `what` names the vector in error messages."""
    terms = _split_terms(text)
    if len(terms) != len(names):
        wanted = f"{counted(len(names), 'number')}, for {listed(names[:4], len(names))}"
        raise InputError(f"{what} needs {wanted}, but has {len(terms)}.")
    return np.array([parse_term(term) for term in terms])


def parse_alpha(text: str, count: int, what: str) -> TypedAlpha:
    """Parse one α for each of `count` points, and estimate the rounding error of each."""
    terms = _split_terms(text)
    if len(terms) != count:
        raise InputError(
            f"{what} needs {counted(count, 'number')}, but has {len(terms)}. Give one for each "
            "point in turn, with 0 for a point that is no support vector."
        )
    values = np.array([parse_term(term) for term in terms])
    rounding = np.array([rounding_of(term) for term in terms])
    if not all(map(_DECIMAL.fullmatch, terms)):  # beside a fraction, whole numbers are exact too
        rounding[[term.isdecimal() for term in terms]] = 0
    if any(values):  # a 0 is as precise as the most precise other term
        rounding[values == 0] = rounding[values != 0].min()
    return TypedAlpha(values, rounding)


def rounding_of(term: str) -> float:
    """Half a unit of the last typed digit, or 0 for a fraction or a root.

    A number with one significant digit, or a whole number, does not show how precise it is, so it
    counts as having at least two decimal places.
    """
    if not _DECIMAL.fullmatch(term):
        return 0.0
    _, digits, exponent = Decimal(term).as_tuple()
    last_digit_power = int(exponent)
    if len(digits) == 1 or last_digit_power == 0:
        last_digit_power = min(last_digit_power, -_MIN_DECIMAL_PLACES)
    return 10.0 ** min(last_digit_power, 100) / 2  # 0e999 is a valid 0


def _split_terms(text: str) -> list[str]:
    """Split a vector at commas, semicolons or spaces, and drop the brackets around it."""
    inner = re.sub(r"[\[\]]", "", text).replace("−", "-").strip()
    inner = re.sub(r"\s*([/*·×])\s*", r"\1", inner)
    inner = re.sub(r"(?i)(sqrt|[√(])\s+|\s+(?=\))", r"\1", inner)
    if "," in inner:  # commas separate the terms, so “2 √2” is one term
        inner = re.sub(r"(?i)(?<=[\d)])\s+(?=sqrt|√)", "", inner)
    terms = inner.replace(",", ".").split(";") if ";" in inner else inner.replace(",", " ").split()
    return [bare for term in terms if (bare := _strip_unmatched_brackets(term.strip()))]


def _strip_unmatched_brackets(term: str) -> str:
    """Remove the whole vector's brackets, which its first and last terms still carry."""
    while term.startswith("(") and term.count("(") > term.count(")"):
        term = term[1:]
    while term.endswith(")") and term.count(")") > term.count("("):
        term = term[:-1]
    return term


def _evaluate(node: ast.expr) -> float:
    """Evaluate numbers, signs, *, / and sqrt. Anything else raises ValueError."""
    match node:
        case ast.Constant(int() | float() as constant):
            return float(constant)
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _evaluate(operand)
        case ast.BinOp(left, ast.Mult(), right):
            return _evaluate(left) * _evaluate(right)
        case ast.BinOp(left, ast.Div(), right):
            return _evaluate(left) / _evaluate(right)
        case ast.Call(ast.Name("sqrt"), [argument], []):
            return math.sqrt(_evaluate(argument))
    raise ValueError
