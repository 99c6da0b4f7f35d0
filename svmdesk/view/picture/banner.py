"""The notice lines above the canvas, each with buttons for its remedies."""

from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.notices import Notice, Offer, hints, notices
from svmdesk.view.widgets.plain import (
    ATTENTION,
    FAINT,
    button,
    elided,
    escape_mnemonics,
    escape_tool_tip,
    fill_layout,
    label,
    row,
)
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_MIN_LINES, _MAX_LINES = 2, 4
_BLANK = Notice("", quiet=True)
_MARGIN = 12


class NoticeLine(QWidget):
    """One notice: its text, and a button for each of its offers."""

    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self, *, wraps: bool = False) -> None:
        super().__init__()
        self.notice = _BLANK
        self.buttons: list[QPushButton] = []
        self.text = label()
        self.text.setWordWrap(wraps)
        self.setMinimumWidth(1)  # otherwise a long row of buttons would widen the window
        if not wraps:
            self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._layout = fill_layout(QHBoxLayout(self), self.text)
        self._layout.setContentsMargins(_MARGIN, 4 if wraps else 1, 4, 4 if wraps else 1)
        self._layout.setSpacing(4)
        self._layout.setStretch(0, 1)

    @property
    def button(self) -> QPushButton:
        """The first offer's button."""
        return self.buttons[0]

    def show_notice(self, notice: Notice) -> None:
        if notice == self.notice:
            return
        if notice.offers != self.notice.offers:
            for old in self.buttons:
                old.hide()
                old.deleteLater()
            self.buttons = [self._make_button(offer) for offer in notice.offers]
            fill_layout(self._layout, *self.buttons)
        self.notice = notice
        self.text.setToolTip(escape_tool_tip(notice.text))
        self.text.setForegroundRole(FAINT if notice.quiet else QPalette.ColorRole.WindowText)
        self._fit_to_width()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if not self.notice.quiet:
                painter.fillRect(self.rect().adjusted(0, 0, 0, -1), ATTENTION)

    def _make_button(self, offer: Offer) -> QPushButton:
        metrics = self.fontMetrics()
        title = metrics.elidedText(offer.title, Qt.TextElideMode.ElideMiddle, 12 * metrics.height())
        title = f"✓ {title}" if offer.is_current_choice else title
        return button(escape_mnemonics(title), partial(self.chosen.emit, offer.action))

    def _fit_to_width(self) -> None:
        """Hide buttons, except the first and the last, until the text fits; then elide it."""
        metrics, text = self.fontMetrics(), self.notice.text
        widths = [each.sizeHint().width() + 4 for each in self.buttons]
        text_width = self.width() - _MARGIN - 8 - sum(widths)
        for index in reversed(range(len(widths))):
            must_hide = 0 < index < len(widths) - 1 and text_width < metrics.horizontalAdvance(text)
            self.buttons[index].setVisible(not must_hide)
            text_width += widths[index] if must_hide else 0
        if not self.text.wordWrap():
            text = elided(text, metrics, text_width)
        self.text.setText(text)


class Banner(QWidget):
    """Shows the notices, and hints in the lines that are left over.

    Its height changes only with the chosen columns, so the plot never jumps during a drag. If there
    are more notices than lines, a button counts the rest and opens a list of them all.
    """

    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self, workspace: Workspace, canvas: Canvas, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._canvas, self._theme = workspace, canvas, theme
        self._all_lines = [self._make_line() for _ in range(_MAX_LINES)]
        self.lines = self._all_lines[:_MIN_LINES]
        self.notices: list[Notice] = []
        self._sized_for: object = None
        self.more = button("", self._show_all_notices, "List all the notes")
        self.more.hide()
        self._rows = [row(line) for line in self._all_lines]
        for each in self._rows:
            each.setStretch(0, 1)
        self._rows[_MIN_LINES - 1].addWidget(self.more)
        layout = fill_layout(QVBoxLayout(self), *self._rows)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for signal in (workspace.trainer.runner.busy_changed, canvas.tool_changed, theme.changed):
            signal.connect(self._refresh)

    def _make_line(self, *, wraps: bool = False) -> NoticeLine:
        line = NoticeLine(wraps=wraps)
        line.chosen.connect(self.chosen)
        return line

    def _refresh(self) -> None:
        workspace, document = self._workspace, self._workspace.document
        self.notices = list(notices(workspace))
        size_key = document.table, document.plan, document.doubts, workspace.new_table
        if size_key != self._sized_for and workspace.is_editable:
            self._sized_for = size_key if workspace.trainer.is_current else None
            self._rows[len(self.lines) - 1].removeWidget(self.more)
            self.lines = self._all_lines[: max(_MIN_LINES, len(self.notices))]
            self._rows[len(self.lines) - 1].addWidget(self.more)
        height = QFontMetrics(self._theme.font()).height() + 12
        self.setFixedHeight(len(self.lines) * height)
        shown = chain(self.notices, hints(workspace, self._canvas.tool), repeat(_BLANK))
        for line, notice in zip(self._all_lines, shown, strict=False):
            line.setFixedHeight(height)
            line.setVisible(line in self.lines)
            line.show_notice(notice)
        hidden = len(self.notices) - len(self.lines)
        self.more.setText(f"{hidden} more ▾")
        self.more.setVisible(hidden > 0)

    def _show_all_notices(self) -> None:
        popup = QFrame(self, Qt.WindowType.Popup)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setFrameShape(QFrame.Shape.StyledPanel)
        popup.setFont(self.font())
        layout = QVBoxLayout(popup)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for notice in self.notices:
            line = self._make_line(wraps=True)
            line.chosen.connect(popup.close)
            layout.addWidget(line)
            line.show_notice(notice)
        popup.setFixedWidth(self.width())
        popup.move(self.mapToGlobal(QPoint(0, 0)))
        popup.show()
