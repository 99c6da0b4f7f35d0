"""A report as one self-contained HTML page. It keeps to markup that Qt can typeset for the PDF."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape

from svmdesk.drawing.picture.page import Page
from svmdesk.drawing.shapes.primitives import Measure
from svmdesk.drawing.shapes.style import LIGHT
from svmdesk.export.report.parts import WIDTH, ChartRow, FactList, Paragraph, Report, TableBlock
from svmdesk.formats.marks import HTML_GENERATOR

STYLE = f"""
.title, .heading {{ font-size: 15px; font-weight: bold; color: {LIGHT.positive} }}
p {{ margin: 0 }}
th {{ font-weight: normal; color: {LIGHT.faint}; text-align: left }}
th, td {{ padding: 1px 16px 1px 0; vertical-align: top }}
.figure {{ text-align: right }}
.lead {{ font-size: 21px; font-weight: bold }}
.score {{ font-size: 14px }}
.warning {{ color: {LIGHT.alarm} }}
.faint {{ color: {LIGHT.faint} }}
.code {{ font-family: Consolas, Menlo, "DejaVu Sans Mono", monospace; font-size: 11px;
  white-space: pre-wrap }}
"""
_SCREEN_STYLE = f"""
body {{ font: 13px/1.4 system-ui, sans-serif; color: {LIGHT.ink}; background: white;
  max-width: {WIDTH}px; margin: 32px auto; padding: 0 16px; overflow-wrap: break-word }}
body > * + * {{ margin-top: 6px }}
body > .heading {{ margin-top: 24px; padding-top: 10px; border-top: 1px solid {LIGHT.grid} }}
.lead {{ line-height: 1.25 }}
table {{ border-collapse: collapse }}
img {{ max-width: 100%; vertical-align: top }}
"""


def report_html(report: Report, measure: Measure, as_svg: Callable[[Page], bytes]) -> str:
    body = []
    for part in report.parts:
        if not isinstance(part, ChartRow):
            body.append(part_html(part))
            continue
        images = (
            f'<img alt="{escape(name)}" width="{page.width:.0f}" '
            f'src="data:image/svg+xml;base64,{b64encode(as_svg(page)).decode()}">'
            for name, page in part.pages(measure).items()
        )
        body.append(f"<div>{''.join(images)}</div>")
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"{HTML_GENERATOR}<title>{escape(report.title)}</title><style>{STYLE}{_SCREEN_STYLE}</style>"
    )
    lines = ["<!DOCTYPE html>", '<html lang="en">', f"<head>{head}</head>", "<body>", *body]
    return "\n".join([*lines, "</body>", "</html>", ""])


def part_html(part: Paragraph | FactList | TableBlock) -> str:
    match part:
        case Paragraph(text, "title" | "heading" as kind):  # Qt ignores the size of an h1 or h2
            level = 1 if kind == "title" else 2
            return f'<p class="{kind}" role="heading" aria-level="{level}">{escape(text)}</p>'
        case Paragraph(text, "warning"):
            return f'<p class="warning"><b>Warning.</b> {escape(text)}</p>'
        case Paragraph(text, kind):
            return f'<p class="{kind}">{escape(text)}</p>'
        case FactList(entries):
            rows = [
                f'<tr><th width="90">{escape(name)}</th><td>{escape(text)}</td></tr>'
                for name, text in entries
            ]
        case TableBlock(header, records, numeric, widths):
            rows = [_row(header, "th", numeric, widths)]
            rows += [_row(cells, "td", numeric) for cells in records]
            if widths:
                return f'<table cellspacing="0" width="100%">{"".join(rows)}</table>'
    return f'<table cellspacing="0">{"".join(rows)}</table>'


def _row(cells: Sequence[str], tag: str, numeric: range, widths: Sequence[int] = ()) -> str:
    kinds = ("figure" if index in numeric else "words" for index in range(len(cells)))
    sizes = [f' width="{width}%"' for width in widths] or [""] * len(cells)
    marked = (
        f'<{tag} class="{kind}"{size}>{escape(cell)}</{tag}>'
        for kind, size, cell in zip(kinds, sizes, cells, strict=True)
    )
    return f"<tr>{''.join(marked)}</tr>"
