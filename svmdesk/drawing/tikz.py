"""Writes a page of shapes as a TikZ picture."""

from collections.abc import Iterator

import numpy as np

from svmdesk.drawing.picture.page import Page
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
    Text,
)
from svmdesk.model.arrays import Floats
from svmdesk.phrasing import latex

MAX_MARKERS = 1000  # TeX is slow and has little memory, so more points become a density image

_POINTS_PER_PIXEL = 0.7
_CELLS_MERGED = 3  # a density image is averaged over squares of this many cells a side


def estimate_width(text: str, size: float) -> float:
    """The approximate width of a text in Computer Modern at this font size."""
    narrow = sum(character in " .,·()iljtfr" for character in text)
    wide = sum(character in "=+−<>wm%" or character.isupper() for character in text)
    return size * (0.53 * len(text) - 0.18 * narrow + 0.27 * wide)


def tikz_picture(page: Page, unit: float = _POINTS_PER_PIXEL) -> str:
    """`unit` is the size of a pixel in points."""
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={unit}pt, y=-{unit}pt, inner sep=0]",
            rf"\useasboundingbox (0,0) rectangle ({page.width:.0f},{page.height:.0f});",
            *(command for shape in page.shapes for command in _commands(shape, unit)),
            r"\end{tikzpicture}",
        ]
    )


def _commands(shape: Shape, unit: float) -> Iterator[str]:
    match shape:
        case Clipped(box, shapes):
            yield rf"\begin{{scope}}\clip {_polyline(box.corners)} -- cycle;"
            for inner in shapes:
                yield from _commands(inner, unit)
            yield r"\end{scope}"
        case Polygon(corners, colour, opacity) if len(corners) > 2:
            yield rf"\fill[color={_colour(colour)},opacity={opacity}]{_polyline(corners)} -- cycle;"
        case Region(rings, colour, opacity) if rings:
            outlines = "\n".join(f"{_polyline(ring)} -- cycle" for ring in rings)
            yield rf"\fill[color={_colour(colour)},opacity={opacity},even odd rule]{outlines};"
        case Curve(pixels, pen):
            yield rf"\draw[{_pen(pen, unit)}, line join=round] {_polyline(pixels)};"
        case Segments(ends, pen):
            strokes = (rf"\draw {_polyline(row.reshape(2, 2))};" for row in ends)
            yield from _scope(_pen(pen, unit), strokes)
        case Markers():
            yield from _markers(shape, unit)
        case Text(x, y, text, colour, size, angle) if text:
            # One size is scaled, as TeX's small fonts are wider than `estimate_width` allows.
            font = rf"\fontsize{{10}}{{10}}\selectfont, scale={size * unit / 10:.2f}"
            options = f"text={_colour(colour)}, rotate={-angle:.1f}, anchor=mid, font={font}"
            yield rf"\node[{options}] at ({x:.1f},{y:.1f}) {{{latex.text(text)}}};"
        case Shading():
            yield from _scope(f"color={_colour(shape.colour)}", _density_squares(shape))


def _markers(marks: Markers, unit: float) -> Iterator[str]:
    symbol, r = marks.symbol, round(marks.symbol.size / 2, 1)
    form = f"circle ({r})"
    if symbol.form != "circle":
        corners = (f"+({x:.1f},{y:.1f})" for x, y in CORNERS[symbol.form] * r)
        form = " -- ".join([*corners, "cycle"])
    centres = [f"({x:.1f},{y:.1f})" for x, y in marks.pixels]
    fill = f", fill={_colour(symbol.fill)}" if symbol.fill else ""
    verb = r"\filldraw" if symbol.fill else r"\draw"
    yield from _scope(_pen(symbol.edge, unit) + fill, (f"{verb} {at} {form};" for at in centres))
    if symbol.inner is not None:
        a = round(r * 0.62, 1)
        inner = {
            "dot": rf"\fill AT circle ({r * 0.4:.1f});",
            "cross": rf"\draw AT +(-{a},-{a}) -- +({a},{a}) +(-{a},{a}) -- +({a},-{a});",
        }[symbol.inner]
        options = f"color={_colour(symbol.ink)}, line width={symbol.edge.width * 0.6:.2f}pt"
        yield from _scope(options, (inner.replace("AT", at) for at in centres))


def _density_squares(shading: Shading) -> Iterator[str]:
    """A .tex file cannot hold an image, so the density is drawn as coarser squares."""
    merged, box = _CELLS_MERGED, shading.box
    rows, columns = (size // merged for size in shading.opacity.shape)
    blocks = shading.opacity[: rows * merged, : columns * merged]
    opacity = blocks.reshape(rows, merged, columns, merged).mean(axis=(1, 3)) / 255
    side = box.width / shading.opacity.shape[1] * merged
    for row, column in np.argwhere(opacity > 0.01):
        corner = f"({box.left + column * side:.0f},{box.top + row * side:.0f})"
        level = max(opacity[row, column], 0.1)
        yield rf"\fill[opacity={level:.1f}] {corner} rectangle +({side:.0f},{side:.0f});"


def _scope(options: str, commands: Iterator[str]) -> Iterator[str]:
    """The commands inside a TikZ scope with these options, or nothing if there are none."""
    if body := list(commands):
        yield from (rf"\begin{{scope}}[{options}]", *body, r"\end{scope}")


def _polyline(pixels: Floats) -> str:
    separator = " -- " if len(pixels) < 20 else "\n-- "  # TeX limits an input line's length
    return separator.join(f"({x:.1f},{y:.1f})" for x, y in pixels)


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _pen(pen: Pen, unit: float) -> str:
    width = pen.width * unit
    options = (
        f"draw={_colour(pen.colour)}, line width={width:.2f}pt, draw opacity={pen.opacity:.2f}"
    )
    if pen.dash:
        options += f", dash pattern=on {pen.dash[0] * width:.1f}pt off {pen.dash[1] * width:.1f}pt"
    return options
