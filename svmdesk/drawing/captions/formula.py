"""Typesets a TeX formula as outlines, in units of the font size.

Typesetting takes about 10 ms, too long to repeat during a drag. So a live value is set with zeros
for its digits. All digits are equally wide, and the real ones are put in the zeros' places later.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.phrasing.captions import LIVE, Formula
from svmdesk.phrasing.live_values import LIVE_VALUES, UNKNOWN

_SIZE = 100  # formulas are set at this size, and scaled
_LARGEST = 200  # a formula's greatest width or height, in font sizes
_DEEPEST = 9  # nested groups; each doubles the typesetter's time, which is then half a second
_ALONG_CURVE = np.linspace(0, 1, 6)[1:, None]  # a curve becomes five straight pieces
_LIVE_COLOUR = "live"  # followed by a number, it marks the glyphs of one live value
_SUBSCRIPTS = re.compile("[₀-₎ₐ-ₜᵢ-ᵥⱼ]+")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁾ⁱⁿᵀ]+")
_UNSUPPORTED = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|let|rule)(?![a-zA-Z])")
_TEXT = re.compile(r"(?<=\\text\{)([^{}]*)")
_BARE_PERCENT = re.compile(r"(?<!\\)%")
# Outside braces, a norm's bars would stretch to the tallest part of the whole formula.
_NORM = re.compile(r"(?<!\\left)(?<!\\right)(‖|\\\|)[^‖|{}]+?(?<!\\right)\1")
# A sign after a bracket or a relation, which would otherwise be spaced like a subtraction.
_SIGN = re.compile(r"((?:[(\[,=<>≤≥≈]|\\(?:[gl]eq?|approx|in)) *)([-−+±]|\\pm(?![a-z]))")


class BadFormula(ValueError):
    """Its message says what is wrong, as the end of a sentence about the formula."""


class Glyph(NamedTuple):
    rings: list[Floats]  # x from the formula's left, and y downward from its baseline
    colour: str = ""  # the name given to \color, if any


class DigitSlot(NamedTuple):
    """The place of one digit of a live value."""

    name: str
    position: int  # in the value's text
    origin: Floats
    scale: float

    def rings(self, values: Mapping[str, str]) -> list[Floats]:
        digit = _digit(values[self.name][self.position])
        return [self.origin + self.scale * ring for ring in digit]


@dataclass(frozen=True, eq=False)
class Typeset:
    glyphs: list[Glyph]
    slots: list[DigitSlot]
    width: float
    ascent: float
    descent: float


def with_zeros(values: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """All that the layout of a formula takes from its live values."""
    return tuple((name, re.sub("[1-9]", "0", text)) for name, text in sorted(values.items()))


def typeset(formula: Formula, values: Mapping[str, str]) -> Typeset:
    """Raises BadFormula. A live value that `values` lacks shows as a question mark."""
    own = {name: values.get(name, UNKNOWN) for name in LIVE.findall(formula.tex)}
    if isinstance(result := _cached(formula, with_zeros(own)), str):
        raise BadFormula(result)
    return result


@lru_cache(maxsize=512)
def _cached(formula: Formula, patterns: tuple[tuple[str, str], ...]) -> Typeset | str:
    """A failure is kept too, as its message. A caption's layout asks again for each font size."""
    try:
        return _typeset(formula, patterns)
    except BadFormula as error:
        return str(error)


def _typeset(formula: Formula, patterns: tuple[tuple[str, str], ...]) -> Typeset:
    names, texts = LIVE.findall(formula.tex), dict(patterns)
    if unknown := [name for name in names if name not in LIVE_VALUES]:
        raise BadFormula(f"there is no live value “{unknown[0]}”")
    numbers = iter(range(len(names)))
    tex = LIVE.sub(
        lambda found: rf"{{\color{{{_LIVE_COLOUR}{next(numbers)}}}\text{{{texts[found[1]]}}}}}",
        _plain_tex(formula.tex),
    )
    result = _outlines(tex, formula.is_display)
    glyphs, slots = result.glyphs, []
    for number, name in enumerate(names):
        own = [glyph for glyph in glyphs if glyph.colour == f"{_LIVE_COLOUR}{number}"]
        characters = [(at, each) for at, each in enumerate(texts[name]) if each != " "]
        if len(own) != len(characters):
            raise BadFormula(rf"\live{{{name}}} cannot stand there")
        for glyph, (position, character) in zip(own, characters, strict=True):
            if character == "0":
                slots.append(DigitSlot(name, position, *_place_of_zero(glyph)))
                glyphs = [other for other in glyphs if other is not glyph]
    return Typeset(glyphs, slots, result.width, result.ascent, result.descent)


def _plain_tex(tex: str) -> str:
    """Check what the typesetter would let pass, and turn xᵢ, x² and % into TeX."""
    depths = np.cumsum([{"{": 1, "}": -1}.get(each, 0) for each in re.findall(r"\\.|.", tex)])
    if depths[-1] or depths.min() < 0:
        raise BadFormula("its braces { and } do not match")
    if found := _UNSUPPORTED.search(tex):
        raise BadFormula(f"{found[0]} is not supported")
    for letters, mark in ((_SUBSCRIPTS, "_"), (_SUPERSCRIPTS, "^")):
        for run in sorted(letters.findall(tex), key=len, reverse=True):
            tex = tex.replace(run, f"{mark}{{{unicodedata.normalize('NFKC', run)}}}")
    parts = _TEXT.split(tex)  # those at odd indices are text, which the typesetter does not escape
    parts[1::2] = [escape(text, quote=False).replace(r"\%", "%") for text in parts[1::2]]
    parts[::2] = [_SIGN.sub(r"\1{\2}", _BARE_PERCENT.sub(r"\\%", part)) for part in parts[::2]]
    parts[::2] = [_NORM.sub(r"{\g<0>}", re.sub(r"\\[lr]Vert", r"\\|", part)) for part in parts[::2]]
    return "".join(parts)


def _outlines(tex: str, is_display: bool) -> Typeset:
    from ziamath.config import config  # the window starts sooner without ziamath
    from ziamath.tex import tex2mml
    from ziamath.zmath import Latex

    config.svg2 = False  # so that each glyph is a path
    try:
        if _depth(ElementTree.fromstring(tex2mml(tex))) > _DEEPEST:
            raise BadFormula("its parts are nested too deeply")
        math = Latex(tex, size=_SIZE, inline=not is_display)
        svg = math.svgxml()
    except BadFormula:
        raise
    except Exception as error:  # its parser raises errors of many kinds, without a common base
        raise BadFormula("a part is missing or out of place") from error
    for text in math.mathml.itertext():
        if re.fullmatch(r"\\[a-zA-Z]+", text):
            raise BadFormula(f"{text} is unknown")
        if missing := [each for each in text.strip() if not math.font.glyph(each).index]:
            raise BadFormula(f"the font of formulas has no “{missing[0]}”")
    left, right, bottom, top = (side / _SIZE for side in math.node.bbox)
    left = min(left, 0)
    glyphs = [
        Glyph([ring / _SIZE - (left, 0) for ring in rings], element.get("fill", ""))
        for element in svg
        for part in element.iter()  # a stretched bracket is a group of several paths
        if (rings := _rings(part))
    ]
    if not glyphs or not (0 < right - left < _LARGEST and 0 < top - bottom < _LARGEST):
        raise BadFormula("it is too large" if glyphs else "it is empty")
    return Typeset(glyphs, [], right - left, top, -bottom)


def _depth(mathml: ElementTree.Element) -> int:
    return mathml.tag.endswith("mrow") + max(map(_depth, mathml), default=0)


def _rings(element: ElementTree.Element) -> list[Floats]:
    """The outline of a glyph or of a rule, or the frame of a box."""
    if element.tag == "rect":
        x, y, width, height = (float(element.get(key, 0)) for key in ("x", "y", "width", "height"))
        corners = np.array([[x, y], [x + width, y], [x + width, y + height], [x, y + height]])
        inward = float(element.get("stroke-width", 0)) * np.sign(corners.mean(axis=0) - corners)
        return [corners, corners + inward] if inward.any() else [corners]
    rings: list[list[Floats]] = []
    for operator, numbers in re.findall("([MLQ])([^MLQZ]+)", element.get("d", "")):
        points = np.array(numbers.split(), np.float64).reshape(-1, 2)
        if operator == "M":
            rings.append([])
        elif operator == "Q":
            t, start = _ALONG_CURVE, rings[-1][-1][-1]
            points = (1 - t) ** 2 * start + 2 * t * (1 - t) * points[0] + t**2 * points[1]
        rings[-1].append(points)
    return [np.vstack(ring) for ring in rings]


@lru_cache(maxsize=10)
def _digit(digit: str) -> list[Floats]:
    return _outlines(rf"\text{{{digit}}}", False).glyphs[0].rings


def _place_of_zero(glyph: Glyph) -> tuple[Floats, float]:
    """The origin and the scale at which this 0 is drawn."""
    own, standard = np.vstack(glyph.rings), np.vstack(_digit("0"))
    scale = float(np.ptp(own[:, 1]) / np.ptp(standard[:, 1]))
    centres = [(each.min(axis=0) + each.max(axis=0)) / 2 for each in (own, standard)]
    return centres[0] - scale * centres[1], scale
