"""A caption as HTML: its words are text, and its formulas are outlines with their TeX as text."""

from collections.abc import Mapping
from html import escape

import numpy as np

from svmdesk.drawing.captions.formula import BadFormula, Glyph, typeset
from svmdesk.drawing.captions.layout import formula_colour
from svmdesk.drawing.shapes.style import LIGHT
from svmdesk.export.lesson.svg import Definitions, polyline
from svmdesk.phrasing.captions import LIVE, Formula, parse_caption, with_unbreakable_sums

_EM = 100  # units of a formula's outlines
_CLOSING = ".,;:!?)"


def caption_html(
    caption: str, values: Mapping[str, str], asked: Mapping[str, str] | None, shared: Definitions
) -> str:
    """A paragraph for each line. `asked` are the values while the answer is hidden, if it is."""

    def set_formula(formula: Formula) -> str:
        html = formula_html(formula, values, shared)
        if LIVE.search(formula.tex):
            html = f'<span class="live answer">{html}</span>'
            if asked is not None:
                html += f'<span class="question">{formula_html(formula, asked, shared)}</span>'
        return html

    paragraphs, follows_gap = [], False
    for line in parse_caption(caption):
        parts, html = list(line), ""
        for index, part in enumerate(parts):
            if isinstance(part, str):
                html += escape(with_unbreakable_sums(part))
                continue
            # A browser would break the line between a formula and its full stop.
            stop, after = "", parts[index + 1] if index + 1 < len(parts) else None
            if isinstance(after, str):
                parts[index + 1] = rest = after.lstrip(_CLOSING)
                stop = after.removesuffix(rest)
            kind = "display" if part.is_display else "inline"
            html += f'<span class="{kind}">{set_formula(part)}{stop}</span>'
        if line:
            gap = ' class="apart"' if follows_gap else ""
            paragraphs.append(f'<p dir="auto"{gap}>{html}</p>')
        follows_gap = not line
    return "\n".join(paragraphs)


def formula_html(formula: Formula, values: Mapping[str, str], shared: Definitions) -> str:
    try:
        result = typeset(formula, values)
    except BadFormula:
        return f'<code class="bad">{escape(formula.as_typed)}</code>'
    glyphs = [*result.glyphs, *(Glyph(slot.rings(values)) for slot in result.slots)]
    width, height = result.width, result.ascent + result.descent
    tex = LIVE.sub(lambda found: values[found[1]], formula.tex)
    return (
        f'<svg aria-hidden="true" viewBox="0 {-_EM * result.ascent:.1f} {_EM * width:.1f} '
        f'{_EM * height:.1f}" style="width:{width:.3f}em;vertical-align:{-result.descent:.3f}em">'
        + "".join(_use(glyph, shared) for glyph in glyphs)
        + f'</svg><span class="tex">{escape(tex)}</span>'
    )


def _use(glyph: Glyph, shared: Definitions) -> str:
    origin = _EM * glyph.rings[0][0]
    # The small shift keeps a coordinate on a rounding tie from giving the glyph two outlines.
    outline = "".join(polyline(np.add(_EM * ring - origin, 0.0037)) + "z" for ring in glyph.rings)
    name = shared.id_of("path", f'd="{outline}"/>')
    colour = formula_colour(glyph.colour, LIGHT)
    fill = "" if colour == LIGHT.ink else f' fill="{colour}"'
    return f'<use href="#{name}" x="{origin[0]:.1f}" y="{origin[1]:.1f}"{fill}/>'
