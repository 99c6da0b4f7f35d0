"""Each class's own colour and shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from svmdesk.data.classes import class_key
from svmdesk.drawing.shapes import Form

Hue = str | int
"""A colour of the palette by name, or the number of a further one."""

FORMS: tuple[Form, ...] = (
    *("circle", "square", "triangle", "star", "wedge", "plus"),
    *("pentagon", "left", "hourglass", "right", "hexagon"),
)

_DEALT_HUES = ("blue", "orange", "green", "pink", "purple", "olive", "cyan", "brown", "grey", "red")
_HUE_OF_NAME: dict[str | float, str] = {
    **{name: name for name in (*_DEALT_HUES, "yellow", "black", "white")},
    **{"gray": "grey", "violet": "purple", "magenta": "pink"},
}


@dataclass(frozen=True)
class Look:
    hue: Hue
    form: Form


SQUARE, CIRCLE = Look("orange", "square"), Look("blue", "circle")


def looks_of(names: Sequence[str]) -> dict[str, Look]:
    """Dealt out in order, but a class that is named for a colour has that colour.

    So a further class changes no other's look, except of the one whose colour it claims.
    """
    hues: dict[str, Hue] = {}
    claimed: set[Hue] = set()
    for name in names:
        hue, homeless = _HUE_OF_NAME.get(class_key(name)), [name]
        if hue is not None and hue not in claimed:
            homeless = [other for other, own in hues.items() if own == hue]
            hues[name] = hue
            claimed.add(hue)
        for other in homeless:
            every_hue: chain[Hue] = chain(_DEALT_HUES, count())
            hues[other] = next(free for free in every_hue if free not in hues.values())
    return {name: Look(hues[name], FORMS[place % len(FORMS)]) for place, name in enumerate(names)}
