"""Names the points of a sheet's two classes after their marker shapes in the window."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.drawing.picture.point_looks import class_looks
from svmdesk.drawing.shapes.primitives import Form

_NOUNS: dict[Form, str] = {
    "wedge": "downward triangle",
    "left": "leftward triangle",
    "right": "rightward triangle",
    "plus": "plus sign",
}


def shape_nouns(analysis: Analysis) -> tuple[str, str]:
    """The nouns for a point of the −1 class and for one of the +1 class, such as “circle”."""
    looks = class_looks(analysis)
    negative, positive = (looks[name].form for name in analysis.points.classification.classes)
    if negative == positive:  # with very many classes, only the colours differ
        return "negative point", "positive point"
    return _NOUNS.get(negative, negative), _NOUNS.get(positive, positive)


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"
