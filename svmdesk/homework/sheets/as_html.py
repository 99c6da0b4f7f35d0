"""Renders a handout's blocks in the subset of HTML that Qt can typeset."""

import re
from html import escape

from svmdesk.homework.sheets.blocks import (
    Equations,
    Formula,
    Paragraph,
    SectionHeading,
    TableBlock,
    UserText,
    wrapped,
)

_FROM_SUBSCRIPT = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼ", "0123456789ij")
_FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_GAP = "\N{NO-BREAK SPACE}" * 6


def block_html(block: SectionHeading | Paragraph | Formula | TableBlock, ink: str = "black") -> str:
    match block:
        case SectionHeading(text):
            return f"<h3>{escape(text)}</h3>"
        case Paragraph(parts):
            text = "".join(
                escape(p.text) if isinstance(p, UserText) else prose_html(p) for p in parts
            )
            return f'<p style="line-height: 115%">{text}</p>'
        case Formula():
            lines = "<br>".join(map(_formula, wrapped(block)))
            return f'<p align="center" style="line-height: 125%">{lines}</p>'
        case Equations(_, rows):
            return f'<table align="center" cellspacing="0">{"".join(map(_equation, rows))}</table>'
        case TableBlock(header, rows):
            rule = f"border-bottom: 1px solid {ink};"
            styles = [f"border-top: 1px solid {ink}; {rule}", *[""] * (len(rows) - 1), rule]
            body = "".join(map(_row, (header, *rows), styles))
            return f'<table align="center" style="border-collapse: collapse">{body}</table>'


def _row(cells: tuple[str, ...], style: str) -> str:
    opening = f'<td align="center" style="padding: 2px 11px; {style}">'
    return "<tr>" + "".join(f"{opening}{prose_html(cell)}</td>" for cell in cells) + "</tr>"


def _equation(cells: tuple[str, ...]) -> str:
    origin, left, right, name = map(prose_html, cells)
    parts = (
        ("left", 0, f"{origin}:{_GAP}" if origin else ""),
        ("right", 0, left),
        ("left", 4, right),
        ("left", 0, f"{_GAP}({name})" if name else ""),
    )
    row = "".join(
        f'<td align="{side}" style="padding: 1px 0 1px {indent}px; white-space: nowrap">{text}</td>'
        for side, indent, text in parts
    )
    return f"<tr>{row}</tr>"


def prose_html(text: str) -> str:
    """Our own text as HTML, with the parts between dollar signs set as formulas."""
    parts = text.split("$")
    return "".join(
        _formula(part) if index % 2 else escape(part) for index, part in enumerate(parts)
    )


def _formula(text: str) -> str:
    def marked(match: re.Match[str]) -> str:
        if match["power"]:
            return f"×10<sup>{match['power']}</sup>"
        if match["root"]:
            return f'√<span style="text-decoration: overline">{match["root"]}</span>'
        if match["high"]:
            return f"<sup>{match['high'].translate(_FROM_SUPERSCRIPT)}</sup>"
        if match["low"]:
            return f"<sub>{match['low'].translate(_FROM_SUBSCRIPT)}</sub>"
        return f"<i>{match[0]}</i>" if match["letter"] else escape(match[0])

    pattern = (
        r"(?<=\d)e(?P<power>−?\d+)|(?P<low>[₀-₉ᵢⱼ]+)|(?P<high>[⁰¹²³⁴-⁹]+)"
        r"|√(?P<root>\d+)|max|exp|(?P<letter>[a-zA-Zαγξλφ])|[<>]"
    )
    text = re.sub(r"(?<![\d√])(\d+/\d+)·", r"(\1)·", text)  # 5/16·81 would be ambiguous
    # A line must not break inside a fraction, or anywhere else in a formula.
    text = re.sub(r"([/‖])", "\\1\N{WORD JOINER}", text)
    return re.sub(pattern, marked, text).replace(" ", "\N{NO-BREAK SPACE}")
