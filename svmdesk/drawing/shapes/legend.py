"""Lays out a legend in rows that wrap."""

import re
from typing import NamedTuple

import numpy as np

from svmdesk.drawing.shapes.primitives import Box, Markers, Pen, Shape, Symbol, Text, path
from svmdesk.drawing.shapes.style import Style


class LegendEntry(NamedTuple):
    """A marker or a line sample, with the text that explains it."""

    sample: Symbol | Pen
    text: str
    class_name: str | None = None  # set if clicking the entry can choose a pair of classes


class Legend(NamedTuple):
    shapes: list[Shape]
    height: float
    areas: dict[str, Box]  # the clickable box of each entry that has a class name


def legend(groups: list[list[LegendEntry]], box: Box, style: Style) -> Legend:
    """Lay out the entries from the top left of the box, wrapping at its width."""
    sample_width, gap, row_height = 23 * style.zoom, 11 * style.zoom, 21 * style.zoom
    shapes: list[Shape] = []
    areas: dict[str, Box] = {}
    x, y = box.left, box.top + row_height / 2
    for group in groups:
        texts = [shortened(entry.text, box.width - sample_width, style) for entry in group]
        widths = [style.measure(text, style.font) for text in texts]
        needs = [sum(widths) + len(group) * (sample_width + gap) - gap] + [
            sample_width + w for w in widths[1:]
        ]
        for entry, text, width, need in zip(group, texts, widths, needs, strict=True):
            if x > box.left and x + need > box.right:
                x, y = box.left, y + row_height
            if isinstance(entry.sample, Pen):
                shapes.append(path(np.array([[x, y], [x + sample_width * 0.78, y]]), entry.sample))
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


def shortened(text: str, width: float, style: Style) -> str:
    """The text on one line, cut to the width.

    The end is cut, because a lost beginning can reverse the meaning, as in “…ever smoked”. A final
    “=value” or number tells similar names apart, so the text before it is cut first.
    """
    text = " ".join(text.split())[:300]
    if style.measure(text, style.font) <= width:
        return text
    ending = re.search(r"=.*|\d*$", text)
    head, tail = (text[: ending.start()], ending[0]) if ending else (text, "")
    stub = head if len(head) <= 4 else f"{head[:3]}…"
    cuts = [f"{head[:kept].rstrip()}…{tail}" for kept in range(len(head) - 1, 2, -1)]
    cuts += [f"{(stub + tail)[:kept]}…" for kept in range(len(stub + tail) - 1, 0, -1)]
    return next((cut for cut in cuts if style.measure(cut, style.font) <= width), text[:1] + "…")
