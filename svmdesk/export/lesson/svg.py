"""Writes shapes as compact SVG, for use inside a web page."""

import struct
import unicodedata
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape

import numpy as np

from svmdesk.drawing.shapes.primitives import (
    CORNERS,
    Clipped,
    Curve,
    Markers,
    Pen,
    Polygon,
    Region,
    Segments,
    Shading,
    Shape,
    Symbol,
    Text,
)
from svmdesk.model.arrays import Floats

_FAR = 1e6  # pixels; browsers do not draw much further
_SHORT_TEXT = 4  # letters
_BASELINE = 0.35  # font sizes below a Text's y
# The page asks for Arial, or a font with its widths. These are rounded, in font sizes.
_WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'|": 0.23,
        " \N{NO-BREAK SPACE}ftI.,:;!/[]·": 0.28,
        "r()-“”²³ᵢⱼ": 0.34,
        "₀₁₂₃₄₅₆₇₈₉‖": 0.4,
        "cksvxyzJ": 0.5,
        "+−=<>≤≥≈×": 0.59,
        "w": 0.73,
        "mM%": 0.86,
        "W…—@": 1.0,
    }.items()
    for letter in letters
}


@lru_cache(maxsize=4096)
def measure(text: str, size: float) -> float:
    """About the width that a browser gives the text. This machine's fonts say nothing of that."""

    def width(letter: str) -> float:
        if unicodedata.category(letter) in ("Mn", "Cf"):  # accents and joiners
            return 0.0
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return _WIDTHS.get(letter, 0.71 if letter.isupper() else 0.56)

    return size * sum(map(width, text))


class Definitions:
    """The markers and the glyphs of a page. Each is written once, and used by its id."""

    def __init__(self) -> None:
        self._ids: dict[tuple[str, str], str] = {}

    def id_of(self, tag: str, rest: str) -> str:
        """`rest` is all of the element that follows its tag's name."""
        return self._ids.setdefault((tag, rest), f"d{len(self._ids)}")

    @property
    def svg(self) -> str:
        elements = "".join(f'<{tag} id="{name}" {rest}' for (tag, rest), name in self._ids.items())
        return f'<svg class="definitions" aria-hidden="true"><defs>{elements}</defs></svg>'


def elements(shapes: Iterable[Shape], definitions: Definitions) -> Iterator[str]:
    """Pieces of markup, one for each shape, so that frames can share those that they repeat."""
    for shape in shapes:
        match shape:
            case Clipped(box):
                x, y, width, height = map(_short, (box.left, box.top, box.width, box.height))
                place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
                yield f'<svg {place} viewBox="{x} {y} {width} {height}">'
                yield from elements(shape.shapes, definitions)
                yield "</svg>"
            case Text():
                yield _text(shape)
            case Shading():
                yield _image(shape)
            case Segments() if len(shape.ends):
                yield f'<path d="{_segments(shape.ends)}" {_stroke(shape.pen)}/>'
            case Curve() if len(shape.pixels) > 1:
                line = polyline(shape.pixels)
                yield f'<path d="{line}" {_stroke(shape.pen)} stroke-linejoin="bevel"/>'
            case Polygon() if len(shape.corners) > 2:
                yield _area([shape.corners], shape.colour, shape.opacity)
            case Region() if shape.rings:
                yield _area(shape.rings, shape.colour, shape.opacity)
            case Markers() if len(shape.pixels):
                marker = f"url(#{definitions.id_of('marker', _marker(shape.symbol))})"
                line = polyline(shape.pixels) + "h0"  # so that no point is the end, which is bare
                yield f'<path d="{line}" marker-start="{marker}" marker-mid="{marker}"/>'


def polyline(points: Floats) -> str:
    """Path data to a tenth of a unit. Steps from point to point are shorter than positions."""
    tenths = _tenths(points)
    if not len(tenths):
        return ""
    steps = np.diff(tenths, axis=0)
    return f"M{_numbers(tenths[0])}" + (f"l{_numbers(steps)}" if len(steps) else "")


def _tenths(rows: Floats) -> Floats:
    finite = rows[np.isfinite(rows).all(axis=1)]
    tenths: Floats = np.rint(10 * finite.clip(-_FAR, _FAR)) + 0.0  # adding 0 turns −0 into 0
    return tenths


def _numbers(tenths: Floats) -> str:
    return " ".join(f"{each:.8g}" for each in (tenths.ravel() / 10).tolist()).replace(" -", "-")


def _segments(ends: Floats) -> str:
    rows = _tenths(ends)
    rows[:, 2:] -= rows[:, :2]
    return "".join("M{:.8g} {:.8g}l{:.8g} {:.8g}".format(*row) for row in (rows / 10).tolist())


def _short(value: float, places: int = 1) -> str:
    return f"{round(float(value), places):g}"


def _stroke(pen: Pen) -> str:
    parts = [f'stroke="{pen.colour}" stroke-width="{_short(pen.width, 2)}"']
    if pen.dash:
        parts.append(f'stroke-dasharray="{" ".join(_short(pen.width * d) for d in pen.dash)}"')
    if pen.opacity != 1:
        parts.append(f'stroke-opacity="{_short(pen.opacity, 3)}"')
    return " ".join(parts)


def _area(rings: list[Floats], colour: str, opacity: float) -> str:
    outline = "".join(line + "z" for line in map(polyline, rings) if line)
    faded = "" if opacity == 1 else f' fill-opacity="{_short(opacity, 3)}"'
    return f'<path d="{outline}" fill="{colour}"{faded}/>'


def _text(text: Text) -> str:
    x, y = _short(text.x), _short(text.y + _BASELINE * text.size)
    turn = f' transform="rotate({_short(text.angle)} {x} {_short(text.y)})"' if text.angle else ""
    look = f'fill="{text.colour}" font-size="{_short(text.size)}"'
    if len(text.text) > _SHORT_TEXT:  # a reader may lack the font, and the text must still fit
        width = _short(measure(text.text, text.size))
        look += f' textLength="{width}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x}" y="{y}" {look}{turn}>{escape(text.text)}</text>'


def _marker(symbol: Symbol) -> str:
    radius, look = symbol.size / 2, f'fill="{symbol.fill or "none"}" {_stroke(symbol.edge)}'
    if symbol.form == "circle":
        body = f'<circle r="{_short(radius)}" {look}/>'
    else:
        body = f'<path d="{polyline(CORNERS[symbol.form] * radius)}z" {look}/>'
    if symbol.inner == "dot":
        body += f'<circle r="{_short(0.3 * radius + 0.5)}" fill="{symbol.ink}"/>'
    elif symbol.inner == "cross":
        arms = _segments(0.62 * radius * np.array([[-1.0, -1, 1, 1], [-1, 1, 1, -1]]))
        body += f'<path d="{arms}" {_stroke(Pen(symbol.ink, symbol.edge.width))}/>'
    return f'markerUnits="userSpaceOnUse" overflow="visible">{body}</marker>'


def _image(shading: Shading) -> str:
    """A PNG whose palette has one colour at every opacity."""
    (rows, columns), box = shading.opacity.shape, shading.box
    unfiltered = np.pad(shading.opacity, ((0, 0), (1, 0)))  # each row begins with its filter, 0
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", columns, rows, 8, 3, 0, 0, 0),
        b"PLTE" + bytes.fromhex(shading.colour[1:]) * 256,
        b"tRNS" + bytes(range(256)),
        b"IDAT" + zlib.compress(unfiltered.tobytes(), 9),
        b"IEND",
    )
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks
    )
    return (
        f'<image x="{_short(box.left)}" y="{_short(box.top)}" width="{_short(box.width)}" '
        f'height="{_short(box.height)}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{b64encode(png).decode()}"/>'
    )
