"""Writes a figure as a LaTeX file whose one page is its TikZ picture."""

import re
from dataclasses import replace
from pathlib import Path

from svmdesk.data.view_state import ViewState
from svmdesk.data.wording import first_few
from svmdesk.drawing import tikz
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import FigureOptions, exported_page
from svmdesk.drawing.shapes.primitives import Clipped, Shape, Text
from svmdesk.formats.atomic import write_text
from svmdesk.formats.marks import marked_latex
from svmdesk.phrasing import latex

_POINTS_PER_PIXEL = 0.75282  # 72.27/96, so that the figure has the size that was asked for
_START = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=0pt, paperwidth=WIDTH, paperheight=HEIGHT]{geometry}
\usepackage{tikz}
\pagestyle{empty}
\setlength{\topskip}{0pt}
\begin{document}\noindent
% The tikzpicture can be copied into any document that loads tikz."""


def write_figure_latex(path: Path, figure: Figure, view: ViewState, options: FigureOptions) -> str:
    """Returns a remark for the user, which may be empty."""
    page = exported_page(figure, view, options, tikz.estimate_width, tikz.MAX_MARKERS)
    marks: dict[str, str] = {}
    page = replace(page, shapes=[_typesettable(shape, marks) for shape in page.shapes])
    # The picture's box is rounded to whole pixels, and must not spill onto a second page.
    width, height = (
        f"{(side + 1) * _POINTS_PER_PIXEL:.1f}pt" for side in (page.width, page.height)
    )
    lines = [
        _START.replace("WIDTH", width).replace("HEIGHT", height),
        *(latex.comment(f"{mark} is {text}") for text, mark in marks.items()),
        tikz.tikz_picture(page, _POINTS_PER_PIXEL),
        "\\end{document}\n",
    ]
    write_text(path, [marked_latex("\n".join(lines))])
    if not marks:
        return ""
    return (
        f"pdflatex cannot typeset {first_few(list(marks), 3)}, so the figure has numbers in "
        "brackets, which comments in the file explain."
    )


def _typesettable(shape: Shape, marks: dict[str, str]) -> Shape:
    """The shape with a mark such as [1] for each word that pdflatex lacks a letter of."""
    if isinstance(shape, Clipped):
        return replace(shape, shapes=[_typesettable(each, marks) for each in shape.shapes])
    if not isinstance(shape, Text):
        return shape

    def marked(word: re.Match[str]) -> str:
        if latex.can_typeset(word[0]):
            return word[0]
        return marks.setdefault(word[0], f"[{len(marks) + 1}]")

    return replace(shape, text=re.sub(r"\S+", marked, shape.text))
