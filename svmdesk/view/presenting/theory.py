"""Help's theory: a list of short sections, each with a picture from the unit."""

from functools import partial

from PySide6.QtCore import QMarginsF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from svmdesk.drawing.slide import Slide, figure_parts
from svmdesk.view.painting.painter import font_of, measure, paint
from svmdesk.view.presenting.caption_view import CaptionView
from svmdesk.view.widgets.columns import stack
from svmdesk.view.widgets.plain import fill_layout, label
from svmdesk.view.widgets.surfaces import MARGIN
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.theory import Section, theory_sections

_SIZE = QSize(960, 700)
_TITLE_SIZE, _TEXT_SIZE = 1.7, 1.2  # times the size of the plot's own text
_PADDING = 20
_LEAST_PICTURE_HEIGHT = 300
_LONE_PLOT_ASPECT = 1.6  # a plot with no view beside it is at most this much wider than high


class _Picture(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.slide: Slide | None = None
        self.setAccessibleName("Picture")
        self.setMinimumHeight(_LEAST_PICTURE_HEIGHT)
        theme.changed.connect(self.update)

    def show_slide(self, slide: Slide | None) -> None:
        self.slide = slide
        self.setAccessibleDescription(slide.scene.script.title if slide else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, slide = self._theme.style.palette, self.slide
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.paper))
            if slide is None:
                return
            width = self.width() - _PADDING
            if slide.scene.view.beside is None:
                width = min(width, round(_LONE_PLOT_ASPECT * self.height()))
            painter.translate((self.width() - width) // 2, 0)
            for part in figure_parts(slide, width, self.height(), measure, 1.0, palette):
                painter.save()
                painter.translate(part.x, part.y)
                paint(painter, part.shapes)
                painter.restore()


class _Page(QWidget):
    """The text takes the height that it needs, and the picture the rest."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        size = theme.style.font / theme.style.zoom
        self.title, self.picture, self.text = label(), _Picture(theme), CaptionView(theme, "Text")
        font = QFont(font_of(_TITLE_SIZE * size))
        font.setBold(True)
        self.title.setFont(font)
        self.title.setContentsMargins(_PADDING, MARGIN, _PADDING, MARGIN // 2)
        self.text.set_type(_TEXT_SIZE * size, QMarginsF(_PADDING, 0, _PADDING, MARGIN))
        stack(self, self.title, self.text, self.picture, stretching=self.picture)

    def show_section(self, section: Section) -> None:
        self.title.setText(section.title)
        self.text.show_caption(section.text, {})
        self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def _fit_text(self) -> None:
        self.text.setFixedHeight(self.text.needed_height(self.width(), float("inf")))


class TheoryDialog(QDialog):
    """A picture is solved in the background when its section is first shown."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("The theory")
        self._sections, self._slides = theory_sections(), dict[Section, Slide]()
        self._runner = Runner("Drawing", self)
        self.titles, self.page = QListWidget(), _Page(theme)
        self.titles.setAccessibleName("Sections")
        self.titles.addItems([section.title for section in self._sections])
        self.titles.setSpacing(3)
        self.titles.setFixedWidth(self.titles.sizeHintForColumn(0) + 2 * _PADDING)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Section")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self.page)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        left = fill_layout(QVBoxLayout(), self.titles, buttons)
        fill_layout(QHBoxLayout(self), left, self._scroll).setStretch(1, 1)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.94))
        self.setMinimumWidth(min(self.width(), 2 * _SIZE.width() // 3))
        self.titles.currentRowChanged.connect(self._show_section)
        self.titles.setCurrentRow(0)

    def _show_section(self, row: int) -> None:
        section = self._sections[row]
        self._runner.cancel()
        if section not in self._slides:
            self._runner.start(section.picture, partial(self._show_picture, section))
        self.page.picture.show_slide(self._slides.get(section))
        self.page.show_section(section)
        self._scroll.verticalScrollBar().setValue(0)

    def _show_picture(self, section: Section, slide: Slide) -> None:
        self._slides[section] = slide
        self.page.picture.show_slide(slide)
