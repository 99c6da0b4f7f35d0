"""Parses a cell's text as a number, a missing value or plain text."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

LABEL_NAMES = frozenset({"label", "class", "target", "outcome"})

UNIT = re.compile(r"[kcmµn]?(?:m|g|s|l|V|Hz|Pa)[²³]?|°[CF]?|%|[$€£]|years?|min|h|lbs?|ft")

UNCALCULATED = "(uncalculated formula)"  # the text of a workbook's formula without a saved value

MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", UNCALCULATED}
    | {sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞")}
    | {"#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_PLAIN_SIGNS = str.maketrans("−–‐‑’\u00a0\u202f\u2009", "----'   ", "\u200b\u200e\u200f\ufeff")
_PLAIN_SIGNS |= {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # full-width forms
_MAX_NUMBER_LENGTH = 400
_MOST_MIXED_TEXTS = 20
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]+)?")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢]|(?:USD|EUR|GBP|CHF|kr\.?|zł)(?= |$))"
_DECORATED = re.compile(
    rf"(?P<sign>[-+]?) *(?:{_CURRENCY} *(?P<inner_sign>[-+]?) *)?"
    r"(?P<digits>[0-9.,][0-9.,' ]*?)(?P<exponent>[eE][-+]?[0-9]{1,4})?"
    rf"(?: *(?:(?P<percent>%)|{_CURRENCY}))?"
)
_START_OF_WORD = re.compile(rf"(?!{_CURRENCY})[A-Za-z]")
_CURRENCY_SIGN = re.compile(_CURRENCY)
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *[-—]|[-—] *{_CURRENCY}")
_ACCOUNTING_NEGATIVE = re.compile(rf"({_CURRENCY} *)?\((.*)\)")
_MEASURE = re.compile(
    rf"(?:([<≤>≥])=?\s*)?([-+−]?[\d.,]+(?:[eE][-+]?\d+)?)"
    rf"(?:\s*({UNIT.pattern})|\s+([^\W\d][^\d\s]{{0,11}}))?"
)
LIMIT_SIGNS = {"<": "<", "≤": "<", ">": ">", "≥": ">"}


class Measure(NamedTuple):
    """The parts of a text such as <0.5 mg."""

    limit: str  # "<", ">" or nothing
    digits: str
    unit: str


def _digits_pattern(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}([{group}' ])\d{{3}}(?:\1\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:\d+|{thousands}|{lakhs})(?:[{decimal}]\d+)?|[{decimal}]\d+|\d+\.")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


def is_missing(text: str) -> bool:
    """Whether the cell is empty or holds one of the usual words for no value."""
    return text.strip().casefold() in MISSING


def are_missing(texts: Iterable[str]) -> Iterator[bool]:
    """`is_missing` for each text, but several times as fast."""
    return map(MISSING.__contains__, map(str.casefold, map(str.strip, texts)))


def read_number(text: str, decimal: str) -> float | None:
    """The finite number that the text spells with this decimal mark, or None."""
    if decimal == "." and _PLAIN_NUMBER.fullmatch(text):
        return float(text)
    if not text.isascii():
        text = text.translate(_PLAIN_SIGNS)
    if _START_OF_WORD.match(text):
        return None
    text = text.strip()
    if "\t" in text and _CURRENCY_SIGN.search(text):
        text = text.replace("\t", " ")  # the accounting format pads between sign and digits
    if len(text) > _MAX_NUMBER_LENGTH:
        return None
    if _ACCOUNTING_ZERO.fullmatch(text):
        return 0.0
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = "-" + "".join(negative.groups(""))
    elif text.endswith("-"):
        text = "-" + text[:-1]
    match = _DECORATED.fullmatch(text)
    if match is None or not _DIGITS[decimal].fullmatch(match["digits"]):
        return None
    sign = match["sign"] + (match["inner_sign"] or "")
    if len(sign) > 1:
        return None
    # Shifting the exponent gives the nearest double, which dividing by 100 does not.
    exponent = int(match["exponent"][1:]) if match["exponent"] else 0
    if match["percent"]:
        exponent -= 2
    number = float(f"{sign}{match['digits'].translate(_TO_PLAIN[decimal])}e{exponent}")
    return number if math.isfinite(number) else None


def any_number(text: str) -> float | None:
    """The number that the text spells with a decimal point, or else with a decimal comma."""
    number = read_number(text, ".")
    return read_number(text, ",") if number is None else number


def is_number(text: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(text)) or any_number(text) is not None


def split_measure(text: str) -> Measure | None:
    match = _MEASURE.fullmatch(text.strip())
    if match is None or any_number(match[2]) is None:
        return None
    return Measure(LIMIT_SIGNS.get(match[1], ""), match[2], match[3] or match[4] or "")


def is_limit(text: str) -> bool:
    """Whether the text is a detection limit, such as <0.5."""
    measure = split_measure(text)
    return measure is not None and bool(measure.limit)


def has_leading_zero(text: str) -> bool:
    """Whether the text is a whole number such as 007."""
    return text[:1] == "0" and len(text) > 1 and text.isdecimal()


def with_unlike_units(texts: Collection[str]) -> list[str]:
    """The percentages and sums of money, if a few texts hold both, as 10% and $5 do."""
    if len(texts) > _MOST_MIXED_TEXTS:  # then the odd ones are likelier to be slips
        return []
    shares = [text for text in texts if "%" in text and is_number(text)]
    sums = [text for text in texts if shares and _CURRENCY_SIGN.search(text) and is_number(text)]
    return shares + sums if sums else []


def is_comment(first_cell: str) -> bool:
    """Whether a row with this first cell is a comment. An error value such as #N/A is not."""
    return first_cell.lstrip().startswith("#") and not is_missing(first_cell)


def likelier_decimal_mark(cells: Collection[str], usual: str) -> str:
    """The decimal mark under which more cells parse as numbers; `usual` in a tie."""
    marks = usual, "," if usual == "." else "."
    return max(marks, key=lambda mark: sum(read_number(cell, mark) is not None for cell in cells))


def escape_formula(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would take it for a formula."""
    stripped = text.strip()
    is_formula = len(stripped) > 1 and stripped[0] in "=+-@" and not is_number(stripped)
    return "'" + text if is_formula else text
