"""Assigns each class a colour and a marker shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from svmdesk.data.classes import class_key
from svmdesk.drawing.shapes.primitives import Form


@dataclass(frozen=True)
class Shade:
    """A position from 0 to 1 on the palette's colour scale for numbers."""

    share: float


Hue = str | int | Shade
"""A palette colour's name, the index of a generated colour once the names run out, or a shade."""

FORMS: tuple[Form, ...] = (
    *("circle", "square", "triangle", "star", "wedge", "plus"),
    *("pentagon", "left", "hourglass", "right", "hexagon"),
)

_HUE_ORDER = ("blue", "orange", "green", "pink", "purple", "olive", "cyan", "brown", "grey", "red")
_HUE_OF_NAME: dict[str | float, str] = {
    **{name: name for name in (*_HUE_ORDER, "yellow", "black", "white")},
    **{"gray": "grey", "violet": "purple", "magenta": "pink"},
}


@dataclass(frozen=True)
class Look:
    """A class's colour and marker shape."""

    hue: Hue
    form: Form


SQUARE, CIRCLE = Look("orange", "square"), Look("blue", "circle")
TRIANGLE = Look("orange", "triangle")


def looks_of(names: Sequence[str]) -> dict[str, Look]:
    """Assign colours and shapes in order. A class named after a colour gets that colour.

    Adding a class therefore changes no other class, except one whose colour it takes.
    """
    hues: dict[str, Hue] = {}
    claimed: set[Hue] = set()
    for name in names:
        hue, unassigned = _HUE_OF_NAME.get(class_key(name)), [name]
        if hue is not None and hue not in claimed:
            unassigned = [other for other, own in hues.items() if own == hue]
            hues[name] = hue
            claimed.add(hue)
        for other in unassigned:
            every_hue: chain[Hue] = chain(_HUE_ORDER, count())
            hues[other] = next(free for free in every_hue if free not in hues.values())
    return {name: Look(hues[name], FORMS[index % len(FORMS)]) for index, name in enumerate(names)}
