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
h1 {{ font-size: 20px; margin: 0 }}
h2 {{ font-size: 14px; margin: 0; color: {LIGHT.positive} }}
p {{ margin: 0 }}
th {{ font-weight: normal; color: {LIGHT.faint}; text-align: left }}
th, td {{ padding: 1px 16px 1px 0; vertical-align: top }}
.figure {{ text-align: right }}
.verdict {{ font-size: 15px; font-weight: bold }}
.warning {{ color: {LIGHT.alarm} }}
.faint {{ color: {LIGHT.faint} }}
.code {{ font-family: Consolas, Menlo, "DejaVu Sans Mono", monospace; font-size: 11px;
  white-space: pre-wrap }}
"""
_SCREEN_STYLE = f"""
body {{ font: 13px/1.4 system-ui, sans-serif; color: {LIGHT.ink}; background: white;
  max-width: {WIDTH}px; margin: 32px auto; padding: 0 16px; overflow-wrap: break-word }}
body > * + * {{ margin-top: 6px }}
body > h2, body > .verdict {{ margin-top: 18px }}
table {{ border-collapse: collapse }}
img {{ max-width: 100% }}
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
        case Paragraph(text, "title"):
            return f"<h1>{escape(text)}</h1>"
        case Paragraph(text, "heading"):
            return f"<h2>{escape(text)}</h2>"
        case Paragraph(text, "warning"):
            return f'<p class="warning"><b>Warning.</b> {escape(text)}</p>'
        case Paragraph(text, kind):
            return f'<p class="{kind}">{escape(text)}</p>'
        case FactList(entries):
            rows = [
                f'<tr><th width="90">{escape(name)}</th><td>{escape(text)}</td></tr>'
                for name, text in entries
            ]
        case TableBlock(header, records, numeric):
            rows = [_row(header, "th", numeric), *(_row(cells, "td", numeric) for cells in records)]
    return f'<table cellspacing="0">{"".join(rows)}</table>'


def _row(cells: Sequence[str], tag: str, numeric: range) -> str:
    kinds = ("figure" if index in numeric else "words" for index in range(len(cells)))
    marked = (
        f'<{tag} class="{kind}">{escape(cell)}</{tag}>'
        for kind, cell in zip(kinds, cells, strict=True)
    )
    return f"<tr>{''.join(marked)}</tr>"
