"""A report as PDF or HTML. Main thread only."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPageSize, QPainter

from svmdesk.export.report.as_html import STYLE, part_html, report_html
from svmdesk.export.report.parts import WIDTH, Charts, Part, Report, Words
from svmdesk.formats.atomic import write_bytes
from svmdesk.view.painting.pages import page_bytes, painted, pdf_writer, typeset_html
from svmdesk.view.painting.painter import font_of, measure, paint

_MOST_PAGES = 2
_SHRINKING = 0.95
_MARGIN = 48
_CODE_COLUMNS = 95

_Piece = tuple[float, Callable[[QPainter], None]]  # its height, and what draws it


def write_report(path: Path, report: Report) -> None:
    if path.suffix.lower() == ".pdf":
        write_bytes(path, painted(partial(_pdf, report)))
    else:
        html = report_html(report, measure, partial(page_bytes, ending=".svg"))
        write_bytes(path, html.encode(errors="replace"))


def _pdf(report: Report, buffer: QBuffer) -> None:
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4), report.title)
    groups: list[list[_Piece]] = []
    for before, part in zip([None, *report.parts], report.parts, strict=False):
        if not (isinstance(before, Words) and before.kind == "heading"):  # it stays with its text
            groups.append([])
        groups[-1].append(_piece(part))
    scale = 1.0
    while len(pages := _pages(groups, (writer.height() - 2 * _MARGIN) / scale)) > _MOST_PAGES:
        scale *= _SHRINKING
    with QPainter(writer) as painter:
        for number, pieces in enumerate(pages):
            if number:
                writer.newPage()
            top = 0.0
            for height, draw in pieces:
                painter.save()
                painter.translate((writer.width() - WIDTH * scale) / 2, _MARGIN + top * scale)
                painter.scale(scale, scale)
                draw(painter)
                painter.restore()
                top += height


def _pages(groups: list[list[_Piece]], room: float) -> list[list[_Piece]]:
    pages: list[list[_Piece]] = [[]]
    for group in groups:
        if sum(height for height, _ in (*pages[-1], *group)) > room:
            pages.append([])
        pages[-1] += group
    return pages


def _piece(part: Part) -> _Piece:
    if isinstance(part, Words) and part.kind == "code":  # Qt would break an option at its hyphens
        part = replace(part, text=textwrap.fill(part.text, _CODE_COLUMNS, break_on_hyphens=False))
    if not isinstance(part, Charts):
        is_apart = isinstance(part, Words) and part.kind in ("heading", "verdict")
        html = f"<style>{STYLE}</style><body>{part_html(part)}</body>"
        return typeset_html(html, WIDTH, font_of(12), 10 if is_apart else 0)
    pages = part.pages(measure).values()

    def draw(painter: QPainter) -> None:
        for page in pages:
            paint(painter, page.shapes)
            painter.translate(page.width, 0)

    return part.height + 6, draw
