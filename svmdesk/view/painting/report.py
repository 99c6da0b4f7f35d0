"""Writes a report as PDF or HTML. It paints with Qt, so call it from the main thread."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPageSize, QPainter

from svmdesk.export.report.as_html import STYLE, part_html, report_html
from svmdesk.export.report.parts import WIDTH, Block, ChartRow, Paragraph, Report
from svmdesk.formats.atomic import write_bytes
from svmdesk.view.painting.pages import page_bytes, pdf_writer, typeset_html, written_bytes
from svmdesk.view.painting.painter import font_of, measure, missing_font_remark, paint

_MAX_PAGES = 2
_SHRINK_FACTOR = 0.95
_MARGIN = 48
_CODE_COLUMNS = 95

_Block = tuple[float, Callable[[QPainter], None]]  # its height, and the function that draws it


def write_report(path: Path, report: Report) -> str:
    """Write the report, and return a remark for the user, which is usually empty."""
    if path.suffix.lower() != ".pdf":
        html = report_html(report, measure, partial(page_bytes, ending=".svg"))
        write_bytes(path, html.encode(errors="replace"))
        return ""
    write_bytes(path, written_bytes(partial(_pdf, report)))
    texts = (part_html(part) for part in report.parts if not isinstance(part, ChartRow))
    return missing_font_remark("".join(texts))


def _pdf(report: Report, buffer: QBuffer) -> None:
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4), report.title)
    groups: list[list[_Block]] = []
    for before, part in zip([None, *report.parts], report.parts, strict=False):
        # A heading and the part after it form one group, which no page break divides.
        if not (isinstance(before, Paragraph) and before.kind == "heading"):
            groups.append([])
        groups[-1].append(_block(part))
    scale = 1.0
    while len(pages := _paginate(groups, (writer.height() - 2 * _MARGIN) / scale)) > _MAX_PAGES:
        scale *= _SHRINK_FACTOR
    with QPainter(writer) as painter:
        for number, blocks in enumerate(pages):
            if number:
                writer.newPage()
            top = 0.0
            for height, draw in blocks:
                painter.save()
                painter.translate((writer.width() - WIDTH * scale) / 2, _MARGIN + top * scale)
                painter.scale(scale, scale)
                draw(painter)
                painter.restore()
                top += height


def _paginate(groups: list[list[_Block]], page_height: float) -> list[list[_Block]]:
    pages: list[list[_Block]] = [[]]
    for group in groups:
        if sum(height for height, _ in (*pages[-1], *group)) > page_height:
            pages.append([])
        pages[-1] += group
    return pages


def _block(part: Block) -> _Block:
    if isinstance(part, Paragraph) and part.kind == "code":
        # Wrapped here, because Qt would break a line inside an option such as --no-header.
        part = replace(part, text=textwrap.fill(part.text, _CODE_COLUMNS, break_on_hyphens=False))
    if not isinstance(part, ChartRow):
        has_space_above = isinstance(part, Paragraph) and part.kind == "heading"
        html = f"<style>{STYLE}</style><body>{part_html(part)}</body>"
        return typeset_html(html, WIDTH, font_of(12), 12 if has_space_above else 0)
    pages = part.pages(measure).values()

    def draw(painter: QPainter) -> None:
        for page in pages:
            paint(painter, page.shapes)
            painter.translate(page.width, 0)

    return max(page.height for page in pages) + 6, draw
