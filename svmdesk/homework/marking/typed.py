"""Reads one student's answers from the text of their cells."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from svmdesk.analysis.alpha_verdict import TypedAlpha
from svmdesk.analysis.analysis import Analysis
from svmdesk.data.spelling import read_number
from svmdesk.data.wording import quoted
from svmdesk.homework.sheets.class_nouns import plural, shape_nouns
from svmdesk.model.errors import InputError
from svmdesk.model.points import Points
from svmdesk.phrasing.typed_answer import parse_alpha, parse_term, rounding_of

_LARGEST = 1e100
_BLANK = re.compile(r"[-–—?.\s]*|n/?a", re.IGNORECASE)
_NAME_IN_FRONT = re.compile(r"^(?:[^\W\d]\w{0,15}\s*)?[=≈]\s*")  # as in “w1 = 0.5”
_AS_PLAIN = str.maketrans("–‐‑−⁄₀₁₂₃₄₅₆₇₈₉", "----/0123456789")
_POINT_NUMBERS = re.compile(r"(?:points?|and|[\dxp#_\s,;.&/()\[\]{}-])+", re.IGNORECASE)
_COORDINATES = re.compile(r"[(\[]\s*(-?\d{1,4})\s*[,;|]\s*(-?\d{1,4})\s*[)\]]")
_WORDS_AROUND_NUMBER = re.compile(
    r"^(?:~|about|approx(?:\.|imately)?|ca\.)|(?:units?|\(\s*\d\s*d\.?\s?p\.?\s*\))$", re.IGNORECASE
)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_SPACED_DECIMALS = re.compile(r"[(\[]?\d+,\d+(?:,?\s+\d+,\d+)+[)\]]?")  # as in “0,25 0,25 0,5”
_NAMED_ALPHA = re.compile(r"(?:alpha|α|a)[_ ]?\(?(\d{1,4})\)?\s*[=≈:]", re.IGNORECASE)
_OTHERS_ARE_ZERO = re.compile(
    r"\(?\b(?:all|the|rest|others?|otherwise|else)\b[^\d]*\b(?:0|zero)[).\s]*$", re.IGNORECASE
)
_AROUND_CLASS = ("class", "the", "a", "it", "is", "y", "label")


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
    typed, data = TypedAnswers(), analysis.points
    support: list[int] = []
    for name in sorted(cells, key=lambda name: name == "alpha"):  # α may lean on `support`
        if is_blank(cell := cells[name]):
            continue
        whole = cell.strip().removeprefix("'").strip().translate(_AS_PLAIN)
        text = _NAME_IN_FRONT.sub("", whole)
        try:
            if name == "alpha":
                is_named = _NAMED_ALPHA.search(whole)
                typed.alpha = (
                    _named_alpha(whole, data.count) if is_named else _alpha(text, data, support)
                )
            elif name == "support_vectors":
                support = _points(text, data)
                typed.support_vectors = frozenset(support)
            elif name == "new_class":
                typed.new_class = _class(text, analysis)
            else:
                text = _bare_number(text)
                typed.numbers[name], typed.rounding[name] = _number(text, cell), rounding_of(text)
        except InputError as error:
            typed.unreadable[name] = str(error)
    return typed


def _bare_number(text: str) -> str:
    """Of “2/√5 ≈ 0,894 units” the last part counts, and its comma is a decimal mark."""
    last = re.split("[=≈]", text)[-1].strip()
    return re.sub(r",(?=\d)", ".", _WORDS_AROUND_NUMBER.sub("", last).strip())


def _number(text: str, cell: str) -> float:
    # Without its space or its comma, a pair such as “1 2” or “1/2,1/2” would pass for a number.
    if not re.search(r"\d\s+\d|,|/[\d.]+/", text):
        with suppress(InputError):
            return parse_term(text)
        if (number := read_number(text, ".")) is not None and abs(number) < _LARGEST:
            return number  # as only a spreadsheet spells it
    raise InputError(f"{quoted(cell)} is not one number, such as 0.5, -2 or 5/6.")


def _alpha(text: str, data: Points, support: list[int]) -> TypedAlpha:
    """One term for each point, or for each of the student's own support vectors, in their order.

    The number of terms tells decimal commas from those that separate the terms.
    """
    text = re.sub(r",?\s+and\s+", ", ", text.replace("{", "(").replace("}", ")"))
    spellings = [text, _DECIMAL_COMMA.sub(".", text)]
    errors = []
    for spelling in spellings[::-1] if _SPACED_DECIMALS.fullmatch(text) else spellings:
        for points in filter(None, [list(range(data.count)), support]):
            try:
                return _spread(parse_alpha(spelling, len(points), "α"), points, data.count)
            except InputError as error:
                errors.append(error)
    raise errors[0]


def _named_alpha(text: str, count: int) -> TypedAlpha:
    """Such as “α2 = α3 = 1/17, the rest 0”. A point that is not named has α = 0."""
    before, *parts = _NAMED_ALPHA.split(_OTHERS_ARE_ZERO.sub("", text))
    points = [int(digits) - 1 for digits in parts[::2]]
    terms = [
        _bare_number(re.sub(r"(?:\band\b|[\s,;&])+$", "", term[-200:])) for term in parts[1::2]
    ]
    for index in reversed(range(len(terms) - 1)):
        terms[index] = terms[index] or terms[index + 1]
    is_each_once = len(set(points) & set(range(count))) == len(points)
    if not (points and is_each_once and all(terms)) or re.search(r"\w", before):
        raise InputError(
            f"{quoted(text)} does not give each α once, for points from 1 to {count}, as in "
            "α1 = 1/4, α3 = 1/4."
        )
    for term in terms:
        _number(term, text)
    return _spread(parse_alpha(";".join([*terms, ""]), len(points), "α"), points, count)


def _spread(alpha: TypedAlpha, points: list[int], count: int) -> TypedAlpha:
    """The α of all points, given that of some. The others are exactly 0."""
    values, rounding = np.zeros(count), np.zeros(count)
    values[points], rounding[points] = alpha.values, alpha.rounding
    return TypedAlpha(values, rounding)


def _points(text: str, data: Points) -> list[int]:
    """The indices of points that are named by their numbers or their coordinates, in that order.

    A spreadsheet with decimal commas stores 1,3 as 1.3, so any mark separates two numbers.
    """
    pairs = [(int(x1), int(x2)) for x1, x2 in _COORDINATES.findall(text)]
    if len(pairs) > 1:  # one pair is a list, as there are always two support vectors or more
        places = [tuple(x) for x in data.dense.tolist()]
        if strays := [pair for pair in pairs if pair not in places]:
            raise InputError(f"The exercise has no point at {strays[0]}.")
        return list(dict.fromkeys(map(places.index, pairs)))
    numbers, count = [int(digits) for digits in re.findall(r"\d{1,4}", text)], data.count
    if not (_POINT_NUMBERS.fullmatch(text) and numbers and all(0 < n <= count for n in numbers)):
        raise InputError(f"{quoted(text)} is not a list of points' numbers from 1 to {count}.")
    return list(dict.fromkeys(number - 1 for number in numbers))


def _class(text: str, analysis: Analysis) -> int:
    """It may be said more than once, as in “class -1 (square)”, if all the words agree."""
    negative, positive = shape_nouns(analysis)
    signs = dict.fromkeys(("1", "+1", "+", "positive", "plus", positive, plural(positive)), 1)
    signs |= dict.fromkeys(("-1", "negative", "minus", negative, plural(negative)), -1)
    joined = re.sub(r"(?<=[-+])\s+|(?<=\d)[.,]0+\b", "", text.casefold())
    words = re.findall(r"[^\W\d]+|[-+]?\d+(?:[.,/]\d+)?|[^\s().,:=]", joined)
    said = {signs.get(word) for word in words if word not in _AROUND_CLASS}
    if len(said) == 1 and (sign := said.pop()):
        return sign
    raise InputError(f"{quoted(text)} is neither +1 nor -1.")
