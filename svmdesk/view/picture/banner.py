"""Notices with buttons for their remedies, and the banner above the canvas that shows one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QHBoxLayout, QMenu, QWidget

from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.notices import Notice, Offer, for_the_banner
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
from svmdesk.view.widgets.surfaces import GAP, MARGIN, Link
from svmdesk.workspace.workspace import Workspace

_BLANK = Notice("", quiet=True)
_PADDING, _SPACING, _EDGE = 4, 4, 3  # pixels
_WIDEST_TITLE = 14  # in line heights
_LEAST_TEXT_SHARE = 0.4  # of the width; with less room beside the buttons, they go below the text


class NoticeLine(QWidget):
    """One notice in full: its text wraps, and offers that find no room are in a menu."""

    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self) -> None:
        super().__init__()
        self.notice = _BLANK
        self.buttons: list[QAbstractButton] = []
        self.text = label(role=FAINT)
        self.text.setWordWrap(True)
        self.more = button("More…", self._list_other_offers)
        self.setMinimumWidth(1)  # otherwise a long row of buttons would widen the window
        self._offers = row(None, self.more)
        self._offers.setSpacing(_SPACING)
        self._layout = fill_layout(QHBoxLayout(self), self.text, self._offers)
        self._layout.setContentsMargins(MARGIN, _PADDING, GAP, _PADDING)
        self._layout.setSpacing(_SPACING)
        self._layout.setStretch(0, 1)
        self.more.hide()

    @property
    def button(self) -> QAbstractButton:
        """The first offer's button."""
        return self.buttons[0]

    def show_notice(self, notice: Notice) -> None:
        if notice == self.notice:
            return
        if (notice.offers, notice.quiet) != (self.notice.offers, self.notice.quiet):
            for old in self.buttons:
                old.hide()  # first, so that the focus goes on from its place in the layout
                self._offers.removeWidget(old)
                old.deleteLater()
            self.buttons = [self._make_button(offer, notice.quiet) for offer in notice.offers]
            for new in self.buttons:
                self._offers.insertWidget(self._offers.indexOf(self.more), new)
        self.notice = notice
        self.text.setText(notice.text)
        self.text.setForegroundRole(FAINT if notice.quiet else QPalette.ColorRole.WindowText)
        self._fit_to_width()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if not self.notice.quiet:
                painter.fillRect(self.rect(), ATTENTION)
                painter.fillRect(0, 0, _EDGE, self.height(), QColor(ATTENTION.rgb()))

    def _make_button(self, offer: Offer, is_quiet: bool) -> QAbstractButton:
        metrics = self.fontMetrics()
        title = elided(offer.title, metrics, _WIDEST_TITLE * metrics.height())
        hint = "" if title == offer.title else escape_tool_tip(offer.title)
        title, choose = _marked(title, offer), partial(self.chosen.emit, offer.action)
        result = Link(title, choose) if is_quiet else button(title, choose)
        result.setToolTip(hint)
        return result

    def _room(self) -> int:
        """The width for the text and the offers."""
        return self.width() - MARGIN - GAP

    def _fit_to_width(self) -> None:
        widths = [each.sizeHint().width() + _SPACING for each in self.buttons]
        room, shown = self._room(), len(widths)
        text_width = self.fontMetrics().horizontalAdvance(self.notice.text) + _SPACING
        is_beside = sum(widths) <= room - min(text_width, _LEAST_TEXT_SHARE * room)
        if sum(widths) > room:
            while shown > 1 and sum(widths[:shown]) + self.more.sizeHint().width() > room:
                shown -= 1
        for place, each in enumerate(self.buttons):
            each.setVisible(place < shown)
        self.more.setVisible(shown < len(widths))
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if is_beside else direction.TopToBottom)

    def _list_other_offers(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for offer, own in zip(self.notice.offers, self.buttons, strict=True):
            if own.isHidden():
                menu.addAction(_marked(offer.title, offer), partial(self.chosen.emit, offer.action))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))


def _marked(title: str, offer: Offer) -> str:
    return escape_mnemonics(f"✓ {title}" if offer.is_current_choice else title)


class NoticeQueue(NoticeLine):
    """Shows one of several notices at a time, with a link to the next."""

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[Notice] = []
        self._place = 0
        self.next = Link("", self._show_next)
        self.next.setAccessibleName("Next notice")
        self.next.setToolTip("Show the next notice")
        # Before the offers, so that they stay under the pointer when another notice arrives.
        self._offers.insertWidget(1, self.next)
        self.next.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        """The one that is showing stays, unless there is another first one."""
        if (notices := list(notices)) == self.notices:
            return
        stays = self.notice in notices and notices[:1] == self.notices[:1]
        self.notices, self._place = notices, notices.index(self.notice) if stays else 0
        self._show_current()

    def _room(self) -> int:
        return super()._room() - (self.next.sizeHint().width() + _SPACING) * (len(self.notices) > 1)

    def _show_next(self) -> None:
        self._place = (self._place + 1) % len(self.notices)
        self._show_current()

    def _show_current(self) -> None:
        self.next.setText(f"{self._place + 1} of {len(self.notices)} ›")
        self.next.setVisible(len(self.notices) > 1)
        self.show_notice(self.notices[self._place] if self.notices else _BLANK)
        self._fit_to_width()


class Banner(NoticeQueue):
    """It keeps room for two lines of text, so that the plot stays still as notices come and go."""

    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__()
        self._workspace, self._canvas = workspace, canvas
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self._document = workspace.document
        self._figure: object = None  # that of the notices, if it was current
        workspace.trainer.runner.busy_changed.connect(self._follow_solver)
        canvas.tool_changed.connect(self._refresh)

    def _follow_solver(self) -> None:
        """The start of a slider's solve changes nothing, unless a figure has come meanwhile."""
        workspace = self._workspace
        is_unchanged = self._figure is workspace.figure and workspace.trainer.runner.busy
        if not (is_unchanged and workspace.document.is_a_slide_from(self._document)):
            self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        self._figure = workspace.figure if workspace.trainer.is_current else None
        self._document = workspace.document
        self.show_notices(for_the_banner(self._workspace, self._canvas.tool))
