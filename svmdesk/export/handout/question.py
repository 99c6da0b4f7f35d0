"""The question: the points and the task, with nothing of the answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import counted
from svmdesk.drawing.figure import figure_of
from svmdesk.export.handout.blocks import (
    Block,
    Drawing,
    Grid,
    Handout,
    Heading,
    Name,
    Paragraph,
    say,
)
from svmdesk.export.handout.classes import plural, shape_nouns
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.training import kernel_for
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import number, subscripted, vector

MOST_ROWS = 30
MOST_COORDINATES = 4
TOPICS = (
    "(a) The problem",
    "(b) Support vectors and multipliers",
    "(c) The boundary and the margin",
    "(d) Slacks",
    "(e) Primal equals dual",
)

_MOST_NAMES = 12
_LINEAR_TASKS = (
    "Find the support vectors and their multipliers $αᵢ$.",
    "Find $w$ and $b$, and the width $d$ of the margin. Draw the boundary and the margin lines.",
)


def title_of(settings: Settings) -> str:
    return f"{'Hard' if settings.hard else 'Soft'}-margin support vector machine"


def question(analysis: Analysis) -> Handout:
    data, settings = analysis.points, analysis.document.settings
    blocks: list[Block] = [introduction(analysis), *_points(data)]
    bare = replace(analysis, whole=None, results={})
    blocks += [drawing_of(bare), Heading("Tasks"), say(setting_sentence(analysis))]
    tasks = (
        "Write down the optimisation problem."
        + (" Does it have a solution? If not, prove it and stop here." if settings.hard else ""),
        *(_LINEAR_TASKS if settings.is_linear else _kernel_tasks(data)),
        "Check that every point meets its constraint."
        if settings.hard
        else "Give each point's slack $ξᵢ$ and say what it means. Find the total soft error, "
        "and count the misclassified and the non-separable points.",
        "Show that the primal and the dual objective are equal.",
    )
    blocks += [say(f"{topic[:3]} {task}") for topic, task in zip(TOPICS, tasks, strict=True)]
    return Handout(f"{title_of(settings)}: question", blocks)


def _kernel_tasks(data: Points) -> tuple[str, str]:
    return (
        "Work out the kernel matrix. Find the support vectors and their multipliers $αᵢ$.",
        "Find $b$, the score $f(x)$ and the width $d$ of the margin. Draw the boundary, and "
        f"classify {point_to_classify(data)[1]}.",
    )


def point_to_classify(data: Points) -> tuple[Floats, str]:
    """A round point between the first and the middle of all, and how a sentence names it."""
    if len(data.features) > MOST_COORDINATES:
        return data.X[0], "point 1"
    places = 1 - np.floor(np.log10(np.where(data.spreads > 0, data.spreads, 1.0))).astype(int)
    middle = ((data.X[0] + data.means) / 2).tolist()
    x = np.array(
        [round(value, place) for value, place in zip(middle, places.tolist(), strict=True)]
    )
    return x, f"the point ${vector(x, 12)}$"


def introduction(analysis: Analysis) -> Paragraph:
    data, shapes = analysis.points, shape_nouns(analysis)
    parts: list[str | Name] = [f"There are {counted(len(data.y), 'point')}: "]
    for place, sign, ending in ((1, 1, " and "), (0, -1, ".")):
        size, shape, name = data.sizes[place], shapes[place], data.classes[place]
        parts.append(f"{size:,} {shape if size == 1 else plural(shape)} with $y = {signed(sign)}$")
        if not data.is_named_by_sign and name != shape:
            parts += [" (class ", Name(f"“{name}”", signed(sign)), ")"]
        parts.append(ending)
    symbols = symbols_of(data)
    named = [
        (symbol, name)
        for j, (symbol, name) in enumerate(zip(symbols, data.features, strict=True), start=1)
        if name.casefold() not in (symbol, f"x{j}")
    ]
    if len(named) > _MOST_NAMES:
        parts.append(f" Each has {len(symbols)} features, numbered in the order of the data file.")
    elif named:
        for place, (symbol, name) in enumerate(named):
            parts += [
                f"{', ' if place else ' The feature '}${symbol}$ is ",
                Name(f"“{name}”", symbol),
            ]
        parts.append(".")
    return say(*parts)


def drawing_of(analysis: Analysis) -> Drawing:
    """The two classes alone, in their own shapes and colours, without your lines."""
    figure = figure_of(replace(analysis, document=replace(analysis.document, lines=())))
    return Drawing(replace(figure, others=None))


def setting_sentence(analysis: Analysis) -> str:
    settings, everyone = analysis.document.settings, analysis.everyone
    text = "Use a hard margin." if settings.hard else f"Use $C = {number(settings.C, 15)}$."
    if not settings.is_linear:
        kernel = kernel_for(analysis.encoder, everyone, settings)
        assert kernel is not None
        text += f" The kernel is $K(x, z) = {kernel_formula(kernel, 6)}$."
    if settings.balanced and not settings.hard:
        cost = f"Cᵢ = Cn/({len(everyone.classes)}nᵢ)"
        text += f" Balance the classes: a point in a class of $nᵢ$ costs ${cost}$."
    if settings.standardize:
        text += (
            " Standardise each feature first, with its mean $m$ and population standard "
            "deviation $s$: $x′ = (x − m)/s$."
        )
        if analysis.dataset.has_text:
            text += " A feature that stands for a text value stays as it is."
    if analysis.has_several_classes and (settings.balanced or settings.standardize):
        text += (
            f" These are taken over all $n = {everyone.count}$ points of the data file's "
            f"{len(everyone.classes)} classes."
        )
    return text


def symbols_of(data: Points) -> list[str]:
    return [subscripted("x", j) for j in range(1, len(data.features) + 1)]


def signed(y: float) -> str:
    return "+1" if y > 0 else "−1"


def maths(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"${cell}$" for cell in cells)


def _points(data: Points) -> list[Block]:
    header = maths(["i", *symbols_of(data), "y"])
    side_by_side = 2 if len(header) <= 4 else 1
    if len(data.y) > MOST_ROWS * side_by_side or len(header) > 2 * MOST_COORDINATES:
        return [say("The points are in the data file, and are numbered in its order.")]
    rows = [
        maths([str(i), *(number(value, 12) for value in x), signed(y)])
        for i, (x, y) in enumerate(zip(data.X, data.y, strict=True), start=1)
    ]
    if side_by_side == 1 or len(rows) <= 8:
        return [Grid(header, tuple(rows))]
    half = (len(rows) + 1) // 2
    right = [*rows[half:], ("",) * len(header)]
    pairs = tuple((*left, "", *more) for left, more in zip(rows[:half], right, strict=False))
    return [Grid((*header, "", *header), pairs)]
