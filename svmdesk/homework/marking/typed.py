"""Reads one student's answers from the text of their cells."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from svmdesk.analysis.alpha_verdict import TypedAlpha
from svmdesk.analysis.analysis import Analysis
from svmdesk.data.spelling import read_number
from svmdesk.data.wording import quoted
from svmdesk.homework.sheets.class_nouns import shape_nouns
from svmdesk.model.errors import InputError
from svmdesk.phrasing.typed_answer import parse_alpha, parse_term, rounding_of

_LARGEST = 1e100
_BLANK = re.compile(r"[-–—?.\s]*|n/?a", re.IGNORECASE)
_NAME_IN_FRONT = re.compile(r"^'?\s*(?:[^\W\d]\w{0,15}\s*)?[=≈]\s*|^'")  # as in “w1 = 0.5”
_DASHES = str.maketrans("–‐‑−⁄", "----/")
_POINT_NUMBERS = re.compile(r"(?:points?|and|[\dxp#\s,;.&/()\[\]{}-])+", re.IGNORECASE)


@dataclass
class TypedAnswers:
    """The answers that could be read. Any other is in `unreadable`, or was left blank."""

    numbers: dict[str, float] = field(default_factory=dict)  # w1, w2, b and margin
    rounding: dict[str, float] = field(default_factory=dict)  # of each of those, by its digits
    alpha: TypedAlpha | None = None
    support_vectors: frozenset[int] | None = None  # indices
    new_class: int | None = None
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, by answer


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def read_answers(cells: Mapping[str, str], analysis: Analysis) -> TypedAnswers:
    typed, count = TypedAnswers(), analysis.points.count
    for name, cell in cells.items():
        if is_blank(cell):
            continue
        text = _NAME_IN_FRONT.sub("", cell.strip()).translate(_DASHES)
        try:
            if name == "alpha":
                typed.alpha = _alpha(text, count)
            elif name == "support_vectors":
                typed.support_vectors = _points(text, count)
            elif name == "new_class":
                typed.new_class = _class(text, analysis)
            else:
                # Of “2/√5 ≈ 0,894” the last part counts, and its comma is a decimal mark.
                text = re.split("[=≈]", text)[-1].strip().replace(",", ".")
                typed.numbers[name], typed.rounding[name] = _number(text, cell), rounding_of(text)
        except InputError as error:
            typed.unreadable[name] = str(error)
    return typed


def _number(text: str, cell: str) -> float:
    try:
        return parse_term(text)
    except InputError:
        if (number := read_number(text, ".")) is not None and abs(number) < _LARGEST:
            return number  # as only a spreadsheet spells it
        raise InputError(f"{quoted(cell)} is not one number, such as 0.5, -2 or 5/6.") from None


def _alpha(text: str, count: int) -> TypedAlpha:
    """The number of points tells decimal commas from those that separate the terms."""
    text = text.replace("{", "(").replace("}", ")")
    try:
        return parse_alpha(text, count, "α")
    except InputError as error:
        try:
            return parse_alpha(re.sub(r"(?<=\d),(?=\d)", ".", text), count, "α")
        except InputError:
            raise error from None


def _points(text: str, count: int) -> frozenset[int]:
    """A spreadsheet with decimal commas stores 1,3 as 1.3, so any mark separates two numbers."""
    numbers = [int(digits) for digits in re.findall(r"\d{1,4}", text)]
    if not (_POINT_NUMBERS.fullmatch(text) and numbers and all(0 < n <= count for n in numbers)):
        raise InputError(f"{quoted(text)} is not a list of points' numbers from 1 to {count}.")
    return frozenset(number - 1 for number in numbers)


def _class(text: str, analysis: Analysis) -> int:
    word = re.sub(r"class|\s|[.,]0+$", "", text.casefold())
    negative, positive = shape_nouns(analysis)
    if word in ("1", "+1", "+", "positive", positive):
        return 1
    if word in ("-1", "negative", negative):
        return -1
    raise InputError(f"{quoted(text)} is neither +1 nor -1.")
