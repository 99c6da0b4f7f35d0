"""Writes the scenes as PDF slides or a web page, and the view beside the picture as a figure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSizeF
from PySide6.QtGui import QPageSize, QPainter
from PySide6.QtWidgets import QWidget

from svmdesk.drawing.companions.charts import Results
from svmdesk.drawing.companions.choice import companion_sketch
from svmdesk.drawing.picture.page import Page
from svmdesk.drawing.shapes.primitives import Box
from svmdesk.drawing.shapes.style import LIGHT, Style
from svmdesk.drawing.slide import HEIGHT, WIDTH, Slide, slide_parts
from svmdesk.formats.atomic import write_bytes
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress
from svmdesk.view.painting.pages import pdf_writer, write_page, written_bytes
from svmdesk.view.painting.painter import measure, paint
from svmdesk.view.shell import dialogs
from svmdesk.workspace.lesson_page import write_lesson_page
from svmdesk.workspace.slides import export_remark, slides_of
from svmdesk.workspace.workspace import Workspace

_DPI = 96  # of the pixels that slides are laid out in
_FIGURE_SIZE = 520, 480
_PADDING = 6


def export_slides(window: QWidget, workspace: Workspace) -> None:
    path = dialogs.file_to_save(window, "Export the slides", f"{workspace.stem}-slides", [".pdf"])
    if path is None:
        return
    work = partial(slides_of, workspace.lesson)
    if slides := dialogs.run_with_progress(window, "Solving the scenes", work):
        content = written_bytes(partial(_paint_slides, slides, workspace.stem))
        remark = export_remark(workspace.lesson)
        _write(window, workspace, path, partial(write_bytes, path, content), remark)


def export_web_page(window: QWidget, workspace: Workspace) -> None:
    lesson, stem = workspace.lesson, workspace.stem
    tables = [scene.document.table.name for scene in lesson.scenes]
    path = dialogs.file_to_save(window, "Export the web page", stem, [".html"], inputs=tables)
    if path is None:
        return

    def work(progress: Progress) -> bool:
        write_lesson_page(path, lesson, stem, progress)
        return True

    if dialogs.run_with_progress(window, "Solving the scenes", work):
        workspace.said.emit(f"Wrote {path.name}. {export_remark(lesson)}".strip())


def export_companion(window: QWidget, workspace: Workspace, results: Results | None) -> None:
    if not workspace.trainer.is_current:
        dialogs.show_message(window, dialogs.NOT_CURRENT)
        return
    (width, height), style = _FIGURE_SIZE, Style(LIGHT, measure).in_view(workspace.view)
    box = Box(_PADDING, _PADDING, width - 2 * _PADDING, height - 2 * _PADDING)
    sketch = companion_sketch(
        workspace.figure, workspace.view, box, style, results=results or Results()
    )
    if sketch.why_empty:
        dialogs.show_message(window, f"The view is empty. {sketch.why_empty}")
        return
    stem = f"{workspace.stem}-{workspace.view.beside}"
    if path := dialogs.file_to_save(window, "Export the view", stem, (".png", ".svg", ".pdf")):
        page = Page(width, height, sketch.shapes)
        _write(window, workspace, path, partial(write_page, path, page))


def _write(
    window: QWidget, workspace: Workspace, path: Path, write: Callable[[], None], remark: str = ""
) -> None:
    try:
        write()
    except InputError as error:
        dialogs.show_message(window, str(error))
    else:
        workspace.said.emit(f"Wrote {path.name}. {remark}".strip())


def _paint_slides(slides: list[Slide], title: str, buffer: QBuffer) -> None:
    points = QSizeF(WIDTH, HEIGHT) * (72 / _DPI)
    size = QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer = pdf_writer(buffer, size, title)
    with QPainter(writer) as painter:
        for slide in slides:
            if slide is not slides[0]:
                writer.newPage()
            for across, down, shapes in slide_parts(slide, measure):
                painter.save()
                painter.translate(across, down)
                paint(painter, shapes)
                painter.restore()
