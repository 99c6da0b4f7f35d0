"""Writes figures as PNG, SVG or PDF, and handouts as PDF. Main thread only."""

import os
import sys
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QGuiApplication,
    QImage,
    QImageWriter,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import FigureOptions, Page, exported_page, page_of
from svmdesk.export.base import Export
from svmdesk.export.documents import SheetExport
from svmdesk.export.figure_latex import write_figure_latex
from svmdesk.formats import marks
from svmdesk.formats.atomic import write_bytes
from svmdesk.homework.sheets.as_html import block_html
from svmdesk.homework.sheets.blocks import (
    Block,
    Drawing,
    Formula,
    Handout,
    SectionHeading,
    TableBlock,
)
from svmdesk.view.painting.painter import font_of, measure, paint, silence_font_search

_DPI = 96  # pages are laid out in pixels of this resolution
_PNG_SCALE = 3
_PAGE_MARGIN = 76
# Each of these has Greek letters that match its Latin ones.
_SERIFS = ["Cambria", "Times New Roman", "Liberation Serif", "DejaVu Serif"]


def start_without_window() -> None:
    """Create the QGuiApplication that painting text needs. Qt keeps it alive."""
    # On Windows and macOS the native platform plugin always works, and only it finds the fonts.
    if sys.platform not in ("win32", "darwin"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if QGuiApplication.instance() is None:
        QGuiApplication([])
    silence_font_search()


def export_without_window(
    path: Path, export: Export, analysis: Analysis, view: ViewState, options: FigureOptions
) -> str:
    from svmdesk.drawing.picture.trials import figure_in_view  # the window starts without it

    start_without_window()
    return write_drawing(path, export, figure_in_view(analysis, view), view, options)


def write_drawing(
    path: Path, export: Export, figure: Figure, view: ViewState, options: FigureOptions
) -> str:
    """Returns a remark for the user, which may be empty."""
    if isinstance(export, SheetExport):
        write_bytes(path, handout_pdf(export.handout(figure.analysis)))
    elif path.suffix.lower() == ".tex":
        return write_figure_latex(path, figure, view, options)
    else:
        write_page(path, exported_page(figure, view, options, measure))
    return ""


def handout_pdf(handout: Handout) -> bytes:
    return written_bytes(partial(_render_handout, handout))


def write_page(path: Path, page: Page) -> None:
    write_bytes(path, page_bytes(page, path.suffix.lower()))


def page_bytes(page: Page, ending: str) -> bytes:
    """The page as a file of the format that `ending` names: .png, .svg or .pdf."""
    return written_bytes(
        partial({".png": _render_png, ".svg": _render_svg, ".pdf": _render_pdf}[ending], page)
    )


def written_bytes(write: Callable[[QBuffer], object]) -> bytes:
    """Call `write` with an in-memory buffer, and return the bytes that it wrote."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def figure_image(
    figure: Figure, view: ViewState, options: FigureOptions, scale: float = _PNG_SCALE
) -> QImage:
    return _image(exported_page(figure, view, options, measure), scale)


def _image(page: Page, scale: float = _PNG_SCALE) -> QImage:
    image = QImage((QSizeF(page.width, page.height) * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint(painter, page.shapes)
    image.setDotsPerMeterX(round(_DPI * scale / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _render_png(page: Page, buffer: QBuffer) -> None:
    _encode_png(_image(page), buffer)


def write_png(path: Path, image: QImage) -> None:
    """Save an image as PNG. Unlike the rest of this module, it may run on any thread."""
    write_bytes(path, written_bytes(partial(_encode_png, image)))


def _encode_png(image: QImage, buffer: QBuffer) -> None:
    writer = QImageWriter(buffer, b"png")
    writer.setText(marks.PNG_KEYWORD, marks.CREATOR)
    writer.write(image)


def _render_svg(page: Page, buffer: QBuffer) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(_DPI)
    svg.setSize(QSize(round(page.width), round(page.height)))
    svg.setViewBox(QRectF(0, 0, page.width, page.height))
    svg.setTitle("Support vector machine")
    svg.setDescription(marks.SVG_DESCRIPTION)
    _paint_on_white(page, svg)


def _render_pdf(page: Page, buffer: QBuffer) -> None:
    points = QSizeF(page.width, page.height) * (72 / _DPI)
    size = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    _paint_on_white(page, pdf_writer(buffer, size, "Support vector machine"))


def _paint_on_white(page: Page, device: QSvgGenerator | QPdfWriter) -> None:
    with QPainter(device) as painter:
        painter.fillRect(QRectF(0, 0, page.width, page.height), Qt.GlobalColor.white)
        paint(painter, page.shapes)


def pdf_writer(buffer: QBuffer, size: QPageSize, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator(marks.CREATOR)
    return writer


def _render_handout(handout: Handout, buffer: QBuffer) -> None:
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4), handout.title)
    width, bottom = writer.width() - 2 * _PAGE_MARGIN, writer.height() - _PAGE_MARGIN
    # No page break follows a heading, or precedes a formula or a table.
    groups = [[_typeset_serif(f"<h2>{escape(handout.title)}</h2>", width)]]
    for before, block in zip([None, *handout.blocks], handout.blocks, strict=False):
        if not (isinstance(before, SectionHeading) or isinstance(block, Formula | TableBlock)):
            groups.append([])
        groups[-1].append(_typeset_block(block, width))
    with QPainter(writer) as painter:
        top = float(_PAGE_MARGIN)
        for group in groups:
            if top > _PAGE_MARGIN and top + sum(height for height, _ in group) > bottom:
                writer.newPage()
                top = _PAGE_MARGIN
            for height, draw in group:
                painter.save()
                painter.translate(_PAGE_MARGIN, top)
                draw(painter)
                painter.restore()
                top += height


def _typeset_block(block: Block, width: float) -> tuple[float, Callable[[QPainter], None]]:
    """Return the block's height, and a function that draws it."""
    if not isinstance(block, Drawing):
        return _typeset_serif(
            block_html(block), width, 12 if isinstance(block, SectionHeading) else 0
        )
    page = page_of(block.figure, ViewState(), measure, 320)
    return page.height + 4, lambda painter: paint(painter, page.shapes)


def _typeset_serif(
    html: str, width: float, space_above: float = 0
) -> tuple[float, Callable[[QPainter], None]]:
    font = QFont(font_of(13))
    font.setFamilies(_SERIFS)
    font.setStyleHint(QFont.StyleHint.Serif)
    return typeset_html(html, width, font, space_above)


def typeset_html(
    html: str, width: float, font: QFont, space_above: float
) -> tuple[float, Callable[[QPainter], None]]:
    """Return the height of the HTML, including `space_above`, and a function that draws it."""
    font = QFont(font)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document = QTextDocument()
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(html)
    document.setTextWidth(width)

    def draw(painter: QPainter) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(Qt.GlobalColor.white, Qt.GlobalColor.white)
        painter.translate(0, space_above)
        document.documentLayout().draw(painter, context)

    return document.size().height() + space_above + 7, draw
