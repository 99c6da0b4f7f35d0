"""Renders a handout as one self-contained LaTeX file for pdflatex."""

from dataclasses import replace

from svmdesk.data.view_state import ViewState
from svmdesk.drawing import tikz
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import page_of
from svmdesk.formats.marks import marked_latex
from svmdesk.homework.sheets.blocks import (
    Block,
    Drawing,
    Equations,
    Formula,
    Handout,
    Paragraph,
    SectionHeading,
    TableBlock,
    UserText,
    wrapped,
)
from svmdesk.homework.sheets.class_nouns import plural, shape_nouns
from svmdesk.phrasing import latex
from svmdesk.phrasing.notation import subscripted

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\renewcommand{\arraystretch}{1.25}
\sloppy
\begin{document}"""


def handout_latex(handout: Handout) -> str:
    title = rf"\section*{{{latex.text(handout.title)}}}"
    body = ""
    for block in handout.blocks:
        # A blank line before a display would put it in a paragraph of its own.
        body += ("\n" if isinstance(block, Formula | Equations) else "\n\n") + _block(block)
    return marked_latex(f"{_PREAMBLE}\n{title}{body}\n\\end{{document}}\n")


def _block(block: Block) -> str:
    match block:
        case SectionHeading(text):
            return rf"\subsection*{{{text}}}"
        case Paragraph(parts):
            return "".join(_name(p) if isinstance(p, UserText) else _prose(p) for p in parts)
        case Formula():
            lines = " \\\\\n".join(map(latex.formula, wrapped(block)))
            return f"\\begin{{gather*}}\n{lines}\n\\end{{gather*}}"
        case Equations(_, rows):
            lines = " \\\\\n".join(map(_equation, rows))
            return f"\\begin{{alignat*}}{{3}}\n{lines}\n\\end{{alignat*}}"
        case TableBlock(header, rows):
            head, *body = (" & ".join(map(_prose, row)) + r" \\" for row in (header, *rows))
            opening = rf"\begin{{tabular}}{{{'c' * len(header)}}}"
            return _centred(
                [opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]
            )
        case Drawing(figure):
            figure, comments = _with_typesettable_names(figure)
            page = page_of(figure, ViewState(), tikz.estimate_width, 350, tikz.MAX_MARKERS)
            return _centred([*comments, tikz.tikz_picture(page)])


def _equation(cells: tuple[str, ...]) -> str:
    origin = rf"\text{{{_prose(cells[0])}:}}\qquad" if cells[0] else ""
    left, right, name = (latex.formula(cell.strip("$")) for cell in cells[1:])
    return f"& {origin} & {left} & {right}" + (rf" & \qquad & ({name})" if name else "")


def _centred(lines: list[str]) -> str:
    return "\n".join([r"\begin{center}", *lines, r"\end{center}"])


def _prose(text: str) -> str:
    """Our own text as LaTeX, with the parts between dollar signs set as formulas."""
    parts = text.split("$")
    return "$".join(latex.formula(part) if index % 2 else part for index, part in enumerate(parts))


def _name(name: UserText) -> str:
    """A user's text, or if pdflatex cannot typeset it, its fallback and the text as a comment."""
    if latex.can_typeset(name.text):
        return latex.text(name.text)
    return f"{latex.text(name.fallback)}{latex.comment(name.text)}\n{{}}"


def _with_typesettable_names(figure: Figure) -> tuple[Figure, list[str]]:
    """Replace the axis titles and class names that pdflatex cannot typeset.

    Also returns LaTeX comments that give the original names.
    """
    comments = []

    def typesettable(name: str, fallback: str) -> str:
        if latex.can_typeset(name):
            return name
        comments.append(latex.comment(f"{fallback} is {name}"))
        return fallback

    x_title, y_title = (
        typesettable(t, subscripted("x", j)) for j, t in enumerate(figure.plane.titles, 1)
    )
    shapes = map(plural, shape_nouns(figure.analysis))
    names = tuple(map(typesettable, figure.class_names, shapes))
    plane = replace(figure.plane, titles=(x_title, y_title))
    return replace(figure, class_names=names, plane=plane), comments
