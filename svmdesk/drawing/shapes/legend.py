"""Lays out a legend in rows that wrap."""

import re
from typing import NamedTuple

import numpy as np

from svmdesk.data.wording import NUMBER, without_cut_number
from svmdesk.drawing.shapes.primitives import Box, Markers, Pen, Polygon, Shape, Symbol, Text, path
from svmdesk.drawing.shapes.style import Style

_SWATCH_WIDTH, _SWATCH_HEIGHT = 7, 11  # pixels for each colour of a ColourBar


class ColourBar(NamedTuple):
    """The key to a colour scale. `start` stands before the colours, and the entry's text after."""

    start: str
    colours: tuple[str, ...]


class LegendEntry(NamedTuple):
    """A marker or a line sample, with the text that explains it."""

    sample: Symbol | Pen | ColourBar
    text: str
    class_name: str | None = None  # set if clicking the entry can choose a pair of classes


class Legend(NamedTuple):
    shapes: list[Shape]
    height: float
    areas: dict[str, Box]  # the clickable box of each entry that has a class name


def legend(groups: list[list[LegendEntry]], box: Box, style: Style) -> Legend:
    """Lay out the entries from the top left of the box, wrapping at its width."""
    gap, row_height = 11 * style.zoom, 21 * style.zoom
    shapes: list[Shape] = []
    areas: dict[str, Box] = {}
    x, y = box.left, box.top + row_height / 2
    for group in groups:
        leads = [_sample_width(entry, style) for entry in group]
        texts = [
            shortened(entry.text, box.width - lead, style)
            for entry, lead in zip(group, leads, strict=True)
        ]
        widths = [style.measure(text, style.font) for text in texts]
        needs = [lead + width for lead, width in zip(leads, widths, strict=True)]
        needs[:1] = [sum(needs) + gap * (len(group) - 1)][: len(group)]
        for entry, text, sample_width, width, need in zip(
            group, texts, leads, widths, needs, strict=True
        ):
            if x > box.left and x + need > box.right:
                x, y = box.left, y + row_height
            if isinstance(entry.sample, Pen):
                shapes.append(path(np.array([[x, y], [x + sample_width * 0.78, y]]), entry.sample))
            elif isinstance(entry.sample, ColourBar):
                shapes += _colour_bar(entry.sample, x, y, style)
            else:
                shapes.append(Markers(np.array([[x + sample_width * 0.45, y]]), entry.sample))
            shapes.append(
                Text(x + sample_width + width / 2, y, text, style.palette.ink, style.font)
            )
            if entry.class_name is not None:
                areas[entry.class_name] = Box(
                    x, y - row_height / 2, sample_width + width + gap / 2, row_height
                )
            x += sample_width + width + gap
    return Legend(shapes, y + row_height / 2 - box.top, areas)


def _sample_width(entry: LegendEntry, style: Style) -> float:
    if not isinstance(bar := entry.sample, ColourBar):
        return 23 * style.zoom
    return style.measure(bar.start, style.font) + (len(bar.colours) + 2) * _swatch_width(style)


def _swatch_width(style: Style) -> int:
    return round(_SWATCH_WIDTH * style.zoom)  # whole pixels, so that no seams show


def _colour_bar(bar: ColourBar, x: float, y: float, style: Style) -> list[Shape]:
    text_width, width = style.measure(bar.start, style.font), _swatch_width(style)
    left, height = round(x + text_width + width), _SWATCH_HEIGHT * style.zoom
    return [
        Text(x + text_width / 2, y, bar.start, style.palette.ink, style.font),
        *(
            Polygon(Box(left + index * width, y - height / 2, width, height).corners, colour)
            for index, colour in enumerate(bar.colours)
        ),
    ]


def shortened(text: str, width: float, style: Style) -> str:
    """The text on one line, cut to the width.

    The end is cut, because a lost beginning can reverse the meaning, as in “…ever smoked”. A final
    “=value” or number tells similar names apart, so the text before it is cut first.
    """
    text = " ".join(text.split())[:300]
    if style.measure(text, style.font) <= width:
        return text
    ending = re.search(rf"=.*|(?:{NUMBER.pattern})?$", text)
    head, tail = (text[: ending.start()], ending[0]) if ending else (text, "")
    stub = head if len(head) <= 4 else f"{without_cut_number(head, 3)}…"
    cuts = [
        f"{without_cut_number(head, kept).rstrip()}…{tail}" for kept in range(len(head) - 1, 2, -1)
    ]
    cuts += [
        f"{without_cut_number(stub + tail, kept)}…" for kept in range(len(stub + tail) - 1, 0, -1)
    ]
    fitting = (cut for cut in cuts if style.measure(cut, style.font) <= width)
    return next(fitting, f"{without_cut_number(text, 1)}…")
