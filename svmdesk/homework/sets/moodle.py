"""A set of exercises in Moodle's XML format: a Cloze question for each, in one category.

A Cloze field is written {weight:TYPE:=answer}. Moodle takes only a whole number as its weight,
and only a plain decimal as a numerical answer.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.sheet_options import SheetOptions, SheetTask
from svmdesk.drawing.picture.figure import Figure
from svmdesk.formats.marks import marked_xml
from svmdesk.homework.sets.request import Exercise
from svmdesk.homework.sets.roster import one_line
from svmdesk.homework.sheets.as_html import block_html, prose_html
from svmdesk.homework.sheets.blocks import Block, Drawing, say
from svmdesk.homework.sheets.question import problem_blocks
from svmdesk.homework.sheets.solution import solution
from svmdesk.homework.sheets.tasks import class_of_new_point, task_text
from svmdesk.model.errors import InputError
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import subscripted

Painter = Callable[[Figure], bytes]
"""Paints a figure as a PNG file."""

_PICTURE_WIDTH = 640  # CSS pixels
_ABSOLUTE_TOLERANCE = 0.0051  # accepts any number that is rounded to two decimals
_RELATIVE_TOLERANCE = 0.01
_DECIMALS = "Type each number as a decimal with at least two places, such as 0.33 for 1/3."


def tasks_with_fields(options: SheetOptions, settings: Settings) -> frozenset[SheetTask]:
    """The tasks whose answers are numbers. Raises InputError if there is none."""
    only_working = {SheetTask.PROBLEM, SheetTask.SLACK} if settings.hard else {SheetTask.PROBLEM}
    if tasks := options.tasks - only_working:
        return tasks
    raise InputError(
        "Moodle can mark only numbers, and these tasks ask for none. Add another, such as the "
        "boundary."
    )


def category_name(options: SheetOptions, folder_name: str) -> str:
    return one_line(options.title) or f"Support vector machine: {one_line(folder_name)}"


def cloze_question(exercise: Exercise, category: str, paint: Painter) -> Element:
    analysis, settings = exercise.analysis, exercise.analysis.document.settings
    # Moodle deals the questions at random, so none bears a student's name. The title stays out of
    # the text, where braces or backslashes in it would be read as a field or a formula.
    tasks = tasks_with_fields(exercise.options, settings)
    options = SheetOptions(tasks=tasks, hint=exercise.options.hint)
    question = Element("question", type="cloze")
    _add_text(SubElement(question, "name"), f"{category}, exercise {exercise.number}")
    parts: list[Block | str] = [*problem_blocks(analysis, options), say(_DECIMALS)]
    for task, letter in options.letters.items():
        fields = "<br>".join(_fields(task, analysis))
        parts += [say(f"{letter} {task_text(task, analysis, on_paper=False)}"), f"<p>{fields}</p>"]
    _add_page(SubElement(question, "questiontext"), parts, paint, "The numbered points")
    worked = solution(analysis, replace(options, hint=False)).blocks
    picture = "The points, with the boundary and the margin"
    _add_page(SubElement(question, "generalfeedback"), worked, paint, picture)
    return question


def quiz_xml(category: str, questions: Iterable[Element]) -> bytes:
    quiz = Element("quiz")
    # In a category's path, a slash that belongs to a name is doubled, and kept from the ends.
    name = category.replace("/", "//")
    path = f"$course$/top/{' ' * name.startswith('/')}{name}"
    _add_text(SubElement(SubElement(quiz, "question", type="category"), "category"), path)
    quiz.extend(questions)
    indent(quiz)
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return marked_xml(f"{declaration}\n{tostring(quiz, encoding='unicode')}\n").encode()


def _fields(task: SheetTask, analysis: Analysis) -> list[str]:
    """The task's fields. Each answer weighs as much as all the α together, as in a gradebook."""
    machine, weight = analysis.required_machine(), analysis.points.count
    exact = analysis.exact
    assert exact is not None

    def number(name: str, value: float, weight: int = weight) -> str:
        # A field is as wide as its answer is long, so all answers get the same number of places.
        tolerance = max(_ABSOLUTE_TOLERANCE, _RELATIVE_TOLERANCE * abs(value))
        return f"{prose_html(name)} = {{{weight}:NUMERICAL:={value + 0.0:.5f}:{tolerance:.5f}}}"

    match task:
        case SheetTask.ALPHA:
            boxes = "~".join(f"{'=' * bool(a)}point {i}" for i, a in enumerate(exact.alpha, 1))
            return [
                f"Support vectors: {{{weight}:MULTIRESPONSE_H:{boxes}}}",
                *(
                    number(f"${subscripted('α', i)}$", float(alpha), 1)
                    for i, alpha in enumerate(exact.alpha, 1)
                ),
            ]
        case SheetTask.BOUNDARY:
            w = [] if analysis.linear is None else analysis.linear.w.tolist()
            return [
                *(number(f"${subscripted('w', j)}$", value) for j, value in enumerate(w, 1)),
                number("$b$", float(exact.b)),
                number("$d$", machine.solution.margin),
            ]
        case SheetTask.SLACK:
            return [number("$Σξᵢ$", float(exact.total_slack))]
        case SheetTask.DUALITY:
            return [number("objective", machine.solution.objective)]
    choices = "=+1~−1" if class_of_new_point(analysis) > 0 else "+1~=−1"
    return [f"{prose_html('$y$')} = {{{weight}:MULTICHOICE:{choices}}}"]


def _add_text(parent: Element, text: str) -> Element:
    element = SubElement(parent, "text")
    element.text = text
    return element


def _add_page(parent: Element, parts: Iterable[Block | str], paint: Painter, alt: str) -> None:
    """Fill the element with blocks and ready HTML, and attach their picture as a file."""
    parent.set("format", "html")
    text, html = _add_text(parent, ""), []
    for part in parts:
        if isinstance(part, Drawing):
            name = f"{parent.tag}.png"
            file = SubElement(parent, "file", name=name, path="/", encoding="base64")
            file.text = b64encode(paint(part.figure)).decode()
            html.append(
                f'<p><img src="@@PLUGINFILE@@/{name}" alt="{alt}" width="{_PICTURE_WIDTH}" '
                'style="max-width: 100%; height: auto"></p>'
            )
        else:
            html.append(part if isinstance(part, str) else block_html(part))
    text.text = "\n".join(html)
