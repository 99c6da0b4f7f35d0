"""The formats of a set of exercises that need Qt to paint them. Main thread only."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QImageWriter

from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.figure import Figure
from svmdesk.drawing.picture.page import page_of
from svmdesk.homework.sets.folder import SheetFormat
from svmdesk.view.painting.pages import handout_pdf, page_bytes, written_bytes
from svmdesk.view.painting.painter import measure

_PLOT_HEIGHT = 320
_PICTURE_WIDTH = 960  # pixels


def _picture_png(figure: Figure) -> bytes:
    """A small PNG, as Moodle limits the size of an upload and a quiz has two for each student."""
    page = page_of(figure, ViewState(), measure, _PLOT_HEIGHT)
    image = QImage.fromData(page_bytes(page, ".png"))
    image = image.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
    # Five bits a colour are plenty for a diagram, and compress far better than eight.
    coarse = image.convertToFormat(QImage.Format.Format_RGB555, Qt.ImageConversionFlag.AvoidDither)
    return written_bytes(lambda buffer: QImageWriter(buffer, b"png").write(coarse))


PDF = SheetFormat(".pdf", handout_pdf)
MOODLE = SheetFormat(".pdf", handout_pdf, _picture_png)
