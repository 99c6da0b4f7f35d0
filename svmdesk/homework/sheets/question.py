"""The question sheet: the points and the tasks, without the answer."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.sheet_options import DEFAULT_OPTIONS, SheetOptions
from svmdesk.data.wording import counted
from svmdesk.drawing.picture.figure import figure_of
from svmdesk.homework.sheets.answers import answers_asked, marks_for
from svmdesk.homework.sheets.blocks import (
    Block,
    Drawing,
    Handout,
    Paragraph,
    SectionHeading,
    TableBlock,
    UserText,
    maths,
    say,
)
from svmdesk.homework.sheets.class_nouns import plural, shape_nouns
from svmdesk.homework.sheets.formulas import class_sign
from svmdesk.homework.sheets.limits import MAX_COORDINATES, MAX_ROWS, printed_length
from svmdesk.homework.sheets.tasks import task_text
from svmdesk.homework.sheets.workings import point_list
from svmdesk.model.exact.rational import NoSimpleFraction, as_typed_or_simple
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.training import kernel_for
from svmdesk.model.points import Points
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import number, subscripted

_MAX_FEATURE_NAMES = 12
_PAGE_WIDTH = 78  # characters


def question(analysis: Analysis, brief: SheetOptions = DEFAULT_OPTIONS) -> Handout:
    settings = analysis.document.settings
    blocks = [*name_line(brief), *problem_blocks(analysis, brief)]
    for task, letter in brief.letters.items():
        worth = f" [{counted(marks_for(task, settings), 'mark')}]" if brief.number else ""
        blocks.append(say(f"{letter} {task_text(task, analysis)}{worth}"))
    if brief.number:
        total, answers = (
            sum(marks_for(t, settings) for t in brief.tasks),
            answers_asked(brief, settings),
        )
        shares = f": {len(answers)} for the final answers, and {total - len(answers)} for working"
        text = f"Total: {counted(total, 'mark')}{shares * (0 < len(answers) < total)}."
        blocks.append(say(f"{text} Give numbers as fractions, or to three decimals."))
    return Handout(brief.heading(settings, "question"), blocks)


def name_line(brief: SheetOptions) -> list[Block]:
    name = UserText(brief.student, f"student {brief.number}")
    return [say("Name: ", name)] if brief.student else []


def problem_blocks(analysis: Analysis, brief: SheetOptions) -> list[Block]:
    """All that a question says before its first task."""
    blocks: list[Block] = [introduction(analysis), *points_table(analysis.points)]
    unsolved = replace(analysis, overall_outcome=None, results={})
    blocks += [drawing_of(unsolved), SectionHeading("Tasks"), say(setting_sentence(analysis))]
    if brief.hint and analysis.machine is not None:
        blocks.append(say(f"Hint: {margin_claims(analysis.machine)}."))
    return blocks


def margin_claims(machine: Machine) -> str:
    """Such as “points 1 and 2 lie on the margin, and point 4 has slack”."""
    data, on_margin = machine.points, machine.solution.on_margin
    with_slack = np.flatnonzero(machine.solution.slack)
    claims = []
    if len(on_margin):
        verb = "lies" if len(on_margin) == 1 else "lie"
        claims.append(f"{point_list(data, on_margin)} {verb} on the margin")
    if len(with_slack):
        verb = "has" if len(with_slack) == 1 else "have"
        claims.append(f"{point_list(data, with_slack)} {verb} slack")
    return ", and ".join(claims)


def introduction(analysis: Analysis) -> Paragraph:
    data, shapes = analysis.points, shape_nouns(analysis)
    parts: list[str | UserText] = [f"There are {counted(len(data.classification.y), 'point')}: "]
    for index, sign, ending in ((1, 1, " and "), (0, -1, ".")):
        size, shape, name = (
            data.classification.sizes[index],
            shapes[index],
            data.classification.classes[index],
        )
        parts.append(
            f"{size:,} {shape if size == 1 else plural(shape)} with $y = {class_sign(sign)}$"
        )
        if not data.classification.is_named_by_sign and name != shape:
            parts += [" (class ", UserText(f"“{name}”", class_sign(sign)), ")"]
        parts.append(ending)
    symbols = feature_symbols(data)
    named = [
        (symbol, name)
        for j, (symbol, name) in enumerate(zip(symbols, data.features, strict=True), start=1)
        if name.casefold() not in (symbol, f"x{j}")
    ]
    if len(named) > _MAX_FEATURE_NAMES:
        parts.append(f" Each has {len(symbols)} features, numbered in the order of the data file.")
    elif named:
        for index, (symbol, name) in enumerate(named):
            parts += [
                f"{', ' if index else ' The feature '}${symbol}$ is ",
                UserText(f"“{name}”", symbol),
            ]
        parts.append(".")
    return say(*parts)


def drawing_of(analysis: Analysis) -> Drawing:
    """The picture of the two classes, with numbered points and without the user's own lines."""
    figure = figure_of(replace(analysis, document=replace(analysis.document, lines=())))
    return Drawing(replace(figure, others=None, is_numbered=True))


def setting_sentence(analysis: Analysis) -> str:
    settings, all_points = analysis.document.settings, analysis.all_points
    soft = f"a soft margin and $C = {cost_text(settings.given_cost)}$"
    text = f"Use a support vector machine with {'a hard margin' if settings.hard else soft}."
    if not settings.is_linear:
        kernel = kernel_for(analysis.encoder, all_points, settings)
        assert kernel is not None
        text += f" The kernel is $K(x, z) = {kernel_formula(kernel, 6)}$."
    if settings.balanced and not settings.hard:
        cost = f"Cᵢ = Cn/({len(all_points.classification.classes)}nᵢ)"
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
            f" These are taken over all $n = {all_points.count}$ points of the data file's "
            f"{len(all_points.classification.classes)} classes."
        )
    return text


def feature_symbols(data: Points) -> list[str]:
    return [subscripted("x", j) for j in range(1, len(data.features) + 1)]


def cost_text(C: float) -> str:
    """C as a short decimal (0.1) if it is one, and otherwise as a simple fraction (1/3)."""
    try:
        exact = as_typed_or_simple(C)
    except NoSimpleFraction:
        return number(C, 15)
    return number(C if Fraction(repr(C)) == exact else exact, 15)


def points_table(data: Points) -> list[Block]:
    """The table of points, or a reference to the data file if the table is too large.

    To save space, the table is transposed or split into two halves side by side, if that fits the
    page.
    """
    see_data_file = say("The points are in the data file, and are numbered by its rows of data.")
    header = maths(["i", *feature_symbols(data), "y"])
    if data.count > 2 * MAX_ROWS or len(header) > 2 * MAX_COORDINATES:
        return [see_data_file]
    rows = [
        maths([str(data.point_number(i)), *(number(value, 12) for value in x), class_sign(y)])
        for i, (x, y) in enumerate(zip(data.dense, data.classification.y, strict=True))
    ]
    first, *others = zip(header, *rows, strict=True)
    if _width([first, *others]) <= _PAGE_WIDTH:
        return [TableBlock(first, tuple(others))]
    width = _width([header, *rows])
    if 2 * width < _PAGE_WIDTH:
        half = (len(rows) + 1) // 2
        right = [*rows[half:], ("",) * len(header)]
        pairs = tuple((*left, "", *more) for left, more in zip(rows[:half], right, strict=False))
        return [TableBlock((*header, "", *header), pairs)]
    fits = width <= _PAGE_WIDTH and len(rows) <= MAX_ROWS
    return [TableBlock(header, tuple(rows)) if fits else see_data_file]


def _width(rows: list[tuple[str, ...]]) -> int:
    """A table's width in characters. A cell's two dollar signs, plus one, count as its padding."""
    return sum(max(map(printed_length, column)) + 1 for column in zip(*rows, strict=True))
